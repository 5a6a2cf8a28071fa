//! What is derived from a fixture's module is, byte for byte, what DXC wrote beside it.

use std::{fs, path::PathBuf};

use dxil_container::{FeatureFlags, FeatureInfo, FourCc, ResourceClass, rdat::RuntimeData};
use dxil_shader::derive::{self, Cause, Needs};
use dxil_shader::{Result, Shader, metadata::ShaderFlags, semantics::SignatureKind};

fn fixtures() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../fixtures")
}

/// The part with this tag, derived anew, if it is one that can be.
fn derived(shader: &Shader, needs: &Needs, tag: FourCc) -> Result<Option<Vec<u8>>> {
    let program = shader.program()?;
    let signature = |which| derive::signature(program, which)?.to_bytes();
    let bytes = match tag {
        FourCc::ISG1 => signature(SignatureKind::Input)?,
        FourCc::OSG1 => signature(SignatureKind::Output)?,
        FourCc::PSG1 => signature(SignatureKind::PatchConstant)?,
        FourCc::PSV0 => derive::pipeline_state(program, needs)?.to_bytes()?,
        FourCc::RDAT => {
            let old = shader.input().decode(tag, RuntimeData::parse)?;
            derive::runtime_data(program, needs, old.as_ref())?.to_bytes()?
        }
        FourCc::SFI0 => {
            let mut info = FeatureInfo::default();
            info.flags = program.flags()?.features();
            info.to_bytes()?
        }
        _ => return Ok(None),
    };
    Ok(Some(bytes))
}

#[test]
fn every_part_comes_out_as_dxc_wrote_it() {
    let mut tags = std::collections::BTreeSet::new();
    for entry in fs::read_dir(fixtures()).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|it| it != "reflection") {
            continue;
        }
        let bytes = fs::read(path.with_extension("dxil")).unwrap();
        let shader = Shader::parse(&bytes).unwrap();
        let needs = Needs::of(shader.program().unwrap()).unwrap();
        assert_eq!(needs.wrong_flags(), ShaderFlags::EMPTY, "{path:?}");
        for part in shader.input().parts() {
            if let Some(bytes) = derived(&shader, &needs, part.tag).unwrap() {
                assert_eq!(bytes, part.data, "{} of {path:?}", part.tag);
                tags.insert(part.tag.to_string());
            }
        }
    }
    assert_eq!(
        Vec::from_iter(tags),
        ["ISG1", "OSG1", "PSG1", "PSV0", "RDAT", "SFI0"]
    );
}

#[test]
fn a_flag_is_traced_to_what_calls_for_it() {
    let needs = |name: &str| {
        let bytes = fs::read(fixtures().join(name)).unwrap();
        Needs::of(Shader::parse(&bytes).unwrap().program().unwrap()).unwrap()
    };
    let waves = needs("wave_operations.sm67.dxil");
    assert!(matches!(
        waves.feature_cause(FeatureFlags::WAVE_OPS),
        Some(Cause::Instruction(..))
    ));
    assert_eq!(waves.feature_cause(FeatureFlags::STENCIL_REF), None);
    let buffers = needs("structured_counters.sm60.dxil");
    assert!(matches!(
        buffers.cause(ShaderFlags::RAW_AND_STRUCTURED_BUFFERS),
        Some(Cause::Resource(ResourceClass::SRV | ResourceClass::UAV, _))
    ));
}
