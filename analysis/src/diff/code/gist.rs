//! What changed in a function, in a few words. It needs no alignment, so a summary can afford it.

use super::{
    align::hash,
    definition::{Definition, lines},
};
use dxil_bitcode::ir::{GlobalId, Instruction, Module, Op, Type, Value};
use dxil_shader::Program;
use rustc_hash::FxHashMap;
use std::{borrow::Cow, cmp::Reverse, collections::BTreeMap};

/// The kinds of instruction that are named. The rest are counted.
const KINDS_NAMED: usize = 4;

/// A function on one side.
#[derive(Clone, Copy)]
pub(super) struct Function<'a> {
    pub program: &'a Program,
    pub id: GlobalId,
    pub definition: &'a Definition,
}

/// An instruction that has no like on the other side.
struct Odd<'a> {
    name: Cow<'static, str>,
    instruction: &'a Instruction,
    row: usize,
}

pub(super) fn describe(both: [Function<'_>; 2]) -> String {
    let definitions = both.map(|function| function.definition);
    let shapes = definitions.map(|code| {
        let rows = 0..code.len();
        rows.map(|row| hash(code.row(row), |_| 0))
            .collect::<Vec<_>>()
    });
    let rows = unmatched(&shapes);
    if rows.iter().all(Vec::is_empty) {
        let agree = |hashes: [Vec<u64>; 2]| unmatched(&hashes).iter().all(Vec::is_empty);
        let how = if agree(definitions.map(|code| dataflow(code, true))) {
            "in another order"
        } else if agree(definitions.map(|code| dataflow(code, false))) {
            "with operands swapped"
        } else {
            "with other operands"
        };
        return format!("the same instructions {how}");
    }
    let odd = [0, 1].map(|side| instructions(both[side], &rows[side]));
    let mut growth = BTreeMap::<&str, i64>::new();
    for (instructions, step) in odd.iter().zip([-1, 1]) {
        for instruction in instructions {
            *growth.entry(&instruction.name).or_default() += step;
        }
    }
    let mut growth: Vec<_> = growth
        .into_iter()
        .filter(|&(_, count)| count != 0)
        .collect();
    if growth.is_empty() {
        return altered(both, &odd);
    }
    // An operation says more than the instructions around it.
    growth
        .sort_by_key(|&(name, count)| (name.starts_with(char::is_lowercase), Reverse(count.abs())));
    let named = growth.iter().take(KINDS_NAMED);
    let mut parts: Vec<_> = named
        .map(|(name, count)| format!("{count:+} {name}"))
        .collect();
    parts.extend((growth.len() > KINDS_NAMED).then(|| "...".into()));
    parts.join(", ")
}

/// A hash of each row with all that it is computed from, and perhaps the order of its operands.
fn dataflow(code: &Definition, is_ordered: bool) -> Vec<u64> {
    let mut hashes = Vec::with_capacity(code.len());
    for row in (0..code.len()).map(|row| code.row(row)) {
        let operand = |used: usize| hashes.get(used).copied().unwrap_or(0);
        let own = match is_ordered {
            true => hash(row, operand),
            false => row
                .chunks(1)
                .map(|word| hash(word, operand))
                .fold(0, u64::wrapping_add),
        };
        hashes.push(own);
    }
    hashes
}

/// On each side, the rows whose hash the other side has fewer of.
fn unmatched([old, new]: &[Vec<u64>; 2]) -> [Vec<usize>; 2] {
    let is_equal = |(old, new): &(&u64, &u64)| old == new;
    let start = old.iter().zip(new).take_while(is_equal).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = ends.take_while(is_equal).count();
    let middles = [old, new].map(|hashes| &hashes[start..hashes.len() - end]);
    let mut surplus = FxHashMap::<u64, i32>::default();
    for (hashes, step) in middles.into_iter().zip([-1, 1]) {
        for &hash in hashes {
            *surplus.entry(hash).or_default() += step;
        }
    }
    [(0, -1), (1, 1)].map(|(side, step)| {
        let is_unmatched = |hash: &u64| {
            let left = surplus.get_mut(hash).filter(|count| count.signum() == step);
            left.map(|count| *count -= step).is_some()
        };
        let marks = middles[side].iter().map(is_unmatched);
        (start..)
            .zip(marks)
            .filter_map(|(row, is_odd)| is_odd.then_some(row))
            .collect()
    })
}

fn instructions<'a>(function: Function<'a>, rows: &[usize]) -> Vec<Odd<'a>> {
    let module = function.program.module();
    let lines = lines(module, function.id);
    let odd = |&row: &usize| {
        let line = lines[function.definition.place(row)];
        let instruction = module[function.id].body()?.instruction(line)?;
        Some(Odd {
            name: name(function.program, instruction),
            instruction,
            row,
        })
    };
    rows.iter().filter_map(odd).collect()
}

fn name(program: &Program, instruction: &Instruction) -> Cow<'static, str> {
    if let Some(call) = program.op_call(instruction) {
        let known = call.operation().map(|operation| operation.name.into());
        return known.unwrap_or_else(|| format!("Operation {}", call.opcode).into());
    }
    let module = program.module();
    let is_float = module[module.scalar_type(instruction.ty)].is_float();
    let name = match instruction.op {
        Op::Binary { op, .. } if is_float => op.float_name(),
        Op::Binary { op, .. } => op.name(),
        Op::Cast(op) => op.name(),
        Op::Compare { .. } => Some("comparison"),
        Op::Select => Some("select"),
        Op::Phi => Some("phi"),
        Op::ExtractValue => Some("extractvalue"),
        Op::GetElementPtr { .. } => Some("getelementptr"),
        Op::Alloca { .. } => Some("alloca"),
        Op::Load { .. } => Some("load"),
        Op::Store { .. } => Some("store"),
        Op::AtomicRmw { .. } | Op::CmpXchg { .. } => Some("atomic"),
        Op::Call { .. } => Some("call"),
        Op::Branch | Op::Switch => Some("branch"),
        Op::Return => Some("ret"),
        _ => None,
    };
    name.unwrap_or("other").into()
}

/// Each side has as many of each kind, so some differ in a constant, a flag or a type.
fn altered(both: [Function<'_>; 2], odd: &[Vec<Odd<'_>>; 2]) -> String {
    let first = odd[0].first();
    let pair = first.and_then(|old| Some([old, odd[1].iter().find(|new| new.name == old.name)?]));
    let Some(pair) = pair else {
        return "its type or attributes".into();
    };
    let heads = [0, 1].map(|side| &both[side].definition.row(pair[side].row)[..2]);
    let [old, new] = [0, 1].map(|side| {
        let module = both[side].program.module();
        let operands = module[pair[side].instruction.operands].iter();
        operands.map(move |&value| number(module, value))
    });
    let numbers = old
        .zip(new)
        .find_map(|(old, new)| old.zip(new).filter(|(old, new)| old != new));
    let name = &pair[0].name;
    let what = match numbers {
        Some((old, new)) => format!("{old} -> {new} in {name}"),
        None if heads[0] != heads[1] => format!("the kind, flags or type of {name}"),
        None => format!("the operands of {name}"),
    };
    match odd[0].len() - 1 {
        0 => what,
        more => format!("{what}, and {more} more"),
    }
}

fn number(module: &Module, value: Value) -> Option<String> {
    let Some(bits) = module.float_bits(value) else {
        return module
            .signed_integer(value)
            .map(|number| number.to_string());
    };
    Some(match module[module.constant_type(value)?] {
        Type::Float => format!("{:?}", f32::from_bits(bits as u32)),
        Type::Double => format!("{:?}", f64::from_bits(bits)),
        _ => format!("0xH{bits:04X}"),
    })
}
