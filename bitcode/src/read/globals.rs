//! The records of the module block.

use super::Reader;
use super::record::Record;
use super::values::{PENDING, Site};
use crate::codes::{bits, module as code};
use crate::ir::*;
use dxil_base::{Result, bail};

impl Reader<'_> {
    pub(super) fn module_record(&mut self) -> Result<()> {
        let code = self.record.code;
        if let code::VERSION..=code::ASM = code {
            if self.seen_records & 1 << code != 0 {
                bail!("it comes twice");
            }
            self.seen_records |= 1 << code;
        }
        match code {
            code::VERSION => match self.record.word()? {
                version @ (0 | 1) => self.relative_ids = version == 1,
                version => bail!("the module has version {version}, from an LLVM later than 3.7"),
            },
            code::TRIPLE => self.module.triple = self.rest_as_text()?,
            code::DATALAYOUT => self.module.data_layout = self.rest_as_text()?,
            code::ASM => self.module.assembly = self.rest_as_text()?,
            code::SECTIONNAME => {
                let name = self.rest_as_text()?;
                self.module.sections.push(name);
            }
            code::GCNAME => {
                let name = self.rest_as_text()?;
                self.module.collectors.push(name);
            }
            code::COMDAT => {
                let comdat = Comdat {
                    selection: self.record.word()?,
                    name: self.counted_text()?,
                };
                self.module.comdats.push(comdat);
            }
            code::GLOBALVAR | code::FUNCTION | code::ALIAS => {
                let id = GlobalId::new(self.module.globals.len());
                let global = match code {
                    code::GLOBALVAR => self.variable(id)?,
                    code::FUNCTION => self.function_header(id)?,
                    _ => self.alias(id)?,
                };
                self.values.known.push((Value::Global(id), global.ty));
                self.module.globals.push(global);
            }
            code::PURGEVALS => bail!("no LLVM since 2.0 writes this, and it is not supported"),
            _ => self.unknown_record()?,
        }
        Ok(())
    }

    fn variable(&mut self, id: GlobalId) -> Result<Global> {
        let stated = self.ty()?;
        let flags = self.record.take()?;
        let (ty, value_type) = if flags & bits::GLOBAL_EXPLICIT_TYPE != 0 {
            self.record.usually(flags & ((1 << 34) - 1));
            (self.module.pointer_to(stated, (flags >> 2) as u32), stated)
        } else {
            self.record.usually(flags & 1);
            self.record.implicit_type = true;
            (stated, self.pointee(stated)?)
        };
        self.optional_constant(Site::Contents(id))?;
        let record = &mut self.record;
        Ok(Global {
            name: Text::EMPTY,
            ty,
            value_type,
            linkage: Linkage(record.word()?),
            alignment: record.alignment()?,
            section: record.index(self.module.sections.len(), "section")?,
            visibility: record.optional(Record::word)?,
            thread_local: record.optional(Record::word)?,
            unnamed_addr: record.optional(Record::flag)?,
            kind: GlobalKind::Variable(Variable {
                is_constant: flags & 1 != 0,
                initializer: None,
                externally_initialized: record.optional(Record::flag)?,
            }),
            dll_storage: record.optional(Record::word)?,
            comdat: record.optional(|record| record.index(self.module.comdats.len(), "comdat"))?,
        })
    }

    fn function_header(&mut self, id: GlobalId) -> Result<Global> {
        let stated = self.ty()?;
        let value_type = self.module[stated].pointee().unwrap_or(stated);
        let ty = self.module.pointer_to(value_type, 0);
        if self.module[value_type].result().is_none() || ![ty, value_type].contains(&stated) {
            bail!("type {} is not a function's", stated.index());
        }
        self.record.implicit_type = stated == ty;
        let (calling_convention, is_declaration) = (self.record.word()?, self.record.flag()?);
        let (linkage, attributes) = (Linkage(self.record.word()?), self.attributes()?);
        let alignment = self.record.alignment()?;
        let section = self.record.index(self.module.sections.len(), "section")?;
        let visibility = self.record.word()?;
        let collector = self
            .record
            .optional(|record| record.index(self.module.collectors.len(), "collector"))?;
        let unnamed_addr = self.record.optional(Record::flag)?;
        self.optional_constant(Site::Prologue(id))?;
        let dll_storage = self.record.optional(Record::word)?;
        let comdat = self
            .record
            .optional(|record| record.index(self.module.comdats.len(), "comdat"))?;
        self.optional_constant(Site::Prefix(id))?;
        self.optional_constant(Site::Personality(id))?;
        let kind = GlobalKind::Function(Function {
            calling_convention,
            attributes,
            collector,
            is_definition: !is_declaration,
            ..Function::default()
        });
        Ok(Global {
            name: Text::EMPTY,
            thread_local: 0,
            ty,
            value_type,
            linkage,
            visibility,
            dll_storage,
            unnamed_addr,
            alignment,
            section,
            comdat,
            kind,
        })
    }

    fn alias(&mut self, id: GlobalId) -> Result<Global> {
        let (ty, target) = (self.ty()?, self.record.word()?);
        self.await_value(Site::Contents(id), target, Some(ty));
        Ok(Global {
            name: Text::EMPTY,
            ty,
            value_type: self.pointee(ty)?,
            linkage: Linkage(self.record.word()?),
            visibility: self.record.optional(Record::word)?,
            dll_storage: self.record.optional(Record::word)?,
            thread_local: self.record.optional(Record::word)?,
            unnamed_addr: self.record.optional(Record::flag)?,
            alignment: Alignment::default(),
            section: None,
            comdat: None,
            kind: GlobalKind::Alias(PENDING),
        })
    }

    /// Takes a value's id + 1, with 0 for none.
    #[inline]
    fn optional_constant(&mut self, site: Site) -> Result<()> {
        if let Some(id) = self.record.optional(Record::word)?.checked_sub(1) {
            self.await_value(site, id, None);
        }
        Ok(())
    }
}
