//! Which globals a function refers to.

use dxil_base::{Result, limits};
use dxil_bitcode::ir::{GlobalId, GlobalKind, Module, Value};

/// Walks from functions to globals. Each walk marks what it has seen with a number of its own, so
/// that none has to clear the marks of the last.
#[derive(Debug)]
pub struct References<'a> {
    module: &'a Module,
    global_marks: Vec<u32>,
    constant_marks: Vec<u32>,
    walks: u32,
    steps: usize,
}

impl<'a> References<'a> {
    /// Prepares for any number of walks in a module.
    pub fn new(module: &'a Module) -> Self {
        Self {
            module,
            global_marks: vec![0; module.globals.len()],
            constant_marks: vec![0; module.constants.len()],
            walks: 0,
            steps: 0,
        }
    }

    /// The globals in a function's operands, and in their constants and initializers, in the order
    /// of the module. With `through_calls`, those of the functions among them too.
    pub fn of(&mut self, function: GlobalId, through_calls: bool) -> Result<Vec<GlobalId>> {
        self.reached_from(operands(self.module, function).collect(), through_calls)
    }

    /// The same for some constants and globals, of which the globals count too.
    pub(crate) fn reached_from(
        &mut self,
        mut pending: Vec<Value>,
        through_calls: bool,
    ) -> Result<Vec<GlobalId>> {
        let module = self.module;
        self.walks += 1;
        let is_new = |mark: &mut u32| std::mem::replace(mark, self.walks) != self.walks;

        let mut found = Vec::new();
        while let Some(value) = pending.pop() {
            self.steps += 1;
            limits::REFERENCE_STEPS.check(self.steps)?;
            match value {
                Value::Constant(id) if is_new(&mut self.constant_marks[id.index()]) => {
                    pending.extend(&module[module[id].kind.operands()]);
                }
                Value::Global(id) if is_new(&mut self.global_marks[id.index()]) => {
                    found.push(id);
                    match &module[id].kind {
                        GlobalKind::Variable(variable) => pending.extend(variable.initializer),
                        GlobalKind::Alias(target) => pending.push(*target),
                        GlobalKind::Function(_) if through_calls => {
                            pending.extend(operands(module, id))
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        found.sort_unstable();
        Ok(found)
    }
}

/// The operands in a function's body that can lead to a global.
fn operands(module: &Module, function: GlobalId) -> impl Iterator<Item = Value> {
    let body = module[function].body();
    let instructions = body.into_iter().flat_map(|body| &body.instructions);
    let operands = instructions.flat_map(|instruction| &module[instruction.operands]);
    operands.copied().filter(|operand| match *operand {
        Value::Constant(id) => !module[id].kind.operands().is_empty(),
        other => matches!(other, Value::Global(_)),
    })
}
