//! The types of the numbers that shaders are given and give back, and their bytes.

use dxil_container::ComponentType;
use dxil_shader::reflect::Shape;
use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Float,
    Signed,
    Unsigned,
    Bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NumberType {
    pub class: Class,
    /// Its bytes in memory: 2, 4 or 8.
    pub size: usize,
    /// Whether the class is only what the code suggests, since no layout states it.
    pub is_guessed: bool,
    /// Whether it is an integer of 16 bits that is held in more.
    is_narrow: bool,
}

impl NumberType {
    pub const fn new(class: Class, size: usize) -> Self {
        Self {
            class,
            size,
            is_guessed: false,
            is_narrow: false,
        }
    }

    pub fn of_shape(shape: &Shape) -> Option<Self> {
        let has = |word| shape.scalar.contains(word);
        let class = if has("float") || has("half") || has("double") || shape.scalar.starts_with('f')
        {
            Class::Float
        } else if has("bool") {
            Class::Bool
        } else if has("uint") {
            Class::Unsigned
        } else {
            Class::Signed
        };
        let size = shape.scalar_size as usize;
        matches!(size, 2 | 4 | 8).then_some(Self {
            is_narrow: class != Class::Float && has("min16"),
            ..Self::new(class, size)
        })
    }

    /// Of a texel's or a signature's component. Those of 16 bits are held in 32.
    pub fn of_component(ty: ComponentType) -> Self {
        use ComponentType as Type;
        let wide = match ty {
            Type::I1 => Self::new(Class::Bool, 4),
            Type::I16 | Type::I32 => Self::new(Class::Signed, 4),
            Type::U16 | Type::U32 | Type::PACKED_S8X32 | Type::PACKED_U8X32 => {
                Self::new(Class::Unsigned, 4)
            }
            Type::I64 => Self::new(Class::Signed, 8),
            Type::U64 => Self::new(Class::Unsigned, 8),
            _ => Self::new(Class::Float, 4),
        };
        let is_narrow = matches!(ty, Type::I16 | Type::U16);
        Self { is_narrow, ..wide }
    }

    /// An input that the type can hold. GPUs differ in what they make of any other.
    pub fn fitted(self, number: f64) -> f64 {
        match self.class {
            Class::Signed if self.is_narrow => f64::from(number as i64 as i16),
            _ if self.is_narrow => f64::from(number as i64 as u16),
            _ => number,
        }
    }

    pub fn is_float(self) -> bool {
        self.class == Class::Float
    }

    pub fn encode(self, number: f64) -> u64 {
        match (self.class, self.size) {
            (Class::Float, 2) => f16::from_f32(number as f32).to_bits().into(),
            (Class::Float, 4) => (number as f32).to_bits().into(),
            (Class::Float, _) => number.to_bits(),
            _ => number as i64 as u64,
        }
    }

    pub fn decode(self, bits: u64) -> f64 {
        let unused = 64 - 8 * self.size;
        match (self.class, self.size) {
            (Class::Float, 2) => f16::from_bits(bits as u16).to_f64(),
            (Class::Float, 4) => f32::from_bits(bits as u32).into(),
            (Class::Float, _) => f64::from_bits(bits),
            (Class::Signed, _) => ((bits << unused) as i64 >> unused) as f64,
            _ => (bits << unused >> unused) as f64,
        }
    }

    /// Does nothing where the bytes end too soon.
    pub fn write(self, bytes: &mut [u8], offset: usize, number: f64) {
        if let Some(place) = bytes.get_mut(offset..offset + self.size) {
            place.copy_from_slice(&self.encode(self.fitted(number)).to_le_bytes()[..self.size]);
        }
    }

    pub fn read(self, bytes: &[u8], offset: usize) -> Option<u64> {
        let mut word = [0; 8];
        word[..self.size].copy_from_slice(bytes.get(offset..offset + self.size)?);
        Some(u64::from_le_bytes(word))
    }

    pub fn show(self, bits: u64) -> String {
        let number = self.decode(bits);
        match (self.class, self.size) {
            (Class::Float, _) if self.is_guessed => format!("{bits:#x} ({})", number as f32),
            (Class::Float, 8) => number.to_string(),
            (Class::Float, _) => (number as f32).to_string(),
            (Class::Signed, 8) => (bits as i64).to_string(),
            (_, 8) => bits.to_string(),
            _ => number.to_string(),
        }
    }
}
