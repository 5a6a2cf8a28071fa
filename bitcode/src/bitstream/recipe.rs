//! Abbreviations of the usual kind, in the form that is quickest to follow.

use super::packed_text::Spelling;
use super::{Field, Tail};

/// The most operands before an abbreviation's array. Since an abbreviation's id takes three bits,
/// these keep within the limit on operands per bit even if all are literal.
const MOST_FIELDS: usize = 6;

/// A fixed-width number, or the first chunk of a variable-width one.
#[derive(Clone, Copy, Default)]
pub(super) struct Chunk {
    pub(super) width: u8,
    /// The bit that says that another chunk follows, if there is one.
    pub(super) more: u8,
}

impl Chunk {
    #[inline]
    fn of(field: Field) -> Option<Self> {
        let (width, more) = match field {
            Field::Fixed(width @ ..=32) => (width, 0),
            Field::Vbr(width @ 2..=8) => (width, 1 << (width - 1)),
            Field::Literal(0) => (0, 0),
            _ => return None,
        };
        Some(Self { width, more })
    }
}

/// An array as numbers and as text, as far as it can be read so.
pub(super) type Array = (Option<Chunk>, Option<Spelling>);

/// An abbreviation with a literal code, a few short fields, and no blob.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub(super) code: u8,
    /// How many of `fields` there are.
    count: u8,
    fields: [Chunk; MOST_FIELDS],
    pub(super) array: Option<Array>,
}

impl Recipe {
    #[inline(always)]
    pub(super) fn fields(&self) -> &[Chunk] {
        &self.fields[..usize::from(self.count).min(MOST_FIELDS)]
    }

    #[inline]
    pub(super) fn new(fields: &[Field], tail: Option<Tail>) -> Option<Self> {
        let &[Field::Literal(code), ref operands @ ..] = fields else {
            return None;
        };
        let mut fields = [Chunk::default(); MOST_FIELDS];
        for (chunk, &field) in fields.get_mut(..operands.len())?.iter_mut().zip(operands) {
            *chunk = Chunk::of(field)?;
        }
        let array = match tail {
            None => None,
            Some(Tail::Array(element)) => {
                let numbers = Chunk::of(element).filter(|chunk| chunk.width > 0);
                Some((numbers, Spelling::of(element)))
            }
            Some(Tail::Blob) => return None,
        };
        Some(Self {
            code: code.try_into().ok()?,
            count: operands.len() as u8,
            fields,
            array,
        })
    }
}
