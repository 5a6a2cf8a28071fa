//! A record that is read one operand at a time, by a reader that may yet leave it to the decoder.

use super::UNABBREVIATED;
use super::bits::BitReader;
use super::near::{Ending, Near};
use super::packed_text::{self, Spelling};
use super::recipe::{Array, Chunk};
use super::scopes::Scopes;

/// More elements than this do not fit a record's reach.
const MOST_ELEMENTS: u64 = 512;

/// The operands that are still to be read. A method gives `None` if the record has no such
/// operand next, or spells it in an unusual way.
pub(crate) struct Ahead<'a> {
    bits: &'a BitReader<'a>,
    near: Near<'a>,
    /// The bit at which the record starts.
    pub(crate) start: usize,
    pub(crate) code: u32,
    /// What is left of an unabbreviated record.
    numbers: u64,
    /// What is left of an abbreviated one.
    fields: &'a [Chunk],
    array: Option<Array>,
}

/// A record that has been read whole, by the bit after it.
pub(crate) struct Taken(pub(super) usize);

impl<'a> Ahead<'a> {
    #[inline(always)]
    pub(super) fn at(
        start: usize,
        (bits, ending, scopes): (&'a BitReader<'a>, &'a Ending, &'a Scopes),
    ) -> Option<Self> {
        let mut near = Near::at(start, bits, ending)?;
        let ((code, numbers), fields, array) = match near.fixed(scopes.current.width) as u32 {
            UNABBREVIATED => (near.code_and_count()?, &[][..], None),
            abbreviation => {
                let recipe = scopes.recipe(abbreviation)?;
                ((recipe.code.into(), 0), recipe.fields(), recipe.array)
            }
        };
        Some(Self {
            bits,
            near,
            start,
            code,
            numbers,
            fields,
            array,
        })
    }

    /// How many operands an unabbreviated record has left, if they are few enough to be read here.
    #[inline(always)]
    pub(crate) fn count(&self) -> Option<usize> {
        (self.numbers <= MOST_ELEMENTS).then_some(self.numbers as usize)
    }

    /// An operand of an unabbreviated record.
    #[inline(always)]
    pub(crate) fn number(&mut self) -> Option<u64> {
        self.numbers = self.numbers.checked_sub(1)?;
        self.near.vbr6()
    }

    /// As [`number`](Self::number), if it fits 32 bits.
    #[inline(always)]
    pub(crate) fn word(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    /// Passes over up to nine operands of an unabbreviated record, if all are zero.
    #[inline(always)]
    pub(crate) fn zeros(&mut self, count: u32) -> Option<()> {
        self.numbers = self.numbers.checked_sub(count.into())?;
        (self.near.fixed(6 * count) == 0).then_some(())
    }

    /// Passes over an operand of an unabbreviated record, if it is `1 << 5 * zero_chunks`.
    #[inline(always)]
    pub(crate) fn power_of_32(&mut self, zero_chunks: u32) -> Option<()> {
        self.numbers = self.numbers.checked_sub(1)?;
        let chunks = (0..zero_chunks).fold(1, |later, _| later << 6 | 32);
        (self.near.fixed(6 * zero_chunks + 6) == chunks).then_some(())
    }

    /// An operand of an abbreviated record.
    #[inline(always)]
    pub(crate) fn field(&mut self) -> Option<u64> {
        self.near.number(*self.fields.split_off_first()?)
    }

    /// An operand of either kind of record.
    #[inline(always)]
    pub(crate) fn operand(&mut self) -> Option<u64> {
        match self.fields {
            [] => self.number(),
            _ => self.field(),
        }
    }

    /// A last operand, which is zero if it is left out.
    #[inline(always)]
    pub(crate) fn optional(&mut self) -> Option<u64> {
        match (self.fields, self.numbers) {
            ([], 0) => Some(0),
            _ => self.operand(),
        }
    }

    /// The elements of an abbreviated record's array, each as `convert` makes it.
    #[inline(always)]
    pub(crate) fn array<T>(&mut self, convert: impl Fn(u64) -> Option<T>) -> Option<Box<[T]>> {
        let (element, count) = self.open_array()?;
        self.elements(element, count, convert)
    }

    /// As [`array`](Self::array), with the first element apart.
    #[inline(always)]
    pub(crate) fn first_and_rest_of_array<T>(
        &mut self,
        convert: impl Fn(u64) -> Option<T>,
    ) -> Option<(T, Box<[T]>)> {
        let (element, count) = self.open_array()?;
        let first = convert(self.near.number(element)?)?;
        Some((
            first,
            self.elements(element, count.checked_sub(1)?, convert)?,
        ))
    }

    #[inline(always)]
    fn open_array(&mut self) -> Option<(Chunk, usize)> {
        let element = self.array.take().filter(|_| self.fields.is_empty())?.0?;
        let count = self.near.vbr6().filter(|&count| count <= MOST_ELEMENTS)?;
        Some((element, count as usize))
    }

    #[inline(always)]
    fn elements<T>(
        &mut self,
        element: Chunk,
        count: usize,
        convert: impl Fn(u64) -> Option<T>,
    ) -> Option<Box<[T]>> {
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(convert(self.near.number(element)?)?);
        }
        Some(items.into())
    }

    /// Ends a record that has no operand left.
    #[inline(always)]
    pub(crate) fn finish(self) -> Option<Taken> {
        let is_whole = self.numbers == 0 && self.fields.is_empty() && self.array.is_none();
        self.near.end(self.bits).filter(|_| is_whole).map(Taken)
    }

    /// Ends a record that has only text left, and appends that to `pool`.
    #[inline(always)]
    pub(crate) fn finish_with_text(mut self, pool: &mut Vec<u8>) -> Option<Taken> {
        let (spelling, count) = match (self.fields, self.array) {
            ([], None) => (Spelling::Unabbreviated, self.numbers),
            ([], Some((_, spelling))) => (spelling?, self.near.vbr6()?),
            _ => return None,
        };
        packed_text::unpack(self.bits, self.near.end(self.bits)?, spelling, count, pool).map(Taken)
    }
}
