//! Which DXIL operations are run, and which part of the lowering takes each.

use dxil_base::{Result, bail, error};
use dxil_shader::ops::{
    BarrierMode, BarrierSemantics, Call, Category, MemoryTypes, OpCall, Opcode, Operand, Operation,
};
use smallvec::smallvec;

use super::{Components, Lowering};
use crate::arithmetic::Scalar;
use crate::code::{Action, Barrier, Component, Identity};
use crate::executable::STAGES;

/// Why an operation is not run, if it is not.
fn refusal(operation: &Operation) -> Option<&'static str> {
    let is_of_a_stage_that_runs = STAGES.iter().any(|&stage| operation.stages.contains(stage));
    Some(match operation.category {
        _ if operation.opcode.is_experimental() => "it is a preview",
        Category::Reserved => "its number is reserved",
        Category::RayQuery => "ray queries are not run",
        Category::Feedback => "sampler feedback is not run",
        _ if !is_of_a_stage_that_runs => "its stage is not run",
        _ if operation.opcode == Opcode::ATTRIBUTE_AT_VERTEX => {
            "pixels are given without their triangles"
        }
        _ => return None,
    })
}

/// An operand that says what the operation does.
pub(super) fn selector(operand: Operand<'_>) -> Result<u32> {
    let name = operand.parameter().name;
    let constant = operand.as_u32();
    constant.ok_or_else(|| error!("the operand {name} must be a constant"))
}

impl Lowering<'_> {
    pub(super) fn operation(&mut self, call: OpCall<'_>) -> Result<Components> {
        let Some(operation) = call.operation() else {
            bail!(Unsupported: "operation {} is unknown", call.opcode.0);
        };
        let name = operation.name;
        if let Some(reason) = refusal(operation) {
            bail!(Unsupported: "{name} cannot be run: {reason}");
        }
        if !operation.stages.contains(self.stage) {
            bail!("{name} cannot be used in a {} shader", self.stage);
        }
        let Some(call) = call.typed() else {
            bail!("{name} has the wrong number of arguments");
        };
        match operation.category {
            Category::Float | Category::Integer | Category::Dot | Category::Conversion => {
                self.math(call)
            }
            Category::Wave => self.wave(call),
            Category::Quad | Category::Derivative => self.quad(call),
            Category::Handle => Ok(smallvec![self.handle(call)?]),
            Category::Load | Category::Store | Category::Atomic => self.access(call),
            Category::Sample | Category::Gather => self.sample(call),
            Category::Query => self.query(call),
            Category::Signature => self.element_access(call),
            Category::SystemValue => self.system_value(call),
            Category::Register => self.legacy_register(call),
            _ => self.synchronisation(call),
        }
    }

    fn system_value(&mut self, call: Call<'_>) -> Result<Components> {
        let axis = |component| match selector(component)? {
            axis @ 0..3 => Ok(axis as u8),
            axis => Err(error!("there is no axis {axis}")),
        };
        let identity = match call {
            Call::ThreadId(id) => Identity::Thread(axis(id.component())?),
            Call::GroupId(id) => Identity::Group(axis(id.component())?),
            Call::ThreadIdInGroup(id) => Identity::ThreadInGroup(axis(id.component())?),
            Call::FlattenedThreadIdInGroup(_) => Identity::FlatThreadInGroup,
            Call::IsHelperLane(_) => Identity::IsHelper,
            // The counter need not advance, and a result must not depend on the time.
            Call::CycleCounterLegacy(_) => return Ok(smallvec![Component::ZERO; 2]),
            _ => return Ok(smallvec![self.given_value(call.opcode)?]),
        };
        Ok(smallvec![self.identify(identity)])
    }

    pub(super) fn identify(&mut self, identity: Identity) -> Component {
        self.produce(Action::Identify(identity), &[], Scalar::I32)
    }

    fn synchronisation(&mut self, call: Call<'_>) -> Result<Components> {
        let waits = |semantics| -> Result<bool> {
            let semantics = BarrierSemantics(selector(semantics)?);
            Ok(semantics.contains(BarrierSemantics::GROUP_SYNC))
        };
        let barrier = match call {
            Call::Discard(discard) => {
                let condition = self.single(discard.condition())?;
                self.emit(Action::Discard, &[condition], &[]);
                return Ok(Components::new());
            }
            Call::Barrier(barrier) => {
                let mode = BarrierMode(selector(barrier.mode())?);
                Barrier {
                    waits: mode.contains(BarrierMode::SYNC),
                    orders_groupshared: mode.contains(BarrierMode::SHARED_FENCE),
                    orders_resources: mode.contains(BarrierMode::GLOBAL_FENCE)
                        || mode.contains(BarrierMode::GROUP_FENCE),
                }
            }
            Call::BarrierByMemoryType(barrier) => {
                let types = MemoryTypes(selector(barrier.memory_types())?);
                Barrier {
                    waits: waits(barrier.semantics())?,
                    orders_groupshared: types.contains(MemoryTypes::GROUP_SHARED),
                    orders_resources: types.contains(MemoryTypes::UAV),
                }
            }
            Call::BarrierByMemoryHandle(barrier) => Barrier {
                waits: waits(barrier.semantics())?,
                orders_groupshared: false,
                orders_resources: true,
            },
            _ => return unexpected(call),
        };
        self.code.threads_communicate = true;
        self.emit(Action::Barrier(barrier), &[], &[]);
        Ok(Components::new())
    }
}

/// For an operation that was added to the table, and neither to the lowering nor to [`refusal`].
pub(super) fn unexpected<T>(call: Call<'_>) -> Result<T> {
    bail!(Unsupported: "{} cannot be run", call.opcode)
}
