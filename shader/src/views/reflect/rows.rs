//! Which bytes of a cbuffer's 16-byte row the code takes once it has loaded it. A set of such
//! bytes is a mask with a bit for each.

use super::layout::ROW;
use dxil_bitcode::ir::{Body, Module, Op, Value};
use std::ops::Range;

/// The mask of these bytes.
pub(super) fn columns(bytes: Range<u32>) -> u16 {
    let below = |end| !u16::MAX.unbounded_shl(end);
    below(bytes.end) & !below(bytes.start)
}

/// The bytes in a mask at which a scalar can start.
pub(super) fn bytes_in(mask: u16) -> impl Iterator<Item = u32> {
    (0..ROW)
        .step_by(2)
        .filter(move |byte| mask >> byte & 1 != 0)
}

/// For each instruction, supposing that it gives a row: the bytes that the code goes on to use.
pub(super) fn taken_columns(module: &Module, body: &Body) -> Vec<u16> {
    let mut taken = vec![0; body.instructions.len()];
    let mut pending = Vec::new();
    for instruction in &body.instructions {
        match (instruction.op, &module[instruction.operands]) {
            (Op::ExtractValue, &[Value::Instruction(row), Value::Index(component)]) => {
                // A tbuffer's row has a fifth member, the status.
                let size = match module[body[row].ty].members().len() {
                    2 => 8,
                    8 => 2,
                    _ => 4,
                };
                let start = component.saturating_mul(size);
                pending.push((
                    Value::Instruction(row),
                    columns(start..start.saturating_add(size)),
                ));
            }
            (Op::Phi, _) => {}
            (_, operands) => {
                let is_row = |it: &&Value| {
                    body.instruction(**it)
                        .is_some_and(|it| !module[it.ty].members().is_empty())
                };
                pending.extend(operands.iter().filter(is_row).map(|&it| (it, u16::MAX)));
            }
        }
        // What is taken of a phi is taken of each row that reaches it.
        while let Some((value, mask)) = pending.pop() {
            if let Value::Instruction(row) = value
                && mask & !taken[row.index()] != 0
            {
                taken[row.index()] |= mask;
                if body[row].op == Op::Phi {
                    pending.extend(module[body[row].operands].iter().map(|&it| (it, mask)));
                }
            }
        }
    }
    taken
}
