//! Where each value is an operand.

use super::groups::Groups;
use crate::ir::{Body, GlobalId, InstructionId, Module, Value};

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Use {
    /// The instruction.
    pub instruction: InstructionId,
    /// The operand's place among its operands.
    pub position: u32,
}

/// The uses, in one body, of its instructions and arguments and of globals.
#[derive(Clone, Debug)]
pub struct Uses {
    keys: Keys,
    uses: Groups<Use>,
}

/// Numbers the instructions, then the arguments, then the globals.
#[derive(Clone, Debug)]
struct Keys {
    instructions: usize,
    arguments: usize,
    /// Only those that the body names, sorted: a library has thousands of bodies and of globals.
    globals: Vec<GlobalId>,
}

impl Keys {
    #[inline]
    fn of(&self, value: Value) -> Option<usize> {
        match value {
            Value::Instruction(id) => Some(id.index()),
            Value::Argument(index) => Some(self.instructions + index as usize),
            Value::Global(id) => {
                Some(self.instructions + self.arguments + self.globals.binary_search(&id).ok()?)
            }
            _ => None,
        }
    }
}

impl Uses {
    /// Analyses a body.
    pub fn new(module: &Module, body: &Body) -> Self {
        let operands = || {
            body.iter().flat_map(|(instruction, user)| {
                let numbered = module[user.operands].iter().zip(0..);
                numbered.map(move |(&value, position)| {
                    (
                        value,
                        Use {
                            instruction,
                            position,
                        },
                    )
                })
            })
        };
        let as_global = |(value, _)| match value {
            Value::Global(id) => Some(id),
            _ => None,
        };
        let mut globals: Vec<GlobalId> = operands().filter_map(as_global).collect();
        globals.sort_unstable();
        globals.dedup();
        let keys = Keys {
            instructions: body.instructions.len(),
            arguments: body.arguments.len(),
            globals,
        };
        let count = keys.instructions + keys.arguments + keys.globals.len();
        let keyed = || operands().filter_map(|(value, place)| Some((keys.of(value)?, place)));
        let uses = Groups::new(count, keyed);
        Self { keys, uses }
    }

    /// The operands that are this instruction, argument or global, in order. A mention inside a
    /// constant or inside metadata is no use, and any other kind of value has none.
    #[inline]
    pub fn of(&self, value: Value) -> &[Use] {
        self.keys.of(value).map_or(&[], |key| &self.uses[key])
    }
}
