//! What the TOML files that users write have in common: a version, and mistakes with their line.

use std::ops::Range;

use dxil_base::{Error, Result, error, text::printable};
use serde::Deserialize;
use toml::Spanned;

/// What is wrong, and with which bytes of the text.
pub(super) struct Mistake(pub Range<usize>, pub String);

impl From<toml::de::Error> for Mistake {
    fn from(error: toml::de::Error) -> Self {
        let message = (error.message().replace("unknown field", "unknown key"))
            .replace(
                "expected u32",
                "expected a whole number from 0 to 4294967295",
            )
            .replace(
                "expected u64",
                "expected a whole number that is not negative",
            );
        Self(error.span().unwrap_or_default(), message)
    }
}

impl Mistake {
    fn locate(self, text: &str) -> Error {
        let before = text.get(..self.0.start).unwrap_or(text);
        let line = before.split('\n').count();
        let column = before.chars().rev().take_while(|&it| it != '\n').count() + 1;
        error!(
            "line {line}, column {column}: {}",
            printable(self.1.as_bytes())
        )
    }
}

/// Decodes a file's bytes, and hands the text to `read`.
pub(super) fn parse<T>(bytes: &[u8], read: fn(&str) -> Result<T, Mistake>) -> Result<T> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    read(&text).map_err(|mistake| mistake.locate(&text))
}

/// To be called first, so that a later format is refused for its version and not for its keys.
pub(super) fn check_version(text: &str, what: &str, known: u32) -> Result<(), Mistake> {
    #[derive(Deserialize)]
    struct Header {
        version: Option<Spanned<u32>>,
    }

    match toml::from_str::<Header>(text)?.version {
        Some(version) if *version.get_ref() != known => {
            let message =
                format!("the {what} has version {version}, and this release reads {known}");
            Err(Mistake(version.span(), message))
        }
        _ => Ok(()),
    }
}
