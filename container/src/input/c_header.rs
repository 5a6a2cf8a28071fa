//! The shader in C source: an array of bytes, as `-Fh`, `xxd -i` and their like write it.

use dxil_base::error;

use super::{
    Lookalike, Refusal,
    recognize::{form, starts_like_shader},
};

/// The bytes of the one array that holds a DXIL shader.
pub(super) fn shader(file: &[u8]) -> Result<Vec<u8>, Refusal> {
    let (text, ..) = encoding_rs::UTF_8.decode(file);
    let line = |rest: &str| text[..text.len() - rest.len()].matches('\n').count() + 1;
    let damaged = |fault| Refusal::Damaged(error!("C header, {fault}"));

    let (mut found, mut other) = (None, None);
    let mut rest = &*text;
    while let Some((_, array)) = rest.split_once('{') {
        let bytes;
        (bytes, rest) = read_bytes(array);
        match form(&bytes) {
            Err(lookalike) if starts_like_shader(&bytes) => other = Some(lookalike),
            Err(_) => {}
            Ok(_) if rest.is_empty() => {
                let (line, count) = (line(rest), bytes.len());
                return Err(damaged(format!(
                    "line {line}: the file ends inside the array, after {count} bytes"
                )));
            }
            Ok(_) if !rest.starts_with('}') => {
                let word = rest.split([',', ' ', '\r', '\n']).next().unwrap_or(rest);
                let (line, word) = (line(rest), word.chars().take(20).collect::<String>());
                return Err(damaged(format!(
                    "line {line}: expected a byte or the end of the array, found {word:?}"
                )));
            }
            Ok(_) => {
                if let Some((first, _)) = found.replace((array, bytes)) {
                    let (first, second) = (line(first), line(array));
                    return Err(damaged(format!(
                        "lines {first} and {second}: more than one shader; give each its own file"
                    )));
                }
            }
        }
    }
    match (found, other) {
        (Some((_, bytes)), _) => Ok(bytes),
        (_, Some(lookalike)) => Err(lookalike.into()),
        _ if text.contains("target triple = \"dxil") => Err(Lookalike::Listing.into()),
        _ => Err(Lookalike::Text.into()),
    }
}

/// Reads numbers up to the first thing that is not a byte, and returns the text from there.
fn read_bytes(mut text: &str) -> (Vec<u8>, &str) {
    let mut bytes = Vec::new();
    loop {
        text = skip_blanks(text);
        let length = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let Some(byte) = parse_byte(&text[..length]) else {
            return (bytes, text);
        };
        bytes.push(byte);
        text = skip_blanks(&text[length..]);
        match text.strip_prefix(',') {
            Some(rest) => text = rest,
            None => return (bytes, text),
        }
    }
}

fn parse_byte(literal: &str) -> Option<u8> {
    let literal = literal.trim_end_matches(['u', 'U']);
    let (digits, radix) = match literal.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&literal[2..], 16),
        [b'0', ..] => (literal, 8),
        _ => (literal, 10),
    };
    u8::from_str_radix(digits, radix).ok()
}

/// Skips white space, comments and the backslashes that continue a macro's line.
fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\\');
        let after_comment = match text.as_bytes() {
            [b'/', b'/', ..] => text.split_once(['\n', '\r']),
            [b'/', b'*', ..] => text[2..].split_once("*/"),
            _ => return text,
        };
        text = after_comment.map_or("", |(_, rest)| rest);
    }
}
