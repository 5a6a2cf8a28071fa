//! Which attributes go where, and with which others.

use crate::ir::{Attribute, AttributeKind as Kind, AttributeSlot, AttributesId, Module, TypeId};
use smallvec::SmallVec;

use super::Verifier;

/// Built-in attributes, a bit for each.
type Set = u64;

const fn set(kinds: &[Kind]) -> Set {
    match kinds {
        [] => 0,
        [first, rest @ ..] => 1 << first.0 | set(rest),
    }
}

const MEMORY: Set = set(&[Kind::READ_NONE, Kind::READ_ONLY]);
const FOR_INTEGERS: Set = set(&[Kind::SIGN_EXT, Kind::ZERO_EXT]);
const NEED_SIZE: Set = set(&[Kind::BY_VAL, Kind::IN_ALLOCA]);
/// Only one parameter may have each of these.
const SINGLE: Set = set(&[Kind::NEST, Kind::SRET, Kind::RETURNED]);
const NOT_FOR_RESULTS: Set = MEMORY | NEED_SIZE | SINGLE | set(&[Kind::NO_CAPTURE]);
#[rustfmt::skip]
const FOR_POINTERS: Set = MEMORY | NEED_SIZE | set(&[
    Kind::NEST, Kind::SRET, Kind::NO_ALIAS, Kind::NO_CAPTURE, Kind::NON_NULL,
    Kind::DEREFERENCEABLE, Kind::DEREFERENCEABLE_OR_NULL,
]);
const FOR_VALUES: Set =
    FOR_INTEGERS | FOR_POINTERS | set(&[Kind::ALIGN, Kind::IN_REG, Kind::RETURNED]);

/// Of each of these, a slot may have only one.
const EXCLUSIVE: [Set; 9] = [
    MEMORY,
    FOR_INTEGERS,
    NEED_SIZE | set(&[Kind::NEST, Kind::SRET]),
    NEED_SIZE | set(&[Kind::NEST, Kind::IN_REG]),
    set(&[Kind::IN_ALLOCA, Kind::READ_ONLY]),
    set(&[Kind::SRET, Kind::RETURNED]),
    set(&[Kind::NO_INLINE, Kind::ALWAYS_INLINE]),
    set(&[Kind::OPT_NONE, Kind::OPT_SIZE]),
    set(&[Kind::OPT_NONE, Kind::MIN_SIZE]),
];

/// For each list of attributes, its slots in order. Only the function's can come twice, as a fault.
pub(super) struct Lists(Vec<Slots>);

type Slots = SmallVec<[(AttributeSlot, Set); 2]>;

impl Lists {
    pub fn new(module: &Module) -> Self {
        let bit = |attribute: &Attribute| match *attribute {
            Attribute::Flag(kind) | Attribute::Integer(kind, _) => set(&[kind]),
            _ => 0,
        };
        let groups: Vec<_> = (module.attribute_groups.iter())
            .map(|group| {
                (
                    group.slot,
                    group.attributes.iter().fold(0, |all, it| all | bit(it)),
                )
            })
            .collect();
        let merge = |list: &Vec<usize>| {
            let mut slots: Slots = list.iter().map(|&group| groups[group]).collect();
            slots.sort_unstable();
            slots.dedup_by(|next, kept| {
                let joins = next.0 == kept.0 && kept.0 != AttributeSlot::FUNCTION;
                kept.1 |= if joins { next.1 } else { 0 };
                joins
            });
            slots
        };
        Self(module.attribute_lists.iter().map(merge).collect())
    }

    fn slots(&self, list: Option<AttributesId>) -> &[(AttributeSlot, Set)] {
        list.map_or(&[], |id| &self.0[id.index()])
    }

    pub fn function_has(&self, list: Option<AttributesId>, kind: Kind) -> bool {
        matches!(self.slots(list).last(), Some((AttributeSlot::FUNCTION, all)) if all & set(&[kind]) != 0)
    }
}

fn names(attributes: Set) -> String {
    let present = (0..Set::BITS).filter(|bit| attributes >> bit & 1 != 0);
    Vec::from_iter(present.map(|bit| Kind(bit).to_string())).join(" and ")
}

/// What is wrong with the attributes of a function of this type.
pub(super) fn header_fault(
    module: &Module,
    verifier: &Verifier,
    list: Option<AttributesId>,
    ty: TypeId,
) -> Option<String> {
    let (result, parameters) = (module[ty].result()?, module[ty].parameters());
    let returns_by_pointer = |&(_, all): &(_, Set)| all & set(&[Kind::SRET]) != 0;
    fault(module, verifier, list, result, parameters.len(), |index| {
        parameters[index]
    })
    .or_else(|| {
        (result != module.common.void
            && verifier
                .attributes
                .slots(list)
                .iter()
                .any(returns_by_pointer))
        .then(|| "a function with an sret parameter must return void".into())
    })
}

/// What is wrong with the attributes of a function or call with `count` parameters.
pub(super) fn fault(
    module: &Module,
    verifier: &Verifier,
    list: Option<AttributesId>,
    result: TypeId,
    count: usize,
    parameter: impl Fn(usize) -> TypeId,
) -> Option<String> {
    let suited = |ty: TypeId| match (module[ty].pointee(), module[ty].integer_bits()) {
        (Some(pointee), _) if verifier.sized[pointee.index()] => FOR_VALUES & !FOR_INTEGERS,
        (Some(_), _) => FOR_VALUES & !FOR_INTEGERS & !NEED_SIZE,
        (_, Some(_)) => FOR_VALUES & !FOR_POINTERS,
        _ => FOR_VALUES & !FOR_POINTERS & !FOR_INTEGERS,
    };
    let unless = |holds: bool, kind| if holds { 0 } else { set(&[kind]) };
    let slots = verifier.attributes.slots(list);
    if let [.., (AttributeSlot::FUNCTION, _), _] = slots {
        return Some("the function's attributes are in more than one group".into());
    }
    let mut taken = 0;
    for &(slot, all) in slots {
        let allowed = match (slot, slot.0 as usize) {
            (AttributeSlot::FUNCTION, _) => {
                (!FOR_VALUES | MEMORY) & !unless(all & set(&[Kind::NO_INLINE]) != 0, Kind::OPT_NONE)
            }
            (AttributeSlot::RESULT, _) => suited(result) & !NOT_FOR_RESULTS,
            (_, number) if number > count => {
                return Some(format!(
                    "parameter {} has attributes, and there are {count} parameters",
                    number - 1
                ));
            }
            (_, number) => {
                let ty = parameter(number - 1);
                let is_like_result = ty == result
                    || module[ty]
                        .address_space()
                        .is_some_and(|it| module[result].address_space() == Some(it));
                let misplaced = unless(number <= 2, Kind::SRET)
                    | unless(number == count, Kind::IN_ALLOCA)
                    | unless(is_like_result, Kind::RETURNED);
                suited(ty) & !taken & !misplaced
            }
        };
        let holder = || match slot {
            AttributeSlot::FUNCTION => "the function".into(),
            AttributeSlot::RESULT => "the result".into(),
            _ => format!("parameter {}", slot.0 - 1),
        };
        if all & !allowed != 0 {
            return Some(format!("{} cannot be {}", holder(), names(all & !allowed)));
        }
        if let Some(clash) = EXCLUSIVE
            .iter()
            .map(|it| it & all)
            .find(|it| it.count_ones() > 1)
        {
            return Some(format!("{} cannot be both {}", holder(), names(clash)));
        }
        taken |= all & SINGLE;
    }
    None
}
