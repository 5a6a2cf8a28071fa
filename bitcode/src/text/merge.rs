//! Finds the metadata that LLVM holds as one: equal strings, constants, and nodes that are not
//! distinct.

use super::{Printer, metadata::push_operands};
use crate::ir::{DebugField, Metadata, MetadataId};
use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};

impl Printer<'_> {
    /// For each item of metadata, the one that stands for all that equal it.
    pub(super) fn merge_metadata(&self) -> Vec<MetadataId> {
        let module = &*self.module;
        let count = module.metadata.len();
        let mut merged: Vec<MetadataId> = (0..count).map(MetadataId::new).collect();
        let mut first_of_its_kind = HashTable::with_capacity(count);
        let mut settle = |merged: &mut [MetadataId], id: MetadataId| {
            let hash = self.hash(merged, id);
            let is_equal =
                |other: &(u64, MetadataId)| other.0 == hash && self.equal(merged, id, other.1);
            match first_of_its_kind.entry(hash, is_equal, |entry| entry.0) {
                Entry::Occupied(first) => merged[id.index()] = first.get().1,
                Entry::Vacant(vacant) => _ = vacant.insert((hash, id)),
            }
        };

        // A node is settled after its operands. One that a cycle leads back to stands for itself.
        let mut started = vec![false; count];
        let (mut path, mut pending) = (Vec::new(), Vec::new());
        for root in (0..count).map(MetadataId::new) {
            if started[root.index()] {
                continue;
            }
            // Writers put nearly every node after its operands.
            if self.uses_only_earlier(root) {
                started[root.index()] = true;
                if !is_marked_distinct(module[root]) {
                    settle(&mut merged, root);
                }
                continue;
            }
            pending.push(root);
            loop {
                let own_start = path.last().map_or(0, |&(_, start)| start);
                if pending.len() == own_start {
                    let Some((node, _)) = path.pop() else { break };
                    settle(&mut merged, node);
                } else if let Some(id) = pending.pop()
                    && !std::mem::replace(&mut started[id.index()], true)
                    && !self.is_distinct(id)
                {
                    path.push((id, pending.len()));
                    push_operands(module, id, &mut pending);
                }
            }
        }
        merged
    }

    #[inline]
    fn uses_only_earlier(&self, id: MetadataId) -> bool {
        let module = &*self.module;
        match module[id] {
            Metadata::Node { operands, .. } => module[operands].iter().all(|&it| it < Some(id)),
            Metadata::Debug { fields, .. } => module[fields]
                .iter()
                .all(|&it| !matches!(it, DebugField::Reference(Some(it)) if it >= id)),
            _ => true,
        }
    }

    /// Whether a node is marked distinct or is its own operand, which LLVM takes for the same.
    pub(super) fn is_distinct(&self, id: MetadataId) -> bool {
        let module = &*self.module;
        match module[id] {
            Metadata::Node { distinct, operands } => {
                distinct || module[operands].contains(&Some(id))
            }
            Metadata::Debug {
                distinct, fields, ..
            } => distinct || module[fields].contains(&DebugField::Reference(Some(id))),
            _ => false,
        }
    }

    fn hash(&self, merged: &[MetadataId], id: MetadataId) -> u64 {
        let module = &*self.module;
        let mut hasher = FxHasher::default();
        match module[id] {
            Metadata::String(text) => module[text].hash(&mut hasher),
            Metadata::Value(_) => match self.wrapped[id.index()] {
                local if local.is_empty() => id.hash(&mut hasher),
                text => self.cache.get(text).hash(&mut hasher),
            },
            Metadata::Node { operands, .. } => {
                for &operand in &module[operands] {
                    hasher.write_u64(reference_key(merged, operand));
                }
            }
            Metadata::Debug { kind, fields, .. } => {
                kind.hash(&mut hasher);
                for &field in &module[fields] {
                    hasher.write_u64(field_key(merged, field));
                }
            }
        }
        hasher.finish()
    }

    fn equal(&self, merged: &[MetadataId], a: MetadataId, b: MetadataId) -> bool {
        let module = &*self.module;
        match (module[a], module[b]) {
            (Metadata::String(a), Metadata::String(b)) => module[a] == module[b],
            // No two constants have the same text.
            (Metadata::Value(_), Metadata::Value(_)) => {
                let text = |id: MetadataId| self.cache.get(self.wrapped[id.index()]);
                !text(a).is_empty() && text(a) == text(b)
            }
            (Metadata::Node { operands: a, .. }, Metadata::Node { operands: b, .. }) => {
                let keys = |list| <[_]>::iter(list).map(|&id| reference_key(merged, id));
                keys(&module[a]).eq(keys(&module[b]))
            }
            _ => match (module.debug_node(a), module.debug_node(b)) {
                (Some(a), Some(b)) => {
                    let keys = |list| <[_]>::iter(list).map(|&field| field_key(merged, field));
                    a.kind == b.kind && keys(a.fields).eq(keys(b.fields))
                }
                _ => false,
            },
        }
    }
}

fn is_marked_distinct(metadata: Metadata) -> bool {
    use Metadata::{Debug, Node};
    matches!(
        metadata,
        Node { distinct: true, .. } | Debug { distinct: true, .. }
    )
}

#[inline]
fn reference_key(merged: &[MetadataId], id: Option<MetadataId>) -> u64 {
    id.map_or(0, |id| merged[id.index()].index() as u64 + 1)
}

#[inline]
fn field_key(merged: &[MetadataId], field: DebugField) -> u64 {
    match field {
        DebugField::Number(number) => number,
        DebugField::Reference(id) => reference_key(merged, id),
    }
}
