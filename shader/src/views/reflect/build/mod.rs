//! Builds the model from a shader's parts and modules.

mod entry;
mod library;
mod pipeline;
mod resource;

use super::{PartInfo, Reflection, layout::Layouts};
use crate::{Depth, ModulePart, Program, Shader, subobjects};
use dxil_base::Result;
use dxil_bitcode::ir::Module;
use dxil_container::rdat::RuntimeData;
use dxil_container::{
    DebugName, FeatureInfo, FourCc, ResourceClass, ShaderHash, ShaderKind,
    root_signature::RootSignaturePart,
};
use std::fmt::Display;

/// The classes in the order that DXC lists them.
pub(super) const LISTED_CLASSES: [ResourceClass; 4] = [
    ResourceClass::CBUFFER,
    ResourceClass::SAMPLER,
    ResourceClass::SRV,
    ResourceClass::UAV,
];

impl Reflection {
    /// Reflects a shader in any form. If the file has code, that tells how each resource is used.
    ///
    /// Bindings and signatures are those of the program that the driver runs. Names and layouts
    /// come from whichever module has kept them.
    pub fn of(shader: &Shader) -> Result<Self> {
        Self::build(shader, Depth::Whole)
    }

    /// The same without decoding any function, so with no `access`, `used` or `heap_accesses`.
    pub fn without_code(shader: &Shader) -> Result<Self> {
        Self::build(shader, Depth::Declarations)
    }

    /// Reflects a lone module. At [`Depth::Whole`] it must have been read with its bodies.
    pub fn of_program(program: &Program, depth: Depth) -> Result<Self> {
        Self::of_modules(program, program, depth)
    }

    fn build(shader: &Shader, depth: Depth) -> Result<Self> {
        let has_code = shader.has(ModulePart::Program) || shader.has(ModulePart::Debug);
        let mut reflection = if has_code && depth == Depth::Whole {
            Self::of_modules(shader.program()?, shader.described()?, depth)?
        } else if has_code || shader.has(ModulePart::Reflection) {
            Self::of_modules(
                shader.declarations()?,
                shader.described()?,
                Depth::Declarations,
            )?
        } else {
            Self::default()
        };
        reflection.add_parts(shader, has_code)?;
        Ok(reflection)
    }

    fn of_modules(program: &Program, described: &Program, depth: Depth) -> Result<Self> {
        let (stage, shader_model) = program.shader_model()?;
        let layouts = Layouts::new(described)?;
        let budget = &layouts.budget;
        let flags = program.flags()?;
        let mut reflection = Self {
            stage: Some(stage),
            shader_model: Some(shader_model),
            dxil_version: *program.dxil_version()?,
            validator_version: *program.stated_validator_version()?,
            compiler: budget.stated_text(compiler(program.module()).unwrap_or_default())?,
            features: names(flags.features().iter()),
            flags: names(flags.iter()),
            entry_points: entry::all(program, described, budget)?,
            payloads: library::payloads(described, &layouts)?,
            root_signature: pipeline::in_metadata(
                program,
                program.root_signature()?,
                "!dx.rootSignature",
                budget,
            )?,
            subobjects: pipeline::subobjects(subobjects::in_metadata(program)?, budget)
                .map_err(|fault| program.locate(fault))?,
            ..Self::default()
        };
        if stage == ShaderKind::LIBRARY {
            reflection.exports = library::exports(program, &layouts)?;
        }
        reflection.add_resources(program, described, &layouts, depth)?;
        Ok(reflection)
    }

    /// Adds what only the container says, and what it says in the metadata's stead.
    fn add_parts(&mut self, shader: &Shader, has_code: bool) -> Result<()> {
        let (input, budget) = (shader.input(), &Default::default());
        self.digest = input.container().map(|container| container.digest_state());
        let parts = input.parts().iter().map(|part| PartInfo {
            tag: part.tag.to_string(),
            offset: part.offset as u64,
            size: part.data.len() as u64,
            fault: None,
        });
        self.parts = parts.collect();
        let hash = shader.side_part(FourCc::HASH, ShaderHash::parse);
        self.hash = hash.map(|hash| format!("{:032x}", u128::from_be_bytes(hash.digest)));
        let name = shader.side_part(FourCc::ILDN, DebugName::parse);
        self.debug_name = name.map(|name| String::from_utf8_lossy(name.name).into_owned());
        if let Some(info) = shader.side_part(FourCc::SFI0, FeatureInfo::parse) {
            self.features = names(info.flags.iter());
        }
        if let Some(part) = input.part(FourCc::RTS0)
            && shader
                .side_part(part.tag, RootSignaturePart::parse)
                .is_some()
        {
            self.root_signature = Some(part.decode(|it| pipeline::root_signature(it, budget))?);
        }
        if let Some(data) = shader.side_part(FourCc::RDAT, RuntimeData::parse) {
            if !data.subobjects.rows.is_empty() {
                self.subobjects = pipeline::subobjects(subobjects::in_rdat(&data), budget)
                    .map_err(|fault| fault.in_part(FourCc::RDAT))?;
            }
            if !has_code {
                self.exports = library::exports_in_rdat(&data, budget)?;
            }
        }
        for fault in shader.side_faults() {
            let mut parts = self.parts.iter_mut();
            if let Some(part) = parts.find(|part| Some(&*part.tag) == fault.part()) {
                part.fault = Some(fault.to_string());
            }
        }
        Ok(())
    }
}

/// The first name in `!llvm.ident`.
pub(super) fn compiler(module: &Module) -> Option<&[u8]> {
    let first = module.node((*module.named("llvm.ident")?.first()?)?)?;
    module.metadata_string((*first.first()?)?)
}

fn names(flags: impl Iterator<Item = impl Display>) -> Vec<String> {
    flags.map(|flag| flag.to_string()).collect()
}

fn non_zero(number: u32) -> Option<u32> {
    (number != 0).then_some(number)
}
