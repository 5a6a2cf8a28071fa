//! The function block: its blocks, its debug locations and its inner blocks.

use super::Reader;
use crate::bitstream::BlockHeader;
use crate::codes::{block, function as code};
use crate::ir::*;
use dxil_base::{Result, bail, error};

#[derive(Default)]
pub(super) struct Progress {
    pub(super) ended_blocks: usize,
    /// The first instruction of the open block.
    block_start: usize,
    /// Whether the last record was an instruction, which a location may follow.
    pub(super) after_instruction: bool,
    pub(super) last_location: Option<LocationId>,
}

impl Reader<'_> {
    pub(super) fn function(&mut self, id: GlobalId, header: BlockHeader) -> Result<()> {
        let module_values = self.values.known.len();
        let (constants, metadata) = (self.module.constants.len(), self.module.metadata.len());
        self.in_function = true;
        self.declare_arguments(id)?;
        // An instruction takes a word or more, and has three operands.
        let words = header.words as usize;
        self.body.instructions.reserve(words);
        self.values.known.reserve(words);
        self.module.pools.values.reserve(2 * words);
        if !self.module.pools.fields.is_empty() {
            self.module.locations.reserve(words / 8);
        }

        let mut progress = Progress::default();
        self.block(
            header,
            &mut progress,
            Self::usual_code,
            Self::function_record,
            Self::function_block,
        )?;
        let (declared, ended) = (self.body.blocks.len(), progress.ended_blocks);
        if declared == 0 || ended != declared {
            bail!("it declares {declared} blocks, and {ended} end in a terminator");
        }
        self.finish_scope(constants, metadata)?;

        self.values.known.truncate(module_values);
        let mut body = std::mem::take(&mut self.body);
        body.constants = IdRange::new(constants..self.module.constants.len());
        body.metadata = IdRange::new(metadata..self.module.metadata.len());
        if let Some(function) = self.module[id].function_mut() {
            function.body = Some(Box::new(body));
        }
        Ok(())
    }

    fn declare_arguments(&mut self, id: GlobalId) -> Result<()> {
        let parameters = self.module[self.module[id].value_type].parameters();
        self.decoder.spend(parameters.len())?;
        for (index, &ty) in parameters.iter().enumerate() {
            self.body.arguments.push(Argument {
                ty,
                name: Text::EMPTY,
            });
            self.values.known.push((Value::Argument(index as u32), ty));
        }
        Ok(())
    }

    fn function_block(&mut self, progress: &mut Progress, header: BlockHeader) -> Result<()> {
        progress.after_instruction = false;
        match header.id {
            block::CONSTANTS => self.constants(header),
            block::METADATA => self.metadata(header),
            block::METADATA_ATTACHMENT => self.leaf(header, Self::attachment),
            block::VALUE_SYMTAB => self.leaf(header, Self::symbol),
            block::USELIST => self.leaf(header, Self::use_list),
            _ => self.unknown_block(header),
        }
    }

    #[inline]
    fn function_record(&mut self, progress: &mut Progress) -> Result<()> {
        match self.record.code {
            code::DECLAREBLOCKS => self.declare_blocks(),
            code::DEBUG_LOC | code::DEBUG_LOC_AGAIN => self.location(progress),
            _ => {
                let start = self.operands_start();
                let (op, ty) = self.instruction()?;
                self.append(
                    Instruction::new(op, ty, self.operands_since(start)),
                    progress,
                )
            }
        }
    }

    fn declare_blocks(&mut self) -> Result<()> {
        let count = self.record.take()?;
        if !self.body.blocks.is_empty() {
            bail!("it comes twice");
        }
        // Each block needs a terminator of two bits or more.
        if count == 0 || count > self.size as u64 * 4 {
            bail!("a function of this size cannot have {count} blocks");
        }
        self.body.blocks.resize(count as usize, Block::default());
        Ok(())
    }

    #[inline]
    fn append(&mut self, instruction: Instruction, progress: &mut Progress) -> Result<()> {
        let index = self.body.instructions.len();
        let Some(block) = self.body.blocks.get_mut(progress.ended_blocks) else {
            bail!(
                "it stands after the last of the function's {} blocks",
                progress.ended_blocks
            );
        };
        if instruction.op.is_terminator() {
            block.instructions = IdRange::new(progress.block_start..index + 1);
            progress.block_start = index + 1;
            progress.ended_blocks += 1;
        }
        if instruction.ty != self.module.common.void {
            self.values.known.push((
                Value::Instruction(InstructionId::new(index)),
                instruction.ty,
            ));
        }
        self.body.instructions.push(instruction);
        progress.after_instruction = true;
        Ok(())
    }

    fn location(&mut self, progress: &mut Progress) -> Result<()> {
        if self.record.code == code::DEBUG_LOC {
            let location = Location {
                line: self.record.word()?,
                column: self.record.word()?,
                scope: self.optional_node()?,
                inlined_at: self.optional_node()?,
            };
            progress.last_location = Some(LocationId::new(self.module.locations.len()));
            self.module.locations.push(location);
        }
        let location = progress
            .last_location
            .ok_or_else(|| error!("there is no location to repeat"))?;
        match self.body.instructions.last_mut() {
            Some(instruction) if progress.after_instruction => {
                instruction.location = Some(location)
            }
            _ => bail!("it does not follow an instruction"),
        }
        progress.after_instruction = false;
        Ok(())
    }

    #[inline]
    fn optional_node(&mut self) -> Result<Option<MetadataId>> {
        self.record
            .word()?
            .checked_sub(1)
            .map(|id| self.known_node(id))
            .transpose()
    }

    /// Takes a basic block's number.
    #[inline]
    pub(super) fn block_operand(&mut self) -> Result<Value> {
        match self.record.word()? as usize {
            index if index < self.body.blocks.len() => Ok(Value::Block(BlockId::new(index))),
            index => bail!(
                "it names block {index}, but there are {}",
                self.body.blocks.len()
            ),
        }
    }
}
