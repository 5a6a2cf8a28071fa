//! Whether rounding can explain a difference.
//!
//! Both sides are run again in double precision, and then with each rounding moved at random. A
//! result differs only if all that one side gives stays well apart from all that the other gives.

use super::number::NumberType;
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

/// A result that differs so far, and all that each side has given for it.
pub(super) struct Suspect {
    pub cell: Cell,
    /// By side, in the precision that the shader declares.
    pub bits: [u64; 2],
    /// By side, the least and the greatest.
    ranges: [[f64; 2]; 2],
    is_steady: bool,
}

impl Suspect {
    pub fn new(cell: Cell, bits: [u64; 2]) -> Self {
        Self {
            cell,
            bits,
            ranges: bits.map(|bits| [cell.ty.decode(bits); 2]),
            is_steady: true,
        }
    }

    pub fn add(&mut self, bits: [u64; 2]) {
        self.is_steady &= bits == self.bits;
        for ([least, greatest], bits) in self.ranges.iter_mut().zip(bits) {
            // Unlike `min` and `max`, this keeps a NaN.
            let number = self.cell.ty.decode(bits);
            if number.is_nan() || number < *least {
                *least = number;
            }
            if number.is_nan() || number > *greatest {
                *greatest = number;
            }
        }
    }

    pub fn is_beyond_rounding(&self) -> bool {
        let ty = self.cell.ty;
        if !ty.is_float() {
            // An integer that rounding moves may be floats packed together, whose order means little.
            return self.is_steady && !differ_in_signs_of_zeros(self.bits);
        }
        let [old, new] = self.bits.map(|bits| ty.decode(bits));
        if !old.is_finite() || !new.is_finite() {
            return self.is_steady && old != new && !(old.is_nan() && new.is_nan());
        }
        let (gap, spread) = self.gap_and_spread();
        gap > MARGIN * spread + tolerance(ty) * old.abs().max(new.abs()) + TINY
    }

    fn gap_and_spread(&self) -> (f64, f64) {
        let [[old_least, old_greatest], [new_least, new_greatest]] = self.ranges;
        let gap = (new_least - old_greatest).max(old_least - new_greatest);
        (gap, (old_greatest - old_least) + (new_greatest - new_least))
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
