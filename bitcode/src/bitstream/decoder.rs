//! From bytes to blocks and records, one at a time.

use super::abbreviation::{CHAR6, Shape, check_has_code};
use super::bits::{BitReader, mask};
use super::near::Ending;
use super::scopes::{Opening, Scopes};
use super::*;
use crate::codes::{block, describe_block};
use dxil_base::{Error, bail, error, limits};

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
    ending: Ending,
    scopes: Scopes,
    /// How many more operands the stream may yield.
    budget: usize,
    /// The bit at which the latest event began.
    pub(crate) start: usize,
    /// The first bit of the contents of the block that was entered last.
    entered_at: usize,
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
            ending: Ending::of(bytes),
            scopes: Scopes::new(),
            budget,
            entered_at: 0,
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

    pub(crate) fn newest_abbreviation(&self) -> Option<Abbreviation> {
        self.scopes.newest().map(Abbreviation::from)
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
        self.entered_at = header.start as usize * 8;
        self.bits.position = self.entered_at;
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

    /// The fault of a latest event that is no block, and stands in none.
    pub(crate) fn outside_any_block(&self) -> Error {
        self.locate(error!("a block is expected here"))
    }

    /// The next event, if that is a record of the usual kind; if not, [`Self::next`] reads it. A
    /// record among `texts` appends its text to `pool`. Not for BLOCKINFO, which steers decoding.
    #[inline(always)]
    pub(crate) fn usual_record(
        &mut self,
        operands: &mut Vec<u64>,
        texts: TextRecords,
        pool: &mut Vec<u8>,
    ) -> Option<UsualRecord> {
        self.start = self.bits.position;
        let stream = (&mut self.bits, &self.ending, &self.scopes);
        quick::record(stream, operands, (texts, pool))
    }

    /// Shows `take` each record in turn, until it leaves one.
    #[inline(always)]
    pub(crate) fn take_while(&mut self, mut take: impl FnMut(Ahead<'_>) -> Option<Taken>) {
        let (mut position, stream) = (self.bits.position, (&self.bits, &self.ending, &self.scopes));
        while let Some(record) = Ahead::at(position, stream)
            && let Some(Taken(end)) = take(record)
        {
            position = end;
        }
        self.bits.position = position;
    }

    pub(crate) fn is_at_start_of_block(&self) -> bool {
        self.bits.position == self.entered_at
    }

    /// At the start of a block, passes over a run that the memo knows, and gives its meaning.
    pub(crate) fn recall<'m, T>(&mut self, memo: &'m Memo<T>) -> Option<&'m T> {
        let (meaning, length) = memo.find(self.scopes.current.width, self.rest())?;
        self.bits.position += length;
        Some(meaning)
    }

    /// Tells the memo what the block has meant so far.
    pub(crate) fn remember<T>(&self, memo: &Memo<T>, meaning: impl Fn() -> T) {
        let bytes = self.bits.bytes.get(self.entered_at / 8..);
        let (width, length) = (
            self.scopes.current.width,
            self.bits.position - self.entered_at,
        );
        memo.keep(width, bytes.unwrap_or_default(), length, meaning);
    }

    /// At the start of a block, takes the definitions that it opens with, and shows them to nobody.
    /// A module has at most one BLOCKINFO that is read, so its limit need not be checked again.
    pub(crate) fn take_opening(&mut self, operands: &mut Vec<u64>) -> Result<()> {
        static OPENINGS: [Memo<Opening>; 4] = [const { Memo::new() }; 4];
        let memo = match self.scopes.current.id {
            _ if !self.is_in_opening() => return Ok(()),
            block::BLOCKINFO => &OPENINGS[0],
            block::TYPE => &OPENINGS[1],
            block::CONSTANTS => &OPENINGS[2],
            block::METADATA => &OPENINGS[3],
            _ => return Ok(()),
        };
        if let Some(opening) = self.recall(memo) {
            self.scopes.adopt(opening);
            return Ok(());
        }
        let before = self.scopes.lengths();
        while self.is_in_opening() {
            self.next(operands)?;
        }
        self.remember(memo, || self.scopes.opening(before));
        Ok(())
    }

    /// Whether the next entry does nothing but steer decoding.
    fn is_in_opening(&self) -> bool {
        let block = self.scopes.current;
        match (self.bits.window(self.bits.position) & mask(block.width)) as u32 {
            DEFINE_ABBREVIATION => true,
            abbreviation => abbreviation == UNABBREVIATED && block.id == block::BLOCKINFO,
        }
    }

    /// The next event.
    #[inline(never)]
    pub(crate) fn next(&mut self, operands: &mut Vec<u64>) -> Result<Event> {
        self.start = self.bits.position;
        let abbreviation = self.bits.fixed(self.scopes.current.width) as u32;
        let event = match abbreviation {
            UNABBREVIATED.. => self.record(abbreviation, operands),
            END_BLOCK => self.end_block(),
            ENTER_BLOCK => self.block_header(),
            DEFINE_ABBREVIATION => self.definition(),
        };
        let is_whole = self.bits.position <= self.bits.bytes.len() * 8 && !self.bits.overflowed;
        match event {
            Ok(event) if is_whole => Ok(event),
            _ => Err(self.fault(event.err().filter(|_| is_whole))),
        }
    }

    /// Locates an error. Where the bits themselves gave out, that is the cause.
    #[cold]
    fn fault(&self, error: Option<Error>) -> Error {
        self.locate(match error {
            Some(error) => error,
            None if self.bits.overflowed => error!("a number has more than 64 bits"),
            None => error!("the bitcode ends too soon"),
        })
    }

    #[inline(never)]
    fn record(&mut self, abbreviation: u32, operands: &mut Vec<u64>) -> Result<Event> {
        operands.clear();
        let code = if abbreviation == UNABBREVIATED {
            let (code, count) = (self.bits.vbr(6), count(&mut self.bits, 6, self.budget)?);
            operands.extend((0..count).map(|_| self.bits.vbr(6)));
            code
        } else {
            self.abbreviated(abbreviation, operands)?
        };
        self.spend(operands.len())?;
        let code = narrow(code, "a record's code")?;
        self.scopes.observe(code, operands);
        Ok(Event::Record { abbreviation, code })
    }

    fn abbreviated(&mut self, id: u32, operands: &mut Vec<u64>) -> Result<u64> {
        let Some(Shape { fields, tail }) = self.scopes.get(id) else {
            bail!("a record uses abbreviation {id}, which is not defined");
        };
        let code = scalar(&mut self.bits, fields[0]);
        operands.extend(fields[1..].iter().map(|&it| scalar(&mut self.bits, it)));
        if let Some(tail) = tail {
            self::tail(&mut self.bits, tail, self.budget, operands)?;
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
        let (start, mut tail) = (self.scopes.fields.len(), None);
        for left in (0..count).rev() {
            match (self.field()?, left) {
                (Ok(field), _) => self.scopes.fields.push(field),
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
        check_has_code(&self.scopes.fields[start..])?;
        self.scopes.define(start, tail)?;
        Ok(Event::Define)
    }

    /// A field, or else the kind of tail that starts here.
    #[inline(always)]
    fn field(&mut self) -> Result<Result<Field, Tail>> {
        let first = self.bits.window(self.bits.position);
        if first & 1 == 1 {
            self.bits.position += 1;
            return Ok(Ok(Field::Literal(self.bits.vbr(8))));
        }
        self.bits.position += 4;
        let mut width = || u8::try_from(self.bits.vbr(5)).unwrap_or(u8::MAX);
        Ok(match first >> 1 & 7 {
            1 => Ok(Field::Fixed(width()).checked()?),
            2 => Ok(Field::Vbr(width()).checked()?),
            3 => Err(Tail::Array(Field::Char6)),
            4 => Ok(Field::Char6),
            5 => Err(Tail::Blob),
            encoding => bail!("an abbreviation uses the unknown encoding {encoding}"),
        })
    }
}

#[inline(always)]
fn narrow(value: u64, what: &str) -> Result<u32> {
    u32::try_from(value).map_err(|_| too_wide(value, what))
}

#[cold]
fn too_wide(value: u64, what: &str) -> Error {
    error!("{what} is {value}, which is more than 32 bits")
}

/// A count of operands of at least `width` bits each, checked before anything is allocated.
#[inline(always)]
fn count(bits: &mut BitReader<'_>, width: u64, budget: usize) -> Result<usize> {
    let count = bits.vbr(6);
    // A count of one chunk is harmless: past the end, the record's last check refuses it.
    if count >= 32 {
        check_count(
            count,
            count.saturating_mul(width) <= bits.remaining() as u64,
            budget,
        )?;
    }
    Ok(count as usize)
}

#[inline(never)]
fn check_count(count: u64, fits: bool, budget: usize) -> Result<()> {
    if !fits {
        bail!("a record of {count} operands runs past the end of the bitcode");
    }
    if count > budget as u64 {
        return Err(limits::OPERANDS_PER_BIT.exceeded());
    }
    Ok(())
}

/// Appends the array or blob.
fn tail(
    bits: &mut BitReader<'_>,
    tail: Tail,
    budget: usize,
    operands: &mut Vec<u64>,
) -> Result<()> {
    let width = match tail {
        Tail::Array(Field::Literal(_)) => 0,
        Tail::Array(Field::Fixed(width) | Field::Vbr(width)) => width.into(),
        Tail::Array(Field::Char6) => 6,
        Tail::Blob => 8,
    };
    let count = count(bits, width, budget)?;
    match tail {
        Tail::Array(field) => operands.extend((0..count).map(|_| scalar(bits, field))),
        Tail::Blob => {
            bits.align();
            operands.extend((0..count).map(|_| bits.fixed(8)));
            bits.align();
        }
    }
    Ok(())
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
