//! A listing's text: whatever is accepted can be verified, written and read again.

#![no_main]

use dxil_bitcode::{Layout, Module};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    match Module::assemble(text) {
        Ok(module) => {
            module.verify();
            Module::read(&module.write(&Layout::default()).unwrap()).unwrap();
        }
        Err(error) => drop(error.to_string()),
    }
});
