//! What is counted before a function is lifted.

use dxil_bitcode::ir::{Body, Module, Op, Type, Value};

/// By instruction, a bit for each member that is extracted; all of them for any other use.
pub fn used_parts(module: &Module, body: &Body) -> Vec<u16> {
    let mut used = vec![0; body.instructions.len()];
    let mut pending = Vec::new();
    for instruction in &body.instructions {
        match (instruction.op, &module[instruction.operands]) {
            (Op::ExtractValue, &[from, Value::Index(member)]) => {
                pending.push((from, 1u16.unbounded_shl(member)))
            }
            (Op::Phi, _) => {}
            (_, operands) => pending.extend(operands.iter().map(|&operand| (operand, u16::MAX))),
        }
        while let Some((value, mask)) = pending.pop() {
            if let Value::Instruction(id) = value
                && mask & !used[id.index()] != 0
            {
                used[id.index()] |= mask;
                if matches!(body[id].op, Op::Phi) {
                    pending.extend(
                        module[body[id].operands]
                            .iter()
                            .map(|&incoming| (incoming, mask)),
                    );
                }
            }
        }
    }
    used
}

/// The lanes of each long vector, once for each instruction that gives or takes it.
pub fn long_vector_lanes(module: &Module, body: &Body) -> usize {
    let lanes = |ty: &Type| match *ty {
        Type::Vector {
            len: lanes @ 5.., ..
        } => lanes as usize,
        _ => 0,
    };
    if module.types().iter().all(|ty| lanes(ty) == 0) {
        return 0;
    }
    let types = body
        .instructions
        .iter()
        .filter(|instruction| instruction.op != Op::ExtractElement)
        .flat_map(|instruction| {
            let result = module[instruction.ty]
                .members()
                .first()
                .copied()
                .unwrap_or(instruction.ty);
            module[instruction.operands]
                .iter()
                .map(|&operand| module.type_of(operand, body))
                .chain([result])
        });
    types
        .map(|ty| lanes(&module[ty]))
        .fold(0, usize::saturating_add)
}
