//! Which signature element an access touches.

use crate::Program;
use crate::metadata::{EntryPoint, SignatureElement};
use crate::ops::ElementAccess;
use dxil_bitcode::ir::GlobalId;
use rustc_hash::FxHashMap;

impl Program {
    /// The last entry point whose function this is, or else the first whose patch constants it
    /// computes, as DXC has it.
    pub fn entry_of(&self, function: GlobalId) -> Option<&EntryPoint> {
        let entries = self.entry_points().ok()?;
        let positions = self.facts.entries.get_or_init(|| by_function(entries));
        Some(&entries[*positions.get(&function)?])
    }

    /// The element that an access in `function` touches, if its id is a constant that names one.
    /// A function that belongs to no entry point has the signatures of the main one.
    pub fn element(
        &self,
        function: GlobalId,
        access: &ElementAccess<'_>,
    ) -> Option<&SignatureElement> {
        let entry = self
            .entry_of(function)
            .or_else(|| self.main_entry_point().ok())?;
        entry
            .signatures
            .of(access.signature)
            .get(access.id.as_u32()? as usize)
    }
}

fn by_function(entries: &[EntryPoint]) -> FxHashMap<GlobalId, usize> {
    // Of two claims to a function, the one that is collected last stands.
    let numbered = entries.iter().enumerate();
    let patch_constants = numbered.clone().rev().filter_map(|(position, entry)| {
        Some((
            entry.properties.hull.as_ref()?.patch_constant_function?,
            position,
        ))
    });
    let own = numbered.filter_map(|(position, entry)| Some((entry.function?, position)));
    patch_constants.chain(own).collect()
}
