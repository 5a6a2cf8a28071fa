//! What a call asks of the shader that it is in, where that depends on its arguments.

use dxil_container::Version;

use super::stages::notation::{
    AMPLIFICATION, COMPUTE, GROUPED, LIBRARY, MESH, NODE, RAY_GENERATION,
};
use super::{Category, OpCall, Opcode, Stages};

/// The mode of `Barrier` that fences UAVs for the whole device.
const DEVICE_FENCE: u64 = 2;

// The memory flags of `BarrierByMemoryType`.
const GROUPSHARED_MEMORY: u64 = 0x2;
const NODE_MEMORY: u64 = 0xc;
/// Stands for whatever memory the stage has, and so asks for nothing.
const ALL_MEMORY: u64 = 0xf;

// The semantic flags of the `BarrierBy*` operations.
const GROUP_SEMANTICS: u64 = 0x3;
const REORDER_SCOPE: u64 = 0x8;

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
        if self.opcode == Opcode::BARRIER {
            return self.integer(1).is_some_and(|mode| mode != DEVICE_FENCE);
        }
        self.fenced_memory() & GROUPSHARED_MEMORY != 0
            || self.barrier_semantics() & GROUP_SEMANTICS != 0
    }

    /// Whether this is a barrier on the records of a work graph node.
    pub fn barrier_needs_node(&self) -> bool {
        self.opcode == Opcode::BARRIER_BY_NODE_RECORD_HANDLE
            || self.fenced_memory() & NODE_MEMORY != 0
    }

    /// Whether this is a barrier across the reordering of threads.
    pub fn barrier_needs_reordering(&self) -> bool {
        self.opcode != Opcode::BARRIER_BY_NODE_RECORD_HANDLE
            && self.barrier_semantics() & REORDER_SCOPE != 0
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
            let is_new = self.fenced_memory() & !0x3 != 0 || self.barrier_semantics() & !0x7 != 0;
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
        let (memory, semantics) = (self.integer(1).unwrap_or(0), self.barrier_semantics());
        let fences_uavs = memory & 0x1 != 0 && semantics & 0x6 != 0;
        memory & GROUPSHARED_MEMORY != 0 || fences_uavs || semantics & 0x1 != 0
    }

    /// The kinds of memory that `BarrierByMemoryType` names one by one.
    fn fenced_memory(&self) -> u64 {
        match (self.opcode, self.integer(1)) {
            (Opcode::BARRIER_BY_MEMORY_TYPE, Some(flags)) if flags != ALL_MEMORY => flags,
            _ => 0,
        }
    }

    fn barrier_semantics(&self) -> u64 {
        self.named_integer("SemanticFlags").unwrap_or(0)
    }
}
