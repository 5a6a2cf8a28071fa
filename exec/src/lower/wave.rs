//! Operations across the lanes of a wave or a quad.

use dxil_base::{Result, bail};
use dxil_bitcode::ir::Predicate;
use dxil_shader::ops::{
    Call, Opcode, Operand, QuadDirection, QuadVoteOp, Signedness, WaveBitOp, WaveMultiPrefixOp,
    WaveOp,
};
use smallvec::smallvec;

use super::operation::{selector, unexpected};
use super::{Components, Lowering};
use crate::arithmetic::Scalar::{I1, I32};
use crate::arithmetic::{
    Denormals, FloatOperator as F, Function, IntegerOperator as I, Operator, Scalar,
};
use crate::code::{Action, Component, Identity, Wave};

const COUNT: Function = Function::integer(I::Add, I32);
const ANY: Function = Function::integer(I::Or, I1);
const ALL: Function = Function::integer(I::And, I1);

/// The bits of a position in a quad.
pub(super) const ACROSS: u8 = 1;
pub(super) const DOWN: u8 = 2;

impl Lowering<'_> {
    pub(super) fn wave(&mut self, call: Call<'_>) -> Result<Components> {
        self.code.uses_waves = true;
        let Some(value) = call.operands().get(0) else {
            return Ok(smallvec![match call {
                Call::WaveGetLaneIndex(_) => self.identify(Identity::Lane),
                Call::WaveGetLaneCount(_) => self.identify(Identity::LaneCount),
                Call::WaveIsFirstLane(_) => self.produce(Action::Wave(Wave::IsFirst), &[], I1),
                _ => return unexpected(call),
            }]);
        };
        let ty = self.scalar_of_value(value)?;
        let mut more = Components::new();
        let wave = match call {
            Call::WaveActiveBallot(_) => return self.lane_mask(Wave::Ballot, value),
            Call::WaveMatch(_) => return self.lane_mask(Wave::Match, value),
            Call::WaveActiveAllEqual(_) => return self.all_equal(value, ty),
            Call::WaveReadLaneFirst(_) => Wave::ReadFirst,
            Call::WaveReadLaneAt(read) => {
                more.push(self.single(read.lane())?);
                Wave::ReadAt
            }
            Call::WaveAnyTrue(_) => Wave::Reduce(ANY),
            Call::WaveAllTrue(_) => Wave::Reduce(ALL),
            Call::WaveAllOp(_) => Wave::Reduce(COUNT),
            Call::WaveActiveOp(all) => Wave::Reduce(combiner(all.op(), all.signedness(), ty)?),
            Call::WaveActiveBit(all) => {
                Wave::Reduce(bit_combiner(WaveBitOp(selector(all.op())?), ty)?)
            }
            Call::WavePrefixOp(scan) => Wave::Prefix(combiner(scan.op(), scan.signedness(), ty)?),
            Call::WavePrefixBitCount(_) => Wave::Prefix(COUNT),
            Call::WaveMultiPrefixBitCount(scan) => {
                more = self.singles(scan.masks())?;
                Wave::Prefix(COUNT)
            }
            Call::WaveMultiPrefixOp(scan) => {
                more = self.singles(scan.masks())?;
                Wave::Prefix(multi_combiner(scan.op(), ty)?)
            }
            _ => return unexpected(call),
        };
        if let Wave::Prefix(function) = wave {
            more.insert(0, self.constant(identity_of(function)));
        }
        let result = self.scalar_of(call.ty)?;
        self.each_element(&[value.into()], |this, element| {
            this.produce(Action::Wave(wave), &[element, &more].concat(), result)
        })
    }

    pub(super) fn singles<'o>(
        &mut self,
        operands: impl Iterator<Item = Operand<'o>>,
    ) -> Result<Components> {
        operands.map(|operand| self.single(operand)).collect()
    }

    fn lane_mask(&mut self, wave: Wave, value: Operand<'_>) -> Result<Components> {
        let (inputs, words) = (self.value(value)?, [I32; 4].map(|word| self.fresh(word)));
        self.emit(Action::Wave(wave), &inputs, &words);
        Ok(words.into())
    }

    fn all_equal(&mut self, value: Operand<'_>, ty: Scalar) -> Result<Components> {
        let equal = match ty.is_float() {
            true => Operator::Float(F::Compare(Predicate::FLOAT_OEQ)),
            false => Operator::Integer(I::Compare(Predicate::EQ)),
        };
        self.each_element(&[value.into()], |this, own| {
            let first = this.produce(Action::Wave(Wave::ReadFirst), own, ty);
            let is_equal = this.compute(Function::new(equal, ty, I1), &[own[0], first]);
            this.produce(Action::Wave(Wave::Reduce(ALL)), &[is_equal], I1)
        })
    }

    pub(super) fn quad(&mut self, call: Call<'_>) -> Result<Components> {
        let Some(value) = call.operands().get(0) else {
            return unexpected(call);
        };
        let (ty, value) = (self.scalar_of_value(value)?, [value.into()]);
        let (keep, position) = match call {
            Call::QuadReadLaneAt(read) => (0, self.single(read.lane())?),
            Call::QuadOp(read) => {
                let flipped = match QuadDirection(selector(read.op())?) {
                    QuadDirection::X => ACROSS,
                    QuadDirection::Y => DOWN,
                    _ => ACROSS | DOWN,
                };
                (ACROSS | DOWN, self.constant(flipped.into()))
            }
            Call::QuadVote(vote) => {
                let is_any = QuadVoteOp(selector(vote.op())?) == QuadVoteOp::ANY;
                return self.each_element(&value, |this, own| {
                    (1..4).fold(own[0], |so_far, flipped| {
                        let other = this.in_quad(own[0], ty, ACROSS | DOWN, flipped);
                        this.compute(if is_any { ANY } else { ALL }, &[so_far, other])
                    })
                });
            }
            _ => {
                let (axis, keep) = match call.opcode {
                    Opcode::DERIV_COARSE_X => (ACROSS, 0),
                    Opcode::DERIV_COARSE_Y => (DOWN, 0),
                    Opcode::DERIV_FINE_X => (ACROSS, DOWN),
                    Opcode::DERIV_FINE_Y => (DOWN, ACROSS),
                    _ => return unexpected(call),
                };
                return self
                    .each_element(&value, |this, own| this.derivative(own[0], ty, axis, keep));
            }
        };
        self.each_element(&value, |this, own| {
            this.read_quad(own[0], ty, keep, position)
        })
    }

    /// The change along one axis, in the row or column that `keep` leaves of a lane's position.
    pub(super) fn derivative(
        &mut self,
        value: Component,
        ty: Scalar,
        axis: u8,
        keep: u8,
    ) -> Component {
        let ends = [axis, 0].map(|position| self.in_quad(value, ty, keep, position));
        self.compute(Function::float(F::Sub, ty), &ends)
    }

    fn in_quad(&mut self, value: Component, ty: Scalar, keep: u8, position: u8) -> Component {
        let position = self.constant(position.into());
        self.read_quad(value, ty, keep, position)
    }

    fn read_quad(&mut self, value: Component, ty: Scalar, keep: u8, at: Component) -> Component {
        (self.code.uses_waves, self.code.uses_quads) = (true, true);
        let is_whole = self.known(value).is_some();
        self.produce(Action::Quad { keep, is_whole }, &[value, at], ty)
    }
}

fn combiner(op: Operand<'_>, signedness: Operand<'_>, ty: Scalar) -> Result<Function> {
    let is_signed = Signedness(selector(signedness)?) == Signedness::SIGNED;
    let (float, integer) = match WaveOp(selector(op)?) {
        WaveOp::SUM => (F::Add, I::Add),
        WaveOp::PRODUCT => (F::Mul, I::Mul),
        WaveOp::MIN => (F::Min, if is_signed { I::SMin } else { I::UMin }),
        WaveOp::MAX => (F::Max, if is_signed { I::SMax } else { I::UMax }),
        op => bail!("there is no wave operation {op}"),
    };
    Ok(for_type(float, integer, ty))
}

fn for_type(float: F, integer: I, ty: Scalar) -> Function {
    match ty.is_float() {
        true => Function::float(float, ty),
        false => Function::integer(integer, ty),
    }
}

fn bit_combiner(op: WaveBitOp, ty: Scalar) -> Result<Function> {
    let operator = match op {
        WaveBitOp::AND => I::And,
        WaveBitOp::OR => I::Or,
        WaveBitOp::XOR => I::Xor,
        _ => bail!("there is no wave operation {op}"),
    };
    Ok(Function::integer(operator, ty))
}

fn multi_combiner(op: Operand<'_>, ty: Scalar) -> Result<Function> {
    match WaveMultiPrefixOp(selector(op)?) {
        WaveMultiPrefixOp::SUM => Ok(for_type(F::Add, I::Add, ty)),
        WaveMultiPrefixOp::PRODUCT => Ok(for_type(F::Mul, I::Mul, ty)),
        WaveMultiPrefixOp::AND => bit_combiner(WaveBitOp::AND, ty),
        WaveMultiPrefixOp::OR => bit_combiner(WaveBitOp::OR, ty),
        WaveMultiPrefixOp::XOR => bit_combiner(WaveBitOp::XOR, ty),
        op => bail!("there is no wave operation {op}"),
    }
}

/// What the first lane of a prefix gets. No prefix takes a minimum or a maximum.
fn identity_of(function: Function) -> u64 {
    match function.operator {
        Operator::Float(F::Mul) => function.result.round(1.0, Denormals::Preserve),
        Operator::Integer(I::Mul) => 1,
        Operator::Integer(I::And) => function.result.mask(),
        _ => 0,
    }
}
