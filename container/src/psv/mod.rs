//! PSV0: what the runtime checks a pipeline against without reading the program.
//!
//! The part grows with the validator's version, and is read by the sizes that it states.

mod codec;
mod dump;
mod runtime_info;

use dxil_base::{open_enum, open_flags};
pub use runtime_info::{RuntimeInfo, StageInfo};

use crate::{
    InterpolationMode, ResourceClass, ResourceKind, SemanticKind, Version, signature::RegisterType,
};

open_enum! {
    /// The kind of descriptor that a binding takes.
    pub struct BindingType(u32) {
        INVALID = 0 => "Invalid",
        SAMPLER = 1 => "Sampler",
        CBV = 2 => "CBV",
        SRV_TYPED = 3 => "SRVTyped",
        SRV_RAW = 4 => "SRVRaw",
        SRV_STRUCTURED = 5 => "SRVStructured",
        UAV_TYPED = 6 => "UAVTyped",
        UAV_RAW = 7 => "UAVRaw",
        UAV_STRUCTURED = 8 => "UAVStructured",
        UAV_STRUCTURED_WITH_COUNTER = 9 => "UAVStructuredWithCounter",
    }
}

impl BindingType {
    /// The class of the binding's registers.
    pub const fn class(self) -> ResourceClass {
        match self.0 {
            1 => ResourceClass::SAMPLER,
            2 => ResourceClass::CBUFFER,
            3..=5 => ResourceClass::SRV,
            6..=9 => ResourceClass::UAV,
            _ => ResourceClass::INVALID,
        }
    }
}

open_flags! {
    /// How a binding is used.
    pub struct BindingFlags(u32) {
        USED_BY_ATOMIC64 = 1 => "UsedByAtomic64",
    }
}

/// A range of registers that the shader binds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// The kind of descriptor.
    pub binding_type: BindingType,
    /// The register space.
    pub space: u32,
    /// The first register.
    pub lower_bound: u32,
    /// The last register, or `u32::MAX` for an unbounded array.
    pub upper_bound: u32,
    /// The shape. Only records of 24 bytes hold it.
    pub kind: ResourceKind,
    /// Only records of 24 bytes hold them.
    pub flags: BindingFlags,
}

/// A signature element, with all its rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Element<'a> {
    /// The semantic. A system value has none here.
    pub name: &'a [u8],
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// Whether the element has a place in the registers.
    pub allocated: bool,
    /// The first register.
    pub start_row: u8,
    /// The first component.
    pub start_column: u8,
    /// The number of components.
    pub columns: u8,
    /// The system value.
    pub kind: SemanticKind,
    /// The type of the components.
    pub component_type: RegisterType,
    /// How it is interpolated.
    pub interpolation: InterpolationMode,
    /// The components whose row is chosen at run time.
    pub dynamic_index_mask: u8,
    /// The geometry shader's output stream.
    pub stream: u8,
    /// The bits of the record that mean nothing, where they stand in its last eight bytes.
    pub reserved: u64,
}

/// What outputs can depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// `SV_ViewID`.
    ViewId,
    /// The components of the input signature.
    Inputs,
    /// The components of a domain shader's patch constants.
    PatchConstants,
}

/// The outputs that depend on a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The outputs of one stream.
    Outputs(u8),
    /// A hull shader's patch constants, or a mesh shader's primitive outputs.
    PatchConstants,
}

/// Which output components depend on which source components.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dependency {
    /// What the rows stand for.
    pub source: Source,
    /// What the bits of a row stand for.
    pub target: Target,
    /// The words in one row.
    pub row_words: usize,
    /// A row for each source component, with a bit for each target component.
    pub masks: Vec<u32>,
}

/// The payload of PSV0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Psv<'a> {
    /// The properties of the entry point.
    pub info: RuntimeInfo<'a>,
    /// The bindings: cbuffers, samplers, SRVs, then UAVs.
    pub resources: Vec<Resource>,
    /// The input signature.
    pub inputs: Vec<Element<'a>>,
    /// The output signature.
    pub outputs: Vec<Element<'a>>,
    /// The patch constant or primitive signature.
    pub patch_constants: Vec<Element<'a>>,
    /// The tables that [`RuntimeInfo::blank_dependencies`] lists, filled in.
    pub dependencies: Vec<Dependency>,
    /// The bytes in a resource's record.
    pub resource_size: usize,
    /// The bytes in an element's record.
    pub element_size: usize,
    /// Bytes after the last table.
    pub slack: &'a [u8],
    layout: codec::Layout<'a>,
}

impl<'a> Psv<'a> {
    /// An empty part with the record sizes that a validator of this version expects.
    pub fn for_validator(validator: Version) -> Self {
        let steps = [1, 6, 8, 10].into_iter();
        let version = steps.filter(|&minor| validator.at_least(1, minor)).count();
        Self {
            info: RuntimeInfo::blank(version),
            resources: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            patch_constants: Vec::new(),
            dependencies: Vec::new(),
            resource_size: codec::RESOURCE_SIZES[usize::from(version >= 2)],
            element_size: codec::ELEMENT_SIZE,
            slack: &[],
            layout: codec::Layout::default(),
        }
    }

    /// The elements of all three signatures.
    pub fn elements(&self) -> impl Iterator<Item = &Element<'a>> + Clone {
        self.inputs
            .iter()
            .chain(&self.outputs)
            .chain(&self.patch_constants)
    }

    /// Whether the records of resources are long enough to hold a kind and flags.
    pub fn has_resource_kinds(&self) -> bool {
        self.resource_size >= codec::RESOURCE_SIZES[1]
    }
}
