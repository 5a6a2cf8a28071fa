//! What a call asks of the shader that it is in, where that depends on its arguments.

use dxil_container::Version;

use super::stages::notation::{
    AMPLIFICATION, COMPUTE, GROUPED, LIBRARY, MESH, NODE, RAY_GENERATION,
};
use super::{BarrierMode, BarrierSemantics, Call, Category, MemoryTypes, OpCall, Opcode, Stages};

/// The least shader model, and the stages, that can run a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Requirements {
    /// The least shader model.
    pub shader_model: Version,
    /// The stages.
    pub stages: Stages,
}

impl OpCall<'_> {
    /// Whether this is a barrier that needs a thread group.
    pub fn barrier_needs_group(&self) -> bool {
        if let Some(Call::Barrier(barrier)) = self.typed() {
            let mode = barrier.mode().as_u32().map(BarrierMode);
            return mode.is_some_and(|mode| mode != BarrierMode::GLOBAL_FENCE);
        }
        let of_group = BarrierSemantics::GROUP_SYNC | BarrierSemantics::GROUP_SCOPE;
        self.fenced_memory().contains(MemoryTypes::GROUP_SHARED)
            || self.barrier_semantics().intersects(of_group)
    }

    /// Whether this is a barrier on the records of a work graph node.
    pub fn barrier_needs_node(&self) -> bool {
        self.opcode == Opcode::BARRIER_BY_NODE_RECORD_HANDLE
            || self
                .fenced_memory()
                .intersects(MemoryTypes::NODE_INPUT | MemoryTypes::NODE_OUTPUT)
    }

    /// Whether this is a barrier across the reordering of threads.
    pub fn barrier_needs_reordering(&self) -> bool {
        self.opcode != Opcode::BARRIER_BY_NODE_RECORD_HANDLE
            && self
                .barrier_semantics()
                .contains(BarrierSemantics::REORDER_SCOPE)
    }

    /// What the call needs, as the validator of the given version records it in RDAT. With
    /// `lowered`, the call may yet be rewritten by the linker for an earlier shader model.
    pub fn requirements(&self, validator: Version, lowered: bool) -> Option<Requirements> {
        let operation = self.operation()?;
        let is_lowered = lowered && operation.can_be_lowered;
        let mut model = if is_lowered {
            Version::new(6, 0)
        } else {
            operation.shader_model
        };
        let mut stages = operation.stages.0;

        let is_old_gradient = operation.is_gradient && operation.shader_model == Version::new(6, 0);
        if is_old_gradient && !validator.at_least(1, 8) {
            stages &= !(COMPUTE | MESH | AMPLIFICATION);
        } else if !validator.at_least(1, 5) {
            if operation.is_wave {
                stages = MESH - 1;
            }
        } else if operation.category == Category::Barrier {
            let old_memory = MemoryTypes::UAV | MemoryTypes::GROUP_SHARED;
            let old_semantics = BarrierSemantics::KNOWN.without(BarrierSemantics::REORDER_SCOPE);
            let is_new = !old_memory.contains(self.fenced_memory())
                || !old_semantics.contains(self.barrier_semantics());
            if is_lowered && (is_new || !self.lowers_to_a_barrier()) {
                model = operation.shader_model;
            }
            if self.barrier_needs_reordering() {
                model = Version::new(6, 9);
                stages &= LIBRARY | RAY_GENERATION;
            } else if self.barrier_needs_node() {
                stages &= LIBRARY | NODE;
            } else if self.barrier_needs_group() {
                stages &= LIBRARY | GROUPED;
            }
        } else {
            let needs_6_6 = match self.opcode {
                Opcode::ATOMIC_BIN_OP | Opcode::ATOMIC_COMPARE_EXCHANGE => {
                    self.module[self.ty].integer_bits() == Some(64)
                }
                Opcode::ANNOTATE_HANDLE | Opcode::CREATE_HANDLE_FROM_BINDING => {
                    validator == Version::new(1, 6)
                }
                _ => false,
            };
            if needs_6_6 {
                model = Version::new(6, 6);
            }
        }
        Some(Requirements {
            shader_model: model,
            stages: Stages(stages),
        })
    }

    /// Whether `BarrierByMemoryType` does anything that `Barrier` has a mode for.
    fn lowers_to_a_barrier(&self) -> bool {
        let (memory, semantics) = (self.memory_types(), self.barrier_semantics());
        let scopes = BarrierSemantics::GROUP_SCOPE | BarrierSemantics::DEVICE_SCOPE;
        let fences_uavs = memory.contains(MemoryTypes::UAV) && semantics.intersects(scopes);
        fences_uavs
            || memory.contains(MemoryTypes::GROUP_SHARED)
            || semantics.contains(BarrierSemantics::GROUP_SYNC)
    }

    fn memory_types(&self) -> MemoryTypes {
        match self.typed() {
            Some(Call::BarrierByMemoryType(barrier)) => {
                MemoryTypes(barrier.memory_types().as_u32().unwrap_or(0))
            }
            _ => MemoryTypes::EMPTY,
        }
    }

    /// The kinds of memory that a barrier names one by one. All of them together ask for nothing.
    fn fenced_memory(&self) -> MemoryTypes {
        match self.memory_types() {
            MemoryTypes::KNOWN => MemoryTypes::EMPTY,
            named => named,
        }
    }

    fn barrier_semantics(&self) -> BarrierSemantics {
        BarrierSemantics(
            self.semantics()
                .and_then(|flags| flags.as_u32())
                .unwrap_or(0),
        )
    }
}
