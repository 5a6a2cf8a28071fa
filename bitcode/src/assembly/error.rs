//! A fault in a text, with its place.

use dxil_base::{Error, ErrorKind, text::printable};
use std::fmt;

/// How many bytes of a line are shown on each side of the fault. One line can hold a source file.
const SHOWN: usize = 120;

/// Why [`Module::assemble`](crate::Module::assemble) refused a text.
///
/// It prints as a compiler's message does, for a caller to put a file's name and `:` before it:
///
/// ```text
/// 12:8: expected an instruction, found `fmull`
///   %4 = fmull fast float %2, %3
///        ^
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyntaxError {
    /// The line, counted from 1.
    pub line: usize,
    /// The character within the line, counted from 1.
    pub column: usize,
    /// What was wrong, or what was expected.
    pub message: String,
    /// The line, with control characters escaped. A long one is cut to the part around the fault.
    pub source_line: String,
    /// How many characters of `source_line` come before the fault.
    indent: usize,
    kind: ErrorKind,
}

impl SyntaxError {
    pub(super) fn new(text: &[u8], offset: usize, error: &Error) -> Self {
        let (before, after) = text.split_at(offset.min(text.len()));
        let ends_line = |&at: &usize| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n');
        let line_ends = memchr::memchr2_iter(b'\n', b'\r', before).filter(ends_line);
        let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
        let before = &before[start..];
        let after = &after[..memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len())];

        let ellipsis = |side: &[u8]| if side.len() > SHOWN { "..." } else { "" };
        let left =
            ellipsis(before).to_owned() + &shown(&before[before.len().saturating_sub(SHOWN)..]);
        let right = shown(&after[..after.len().min(SHOWN)]) + ellipsis(after);
        Self {
            line: line_ends.count() + 1,
            column: String::from_utf8_lossy(before).chars().count() + 1,
            message: error.message().into(),
            kind: error.kind(),
            indent: left.chars().count(),
            source_line: left + &right,
        }
    }

    /// The message alone, under a description of its place.
    pub(super) fn into_error(self, place: String) -> Error {
        Error::new(self.message).of_kind(self.kind).within(place)
    }
}

/// A tab becomes a space, so that the caret stands under the fault.
fn shown(text: &[u8]) -> String {
    let spaced = String::from_utf8_lossy(text).replace('\t', " ");
    printable(spaced.as_bytes()).into()
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:{}: {}", self.line, self.column, self.message)?;
        write!(f, "{}\n{}^", self.source_line, " ".repeat(self.indent))
    }
}

impl std::error::Error for SyntaxError {}

impl From<SyntaxError> for Error {
    fn from(error: SyntaxError) -> Self {
        let place = format!("line {}, column {}", error.line, error.column);
        error.into_error(place)
    }
}
