//! The parts that restate a module for the runtime.

use dxil_base::Result;
use dxil_bitcode::{Layout, ir::Module};
use dxil_container::{FeatureInfo, FourCc, ShaderKind, Version, rdat::RuntimeData};

use crate::Program;
use crate::derive::{self, Needs};
use crate::semantics::SignatureKind;

/// A tag and its payload.
pub(super) type Payload = (FourCc, Vec<u8>);

/// SFI0, then the signatures and PSV0, or a library's RDAT, which gets the subobjects of
/// `subobjects`.
pub(super) fn derived(program: &Program, subobjects: Option<&RuntimeData>) -> Result<Vec<Payload>> {
    let needs = Needs::of(program)?;
    let mut features = FeatureInfo::default();
    features.flags = program.flags()?.features();
    let mut parts = vec![(FourCc::SFI0, features.to_bytes()?)];
    if program.shader_model()?.0 == ShaderKind::LIBRARY {
        parts.push((
            FourCc::RDAT,
            derive::runtime_data(program, &needs, subobjects)?.to_bytes()?,
        ));
        return Ok(parts);
    }
    let mut signatures = vec![
        (FourCc::ISG1, SignatureKind::Input),
        (FourCc::OSG1, SignatureKind::Output),
    ];
    if !program
        .main_entry_point()?
        .signatures
        .patch_constants
        .is_empty()
    {
        signatures.push((FourCc::PSG1, SignatureKind::PatchConstant));
    }
    for (tag, which) in signatures {
        parts.push((tag, derive::signature(program, which)?.to_bytes()?));
    }
    parts.push((
        FourCc::PSV0,
        derive::pipeline_state(program, &needs)?.to_bytes()?,
    ));
    Ok(parts)
}

/// What the header before each of a shader's modules says.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) stage: ShaderKind,
    shader_model: Version,
    dxil_version: Version,
}

impl Header {
    pub(super) fn of(program: &Program) -> Result<Self> {
        let (stage, shader_model) = program.shader_model()?;
        let dxil_version = program
            .dxil_version()?
            .unwrap_or(Version::new(1, shader_model.minor));
        Ok(Self {
            stage,
            shader_model,
            dxil_version,
        })
    }

    pub(super) fn before_bitcode(self, bitcode: &[u8]) -> Result<Vec<u8>> {
        dxil_container::Program::new(self.stage, self.shader_model, self.dxil_version, bitcode)
            .to_bytes()
    }

    pub(super) fn before(self, module: &Module, layout: &Layout) -> Result<Vec<u8>> {
        self.before_bitcode(&module.write(layout)?)
    }
}
