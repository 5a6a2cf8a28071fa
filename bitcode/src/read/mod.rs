//! From a bitstream to a module.

mod attributes;
mod constants;
mod function;
mod globals;
mod instructions;
mod metadata;
mod record;
mod recorder;
mod spare;
mod symbols;
mod types;
mod usual;
mod values;

use crate::bitstream::{BlockHeader, Decoder, Event, TextRecords};
use crate::codes::{self, block, describe_block, describe_record};
use crate::ir::{Body, GlobalId, Module, Text, TypeId};
use crate::layout::{Layout, Verbatim};
use dxil_base::{Error, Result, bail, text::printable};
use record::Record;
use recorder::Recorder;

impl Module {
    /// Decodes a module. An error's offset counts from the start of `bitcode`.
    pub fn read(bitcode: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bitcode, None)?;
        reader.declarations()?;
        reader.bodies()?;
        Ok(reader.module)
    }

    /// Decodes all but the function bodies, which it skips by their length words.
    pub fn read_declarations(bitcode: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bitcode, None)?;
        reader.declarations()?;
        Ok(reader.module)
    }

    /// As [`Module::read_declarations`], but it also skips attributes and the names of globals.
    #[doc(hidden)]
    pub fn read_metadata(bitcode: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bitcode, None)?;
        reader.only_metadata = true;
        reader.declarations()?;
        Ok(reader.module)
    }

    /// Decodes a module, and keeps how it was encoded for [`Module::write`].
    pub fn read_with_layout(bitcode: &[u8]) -> Result<(Self, Layout)> {
        let mut reader = Reader::new(bitcode, Some(Recorder::default()))?;
        reader.declarations()?;
        let trailer = reader.decoder.rest().to_vec();
        reader.bodies()?;
        let layout = Layout {
            absolute_ids: !reader.relative_ids,
            listed_types: reader.type_ids.len(),
            quirks: reader.decoder.into_quirks(),
            trailer,
            size: bitcode.len(),
            ..reader.recorder.unwrap_or_default().finish()
        };
        Ok((reader.module, layout))
    }
}

/// The records of a block whose readers end with [`Reader::rest_as_text`], or fail.
const fn text_records(block: u32) -> TextRecords {
    use codes::{metadata, module, symbol, types};
    match block {
        block::MODULE => const { TextRecords::new(&[module::TRIPLE, module::DATALAYOUT], &[]) },
        block::TYPE => const { TextRecords::new(&[types::STRUCT_NAME], &[]) },
        block::METADATA => {
            const { TextRecords::new(&[metadata::STRING, metadata::NAME], &[metadata::KIND]) }
        }
        block::VALUE_SYMTAB => const { TextRecords::new(&[], &[symbol::ENTRY, symbol::BBENTRY]) },
        _ => TextRecords::NONE,
    }
}

struct Reader<'a> {
    decoder: Decoder<'a>,
    size: usize,
    record: Record,
    recorder: Option<Recorder>,
    module: Module,
    /// For each type in the file, the first that equals it.
    type_ids: Vec<TypeId>,
    values: values::Values,
    metadata: metadata::Numbering,
    constant_depths: Vec<u16>,
    relative_ids: bool,
    /// A bit for each kind of block, and of module record, that may come only once.
    seen_blocks: u32,
    seen_records: u32,
    function_blocks: Vec<BlockHeader>,
    /// The body being read.
    body: Body,
    in_function: bool,
    only_metadata: bool,
}

impl<'a> Reader<'a> {
    fn new(bitcode: &'a [u8], recorder: Option<Recorder>) -> Result<Self> {
        let mut reader = Self {
            decoder: Decoder::new(bitcode)?,
            size: bitcode.len(),
            record: Record::default(),
            recorder,
            module: spare::module(),
            type_ids: Vec::new(),
            values: values::Values::default(),
            metadata: metadata::Numbering::default(),
            constant_depths: Vec::new(),
            relative_ids: false,
            seen_blocks: 0,
            seen_records: 0,
            function_blocks: Vec::new(),
            body: Body::default(),
            in_function: false,
            only_metadata: false,
        };
        // Room for a typical shader, to save the first few doublings.
        reader.record.operands.reserve(64);
        reader.module.pools.text.reserve(2048);
        reader.module.globals.reserve(16);
        reader.values.known.reserve(80);
        reader.values.awaited.reserve(16);
        Ok(reader)
    }

    /// Reads the module block, leaving function bodies for later as LLVM does.
    fn declarations(&mut self) -> Result<()> {
        loop {
            match self.decoder.next(&mut self.record.operands)? {
                Event::Block(header) if header.id == block::MODULE => {
                    self.block(
                        header,
                        &mut (),
                        |reader, ()| reader.usual_functions(),
                        |reader, ()| reader.module_record(),
                        |reader, (), header| reader.module_block(header),
                    )?;
                    break;
                }
                Event::Block(header) => self.unknown_block(header)?,
                _ => return Err(self.decoder.outside_any_block()),
            }
        }
        if let trailer @ 1.. = self.decoder.rest().len() {
            self.module.unread.push(self.size - trailer..self.size);
        }
        self.finish_module()
            .map_err(|error| self.decoder.locate(error))
    }

    fn finish_module(&mut self) -> Result<()> {
        self.require_types();
        self.finish_scope(0, 0)?;
        self.check_named_metadata()?;
        let defined = self
            .module
            .functions()
            .filter(|function| function.2.is_definition)
            .count();
        if defined != self.function_blocks.len() {
            bail!(
                "{defined} functions are defined, but there are {} bodies",
                self.function_blocks.len()
            );
        }
        Ok(())
    }

    fn module_block(&mut self, header: BlockHeader) -> Result<()> {
        let bit = 1u32.checked_shl(header.id).unwrap_or(0);
        let repeated = self.seen_blocks & bit != 0;
        self.seen_blocks |= bit;
        match header.id {
            block::PARAMATTR | block::PARAMATTR_GROUP | block::TYPE if repeated => {
                bail!("a {} comes twice, or too late", describe_block(header.id))
            }
            block::PARAMATTR | block::PARAMATTR_GROUP | block::VALUE_SYMTAB
                if self.only_metadata =>
            {
                self.decoder.skip(header).map(drop)
            }
            // LLVM reads only the first, and only for the blocks that follow it.
            block::BLOCKINFO if !repeated && self.function_blocks.is_empty() => {
                self.block_info(header)
            }
            block::PARAMATTR => self.attribute_lists(header),
            block::PARAMATTR_GROUP => self.leaf(header, Self::attribute_group),
            block::TYPE => self.types(header),
            block::CONSTANTS => self.constants(header),
            block::METADATA => self.metadata(header),
            block::VALUE_SYMTAB => self.leaf(header, Self::symbol),
            block::USELIST => self.leaf(header, Self::use_list),
            block::FUNCTION => {
                self.function_blocks.push(header);
                self.recorder.as_mut().map(Recorder::body);
                self.decoder.skip(header).map(drop)
            }
            _ => self.unknown_block(header),
        }
    }

    fn bodies(&mut self) -> Result<()> {
        let defined = self
            .module
            .functions()
            .filter(|function| function.2.is_definition);
        let functions: Vec<GlobalId> = defined.map(|function| function.0).collect();
        for (id, header) in functions
            .into_iter()
            .zip(std::mem::take(&mut self.function_blocks))
        {
            self.function(id, header).map_err(|error| {
                let name = printable(self.module.name(id));
                self.decoder
                    .locate(error)
                    .within(format!("function @{name}"))
            })?;
        }
        self.check_block_addresses()
            .map_err(|error| self.decoder.locate(error))
    }

    /// Reads a block, giving each inner block to a function, and each record that `take_usual`
    /// leaves.
    #[inline]
    fn block<State>(
        &mut self,
        header: BlockHeader,
        state: &mut State,
        take_usual: impl Fn(&mut Self, &mut State),
        on_record: impl FnMut(&mut Self, &mut State) -> Result<()>,
        on_block: impl FnMut(&mut Self, &mut State, BlockHeader) -> Result<()>,
    ) -> Result<()> {
        self.contents(header, state, take_usual, on_record, on_block)?;
        self.recorder.as_mut().map(Recorder::leave);
        Ok(())
    }

    /// As [`Self::block`], but the layout's block stays open.
    #[inline]
    fn contents<State>(
        &mut self,
        header: BlockHeader,
        state: &mut State,
        take_usual: impl Fn(&mut Self, &mut State),
        mut on_record: impl FnMut(&mut Self, &mut State) -> Result<()>,
        mut on_block: impl FnMut(&mut Self, &mut State, BlockHeader) -> Result<()>,
    ) -> Result<()> {
        self.enter(header)?;
        let texts = match self.recorder {
            // A layout counts the characters as operands.
            Some(_) => TextRecords::NONE,
            None => text_records(header.id),
        };
        loop {
            if self.recorder.is_none() {
                take_usual(self, state);
            }
            let (operands, pool) = (&mut self.record.operands, &mut self.module.pools.text);
            let usual = self.decoder.usual_record(operands, texts, pool);
            let (abbreviation, code, text_start) = match usual {
                Some(it) => (it.abbreviation, it.code, it.text_start),
                None => match self.next_event(header.id)? {
                    Event::Record { abbreviation, code } => (abbreviation, code, None),
                    Event::Block(inner) => {
                        on_block(self, state, inner).map_err(|error| self.decoder.locate(error))?;
                        continue;
                    }
                    Event::Define => continue,
                    Event::End => return Ok(()),
                },
            };
            self.record.begin(code, text_start);
            on_record(self, state).map_err(|error| self.in_record(error, header.id))?;
            self.note_record(abbreviation);
        }
    }

    fn enter(&mut self, header: BlockHeader) -> Result<()> {
        self.decoder.enter(header)?;
        if let Some(recorder) = &mut self.recorder {
            recorder.enter(header);
            return Ok(());
        }
        let opened = self.decoder.take_opening(&mut self.record.operands);
        opened.map_err(|error| error.within(describe_block(header.id)))
    }

    /// The next event other than a definition.
    #[inline(never)]
    fn next_event(&mut self, block: u32) -> Result<Event> {
        loop {
            let event = self.decoder.next(&mut self.record.operands);
            match event.map_err(|error| error.within(describe_block(block)))? {
                Event::Define => self.note_abbreviation(),
                event => return Ok(event),
            }
        }
    }

    /// The decoder acts on this block itself, so only the layout takes anything from it.
    fn block_info(&mut self, header: BlockHeader) -> Result<()> {
        self.enter(header)?;
        loop {
            match self.next_event(header.id)? {
                Event::Record { abbreviation, code } => {
                    self.record.begin(code, None);
                    self.unknown_record()?;
                    self.note_record(abbreviation);
                }
                Event::Block(inner) => self.unknown_block(inner)?,
                Event::Define => {}
                Event::End => break,
            }
        }
        self.recorder.as_mut().map(Recorder::leave);
        Ok(())
    }

    /// Reads a block that holds only records.
    #[inline]
    fn leaf(
        &mut self,
        header: BlockHeader,
        mut on_record: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.block(
            header,
            &mut (),
            |_, ()| {},
            |reader, ()| on_record(reader),
            |reader, (), inner| reader.unknown_block(inner),
        )
    }

    #[cold]
    fn in_record(&self, error: Error, block: u32) -> Error {
        let error = self.decoder.locate(error);
        error
            .within(describe_record(block, self.record.code))
            .within(describe_block(block))
    }

    #[inline]
    fn note_record(&mut self, abbreviation: u32) {
        if let Some(recorder) = &mut self.recorder {
            recorder.record(abbreviation, &mut self.record);
        }
    }

    fn note_abbreviation(&mut self) {
        if let Some(recorder) = &mut self.recorder
            && let Some(abbreviation) = self.decoder.newest_abbreviation()
        {
            recorder.verbatim(Verbatim::Abbreviation(abbreviation));
        }
    }

    fn unknown_record(&mut self) -> Result<()> {
        self.record.unknown = true;
        Ok(())
    }

    fn unknown_block(&mut self, header: BlockHeader) -> Result<()> {
        let contents = self.decoder.skip(header)?;
        let BlockHeader {
            id, width, start, ..
        } = header;
        self.module
            .unread
            .push(start as usize..start as usize + contents.len());
        if let Some(recorder) = &mut self.recorder {
            recorder.verbatim(Verbatim::UnknownBlock {
                id,
                width,
                contents: contents.to_vec(),
            });
        }
        Ok(())
    }

    /// Takes `count` operands as text.
    fn text(&mut self, count: usize) -> Result<Text> {
        let mut all = 0;
        let characters = self.record.several(count)?.iter();
        let text = self.module.add_list(characters.map(|&character| {
            all |= character;
            character as u8
        }));
        // A writer with a signed `char` sign-extends.
        if all > 0xFF {
            self.record.mask_taken(count, 0xFF)?;
        }
        Ok(text)
    }

    #[inline(always)]
    fn rest_as_text(&mut self) -> Result<Text> {
        match self.record.text_start {
            Some(start) => Ok(Text::new(start, self.module.pools.text.len())),
            None => self.text(self.record.left()),
        }
    }

    /// Takes a length, then that many operands as text.
    fn counted_text(&mut self) -> Result<Text> {
        let count = self.record.word()?;
        self.text(count as usize)
    }
}
