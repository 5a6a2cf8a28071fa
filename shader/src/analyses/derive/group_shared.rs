//! The size of groupshared memory.

use dxil_bitcode::ir::{DataLayout, Global, Module};

use crate::ops::GROUP_SHARED_SPACE;

/// The bytes that the groupshared variables among `globals` take.
pub(super) fn group_shared_bytes<'a>(
    module: &Module,
    layout: &DataLayout,
    globals: impl Iterator<Item = &'a Global>,
) -> u32 {
    globals
        .filter(|global| {
            global.variable().is_some()
                && module[global.ty].address_space() == Some(GROUP_SHARED_SPACE)
        })
        .fold(0, |sum, global| {
            sum.wrapping_add(layout.size_of(global.value_type) as u32)
        })
}
