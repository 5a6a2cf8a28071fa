//! That each value is defined on every path to its uses, and that phis match their blocks.

use crate::ir::{BlockId, Body, Cfg, ConstantKind, GlobalId, InstructionId, Module, Op, Value};

use super::{Place, Verifier};

pub(super) fn check(verifier: &Verifier, function: GlobalId, body: &Body, cfg: &Cfg) {
    let module = verifier.module;
    if !cfg.predecessors(BlockId::new(0)).is_empty() {
        malformed!(verifier, function, "a branch leads to the entry block");
    }
    let mut blocks = Vec::with_capacity(body.instructions.len());
    for block in body.block_ids() {
        blocks.resize(body[block].instructions.indices().end, block);
    }
    let mut incoming = Vec::new();
    for (id, instruction) in body.iter() {
        let (block, operands, place) = (
            blocks[id.index()],
            &module[instruction.operands],
            Place::Instruction(function, id),
        );
        let is_defined_by_end =
            |source: InstructionId, of| cfg.dominates(blocks[source.index()], of);
        if instruction.op != Op::Phi {
            let is_undefined = |operand: &Value| match *operand {
                Value::Instruction(source) if blocks[source.index()] == block => {
                    source >= id && cfg.is_reachable(block)
                }
                Value::Instruction(source) => !is_defined_by_end(source, block),
                _ => false,
            };
            if let Some(index) = operands.iter().position(is_undefined) {
                malformed!(
                    verifier,
                    place,
                    "operand {index} is not defined on every path that leads here"
                );
            }
            continue;
        }

        if id.index() > body[block].instructions.indices().start
            && body.instructions[id.index() - 1].op != Op::Phi
        {
            malformed!(verifier, place, "a phi must stand at the top of its block");
        }
        incoming.clear();
        for (index, pair) in operands.chunks(2).enumerate() {
            let &[value, Value::Block(from)] = pair else {
                continue;
            };
            incoming.push((from, value));
            if matches!(value, Value::Instruction(source) if !is_defined_by_end(source, from)) {
                malformed!(
                    verifier,
                    place,
                    "value {index} is not defined on every path through the block that it comes from"
                );
            }
        }
        incoming.sort_unstable();
        let edges = cfg.predecessors(block);
        if incoming.len() != edges.len() || edges.is_empty() {
            malformed!(
                verifier,
                place,
                "the phi has {} values, and {} branches lead to its block",
                incoming.len(),
                edges.len()
            );
        } else if !incoming.iter().map(|(from, _)| from).eq(edges) {
            malformed!(
                verifier,
                place,
                "the phi names other blocks than those that branch to its own"
            );
        } else if incoming
            .windows(2)
            .any(|it| it[0].0 == it[1].0 && differ(module, it[0].1, it[1].1))
        {
            malformed!(
                verifier,
                place,
                "the phi has different values for one block"
            );
        }
    }
}

/// Whether two values of one type are sure to differ. A file can spell one constant twice.
fn differ(module: &Module, first: Value, second: Value) -> bool {
    let number = |value| module.integer(value).or(module.float_bits(value));
    let is_undef = |kind| kind == ConstantKind::Undef;
    match (module.constant(first), module.constant(second)) {
        (Some(a), Some(b)) => {
            number(first) != number(second) || is_undef(a.kind) != is_undef(b.kind)
        }
        _ => first != second,
    }
}
