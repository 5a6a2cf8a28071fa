//! Where the bytes of many shaders go.

use std::{cmp::Reverse, collections::BTreeMap};

use dxil_base::{put, text::Put};

use crate::{FourCc, input::Input, part_table::content};

/// The bytes in each kind of part, summed over any number of shaders.
#[derive(Clone, Debug, Default)]
pub struct Sizes {
    parts: BTreeMap<FourCc, Sum>,
    bare_bitcode: Sum,
    total: Sum,
}

/// Bytes, and how many shaders they are from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sum {
    /// The shaders that have any such bytes.
    pub shaders: u64,
    /// The bytes.
    pub bytes: u64,
}

impl Sum {
    fn of_one(bytes: usize) -> Self {
        let bytes = bytes as u64;
        Self { shaders: 1, bytes }
    }

    fn add(&mut self, other: Self) {
        self.shaders += other.shaders;
        self.bytes += other.bytes;
    }
}

impl Sizes {
    /// Those of one shader, without the PDB or source text around it.
    pub fn of(input: &Input) -> Self {
        let mut parts = BTreeMap::new();
        for part in input.parts() {
            parts.entry(part.tag).or_insert(Sum::of_one(0)).bytes += part.data.len() as u64;
        }
        let bitcode = input.bitcode().map(|(_, bytes)| Sum::of_one(bytes.len()));
        Self {
            parts,
            bare_bitcode: bitcode.unwrap_or_default(),
            total: Sum::of_one(input.bytes().len()),
        }
    }

    /// Adds those of other shaders.
    pub fn add(&mut self, other: &Self) {
        for (&tag, &sum) in &other.parts {
            self.parts.entry(tag).or_default().add(sum);
        }
        self.bare_bitcode.add(other.bare_bitcode);
        self.total.add(other.total);
    }

    /// The payloads with each tag, the largest sum first.
    pub fn parts(&self) -> Vec<(FourCc, Sum)> {
        let mut parts: Vec<_> = self.parts.clone().into_iter().collect();
        parts.sort_by_key(|(_, sum)| Reverse(sum.bytes));
        parts
    }

    /// Bitcode that is in no part.
    pub fn bare_bitcode(&self) -> Sum {
        self.bare_bitcode
    }

    /// The bytes of headers, tables of parts and padding.
    pub fn overhead(&self) -> u64 {
        let payloads: u64 = self.parts.values().map(|sum| sum.bytes).sum();
        (self.total.bytes).saturating_sub(payloads + self.bare_bitcode.bytes)
    }

    /// All the shaders, whole.
    pub fn total(&self) -> Sum {
        self.total
    }

    /// Appends the table.
    pub fn write(&self, out: &mut Vec<u8>) {
        out.put("tag    shaders         bytes   share  content\n");
        let mut row = |tag: &str, Sum { shaders, bytes }, content: &str| {
            let share = 100.0 * bytes as f64 / self.total.bytes.max(1) as f64;
            put!(
                out,
                "{tag:<5} {shaders:>8} {bytes:>13} {share:>6.1}%  {content}\n"
            );
        };
        for (tag, sum) in self.parts() {
            row(&tag.to_string(), sum, content(tag));
        }
        if self.bare_bitcode.shaders > 0 {
            row("", self.bare_bitcode, "bare bitcode");
        }
        let overhead = Sum {
            bytes: self.overhead(),
            ..self.total
        };
        row("", overhead, "headers and padding");
        row("total", self.total, "everything");
    }
}
