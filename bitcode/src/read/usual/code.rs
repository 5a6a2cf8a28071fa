//! The commonest instructions, and their locations.

use super::{attributes, item};
use crate::bitstream::{Ahead, Taken};
use crate::codes::{bits, function as code};
use crate::ir::*;
use crate::read::{Reader, function::Progress, metadata::Numbering};

struct Code<'a> {
    module: &'a mut Module,
    instructions: &'a mut Vec<Instruction>,
    known: &'a mut Vec<(Value, TypeId)>,
    type_ids: &'a [TypeId],
    metadata: &'a Numbering,
    progress: &'a mut Progress,
    /// Where the operands of the last whole instruction end in the pool.
    operands_end: usize,
}

impl Reader<'_> {
    /// It takes no terminator, so the block that is open stays so.
    #[inline(never)]
    pub(in crate::read) fn usual_code(&mut self, progress: &mut Progress) {
        if !self.relative_ids || progress.ended_blocks >= self.body.blocks.len() {
            return;
        }
        let mut code = Code {
            operands_end: self.module.pools.values.len(),
            module: &mut self.module,
            instructions: &mut self.body.instructions,
            known: &mut self.values.known,
            type_ids: &self.type_ids,
            metadata: &self.metadata,
            progress,
        };
        self.decoder.take_while(|record| code.record(record));
        code.module.pools.values.truncate(code.operands_end);
    }
}

impl Code<'_> {
    #[inline(always)]
    fn record(&mut self, mut record: Ahead) -> Option<Taken> {
        let (op, ty) = match record.code {
            code::CALL => self.call(&mut record)?,
            code::BINOP => self.binary(&mut record)?,
            code::EXTRACTVAL => {
                let (aggregate, index) = (self.operand(record.number()?)?, record.word()?);
                self.module.pools.values.push(Value::Index(index));
                (Op::ExtractValue, self.module.member_at(aggregate, index)?)
            }
            code::CAST => {
                self.operand(record.field()?)?;
                let ty = item(self.type_ids, record.field()?)?;
                let op = CastOp(record.field()?.try_into().ok()?);
                (op.name().map(|_| Op::Cast(op))?, ty)
            }
            code::DEBUG_LOC => return self.location(record),
            code::DEBUG_LOC_AGAIN => return self.locate(self.progress.last_location?, record),
            _ => return None,
        };
        let taken = record.finish()?;
        let start = std::mem::replace(&mut self.operands_end, self.module.pools.values.len());
        if ty != self.module.common.void {
            let id = InstructionId::new(self.instructions.len());
            self.known.push((Value::Instruction(id), ty));
        }
        let operands = List::new(start, self.operands_end);
        self.instructions.push(Instruction::new(op, ty, operands));
        self.progress.after_instruction = true;
        Some(taken)
    }

    /// Appends an earlier value, and gives its type.
    #[inline(always)]
    fn operand(&mut self, distance: u64) -> Option<TypeId> {
        let (value, ty) = earlier(self.known, distance)?;
        self.module.pools.values.push(value);
        Some(ty)
    }

    #[inline(always)]
    fn binary(&mut self, record: &mut Ahead) -> Option<(Op, TypeId)> {
        let ty = self.operand(record.field()?)?;
        let other = self.operand(record.field()?)?;
        let op = BinaryOp(record.field()?.try_into().ok()?);
        let flags = OpFlags(record.optional()?.try_into().ok()?);
        (other == ty && op.applies_to(&self.module[ty])).then_some((Op::Binary { op, flags }, ty))
    }

    #[inline(always)]
    fn call(&mut self, record: &mut Ahead) -> Option<(Op, TypeId)> {
        let (module, known) = (&mut *self.module, &self.known[..]);
        let attributes = attributes(record.number()?, module);
        // The only flag is the one that says that a type follows.
        record.power_of_32(bits::CALL_EXPLICIT_TYPE.ilog(32))?;
        let signature = item(self.type_ids, record.number()?)?;
        let (callee, pointer) = earlier(known, record.number()?)?;
        let Type::Function {
            result,
            ref parameters,
            ..
        } = module.types[signature.index()]
        else {
            return None;
        };
        if module[pointer].pointee() != Some(signature) {
            return None;
        }
        let common = module.common;
        for &parameter in parameters {
            let distance = record.number()?;
            let argument = if parameter == common.metadata {
                let id = (known.len() as u32).wrapping_sub(distance as u32);
                Value::Metadata(self.metadata.known(id, module.metadata.len())?)
            } else {
                let (value, ty) = earlier(known, distance)?;
                (ty == parameter && ty != common.label).then_some(value)?
            };
            module.pools.values.push(argument);
        }
        module.pools.values.push(callee);
        let call = Op::Call {
            attributes,
            calling_convention: 0,
            tail: TailCall::No,
        };
        Some((call, result))
    }

    #[inline(always)]
    fn location(&mut self, mut record: Ahead) -> Option<Taken> {
        let location = Location {
            line: record.word()?,
            column: record.word()?,
            scope: self.optional_node(record.word()?)?,
            inlined_at: self.optional_node(record.word()?)?,
        };
        let taken = self.locate(LocationId::new(self.module.locations.len()), record)?;
        self.module.locations.push(location);
        Some(taken)
    }

    #[inline(always)]
    fn optional_node(&self, number: u32) -> Option<Option<MetadataId>> {
        let Some(id) = number.checked_sub(1) else {
            return Some(None);
        };
        let node = self.metadata.known(id, self.module.metadata.len())?;
        self.module[node].is_node().then_some(Some(node))
    }

    /// Ends a record that gives the last instruction a location.
    #[inline(always)]
    fn locate(&mut self, location: LocationId, record: Ahead) -> Option<Taken> {
        let taken = record
            .finish()
            .filter(|_| self.progress.after_instruction)?;
        self.instructions.last_mut()?.location = Some(location);
        self.progress.last_location = Some(location);
        self.progress.after_instruction = false;
        Some(taken)
    }
}

/// The value that was defined so many values ago, and its type.
#[inline(always)]
fn earlier(known: &[(Value, TypeId)], distance: u64) -> Option<(Value, TypeId)> {
    item(known, (known.len() as u64).wrapping_sub(distance))
}
