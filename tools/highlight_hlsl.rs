//! Syntax colour for HLSL. It goes by the look of a token, and understands nothing.

use anstyle::{AnsiColor, Style};

use crate::Report;

const COMMENT: Style = AnsiColor::Green.on_default();
const DIRECTIVE: Style = AnsiColor::Magenta.on_default();
const STRING: Style = AnsiColor::Red.on_default();
const NUMBER: Style = AnsiColor::Cyan.on_default();
const TYPE: Style = AnsiColor::Blue.on_default();
const CALL: Style = AnsiColor::Yellow.on_default();
const KEYWORD: Style = Style::new().bold();

/// Colours the HLSL that the report holds from byte `start` on, if colour is wanted.
pub fn source(report: &mut Report, start: usize) {
    let mut at = start;
    while report.coloured() && at < report.out.len() {
        let (length, style) = token(&report.out[at..]);
        if let Some(style) = style {
            report.paint(at..at + length, style);
        }
        at += length;
    }
}

/// The length and style of the token that `text` starts with.
fn token(text: &[u8]) -> (usize, Option<Style>) {
    let span =
        |holds: fn(u8) -> bool| 1 + text[1..].iter().take_while(|&&byte| holds(byte)).count();
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    match text {
        [b'/', b'/', ..] => (span(|byte| byte != b'\n'), Some(COMMENT)),
        [b'#', ..] => (span(is_in_word), Some(DIRECTIVE)),
        [b'"', ..] => (string_length(text), Some(STRING)),
        [b'0'..=b'9', ..] => (
            span(|byte| byte.is_ascii_alphanumeric() || byte == b'.'),
            Some(NUMBER),
        ),
        [first, ..] if is_in_word(*first) => {
            let length = span(is_in_word);
            let style = match str::from_utf8(&text[..length]).unwrap_or_default() {
                word if dxil_hlsl::is_number_type(word) => Some(TYPE),
                word if dxil_hlsl::is_keyword(word) => Some(KEYWORD),
                _ => (text.get(length) == Some(&b'(')).then_some(CALL),
            };
            (length, style)
        }
        _ => (1, None),
    }
}

fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while text.get(at).is_some_and(|&byte| byte != b'"') {
        at += 1 + usize::from(text[at] == b'\\');
    }
    text.len().min(at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slashes_in_a_string_start_no_comment() {
        let mut report = Report::new(true);
        report.out = b"if (f(\"\\\"//\")) float2 a1 = 0.5; // why\n".to_vec();
        source(&mut report, 0);
        let text = |range: &std::ops::Range<_>| str::from_utf8(&report.out[range.clone()]).unwrap();
        let painted: Vec<_> = report
            .styles
            .iter()
            .map(|(range, style)| (text(range), *style))
            .collect();
        let expected = [
            ("if", KEYWORD),
            ("f", CALL),
            ("\"\\\"//\"", STRING),
            ("float2", TYPE),
            ("0.5", NUMBER),
            ("// why", COMMENT),
        ];
        assert_eq!(painted, expected);
    }
}
