//! Shaders that lie in source text, and among other bytes.

use dxil_container::{
    Container, FourCc,
    input::{Lookalike, ShaderFile, scan},
};

fn fixture(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/forms");
    std::fs::read(format!("{folder}/{name}")).unwrap()
}

fn spelled(bytes: &[u8], spell: impl Fn(u8) -> String) -> String {
    let line = |chunk: &[u8]| chunk.iter().map(|&byte| spell(byte)).collect::<String>() + "\n";
    bytes.chunks(16).map(line).collect()
}

fn decimal(bytes: &[u8]) -> String {
    spelled(bytes, |byte| format!("{byte}, "))
}

/// The name and bytes of each shader.
fn shaders(text: &str) -> Vec<(String, Vec<u8>)> {
    let found = ShaderFile::all_in(text.as_bytes()).unwrap().into_iter();
    found
        .map(|it| (it.name.unwrap(), it.file.unwrap().bytes().to_vec()))
        .collect()
}

#[test]
fn one_rule_reads_every_language() {
    let shader = fixture("decal.dxil");
    let (plain, hex) = (
        decimal(&shader),
        spelled(&shader, |byte| format!("{byte:#04x},")),
    );
    let words = shader
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word));
    let unsigned: String = words
        .clone()
        .map(|word| format!("{word:#010x}u,\n"))
        .collect();
    let signed: String = words.map(|word| format!("{},\n", word as i32)).collect();
    let escaped = spelled(&shader, |byte| format!("\\x{byte:02x}")).replace('\n', "\"\n\"");
    let with = |spell: fn(u8) -> String| spelled(&shader, spell);
    let behind_a_header = decimal(&[&b"ENGINE\x01\0\0"[..], &shader, b"\0"].concat());
    for text in [
        format!("static const uint32_t decal[] = {{\n{unsigned}}};"),
        format!("int[] decal = {{\n{signed}}};"),
        format!("constexpr std::array<uint8_t, 9> decal{{\n{hex}}};"),
        format!(
            "const char decal[] = {{\n{}}};",
            with(|byte| format!("{},", byte as i8))
        ),
        format!(
            "const char decal[] = {{\n{}}};",
            with(|byte| format!("'\\{byte:o}',"))
        ),
        format!(
            "byte[] decal = {{\n{}}};",
            with(|byte| format!("(byte) {byte},"))
        ),
        format!("const char *decal =\n\"{escaped}\";"),
        format!(
            "pub static decal: [u8; 9] = [\n{}];",
            with(|byte| format!("{byte}_u8,"))
        ),
        format!("static ReadOnlySpan<byte> decal => new byte[] {{\n{plain}}};"),
        format!("decal = bytes([  # made by a script\n{plain}])"),
        format!("#define decal {{ \\\n{}}}", hex.replace('\n', " \\\r\n")),
        format!("const BYTE decal[] = {{\n{behind_a_header}}};"),
    ] {
        assert!(
            shaders(&text) == [("decal".into(), shader.clone())],
            "{}",
            &text[..60]
        );
    }
    assert!(shaders(&format!("// to include\n{hex}")) == [("2".into(), shader)]);
}

#[test]
fn several_shaders_get_names_that_differ() {
    let (first, second) = (fixture("decal.dxil"), fixture("decal-lean.dxil"));
    let array = |name: &str, bytes: &[u8]| format!("BYTE {name}[] = {{{}}};\n", decimal(bytes));
    let both = [&first[..], &second].concat();
    let text = [
        array("a", &first),
        array("A", &second),
        array("both", &both),
    ]
    .concat();
    let names = ["a", "A.2", "both@0", &format!("both@{}", first.len())].map(String::from);
    let expected = [first.clone(), second.clone(), first, second];
    assert!(
        shaders(&text)
            .into_iter()
            .eq(names.into_iter().zip(expected))
    );
}

#[test]
fn a_magic_number_in_a_parser_is_no_shader() {
    let text = "char magic[] = {'D', 'X', 'B', 'C'}; printf(\"DXBC is %s\", what); \
        fwrite(\"DXBC\", 1, 4, file); Kind kinds[] = {{\"DXBC\", 4, \"a container of compiled shaders\"}};";
    assert_eq!(
        ShaderFile::all_in(text.as_bytes()).unwrap_err(),
        Lookalike::Text
    );
}

#[test]
fn a_container_is_found_at_any_offset_and_a_false_start_is_not() {
    let shader = fixture("decal.dxil");
    // The second lies across the end of the first window that is searched.
    for gap in [1, (1 << 18) - 2 - 12 - shader.len(), 1 << 19] {
        let pack = [
            b"DXBC is not ",
            &shader[..],
            &vec![7; gap],
            &shader,
            b"DXBC",
        ]
        .concat();
        let second = 12 + shader.len() + gap;
        let expected = [12..12 + shader.len(), second..second + shader.len()];
        assert_eq!(scan::containers(&pack), expected);
    }
}

#[test]
fn a_damaged_container_hides_no_other() {
    let shader = fixture("decal.dxil");
    let mut oversized = shader.clone();
    oversized[27] = 0x7f;
    for damaged in [&shader[..1000], &oversized] {
        let pack = [damaged, &shader].concat();
        assert_eq!(
            scan::containers(&pack),
            [0..damaged.len(), damaged.len()..pack.len()]
        );
    }
}

#[test]
fn a_container_in_private_data_belongs_to_its_holder() {
    let (shader, inner) = (fixture("decal.dxil"), fixture("decal.rootsig"));
    let mut outer = Container::parse(&shader).unwrap();
    outer.set_part(FourCc::PRIV, &inner);
    let outer = outer.to_bytes().unwrap();
    let sizes: Vec<_> = scan::containers(&outer).iter().map(|it| it.len()).collect();
    assert_eq!(sizes, [outer.len()]);
}
