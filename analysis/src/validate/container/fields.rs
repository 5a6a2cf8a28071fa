//! Comparing a record in a part with the one that the module calls for.

use std::fmt::{Debug, Display};

use dxil_base::text::printable;
use dxil_container::Part;

use crate::validate::{Context, Rule};

/// The fields in which two records differ, in words.
#[derive(Default)]
pub(super) struct Differences(Vec<String>);

impl Differences {
    pub fn field<T: PartialEq + Display>(
        &mut self,
        name: &str,
        actual: T,
        expected: T,
    ) -> &mut Self {
        if actual != expected {
            self.0.push(format!(
                "the {name} is {actual}, and the module calls for {expected}"
            ));
        }
        self
    }

    /// A field that is a list of numbers.
    pub fn list<T: PartialEq + Debug>(
        &mut self,
        name: &str,
        actual: &[T],
        expected: &[T],
    ) -> &mut Self {
        self.field(name, format!("{actual:?}"), format!("{expected:?}"))
    }

    pub fn name(&mut self, name: &str, actual: &[u8], expected: &[u8]) -> &mut Self {
        let quoted = |text| format!("\"{}\"", printable(text));
        self.field(name, quoted(actual), quoted(expected))
    }

    /// All of them in one message, if there are any.
    pub fn message(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| self.0.join("; "))
    }
}

/// The first line in which two dumps differ, as a message that starts with the lines above it that
/// are indented less.
pub(super) fn first_different_line<'a>(
    actual: impl Iterator<Item = &'a str>,
    expected: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut headings: Vec<&str> = Vec::new();
    for (actual, expected) in actual.zip(expected) {
        headings.retain(|heading| indent(heading) < indent(actual));
        if actual != expected {
            let headings = headings
                .iter()
                .map(|it| it.trim().trim_end_matches([' ', '=', ':', '{']));
            let path: String = headings.map(|it| format!("{it}: ")).collect();
            return Some(format!(
                "{path}the part has `{}`, and the module calls for `{}`",
                actual.trim(),
                expected.trim()
            ));
        }
        headings.push(actual);
    }
    None
}

/// Reports a part that is not `expected`: as `describe` says, or else by its first wrong byte.
pub(super) fn compare_bytes(
    cx: &Context,
    part: &Part,
    expected: &[u8],
    describe: impl FnOnce() -> Option<String>,
) {
    let actual = part.data;
    let in_bytes = || match actual.iter().zip(expected).position(|(a, b)| a != b) {
        Some(at) if actual.len() == expected.len() => format!(
            "byte {at} of the part is {:#04x}, and the module calls for {:#04x}",
            actual[at], expected[at]
        ),
        _ => format!(
            "the part has {} bytes, and the module calls for {}",
            actual.len(),
            expected.len()
        ),
    };
    if actual != expected {
        cx.report(Rule::CONTAINER_PART_MATCHES, part, || {
            describe().unwrap_or_else(in_bytes)
        });
    }
}
