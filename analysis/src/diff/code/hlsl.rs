//! The hunks of two shaders' HLSL.
//!
//! A line is a row of words, in which a local variable stands for the line that declares it. So
//! lines are aligned as instructions are, and a local that has another number is no change.

use super::{
    align::Matching,
    definition::{Definition, Word},
    hunks::{self, Text},
    terms::Terms,
};
use crate::diff::{Failure, Hunk, Line, SIDES, Source, Subject};
use dxil_base::{Result, text::printable};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

/// The words that a name can follow without being declared.
const NOT_TYPES: [&str; 4] = ["return", "else", "case", "do"];

/// The hunks, or why the listing must do.
pub(super) fn between(subjects: [Subject<'_>; 2], context: usize) -> Result<Vec<Hunk>, String> {
    let [old, new] = [0, 1].map(|side| {
        let name = SIDES[side];
        let shader = subjects[side].shader.ok_or("a side is a listing")?;
        dxil_hlsl::to_string(shader).map_err(|fault| format!("{name} side: {fault}"))
    });
    let hunks = of_texts([&old?, &new?], context).map_err(|failure| failure.to_string())?;
    match hunks.is_empty() {
        true => Err("the two read alike as HLSL".into()),
        false => Ok(hunks),
    }
}

fn of_texts(texts: [&str; 2], context: usize) -> Result<Vec<Hunk>, Failure> {
    let mut terms = Terms::default();
    let [(mut old, old_code), (new, new_code)] = texts.map(|text| Page::parse(text, &mut terms));
    let matching = Matching::new([&old_code, &new_code]);
    old.rename(&new, |row| matching.partner(0, row));
    hunks::write(
        [&old_code, &new_code],
        matching,
        [Some(old), Some(new)],
        context,
    )
}

/// A word, a number or a sign; or the spaces between them.
struct Piece<'a> {
    text: &'a str,
    /// For a local variable, the row that declares it.
    declared_at: Option<usize>,
}

struct Page<'a> {
    rows: Vec<Vec<Piece<'a>>>,
    /// The name of the local that each row declares.
    names: FxHashMap<usize, Cow<'a, str>>,
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn pieces(mut line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(first) = line.chars().next() {
        let continues = |next: char| match first {
            ' ' => next == ' ',
            '0'..='9' => is_in_word(next) || next == '.',
            _ => is_in_word(first) && is_in_word(next),
        };
        let length = line.find(|next| !continues(next)).unwrap_or(line.len());
        let piece;
        (piece, line) = line.split_at(length.max(first.len_utf8()));
        pieces.push(piece);
    }
    pieces
}

/// The position of the name in `float3 name =`, `int name;` or `float name[4]`.
fn declared(pieces: &[&str]) -> Option<usize> {
    let is_name = |piece: &str| piece.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    (2..pieces.len()).find(|&at| {
        let (ty, space) = (pieces[at - 2], pieces[at - 1]);
        let is_type = is_name(ty) && !NOT_TYPES.contains(&ty);
        let is_followed = matches!(pieces[at + 1..], [";" | "[", ..] | [" ", "=", " ", ..]);
        is_type && space == " " && is_name(pieces[at]) && is_followed
    })
}

impl<'a> Page<'a> {
    fn parse(text: &'a str, terms: &mut Terms<'a>) -> (Self, Definition) {
        let mut page = Self {
            rows: Vec::new(),
            names: FxHashMap::default(),
        };
        let mut code = Definition::default();
        // The locals of the function that the line is in, if it is in one.
        let mut locals: Option<FxHashMap<&str, usize>> = None;
        for (row, line) in text.lines().enumerate() {
            if !line.is_empty() && !line.starts_with(' ') {
                let is_struct = ["struct ", "cbuffer ", "tbuffer "]
                    .iter()
                    .any(|it| line.starts_with(it));
                locals = (!is_struct).then(FxHashMap::default);
            }
            let pieces = pieces(line);
            let name = declared(&pieces).filter(|_| line.starts_with(' '));
            if let (Some(locals), Some(at)) = (&mut locals, name) {
                locals.insert(pieces[at], row);
                page.names.insert(row, pieces[at].into());
            }
            let piece = |(at, &text): (usize, &&'a str)| {
                let is_member = at > 0 && pieces[at - 1] == ".";
                let local = locals.as_ref().and_then(|locals| locals.get(text));
                let declared_at = local.copied().filter(|_| !is_member);
                Piece { text, declared_at }
            };
            let pieces: Vec<_> = pieces.iter().enumerate().map(piece).collect();
            code.push(words(&pieces, terms));
            page.rows.push(pieces);
        }
        (page, code)
    }

    /// Gives each local its partner's name. One that has none, and whose name is another's on the
    /// new page, is marked as old.
    fn rename(&mut self, new: &Self, partner: impl Fn(usize) -> Option<usize>) {
        let taken: FxHashSet<_> = new.names.values().collect();
        for (&row, name) in &mut self.names {
            match partner(row).and_then(|partner| new.names.get(&partner)) {
                Some(new_name) => name.clone_from(new_name),
                None if taken.contains(name) => *name = format!("old_{name}").into(),
                None => {}
            }
        }
    }
}

/// A row starts with what it does and its type, for both of which the first word stands. Spaces are
/// left out, so that code which only moves into a block is no change.
fn words<'a>(pieces: &[Piece<'a>], terms: &mut Terms<'a>) -> Vec<Word> {
    let mut pieces = pieces
        .iter()
        .filter(|piece| !piece.text.starts_with(' '))
        .peekable();
    let first = pieces.peek().filter(|piece| piece.declared_at.is_none());
    let kind = Word::token(terms.text(first.map_or(&[][..], |piece| piece.text.as_bytes())));
    let rest = pieces.map(|piece| match piece.declared_at {
        Some(row) => Word::local(row),
        None => Word::token(terms.text(piece.text.as_bytes())),
    });
    [kind; 2].into_iter().chain(rest).collect()
}

impl Text for Page<'_> {
    const MOVED: &'static str = "// moved";
    const UNSEEN: &'static str = "// differs in what a name stands for";

    fn text(&mut self, row: usize) -> Result<String> {
        let pieces = self.rows[row].iter().map(|piece| match piece.declared_at {
            Some(declaration) => &*self.names[&declaration],
            None => piece.text,
        });
        Ok(printable(pieces.collect::<String>().as_bytes()).into_owned())
    }

    fn line(&mut self, row: usize) -> Result<Line> {
        Ok(Line::context(self.text(row)?, String::new()))
    }

    fn source(&mut self, _row: usize) -> Option<Source> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::Action;

    fn changed(texts: [&str; 2]) -> Vec<String> {
        let lines = of_texts(texts, 0)
            .unwrap()
            .into_iter()
            .flat_map(|it| it.lines);
        let sign = |line: &Line| {
            if line.action == Some(Action::Added) {
                '+'
            } else {
                '-'
            }
        };
        lines
            .map(|line| format!("{}{}", sign(&line), line.text.trim()))
            .collect()
    }

    #[test]
    fn a_local_that_is_only_renumbered_is_no_change() {
        let old = "void main() {\n  float v = a.x;\n  float v2 = v * b.v;\n  o = v2;\n}";
        let new = "void main() {\n  float v = c;\n  float v2 = a.x;\n  float v3 = v2 * b.v;\n  o = v3 + v;\n}";
        assert_eq!(
            changed([old, new]),
            ["+float v = c;", "-o = v3;", "+o = v3 + v;"]
        );
    }

    #[test]
    fn two_locals_that_trade_places_in_a_use_are_a_change() {
        let with =
            |use_| format!("void main() {{\n  int a = x;\n  int b = y;\n  return {use_};\n}}");
        assert_eq!(
            changed([&with("a - b"), &with("b - a")]),
            ["-return a - b;", "+return b - a;"]
        );
    }
}
