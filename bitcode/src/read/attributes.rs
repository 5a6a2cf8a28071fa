//! The two attribute blocks.

use super::Reader;
use crate::bitstream::BlockHeader;
use crate::codes::attribute as code;
use crate::ir::{Attribute, AttributeGroup, AttributeKind, AttributeSlot, AttributesId, Text};
use dxil_base::{Result, bail, error};
use rustc_hash::FxHashMap;

impl Reader<'_> {
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        if self.record.code != code::GROUP_ENTRY {
            return self.unknown_record();
        }
        let (number, slot) = (self.record.take()?, AttributeSlot(self.record.word()?));
        let mut attributes = Vec::new();
        while self.record.left() > 0 {
            attributes.push(match self.record.take()? {
                0 => Attribute::Flag(self.attribute_kind()?),
                1 => Attribute::Integer(self.attribute_kind()?, self.record.take()?),
                3 => Attribute::String(self.terminated_text()?, None),
                4 => Attribute::String(self.terminated_text()?, Some(self.terminated_text()?)),
                form => bail!("an attribute has the unknown form {form}"),
            });
        }
        self.module.attribute_groups.push(AttributeGroup {
            number,
            slot,
            attributes,
        });
        Ok(())
    }

    fn attribute_kind(&mut self) -> Result<AttributeKind> {
        let kind = AttributeKind(self.record.word()?);
        kind.name()
            .map(|_| kind)
            .ok_or_else(|| error!("attribute {kind} is not one of LLVM 3.7's"))
    }

    fn terminated_text(&mut self) -> Result<Text> {
        let rest = &self.record.operands[self.record.taken..];
        let text = self.text(rest.iter().take_while(|&&character| character != 0).count())?;
        if self.module[text].contains(&0) {
            bail!("an attribute's name holds a zero byte");
        }
        self.record.take()?;
        Ok(text)
    }

    pub(super) fn attribute_lists(&mut self, header: BlockHeader) -> Result<()> {
        let groups = self.module.attribute_groups.iter().enumerate();
        let groups: FxHashMap<u64, usize> =
            groups.map(|(index, group)| (group.number, index)).collect();
        self.leaf(header, |reader| match reader.record.code {
            code::ENTRY => {
                // To LLVM, a group that is not defined is empty.
                let numbers = reader.record.operands.iter();
                let list: Vec<_> = numbers.filter_map(|it| groups.get(it).copied()).collect();
                for &group in &list {
                    reader.record.take()?;
                    reader
                        .record
                        .usually(reader.module.attribute_groups[group].number);
                }
                reader.module.attribute_lists.push(list);
                Ok(())
            }
            code::ENTRY_OLD => bail!("attributes in the form of LLVM 3.2 are not supported"),
            _ => reader.unknown_record(),
        })
    }

    #[inline]
    pub(super) fn attributes(&mut self) -> Result<Option<AttributesId>> {
        let attributes = super::usual::attributes(self.record.take()?, &self.module);
        if attributes.is_none() {
            self.record.usually(0);
        }
        Ok(attributes)
    }
}
