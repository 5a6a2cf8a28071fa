//! From blocks and records to bytes.

use super::abbreviation::{Shape, char6_index};
use super::bits::BitWriter;
use super::scopes::Scopes;
use super::*;
use dxil_base::bail;

/// How many abbreviations to try for a record whose own does not fit.
const CANDIDATES: u32 = 16;

pub(crate) struct Encoder<'a> {
    bits: BitWriter<'a>,
    scopes: Scopes,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(quirks: &'a [Quirk], capacity: usize) -> Self {
        let mut bits = BitWriter::new(quirks, capacity);
        bits.aligned_bytes().extend(MAGIC);
        Self {
            bits,
            scopes: Scopes::new(),
        }
    }

    pub(crate) fn finish(mut self, trailer: &[u8]) -> Result<Vec<u8>> {
        if self.scopes.depth() > 0 {
            bail!("a block is never ended");
        }
        let mut bytes = std::mem::take(self.bits.aligned_bytes());
        bytes.extend(trailer);
        Ok(bytes)
    }

    #[inline]
    fn id(&mut self, id: u32) {
        self.bits.fixed(id.into(), self.scopes.current.width);
    }

    /// Writes a block's header, and gives the byte at which its contents start.
    fn header(&mut self, id: u32, width: u32, words: u32) -> usize {
        self.id(ENTER_BLOCK);
        self.bits.vbr(id.into(), 8);
        self.bits.vbr(width.into(), 4);
        let bytes = self.bits.aligned_bytes();
        bytes.extend(words.to_le_bytes());
        bytes.len()
    }

    pub(crate) fn enter(&mut self, id: u32, width: u32) -> Result<()> {
        let start = self.header(id, width, 0);
        self.scopes.enter(id, width, start)
    }

    pub(crate) fn end(&mut self) -> Result<()> {
        self.id(END_BLOCK);
        let start = self.scopes.leave()?.mark;
        let bytes = self.bits.aligned_bytes();
        let words = ((bytes.len() - start) / 4) as u32;
        bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        Ok(())
    }

    /// Writes a block that the decoder skipped.
    pub(crate) fn unread_block(&mut self, id: u32, width: u32, contents: &[u8]) {
        self.header(id, width, (contents.len() / 4) as u32);
        self.bits.aligned_bytes().extend(contents);
    }

    pub(crate) fn define(&mut self, abbreviation: &Abbreviation) -> Result<()> {
        self.id(DEFINE_ABBREVIATION);
        let tail_fields = match abbreviation.tail {
            None => 0,
            Some(Tail::Blob) => 1,
            Some(Tail::Array(_)) => 2,
        };
        self.bits
            .vbr(abbreviation.fields.len() as u64 + tail_fields, 5);
        for &field in &abbreviation.fields {
            self.field(field);
        }
        match abbreviation.tail {
            None => {}
            Some(Tail::Blob) => self.encoding(5, None),
            Some(Tail::Array(element)) => {
                self.encoding(3, None);
                self.field(element);
            }
        }
        let start = self.scopes.fields.len();
        self.scopes.fields.extend_from_slice(&abbreviation.fields);
        self.scopes.define(start, abbreviation.tail)
    }

    fn field(&mut self, field: Field) {
        match field {
            Field::Literal(value) => {
                self.bits.fixed(1, 1);
                self.bits.vbr(value, 8);
            }
            Field::Fixed(width) => self.encoding(1, Some(width)),
            Field::Vbr(width) => self.encoding(2, Some(width)),
            Field::Char6 => self.encoding(4, None),
        }
    }

    fn encoding(&mut self, encoding: u64, width: Option<u8>) {
        self.bits.fixed(encoding << 1, 4);
        if let Some(width) = width {
            self.bits.vbr(width.into(), 5);
        }
    }

    /// Writes a record with the preferred abbreviation, else the first that fits, else none.
    pub(crate) fn record(&mut self, preferred: Option<u32>, code: u32, operands: &[u64]) {
        let width = self.scopes.current.width;
        let defined = |id: u32| {
            let abbreviation = self
                .scopes
                .get(id)
                .filter(|_| u64::from(id) >> width == 0)?;
            Some((id, abbreviation))
        };
        let fits = |(_, abbreviation): &(u32, Shape)| abbreviation.holds(code, operands);
        let chosen = match preferred {
            Some(UNABBREVIATED) => None,
            _ => preferred.and_then(defined).filter(fits).or_else(|| {
                let ids = (UNABBREVIATED + 1..).take(CANDIDATES as usize);
                ids.map_while(defined).find(fits)
            }),
        };
        let bits = &mut self.bits;
        match chosen {
            Some((id, abbreviation)) => {
                bits.fixed(id.into(), width);
                abbreviated(bits, abbreviation, code, operands);
            }
            None => {
                bits.fixed(UNABBREVIATED.into(), width);
                bits.vbr(code.into(), 6);
                bits.vbr(operands.len() as u64, 6);
                bits.vbr_array(operands, 6);
            }
        }
        self.scopes.observe(code, operands);
    }
}

fn abbreviated(bits: &mut BitWriter<'_>, abbreviation: Shape<'_>, code: u32, operands: &[u64]) {
    let (first, rest) = operands.split_at(abbreviation.fields.len() - 1);
    scalar(bits, abbreviation.fields[0], code.into());
    for (&field, &operand) in abbreviation.fields[1..].iter().zip(first) {
        scalar(bits, field, operand);
    }
    let Some(tail) = abbreviation.tail else {
        return;
    };
    bits.vbr(rest.len() as u64, 6);
    match tail {
        Tail::Array(Field::Literal(_) | Field::Vbr(0)) => {}
        Tail::Array(Field::Fixed(width)) => bits.fixed_array(rest, width.into(), |value| value),
        Tail::Array(Field::Vbr(width)) => bits.vbr_array(rest, width.into()),
        Tail::Array(Field::Char6) => {
            bits.fixed_array(rest, 6, |value| char6_index(value).unwrap_or_default());
        }
        Tail::Blob => {
            bits.align();
            bits.fixed_array(rest, 8, |byte| byte);
            bits.align();
        }
    }
}

#[inline(always)]
fn scalar(bits: &mut BitWriter<'_>, field: Field, value: u64) {
    match field {
        Field::Literal(_) | Field::Vbr(0) => {}
        Field::Fixed(width) => bits.fixed(value, width.into()),
        Field::Vbr(width) => bits.vbr(value, width.into()),
        Field::Char6 => bits.fixed(char6_index(value).unwrap_or_default(), 6),
    }
}
