//! Lists of numbers, kept as text until their format is known.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, Spanned};

use super::element;

/// A float in any spelling that `Data` takes.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Real(pub f64);

impl TryFrom<String> for Real {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let number = element::parse_double(&text);
        number
            .map(Self)
            .ok_or_else(|| format!("{text:?} is no number"))
    }
}

/// One number's text.
#[derive(Deserialize)]
pub(super) struct Token<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// A number, a list of numbers, or a list of such lists.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Values<'a>(#[serde(borrow)] Spanned<Shape<'a>>);

/// Asking what comes next makes YAML read a scalar by its own rules, which lose `-0`. So only the
/// first item is asked about, and a scalar there is taken again from the text.
enum Shape<'a> {
    Scalar,
    Empty,
    List(Location, Vec<Token<'a>>),
    Lists(Box<Values<'a>>, Vec<Vec<Token<'a>>>),
}

impl<'a> Values<'a> {
    pub fn line(&self) -> u64 {
        self.0.referenced.line()
    }

    /// The lists. `source` is the text of the file.
    pub fn into_rows(self, source: &'a str) -> Vec<Vec<Token<'a>>> {
        match self.0.value {
            Shape::Scalar => vec![vec![token_at(self.0.defined, source)]],
            Shape::Empty => vec![Vec::new()],
            Shape::List(first, mut rest) => {
                rest.insert(0, token_at(first, source));
                vec![rest]
            }
            Shape::Lists(first, rest) => first.into_rows(source).into_iter().chain(rest).collect(),
        }
    }
}

fn token_at(place: Location, source: &str) -> Token<'_> {
    let span = place.span();
    let start = span.byte_offset().unwrap_or(0) as usize;
    let length = span.byte_len().unwrap_or(0) as usize;
    let text = source.get(start..start + length).unwrap_or_default();
    Token(text.trim_matches(['"', '\'']).into())
}

impl Token<'_> {
    /// The line of the file that it stands on, unless YAML had to rewrite it.
    pub fn line(&self, source: &str) -> Option<u64> {
        let offset = self.0.as_ptr().addr().checked_sub(source.as_ptr().addr())?;
        let before = source.get(..offset)?;
        Some(before.matches('\n').count() as u64 + 1)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Shape<'a> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ShapeVisitor)
    }
}

struct ShapeVisitor;

macro_rules! scalars {
    ($($method:ident($type:ty),)*) => {$(
        fn $method<E>(self, _: $type) -> Result<Self::Value, E> {
            Ok(Shape::Scalar)
        }
    )*};
}

impl<'de> Visitor<'de> for ShapeVisitor {
    type Value = Shape<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number or a list of numbers")
    }

    scalars! {
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64),
        visit_str(&str),
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let Some(first) = items.next_element::<Values<'de>>()? else {
            return Ok(Shape::Empty);
        };
        Ok(match first.0.value {
            Shape::Scalar => Shape::List(first.0.defined, rest_of(items)?),
            _ => Shape::Lists(Box::new(first), rest_of(items)?),
        })
    }
}

fn rest_of<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(mut items: A) -> Result<Vec<T>, A::Error> {
    std::iter::from_fn(|| items.next_element().transpose()).collect()
}

/// A mapping, in the file's order.
pub(super) struct Entries<T>(pub Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
    type Value = Entries<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("names with their values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Entries)
    }
}
