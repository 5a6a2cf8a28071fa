//! Operators and assignments as text, with the parentheses that they need.

use super::Writer;
use super::expressions::{Rank, Want};
use super::{Suffix, write_literal};
use crate::graph::{BinaryOp, Node, NodeId, Op, UnaryOp};
use crate::types::{Class, Scalar, Ty};
use dxil_base::text::Put;

fn symbol(op: BinaryOp, is_logic: bool) -> (&'static str, Rank) {
    match op {
        BinaryOp::Add => ("+", Rank::Sum),
        BinaryOp::Subtract => ("-", Rank::Sum),
        BinaryOp::Multiply => ("*", Rank::Product),
        BinaryOp::Divide => ("/", Rank::Product),
        BinaryOp::Remainder => ("%", Rank::Product),
        BinaryOp::ShiftLeft => ("<<", Rank::Shift),
        BinaryOp::ShiftRight => (">>", Rank::Shift),
        BinaryOp::And if is_logic => ("&&", Rank::And),
        BinaryOp::Or if is_logic => ("||", Rank::Or),
        BinaryOp::And => ("&", Rank::BitAnd),
        BinaryOp::Or => ("|", Rank::BitOr),
        BinaryOp::Xor => ("^", Rank::BitXor),
        BinaryOp::Equal => ("==", Rank::Equality),
        BinaryOp::NotEqual => ("!=", Rank::Equality),
        BinaryOp::Less => ("<", Rank::Order),
        BinaryOp::LessEqual => ("<=", Rank::Order),
        BinaryOp::Greater => (">", Rank::Order),
        BinaryOp::GreaterEqual => (">=", Rank::Order),
    }
}

/// The least rank of the left and right operand. DXC warns of some mixtures that need no
/// parentheses, such as `a & b | c` and `a << b + c`, so those get them too.
fn operand_ranks(rank: Rank) -> (Rank, Rank) {
    match rank {
        Rank::Or | Rank::And => (Rank::BitOr, Rank::BitOr),
        Rank::BitOr | Rank::BitXor | Rank::BitAnd | Rank::Shift => (Rank::Prefix, Rank::Prefix),
        Rank::Equality | Rank::Order => (Rank::Shift, Rank::Shift),
        Rank::Sum => (Rank::Sum, Rank::Product),
        _ => (Rank::Product, Rank::Prefix),
    }
}

impl Writer<'_, '_> {
    pub(super) fn operator(&mut self, node: &Node) -> Rank {
        let scalar = node.ty.scalar();
        match (node.op, &node.args[..]) {
            (Op::Unary(op), &[value]) => {
                let sign = match op {
                    UnaryOp::Negate => "-",
                    UnaryOp::Not if scalar == Scalar::BOOL => "!",
                    UnaryOp::Not => "~",
                };
                self.out.put(sign);
                self.operand(value, Want::Exact(scalar), Rank::Primary);
                Rank::Prefix
            }
            (Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)), &[left, right])
                if scalar == Scalar::BOOL && !node.ty.is_scalar() =>
            {
                self.list(
                    if op == BinaryOp::And { "and(" } else { "or(" },
                    [(left, Want::Own), (right, Want::Own)],
                    ")",
                )
            }
            (Op::Binary(op), &[left, right]) => self.binary(op, node, left, right),
            (Op::Select, &[condition, if_true, if_false]) => {
                self.choice(scalar, condition, [if_true, if_false])
            }
            _ => Rank::Primary,
        }
    }

    fn choice(&mut self, scalar: Scalar, condition: NodeId, values: [NodeId; 2]) -> Rank {
        let mut wants = self.side_by_side(&values, scalar);
        if values.iter().all(|&value| self.literal(value).is_some())
            && scalar != Scalar::INT
            && self.code.graph[values[0]].ty.is_scalar()
        {
            wants.fill(Want::Exact(scalar));
        }
        if !self.is_splat(condition) && !self.code.graph[condition].ty.is_scalar() {
            return self.list(
                "select(",
                [
                    (condition, Want::Own),
                    (values[0], wants[0]),
                    (values[1], wants[1]),
                ],
                ")",
            );
        }
        self.operand(condition, Want::Beside(Scalar::BOOL), Rank::Or);
        self.out.put(" ? ");
        self.operand(values[0], wants[0], Rank::Or);
        self.out.put(" : ");
        self.operand(values[1], wants[1], Rank::Choice);
        Rank::Choice
    }

    /// The type that an operator works in.
    fn working_type(&self, op: BinaryOp, node: &Node, left: NodeId, right: NodeId) -> Scalar {
        let typed = self.scalar_of(if self.literal(left).is_some() {
            right
        } else {
            left
        });
        match node.sign {
            Some(class) => typed.with_class(class),
            None if op.is_comparison() => typed,
            None => node.ty.scalar(),
        }
    }

    /// `x + -1` is `x - 1`: the size of the constant.
    fn subtracted(&self, op: BinaryOp, right: NodeId) -> Option<u64> {
        let (bits, scalar) = (
            self.literal(right).filter(|_| op == BinaryOp::Add)?,
            self.scalar_of(right),
        );
        match scalar.is_float() {
            true => (scalar.float_value(bits) < 0.0).then(|| bits ^ scalar.sign_bit()),
            false => (-0x10000..0)
                .contains(&scalar.signed(bits))
                .then(|| scalar.signed(bits).unsigned_abs())
                .filter(|&size| size < scalar.sign_bit()),
        }
    }

    fn binary(&mut self, op: BinaryOp, node: &Node, left: NodeId, right: NodeId) -> Rank {
        let scalar = self.working_type(op, node, left, right);
        let (_, rank) = symbol(op, scalar == Scalar::BOOL);
        let rank_of = |operand: NodeId| match self
            .code
            .inline(
                self.code
                    .operands(operand, Op::Splat)
                    .map_or(operand, |[lane]| lane),
            )?
            .op
        {
            Op::Binary(inner) => Some(symbol(inner, false).1),
            _ => None,
        };
        // `a * (b / c)` is `b / c * a`.
        let turns = matches!(op, BinaryOp::Add | BinaryOp::Multiply)
            && rank_of(right) == Some(rank)
            && rank_of(left) != Some(rank);
        let (left, right) = if turns { (right, left) } else { (left, right) };
        let mut wants = self.side_by_side(&[left, right], scalar);
        // HLSL converts an `int` that meets a `uint` by itself.
        let is_typed =
            |operand: NodeId| self.literal(operand).is_none() && self.scalar_of(operand) == scalar;
        if node.sign.is_none()
            && scalar.class == Class::Uint
            && !op.is_shift()
            && !op.is_comparison()
            && (is_typed(left) || is_typed(right))
        {
            wants
                .iter_mut()
                .filter(|want| matches!(want, Want::Beside(_)))
                .for_each(|want| *want = Want::Assignable(scalar));
        }
        if op.is_shift() && self.literal(left).is_some() {
            wants[0] = Want::Exact(scalar);
        }
        let repeats = |operand: NodeId| {
            self.code
                .inline(operand)
                .is_some_and(|inner| inner.op == node.op)
                && !op.is_shift()
                && !op.is_comparison()
        };
        let (mut least_left, mut least_right) = operand_ranks(rank);
        if repeats(left) {
            least_left = least_left.min(rank);
        }
        if repeats(right) && scalar == Scalar::BOOL {
            least_right = least_right.min(rank);
        }
        self.operand(left, wants[0], least_left);
        self.out.put(" ");
        self.right_side(op, "", scalar, right, wants[1], least_right);
        rank
    }

    /// The operator, then `suffix`, and its right operand.
    fn right_side(
        &mut self,
        op: BinaryOp,
        suffix: &str,
        scalar: Scalar,
        right: NodeId,
        want: Want,
        least: Rank,
    ) {
        if let Some(size) = self.subtracted(op, right) {
            return write_literal(
                scalar,
                size,
                Suffix::IfNeeded,
                &self.unit.names,
                self.out.put("-").put(suffix).put(" "),
            );
        }
        self.out
            .put(symbol(op, scalar == Scalar::BOOL).0)
            .put(suffix)
            .put(" ");
        let want = match op {
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor if self.literal(right).is_some() => {
                Want::Mask(scalar)
            }
            _ if op.is_shift() => Want::Assignable(self.scalar_of(right)),
            _ => want,
        };
        self.operand(right, want, least);
    }

    pub(super) fn assigned(&mut self, target: NodeId, value: NodeId) -> &mut Vec<u8> {
        self.expression(value, Want::Assignable(self.scalar_of(target)))
    }

    /// `a = b`, `a += b` or `a++`, where `target` is a variable or a place.
    pub(super) fn assignment(&mut self, target: NodeId, value: NodeId) {
        self.expression(target, Want::Own);
        let scalar = self.scalar_of(target);
        let Some((op, operand)) = self.update_of(target, value) else {
            self.out.put(" = ");
            self.assigned(target, value);
            return;
        };
        match (
            op,
            self.literal(operand)
                .filter(|_| scalar.is_integer())
                .map(|bits| scalar.signed(bits)),
        ) {
            (BinaryOp::Add, Some(1)) => _ = self.out.put("++"),
            (BinaryOp::Add, Some(-1)) => _ = self.out.put("--"),
            _ => {
                self.out.put(" ");
                let want = if self.code.graph[value].sign.is_some() {
                    Want::Beside(scalar)
                } else {
                    Want::Assignable(scalar)
                };
                self.right_side(op, "=", scalar, operand, want, Rank::Choice);
            }
        }
    }

    /// The operator and other operand of a value that is computed from what it replaces.
    fn update_of(&self, target: NodeId, value: NodeId) -> Option<(BinaryOp, NodeId)> {
        let (code, scalar) = (self.code, self.scalar_of(target));
        let node = code.inline(value).filter(|node| {
            node.sign.is_none_or(|class| class == scalar.class)
                && !(node.may_overflow && scalar.class == Class::Int)
                && matches!(node.ty, Ty::Vector { .. })
        })?;
        let (Op::Binary(op), &[left, right]) = (node.op, &node.args[..]) else {
            return None;
        };
        let is_target = |operand: NodeId| {
            code.same(
                code.operands(operand, Op::Load)
                    .map_or(operand, |[place]| place),
                target,
            )
        };
        match () {
            () if op.is_comparison() || scalar == Scalar::BOOL => None,
            () if is_target(left) => Some((op, right)),
            () => (op.commutes() && is_target(right)).then_some((op, left)),
        }
    }
}
