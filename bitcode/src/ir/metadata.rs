//! Metadata.

use super::{DebugField, DebugKind, List, MetadataId, Module, Text, Value};

/// A metadata string, value or node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metadata {
    /// `!"text"`.
    String(Text),
    /// A global or constant; or, only as a call's argument, an argument or instruction.
    Value(Value),
    /// `!{...}`.
    Node {
        /// Whether it stays apart from equal nodes.
        distinct: bool,
        /// The operands; `None` is `null`.
        operands: List<Option<MetadataId>>,
    },
    /// A node of debug information. [`Module::debug_node`] reads its fields by name.
    Debug {
        /// Which kind of node.
        kind: DebugKind,
        /// Whether it stays apart from equal nodes.
        distinct: bool,
        /// The fields, in the order of [`DebugKind::fields`].
        fields: List<DebugField>,
    },
}

impl Metadata {
    /// Whether this is a node of either kind.
    #[inline]
    pub fn is_node(&self) -> bool {
        matches!(self, Self::Node { .. } | Self::Debug { .. })
    }
}

/// `!name = !{...}`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NamedMetadata {
    /// The name.
    pub name: Text,
    /// The operands. Each is a node, never `None`.
    pub operands: List<Option<MetadataId>>,
}

/// The name of a kind of attachment, such as `dx.precise`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MetadataKind {
    /// The number by which attachments refer to it.
    pub number: u32,
    /// The name.
    pub name: Text,
}

/// A node attached to an instruction or function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Attachment {
    /// An index into the module's `metadata_kinds`.
    pub kind: usize,
    /// The node.
    pub node: MetadataId,
}

impl Attachment {
    /// An attachment of the kind at this index of the module's `metadata_kinds`.
    pub fn new(kind: usize, node: MetadataId) -> Self {
        Self { kind, node }
    }
}

impl Module {
    /// The operands of the named metadata of this name.
    pub fn named(&self, name: &str) -> Option<&[Option<MetadataId>]> {
        let is_it = |named: &&NamedMetadata| self[named.name] == *name.as_bytes();
        Some(&self[self.named_metadata.iter().find(is_it)?.operands])
    }

    /// The operands of a `!{...}` node.
    #[inline]
    pub fn node(&self, id: MetadataId) -> Option<&[Option<MetadataId>]> {
        match self[id] {
            Metadata::Node { operands, .. } => Some(&self[operands]),
            _ => None,
        }
    }

    /// What a node of either kind refers to, in record order.
    pub fn references(&self, id: MetadataId) -> impl Iterator<Item = MetadataId> {
        let (operands, fields) = match self[id] {
            Metadata::Node { operands, .. } => (operands, List::EMPTY),
            Metadata::Debug { fields, .. } => (List::EMPTY, fields),
            _ => (List::EMPTY, List::EMPTY),
        };
        let fields = self[fields].iter().filter_map(|field| match *field {
            DebugField::Reference(id) => id,
            DebugField::Number(_) => None,
        });
        self[operands].iter().flatten().copied().chain(fields)
    }

    /// The bytes of a metadata string.
    #[inline]
    pub fn metadata_string(&self, id: MetadataId) -> Option<&[u8]> {
        match self[id] {
            Metadata::String(text) => Some(&self[text]),
            _ => None,
        }
    }

    /// The value that metadata wraps.
    #[inline]
    pub fn metadata_value(&self, id: MetadataId) -> Option<Value> {
        match self[id] {
            Metadata::Value(value) => Some(value),
            _ => None,
        }
    }

    /// Whether metadata wraps an argument or an instruction.
    pub fn is_function_local(&self, id: MetadataId) -> bool {
        matches!(
            self[id],
            Metadata::Value(Value::Argument(_) | Value::Instruction(_))
        )
    }

    /// The integer constant that metadata wraps, zero-extended.
    #[inline(always)]
    pub fn metadata_integer(&self, id: MetadataId) -> Option<u64> {
        self.integer(self.metadata_value(id)?)
    }

    /// The name of an attachment's kind.
    pub fn kind_name(&self, attachment: Attachment) -> &[u8] {
        &self[self.metadata_kinds[attachment.kind].name]
    }

    /// The node of one kind among an instruction's or function's attachments.
    #[inline]
    pub fn attached(&self, attachments: List<Attachment>, kind: &str) -> Option<MetadataId> {
        let is_it = |attachment: &&Attachment| self.kind_name(**attachment) == kind.as_bytes();
        Some(self[attachments].iter().rfind(is_it)?.node)
    }

    /// Adds metadata that the whole module can use. It does not look for an equal item.
    pub fn add_metadata(&mut self, metadata: Metadata) -> MetadataId {
        self.metadata.push(metadata);
        MetadataId::new(self.metadata.len() - 1)
    }

    /// Gives the named metadata of this name new operands, adding it if there is none.
    pub fn set_named(&mut self, name: &str, nodes: impl IntoIterator<Item = MetadataId>) {
        let operands = self.add_list(nodes.into_iter().map(Some));
        let is_it = |named: &NamedMetadata| self[named.name] == *name.as_bytes();
        match self.named_metadata.iter().position(is_it) {
            Some(index) => self.named_metadata[index].operands = operands,
            None => {
                let name = self.add_text(name);
                self.named_metadata.push(NamedMetadata { name, operands });
            }
        }
    }
}
