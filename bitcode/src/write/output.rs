//! Writes records and blocks the way that the layout says, wherever that still fits.

use crate::bitstream::Encoder;
use crate::codes::block;
use crate::layout::{BlockLayout, Form, Layout, Step, Verbatim};
use dxil_base::Result;

/// The id width of a block that the layout does not know: enough for BLOCKINFO's abbreviations.
const DEFAULT_WIDTH: u32 = 4;

pub(super) struct Output<'a> {
    encoder: Encoder<'a>,
    layout: &'a Layout,
    /// What is left of the open block's steps. The first is never verbatim: those are written
    /// as soon as they are reached.
    steps: &'a [Step],
    outer: Vec<&'a [Step]>,
    bodies: std::slice::Iter<'a, BlockLayout>,
    /// The operands of the record being built.
    operands: Vec<u64>,
    /// A fault in something verbatim, kept so that writing a record need not be fallible.
    fault: Result<()>,
}

impl<'a> Output<'a> {
    pub(super) fn new(layout: &'a Layout) -> Self {
        let mut output = Self {
            encoder: Encoder::new(&layout.quirks, layout.size + 64),
            layout,
            steps: &layout.top_level,
            outer: Vec::new(),
            bodies: layout.bodies.iter(),
            operands: Vec::with_capacity(128),
            fault: Ok(()),
        };
        output.write_verbatim();
        output
    }

    pub(super) fn finish(self) -> Result<Vec<u8>> {
        self.fault?;
        self.encoder.finish(&self.layout.trailer)
    }

    pub(super) fn steps(&self) -> &'a [Step] {
        self.steps
    }

    /// How the next record was written, if the layout has a record next.
    #[inline]
    pub(super) fn form(&self) -> Option<&'a Form> {
        match self.steps.first()? {
            Step::Record(form) => Some(form),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn next_is(&self, code: u32) -> bool {
        self.form().is_some_and(|form| form.code == code)
    }

    /// `old` if the producer used that form here, else `usual`.
    #[inline]
    pub(super) fn choose(&self, usual: u32, old: u32) -> u32 {
        if self.next_is(old) { old } else { usual }
    }

    /// Whether the producer left the type out of the next record, which has this code.
    #[inline]
    pub(super) fn implicit_type(&self, code: u32) -> bool {
        self.form()
            .is_some_and(|form| form.code == code && form.implicit_type)
    }

    /// How many operands the producer gave the next record, which has this code; else 0.
    pub(super) fn recorded_len(&self, code: u32) -> usize {
        self.form()
            .filter(|form| form.code == code)
            .map_or(0, |form| form.operands as usize)
    }

    pub(super) fn len(&self) -> usize {
        self.operands.len()
    }

    #[inline]
    pub(super) fn push(&mut self, operand: impl Into<u64>) {
        self.operands.push(operand.into());
    }

    #[inline]
    pub(super) fn extend<T: Copy + Into<u64>>(&mut self, operands: &[T]) {
        self.operands
            .extend(operands.iter().map(|&operand| operand.into()));
    }

    #[inline]
    pub(super) fn push_index(&mut self, index: usize) {
        self.push(index as u64);
    }

    /// An index + 1, with 0 for none.
    #[inline]
    pub(super) fn push_optional(&mut self, index: Option<usize>) {
        self.push_index(index.map_or(0, |index| index + 1));
    }

    pub(super) fn push_counted(&mut self, text: &[u8]) {
        self.push_index(text.len());
        self.extend(text);
    }

    /// Writes a record whose last `optional` operands mean zero if they are left out.
    #[inline]
    pub(super) fn record_trimmed(&mut self, code: u32, optional: usize) {
        let least = self.recorded_len(code).max(self.len() - optional);
        while self.len() > least && self.operands.last() == Some(&0) {
            self.operands.pop();
        }
        self.record(code);
    }

    /// Writes the operands so far as a record.
    pub(super) fn record(&mut self, code: u32) {
        let form = self.form().filter(|form| form.code == code);
        if let Some(index) = form.and_then(|form| form.respelling) {
            self.layout.respellings[index as usize].apply(&mut self.operands);
        }
        self.encoder
            .record(form.map(|form| form.abbreviation), code, &self.operands);
        self.operands.clear();
        if form.is_some() {
            self.advance();
        }
    }

    /// Passes the next step.
    #[inline]
    pub(super) fn advance(&mut self) {
        self.steps = self.steps.get(1..).unwrap_or_default();
        if let Some(Step::Verbatim(_)) = self.steps.first() {
            self.write_verbatim();
        }
    }

    fn write_verbatim(&mut self) {
        while let [Step::Verbatim(verbatim), rest @ ..] = self.steps {
            self.steps = rest;
            let written = match &**verbatim {
                Verbatim::Abbreviation(abbreviation) => self.encoder.define(abbreviation),
                Verbatim::BlockInfo(info) => {
                    self.open(info.id, Some(info)).and_then(|()| self.close())
                }
                Verbatim::UnknownRecord {
                    abbreviation,
                    code,
                    operands,
                } => {
                    self.encoder.record(Some(*abbreviation), *code, operands);
                    Ok(())
                }
                Verbatim::UnknownBlock {
                    id,
                    width,
                    contents,
                } => {
                    self.encoder.unread_block(*id, *width, contents);
                    Ok(())
                }
            };
            self.fault = std::mem::replace(&mut self.fault, Ok(())).and(written);
        }
    }

    /// Opens a block: the layout's next of this kind if `recorded`, else a new one.
    pub(super) fn enter(&mut self, id: u32, recorded: bool) -> Result<()> {
        while recorded && let Some(step) = self.steps.first() {
            let found = match step {
                Step::Block(found) if found.id == id => Some(&**found),
                Step::Body if id == block::FUNCTION => self.bodies.next(),
                _ => None,
            };
            if found.is_some() {
                self.steps = &self.steps[1..];
                return self.open(id, found);
            }
            // An edit has removed what this step stood for.
            self.advance();
        }
        self.open(id, None)
    }

    fn open(&mut self, id: u32, recorded: Option<&'a BlockLayout>) -> Result<()> {
        self.encoder
            .enter(id, recorded.map_or(DEFAULT_WIDTH, |block| block.width))?;
        self.outer.push(self.steps);
        self.steps = recorded.map_or(&[], |block| &block.steps);
        if self.layout.top_level.is_empty() {
            let in_function = self.outer.len() > 2;
            for abbreviation in super::abbreviations::for_block(id, in_function)? {
                self.encoder.define(&abbreviation)?;
            }
        }
        self.write_verbatim();
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        while !self.steps.is_empty() {
            self.advance();
        }
        self.steps = self.outer.pop().unwrap_or_default();
        self.encoder.end()
    }

    pub(super) fn leave(&mut self) -> Result<()> {
        self.close()?;
        self.write_verbatim();
        Ok(())
    }
}
