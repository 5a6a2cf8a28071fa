//! PDBs, and the parts that say how a shader was made.

use std::fs;

use dxil_container::{
    Container, FourCc, Version,
    pdb::{self, Pdb},
    provenance::*,
    rdat,
};

const BLOCK: usize = 512;

fn form(name: &str) -> Vec<u8> {
    fs::read(format!(
        "{}/../fixtures/forms/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn payload(name: &str, tag: FourCc) -> Vec<u8> {
    let file = form(name);
    let embedded = pdb::container(&file).unwrap();
    let container = Container::parse(&embedded.bytes).unwrap();
    container.part(tag).unwrap().data.to_vec()
}

#[test]
fn a_pdb_is_rebuilt_as_dxc_lays_it_out() {
    let (full, slim) = (form("fog-full.pdb"), form("fog-slim.pdb"));
    let mut pdb = Pdb::parse(&full).unwrap();
    assert_eq!(pdb.to_bytes(), full);

    let original = pdb.container().to_vec();
    let other = pdb::container(&slim).unwrap().bytes;
    pdb.set_container(other.to_vec()).unwrap();
    assert_eq!(pdb::container(&pdb.to_bytes()).unwrap().bytes, other);
    pdb.set_container(original).unwrap();
    assert_eq!(pdb.to_bytes(), full);
}

#[test]
fn scattered_blocks_are_gathered_and_kept() {
    let file = form("fog-slim.pdb");
    let whole = pdb::container(&file).unwrap();
    // Swap the container's first two blocks, and their numbers in the directory.
    let mut moved = file.clone();
    let numbers = 4 * BLOCK + 4 * 8;
    moved[numbers..][..8].rotate_left(4);
    moved[whole.offset.unwrap()..][..2 * BLOCK].rotate_left(BLOCK);
    moved[BLOCK] = 0xff;

    let gathered = pdb::container(&moved).unwrap();
    assert_eq!((gathered.bytes, gathered.offset), (whole.bytes, None));
    assert_eq!(Pdb::parse(&moved).unwrap().to_bytes(), moved);
}

#[test]
fn a_truncated_pdb_says_where() {
    let file = form("fog-slim.pdb");
    for len in (0..file.len() - BLOCK).step_by(61) {
        let error = pdb::container(&file[..len]).unwrap_err();
        assert!(error.offset().is_some(), "{error}");
    }
}

#[test]
fn source_information_is_decoded_and_written_back() {
    let bytes = payload("fog-slim.pdb", FourCc::SRCI);
    let mut info = SourceInfo::parse(&bytes).unwrap();
    assert_eq!(info.files[0].contents, form("src/fog.hlsl"));
    assert!(info.arguments.contains(&Argument::new(b"T", b"ps_6_0")));
    assert_eq!(info.to_bytes().unwrap(), bytes);

    info.files[0].contents[0] ^= 1;
    info.arguments.push(Argument::new(b"Od", b""));
    let edited = info.to_bytes().unwrap();
    let read = SourceInfo::parse(&edited).unwrap();
    assert_eq!((read.files, read.arguments), (info.files, info.arguments));
}

#[test]
fn names_may_outgrow_their_sixteen_bit_size() {
    let mut info = SourceInfo::default();
    info.files = vec![SourceFile::new([b'n'; 100], "text"); 1000];
    let bytes = info.to_bytes().unwrap();
    assert_eq!(SourceInfo::parse(&bytes).unwrap().files, info.files);
}

#[test]
fn a_huge_decompressed_size_is_refused_by_name() {
    let mut bytes = SourceInfo::default().to_bytes().unwrap();
    // After the part's header, the names, the section's header and three words of the contents'.
    bytes[8 + 20 + 8 + 12..][..4].fill(0xff);
    let error = SourceInfo::parse(&bytes).unwrap_err();
    assert!(error.message().contains("DECOMPRESSED_SIZE"), "{error}");
}

#[test]
fn the_compiler_version_is_decoded_and_written_back() {
    let bytes = payload("fog-slim.pdb", FourCc::VERS);
    let mut version = CompilerVersion::parse(&bytes).unwrap();
    assert_eq!((version.major, version.minor), (1, 9));
    assert_eq!(version.to_bytes().unwrap(), bytes);

    version.strings[1] = b"a studio's build";
    let edited = version.to_bytes().unwrap();
    assert_eq!(edited.len() % 4, 0);
    assert_eq!(CompilerVersion::parse(&edited).unwrap(), version);
}

#[test]
fn pdb_information_survives_its_compression() {
    let mut builder = rdat::Builder::for_validator(Version::new(1, 9));
    let mut source = rdat::PdbSource::default();
    (source.name, source.content) = (builder.string(b"a.hlsl"), builder.string(b"void main() {}"));
    builder.record(source);
    let bytes = PdbInfoPart::default()
        .with_tables(&builder.finish())
        .unwrap();

    let part = PdbInfoPart::parse(&bytes).unwrap();
    let tables = part.tables().unwrap();
    assert_eq!(
        tables.string(tables.pdb_sources.rows[0].content),
        b"void main() {}"
    );
    assert_eq!(part.to_bytes().unwrap(), bytes);
    assert!(PdbInfoPart::parse(&bytes[..bytes.len() - 8]).is_err());
}
