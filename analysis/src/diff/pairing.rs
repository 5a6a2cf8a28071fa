//! Which resource and signature element of the new shader stands for each of the old one.
//!
//! The interface, the code and the behaviour are all compared under this one pairing.

use super::{
    Subject,
    pairs::{Pair, Pairs},
};
use dxil_container::{ResourceClass, ShaderKind};
use dxil_shader::{
    Program,
    metadata::{EntryPoint, SignatureElement},
    reflect::{Field, Resource},
    semantics::SignatureKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// The register of a library's resource that has none yet.
pub(super) const UNBOUND: u32 = u32::MAX;

/// Every item stands once, as `[old, new]`. A side that lacks it has `None`.
pub(super) struct Pairing<'a> {
    /// Positions in `Resources::iter`, as handles name them. A side without code has none.
    pub resources: Vec<[Option<usize>; 2]>,
    /// The same pairs in the same order, with their names and layouts.
    pub reflected: Vec<Pair<'a, Resource>>,
    /// The elements of the only entry point. A library has none here.
    pub elements: Vec<ElementPair>,
}

/// An element on each side that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ElementPair {
    pub signature: SignatureKind,
    /// Positions in that signature.
    pub positions: [Option<usize>; 2],
}

impl<'a> Pairing<'a> {
    /// Pairs resources by name, and what is left by register.
    pub fn new(subjects: [Subject<'a>; 2]) -> Self {
        let is_stripped = subjects.iter().any(|side| side.reflection.stripped);
        let pairs = by_name(subjects)
            .by(|resource| {
                let place = (resource.descriptor.class, resource.space, resource.register);
                (resource.register != UNBOUND).then_some(place)
            })
            // Without names, only its place in the list tells that a resource has moved.
            .by(|resource| is_stripped.then_some((resource.descriptor.class, resource.id)));
        Self::of_resources(subjects, pairs)
    }

    /// The pairing in which nameless resources have kept their ids and traded registers, if that
    /// is another one, and fits their types.
    pub fn by_id(&self, subjects: [Subject<'a>; 2]) -> Option<Self> {
        let is_nameless = |resource: &&Resource| resource.name.is_none();
        if !self.reflected.iter().flatten().flatten().any(is_nameless) {
            return None;
        }
        let pairs = by_name(subjects).by(|resource| Some((resource.descriptor.class, resource.id)));
        let other = Self::of_resources(subjects, pairs);
        let is_whole = |pair: &Pair<Resource>| pair.iter().all(Option::is_some);
        let fits = |pair: &Pair<Resource>| {
            matches!(pair, [Some(old), Some(new)]
                if old.descriptor == new.descriptor && old.count == new.count)
        };
        let is_trade = self.reflected.iter().all(is_whole) && other.reflected.iter().all(fits);
        (is_trade && other.resources != self.resources).then_some(other)
    }

    fn of_resources(subjects: [Subject<'a>; 2], pairs: Pairs<'a, Resource>) -> Self {
        let indices = pairs.indices();
        let positions = subjects.map(positions);
        let position = |side: usize, index: Option<usize>| *positions[side].get(index?)?;
        let resources = indices.iter();
        let resources = resources.map(|&[old, new]| [position(0, old), position(1, new)]);
        Self {
            resources: resources.collect(),
            reflected: pairs.finish(),
            elements: match subjects.map(only_entry_point) {
                [Some(old), Some(new)] => elements([old, new]),
                _ => Vec::new(),
            },
        }
    }
}

fn by_name(subjects: [Subject<'_>; 2]) -> Pairs<'_, Resource> {
    Pairs::of(subjects.map(|side| &side.reflection.resources[..]))
        .by(|resource| Some((resource.descriptor.class, resource.name.as_ref()?)))
        .by(|resource| resource.name.as_ref())
}

/// The position of each reflected resource. Reflection keeps the order within a class.
fn positions(subject: Subject<'_>) -> Vec<Option<usize>> {
    let Some(declared) = subject.program.and_then(|program| program.resources().ok()) else {
        return Vec::new();
    };
    let mut by_class = FxHashMap::<ResourceClass, Vec<usize>>::default();
    for (position, resource) in declared.iter().enumerate() {
        by_class
            .entry(resource.ty.class)
            .or_default()
            .push(position);
    }
    by_class.values_mut().for_each(|class| class.reverse());
    let reflected = subject.reflection.resources.iter();
    reflected
        .map(|resource| by_class.get_mut(&resource.descriptor.class)?.pop())
        .collect()
}

fn only_entry_point(subject: Subject<'_>) -> Option<(&Program, &EntryPoint)> {
    let program = subject.program?;
    let is_library = subject.reflection.stage == Some(ShaderKind::LIBRARY);
    Some((program, program.main_entry_point().ok()?)).filter(|_| !is_library)
}

/// Pairs the elements of two entry points by semantic, and what is left by register.
pub(super) fn elements(entries: [(&Program, &EntryPoint); 2]) -> Vec<ElementPair> {
    let of_signature = |signature| {
        let [old, new] = entries.map(|(program, entry)| {
            let elements = entry.signatures.of(signature).iter();
            let named = |element: &'_ SignatureElement| {
                // Direct3D matches semantics without regard to case.
                let name = program.module()[element.name].to_ascii_uppercase();
                let (stream, index) = (element.properties.stream, element.first_index());
                let register = (stream, element.start_row, element.start_column);
                (
                    (name, index, stream),
                    element.is_allocated().then_some(register),
                )
            };
            elements.map(named).collect::<Vec<_>>()
        });
        let pairs = Pairs::of([&old, &new])
            .by(|(semantic, _)| Some(semantic))
            .by(|&(_, register)| register);
        let pairs = pairs.indices().into_iter();
        pairs.map(move |positions| ElementPair {
            signature,
            positions,
        })
    };
    SignatureKind::ALL
        .into_iter()
        .flat_map(of_signature)
        .collect()
}

/// Pairs the members of two structs, which are at `starts`, by name and then by place. The members
/// of a base stand in for it, since they are the struct's own.
pub(super) fn fields<'a>(fields: [&'a [Field]; 2], starts: [u32; 2]) -> Vec<Pair<'a, Field>> {
    // A base goes by its type's name, but so may a member, as the other side then shows.
    let is_member = |field: &&Field| field.fields.is_some() && field.name != field.type_name;
    let members = fields.into_iter().flatten().filter(is_member);
    let member_types: FxHashSet<&str> = members.map(|field| &*field.type_name).collect();
    let [old, new] = [0, 1].map(|side| {
        let mut own = Vec::with_capacity(fields[side].len());
        add_without_bases(fields[side], &member_types, &mut own);
        let placed = |field| (field, place(field, starts[side]));
        own.into_iter().map(placed).collect::<Vec<_>>()
    });
    let pairs = Pairs::of([&old, &new])
        .by(|(field, _)| Some(&field.name))
        .by(|&(_, place)| Some(place));
    let pairs = pairs.finish().into_iter();
    pairs.map(|pair| pair.map(|it| it.map(|it| it.0))).collect()
}

fn add_without_bases<'a>(
    fields: &'a [Field],
    member_types: &FxHashSet<&str>,
    own: &mut Vec<&'a Field>,
) {
    for field in fields {
        let is_base = field.name == field.type_name
            && field.array.is_none()
            && !member_types.contains(&*field.type_name);
        match &field.fields {
            Some(inherited) if is_base => add_without_bases(inherited, member_types, own),
            _ => own.push(field),
        }
    }
}

/// The byte within its struct, and the bit.
fn place(field: &Field, start: u32) -> (u32, Option<u32>) {
    let bit = field.bits.as_ref().map(|bits| bits.offset);
    (field.offset.wrapping_sub(start), bit)
}
