//! The shader stages in which an operation may be used.

use dxil_container::ShaderKind;

/// A set of shader kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stages(pub(super) u32);

impl Stages {
    /// Every kind.
    pub const ALL: Self = Self(0xffff);

    /// Whether the set has this kind. [`ShaderKind::LIBRARY`] stands for a function that is no
    /// entry point.
    pub const fn contains(self, kind: ShaderKind) -> bool {
        kind.0 < u32::BITS && self.0 >> kind.0 & 1 != 0
    }

    /// The kinds in the set.
    pub fn kinds(self) -> impl Iterator<Item = ShaderKind> {
        (0..u32::BITS)
            .map(ShaderKind)
            .filter(move |&kind| self.contains(kind))
    }

    /// The set as RDAT stores it: bit N stands for kind N.
    pub const fn bits(self) -> u32 {
        self.0
    }
}

/// The words in which the table states stages.
pub(super) mod notation {
    use dxil_container::ShaderKind;

    macro_rules! bits {
        ($($kind:ident)*) => { $(pub const $kind: u32 = 1 << ShaderKind::$kind.0;)* };
    }
    bits! {
        PIXEL VERTEX GEOMETRY HULL DOMAIN COMPUTE LIBRARY RAY_GENERATION INTERSECTION ANY_HIT
        CLOSEST_HIT MISS CALLABLE MESH AMPLIFICATION NODE
    }

    pub const GRAPHICS: u32 = VERTEX | HULL | DOMAIN | GEOMETRY | MESH | PIXEL;
    /// The stages that run as thread groups.
    pub const GROUPED: u32 = COMPUTE | MESH | AMPLIFICATION | NODE;
    /// The stages whose lanes can form quads.
    pub const WITH_QUADS: u32 = GROUPED | PIXEL | LIBRARY;
    /// The stages that may trace a ray.
    pub const TRACING: u32 = RAY_GENERATION | CLOSEST_HIT | MISS | LIBRARY;
    /// The stages of a hit group.
    pub const HIT: u32 = INTERSECTION | ANY_HIT | CLOSEST_HIT | LIBRARY;
    pub const RAY_TRACING: u32 = TRACING | HIT | CALLABLE;
}
