//! The `!N` of each node and the `#N` of each group of attributes.

use super::{Printer, graph::Graph};
use crate::ir::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The kinds of attachment that LLVM knows before it reads a module, in its order.
#[rustfmt::skip]
const BUILT_IN_KINDS: [&str; 14] = [
    "dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope",
    "noalias", "nontemporal", "llvm.mem.parallel_loop_access", "nonnull", "dereferenceable",
    "dereferenceable_or_null",
];

/// What has a number: a node, or an instruction's location, which LLVM makes a node of.
#[derive(Clone, Copy, Debug)]
pub(super) enum Numbered {
    Node(MetadataId),
    Location(LocationId),
}

#[derive(Debug, Default)]
pub(super) struct Numbering {
    /// Each kind of attachment's place in the order in which they are printed.
    kind_ranks: Vec<usize>,
    /// For each item of metadata, the one that stands for it.
    merged: Vec<MetadataId>,
    nodes: Vec<Option<u32>>,
    locations: Vec<Option<u32>>,
    pub(super) in_order: Vec<Numbered>,
}

impl Numbering {
    pub(super) fn rank_kinds(&mut self, module: &Module) {
        if module.pools.attachments.is_empty() {
            return;
        }
        let built_in = BUILT_IN_KINDS.iter().map(|name| name.as_bytes());
        let mut ranks: FxHashMap<&[u8], usize> = built_in.zip(0..).collect();
        let rank = |kind: &MetadataKind| {
            let next = ranks.len();
            *ranks.entry(&module[kind.name]).or_insert(next)
        };
        self.kind_ranks = module.metadata_kinds.iter().map(rank).collect();
    }

    #[inline]
    pub(super) fn of_node(&self, id: MetadataId) -> Option<u32> {
        self.nodes[self.merged[id.index()].index()]
    }

    #[inline]
    pub(super) fn of_location(&self, id: LocationId) -> Option<u32> {
        self.locations[id.index()]
    }
}

/// Numbers nodes in pre-order.
struct Walk<'a> {
    module: &'a Module,
    graph: &'a Graph,
    numbering: Numbering,
    pending: Vec<MetadataId>,
    /// Each location so far, with its references merged.
    locations: FxHashMap<Location, Numbered>,
}

impl Walk<'_> {
    fn add(&mut self, numbered: Numbered) -> Option<u32> {
        self.numbering.in_order.push(numbered);
        Some(self.numbering.in_order.len() as u32 - 1)
    }

    #[inline]
    fn node(&mut self, root: MetadataId) {
        if self.numbering.nodes[root.index()].is_none() {
            self.new_node(root);
        }
    }

    fn new_node(&mut self, root: MetadataId) {
        self.pending.push(root);
        while let Some(id) = self.pending.pop() {
            let id = self.numbering.merged[id.index()];
            if self.numbering.nodes[id.index()].is_none() && self.module[id].is_node() {
                self.numbering.nodes[id.index()] = self.add(Numbered::Node(id));
                self.graph.push_operands(id, &mut self.pending);
            }
        }
    }

    fn key(&self, location: Location) -> Location {
        let merged = |id: MetadataId| self.numbering.merged[id.index()];
        Location {
            scope: location.scope.map(merged),
            inlined_at: location.inlined_at.map(merged),
            ..location.as_loaded()
        }
    }

    /// Lets instructions share the locations that the metadata holds as nodes.
    fn add_location_nodes(&mut self) {
        for (index, metadata) in self.module.metadata.iter().enumerate() {
            use DebugField::{Number, Reference};
            if let Metadata::Debug {
                kind: DebugKind::DILocation,
                distinct: false,
                fields,
            } = *metadata
                && let [
                    Number(line),
                    Number(column),
                    Reference(scope),
                    Reference(inlined_at),
                ] = self.module[fields]
            {
                let key = self.key(Location {
                    line: line as u32,
                    column: column as u32,
                    scope,
                    inlined_at,
                });
                let node = Numbered::Node(MetadataId::new(index));
                self.locations.entry(key).or_insert(node);
            }
        }
    }

    fn location(&mut self, id: LocationId) {
        let key = self.key(self.module[id]);
        let first = *self.locations.entry(key).or_insert(Numbered::Location(id));
        self.numbering.locations[id.index()] = match first {
            Numbered::Node(node) => {
                self.node(node);
                self.numbering.of_node(node)
            }
            Numbered::Location(first) if first != id => self.numbering.of_location(first),
            Numbered::Location(_) => {
                let number = self.add(first);
                for node in key.scope.into_iter().chain(key.inlined_at) {
                    self.node(node);
                }
                number
            }
        };
    }
}

impl Location {
    /// LLVM has 16 bits for a column, and forgets one that needs more.
    #[inline]
    pub(super) fn as_loaded(self) -> Self {
        let column = if self.column >> 16 == 0 {
            self.column
        } else {
            0
        };
        Self { column, ..self }
    }
}

impl Printer<'_> {
    pub(super) fn number(&mut self) {
        let module = &*self.module;
        let mut walk = Walk {
            module,
            graph: &self.graph,
            numbering: Numbering {
                kind_ranks: self.numbering.kind_ranks.clone(),
                merged: self.merge_metadata(),
                nodes: vec![None; module.metadata.len()],
                locations: vec![None; module.locations.len()],
                in_order: Vec::with_capacity(module.metadata.len()),
            },
            pending: Vec::with_capacity(64),
            locations: FxHashMap::default(),
        };
        if !module.locations.is_empty() {
            walk.locations.reserve(module.locations.len());
            walk.add_location_nodes();
        }
        for (_, operands) in &self.named {
            operands.iter().for_each(|&id| walk.node(id));
        }
        for (id, _, function) in module.functions() {
            if !self.is_stripped(id) {
                let attributes = self.attributes.of_function(id, function.attributes);
                self.attributes.number(attributes.function_group());
            }
        }
        let is_intrinsic = |global: &Global| module[global.name].starts_with(b"llvm.");
        let has_intrinsics = module.globals.iter().any(is_intrinsic);
        let has_more_to_number = has_intrinsics
            || !module.locations.is_empty()
            || !module.pools.attachments.is_empty()
            || !self.attributes.are_all_numbered();
        for (_, body) in module.bodies().filter(|_| has_more_to_number) {
            for attachment in self.attachments_in_order(body.attachments) {
                walk.node(attachment.node);
            }
            for instruction in &body.instructions {
                if let Op::Call { attributes, .. } | Op::Invoke { attributes, .. } = instruction.op
                {
                    if self.is_stripped_call(instruction) {
                        continue;
                    }
                    let group = self.attributes.of_call(attributes).function_group();
                    self.attributes.number(group);
                    if has_intrinsics
                        && let Some((callee, arguments)) = module.direct_call(instruction)
                        && is_intrinsic(&module[callee])
                    {
                        for argument in arguments {
                            if let Value::Metadata(id) = *argument {
                                walk.node(self.as_argument(id));
                            }
                        }
                    }
                }
                if let Some(id) = self.location_of(instruction)
                    && walk.numbering.of_location(id).is_none()
                {
                    walk.location(id);
                }
                if !instruction.attachments.is_empty() {
                    for attachment in self.attachments_in_order(instruction.attachments) {
                        walk.node(attachment.node);
                    }
                }
            }
        }
        self.numbering = walk.numbering;
    }

    /// The location that an instruction keeps.
    #[inline]
    pub(super) fn location_of(&self, instruction: &Instruction) -> Option<LocationId> {
        let is_kept = |&id: &LocationId| !self.stripped && self.module[id].scope.is_some();
        instruction.location.filter(is_kept)
    }

    /// The last attachment of each kind, in the order of the kinds.
    pub(super) fn attachments_in_order(&self, list: List<Attachment>) -> SmallVec<[Attachment; 4]> {
        let rank = |attachment: &Attachment| self.numbering.kind_ranks[attachment.kind];
        let mut attachments: SmallVec<_> = self.module[list].iter().rev().copied().collect();
        attachments.sort_by_key(rank);
        attachments.dedup_by_key(|attachment| rank(attachment));
        attachments
    }
}
