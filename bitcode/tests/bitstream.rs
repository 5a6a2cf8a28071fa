//! Any bitstream survives encoding and decoding.
//!
//! The bytes to compare with come from a writer in this file that shares no code with the crate's,
//! and that can spell numbers and padding as other producers do.

use dxil_bitcode::bitstream::{
    Abbreviation, Bitstream, Entry, Field, MAGIC, Tail, UNABBREVIATED, first_difference,
};
use proptest::{collection::vec, option, prelude::*, sample::Index, test_runner::RngSeed};
use std::collections::HashMap;

const BLOCKINFO: u32 = 0;
const MODULE: u32 = 8;
const SETBID: u32 = 1;
const CHAR6: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// What a block holds. Numbers are cut to fit the abbreviation that `choice` finds in force.
#[derive(Clone, Debug)]
enum Item {
    Block(u32, u32, Vec<Item>),
    BlockInfo(u32, Vec<Abbreviation>),
    Define(Abbreviation),
    Record { choice: Index, numbers: Vec<u64> },
}

fn number() -> impl Strategy<Value = u64> {
    prop_oneof![
        0..70u64,
        (any::<u64>(), 0..64).prop_map(|(bits, shift)| bits >> shift)
    ]
}

/// A field that holds at most `bits`.
fn field(bits: u8) -> impl Strategy<Value = Field> {
    prop_oneof![
        number().prop_map(move |value| Field::Literal(value >> (64 - bits))),
        (0..=bits).prop_map(Field::Fixed),
        (1..=32u8).prop_map(|width| Field::Vbr(if width == 1 { 0 } else { width })),
        Just(Field::Char6),
    ]
}

prop_compose! {
    fn abbreviation()(
        code in field(32),
        fields in vec(field(64), 0..4),
        tail in option::of(prop_oneof![field(64).prop_map(Tail::Array), Just(Tail::Blob)]),
    ) -> Abbreviation {
        Abbreviation::new(&[&[code], &fields[..]].concat(), tail).unwrap()
    }
}

fn items() -> impl Strategy<Value = Vec<Item>> {
    let record = (any::<Index>(), vec(number(), 1..14));
    let leaf = prop_oneof![
        1 => (9..12u32, vec(abbreviation(), 0..4)).prop_map(|(id, all)| Item::BlockInfo(id, all)),
        2 => abbreviation().prop_map(Item::Define),
        6 => record.prop_map(|(choice, numbers)| Item::Record { choice, numbers }),
    ];
    let item = leaf.prop_recursive(3, 60, 8, |inner| {
        (9..12u32, 2..=32u32, vec(inner, 0..8))
            .prop_map(|(id, width, all)| Item::Block(id, width, all))
    });
    vec(item, 0..12)
}

/// Writes a bit at a time, and notes the entries that it has written.
#[derive(Default)]
struct Reference {
    bits: Vec<bool>,
    entries: Vec<Entry>,
    shared: HashMap<u32, Vec<Abbreviation>>,
    /// In turn, how many needless chunks a number gets, and what pads a word.
    noise: Vec<u8>,
}

impl Reference {
    fn write(items: &[Item], noise: &[u8]) -> (Vec<u8>, Vec<Entry>) {
        let mut writer = Self {
            noise: noise.to_vec(),
            ..Self::default()
        };
        writer.fixed(u32::from_le_bytes(MAGIC).into(), 32);
        writer.block(2, MODULE, 4, |writer| writer.items(items, 4, Vec::new()));
        let byte = |bits: &[bool]| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit));
        (writer.bits.chunks(8).map(byte).collect(), writer.entries)
    }

    fn noise(&mut self) -> u8 {
        self.noise.rotate_left(1);
        self.noise[0]
    }

    fn fixed(&mut self, value: u64, width: u32) {
        self.bits
            .extend((0..width).map(|bit| value >> bit & 1 != 0));
    }

    fn vbr(&mut self, mut value: u64, width: u32) {
        let needed = (u64::BITS - value.leading_zeros())
            .div_ceil(width - 1)
            .max(1);
        for left in (0..needed + u32::from(self.noise())).rev() {
            self.fixed(value, width - 1);
            self.bits.push(left > 0);
            value >>= width - 1;
        }
    }

    fn align(&mut self) {
        let padding = self.noise();
        self.fixed(padding.into(), (self.bits.len().wrapping_neg() % 32) as u32);
    }

    fn block(&mut self, outer: u32, id: u32, width: u32, contents: impl FnOnce(&mut Self)) {
        self.entries.push(Entry::Enter { id, width });
        self.fixed(1, outer);
        self.vbr(id.into(), 8);
        self.vbr(width.into(), 4);
        self.align();
        self.fixed(0, 32);
        let start = self.bits.len();
        contents(self);
        self.entries.push(Entry::End);
        self.fixed(0, width);
        self.align();
        let words = (self.bits.len() - start) / 32;
        (0..32).for_each(|bit| self.bits[start - 32 + bit] = words >> bit & 1 != 0);
    }

    fn items(&mut self, items: &[Item], width: u32, mut known: Vec<Abbreviation>) {
        for item in items {
            match item {
                Item::Block(id, inner, items) => {
                    let inherited = self.shared.get(id).cloned().unwrap_or_default();
                    self.block(width, *id, *inner, |it| it.items(items, *inner, inherited));
                }
                Item::BlockInfo(id, all) => self.block(width, BLOCKINFO, 2, |writer| {
                    writer.unabbreviated(2, SETBID, &[(*id).into()]);
                    all.iter().for_each(|it| writer.define(2, it));
                    writer.shared.entry(*id).or_default().extend_from_slice(all);
                }),
                Item::Define(abbreviation) => {
                    self.define(width, abbreviation);
                    known.push(abbreviation.clone());
                }
                Item::Record { choice, numbers } => {
                    let nameable = known.len().min((1 << width.min(16)) - 4);
                    match choice.index(nameable + 1) {
                        0 => self.unabbreviated(width, numbers[0] as u32, &numbers[1..]),
                        nth => self.abbreviated(width, nth, &known[nth - 1], numbers),
                    }
                }
            }
        }
    }

    fn define(&mut self, width: u32, abbreviation: &Abbreviation) {
        self.entries.push(Entry::Define(abbreviation.clone()));
        let (tail, element) = match abbreviation.tail() {
            None => (None, None),
            Some(Tail::Array(element)) => (Some(3), Some(element)),
            Some(_) => (Some(5), None),
        };
        let count = abbreviation.fields().len() + tail.iter().len() + element.iter().len();
        self.fixed(2, width);
        self.vbr(count as u64, 5);
        abbreviation.fields().iter().for_each(|&it| self.field(it));
        tail.into_iter().for_each(|it| self.fixed(it << 1, 4));
        element.into_iter().for_each(|it| self.field(it));
    }

    fn field(&mut self, field: Field) {
        match field {
            Field::Literal(value) => {
                self.fixed(1, 1);
                self.vbr(value, 8);
            }
            Field::Fixed(width) | Field::Vbr(width) => {
                self.fixed(if field == Field::Fixed(width) { 2 } else { 4 }, 4);
                self.vbr(width.into(), 5);
            }
            _ => self.fixed(8, 4),
        }
    }

    fn unabbreviated(&mut self, width: u32, code: u32, operands: &[u64]) {
        self.fixed(UNABBREVIATED.into(), width);
        for &number in [code.into(), operands.len() as u64].iter().chain(operands) {
            self.vbr(number, 6);
        }
        self.entries.push(record(UNABBREVIATED, code, operands));
    }

    fn abbreviated(&mut self, width: u32, nth: usize, shape: &Abbreviation, numbers: &[u64]) {
        let id = UNABBREVIATED + nth as u32;
        self.fixed(id.into(), width);
        let code = self.scalar(shape.fields()[0], numbers[0] & 0xffff_ffff) as u32;
        let fields = shape.fields()[1..].iter().zip(numbers.iter().cycle());
        let mut operands: Vec<_> = fields.map(|(&it, &value)| self.scalar(it, value)).collect();
        if let Some(tail) = shape.tail() {
            let (element, is_blob) = match tail {
                Tail::Array(element) => (element, false),
                _ => (Field::Fixed(8), true),
            };
            self.vbr(numbers.len() as u64 - 1, 6);
            is_blob.then(|| self.align());
            operands.extend(numbers[1..].iter().map(|&it| self.scalar(element, it)));
            is_blob.then(|| self.align());
        }
        self.entries.push(record(id, code, &operands));
    }

    /// Writes as much of `value` as the field holds, and gives that.
    fn scalar(&mut self, field: Field, value: u64) -> u64 {
        match field {
            Field::Literal(literal) => literal,
            Field::Fixed(0) | Field::Vbr(0) => 0,
            Field::Fixed(width) => {
                self.fixed(value, width.into());
                value & u64::MAX >> (64 - width)
            }
            Field::Vbr(width) => {
                self.vbr(value, width.into());
                value
            }
            _ => {
                self.fixed(value, 6);
                CHAR6[value as usize % 64].into()
            }
        }
    }
}

fn record(abbreviation: u32, code: u32, operands: &[u64]) -> Entry {
    Entry::Record {
        abbreviation,
        code,
        operands: operands.to_vec(),
    }
}

fn noise() -> impl Strategy<Value = Vec<u8>> {
    vec(prop_oneof![2 => Just(0), 1 => 1..20u8], 1..8)
}

/// The entries, without the abbreviation that each record happens to use.
fn meaning(mut entries: Vec<Entry>) -> Vec<Entry> {
    for entry in &mut entries {
        if let Entry::Record { abbreviation, .. } = entry {
            *abbreviation = UNABBREVIATED;
        }
    }
    entries
}

#[test]
fn a_record_outside_any_block_is_refused() {
    let mut stream = Bitstream::default();
    stream.entries = vec![record(3, 1, &[1, 2, 3])];
    let fault = Bitstream::read(&stream.write().unwrap()).unwrap_err();
    assert!(fault.to_string().contains("a block is expected"), "{fault}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn entries_are_encoded_as_the_format_says_and_decoded_again(items in items()) {
        let (bytes, entries) = Reference::write(&items, &[0]);
        let mut stream = Bitstream::default();
        stream.entries = entries;
        prop_assert_eq!(&stream.write().unwrap(), &bytes);
        prop_assert_eq!(Bitstream::read(&bytes).unwrap(), stream);
    }

    #[test]
    fn long_numbers_padding_and_a_trailer_come_back(
        items in items(),
        noise in noise(),
        trailer in vec(any::<u8>(), 0..6),
    ) {
        let (mut bytes, entries) = Reference::write(&items, &noise);
        bytes.extend(trailer);
        let stream = Bitstream::read(&bytes).unwrap();
        prop_assert_eq!(&stream.entries, &entries);
        prop_assert_eq!(stream.write().unwrap(), bytes);
    }

    #[test]
    fn an_operand_that_outgrows_its_abbreviation_is_written_whole(
        items in items(),
        noise in noise(),
        (which, place, value) in (any::<Index>(), any::<Index>(), number()),
    ) {
        let (bytes, _) = Reference::write(&items, &noise);
        let mut stream = Bitstream::read(&bytes).unwrap();
        let abbreviated = stream.entries.iter_mut().filter_map(|entry| match entry {
            Entry::Record { abbreviation: 4.., operands, .. } if !operands.is_empty() => Some(operands),
            _ => None,
        });
        let mut abbreviated: Vec<_> = abbreviated.collect();
        prop_assume!(!abbreviated.is_empty());
        let operands = abbreviated.swap_remove(which.index(abbreviated.len()));
        let old = std::mem::replace(place.get_mut(operands), value);

        let written = stream.write().unwrap();
        let again = Bitstream::read(&written).unwrap();
        prop_assert_eq!(meaning(again.entries), meaning(stream.entries));
        prop_assert_eq!(first_difference(&bytes, &written).is_none(), old == value);
    }
}
