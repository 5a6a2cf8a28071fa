//! The constants that LLVM simplifies as it loads them.
//!
//! What LLVM wrote is simple already, so this matters for other writers. It covers aggregates
//! that are all zero or all `undef`, operations on scalar numbers, and addresses; not operations
//! on vectors, nor identities such as `x + 0` on an address.

use super::number::sign_extend;
use crate::ir::*;
use std::borrow::Cow;

/// A simpler form of a constant.
enum Folded {
    Kind(ConstantKind),
    /// Another constant, or a global.
    Same(Value),
    /// `getelementptr`.
    Address {
        in_bounds: bool,
        operands: Vec<Value>,
    },
    /// The address of the first member of the first member..., to this depth.
    FirstMember(Value, usize),
}

/// Simplifies every constant in place, so that ids keep their meaning.
pub(super) fn fold_constants(module: &mut Cow<'_, Module>) {
    let mut done = vec![false; module.constants.len()];
    for index in 0..done.len() {
        let kind = module.constants[index].kind;
        if !kind.operands().is_empty() || matches!(kind, ConstantKind::Data(_)) {
            fold_constant(module, ConstantId::new(index), &mut done);
        }
    }
}

/// The global that a constant has folded to, or the value itself. No constant can be a global,
/// so such a one is left as a cast that changes nothing.
pub(super) fn resolve(module: &Module, value: Value) -> Value {
    if let Some((Op::Cast(CastOp::BITCAST), &[global @ Value::Global(id)])) =
        expression(module, value)
        && module.constant_type(value) == Some(module[id].ty)
    {
        return global;
    }
    value
}

fn expression(module: &Module, value: Value) -> Option<(Op, &[Value])> {
    match module.constant(value)?.kind {
        ConstantKind::Expression { op, operands } => Some((op, &module[operands])),
        _ => None,
    }
}

fn fold_constant(module: &mut Cow<'_, Module>, id: ConstantId, done: &mut [bool]) {
    if std::mem::replace(&mut done[id.index()], true) {
        return;
    }
    let operands = module[id].kind.operands();
    for index in 0..operands.len() {
        if let Value::Constant(operand) = module[operands][index] {
            fold_constant(module, operand, done);
        }
    }
    // Each step shortens the constant or marks it in bounds.
    while let Some(folded) = simplify(module, module[id]) {
        let module = module.to_mut();
        let address = |in_bounds| Op::GetElementPtr { in_bounds };
        let (op, operands) = match folded {
            Folded::Kind(kind) => {
                module[id].kind = kind;
                continue;
            }
            Folded::Same(Value::Constant(same)) => {
                module[id].kind = module[same].kind;
                return;
            }
            Folded::Same(global) => (Op::Cast(CastOp::BITCAST), vec![global]),
            Folded::Address {
                in_bounds,
                operands,
            } => (address(in_bounds), operands),
            Folded::FirstMember(base, depth) => {
                let mut operands = vec![module.add_integer(32, 0); depth + 2];
                operands[0] = base;
                (address(true), operands)
            }
        };
        let operands = module.add_list(operands);
        module[id].kind = ConstantKind::Expression { op, operands };
        if matches!(op, Op::Cast(_)) {
            return;
        }
    }
}

fn is_null(module: &Module, value: Value) -> bool {
    let Some(constant) = module.constant(value) else {
        return false;
    };
    match constant.kind {
        ConstantKind::Null => true,
        ConstantKind::Integer(_) => module.integer(value) == Some(0),
        ConstantKind::Float(_) => module.float_bits(value) == Some(0),
        ConstantKind::WideInteger(words) | ConstantKind::WideFloat(words) => {
            module[words].iter().all(|&word| word == 0)
        }
        _ => false,
    }
}

fn simplify(module: &Module, constant: Constant) -> Option<Folded> {
    let operands = &module[constant.kind.operands()];
    let all = |test: fn(&Module, Value) -> bool| operands.iter().all(|&v| test(module, v));
    let kind = match constant.kind {
        ConstantKind::Aggregate(_) if all(is_null) => ConstantKind::Null,
        ConstantKind::Aggregate(_) if all(Module::is_undef) => ConstantKind::Undef,
        ConstantKind::Data(words) if module[words].iter().all(|&w| w == 0) => ConstantKind::Null,
        ConstantKind::Expression { op, .. } => match (op, operands) {
            (Op::Cast(cast), &[value]) => return fold_cast(module, cast, value, constant.ty),
            (Op::GetElementPtr { in_bounds }, &[base, ref indices @ ..]) => {
                return fold_address(module, in_bounds, resolve(module, base), indices);
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                let chosen = [if_false, if_true][usize::from(module.integer(condition)? != 0)];
                return Some(Folded::Same(chosen));
            }
            (Op::Binary { op, .. }, &[left, right]) => fold_binary(module, op, left, right)?,
            (Op::Compare { predicate, .. }, &[left, right]) => {
                ConstantKind::Integer(compare(module, predicate, left, right)?.into())
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(Folded::Kind(kind))
}

/// An integer of at most one word: unsigned, signed, and its width.
fn small_integer(module: &Module, value: Value) -> Option<(u64, i64, u32)> {
    let bits = module[module.constant_type(value)?].integer_bits()?;
    let word = module.integer(value).filter(|_| bits <= 64)?;
    Some((word, sign_extend(word, bits), bits))
}

fn float(module: &Module, value: Value) -> Option<f64> {
    let bits = module.float_bits(value)?;
    match module[module.constant_type(value)?] {
        Type::Float => Some(f32::from_bits(bits as u32).into()),
        Type::Double => Some(f64::from_bits(bits)),
        _ => None,
    }
}

fn float_constant(ty: &Type, single: f32, double: f64) -> Option<ConstantKind> {
    match ty {
        Type::Float => Some(ConstantKind::Float(single.to_bits().into())),
        Type::Double => Some(ConstantKind::Float(double.to_bits())),
        _ => None,
    }
}

fn fold_binary(module: &Module, op: BinaryOp, left: Value, right: Value) -> Option<ConstantKind> {
    if let (Some(a), Some(b)) = (float(module, left), float(module, right)) {
        let result = match op {
            BinaryOp::ADD => a + b,
            BinaryOp::SUB => a - b,
            BinaryOp::MUL => a * b,
            BinaryOp::SDIV => a / b,
            _ => a % b,
        };
        return float_constant(&module[module.constant_type(left)?], result as f32, result);
    }
    let (a, signed_a, bits) = small_integer(module, left)?;
    let (b, signed_b, _) = small_integer(module, right)?;
    let in_range = b < bits.into();
    let overflows = signed_b == -1 && signed_a == sign_extend(1 << (bits.max(1) - 1), bits);
    let signed = |result: Option<i64>| result.filter(|_| !overflows).map(|word| word as u64);
    let result = match op {
        BinaryOp::ADD => Some(a.wrapping_add(b)),
        BinaryOp::SUB => Some(a.wrapping_sub(b)),
        BinaryOp::MUL => Some(a.wrapping_mul(b)),
        BinaryOp::UDIV => a.checked_div(b),
        BinaryOp::UREM => a.checked_rem(b),
        BinaryOp::SDIV => signed(signed_a.checked_div(signed_b)),
        BinaryOp::SREM => signed(signed_a.checked_rem(signed_b)),
        BinaryOp::SHL => in_range.then(|| a << b),
        BinaryOp::LSHR => in_range.then(|| a >> b),
        BinaryOp::ASHR => in_range.then(|| (signed_a >> b) as u64),
        BinaryOp::AND => Some(a & b),
        BinaryOp::OR => Some(a | b),
        _ => Some(a ^ b),
    };
    Some(result.map_or(ConstantKind::Undef, |word| {
        ConstantKind::Integer(word as i64)
    }))
}

fn compare(module: &Module, predicate: Predicate, left: Value, right: Value) -> Option<bool> {
    if let (Some(a), Some(b)) = (float(module, left), float(module, right)) {
        // A float predicate is a mask of the outcomes that satisfy it.
        let outcome = a
            .partial_cmp(&b)
            .map_or(8, |o| [4, 1, 2][(o as i8 + 1) as usize]);
        return Some(predicate.0 & outcome != 0);
    }
    let (a, signed_a, _) = small_integer(module, left)?;
    let (b, signed_b, _) = small_integer(module, right)?;
    Some(match predicate {
        Predicate::EQ => a == b,
        Predicate::NE => a != b,
        Predicate::UGT => a > b,
        Predicate::UGE => a >= b,
        Predicate::ULT => a < b,
        Predicate::ULE => a <= b,
        Predicate::SGT => signed_a > signed_b,
        Predicate::SGE => signed_a >= signed_b,
        Predicate::SLT => signed_a < signed_b,
        Predicate::SLE => signed_a <= signed_b,
        _ => return None,
    })
}

fn fold_cast(module: &Module, cast: CastOp, value: Value, to: TypeId) -> Option<Folded> {
    let value = resolve(module, value);
    let fills_bits = [
        CastOp::ZEXT,
        CastOp::SEXT,
        CastOp::UI_TO_FP,
        CastOp::SI_TO_FP,
    ];
    if module.is_undef(value) && !fills_bits.contains(&cast) {
        return Some(Folded::Kind(ConstantKind::Undef));
    }
    if module.is_undef(value) || is_null(module, value) {
        return Some(Folded::Kind(ConstantKind::Null));
    }
    let from = module.constant_type(value)?;
    if cast == CastOp::BITCAST && from == to {
        return Some(Folded::Same(value));
    }
    if let (CastOp::BITCAST, Some(mut inner), Some(wanted)) =
        (cast, module[from].pointee(), module[to].pointee())
    {
        let mut depth = 0;
        while inner != wanted && depth < dxil_base::limits::TYPE_NESTING.max {
            inner = module[inner].element(0)?;
            depth += 1;
        }
        let is_sized = !matches!(module[wanted], Type::Opaque { .. });
        let same_space = module[from].address_space() == module[to].address_space();
        let folds = inner == wanted && is_sized && same_space;
        return folds.then_some(Folded::FirstMember(value, depth));
    }
    let to = &module[to];
    let to_integer = |word: u64| {
        let fits = to.integer_bits().is_some_and(|bits| bits <= 64);
        fits.then_some(ConstantKind::Integer(word as i64))
    };
    let kind = match (cast, small_integer(module, value), float(module, value)) {
        (CastOp::TRUNC | CastOp::ZEXT, Some((word, ..)), _) => to_integer(word),
        (CastOp::SEXT, Some((_, signed, _)), _) => to_integer(signed as u64),
        (CastOp::UI_TO_FP, Some((word, ..)), _) => float_constant(to, word as f32, word as f64),
        (CastOp::SI_TO_FP, Some((_, word, _)), _) => float_constant(to, word as f32, word as f64),
        (CastOp::FP_TRUNC | CastOp::FP_EXT, _, Some(x)) => float_constant(to, x as f32, x),
        (CastOp::FP_TO_UI, _, Some(x)) => to_integer(x as u64),
        (CastOp::FP_TO_SI, _, Some(x)) => to_integer(x as i64 as u64),
        (CastOp::BITCAST, Some((word, ..)), _) => {
            to.is_float().then_some(ConstantKind::Float(word))
        }
        (CastOp::BITCAST, ..) => to_integer(module.float_bits(value)?),
        _ => None,
    };
    kind.map(Folded::Kind)
}

fn fold_address(
    module: &Module,
    in_bounds: bool,
    base: Value,
    indices: &[Value],
) -> Option<Folded> {
    let all_null = |indices: &[Value]| indices.iter().all(|&index| is_null(module, index));
    if indices.len() <= 1 && all_null(indices) {
        return Some(Folded::Same(base));
    }
    if module.is_undef(base) {
        return Some(Folded::Kind(ConstantKind::Undef));
    }
    if is_null(module, base) && all_null(indices) {
        return Some(Folded::Kind(ConstantKind::Null));
    }
    let (&first, rest) = indices.split_first()?;
    if let Some((Op::GetElementPtr { in_bounds: inner }, operands)) = expression(module, base)
        && is_null(module, first)
        && operands.len() <= dxil_base::limits::TYPE_NESTING.max
    {
        return Some(Folded::Address {
            in_bounds: in_bounds && inner,
            operands: [operands, rest].concat(),
        });
    }
    // Constant indices that stay within a variable, or just pass its end, are in bounds.
    let Value::Global(global) = base else {
        return None;
    };
    let global = &module[global];
    if in_bounds || global.variable().is_none() || global.linkage == Linkage::EXTERN_WEAK {
        return None;
    }
    let mut ty = &module[global.value_type];
    for &index in rest {
        let index = module.signed_integer(index)?;
        if index > 0
            && ty
                .element_count()
                .is_some_and(|count| (1..=index as u64).contains(&count))
        {
            return None;
        }
        ty = &module[ty.element(index as u64)?];
    }
    let start = module.integer(first)?;
    (start == 0 || start == 1 && all_null(rest)).then(|| Folded::Address {
        in_bounds: true,
        operands: [&[base], indices].concat(),
    })
}
