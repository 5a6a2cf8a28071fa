//! Whether the buffers hold what the file expects.

use std::fmt;

use dxil_base::{Result, text::printable};
use serde::Serialize;

use super::element::Element;
use super::keys::{DenormMode, Expectation, Rule};
use super::read::Names;
use super::{Buffer, Pipeline};

/// How many differing elements a result lists.
const LISTED: usize = 8;

/// How near a result must be to what is expected.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tolerance {
    /// The same bits.
    Exact,
    /// At most so many floats away.
    Ulps(u32),
    /// Less than so much away.
    Epsilon(f64),
}

/// One of the file's `Results`, judged.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The result's name.
    pub name: String,
    /// The buffer that was looked at.
    pub actual: String,
    /// The buffer that it was held against.
    pub expected: String,
    /// Whether it holds.
    pub passed: bool,
    /// The bytes of the actual and of the expected buffer.
    pub sizes: [usize; 2],
    /// How many elements were compared.
    pub compared: usize,
    /// How many of them differ.
    pub differing: usize,
    /// The first few that do.
    pub mismatches: Vec<Mismatch>,
}

/// An element that is not what was expected.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// Which buffer of an array it is in.
    pub part: Option<usize>,
    /// Its position in that buffer's `Data`.
    pub index: usize,
    /// What the shader left. A float has its bits beside it.
    pub actual: String,
    /// What the file says.
    pub expected: String,
}

impl Pipeline {
    /// Judges each of the `Results` against the buffers as they are now.
    pub fn check(&self) -> Result<Vec<Checked>> {
        let names = Names::of(self);
        let check = |result: &Expectation| {
            let actual = &self.buffers[names.buffer("Actual", &result.actual)?];
            let expected = &self.buffers[names.buffer("Expected", &result.expected)?];
            Ok(result.check(actual, expected))
        };
        self.results.iter().map(check).collect()
    }
}

impl Expectation {
    /// Refuses a rule that these buffers cannot be judged by.
    pub(super) fn check_rule(&self, actual: &Buffer, expected: &Buffer) -> Result<()> {
        let are_like_floats =
            actual.element.is_float() && actual.element.format(1) == expected.element.format(1);
        let (key, what) = match self.rule {
            _ if self.actual.text == self.expected.text => {
                ("Expected", "a buffer always equals itself")
            }
            Rule::BufferExact => return Ok(()),
            _ if !are_like_floats => ("Rule", "it takes two buffers of one float format"),
            Rule::BufferFloatULP if self.ulps.is_none() => ("ULPT", "it is missing"),
            Rule::BufferFloatEpsilon if self.epsilon.is_none() => ("Epsilon", "it is missing"),
            _ => return Ok(()),
        };
        Err(self.result.fault(key, what))
    }

    fn check(&self, actual: &Buffer, expected: &Buffer) -> Checked {
        // A size that is no multiple of the element still has all its bytes compared.
        let element = match actual.part_size() % expected.element.size() {
            0 => expected.element,
            _ => Element::Hex8,
        };
        let mut checked = Checked {
            name: self.result.text.clone(),
            actual: actual.name.clone(),
            expected: expected.name.clone(),
            passed: false,
            sizes: [actual.bytes.len(), expected.bytes.len()],
            compared: 0,
            differing: 0,
            mismatches: Vec::new(),
        };
        for (part, (got, wanted)) in actual.parts().zip(expected.parts()).enumerate() {
            for (index, (got, wanted)) in element.each(got).zip(element.each(wanted)).enumerate() {
                checked.compared += 1;
                if self.accepts(element, got, wanted) {
                    continue;
                }
                checked.differing += 1;
                if checked.mismatches.len() < LISTED {
                    checked.mismatches.push(Mismatch {
                        part: (actual.array_size > 1).then_some(part),
                        index,
                        actual: element.explain(got),
                        expected: element.explain(wanted),
                    });
                }
            }
        }
        let shape = |buffer: &Buffer| (buffer.array_size, buffer.bytes.len());
        checked.passed = checked.differing == 0 && shape(actual) == shape(expected);
        checked
    }

    fn accepts(&self, element: Element, got_bits: u64, wanted_bits: u64) -> bool {
        if got_bits == wanted_bits || self.rule == Rule::BufferExact || !element.is_float() {
            return got_bits == wanted_bits;
        }
        let (got, wanted) = (element.number(got_bits), element.number(wanted_bits));
        if got == wanted || got.is_nan() || wanted.is_nan() {
            return got.is_nan() == wanted.is_nan();
        }
        let is_denormal = match element.size() {
            4 => (wanted as f32).is_subnormal(),
            _ => wanted.is_subnormal(),
        };
        let is_flushed = got == 0.0 && got.is_sign_negative() == wanted.is_sign_negative();
        if self.denorm_mode == DenormMode::Any && is_denormal && is_flushed {
            return true;
        }
        // `offloader` works in the precision of the buffer, or of a float for halves.
        let rounded = |number: f64| match element.size() {
            8 => number,
            _ => f64::from(number as f32),
        };
        let distance = rounded((got - wanted).abs());
        if self.rule == Rule::BufferFloatEpsilon {
            return self.epsilon.is_some_and(|it| distance < rounded(it.0));
        }
        let near_zero = self.zero_tolerance.map_or(0.0, |it| rounded(it.0));
        if near_zero > 0.0 && got.abs().min(wanted.abs()) <= near_zero {
            return distance <= near_zero;
        }
        let steps = rank(element, got_bits).abs_diff(rank(element, wanted_bits));
        steps <= self.ulps.unwrap_or(0).into()
    }
}

/// A float's place in the order of all floats, where -0 is just below 0.
fn rank(element: Element, bits: u64) -> i64 {
    let sign = 1 << (element.size() * 8 - 1);
    match bits & sign {
        0 => bits as i64,
        _ => -1 - (bits ^ sign) as i64,
    }
}

impl fmt::Display for Checked {
    /// One line, and for a failure one more for each mismatch.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [name, actual, expected] =
            [&self.name, &self.actual, &self.expected].map(|it| printable(it.as_bytes()));
        let (compared, differing) = (self.compared, self.differing);
        match self.sizes {
            _ if self.passed => write!(f, "{name}: {actual} matches {expected}")?,
            [got, wanted] if got != wanted => {
                write!(
                    f,
                    "{name}: {actual} has {got} bytes, and {expected} has {wanted}"
                )?;
            }
            _ if differing == 0 => {
                write!(f, "{name}: {actual} and {expected} differ in ArraySize")?
            }
            _ => write!(
                f,
                "{name}: {actual} differs from {expected} in {differing} of {compared} values"
            )?,
        }
        for mismatch in &self.mismatches {
            write!(f, "\n  {actual}")?;
            mismatch.part.map_or(Ok(()), |part| write!(f, "[{part}]"))?;
            let (index, got, wanted) = (mismatch.index, &mismatch.actual, &mismatch.expected);
            write!(f, "[{index}] is {got}, expected {wanted}")?;
        }
        Ok(())
    }
}
