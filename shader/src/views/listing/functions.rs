//! The lines of a listing that define chosen functions.

use super::{Comments, listed};
use crate::Shader;
use dxil_base::Result;
use dxil_bitcode::ir::InstructionId;
use dxil_bitcode::text::{FunctionPrinter, Printer, Style};
use std::borrow::Cow;

/// Appends the definition of each function [of this name](crate::Program::functions_named), as the
/// listing has it. `annotate` is as in [`write_annotated`](super::write_annotated).
pub fn write_functions(
    shader: &Shader<'_>,
    name: &str,
    out: &mut Vec<u8>,
    mut annotate: impl FnMut(&FunctionPrinter<'_>, InstructionId, &mut Vec<u8>),
) -> Result<()> {
    let program = listed(shader)?;
    let (module, functions) = (program.module(), program.functions_named(name)?);
    let mut style = Style::default();
    let loaded = match module.named("dx.version") {
        Some(_) => super::overloads::loaded(module, &mut style),
        None => Cow::Borrowed(module),
    };
    let (printer, mut comments) = (Printer::with_style(&loaded, &style), Comments::new(module));
    for function in functions {
        let printed = printer.write_function(out, function, &mut |function, id, out| {
            comments.write(function, id, out);
            annotate(function, id, out);
        });
        printed.map_err(|error| program.locate(error))?;
    }
    Ok(())
}
