//! Constant folding, conversions, float arithmetic, and the operations that only compute.

use super::{Operands, Operator, Term, Terms, Ty};
use dxil_bitcode::ir::{BinaryOp, CastOp, Op, OpFlags, Type};
use dxil_exec::arithmetic::{Function, Scalar};
use dxil_shader::ops::Opcode;

const DOUBLE: Ty = Ty::Float(64);

pub(super) fn binary_operator(op: BinaryOp, flags: OpFlags) -> Operator {
    Operator::Instruction(Op::Binary { op, flags })
}

fn cast_operator(op: CastOp) -> Operator {
    Operator::Instruction(Op::Cast(op))
}

fn scalar(ty: Ty) -> Option<Scalar> {
    Scalar::of(&match ty {
        Ty::Integer(bits) => Type::Integer { bits: bits.into() },
        Ty::Float(16) => Type::Half,
        Ty::Float(32) => Type::Float,
        Ty::Float(_) => Type::Double,
        _ => return None,
    })
}

/// What the executor computes. A GPU need not round a `precise` operation as it does.
pub(super) fn fold(operator: Operator, operand: Ty, result: Ty, bits: &[u64]) -> Option<u64> {
    let (operand, result) = (scalar(operand)?, scalar(result)?);
    let function = match operator {
        Operator::Instruction(op) => Function::of_instruction(op, operand, result),
        Operator::Operation {
            opcode,
            is_precise: false,
        } => Function::of_operation(opcode, operand, result),
        _ => None,
    };
    function?.fold(bits)
}

impl Terms {
    /// An operation that depends on its operands alone, folded if they allow it.
    pub fn compute(&mut self, operator: Operator, ty: Ty, operands: &[Term]) -> Term {
        if let Some(constant) = self.folded(operator, ty, operands) {
            return constant;
        }
        let mut variables = (0..operands.len()).filter(|&at| self.bits(operands[at]).is_none());
        if let (Some(position), None) = (variables.next(), variables.next())
            && ty.mask() != 0
        {
            let mut with_leaf = Operands::from_slice(operands);
            let chosen = self.map_constants(operands[position], &mut |terms, leaf| {
                with_leaf[position] = leaf;
                terms.compute(operator, ty, &with_leaf)
            });
            if let Some(chosen) = chosen {
                return chosen;
            }
        }
        self.opaque(operator, ty, operands)
    }

    pub(super) fn folded(&mut self, operator: Operator, ty: Ty, operands: &[Term]) -> Option<Term> {
        let bits = operands.iter().map(|&operand| self.bits(operand));
        let bits = bits.collect::<Option<smallvec::SmallVec<[u64; 4]>>>()?;
        let result = fold(operator, self.ty(*operands.first()?), ty, &bits)?;
        Some(self.constant(ty, result))
    }

    pub(super) fn finite_value(&self, term: Term) -> Option<f64> {
        let bits = match (self.bits(term)?, self.ty(term)) {
            (bits, DOUBLE) => bits,
            (bits, ty) => fold(cast_operator(CastOp::FP_EXT), ty, DOUBLE, &[bits])?,
        };
        Some(f64::from_bits(bits)).filter(|value| value.is_finite())
    }

    /// The nearest constant of a float type.
    pub(super) fn float(&mut self, ty: Ty, value: f64) -> Option<Term> {
        let bits = match ty {
            DOUBLE => value.to_bits(),
            _ => fold(
                cast_operator(CastOp::FP_TRUNC),
                DOUBLE,
                ty,
                &[value.to_bits()],
            )?,
        };
        Some(self.constant(ty, bits))
    }

    pub fn binary(&mut self, op: BinaryOp, flags: OpFlags, left: Term, right: Term) -> Term {
        match self.ty(left) {
            Ty::Integer(_) => self.integer_binary(op, left, right),
            Ty::Float(_) => self.float_binary(op, flags, left, right),
            ty => self.as_written(op, flags, ty, [left, right]),
        }
    }

    fn float_binary(&mut self, op: BinaryOp, flags: OpFlags, left: Term, right: Term) -> Term {
        let ty = self.ty(left);
        if let Some(constant) = self.folded(binary_operator(op, flags), ty, &[left, right]) {
            return constant;
        }
        // LLVM's spelling of negation, which is exact with or without `fast`.
        let is_negation = op == BinaryOp::SUB && self.bits(left) == Some(ty.sign_bit());
        let operator = match op {
            _ if !flags.has(OpFlags::FAST) && !is_negation => None,
            BinaryOp::ADD => Some(Operator::Add),
            BinaryOp::SUB => Some(Operator::Subtract),
            BinaryOp::MUL => Some(Operator::Multiply),
            BinaryOp::SDIV => Some(Operator::Divide),
            _ => None,
        };
        match operator {
            Some(operator) => self.arithmetic(operator, left, right),
            None => self.as_written(op, flags, ty, [left, right]),
        }
    }

    /// Only the order of the operands is free.
    fn as_written(&mut self, op: BinaryOp, flags: OpFlags, ty: Ty, mut pair: [Term; 2]) -> Term {
        use BinaryOp as B;
        if matches!(op, B::ADD | B::MUL | B::AND | B::OR | B::XOR) {
            pair.sort_unstable();
        }
        self.opaque(binary_operator(op, flags), ty, &pair)
    }

    fn negated(&mut self, float: Term) -> Term {
        let ty = self.ty(float);
        let negative_zero = self.constant(ty, ty.sign_bit());
        self.float_binary(BinaryOp::SUB, OpFlags::FAST, negative_zero, float)
    }

    pub fn cast(&mut self, op: CastOp, ty: Ty, value: Term) -> Term {
        if op == CastOp::BITCAST && self.ty(value) == ty {
            return value;
        }
        // Memory holds bits, whatever type they are read as.
        if let Some(place) = self.parts::<4>(value, Operator::Read)
            && op == CastOp::BITCAST
            && [ty, self.ty(value)].map(Ty::mask) == [Ty::WORD.mask(); 2]
        {
            return self.opaque(Operator::Read, ty, &place);
        }
        if let Operator::Instruction(Op::Cast(inner)) = self.operator(value)
            && let &[source] = self.operands(value)
        {
            let is_undone = self.ty(source) == ty;
            match (inner, op) {
                (CastOp::ZEXT | CastOp::SEXT, CastOp::TRUNC) if is_undone => return source,
                (CastOp::BITCAST, CastOp::BITCAST) if is_undone => return source,
                (CastOp::ZEXT | CastOp::SEXT | CastOp::TRUNC, _) if inner == op => {
                    return self.compute(cast_operator(op), ty, &[source]);
                }
                _ => {}
            }
        }
        self.compute(cast_operator(op), ty, &[value])
    }

    /// A `dx.op` call that depends on its arguments alone.
    pub fn operation(
        &mut self,
        opcode: Opcode,
        is_precise: bool,
        ty: Ty,
        arguments: &[Term],
    ) -> Term {
        let is_float = matches!(ty, Ty::Float(_));
        let is_integer = matches!(ty, Ty::Integer(2..));
        let is_precise = is_precise && !is_integer;
        let operator = Operator::Operation { opcode, is_precise };
        let is_uniformly_typed = arguments.iter().all(|&argument| self.ty(argument) == ty);
        let is_free = is_uniformly_typed && (is_integer || is_float && !is_precise);
        match (opcode, arguments) {
            _ if !is_free => self.compute(operator, ty, arguments),
            (Opcode::FMAD | Opcode::IMAD | Opcode::UMAD, &[a, b, addend]) => {
                let product = self.binary(BinaryOp::MUL, OpFlags::FAST, a, b);
                self.binary(BinaryOp::ADD, OpFlags::FAST, product, addend)
            }
            (Opcode::DOT2 | Opcode::DOT3 | Opcode::DOT4, [_, _, ..]) => {
                let (a, b) = arguments.split_at(arguments.len() / 2);
                let mut sum = self.binary(BinaryOp::MUL, OpFlags::FAST, a[0], b[0]);
                for (&a, &b) in a.iter().zip(b).skip(1) {
                    let product = self.binary(BinaryOp::MUL, OpFlags::FAST, a, b);
                    sum = self.binary(BinaryOp::ADD, OpFlags::FAST, sum, product);
                }
                sum
            }
            (
                Opcode::FMAX
                | Opcode::FMIN
                | Opcode::IMAX
                | Opcode::IMIN
                | Opcode::UMAX
                | Opcode::UMIN,
                &[a, b],
            ) => self.associative(operator, [a, b]),
            (Opcode::FABS, &[value]) if is_float && self.looks_negative(value) => {
                let negated = self.negated(value);
                self.compute(operator, ty, &[negated])
            }
            _ => self.compute(operator, ty, arguments),
        }
    }
}
