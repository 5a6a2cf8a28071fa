//! A valid root signature with one thing changed, in its shader and alone.

use dxil_analysis::validate::{Options, Report, validate};
use dxil_container::root_signature::*;
use dxil_container::{FourCc, ResourceClass};

use crate::cases::as_dxv;
use crate::files::{assert_finds, fixture, part, with_part};

/// Its parameters are constants at b0, an SRV at t0,space1, and a table of t0-t1 and u1.
const SHADER: &str = "embedded_root_signature.v1_1.dxil";

type Edit = fn(&mut RootSignature);

fn edited(edit: impl FnOnce(&mut RootSignature)) -> Vec<u8> {
    let mut signature = RootSignature::parse(&part(&fixture(SHADER), FourCc::RTS0)).unwrap();
    edit(&mut signature);
    signature.to_bytes().unwrap()
}

fn embedded(shader: &str, payload: &[u8]) -> Report {
    validate(
        &with_part(&fixture(shader), FourCc::RTS0, payload),
        &Options::default(),
    )
}

fn alone(payload: &[u8]) -> Report {
    embedded("forms/decal.rootsig", payload)
}

fn ranges(signature: &mut RootSignature) -> &mut Vec<DescriptorRange> {
    match &mut signature.parameters[2].kind {
        ParameterKind::Table(ranges) => ranges,
        _ => unreachable!(),
    }
}

/// The range that the shader does not use.
fn spare(signature: &mut RootSignature) -> &mut DescriptorRange {
    &mut ranges(signature)[1]
}

fn add(signature: &mut RootSignature, kind: ParameterKind, visibility: Visibility) {
    signature
        .parameters
        .push(RootParameter::new(kind, visibility));
}

fn descriptor(register: u32, space: u32, flags: u32) -> RootDescriptor {
    let mut descriptor = RootDescriptor::default();
    (descriptor.register, descriptor.space, descriptor.flags) =
        (register, space, DescriptorFlags(flags));
    descriptor
}

#[test]
fn a_malformed_one_is_refused_with_or_without_a_shader() {
    let cases: &[(Edit, &str)] = &[
        (|it| it.flags.0 |= 0x1000, "unknown flags 0x1000"),
        (
            |it| add(it, ParameterKind::Uav(descriptor(9, 0, 0)), Visibility(8)),
            "parameter 3 has visibility 8",
        ),
        (
            |it| {
                add(
                    it,
                    ParameterKind::Uav(descriptor(9, 0, 1)),
                    Visibility::HULL,
                )
            },
            "DESCRIPTORS_VOLATILE, and may",
        ),
        (
            |it| {
                add(
                    it,
                    ParameterKind::Uav(descriptor(9, 0, 6)),
                    Visibility::HULL,
                )
            },
            "exclude each other",
        ),
        (
            |it| {
                add(
                    it,
                    ParameterKind::Srv(descriptor(1, 0, 0)),
                    Visibility::HULL,
                )
            },
            "(t1) overlaps range 0 of root parameter 2 (t0-t1)",
        ),
        (
            |it| spare(it).class = ResourceClass(4),
            "range 1 of root parameter 2 has type 4",
        ),
        (
            |it| spare(it).class = ResourceClass::SAMPLER,
            "mixes samplers",
        ),
        (|it| spare(it).count = 0, "has no descriptors"),
        (|it| spare(it).space = 0xffff_fff0, "are reserved"),
        (
            |it| spare(it).flags.0 = 0x9,
            "DESCRIPTORS_VOLATILE | DATA_STATIC, which exclude",
        ),
        (|it| spare(it).flags.0 = 0x10, "has the flags 0x10"),
        (
            |it| (spare(it).register, spare(it).count) = (u32::MAX - 1, 3),
            "3 registers from number 4294967294",
        ),
        (
            |it| (spare(it).count, spare(it).offset) = (3, u32::MAX - 1),
            "3 descriptors from offset 4294967294",
        ),
        (
            |it| ranges(it)[0].count = UNBOUNDED,
            "so it needs an offset",
        ),
        (
            |it| it.static_samplers[0].filter = Filter(2),
            "unknown filter 0x2",
        ),
        (
            |it| it.static_samplers[0].address[1] = AddressMode(0),
            "addressV 0",
        ),
        (
            |it| it.static_samplers[0].mip_lod_bias = 16.0,
            "mipLODBias 16",
        ),
        (
            |it| it.static_samplers[0].mip_lod_bias = f32::NAN,
            "mipLODBias NaN",
        ),
        (
            |it| it.static_samplers[0].max_anisotropy = 17,
            "maxAnisotropy 17",
        ),
        (
            |it| it.static_samplers[0].max_lod = f32::NAN,
            "maxLOD that is not a number",
        ),
        (
            |it| it.static_samplers.push(StaticSampler::default()),
            "static sampler 1 (s0) overlaps",
        ),
        (
            |it| {
                (
                    it.static_samplers[0].filter,
                    it.static_samplers[0].comparison,
                ) = (Filter(0x80), Comparison::NONE)
            },
            "compares with function 0",
        ),
    ];
    for (edit, message) in cases {
        let payload = edited(edit);
        for report in [embedded(SHADER, &payload), alone(&payload)] {
            assert_finds([&report], &[message]);
            assert_eq!(
                report.findings[0].rule.name(),
                "CONTAINER.ROOTSIGNATUREINCOMPATIBLE"
            );
        }
    }
}

#[test]
fn what_lies_just_inside_a_limit_is_valid() {
    let edits: &[Edit] = &[
        |it| it.flags.0 |= 0x8000_0000,
        |it| spare(it).space = 0xffff_ffef,
        |it| spare(it).count = UNBOUNDED,
        |it| spare(it).flags.0 = 0x5,
        |it| (spare(it).count, spare(it).offset) = (2, u32::MAX - 1),
        |it| (ranges(it)[0].count, spare(it).offset) = (UNBOUNDED, 0),
        |it| {
            add(
                it,
                ParameterKind::Srv(descriptor(0, 1, 0)),
                Visibility::HULL,
            )
        },
        |it| it.static_samplers[0].mip_lod_bias = -16.0,
        |it| it.static_samplers[0].comparison = Comparison::NONE,
        |it| it.version = RootSignatureVersion::V1_0,
    ];
    for edit in edits {
        assert_finds([&embedded(SHADER, &edited(edit))], &[]);
    }
}

#[test]
fn one_that_does_not_serve_the_shader_names_the_resource() {
    let cases: &[(Edit, &[&str])] = &[
        (
            |it| it.static_samplers.clear(),
            &["smooth (s0) is not bound"],
        ),
        (
            |it| ranges(it)[0].count = 1,
            &["slides (t0-t1) is not bound by the embedded root signature: one range"],
        ),
        (
            |it| it.parameters[1].visibility = Visibility::MESH,
            &["root parameter 1 has SHADER_VISIBILITY_MESH"],
        ),
        (
            |it| it.flags |= RootFlags::DENY_PIXEL_SHADER_ROOT_ACCESS,
            &[
                "curve (t0,space1) is out of reach",
                "slides",
                "Fade",
                "smooth",
            ],
        ),
    ];
    for (edit, expected) in cases {
        let payload = edited(edit);
        assert_finds([&embedded(SHADER, &payload)], expected);
        assert_finds([&alone(&payload)], &[]);
    }
}

#[test]
fn a_root_descriptor_gives_neither_a_format_nor_a_counter() {
    let mut signature = RootSignature::new(RootSignatureVersion::V1_1);
    for register in 0..5 {
        for kind in [ParameterKind::Srv, ParameterKind::Uav] {
            add(
                &mut signature,
                kind(descriptor(register, 0, 0)),
                Visibility::EVERY_STAGE,
            );
        }
    }
    let report = embedded(
        "structured_counters.sm60.dxil",
        &signature.to_bytes().unwrap(),
    );
    assert_finds(
        [&report],
        &[
            "growing (u0) has a counter",
            "shrinking",
            "survivors",
            "freeSlots",
        ],
    );

    let decal = fixture("forms/decal-rooted.dxil");
    let mut signature = RootSignature::parse(&part(&decal, FourCc::RTS0)).unwrap();
    signature.parameters[3].kind = ParameterKind::Srv(descriptor(0, 0, 0));
    let report = embedded("forms/decal.dxil", &signature.to_bytes().unwrap());
    assert_finds(
        [&report],
        &["decalMap (t0) has a format", "shadowMap (t3) is not bound"],
    );
}

#[test]
fn size_and_heap_flags_are_our_own_rules() {
    let with_constants = |count| {
        edited(|it| {
            let mut constants = RootConstants::default();
            (constants.register, constants.count) = (7, count);
            add(
                it,
                ParameterKind::Constants(constants),
                Visibility::EVERY_STAGE,
            );
        })
    };
    assert_finds([&alone(&with_constants(57))], &[]);
    assert_finds(
        [&alone(&with_constants(58))],
        &["error ROOTSIG.SIZE: the root parameters cost 65"],
    );

    let (heaps, payload) = ("descriptor_heaps.sm66.dxil", with_constants(58));
    assert_finds(
        [&as_dxv(&with_part(&fixture(heaps), FourCc::RTS0, &payload))],
        &[],
    );
    let payload = edited(|it| it.flags |= RootFlags::SAMPLER_HEAP_DIRECTLY_INDEXED);
    assert_finds(
        [&embedded(heaps, &payload)],
        &["ROOTSIG.HEAPFLAG: ResourceDescriptorHeap"],
    );
}

#[test]
fn what_cannot_be_decoded_is_said() {
    let mut payload = edited(|_| {});
    let cut = alone(&payload[..100]);
    assert_finds([&cut], &["runs past the end"]);
    assert!(cut.findings[0].location.offset.is_some());

    payload[0] = 4;
    for report in [alone(&payload), embedded(SHADER, &payload)] {
        assert_finds([&report], &["version 4 is not 1.0, 1.1 or 1.2"]);
    }
}

#[test]
fn what_is_newer_than_dxv_is_a_warning_and_fails_its_verdict() {
    let edits: &[Edit] = &[
        |it| it.version = RootSignatureVersion::V1_2,
        |it| it.static_samplers[0].filter = Filter(0x54),
        |it| it.static_samplers[0].filter = Filter(0xd4),
        |it| it.static_samplers[0].filter = Filter(0x154),
        |it| it.static_samplers[0].filter = Filter(0x1d4),
    ];
    for edit in edits {
        let payload = edited(edit);
        for report in [alone(&payload), embedded(SHADER, &payload)] {
            assert_finds([&report], &["warning ROOTSIG.NEWERTHANDXV"]);
        }
        let verdict = as_dxv(&with_part(&fixture(SHADER), FourCc::RTS0, &payload));
        assert_finds([&verdict], &["error CONTAINER.ROOTSIGNATUREINCOMPATIBLE"]);
    }
}

#[test]
fn values_that_only_direct3d_refuses_are_our_own_rules() {
    let cases: &[(Edit, &str)] = &[
        (
            |it| it.static_samplers[0].border_color = BorderColor(5),
            "error ROOTSIG.SAMPLER: static sampler 0 has borderColor 5",
        ),
        (
            |it| it.static_samplers[0].comparison = Comparison(9),
            "error ROOTSIG.SAMPLER: static sampler 0 has comparisonFunc 9",
        ),
        (
            |it| spare(it).flags.0 = 0x1_0001,
            "error ROOTSIG.RANGEFLAGS",
        ),
        (|it| spare(it).register = u32::MAX, "error ROOTSIG.REGISTER"),
    ];
    for (edit, finding) in cases {
        let payload = edited(edit);
        assert_finds([&alone(&payload)], &[finding]);
        assert_finds(
            [&as_dxv(&with_part(
                &fixture(SHADER),
                FourCc::RTS0,
                &payload,
            ))],
            &[],
        );
    }
}

#[test]
fn a_sampler_must_suit_its_flags() {
    type SamplerEdit = fn(&mut StaticSampler);
    let cases: &[(SamplerEdit, &[&str])] = &[
        (|_| {}, &[]),
        (|it| it.filter = Filter(0x194), &[]),
        (|it| it.address[2] = AddressMode::WRAP, &[]),
        (|it| it.border_color = BorderColor::TRANSPARENT_BLACK, &[]),
        (|it| it.flags.0 |= 4, &["unknown flags 0x4"]),
        (|it| it.flags.0 = 2, &["warning ROOTSIG.SAMPLER"]),
        (
            |it| it.border_color = BorderColor::OPAQUE_BLACK,
            &["floating-point"],
        ),
        (|it| it.filter = Filter(0x15), &["its filter must be"]),
        (|it| it.filter = Filter(0x80), &["its filter must be"]),
        (|it| it.min_lod = -1.0, &["minLOD must be 0"]),
        (|it| it.max_lod = 1.0, &["maxLOD must be 0"]),
        (
            |it| it.address[1] = AddressMode::MIRROR,
            &["addressV must be"],
        ),
    ];
    for (edit, findings) in cases {
        let payload = edited(|signature| {
            signature.version = RootSignatureVersion::V1_2;
            let sampler = &mut signature.static_samplers[0];
            sampler.flags =
                SamplerFlags::UINT_BORDER_COLOR | SamplerFlags::NON_NORMALIZED_COORDINATES;
            (sampler.filter, sampler.max_lod) = (Filter(0), 0.0);
            sampler.address = [AddressMode::CLAMP, AddressMode::BORDER, AddressMode::CLAMP];
            sampler.border_color = BorderColor::OPAQUE_WHITE_UINT;
            edit(sampler);
        });
        assert_finds(
            [&alone(&payload)],
            &[findings, &["NEWERTHANDXV"][..]].concat(),
        );
    }
}

#[test]
fn dxc_cannot_read_an_empty_table_at_the_very_end() {
    let empty =
        |it: &mut RootSignature| add(it, ParameterKind::Table(Vec::new()), Visibility::HULL);
    assert_finds([&embedded(SHADER, &edited(empty))], &[]);
    let payload = edited(|it| {
        empty(it);
        it.static_samplers.clear();
    });
    assert_finds([&embedded(SHADER, &payload)], &["an empty table"]);
    assert_finds([&alone(&payload)], &[]);
}
