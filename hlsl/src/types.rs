//! The types of HLSL's values.

use crate::names::{Names, Symbol};
use dxil_base::text::Put;
use dxil_bitcode::ir::Type;
use dxil_container::ComponentType;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub class: Class,
    pub bits: u8,
}

impl Scalar {
    pub const BOOL: Self = Self::new(Class::Bool, 1);
    pub const INT: Self = Self::new(Class::Int, 32);
    pub const UINT: Self = Self::new(Class::Uint, 32);
    pub const HALF: Self = Self::new(Class::Float, 16);
    pub const FLOAT: Self = Self::new(Class::Float, 32);
    pub const DOUBLE: Self = Self::new(Class::Float, 64);

    pub const fn new(class: Class, bits: u8) -> Self {
        Self { class, bits }
    }

    /// LLVM's integers have no sign, and count as unsigned until their uses say otherwise.
    pub fn of_llvm(ty: &Type) -> Option<Self> {
        Some(match *ty {
            Type::Half => Self::HALF,
            Type::Float => Self::FLOAT,
            Type::Double => Self::DOUBLE,
            Type::Integer { bits: 1 } => Self::BOOL,
            Type::Integer {
                bits: bits @ (16 | 32 | 64),
            } => Self::new(Class::Uint, bits as u8),
            _ => return None,
        })
    }

    pub fn of_component(ty: ComponentType) -> Option<Self> {
        let class = match ty {
            ComponentType::I1 => Class::Bool,
            ComponentType::I16 | ComponentType::I32 | ComponentType::I64 => Class::Int,
            ComponentType::U16 | ComponentType::U32 | ComponentType::U64 => Class::Uint,
            ComponentType::PACKED_S8X32 | ComponentType::PACKED_U8X32 => Class::Uint,
            _ => Class::Float,
        };
        Some(Self::new(class, ty.bits()? as u8))
    }

    /// The scalar that reflection calls so.
    pub fn of_name(name: &str) -> Option<Self> {
        let classes = [Class::Float, Class::Uint, Class::Int].into_iter();
        let mut all = classes
            .flat_map(|class| [32, 16, 64].map(|bits| Self::new(class, bits)))
            .chain([Self::BOOL]);
        let is_packed = matches!(name, "int8_t4_packed" | "uint8_t4_packed");
        all.find(|scalar| scalar.name(true) == name || scalar.name(false) == name)
            .or(is_packed.then_some(Self::UINT))
    }

    pub fn is_integer(self) -> bool {
        matches!(self.class, Class::Int | Class::Uint)
    }

    pub fn is_float(self) -> bool {
        self.class == Class::Float
    }

    pub fn with_class(self, class: Class) -> Self {
        Self::new(class, self.bits)
    }

    /// Whether the two are one type in LLVM.
    pub fn is_like(self, other: Self) -> bool {
        self == other || self.bits == other.bits && self.is_integer() && other.is_integer()
    }

    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    pub fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.bits;
        (bits << unused) as i64 >> unused
    }

    pub fn sign_bit(self) -> u64 {
        1 << (self.bits - 1)
    }

    /// The number that a float of this type holds.
    pub fn float_value(self, bits: u64) -> f64 {
        match self.bits {
            16 => half::f16::from_bits(bits as u16).to_f64(),
            32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The bits of the float of this type that is nearest to a number.
    pub fn float_bits(self, value: f64) -> u64 {
        match self.bits {
            16 => half::f16::from_f64(value).to_bits().into(),
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    pub fn name(self, is_16_bit_native: bool) -> &'static str {
        match (self.class, self.bits, is_16_bit_native) {
            (Class::Bool, ..) => "bool",
            (Class::Int, 16, true) => "int16_t",
            (Class::Int, 16, false) => "min16int",
            (Class::Int, 64, _) => "int64_t",
            (Class::Int, ..) => "int",
            (Class::Uint, 16, true) => "uint16_t",
            (Class::Uint, 16, false) => "min16uint",
            (Class::Uint, 64, _) => "uint64_t",
            (Class::Uint, ..) => "uint",
            (Class::Float, 16, true) => "half",
            (Class::Float, 16, false) => "min16float",
            (Class::Float, 64, _) => "double",
            (Class::Float, ..) => "float",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Void,
    /// A scalar, if `width` is 1.
    Vector {
        scalar: Scalar,
        width: u16,
    },
    /// Its lanes count row after row.
    Matrix {
        scalar: Scalar,
        rows: u8,
        columns: u8,
    },
    /// A struct, a resource or another object, by the text of its type.
    Named(Symbol),
}

impl Ty {
    pub const BOOL: Self = Self::vector(Scalar::BOOL, 1);
    pub const UINT: Self = Self::vector(Scalar::UINT, 1);
    pub const FLOAT: Self = Self::vector(Scalar::FLOAT, 1);

    /// The most lanes that HLSL gives a vector.
    pub const MAX_WIDTH: u32 = 1024;

    pub const fn vector(scalar: Scalar, width: usize) -> Self {
        Self::Vector {
            scalar,
            width: width as u16,
        }
    }

    /// What has no lanes counts as `bool`, which no arithmetic applies to.
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Vector { scalar, .. } | Self::Matrix { scalar, .. } => scalar,
            Self::Void | Self::Named(_) => Scalar::BOOL,
        }
    }

    /// How many lanes.
    pub fn width(self) -> usize {
        match self {
            Self::Vector { width, .. } => width.into(),
            Self::Matrix { rows, columns, .. } => usize::from(rows) * usize::from(columns),
            Self::Void | Self::Named(_) => 0,
        }
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Vector { width: 1, .. })
    }

    pub fn with_scalar(mut self, new: Scalar) -> Self {
        if let Self::Vector { scalar, .. } | Self::Matrix { scalar, .. } = &mut self {
            *scalar = new;
        }
        self
    }

    pub fn with_class(self, class: Class) -> Self {
        self.with_scalar(self.scalar().with_class(class))
    }

    pub fn with_width(self, width: usize) -> Self {
        Self::vector(self.scalar(), width)
    }

    pub fn write(self, names: &Names, out: &mut Vec<u8>) {
        let scalar = self.scalar().name(names.is_16_bit_native);
        match self {
            Self::Void => out.put("void"),
            Self::Named(name) => out.put(&names[name]),
            Self::Vector { width: 1, .. } => out.put(scalar),
            Self::Vector {
                width: width @ ..=4,
                ..
            } => out.put(scalar).put_int(width),
            Self::Vector { width, .. } => out
                .put("vector<")
                .put(scalar)
                .put(", ")
                .put_int(width)
                .put(">"),
            Self::Matrix { rows, columns, .. } => {
                out.put(scalar).put_int(rows).put("x").put_int(columns)
            }
        };
    }

    pub fn text(self, names: &Names) -> String {
        let mut out = Vec::new();
        self.write(names, &mut out);
        String::from_utf8(out).unwrap_or_default()
    }
}

impl From<Scalar> for Ty {
    fn from(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }
}
