//! What in a module calls for each of its flags.

use dxil_bitcode::ir::{GlobalId, InstructionId};
use dxil_container::ResourceClass;

use crate::{metadata::ShaderFlags as Flags, semantics::SignatureKind};

/// The first thing in a module that calls for a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// An instruction in a function.
    Instruction(GlobalId, InstructionId),
    /// A resource, by its position in its class. For the flag of 64 UAVs, the one that passes 8.
    Resource(ResourceClass, usize),
    /// An element, by its position in a signature of the entry point whose function this is.
    Element(GlobalId, SignatureKind, usize),
    /// A subobject, by its position.
    Subobject(usize),
}

/// The first cause of each flag.
#[derive(Clone, Debug)]
pub(super) struct Causes([Option<Cause>; 64]);

impl Causes {
    pub(super) const NONE: Self = Self([None; 64]);

    /// Sets flags, and notes the cause of each that had none.
    #[inline]
    pub(super) fn raise(&mut self, flags: &mut Flags, raised: Flags, cause: Cause) {
        for flag in raised.without(*flags).iter() {
            self.0[flag.0.ilog2() as usize].get_or_insert(cause);
        }
        *flags |= raised;
    }

    pub(super) fn get(&self, flag: Flags) -> Option<Cause> {
        *self.0.get(flag.0.trailing_zeros() as usize)?
    }
}
