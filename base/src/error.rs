//! The one error type: what was wrong, what was being read, and where.

use std::fmt;

/// The result of anything that reads or rewrites a shader.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault in the input, or a request that cannot be met.
///
/// It prints as `part DXIL, byte 1204 bit 3: function @main: call record: what was wrong`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>); // Boxed so that a `Result` fits in registers in the bit reader.

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    part: Option<String>,
    offset: Option<Offset>,
    /// Innermost first.
    context: Vec<String>,
}

/// What sort of fault an [`Error`] is, for a caller that treats some differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is damaged, or breaks a rule of its format.
    #[default]
    Malformed,
    /// The bytes are no shader of any kind.
    NotAShader,
    /// The input may be sound, but it holds something that is not handled.
    Unsupported,
    /// The input lacks what was asked for, such as a part that was stripped.
    Missing,
    /// The input is over one of the documented limits.
    Limit,
    /// What the caller asked for cannot be done, such as a binding that does not fit.
    Request,
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => "malformed",
            Self::NotAShader => "not_a_shader",
            Self::Unsupported => "unsupported",
            Self::Missing => "missing",
            Self::Limit => "limit",
            Self::Request => "request",
        })
    }
}

/// A place in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offset {
    /// Whole bytes from the start.
    pub byte: u64,
    /// The bit within that byte, for a place in a bitstream.
    pub bit: Option<u8>,
}

impl Error {
    /// An error that says what was wrong, and as yet nothing of where.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind: ErrorKind::Malformed,
            message: message.into(),
            part: None,
            offset: None,
            context: Vec::new(),
        }))
    }

    /// What [`error!`](crate::error) calls, so that the formatting stays out of the caller's code.
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    pub fn formatted(message: fmt::Arguments<'_>) -> Self {
        Self::new(fmt::format(message))
    }

    /// Says what sort of fault it is, unless that is known to be more than malformed input.
    #[cold]
    #[must_use]
    pub fn of_kind(mut self, kind: ErrorKind) -> Self {
        if self.0.kind == ErrorKind::Malformed {
            self.0.kind = kind;
        }
        self
    }

    /// Places the fault at a byte, unless it has a place already.
    #[cold]
    #[must_use]
    pub fn at_byte(mut self, byte: usize) -> Self {
        let byte = byte as u64;
        self.0.offset.get_or_insert(Offset { byte, bit: None });
        self
    }

    /// Places the fault at a bit, unless it has a place already.
    #[cold]
    #[must_use]
    pub fn at_bit(mut self, bit: u64) -> Self {
        self.0.offset.get_or_insert(Offset {
            byte: bit / 8,
            bit: Some((bit % 8) as u8),
        });
        self
    }

    /// Moves the offset from a slice to the data that holds the slice at byte `start`.
    #[cold]
    #[must_use]
    pub fn shifted(mut self, start: usize) -> Self {
        if let Some(offset) = &mut self.0.offset {
            offset.byte = offset.byte.saturating_add(start as u64);
        }
        self
    }

    /// Names the container part, unless one is named already.
    #[cold]
    #[must_use]
    pub fn in_part(mut self, tag: impl fmt::Display) -> Self {
        self.0.part.get_or_insert_with(|| tag.to_string());
        self
    }

    /// Says what was being read, around what the error says so far.
    #[cold]
    #[must_use]
    pub fn within(mut self, what: impl fmt::Display) -> Self {
        self.0.context.push(what.to_string());
        self
    }

    /// What sort of fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What was wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The tag of the container part that holds the fault.
    pub fn part(&self) -> Option<&str> {
        self.0.part.as_deref()
    }

    /// Where the fault is, from the start of the bytes that the failed call was given.
    pub fn offset(&self) -> Option<Offset> {
        self.0.offset
    }

    /// What was being read, outermost first.
    pub fn context(&self) -> impl Iterator<Item = &str> {
        self.0.context.iter().rev().map(String::as_str)
    }
}

impl fmt::Display for Offset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "byte {}", self.byte)?;
        self.bit.map_or(Ok(()), |bit| write!(f, " bit {bit}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.part(), self.offset()) {
            (Some(part), Some(offset)) => write!(f, "part {part}, {offset}: ")?,
            (Some(part), None) => write!(f, "part {part}: ")?,
            (None, Some(offset)) => write!(f, "{offset}: ")?,
            (None, None) => {}
        }
        self.context().try_for_each(|what| write!(f, "{what}: "))?;
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// Adds to the error in a [`Result`].
pub trait Context<T> {
    /// As [`Error::within`]; `what` runs only on an error.
    fn within<D: fmt::Display>(self, what: impl FnOnce() -> D) -> Result<T>;
}

impl<T> Context<T> for Result<T> {
    #[inline]
    fn within<D: fmt::Display>(self, what: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|error| error.within(what()))
    }
}

/// Builds an [`Error`] from a format string. A kind may come first: `error!(Missing: "no {tag}")`.
#[macro_export]
macro_rules! error {
    ($kind:ident: $($format:tt)+) => {
        $crate::error!($($format)+).of_kind($crate::ErrorKind::$kind)
    };
    ($($format:tt)+) => { $crate::Error::formatted(format_args!($($format)+)) };
}

/// Returns an [`Error`] built from a format string.
#[macro_export]
macro_rules! bail {
    ($($format:tt)+) => { return Err($crate::error!($($format)+)) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_first_kind_that_it_is_given() {
        assert_eq!(error!("cut").kind(), ErrorKind::Malformed);
        let missing = error!(Missing: "no part").of_kind(ErrorKind::Request);
        assert_eq!(missing.kind(), ErrorKind::Missing);
    }

    #[test]
    fn prints_from_the_outside_in() {
        let error = Error::new("too few operands")
            .at_bit(83)
            .within("call record")
            .at_bit(0)
            .within("function @main")
            .shifted(100)
            .in_part("DXIL");
        assert_eq!(
            error.to_string(),
            "part DXIL, byte 110 bit 3: function @main: call record: too few operands"
        );
    }
}
