//! The metadata block.

use super::Writer;
use super::plan::Run;
use crate::codes::{block, metadata as code, zigzag};
use crate::ir::*;
use crate::layout::Step;
use dxil_base::Result;

/// The three lists whose records a metadata block interleaves.
#[derive(Clone, Copy)]
enum Stream {
    Items,
    Named,
    Kinds,
}

const STREAMS: [Stream; 3] = [Stream::Items, Stream::Named, Stream::Kinds];

impl Stream {
    /// A NAMED_NODE record goes with the NAME before it.
    fn of(code: u32) -> Option<Self> {
        match code {
            code::NAMED_NODE => None,
            code::NAME => Some(Self::Named),
            code::KIND => Some(Self::Kinds),
            _ => Some(Self::Items),
        }
    }
}

/// For each stream, how many items are written, and how many records the layout still has.
#[derive(Default)]
pub(super) struct Progress {
    written: [usize; 3],
    recorded: [usize; 3],
}

impl Progress {
    pub(super) fn new(steps: &[Step]) -> Self {
        let mut progress = Self::default();
        for step in steps {
            if let Step::Block(inner) = step
                && inner.id == block::METADATA
            {
                for step in &inner.steps {
                    if let Step::Record(form) = step
                        && let Some(stream) = Stream::of(form.code)
                    {
                        progress.recorded[stream as usize] += 1;
                    }
                }
            }
        }
        progress
    }
}

impl Writer<'_> {
    pub(super) fn metadata(&mut self, run: Run, progress: &mut Progress) -> Result<()> {
        let is_empty = STREAMS.iter().all(|&stream| self.total(stream) == 0);
        self.block(block::METADATA, run, is_empty, |writer| {
            while let Some(form) = writer.out.form() {
                let steps_left = writer.out.steps().len();
                let stream = Stream::of(form.code);
                if let Some(stream) = stream {
                    progress.recorded[stream as usize] -= 1;
                    writer.next_of(stream, progress);
                }
                if writer.out.steps().len() == steps_left {
                    writer.out.advance();
                }
                // What was added follows the last of its stream.
                if let Some(stream) = stream
                    && progress.recorded[stream as usize] == 0
                {
                    while writer.next_of(stream, progress) {}
                }
            }
            for stream in STREAMS {
                while progress.recorded[stream as usize] == 0 && writer.next_of(stream, progress) {}
            }
        })
    }

    fn total(&self, stream: Stream) -> usize {
        match stream {
            Stream::Items => self.declared().metadata.len(),
            _ if self.in_function => 0,
            Stream::Named => self.module.named_metadata.len(),
            Stream::Kinds => self.module.metadata_kinds.len(),
        }
    }

    /// Writes a stream's next item, if it has one.
    fn next_of(&mut self, stream: Stream, progress: &mut Progress) -> bool {
        let (module, index) = (self.module, progress.written[stream as usize]);
        if index == self.total(stream) {
            return false;
        }
        progress.written[stream as usize] += 1;
        match stream {
            Stream::Items => self.metadata_item(module[self.declared().metadata[index]]),
            Stream::Named => {
                let named = module.named_metadata[index];
                self.text_record(code::NAME, named.name, true);
                module[named.operands]
                    .iter()
                    .flatten()
                    .for_each(|&node| self.push_id(Value::Metadata(node)));
                self.out.record(code::NAMED_NODE);
            }
            Stream::Kinds => {
                let kind = module.metadata_kinds[index];
                self.out.push(kind.number);
                self.text_record(code::KIND, kind.name, true);
            }
        }
        true
    }

    fn metadata_item(&mut self, metadata: Metadata) {
        let module = self.module;
        match metadata {
            Metadata::String(text) => self.text_record(code::STRING, text, true),
            Metadata::Value(value)
                if !self.in_function && module.constant_type(value).is_none() =>
            {
                self.malformed = true
            }
            Metadata::Value(value) => {
                self.push_typed_id(value);
                self.out.record(code::VALUE);
            }
            Metadata::Node { distinct, operands } => {
                module[operands]
                    .iter()
                    .for_each(|&operand| self.push_optional_metadata(operand));
                self.out.record(if distinct {
                    code::DISTINCT_NODE
                } else {
                    code::NODE
                });
            }
            Metadata::Debug {
                kind,
                distinct,
                fields,
            } => {
                self.out.push(distinct);
                for (index, &field) in module[fields].iter().enumerate() {
                    match (field, kind.field_kind(index)) {
                        (DebugField::Number(number), Some(FieldKind::Signed)) => {
                            self.out.push(zigzag(number))
                        }
                        (DebugField::Number(number), _) => self.out.push(number),
                        (DebugField::Reference(Some(id)), Some(FieldKind::Required)) => {
                            self.push_id(Value::Metadata(id))
                        }
                        (DebugField::Reference(id), _) => self.push_optional_metadata(id),
                    }
                }
                self.out
                    .record_trimmed(kind as u32, kind.fields().len() - kind.required_fields());
            }
        }
    }
}
