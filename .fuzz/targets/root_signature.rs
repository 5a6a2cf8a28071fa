//! A root signature's HLSL text. What is read must come back through its bytes and our own text.

#![no_main]

use dxil_container::root_signature::{HlslOptions, RootSignature};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let read = |text: &[u8]| RootSignature::from_hlsl(text, &HlslOptions::default());
    let Ok(signature) = read(text) else {
        return;
    };
    let bytes = signature.to_bytes().unwrap();
    assert_eq!(RootSignature::parse(&bytes).unwrap(), signature);
    let mut printed = Vec::new();
    signature.write_hlsl("RS", &mut printed);
    assert_eq!(read(&printed).unwrap(), signature);
});
