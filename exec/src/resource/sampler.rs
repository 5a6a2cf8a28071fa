//! How a texture is filtered.

use dxil_container::root_signature::{
    AddressMode, BorderColor, Comparison, Filter, SamplerFlags, StaticSampler,
};

/// A `D3D12_SAMPLER_DESC`. The default is trilinear, and clamps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampler {
    /// A `D3D12_FILTER`.
    pub filter: Filter,
    /// What lies outside the texture in U, V and W.
    pub address: [AddressMode; 3],
    /// Added to the level of detail.
    pub mip_lod_bias: f32,
    /// The most taps of an anisotropic filter.
    pub max_anisotropy: u32,
    /// For a comparison filter.
    pub comparison: Comparison,
    /// For [`AddressMode::BORDER`].
    pub border: [f32; 4],
    /// The least level of detail.
    pub min_lod: f32,
    /// The greatest level of detail.
    pub max_lod: f32,
    /// Whether coordinates count texels, rather than run from 0 to 1.
    pub is_unnormalised: bool,
}

/// How the texels under a filter are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
pub(crate) enum Reduction {
    #[default]
    Average,
    Minimum,
    Maximum,
}

// The bits of a `D3D12_FILTER`.
pub(crate) const MIP_LINEAR: u32 = 0x01;
pub(crate) const MAG_LINEAR: u32 = 0x04;
pub(crate) const MIN_LINEAR: u32 = 0x10;
pub(crate) const ANISOTROPIC: u32 = 0x40;
pub(crate) const COMPARISON: u32 = 0x80;
pub(crate) const MINIMUM: u32 = 0x100;
pub(crate) const MAXIMUM: u32 = 0x180;

impl Default for Sampler {
    fn default() -> Self {
        Self {
            filter: Filter(MIN_LINEAR | MAG_LINEAR | MIP_LINEAR),
            address: [AddressMode::CLAMP; 3],
            mip_lod_bias: 0.0,
            max_anisotropy: 1,
            comparison: Comparison::NEVER,
            border: [0.0; 4],
            min_lod: 0.0,
            max_lod: f32::MAX,
            is_unnormalised: false,
        }
    }
}

impl From<&StaticSampler> for Sampler {
    fn from(sampler: &StaticSampler) -> Self {
        Self {
            filter: sampler.filter,
            address: sampler.address,
            mip_lod_bias: sampler.mip_lod_bias,
            max_anisotropy: sampler.max_anisotropy,
            comparison: sampler.comparison,
            border: match sampler.border_color {
                BorderColor::OPAQUE_WHITE | BorderColor::OPAQUE_WHITE_UINT => [1.0; 4],
                BorderColor::OPAQUE_BLACK | BorderColor::OPAQUE_BLACK_UINT => [0.0, 0.0, 0.0, 1.0],
                _ => [0.0; 4],
            },
            min_lod: sampler.min_lod,
            max_lod: sampler.max_lod,
            is_unnormalised: (sampler.flags).contains(SamplerFlags::NON_NORMALIZED_COORDINATES),
        }
    }
}

impl Sampler {
    /// A trilinear sampler for `SampleCmp` and `GatherCmp`.
    pub fn comparing(comparison: Comparison) -> Self {
        let plain = Self::default();
        Self {
            filter: Filter(plain.filter.0 | COMPARISON),
            comparison,
            ..plain
        }
    }

    #[inline]
    pub(crate) fn has(&self, filter_bit: u32) -> bool {
        self.filter.0 & filter_bit != 0
    }

    pub(crate) fn reduction(&self) -> Reduction {
        match self.filter.0 & MAXIMUM {
            MINIMUM => Reduction::Minimum,
            MAXIMUM => Reduction::Maximum,
            _ => Reduction::Average,
        }
    }

    /// Whether a reference value passes against a texel.
    pub(super) fn passes(&self, reference: f64, texel: f64) -> bool {
        match self.comparison {
            Comparison::LESS => reference < texel,
            Comparison::EQUAL => reference == texel,
            Comparison::LESS_EQUAL => reference <= texel,
            Comparison::GREATER => reference > texel,
            Comparison::NOT_EQUAL => reference != texel,
            Comparison::GREATER_EQUAL => reference >= texel,
            Comparison::ALWAYS => true,
            _ => false,
        }
    }

    /// Brings a texel's coordinate into `0..size` (7.18.9). None stands for the border.
    #[inline]
    pub(super) fn wrap(&self, axis: usize, coordinate: i64, size: u32) -> Option<u32> {
        let size = i64::from(size);
        let unmirrored = if coordinate < 0 {
            -coordinate - 1
        } else {
            coordinate
        };
        let inside = match self.address[axis] {
            _ if (0..size).contains(&coordinate) => coordinate,
            AddressMode::BORDER => return None,
            AddressMode::WRAP => coordinate.rem_euclid(size),
            AddressMode::MIRROR if unmirrored / size % 2 == 1 => size - 1 - unmirrored % size,
            AddressMode::MIRROR => unmirrored % size,
            AddressMode::MIRROR_ONCE => unmirrored.min(size - 1),
            _ => coordinate.clamp(0, size - 1),
        };
        Some(inside as u32)
    }

    /// Takes whole tiles off a coordinate from 0 to 1, which changes no result (7.18.6).
    #[inline]
    pub(super) fn reduce(&self, axis: usize, coordinate: f64) -> f64 {
        let reduced = match self.address[axis] {
            _ if (0.0..1.0).contains(&coordinate) => coordinate,
            AddressMode::WRAP => coordinate - libm::floor(coordinate),
            AddressMode::MIRROR => coordinate - 2.0 * libm::trunc(coordinate / 2.0),
            // Wider than the specification's 10, since a gather's offsets reach 32 texels.
            _ => coordinate.clamp(-64.0, 64.0),
        };
        if reduced.is_nan() { 0.0 } else { reduced }
    }
}
