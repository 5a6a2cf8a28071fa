//! The metadata and attachment blocks.

use super::Reader;
use super::values::{PENDING, Site};
use crate::bitstream::BlockHeader;
use crate::codes::{metadata as code, unzigzag};
use crate::ir::*;
use dxil_base::{Result, bail, error};
use rustc_hash::FxHashMap;

/// A function's metadata continues the module's ids, but lies further on in the arena.
#[derive(Default)]
pub(super) struct Numbering {
    in_module: usize,
    /// How much metadata earlier functions hold.
    skipped: usize,
    /// The highest index that has been referred to + 1, and where.
    needed: (usize, usize),
    /// For kinds that are not numbered in order: each one's index.
    scattered_kinds: FxHashMap<u32, usize>,
}

impl Numbering {
    #[inline]
    fn arena_index(&self, id: u32) -> usize {
        let is_local = id as usize >= self.in_module;
        (id as usize).saturating_add(if is_local { self.skipped } else { 0 })
    }

    /// The metadata of an id, if it is among the `count` items that have been read.
    #[inline]
    pub(super) fn known(&self, id: u32, count: usize) -> Option<MetadataId> {
        let index = self.arena_index(id);
        (index < count).then(|| MetadataId::new(index))
    }

    /// Notes that the record at `bit` needs there to be `count` items.
    #[inline]
    pub(super) fn require(&mut self, count: usize, bit: usize) {
        if count > self.needed.0 {
            self.needed = (count, bit);
        }
    }
}

impl Reader<'_> {
    pub(super) fn metadata(&mut self, header: BlockHeader) -> Result<()> {
        let expected = (header.words as usize).min(self.size / 4);
        if self.module.metadata.is_empty() {
            self.module.metadata.reserve(expected / 2 + 16);
            self.module.pools.nodes.reserve(expected + 32);
            self.module.metadata_kinds.reserve(18);
            self.module.named_metadata.reserve(16);
        }
        let mut name = None;
        self.block(
            header,
            &mut name,
            Self::usual_metadata,
            Self::metadata_record,
            |reader, _, inner| reader.unknown_block(inner),
        )?;
        match name {
            Some(_) => bail!("the metadata ends with a name that has no operands"),
            None => Ok(()),
        }
    }

    #[inline]
    fn metadata_record(&mut self, pending_name: &mut Option<Text>) -> Result<()> {
        let code = self.record.code;
        if let Some(name) = pending_name.take() {
            return self.named_metadata(name);
        }
        let metadata = match code {
            code::VALUE => self.wrapped_value()?,
            code::STRING => Metadata::String(self.rest_as_text()?),
            code::NODE | code::DISTINCT_NODE => {
                let operands = self.node_operands()?;
                Metadata::Node {
                    distinct: code == code::DISTINCT_NODE,
                    operands,
                }
            }
            code::NAME | code::KIND if self.in_function => bail!("it cannot stand in a function"),
            code::NAME => {
                *pending_name = Some(self.rest_as_text()?);
                return Ok(());
            }
            code::KIND => return self.metadata_kind(),
            code::OLD_NODE | code::OLD_FN_NODE => {
                bail!("metadata in the form of LLVM 3.5 is not supported")
            }
            _ => match DebugKind::from_code(code) {
                Some(kind) => self.debug_node(kind)?,
                None => return self.unknown_record(),
            },
        };
        self.module.metadata.push(metadata);
        Ok(())
    }

    fn node_operands(&mut self) -> Result<List<Option<MetadataId>>> {
        let start = self.module.pools.nodes.len();
        while self.record.left() > 0 {
            let operand = self.optional_metadata()?;
            self.module.pools.nodes.push(operand);
        }
        Ok(List::new(start, self.module.pools.nodes.len()))
    }

    #[inline]
    fn wrapped_value(&mut self) -> Result<Metadata> {
        let (ty, id) = (self.ty()?, self.record.word()?);
        self.record.finish()?;
        Ok(Metadata::Value(match self.values.known.get(id as usize) {
            Some(&(value, found)) if found == ty => value,
            _ => {
                self.await_value(
                    Site::Metadata(MetadataId::new(self.module.metadata.len())),
                    id,
                    Some(ty),
                );
                PENDING
            }
        }))
    }

    fn named_metadata(&mut self, name: Text) -> Result<()> {
        if self.record.code != code::NAMED_NODE {
            bail!("it follows a NAME record, where NAMED_NODE must");
        }
        let start = self.module.pools.nodes.len();
        while self.record.left() > 0 {
            let id = self.record.word()?;
            let node = self.metadata_id(id);
            self.module.pools.nodes.push(Some(node));
        }
        let operands = List::new(start, self.module.pools.nodes.len());
        self.module
            .named_metadata
            .push(NamedMetadata { name, operands });
        Ok(())
    }

    fn metadata_kind(&mut self) -> Result<()> {
        let (number, index) = (self.record.word()?, self.module.metadata_kinds.len());
        if self.kind_index(number).is_some() {
            bail!("kind {number} has a name already");
        }
        if number as usize != index {
            self.metadata.scattered_kinds.insert(number, index);
        }
        let name = self.rest_as_text()?;
        self.module
            .metadata_kinds
            .push(MetadataKind { number, name });
        Ok(())
    }

    fn kind_index(&self, number: u32) -> Option<usize> {
        match self.module.metadata_kinds.get(number as usize) {
            Some(kind) if kind.number == number => Some(number as usize),
            _ => self.metadata.scattered_kinds.get(&number).copied(),
        }
    }

    #[inline(never)]
    fn debug_node(&mut self, kind: DebugKind) -> Result<Metadata> {
        let distinct = self.record.flag()?;
        let start = self.module.pools.fields.len();
        if start == 0 {
            self.module.pools.fields.reserve(self.size / 32);
        }
        let (declared, required) = (kind.fields(), kind.required_fields());
        for (index, &(_, how)) in declared.iter().enumerate() {
            let field = match index >= required && self.record.left() == 0 {
                true => DebugField::Number(0),
                false => self.debug_field(how)?,
            };
            self.module.pools.fields.push(field);
        }
        while let Some(how) = kind.rest().filter(|_| self.record.left() > 0) {
            let field = self.debug_field(how)?;
            self.module.pools.fields.push(field);
        }
        // A variable once had a last field, `inlinedAt`, which LLVM still passes over.
        if (kind, self.record.left()) != (DebugKind::DILocalVariable, 1) {
            self.record.finish()?;
        }
        Ok(Metadata::Debug {
            kind,
            distinct,
            fields: List::new(start, self.module.pools.fields.len()),
        })
    }

    #[inline(always)]
    fn debug_field(&mut self, how: FieldKind) -> Result<DebugField> {
        Ok(match how {
            FieldKind::Number => DebugField::Number(self.record.take()?),
            FieldKind::Signed => DebugField::Number(unzigzag(self.record.take()?)),
            FieldKind::Reference => DebugField::Reference(self.optional_metadata()?),
            FieldKind::Required => {
                let id = self.record.word()?;
                DebugField::Reference(Some(self.metadata_id(id)))
            }
        })
    }

    /// Metadata that may come later. [`Self::check_metadata`] sees that it does.
    #[inline]
    fn metadata_id(&mut self, id: u32) -> MetadataId {
        let index = self.metadata.arena_index(id);
        (self.metadata).require(index.saturating_add(1), self.decoder.start);
        MetadataId::new(index)
    }

    #[inline]
    fn optional_metadata(&mut self) -> Result<Option<MetadataId>> {
        Ok(self
            .record
            .word()?
            .checked_sub(1)
            .map(|id| self.metadata_id(id)))
    }

    /// Metadata whose record has been read.
    pub(super) fn known_metadata(&self, id: u32) -> Result<MetadataId> {
        let known = self.metadata.known(id, self.module.metadata.len());
        known.ok_or_else(|| error!("it names metadata {id}, which is not defined"))
    }

    pub(super) fn known_node(&self, id: u32) -> Result<MetadataId> {
        let node = self.known_metadata(id)?;
        self.module[node]
            .is_node()
            .then_some(node)
            .ok_or_else(|| error!("metadata {id} is not a node"))
    }

    /// Checks the references in the metadata from `first` on, and starts the next function's.
    pub(super) fn check_metadata(&mut self, first: usize) -> Result<()> {
        let (module, numbering) = (&self.module, &mut self.metadata);
        let (needed, bit) = numbering.needed;
        if needed > module.metadata.len() {
            let id = needed - 1 - numbering.skipped;
            return Err(error!("metadata {id} is used, but never defined").at_bit(bit as u64));
        }
        if !self.in_function {
            numbering.in_module = module.metadata.len();
            return Ok(());
        }
        numbering.skipped = module.metadata.len() - numbering.in_module;
        let is_local = |id| module.is_function_local(id);
        if (first..module.metadata.len())
            .any(|node| module.references(MetadataId::new(node)).any(is_local))
        {
            bail!("a metadata node holds an argument or an instruction");
        }
        Ok(())
    }

    pub(super) fn check_named_metadata(&self) -> Result<()> {
        let module = &self.module;
        for named in &module.named_metadata {
            if let Some(id) = module[named.operands]
                .iter()
                .flatten()
                .find(|&&id| !module[id].is_node())
            {
                let name = dxil_base::text::printable(&module[named.name]);
                bail!("!{name} holds metadata {}, which is not a node", id.index());
            }
        }
        Ok(())
    }

    pub(super) fn attachment(&mut self) -> Result<()> {
        if self.record.code != code::ATTACHMENT || self.record.left() < 2 {
            return self.unknown_record();
        }
        let instruction = match self.record.left() % 2 {
            0 => None,
            _ => Some(self.record.word()? as usize),
        };
        let start = self.module.pools.attachments.len();
        while self.record.left() > 0 {
            let (number, node) = (self.record.word()?, self.record.word()?);
            let kind = self
                .kind_index(number)
                .ok_or_else(|| error!("there is no metadata kind {number}"))?;
            let node = self.known_node(node)?;
            self.module
                .pools
                .attachments
                .push(Attachment { kind, node });
        }
        let attachments = match instruction {
            None => &mut self.body.attachments,
            Some(index) => match self.body.instructions.get_mut(index) {
                Some(instruction) => &mut instruction.attachments,
                None => bail!("there is no instruction {index}"),
            },
        };
        if !attachments.is_empty() {
            bail!("it is the second for its instruction or function");
        }
        *attachments = List::new(start, self.module.pools.attachments.len());
        self.record.subject =
            instruction.map(|index| Value::Instruction(InstructionId::new(index)));
        Ok(())
    }
}
