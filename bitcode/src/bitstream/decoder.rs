//! From bytes to blocks and records, one at a time.

use super::abbreviation::{CHAR6, Scopes};
use super::bits::BitReader;
use super::*;
use crate::codes::describe_block;
use dxil_base::{Error, bail, error, limits};
use smallvec::SmallVec;

/// What the decoder met.
#[derive(Clone, Copy)]
pub(crate) enum Event {
    /// A block, which the caller must enter or skip.
    Block(BlockHeader),
    End,
    /// See [`Decoder::newest_abbreviation`].
    Define,
    /// A record, whose operands are in the caller's buffer.
    Record {
        abbreviation: u32,
        code: u32,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct BlockHeader {
    pub(crate) id: u32,
    pub(crate) width: u32,
    /// The first byte of its contents, and their length by the length word.
    pub(crate) start: u32,
    pub(crate) words: u32,
}

impl BlockHeader {
    fn end_bit(self) -> usize {
        let end = u64::from(self.start) * 8 + u64::from(self.words) * 32;
        usize::try_from(end).unwrap_or(usize::MAX)
    }
}

pub(crate) struct Decoder<'a> {
    bits: BitReader<'a>,
    scopes: Scopes,
    /// How many more operands the stream may yield.
    budget: usize,
    /// The bit at which the latest event began.
    pub(crate) start: usize,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Result<Self> {
        limits::BITCODE_SIZE.check(bytes.len())?;
        if !bytes.starts_with(&MAGIC) {
            return Err(error!("the bitcode does not start with BC C0 DE").at_byte(0));
        }
        let mut bits = BitReader::new(bytes);
        bits.position = MAGIC.len() * 8;
        let budget = bits
            .remaining()
            .saturating_mul(limits::OPERANDS_PER_BIT.max);
        Ok(Self {
            start: bits.position,
            bits,
            scopes: Scopes::new(),
            budget,
        })
    }

    /// The id of the innermost open block.
    pub(crate) fn block(&self) -> Option<u32> {
        (self.depth() > 0).then_some(self.scopes.current.id)
    }

    pub(crate) fn depth(&self) -> usize {
        self.scopes.depth()
    }

    /// The bytes after a block that has just ended.
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.bits
            .bytes
            .get(self.bits.position / 8..)
            .unwrap_or_default()
    }

    pub(crate) fn newest_abbreviation(&self) -> Option<&Abbreviation> {
        self.scopes.newest()
    }

    pub(crate) fn into_quirks(mut self) -> Vec<Quirk> {
        self.bits.quirks.sort_unstable();
        self.bits.quirks
    }

    /// Accounts for things that take memory but no bits.
    #[inline]
    pub(crate) fn spend(&mut self, operands: usize) -> Result<()> {
        let left = self.budget.checked_sub(operands);
        self.budget = left.ok_or_else(|| limits::OPERANDS_PER_BIT.exceeded())?;
        Ok(())
    }

    /// Enters a block, from anywhere.
    pub(crate) fn enter(&mut self, header: BlockHeader) -> Result<()> {
        self.bits.position = header.start as usize * 8;
        let entered = self.scopes.enter(header.id, header.width, header.end_bit());
        entered.map_err(|error| self.locate(error.within(describe_block(header.id))))
    }

    /// Passes over a block by its length word, and gives its contents.
    pub(crate) fn skip(&mut self, header: BlockHeader) -> Result<&'a [u8]> {
        let Some(contents) = self
            .bits
            .bytes
            .get(header.start as usize..header.end_bit() / 8)
        else {
            let error = error!("its {} words run past the end of the bitcode", header.words);
            return Err(self.locate(error.within(describe_block(header.id))));
        };
        self.bits.position = header.end_bit();
        Ok(contents)
    }

    /// Places an error at the latest event.
    #[cold]
    pub(crate) fn locate(&self, error: Error) -> Error {
        error.at_bit(self.start as u64)
    }

    #[inline]
    pub(crate) fn next(&mut self, operands: &mut Vec<u64>) -> Result<Event> {
        self.start = self.bits.position;
        let event = self.decode(operands);
        if self.bits.position > self.bits.bytes.len() * 8 || self.bits.overflowed {
            return Err(self.unreadable());
        }
        event.map_err(|error| self.locate(error))
    }

    #[cold]
    fn unreadable(&self) -> Error {
        self.locate(if self.bits.overflowed {
            error!("a number has more than 64 bits")
        } else {
            error!("the bitcode ends too soon")
        })
    }

    #[inline]
    fn decode(&mut self, operands: &mut Vec<u64>) -> Result<Event> {
        operands.clear();
        let abbreviation = self.bits.fixed(self.scopes.current.width) as u32;
        let code = match abbreviation {
            UNABBREVIATED => {
                let code = self.bits.vbr(6);
                let count = count(&mut self.bits, 6, self.budget)?;
                self.bits.vbr_array(6, count, operands);
                code
            }
            END_BLOCK => return self.end_block(),
            ENTER_BLOCK => return self.block_header(),
            DEFINE_ABBREVIATION => return self.definition(),
            _ => self.abbreviated(abbreviation, operands)?,
        };
        self.spend(operands.len())?;
        let code = narrow(code, "a record's code")?;
        self.scopes.observe(code, operands);
        Ok(Event::Record { abbreviation, code })
    }

    #[inline]
    fn abbreviated(&mut self, id: u32, operands: &mut Vec<u64>) -> Result<u64> {
        let Some(abbreviation) = self.scopes.get(id) else {
            bail!("a record uses abbreviation {id}, which is not defined");
        };
        let bits = &mut self.bits;
        let code = scalar(bits, abbreviation.fields[0]);
        operands.extend(
            abbreviation.fields[1..]
                .iter()
                .map(|&field| scalar(bits, field)),
        );
        match abbreviation.tail {
            None => {}
            Some(Tail::Array(Field::Fixed(width))) => {
                let count = count(bits, width.into(), self.budget)?;
                bits.fixed_array(width.into(), count, operands, |value| value);
            }
            Some(Tail::Array(Field::Char6)) => {
                let count = count(bits, 6, self.budget)?;
                bits.fixed_array(6, count, operands, |index| {
                    CHAR6[index as usize % 64].into()
                });
            }
            Some(Tail::Array(Field::Vbr(width @ 1..))) => {
                let count = count(bits, width.into(), self.budget)?;
                bits.vbr_array(width.into(), count, operands);
            }
            Some(Tail::Array(constant)) => {
                let count = count(bits, 0, self.budget)?;
                operands.resize(operands.len() + count, scalar(bits, constant));
            }
            Some(Tail::Blob) => {
                let count = count(bits, 8, self.budget)?;
                bits.align();
                bits.fixed_array(8, count, operands, |byte| byte);
                bits.align();
            }
        }
        Ok(code)
    }

    fn end_block(&mut self) -> Result<Event> {
        self.bits.align();
        let (stated, found) = (self.scopes.current.mark / 8, self.bits.position / 8);
        if self.depth() > 0 && stated != found {
            let (distance, side) = (
                stated.abs_diff(found),
                if stated > found { "before" } else { "after" },
            );
            bail!("the block ends {distance} bytes {side} the end that its length word gives");
        }
        self.scopes.leave()?;
        Ok(Event::End)
    }

    fn block_header(&mut self) -> Result<Event> {
        let id = narrow(self.bits.vbr(8), "a block's id")?;
        let width = narrow(self.bits.vbr(4), "a block's abbreviation width")?;
        self.bits.align();
        let words = self.bits.fixed(32) as u32;
        let start = (self.bits.position / 8) as u32;
        Ok(Event::Block(BlockHeader {
            id,
            width,
            start,
            words,
        }))
    }

    fn definition(&mut self) -> Result<Event> {
        let count = self.bits.vbr(5);
        if count > self.bits.remaining() as u64 / 4 {
            bail!("an abbreviation of {count} fields runs past the end of the bitcode");
        }
        let (mut fields, mut tail) = (SmallVec::<[Field; 8]>::new(), None);
        for left in (0..count).rev() {
            match (self.field()?, left) {
                (Ok(field), _) => fields.push(field),
                (Err(Tail::Blob), 0) => tail = Some(Tail::Blob),
                (Err(Tail::Array(_)), 1) => {
                    let element = self
                        .field()?
                        .map_err(|_| error!("an array's elements are not numbers"))?;
                    tail = Some(Tail::Array(element));
                    break;
                }
                _ => bail!("an array or blob is not the last thing in its abbreviation"),
            }
        }
        self.scopes.define(Abbreviation::new(&fields, tail)?)?;
        Ok(Event::Define)
    }

    /// A field, or else the kind of tail that starts here.
    fn field(&mut self) -> Result<Result<Field, Tail>> {
        if self.bits.fixed(1) == 1 {
            return Ok(Ok(Field::Literal(self.bits.vbr(8))));
        }
        let encoding = self.bits.fixed(3);
        let mut width = || u8::try_from(self.bits.vbr(5)).unwrap_or(u8::MAX);
        Ok(match encoding {
            1 => Ok(Field::Fixed(width())),
            2 => Ok(Field::Vbr(width())),
            3 => Err(Tail::Array(Field::Char6)),
            4 => Ok(Field::Char6),
            5 => Err(Tail::Blob),
            _ => bail!("an abbreviation uses the unknown encoding {encoding}"),
        })
    }
}

#[inline(always)]
fn narrow(value: u64, what: &str) -> Result<u32> {
    u32::try_from(value).map_err(|_| error!("{what} is {value}, which is more than 32 bits"))
}

/// A count of operands of at least `width` bits each, checked before anything is allocated.
#[inline(always)]
fn count(bits: &mut BitReader<'_>, width: u64, budget: usize) -> Result<usize> {
    let count = bits.vbr(6);
    if count.saturating_mul(width) > bits.remaining() as u64 {
        bail!("a record of {count} operands runs past the end of the bitcode");
    }
    if count > budget as u64 {
        return Err(limits::OPERANDS_PER_BIT.exceeded());
    }
    Ok(count as usize)
}

#[inline(always)]
fn scalar(bits: &mut BitReader<'_>, field: Field) -> u64 {
    match field {
        Field::Literal(value) => value,
        Field::Fixed(width) => bits.fixed(width.into()),
        Field::Vbr(0) => 0,
        Field::Vbr(width) => bits.vbr(width.into()),
        Field::Char6 => CHAR6[bits.fixed(6) as usize % 64].into(),
    }
}
