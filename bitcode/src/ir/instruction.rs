//! Function bodies: values, instructions and blocks.

use super::{
    Attachment, AttributesId, BlockId, ConstantId, GlobalId, IdRange, InstructionId, List,
    LocationId, MetadataId, Text, TypeId, arena::index_by,
};
use dxil_base::open_enum;

/// An operand. Arguments, instructions and blocks are those of the function that uses them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// The address of a global variable, function or alias.
    Global(GlobalId),
    /// A constant.
    Constant(ConstantId),
    /// An argument, counted from 0.
    Argument(u32),
    /// An instruction's result.
    Instruction(InstructionId),
    /// A branch target, or where a phi's value comes from.
    Block(BlockId),
    /// Metadata passed to an intrinsic.
    Metadata(MetadataId),
    /// A literal index of `extractvalue` or `insertvalue`.
    Index(u32),
}

open_enum! {
    /// A binary operator, by its bitcode number. On floats `ADD`, `SUB`, `MUL`, `SDIV` and
    /// `SREM` are `fadd`, `fsub`, `fmul`, `fdiv` and `frem`.
    pub struct BinaryOp(u8) {
        ADD = 0 => "add",
        SUB = 1 => "sub",
        MUL = 2 => "mul",
        UDIV = 3 => "udiv",
        SDIV = 4 => "sdiv",
        UREM = 5 => "urem",
        SREM = 6 => "srem",
        SHL = 7 => "shl",
        LSHR = 8 => "lshr",
        ASHR = 9 => "ashr",
        AND = 10 => "and",
        OR = 11 => "or",
        XOR = 12 => "xor",
    }
}

impl BinaryOp {
    /// The operator's name on floats, if it applies to them.
    pub fn float_name(self) -> Option<&'static str> {
        match self {
            Self::ADD => Some("fadd"),
            Self::SUB => Some("fsub"),
            Self::MUL => Some("fmul"),
            Self::SDIV => Some("fdiv"),
            Self::SREM => Some("frem"),
            _ => None,
        }
    }
}

open_enum! {
    /// A conversion, by its bitcode number.
    pub struct CastOp(u8) {
        TRUNC = 0 => "trunc",
        ZEXT = 1 => "zext",
        SEXT = 2 => "sext",
        FP_TO_UI = 3 => "fptoui",
        FP_TO_SI = 4 => "fptosi",
        UI_TO_FP = 5 => "uitofp",
        SI_TO_FP = 6 => "sitofp",
        FP_TRUNC = 7 => "fptrunc",
        FP_EXT = 8 => "fpext",
        PTR_TO_INT = 9 => "ptrtoint",
        INT_TO_PTR = 10 => "inttoptr",
        BITCAST = 11 => "bitcast",
        ADDRSPACE_CAST = 12 => "addrspacecast",
    }
}

open_enum! {
    /// A comparison: those below 32 are of floats.
    pub struct Predicate(u8) {
        FLOAT_FALSE = 0 => "false",
        FLOAT_OEQ = 1 => "oeq",
        FLOAT_OGT = 2 => "ogt",
        FLOAT_OGE = 3 => "oge",
        FLOAT_OLT = 4 => "olt",
        FLOAT_OLE = 5 => "ole",
        FLOAT_ONE = 6 => "one",
        FLOAT_ORD = 7 => "ord",
        FLOAT_UNO = 8 => "uno",
        FLOAT_UEQ = 9 => "ueq",
        FLOAT_UGT = 10 => "ugt",
        FLOAT_UGE = 11 => "uge",
        FLOAT_ULT = 12 => "ult",
        FLOAT_ULE = 13 => "ule",
        FLOAT_UNE = 14 => "une",
        FLOAT_TRUE = 15 => "true",
        EQ = 32 => "eq",
        NE = 33 => "ne",
        UGT = 34 => "ugt",
        UGE = 35 => "uge",
        ULT = 36 => "ult",
        ULE = 37 => "ule",
        SGT = 38 => "sgt",
        SGE = 39 => "sge",
        SLT = 40 => "slt",
        SLE = 41 => "sle",
    }
}

open_enum! {
    /// What `atomicrmw` does.
    pub struct RmwOp(u8) {
        XCHG = 0 => "xchg",
        ADD = 1 => "add",
        SUB = 2 => "sub",
        AND = 3 => "and",
        NAND = 4 => "nand",
        OR = 5 => "or",
        XOR = 6 => "xor",
        MAX = 7 => "max",
        MIN = 8 => "min",
        UMAX = 9 => "umax",
        UMIN = 10 => "umin",
    }
}

open_enum! {
    /// An atomic ordering.
    pub struct Ordering(u8) {
        UNORDERED = 1 => "unordered",
        MONOTONIC = 2 => "monotonic",
        ACQUIRE = 3 => "acquire",
        RELEASE = 4 => "release",
        ACQ_REL = 5 => "acq_rel",
        SEQ_CST = 6 => "seq_cst",
    }
}

impl Ordering {
    /// The strongest ordering that a `cmpxchg` with this one may have when it fails.
    pub fn on_failure(self) -> Self {
        match self {
            Self::RELEASE => Self::MONOTONIC,
            Self::ACQ_REL => Self::ACQUIRE,
            other => other,
        }
    }
}

/// How an atomic operation synchronises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Atomic {
    /// The ordering.
    pub ordering: Ordering,
    /// Whether it synchronises only within its own thread.
    pub single_thread: bool,
}

/// An alignment as the file has it: log2 + 1, and 0 for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Alignment(pub u8);

impl Alignment {
    /// The alignment in bytes, if there is one.
    #[inline]
    pub fn bytes(self) -> Option<u64> {
        1u64.checked_shl(self.0.checked_sub(1)?.into())
    }
}

/// An operator's flags. What a bit means depends on the operator and on its operands' type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct OpFlags(pub u8);

impl OpFlags {
    /// `nuw`, on integer `add`, `sub`, `mul` and `shl`.
    pub const NO_UNSIGNED_WRAP: Self = Self(1);
    /// `nsw`, likewise.
    pub const NO_SIGNED_WRAP: Self = Self(2);
    /// `exact`, on integer division and right shifts.
    pub const EXACT: Self = Self(1);
    /// `fast`, on floats. It implies the four below.
    pub const FAST: Self = Self(1);
    /// `nnan`.
    pub const NO_NANS: Self = Self(2);
    /// `ninf`.
    pub const NO_INFINITIES: Self = Self(4);
    /// `nsz`.
    pub const NO_SIGNED_ZEROS: Self = Self(8);
    /// `arcp`.
    pub const ALLOW_RECIPROCAL: Self = Self(16);

    /// Whether a flag is set.
    #[inline]
    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }
}

/// Whether a call is in tail position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TailCall {
    /// A plain call.
    No,
    /// `tail`.
    Tail,
    /// `musttail`.
    MustTail,
}

/// What an instruction or constant expression does: all of it but its type and its operands,
/// which each variant lists. Operators and orderings in a module that was read all have names;
/// a predicate may have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "the fields are as in LLVM's language reference"
)]
pub enum Op {
    /// `[left, right]`.
    Binary { op: BinaryOp, flags: OpFlags },
    /// `[value]`.
    Cast(CastOp),
    /// `[left, right]`: `fcmp` if they are floats, else `icmp`.
    Compare {
        predicate: Predicate,
        flags: OpFlags,
    },
    /// `[condition, if true, if false]`.
    Select,
    /// `[pointer, index...]`.
    GetElementPtr { in_bounds: bool },
    /// `[vector, index]`.
    ExtractElement,
    /// `[vector, element, index]`.
    InsertElement,
    /// `[left, right, mask]`.
    ShuffleVector,
    /// `[aggregate, Index...]`.
    ExtractValue,
    /// `[aggregate, member, Index...]`.
    InsertValue,
    /// `[(value, Block)...]`.
    Phi,
    /// `[count]`. It allocates what its own type points to.
    Alloca {
        alignment: Alignment,
        in_alloca: bool,
    },
    /// `[pointer]`.
    Load {
        alignment: Alignment,
        volatile: bool,
        atomic: Option<Atomic>,
    },
    /// `[value, pointer]`.
    Store {
        alignment: Alignment,
        volatile: bool,
        atomic: Option<Atomic>,
    },
    /// `[pointer, expected, new]`. With `value_only`, the form from before LLVM 3.5, it yields
    /// the old value and not a pair; LLVM loads that as `cmpxchg` and `extractvalue`.
    CmpXchg {
        volatile: bool,
        weak: bool,
        atomic: Atomic,
        failure: Ordering,
        value_only: bool,
    },
    /// `[pointer, value]`.
    AtomicRmw {
        op: RmwOp,
        volatile: bool,
        atomic: Atomic,
    },
    /// `[]`.
    Fence(Atomic),
    /// `[argument..., callee]`.
    Call {
        attributes: Option<AttributesId>,
        calling_convention: u16,
        tail: TailCall,
    },
    /// `[list]`.
    VaArg,
    /// `[clause...]`: a filter if it is an array, else a catch.
    LandingPad { cleanup: bool },
    /// `[]` or `[value]`.
    Return,
    /// `[Block]` or `[condition, Block if true, Block if false]`.
    Branch,
    /// `[value, default Block, (constant, Block)...]`.
    Switch,
    /// `[address, Block...]`.
    IndirectBranch,
    /// `[argument..., callee, normal Block, unwind Block]`.
    Invoke {
        attributes: Option<AttributesId>,
        calling_convention: u16,
    },
    /// `[value]`.
    Resume,
    /// `[]`.
    Unreachable,
}

impl Op {
    /// Whether the instruction ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        use Op::*;
        matches!(
            self,
            Return | Branch | Switch | IndirectBranch | Invoke { .. } | Resume | Unreachable
        )
    }
}

/// An instruction.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// The type of its result; `void` if it has none.
    pub ty: TypeId,
    /// Its operands, as [`Op`] lists them.
    pub operands: List<Value>,
    /// The name of its result.
    pub name: Text,
    /// Its `!dbg` attachment.
    pub location: Option<LocationId>,
    /// Its other attachments, in file order.
    pub attachments: List<Attachment>,
}

impl Instruction {
    /// An instruction with no name, location or attachments.
    #[inline]
    pub fn new(op: Op, ty: TypeId, operands: List<Value>) -> Self {
        Self {
            op,
            ty,
            operands,
            name: Text::EMPTY,
            location: None,
            attachments: List::EMPTY,
        }
    }
}

/// A basic block.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Block {
    /// The label.
    pub name: Text,
    /// The instructions, of which the last is the terminator.
    pub instructions: IdRange<InstructionId>,
}

/// An argument of a function that has a body.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Argument {
    /// The type.
    pub ty: TypeId,
    /// The name.
    pub name: Text,
}

/// A permutation of the order in which LLVM holds a value's uses.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct UseListOrder {
    /// The value or block.
    pub value: Value,
    /// The new position of each use.
    pub positions: List<u64>,
}

/// The body of a function.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Body {
    /// The arguments.
    pub arguments: Vec<Argument>,
    /// The blocks, the entry first. Their ranges cover `instructions` in order.
    pub blocks: Vec<Block>,
    /// All the instructions, block after block.
    pub instructions: Vec<Instruction>,
    /// Metadata attached to the function itself.
    pub attachments: List<Attachment>,
    /// The use-list orders that the body records.
    pub use_lists: Vec<UseListOrder>,
    /// The constants that the body declares for itself.
    pub constants: IdRange<ConstantId>,
    /// The metadata that the body declares, which alone may hold its arguments and instructions.
    pub metadata: IdRange<MetadataId>,
}

index_by!(Body: InstructionId => instructions: Instruction, BlockId => blocks: Block);

impl Body {
    /// Every instruction with its id, in order.
    #[inline]
    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = (InstructionId, &Instruction)> + ExactSizeIterator {
        let numbered = self.instructions.iter().enumerate();
        numbered.map(|(index, instruction)| (InstructionId::new(index), instruction))
    }

    /// The id of every block, in order.
    pub fn block_ids(&self) -> IdRange<BlockId> {
        IdRange::new(0..self.blocks.len())
    }

    /// The instruction whose result a value is.
    #[inline]
    pub fn instruction(&self, value: Value) -> Option<&Instruction> {
        match value {
            Value::Instruction(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// The block that holds an instruction, by binary search.
    pub fn block_of(&self, instruction: InstructionId) -> BlockId {
        let ends_before = |block: &Block| block.instructions.indices().end <= instruction.index();
        BlockId::new(self.blocks.partition_point(ends_before))
    }

    /// The instruction that ends a block.
    #[inline]
    pub fn terminator(&self, block: BlockId) -> &Instruction {
        &self.instructions[self[block].instructions.indices().end - 1]
    }
}
