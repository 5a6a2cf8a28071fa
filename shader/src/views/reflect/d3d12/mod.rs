//! What Direct3D 12's reflection interfaces answer, as `dxa -dumpreflection` prints it.
//!
//! Those answers have their own oddities, such as names that lose their first letters, so they are
//! taken from the metadata and not from the model.

mod bindings;
mod buffers;
mod library;
mod shader;
mod signatures;
mod types;
mod writer;

use self::{buffers::Buffer, writer::Writer};
use super::{build::LISTED_CLASSES, layout::Layouts};
use crate::derive::{self, Needs};
use crate::{Depth, ModulePart, Program, Shader, metadata::Resource};
use dxil_base::Result;
use dxil_container::{FourCc, ShaderKind, rdat::RuntimeData};

/// Appends what `dxa -dumpreflection` prints. It also takes the forms that `dxa` does not, such as
/// a PDB, the output of `-Fre`, or a library without RDAT, whose functions come from its code.
pub fn write_d3d12(shader: &Shader, out: &mut Vec<u8>) -> Result<()> {
    let input = shader.input();
    let data = shader.side_part(FourCc::RDAT, RuntimeData::parse);
    let mut before_code = input.parts().iter().take_while(|it| it.tag != FourCc::DXIL);
    if let (Some(data), Some(part)) = (&data, before_code.find(|it| it.tag == FourCc::RDAT)) {
        data.dump(out).map_err(|fault| part.locate(fault))?;
    }
    let modules = [
        ModulePart::Reflection,
        ModulePart::Program,
        ModulePart::Debug,
    ];
    let mut program = shader.first_of(&modules, Depth::Declarations)?;
    if !states_usage(program)? {
        program = shader.first_of(&modules, Depth::Whole)?;
    }
    let subject = Subject::new(program)?;
    let writer = &mut Writer::new(out);
    match (program.shader_model()?.0, data) {
        (ShaderKind::LIBRARY, Some(data)) => library::write(&subject, &data, writer),
        (ShaderKind::LIBRARY, None) => {
            let code = shader.program()?;
            let data = derive::runtime_data(code, &Needs::of(code)?, None)?;
            library::write(&subject, &data, writer)
        }
        _ => shader::write(&subject, writer),
    }
}

/// Whether the metadata says what is used. Otherwise that is looked for in the code.
fn states_usage(program: &Program) -> Result<bool> {
    Ok(program.validator_version()?.at_least(1, 5))
}

/// The module that is reflected, with what a shader and a library's functions have in common.
struct Subject<'a> {
    program: &'a Program,
    layouts: Layouts<'a>,
    resources: Vec<&'a Resource>,
    buffers: Vec<Buffer<'a>>,
}

impl<'a> Subject<'a> {
    fn new(program: &'a Program) -> Result<Self> {
        let (layouts, resources) = (Layouts::new(program)?, program.resources()?);
        let listed = LISTED_CLASSES.iter().flat_map(|&it| resources.of_class(it));
        Ok(Self {
            program,
            resources: listed.collect(),
            buffers: buffers::all(program, &layouts)?,
            layouts,
        })
    }

    /// Prints the buffers and resources at these positions.
    fn write_bound(&self, buffers: &[usize], resources: &[usize], to: &mut Writer) -> Result<()> {
        to.list("Constant Buffers:", buffers, |to, &index| {
            self.buffers[index].write(to)
        })?;
        to.list("Bound Resources:", resources, |to, &index| {
            bindings::write(self.resources[index], &self.layouts, to)
        })
    }
}
