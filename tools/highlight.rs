//! Syntax colour for listings. It goes by the look of a token, and understands nothing.

use anstyle::{AnsiColor, Style};

use crate::Report;

/// The style of a heading, such as a file's name.
pub const HEADING: Style = Style::new().bold();

const COMMENT: Style = AnsiColor::Green.on_default();
const LOCAL: Style = AnsiColor::Cyan.on_default();
const GLOBAL: Style = AnsiColor::Yellow.on_default();
const METADATA: Style = AnsiColor::Magenta.on_default();
const STRING: Style = AnsiColor::Red.on_default();
const TYPE: Style = AnsiColor::Blue.on_default();
const KEYWORD: Style = Style::new().bold();

/// Colours the listing that the report holds from byte `start` on, if colour is wanted.
pub fn listing(report: &mut Report, start: usize) {
    if !report.coloured() {
        return;
    }
    let mut at = start;
    // The first word of a line, or after `=`, says what the line is.
    let mut leads = true;
    while at < report.out.len() {
        let rest = &report.out[at..];
        let (length, style) = token(rest, leads);
        leads = matches!(rest[0], b'\n' | b'=') || leads && rest[0] == b' ';
        if let Some(style) = style {
            report.paint(at..at + length, style);
        }
        at += length;
    }
}

/// The length and style of the token that `text` starts with.
fn token(text: &[u8], leads: bool) -> (usize, Option<Style>) {
    let named = |style| match text.get(1) {
        Some(b'"') => (1 + quoted(&text[1..]), Some(style)),
        _ => (1 + word(&text[1..]), Some(style)),
    };
    match text[0] {
        b';' => (span(text, |byte| byte != b'\n'), Some(COMMENT)),
        b'"' => (quoted(text), Some(STRING)),
        b'%' => named(LOCAL),
        b'@' => named(GLOBAL),
        b'!' | b'#' => named(METADATA),
        _ => match &text[..word(text)] {
            [] => (1, None),
            word if is_type(word) => (word.len(), Some(TYPE)),
            word => (word.len(), leads.then_some(KEYWORD)),
        },
    }
}

fn span(text: &[u8], holds: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| holds(byte)).count()
}

fn word(text: &[u8]) -> usize {
    span(text, |b| b.is_ascii_alphanumeric() || b"._-$".contains(&b))
}

fn quoted(text: &[u8]) -> usize {
    let length = 1 + span(&text[1..], |byte| byte != b'"' && byte != b'\n');
    length + usize::from(text.get(length) == Some(&b'"'))
}

fn is_type(word: &[u8]) -> bool {
    match word {
        b"void" | b"half" | b"float" | b"double" | b"label" | b"metadata" => true,
        [b'i', bits @ ..] => !bits.is_empty() && bits.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_semicolon_in_a_name_starts_no_comment() {
        let mut report = Report::new(true);
        report.out = b"  %1 = call i32 @\"a;b\"(), !dbg !7 ; why\n".to_vec();
        listing(&mut report, 0);
        let text = |range: &std::ops::Range<_>| str::from_utf8(&report.out[range.clone()]).unwrap();
        let painted: Vec<_> = report.styles.iter().map(|(r, s)| (text(r), *s)).collect();
        let expected = [
            ("%1", LOCAL),
            ("call", KEYWORD),
            ("i32", TYPE),
            ("@\"a;b\"", GLOBAL),
            ("!dbg", METADATA),
            ("!7", METADATA),
            ("; why", COMMENT),
        ];
        assert_eq!(painted, expected);
    }
}
