//! What an array is called, as far as the words before it tell without a grammar.

use rustc_hash::FxHashMap;

use super::lexer::Token;

/// Characters of a name that are kept, so that it can be part of a file's.
const LONGEST_NAME: usize = 128;

/// Follows the tokens between runs of literals, and knows the name that was last declared.
#[derive(Default)]
pub(super) struct Declarations<'a> {
    /// The name for a run that starts here.
    pub name: Option<&'a [u8]>,
    /// Whether that name came before a `=`, so that a `{` after it starts the value.
    is_assigned: bool,
    /// The last word outside square brackets.
    word: Option<&'a [u8]>,
    /// The word before a colon on this line, as in `NAME: [u8; 4] =`.
    typed: Option<&'a [u8]>,
    /// Square brackets that this line has left open.
    depth: usize,
    previous: Option<Token<'a>>,
}

impl<'a> Declarations<'a> {
    pub fn end_line(&mut self) {
        (self.typed, self.depth) = (None, 0);
    }

    /// Takes the next token, and the text after it.
    pub fn follow(&mut self, token: Token<'a>, after: &[u8]) {
        match token {
            Token::Word(word) if self.previous == Some(Token::Word(b"define")) => {
                (self.name, self.word, self.is_assigned) = (Some(word), Some(word), false);
            }
            Token::Word(b"public" | b"private" | b"protected") => self.word = None,
            Token::Word(word) if self.depth == 0 => self.word = Some(word),
            Token::Symbol(b'[') => self.depth += 1,
            Token::Symbol(b']') => self.depth = self.depth.saturating_sub(1),
            Token::Symbol(b':') if !after.starts_with(b":") && self.previous != Some(token) => {
                self.typed = self.typed.or(self.word);
            }
            Token::Symbol(b'=') => {
                (self.name, self.is_assigned) = (self.typed.take().or(self.word), true);
            }
            Token::Symbol(b'{') if !self.is_assigned => self.name = self.word,
            Token::Symbol(b';') if self.depth == 0 => *self = Self::default(),
            _ => {}
        }
        self.previous = Some(token);
    }

    /// Whether the last token opened a list.
    pub fn is_in_list(&self) -> bool {
        matches!(self.previous, Some(Token::Symbol(b'{' | b'[' | b'(')))
    }

    pub fn follow_run(&mut self) {
        self.previous = None;
    }
}

/// Gives out names that differ, even where case is ignored.
#[derive(Default)]
pub(super) struct UniqueNames(FxHashMap<String, usize>);

impl UniqueNames {
    /// The array's name, or else its line; with the shader's offset where the array holds several.
    pub fn give(&mut self, array: Option<&[u8]>, line: usize, offset: Option<usize>) -> String {
        let mut name = array.map_or_else(
            || line.to_string(),
            |word| String::from_utf8_lossy(&word[..word.len().min(LONGEST_NAME)]).into_owned(),
        );
        name.extend(offset.map(|offset| format!("@{offset}")));
        let uses = self.0.entry(name.to_ascii_lowercase()).or_default();
        *uses += 1;
        match *uses {
            1 => name,
            uses => format!("{name}.{uses}"),
        }
    }
}
