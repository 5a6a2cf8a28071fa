//! Taking out what code does not need to run.

use crate::ir::{Global, GlobalId, InstructionId, Module, Text};
use dxil_base::Result;

impl Module {
    /// Removes the named metadata of this name. Its nodes are written until [`Module::compact`].
    pub fn remove_named(&mut self, name: &str) {
        self.remove_named_if(|found| found == name.as_bytes());
    }

    fn remove_named_if(&mut self, is_removed: impl Fn(&[u8]) -> bool) {
        let mut entries = std::mem::take(&mut self.named_metadata);
        entries.retain(|entry| !is_removed(&self[entry.name]));
        self.named_metadata = entries;
    }

    /// Takes the names from every argument, block and instruction.
    pub fn strip_local_names(&mut self) {
        for body in self.globals.iter_mut().filter_map(Global::body_mut) {
            let arguments = body.arguments.iter_mut().map(|argument| &mut argument.name);
            let blocks = body.blocks.iter_mut().map(|block| &mut block.name);
            let results = body.instructions.iter_mut().map(|result| &mut result.name);
            for name in arguments.chain(blocks).chain(results) {
                *name = Text::EMPTY;
            }
        }
    }

    /// Removes source locations, and the functions, calls and named metadata whose names start
    /// with `llvm.dbg.`. The module flags stay. Ids change, as in [`Module::compact`].
    pub fn strip_debug_info(&mut self) -> Result<()> {
        const PREFIX: &[u8] = b"llvm.dbg.";
        self.check_invariants()?;
        let is_debug_function = |global: &Global| {
            let is_declared = global.function().is_some_and(|found| !found.is_definition);
            is_declared && self[global.name].starts_with(PREFIX)
        };
        let is_removed: Vec<bool> = self.globals.iter().map(is_debug_function).collect();
        for function in (0..self.globals.len()).map(GlobalId::new) {
            let calls = self.calls_of(function, &is_removed);
            if !calls.is_empty() {
                let mut body = self.edit_body(function)?;
                calls.into_iter().for_each(|call| body.remove(call));
                body.finish()?;
            }
            if let Some(body) = self[function].body_mut() {
                for instruction in &mut body.instructions {
                    instruction.location = None;
                }
            }
        }
        self.remove_named_if(|name| name.starts_with(PREFIX));
        self.remove_globals(|id, _| is_removed[id.index()])
    }

    /// The instructions of a function that call one of the chosen globals.
    fn calls_of(&self, function: GlobalId, is_chosen: &[bool]) -> Vec<InstructionId> {
        let instructions = self[function]
            .body()
            .into_iter()
            .flat_map(|body| body.iter());
        let chosen_call = |(id, instruction)| {
            let (callee, _) = self.direct_call(instruction)?;
            is_chosen[callee.index()].then_some(id)
        };
        instructions.filter_map(chosen_call).collect()
    }
}
