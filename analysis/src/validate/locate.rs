//! Turning places in a module into text. None of it runs for a valid shader.

use std::cell::{Cell, OnceCell};

use dxil_base::limits::OUTPUT_SIZE;
use dxil_bitcode::ir::{Body, GlobalId, Instruction, InstructionId, Module};
use dxil_bitcode::text::Printer;
use dxil_shader::{Depth, ModulePart, Program, Shader};
use rustc_hash::FxHashMap;

use super::{Finding, Place, SourceLine, text::shorten};

pub(crate) struct Locator<'a> {
    shader: &'a Shader<'a>,
    program: &'a Program,
    printer: OnceCell<Printer<'a>>,
    /// Bytes printed so far. One type can print as megabytes, however much is then cut off.
    printed: Cell<usize>,
}

impl<'a> Locator<'a> {
    pub fn new(shader: &'a Shader<'a>, program: &'a Program) -> Self {
        Self {
            shader,
            program,
            printer: OnceCell::new(),
            printed: Cell::new(0),
        }
    }

    fn printer(&self) -> &Printer<'a> {
        self.printer
            .get_or_init(|| Printer::new(self.program.module()))
    }

    pub fn render(&self, print: impl FnOnce(&Printer, &mut Vec<u8>)) -> String {
        if self.printed.get() > OUTPUT_SIZE.max {
            return "...".into();
        }
        let mut out = Vec::new();
        print(self.printer(), &mut out);
        self.printed.set(self.printed.get() + out.len());
        shorten(&out)
    }

    /// Fills in the locations of places, among which those in one function stand together.
    pub fn fill_in(&self, places: &mut [(Place, &mut Finding)]) {
        let module = self.program.module();
        let mut twins = None;
        for run in places.chunk_by_mut(|a, b| a.0.function() == b.0.function()) {
            for (place, finding) in run.iter_mut() {
                let location = &mut finding.location;
                match *place {
                    Place::File | Place::Part(..) => continue,
                    Place::Global(id) | Place::Instruction(id, _)
                        if module[id].function().is_some() =>
                    {
                        location.function = Some(shorten(module.name(id)));
                    }
                    Place::Global(id) => {
                        finding
                            .subject
                            .get_or_insert_with(|| shorten(module.name(id)));
                    }
                    _ => {}
                }
                location.part = self.program.part().map(|tag| tag.to_string());
            }
            if let Some(function) = run[0].0.function() {
                let twins = twins.get_or_insert_with(|| self.debug_bodies());
                self.fill_in_instructions(function, twins.get(module.name(function)).copied(), run);
            }
        }
    }

    /// The operation or the function that an instruction calls.
    fn callee(&self, instruction: &Instruction) -> Option<String> {
        let module = self.program.module();
        match self
            .program
            .op_call(instruction)
            .and_then(|call| call.operation())
        {
            Some(operation) => Some(operation.name.into()),
            None => Some(shorten(module.name(module.direct_call(instruction)?.0))),
        }
    }

    /// The module with debug information, which may be that of a PDB.
    fn debug(&self) -> Option<&'a Module> {
        let debug = self.shader.module(ModulePart::Debug, Depth::Whole);
        Some(debug.ok()??.module())
    }

    fn debug_bodies(&self) -> FxHashMap<&'a [u8], &'a Body> {
        let named =
            |debug: &'a Module| debug.bodies().map(move |(id, body)| (debug.name(id), body));
        self.debug().into_iter().flat_map(named).collect()
    }

    fn fill_in_instructions(
        &self,
        function: GlobalId,
        twin: Option<&Body>,
        places: &mut [(Place, &mut Finding)],
    ) {
        let module = self.program.module();
        let (Some(body), Some(printer)) =
            (module[function].body(), self.printer().function(function))
        else {
            return;
        };
        // ILDB has the same instructions, with calls to `llvm.dbg.*` among them.
        let in_debug = self.debug().zip(twin).map(|(debug, twin)| {
            let is_code = |it: &&Instruction| {
                !debug
                    .direct_call(it)
                    .is_some_and(|(callee, _)| debug.name(callee).starts_with(b"llvm.dbg."))
            };
            (
                debug,
                twin.instructions.iter().filter(is_code).collect::<Vec<_>>(),
            )
        });
        let in_debug = in_debug.filter(|(_, code)| code.len() == body.instructions.len());
        let source = |id: InstructionId| match &in_debug {
            Some((debug, code)) => source_line(debug, code[id.index()]),
            None => source_line(module, &body[id]),
        };
        for (place, finding) in places {
            if let Place::Instruction(_, id) = *place {
                finding.subject = finding.subject.take().or_else(|| self.callee(&body[id]));
                let location = &mut finding.location;
                location.instruction = Some(self.render(|_, out| printer.instruction(out, id)));
                location.source = source(id);
            }
        }
    }
}

fn source_line(module: &Module, instruction: &Instruction) -> Option<SourceLine> {
    let location = &module[instruction.location?];
    let file = shorten(module.file_name(location)?);
    (location.line != 0).then_some(SourceLine {
        file,
        line: location.line,
        column: location.column,
    })
}
