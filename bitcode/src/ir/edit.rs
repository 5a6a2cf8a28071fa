//! Changes that move instructions, and so renumber them.

use super::{GlobalId, IdRange, Instruction, InstructionId, Metadata, Module, Value};

impl Module {
    /// Inserts each new instruction before the existing one that it is paired with, in that one's
    /// block, and returns for each pair, in order, the ids that the two now have.
    ///
    /// The pairs must be sorted by place, and new operands name instructions by their old ids. All
    /// go in with one pass over the body. A global without a body is left alone.
    pub fn insert_instructions(
        &mut self,
        function: GlobalId,
        insertions: &[(InstructionId, Instruction)],
    ) -> Vec<(InstructionId, InstructionId)> {
        debug_assert!(insertions.is_sorted_by_key(|&(before, _)| before));
        let Some(mut body) = self[function].body_mut().map(std::mem::take) else {
            return Vec::new();
        };
        let inserted_below = |index| insertions.partition_point(|(at, _)| at.index() < index);
        let moved =
            |id: InstructionId| InstructionId::new(id.index() + inserted_below(id.index() + 1));
        let renumbered = |value| match value {
            Value::Instruction(id) => Value::Instruction(moved(id)),
            other => other,
        };

        let mut instructions = Vec::with_capacity(body.instructions.len() + insertions.len());
        let mut places = Vec::with_capacity(insertions.len());
        let mut pending = insertions.iter().peekable();
        for (id, old) in body.iter() {
            while let Some(&(_, new)) = pending.next_if(|&&(before, _)| before == id) {
                places.push((moved(id), InstructionId::new(instructions.len())));
                instructions.push(new);
            }
            instructions.push(*old);
        }
        // Instructions may share a list, so each gets a new one.
        let mut operands = Vec::new();
        for instruction in &mut instructions {
            operands.extend(self[instruction.operands].iter().copied().map(renumbered));
            instruction.operands = self.add_list(operands.drain(..));
        }
        body.instructions = instructions;

        for block in &mut body.blocks {
            let old = block.instructions.indices();
            let [start, end] = [old.start, old.end].map(|index| index + inserted_below(index));
            block.instructions = IdRange::new(start..end);
        }
        for order in &mut body.use_lists {
            order.value = renumbered(order.value);
        }
        for id in body.metadata {
            if let Metadata::Value(value) = &mut self[id] {
                *value = renumbered(*value);
            }
        }
        if let Some(place) = self[function].body_mut() {
            *place = body;
        }
        places
    }
}
