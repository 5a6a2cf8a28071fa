//! Integer and boolean operators. Arithmetic wraps, as it does on a GPU, whatever `nsw` promises.

use super::{
    Operands, Operator, Term, Terms, Ty,
    scalar::{self, binary_operator},
};
use dxil_bitcode::ir::{BinaryOp, CastOp, Op, OpFlags};
use dxil_shader::ops::Opcode;

/// The most operands that an associative operator gathers.
const MOST_MEMBERS: usize = 64;
/// How many operators deep a value's zero bits are looked for.
const ZERO_BITS_DEPTH: u32 = 4;

fn plain(op: BinaryOp) -> Operator {
    binary_operator(op, OpFlags::default())
}

/// The operand that changes nothing, and the one that is the result whatever the others are.
fn extremes(operator: Operator, ty: Ty) -> Option<[u64; 2]> {
    let (all, least, greatest) = (ty.mask(), ty.sign_bit(), ty.mask() >> 1);
    match operator {
        Operator::Operation { opcode, .. } => match opcode {
            Opcode::UMAX => Some([0, all]),
            Opcode::UMIN => Some([all, 0]),
            Opcode::IMAX => Some([least, greatest]),
            Opcode::IMIN => Some([greatest, least]),
            _ => None,
        },
        _ if operator == plain(BinaryOp::OR) => Some([0, all]),
        _ if operator == plain(BinaryOp::AND) => Some([all, 0]),
        _ => None,
    }
}

impl Terms {
    pub fn integer_binary(&mut self, op: BinaryOp, left: Term, right: Term) -> Term {
        let ty = self.ty(left);
        if let Some(constant) = self.folded(plain(op), ty, &[left, right]) {
            return constant;
        }
        if ty == Ty::BOOL {
            return self.boolean_binary(op, left, right);
        }
        let amount = self.bits(right);
        let power_of_two = amount.filter(|amount| amount.is_power_of_two());
        match (op, amount, power_of_two) {
            (BinaryOp::ADD, ..) => self.add(left, right),
            (BinaryOp::SUB, ..) => self.arithmetic(Operator::Subtract, left, right),
            (BinaryOp::MUL, ..) => self.arithmetic(Operator::Multiply, left, right),
            (BinaryOp::SHL, Some(shift), _) if shift < ty.mask().count_ones().into() => {
                self.scale(left, 1 << shift)
            }
            (BinaryOp::LSHR | BinaryOp::ASHR, Some(0), _) => left,
            (BinaryOp::UDIV, _, Some(divisor)) => {
                let shift = self.constant(ty, divisor.trailing_zeros().into());
                self.integer_binary(BinaryOp::LSHR, left, shift)
            }
            (BinaryOp::UREM, _, Some(divisor)) => {
                let mask = self.constant(ty, divisor - 1);
                self.bitwise(BinaryOp::AND, left, mask)
            }
            (BinaryOp::AND | BinaryOp::OR | BinaryOp::XOR, ..) => self.bitwise(op, left, right),
            _ => self.compute(plain(op), ty, &[left, right]),
        }
    }

    fn boolean_binary(&mut self, op: BinaryOp, left: Term, right: Term) -> Term {
        match op {
            BinaryOp::AND | BinaryOp::MUL => self.both(left, right),
            BinaryOp::OR => self.either(left, right),
            BinaryOp::XOR | BinaryOp::ADD | BinaryOp::SUB => {
                let opposite = self.not(right);
                self.choose(left, opposite, right)
            }
            _ => self.opaque(plain(op), Ty::BOOL, &[left, right]),
        }
    }

    fn bitwise(&mut self, op: BinaryOp, mut left: Term, mut right: Term) -> Term {
        if self.bits(left).is_some() {
            (left, right) = (right, left);
        }
        let ty = self.ty(left);
        let [left_bits, right_bits] =
            [left, right].map(|it| self.possible_bits(it, ZERO_BITS_DEPTH));
        let are_disjoint = left_bits & right_bits == 0;
        match (op, self.bits(right)) {
            (BinaryOp::AND, _) if are_disjoint => self.constant(ty, 0),
            (BinaryOp::AND, Some(mask)) if left_bits & !mask == 0 => left,
            (BinaryOp::AND, Some(mask)) => {
                let mask = self.constant(ty, mask & left_bits);
                self.associative(plain(op), [left, mask])
            }
            // Nothing carries, and LLVM writes such a sum as `or`.
            _ if are_disjoint => self.add(left, right),
            (BinaryOp::XOR, Some(mask)) if mask == ty.mask() => {
                self.arithmetic(Operator::Subtract, right, left)
            }
            _ => self.associative(plain(op), [left, right]),
        }
    }

    /// An operator whose operands may be grouped and ordered in any way, and for which a repeated
    /// operand counts once, or with `xor` not at all.
    pub(super) fn associative(&mut self, operator: Operator, pair: [Term; 2]) -> Term {
        let ty = self.ty(pair[0]);
        let mut members = Operands::new();
        for term in pair {
            match self.operands(term) {
                nested if self.operator(term) == operator && nested.len() < MOST_MEMBERS => {
                    members.extend_from_slice(nested)
                }
                _ => members.push(term),
            }
        }
        members.sort_unstable_by_key(|&term| (self.bits(term).is_some(), term));

        let mut kept = Operands::new();
        for member in members {
            let Some(&last) = kept.last() else {
                kept.push(member);
                continue;
            };
            if let Some(constant) = self.folded(operator, ty, &[last, member]) {
                kept.pop();
                kept.push(constant);
            } else if last != member {
                kept.push(member);
            } else if operator == plain(BinaryOp::XOR) {
                kept.pop();
            }
        }
        let last_bits = kept.last().and_then(|&last| self.bits(last));
        match extremes(operator, ty) {
            Some([neutral, _]) if last_bits == Some(neutral) && kept.len() > 1 => _ = kept.pop(),
            Some([_, absorbing]) if last_bits == Some(absorbing) => {
                return self.constant(ty, absorbing);
            }
            _ => {}
        }
        match kept[..] {
            [] => self.constant(ty, 0),
            [only] => only,
            [_, _] => self.compute(operator, ty, &kept),
            _ => self.opaque(operator, ty, &kept),
        }
    }

    /// The bits of an integer that are not known to be zero.
    pub(super) fn possible_bits(&self, term: Term, depth: u32) -> u64 {
        let ty = self.ty(term);
        if let Some(bits) = self.bits(term) {
            return bits;
        } else if depth == 0 {
            return ty.mask();
        }
        let of = |&operand: &Term| self.possible_bits(operand, depth - 1);
        let low_zeros = |operand| of(operand).trailing_zeros();
        let possible = match (self.operator(term), self.operands(term)) {
            (Operator::Choice, [_, yes, no]) => of(yes) | of(no),
            (Operator::Multiply, [a, b]) => u64::MAX.unbounded_shl(low_zeros(a) + low_zeros(b)),
            (Operator::Add | Operator::Subtract, [a, b]) => {
                u64::MAX.unbounded_shl(low_zeros(a).min(low_zeros(b)))
            }
            (Operator::Instruction(Op::Cast(CastOp::ZEXT)), [source]) => of(source),
            (operator @ Operator::Instruction(Op::Binary { op, .. }), [a, .., b]) => match op {
                BinaryOp::AND => of(a) & of(b),
                BinaryOp::LSHR => (self.bits(*b))
                    .and_then(|shift| scalar::fold(operator, ty, ty, &[of(a), shift]))
                    .unwrap_or(u64::MAX),
                _ => u64::MAX,
            },
            _ => u64::MAX,
        };
        possible & ty.mask()
    }
}
