//! The tokens of LLVM's text.

use dxil_base::{Error, Result, error, text::printable};
use std::{borrow::Cow, str::FromStr};

/// A token. A name is as it is spelled, with any escapes, and with quotes if it needs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A keyword or number.
    Word(&'a [u8]),
    /// `"text"`.
    Quoted(&'a [u8]),
    /// A name after `%`, `@`, `$`, `#` or `!`. It can be empty.
    Named(u8, &'a [u8]),
    /// Any other character.
    Mark(u8),
    End,
}

/// A name after its sigil, and the offset of that sigil in the text.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub(super) sigil: u8,
    pub(super) spelled: &'a [u8],
    pub(super) start: usize,
}

impl Name<'_> {
    /// An error at the name, such as "%x is never defined".
    #[cold]
    pub(super) fn fault(self, what: impl std::fmt::Display) -> Error {
        let (sigil, name) = (char::from(self.sigil), printable(self.spelled));
        error!("{sigil}{name} {what}").at_byte(self.start)
    }
}

/// A cursor that holds the next token.
#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a [u8],
    pub(super) token: Token<'a>,
    /// Where the token starts.
    pub(super) start: usize,
    end: usize,
    /// Where the token before it ends, if that is part of the same statement.
    previous_end: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn at(text: &'a [u8], offset: usize) -> Self {
        let mut lexer = Self {
            text,
            token: Token::End,
            start: offset,
            end: offset,
            previous_end: offset,
        };
        lexer.advance();
        lexer
    }

    /// Moves to the next token.
    pub(super) fn advance(&mut self) {
        let mut at = self.end;
        self.previous_end = at;
        // Most gaps are one space, or none.
        at += usize::from(self.text.get(at) == Some(&b' '));
        let (token, len) = loop {
            let Some(&first) = self.text.get(at) else {
                break (Token::End, 0);
            };
            match first {
                b' ' | b'\t' | b'\n' | b'\r' | b'\x0C' => at += 1,
                b';' => at = line_end(self.text, at),
                _ if is_in_name(first) && first != b'$' => {
                    let word = plain_name(&self.text[at..]);
                    break (Token::Word(word), word.len());
                }
                b'%' | b'@' | b'$' | b'#' | b'!' => break named(first, &self.text[at + 1..]),
                b'"' if let Some(text) = quoted(&self.text[at..]) => {
                    break (Token::Quoted(text), text.len());
                }
                _ => break (Token::Mark(first), 1),
            }
        };
        (self.token, self.start, self.end) = (token, at, at + len);
    }

    /// The token after the next.
    pub(super) fn second(&self) -> Token<'a> {
        Self::at(self.text, self.end).token
    }

    /// Whether a colon directly follows the token, which makes it a label.
    pub(super) fn is_label(&self) -> bool {
        self.text.get(self.end) == Some(&b':')
    }

    /// The spaces and comments between the token and the one before.
    pub(super) fn gap(&self) -> &'a [u8] {
        &self.text[self.previous_end..self.start]
    }

    /// The text from `start` to the end of the last token that was taken.
    pub(super) fn taken_since(&self, start: usize) -> &'a [u8] {
        &self.text[start..self.previous_end]
    }

    /// Says that nothing before the token is unfinished, so that a fault is placed at the token.
    pub(super) fn begin_statement(&mut self) {
        self.previous_end = self.start;
    }

    /// Whether the token is the first of its line.
    pub(super) fn starts_line(&self) -> bool {
        let mut before = self.text[..self.start].iter().rev();
        let last = before.find(|byte| !b" \t\x0C".contains(byte));
        matches!(last, None | Some(b'\n' | b'\r'))
    }

    /// The token, if it is a keyword or number; else nothing.
    #[inline]
    pub(super) fn word(&self) -> &'a [u8] {
        match self.token {
            Token::Word(word) => word,
            _ => b"",
        }
    }

    #[inline]
    pub(super) fn is(&self, mark: u8) -> bool {
        matches!(self.token, Token::Mark(found) if found == mark)
    }

    #[inline]
    pub(super) fn eat(&mut self, mark: u8) -> bool {
        let found = self.is(mark);
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word.as_bytes();
        if found {
            self.advance();
        }
        found
    }

    /// Takes a keyword that `meaning` knows.
    #[inline]
    pub(super) fn eat_known<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let Token::Word(word) = self.token else {
            return None;
        };
        let known = meaning(str::from_utf8(word).ok()?)?;
        self.advance();
        Some(known)
    }

    /// Takes one of `words`, for its position counted from 1; 0 if none is there.
    pub(super) fn eat_one_of(&mut self, words: &[&str]) -> u32 {
        let position = self.eat_known(|found| words.iter().position(|word| *word == found));
        position.map_or(0, |index| index as u32 + 1)
    }

    /// Takes a comma that `word` follows, and the word.
    pub(super) fn eat_option(&mut self, word: &str) -> bool {
        self.is(b',')
            && self.second() == Token::Word(word.as_bytes())
            && self.eat(b',')
            && self.eat_word(word)
    }

    #[inline]
    pub(super) fn expect(&mut self, mark: u8) -> Result<()> {
        if self.eat(mark) {
            return Ok(());
        }
        Err(self.wanted(format_args!("`{}`", char::from(mark))))
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) {
            return Ok(());
        }
        Err(self.wanted(format_args!("`{word}`")))
    }

    pub(super) fn known<T>(
        &mut self,
        what: &str,
        meaning: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T> {
        self.eat_known(meaning).ok_or_else(|| self.wanted(what))
    }

    /// An unsigned number that fits `T`.
    pub(super) fn number<T: FromStr>(&mut self) -> Result<T> {
        let bits = 8 * size_of::<T>();
        self.eat_known(|word| word.parse().ok())
            .ok_or_else(|| self.wanted(format_args!("a number of at most {bits} bits")))
    }

    /// A number between parentheses.
    pub(super) fn argument<T: FromStr>(&mut self) -> Result<T> {
        self.expect(b'(')?;
        let number = self.number()?;
        self.expect(b')')?;
        Ok(number)
    }

    pub(super) fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        let Token::Quoted(text) = self.token else {
            return Err(self.wanted("a string"));
        };
        self.advance();
        Ok(unescape(text))
    }

    /// Takes a name with this sigil, if one is next.
    #[inline]
    pub(super) fn eat_name(&mut self, sigil: u8) -> Option<Name<'a>> {
        let (Token::Named(found, spelled @ [_, ..]), start) = (self.token, self.start) else {
            return None;
        };
        (found == sigil).then(|| {
            self.advance();
            Name {
                sigil,
                spelled,
                start,
            }
        })
    }

    #[inline]
    pub(super) fn name(&mut self, sigil: u8) -> Result<Name<'a>> {
        self.eat_name(sigil).ok_or_else(|| {
            self.wanted(format_args!(
                "a name that starts with `{}`",
                char::from(sigil)
            ))
        })
    }

    /// The error for a token that is not what the grammar has next.
    #[cold]
    pub(super) fn wanted(&self, what: impl std::fmt::Display) -> Error {
        let rest = &self.text[self.start..];
        if self.token == Token::End {
            return error!("expected {what}, but the text ends").at_byte(self.previous_end);
        }
        if line_end(self.gap(), 0) < self.gap().len() {
            return error!("expected {what}, but the line ends").at_byte(self.previous_end);
        }
        let found = match self.token {
            Token::Mark(b'"') => {
                return error!("expected a closing `\"` on this line").at_byte(self.start);
            }
            _ if rest.starts_with(b"\x1B[") => "a terminal's colour code".into(),
            _ if rest.starts_with("\u{a0}".as_bytes()) => "a no-break space (U+00A0)".into(),
            // Such as a curly quote, which looks like the real thing.
            Token::Mark(..b' ' | 0x7F..) => {
                let text = String::from_utf8_lossy(&rest[..rest.len().min(4)]);
                let character = text.chars().next().unwrap_or_default();
                format!("the character U+{:04X}", u32::from(character))
            }
            _ => format!("`{}`", printable(&rest[..(self.end - self.start).min(60)])),
        };
        error!("expected {what}, found {found}").at_byte(self.start)
    }
}

/// The offset of the first line end at or after `from`.
#[inline]
pub(super) fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |len| from + len)
}

#[inline]
fn is_in_name(byte: u8) -> bool {
    static IN_NAME: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric()
                || matches!(byte, b'.' | b'_' | b'-' | b'+' | b'$' | b'\\');
            byte += 1;
        }
        table
    };
    IN_NAME[usize::from(byte)]
}

#[inline]
fn plain_name(text: &[u8]) -> &[u8] {
    let end = text.iter().position(|&byte| !is_in_name(byte));
    &text[..end.unwrap_or(text.len())]
}

/// The string that `text` starts with, if its line closes it.
fn quoted(text: &[u8]) -> Option<&[u8]> {
    let len = memchr::memchr3(b'"', b'\n', b'\r', &text[1..])? + 2;
    (text[len - 1] == b'"').then(|| &text[..len])
}

/// The token that a sigil and the text after it start with, and its length.
#[inline]
fn named(sigil: u8, after: &[u8]) -> (Token<'_>, usize) {
    if after.first() != Some(&b'"') {
        let name = plain_name(after);
        return (Token::Named(sigil, name), name.len() + 1);
    }
    let Some(spelled) = quoted(after) else {
        return (Token::Mark(b'"'), 1);
    };
    let name = match sigil {
        b'!' => spelled,
        _ => without_needless_quotes(spelled),
    };
    (Token::Named(sigil, name), spelled.len() + 1)
}

/// So that `%"a"` and `%a` are one name.
pub(super) fn without_needless_quotes(spelled: &[u8]) -> &[u8] {
    match spelled {
        [b'"', inner @ .., b'"']
            if plain_name(inner) == inner && !inner.is_empty() && slot(inner).is_none() =>
        {
            inner
        }
        _ => spelled,
    }
}

/// The number that stands for the name of something unnamed.
#[inline]
pub(super) fn slot(name: &[u8]) -> Option<u32> {
    // Ten digits hold any `u32`, and cannot overflow a `u64`.
    if !(1..=10).contains(&name.len()) {
        return None;
    }
    let append = |number: u64, byte: &u8| match byte.wrapping_sub(b'0') {
        digit @ 0..=9 => Some(number * 10 + u64::from(digit)),
        _ => None,
    };
    name.iter().try_fold(0, append)?.try_into().ok()
}

/// The bytes that a name or string spells.
pub(super) fn unescape(spelled: &[u8]) -> Cow<'_, [u8]> {
    let mut rest = match spelled {
        [b'"', inner @ .., b'"'] => inner,
        _ => spelled,
    };
    if !rest.contains(&b'\\') {
        return rest.into();
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, len) = match *rest {
            [] => return bytes.into(),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (digit(high), digit(low)) => {
                (high << 4 | low, 3)
            }
            [plain, ..] => (plain, 1),
        };
        bytes.push(byte);
        rest = &rest[len..];
    }
}
