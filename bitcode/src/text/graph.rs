//! Which metadata leads to which, gathered in one pass for the walks that LLVM makes.

use super::debug;
use crate::ir::*;

#[derive(Debug, Default)]
pub(super) struct Graph {
    items: Vec<Item>,
    edges: Vec<MetadataId>,
}

#[derive(Clone, Copy, Debug)]
struct Item {
    edges: IdRange<MetadataId>,
    is_distinct: bool,
    /// A string or a number, which leads to no node and no struct.
    is_leaf: bool,
}

impl Graph {
    pub(super) fn new(module: &Module) -> Self {
        let item = |metadata: &Metadata| Item {
            edges: IdRange::default(),
            is_distinct: false,
            is_leaf: match *metadata {
                Metadata::Value(Value::Constant(id)) => is_number(module, id),
                _ => !metadata.is_node(),
            },
        };
        let mut items: Vec<Item> = module.metadata.iter().map(item).collect();
        let mut edges = Vec::with_capacity(items.len());
        for (index, &metadata) in module.metadata.iter().enumerate() {
            let start = edges.len();
            let add = |operand: MetadataId| {
                if !items[operand.index()].is_leaf {
                    edges.push(operand);
                }
            };
            let distinct = match metadata {
                Metadata::Node { distinct, operands } => {
                    module[operands].iter().flatten().copied().for_each(add);
                    distinct
                }
                Metadata::Debug {
                    kind,
                    distinct,
                    fields,
                } => {
                    debug::for_each_operand(kind, &module[fields], add);
                    distinct
                }
                _ => continue,
            };
            items[index].edges = IdRange::new(start..edges.len());
            items[index].is_distinct = distinct || edges[start..].contains(&MetadataId::new(index));
        }
        Self { items, edges }
    }

    /// Queues a node's operands, other than leaves, to come off the end of `stack` in LLVM's order.
    #[inline]
    pub(super) fn push_operands(&self, id: MetadataId, stack: &mut Vec<MetadataId>) {
        for &operand in self.edges[self.items[id.index()].edges.indices()]
            .iter()
            .rev()
        {
            stack.push(operand);
        }
    }

    /// Whether a node is marked distinct or is its own operand, which LLVM takes for the same.
    #[inline]
    pub(super) fn is_distinct(&self, id: MetadataId) -> bool {
        self.items[id.index()].is_distinct
    }
}

/// Whether a constant is a plain scalar.
#[inline]
pub(super) fn is_number(module: &Module, id: ConstantId) -> bool {
    use ConstantKind::{Float, Integer};
    matches!(module[id].kind, Integer(_) | Float(_))
}
