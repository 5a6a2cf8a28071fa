//! Operations across the lanes of a wave or quad.

use super::{Lifted, Lifter, calls::unsupported};
use crate::graph::{Effect, Node, Nodes, Op};
use crate::types::{Class, Ty};
use dxil_base::Result;
use dxil_shader::ops::{Call, Operand, Signedness};

const ACTIVE: &[&str] = &[
    "WaveActiveSum",
    "WaveActiveProduct",
    "WaveActiveMin",
    "WaveActiveMax",
];
const BITS: &[&str] = &["WaveActiveBitAnd", "WaveActiveBitOr", "WaveActiveBitXor"];
const PREFIX: &[&str] = &["WavePrefixSum", "WavePrefixProduct"];
const MULTI_PREFIX: &[&str] = &[
    "WaveMultiPrefixSum",
    "WaveMultiPrefixBitAnd",
    "WaveMultiPrefixBitOr",
    "WaveMultiPrefixBitXor",
    "WaveMultiPrefixProduct",
];
const QUAD_READS: &[&str] = &[
    "QuadReadAcrossX",
    "QuadReadAcrossY",
    "QuadReadAcrossDiagonal",
];
const QUAD_VOTES: &[&str] = &["QuadAny", "QuadAll"];

impl Lifter<'_, '_> {
    pub(super) fn wave_operation(&mut self, call: Call) -> Result<Lifted> {
        let mut ty = self.result_type()?;
        let mut args = self.each(call.operands().take(1))?;
        let sign_of = |operand: Operand| {
            Some(if operand.as_u32() == Some(Signedness::SIGNED.0) {
                Class::Int
            } else {
                Class::Uint
            })
        };
        let (op, sign) = match call {
            Call::WaveGetLaneIndex(_) => {
                return Ok(self
                    .graph
                    .pure(Op::Call("WaveGetLaneIndex"), ty, &[])
                    .into());
            }
            Call::WaveGetLaneCount(_) => {
                return Ok(self
                    .graph
                    .pure(Op::Call("WaveGetLaneCount"), ty, &[])
                    .into());
            }
            Call::WaveIsFirstLane(_) => (Op::Call("WaveIsFirstLane"), None),
            Call::WaveAnyTrue(_) => (Op::Call("WaveActiveAnyTrue"), None),
            Call::WaveAllTrue(_) => (Op::Call("WaveActiveAllTrue"), None),
            Call::WaveAllOp(_) => (Op::Call("WaveActiveCountBits"), None),
            Call::WavePrefixBitCount(_) => (Op::Call("WavePrefixCountBits"), None),
            Call::WaveActiveBallot(_) => (Op::Call("WaveActiveBallot"), None),
            Call::WaveMatch(_) => (Op::Call("WaveMatch"), None),
            Call::WaveActiveAllEqual(_) => (Op::Intrinsic("WaveActiveAllEqual"), None),
            Call::WaveReadLaneFirst(_) => (Op::Shuffle("WaveReadLaneFirst"), None),
            Call::WaveReadLaneAt(read) => (
                self.with_lane("WaveReadLaneAt", read.lane(), &mut args)?,
                None,
            ),
            Call::QuadReadLaneAt(read) => (
                self.with_lane("QuadReadLaneAt", read.lane(), &mut args)?,
                None,
            ),
            Call::WaveActiveOp(wave) => (
                Op::Shuffle(self.choice(ACTIVE, wave.op())?),
                sign_of(wave.signedness()),
            ),
            Call::WavePrefixOp(wave) => (
                Op::Shuffle(self.choice(PREFIX, wave.op())?),
                sign_of(wave.signedness()),
            ),
            Call::WaveActiveBit(wave) => (
                Op::Shuffle(self.choice(BITS, wave.op())?),
                Some(Class::Uint),
            ),
            Call::QuadOp(quad) => (Op::Shuffle(self.choice(QUAD_READS, quad.op())?), None),
            Call::QuadVote(quad) => (Op::Call(self.choice(QUAD_VOTES, quad.op())?), None),
            Call::WaveMultiPrefixOp(wave) => {
                args.push(self.vector(wave.masks(), 4)?);
                (
                    Op::Shuffle(self.choice(MULTI_PREFIX, wave.op())?),
                    sign_of(wave.signedness()),
                )
            }
            Call::WaveMultiPrefixBitCount(wave) => {
                args.push(self.vector(wave.masks(), 4)?);
                (Op::Call("WaveMultiPrefixCountBits"), None)
            }
            _ => return unsupported(&call),
        };
        let (sign, gives_mask) = (
            sign.filter(|_| ty.scalar().is_integer()),
            matches!(call, Call::WaveActiveBallot(_) | Call::WaveMatch(_)),
        );
        ty = if gives_mask {
            Ty::UINT.with_width(4)
        } else {
            sign.map_or(ty, |class| ty.with_class(class))
        };
        let result = self.graph.add(
            Node::new(op, ty, &args)
                .signed(sign)
                .with_effect(Effect::Convergent),
        );
        Ok(if gives_mask {
            self.parts_of(result)
        } else {
            result.into()
        })
    }

    fn with_lane(&mut self, name: &'static str, lane: Operand, args: &mut Nodes) -> Result<Op> {
        args.push(self.operand(lane)?);
        Ok(Op::Shuffle(name))
    }

    fn choice(&self, names: &[&'static str], selector: Operand) -> Result<&'static str> {
        match self.required_constant(selector)? {
            at if let Some(name) = names.get(at as usize) => Ok(name),
            other => refuse!("the wave operation {other}"),
        }
    }
}
