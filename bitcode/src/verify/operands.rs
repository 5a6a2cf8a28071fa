//! The types of operands, where the bitcode does not imply them.

use crate::ir::{
    Alignment, CastOp, ConstantId, ConstantKind, Module, Op, Ordering, Predicate, Type, TypeId,
    Value,
};

use super::{Place, Site, Verifier};

pub(super) fn check_constants(verifier: &Verifier) {
    let module = verifier.module;
    for (id, constant) in (0..).map(ConstantId::new).zip(&module.constants) {
        if let ConstantKind::Expression {
            op: Op::Cast(CastOp::BITCAST),
            operands,
        } = constant.kind
            && let Some(from) = module.constant_type(module[operands][0])
            && !can_cast(module, CastOp::BITCAST, from, constant.ty)
        {
            malformed!(
                verifier,
                Place::Module,
                "constant {} casts {} to {}, which bitcast cannot do",
                id.index(),
                verifier.type_text(from),
                verifier.type_text(constant.ty)
            );
        }
    }
}

#[inline]
pub(super) fn fault(site: &Site, verifier: &Verifier) -> Option<&'static str> {
    let (module, ty) = (site.module, site.instruction.ty);
    let is_integer = |index| module[site.operand_type(index)].integer_bits().is_some();
    let (holds, fault) = match site.instruction.op {
        Op::Cast(cast) => (
            can_cast(module, cast, site.operand_type(0), ty),
            "this cast cannot convert between these types",
        ),
        Op::Compare { predicate, .. } => (
            can_compare(module, predicate, site.operand_type(0)),
            "the predicate does not apply to this type",
        ),
        Op::Select => {
            let lanes = lanes(module, site.operand_type(0));
            (
                lanes.is_none() || lanes == self::lanes(module, ty),
                "the condition and the values differ in length",
            )
        }
        Op::ExtractElement => (is_integer(1), "the index must be an integer"),
        Op::InsertElement => (is_integer(2), "the index must be an integer"),
        Op::ShuffleVector => (
            is_mask(site),
            "the mask must be a constant of i32 that picks elements of the two vectors",
        ),
        Op::GetElementPtr { .. } => return address_fault(site, verifier),
        Op::Alloca { .. } => (
            is_integer(0)
                && module[ty]
                    .pointee()
                    .is_some_and(|it| verifier.sized[it.index()]),
            "alloca needs a type that has a size, and an integer for the count",
        ),
        Op::Load {
            atomic: Some(_),
            alignment,
            ..
        } => return atomic_access_fault(&module[ty], alignment),
        Op::Store {
            atomic: Some(_),
            alignment,
            ..
        } => return atomic_access_fault(&module[site.operand_type(0)], alignment),
        Op::CmpXchg {
            atomic, failure, ..
        } if failure > atomic.ordering
            || matches!(
                failure,
                Ordering::UNORDERED | Ordering::RELEASE | Ordering::ACQ_REL
            ) =>
        {
            (
                false,
                "on failure the ordering must be monotonic, acquire or seq_cst, and no stronger than on success",
            )
        }
        Op::CmpXchg { .. } | Op::AtomicRmw { .. } => {
            (is_atomic_integer(&module[site.operand_type(1)]), NOT_ATOMIC)
        }
        Op::Return => {
            let returned = site
                .operands
                .first()
                .map_or(module.common.void, |&it| site.type_of(it));
            (
                module[module[site.function].value_type].result() == Some(returned),
                "the function returns another type",
            )
        }
        Op::Switch => (has_distinct_cases(site), "two cases have the same value"),
        _ => return None,
    };
    (!holds).then_some(fault)
}

fn lanes(module: &Module, ty: TypeId) -> Option<u32> {
    match module[ty] {
        Type::Vector { len, .. } => Some(len),
        _ => None,
    }
}

#[inline]
fn can_cast(module: &Module, cast: CastOp, from: TypeId, to: TypeId) -> bool {
    let [source, target] = [from, to].map(|ty| &module[module.scalar_type(ty)]);
    let [integers, floats] = [
        [source, target].map(|it| it.integer_bits().is_some()),
        [source, target].map(Type::is_float),
    ];
    let spaces = [source, target].map(Type::address_space);
    let (before, after) = (source.scalar_bits(), target.scalar_bits());
    let fits = match cast {
        CastOp::TRUNC => integers == [true; 2] && before > after,
        CastOp::ZEXT | CastOp::SEXT => integers == [true; 2] && before < after,
        CastOp::FP_TRUNC => floats == [true; 2] && before > after,
        CastOp::FP_EXT => floats == [true; 2] && before < after,
        CastOp::FP_TO_UI | CastOp::FP_TO_SI => floats[0] && integers[1],
        CastOp::UI_TO_FP | CastOp::SI_TO_FP => integers[0] && floats[1],
        CastOp::PTR_TO_INT => spaces[0].is_some() && integers[1],
        CastOp::INT_TO_PTR => integers[0] && spaces[1].is_some(),
        CastOp::ADDRSPACE_CAST => matches!(spaces, [Some(from), Some(to)] if from != to),
        _ if spaces[0].is_some() => spaces[1].is_some(),
        _ => {
            let total = |bits: Option<u32>, ty| {
                Some(u64::from(bits?) * u64::from(lanes(module, ty).unwrap_or(1)))
            };
            return before.is_some() && total(before, from) == total(after, to);
        }
    };
    fits && lanes(module, from) == lanes(module, to)
}

#[inline]
fn can_compare(module: &Module, predicate: Predicate, ty: TypeId) -> bool {
    match &module[module.scalar_type(ty)] {
        Type::Integer { .. } | Type::Pointer { .. } => {
            (Predicate::EQ..=Predicate::SLE).contains(&predicate)
        }
        other => other.is_float() && predicate <= Predicate::FLOAT_TRUE,
    }
}

fn is_mask(site: &Site) -> bool {
    let (module, mask) = (site.module, site.operands[2]);
    let count = 2 * u64::from(lanes(module, site.operand_type(0)).unwrap_or(0));
    let picks =
        |&lane: &Value| module.is_undef(lane) || module.integer(lane).is_some_and(|it| it < count);
    module.scalar_type(site.type_of(mask)) == module.common.i32
        && module.constant(mask).is_some_and(|mask| match mask.kind {
            ConstantKind::Null | ConstantKind::Undef => true,
            ConstantKind::Data(lanes) => {
                module[lanes].iter().all(|&it| u64::from(it as u32) < count)
            }
            ConstantKind::Aggregate(lanes) => module[lanes].iter().all(picks),
            _ => false,
        })
}

fn address_fault(site: &Site, verifier: &Verifier) -> Option<&'static str> {
    let module = site.module;
    let mut ty = module[module.scalar_type(site.operand_type(0))].pointee()?;
    if !verifier.sized[ty.index()] {
        return Some("the pointer is to a type that has no size");
    }
    for (position, &index) in site.operands[1..].iter().enumerate() {
        let index_type = site.type_of(index);
        if lanes(module, index_type)
            .is_some_and(|it| lanes(module, site.instruction.ty) != Some(it))
        {
            return Some("the vectors differ in length");
        }
        if position > 0 {
            if matches!(module[ty], Type::Struct { .. })
                && module.scalar_type(index_type) != module.common.i32
            {
                return Some("an index into a struct must be an i32");
            }
            ty = module[ty].element(module.integer(index).unwrap_or(0))?;
        }
    }
    None
}

const NOT_ATOMIC: &str = "an atomic operation needs an integer of 8, 16, 32 or 64 bits";

fn is_atomic_integer(ty: &Type) -> bool {
    ty.integer_bits()
        .is_some_and(|bits| bits >= 8 && bits.is_power_of_two())
}

fn atomic_access_fault(ty: &Type, alignment: Alignment) -> Option<&'static str> {
    match alignment.bytes() {
        None => Some("an atomic access must state its alignment"),
        Some(_) => (ty.pointee().is_none() && !is_atomic_integer(ty)).then_some(NOT_ATOMIC),
    }
}

fn has_distinct_cases(site: &Site) -> bool {
    let cases = site
        .operands
        .iter()
        .skip(2)
        .filter_map(|&it| site.module.integer(it));
    let mut values: smallvec::SmallVec<[u64; 16]> = cases.collect();
    values.sort_unstable();
    values.windows(2).all(|pair| pair[0] != pair[1])
}
