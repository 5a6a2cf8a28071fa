//! Which function an instruction or an operation is.

use super::{FloatOperator as F, Function, IntegerOperator as I, Operator, Scalar};
use dxil_bitcode::ir::{BinaryOp, CastOp, Op};
use dxil_shader::ops::Opcode;

impl Function {
    /// The function of a binary operator, cast, comparison or `select` on scalars. `operand` is
    /// the type of the last operand.
    pub fn of_instruction(op: Op, operand: Scalar, result: Scalar) -> Option<Self> {
        let operator = match op {
            Op::Binary { op, .. } if operand.is_float() => Operator::Float(float_binary(op)?),
            Op::Binary { op, .. } => Operator::Integer(integer_binary(op)?),
            Op::Compare { predicate, .. } => {
                predicate.name()?;
                match operand.is_float() {
                    true => Operator::Float(F::Compare(predicate)),
                    false => Operator::Integer(I::Compare(predicate)),
                }
            }
            Op::Cast(cast) => conversion(cast)?,
            Op::Select => Operator::Select,
            _ => return None,
        };
        Some(Self::new(operator, operand, result))
    }

    /// The function of an operation that is one function of scalars. Its operands are the call's
    /// arguments after the opcode. `FMad` and the dot products of floats are none: they are a
    /// rounded product for each term, added up from the first.
    pub fn of_operation(opcode: Opcode, operand: Scalar, result: Scalar) -> Option<Self> {
        Some(Self::new(Operator::of(opcode)?, operand, result))
    }
}

impl Operator {
    pub fn of(opcode: Opcode) -> Option<Self> {
        let float = || float_operation(opcode).map(Self::Float);
        let integer = || integer_operation(opcode).map(Self::Integer);
        match opcode {
            Opcode::BITCAST_I16_TO_F16
            | Opcode::BITCAST_F16_TO_I16
            | Opcode::BITCAST_I32_TO_F32
            | Opcode::BITCAST_F32_TO_I32
            | Opcode::BITCAST_I64_TO_F64
            | Opcode::BITCAST_F64_TO_I64 => Some(Self::Copy),
            Opcode::LEGACY_F16_TO_F32 => Some(Self::FromHalfBits),
            _ => float().or_else(integer),
        }
    }
}

fn float_binary(op: BinaryOp) -> Option<F> {
    Some(match op {
        BinaryOp::ADD => F::Add,
        BinaryOp::SUB => F::Sub,
        BinaryOp::MUL => F::Mul,
        BinaryOp::SDIV => F::Div,
        BinaryOp::SREM => F::Rem,
        _ => return None,
    })
}

fn integer_binary(op: BinaryOp) -> Option<I> {
    Some(match op {
        BinaryOp::ADD => I::Add,
        BinaryOp::SUB => I::Sub,
        BinaryOp::MUL => I::Mul,
        BinaryOp::UDIV => I::UDiv,
        BinaryOp::SDIV => I::SDiv,
        BinaryOp::UREM => I::URem,
        BinaryOp::SREM => I::SRem,
        BinaryOp::SHL => I::Shl,
        BinaryOp::LSHR => I::LShr,
        BinaryOp::ASHR => I::AShr,
        BinaryOp::AND => I::And,
        BinaryOp::OR => I::Or,
        BinaryOp::XOR => I::Xor,
        _ => return None,
    })
}

fn conversion(cast: CastOp) -> Option<Operator> {
    Some(match cast {
        CastOp::TRUNC | CastOp::ZEXT | CastOp::BITCAST => Operator::Copy,
        CastOp::SEXT => Operator::Integer(I::SignExtend),
        CastOp::FP_TO_UI => Operator::Float(F::ToUnsigned),
        CastOp::FP_TO_SI => Operator::Float(F::ToSigned),
        CastOp::UI_TO_FP => Operator::FromUnsigned,
        CastOp::SI_TO_FP => Operator::FromSigned,
        CastOp::FP_TRUNC | CastOp::FP_EXT => Operator::Float(F::Convert),
        _ => return None,
    })
}

fn float_operation(opcode: Opcode) -> Option<F> {
    Some(match opcode {
        Opcode::FABS => F::Abs,
        Opcode::SATURATE => F::Saturate,
        Opcode::IS_NAN => F::IsNan,
        Opcode::IS_INF => F::IsInfinite,
        Opcode::IS_FINITE => F::IsFinite,
        Opcode::IS_NORMAL => F::IsNormal,
        Opcode::COS => F::Cos,
        Opcode::SIN => F::Sin,
        Opcode::TAN => F::Tan,
        Opcode::ACOS => F::Acos,
        Opcode::ASIN => F::Asin,
        Opcode::ATAN => F::Atan,
        Opcode::HCOS => F::Cosh,
        Opcode::HSIN => F::Sinh,
        Opcode::HTAN => F::Tanh,
        Opcode::EXP => F::Exp2,
        Opcode::FRC => F::Fraction,
        Opcode::LOG => F::Log2,
        Opcode::SQRT => F::Sqrt,
        Opcode::RSQRT => F::Rsqrt,
        Opcode::ROUND_NE => F::RoundEven,
        Opcode::ROUND_NI => F::Floor,
        Opcode::ROUND_PI => F::Ceil,
        Opcode::ROUND_Z => F::Trunc,
        Opcode::FMAX => F::Max,
        Opcode::FMIN => F::Min,
        Opcode::FMA => F::Fma,
        Opcode::LEGACY_F32_TO_F16 => F::ToHalfBits,
        Opcode::LEGACY_DOUBLE_TO_FLOAT => F::Convert,
        Opcode::LEGACY_DOUBLE_TO_SINT32 => F::ToSigned,
        Opcode::LEGACY_DOUBLE_TO_UINT32 => F::ToUnsigned,
        _ => return None,
    })
}

fn integer_operation(opcode: Opcode) -> Option<I> {
    Some(match opcode {
        Opcode::BFREV => I::ReverseBits,
        Opcode::COUNTBITS => I::CountBits,
        Opcode::FIRSTBIT_LO => I::FirstBitLow,
        Opcode::FIRSTBIT_HI => I::FirstBitHigh,
        Opcode::FIRSTBIT_SHI => I::FirstBitSignedHigh,
        Opcode::IMAX => I::SMax,
        Opcode::IMIN => I::SMin,
        Opcode::UMAX => I::UMax,
        Opcode::UMIN => I::UMin,
        Opcode::IMAD | Opcode::UMAD => I::Mad,
        Opcode::MSAD => I::Msad,
        Opcode::IBFE => I::SignedField,
        Opcode::UBFE => I::UnsignedField,
        Opcode::BFI => I::InsertField,
        Opcode::MAKE_DOUBLE => I::Join,
        Opcode::DOT4_ADD_I8_PACKED => I::DotSignedBytes,
        Opcode::DOT4_ADD_U8_PACKED => I::DotUnsignedBytes,
        _ => return None,
    })
}
