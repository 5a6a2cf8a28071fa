//! Root signatures that are made for shaders.

use std::fs;

use dxil_analysis::validate::{Options, RootSignatureNeeds, validate_pipeline};
use dxil_container::FourCc;
use dxil_container::root_signature::RootSignature;
use dxil_shader::Shader;

use crate::cases::{as_dxv, bitcode, edited, module_text};
use crate::files::{assert_finds, fixture, with_part};

fn make(files: &[Vec<u8>]) -> dxil_base::Result<RootSignature> {
    let mut needs = RootSignatureNeeds::default();
    for file in files {
        needs.merge(RootSignatureNeeds::of(&Shader::parse(file)?)?);
    }
    needs.root_signature()
}

fn parameters(files: &[Vec<u8>]) -> Vec<String> {
    make(files)
        .unwrap()
        .parameters
        .iter()
        .map(ToString::to_string)
        .collect()
}

fn stages(names: [&str; 2]) -> [Vec<u8>; 2] {
    names.map(|name| fixture(&format!("pipelines/{name}.dxil")))
}

/// A pixel shader that declares textures, each as its space, first register and count.
fn with_textures(textures: impl IntoIterator<Item = (u32, u32, i32)>) -> Vec<u8> {
    let record = |(id, (space, first, count))| {
        format!(
            "!{{i32 {id}, %texture* undef, !\"t{id}\", i32 {space}, i32 {first}, i32 {count}, i32 2, i32 0, null}}"
        )
    };
    let records: Vec<_> = textures.into_iter().enumerate().map(record).collect();
    let ids: Vec<_> = (0..records.len())
        .map(|id| format!("!{}", 100 + id))
        .collect();
    let mut edits = format!("- !{{}} ; SRVs\n+ !{{{}}}", ids.join(", "));
    for (id, record) in ids.iter().zip(records) {
        edits += &format!("\n$ {id} = {record}");
    }
    bitcode(&edited(&module_text("entry"), &edits)).unwrap()
}

#[test]
fn one_serves_each_fixture_and_one_serves_them_all() {
    let paths = fs::read_dir("../fixtures")
        .unwrap()
        .map(|it| it.unwrap().path());
    let files = paths.filter(|path| path.extension().is_some_and(|it| it == "dxil"));
    let shaders: Vec<_> = (files.map(|path| fs::read(path).unwrap()))
        .filter(|file| {
            Shader::parse(file)
                .unwrap()
                .input()
                .part(FourCc::PSV0)
                .is_some()
                && as_dxv(file).is_valid()
        })
        .collect();
    assert!(shaders.len() > 10);
    let for_all = make(&shaders).unwrap();
    for shader in &shaders {
        for signature in [&make(std::slice::from_ref(shader)).unwrap(), &for_all] {
            let rooted = with_part(shader, FourCc::RTS0, &signature.to_bytes().unwrap());
            let reports = validate_pipeline(&[("rooted", &rooted)], &Options::default());
            let is_of_root = |rule: &str| {
                ["ROOTSIG", "COVERAGE", "INPUTLAYOUT"]
                    .iter()
                    .any(|it| rule.contains(it))
            };
            assert!(
                !reports[0]
                    .findings
                    .iter()
                    .any(|it| is_of_root(it.rule.name())),
                "{reports:#?}"
            );
        }
    }
}

#[test]
fn a_stage_sees_only_its_own_and_what_it_shares() {
    let apart = stages(["stages.vs", "stages.ps"]);
    assert_eq!(
        parameters(&apart),
        [
            "DescriptorTable(CBV(b0), visibility = SHADER_VISIBILITY_VERTEX)",
            "DescriptorTable(CBV(b0), visibility = SHADER_VISIBILITY_PIXEL)"
        ]
    );
    assert_eq!(
        make(&apart).unwrap().flags.to_string(),
        "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS | \
         DENY_DOMAIN_SHADER_ROOT_ACCESS | DENY_GEOMETRY_SHADER_ROOT_ACCESS | \
         DENY_AMPLIFICATION_SHADER_ROOT_ACCESS | DENY_MESH_SHADER_ROOT_ACCESS"
    );
    assert_eq!(
        parameters(&stages(["frame.vs", "frame.ps"])),
        ["DescriptorTable(CBV(b0))"]
    );
}

#[test]
fn heaps_are_opened_and_compute_shaders_deny_nothing() {
    let flags = |name| make(&[fixture(name)]).unwrap().flags.to_string();
    assert!(
        flags("descriptor_heaps.sm66.dxil")
            .contains("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED | SAMPLER_HEAP_DIRECTLY_INDEXED")
    );
    assert!(
        make(&[fixture("pipelines/indexed_constants.case.dxil")])
            .unwrap()
            .flags
            .is_empty()
    );
}

#[test]
fn ranges_that_touch_or_overlap_are_one_and_an_unbounded_one_has_its_own_table() {
    let files = [
        with_textures([(0, 0, 4), (0, 4, 1), (0, 9, 1)]),
        with_textures([(0, 3, 3), (0, 10, -1)]),
    ];
    assert_eq!(
        parameters(&files),
        [
            "DescriptorTable(SRV(t0, numDescriptors = 6), SRV(t9), visibility = SHADER_VISIBILITY_PIXEL)",
            "DescriptorTable(SRV(t10, numDescriptors = unbounded, flags = DESCRIPTORS_VOLATILE), visibility = SHADER_VISIBILITY_PIXEL)",
        ]
    );
}

#[test]
fn more_unbounded_arrays_than_dwords_share_a_table() {
    for (arrays, tables) in [(64, 64), (65, 1)] {
        let signature = make(&[with_textures((0..arrays).map(|space| (space, 0, -1)))]).unwrap();
        assert_eq!(
            (signature.parameters.len(), signature.slots().len()),
            (tables, arrays as usize)
        );
        let file = with_part(
            &fixture("forms/decal.rootsig"),
            FourCc::RTS0,
            &signature.to_bytes().unwrap(),
        );
        assert_finds(
            [&dxil_analysis::validate::validate(
                &file,
                &Options::default(),
            )],
            &[],
        );
    }
}

#[test]
fn what_no_root_signature_can_give_is_an_error() {
    let why = |textures: &[_]| {
        make(&[with_textures(textures.iter().copied())])
            .unwrap_err()
            .to_string()
    };
    assert!(why(&[(0xffff_fff0, 0, 1)]).contains("reserved space"));
    assert!(why(&[(0, u32::MAX, 1)]).contains("t0 has no register yet"));
    assert!(why(&[(0, 0, -2), (1, 0, -2)]).contains("overflows"));
}
