//! What the code loads from each cbuffer and tbuffer, down to the bytes of a 16-byte row that it
//! goes on to use. A set of such bytes is a mask with a bit for each.

use crate::Program;
use crate::handles::{Origin, Place};
use dxil_bitcode::ir::{Body, GlobalId, Module, Op, Value};
use std::cell::LazyCell;
use std::ops::Range;

/// The bytes in a row of a cbuffer.
pub(crate) const ROW: u32 = 16;

/// One load that can be from a buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Load {
    pub(crate) function: GlobalId,
    /// The number of the row, or else of the byte.
    pub(crate) place: Value,
    /// Of a row, the bytes that are used. `None` for a load by byte.
    pub(crate) taken: Option<u16>,
    /// Whether it can be from no other buffer.
    pub(crate) is_certain: bool,
}

impl Program {
    /// The loads by row or by byte from the resource at a position, function by function.
    pub(crate) fn loads(&self, resource: usize) -> &[Load] {
        let all = self.facts.loads.get_or_init(|| loads_of_each(self));
        all.get(resource).map_or(&[], |loads| loads)
    }

    /// The end of the bytes that the code uses of the cbuffer at a position, among those that it
    /// loads from a constant place. A load by byte counts as one of 4 bytes.
    #[doc(hidden)]
    pub fn bytes_used(&self, resource: usize) -> u64 {
        let end_of = |load: &Load| {
            let place = self.module().integer(load.place)?;
            match load.taken {
                Some(taken) => {
                    let last = taken.checked_ilog2()?;
                    Some(
                        place
                            .saturating_mul(ROW.into())
                            .saturating_add(u64::from(last) + 1),
                    )
                }
                None => Some(place.saturating_add(4)),
            }
        };
        self.loads(resource)
            .iter()
            .filter_map(end_of)
            .max()
            .unwrap_or(0)
    }
}

fn loads_of_each(program: &Program) -> Vec<Vec<Load>> {
    let (module, handles) = (program.module(), program.handles());
    let mut all = vec![Vec::new(); program.resources_or_none().iter().count()];
    for (function, body) in module.bodies() {
        let columns = LazyCell::new(|| taken_columns(module, body));
        for access in handles.accesses(function) {
            let (place, taken) = match access.place {
                Place::Row(row) => (row, Some(columns[access.instruction.index()])),
                Place::Byte(byte) => (byte, None),
                _ => continue,
            };
            let handle = handles.of(function, access.handle);
            let origins = handle.map_or(&[][..], |handle| handle.origins());
            let is_certain = origins.len() == 1;
            for origin in origins {
                if let Origin::Resource(position) = *origin {
                    all[position].push(Load {
                        function,
                        place,
                        taken,
                        is_certain,
                    });
                }
            }
        }
    }
    all
}

/// The mask of these bytes.
pub(crate) fn columns(bytes: Range<u32>) -> u16 {
    let below = |end| !u16::MAX.unbounded_shl(end);
    below(bytes.end) & !below(bytes.start)
}

/// The bytes in a mask at which a scalar can start.
pub(crate) fn bytes_in(mask: u16) -> impl Iterator<Item = u32> {
    (0..ROW)
        .step_by(2)
        .filter(move |byte| mask >> byte & 1 != 0)
}

/// For each instruction, supposing that it gives a row: the bytes that the code goes on to use.
fn taken_columns(module: &Module, body: &Body) -> Vec<u16> {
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
