//! The file's numbering of values, and references to values that come later.

use super::Reader;
use crate::ir::invariants::check_constant_nesting;
use crate::ir::{
    ConstantId, ConstantKind, GlobalId, GlobalKind, List, Metadata, MetadataId, TypeId, Value,
};
use dxil_base::{Error, Result, bail, error};

/// Stands for a value until its record is read.
pub(super) const PENDING: Value = Value::Index(0);

#[derive(Default)]
pub(super) struct Values {
    pub(super) known: Vec<(Value, TypeId)>,
    pub(super) awaited: Vec<Awaited>,
}

/// Where a value is to be put.
#[derive(Clone, Copy)]
pub(super) enum Site {
    /// A place in the pool of operands.
    Operand(usize),
    /// Likewise, for a constant.
    ConstantOperand(usize),
    Metadata(MetadataId),
    /// A variable's initializer or an alias's target.
    Contents(GlobalId),
    Prologue(GlobalId),
    Prefix(GlobalId),
    Personality(GlobalId),
    BlockAddress(ConstantId),
}

pub(super) struct Awaited {
    site: Site,
    id: u32,
    ty: Option<TypeId>,
    bit: usize,
}

impl Values {
    /// Follows the newest operands, in `range` of the pool, as they are rotated left by `count`.
    #[inline]
    pub(super) fn follow_rotation(&mut self, range: std::ops::Range<usize>, count: usize) {
        for awaited in self.awaited.iter_mut().rev() {
            match &mut awaited.site {
                Site::Operand(index) if *index >= range.start + count => *index -= count,
                Site::Operand(index) if *index >= range.start => *index += range.len() - count,
                _ => break,
            }
        }
    }
}

#[cold]
fn wrong_type(id: u32, found: TypeId, expected: TypeId) -> Error {
    error!(
        "value {id} has type {}, where type {} is expected",
        found.index(),
        expected.index()
    )
}

impl Reader<'_> {
    #[inline]
    pub(super) fn next_value_id(&self) -> u32 {
        self.values.known.len() as u32
    }

    /// Has the value of this id put at `site` when its scope ends.
    #[inline(never)]
    pub(super) fn await_value(&mut self, site: Site, id: u32, ty: Option<TypeId>) {
        self.values.awaited.push(Awaited {
            site,
            id,
            ty,
            bit: self.decoder.start,
        });
    }

    /// Appends an instruction's operand to the pool.
    #[inline(always)]
    pub(super) fn push_operand(&mut self, id: u32, ty: TypeId) -> Result<()> {
        let value = match self.values.known.get(id as usize) {
            Some(&(value, found)) if found == ty => value,
            Some(&(_, found)) => return Err(wrong_type(id, found, ty)),
            None => {
                self.await_value(Site::Operand(self.operands_start()), id, Some(ty));
                PENDING
            }
        };
        self.module.pools.values.push(value);
        Ok(())
    }

    /// Takes a constant's operand and appends it to the pool.
    pub(super) fn constant_operand(&mut self, ty: TypeId) -> Result<()> {
        let id = self.record.word()?;
        self.await_value(Site::ConstantOperand(self.operands_start()), id, Some(ty));
        self.module.pools.values.push(PENDING);
        Ok(())
    }

    /// A value whose record has been read.
    pub(super) fn known_value(&mut self) -> Result<Value> {
        let id = self.record.word()?;
        let known = self.values.known.get(id as usize);
        Ok(known
            .ok_or_else(|| {
                error!(
                    "it names value {id}, but there are {}",
                    self.next_value_id()
                )
            })?
            .0)
    }

    #[inline]
    pub(super) fn operands_start(&self) -> usize {
        self.module.pools.values.len()
    }

    #[inline]
    pub(super) fn operands_since(&self, start: usize) -> List<Value> {
        List::new(start, self.operands_start())
    }

    /// Ends the module or a function, whose constants and metadata start at these indices.
    pub(super) fn finish_scope(&mut self, constants: usize, metadata: usize) -> Result<()> {
        let mut awaited = std::mem::take(&mut self.values.awaited);
        for reference in awaited.drain(..) {
            self.resolve(&reference)
                .map_err(|error| error.at_bit(reference.bit as u64))?;
        }
        self.values.awaited = awaited;
        check_constant_nesting(&self.module, constants, &mut self.constant_depths)?;
        self.check_metadata(metadata)
    }

    fn resolve(&mut self, &Awaited { site, id, ty, .. }: &Awaited) -> Result<()> {
        let Some(&(value, found)) = self.values.known.get(id as usize) else {
            bail!("value {id} is used, but never defined");
        };
        if let Some(expected) = ty.filter(|&expected| expected != found) {
            return Err(wrong_type(id, found, expected));
        }
        let module = &mut self.module;
        match site {
            Site::Operand(index) => module.pools.values[index] = value,
            Site::Metadata(wrapper) => module[wrapper] = Metadata::Value(value),
            _ if module.constant_type(value).is_none() => bail!("value {id} is not a constant"),
            Site::ConstantOperand(index) => module.pools.values[index] = value,
            Site::BlockAddress(constant) => match (value, &mut module[constant].kind) {
                (Value::Global(global), ConstantKind::BlockAddress { function, .. }) => {
                    *function = global
                }
                _ => bail!("value {id} is not a function"),
            },
            Site::Contents(global)
            | Site::Prologue(global)
            | Site::Prefix(global)
            | Site::Personality(global) => match (&mut module[global].kind, site) {
                (GlobalKind::Variable(variable), _) => variable.initializer = Some(value),
                (GlobalKind::Alias(target), _) => *target = value,
                (GlobalKind::Function(function), Site::Prologue(_)) => {
                    function.prologue = Some(value)
                }
                (GlobalKind::Function(function), Site::Prefix(_)) => function.prefix = Some(value),
                (GlobalKind::Function(function), _) => function.personality = Some(value),
            },
        }
        Ok(())
    }
}
