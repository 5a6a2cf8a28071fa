//! The most values that are live at once.

use dxil_base::limits::LIVENESS_STEPS;
use dxil_bitcode::analysis::Cfg;
use dxil_bitcode::ir::{BlockId, Body, InstructionId, Module, Op, Type, TypeId, Value};

/// A use that may keep a value live beyond the block that defines it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FarUse {
    value: InstructionId,
    block: BlockId,
    /// `None` for a phi, which uses the value at the end of `block`.
    user: Option<InstructionId>,
}

/// The registers that a value takes: none for a handle or a pointer, and one for each component.
fn width(module: &Module, ty: TypeId) -> i64 {
    match module[ty] {
        Type::Vector { len, .. } => len.into(),
        Type::Struct { .. } => (!module.struct_name(ty).ends_with(b"Handle")).into(),
        ref scalar => scalar.scalar_bits().is_some().into(),
    }
}

/// The most results of instructions that are still to be used at any one point. `steps` counts the
/// walks of a whole module; beyond their limit, values are not followed out of their blocks.
pub(super) fn most_live(module: &Module, body: &Body, cfg: &Cfg, steps: &mut usize) -> u64 {
    let (mut last_uses, mut far_uses) = uses(module, body);
    far_uses.sort_unstable();
    // How many are live where each block starts, and how the number changes at each instruction.
    let mut at_start = vec![0; body.blocks.len()];
    let mut changes = vec![0; body.instructions.len()];
    // By block, the last value that was found live at its start, and at its end.
    let mut live_in = vec![None; body.blocks.len()];
    let mut live_out = vec![None; body.blocks.len()];
    let mut pending = Vec::new();
    for uses in far_uses.chunk_by(|a, b| a.value == b.value) {
        let value = uses[0].value;
        let (home, width) = (body.block_of(value), width(module, body[value].ty));
        if width == 0 || *steps > LIVENESS_STEPS.max {
            continue;
        }
        for far in uses {
            if far.user.is_none() {
                live_out[far.block.index()] = Some(value);
            }
            pending.push(far.block);
        }
        while let Some(block) = pending.pop() {
            if block != home && live_in[block.index()].replace(value) != Some(value) {
                at_start[block.index()] += width;
                *steps += cfg.predecessors(block).len();
                for &before in cfg.predecessors(block) {
                    live_out[before.index()] = Some(value);
                    pending.push(before);
                }
            }
        }
        for in_block in uses.chunk_by(|a, b| a.block == b.block) {
            let last = in_block[in_block.len() - 1];
            if let Some(user) = last
                .user
                .filter(|_| live_out[last.block.index()] != Some(value))
            {
                changes[user.index()] -= width;
            }
        }
        if live_out[home.index()] == Some(value) {
            last_uses[value.index()] = None;
            changes[value.index()] += width;
        }
    }
    for ((id, instruction), last_use) in body.iter().zip(last_uses) {
        if let Some(user) = last_use {
            let width = width(module, instruction.ty);
            changes[id.index()] += width;
            changes[user.index()] -= width;
        }
    }

    let mut most = 0;
    for block in body.block_ids() {
        let mut live = at_start[block.index()];
        most = most.max(live);
        for id in body[block].instructions {
            live += changes[id.index()];
            most = most.max(live);
        }
    }
    most.unsigned_abs()
}

/// By instruction, its last user in its own block; and all the other uses.
fn uses(module: &Module, body: &Body) -> (Vec<Option<InstructionId>>, Vec<FarUse>) {
    let mut last_uses = vec![None; body.instructions.len()];
    let mut far_uses = Vec::new();
    for block in body.block_ids() {
        let mut own = body[block].instructions.into_iter();
        let first = own.next();
        let own = first..=own.next_back().or(first);
        for id in body[block].instructions {
            let operands = &module[body[id].operands];
            if body[id].op == Op::Phi {
                for incoming in operands.chunks(2) {
                    if let [Value::Instruction(value), Value::Block(block)] = *incoming {
                        far_uses.push(FarUse {
                            value,
                            block,
                            user: None,
                        });
                    }
                }
                continue;
            }
            for operand in operands {
                match *operand {
                    Value::Instruction(value) if own.contains(&Some(value)) => {
                        last_uses[value.index()] = Some(id);
                    }
                    Value::Instruction(value) => far_uses.push(FarUse {
                        value,
                        block,
                        user: Some(id),
                    }),
                    _ => {}
                }
            }
        }
    }
    (last_uses, far_uses)
}
