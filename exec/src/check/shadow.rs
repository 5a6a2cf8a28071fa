//! What is known of a value beside its bits: which of them are undefined and why, and the more
//! precise number that they were rounded from.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Event;
use crate::arithmetic::{
    Denormals, FloatOperator as F, Function, IntegerOperator as I, Number, Operator, Scalar,
};
use crate::code::Address;
use crate::{Checks, HazardKind, Options, Precision};

/// A place in a variable, or outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub variable: u32,
    pub offset: u32,
}

/// Why a value is undefined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Reason {
    /// The constant `undef`, which is what a compiler makes of a variable that was never set.
    #[default]
    Undef,
    Uninitialised(Spot),
    OutOfBounds(Spot),
    Arithmetic,
    NotFinite,
    InactiveLane,
    Helper,
    AtomicOutside,
    RowOutside,
    Unreachable,
}

impl Reason {
    pub fn kind(self) -> HazardKind {
        match self {
            Self::Undef | Self::Uninitialised(_) => HazardKind::Uninitialised,
            Self::OutOfBounds(_) => HazardKind::OutOfBounds,
            Self::NotFinite => HazardKind::NotFinite,
            _ => HazardKind::Undefined,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shadow {
    /// It counts only while it rounds to the value's bits, so nothing need keep it up to date.
    pub real: f64,
    /// The bits that are undefined.
    pub undefined: u64,
    /// If there are any: why, and which lane made them so at which instruction.
    pub reason: Reason,
    pub lane: u16,
    pub address: Address,
}

impl Shadow {
    pub const UNDEF: Self = Self {
        real: 0.0,
        undefined: u64::MAX,
        reason: Reason::Undef,
        lane: 0,
        address: 0,
    };

    #[inline]
    pub fn is_undefined(self) -> bool {
        self.undefined != 0
    }

    /// Wholly undefined if any bit of these is.
    #[inline]
    pub fn derived(sources: impl IntoIterator<Item = Self>) -> Self {
        let spoiled = sources.into_iter().find(|source| source.is_undefined());
        spoiled.map_or_else(Self::default, |source| source.with_undefined(u64::MAX))
    }

    #[inline]
    fn with_undefined(self, undefined: u64) -> Self {
        Self {
            real: 0.0,
            undefined,
            ..self
        }
    }

    /// Without the bits that a type does not have.
    #[inline]
    pub fn of_type(self, scalar: Scalar) -> Self {
        let undefined = self.undefined & scalar.mask();
        Self { undefined, ..self }
    }
}

/// A scalar with its shadow.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Datum {
    pub bits: u64,
    pub shadow: Shadow,
}

impl From<u64> for Datum {
    #[inline]
    fn from(bits: u64) -> Self {
        let shadow = Shadow::default();
        Self { bits, shadow }
    }
}

/// Applies functions to values and their shadows.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator {
    checks: Checks,
    precision: Precision,
    denormals: Denormals,
}

impl Evaluator {
    pub fn new(options: &Options, denormals: Denormals) -> Self {
        Self {
            checks: options.checks,
            precision: options.precision,
            denormals,
        }
    }

    /// Zero, which is undefined if the checks look for that reason.
    pub fn undefined(self, reason: Reason, event: Event) -> Datum {
        let shadow = Shadow {
            reason,
            lane: event.thread.lane as u16,
            address: event.address,
            ..Shadow::UNDEF
        };
        match self.checks >= reason.kind().level() {
            true => Datum { bits: 0, shadow },
            false => Datum::default(),
        }
    }

    #[inline(always)]
    pub fn evaluate(
        self,
        function: Function,
        is_fast: bool,
        operands: &[Datum; 4],
        event: Event,
    ) -> Datum {
        match (function.operator, operands) {
            (Operator::Copy, [value, ..]) => return *value,
            (Operator::Select, [condition, first, second, _]) => {
                let mut chosen = if condition.bits != 0 { *first } else { *second };
                if condition.shadow.undefined & 1 != 0 {
                    chosen.shadow = condition.shadow.with_undefined(u64::MAX);
                }
                return chosen;
            }
            _ => {}
        }
        let [a, b, c, d] = operands;
        let bits = [a.bits, b.bits, c.bits, d.bits];
        let mut reals = function.reals(bits, self.denormals);
        if self.precision != Precision::Declared && function.operand.is_float() {
            for (real, operand) in reals.iter_mut().zip(operands) {
                let precise = operand.shadow.real;
                if function.operand.round(precise, self.denormals) == operand.bits {
                    *real = precise;
                }
            }
        }
        let (number, real) = match function.evaluate(bits, reals) {
            Number::Real(real) => {
                let regrouped = is_fast.then(|| cancelled(function, reals, real)).flatten();
                let real = self.jittered(function, real, regrouped);
                (Number::Real(real), real)
            }
            // Only `abs` gives a float by its bits.
            bits => (bits, reals[0].abs()),
        };
        let mut result = Datum::from(function.round(number, self.denormals));

        if operands.iter().any(|operand| operand.shadow.is_undefined()) {
            result.shadow = spread(function, operands);
        }
        if self.checks == Checks::Everything && !result.shadow.is_undefined() {
            let rounded = || function.result.to_real(result.bits, self.denormals);
            let is_finite = || {
                reals.iter().all(|real| real.is_finite())
                    && (!function.result.is_float() || rounded().is_finite())
            };
            if is_fast && !is_finite() {
                result.shadow = self.undefined(Reason::NotFinite, event).shadow;
            } else if function.undefined_for(bits).is_some() {
                result.shadow = self.undefined(Reason::Arithmetic, event).shadow;
            }
        }
        result.shadow.real = real;
        result
    }

    /// The same result is always moved alike, so that what is equal stays equal.
    /// `cancelled` is the size of what was added, where another order would have rounded at that size.
    #[inline(always)]
    fn jittered(self, function: Function, real: f64, cancelled: Option<f64>) -> f64 {
        let Precision::Jittered(seed) = self.precision else {
            return real;
        };
        let ty = function.result;
        let is_approximate =
            matches!(function.operator, Operator::Float(op) if op.is_approximate());
        let is_exact = ty.to_real(ty.round(real, Denormals::Preserve), Denormals::Preserve) == real;
        // `x == saturate(x)` must hold however `x` was rounded.
        let is_an_operand = matches!(function.operator, Operator::Float(op) if op.only_picks());
        if is_an_operand || is_exact && !is_approximate && cancelled.is_none() {
            return real;
        }
        let last_place = match ty {
            Scalar::F16 => half::f16::EPSILON.into(),
            Scalar::F32 => f32::EPSILON.into(),
            _ => f64::EPSILON,
        };
        let noise = FxBuildHasher.hash_one(FxBuildHasher.hash_one((seed, real.to_bits())));
        let share = last_place * f64::from(noise as i16) / f64::from(i16::MAX);
        cancelled.map_or(real * (1.0 + share), |size| real + size * share)
    }
}

/// The size of a sum's operands, if little of them is left. A compiler that folds `1 - x + 1e-5`
/// into `1.00001 - x` moves the result by a rounding of 1, however exact the subtraction is.
#[inline]
fn cancelled(function: Function, [a, b, _]: [f64; 3], sum: f64) -> Option<f64> {
    let is_sum = matches!(function.operator, Operator::Float(F::Add | F::Sub));
    let size = a.abs().max(b.abs());
    (is_sum && 16.0 * sum.abs() < size).then_some(size)
}

/// The shadow of a result of which some operand is undefined. Masks and shifts are followed bit by
/// bit, since that is how a bit field is set in a struct that is still uninitialised.
#[cold]
fn spread(function: Function, operands: &[Datum; 4]) -> Shadow {
    let [a, b, ..] = *operands;
    let (of_a, of_b) = (a.shadow.undefined, b.shadow.undefined);
    let either = of_a | of_b;
    let undefined = match function.operator {
        Operator::Integer(I::And) => either & (a.bits | of_a) & (b.bits | of_b),
        Operator::Integer(I::Or) => either & (!a.bits | of_a) & (!b.bits | of_b),
        Operator::Integer(I::Xor) => either,
        Operator::Integer(shift @ (I::Shl | I::LShr | I::AShr)) if of_b == 0 => shift.apply(
            function.operand,
            [of_a & function.operand.mask(), b.bits, 0, 0],
        ),
        _ => u64::MAX,
    };
    let source = Shadow::derived(operands.map(|operand| operand.shadow));
    source.with_undefined(undefined & function.result.mask())
}
