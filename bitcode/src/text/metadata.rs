//! Metadata: as an operand, as a definition, and attached.

use super::cache::Span;
use super::names::{put_metadata_name, put_quoted};
use super::numbering::Numbered;
use super::{Printer, is_full, put_list};
use crate::ir::*;
use dxil_base::text::Put;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many levels of nodes the inline style spells out. Nodes can form cycles.
const INLINE_DEPTH: u32 = 2;

/// The name and operands of named metadata.
pub(super) type Named = (Text, SmallVec<[MetadataId; 4]>);

impl Printer<'_> {
    /// Prints metadata as an operand: `!7`, `!"text"` or `i32 1`.
    pub fn metadata(&self, out: &mut Vec<u8>, id: MetadataId) {
        self.reference(out, Some(id), INLINE_DEPTH);
    }

    /// Prints a node's contents, such as `!{!7, i32 1}`, and other metadata as an operand.
    pub fn node(&self, out: &mut Vec<u8>, id: MetadataId) {
        self.contents(out, id, INLINE_DEPTH);
    }

    #[inline(always)]
    pub(super) fn reference(&self, out: &mut Vec<u8>, id: Option<MetadataId>, depth: u32) {
        match id.map(|id| self.wrapped[id.index()]) {
            Some(span) if !span.is_empty() => self.cache.put(out, span),
            _ => self.render_reference(out, id, depth),
        }
    }

    #[inline(never)]
    fn render_reference(&self, out: &mut Vec<u8>, id: Option<MetadataId>, depth: u32) {
        let Some(id) = id else {
            out.put("null");
            return;
        };
        match self.numbering.of_node(id) {
            Some(number) if !self.inline => _ = out.put("!").put_int(number),
            _ if depth == 0 && self.module[id].is_node() => _ = out.put("!..."),
            _ => self.contents(out, id, depth.saturating_sub(1)),
        }
    }

    fn contents(&self, out: &mut Vec<u8>, id: MetadataId, depth: u32) {
        if is_full(out) {
            return;
        }
        let module = &*self.module;
        if self.graph.is_distinct(id) {
            out.put("distinct ");
        }
        match module[id] {
            Metadata::String(text) => put_quoted(out.put("!"), &module[text]),
            Metadata::Value(value) => self.typed_constant(out, value),
            Metadata::Node { operands, .. } => {
                let put = |out: &mut Vec<u8>, &id| self.reference(out, id, depth);
                put_list(out.put("!{"), &module[operands], put);
                out.push(b'}');
            }
            Metadata::Debug { kind, fields, .. } => {
                self.debug_node(out, kind, &module[fields], depth);
            }
        }
    }

    /// What a call passes for this metadata: a node of one constant is that constant.
    pub(super) fn as_argument(&self, id: MetadataId) -> MetadataId {
        match self.module.node(id) {
            Some(&[Some(only)]) if self.module.metadata_value(only).is_some() => only,
            _ => id,
        }
    }

    pub(super) fn cache_wrapped_constants(&mut self) {
        self.wrapped = vec![Span::default(); self.module.metadata.len()];
        let mut text = Vec::new();
        for (index, metadata) in self.module.metadata.iter().enumerate() {
            self.wrapped[index] = match *metadata {
                Metadata::Value(Value::Constant(id)) if !self.constants[id.index()].is_empty() => {
                    self.constants[id.index()]
                }
                Metadata::Value(value @ (Value::Constant(_) | Value::Global(_)))
                    if !self.cache.is_full() =>
                {
                    text.clear();
                    self.typed_constant(&mut text, value);
                    // It will end the listing, which needs the memory to reach its limit.
                    if is_full(&text) {
                        return;
                    }
                    self.cache.add(&text)
                }
                _ => continue,
            };
        }
    }

    pub(super) fn cache_node_numbers(&mut self) {
        let numbered = self.numbering.in_order.iter().filter(|_| !self.inline);
        for (number, numbered) in (0u32..).zip(numbered) {
            if let Numbered::Node(id) = numbered {
                self.wrapped[id.index()] =
                    self.cache.render(|out| _ = out.put("!").put_int(number));
            }
        }
    }

    /// Finds the named metadata that is kept, and joins entries of one name.
    pub(super) fn join_named_metadata(&mut self) {
        let module = &*self.module;
        let count = module.named_metadata.len();
        self.named.reserve(count);
        let mut indices = FxHashMap::with_capacity_and_hasher(count, Default::default());
        for named in &module.named_metadata {
            let name = &module[named.name];
            if self.stripped && name.starts_with(b"llvm.dbg.") {
                continue;
            }
            let index = *indices.entry(name).or_insert(self.named.len());
            if index == self.named.len() {
                self.named.push((named.name, SmallVec::new()));
            }
            for &operand in module[named.operands].iter().flatten() {
                self.named[index].1.push(operand);
            }
        }
    }

    pub(super) fn attachments(&self, out: &mut Vec<u8>, list: List<Attachment>, separator: &str) {
        for attachment in self.attachments_in_order(list) {
            if !is_full(out) {
                put_metadata_name(out.put(separator), self.module.kind_name(attachment));
                self.metadata(out.put(" "), attachment.node);
            }
        }
    }

    /// Prints the `!dbg` attachment of an instruction.
    pub(super) fn location_attachment(&self, out: &mut Vec<u8>, id: LocationId) {
        out.put(", !dbg ");
        match self.numbering.of_location(id) {
            Some(number) if !self.inline => _ = out.put("!").put_int(number),
            _ => self.location(out, self.module[id], 0),
        }
    }

    fn location(&self, out: &mut Vec<u8>, location: Location, depth: u32) {
        let location = location.as_loaded();
        let fields = [
            DebugField::Number(location.line.into()),
            DebugField::Number(location.column.into()),
            DebugField::Reference(location.scope),
            DebugField::Reference(location.inlined_at),
        ];
        self.debug_node(out, DebugKind::DILocation, &fields, depth);
    }

    /// Prints the end of the module: the named metadata, and every numbered node.
    pub(super) fn metadata_definitions(&self, out: &mut Vec<u8>) {
        for (index, (name, operands)) in self.named.iter().enumerate() {
            put_metadata_name(
                out.put(if index == 0 { "\n" } else { "" }),
                &self.module[*name],
            );
            let put = |out: &mut Vec<u8>, &id| self.metadata(out, id);
            put_list(out.put(" = !{"), operands.iter(), put);
            out.put("}\n");
        }
        if !self.numbering.in_order.is_empty() {
            out.push(b'\n');
        }
        for (number, numbered) in self.numbering.in_order.iter().enumerate() {
            out.put("!").put_int(number as u32).put(" = ");
            match *numbered {
                Numbered::Node(id) => self.node(out, id),
                Numbered::Location(id) => self.location(out, self.module[id], INLINE_DEPTH),
            }
            out.push(b'\n');
        }
    }
}
