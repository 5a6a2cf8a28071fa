//! The small records that describe a whole module.

use super::{IntermediateFlags, codec::*};
use dxil_base::Result;
use dxil_bitcode::ir::{Module, Text, TypeId};
use dxil_container::{ComponentType, ResourceClass, ShaderKind, Version};

record! {
    /// The target profile, such as `ps_6_6`.
    pub struct Profile {
        /// What the profile starts with, such as `ps`.
        prefix: Text,
        /// The shader model. Minor version 15 is `lib_6_x`, a library for offline linking.
        version: Version as flat,
    }

    /// A file that the shader was compiled from.
    pub struct SourceFile {
        /// The path, as the compiler knew it.
        name: Text,
        /// The text.
        contents: Text,
    }

    /// A figure that the compiler counted, such as `insts`.
    pub struct Counter {
        /// What was counted.
        name: Text,
        /// How many there are.
        value: u32,
    }

    /// A row of the table that `-import-binding-table` read.
    pub struct BindingTableEntry {
        /// The resource.
        name: Text,
        /// Its class.
        class: ResourceClass,
        /// Its register.
        register: u32,
        /// Its space.
        space: u32,
    }

    /// What a linear algebra matrix type stands for.
    pub struct TargetType {
        /// The struct.
        ty: TypeId,
        /// The type of its elements.
        component_type: ComponentType,
        /// Its rows.
        rows: u32,
        /// Its columns.
        columns: u32,
        /// Its role: 0 left operand, 1 right operand, 2 accumulator.
        usage: u32,
        /// Who shares it: 0 a thread, 1 a wave, 2 a group.
        scope: u32,
    }
}

tagged! {
    /// An option that a module keeps until it is linked.
    pub struct IntermediateOption {
        /// The flags.
        0 => flags: IntermediateFlags,
    }
}

impl Profile {
    /// The stage that the prefix names; `INVALID` if none.
    pub fn kind(&self, module: &Module) -> ShaderKind {
        ShaderKind::from_profile_prefix(&module[self.prefix]).unwrap_or(ShaderKind::INVALID)
    }
}

/// One node of names and values, or nothing.
pub(super) fn walk_counters(counters: &mut Vec<Counter>, codec: &mut impl Codec) -> Result<()> {
    if !codec.more(!counters.is_empty()) {
        return Ok(());
    }
    codec.node(|codec| rest_as(counters, codec, flat))
}

/// One node that holds a constant array, or nothing.
pub(super) fn walk_data<T: Integer, C: Codec>(data: &mut Vec<T>, codec: &mut C) -> Result<()> {
    let is_there = if C::DECODES {
        !codec.source().is_empty()
    } else {
        !data.is_empty()
    };
    if is_there { blob(data, codec) } else { Ok(()) }
}
