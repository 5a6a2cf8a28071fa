//! The common 32-bit functions, each of which has a loop that the compiler vectorises.
//!
//! Each gives the bits that [`Function::apply`] does, to which a property test holds it.

mod pass;
#[cfg(test)]
mod tests;

use dxil_bitcode::ir::Predicate;

use crate::arithmetic::{FloatOperator as F, Function, IntegerOperator as I, Operator, Scalar};
use crate::code::{Component, Register};

pub(super) use pass::Pass;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernel {
    kind: Kind,
    output: Register,
    inputs: [Register; 3],
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Bits(BitKernel),
    /// It takes its operands to be flushed, and may give any NaN.
    Float(FloatKernel),
    CarefulFloat(FloatKernel),
}

#[derive(Clone, Copy, Debug)]
enum BitKernel {
    Copy,
    Select,
    Add,
    Sub,
    Mul,
    Mad,
    UDiv,
    URem,
    CountBits,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    SMax,
    SMin,
    UMax,
    UMin,
    Advance,
    Equal,
    Unequal,
    Below,
    NotBelow,
    Less,
    NotLess,
    Abs,
    FromSigned,
    FromUnsigned,
    ToSigned,
    ToUnsigned,
}

#[derive(Clone, Copy, Debug)]
enum FloatKernel {
    Add,
    Sub,
    Mul,
    Div,
    Max,
    Min,
    Saturate,
    Sqrt,
    Rsqrt,
    Floor,
    Ceil,
    Trunc,
    RoundEven,
    Fraction,
    Equal,
    NotEqual,
    Less,
    NotLess,
    AtMost,
    NotAtMost,
}

impl Kernel {
    pub fn of(
        function: Function,
        is_careful: bool,
        operands: &[Component],
        output: Component,
    ) -> Option<Self> {
        if function.operand.bits() > 32 || function.result.bits() > 32 {
            return None;
        }
        let mut inputs = [Register::ZERO; 3];
        for (input, operand) in inputs.iter_mut().zip(operands) {
            *input = operand.low;
        }
        let mut function = function;
        if let Some(mirrored) = mirrored(function.operator) {
            function.operator = mirrored;
            inputs.swap(0, 1);
        }
        let kind = match (bit_kernel(function), is_careful) {
            (Some(kernel), _) => Kind::Bits(kernel),
            (None, true) => Kind::CarefulFloat(float_kernel(function)?),
            (None, false) => Kind::Float(float_kernel(function)?),
        };
        Some(Self {
            kind,
            output: output.low,
            inputs,
        })
    }
}

/// The comparison that has a kernel and gives the same for the operands in the other order.
fn mirrored(operator: Operator) -> Option<Operator> {
    use Predicate as P;
    let integer = |predicate| Some(Operator::Integer(I::Compare(predicate)));
    let float = |predicate| Some(Operator::Float(F::Compare(predicate)));
    match operator {
        Operator::Integer(I::Compare(P::UGT)) => integer(P::ULT),
        Operator::Integer(I::Compare(P::ULE)) => integer(P::UGE),
        Operator::Integer(I::Compare(P::SGT)) => integer(P::SLT),
        Operator::Integer(I::Compare(P::SLE)) => integer(P::SGE),
        Operator::Float(F::Compare(P::FLOAT_OGT)) => float(P::FLOAT_OLT),
        Operator::Float(F::Compare(P::FLOAT_OGE)) => float(P::FLOAT_OLE),
        Operator::Float(F::Compare(P::FLOAT_ULT)) => float(P::FLOAT_UGT),
        Operator::Float(F::Compare(P::FLOAT_ULE)) => float(P::FLOAT_UGE),
        _ => None,
    }
}

fn bit_kernel(function: Function) -> Option<BitKernel> {
    use {BitKernel as K, Operator::*, Scalar::*};
    Some(
        match (function.operator, function.operand, function.result) {
            (Copy, from, to) if from.bits() <= to.bits() => K::Copy,
            (Select, ..) => K::Select,
            // These need no width, since registers are zero-extended.
            (Integer(I::And), ..) => K::And,
            (Integer(I::Or), ..) => K::Or,
            (Integer(I::Xor), ..) => K::Xor,
            (Integer(I::Compare(Predicate::EQ)), ..) => K::Equal,
            (Integer(I::Compare(Predicate::NE)), ..) => K::Unequal,
            (Integer(I::Compare(Predicate::ULT)), ..) => K::Below,
            (Integer(I::Compare(Predicate::UGE)), ..) => K::NotBelow,
            (Integer(I::Compare(Predicate::SLT)), I32, _) => K::Less,
            (Integer(I::Compare(Predicate::SGE)), I32, _) => K::NotLess,
            (Integer(operator), I32, I32) => match operator {
                I::Add => K::Add,
                I::Sub => K::Sub,
                I::Mul => K::Mul,
                I::Mad => K::Mad,
                I::UDiv => K::UDiv,
                I::URem => K::URem,
                I::CountBits => K::CountBits,
                I::Shl => K::Shl,
                I::LShr => K::LShr,
                I::AShr => K::AShr,
                I::SMax => K::SMax,
                I::SMin => K::SMin,
                I::UMax => K::UMax,
                I::UMin => K::UMin,
                I::Advance => K::Advance,
                _ => return None,
            },
            (Float(F::Abs), F32, F32) => K::Abs,
            (Float(F::ToSigned), F32, I32) => K::ToSigned,
            (Float(F::ToUnsigned), F32, I32) => K::ToUnsigned,
            (FromSigned, I32, F32) => K::FromSigned,
            (FromUnsigned, _, F32) => K::FromUnsigned,
            _ => return None,
        },
    )
}

fn float_kernel(function: Function) -> Option<FloatKernel> {
    use FloatKernel as K;
    let (Operator::Float(operator), Scalar::F32) = (function.operator, function.operand) else {
        return None;
    };
    Some(match operator {
        F::Compare(Predicate::FLOAT_OEQ) => K::Equal,
        F::Compare(Predicate::FLOAT_UNE) => K::NotEqual,
        F::Compare(Predicate::FLOAT_OLT) => K::Less,
        F::Compare(Predicate::FLOAT_UGE) => K::NotLess,
        F::Compare(Predicate::FLOAT_OLE) => K::AtMost,
        F::Compare(Predicate::FLOAT_UGT) => K::NotAtMost,
        _ if function.result != Scalar::F32 => return None,
        F::Add => K::Add,
        F::Sub => K::Sub,
        F::Mul => K::Mul,
        F::Div => K::Div,
        F::Max => K::Max,
        F::Min => K::Min,
        F::Saturate => K::Saturate,
        F::Sqrt => K::Sqrt,
        F::Rsqrt => K::Rsqrt,
        F::Floor => K::Floor,
        F::Ceil => K::Ceil,
        F::Trunc => K::Trunc,
        F::RoundEven => K::RoundEven,
        F::Fraction => K::Fraction,
        _ => return None,
    })
}
