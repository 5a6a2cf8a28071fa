//! The ways in which code names a declared resource: by id, by registers, and by symbol.

use crate::metadata::Resources;
use dxil_bitcode::ir::{GlobalId, Module, Value};
use dxil_container::ResourceClass;
use rustc_hash::FxHashMap;

/// Finds a resource's position. Of several that match, it gives the first.
#[derive(Debug, Default)]
pub(crate) struct Ranges {
    /// Each resource's class and id, sorted.
    ids: Vec<([u32; 2], usize)>,
    /// Each resource's class, space, first and last register, sorted.
    bindings: Vec<([u64; 4], usize)>,
    symbols: FxHashMap<GlobalId, usize>,
}

impl Ranges {
    pub(super) fn new(module: &Module, resources: &Resources) -> Self {
        let mut ranges = Self::default();
        for (position, resource) in resources.iter().enumerate() {
            let (class, at) = (resource.ty.class.0, resource.binding);
            ranges.ids.push(([class, at.id], position));
            let registers = [class, at.space, at.lower_bound, at.upper_bound()];
            ranges.bindings.push((registers.map(u64::from), position));
            if let Some(global) = resource.global(module) {
                ranges.symbols.entry(global).or_insert(position);
            }
        }
        ranges.ids.sort_unstable();
        ranges.bindings.sort_unstable();
        ranges
    }

    /// The resource of `createHandle`.
    pub(crate) fn of_id(&self, class: ResourceClass, id: u32) -> Option<usize> {
        first(&self.ids, &[class.0, id])
    }

    /// The resource of `createHandleFromBinding`: the one with that range, or else the nearest
    /// before it that holds its first register.
    pub(super) fn of_binding(&self, module: &Module, binding: Value) -> Option<usize> {
        let [lower, upper, space, class] =
            std::array::from_fn(|member| module.integer_element(binding, member));
        let wanted = [class?, space?, lower?, upper?];
        first(&self.bindings, &wanted).or_else(|| {
            let after = self
                .bindings
                .partition_point(|(range, _)| range[..3] <= wanted[..3]);
            let (range, resource) = self.bindings[..after].last()?;
            (range[..2] == wanted[..2] && wanted[2] <= range[3]).then_some(*resource)
        })
    }

    /// The resource that a library's variable stands for.
    pub(super) fn of_symbol(&self, global: GlobalId) -> Option<usize> {
        self.symbols.get(&global).copied()
    }
}

fn first<K: Ord>(sorted: &[(K, usize)], wanted: &K) -> Option<usize> {
    let (key, resource) = sorted.get(sorted.partition_point(|(key, _)| key < wanted))?;
    (key == wanted).then_some(*resource)
}
