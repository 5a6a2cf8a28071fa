//! Ending an edit: one renumbering of the whole body.

use super::BodyEditor;
use crate::ir::*;
use dxil_base::{Context, Result, bail, error, text::printable};

/// The ids that instructions and blocks have after an edit, by those that they had during it.
#[derive(Clone, Debug)]
pub struct Moved {
    instructions: Vec<Option<InstructionId>>,
    blocks: Vec<Option<BlockId>>,
}

impl Moved {
    /// An instruction's new id, unless it was removed.
    pub fn instruction(&self, old: InstructionId) -> Option<InstructionId> {
        *self.instructions.get(old.index())?
    }

    /// A block's new id.
    pub fn block(&self, old: BlockId) -> Option<BlockId> {
        *self.blocks.get(old.index())?
    }

    /// What a value is now called, unless it was removed.
    pub fn value(&self, old: Value) -> Option<Value> {
        match old {
            Value::Instruction(id) => self.instruction(id).map(Value::Instruction),
            Value::Block(id) => self.block(id).map(Value::Block),
            other => Some(other),
        }
    }
}

impl BodyEditor<'_> {
    /// Renumbers the body and gives it to the function.
    ///
    /// It fails, and the function keeps its old body, if a removed instruction is still used, a
    /// block does not end in its only terminator, or an operand has a bad id or the wrong type.
    /// [`Module::verify`] checks the rest, such as dominance.
    pub fn finish(mut self) -> Result<Moved> {
        let (body, moved) = self
            .renumbered()
            .within(|| format!("function @{}", printable(self.module.name(self.function))))?;
        let wrapped = self.renumber_wrapped_values(&moved);
        if let Err(error) = self.module.check_body(self.function, &body) {
            for (id, old) in wrapped {
                self.module[id] = old;
            }
            return Err(error);
        }
        self.install(body, &moved);
        Ok(moved)
    }

    /// As [`finish`](Self::finish), for a caller who is yet to put operands right.
    pub(super) fn renumber_unchecked(mut self) -> Result<Moved> {
        let (body, moved) = self.renumbered()?;
        self.renumber_wrapped_values(&moved);
        self.install(body, &moved);
        Ok(moved)
    }

    fn renumbered(&mut self) -> Result<(Body, Moved)> {
        let mut moved = Moved {
            instructions: vec![None; self.places.len()],
            blocks: vec![None; self.body.blocks.len()],
        };
        let (mut order, mut blocks) = (Vec::with_capacity(self.places.len()), Vec::new());
        for block in self.blocks() {
            let start = order.len();
            for id in self.instructions_in(block) {
                moved.instructions[id.index()] = Some(InstructionId::new(order.len()));
                order.push(id);
            }
            moved.blocks[block.index()] = Some(BlockId::new(blocks.len()));
            blocks.push(Block {
                name: self.body[block].name,
                instructions: IdRange::new(start..order.len()),
            });
        }
        self.shorten_replacements()?;

        let (mut instructions, mut operands) = (Vec::with_capacity(order.len()), Vec::new());
        for id in order {
            for &operand in self.module.checked(self.body[id].operands)? {
                let used = moved.value(self.replacement(operand, id));
                operands.push(
                    used.ok_or_else(|| {
                        error!("{id:?} uses {operand:?}, which is not in the body")
                    })?,
                );
            }
            // Instructions may share a list, so each gets a new one.
            instructions.push(Instruction {
                operands: self.module.add_list(operands.drain(..)),
                ..self.body[id]
            });
        }
        let renumbered_order = |order: &UseListOrder| {
            let value = moved.value(order.value)?;
            Some(UseListOrder { value, ..*order })
        };
        let body = Body {
            arguments: self.body.arguments.clone(),
            blocks,
            instructions,
            use_lists: self
                .body
                .use_lists
                .iter()
                .filter_map(renumbered_order)
                .collect(),
            ..self.body
        };
        Ok((body, moved))
    }

    fn is_removed(&self, value: Value) -> bool {
        let Value::Instruction(id) = value else {
            return false;
        };
        (self.places.get(id.index())).is_some_and(|place| place.is_removed)
    }

    /// Where a replacement was itself replaced and removed, leads straight to the one that stays.
    fn shorten_replacements(&mut self) -> Result<()> {
        let mut path = Vec::new();
        for start in self.replacements.keys().copied().collect::<Vec<_>>() {
            let mut end = self.replacements[&start];
            path.push(start);
            while self.is_removed(end)
                && let Some(&next) = self.replacements.get(&end)
            {
                if path.len() > self.replacements.len() {
                    bail!("removed instructions replace each other in a circle");
                }
                path.push(std::mem::replace(&mut end, next));
            }
            self.replacements
                .extend(path.drain(..).map(|old| (old, end)));
        }
        Ok(())
    }

    /// What `user` is to use for `operand`.
    fn replacement(&self, operand: Value, user: InstructionId) -> Value {
        let Some(&new) = self.replacements.get(&operand) else {
            return operand;
        };
        let follows = user.index() < self.original_count && new != Value::Instruction(user);
        if follows || self.is_removed(operand) {
            new
        } else {
            operand
        }
    }

    /// Updates the metadata that wraps the body's instructions, and gives it as it was.
    fn renumber_wrapped_values(&mut self, moved: &Moved) -> Vec<(MetadataId, Metadata)> {
        let mut before = Vec::new();
        for id in self.body.metadata {
            let Metadata::Value(old @ Value::Instruction(_)) = self.module[id] else {
                continue;
            };
            let replaced = self.replacements.get(&old).copied().unwrap_or(old);
            let new = moved.value(replaced).unwrap_or_else(|| {
                let ty = self.type_of(old);
                self.module.add_constant(ty, ConstantKind::Undef)
            });
            before.push((
                id,
                std::mem::replace(&mut self.module[id], Metadata::Value(new)),
            ));
        }
        before
    }

    fn install(&mut self, body: Body, moved: &Moved) {
        // Only `indirectbr` makes use of a block's address, so other bodies need no search.
        if body.iter().any(|(_, found)| found.op == Op::IndirectBranch) {
            for constant in &mut self.module.constants {
                if let ConstantKind::BlockAddress { function, block } = &mut constant.kind
                    && *function == self.function
                {
                    *block = moved.block(*block).unwrap_or(*block);
                }
            }
        }
        if let Some(place) = self.module[self.function].body_mut() {
            *place = body;
        }
    }
}
