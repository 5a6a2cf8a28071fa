//! Attributes of functions, parameters and calls.

use super::{AttributesId, Module, Text};
use dxil_base::open_enum;

open_enum! {
    /// A built-in attribute, by its bitcode number.
    pub struct AttributeKind(u32) {
        ALIGN = 1 => "align",
        ALWAYS_INLINE = 2 => "alwaysinline",
        BY_VAL = 3 => "byval",
        INLINE_HINT = 4 => "inlinehint",
        IN_REG = 5 => "inreg",
        MIN_SIZE = 6 => "minsize",
        NAKED = 7 => "naked",
        NEST = 8 => "nest",
        NO_ALIAS = 9 => "noalias",
        NO_BUILTIN = 10 => "nobuiltin",
        NO_CAPTURE = 11 => "nocapture",
        NO_DUPLICATE = 12 => "noduplicate",
        NO_IMPLICIT_FLOAT = 13 => "noimplicitfloat",
        NO_INLINE = 14 => "noinline",
        NON_LAZY_BIND = 15 => "nonlazybind",
        NO_RED_ZONE = 16 => "noredzone",
        NO_RETURN = 17 => "noreturn",
        NO_UNWIND = 18 => "nounwind",
        OPT_SIZE = 19 => "optsize",
        READ_NONE = 20 => "readnone",
        READ_ONLY = 21 => "readonly",
        RETURNED = 22 => "returned",
        RETURNS_TWICE = 23 => "returns_twice",
        SIGN_EXT = 24 => "signext",
        ALIGN_STACK = 25 => "alignstack",
        SSP = 26 => "ssp",
        SSP_REQ = 27 => "sspreq",
        SSP_STRONG = 28 => "sspstrong",
        SRET = 29 => "sret",
        SANITIZE_ADDRESS = 30 => "sanitize_address",
        SANITIZE_THREAD = 31 => "sanitize_thread",
        SANITIZE_MEMORY = 32 => "sanitize_memory",
        UW_TABLE = 33 => "uwtable",
        ZERO_EXT = 34 => "zeroext",
        BUILTIN = 35 => "builtin",
        COLD = 36 => "cold",
        OPT_NONE = 37 => "optnone",
        IN_ALLOCA = 38 => "inalloca",
        NON_NULL = 39 => "nonnull",
        JUMP_TABLE = 40 => "jumptable",
        DEREFERENCEABLE = 41 => "dereferenceable",
        DEREFERENCEABLE_OR_NULL = 42 => "dereferenceable_or_null",
        CONVERGENT = 43 => "convergent",
        SAFE_STACK = 44 => "safestack",
        ARG_MEM_ONLY = 45 => "argmemonly",
    }
}

/// One attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attribute {
    /// Such as `nounwind`.
    Flag(AttributeKind),
    /// Such as `align 4`.
    Integer(AttributeKind, u64),
    /// `"key"` or `"key"="value"`.
    String(Text, Option<Text>),
}

/// What a group of attributes applies to: the result, the function, or parameter `n - 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttributeSlot(pub u32);

impl AttributeSlot {
    /// The value that is returned.
    pub const RESULT: Self = Self(0);
    /// The function as a whole.
    pub const FUNCTION: Self = Self(u32::MAX);

    /// A parameter, counted from 0.
    pub fn parameter(index: usize) -> Self {
        Self(index as u32 + 1)
    }
}

/// The attributes of one slot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttributeGroup {
    /// The number by which the file refers to the group. It is not the `#N` of a listing.
    pub number: u64,
    /// What the attributes apply to.
    pub slot: AttributeSlot,
    /// The attributes, in file order.
    pub attributes: Vec<Attribute>,
}

impl Module {
    /// Adds attributes for a function that are only flags. It does not look for equal ones.
    pub fn add_function_flags(
        &mut self,
        flags: impl IntoIterator<Item = AttributeKind>,
    ) -> AttributesId {
        let last = self.attribute_groups.iter().map(|group| group.number).max();
        self.attribute_lists.push(vec![self.attribute_groups.len()]);
        self.attribute_groups.push(AttributeGroup {
            number: last.unwrap_or(0).saturating_add(1),
            slot: AttributeSlot::FUNCTION,
            attributes: flags.into_iter().map(Attribute::Flag).collect(),
        });
        AttributesId::new(self.attribute_lists.len() - 1)
    }

    /// The groups that make up the attributes of a function or call.
    pub fn attribute_groups_of(
        &self,
        attributes: Option<AttributesId>,
    ) -> impl Iterator<Item = &AttributeGroup> {
        let groups = attributes.map_or(&[][..], |id| &self.attribute_lists[id.index()]);
        groups.iter().map(|&group| &self.attribute_groups[group])
    }

    /// The attributes that a function or call has in one slot.
    pub fn attributes_in(
        &self,
        attributes: Option<AttributesId>,
        slot: AttributeSlot,
    ) -> impl Iterator<Item = Attribute> {
        self.attribute_groups_of(attributes)
            .filter(move |group| group.slot == slot)
            .flat_map(|group| group.attributes.iter().copied())
    }

    /// Whether a function or call has a flag such as `readnone`.
    pub fn has_attribute(&self, attributes: Option<AttributesId>, kind: AttributeKind) -> bool {
        self.attributes_in(attributes, AttributeSlot::FUNCTION)
            .any(|attribute| attribute == Attribute::Flag(kind))
    }

    /// The value of a function's or call's string attribute; empty if it is a key alone.
    pub fn string_attribute(&self, attributes: Option<AttributesId>, key: &str) -> Option<&[u8]> {
        self.attributes_in(attributes, AttributeSlot::FUNCTION)
            .find_map(|attribute| match attribute {
                Attribute::String(name, value) if self[name] == *key.as_bytes() => {
                    Some(&self[value.unwrap_or_default()])
                }
                _ => None,
            })
    }
}
