//! The formats of texels, and their conversions to and from a shader's values (3.2.3).

use crate::arithmetic::{Denormals, Scalar, half_toward_zero};

/// What the bits of a channel mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Whatever the shader takes them for.
    #[default]
    Typeless,
    /// An unsigned integer.
    Unsigned,
    /// A two's complement integer.
    Signed,
    /// An IEEE float.
    Float,
    /// 0 to 1, in even steps.
    Unorm,
    /// -1 to 1, in even steps.
    Snorm,
    /// As `Unorm`, with sRGB's curve on all but the fourth channel.
    Srgb,
}

/// The layout of one texel, or of one element of a typed buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Format {
    /// What each channel holds.
    pub encoding: Encoding,
    /// The width of each channel: 8, 16, 32 or 64.
    pub bits: u8,
    /// How many channels, from 1 to 4.
    pub channels: u8,
}

impl Default for Format {
    fn default() -> Self {
        Self::new(Encoding::Typeless, 32, 1)
    }
}

impl Format {
    /// A format, such as `(Encoding::Unorm, 8, 4)` for `R8G8B8A8_UNORM`.
    pub const fn new(encoding: Encoding, bits: u8, channels: u8) -> Self {
        Self {
            encoding,
            bits,
            channels,
        }
    }

    /// The bytes of one texel.
    #[inline]
    pub fn size(self) -> usize {
        usize::from(self.bits / 8) * usize::from(self.channels)
    }

    pub(super) fn exists(self) -> bool {
        let widths: &[u8] = match self.encoding {
            Encoding::Typeless | Encoding::Unsigned | Encoding::Signed => &[8, 16, 32, 64],
            Encoding::Float => &[16, 32, 64],
            Encoding::Unorm | Encoding::Snorm => &[8, 16],
            Encoding::Srgb => &[8],
        };
        widths.contains(&self.bits) && (1..=4).contains(&self.channels)
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self.encoding, Encoding::Unsigned | Encoding::Signed)
    }

    /// The format as an operation of this type sees it. DXC moves a 64-bit channel as two words.
    #[inline]
    pub(super) fn seen_as(self, scalar: Scalar) -> Self {
        let untyped = match scalar.is_float() {
            true => Encoding::Float,
            false => Encoding::Unsigned,
        };
        match (self.bits, scalar.bits()) {
            (64, ..64) => Self::new(untyped, 32, self.channels.saturating_mul(2)),
            (32, 64) if self.channels > 1 => Self::new(untyped, 64, self.channels / 2),
            (8, _) if self.encoding == Encoding::Typeless && scalar.is_float() => {
                Self::new(Encoding::Unorm, 8, self.channels)
            }
            _ if self.encoding == Encoding::Typeless => {
                Self::new(untyped, self.bits, self.channels)
            }
            _ => self,
        }
    }

    /// The type of a channel, if it is a float.
    #[inline]
    fn float_type(self) -> Scalar {
        match self.bits {
            16 => Scalar::F16,
            32 => Scalar::F32,
            _ => Scalar::F64,
        }
    }

    /// The bits of each channel that the texel has.
    #[inline]
    fn channels(self, texel: &[u8]) -> impl Iterator<Item = u64> {
        let width = usize::from(self.bits / 8).clamp(1, 8);
        let channels = texel.chunks_exact(width).take(self.channels.into());
        channels.map(|channel| match *channel {
            [a] => a.into(),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => u64::from_le_bytes(channel.try_into().unwrap_or_default()),
        })
    }

    /// The numbers that a texel stands for. A channel that it lacks is 0, or 1 if it is the fourth.
    #[inline]
    pub(crate) fn numbers(self, texel: &[u8]) -> [f64; 4] {
        let mut numbers = [0.0, 0.0, 0.0, 1.0];
        for (channel, bits) in self.channels(texel).enumerate().take(4) {
            numbers[channel] = self.number(channel, bits);
        }
        numbers
    }

    #[inline]
    fn number(self, channel: usize, bits: u64) -> f64 {
        let most = mask(self.bits);
        match self.encoding {
            Encoding::Typeless | Encoding::Unsigned => bits as f64,
            Encoding::Signed => signed(bits, self.bits) as f64,
            Encoding::Float => self.float_type().to_real(bits, Denormals::Preserve),
            Encoding::Snorm => (signed(bits, self.bits) as f64 / (most >> 1) as f64).max(-1.0),
            Encoding::Srgb if channel < 3 => linear_from_srgb(bits as f64 / most as f64),
            Encoding::Unorm | Encoding::Srgb => bits as f64 / most as f64,
        }
    }

    /// A channel's bits for a number, clamped to its range. NaN becomes 0 in all but a float.
    pub(crate) fn encode(self, channel: usize, number: f64) -> u64 {
        let most = mask(self.bits);
        let unorm = |number: f64| (number.clamp(0.0, 1.0) * most as f64 + 0.5) as u64;
        let bits = match self.encoding {
            Encoding::Typeless | Encoding::Unsigned => (number as u64).min(most),
            Encoding::Signed => clamp_signed(number as i64, self.bits) as u64,
            Encoding::Float => self.float_type().encode(number),
            Encoding::Snorm => {
                libm::round(number.clamp(-1.0, 1.0) * (most >> 1) as f64) as i64 as u64
            }
            Encoding::Srgb if channel < 3 => unorm(srgb_from_linear(number)),
            Encoding::Unorm | Encoding::Srgb => unorm(number),
        };
        bits & most
    }

    /// What a load gives for the texel that starts these bytes.
    #[doc(hidden)]
    #[inline]
    pub fn load(self, texel: &[u8], scalar: Scalar) -> [u64; 4] {
        let format = self.seen_as(scalar);
        let mut values = [0, 0, 0, scalar.encode(1.0)];
        for (channel, bits) in format.channels(texel).enumerate().take(4) {
            values[channel] = match format.encoding {
                Encoding::Unsigned => bits,
                Encoding::Signed => signed(bits, format.bits) as u64,
                // As bits, so that a NaN keeps its payload.
                Encoding::Float if u32::from(format.bits) == scalar.bits() => bits,
                _ => scalar.encode(format.number(channel, bits)),
            } & scalar.mask();
        }
        values
    }

    /// What a load from outside the resource gives: zero, but for a fourth channel that is lacking.
    pub(super) fn load_outside(self, scalar: Scalar) -> [u64; 4] {
        self.load(&[0; 32], scalar)
    }

    /// Stores values in the texel that starts these bytes.
    #[doc(hidden)]
    #[inline]
    pub fn store(self, texel: &mut [u8], scalar: Scalar, values: [u64; 4]) {
        let format = self.seen_as(scalar);
        let width = usize::from(format.bits / 8).clamp(1, 8);
        let channels = texel.chunks_exact_mut(width).take(format.channels.into());
        for (channel, (bytes, value)) in channels.zip(values).enumerate() {
            let value = value & scalar.mask();
            let bits = match format.encoding {
                Encoding::Unsigned => value.min(mask(format.bits)),
                Encoding::Signed => clamp_signed(scalar.to_signed(value), format.bits) as u64,
                Encoding::Float if u32::from(format.bits) == scalar.bits() => value,
                // A store to a narrower float rounds towards zero (3.2.2).
                Encoding::Float if format.bits == 16 => {
                    half_toward_zero(scalar.to_real(value, Denormals::Preserve))
                }
                _ => format.encode(channel, scalar.to_real(value, Denormals::Preserve)),
            };
            bytes.copy_from_slice(&bits.to_le_bytes()[..width]);
        }
    }
}

#[inline]
fn mask(bits: u8) -> u64 {
    u64::MAX >> (64 - bits.clamp(1, 64))
}

#[inline]
fn signed(value: u64, bits: u8) -> i64 {
    let spare = 64 - bits.clamp(1, 64);
    (value << spare) as i64 >> spare
}

fn clamp_signed(value: i64, bits: u8) -> i64 {
    let most = (mask(bits) >> 1) as i64;
    value.clamp(-most - 1, most)
}

fn linear_from_srgb(value: f64) -> f64 {
    match value <= 0.04045 {
        true => value / 12.92,
        false => libm::pow((value + 0.055) / 1.055, 2.4),
    }
}

fn srgb_from_linear(value: f64) -> f64 {
    match value <= 0.0031308 {
        true => value * 12.92,
        false => 1.055 * libm::pow(value, 1.0 / 2.4) - 0.055,
    }
}
