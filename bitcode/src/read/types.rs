//! The type table.

use super::Reader;
use crate::bitstream::BlockHeader;
use crate::codes::{PLAIN_TYPES, block, types as code};
use crate::ir::{Text, Type, TypeId, invariants::check_type_nesting};
use dxil_base::{Error, Result, bail, error, limits};

#[derive(Default)]
pub(super) struct Table {
    pub(super) declared: Option<u64>,
    pub(super) pending_name: Option<Text>,
    /// Types that were used before their record, which only a named struct may be.
    early: Vec<TypeId>,
}

impl Reader<'_> {
    pub(super) fn types(&mut self, header: BlockHeader) -> Result<()> {
        let mut table = Table::default();
        // A type takes a few words, names included.
        let expected = (header.words as usize / 2 + 16).min(1024);
        self.module.types.reserve(expected);
        self.module.type_ids = hashbrown::HashTable::with_capacity(expected);
        self.type_ids.reserve(expected);
        self.block(
            header,
            &mut table,
            Self::usual_types,
            Self::type_record,
            |reader, _, inner| reader.unknown_block(inner),
        )?;
        let (declared, found) = (table.declared.unwrap_or(0), self.type_ids.len());
        if declared != found as u64 {
            bail!("the type table declares {declared} types and holds {found}");
        }
        if table.pending_name.is_some() {
            bail!("the type table ends with a name that no struct takes");
        }
        if let Some(early) = table
            .early
            .iter()
            .find(|&&ty| self.module[ty].name().is_none())
        {
            bail!(
                "type {} is used before its record, and is no named struct",
                early.index()
            );
        }
        // With no cycle, no type is deeper than the table is long.
        if found > limits::TYPE_NESTING.max || !table.early.is_empty() {
            check_type_nesting(&self.module)?;
        }
        self.module.add_common_types();
        Ok(())
    }

    /// Gives a module that has no type table the types that every module has.
    pub(super) fn require_types(&mut self) {
        if self.module.types.is_empty() {
            self.seen_blocks |= 1 << block::TYPE;
            self.module.add_common_types();
        }
    }

    fn type_record(&mut self, table: &mut Table) -> Result<()> {
        let ty = match (self.record.code, table.declared) {
            (code::NUMENTRY, None) => {
                table.declared = Some(self.record.take()?);
                return Ok(());
            }
            (code::NUMENTRY, _) | (_, None) => bail!("NUMENTRY must come first, and only once"),
            (code::OPAQUE, _) => {
                self.record.masked(0)?;
                self.record.finish()?;
                Type::Opaque {
                    name: table.pending_name.take().unwrap_or_default(),
                }
            }
            (code::STRUCT_NAMED, _) => {
                let name = Some(table.pending_name.take().unwrap_or_default());
                self.structure(name, table)?
            }
            _ if table.pending_name.is_some() => bail!("it follows a name, and is no named struct"),
            (code::STRUCT_NAME, _) => {
                table.pending_name = Some(self.rest_as_text()?);
                return Ok(());
            }
            _ => self.structural_type(table)?,
        };
        let first = self.module.list_type(ty);
        self.type_ids.push(first);
        Ok(())
    }

    fn structural_type(&mut self, table: &mut Table) -> Result<Type> {
        Ok(match self.record.code {
            code::INTEGER => match self.record.take()? {
                bits @ 1..0x80_0000 => Type::Integer { bits: bits as u32 },
                bits => bail!("an integer cannot be {bits} bits wide"),
            },
            code::POINTER => {
                let pointee = self.subtype(table)?;
                if let Some(Type::Void | Type::Label | Type::Metadata) =
                    self.module.types.get(pointee.index())
                {
                    bail!("nothing can point to type {}", pointee.index());
                }
                // LLVM takes no address space from a record that is too long.
                let address_space = match self.record.left() {
                    1 => self.record.word()?,
                    _ => 0,
                };
                Type::Pointer {
                    pointee,
                    address_space,
                }
            }
            code::ARRAY => Type::Array {
                len: self.record.take()?,
                element: self.element_type(table)?,
            },
            code::VECTOR => match self.record.word()? {
                0 => bail!("a vector has no elements"),
                len => Type::Vector {
                    len,
                    element: self.element_type(table)?,
                },
            },
            code::FUNCTION | code::FUNCTION_OLD => {
                let variadic = self.record.flag()?;
                if self.record.code == code::FUNCTION_OLD {
                    self.record.masked(0)?;
                }
                Type::Function {
                    variadic,
                    result: self.subtype(table)?,
                    parameters: self.subtypes(table)?,
                }
            }
            code::STRUCT_ANON => self.structure(None, table)?,
            other => match PLAIN_TYPES.iter().find(|plain| plain.0 == other) {
                Some(plain) => plain.1.clone(),
                None => bail!("LLVM 3.7 has no such type"),
            },
        })
    }

    fn structure(&mut self, name: Option<Text>, table: &mut Table) -> Result<Type> {
        Ok(Type::Struct {
            name,
            packed: self.record.flag()?,
            members: self.subtypes(table)?,
        })
    }

    fn subtypes(&mut self, table: &mut Table) -> Result<Box<[TypeId]>> {
        let mut types = Vec::with_capacity(self.record.left());
        while self.record.left() > 0 {
            types.push(self.subtype(table)?);
        }
        Ok(types.into())
    }

    fn element_type(&mut self, table: &mut Table) -> Result<TypeId> {
        let element = self.subtype(table)?;
        match self.module.types.get(element.index()) {
            Some(Type::Void | Type::Label | Type::Metadata | Type::Function { .. }) => {
                bail!("type {} cannot be an element", element.index())
            }
            _ => Ok(element),
        }
    }

    #[inline(always)]
    fn subtype(&mut self, table: &mut Table) -> Result<TypeId> {
        match self.record.operands.get(self.record.taken) {
            Some(&id)
                if id >= self.type_ids.len() as u64
                    && id < table.declared.unwrap_or(0).min(1 << 31) =>
            {
                table.early.push(TypeId::new(self.record.take()? as usize));
                Ok(TypeId::new(id as usize))
            }
            _ => self.ty(),
        }
    }

    /// Takes a type's id.
    #[inline(always)]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let id = self.record.word()?;
        let ty = *self
            .type_ids
            .get(id as usize)
            .ok_or_else(|| self.no_such_type(id))?;
        if ty.index() != id as usize {
            self.record.usually(ty.index() as u64);
        }
        Ok(ty)
    }

    #[cold]
    fn no_such_type(&self, id: u32) -> Error {
        error!("it names type {id}, but there are {}", self.type_ids.len())
    }

    pub(super) fn pointee(&self, pointer: TypeId) -> Result<TypeId> {
        let pointee = self.module[pointer].pointee();
        pointee.ok_or_else(|| error!("type {} is not a pointer", pointer.index()))
    }
}
