//! The descriptors that code takes straight from a heap, which no table of bindings lists.

use super::resources;
use crate::diff::{Diff, Verdict, pairing::Pairing};
use dxil_bitcode::ir::{Body, GlobalId, Op, Value};
use dxil_container::ResourceKind;
use dxil_shader::{
    Program,
    handles::{Origin, Usage},
    listing::put_resource_type,
    metadata::ResourceType,
    ops::{Call, Opcode},
};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// Which descriptor of its heap a handle is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Fixed(u64),
    /// The one whose index is a word of a cbuffer, which goes by the number of its pair.
    FromBuffer {
        resource: usize,
        byte: u64,
    },
    Computed,
}

/// A type by the two words that annotate a handle, less the alignment, which is only a hint.
type Words = [u32; 2];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Descriptor {
    heap: &'static str,
    slot: Slot,
    ty: Words,
}

pub(super) fn is_creation(function: &[u8]) -> bool {
    function.starts_with(b"dx.op.createHandleFromHeap")
}

pub(super) fn are_used(program: &Program) -> bool {
    let module = program.module();
    module
        .iter_globals()
        .any(|(id, _)| is_creation(module.name(id)))
}

/// `numbers` has the number of each resource's pair, by its position.
pub(super) fn of_function(
    program: &Program,
    function: GlobalId,
    numbers: &FxHashMap<usize, usize>,
) -> Vec<Descriptor> {
    let Some(body) = program.module()[function].body() else {
        return Vec::new();
    };
    let accesses = program.handles().accesses(function).iter();
    let counting = accesses.filter(|access| access.usage.contains(Usage::COUNTER));
    let with_counter: BTreeSet<_> = counting.map(|access| access.handle).collect();
    let mut found = BTreeSet::new();
    for (id, call) in program.ops().calls(body) {
        let handle = (call.opcode == Opcode::ANNOTATE_HANDLE)
            .then(|| program.handles().of(function, Value::Instruction(id)));
        let Some((handle, mut ty)) = handle.flatten().and_then(|it| Some((it, it.ty?))) else {
            continue;
        };
        ty.alignment_log2 = 0;
        ty.has_counter |= with_counter.contains(&Value::Instruction(id));
        let from_buffer = || {
            let (position, byte) = word_of_cbuffer(program, function, body, handle.index?)?;
            let resource = *numbers.get(&position)?;
            Some(Slot::FromBuffer { resource, byte })
        };
        let slot = handle.element().map(Slot::Fixed).or_else(from_buffer);
        for origin in handle.origins() {
            let heap = match origin {
                Origin::ResourceHeap => "ResourceDescriptorHeap",
                Origin::SamplerHeap => "SamplerDescriptorHeap",
                _ => continue,
            };
            let (slot, ty) = (slot.unwrap_or(Slot::Computed), ty.to_words());
            found.insert(Descriptor { heap, slot, ty });
        }
    }
    found.into_iter().collect()
}

/// The position of the cbuffer and the byte that a value is loaded from, if both are fixed.
fn word_of_cbuffer(
    program: &Program,
    function: GlobalId,
    body: &Body,
    value: Value,
) -> Option<(usize, u64)> {
    let (Op::ExtractValue, &[row, Value::Index(column)]) =
        program.module().operation(value, body)?
    else {
        return None;
    };
    let Call::CBufferLoadLegacy(load) = program.call(body.instruction(row)?)? else {
        return None;
    };
    let buffer = program.handles().of(function, load.handle().value())?;
    let byte = u64::from(load.row().as_u32()?) * 16 + u64::from(column) * 4;
    Some((buffer.resource()?, byte))
}

pub(super) fn compare(owner: &str, both: [&[Descriptor]; 2], pairing: &Pairing, diff: &mut Diff) {
    let mut slots = BTreeMap::<(&str, Slot), [BTreeSet<Words>; 2]>::new();
    let mut heaps = BTreeMap::<(&str, Words), Taken>::new();
    for (side, descriptors) in both.into_iter().enumerate() {
        for &Descriptor { heap, slot, ty } in descriptors {
            slots.entry((heap, slot)).or_default()[side].insert(ty);
            let taken = heaps.entry((heap, ty)).or_default();
            taken.at_all[side] = true;
            taken.from_any_slot[side] |= !matches!(slot, Slot::Fixed(_));
        }
    }

    for (&(heap, slot), types) in slots.iter().filter(|(_, [old, new])| old != new) {
        let is_on_both_sides = types.iter().all(|types| !types.is_empty());
        let index = match slot {
            Slot::FromBuffer { resource, byte } if is_on_both_sides => {
                let name = resources::name(pairing.reflected[resource]);
                format!("{name} at offset {byte}")
            }
            Slot::Fixed(index) => {
                // A loop that one side has unrolled takes the same descriptors by other indices.
                let may_be_computed = |side: usize| {
                    let is_computed = |ty: &Words| heaps[&(heap, *ty)].from_any_slot[side];
                    types[side].is_empty() && types[1 - side].iter().all(is_computed)
                };
                if may_be_computed(0) || may_be_computed(1) {
                    continue;
                }
                index.to_string()
            }
            _ => continue,
        };
        for ty in types.iter().flatten() {
            heaps.entry((heap, *ty)).or_default().is_reported = true;
        }
        let texts = types.each_ref().map(|types| {
            let texts: Vec<_> = types.iter().map(|&ty| describe(ty)).collect();
            (!texts.is_empty()).then(|| texts.join(" or "))
        });
        diff.compare(
            Verdict::Interface,
            &format!("{owner}{heap}[{index}]"),
            texts,
        );
    }

    for (&(heap, ty), taken) in &heaps {
        if !taken.is_reported {
            let texts = taken.at_all.map(|is_taken| is_taken.then(|| describe(ty)));
            diff.compare(Verdict::Interface, &format!("{owner}{heap}[]"), texts);
        }
        if matches!(
            ResourceType::from_words(ty).kind,
            ResourceKind::CBUFFER | ResourceKind::TBUFFER | ResourceKind::STRUCTURED_BUFFER
        ) {
            diff.not_compared("the fields of buffers from a heap, which no shader states");
        }
    }
}

/// How each side takes descriptors of one type.
#[derive(Default)]
struct Taken {
    at_all: [bool; 2],
    from_any_slot: [bool; 2],
    is_reported: bool,
}

/// No two types have the same text.
fn describe(words: Words) -> String {
    let ty = ResourceType::from_words(words);
    let mut text = Vec::new();
    put_resource_type(&ty, &mut text);
    let text = String::from_utf8_lossy(&text);
    match ty.kind {
        ResourceKind::CBUFFER | ResourceKind::TBUFFER => format!("{text} of {} bytes", ty.size),
        _ if text.contains("<invalid") => format!("{text} {words:x?}"),
        _ if ty.sample_count != 0 => format!("{text} of {} samples", ty.sample_count),
        _ => text.into_owned(),
    }
}
