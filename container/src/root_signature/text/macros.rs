//! As much of the preprocessor as root signatures use: comments, strings, and macros that take no
//! arguments. Other directives are passed over.

use dxil_base::{Result, limits::ROOT_SIGNATURE_TEXT};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{error_at, line_of, shortened};

/// A word, a string with its quotes, or any other one character.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub at: usize,
    follows_space: bool,
}

impl Token<'_> {
    pub fn is_string(&self) -> bool {
        self.text.starts_with('"')
    }
}

pub(super) struct Macro<'a> {
    pub name: Token<'a>,
    pub body: Vec<Token<'a>>,
    pub takes_arguments: bool,
    /// Where it is defined again, as something else.
    redefinition: Option<usize>,
}

/// A file, as its macros and the tokens outside any directive.
pub(super) struct File<'a> {
    pub text: &'a str,
    pub code: Vec<Token<'a>>,
    pub macros: FxHashMap<&'a str, Macro<'a>>,
    /// Tokens and bytes expanded so far. Macros that use others twice double it at every level.
    work: usize,
}

/// Tokens with their macros expanded and their quotes removed.
#[derive(Default)]
pub(super) struct Expansion {
    pub text: String,
    /// Where each piece starts, in `text` and in the file.
    pieces: Vec<(usize, usize)>,
}

impl Expansion {
    /// The place in the file that an offset in `text` came from.
    pub fn origin(&self, at: usize) -> usize {
        let count = self.pieces.partition_point(|&(start, _)| start <= at);
        let piece = self.pieces[..count].last();
        piece.map_or(0, |&(start, in_file)| in_file + (at - start))
    }

    fn push(&mut self, piece: &str, in_file: usize) {
        self.pieces.push((self.text.len(), in_file));
        self.text.push_str(piece);
    }

    /// A continued line joins up, and an escaped tab or line end is a space.
    fn push_string(&mut self, contents: &str, in_file: usize) {
        let mut rest = contents;
        let place = |rest: &str| in_file + contents.len() - rest.len();
        while let Some(length) = rest.find('\\') {
            self.push(&rest[..length], place(rest));
            let escape = &rest[length..];
            rest = after_continuation(escape).unwrap_or_else(|| {
                let blank = escape[1..].strip_prefix(['n', 'r', 't']);
                self.push(blank.map_or("\\", |_| " "), place(escape));
                blank.unwrap_or(&escape[1..])
            });
        }
        self.push(rest, place(rest));
    }
}

impl<'a> File<'a> {
    pub fn read(text: &'a str) -> Self {
        let mut file = Self {
            text,
            code: Vec::new(),
            macros: FxHashMap::default(),
            work: 0,
        };
        let mut rest = text;
        while !rest.is_empty() {
            let line = next_line(text, &mut rest);
            match &line[..] {
                [hash, define, name, body @ ..] if hash.text == "#" && define.text == "define" => {
                    file.define(*name, body);
                }
                [hash, ..] if hash.text == "#" => {}
                _ => file.code.extend(line),
            }
        }
        file
    }

    fn define(&mut self, name: Token<'a>, body: &[Token<'a>]) {
        let first = self.macros.entry(name.text).or_insert_with(|| Macro {
            name,
            body: body.to_vec(),
            takes_arguments: (body.first()).is_some_and(|it| it.text == "(" && !it.follows_space),
            redefinition: None,
        });
        let spelling = |token: &Token<'a>| token.text;
        if !(first.body.iter().map(spelling)).eq(body.iter().map(spelling)) {
            first.redefinition.get_or_insert(name.at);
        }
    }

    pub fn expand(&mut self, tokens: &[Token<'a>]) -> Result<Expansion> {
        let mut expansion = Expansion::default();
        let mut open = vec![("", tokens.iter())];
        let mut open_names = FxHashSet::default();
        while let Some((name, rest)) = open.last_mut() {
            let Some(token) = rest.next() else {
                open_names.remove(name);
                open.pop();
                continue;
            };
            self.work += 1 + token.text.len();
            let refusal = |why: String| error_at(self.text, token.at, why);
            if self.work > ROOT_SIGNATURE_TEXT.max {
                return Err(ROOT_SIGNATURE_TEXT.exceeded());
            }
            if token.is_string() {
                let contents = token.text[1..].strip_suffix('"');
                let contents =
                    contents.ok_or_else(|| refusal("the string is not closed".into()))?;
                expansion.push_string(contents, token.at + 1);
            } else if let Some(used) = self.macros.get(token.text)
                && open_names.insert(token.text)
            {
                used.check_usable(self.text).map_err(refusal)?;
                open.push((token.text, used.body.iter()));
            } else {
                if token.follows_space {
                    expansion.text.push(' ');
                }
                expansion.push(token.text, token.at);
            }
        }
        Ok(expansion)
    }
}

impl Macro<'_> {
    fn check_usable(&self, file: &str) -> Result<(), String> {
        let why = match self.redefinition {
            _ if self.takes_arguments => "takes arguments".into(),
            Some(again) => {
                let [first, second] = [self.name.at, again].map(|at| line_of(file, at));
                format!("is defined in two ways, on lines {first} and {second}")
            }
            None => return Ok(()),
        };
        let name = shortened(self.name.text);
        Err(format!(
            "the macro {name} {why}, which needs a whole preprocessor; run dxc -P first"
        ))
    }
}

/// Takes the tokens of one line, with the lines that continue it, from `rest`, the end of `file`.
fn next_line<'a>(file: &'a str, rest: &mut &'a str) -> Vec<Token<'a>> {
    let (mut tokens, mut follows_space) = (Vec::new(), true);
    while let Some(first) = rest.chars().next() {
        if matches!(first, '\n' | '\r') {
            *rest = &rest[1..];
            break;
        }
        if let Some(after) = after_blank(rest) {
            (*rest, follows_space) = (after, true);
            continue;
        }
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let length = match first {
            '"' => string_length(rest),
            _ if is_in_word(first) => rest.len() - rest.trim_start_matches(is_in_word).len(),
            _ => first.len_utf8(),
        };
        tokens.push(Token {
            text: &rest[..length],
            at: file.len() - rest.len(),
            follows_space,
        });
        (*rest, follows_space) = (&rest[length..], false);
    }
    tokens
}

/// The text after a space, a comment or the continuation of a line.
fn after_blank(text: &str) -> Option<&str> {
    if text.starts_with("//") {
        return Some(text.trim_start_matches(|letter| !matches!(letter, '\n' | '\r')));
    }
    if let Some(comment) = text.strip_prefix("/*") {
        return Some(comment.split_once("*/").map_or("", |(_, after)| after));
    }
    let is_space = |letter: char| letter.is_whitespace() || letter == '\0';
    text.strip_prefix(is_space)
        .or_else(|| after_continuation(text))
}

fn after_continuation(text: &str) -> Option<&str> {
    let end = text.strip_prefix('\\')?.trim_start_matches([' ', '\t']);
    end.strip_prefix("\r\n")
        .or_else(|| end.strip_prefix(['\n', '\r']))
}

/// The bytes of the string that `text` starts with. One that is not closed ends with its line.
fn string_length(text: &str) -> usize {
    let mut rest = &text[1..];
    loop {
        rest = rest.trim_start_matches(|letter| !matches!(letter, '"' | '\\' | '\n' | '\r'));
        let Some(escaped) = rest.strip_prefix('\\') else {
            return text.len() - rest.strip_prefix('"').unwrap_or(rest).len();
        };
        let after_escape = || escaped.strip_prefix(['"', '\\']).unwrap_or(escaped);
        rest = after_continuation(rest).unwrap_or_else(after_escape);
    }
}
