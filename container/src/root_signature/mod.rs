//! Root signatures: the RTS0 part, and the bytes of a root signature subobject.
//!
//! Each parameter, range and sampler displays as its HLSL.

mod binary;
mod coverage;
mod hlsl;
mod text;
mod values;

use binrw::{BinRead, BinWrite};
use dxil_base::Result;

use crate::{Container, FourCc, ResourceClass};

pub use coverage::{Coverage, Slot, SlotOwner};
pub use text::HlslOptions;
pub use values::*;

/// A count of descriptors that has no end.
pub const UNBOUNDED: u32 = u32::MAX;
/// An offset in a table that means "after the range before".
pub const APPEND: u32 = u32::MAX;

/// An RTS0 payload in a signed container of its own, as `dxc -Frs` writes and
/// `CreateRootSignature` takes it.
pub fn in_container(payload: &[u8]) -> Result<Vec<u8>> {
    let mut container = Container::default();
    container.set_part(FourCc::RTS0, payload);
    container.to_bytes_signed()
}

/// An RTS0 payload of any version.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RootSignaturePart<'a> {
    /// Version 1.0, 1.1 or 1.2.
    Known(RootSignature),
    /// A later version, which is not decoded.
    Later {
        /// The version.
        version: RootSignatureVersion,
        /// The whole payload.
        bytes: &'a [u8],
    },
}

impl<'a> RootSignaturePart<'a> {
    /// Decodes a payload, or keeps it if its version is later than 1.2.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        match bytes.first_chunk().copied().map(u32::from_le_bytes) {
            Some(version) if version > RootSignatureVersion::V1_2.0 => Ok(Self::Later {
                version: RootSignatureVersion(version),
                bytes,
            }),
            _ => RootSignature::parse(bytes).map(Self::Known),
        }
    }

    /// Encodes the payload.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        match self {
            Self::Known(signature) => signature.to_bytes(),
            Self::Later { bytes, .. } => Ok(bytes.to_vec()),
        }
    }
}

/// A root signature of version 1.0, 1.1 or 1.2. Two are equal wherever their records were placed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RootSignature {
    /// 1.1 adds flags to descriptors and ranges, and 1.2 to static samplers.
    pub version: RootSignatureVersion,
    /// The `RootFlags`.
    pub flags: RootFlags,
    /// The parameters, in the order that the application sets them by.
    pub parameters: Vec<RootParameter>,
    /// The static samplers.
    pub static_samplers: Vec<StaticSampler>,
    layout: binary::Layout,
}

impl RootSignature {
    /// An empty root signature.
    pub fn new(version: RootSignatureVersion) -> Self {
        Self {
            version,
            flags: RootFlags::default(),
            parameters: Vec::new(),
            static_samplers: Vec::new(),
            layout: binary::Layout::default(),
        }
    }
}

/// One thing that the application sets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RootParameter {
    /// What it binds.
    pub kind: ParameterKind,
    /// The stages that see it.
    pub visibility: Visibility,
}

impl RootParameter {
    /// A parameter.
    pub fn new(kind: ParameterKind, visibility: Visibility) -> Self {
        Self { kind, visibility }
    }
}

/// What a root parameter binds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// Ranges of descriptors in a heap.
    Table(Vec<DescriptorRange>),
    /// A constant buffer whose values are in the root signature.
    Constants(RootConstants),
    /// A constant buffer by address.
    Cbv(RootDescriptor),
    /// A read-only buffer by address.
    Srv(RootDescriptor),
    /// A writable buffer by address.
    Uav(RootDescriptor),
}

/// Consecutive registers in a descriptor table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BinRead, BinWrite)]
#[brw(little, import(has_flags: bool))]
#[non_exhaustive]
pub struct DescriptorRange {
    /// The class of register.
    #[br(map = ResourceClass)]
    #[bw(map = |class| class.0)]
    pub class: ResourceClass,
    /// How many, or [`UNBOUNDED`].
    pub count: u32,
    /// The first register.
    pub register: u32,
    /// The register space.
    pub space: u32,
    /// None in version 1.0.
    #[brw(if(has_flags))]
    pub flags: DescriptorFlags,
    /// Descriptors from the start of the table, or [`APPEND`].
    pub offset: u32,
}

/// A constant buffer whose values are in the root signature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BinRead, BinWrite)]
#[brw(little)]
#[non_exhaustive]
pub struct RootConstants {
    /// The `b` register.
    pub register: u32,
    /// The register space.
    pub space: u32,
    /// How many 32-bit values.
    pub count: u32,
}

/// A buffer bound by its address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BinRead, BinWrite)]
#[brw(little, import(has_flags: bool))]
#[non_exhaustive]
pub struct RootDescriptor {
    /// The register.
    pub register: u32,
    /// The register space.
    pub space: u32,
    /// None in version 1.0.
    #[brw(if(has_flags))]
    pub flags: DescriptorFlags,
}

/// A sampler that the root signature fixes. Its default is that of HLSL's `StaticSampler(s0)`.
#[derive(Clone, Copy, Debug, BinRead, BinWrite)]
#[brw(little, import(has_flags: bool))]
#[non_exhaustive]
pub struct StaticSampler {
    /// How it filters.
    pub filter: Filter,
    /// What lies outside the texture in U, V and W.
    pub address: [AddressMode; 3],
    /// Added to the level of detail.
    pub mip_lod_bias: f32,
    /// For an anisotropic filter.
    pub max_anisotropy: u32,
    /// For a comparison filter.
    pub comparison: Comparison,
    /// For [`AddressMode::BORDER`].
    pub border_color: BorderColor,
    /// The least level of detail.
    pub min_lod: f32,
    /// The greatest level of detail.
    pub max_lod: f32,
    /// The `s` register.
    pub register: u32,
    /// The register space.
    pub space: u32,
    /// The stages that see it.
    pub visibility: Visibility,
    /// None before version 1.2.
    #[brw(if(has_flags))]
    pub flags: SamplerFlags,
}

impl Default for StaticSampler {
    fn default() -> Self {
        Self {
            filter: Filter(0x55),
            address: [AddressMode::WRAP; 3],
            mip_lod_bias: 0.0,
            max_anisotropy: 16,
            comparison: Comparison::LESS_EQUAL,
            border_color: BorderColor::OPAQUE_WHITE,
            min_lod: 0.0,
            max_lod: f32::MAX,
            register: 0,
            space: 0,
            visibility: Visibility::EVERY_STAGE,
            flags: SamplerFlags::EMPTY,
        }
    }
}

/// By bits, so that a sampler with a NaN equals itself.
impl PartialEq for StaticSampler {
    fn eq(&self, other: &Self) -> bool {
        binary::encoded(self, (true,)) == binary::encoded(other, (true,))
    }
}
