//! Finding the `dx.hl.*` calls in a module.

use dxil_bitcode::ir::{Body, GlobalId, Instruction, InstructionId, Module, Value};

use super::Name;

/// The high-level functions of a module. Names are taken apart once, here, and not per call.
#[derive(Clone, Debug)]
pub struct HlFunctions<'a> {
    module: &'a Module,
    names: Vec<Option<Name<'a>>>,
}

impl<'a> HlFunctions<'a> {
    /// Looks through the module's functions. It needs none of their bodies.
    pub fn new(module: &'a Module) -> Self {
        let names = module.globals.iter().map(|global| {
            global.function()?;
            Name::parse(&module[global.name])
        });
        Self {
            module,
            names: names.collect(),
        }
    }

    /// Whether the module has no high-level function.
    pub fn is_empty(&self) -> bool {
        self.names.iter().all(Option::is_none)
    }

    /// The instruction as a call to a high-level function with a constant opcode, if it is one.
    #[inline]
    pub fn call(&self, instruction: &Instruction) -> Option<HlCall<'a>> {
        let (callee, arguments) = self.module.direct_call(instruction)?;
        let name = self.names[callee.index()]?;
        let opcode = u32::try_from(self.module.integer(*arguments.first()?)?).ok()?;
        Some(HlCall {
            name,
            opcode,
            callee,
            arguments,
        })
    }

    /// The calls in a function, in order.
    pub fn calls(&self, body: &Body) -> impl Iterator<Item = (InstructionId, HlCall<'a>)> {
        body.iter()
            .filter_map(|(id, instruction)| Some((id, self.call(instruction)?)))
    }
}

/// A call to a high-level function.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HlCall<'a> {
    /// The function's name, with its group and marks.
    pub name: Name<'a>,
    /// The first argument, which counts within the group.
    pub opcode: u32,
    /// The function that is called.
    pub callee: GlobalId,
    /// All the arguments, the opcode first.
    pub arguments: &'a [Value],
}

impl HlCall<'_> {
    /// As [`Group::opcode_name`](super::Group::opcode_name).
    pub fn opcode_name(&self) -> Option<&'static str> {
        self.name.group.opcode_name(self.opcode)
    }
}
