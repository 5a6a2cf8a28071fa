//! A sampler's keys, to and from its description.

use dxil_container::root_signature::{AddressMode, Comparison, Filter};
use serde::Deserialize;

use super::keys::Name;
use super::values::Real;
use crate::resource::sampler::{self as filter, Reduction, Sampler};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct SamplerKeys {
    pub name: Name,
    #[serde(default)]
    pub kind: SamplerKind,
    pub array_size: Option<u32>,
    pub min_filter: Option<FilterMode>,
    pub mag_filter: Option<FilterMode>,
    pub mip_filter: Option<FilterMode>,
    pub max_anisotropy: Option<u32>,
    pub reduction: Option<Reduction>,
    pub address: Option<Address>,
    pub address_u: Option<Address>,
    pub address_v: Option<Address>,
    pub address_w: Option<Address>,
    pub border_color: Option<[Real; 4]>,
    #[serde(rename = "MinLOD")]
    pub min_lod: Option<Real>,
    #[serde(rename = "MaxLOD")]
    pub max_lod: Option<Real>,
    #[serde(rename = "MipLODBias")]
    pub mip_lod_bias: Option<Real>,
    pub comparison_op: Option<ComparisonOp>,
    #[serde(default)]
    pub unnormalized: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(super) enum SamplerKind {
    #[default]
    Sampler,
    SamplerComparison,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) enum FilterMode {
    Nearest,
    Linear,
}

/// Declares the file's names for the constants of one of Direct3D's types.
macro_rules! names {
    ($name:ident for $type:ident { $($variant:ident = $constant:ident,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
        pub(super) enum $name {
            $($variant,)*
        }

        impl $name {
            fn of(value: $type) -> Option<Self> {
                match value {
                    $($type::$constant => Some(Self::$variant),)*
                    _ => None,
                }
            }

            fn value(self) -> $type {
                match self {
                    $(Self::$variant => $type::$constant,)*
                }
            }
        }
    };
}

names! { Address for AddressMode {
    Clamp = CLAMP,
    Repeat = WRAP,
    Mirror = MIRROR,
    Border = BORDER,
    MirrorOnce = MIRROR_ONCE,
}}

names! { ComparisonOp for Comparison {
    Never = NEVER,
    Less = LESS,
    Equal = EQUAL,
    LessEqual = LESS_EQUAL,
    Greater = GREATER,
    NotEqual = NOT_EQUAL,
    GreaterEqual = GREATER_EQUAL,
    Always = ALWAYS,
}}

impl SamplerKeys {
    /// The key that is wrong, and why.
    pub fn fault(&self) -> Option<(&'static str, &'static str)> {
        let compares = self.kind == SamplerKind::SamplerComparison;
        match self.comparison_op {
            None if compares => Some(("ComparisonOp", "a SamplerComparison needs one")),
            Some(op) if !compares && op != ComparisonOp::Never => {
                Some(("ComparisonOp", "it needs Kind: SamplerComparison"))
            }
            _ if compares && self.reduction.is_some() => {
                Some(("Reduction", "a SamplerComparison has none"))
            }
            _ => None,
        }
    }

    pub fn sampler(&self) -> Sampler {
        let usual = Sampler::default();
        let reduction = self.reduction.unwrap_or_default();
        let bits = [
            (
                self.min_filter != Some(FilterMode::Nearest),
                filter::MIN_LINEAR,
            ),
            (
                self.mag_filter != Some(FilterMode::Nearest),
                filter::MAG_LINEAR,
            ),
            (
                self.mip_filter == Some(FilterMode::Linear),
                filter::MIP_LINEAR,
            ),
            (self.max_anisotropy.is_some(), filter::ANISOTROPIC),
            (
                self.kind == SamplerKind::SamplerComparison,
                filter::COMPARISON,
            ),
            (reduction == Reduction::Minimum, filter::MINIMUM),
            (reduction == Reduction::Maximum, filter::MAXIMUM),
        ];
        let set = bits.into_iter().filter(|(is_set, _)| *is_set);
        let real = |key: Option<Real>, usual| key.map_or(usual, |real| real.0 as f32);
        Sampler {
            filter: Filter(set.fold(0, |filter, (_, bit)| filter | bit)),
            address: [self.address_u, self.address_v, self.address_w]
                .map(|axis| axis.or(self.address).unwrap_or(Address::Clamp).value()),
            mip_lod_bias: real(self.mip_lod_bias, usual.mip_lod_bias),
            max_anisotropy: self.max_anisotropy.unwrap_or(usual.max_anisotropy),
            comparison: self.comparison_op.unwrap_or(ComparisonOp::Never).value(),
            border: (self.border_color).map_or(usual.border, |it| it.map(|real| real.0 as f32)),
            min_lod: real(self.min_lod, usual.min_lod),
            max_lod: real(self.max_lod, usual.max_lod),
            is_unnormalised: self.unnormalized,
        }
    }

    /// The keys that give a sampler which filters as this one does.
    pub fn of(name: Name, sampler: &Sampler) -> Self {
        let usual = Sampler::default();
        let mode = |bit| match sampler.has(bit) {
            true => Some(FilterMode::Linear),
            false => Some(FilterMode::Nearest),
        };
        let real = |value: f32, usual| (value != usual).then_some(Real(value.into()));
        let [address, v, w] = sampler.address.map(Address::of);
        let compares = sampler.filter.is_comparison();
        let comparison = ComparisonOp::of(sampler.comparison).unwrap_or(ComparisonOp::Never);
        Self {
            name,
            kind: match compares {
                true => SamplerKind::SamplerComparison,
                false => SamplerKind::Sampler,
            },
            array_size: None,
            min_filter: mode(filter::MIN_LINEAR),
            mag_filter: mode(filter::MAG_LINEAR),
            mip_filter: mode(filter::MIP_LINEAR),
            max_anisotropy: (sampler.has(filter::ANISOTROPIC)).then_some(sampler.max_anisotropy),
            reduction: Some(sampler.reduction()).filter(|it| *it != Reduction::Average),
            address,
            address_u: None,
            address_v: v.filter(|_| v != address),
            address_w: w.filter(|_| w != address),
            border_color: (sampler.border != usual.border)
                .then(|| sampler.border.map(|value| Real(value.into()))),
            min_lod: real(sampler.min_lod, usual.min_lod),
            max_lod: real(sampler.max_lod, usual.max_lod),
            mip_lod_bias: real(sampler.mip_lod_bias, usual.mip_lod_bias),
            comparison_op: compares.then_some(comparison),
            unnormalized: sampler.is_unnormalised,
        }
    }
}
