//! Blocks and records: what decodes, encodes to the same bytes.

#![no_main]

use dxil_bitcode::bitstream::{self, Bitstream, MAGIC};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    // So that containers can serve as seeds.
    let start = file.windows(MAGIC.len()).position(|it| it == MAGIC);
    let bitcode = &file[start.unwrap_or(0)..];
    let _ = bitstream::dump(bitcode, 0, &mut Vec::new());
    if let Ok(stream) = Bitstream::read(bitcode) {
        assert!(stream.write().unwrap() == bitcode);
    }
});
