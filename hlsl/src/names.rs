//! Identifiers: made legal, kept distinct, and stored once.

use crate::reserved::{is_keyword, is_reserved};
use dxil_base::limits::HLSL_IDENTIFIER;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A text in [`Names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

/// The texts that expressions refer to, and how this shader spells its types.
#[derive(Debug, Default)]
pub struct Names {
    texts: Vec<Rc<str>>,
    symbols: FxHashMap<Rc<str>, Symbol>,
    pub is_16_bit_native: bool,
    /// `-Zpr`, which is the only way to make a buffer's element a row-major matrix.
    pub is_row_major_default: bool,
}

impl Names {
    pub fn new(is_16_bit_native: bool) -> Self {
        Self {
            is_16_bit_native,
            ..Self::default()
        }
    }

    /// Equal texts have one symbol.
    pub fn add(&mut self, text: impl AsRef<str>) -> Symbol {
        if let Some(&known) = self.symbols.get(text.as_ref()) {
            return known;
        }
        let (text, symbol) = (
            Rc::<str>::from(text.as_ref()),
            Symbol(self.texts.len() as u32),
        );
        self.texts.push(text.clone());
        self.symbols.insert(text, symbol);
        symbol
    }
}

impl std::ops::Index<Symbol> for Names {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.0 as usize]
    }
}

/// The identifiers that are taken in one scope, each with the last number that was put after it.
#[derive(Clone, Debug, Default)]
pub struct Scope(FxHashMap<String, u32>);

impl Scope {
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Takes a legal identifier that is as near to `wanted` as may be.
    pub fn claim(&mut self, wanted: impl AsRef<[u8]>) -> String {
        self.claim_inside(&Self::default(), wanted)
    }

    /// The same, hiding nothing of an outer scope.
    pub fn claim_inside(&mut self, outer: &Self, wanted: impl AsRef<[u8]>) -> String {
        self.claim_unless(wanted.as_ref(), outer, is_reserved)
    }

    /// The same for a struct's member, which hides no function.
    pub fn claim_member(&mut self, wanted: &[u8]) -> String {
        self.claim_unless(wanted, &Self::default(), is_keyword)
    }

    fn claim_unless(
        &mut self,
        wanted: &[u8],
        outer: &Self,
        is_reserved: fn(&str) -> bool,
    ) -> String {
        let stem = legal(wanted);
        let is_free = |scope: &Self, name: &str| {
            !scope.contains(name) && !outer.contains(name) && !is_reserved(name)
        };
        if is_free(self, &stem) {
            self.0.insert(stem.clone(), 1);
            return stem;
        }
        // `float` and `float4` are both reserved, and `x1` and `2` would read as `x12`.
        let needs_gap = stem.ends_with(|last: char| last.is_ascii_digit()) || is_reserved(&stem);
        let gap = if needs_gap { "_" } else { "" };
        let mut number = self.0.get(&stem).copied().unwrap_or(1);
        loop {
            number += 1;
            let name = format!("{stem}{gap}{number}");
            if is_free(self, &name) {
                self.0.insert(stem, number);
                self.0.insert(name.clone(), 1);
                return name;
            }
        }
    }
}

/// The letters and digits of a name, with one `_` for each run of anything else between them.
pub fn legal(name: &[u8]) -> String {
    let is_kept = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let name = &name[..name.len().min(HLSL_IDENTIFIER.max)];
    let mut result = String::with_capacity(name.len());
    for word in name
        .split(|byte| !is_kept(byte))
        .filter(|word| !word.is_empty())
    {
        if !result.is_empty() || word[0].is_ascii_digit() {
            result.push('_');
        }
        result.extend(word.iter().map(|&byte| char::from(byte)));
    }
    match result.as_bytes() {
        [] => "unnamed".into(),
        // The compiler's own macros and keywords start so.
        [b'_', b'_', ..] => format!("x{result}"),
        _ => result,
    }
}

/// Whether a name can stand as it is, where another name would change the interface.
pub fn is_identifier(name: &[u8]) -> bool {
    legal(name).as_bytes() == name
}

/// `SV_DispatchThreadID` as `dispatchThreadID`, and `WORLD_POS` as `worldPos`.
pub fn camel_case(name: &str) -> String {
    let mut result = String::new();
    for word in name.split('_').filter(|word| !word.is_empty()) {
        let is_shouted = !word.bytes().any(|byte| byte.is_ascii_lowercase());
        for (at, letter) in word.chars().enumerate() {
            result.push(match at {
                0 if result.is_empty() => letter.to_ascii_lowercase(),
                0 => letter.to_ascii_uppercase(),
                _ if is_shouted => letter.to_ascii_lowercase(),
                _ => letter,
            });
        }
    }
    result
}

pub fn capitalized(name: &str) -> String {
    let mut result = name.to_owned();
    if let Some(first) = result.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    result
}

/// A string literal that holds exactly these bytes.
pub fn quoted(text: &[u8]) -> String {
    let mut result = String::from('"');
    for &byte in text {
        match byte {
            b'"' | b'\\' | b'?' => result.extend(['\\', byte.into()]),
            b' '..=b'~' => result.push(byte.into()),
            _ => result += &format!("\\{byte:03o}"),
        }
    }
    result + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_a_distinct_identifier() {
        let mut scope = Scope::default();
        let wanted = [
            "a.b", "a b", "*/ -Od\n", "", "9", "float", "float4", "lerp", "__LINE__", "é",
        ];
        let names = wanted.map(|name| scope.claim(name));
        let expected = [
            "a_b",
            "a_b2",
            "Od",
            "unnamed",
            "_9",
            "float_2",
            "float4_2",
            "lerp_2",
            "x__LINE__",
            "unnamed2",
        ];
        assert_eq!(names, expected);
    }

    #[test]
    fn a_string_cannot_be_ended_from_inside() {
        assert_eq!(quoted(b"a\"\\\n??/"), r#""a\"\\\012\?\?/""#);
    }
}
