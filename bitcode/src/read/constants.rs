//! The constants block.

use super::Reader;
use super::record::Record;
use super::recorder::Recorder;
use super::values::{PENDING, Site};
use crate::bitstream::BlockHeader;
use crate::codes::{constant as code, unfold_sign};
use crate::ir::*;
use dxil_base::{Result, bail, error};

pub(super) struct Current {
    pub(super) ty: TypeId,
    /// Whether the last record was SETTYPE, so that no constant has that type yet.
    unused: bool,
}

impl Reader<'_> {
    pub(super) fn constants(&mut self, header: BlockHeader) -> Result<()> {
        self.require_types();
        let expected = (header.words as usize * 2).min(self.size);
        self.module.constants.reserve(expected);
        self.values.known.reserve(expected);
        let mut current = Current {
            ty: self.module.common.i32,
            unused: false,
        };
        self.contents(
            header,
            &mut current,
            Self::usual_constants,
            Self::constant_record,
            |reader, _, inner| reader.unknown_block(inner),
        )?;
        self.drop_type(&current);
        self.recorder.as_mut().map(Recorder::leave);
        Ok(())
    }

    #[inline]
    fn constant_record(&mut self, current: &mut Current) -> Result<()> {
        if self.record.code == code::SETTYPE {
            self.drop_type(current);
            *current = Current {
                ty: self.ty()?,
                unused: true,
            };
            self.record.subject = Some(Value::Index(current.ty.index() as u32));
        } else {
            let (kind, ty) = match self.record.code {
                code::CE_BINOP..=code::CE_INBOUNDS_GEP
                    if self.record.code != code::INLINEASM_OLD =>
                {
                    self.expression(current.ty)?
                }
                _ => (self.constant(current.ty)?, current.ty),
            };
            let value = self.module.add_constant(ty, kind);
            self.values.known.push((value, ty));
            current.unused = false;
        }
        Ok(())
    }

    fn drop_type(&mut self, current: &Current) {
        if let (true, Some(recorder)) = (current.unused, &mut self.recorder) {
            recorder.had_no_effect(current.ty.index());
        }
    }

    #[inline]
    fn constant(&mut self, ty: TypeId) -> Result<ConstantKind> {
        let described = &self.module[ty];
        let is_integer = described.integer_bits().is_some();
        Ok(match self.record.code {
            code::INTEGER if is_integer => ConstantKind::Integer(unfold_sign(self.record.take()?)),
            code::FLOAT if matches!(described, Type::Half | Type::Float | Type::Double) => {
                ConstantKind::Float(self.record.take()?)
            }
            code::NULL => ConstantKind::Null,
            code::FLOAT if described.is_float() => ConstantKind::WideFloat(
                self.module
                    .add_list(self.record.several(2)?.iter().copied()),
            ),
            code::WIDE_INTEGER if is_integer => {
                let words = self.record.several(self.record.left().max(1))?;
                ConstantKind::WideInteger(
                    self.module
                        .add_list(words.iter().map(|&word| unfold_sign(word) as u64)),
                )
            }
            code::INTEGER | code::WIDE_INTEGER | code::FLOAT => return Err(unsuited(ty)),
            code::AGGREGATE => self.aggregate(ty)?,
            code::STRING | code::CSTRING | code::DATA => self.data(ty)?,
            code::INLINEASM | code::INLINEASM_OLD => self.inline_assembly(ty)?,
            code::BLOCKADDRESS => {
                let (pointer, function) = (self.ty()?, self.record.word()?);
                let site = Site::BlockAddress(ConstantId::new(self.module.constants.len()));
                self.await_value(site, function, Some(pointer));
                ConstantKind::BlockAddress {
                    function: GlobalId::new(0),
                    block: BlockId::new(self.record.word()? as usize),
                }
            }
            // LLVM takes a record that it does not know for `undef`.
            _ => ConstantKind::Undef,
        })
    }

    fn expect_elements(&self, ty: TypeId, found: usize) -> Result<()> {
        match self.module[ty]
            .element_count()
            .ok_or_else(|| unsuited(ty))?
        {
            expected if expected == found as u64 && found > 0 => Ok(()),
            expected => bail!("it has {found} elements, and its type has {expected}"),
        }
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<ConstantKind> {
        self.expect_elements(ty, self.record.left())?;
        let start = self.operands_start();
        for index in 0..self.record.left() as u64 {
            self.constant_operand(self.module[ty].element(index).ok_or_else(|| unsuited(ty))?)?;
        }
        Ok(ConstantKind::Aggregate(self.operands_since(start)))
    }

    fn data(&mut self, ty: TypeId) -> Result<ConstantKind> {
        let (code, count) = (self.record.code, self.record.left());
        let terminator = (code == code::CSTRING).then_some(0);
        self.expect_elements(ty, count + terminator.iter().len())?;
        let (Type::Array { element, .. } | Type::Vector { element, .. }) = self.module[ty] else {
            return Err(unsuited(ty));
        };
        let elements = match self.module[element] {
            Type::Integer { bits: 8 } => self.record.several_masked(count, 0xFF)?,
            Type::Integer { bits: 16 | 32 | 64 } | Type::Float | Type::Double
                if code == code::DATA =>
            {
                self.record.several(count)?
            }
            _ => return Err(unsuited(ty)),
        };
        Ok(ConstantKind::Data(
            self.module
                .add_list(elements.iter().copied().chain(terminator)),
        ))
    }

    fn inline_assembly(&mut self, ty: TypeId) -> Result<ConstantKind> {
        self.module[self.pointee(ty)?]
            .result()
            .ok_or_else(|| unsuited(ty))?;
        let flags = self.record.masked(if self.record.code == code::INLINEASM {
            7
        } else {
            3
        })? as u32;
        Ok(ConstantKind::InlineAsm {
            flags,
            code: self.counted_text()?,
            constraints: self.counted_text()?,
        })
    }

    fn typed_constant_operand(&mut self) -> Result<TypeId> {
        let ty = self.ty()?;
        self.constant_operand(ty)?;
        Ok(ty)
    }

    /// A vector's index, whose type older writers leave out.
    fn constant_index(&mut self) -> Result<()> {
        self.record.implicit_type = self.record.left() != 2;
        if self.record.implicit_type {
            self.constant_operand(self.module.common.i32)
        } else {
            self.typed_constant_operand().map(drop)
        }
    }

    /// An expression and its type, which for some is not the one that the block states.
    #[inline(never)]
    fn expression(&mut self, stated: TypeId) -> Result<(ConstantKind, TypeId)> {
        let start = self.operands_start();
        let (op, ty) = match self.record.code {
            code::CE_GEP | code::CE_INBOUNDS_GEP => self.address(stated)?,
            code::CE_EXTRACTELT => {
                let vector = self.typed_constant_operand()?;
                self.constant_index()?;
                (Op::ExtractElement, self.vector_element(vector)?)
            }
            code::CE_CMP => {
                let compared = self.typed_constant_operand()?;
                self.constant_operand(compared)?;
                let (predicate, flags) = (Predicate(self.record.byte()?), OpFlags::default());
                let ty = self.module.shaped_like(compared, self.module.common.i1);
                (Op::Compare { predicate, flags }, ty)
            }
            _ => (self.operation_of_type(stated)?, stated),
        };
        let operands = self.operands_since(start);
        Ok((ConstantKind::Expression { op, operands }, ty))
    }

    /// Clang's pointers have no types, so its writer states one for a whole row of addresses.
    /// LLVM's reader works each one out from its operands.
    fn address(&mut self, stated: TypeId) -> Result<(Op, TypeId)> {
        self.record.implicit_type = self.record.left().is_multiple_of(2);
        let pointee = (!self.record.implicit_type)
            .then(|| self.ty())
            .transpose()?;
        let mut shape = self.typed_constant_operand()?;
        let pointer = self.module.scalar_type(shape);
        self.stated_pointee(pointer, pointee)?;
        let mut indices = Vec::new();
        while self.record.left() > 0 {
            let index_type = self.typed_constant_operand()?;
            if shape == pointer && self.module.scalar_type(index_type) != index_type {
                shape = index_type;
            }
            // Only a struct's index matters, and LLVM needs that to come first.
            let id = self.record.operands[self.record.taken - 1] as usize;
            indices.push(self.values.known.get(id).map_or(PENDING, |known| known.0));
        }
        let address_space = self.module[pointer].address_space().unwrap_or(0);
        let ty = self.module.addressed_type(pointer, &indices).map(|target| {
            let result = self.module.pointer_to(target, address_space);
            self.module.shaped_like(shape, result)
        });
        let in_bounds = self.record.code == code::CE_INBOUNDS_GEP;
        Ok((Op::GetElementPtr { in_bounds }, ty.unwrap_or(stated)))
    }

    fn operation_of_type(&mut self, ty: TypeId) -> Result<Op> {
        Ok(match self.record.code {
            code::CE_BINOP => {
                let op = self.binary_op(ty)?;
                (0..2).try_for_each(|_| self.constant_operand(ty))?;
                Op::Binary {
                    op,
                    flags: OpFlags(self.record.optional(Record::byte)?),
                }
            }
            code::CE_CAST => {
                let op = self.cast_op()?;
                self.typed_constant_operand()?;
                Op::Cast(op)
            }
            code::CE_SELECT => {
                let condition = self.module.shaped_like(ty, self.module.common.i1);
                [condition, ty, ty]
                    .into_iter()
                    .try_for_each(|ty| self.constant_operand(ty))?;
                Op::Select
            }
            code::CE_INSERTELT => {
                [ty, self.vector_element(ty)?]
                    .into_iter()
                    .try_for_each(|ty| self.constant_operand(ty))?;
                self.constant_index()?;
                Op::InsertElement
            }
            _ => {
                let source = if self.record.code == code::CE_SHUFVEC_EX {
                    self.ty()?
                } else {
                    ty
                };
                self.vector_element(source).and(self.vector_element(ty))?;
                let mask = self.module.shaped_like(ty, self.module.common.i32);
                [source, source, mask]
                    .into_iter()
                    .try_for_each(|ty| self.constant_operand(ty))?;
                Op::ShuffleVector
            }
        })
    }

    pub(super) fn check_block_addresses(&self) -> Result<()> {
        for constant in &self.module.constants {
            if let ConstantKind::BlockAddress { function, block } = constant.kind
                && self.module[function]
                    .body()
                    .is_none_or(|body| block.index() >= body.blocks.len())
            {
                bail!(
                    "a block address names block {}, which its function lacks",
                    block.index()
                );
            }
        }
        Ok(())
    }
}

fn unsuited(ty: TypeId) -> dxil_base::Error {
    error!("it cannot be a constant of type {}", ty.index())
}
