//! Reading and writing the file.

use dxil_base::ErrorKind;
use dxil_container::root_signature::{AddressMode, Comparison};
use dxil_container::{ResourceClass, ResourceKind, ShaderKind};
use dxil_exec::pipeline::Pipeline;
use dxil_exec::resource::*;
use dxil_shader::Shader;

use crate::{HEADER, bytes, fixture, parse, words};

#[test]
fn the_first_value_of_a_list_is_read_like_the_others() {
    for (value, bits) in [("-0", 1 << 31), ("inf", 0x7f80_0000), ("'2'", 0x4000_0000)] {
        let text = format!("Buffers: [{{ Name: é, Format: Float32, Data: [{value}, {value}] }}]");
        assert_eq!(words(bytes(&parse(&text).unwrap(), "é")), [bits, bits]);
    }
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let text = format!("{HEADER}Buffers:\n- Name: A\n  Format: Int32\n  Data: [-1,\n    2]\n");
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes);
    let saved = [
        text.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}---\n{text}...\n").into_bytes(),
        [0xff, 0xfe].into_iter().chain(utf16).collect(),
    ];
    for file in saved {
        let pipeline = Pipeline::parse(&file, |_| unreachable!()).unwrap();
        assert_eq!(words(bytes(&pipeline, "A")), [u32::MAX, 2]);
    }
}

#[test]
fn a_fault_has_its_line_and_key() {
    let buffer = "Buffers:\n- Name: A\n  Format: UInt32\n";
    let bound = "  FillSize: 4\nDescriptorSets:\n- Resources:\n  - Name:";
    let cases = [
        ("  Stride: wide", ["line 5", "Stride"]),
        ("  Strife: 4", ["line 5", "Strife"]),
        (
            "  Data: [1,\n    1.5]",
            ["line 6", "Data: \"1.5\" is no UInt32"],
        ),
        (
            "  Data: [[1], [2, 3]]\n  ArraySize: 2",
            ["line 5", "2 lists"],
        ),
        ("  Data: [1]\n  FillSize: 4", ["line 3", "exactly one of"]),
        (
            "  FillSize: 8\n  OutputProps: { Width: 3, Height: 1, Depth: 1 }",
            ["line 3", "OutputProps: they make 12 bytes"],
        ),
        (
            &format!("{bound} B\n    Kind: RWBuffer\n    HeapIndex: 0"),
            ["line 8", "there is no buffer B"],
        ),
        (
            &format!("{bound} A\n    Kind: RWBuffer"),
            ["line 8", "DirectXBinding"],
        ),
        (&format!("{bound} A\n    Kind: Bufer"), ["line 9", "Kind"]),
        ("  FillSize: 4\nHitGroups: []", ["line 6", "HitGroups"]),
        (
            "  FillSize: 4\nResults: [{ Result: R, Rule: BufferExact, Actual: A, Expected: A }]",
            ["line 6", "always equals itself"],
        ),
    ];
    for (rest, wanted) in cases {
        let fault = parse(&format!("{buffer}{rest}")).unwrap_err().to_string();
        assert!(wanted.iter().all(|it| fault.contains(it)), "{fault}");
    }
}

#[test]
fn sizes_are_refused_before_they_are_allocated() {
    for (keys, limit) in [
        ("FillSize: 99999999999999", "PIPELINE_DATA"),
        ("FillSize: 1, ArraySize: 4000000000", "PIPELINE_DESCRIPTORS"),
    ] {
        let fault = parse(&format!("Buffers: [{{ Name: A, Format: Hex8, {keys} }}]")).unwrap_err();
        assert!(fault.to_string().contains(limit), "{fault}");
        assert_eq!(fault.kind(), ErrorKind::Limit);
    }
}

#[test]
fn a_picture_is_saved_and_read_again() {
    let drawn = "Buffers: [{ Name: A, Format: Float32, Channels: 3, Data: [0, 0.2, 1, 2, -1, 0.6],
        OutputProps: { Width: 1, Height: 2, Depth: 1 } }]";
    let png = parse(drawn).unwrap().buffer("A").unwrap().to_png().unwrap();
    let text = format!(
        "{HEADER}Buffers:
        - {{ Name: Bytes, Image: a.png }}
        - {{ Name: Red, Image: a.png, Format: Float32, Channels: 1 }}
        - {{ Name: Raw, File: a.png, Format: Hex8 }}"
    );
    let pipeline = Pipeline::parse(text.as_bytes(), |_| Ok(png.clone())).unwrap();
    assert_eq!(
        bytes(&pipeline, "Bytes"),
        [0, 51, 255, 255, 255, 0, 153, 255]
    );
    assert_eq!(words(bytes(&pipeline, "Red")), [0, 1f32.to_bits()]);
    assert_eq!(bytes(&pipeline, "Raw"), png);
}

#[test]
fn bindings_survive_being_written_as_a_file() {
    let mut bindings = Bindings::new();
    let names = ["null", "a: \"b\"\n# c", "null"];
    let odd_floats = [0x7fa0_0001u32, 1, 1 << 31, 0x15ae_43fd].map(u32::to_le_bytes);
    let [texels, items, counter] = [odd_floats.concat(), vec![7; 24], vec![3, 0, 0, 0]];
    let texels = bindings.add(names[0], texels);
    let (items, counter) = (
        bindings.add(names[1], items),
        bindings.add(names[2], counter),
    );

    let mut extent = Extent::new(2, 1, 1);
    extent.layers = 2;
    let (kind, format) = (
        ResourceKind::TEXTURE_1D_ARRAY,
        Format::new(Encoding::Float, 32, 1),
    );
    let texture = View::texture(ResourceClass::SRV, kind, texels, format, extent);
    let mut structured = View::buffer(ResourceClass::UAV, ResourceKind::STRUCTURED_BUFFER, items);
    (structured.stride, structured.counter) = (12, Some(counter));
    let mut sampler = Sampler::comparing(Comparison::GREATER);
    sampler.address = [AddressMode::WRAP, AddressMode::BORDER, AddressMode::WRAP];
    (sampler.border, sampler.min_lod) = ([0.1, 0.2, 0.3, 0.4], 1.5);
    bindings.bind(Slot::ResourceHeap(5), texture);
    bindings.bind(Slot::register(ResourceClass::UAV, 1, 2), structured);
    bindings.bind(Slot::SamplerHeap(0), sampler);

    let launch = Launch::Groups([2, 3, 4]);
    let text = Pipeline::describe(ShaderKind::COMPUTE, "main", &bindings, &launch).to_yaml();
    let mut again = Pipeline::parse(text.as_bytes(), |_| unreachable!()).unwrap();
    assert_eq!(again.launch().unwrap(), launch);
    assert_eq!(again.buffers()[1].name(), names[1]);
    let file = fixture("loops.o3.dxil");
    let rebound = again.bind(&Shader::parse(&file).unwrap()).unwrap();
    assert!(rebound.descriptors().eq(bindings.descriptors()), "{text}");
    for memory in bindings.memories() {
        assert_eq!(rebound.bytes(memory), bindings.bytes(memory));
    }
}

#[test]
fn every_shader_has_a_template_that_binds_all_it_uses() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");
    let names = std::fs::read_dir(folder)
        .unwrap()
        .map(|it| it.unwrap().file_name());
    let mut checked = 0;
    for name in names.map(|name| name.into_string().unwrap()) {
        let cannot_run = [".high.", "standalone", "subobjects", "library_exports"];
        if !name.ends_with(".dxil") || cannot_run.iter().any(|it| name.contains(it)) {
            continue;
        }
        let file = fixture(&name);
        let shader = Shader::parse(&file).unwrap();
        let text = Pipeline::template(&shader, None).expect(&name).to_yaml();
        let mut pipeline = Pipeline::parse(text.as_bytes(), |_| unreachable!()).expect(&text);
        let bindings = pipeline.bind(&shader).expect(&text);
        if !text.contains("cannot be bound") {
            check(&shader, &bindings).expect(&name);
            checked += 1;
        }
    }
    assert!(checked > 20);
}
