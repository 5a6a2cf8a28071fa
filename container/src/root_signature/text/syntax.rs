//! The shape that all clauses share: `Name(register, key = value | value, Inner(...))`.

use super::{Fault, shortened};

/// A name, a number, a register or one other character. It is empty at the end of the text.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    at: usize,
}

impl Word<'_> {
    /// Keywords are read in any case.
    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn fault(&self, message: String) -> Fault {
        let at = self.at;
        Fault { at, message }
    }

    /// The fault of finding this word in place of `what`.
    pub fn is_not(&self, what: &str) -> Fault {
        let found = match self.text {
            "" => "the end of the root signature".into(),
            word if word.starts_with(is_in_word) => shortened(word),
            symbol => format!("'{}'", shortened(symbol)),
        };
        self.fault(format!("expected {what}, found {found}"))
    }
}

pub(super) struct Clause<'a> {
    pub name: Word<'a>,
    pub arguments: Vec<Argument<'a>>,
}

pub(super) enum Argument<'a> {
    /// A register, or the flags of `RootFlags`.
    Value(Value<'a>),
    Setting(Word<'a>, Value<'a>),
    Clause(Clause<'a>),
}

impl<'a> Argument<'a> {
    pub fn start(&self) -> Word<'a> {
        match self {
            Self::Value(value) => value.first,
            Self::Setting(key, _) => *key,
            Self::Clause(clause) => clause.name,
        }
    }
}

/// One word, or several with `|` between them.
pub(super) struct Value<'a> {
    pub first: Word<'a>,
    pub others: Vec<Word<'a>>,
}

/// The clauses of a root signature. A comma may follow the last.
pub(super) fn clauses(text: &str) -> Result<Vec<Clause<'_>>, Fault> {
    let mut words = Words { text, at: 0 };
    let mut clauses = Vec::new();
    while !words.peek().text.is_empty() {
        let name = words.word("a clause such as CBV(b0)")?;
        words.expect("(", "'('")?;
        clauses.push(words.rest_of_clause(name, true)?);
        if !words.peek().text.is_empty() {
            words.expect(",", "',' between clauses")?;
        }
    }
    Ok(clauses)
}

struct Words<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Words<'a> {
    fn peek(&self) -> Word<'a> {
        let rest = self.text[self.at..].trim_start();
        let length = match rest.len() - rest.trim_start_matches(is_in_word).len() {
            0 => rest.chars().next().map_or(0, char::len_utf8),
            length => length,
        };
        Word {
            text: &rest[..length],
            at: self.text.len() - rest.len(),
        }
    }

    fn take_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<Word<'a>> {
        let word = Some(self.peek()).filter(|word| is_wanted(word.text))?;
        self.at = word.at + word.text.len();
        Some(word)
    }

    fn take(&mut self, symbol: &str) -> bool {
        self.take_if(|text| text == symbol).is_some()
    }

    fn expect(&mut self, symbol: &str, what: &str) -> Result<(), Fault> {
        match self.take(symbol) {
            true => Ok(()),
            false => Err(self.peek().is_not(what)),
        }
    }

    fn word(&mut self, what: &str) -> Result<Word<'a>, Fault> {
        let word = self.take_if(|text| text.starts_with(is_in_word));
        word.ok_or_else(|| self.peek().is_not(what))
    }

    /// What follows the opening bracket. Only an outer clause holds others, which ends the recursion.
    fn rest_of_clause(&mut self, name: Word<'a>, is_outer: bool) -> Result<Clause<'a>, Fault> {
        let mut arguments = Vec::new();
        loop {
            let word = self.word("an argument")?;
            arguments.push(if self.take("=") {
                let first = self.word("a value")?;
                Argument::Setting(word, self.value(first)?)
            } else if is_outer && self.take("(") {
                Argument::Clause(self.rest_of_clause(word, false)?)
            } else {
                Argument::Value(self.value(word)?)
            });
            if self.take(")") {
                return Ok(Clause { name, arguments });
            }
            self.expect(",", "',' or ')'")?;
        }
    }

    fn value(&mut self, first: Word<'a>) -> Result<Value<'a>, Fault> {
        let mut others = Vec::new();
        while self.take("|") {
            others.push(self.word("a flag")?);
        }
        Ok(Value { first, others })
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '+' | '-' | '.')
}
