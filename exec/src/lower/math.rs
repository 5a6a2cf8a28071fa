//! The operations that only compute.

use dxil_base::{Result, bail};
use dxil_bitcode::ir::{Predicate, Value};
use dxil_shader::ops::{Call, Opcode, calls};
use smallvec::smallvec;

use super::operation::{selector, unexpected};
use super::{Components, Lowering};
use crate::arithmetic::Scalar::{F16, F32, I1, I8, I32, I64};
use crate::arithmetic::{FloatOperator as F, Function, IntegerOperator as I, Operator, Scalar};
use crate::code::Component;

const UNPACK_SIGNED: u32 = 1;
const PACK_TRUNCATED: u32 = 0;
const PACK_UNSIGNED: u32 = 1;

impl Lowering<'_> {
    pub(super) fn math(&mut self, call: Call<'_>) -> Result<Components> {
        let operands = call.operands().values();
        let ty = match operands.first() {
            Some(&first) => self.scalar_of_value(first)?,
            None => return unexpected(call),
        };
        if let Some(operator) = Operator::of(call.opcode) {
            let function = Function::new(operator, ty, self.scalar_of(call.ty)?);
            return self.each_element(operands, |this, scalars| this.compute(function, scalars));
        }
        let single = match call {
            Call::Tertiary(_) if call.opcode == Opcode::FMAD => {
                return self.each_element(operands, |this, scalars| {
                    let product = this.compute(Function::float(F::Mul, ty), &scalars[..2]);
                    this.compute(Function::float(F::Add, ty), &[product, scalars[2]])
                });
            }
            Call::Dot2(dot) => self.dot(dot.a().values(), dot.b().values(), ty)?,
            Call::Dot3(dot) => self.dot(dot.a().values(), dot.b().values(), ty)?,
            Call::Dot4(dot) => self.dot(dot.a().values(), dot.b().values(), ty)?,
            Call::Dot(dot) => self.dot(&[dot.a().into()], &[dot.b().into()], ty)?,
            Call::Dot2AddHalf(dot) => {
                let sum = self.dot(dot.a().values(), dot.b().values(), F32)?;
                let accumulator = self.single(dot.accumulator())?;
                self.compute(Function::float(F::Add, F32), &[sum, accumulator])
            }
            Call::VectorReduce(reduce) => {
                let is_and = call.opcode == Opcode::VECTOR_REDUCE_AND;
                let function = Function::integer(if is_and { I::And } else { I::Or }, ty);
                let elements = self.value(reduce.a())?;
                self.reduce(function, elements)
            }
            Call::Pack4x8(pack) => self.pack(pack)?,
            Call::Unpack4x8(unpack) => return self.unpack(unpack),
            Call::SplitDouble(split) => {
                let whole = self.single(split.value())?;
                let high = self.integer_by(I::LShr, I64, whole, 32);
                return Ok([whole, high].map(|half| self.truncate(half, I32))[..].into());
            }
            Call::BinaryWithTwoOuts(_) | Call::BinaryWithCarryOrBorrow(_) => {
                return self.with_two_results(call);
            }
            _ => return unexpected(call),
        };
        Ok(smallvec![single])
    }

    fn reduce(&mut self, function: Function, terms: Components) -> Component {
        let terms = terms.into_iter();
        let reduced = terms.reduce(|so_far, term| self.compute(function, &[so_far, term]));
        reduced.unwrap_or(Component::ZERO)
    }

    /// The products, each rounded to `ty`, and added up from the first.
    fn dot(&mut self, left: &[Value], right: &[Value], ty: Scalar) -> Result<Component> {
        let mut products = Components::new();
        for (&left, &right) in left.iter().zip(right) {
            let multiply = Function::new(Operator::Float(F::Mul), self.scalar_of_value(left)?, ty);
            products.extend(self.each_element(&[left, right], |this, factors| {
                this.compute(multiply, factors)
            })?);
        }
        Ok(self.reduce(Function::float(F::Add, ty), products))
    }

    fn with_two_results(&mut self, call: Call<'_>) -> Result<Components> {
        let operands = call.operands().map(|operand| self.single(operand));
        let operands: Components = operands.collect::<Result<_>>()?;
        let is_below = Function::new(Operator::Integer(I::Compare(Predicate::ULT)), I32, I1);
        let mut apply = |operator| self.integer(operator, I32, &operands);
        Ok(match call.opcode {
            Opcode::IMUL => smallvec![apply(I::SMulHigh), apply(I::Mul)],
            Opcode::UMUL => smallvec![apply(I::UMulHigh), apply(I::Mul)],
            Opcode::UDIV => smallvec![apply(I::UDiv), apply(I::URem)],
            Opcode::USUBB => smallvec![apply(I::Sub), self.compute(is_below, &operands)],
            Opcode::UADDC => {
                let sum = apply(I::Add);
                smallvec![sum, self.compute(is_below, &[sum, operands[0]])]
            }
            _ => return unexpected(call),
        })
    }

    fn pack(&mut self, pack: calls::Pack4x8<'_>) -> Result<Component> {
        let bounds: Option<[i64; 2]> = match selector(pack.mode())? {
            PACK_TRUNCATED => None,
            PACK_UNSIGNED => Some([0, 255]),
            _ => Some([-128, 127]),
        };
        let mut bytes = Components::new();
        for (position, operand) in (0..).zip(pack.values()) {
            let (ty, mut value) = (self.scalar_of_value(operand)?, self.single(operand)?);
            if let Some([least, most]) = bounds {
                value = self.integer_by(I::SMax, ty, value, least as u64);
                value = self.integer_by(I::SMin, ty, value, most as u64);
            }
            let byte = self.truncate(value, I8);
            bytes.push(self.integer_by(I::Shl, I32, byte, position * 8));
        }
        Ok(self.reduce(Function::integer(I::Or, I32), bytes))
    }

    fn unpack(&mut self, unpack: calls::Unpack4x8<'_>) -> Result<Components> {
        let is_signed = selector(unpack.mode())? == UNPACK_SIGNED;
        let (packed, ty) = (self.single(unpack.packed())?, self.first_scalar(unpack.ty)?);
        let bytes = (0..4).map(|position| {
            let shifted = self.integer_by(I::LShr, I32, packed, position * 8);
            let byte = self.truncate(shifted, I8);
            match is_signed {
                true => self.resize(byte, I8, ty),
                false => byte,
            }
        });
        Ok(bytes.collect())
    }

    /// The type of the first scalar of a result.
    pub(super) fn first_scalar(&mut self, ty: dxil_bitcode::ir::TypeId) -> Result<Scalar> {
        match self.leaves(ty)?.first() {
            Some(leaf) => Ok(leaf.scalar),
            None => bail!("the operation must have a result"),
        }
    }

    /// The same float or signed integer in another width.
    pub(super) fn resize(&mut self, value: Component, from: Scalar, to: Scalar) -> Component {
        let operator = match from {
            _ if from == to => return value,
            F16 | F32 => Operator::Float(F::Convert),
            _ => Operator::Integer(I::SignExtend),
        };
        self.compute(Function::new(operator, from, to), &[value])
    }
}
