//! What a shader declares: its structs, resources, variables and the headers of its functions.

mod attributes;
mod data;
pub mod flags;
mod functions;
mod header;
pub mod helpers;
mod inferred;
mod layouts;
mod nodes;
mod packing;
mod pipeline;
mod records;
mod resource_types;
mod resources;
mod signatures;
mod stages;
pub mod unused;
mod variables;

pub use data::{Data, Member, Number, ROW};
pub use header::Header;
pub use layouts::describe;
pub use records::RecordId;
pub use resources::Contents;
pub use signatures::Element;

use crate::names::{Names, Scope, Symbol};
use dxil_base::{Result, bail};
use dxil_bitcode::ir::{Body, Module};
use dxil_container::{ShaderKind, Version};
use dxil_shader::{Program, Shader, metadata::ShaderFlags};
use rustc_hash::{FxHashMap, FxHashSet};

/// One shader or library, and all that has been declared for it so far.
pub struct Unit<'a> {
    pub shader: &'a Shader<'a>,
    pub program: &'a Program,
    pub module: &'a Module,
    /// The module that has the names and layouts.
    described: &'a Program,
    pub stage: ShaderKind,
    pub model: Version,
    pub flags: ShaderFlags,
    pub names: Names,
    packer: packing::Packer,
    /// The identifiers at the top level.
    pub scope: Scope,
    pub records: records::Records,
    layouts: layouts::Layouts<'a>,
    pub resources: Vec<resources::Declared<'a>>,
    inference: inferred::Inference,
    pub variables: variables::Variables,
    functions: functions::Functions<'a>,
    pub root_signatures: pipeline::RootSignatures,
    /// The names that some statement has used.
    pub mentioned: FxHashSet<Symbol>,
    pub needs_split_double: bool,
    /// The debug module's functions by name, once they have been asked for.
    pub debug_bodies: Option<FxHashMap<&'a [u8], &'a Body>>,
    /// What compiles to another interface than the shader has.
    pub differences: Vec<String>,
}

impl<'a> Unit<'a> {
    pub fn new(shader: &'a Shader<'a>) -> Result<Self> {
        let (program, described) = (shader.program()?, shader.described()?);
        if program.is_high_level() {
            bail!("the module is high-level (dxc -fcgl), and only DXIL can be written as HLSL");
        }
        let (stage, model) = program.shader_model()?;
        let flags = program.flags()?;
        let mut unit = Self {
            shader,
            program,
            module: program.module(),
            described,
            stage,
            model,
            flags,
            names: Names::new(flags.contains(ShaderFlags::NATIVE_LOW_PRECISION)),
            packer: packing::Packer::of(
                program,
                flags.contains(ShaderFlags::NATIVE_LOW_PRECISION),
            )?,
            scope: Scope::default(),
            records: Default::default(),
            layouts: layouts::Layouts::new(program, described)?,
            resources: Vec::new(),
            inference: Default::default(),
            variables: Default::default(),
            functions: Default::default(),
            root_signatures: Default::default(),
            mentioned: Default::default(),
            needs_split_double: false,
            debug_bodies: None,
            differences: Vec::new(),
        };
        // What the application finds by name has the first choice of names.
        unit.name_entry_points()?;
        unit.declare_root_signatures()?;
        unit.declare_resources()?;
        Ok(unit)
    }

    pub fn is_library(&self) -> bool {
        self.stage == ShaderKind::LIBRARY
    }

    fn differs(&mut self, difference: String) {
        let has_room = self.differences.len() < dxil_base::limits::FINDINGS_PER_RULE.max;
        if has_room && !self.differences.contains(&difference) {
            self.differences.push(difference);
        }
    }
}
