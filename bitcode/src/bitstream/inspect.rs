//! A bitstream entry by entry, for people: as text, and where two of them part.

use super::{Decoder, Entry, Event, UNABBREVIATED};
use crate::codes::{block, describe_block, describe_record, record_name};
use dxil_base::text::Put;
use dxil_base::{Error, Result, error, limits, put};

/// Enters every block, known or not, until the module block ends.
pub(super) struct Walk<'a> {
    pub(super) decoder: Decoder<'a>,
    operands: Vec<u64>,
    /// The block that the latest entry stands in or ends, and how deep that is.
    block: Option<u32>,
    depth: usize,
}

impl<'a> Walk<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self {
            decoder: Decoder::new(bytes)?,
            operands: Vec::new(),
            block: None,
            depth: 0,
        })
    }

    pub(super) fn next_entry(&mut self) -> Result<Option<Entry>> {
        let module_ended = self.depth == 1 && self.block == Some(block::MODULE);
        if self.decoder.depth() == 0 && (module_ended || self.decoder.rest().is_empty()) {
            return Ok(None);
        }
        (self.block, self.depth) = (self.decoder.block(), self.decoder.depth());
        let event = self.decoder.next(&mut self.operands);
        Ok(match event.map_err(|error| self.in_block(error))? {
            Event::Block(header) => {
                self.decoder.enter(header)?;
                Some(Entry::Enter {
                    id: header.id,
                    width: header.width,
                })
            }
            _ if self.depth == 0 => return Err(self.decoder.outside_any_block()),
            Event::End => Some(Entry::End),
            Event::Define => self.decoder.newest_abbreviation().map(Entry::Define),
            Event::Record { abbreviation, code } => Some(Entry::Record {
                abbreviation,
                code,
                operands: self.operands.clone(),
            }),
        })
    }

    fn in_block(&self, error: Error) -> Error {
        match self.block {
            Some(id) => error.within(describe_block(id)),
            None => error,
        }
    }

    fn describe(&self, entry: Option<&Entry>) -> String {
        match entry {
            None => "the end of the bitcode".into(),
            Some(Entry::Enter { id, width }) => format!("{} of width {width}", describe_block(*id)),
            Some(Entry::End) => "the end of the block".into(),
            Some(Entry::Define(abbreviation)) => format!("the abbreviation {abbreviation}"),
            Some(Entry::Record {
                abbreviation,
                code,
                operands,
            }) => {
                let record = describe_record(self.block.unwrap_or(u32::MAX), *code);
                format!(
                    "{record} of {} operands with abbreviation {abbreviation}",
                    operands.len()
                )
            }
        }
    }
}

/// Appends one line for each block, abbreviation and record, with its offset as `byte.bit`.
/// Offsets count from `start`, the place of `bytes` in the file. On a fault, what could be read
/// stays in `out`; the error's offset counts from the start of `bytes`.
pub fn dump(bytes: &[u8], start: usize, out: &mut Vec<u8>) -> Result<()> {
    let mut walk = Walk::new(bytes)?;
    while let Some(entry) = walk.next_entry()? {
        let bit = walk.decoder.start;
        let depth = walk.depth - usize::from(entry == Entry::End);
        out.put_int_right(start + bit / 8, 8)
            .put(".")
            .put_int(bit % 8)
            .put_spaces(2 + 2 * depth);
        match &entry {
            Entry::Enter { id, width } => put!(out, "{}, id width {width} {{", describe_block(*id)),
            Entry::End => put!(out, "}}"),
            Entry::Define(abbreviation) => put!(out, "abbreviation {abbreviation}"),
            Entry::Record {
                abbreviation,
                code,
                operands,
            } => {
                let name = walk.block.and_then(|block| record_name(block, *code));
                out.put(name.unwrap_or("record"))
                    .put("(")
                    .put_int(*code)
                    .put(")");
                put_operands(operands, out);
                if *abbreviation != UNABBREVIATED {
                    out.put("  ; abbreviation ").put_int(*abbreviation);
                }
            }
        }
        out.push(b'\n');
        limits::OUTPUT_SIZE.check(out.len())?;
    }
    if let trailer @ 1.. = walk.decoder.rest().len() {
        put!(
            out,
            "{:8}.0  {trailer} bytes after the module\n",
            start + bytes.len() - trailer
        );
    }
    Ok(())
}

/// The operands as numbers, then as text if all but the first few look like it.
fn put_operands(operands: &[u64], out: &mut Vec<u8>) {
    for &operand in operands {
        out.put(" ").put_int(operand);
    }
    let is_text = |operand: &&u64| (0x20..0x7F).contains(*operand);
    let length = operands.iter().rev().take_while(is_text).count();
    if length >= 3 && length + 1 >= operands.len() {
        let text = operands[operands.len() - length..]
            .iter()
            .map(|&operand| operand as u8);
        out.put("  \"").extend(text.flat_map(u8::escape_ascii));
        out.put("\"");
    }
}

/// Where `found` first departs from `expected`: the block, the record and its offset in
/// `expected`. `None` if the bytes are equal.
pub fn first_difference(expected: &[u8], found: &[u8]) -> Option<Error> {
    if expected == found {
        return None;
    }
    let same_bytes = expected
        .iter()
        .zip(found)
        .take_while(|(a, b)| a == b)
        .count();
    let fallback = error!("the entries are equal, but their padding or widths are not");
    Some(
        compare(expected, found)
            .err()
            .unwrap_or(fallback)
            .at_byte(same_bytes),
    )
}

fn compare(expected: &[u8], found: &[u8]) -> Result<()> {
    let (mut left, mut right) = (Walk::new(expected)?, Walk::new(found)?);
    loop {
        let (was, is) = (left.next_entry()?, right.next_entry()?);
        if was == is {
            match was {
                Some(_) => continue,
                None => return Ok(()),
            }
        }
        let (before, after) = (left.describe(was.as_ref()), right.describe(is.as_ref()));
        let difference = match (was, is) {
            (
                Some(Entry::Record { operands: was, .. }),
                Some(Entry::Record { operands: is, .. }),
            ) if before == after => {
                let at = was.iter().zip(&is).take_while(|(a, b)| a == b).count();
                error!(
                    "{before}: operand {at} was {} and is now {}",
                    was[at], is[at]
                )
            }
            _ => error!("{before} is now {after}"),
        };
        return Err(left.in_block(left.decoder.locate(difference)));
    }
}
