//! Every form of input, and what is mistaken for one.

use dxil_container::{
    Container, FourCc,
    input::{Form, Input, Lookalike, Refusal, ShaderFile, Wrapper},
};

fn fixture(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/forms");
    std::fs::read(format!("{folder}/{name}")).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> Refusal {
    ShaderFile::recognize(bytes.as_ref()).unwrap_err()
}

fn array(bytes: &[u8]) -> String {
    let numbers: String = bytes.iter().map(|byte| format!("{byte},\n")).collect();
    format!("const BYTE g_main[] = {{ // bytes\n{numbers}}};\n")
}

#[test]
fn each_form_is_recognised() {
    let (pdb, header) = (Some(Wrapper::Pdb), Some(Wrapper::CHeader));
    for (name, form, wrapper, tag) in [
        ("decal.dxil", Form::Container, None, Some(FourCc::DXIL)),
        ("decal.rootsig", Form::Container, None, Some(FourCc::RTS0)),
        ("decal.refl", Form::Parts, None, Some(FourCc::STAT)),
        ("part-only.pdb", Form::Program, None, Some(FourCc::DXIL)),
        ("decal-bare.bc", Form::Bitcode, None, None),
        ("fog-full.pdb", Form::Container, pdb, Some(FourCc::ILDB)),
        ("decal.h", Form::Container, header, Some(FourCc::DXIL)),
    ] {
        let bytes = fixture(name);
        let file = ShaderFile::recognize(&bytes).unwrap();
        let input = file.input().unwrap();
        assert_eq!((input.form(), input.wrapper()), (form, wrapper), "{name}");
        match tag.map(|tag| input.part(tag).unwrap()) {
            Some(part) => assert_eq!(&file.bytes()[part.data_offset()..part.end()], part.data),
            None => assert_eq!(input.bitcode(), Some((0, &bytes[..]))),
        }
    }
}

#[test]
fn a_header_gives_the_same_bytes_however_it_was_saved() {
    let shader = fixture("decal.dxil");
    let text = String::from_utf8(fixture("decal.h")).unwrap();
    let wide = format!("\u{feff}{text}");
    for saved in [
        text.replace("\r\n", "\n").into_bytes(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        wide.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        wide.into_bytes(),
        [b"// d\xe9cor\n", text.as_bytes()].concat(),
        (array(&[1, 2, 3]) + &array(&shader)).into_bytes(),
    ] {
        assert_eq!(ShaderFile::recognize(&saved).unwrap().bytes(), shader);
    }
}

#[test]
fn a_damaged_header_names_the_line() {
    let text = array(&fixture("decal.dxil"));
    for (damaged, words) in [
        (
            text.replacen("\n214,", "\n214,\n999,", 1),
            "line 7: expected",
        ),
        (text.replace("};", ""), "ends inside the array"),
        (text.repeat(2), "more than one shader"),
    ] {
        let Refusal::Damaged(fault) = refusal(damaged) else {
            panic!("not reported as damage: {words}");
        };
        assert!(fault.to_string().contains(words), "{fault}");
    }
}

#[test]
fn other_files_are_named() {
    let mut legacy = Container::default();
    legacy.set_part(FourCc(*b"SHEX"), &[0; 8]);
    let legacy = legacy.to_bytes().unwrap();
    let cases: [(&[u8], _); 9] = [
        (b"", Lookalike::Empty),
        (&legacy, Lookalike::LegacyBytecode),
        (&array(&legacy).into_bytes(), Lookalike::LegacyBytecode),
        (b"\x03\x02\x23\x07\0\0\x01\0", Lookalike::SpirV),
        (b"version https://git-lfs.github", Lookalike::LfsPointer),
        (&fixture("decal.listing"), Lookalike::Listing),
        (b"# About DXIL and what is in it", Lookalike::Text),
        (b"DXBC is the older format", Lookalike::Text),
        (b"\x89PNG\r\n\x1a\n\0\0\0\x0d", Lookalike::Unknown),
    ];
    for (bytes, lookalike) in cases {
        assert_eq!(refusal(bytes), Refusal::NotAShader(lookalike));
    }
}

#[test]
fn a_cut_shader_is_damaged_and_not_something_else() {
    for (name, shortest) in [("decal.dxil", 4), ("decal.refl", 20)] {
        let bytes = fixture(name);
        for length in (shortest..64).chain([bytes.len() - 1]) {
            let file = ShaderFile::recognize(&bytes[..length]).unwrap();
            assert!(file.input().is_err(), "{name} cut to {length}");
        }
    }
    let pdb = fixture("fog-full.pdb");
    assert!(matches!(refusal(&pdb[..1000]), Refusal::Damaged(_)));
}

#[test]
fn llvms_wrapper_header_frames_bitcode() {
    let bitcode = fixture("decal-bare.bc");
    let wrap = |bitcode: &[u8]| {
        let header = [0x0b17_c0de, 0, 20, bitcode.len() as u32, 0].map(u32::to_le_bytes);
        [header.as_flattened(), bitcode, &[0; 4]].concat()
    };
    let wrapped = wrap(&bitcode);
    let input = Input::parse(&wrapped).unwrap();
    assert_eq!(input.bitcode(), Some((20, &bitcode[..])));
    assert_eq!(input.with_bitcode(b"1234"), Some(wrap(b"1234")));
    assert!(Input::parse(&wrapped[..100]).is_err());
}
