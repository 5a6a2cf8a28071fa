//! A quick way through the records that nearly all are: short, or else text, and spelled the usual
//! way. It gives up on any other and reports no fault; the decoder then reads that one afresh.

use super::UNABBREVIATED;
use super::bits::BitReader;
use super::near::{Ending, Near};
use super::packed_text::{self, Spelling};
use super::recipe::Recipe;
use super::scopes::Scopes;

/// The most operands of an unabbreviated record, or of an array, that is short.
const SHORT: u64 = 32;

/// Which of a block's records end in text: a bit for each code.
#[derive(Clone, Copy)]
pub(crate) struct TextRecords {
    all: u64,
    after_a_number: u64,
}

impl TextRecords {
    pub(crate) const NONE: Self = Self::new(&[], &[]);

    pub(crate) const fn new(only_text: &[u32], after_a_number: &[u32]) -> Self {
        const fn bits(codes: &[u32]) -> u64 {
            match codes {
                [] => 0,
                [first, rest @ ..] => 1 << *first | bits(rest),
            }
        }
        Self {
            all: bits(only_text) | bits(after_a_number),
            after_a_number: bits(after_a_number),
        }
    }

    /// How many operands come before the text, if the record has one.
    #[inline(always)]
    fn leading(self, code: u32) -> Option<usize> {
        (code < 64 && self.all >> code & 1 != 0).then(|| (self.after_a_number >> code & 1) as usize)
    }
}

/// A record whose operands are in the caller's buffer.
pub(crate) struct UsualRecord {
    pub(crate) abbreviation: u32,
    pub(crate) code: u32,
    /// Where its text starts in the pool. The text is no part of the operands.
    pub(crate) text_start: Option<usize>,
}

/// A record's code, and the spelling and length of the text that is still to be read.
type Head = (u32, Option<(Spelling, u64)>);

/// Reads a record. The text of one among `texts` is appended to `pool`.
#[inline(always)]
pub(super) fn record(
    (bits, ending, scopes): (&mut BitReader<'_>, &Ending, &Scopes),
    operands: &mut Vec<u64>,
    (texts, pool): (TextRecords, &mut Vec<u8>),
) -> Option<UsualRecord> {
    let mut near = Near::at(bits.position, bits, ending)?;
    let abbreviation = near.fixed(scopes.current.width) as u32;
    operands.clear();
    let (code, text) = match abbreviation {
        UNABBREVIATED => unabbreviated(&mut near, operands, texts)?,
        _ => abbreviated(&mut near, scopes.recipe(abbreviation)?, operands, texts)?,
    };
    let (mut end, mut text_start) = (near.end(bits)?, None);
    if let Some((spelling, count)) = text {
        text_start = Some(pool.len());
        end = packed_text::unpack(bits, end, spelling, count, pool)?;
    }
    bits.position = end;
    Some(UsualRecord {
        abbreviation,
        code,
        text_start,
    })
}

#[inline(always)]
fn unabbreviated(near: &mut Near, operands: &mut Vec<u64>, texts: TextRecords) -> Option<Head> {
    let (code, count) = near.code_and_count()?;
    if let Some(leading) = texts.leading(code) {
        if leading == 1 {
            operands.push(near.vbr6()?);
        }
        let characters = count.checked_sub(leading as u64)?;
        return Some((code, Some((Spelling::Unabbreviated, characters))));
    }
    append(near, count, operands, |near| near.vbr6())?;
    Some((code, None))
}

#[inline(always)]
fn abbreviated(
    near: &mut Near,
    recipe: &Recipe,
    operands: &mut Vec<u64>,
    texts: TextRecords,
) -> Option<Head> {
    let (code, fields) = (recipe.code.into(), recipe.fields());
    for &field in fields {
        operands.push(near.number(field)?);
    }
    if let Some((element, spelling)) = recipe.array {
        let count = near.vbr6()?;
        if texts.leading(code) == Some(fields.len()) {
            return Some((code, Some((spelling?, count))));
        }
        let element = element?;
        append(near, count, operands, |near| near.number(element))?;
    }
    Some((code, None))
}

#[inline(always)]
fn append(
    near: &mut Near,
    count: u64,
    operands: &mut Vec<u64>,
    read: impl Fn(&mut Near) -> Option<u64>,
) -> Option<()> {
    // Zeros of a fixed size are cheaper than a check for room at each operand.
    let start = operands.len();
    match count {
        0..=4 => operands.extend_from_slice(&[0; 4]),
        5..=16 => operands.extend_from_slice(&[0; 16]),
        17..=SHORT => operands.extend_from_slice(&[0; SHORT as usize]),
        _ => return None,
    }
    operands.truncate(start + count as usize);
    for operand in &mut operands[start..] {
        *operand = read(near)?;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::super::{Abbreviation, Decoder, Encoder, Event, Field, Tail};
    use super::*;
    use proptest::{collection::vec, option, prelude::*, test_runner::RngSeed};

    const TEXTS: TextRecords = TextRecords::new(&[1], &[2]);

    fn field() -> impl Strategy<Value = Field> {
        prop_oneof![
            (0..2u64).prop_map(Field::Literal),
            prop_oneof![6..=8u8, 0..=40u8].prop_map(Field::Fixed),
            (2..=10u8).prop_map(Field::Vbr),
            Just(Field::Char6),
        ]
    }

    prop_compose! {
        fn abbreviation()(
            code in 0..3u64,
            fields in prop_oneof![vec(field(), 0..2), vec(field(), 0..8)],
            array in option::of(field()),
        ) -> Abbreviation {
            let fields = [&[Field::Literal(code)], &fields[..]].concat();
            Abbreviation::new(&fields, array.map(Tail::Array)).unwrap()
        }
    }

    fn operands() -> impl Strategy<Value = Vec<u64>> {
        let any_size = (any::<u64>(), 0..64).prop_map(|(bits, shift)| bits >> shift);
        prop_oneof![
            vec(0..2u64, 0..8),
            vec(97..123u64, 0..80),
            vec(30..258u64, 0..12),
            vec(any_size, 0..40),
            vec(1u64 << 35..1 << 40, 30..34),
        ]
    }

    /// Reads a block both ways, and counts the records that the quick way took.
    fn compare(bytes: &[u8]) -> usize {
        let [mut quick, mut full] = [(); 2].map(|()| Decoder::new(bytes).unwrap());
        let (mut operands, mut expected, mut taken) = (Vec::new(), Vec::new(), 0);
        loop {
            let mut pool = vec![7];
            let event = full.next(&mut expected);
            if let Some(record) = quick.usual_record(&mut operands, TEXTS, &mut pool) {
                let Ok(Event::Record { abbreviation, code }) = event else {
                    panic!("only the quick way found a record");
                };
                assert_eq!((record.abbreviation, record.code), (abbreviation, code));
                let text = &pool[record.text_start.unwrap_or(1)..];
                operands.extend(text.iter().map(|&byte| u64::from(byte)));
                assert_eq!(operands, expected);
                taken += 1;
                continue;
            }
            assert_eq!(pool, [7]);
            assert_eq!(quick.next(&mut operands).err(), event.clone().err());
            match event {
                Ok(Event::Block(header)) if full.depth() == 0 && full.enter(header).is_ok() => {
                    quick.enter(header).unwrap();
                }
                Ok(Event::Define | Event::Record { .. }) => {}
                _ => return taken,
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_quick_way_reads_what_the_decoder_reads(
            abbreviations in vec(abbreviation(), 0..8),
            records in vec((0..4u32, operands()), 0..24),
            (place, damage) in (any::<prop::sample::Index>(), any::<u8>()),
        ) {
            let mut encoder = Encoder::new(&[], 0);
            encoder.enter(8, 4).unwrap();
            abbreviations.iter().for_each(|it| encoder.define(it).unwrap());
            encoder.record(Some(UNABBREVIATED), 3, &[5]);
            records.iter().for_each(|(code, operands)| encoder.record(None, *code, operands));
            encoder.end().unwrap();
            let mut bytes = encoder.finish(&[]).unwrap();
            prop_assert!(compare(&bytes) > 0);

            let place = 12 + place.index(bytes.len() - 12);
            compare(&bytes[..place]);
            bytes[place] ^= damage;
            compare(&bytes);
        }
    }
}
