//! Shaders in source text. One rule serves every language: a run of literals is taken as bytes,
//! and the containers in those are the shaders.

mod lexer;
mod names;

use std::{borrow::Cow, ops::Range};

use dxil_base::{Error, Result, error, limits::SOURCE_TEXT_SIZE};
use encoding_rs::{Encoding, UTF_8};

use self::{
    lexer::Lexer,
    names::{Declarations, UniqueNames},
};
use super::{
    Form, Lookalike, Refusal,
    recognize::{form, form_of_any_model},
    scan,
};
use crate::Container;

/// A shorter run is a magic number in someone's parser, and no shader.
const SHORTEST_SHADER: usize = 32;

/// What ends a list.
const CLOSERS: &[u8] = b"}]);";

/// A shader that an array holds, or the damage to the text that keeps it from being read.
pub(super) struct Array {
    pub name: String,
    pub shader: Result<(Vec<u8>, Form)>,
}

/// The shaders in a text, of which there is at least one.
pub(super) fn arrays(file: &[u8]) -> Result<Vec<Array>, Refusal> {
    SOURCE_TEXT_SIZE
        .check(file.len())
        .map_err(Refusal::Damaged)?;
    let text = match Encoding::for_bom(file) {
        Some(_) => Cow::Owned(UTF_8.decode(file).0.into_owned().into_bytes()),
        None => Cow::Borrowed(file),
    };
    let mut search = Search {
        text: &text,
        ..Search::default()
    };
    search.read().map_err(Refusal::Damaged)?;
    if !search.found.is_empty() {
        return Ok(search.found);
    }
    Err(match search.lookalike {
        Some(lookalike) => lookalike.into(),
        None if is_listing(&text) => Lookalike::Listing.into(),
        None => Lookalike::Text.into(),
    })
}

fn is_listing(text: &[u8]) -> bool {
    // What dxbc2dxil converts has no triple.
    let signs: [&[u8]; 2] = [b"target triple = \"dxil", b"!dx.entryPoints = !{"];
    signs
        .iter()
        .any(|sign| memchr::memmem::find(text, sign).is_some())
}

#[derive(Default)]
struct Search<'a> {
    text: &'a [u8],
    declarations: Declarations<'a>,
    names: UniqueNames,
    /// A place in the text, and the number of lines before it.
    counted: (usize, usize),
    found: Vec<Array>,
    /// What an array held that is mistaken for a shader.
    lookalike: Option<Lookalike>,
}

impl<'a> Search<'a> {
    fn read(&mut self) -> Result<()> {
        let mut lexer = Lexer::new(self.text);
        let mut bytes = Vec::new();
        loop {
            if lexer.skip_blanks() {
                self.declarations.end_line();
            }
            if self.read_run(&mut lexer, &mut bytes)? {
                self.declarations.follow_run();
                continue;
            }
            match lexer.token() {
                Some(token) => self.declarations.follow(token, lexer.rest()),
                None => return Ok(()),
            }
        }
    }

    /// Reads the run that starts here, if one does: as bytes, and if those hold no shader and the
    /// literals are wider, as little-endian words.
    fn read_run(&mut self, lexer: &mut Lexer<'a>, bytes: &mut Vec<u8>) -> Result<bool> {
        let (mut again, found_before) = (*lexer, self.found.len());
        let (mut start, mut count, mut width) = (lexer.at, 0usize, 1);
        bytes.clear();
        let is_run = lexer.run(|value, at| {
            count += 1;
            match width_of(value) {
                1 => bytes.push(value as u8),
                wider => {
                    self.examine(bytes, start..at);
                    bytes.clear();
                    (start, width) = (at, wider.max(width));
                }
            }
        });
        self.examine(bytes, start..lexer.at);
        if width > 1 && self.found.len() == found_before {
            let size = count.saturating_mul(width);
            SOURCE_TEXT_SIZE.check(size)?;
            let start = again.at;
            bytes.clear();
            bytes.reserve_exact(size);
            again.run(|value, _| bytes.extend(&value.to_le_bytes()[..width]));
            self.examine(bytes, start..lexer.at);
        }
        Ok(is_run)
    }

    /// Keeps the shaders in `bytes`, which the text in `span` spells.
    fn examine(&mut self, bytes: &[u8], span: Range<usize>) {
        let is_cut = span.end == self.text.len() && self.declarations.is_in_list();
        let is_interrupted =
            || bytes.starts_with(&Container::MAGIC) && list_goes_on(&self.text[span.end..]);
        // Every header has zeros, and a table of magic numbers and their names has none.
        let is_enough = bytes.len() >= SHORTEST_SHADER && bytes.contains(&0);
        if !is_enough && !is_cut && !is_interrupted() {
            return;
        }
        let mut ranges = scan::containers(bytes);
        match (form(bytes), ranges.len()) {
            // An array that is one shader is kept whole, with its padding or its damaged header.
            (Ok(_), 0) => ranges.push(0..bytes.len()),
            (Ok(_), 1) => ranges[0] = 0..bytes.len(),
            (Err(other @ (Lookalike::SpirV | Lookalike::Direct3D9Bytecode)), _) => {
                self.lookalike = Some(other);
            }
            _ => {}
        }
        let has_several = ranges.len() > 1;
        for range in ranges {
            let shader = &bytes[range.clone()];
            let Ok(form) = form_of_any_model(shader) else {
                continue;
            };
            let is_whole = scan::stated_size(shader).is_some_and(|it| it <= shader.len() as u64);
            let line = self.line(span.start);
            let fault = match range.end == bytes.len() {
                true if is_cut || !is_whole => self.bad_ending(span.end, bytes.len()),
                _ => None,
            };
            let offset = has_several.then_some(range.start);
            self.found.push(Array {
                name: self.names.give(self.declarations.name, line, offset),
                shader: fault.map_or_else(|| Ok((shader.to_vec(), form)), Err),
            });
        }
    }

    /// What is wrong with the text at `end`, where a run of `count` bytes has stopped.
    fn bad_ending(&mut self, end: usize, count: usize) -> Option<Error> {
        let what = match &self.text[end..] {
            [first, ..] if CLOSERS.contains(first) => return None,
            [] if !self.declarations.is_in_list() => return None,
            [] => format!("the file ends inside the array, after {count} bytes"),
            rest => {
                let word = rest
                    .iter()
                    .take(20)
                    .take_while(|it| !b", \r\n".contains(it));
                let word = String::from_utf8_lossy(&rest[..word.count().max(1)]);
                format!("expected a byte or the end of the array, found {word:?}")
            }
        };
        Some(error!("C header, line {}: {what}", self.line(end)))
    }

    /// Places are asked for in order, so the text is counted through once.
    fn line(&mut self, at: usize) -> usize {
        let (from, before) = self.counted;
        let to = at.max(from);
        let lines = memchr::memchr_iter(b'\n', &self.text[from..to]).count();
        self.counted = (to, before + lines);
        before + lines + 1
    }
}

/// Whether `text` starts with one odd item, after which a long list of bytes goes on.
fn list_goes_on(text: &[u8]) -> bool {
    const LOOKAHEAD: usize = 1024;
    let mut items = text[..text.len().min(LOOKAHEAD)].splitn(2, |&byte| byte == b',');
    let (Some(odd), Some(rest)) = (items.next(), items.next()) else {
        return false;
    };
    let (mut lexer, mut places) = (Lexer::new(rest), Vec::new());
    lexer.skip_blanks();
    lexer.run(|_, at| places.push(at));
    places.dedup();
    !odd.iter().any(|byte| CLOSERS.contains(byte)) && places.len() >= SHORTEST_SHADER
}

/// The bytes that a value needs, whether its type is signed or not.
fn width_of(value: i128) -> usize {
    match value {
        -0x80..=0xff => 1,
        -0x8000..=0xffff => 2,
        -0x8000_0000..=0xffff_ffff => 4,
        _ => 8,
    }
}
