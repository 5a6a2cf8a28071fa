//! The figures of `dx.counters`, from which Direct3D's reflection gives its instruction counts.

use std::collections::BTreeMap;

use dxil_bitcode::ir::{
    BinaryOp, Body, CastOp, DataLayout, GlobalId, Instruction, Linkage, Module, Op, Type, TypeId,
    Value,
};

use crate::Program;
use crate::ops::{Counter, GROUP_SHARED_SPACE};

/// The most casts and indices that are followed from an access back to its array.
const POINTER_STEPS: usize = 16;

/// The names of the counters of one kind of memory.
#[derive(Clone, Copy)]
struct Memory {
    bytes: &'static str,
    accesses: &'static str,
}

const LOCAL: Memory = Memory {
    bytes: "array_local_bytes",
    accesses: "array_local_ldst",
};
const STATIC: Memory = Memory {
    bytes: "array_static_bytes",
    accesses: "array_static_ldst",
};
const SHARED: Memory = Memory {
    bytes: "array_tgsm_bytes",
    accesses: "array_tgsm_ldst",
};

/// The counters that are not 0, by name, for a program without debug information.
pub(crate) fn counters(program: &Program) -> BTreeMap<&'static str, u32> {
    let (module, operations) = (program.module(), program.ops());
    let layout = DataLayout::new(module);
    let mut counters = BTreeMap::<_, u32>::new();
    let mut add = |name, amount: u64| {
        let counter = counters.entry(name).or_default();
        *counter = counter.wrapping_add(amount as u32);
    };
    for (id, global, _) in module.variables() {
        if let Some(memory) = global_array(module, id) {
            add(memory.bytes, layout.size_of(global.value_type));
        }
    }
    for (_, body) in module.bodies() {
        add("insts", body.instructions.len() as u64);
        for instruction in &body.instructions {
            if let Some(operation) = operations
                .call(instruction)
                .and_then(|call| call.operation())
            {
                operation
                    .counters
                    .iter()
                    .for_each(|counter| add(counter.name(), 1));
            } else if let Some(array) = local_array(module, instruction) {
                add(LOCAL.bytes, layout.size_of(array));
            } else if let Some(name) = counter_of(module, body, instruction) {
                add(name, 1);
            }
        }
    }
    counters.retain(|_, count| *count != 0);
    counters
}

/// The counter of an instruction that is no call.
fn counter_of(module: &Module, body: &Body, instruction: &Instruction) -> Option<&'static str> {
    let is_float = |value| module[module.scalar_type(module.type_of(value, body))].is_float();
    let counter = match (instruction.op, &module[instruction.operands]) {
        (Op::Load { .. } | Op::Store { .. }, &[.., pointer]) => {
            return array_behind(module, body, pointer).map(|memory| memory.accesses);
        }
        (Op::Branch, [_, _, _]) => return Some("branches"),
        (Op::Fence(_), _) => return Some("fence"),
        (Op::CmpXchg { .. } | Op::AtomicRmw { .. }, _) => Counter::Atomic,
        (Op::Binary { .. } | Op::Compare { .. }, &[left, _]) if is_float(left) => Counter::Floats,
        (Op::Compare { .. } | Op::Cast(CastOp::TRUNC | CastOp::SEXT), _) => Counter::Ints,
        (Op::Binary { op, .. }, _) => match op {
            BinaryOp::ADD | BinaryOp::SUB | BinaryOp::MUL => Counter::Ints,
            BinaryOp::SDIV | BinaryOp::SREM | BinaryOp::ASHR => Counter::Ints,
            _ => Counter::Uints,
        },
        (Op::Cast(CastOp::ZEXT), _) => Counter::Uints,
        (Op::Cast(cast), _) if (CastOp::FP_TO_UI.0..=CastOp::FP_EXT.0).contains(&cast.0) => {
            Counter::Floats
        }
        _ => return None,
    };
    Some(counter.name())
}

fn is_array(module: &Module, ty: TypeId) -> bool {
    matches!(module[ty], Type::Array { .. })
}

/// The array that an instruction allocates.
fn local_array(module: &Module, instruction: &Instruction) -> Option<TypeId> {
    let is_alloca = matches!(instruction.op, Op::Alloca { .. });
    module[instruction.ty]
        .pointee()
        .filter(|&ty| is_alloca && is_array(module, ty))
}

fn global_array(module: &Module, id: GlobalId) -> Option<Memory> {
    let global = &module[id];
    let variable = global
        .variable()
        .filter(|_| is_array(module, global.value_type))?;
    match module[global.ty].address_space()? {
        GROUP_SHARED_SPACE => Some(SHARED),
        0 if !variable.is_constant && global.linkage.current() == Linkage::INTERNAL => Some(STATIC),
        _ => None,
    }
}

/// The memory of the array that a pointer is into.
fn array_behind(module: &Module, body: &Body, mut pointer: Value) -> Option<Memory> {
    for _ in 0..POINTER_STEPS {
        if let Value::Global(id) = pointer {
            return global_array(module, id);
        }
        pointer = match module.operation(pointer, body)? {
            (
                Op::GetElementPtr { .. } | Op::Cast(CastOp::BITCAST | CastOp::ADDRSPACE_CAST),
                &[base, ..],
            ) => base,
            _ => return local_array(module, body.instruction(pointer)?).map(|_| LOCAL),
        };
    }
    None
}
