//! A shader as the machine runs it: one flat list of instructions on scalars in registers.
//!
//! Calls are inlined, and every jump goes forward but a loop's one [`Action::Repeat`], which stands
//! at its end. Lanes that part wait at their targets, and those furthest behind run first. So they
//! meet again just where the structure of the code says.

use crate::arithmetic::{Denormals, Function, Scalar};
use crate::machine::Kernel;
use crate::resource::{Semantic, Slot};
use dxil_bitcode::ir::{BlockId, GlobalId, InstructionId};
use dxil_shader::metadata::ResourceType;
use std::ops::Range;

/// 32 bits for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Register(pub u32);

impl Register {
    pub const ZERO: Self = Self(0);
    /// It holds zero, and counts as undefined.
    pub const UNDEF: Self = Self(1);
    /// It takes the results that nothing reads.
    pub const UNUSED: Self = Self(2);
    /// How many there are of those above.
    pub const RESERVED: u32 = 3;

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where one scalar is, zero-extended. `high` is [`Register::ZERO`] for up to 32 bits.
///
/// A pointer is a byte offset and a position in [`Code::variables`]. A handle is a register or
/// heap index and a position in [`Code::ranges`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Component {
    pub low: Register,
    pub high: Register,
}

impl Component {
    pub const ZERO: Self = Self::narrow(Register::ZERO);
    pub const UNDEF: Self = Self::narrow(Register::UNDEF);
    pub const UNUSED: Self = Self::narrow(Register::UNUSED);

    pub const fn narrow(low: Register) -> Self {
        let high = Register::ZERO;
        Self { low, high }
    }

    pub fn registers(self) -> [Register; 2] {
        [self.low, self.high]
    }
}

/// A position in [`Code::instructions`].
pub(crate) type Address = u32;

/// What an instruction does. Each variant lists its inputs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    /// The function's operands. With `is_fast`, the compiler took them and the result to be finite,
    /// or a signed integer not to overflow.
    Compute {
        function: Function,
        is_fast: bool,
    },
    /// A common [`Self::Compute`], for many lanes at once.
    Kernel(Kernel),
    /// `[condition]`: lanes where it is `when` go to `target`, and the others go on.
    Branch {
        when: bool,
        target: Address,
    },
    Jump {
        target: Address,
    },
    Repeat {
        target: Address,
    },
    /// Lanes that get here meet undefined behaviour.
    Unreachable,
    End,
    Identify(Identity),
    Barrier(Barrier),
    /// `[pointer]`.
    Load(Scalar),
    /// `[pointer, value]`.
    Store(Scalar),
    /// `[pointer, value, expected]`.
    Atomic(Update),
    /// `[handle, ...]`.
    Access(Access),
    /// An [`Access::Load`] whose inputs are all constants, so that one lane can do it for all.
    UniformLoad(Scalar),
    /// `[handle, sampler, ...]`, as [`Sampling`] lists them.
    Sample(Sampling),
    Wave(Wave),
    /// `[value, position]`: the value in the lane of the quad at `own position & keep ^ position`.
    /// With `is_whole`, every lane has the value, active or not.
    Quad {
        keep: u8,
        is_whole: bool,
    },
    /// `[row]`: that of the lane, or of the one at a position in its quad.
    Input {
        element: Element,
        position: Option<u8>,
    },
    /// `[row, value]`.
    Output(Element),
    /// `[condition]`.
    Discard,
    /// The components of the origin's value, for a trace. Their types are in [`Code::shown`].
    Show(u32),
    /// The start of a block in [`Code::blocks`], for coverage.
    Reach(u32),
}

impl Action {
    pub fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Self::Branch { target, .. } | Self::Jump { target } | Self::Repeat { target } => {
                Some(target)
            }
            _ => None,
        }
    }

    pub fn target(mut self) -> Option<Address> {
        self.target_mut().copied()
    }

    /// Whether it does nothing but give its outputs.
    pub fn is_pure(self) -> bool {
        use Action::*;
        match self {
            Access(access) => !access.writes(),
            Compute { .. } | Identify(_) | Load(_) | Sample(_) => true,
            Wave(_) | Quad { .. } | Input { .. } => true,
            _ => false,
        }
    }
}

/// What a thread can ask about itself.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Identity {
    Thread(u8),
    Group(u8),
    ThreadInGroup(u8),
    FlatThreadInGroup,
    Lane,
    LaneCount,
    IsHelper,
}

/// Whether a barrier waits for the whole group, and which memory it orders.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Barrier {
    pub waits: bool,
    pub orders_groupshared: bool,
    pub orders_resources: bool,
}

/// An atomic operation.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Update {
    Combine(Function),
    Exchange(Scalar),
    CompareExchange(Scalar),
}

impl Update {
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Combine(function) => function.operand,
            Self::Exchange(scalar) | Self::CompareExchange(scalar) => scalar,
        }
    }

    #[inline]
    pub fn apply(self, old: u64, value: u64, expected: u64) -> u64 {
        match self {
            Self::Combine(function) => function.apply([old, value, 0, 0], Denormals::Preserve),
            Self::CompareExchange(_) if old != expected => old,
            Self::Exchange(_) | Self::CompareExchange(_) => value,
        }
    }
}

/// A use of a resource without a sampler. The inputs follow the handle. In a buffer, `x` is the
/// element, row or byte, and `y` a byte offset from there.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Access {
    /// `[x, y, z, mip or sample, three offsets]`.
    Load(Scalar),
    /// `[x, y, z, sample, value...]`.
    Store(Scalar),
    /// `[x, y, z, value, expected]`.
    Atomic(Update),
    /// `[increment]`.
    Count,
    /// `[mip]`.
    Dimensions,
    /// `[sample]`.
    SamplePosition,
}

impl Access {
    pub fn writes(self) -> bool {
        matches!(self, Self::Store(_) | Self::Atomic(_) | Self::Count)
    }
}

/// A use of a texture with a sampler. After the two handles come
/// `[four coordinates, three offsets, level or bias, clamp, compared, three ddx, three ddy]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    pub result: Sampled,
    pub scalar: Scalar,
    pub has_gradients: bool,
    pub has_clamp: bool,
    pub compares: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Sampled {
    Filtered,
    Gathered { channel: u8 },
    GatheredRaw,
    LevelOfDetail { is_clamped: bool },
}

/// An operation across the active lanes of a wave.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Wave {
    IsFirst,
    /// `[condition]`.
    Ballot,
    /// `[value...]`.
    Match,
    /// `[value]`.
    ReadFirst,
    /// `[value, lane]`.
    ReadAt,
    /// `[value]`.
    Reduce(Function),
    /// `[value, identity]`, and then four words of a mask unless all lanes take part.
    Prefix(Function),
}

/// A column of a signature's element.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    /// The position of its first row in [`Code::inputs`] or [`Code::outputs`].
    pub first_row: u32,
    pub rows: u32,
    pub column: u8,
    pub scalar: Scalar,
    pub is_signed: bool,
}

/// A row of the input signature, or a system value that an operation gives.
#[derive(Clone, Debug)]
pub(crate) struct InputRow {
    pub semantic: Semantic,
    pub is_read: bool,
    /// What it is if it is not given. Only a system value need not be.
    pub default: Option<f64>,
}

/// An instruction of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    pub function: GlobalId,
    pub instruction: InstructionId,
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub action: Action,
    /// Positions in [`Code::components`].
    pub inputs: Range<u32>,
    pub outputs: Range<u32>,
    /// Whether inactive lanes may still need what its outputs hold.
    pub is_masked: bool,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    Local,
    Groupshared,
    Constant,
}

/// A global variable or an `alloca`.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub declaration: Option<Declaration>,
    pub space: Space,
    /// Where it is in the [`Image`] of its space.
    pub start: u32,
    pub size: u32,
    /// The bytes in each element of an array; 0 for anything else.
    pub element_size: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Declaration {
    Global(GlobalId),
    Instruction(Origin),
}

/// The first contents of a space.
#[derive(Clone, Debug, Default)]
pub(crate) struct Image {
    pub bytes: Vec<u8>,
    pub is_initialised: Vec<bool>,
}

/// The descriptors that a handle chooses among.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DescriptorRange {
    /// The first of them.
    pub first: Slot,
    /// The position of the shader's resource, unless they are a heap.
    pub resource: Option<usize>,
    /// How many there are; `u32::MAX` if there is no bound.
    pub size: u32,
    pub ty: Option<ResourceType>,
    pub is_non_uniform: bool,
}

impl DescriptorRange {
    /// The index that a handle holds for the first descriptor.
    pub fn first_index(&self) -> u32 {
        match self.first {
            Slot::Register { register, .. } => register,
            Slot::ResourceHeap(index) | Slot::SamplerHeap(index) => index,
        }
    }

    pub fn slot(&self, index: u32) -> Slot {
        match self.first {
            Slot::Register { class, space, .. } => Slot::register(class, index, space),
            Slot::ResourceHeap(_) => Slot::ResourceHeap(index),
            Slot::SamplerHeap(_) => Slot::SamplerHeap(index),
        }
    }
}

/// A lowered entry point.
#[derive(Debug, Default)]
pub(crate) struct Code {
    /// The last is the only [`Action::End`].
    pub instructions: Vec<Instruction>,
    pub components: Vec<Component>,
    pub register_count: usize,
    pub constants: Vec<(Register, u32)>,
    /// The first is where null and undefined pointers point, and has no bytes.
    pub variables: Vec<Variable>,
    /// By [`Space`].
    pub images: [Image; 3],
    /// Position 0 stands for an undefined handle, so a handle holds one more than its position.
    pub ranges: Vec<DescriptorRange>,
    pub inputs: Vec<InputRow>,
    pub outputs: Vec<Semantic>,
    pub blocks: Vec<(GlobalId, BlockId)>,
    pub shown: Vec<Vec<Scalar>>,
    pub denormals: Denormals,
    /// Whether a thread can wait for what another does: it has groupshared memory, barriers,
    /// atomics or coherent resources.
    pub threads_communicate: bool,
    /// Whether a thread of another group can, through atomics on resources or coherent ones.
    pub groups_communicate: bool,
    pub uses_waves: bool,
    pub uses_quads: bool,
    pub waves_include_helpers: bool,
}

impl Code {
    #[inline]
    pub fn inputs_of(&self, instruction: &Instruction) -> &[Component] {
        &self.components[instruction.inputs.start as usize..instruction.inputs.end as usize]
    }

    #[inline]
    pub fn outputs_of(&self, instruction: &Instruction) -> &[Component] {
        &self.components[instruction.outputs.start as usize..instruction.outputs.end as usize]
    }

    /// The inputs and the outputs.
    pub fn operands_of(&self, instruction: &Instruction) -> impl Iterator<Item = &Component> {
        self.inputs_of(instruction)
            .iter()
            .chain(self.outputs_of(instruction))
    }

    /// Whether all lanes have it for good. It holds once registers are shared, when the constants
    /// come first.
    pub fn is_constant(&self, component: Component) -> bool {
        let last = self.constants.last().map_or(Register::UNDEF, |last| last.0);
        component.low <= last && component.high <= last
    }

    pub fn end(&self) -> Address {
        self.instructions.len() as Address - 1
    }

    /// The range that the high half of a handle names.
    pub fn range(&self, number: u32) -> Option<&DescriptorRange> {
        self.ranges.get((number as usize).checked_sub(1)?)
    }

    #[inline]
    pub fn image(&self, space: Space) -> &Image {
        &self.images[space as usize]
    }
}
