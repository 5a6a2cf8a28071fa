//! PDBs and C headers, and telling one form from another.

#![no_main]

use dxil_container::{input::ShaderFile, pdb::Pdb};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(recognized) = ShaderFile::recognize(file)
        && let (_, Some(fault)) = recognized.input_lenient()
    {
        assert!(!recognized.locate(fault).to_string().is_empty());
    }
    if let Ok(mut pdb) = Pdb::parse(file) {
        assert!(pdb.to_bytes() == file);
        let longer = pdb.container().repeat(2);
        if pdb.set_container(longer.clone()).is_ok() {
            assert!(Pdb::parse(&pdb.to_bytes()).unwrap().container() == longer);
        }
    }
});
