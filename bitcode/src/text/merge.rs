//! Finds the metadata that LLVM holds as one: equal strings, constants, and nodes that are not
//! distinct.

use super::Printer;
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
        if !self.has_twins() {
            return merged;
        }
        let mut first_of_its_kind = HashTable::with_capacity(count);
        let mut settle = |merged: &mut [MetadataId], id: MetadataId| {
            let hash = self.hash(id, |id| reference_key(merged, id));
            let is_equal =
                |other: &(u64, MetadataId)| other.0 == hash && self.equal(merged, id, other.1);
            match first_of_its_kind.entry(hash, is_equal, |entry| entry.0) {
                Entry::Occupied(first) => merged[id.index()] = first.get().1,
                Entry::Vacant(vacant) => _ = vacant.insert((hash, id)),
            }
        };

        let ids = (0..count).map(MetadataId::new);
        let mut started: Vec<bool> = module.metadata.iter().map(|it| !it.is_node()).collect();
        for leaf in ids.clone().filter(|id| started[id.index()]) {
            settle(&mut merged, leaf);
        }

        // A node is settled after its operands. One that a cycle leads back to stands for itself.
        let (mut path, mut pending) = (Vec::new(), Vec::new());
        for root in ids {
            pending.push(root);
            loop {
                let own_start = path.last().map_or(0, |&(_, start)| start);
                if pending.len() == own_start {
                    let Some((node, _)) = path.pop() else { break };
                    settle(&mut merged, node);
                } else if let Some(id) = pending.pop()
                    && !std::mem::replace(&mut started[id.index()], true)
                    && !self.graph.is_distinct(id)
                {
                    path.push((id, pending.len()));
                    self.graph.push_operands(id, &mut pending);
                }
            }
        }
        merged
    }

    /// Whether two items may be equal as they stand. If not, as in what LLVM writes, none merge.
    fn has_twins(&self) -> bool {
        let count = self.module.metadata.len();
        let mut hashes = HashTable::with_capacity(count);
        let ids = (0..count).map(MetadataId::new);
        ids.filter(|&id| !self.graph.is_distinct(id)).any(|id| {
            let hash = self.hash(id, |id| MetadataId::number(id).into());
            match hashes.entry(hash, |&known| known == hash, |&hash| hash) {
                Entry::Occupied(_) => return true,
                Entry::Vacant(vacant) => vacant.insert(hash),
            };
            false
        })
    }

    #[inline]
    fn hash(&self, id: MetadataId, key: impl Fn(Option<MetadataId>) -> u64) -> u64 {
        let module = &*self.module;
        let mut hasher = FxHasher::default();
        match module[id] {
            Metadata::String(text) => hasher.write(&module[text]),
            Metadata::Value(_) => match self.wrapped[id.index()] {
                local if local.is_empty() => (2, id).hash(&mut hasher),
                text => {
                    hasher.write_u8(1);
                    hasher.write(self.cache.get(text))
                }
            },
            Metadata::Node { operands, .. } => {
                hasher.write_usize(operands.len() + 3);
                for &operand in &module[operands] {
                    hasher.write_u64(key(operand));
                }
            }
            Metadata::Debug { kind, fields, .. } => {
                hasher.write_u64(!(kind as u64));
                for &field in &module[fields] {
                    hasher.write_u64(field_key(field, &key));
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
                    let keys = |list| {
                        <[_]>::iter(list)
                            .map(|&field| field_key(field, |id| reference_key(merged, id)))
                    };
                    a.kind == b.kind && keys(a.fields).eq(keys(b.fields))
                }
                _ => false,
            },
        }
    }
}

#[inline]
fn reference_key(merged: &[MetadataId], id: Option<MetadataId>) -> u64 {
    id.map_or(0, |id| merged[id.index()].index() as u64 + 1)
}

#[inline]
fn field_key(field: DebugField, key: impl Fn(Option<MetadataId>) -> u64) -> u64 {
    match field {
        DebugField::Number(number) => number,
        DebugField::Reference(id) => key(id),
    }
}
