//! The kernels' loops.

use super::{BitKernel, FloatKernel, Kernel, Kind};
use crate::arithmetic::{CANONICAL_NAN, Denormals, NOWHERE};
use crate::machine::lanes::{CHUNK, Lanes};
use crate::machine::registers::{Chunk, Registers};

/// One kernel, about to run.
pub(in crate::machine) struct Pass<'a> {
    pub kernel: &'a Kernel,
    pub registers: &'a mut Registers,
    pub lanes: &'a Lanes,
    /// Whether inactive lanes must keep what they have.
    pub is_masked: bool,
    pub denormals: Denormals,
}

impl Pass<'_> {
    #[inline(always)]
    pub fn run(self) {
        match self.kernel.kind {
            Kind::Bits(kernel) => self.bits(kernel),
            Kind::Float(kernel) => self.floats::<false>(kernel),
            Kind::CarefulFloat(kernel) => self.floats::<true>(kernel),
        }
    }

    #[inline(always)]
    fn map<const N: usize>(self, function: impl Fn([u32; N]) -> u32) {
        let rows: [usize; N] = std::array::from_fn(|n| self.registers.row(self.kernel.inputs[n]));
        let output = self.registers.row(self.kernel.output);
        let chunks = &mut self.registers.chunks[..];
        // As one loop with a test in it, this is vectorised far worse.
        if self.is_masked {
            let lane_bits = Chunk::lane_bits();
            for position in self.lanes.occupied() {
                let results = apply(&function, chunks, rows, position);
                chunks[output + position].blend(results, self.lanes.chunk(position), lane_bits);
            }
        } else {
            for position in self.lanes.occupied() {
                chunks[output + position] = Chunk(apply(&function, chunks, rows, position));
            }
        }
    }

    #[inline(always)]
    fn bits(self, kernel: BitKernel) {
        use BitKernel::*;
        match kernel {
            Copy => self.map(|[a]| a),
            Select => self.map(|[condition, a, b]| if condition != 0 { a } else { b }),
            Add => self.map(|[a, b]| a.wrapping_add(b)),
            Sub => self.map(|[a, b]| a.wrapping_sub(b)),
            Mul => self.map(|[a, b]| a.wrapping_mul(b)),
            Mad => self.map(|[a, b, c]| a.wrapping_mul(b).wrapping_add(c)),
            UDiv => self.map(|[a, b]| a.checked_div(b).unwrap_or(u32::MAX)),
            URem => self.map(|[a, b]| a.checked_rem(b).unwrap_or(u32::MAX)),
            CountBits => self.map(|[a]| a.count_ones()),
            And => self.map(|[a, b]| a & b),
            Or => self.map(|[a, b]| a | b),
            Xor => self.map(|[a, b]| a ^ b),
            Shl => self.map(|[a, b]| a.wrapping_shl(b)),
            LShr => self.map(|[a, b]| a.wrapping_shr(b)),
            AShr => self.map(|[a, b]| (a as i32).wrapping_shr(b) as u32),
            SMax => self.map(|[a, b]| (a as i32).max(b as i32) as u32),
            SMin => self.map(|[a, b]| (a as i32).min(b as i32) as u32),
            UMax => self.map(|[a, b]| a.max(b)),
            UMin => self.map(|[a, b]| a.min(b)),
            Advance => self.map(|[offset, index, stride]| {
                let moved = i64::from(index as i32) * i64::from(stride) + i64::from(offset as i32);
                let fits = (moved == i64::from(moved as i32)) & (offset != NOWHERE);
                if fits { moved as u32 } else { NOWHERE }
            }),
            Equal => self.map(|[a, b]| (a == b).into()),
            Unequal => self.map(|[a, b]| (a != b).into()),
            Below => self.map(|[a, b]| (a < b).into()),
            NotBelow => self.map(|[a, b]| (a >= b).into()),
            Less => self.map(|[a, b]| ((a as i32) < b as i32).into()),
            NotLess => self.map(|[a, b]| (a as i32 >= b as i32).into()),
            Abs => self.map(|[a]| a & 0x7fff_ffff),
            FromSigned => self.map(|[a]| (a as i32 as f32).to_bits()),
            FromUnsigned => self.map(|[a]| (a as f32).to_bits()),
            ToSigned => self.map(|[a]| f32::from_bits(a) as i32 as u32),
            ToUnsigned => self.map(|[a]| f32::from_bits(a) as u32),
        }
    }

    #[inline(always)]
    fn on_floats<const CAREFUL: bool, const N: usize>(self, function: impl Fn([f32; N]) -> u32) {
        let denormals = self.denormals;
        self.map(|operands: [u32; N]| {
            function(std::array::from_fn(|n| match CAREFUL {
                true => f32::from_bits(denormals.flush(operands[n])),
                false => f32::from_bits(operands[n]),
            }))
        });
    }

    #[inline(always)]
    fn rounded<const CAREFUL: bool, const N: usize>(self, function: impl Fn([f32; N]) -> f32) {
        let denormals = self.denormals;
        self.on_floats::<CAREFUL, N>(|operands| match function(operands) {
            result if CAREFUL && result.is_nan() => CANONICAL_NAN,
            result => denormals.flush(result.to_bits()),
        });
    }

    /// IEEE 754 fixes the result of each function of `f32` that is used here.
    #[inline(always)]
    #[allow(clippy::neg_cmp_op_on_partial_ord, reason = "they must hold for a NaN")]
    fn floats<const C: bool>(self, kernel: FloatKernel) {
        use FloatKernel::*;
        match kernel {
            Add => self.rounded::<C, 2>(|[a, b]| a + b),
            Sub => self.rounded::<C, 2>(|[a, b]| a - b),
            Mul => self.rounded::<C, 2>(|[a, b]| a * b),
            Div => self.rounded::<C, 2>(|[a, b]| a / b),
            Max => self.rounded::<C, 2>(|[a, b]| extreme(a, b, rank(a) > rank(b))),
            Min => self.rounded::<C, 2>(|[a, b]| extreme(a, b, rank(a) < rank(b))),
            Saturate => self.rounded::<C, 1>(|[a]| if a > 0.0 { a.min(1.0) } else { 0.0 }),
            Sqrt => self.rounded::<C, 1>(|[a]| a.sqrt()),
            Rsqrt => self.rounded::<C, 1>(|[a]| (1.0 / f64::from(a).sqrt()) as f32),
            Floor => self.rounded::<C, 1>(|[a]| a.floor()),
            Ceil => self.rounded::<C, 1>(|[a]| a.ceil()),
            Trunc => self.rounded::<C, 1>(|[a]| a.trunc()),
            RoundEven => self.rounded::<C, 1>(|[a]| a.round_ties_even()),
            Fraction => self.rounded::<C, 1>(|[a]| match a - a.floor() {
                1.0 => 1f32.next_down(),
                fraction => fraction,
            }),
            Equal => self.on_floats::<C, 2>(|[a, b]| (a == b).into()),
            NotEqual => self.on_floats::<C, 2>(|[a, b]| (a != b).into()),
            Less => self.on_floats::<C, 2>(|[a, b]| (a < b).into()),
            NotLess => self.on_floats::<C, 2>(|[a, b]| (!(a < b)).into()),
            AtMost => self.on_floats::<C, 2>(|[a, b]| (a <= b).into()),
            NotAtMost => self.on_floats::<C, 2>(|[a, b]| (!(a <= b)).into()),
        }
    }
}

/// A function of the chunk at one position of each row.
#[inline(always)]
fn apply<const N: usize>(
    function: &impl Fn([u32; N]) -> u32,
    chunks: &[Chunk],
    rows: [usize; N],
    position: usize,
) -> [u32; CHUNK] {
    let operands: [&Chunk; N] = std::array::from_fn(|n| &chunks[rows[n] + position]);
    let mut results = [0; CHUNK];
    for (lane, result) in results.iter_mut().enumerate() {
        *result = function(std::array::from_fn(|n| operands[n].0[lane]));
    }
    results
}

/// An integer that is ordered as the float is, with -0 below 0.
#[inline(always)]
fn rank(number: f32) -> i32 {
    let bits = number.to_bits() as i32;
    bits ^ (bits >> 31 & i32::MAX)
}

#[inline(always)]
fn extreme(a: f32, b: f32, first_wins: bool) -> f32 {
    if b.is_nan() | !a.is_nan() & first_wins {
        a
    } else {
        b
    }
}
