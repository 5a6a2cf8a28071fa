//! What the table says of one operation.

use std::fmt;

use dxil_container::Version;

use super::{Class, Overloads, Stages, table};
use crate::{metadata::ShaderFlags, semantics::SignatureKind};

/// The first argument of a `dx.op.*` call. Its upper 16 bits select a table: 0 for the core
/// operations and `0x8000` for the experimental ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(pub u32);

impl Opcode {
    /// The operation with this opcode, unless it is from a newer compiler.
    #[inline]
    pub fn operation(self) -> Option<&'static Operation> {
        let (_, rows) = table::TABLES.iter().find(|(id, _)| *id == self.0 >> 16)?;
        rows.get(self.0 as usize & 0xffff)
    }

    /// What HLSL calls the value that the operation reads outside the signatures: a semantic such
    /// as `SV_GroupID`, or a call such as `WorldRayOrigin()`.
    pub fn system_value(self) -> Option<&'static str> {
        self.operation()?.system_value
    }

    /// Whether the opcode is outside the core table, and so may change its meaning.
    pub const fn is_experimental(self) -> bool {
        self.0 >> 16 != 0
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.operation() {
            Some(operation) => f.pad(operation.name),
            None => self.0.fmt(f),
        }
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Opcode({self})")
    }
}

/// One DXIL operation.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operation {
    /// Its number.
    pub opcode: Opcode,
    /// The name that the listing's comments give it.
    pub name: &'static str,
    /// What sort of work it does.
    pub category: Category,
    /// The function that it is called through, with the parameters and the memory attribute.
    pub class: &'static Class,
    /// What each overload may be; empty if the function's name has no suffix.
    pub overloads: &'static [Overloads],
    /// The least shader model that has it.
    pub shader_model: Version,
    /// Whether the linker can rewrite it for shader model 6.0.
    pub can_be_lowered: bool,
    /// The stages that may use it.
    pub stages: Stages,
    /// Whether it returns a screen-space derivative.
    pub is_derivative: bool,
    /// Whether it needs the neighbouring lanes of its quad for a gradient.
    pub is_gradient: bool,
    /// Whether it writes sampler feedback.
    pub is_feedback: bool,
    /// Whether it looks across the lanes of a wave.
    pub is_wave: bool,
    /// Whether its arguments must be the same in every lane. No operation asks this today.
    pub needs_uniform_inputs: bool,
    /// The statistics that a call adds to.
    pub counters: &'static [Counter],
    /// The shader flags, and so the features of the device, that any call needs.
    pub flags: ShaderFlags,
    /// The signature whose elements it reads or writes.
    pub signature: Option<SignatureKind>,
    system_value: Option<&'static str>,
}

impl Operation {
    /// Every operation, by opcode.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        table::TABLES.iter().flat_map(|(_, rows)| *rows)
    }

    pub(super) const fn new(
        opcode: Opcode,
        name: &'static str,
        category: Category,
        class: &'static Class,
        overloads: &'static [Overloads],
    ) -> Self {
        Self {
            opcode,
            name,
            category,
            class,
            overloads,
            shader_model: Version::new(6, 0),
            can_be_lowered: false,
            stages: Stages::ALL,
            is_derivative: false,
            is_gradient: false,
            is_feedback: false,
            is_wave: false,
            needs_uniform_inputs: false,
            counters: &[],
            flags: ShaderFlags::EMPTY,
            signature: None,
            system_value: None,
        }
    }

    pub(super) const fn since(self, major: u32, minor: u32) -> Self {
        Self {
            shader_model: Version::new(major, minor),
            ..self
        }
    }

    pub(super) const fn lowered(self) -> Self {
        Self {
            can_be_lowered: true,
            ..self
        }
    }

    pub(super) const fn only(self, stages: u32) -> Self {
        Self {
            stages: Stages(stages),
            ..self
        }
    }

    pub(super) const fn derivative(self) -> Self {
        Self {
            is_derivative: true,
            ..self
        }
    }

    pub(super) const fn gradient(self) -> Self {
        Self {
            is_gradient: true,
            ..self
        }
    }

    pub(super) const fn feedback(self) -> Self {
        Self {
            is_feedback: true,
            ..self.needs(ShaderFlags::SAMPLER_FEEDBACK)
        }
    }

    pub(super) const fn wave(self) -> Self {
        Self {
            is_wave: true,
            ..self.needs(ShaderFlags::WAVE_OPS)
        }
    }

    pub(super) const fn needs(self, flags: ShaderFlags) -> Self {
        Self {
            flags: ShaderFlags(self.flags.0 | flags.0),
            ..self
        }
    }

    pub(super) const fn accesses(self, signature: SignatureKind) -> Self {
        Self {
            signature: Some(signature),
            ..self
        }
    }

    pub(super) const fn gives(self, system_value: &'static str) -> Self {
        Self {
            system_value: Some(system_value),
            ..self
        }
    }

    pub(super) const fn counts(self, counters: &'static [Counter]) -> Self {
        Self { counters, ..self }
    }
}

macro_rules! named_enum {
    ($(#[$doc:meta])* $type:ident { $($(#[$about:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$about])* $variant,)*
        }

        impl $type {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The value's name in reports.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

named_enum! {
    /// What sort of work an operation does.
    Category {
        /// Floating-point arithmetic.
        Float = "float",
        /// Integer and bit arithmetic.
        Integer = "integer",
        /// Dot products.
        Dot = "dot",
        /// Conversion, packing and reinterpretation.
        Conversion = "conversion",
        /// Reading or writing a signature element.
        Signature = "signature",
        /// Reading a value that the system supplies outside the signatures.
        SystemValue = "system_value",
        /// Making or annotating a resource handle.
        Handle = "handle",
        /// Reading a cbuffer, buffer or texture without a sampler.
        Load = "load",
        /// Writing a buffer or texture.
        Store = "store",
        /// Atomic updates of a resource or its counter.
        Atomic = "atomic",
        /// Sampling a texture.
        Sample = "sample",
        /// Gathering four texels.
        Gather = "gather",
        /// Writing sampler feedback.
        Feedback = "feedback",
        /// Asking about a resource or the render target.
        Query = "query",
        /// Screen-space derivatives.
        Derivative = "derivative",
        /// Discarding a pixel.
        Discard = "discard",
        /// Barriers and fences.
        Barrier = "barrier",
        /// Work across a wave.
        Wave = "wave",
        /// Work across a quad.
        Quad = "quad",
        /// A geometry shader's output streams.
        Geometry = "geometry",
        /// Mesh and amplification shaders' payload and primitives.
        Mesh = "mesh",
        /// The ray tracing pipeline.
        RayTracing = "ray_tracing",
        /// Inline ray queries.
        RayQuery = "ray_query",
        /// Hit objects and thread reordering.
        Reordering = "reordering",
        /// Work graph nodes and their records.
        WorkGraph = "work_graph",
        /// Cooperative matrices and vectors.
        LinearAlgebra = "linear_algebra",
        /// Temporary registers, in code converted from Shader Model 5.
        Register = "register",
        /// Debugging and testing.
        Debug = "debug",
        /// An opcode that is set aside and has no meaning.
        Reserved = "reserved",
    }
}

named_enum! {
    /// A group of statistics, under its name in `dx.counters`.
    Counter {
        /// Floating-point arithmetic.
        Floats = "floats",
        /// Signed arithmetic.
        Ints = "ints",
        /// Unsigned arithmetic.
        Uints = "uints",
        /// Atomic operations.
        Atomic = "atomic",
        /// Barriers.
        Barrier = "barrier",
        /// Vertices emitted.
        GsEmit = "gs_emit",
        /// Strips cut.
        GsCut = "gs_cut",
        /// Signature elements read.
        SigLd = "sig_ld",
        /// Signature elements written.
        SigSt = "sig_st",
        /// Plain samples and gathers.
        TexNorm = "tex_norm",
        /// Samples with a bias.
        TexBias = "tex_bias",
        /// Samples and gathers with a comparison.
        TexCmp = "tex_cmp",
        /// Samples with explicit gradients.
        TexGrad = "tex_grad",
        /// Resource loads.
        TexLoad = "tex_load",
        /// Resource stores.
        TexStore = "tex_store",
    }
}

#[cfg(test)]
mod tests {
    use dxil_container::ShaderKind;

    use super::*;
    use crate::ops::OpType;

    #[test]
    fn every_row_stands_at_its_opcode() {
        for operation in Operation::all() {
            assert_eq!(operation.opcode.operation(), Some(operation));
        }
    }

    #[test]
    fn the_upper_half_selects_the_table() {
        assert_eq!(Opcode(1).to_string(), "TempRegStore");
        assert_eq!(Opcode(0x8000_0001).to_string(), "GetGroupWaveIndex");
        assert_eq!(Opcode(0x0001_0001).operation(), None);
        assert_eq!(Opcode(0xffff).to_string(), "65535");
    }

    #[test]
    fn an_operation_has_overloads_exactly_if_its_class_uses_one() {
        use OpType::*;
        for operation in Operation::all() {
            let class = operation.class;
            let mut types = class
                .parameters
                .iter()
                .map(|it| it.ty)
                .chain([class.result]);
            let generic =
                types.any(|ty| matches!(ty, T | I1PerLane | FourT | NineT | ResRet | CBufRet));
            assert_eq!(
                generic,
                !operation.overloads.is_empty(),
                "{}",
                operation.name
            );
        }
    }

    #[test]
    fn stages_are_a_set_of_kinds() {
        let stages = Opcode::LOAD_PATCH_CONSTANT.operation().unwrap().stages;
        assert!(stages.kinds().eq([ShaderKind::HULL, ShaderKind::DOMAIN]));
        assert!(!Stages::ALL.contains(ShaderKind(40)));
    }
}
