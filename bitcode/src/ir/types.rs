//! Types.

use super::{Module, Text, TypeId};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// A type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "the fields are as in LLVM's language reference"
)]
pub enum Type {
    /// `void`.
    Void,
    /// `half`.
    Half,
    /// `float`.
    Float,
    /// `double`.
    Double,
    /// `x86_fp80`.
    X86Fp80,
    /// `fp128`.
    Fp128,
    /// `ppc_fp128`.
    PpcFp128,
    /// `label`.
    Label,
    /// `metadata`.
    Metadata,
    /// `x86_mmx`.
    X86Mmx,
    /// `i32` and the like.
    Integer { bits: u32 },
    /// `T addrspace(N)*`.
    Pointer { pointee: TypeId, address_space: u32 },
    /// `[N x T]`.
    Array { len: u64, element: TypeId },
    /// `<N x T>`.
    Vector { len: u32, element: TypeId },
    /// `R (P, ...)`.
    Function {
        result: TypeId,
        parameters: Box<[TypeId]>,
        variadic: bool,
    },
    /// A struct. With no name it is a literal, `{ T, U }`; with the empty name it is numbered.
    Struct {
        name: Option<Text>,
        members: Box<[TypeId]>,
        packed: bool,
    },
    /// A named struct without a body.
    Opaque { name: Text },
}

impl Type {
    /// Whether this is one of the scalar floating-point types.
    #[inline]
    pub fn is_float(&self) -> bool {
        use Type::*;
        matches!(self, Half | Float | Double | X86Fp80 | Fp128 | PpcFp128)
    }

    /// The width of a scalar integer type.
    #[inline]
    pub fn integer_bits(&self) -> Option<u32> {
        match *self {
            Self::Integer { bits } => Some(bits),
            _ => None,
        }
    }

    /// The width of a scalar integer or floating-point type.
    pub fn scalar_bits(&self) -> Option<u32> {
        match *self {
            Self::Half => Some(16),
            Self::Float => Some(32),
            Self::Double | Self::X86Mmx => Some(64),
            Self::X86Fp80 => Some(80),
            Self::Fp128 | Self::PpcFp128 => Some(128),
            _ => self.integer_bits(),
        }
    }

    /// What a pointer points to.
    #[inline]
    pub fn pointee(&self) -> Option<TypeId> {
        match *self {
            Self::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    /// A pointer's address space.
    #[inline]
    pub fn address_space(&self) -> Option<u32> {
        match *self {
            Self::Pointer { address_space, .. } => Some(address_space),
            _ => None,
        }
    }

    /// A struct's members; none for any other type.
    #[inline]
    pub fn members(&self) -> &[TypeId] {
        match self {
            Self::Struct { members, .. } => members,
            _ => &[],
        }
    }

    /// A function type's parameters; none for any other type.
    #[inline]
    pub fn parameters(&self) -> &[TypeId] {
        match self {
            Self::Function { parameters, .. } => parameters,
            _ => &[],
        }
    }

    /// What a function type returns.
    #[inline]
    pub fn result(&self) -> Option<TypeId> {
        match *self {
            Self::Function { result, .. } => Some(result),
            _ => None,
        }
    }

    /// The name of a struct that is not a literal.
    #[inline]
    pub fn name(&self) -> Option<Text> {
        match *self {
            Self::Struct { name, .. } => name,
            Self::Opaque { name } => Some(name),
            _ => None,
        }
    }

    /// How many members or elements a struct, array or vector has.
    pub fn element_count(&self) -> Option<u64> {
        match *self {
            Self::Array { len, .. } => Some(len),
            Self::Vector { len, .. } => Some(len.into()),
            Self::Struct { ref members, .. } => Some(members.len() as u64),
            _ => None,
        }
    }

    /// The type at `index` of a struct, or at any index of an array or vector.
    pub fn element(&self, index: u64) -> Option<TypeId> {
        match *self {
            Self::Array { element, .. } | Self::Vector { element, .. } => Some(element),
            _ => self.members().get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// The types that this one is made of, in LLVM's order: a result before its parameters.
    pub fn subtypes(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        let first = match *self {
            Self::Pointer { pointee: first, .. }
            | Self::Array { element: first, .. }
            | Self::Vector { element: first, .. }
            | Self::Function { result: first, .. } => Some(first),
            _ => None,
        };
        let rest = self.parameters().iter().chain(self.members());
        first.into_iter().chain(rest.copied())
    }

    /// As [`subtypes`](Self::subtypes), to change.
    pub(crate) fn subtypes_mut(&mut self) -> impl Iterator<Item = &mut TypeId> {
        let (first, rest): (_, &mut [TypeId]) = match self {
            Self::Pointer { pointee: first, .. }
            | Self::Array { element: first, .. }
            | Self::Vector { element: first, .. } => (Some(first), &mut []),
            Self::Function {
                result, parameters, ..
            } => (Some(result), parameters),
            Self::Struct { members, .. } => (None, members),
            _ => (None, &mut []),
        };
        first.into_iter().chain(rest)
    }
}

/// The types that every module has an id for, whether or not its file lists them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is the type that it names")]
pub struct CommonTypes {
    pub void: TypeId,
    pub label: TypeId,
    pub metadata: TypeId,
    pub i1: TypeId,
    pub i32: TypeId,
}

impl Module {
    /// Every type. Those that the file lists come first, then those that it only implies.
    #[inline]
    pub fn types(&self) -> &[Type] {
        &self.types
    }

    /// The id of an integer, pointer or other structural type, if the module has that type.
    pub fn find_type(&self, ty: &Type) -> Option<TypeId> {
        let hash = FxBuildHasher.hash_one(ty);
        self.type_ids.find(hash, |&id| self[id] == *ty).copied()
    }

    /// The id of a type, which is added if it is new. A named struct is always new.
    pub fn add_type(&mut self, ty: Type) -> TypeId {
        self.find_type(&ty).unwrap_or_else(|| self.list_type(ty))
    }

    /// Appends a type, new or not, and gives the id of the first that equals it.
    pub(crate) fn list_type(&mut self, ty: Type) -> TypeId {
        let (types, mut first) = (&self.types, TypeId::new(self.types.len()));
        if ty.name().is_none() {
            let is_equal = |id: &TypeId| types[id.index()] == ty;
            let rehash = |id: &TypeId| FxBuildHasher.hash_one(&types[id.index()]);
            let entry = (self.type_ids).entry(FxBuildHasher.hash_one(&ty), is_equal, rehash);
            first = *entry.or_insert(first).get();
        }
        self.types.push(ty);
        first
    }

    /// The name of a named struct; empty for any other type.
    #[inline]
    pub fn struct_name(&self, ty: TypeId) -> &[u8] {
        &self[self[ty].name().unwrap_or_default()]
    }

    /// A vector's element type, or any other type itself.
    #[inline]
    pub fn scalar_type(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            Type::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// `element`, or a vector of it as long as `shape` if that is a vector.
    #[inline]
    pub(crate) fn shaped_like(&mut self, shape: TypeId, element: TypeId) -> TypeId {
        match self[shape] {
            Type::Vector { len, .. } => self.add_type(Type::Vector { len, element }),
            _ => element,
        }
    }

    /// The type inside any number of arrays.
    pub fn without_arrays(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array { element, .. } = self[ty] {
            ty = element;
        }
        ty
    }

    pub(crate) fn add_common_types(&mut self) {
        self.common = CommonTypes {
            void: self.add_type(Type::Void),
            label: self.add_type(Type::Label),
            metadata: self.add_type(Type::Metadata),
            i1: self.add_type(Type::Integer { bits: 1 }),
            i32: self.add_type(Type::Integer { bits: 32 }),
        };
    }
}

impl std::ops::Index<TypeId> for Module {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.types[id.index()]
    }
}
