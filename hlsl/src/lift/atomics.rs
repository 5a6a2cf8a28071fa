//! Atomic operations, on resources and on `groupshared` memory.

use super::places::Spot;
use super::{Lifted, Lifter, calls::unsupported};
use crate::graph::{BinaryOp, Effect, NodeId, Nodes, Op};
use crate::types::{Class, Scalar, Ty};
use dxil_base::Result;
use dxil_bitcode::ir::{self, Instruction, RmwOp};
use dxil_container::ResourceKind;
use dxil_shader::ops::{AtomicOp, Call};
use smallvec::smallvec;

/// The function, the method of a raw buffer for 64 bits, and the sign that it needs.
type Function = (&'static str, &'static str, Option<Class>);

const COMPARE_EXCHANGE: Function = (
    "InterlockedCompareExchange",
    "InterlockedCompareExchange64",
    None,
);

fn function(op: AtomicOp) -> Result<Function> {
    Ok(match op {
        AtomicOp::ADD => ("InterlockedAdd", "InterlockedAdd64", None),
        AtomicOp::AND => ("InterlockedAnd", "InterlockedAnd64", None),
        AtomicOp::OR => ("InterlockedOr", "InterlockedOr64", None),
        AtomicOp::XOR => ("InterlockedXor", "InterlockedXor64", None),
        AtomicOp::IMIN => ("InterlockedMin", "InterlockedMin64", Some(Class::Int)),
        AtomicOp::IMAX => ("InterlockedMax", "InterlockedMax64", Some(Class::Int)),
        AtomicOp::UMIN => ("InterlockedMin", "InterlockedMin64", Some(Class::Uint)),
        AtomicOp::UMAX => ("InterlockedMax", "InterlockedMax64", Some(Class::Uint)),
        AtomicOp::EXCHANGE => ("InterlockedExchange", "InterlockedExchange64", None),
        other => refuse!("the atomic operation {other}"),
    })
}

impl Lifter<'_, '_> {
    pub(super) fn atomic_in_resource(&mut self, call: Call) -> Result<Lifted> {
        let Some(handle) = call.handle() else {
            return unsupported(&call);
        };
        let handle = self.handle(handle)?;
        let (function, values) = match call {
            Call::BufferUpdateCounter(update) => {
                let name = match update.increment().signed_integer() {
                    Some(1) => "IncrementCounter",
                    Some(-1) => "DecrementCounter",
                    _ => refuse!("a counter that changes by other than 1"),
                };
                return Ok(self
                    .graph
                    .effect(Effect::Write, Op::Method(name), Ty::UINT, &[handle.place])
                    .into());
            }
            Call::AtomicBinOp(atomic) => (
                function(AtomicOp(self.required_constant(atomic.op())?))?,
                self.each([atomic.new_value()])?,
            ),
            Call::AtomicCompareExchange(atomic) => (
                COMPARE_EXCHANGE,
                self.each([atomic.compare_value(), atomic.new_value()])?,
            ),
            _ => return unsupported(&call),
        };
        let (Some(index), Some(offset)) = (call.coordinates().get(0), call.coordinates().get(1))
        else {
            return unsupported(&call);
        };
        let place = match handle.ty.kind {
            ResourceKind::RAW_BUFFER => {
                let (scalar, address) = (self.result_type()?.scalar(), self.operand(index)?);
                let name = if scalar.bits == 64 {
                    function.1
                } else {
                    function.0
                };
                let scalar = scalar.with_class(function.2.unwrap_or(Class::Uint));
                return self
                    .interlocked(
                        Op::Method(name),
                        smallvec![handle.place, address],
                        &values,
                        scalar,
                    )
                    .map(Lifted::from);
            }
            ResourceKind::STRUCTURED_BUFFER => {
                let (index, offset) = (self.operand(index)?, self.sum(offset)?);
                let root = self.element(&handle, index)?;
                let Spot::Lane {
                    place,
                    lane,
                    byte: 0,
                } = self.locate(&root, offset, None)?
                else {
                    refuse!("an atomic operation on a part of a member");
                };
                self.graph.lane(place, lane)
            }
            _ => self.texel_place(&handle, &call, None)?,
        };
        self.interlocked_on(place, function, &values)
            .map(Lifted::from)
    }

    pub(super) fn atomic_in_memory(&mut self, instruction: &Instruction) -> Result<Lifted> {
        let [pointer, values @ ..] = &self.module[instruction.operands] else {
            return Ok(Lifted::Nothing);
        };
        let mut values: Nodes = values
            .iter()
            .map(|&value| self.value(value))
            .collect::<Result<_>>()?;
        let (place, _) = self.pointee(*pointer)?;
        let op = match instruction.op {
            ir::Op::AtomicRmw { op, .. } => match op {
                RmwOp::XCHG => AtomicOp::EXCHANGE,
                RmwOp::ADD => AtomicOp::ADD,
                RmwOp::SUB => {
                    values[0] = self.graph.negate(values[0]);
                    AtomicOp::ADD
                }
                RmwOp::AND => AtomicOp::AND,
                RmwOp::OR => AtomicOp::OR,
                RmwOp::XOR => AtomicOp::XOR,
                RmwOp::MAX => AtomicOp::IMAX,
                RmwOp::MIN => AtomicOp::IMIN,
                RmwOp::UMAX => AtomicOp::UMAX,
                RmwOp::UMIN => AtomicOp::UMIN,
                other => refuse!("the atomic operation {other}"),
            },
            exchange => {
                let original = self.interlocked_on(place, COMPARE_EXCHANGE, &values)?;
                if matches!(
                    exchange,
                    ir::Op::CmpXchg {
                        value_only: true,
                        ..
                    }
                ) {
                    return Ok(original.into());
                }
                let was_exchanged = self.graph.binary(BinaryOp::Equal, original, values[0]);
                return Ok(Lifted::Parts(smallvec![
                    Some(original),
                    Some(was_exchanged)
                ]));
            }
        };
        self.interlocked_on(place, function(op)?, &values)
            .map(Lifted::from)
    }

    /// The type of the place chooses between a signed and an unsigned minimum.
    fn interlocked_on(
        &mut self,
        place: NodeId,
        (name, _, sign): Function,
        values: &[NodeId],
    ) -> Result<NodeId> {
        let (ty, scalar) = (self.graph[place].ty, self.graph.scalar(place));
        let name = match name {
            _ if !ty.is_scalar() || scalar.bits != self.graph.scalar(values[0]).bits => {
                refuse!("{name} on a {}", ty.text(&self.unit.names))
            }
            _ if scalar.is_integer() && sign.is_none_or(|class| class == scalar.class) => name,
            "InterlockedExchange" if scalar.is_float() => name,
            "InterlockedCompareExchange" if scalar.is_float() => {
                "InterlockedCompareExchangeFloatBitwise"
            }
            _ => refuse!(
                "{name} with another sign or type than its {}",
                ty.text(&self.unit.names)
            ),
        };
        self.interlocked(Op::Call(name), smallvec![place], values, scalar)
    }

    /// Gives what was there before, as an integer.
    fn interlocked(
        &mut self,
        op: Op,
        mut args: Nodes,
        values: &[NodeId],
        scalar: Scalar,
    ) -> Result<NodeId> {
        for &value in values {
            let value = self.fit(value, scalar)?;
            args.push(self.graph.typed(value, scalar));
        }
        let exchanges =
            matches!(op, Op::Call(name) | Op::Method(name) if name.contains("Exchange"));
        let original = (exchanges || self.used[self.current.index()] != 0)
            .then(|| self.variable(scalar, "original"));
        args.extend(original);
        self.statement(op, &args);
        let original = original.unwrap_or(values[0]);
        self.fit(original, scalar.with_class(Class::Uint))
    }
}
