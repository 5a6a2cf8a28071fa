//! Whether rounding can explain a difference.
//!
//! Both sides are run again in double precision, and then with each rounding moved at random. A
//! result differs only if all that one side gives stays well apart from all that the other gives.

use super::number::{Class, NumberType};
use super::observation::Cell;

/// Runs with moved roundings. A tie at a comparison survives each with a chance of about a half.
pub(super) const JITTERED_RUNS: u64 = 24;
/// How many times the two sides' own spreads the gap between them must be.
const MARGIN: f64 = 4.0;
/// Units in the last place within which floats count as equal, whatever the runs show.
const CLOSE_ULPS: f64 = 64.0;
const CLOSE_HALF_ULPS: f64 = 4.0;
/// A GPU may flush what is smaller.
const TINY: f64 = 1e-36;
/// The sizes that suggest that a word holds a float.
const USUAL_FLOATS: std::ops::Range<f64> = 1e-12..1e12;

/// A result that differs so far, and all that each side has given for it.
#[derive(Clone)]
pub(super) struct Suspect {
    pub cell: Cell,
    /// By side, in the precision that the shader declares.
    pub bits: [u64; 2],
    /// The float that it is, or that it may hold.
    as_float: NumberType,
    /// By side, the least and the greatest as that float.
    ranges: [[f64; 2]; 2],
    is_steady: bool,
}

impl Suspect {
    pub fn new(cell: Cell, bits: [u64; 2]) -> Self {
        let as_float = NumberType::new(Class::Float, cell.ty.size);
        Self {
            cell,
            bits,
            as_float,
            ranges: bits.map(|bits| [as_float.decode(bits); 2]),
            is_steady: true,
        }
    }

    pub fn add(&mut self, bits: [u64; 2]) {
        self.is_steady &= bits == self.bits;
        for ([least, greatest], bits) in self.ranges.iter_mut().zip(bits) {
            // Unlike `min` and `max`, this keeps a NaN.
            let number = self.as_float.decode(bits);
            if number.is_nan() || number < *least {
                *least = number;
            }
            if number.is_nan() || number > *greatest {
                *greatest = number;
            }
        }
    }

    /// `has_floats` says whether the shaders have any, and so whether an integer may hold one.
    pub fn is_beyond_rounding(&self, has_floats: bool) -> bool {
        let floats = self.bits.map(|bits| self.as_float.decode(bits));
        let is_integer = self.cell.ty != self.as_float;
        if is_integer && !has_floats {
            return true;
        }
        let is_usual = |float: &f64| USUAL_FLOATS.contains(&float.abs());
        match floats {
            _ if is_integer && self.is_steady && !floats.iter().all(is_usual) => {
                !differ_in_signs_of_zeros(self.bits)
            }
            [old, new] if !old.is_finite() || !new.is_finite() => {
                self.is_steady && old != new && !(old.is_nan() && new.is_nan())
            }
            [old, new] => {
                let [[old_least, old_greatest], [new_least, new_greatest]] = self.ranges;
                let gap = (new_least - old_greatest).max(old_least - new_greatest);
                let spread = (old_greatest - old_least) + (new_greatest - new_least);
                gap > MARGIN * spread + tolerance(self.as_float) * old.abs().max(new.abs()) + TINY
            }
        }
    }
}

fn tolerance(ty: NumberType) -> f64 {
    match ty.size {
        2 => CLOSE_HALF_ULPS / 1024.0,
        _ => CLOSE_ULPS * f64::from(f32::EPSILON),
    }
}

/// `fast` lets a zero have either sign, and an integer may hold a float or two halves.
fn differ_in_signs_of_zeros(bits: [u64; 2]) -> bool {
    (0..4).all(|half| {
        let [old, new] = bits.map(|bits| (bits >> (16 * half)) as u16);
        old == new || old | new == 0x8000
    })
}
