//! Names the shared library, so that a program which links it does not keep the path that it had.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => {}
        Ok("macos" | "ios") => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libdxil_c.dylib");
        }
        _ => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libdxil_c.so"),
    }
}
