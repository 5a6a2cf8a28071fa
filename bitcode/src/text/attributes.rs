//! Attributes, in LLVM's order.

use super::cache::{Cache, Span};
use super::intrinsics;
use crate::ir::{Attribute, AttributeKind as Kind, AttributeSlot, AttributesId, GlobalId, Module};
use dxil_base::text::Put;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// The order in which LLVM holds built-in attributes, which is not that of their codes.
#[rustfmt::skip]
const ORDER: [Kind; 45] = [
    Kind::ALIGN, Kind::ALWAYS_INLINE, Kind::BUILTIN, Kind::BY_VAL, Kind::IN_ALLOCA, Kind::COLD,
    Kind::CONVERGENT, Kind::INLINE_HINT, Kind::IN_REG, Kind::JUMP_TABLE, Kind::MIN_SIZE,
    Kind::NAKED, Kind::NEST, Kind::NO_ALIAS, Kind::NO_BUILTIN, Kind::NO_CAPTURE,
    Kind::NO_DUPLICATE, Kind::NO_IMPLICIT_FLOAT, Kind::NO_INLINE, Kind::NON_LAZY_BIND,
    Kind::NON_NULL, Kind::DEREFERENCEABLE, Kind::DEREFERENCEABLE_OR_NULL, Kind::NO_RED_ZONE,
    Kind::NO_RETURN, Kind::NO_UNWIND, Kind::OPT_SIZE, Kind::OPT_NONE, Kind::READ_NONE,
    Kind::READ_ONLY, Kind::ARG_MEM_ONLY, Kind::RETURNED, Kind::RETURNS_TWICE, Kind::SIGN_EXT,
    Kind::ALIGN_STACK, Kind::SSP, Kind::SSP_REQ, Kind::SSP_STRONG, Kind::SAFE_STACK, Kind::SRET,
    Kind::SANITIZE_ADDRESS, Kind::SANITIZE_THREAD, Kind::SANITIZE_MEMORY, Kind::UW_TABLE,
    Kind::ZERO_EXT,
];

/// The texts of the attributes in one slot.
#[derive(Clone, Copy, Debug)]
struct Group {
    /// As they stand beside a parameter or result, or after `attributes #N =`.
    text: Span,
    /// Those that are built in, for the comment above a function.
    comment: Span,
    /// Its `#N`, once it has one.
    number: Option<u32>,
}

/// The attributes of a function or call: indices of groups.
#[derive(Debug, Default)]
pub(super) struct Attributes {
    function: Option<usize>,
    /// Sorted by slot.
    values: Vec<(AttributeSlot, usize)>,
}

#[derive(Debug)]
pub(super) struct AttributeTexts {
    cache: Cache,
    groups: Vec<Group>,
    /// No attributes, then the module's lists, then those of its intrinsics.
    lists: Vec<Attributes>,
    intrinsics: FxHashMap<GlobalId, usize>,
    /// The text of each `#N`.
    numbered: Vec<Span>,
    numbers: FxHashMap<SmallVec<[u8; 24]>, u32>,
}

impl AttributeTexts {
    pub(super) fn new(module: &Module) -> Self {
        let mut cache = Cache::with_capacity(256);
        let groups = module.attribute_groups.iter().map(|group| {
            let of_function = group.slot == AttributeSlot::FUNCTION;
            let (built_in, strings) = in_order(module, &group.attributes);
            let text = cache.render(|out| put_group(out, &built_in, &strings, of_function));
            let comment = cache.render(|out| put_group(out, &built_in, &BTreeMap::new(), false));
            let number = None;
            Group {
                text,
                comment,
                number,
            }
        });
        let groups: Vec<Group> = groups.collect();
        let lists = module.attribute_lists.iter().map(|indices| {
            let mut list = Attributes::default();
            for &index in indices.iter().filter(|&&i| !groups[i].text.is_empty()) {
                match module.attribute_groups[index].slot {
                    AttributeSlot::FUNCTION => _ = list.function.get_or_insert(index),
                    slot => list.values.push((slot, index)),
                }
            }
            list.values.sort_by_key(|value| value.0);
            list.values.dedup_by_key(|value| value.0);
            list
        });
        let mut texts = Self {
            lists: [Attributes::default()].into_iter().chain(lists).collect(),
            cache,
            groups,
            intrinsics: FxHashMap::default(),
            numbered: Vec::new(),
            numbers: FxHashMap::with_capacity_and_hasher(7, Default::default()),
        };
        for (id, ..) in module.functions() {
            if let Some((function, parameters)) = intrinsics::attributes(module.name(id)) {
                texts.add_intrinsic(id, function, parameters);
            }
        }
        texts
    }

    fn add_intrinsic(&mut self, id: GlobalId, function: &str, parameters: &[&str]) {
        let mut add_group = |text: &str| {
            let text = self.cache.add(text.as_bytes());
            let (comment, number) = (text, None);
            self.groups.push(Group {
                text,
                comment,
                number,
            });
            (!text.is_empty()).then_some(self.groups.len() - 1)
        };
        let function = add_group(function);
        let values = parameters.iter().enumerate();
        let values =
            values.filter_map(|(i, text)| Some((AttributeSlot::parameter(i), add_group(text)?)));
        let values = values.collect();
        self.intrinsics.insert(id, self.lists.len());
        self.lists.push(Attributes { function, values });
    }

    #[inline]
    pub(super) fn of_call(&self, attributes: Option<AttributesId>) -> &Attributes {
        &self.lists[attributes.map_or(0, |id| id.index() + 1)]
    }

    pub(super) fn of_function(&self, id: GlobalId, declared: Option<AttributesId>) -> &Attributes {
        let built_in = self.intrinsics.get(&id).map(|&list| &self.lists[list]);
        built_in.unwrap_or_else(|| self.of_call(declared))
    }

    /// Gives the next `#N` to a group, unless an equal one has a number.
    #[inline]
    pub(super) fn number(&mut self, group: Option<usize>) {
        if let Some(group) = group.filter(|&group| self.groups[group].number.is_none()) {
            self.number_anew(group);
        }
    }

    pub(super) fn are_all_numbered(&self) -> bool {
        let mut groups = self.lists.iter().filter_map(Attributes::function_group);
        groups.all(|group| self.groups[group].number.is_some())
    }

    #[inline(never)]
    fn number_anew(&mut self, group: usize) {
        let group = &mut self.groups[group];
        let text = SmallVec::from_slice(self.cache.get(group.text));
        group.number = Some(*self.numbers.entry(text).or_insert_with(|| {
            self.numbered.push(group.text);
            self.numbered.len() as u32 - 1
        }));
    }

    /// The attributes of a parameter or of the result.
    #[inline]
    pub(super) fn in_slot(&self, list: &Attributes, slot: AttributeSlot) -> Option<&[u8]> {
        let index = list.values.binary_search_by_key(&slot, |v| v.0).ok()?;
        Some(self.cache.get(self.groups[list.values[index].1].text))
    }

    /// The built-in attributes of the function as a whole.
    pub(super) fn comment(&self, list: &Attributes) -> &[u8] {
        let comment = list.function.map(|group| self.groups[group].comment);
        self.cache.get(comment.unwrap_or_default())
    }

    /// Prints a space and the `#N` of a function or call that has one, or else what it stands for.
    #[inline]
    pub(super) fn put_reference(&self, out: &mut Vec<u8>, list: &Attributes, inline: bool) {
        match list.function.map(|group| self.groups[group]) {
            Some(Group {
                number: Some(number),
                ..
            }) if !inline => _ = out.put(" #").put_int(number),
            Some(group) => _ = out.put(" ").put(self.cache.get(group.text)),
            None => {}
        }
    }

    pub(super) fn put_definitions(&self, out: &mut Vec<u8>) {
        if !self.numbered.is_empty() {
            out.push(b'\n');
        }
        for (number, &text) in self.numbered.iter().enumerate() {
            out.put("attributes #").put_int(number).put(" = { ");
            out.put(self.cache.get(text)).put(" }\n");
        }
    }
}

impl Attributes {
    #[inline]
    pub(super) fn function_group(&self) -> Option<usize> {
        self.function
    }

    #[inline]
    pub(super) fn has_values(&self) -> bool {
        !self.values.is_empty()
    }
}

type BuiltIn = SmallVec<[(Kind, u64); 4]>;
type Strings<'a> = BTreeMap<&'a [u8], &'a [u8]>;

/// Flags, then those with a value, by that value; and strings by key. The last of a kind counts.
fn in_order<'a>(module: &'a Module, attributes: &[Attribute]) -> (BuiltIn, Strings<'a>) {
    let (mut built_in, mut strings) = (BuiltIn::new(), Strings::new());
    for &attribute in attributes.iter().rev() {
        match attribute {
            Attribute::Flag(kind) => built_in.push((kind, 0)),
            Attribute::Integer(_, 0) => {}
            Attribute::Integer(kind, value) => built_in.push((kind, value)),
            Attribute::String(key, value) => {
                let value = &module[value.unwrap_or_default()];
                strings.entry(&module[key]).or_insert(value);
            }
        }
    }
    let rank = |kind| ORDER.iter().position(|&known| known == kind);
    built_in.sort_by_key(|&(kind, _)| (rank(kind).unwrap_or(ORDER.len()), kind));
    built_in.dedup_by_key(|attribute| attribute.0);
    built_in.sort_by_key(|attribute| attribute.1);
    (built_in, strings)
}

fn put_group(out: &mut Vec<u8>, built_in: &[(Kind, u64)], strings: &Strings, in_definition: bool) {
    let start = out.len();
    for &(kind, value) in built_in {
        match kind.name() {
            Some(name) => out.put(name),
            None => out.put_int(kind.0),
        };
        match (value, kind) {
            (0, _) => &mut *out,
            _ if in_definition => out.put("=").put_int(value),
            (_, Kind::ALIGN) => out.put(" ").put_int(value),
            _ => out.put("(").put_int(value).put(")"),
        }
        .push(b' ');
    }
    for (key, value) in strings {
        out.put("\"").put(key).put("\"");
        if !value.is_empty() {
            out.put("=\"").put(value).put("\"");
        }
        out.push(b' ');
    }
    out.truncate(start.max(out.len().saturating_sub(1)));
}
