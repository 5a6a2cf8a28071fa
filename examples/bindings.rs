//! Prints a shader's bindings and cbuffer offsets: `cargo run --example bindings FILE`.

use std::{env, error::Error, fs, io};

use dxil_shader::{Shader, reflect::Reflection};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("usage: bindings FILE")?;
    print_bindings(&fs::read(path)?, &mut io::stdout())
}

fn print_bindings(bytes: &[u8], out: &mut impl io::Write) -> Result<(), Box<dyn Error>> {
    for resource in Reflection::without_code(&Shader::parse(bytes)?)?.resources {
        let name = resource.name.as_deref().unwrap_or("(stripped)");
        let (kind, register, space) = (resource.descriptor.kind, resource.register, resource.space);
        writeln!(out, "{kind} {name}: register {register}, space {space}")?;
        for field in resource.fields.unwrap_or_default() {
            writeln!(
                out,
                "{:6}  {} {}",
                field.offset, field.type_name, field.name
            )?;
        }
    }
    Ok(())
}

#[test]
fn it_prints_what_the_manual_shows() {
    let mut out = Vec::new();
    print_bindings(include_bytes!("../fixtures/forms/decal.dxil"), &mut out).unwrap();
    let shown = format!("decal.dxil\n{}```", String::from_utf8(out).unwrap());
    let manual = include_str!("../docs/reflection.md").replace("\r\n", "\n");
    assert!(manual.contains(&shown), "{shown}");
}
