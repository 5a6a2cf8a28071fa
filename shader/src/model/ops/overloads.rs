//! The types that an operation may be overloaded on.

/// A set of kinds of type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TypeSet(pub(super) u16);

impl TypeSet {
    /// `half`.
    pub const F16: Self = Self(1);
    /// `float`.
    pub const F32: Self = Self(1 << 1);
    /// `double`.
    pub const F64: Self = Self(1 << 2);
    /// `i1`.
    pub const I1: Self = Self(1 << 3);
    /// `i8`.
    pub const I8: Self = Self(1 << 4);
    /// `i16`.
    pub const I16: Self = Self(1 << 5);
    /// `i32`.
    pub const I32: Self = Self(1 << 6);
    /// `i64`.
    pub const I64: Self = Self(1 << 7);
    /// A pointer to a struct of the shader's own, such as a ray payload.
    pub const STRUCT: Self = Self(1 << 8);
    /// A named struct by value, such as a resource or a cooperative matrix.
    pub const OBJECT: Self = Self(1 << 9);

    const NAMES: [&str; 10] = [
        "f16", "f32", "f64", "i1", "i8", "i16", "i32", "i64", "struct", "object",
    ];

    /// Whether the two sets share a kind.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The name of each kind in the set. A scalar's is the suffix that it gives a function.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let numbered = Self::NAMES.into_iter().enumerate();
        numbered.filter_map(move |(bit, name)| (self.0 >> bit & 1 != 0).then_some(name))
    }
}

/// What one of an operation's overloads may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overloads {
    /// The types allowed on their own.
    pub types: TypeSet,
    /// The types allowed as a vector's element.
    pub vector_elements: TypeSet,
}

impl Overloads {
    /// From a row of the table, which has the elements of vectors in the upper half.
    pub(super) const fn from_bits(bits: u32) -> Self {
        Self {
            types: TypeSet(bits as u16),
            vector_elements: TypeSet((bits >> 16) as u16),
        }
    }
}

/// The words in which the table states overloads.
pub(super) mod notation {
    use super::TypeSet;

    pub const F16: u32 = TypeSet::F16.0 as u32;
    pub const F32: u32 = TypeSet::F32.0 as u32;
    pub const F64: u32 = TypeSet::F64.0 as u32;
    pub const I1: u32 = TypeSet::I1.0 as u32;
    pub const I8: u32 = TypeSet::I8.0 as u32;
    pub const I16: u32 = TypeSet::I16.0 as u32;
    pub const I32: u32 = TypeSet::I32.0 as u32;
    pub const I64: u32 = TypeSet::I64.0 as u32;
    pub const STRUCT: u32 = TypeSet::STRUCT.0 as u32;
    pub const OBJECT: u32 = TypeSet::OBJECT.0 as u32;

    pub const FLOATS: u32 = F16 | F32 | F64;
    pub const INTS: u32 = I16 | I32 | I64;
    pub const UP_TO_32: u32 = F16 | F32 | I16 | I32;
    pub const NUMBERS: u32 = FLOATS | INTS;
    pub const ANY_SCALAR: u32 = NUMBERS | I1 | I8;

    pub const fn vector(elements: u32) -> u32 {
        elements << 16
    }

    pub const fn or_vector(scalars: u32) -> u32 {
        scalars | vector(scalars)
    }
}
