//! Root signatures from their HLSL text.

use std::{fs, path::Path};

use dxil_container::root_signature::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");

fn read(text: impl AsRef<[u8]>) -> dxil_container::Result<RootSignature> {
    RootSignature::from_hlsl(text.as_ref(), &HlslOptions::default())
}

#[track_caller]
fn refusal(text: &str) -> String {
    read(text).unwrap_err().to_string()
}

#[test]
fn what_is_printed_compiles_to_the_bytes_that_dxc_wrote() {
    let folder = fs::read_dir(Path::new(FIXTURES).join("root_signatures")).unwrap();
    let mut paths: Vec<_> = folder.map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().unwrap() == "rts0");
    assert!(paths.len() >= 18);
    for path in paths {
        let signature = read(fs::read(path.with_extension("hlsl")).unwrap()).unwrap();
        assert!(
            signature.to_bytes().unwrap() == fs::read(&path).unwrap(),
            "{path:?}"
        );
    }
}

#[test]
fn the_sources_that_dxc_compiled_give_the_same_bytes() {
    let source = fs::read_to_string(format!("{FIXTURES}/standalone_root_signature.hlsl")).unwrap();
    let mut compared = 0;
    for line in source.lines().filter_map(|it| it.strip_prefix("// dxc ")) {
        let (variant, flags) = line.split_once(": ").unwrap();
        let after = |flag| {
            flags
                .split(' ')
                .skip_while(|&it| it != flag)
                .nth(1)
                .unwrap()
        };
        let mut options = HlslOptions::default();
        options.name = Some(after("-E").into());
        options.version = RootSignatureVersion::from_name(&after("-T")[8..].replace('_', "."));
        let signature = RootSignature::from_hlsl(source.as_bytes(), &options).unwrap();
        let expected = fs::read(format!(
            "{FIXTURES}/root_signatures/standalone.{variant}.rts0"
        ));
        assert!(
            signature.to_bytes().unwrap() == expected.unwrap(),
            "{variant}"
        );
        compared += 1;
    }
    assert!(compared >= 8);
}

#[test]
fn every_way_of_writing_one_gives_the_same() {
    let bare = "CBV(b0, space = 2), DescriptorTable(SRV(t1, numDescriptors = 8))";
    let expected = read(bare).unwrap();
    let wide = format!("\u{feff}{bare}\r\n");
    let wide: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(wide).unwrap(), expected);
    for text in [
        format!(
            "\u{feff}// d\u{e9}cor\r\n{}, /* end */",
            bare.replace(", ", ",\r\n\t")
        ),
        format!("\"{bare}\"\0"),
        format!("#pragma once\n#define GUARD\n#define NAME \"x\"\n  #  define RS \"{bare}\""),
        format!("#define RS \"{}\"\n", bare.replace(", ", ", \" \\ \r\n \"")),
        format!("#define RS \"{}\"\n", bare.replace(", ", ", \\\n")),
        format!("#define OTHER \"SRV(t9)\"\n[RootSignature(\"{bare}\")] void main() {{}}"),
        format!(
            "#define RS \"{bare}\"\n[RootSignature(RS)] void a() {{}} [RootSignature(RS)] void b() {{}}"
        ),
        "#define ONE \"CBV(b0, space = 2)\"\n#define COUNT 8\n\
         #define RS ONE \", DescriptorTable(SRV(t1, numDescriptors=\" COUNT \"))\""
            .into(),
        "cbv(SPACE=+2,b00,flags=0),descriptortable(visibility=shader_visibility_all,\
         srv(offset=DESCRIPTOR_RANGE_OFFSET_APPEND,numdescriptors=8,t1))"
            .into(),
    ] {
        assert_eq!(read(&text).as_ref(), Ok(&expected), "{text}");
    }
}

#[test]
fn floats_are_rounded_as_dxc_rounds_them() {
    for (text, bits) in [
        ("-0", 0),
        ("-0.0", 0x8000_0000),
        (".5f", 0x3f00_0000),
        ("16777217", 0x4b80_0000),
        ("3.402823466e+38f", 0x7f7f_ffff),
    ] {
        let signature = read(format!("StaticSampler(s0, minLOD = {text})")).unwrap();
        assert_eq!(
            signature.static_samplers[0].min_lod.to_bits(),
            bits,
            "{text}"
        );
    }
}

#[test]
fn the_flags_of_a_sampler_need_version_1_2() {
    let text = "StaticSampler(s0, flags = UINT_BORDER_COLOR)";
    assert_eq!(read(text).unwrap().version, RootSignatureVersion::V1_2);
    let older = format!("// dxc -T rootsig_1_1 -E RS\n#define RS \"{text}\"");
    assert!(refusal(&older).ends_with("need version 1.2, and this is 1.1"));
}

#[test]
fn an_error_gives_the_line_and_column() {
    for (text, start) in [
        (
            "CBV(b0)\nSRV(t0)",
            "line 2, column 1: expected ',' between clauses, found SRV",
        ),
        (
            "CBV(b0",
            "line 1, column 7: expected ',' or ')', found the end",
        ),
        (
            "CVB(b0)",
            "line 1, column 1: expected RootFlags, RootConstants, CBV",
        ),
        (
            "CBV(b0, b1)",
            "line 1, column 9: a register can be given only once",
        ),
        ("CBV(space = 1)", "line 1, column 1: CBV needs a register"),
        ("CBV(b4294967296)", "line 1, column 5: expected a register"),
        (
            "CBV(b0, spaec = 1)",
            "line 1, column 9: expected space, flags or visibility",
        ),
        (
            "CBV(b0, space = 0x10)",
            "line 1, column 17: expected a decimal number",
        ),
        ("CBV(b0, space = 1 | 2)", "line 1, column 21: only flags"),
        (
            "CBV(b0, flags = DESCRIPTORS_VOLATILE)",
            "line 1, column 17: expected DATA_VOLATILE",
        ),
        (
            "CBV(b0, SRV(t0))",
            "line 1, column 9: expected the ')' that ends CBV",
        ),
        (
            "RootConstants(b0)",
            "line 1, column 1: RootConstants needs num32BitConstants",
        ),
        (
            "RootFlags(0),\rRootFlags(0)",
            "line 2, column 1: RootFlags can be given only once",
        ),
        (
            "DescriptorTable(SRV(UAV(u0)))",
            "line 1, column 24: expected ',' or ')'",
        ),
        (
            "StaticSampler(s0, maxLOD = 1e39)",
            "line 1, column 28: expected a number that",
        ),
        (
            "StaticSampler(s0, maxLOD = nan)",
            "line 1, column 28: expected a number that",
        ),
        (
            "/* \u{e9} */ \"CBV(b0), \" \"SRV(u0)\"",
            "line 1, column 26: expected a register",
        ),
        (
            "#define A \"SRV(b0)\"\r\n#define B \"CBV(b0),\" A",
            "line 1, column 16: expected a",
        ),
        (
            "#define A \"CBV(b0)\n",
            "line 1, column 11: the string is not closed",
        ),
        (
            "#define S(x) #x\n#define A \"CBV(\" S(b0) \")\"",
            "line 2, column 18: the macro S takes",
        ),
        (
            "#define A \"CBV(b0)\"\n#define A \"CBV(b1)\"",
            "line 1, column 9: the macro A is defined in two",
        ),
        (
            "#define A \"CBV(b0)\"\n#define B \"SRV(t0)\"",
            "it holds 2 root signatures; name the macro",
        ),
        ("// nothing\n", "it holds no root signature"),
    ] {
        let refusal = refusal(text);
        assert!(refusal.starts_with(start), "{text}: {refusal}");
    }
}

#[test]
fn macros_that_double_or_use_themselves_end() {
    let doubling: String = (0..64)
        .map(|n| format!("#define M{n} M{0} M{0}\n", n + 1))
        .collect();
    let text = format!("{doubling}#define M64\n#define RS \"CBV(b0)\" M0");
    assert!(refusal(&text).contains("ROOT_SIGNATURE_TEXT"));
    assert!(refusal("#define A \"CBV(b0),\" A\n[RootSignature(A)]").contains("expected '('"));
}

#[test]
fn a_cut_text_is_refused_or_gives_fewer_clauses() {
    let text = fs::read(format!(
        "{FIXTURES}/root_signatures/standalone.parameters_v1_1.hlsl"
    ))
    .unwrap();
    let whole = read(&text).unwrap();
    let read_parts = (0..text.len()).filter_map(|length| read(&text[..length]).ok());
    let parts: Vec<_> = read_parts.collect();
    assert!(parts.len() > 5 && parts.len() < text.len());
    assert!(
        parts
            .iter()
            .all(|part| whole.parameters.starts_with(&part.parameters))
    );
}
