//! PDBs, source text and packs, and telling one form from another.

#![no_main]

use dxil_container::{
    input::{ShaderFile, scan},
    pdb::Pdb,
};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(recognized) = ShaderFile::recognize(file)
        && let (_, Some(fault)) = recognized.input_lenient()
    {
        assert!(!recognized.locate(fault).to_string().is_empty());
    }
    let found = scan::containers(file);
    assert!(found.windows(2).all(|pair| pair[0].end <= pair[1].start));
    assert!(found.iter().all(|range| file.get(range.clone()).is_some()));
    if let Ok(mut pdb) = Pdb::parse(file) {
        assert!(pdb.to_bytes() == file);
        let longer = pdb.container().repeat(2);
        if pdb.set_container(longer.clone()).is_ok() {
            assert!(Pdb::parse(&pdb.to_bytes()).unwrap().container() == longer);
        }
    }
});
