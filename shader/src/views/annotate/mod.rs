//! Comments that say what each instruction touches, in the words of the HLSL.
//!
//! ```text
//! %30 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(…)  ; Material.baseTint.xyzw
//! %31 = extractvalue %dx.types.CBufRet.f32 %30, 0  ; Material.baseTint.x
//! %35 = fmul fast float %31, %26  ; Material.baseTint.x * baseMap.r
//! ```
//!
//! They are for people to read, and their wording may improve in any release.

mod fields;
mod lines;
mod names;
mod operations;
mod pointers;
mod resources;
mod signatures;
mod sum;
#[cfg(test)]
mod tests;

use crate::hl::HlFunctions;
use crate::metadata::StructAnnotation;
use crate::reflect::Reflection;
use crate::{Program, Shader, listing};
use dxil_base::{Result, text::Put};
use dxil_bitcode::ir::{Body, DataLayout, InstructionId, Module, Op, Value};
use dxil_bitcode::text::FunctionPrinter;
use dxil_container::ShaderKind;
use resources::Declared;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// Appends the listing, with a comment after DXC's own on each instruction that has one.
pub fn write(shader: &Shader<'_>, out: &mut Vec<u8>) -> Result<()> {
    let program = listing::listed(shader)?;
    let annotations = Annotations::new(program, shader.described().unwrap_or(program));
    listing::write_annotated(shader, out, |function, id, out| {
        annotations.write(function, id, out);
    })
}

/// As [`write()`], for the definitions of the functions [of one name](Program::functions_named).
pub fn write_functions(shader: &Shader<'_>, name: &str, out: &mut Vec<u8>) -> Result<()> {
    let program = listing::listed(shader)?;
    let annotations = Annotations::new(program, shader.described().unwrap_or(program));
    listing::write_functions(shader, name, out, |function, id, out| {
        annotations.write(function, id, out);
    })
}

/// The comments on the instructions of one module.
#[derive(Debug)]
#[doc(hidden)]
pub struct Annotations<'a> {
    program: &'a Program,
    /// The module that has the names, which the program itself has often lost.
    described: &'a Program,
    high_level: HlFunctions<'a>,
    layout: DataLayout<'a>,
    resources: Vec<Declared<'a>>,
    /// Whether a handle's index counts from its array's start, and not from register 0.
    indexes_elements: bool,
    /// The described module's structs, by name.
    structs: FxHashMap<&'a [u8], &'a StructAnnotation>,
    /// By global, then by instruction: a bit for each member that is extracted from its result.
    extracted: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Annotations<'a> {
    /// The comments for `program`, in time linear in its size, with the names that `described`
    /// has: [`Shader::described`], or `program` again. Where metadata is stripped or malformed,
    /// they say less.
    pub fn new(program: &'a Program, described: &'a Program) -> Self {
        let module = program.module();
        let is_library = |(stage, _)| stage == ShaderKind::LIBRARY;
        Self {
            program,
            described,
            high_level: HlFunctions::new(module),
            layout: DataLayout::new(module),
            resources: Declared::all(program, described),
            indexes_elements: program.is_high_level()
                || program.shader_model().is_ok_and(is_library),
            structs: pointers::structs(described),
            extracted: vec![OnceCell::new(); module.globals.len()],
        }
    }

    /// Takes the names and fields of resources from a model that knows them better than any module,
    /// as one that was read from a listing's comments does.
    #[doc(hidden)]
    pub fn take_names_from(&mut self, reflection: &'a Reflection) {
        let resources = reflection.resources.iter();
        let by_id: FxHashMap<_, _> = resources
            .map(|it| ((it.descriptor.class, it.id), it))
            .collect();
        for declared in &mut self.resources {
            declared.describe_as(|class, id| by_id.get(&(class, id)).copied());
        }
    }

    /// Appends two spaces, `; ` and one line about an instruction, or nothing if there is nothing
    /// to say. `function` must print the same module; its labels are those of unnamed operands.
    pub fn write(&self, function: &FunctionPrinter<'_>, id: InstructionId, out: &mut Vec<u8>) {
        let module = self.program.module();
        let Some(body) = module[function.id()].body() else {
            return;
        };
        let scope = Scope {
            all: self,
            printer: function,
            module,
            body,
            depth: 0,
        };
        if let Some(line) = scope.line(id) {
            out.put("  ; ").put(line);
        }
    }
}

/// The function in which a comment is being written.
#[derive(Clone, Copy)]
struct Scope<'a> {
    all: &'a Annotations<'a>,
    printer: &'a FunctionPrinter<'a>,
    module: &'a Module,
    body: &'a Body,
    /// How many indices the text being written is inside of.
    depth: u8,
}

impl Scope<'_> {
    /// The members of an instruction's result that the code takes out of it.
    fn extracted(self, id: InstructionId) -> impl Iterator<Item = u32> {
        let masks = self.all.extracted[self.printer.id().index()].get_or_init(|| {
            let mut masks = vec![0; self.body.instructions.len()];
            for instruction in &self.body.instructions {
                if let (Op::ExtractValue, &[Value::Instruction(from), Value::Index(member @ ..8)]) =
                    (instruction.op, &self.module[instruction.operands])
                {
                    masks[from.index()] |= 1 << member;
                }
            }
            masks
        });
        let mask = masks[id.index()];
        (0..8).filter(move |member| mask >> member & 1 != 0)
    }
}
