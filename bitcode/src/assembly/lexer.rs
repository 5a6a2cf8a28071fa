//! The tokens of LLVM's text.

use dxil_base::{Error, Result, error, text::printable};
use std::{borrow::Cow, str::FromStr};

/// A token. A name is as it is spelled, with any quotes and escapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A keyword or number.
    Word(&'a [u8]),
    /// `"text"`.
    Quoted(&'a [u8]),
    /// A name after `%`, `@`, `$`, `#` or `!`. Only after `!` can it be empty.
    Named(u8, &'a [u8]),
    /// Any other character.
    Mark(u8),
    End,
}

/// A cursor that holds the next token.
#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a [u8],
    pub(super) token: Token<'a>,
    /// Where the token starts.
    pub(super) start: usize,
    end: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn at(text: &'a [u8], offset: usize) -> Self {
        let mut lexer = Self {
            text,
            token: Token::End,
            start: offset,
            end: offset,
        };
        lexer.advance();
        lexer
    }

    /// Returns the token and moves to the next.
    pub(super) fn advance(&mut self) -> Token<'a> {
        let mut at = self.end;
        loop {
            match self.text.get(at) {
                Some(b';') => at = self.line_end(at),
                Some(byte) if byte.is_ascii_whitespace() => at += 1,
                _ => break,
            }
        }
        let rest = &self.text[at..];
        let (token, len) = match rest {
            [] => (Token::End, 0),
            [sigil @ (b'%' | b'@' | b'$' | b'#' | b'!'), after @ ..] => {
                let name = name_at(after);
                (Token::Named(*sigil, name), name.len() + 1)
            }
            [first, ..] => match name_at(rest) {
                [] => (Token::Mark(*first), 1),
                name @ [b'"', ..] => (Token::Quoted(name), name.len()),
                name => (Token::Word(name), name.len()),
            },
        };
        (self.start, self.end) = (at, at + len);
        std::mem::replace(&mut self.token, token)
    }

    /// The token after the next.
    pub(super) fn second(&self) -> Token<'a> {
        Self::at(self.text, self.end).token
    }

    fn line_end(&self, from: usize) -> usize {
        memchr::memchr(b'\n', &self.text[from..]).map_or(self.text.len(), |len| from + len)
    }

    pub(super) fn skip_line(&mut self) {
        self.end = self.line_end(self.start);
        self.advance();
    }

    /// Whether the token is the first of its line.
    pub(super) fn starts_line(&self) -> bool {
        let mut before = self.text[..self.start].iter().rev();
        matches!(
            before.find(|byte| !b" \t".contains(byte)),
            None | Some(b'\n')
        )
    }

    /// The token, if it is a keyword or number; else the empty string.
    pub(super) fn word(&self) -> &'a str {
        match self.token {
            Token::Word(word) => str::from_utf8(word).unwrap_or_default(),
            _ => "",
        }
    }

    fn eat_token(&mut self, token: Token<'_>) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    pub(super) fn eat(&mut self, mark: u8) -> bool {
        self.eat_token(Token::Mark(mark))
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.eat_token(Token::Word(word.as_bytes()))
    }

    /// Takes a keyword that `meaning` knows.
    pub(super) fn eat_known<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let known = meaning(self.word())?;
        self.advance();
        Some(known)
    }

    /// Takes one of `words`, for its position counted from 1; 0 if none is there.
    pub(super) fn eat_one_of(&mut self, words: &[&str]) -> u32 {
        let position = self.eat_known(|word| words.iter().position(|it| *it == word));
        position.map_or(0, |index| index as u32 + 1)
    }

    /// Takes a comma that `word` follows, and the word.
    pub(super) fn eat_option(&mut self, word: &str) -> bool {
        self.token == Token::Mark(b',')
            && self.second() == Token::Word(word.as_bytes())
            && self.eat(b',')
            && self.eat_word(word)
    }

    pub(super) fn expect(&mut self, mark: u8) -> Result<()> {
        match self.eat(mark) {
            true => Ok(()),
            false => Err(self.wanted(&format!("`{}`", mark as char))),
        }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        match self.eat_word(word) {
            true => Ok(()),
            false => Err(self.wanted(&format!("`{word}`"))),
        }
    }

    pub(super) fn known<T>(
        &mut self,
        what: &str,
        meaning: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T> {
        self.eat_known(meaning).ok_or_else(|| self.wanted(what))
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Result<T> {
        self.known("a number", |word| word.parse().ok())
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

    pub(super) fn name(&mut self, sigil: u8) -> Result<&'a [u8]> {
        match self.token {
            Token::Named(found, name) if found == sigil => {
                self.advance();
                Ok(name)
            }
            _ => Err(self.wanted(&format!("a name that starts with `{}`", sigil as char))),
        }
    }

    #[cold]
    pub(super) fn wanted(&self, what: &str) -> Error {
        let found = &self.text[self.start..self.end.min(self.start + 60)];
        match self.token {
            Token::End => error!("expected {what}, but the text ends"),
            _ => error!("expected {what}, found `{}`", printable(found)),
        }
    }
}

/// The quoted or plain name that `text` starts with. A quote that is never closed starts none.
fn name_at(text: &[u8]) -> &[u8] {
    let len = match text {
        [b'"', rest @ ..] => memchr::memchr(b'"', rest).map_or(0, |len| len + 2),
        _ => {
            let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._-+$\\".contains(byte);
            text.iter().take_while(in_name).count()
        }
    };
    &text[..len]
}

/// The number that stands for the name of something unnamed.
pub(super) fn slot(name: &[u8]) -> Option<usize> {
    name.first().filter(|first| first.is_ascii_digit())?;
    str::from_utf8(name).ok()?.parse().ok()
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
    let mut bytes = Vec::with_capacity(rest.len());
    while let [first, after @ ..] = rest {
        let hex = |digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        let escaped = after.get(..2).filter(|_| *first == b'\\').and_then(hex);
        bytes.push(escaped.unwrap_or(*first));
        rest = &after[if escaped.is_some() { 2 } else { 0 }..];
    }
    bytes.into()
}
