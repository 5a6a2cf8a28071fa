//! The enumerations and flags of a root signature, under their names in HLSL.

use std::fmt;

use binrw::{BinRead, BinWrite};
use dxil_base::{open_enum, open_flags};

use crate::ShaderKind;

open_enum! {
    /// The version of a root signature.
    #[derive(BinRead, BinWrite)]
    pub struct RootSignatureVersion(u32) {
        V1_0 = 1 => "1.0",
        V1_1 = 2 => "1.1",
        V1_2 = 3 => "1.2",
    }
}

open_enum! {
    /// The stages that see a parameter or static sampler.
    #[derive(BinRead, BinWrite)]
    pub struct Visibility(u32) {
        EVERY_STAGE = 0 => "SHADER_VISIBILITY_ALL",
        VERTEX = 1 => "SHADER_VISIBILITY_VERTEX",
        HULL = 2 => "SHADER_VISIBILITY_HULL",
        DOMAIN = 3 => "SHADER_VISIBILITY_DOMAIN",
        GEOMETRY = 4 => "SHADER_VISIBILITY_GEOMETRY",
        PIXEL = 5 => "SHADER_VISIBILITY_PIXEL",
        AMPLIFICATION = 6 => "SHADER_VISIBILITY_AMPLIFICATION",
        MESH = 7 => "SHADER_VISIBILITY_MESH",
    }
}

impl Visibility {
    /// The visibility that singles out a stage. Compute and ray tracing have none of their own.
    pub fn of(stage: ShaderKind) -> Self {
        match stage {
            ShaderKind::VERTEX => Self::VERTEX,
            ShaderKind::HULL => Self::HULL,
            ShaderKind::DOMAIN => Self::DOMAIN,
            ShaderKind::GEOMETRY => Self::GEOMETRY,
            ShaderKind::PIXEL => Self::PIXEL,
            ShaderKind::AMPLIFICATION => Self::AMPLIFICATION,
            ShaderKind::MESH => Self::MESH,
            _ => Self::EVERY_STAGE,
        }
    }
}

open_enum! {
    /// What a sampler finds outside a texture.
    #[derive(BinRead, BinWrite)]
    pub struct AddressMode(u32) {
        WRAP = 1 => "TEXTURE_ADDRESS_WRAP",
        MIRROR = 2 => "TEXTURE_ADDRESS_MIRROR",
        CLAMP = 3 => "TEXTURE_ADDRESS_CLAMP",
        BORDER = 4 => "TEXTURE_ADDRESS_BORDER",
        MIRROR_ONCE = 5 => "TEXTURE_ADDRESS_MIRROR_ONCE",
    }
}

open_enum! {
    /// The test that a comparison sampler makes.
    #[derive(BinRead, BinWrite)]
    pub struct Comparison(u32) {
        NONE = 0 => "COMPARISON_NONE",
        NEVER = 1 => "COMPARISON_NEVER",
        LESS = 2 => "COMPARISON_LESS",
        EQUAL = 3 => "COMPARISON_EQUAL",
        LESS_EQUAL = 4 => "COMPARISON_LESS_EQUAL",
        GREATER = 5 => "COMPARISON_GREATER",
        NOT_EQUAL = 6 => "COMPARISON_NOT_EQUAL",
        GREATER_EQUAL = 7 => "COMPARISON_GREATER_EQUAL",
        ALWAYS = 8 => "COMPARISON_ALWAYS",
    }
}

open_enum! {
    /// The colour of a static sampler's border.
    #[derive(BinRead, BinWrite)]
    pub struct BorderColor(u32) {
        TRANSPARENT_BLACK = 0 => "STATIC_BORDER_COLOR_TRANSPARENT_BLACK",
        OPAQUE_BLACK = 1 => "STATIC_BORDER_COLOR_OPAQUE_BLACK",
        OPAQUE_WHITE = 2 => "STATIC_BORDER_COLOR_OPAQUE_WHITE",
        OPAQUE_BLACK_UINT = 3 => "STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT",
        OPAQUE_WHITE_UINT = 4 => "STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT",
    }
}

/// A `D3D12_FILTER`: the interpolation in the low seven bits, and the reduction above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, BinRead, BinWrite)]
pub struct Filter(pub u32);

impl Filter {
    /// Whether Direct3D has a name for it.
    pub fn is_known(self) -> bool {
        self.words().is_some()
    }

    /// Whether it is one of the four `MIN_MAG_ANISOTROPIC_MIP_POINT` filters, which Direct3D has
    /// and DXC does not.
    pub fn is_newer_than_dxc(self) -> bool {
        self.is_known() && self.0 & 0x7f == 0x54
    }

    /// Whether it compares texels with a reference value.
    pub fn is_comparison(self) -> bool {
        self.0 >> 7 == 1
    }

    /// The filter that has this name, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        let mut known = (0..4 << 7).map(Self).filter(|filter| filter.is_known());
        known.find(|filter| filter.to_string().eq_ignore_ascii_case(name))
    }

    fn words(self) -> Option<(&'static str, &'static str)> {
        let reduction = ["", "COMPARISON_", "MINIMUM_", "MAXIMUM_"].get(self.0 as usize >> 7)?;
        let interpolation = match self.0 & 0x7f {
            0x00 => "MIN_MAG_MIP_POINT",
            0x01 => "MIN_MAG_POINT_MIP_LINEAR",
            0x04 => "MIN_POINT_MAG_LINEAR_MIP_POINT",
            0x05 => "MIN_POINT_MAG_MIP_LINEAR",
            0x10 => "MIN_LINEAR_MAG_MIP_POINT",
            0x11 => "MIN_LINEAR_MAG_POINT_MIP_LINEAR",
            0x14 => "MIN_MAG_LINEAR_MIP_POINT",
            0x15 => "MIN_MAG_MIP_LINEAR",
            0x54 => "MIN_MAG_ANISOTROPIC_MIP_POINT",
            0x55 => "ANISOTROPIC",
            _ => return None,
        };
        Some((reduction, interpolation))
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.words() {
            Some((reduction, interpolation)) => write!(f, "FILTER_{reduction}{interpolation}"),
            None => write!(f, "{:#x}", self.0),
        }
    }
}

open_flags! {
    /// Flags of a whole root signature.
    #[derive(BinRead, BinWrite)]
    pub struct RootFlags(u32) {
        ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT = 0x1 => "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT",
        DENY_VERTEX_SHADER_ROOT_ACCESS = 0x2 => "DENY_VERTEX_SHADER_ROOT_ACCESS",
        DENY_HULL_SHADER_ROOT_ACCESS = 0x4 => "DENY_HULL_SHADER_ROOT_ACCESS",
        DENY_DOMAIN_SHADER_ROOT_ACCESS = 0x8 => "DENY_DOMAIN_SHADER_ROOT_ACCESS",
        DENY_GEOMETRY_SHADER_ROOT_ACCESS = 0x10 => "DENY_GEOMETRY_SHADER_ROOT_ACCESS",
        DENY_PIXEL_SHADER_ROOT_ACCESS = 0x20 => "DENY_PIXEL_SHADER_ROOT_ACCESS",
        ALLOW_STREAM_OUTPUT = 0x40 => "ALLOW_STREAM_OUTPUT",
        LOCAL_ROOT_SIGNATURE = 0x80 => "LOCAL_ROOT_SIGNATURE",
        DENY_AMPLIFICATION_SHADER_ROOT_ACCESS = 0x100 => "DENY_AMPLIFICATION_SHADER_ROOT_ACCESS",
        DENY_MESH_SHADER_ROOT_ACCESS = 0x200 => "DENY_MESH_SHADER_ROOT_ACCESS",
        CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED = 0x400 => "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED",
        SAMPLER_HEAP_DIRECTLY_INDEXED = 0x800 => "SAMPLER_HEAP_DIRECTLY_INDEXED",
    }
}

impl RootFlags {
    /// The flag among these that keeps every parameter from a stage, if there is one.
    pub fn denial(self, stage: Visibility) -> Option<Self> {
        let flag = match stage {
            Visibility::VERTEX => Self::DENY_VERTEX_SHADER_ROOT_ACCESS,
            Visibility::HULL => Self::DENY_HULL_SHADER_ROOT_ACCESS,
            Visibility::DOMAIN => Self::DENY_DOMAIN_SHADER_ROOT_ACCESS,
            Visibility::GEOMETRY => Self::DENY_GEOMETRY_SHADER_ROOT_ACCESS,
            Visibility::PIXEL => Self::DENY_PIXEL_SHADER_ROOT_ACCESS,
            Visibility::AMPLIFICATION => Self::DENY_AMPLIFICATION_SHADER_ROOT_ACCESS,
            Visibility::MESH => Self::DENY_MESH_SHADER_ROOT_ACCESS,
            _ => return None,
        };
        self.contains(flag).then_some(flag)
    }
}

open_flags! {
    /// When descriptors and their data may change. A root descriptor has only the `DATA_` flags.
    #[derive(BinRead, BinWrite)]
    pub struct DescriptorFlags(u32) {
        DESCRIPTORS_VOLATILE = 0x1 => "DESCRIPTORS_VOLATILE",
        DATA_VOLATILE = 0x2 => "DATA_VOLATILE",
        DATA_STATIC_WHILE_SET_AT_EXECUTE = 0x4 => "DATA_STATIC_WHILE_SET_AT_EXECUTE",
        DATA_STATIC = 0x8 => "DATA_STATIC",
        DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS = 0x10000 => "DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS",
    }
}

open_flags! {
    /// Flags of a static sampler, from version 1.2.
    #[derive(BinRead, BinWrite)]
    pub struct SamplerFlags(u32) {
        UINT_BORDER_COLOR = 0x1 => "UINT_BORDER_COLOR",
        NON_NORMALIZED_COORDINATES = 0x2 => "NON_NORMALIZED_COORDINATES",
    }
}
