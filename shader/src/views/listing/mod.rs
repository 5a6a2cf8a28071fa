//! The listing that `dxc -dumpbin` prints, and its table of resources.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let bytes = std::fs::read("shader.dxil")?;
//! let mut text = Vec::new();
//! dxil_shader::listing::write(&dxil_shader::Shader::parse(&bytes)?, &mut text)?;
//! # Ok(()) }
//! ```

mod bindings;
mod buffers;
mod comments;
mod functions;
mod overloads;
mod parts;
mod signatures;
mod subobjects;
mod view_id;

pub use bindings::Dialect;
#[doc(hidden)]
pub use comments::Comments;
pub use comments::put_resource_type;
pub use functions::write_functions;

use crate::{Depth, ModulePart, Program, Shader};
use dxil_base::{Result, limits::OUTPUT_SIZE};
use dxil_bitcode::ir::InstructionId;
use dxil_bitcode::text::{Comment, FunctionPrinter, Helpers, Printer, Style};
use dxil_container::ShaderKind;
use std::borrow::Cow;

/// The module that a listing shows: the one with debug information, if there is one.
pub fn listed<'a>(shader: &'a Shader<'_>) -> Result<&'a Program> {
    listed_to(shader, Depth::Whole)
}

fn listed_to<'a>(shader: &'a Shader<'_>, depth: Depth) -> Result<&'a Program> {
    let has_debug = shader.has(ModulePart::Debug);
    let part = if has_debug {
        ModulePart::Debug
    } else {
        ModulePart::Program
    };
    shader.first_of(&[part], depth)
}

/// The reflection module. DXC passes over a STAT part that holds something else.
fn reflection<'a>(shader: &'a Shader<'_>) -> Result<Option<&'a Program>> {
    match shader.input().part_with_pdb(ModulePart::Reflection.tag()) {
        Some(part) if part.program().is_ok() => {
            shader.module(ModulePart::Reflection, Depth::Metadata)
        }
        _ => Ok(None),
    }
}

/// Appends what `dxc -dumpbin` prints to standard output.
pub fn write(shader: &Shader<'_>, out: &mut Vec<u8>) -> Result<()> {
    write_annotated(shader, out, |_, _, _| {})
}

/// Appends the listing, with what `annotate` appends after DXC's own comments on each instruction
/// of the [`listed`] module.
#[doc(hidden)]
pub fn write_annotated(
    shader: &Shader<'_>,
    out: &mut Vec<u8>,
    annotate: impl FnMut(&FunctionPrinter<'_>, InstructionId, &mut Vec<u8>),
) -> Result<()> {
    write_with(shader, out, None, annotate)
}

/// Appends the listing, with a long function on as many threads as `threads` gives. Now and then
/// `spill` is called, and may take the text so far.
#[doc(hidden)]
pub fn write_on_threads(
    shader: &Shader<'_>,
    out: &mut Vec<u8>,
    threads: &dyn Fn() -> usize,
    mut spill: impl FnMut(&mut Vec<u8>),
) -> Result<()> {
    write_with(shader, out, Some(threads), |_, _, out| spill(out))
}

/// `annotate` sees only the instructions that the caller's thread prints.
fn write_with(
    shader: &Shader<'_>,
    out: &mut Vec<u8>,
    threads: Option<&dyn Fn() -> usize>,
    mut annotate: impl FnMut(&FunctionPrinter<'_>, InstructionId, &mut Vec<u8>),
) -> Result<()> {
    let program = listed(shader)?;
    let module = program.module();
    parts::write(shader, program.part(), out)?;
    let mut style = Style::default();
    let mut loaded = Cow::Borrowed(module);
    if module.named("dx.version").is_some() {
        write_metadata(shader, program, out)?;
        loaded = overloads::loaded(module, &mut style);
    }
    let mut comments = Comments::new(module);
    let comment = &|| -> Box<Comment> {
        let mut comments = Comments::new(module);
        Box::new(move |function, id, out| comments.write(function, id, out))
    };
    let printed = Printer::with_style(&loaded, &style).write_helped(
        out,
        &mut |function, id, out| {
            comments.write(function, id, out);
            annotate(function, id, out);
        },
        threads.map(|threads| Helpers { threads, comment }).as_ref(),
    );
    out.push(b'\n');
    printed.map_err(|error| program.locate(error))
}

/// Appends the Resource Bindings table alone. It decodes no function body.
pub fn write_resources(shader: &Shader<'_>, dialect: Dialect, out: &mut Vec<u8>) -> Result<()> {
    let program = match reflection(shader)? {
        Some(program) => program,
        None => listed_to(shader, Depth::Declarations)?,
    };
    bindings::write(program, dialect, out)
}

/// The comments that come from `dx.*` metadata.
fn write_metadata(shader: &Shader<'_>, program: &Program, out: &mut Vec<u8>) -> Result<()> {
    let reflection = reflection(shader)?;
    let stage = program.shader_model()?.0;
    if stage != ShaderKind::LIBRARY {
        signatures::write_declared(program, stage, out)?;
    }
    let described = reflection.unwrap_or(program);
    buffers::write(described, reflection.map(|_| program.module()), out)?;
    bindings::write(described, Dialect::Dxc, out)?;
    view_id::write(described, out)?;
    subobjects::write(shader, program, stage, out)?;
    OUTPUT_SIZE.check(out.len())
}
