//! A shader as HLSL.

#![no_main]

use dxil_shader::Shader;

dxil_fuzz::mutate_records!();

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(text) = Shader::parse(file).and_then(|shader| dxil_hlsl::to_string(&shader)) else {
        return;
    };
    let is_plain = |byte: u8| byte == b'\n' || (b' '..=b'~').contains(&byte);
    assert!(
        text.bytes().all(is_plain),
        "a name reached the text as it was"
    );
});
