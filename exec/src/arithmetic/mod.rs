//! The one table of what operations compute, on scalars held as zero-extended bits.
//!
//! The rules are those of the Direct3D 11.3 functional specification. A float function is worked
//! out in `f64`, with `libm`, and rounded once, so its bits are the same on every platform.
//!
//! ```
//! use dxil_exec::arithmetic::{Function, Scalar};
//! use dxil_shader::ops::Opcode;
//!
//! let count = Function::of_operation(Opcode::COUNTBITS, Scalar::I64, Scalar::I32).unwrap();
//! assert_eq!(count.fold(&[0xff00_0000_0001]), Some(9));
//! ```

mod float;
mod integer;
mod operator;
mod scalar;

pub(crate) use float::{CANONICAL_NAN, Denormals, FloatOperator};
pub(crate) use integer::{IntegerOperator, NOWHERE};
pub use scalar::Scalar;
pub(crate) use scalar::half_toward_zero;

/// The operands of a function. Those that it does not take are zero.
pub(crate) type Operands = [u64; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Copy,
    /// `[condition, if true, if false]`.
    Select,
    Integer(IntegerOperator),
    Float(FloatOperator),
    FromSigned,
    FromUnsigned,
    /// `f16tof32`: from the low half of an integer.
    FromHalfBits,
}

/// A result before it is rounded to its type.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Bits(u64),
    Real(f64),
}

/// A pure function of up to four scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub(crate) operator: Operator,
    pub(crate) operand: Scalar,
    pub(crate) result: Scalar,
}

impl Function {
    pub(crate) const fn new(operator: Operator, operand: Scalar, result: Scalar) -> Self {
        Self {
            operator,
            operand,
            result,
        }
    }

    pub(crate) const fn integer(operator: IntegerOperator, ty: Scalar) -> Self {
        Self::new(Operator::Integer(operator), ty, ty)
    }

    pub(crate) const fn float(operator: FloatOperator, ty: Scalar) -> Self {
        Self::new(Operator::Float(operator), ty, ty)
    }

    /// The result for constant operands, unless it is undefined or depends on the shader's
    /// denormal mode.
    pub fn fold(self, operands: &[u64]) -> Option<u64> {
        let mut padded = Operands::default();
        for (place, operand) in padded.iter_mut().zip(operands) {
            *place = operand & self.operand.mask();
        }
        let flushed = self.apply(padded, Denormals::Flush);
        let is_certain = self.undefined_for(padded).is_none()
            && flushed == self.apply(padded, Denormals::Preserve);
        is_certain.then_some(flushed)
    }

    #[inline]
    pub(crate) fn apply(self, operands: Operands, denormals: Denormals) -> u64 {
        let reals = self.reals(operands, denormals);
        self.round(self.evaluate(operands, reals), denormals)
    }

    /// The operands as numbers, if the function takes floats.
    #[inline(always)]
    pub(crate) fn reals(self, [a, b, c, _]: Operands, denormals: Denormals) -> [f64; 3] {
        let real = |bits| self.operand.to_real(bits, denormals);
        match self.operator {
            Operator::Float(_) => [real(a), real(b), real(c)],
            _ => [0.0; 3],
        }
    }

    /// The result before rounding. `reals` may be more precise than `operands`.
    #[inline]
    pub(crate) fn evaluate(self, operands: Operands, reals: [f64; 3]) -> Number {
        let [a, b, c, _] = operands;
        // `f64` cannot hold every 64-bit integer, and rounding twice could be off by one.
        let is_narrowed = self.operand == Scalar::I64 && self.result != Scalar::F64;
        match self.operator {
            Operator::Copy => Number::Bits(a),
            Operator::Select => Number::Bits(if a != 0 { b } else { c }),
            Operator::Integer(operator) => Number::Bits(operator.apply(self.operand, operands)),
            Operator::Float(operator) => operator.evaluate(self, a, reals),
            Operator::FromSigned if is_narrowed => Number::Real((a as i64 as f32).into()),
            Operator::FromSigned => Number::Real(self.operand.to_signed(a) as f64),
            Operator::FromUnsigned if is_narrowed => Number::Real((a as f32).into()),
            Operator::FromUnsigned => Number::Real(a as f64),
            Operator::FromHalfBits => Number::Real(Scalar::F16.to_real(a, Denormals::Preserve)),
        }
    }

    #[inline]
    pub(crate) fn round(self, number: Number, denormals: Denormals) -> u64 {
        match number {
            Number::Bits(bits) => bits & self.result.mask(),
            Number::Real(real) => self.result.round(real, denormals),
        }
    }

    /// Whether the type cannot hold the result, with the operands taken as signed.
    pub(crate) fn overflows(self, [a, b, ..]: Operands) -> bool {
        let [left, right] = [a, b].map(|bits| i128::from(self.operand.to_signed(bits)));
        let exact = match self.operator {
            Operator::Integer(IntegerOperator::Add) => left + right,
            Operator::Integer(IntegerOperator::Sub) => left - right,
            Operator::Integer(IntegerOperator::Mul) => left * right,
            Operator::Integer(IntegerOperator::Shl) => left << (b % 64),
            _ => return false,
        };
        exact != self.operand.to_signed(exact as u64).into()
    }

    /// Why LLVM leaves the result undefined, if it does. [`Self::apply`] gives what Direct3D does.
    #[inline]
    pub(crate) fn undefined_for(self, operands: Operands) -> Option<&'static str> {
        match self.operator {
            Operator::Integer(operator) => operator.undefined_for(self.operand, operands),
            Operator::Float(operator) if !self.result.is_float() => {
                let real = self.operand.to_real(operands[0], Denormals::Preserve);
                operator.undefined_for(self.result, real)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests;
