//! The function that a group of operations shares: its name, parameters and result.

use dxil_bitcode::ir::{AttributeKind, AttributesId, Module};

use super::{classes::ClassId, typed::SharedSpans};

/// A `dx.op.*` function, before its overload is chosen.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class {
    /// What stands between `dx.op.` and the overload in the function's name.
    pub name: &'static str,
    /// The attribute that the function has beside `nounwind`.
    pub memory: Memory,
    /// The parameters that follow the opcode.
    pub parameters: &'static [Parameter],
    /// What the function returns.
    pub result: OpType,
    pub(super) id: ClassId,
    pub(super) shared: SharedSpans,
}

impl Class {
    /// Where a call has the argument for this parameter. The opcode is at 0.
    #[inline]
    pub fn position(&self, name: &str) -> Option<usize> {
        let index = self.parameters.iter().position(|it| it.name == name)?;
        Some(index + 1)
    }

    /// Adds the attributes of the class's functions to a module.
    pub(crate) fn add_attributes(&self, module: &mut Module) -> AttributesId {
        let memory = match self.memory {
            Memory::Any => None,
            Memory::ReadNone => Some(AttributeKind::READ_NONE),
            Memory::ReadOnly => Some(AttributeKind::READ_ONLY),
            Memory::ArgMemOnly => Some(AttributeKind::ARG_MEM_ONLY),
            Memory::NoDuplicate => Some(AttributeKind::NO_DUPLICATE),
            Memory::NoReturn => Some(AttributeKind::NO_RETURN),
        };
        module.add_function_flags(memory.into_iter().chain([AttributeKind::NO_UNWIND]))
    }
}

/// What a function may do to memory, or to the flow of control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Memory {
    /// No attribute: it may read and write.
    Any,
    /// `readnone`.
    ReadNone,
    /// `readonly`.
    ReadOnly,
    /// `argmemonly`.
    ArgMemOnly,
    /// `noduplicate`.
    NoDuplicate,
    /// `noreturn`.
    NoReturn,
}

/// One parameter of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// The name that the listing's comments give it.
    pub name: &'static str,
    /// Its type.
    pub ty: OpType,
    /// Whether the argument must be a constant.
    pub is_constant: bool,
    /// The names of its values, if it selects among a few.
    pub enumeration: Option<&'static Enumeration>,
    /// The largest value that it may have.
    pub max: Option<u32>,
    /// The method of the class's view that gives it, alone or in a group.
    accessor: &'static str,
}

impl Parameter {
    pub(super) const fn new(name: &'static str, ty: OpType) -> Self {
        Self {
            name,
            ty,
            is_constant: false,
            enumeration: None,
            max: None,
            accessor: name,
        }
    }

    pub(super) const fn constant(mut self) -> Self {
        self.is_constant = true;
        self
    }

    pub(super) const fn one_of(mut self, values: &'static Enumeration) -> Self {
        self.enumeration = Some(values);
        self.constant()
    }

    pub(super) const fn at_most(mut self, max: u32) -> Self {
        self.max = Some(max);
        self
    }
}

/// The parameters that one accessor gives, as the table writes them.
pub(super) struct Group {
    pub(super) parameter: Parameter,
    /// DXC's names. There are none if the only one is the accessor's.
    pub(super) names: &'static [&'static str],
}

impl Group {
    const fn len(&self) -> usize {
        if self.names.is_empty() {
            1
        } else {
            self.names.len()
        }
    }

    pub(super) const fn count(groups: &[Self]) -> usize {
        match groups {
            [first, rest @ ..] => first.len() + Self::count(rest),
            [] => 0,
        }
    }

    pub(super) const fn flatten<const COUNT: usize>(mut groups: &[Self]) -> [Parameter; COUNT] {
        let mut parameters = [Parameter::new("", OpType::Void); COUNT];
        let mut next = 0;
        while let [group, rest @ ..] = groups {
            let mut member = 0;
            while member < group.len() {
                parameters[next] = group.parameter;
                if member < group.names.len() {
                    parameters[next].name = group.names[member];
                }
                (next, member) = (next + 1, member + 1);
            }
            groups = rest;
        }
        parameters
    }
}

/// Neighbouring parameters of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    start: u8,
    len: u8,
}

impl Span {
    pub(super) const EMPTY: Self = Self { start: 0, len: 0 };

    pub(super) const fn whole(parameters: &[Parameter]) -> Self {
        Self {
            start: 0,
            len: parameters.len() as u8,
        }
    }

    /// The parameters that an accessor gives. It runs at compile time.
    pub(super) const fn of(accessor: &str, parameters: &[Parameter]) -> Self {
        let (mut span, mut index) = (Self::EMPTY, parameters.len());
        while index > 0 {
            index -= 1;
            if parameters[index].accessor.eq_ignore_ascii_case(accessor) {
                span = Self {
                    start: index as u8,
                    len: span.len + 1,
                };
            }
        }
        span
    }

    #[inline]
    pub(super) fn indices(self) -> std::ops::Range<usize> {
        usize::from(self.start)..usize::from(self.start + self.len)
    }
}

/// The values that a parameter selects among.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Enumeration {
    /// The name that the DXIL specification gives it.
    pub name: &'static str,
    /// The name of each value, from 0.
    pub values: &'static [&'static str],
}

/// The type of a parameter or result. `T` is the overload; `T1` to `T3` are further ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OpType {
    /// `void`.
    Void,
    /// `i1`.
    I1,
    /// `i8`.
    I8,
    /// `i16`.
    I16,
    /// `i32`.
    I32,
    /// `i64`.
    I64,
    /// `half`.
    F16,
    /// `float`.
    F32,
    /// `double`.
    F64,
    /// `float*`.
    F32Pointer,
    /// `<2 x i32>`.
    I32Pair,
    /// The first overload.
    T,
    /// The second overload.
    T1,
    /// The third overload.
    T2,
    /// The fourth overload.
    T3,
    /// A pointer to `T1` in groupshared memory.
    SharedT1,
    /// The element of the vector `T`.
    ElementOfT,
    /// `i1`, or a vector of them as long as the vector `T`.
    I1PerLane,
    /// `i32`, or a vector of them as long as the vector `T`.
    I32PerLane,
    /// `%dx.types.fouri32` or `%dx.types.fouri16`, as `T` is.
    FourT,
    /// `<9 x T>`.
    NineT,
    /// `%dx.types.ResRet.T`: the values read from a resource, and a status.
    ResRet,
    /// `%dx.types.CBufRet.T`: one row of a cbuffer.
    CBufRet,
    /// `%dx.types.Handle`.
    Handle,
    /// `%dx.types.NodeHandle`.
    NodeHandle,
    /// `%dx.types.NodeRecordHandle`.
    NodeRecordHandle,
    /// `%dx.types.HitObject`.
    HitObject,
    /// `%dx.types.ResourceProperties`.
    ResourceProperties,
    /// `%dx.types.ResBind`.
    ResBind,
    /// `%dx.types.NodeInfo`.
    NodeInfo,
    /// `%dx.types.NodeRecordInfo`.
    NodeRecordInfo,
    /// `%dx.types.Dimensions`.
    Dimensions,
    /// `%dx.types.SamplePos`.
    SamplePos,
    /// `%dx.types.i32c`.
    I32WithCarry,
    /// `%dx.types.twoi32`.
    TwoI32,
    /// `%dx.types.fouri32`.
    FourI32,
    /// `%dx.types.splitdouble`.
    SplitDouble,
}

impl OpType {
    /// The name of the struct, for a type that is the same struct in every overload.
    pub const fn struct_name(self) -> Option<&'static str> {
        Some(match self {
            Self::Handle => "dx.types.Handle",
            Self::NodeHandle => "dx.types.NodeHandle",
            Self::NodeRecordHandle => "dx.types.NodeRecordHandle",
            Self::HitObject => "dx.types.HitObject",
            Self::ResourceProperties => "dx.types.ResourceProperties",
            Self::ResBind => "dx.types.ResBind",
            Self::NodeInfo => "dx.types.NodeInfo",
            Self::NodeRecordInfo => "dx.types.NodeRecordInfo",
            Self::Dimensions => "dx.types.Dimensions",
            Self::SamplePos => "dx.types.SamplePos",
            Self::I32WithCarry => "dx.types.i32c",
            Self::TwoI32 => "dx.types.twoi32",
            Self::FourI32 => "dx.types.fouri32",
            Self::SplitDouble => "dx.types.splitdouble",
            _ => return None,
        })
    }
}
