//! Builds the layout as the reader goes.

use super::record::Record;
use crate::bitstream::BlockHeader;
use crate::codes::block;
use crate::layout::{BlockLayout, Form, Layout, Respelling, Step, Verbatim};
use std::mem::take;

#[derive(Default)]
pub(super) struct Recorder {
    pub(super) layout: Layout,
    current: BlockLayout,
    outer: Vec<BlockLayout>,
}

impl Recorder {
    pub(super) fn enter(&mut self, header: BlockHeader) {
        // Records average a word or more. The cap keeps a wrong length word harmless.
        let expected = if header.id == block::MODULE {
            32
        } else {
            header.words.min(1 << 12)
        };
        let steps = Vec::with_capacity(expected as usize);
        let entered = BlockLayout {
            id: header.id,
            width: header.width,
            steps,
        };
        self.outer
            .push(std::mem::replace(&mut self.current, entered));
    }

    pub(super) fn leave(&mut self) {
        let outer = self.outer.pop().unwrap_or_default();
        let ended = std::mem::replace(&mut self.current, outer);
        match ended.id {
            block::FUNCTION => self.layout.bodies.push(ended),
            block::BLOCKINFO => self.verbatim(Verbatim::BlockInfo(ended)),
            _ => self.current.steps.push(Step::Block(Box::new(ended))),
        }
    }

    pub(super) fn body(&mut self) {
        self.current.steps.push(Step::Body);
    }

    pub(super) fn verbatim(&mut self, verbatim: Verbatim) {
        self.current.steps.push(Step::Verbatim(Box::new(verbatim)));
    }

    /// Notes how a record was written, once the reader has taken what it means.
    pub(super) fn record(&mut self, abbreviation: u32, record: &mut Record) {
        let (code, implicit_type, subject) = (
            record.code,
            take(&mut record.implicit_type),
            record.subject.take(),
        );
        if take(&mut record.unknown) {
            let operands = record.operands.clone();
            return self.verbatim(Verbatim::UnknownRecord {
                abbreviation,
                code,
                operands,
            });
        }
        let respelling = (record.left() > 0 || !record.respelled.is_empty()).then(|| {
            let (usual, ignored) = record.operands.split_at(record.taken);
            let respellings = &mut self.layout.respellings;
            respellings.push(Respelling::new(usual, take(&mut record.respelled), ignored));
            respellings.len() as u32 - 1
        });
        let operands = record.taken as u32;
        let form = Form {
            code,
            abbreviation,
            operands,
            implicit_type,
            subject,
            respelling,
        };
        self.current.steps.push(Step::Record(form));
    }

    /// Keeps the open block's last record as it was, since it has proved to have no effect.
    /// `operand` is its only one.
    pub(super) fn had_no_effect(&mut self, operand: usize) {
        let is_record = |step: &&mut Step| matches!(step, Step::Record(_));
        if let Some(step) = self.current.steps.iter_mut().rfind(is_record)
            && let Step::Record(Form {
                abbreviation,
                code,
                respelling,
                ..
            }) = *step
        {
            let mut operands = vec![operand as u64];
            if let Some(index) = respelling {
                self.layout.respellings[index as usize].apply(&mut operands);
            }
            *step = Step::Verbatim(Box::new(Verbatim::UnknownRecord {
                abbreviation,
                code,
                operands,
            }));
        }
    }

    pub(super) fn finish(mut self) -> Layout {
        self.layout.top_level = self.current.steps;
        self.layout
    }
}
