//! LLVM's own operators, comparisons, casts and vector instructions.

use super::Lifter;
use crate::graph::{BinaryOp, NodeId, Nodes, Op};
use crate::types::{Class, Scalar, Ty};
use dxil_base::Result;
use dxil_bitcode::ir::{self, CastOp, Instruction, OpFlags, Predicate, Value};
use dxil_shader::metadata::ShaderFlags;

pub fn is_fast_comparison(instruction: &Instruction) -> bool {
    matches!(instruction.op, ir::Op::Compare { flags, .. } if flags.has(OpFlags::FAST))
}

impl Lifter<'_, '_> {
    pub(super) fn arithmetic(&mut self, instruction: &Instruction) -> Result<NodeId> {
        match (instruction.op, &self.module[instruction.operands]) {
            (ir::Op::Binary { op, flags }, &[left, right]) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                self.set_precise(!flags.has(OpFlags::FAST));
                self.binary(op, flags, left, right)
            }
            (ir::Op::Compare { predicate, flags }, &[left, right]) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                self.set_precise(self.marks_comparisons && !flags.has(OpFlags::FAST));
                self.compare(predicate, left, right)
            }
            (ir::Op::Cast(op), &[value]) => {
                let (value, to) = (self.number(value)?, self.ty(instruction.ty)?);
                self.cast(op, value, to)
            }
            (ir::Op::Select, &[condition, if_true, if_false]) => {
                let (condition, if_true, if_false) = (
                    self.number(condition)?,
                    self.number(if_true)?,
                    self.number(if_false)?,
                );
                Ok(self.graph.select(condition, if_true, if_false))
            }
            (ir::Op::ExtractElement, &[vector, index]) => {
                let (vector, index) = (self.number(vector)?, self.number(index)?);
                Ok(self.component(vector, index))
            }
            (ir::Op::InsertElement, &[vector, element, index]) => {
                self.insert_element(vector, element, index)
            }
            (ir::Op::ShuffleVector, &[left, right, mask]) => self.shuffle(left, right, mask),
            (op, _) => refuse!("the instruction {op:?}"),
        }
    }

    /// Under `-Gis` everything is precise without saying so.
    pub(super) fn set_precise(&mut self, is_precise: bool) {
        self.graph.is_precise = is_precise
            && !self
                .unit
                .flags
                .contains(ShaderFlags::DISABLE_MATH_REFACTORING);
    }

    /// The node for a scalar or vector.
    fn number(&mut self, value: Value) -> Result<NodeId> {
        let node = self.value(value)?;
        match self.graph[node].ty {
            Ty::Vector { .. } => Ok(node),
            other => refuse!("arithmetic on a {}", other.text(&self.unit.names)),
        }
    }

    fn binary(
        &mut self,
        op: ir::BinaryOp,
        flags: OpFlags,
        left: NodeId,
        mut right: NodeId,
    ) -> Result<NodeId> {
        use ir::BinaryOp as Llvm;
        let scalar = self.graph.scalar(left);
        let (operator, sign) = match op {
            Llvm::AND => (BinaryOp::And, None),
            Llvm::OR => (BinaryOp::Or, None),
            Llvm::XOR => (BinaryOp::Xor, None),
            _ if scalar == Scalar::BOOL => refuse!("{op} of booleans"),
            Llvm::ADD => (BinaryOp::Add, None),
            Llvm::SUB => (BinaryOp::Subtract, None),
            Llvm::MUL => (BinaryOp::Multiply, None),
            Llvm::UDIV => (BinaryOp::Divide, Some(Class::Uint)),
            Llvm::SDIV => (BinaryOp::Divide, Some(Class::Int)),
            Llvm::UREM => (BinaryOp::Remainder, Some(Class::Uint)),
            Llvm::SREM => (BinaryOp::Remainder, Some(Class::Int)),
            Llvm::SHL => (BinaryOp::ShiftLeft, None),
            Llvm::LSHR => (BinaryOp::ShiftRight, Some(Class::Uint)),
            Llvm::ASHR => (BinaryOp::ShiftRight, Some(Class::Int)),
            _ => refuse!("the operator {op}"),
        };
        // HLSL masks the amount of a shift by itself.
        if operator.is_shift()
            && let Some([amount, mask]) = self.graph.operands(right, Op::Binary(BinaryOp::And))
            && self.graph.bits(mask) == Some(u64::from(scalar.bits) - 1)
        {
            right = amount;
        }
        let result =
            self.graph
                .signed_binary(operator, sign.filter(|_| scalar.is_integer()), left, right);
        let wraps = sign.is_none() && scalar.is_integer();
        self.graph[result].looks_signed |=
            wraps && flags.has(OpFlags::NO_SIGNED_WRAP) && !flags.has(OpFlags::NO_UNSIGNED_WRAP);
        let can_overflow = matches!(op, Llvm::ADD | Llvm::SUB | Llvm::MUL) && wraps;
        if can_overflow && !flags.has(OpFlags::NO_SIGNED_WRAP) && result != left {
            self.graph[result].may_overflow = true;
        }
        let fields = if self.bitfields.is_empty() {
            None
        } else {
            self.extracted_bitfields(result)
        };
        Ok(fields.unwrap_or(result))
    }

    fn compare(&mut self, predicate: Predicate, left: NodeId, right: NodeId) -> Result<NodeId> {
        use BinaryOp::*;
        let is_bool = self.graph.scalar(left) == Scalar::BOOL;
        let (op, sign) = match predicate {
            Predicate::EQ => (Equal, None),
            Predicate::NE => (NotEqual, None),
            _ if self.graph.scalar(left).is_float() => {
                return self.compare_floats(predicate, left, right);
            }
            _ if is_bool => refuse!("the comparison {predicate} of booleans"),
            Predicate::UGT => (Greater, Some(Class::Uint)),
            Predicate::UGE => (GreaterEqual, Some(Class::Uint)),
            Predicate::ULT => (Less, Some(Class::Uint)),
            Predicate::ULE => (LessEqual, Some(Class::Uint)),
            Predicate::SGT => (Greater, Some(Class::Int)),
            Predicate::SGE => (GreaterEqual, Some(Class::Int)),
            Predicate::SLT => (Less, Some(Class::Int)),
            Predicate::SLE => (LessEqual, Some(Class::Int)),
            _ => refuse!("the comparison {predicate} of integers"),
        };
        Ok(self.graph.signed_binary(op, sign, left, right))
    }

    /// Of HLSL's comparisons only `!=` holds for NaN. Each other that does is the negation of one.
    fn compare_floats(
        &mut self,
        predicate: Predicate,
        left: NodeId,
        right: NodeId,
    ) -> Result<NodeId> {
        use BinaryOp::*;
        let graph = &mut self.graph;
        let ty = graph[left].ty.with_scalar(Scalar::BOOL);
        Ok(match predicate {
            Predicate::FLOAT_FALSE => graph.filled(ty, 0),
            // DXC takes `x != x` for false.
            Predicate::FLOAT_UNE if left == right => self.is_nan(left),
            Predicate::FLOAT_UNE => graph.binary(NotEqual, left, right),
            Predicate::FLOAT_OEQ if left != right => graph.binary(Equal, left, right),
            Predicate::FLOAT_OGT => graph.binary(Greater, left, right),
            Predicate::FLOAT_OGE => graph.binary(GreaterEqual, left, right),
            Predicate::FLOAT_OLT => graph.binary(Less, left, right),
            Predicate::FLOAT_OLE => graph.binary(LessEqual, left, right),
            Predicate::FLOAT_ONE => {
                let (below, above) = (
                    graph.binary(Less, left, right),
                    graph.binary(Greater, left, right),
                );
                graph.binary(Or, below, above)
            }
            Predicate::FLOAT_UNO => {
                let (one, other) = (self.is_nan(left), self.is_nan(right));
                if one == other {
                    one
                } else {
                    self.graph.binary(Or, one, other)
                }
            }
            // Each predicate's bits are the outcomes for which it holds.
            Predicate(outcomes @ 0..=15) => {
                let opposite = self.compare_floats(Predicate(15 - outcomes), left, right)?;
                self.graph.not(opposite)
            }
            _ => refuse!("the comparison {predicate} of floats"),
        })
    }

    fn is_nan(&mut self, value: NodeId) -> NodeId {
        let (scalar, ty) = (
            self.graph.scalar(value),
            self.graph[value].ty.with_scalar(Scalar::BOOL),
        );
        match self.graph.bits(value) {
            Some(bits) => self
                .graph
                .filled(ty, scalar.float_value(bits).is_nan().into()),
            None => {
                let single = if scalar == Scalar::DOUBLE {
                    self.graph.convert(value, None, Scalar::FLOAT)
                } else {
                    value
                };
                self.graph.pure(Op::Intrinsic("isnan"), ty, &[single])
            }
        }
    }

    fn cast(&mut self, op: CastOp, value: NodeId, ty: Ty) -> Result<NodeId> {
        let (graph, to) = (&mut self.graph, ty.scalar());
        let is_from_bool = graph.scalar(value) == Scalar::BOOL;
        let sign = |class| Some(class).filter(|_| !is_from_bool);
        Ok(match op {
            _ if graph[value].ty.width() != ty.width() => {
                refuse!("a cast between vectors of different lengths")
            }
            CastOp::BITCAST => return self.fit(value, to),
            CastOp::TRUNC if to == Scalar::BOOL => {
                let one = graph.filled(graph[value].ty, 1);
                let lowest = graph.binary(BinaryOp::And, value, one);
                graph.convert(lowest, None, to)
            }
            CastOp::SEXT | CastOp::SI_TO_FP if is_from_bool => {
                let minus_one = if to.is_float() {
                    to.float_bits(-1.0)
                } else {
                    u64::MAX
                };
                let (minus_one, zero) = (graph.filled(ty, minus_one), graph.filled(ty, 0));
                graph.select(value, minus_one, zero)
            }
            CastOp::TRUNC | CastOp::FP_TRUNC | CastOp::FP_EXT | CastOp::FP_TO_UI => {
                graph.convert(value, None, to)
            }
            CastOp::FP_TO_SI if to != Scalar::BOOL => {
                graph.convert(value, None, to.with_class(Class::Int))
            }
            CastOp::ZEXT | CastOp::UI_TO_FP => graph.convert(value, sign(Class::Uint), to),
            CastOp::SEXT => graph.convert(value, sign(Class::Int), to.with_class(Class::Int)),
            CastOp::SI_TO_FP => graph.convert(value, sign(Class::Int), to),
            _ => refuse!("the cast {op}"),
        })
    }

    /// One lane of a vector value.
    pub(super) fn component(&mut self, vector: NodeId, index: NodeId) -> NodeId {
        let ty = self.graph[vector].ty;
        match self.graph.bits(index) {
            _ if self.graph.unsplat(vector) != vector || ty.is_scalar() => {
                self.graph.unsplat(vector)
            }
            Some(lane) => self
                .graph
                .lane(vector, (lane as usize).min(ty.width().saturating_sub(1))),
            None => {
                let place = self.graph.pure(Op::Index, ty.scalar(), &[vector, index]);
                self.graph.load(place, false)
            }
        }
    }

    fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Result<NodeId> {
        let (vector, element, index) = (
            self.number(vector)?,
            self.number(element)?,
            self.number(index)?,
        );
        let mut lanes = self.graph.lanes(vector);
        match self.graph.bits(index) {
            Some(at) => lanes
                .get_mut(at as usize)
                .into_iter()
                .for_each(|lane| *lane = element),
            None => {
                for (at, lane) in lanes.iter_mut().enumerate() {
                    let here = self.graph.constant(self.graph.scalar(index), at as u64);
                    let is_here = self.graph.binary(BinaryOp::Equal, index, here);
                    *lane = self.graph.select(is_here, element, *lane);
                }
            }
        }
        Ok(self.graph.pack(&lanes))
    }

    fn shuffle(&mut self, left: Value, right: Value, mask: Value) -> Result<NodeId> {
        let (left, right, mask) = (self.number(left)?, self.number(right)?, self.number(mask)?);
        let width = self.graph[left].ty.width();
        let mut lanes = Nodes::new();
        for chosen in self.graph.lanes(mask) {
            let at = self.graph.bits(chosen).unwrap_or(0) as usize;
            lanes.push(
                self.graph
                    .lane(if at < width { left } else { right }, at % width),
            );
        }
        Ok(self.graph.pack(&lanes))
    }
}
