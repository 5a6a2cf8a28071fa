//! The literals of source text, as C and the languages after it spell them.

use memchr::{memchr2, memmem};

/// The longest type name that is taken for a cast, as in `static_cast<unsigned char>(200)`.
const LONGEST_CAST: usize = 40;

/// A place in source text. It knows comments, words and literals, and no grammar.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    text: &'a [u8],
    pub at: usize,
    /// A `/*` after this is never closed, so it is a path's wildcard and no comment.
    last_comment_end: usize,
}

/// What stands between literals.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a [u8]),
    Symbol(u8),
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            at: 0,
            last_comment_end: memmem::rfind(text, b"*/").unwrap_or(0),
        }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    /// Skips white space, comments and the backslashes that continue a line. Says whether a line
    /// ended among them.
    pub fn skip_blanks(&mut self) -> bool {
        let mut line_ended = false;
        loop {
            match self.rest() {
                [b'\n' | b'\r', ..] => {
                    line_ended = true;
                    self.at += 1;
                }
                [b' ' | b'\t' | 0x0b | 0x0c, ..] => self.at += 1,
                [b'\\', b'\n' | b'\r' | b' ' | b'\t', ..] => self.at += 1,
                [b'/', b'/', ..] => self.skip_line(),
                [b'/', b'*', body @ ..] if self.at + 2 <= self.last_comment_end => {
                    self.at += 2 + memmem::find(body, b"*/").map_or(0, |length| length + 2);
                }
                _ => return line_ended,
            }
        }
    }

    fn skip_line(&mut self) {
        let rest = self.rest();
        self.at += memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    /// The next word or other character. A number that is no integer counts as a word.
    pub fn token(&mut self) -> Option<Token<'a>> {
        let rest = self.rest();
        let length = rest.iter().take_while(|&&byte| is_in_word(byte)).count();
        self.at += length.max(1).min(rest.len());
        Some(match length {
            0 => Token::Symbol(*rest.first()?),
            _ => Token::Word(&rest[..length]),
        })
    }

    /// Reads literals for as long as only commas and comments stand between them, and gives each
    /// number, or byte of a string, with its place. Says whether there was one.
    pub fn run(&mut self, mut take: impl FnMut(i128, usize)) -> bool {
        let start = self.at;
        while self.literal(&mut take) {
            self.skip_comments();
            if let [b',' | b'+', ..] = self.rest() {
                self.at += 1;
                self.skip_comments();
            }
        }
        self.at > start
    }

    /// Inside a run, `# ` starts a comment too. `#if` does not, and so ends the run.
    fn skip_comments(&mut self) {
        self.skip_blanks();
        while self.rest().starts_with(b"# ") {
            self.skip_line();
            self.skip_blanks();
        }
    }

    fn literal(&mut self, take: &mut impl FnMut(i128, usize)) -> bool {
        let rest = self.rest();
        let Some((value, after)) = integer(rest).or_else(|| cast_integer(rest)) else {
            return self.string(take);
        };
        take(value, self.at);
        self.at += rest.len() - after.len();
        true
    }

    /// A string or a character. One that is not closed ends with its line.
    fn string(&mut self, take: &mut impl FnMut(i128, usize)) -> bool {
        let has_prefix = matches!(self.rest(), [b'b', b'"' | b'\'', ..]);
        let [quote @ (b'"' | b'\''), body @ ..] = &self.rest()[usize::from(has_prefix)..] else {
            return false;
        };
        // An apostrophe in prose, or a lifetime in Rust.
        let before = self.text[..self.at].last();
        if *quote == b'\'' && before.is_some_and(|&it| is_in_word(it) || b"&<".contains(&it)) {
            return false;
        }
        let mut rest = body;
        loop {
            let byte;
            (byte, rest) = match rest {
                [] | [b'\n' | b'\r', ..] => break,
                [first, after @ ..] if first == quote => {
                    rest = after;
                    break;
                }
                [b'\\', b'\r', b'\n', after @ ..] | [b'\\', b'\n' | b'\r', after @ ..] => {
                    // Rust drops the next line's indentation, and C keeps it.
                    rest = if has_prefix {
                        after.trim_ascii_start()
                    } else {
                        after
                    };
                    continue;
                }
                [b'\\', after @ ..] => escape(after),
                [plain, after @ ..] => (i128::from(*plain), after),
            };
            take(byte, self.at);
        }
        self.at = self.text.len() - rest.len();
        true
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// What follows a backslash in a string, and the text after it.
fn escape(text: &[u8]) -> (i128, &[u8]) {
    let digits = |text, radix, most| leading_digits(text, radix, most).unwrap_or((0, text));
    let (byte, after) = match text {
        [b'x', after @ ..] => return digits(after, 16, 2),
        [b'0'..=b'7', ..] => return digits(text, 8, 3),
        [b'a', after @ ..] => (0x07, after),
        [b'b', after @ ..] => (0x08, after),
        [b't', after @ ..] => (b'\t', after),
        [b'n', after @ ..] => (b'\n', after),
        [b'v', after @ ..] => (0x0b, after),
        [b'f', after @ ..] => (0x0c, after),
        [b'r', after @ ..] => (b'\r', after),
        [b'e', after @ ..] => (0x1b, after),
        [other, after @ ..] => (*other, after),
        [] => (b'\\', text),
    };
    (byte.into(), after)
}

fn leading_digits(text: &[u8], radix: u32, most: usize) -> Option<(i128, &[u8])> {
    let digits = text.iter().take(most);
    let digits = digits.map_while(|&byte| char::from(byte).to_digit(radix));
    let (value, count) = digits.fold((0, 0), |(value, count), digit| {
        (value * radix + digit, count + 1)
    });
    (count > 0).then(|| (value.into(), &text[count..]))
}

/// An integer of up to 64 bits in any base, with its sign, separators and suffix, and the text
/// after it.
fn integer(text: &[u8]) -> Option<(i128, &[u8])> {
    let (sign, text) = text.strip_prefix(b"-").map_or((1, text), |rest| (-1, rest));
    let (radix, mut rest) = match text {
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        [b'0', b'b' | b'B', rest @ ..] => (2, rest),
        [b'0', b'o', rest @ ..] => (8, rest),
        [b'0', ..] => (8, text),
        [b'1'..=b'9', ..] => (10, text),
        _ => return None,
    };
    let digit = |text: &[u8]| char::from(*text.first()?).to_digit(radix);
    digit(rest)?;
    let mut value = 0u64;
    while let Some(next) = digit(rest) {
        value = value.checked_mul(radix.into())?.checked_add(next.into())?;
        rest = match &rest[1..] {
            [b'_' | b'\'', after @ ..] if digit(after).is_some() => after,
            after => after,
        };
    }
    let (suffix, rest) = rest.split_at(rest.iter().take_while(|&&it| is_in_word(it)).count());
    // As in 1u, 1UL, 1_u8, 1i8 and 1uy. Any other letter makes it a float or a name.
    let is_integer = suffix
        .first()
        .is_none_or(|first| b"_uUlLiy".contains(first));
    (is_integer && !rest.starts_with(b".")).then_some((sign * i128::from(value), rest))
}

/// An integer in a cast: `(byte) 200`, `byte(200)` or `std::byte{200}`.
fn cast_integer(text: &[u8]) -> Option<(i128, &[u8])> {
    if let Some(cast) = text.strip_prefix(b"(") {
        let operand = after_type(cast, b" ")?.strip_prefix(b")")?;
        return integer(operand.trim_ascii_start());
    }
    let in_brackets = match after_type(text, b":")? {
        [b'<', argument @ ..] => after_type(argument, b": ")?.strip_prefix(b">")?,
        other => other,
    };
    let [b'(' | b'{', operand @ ..] = in_brackets else {
        return None;
    };
    match integer(operand)? {
        (value, [b')' | b'}', rest @ ..]) => Some((value, rest)),
        _ => None,
    }
}

/// The text after a name, in which the characters of `joints` may stand too.
fn after_type<'a>(text: &'a [u8], joints: &[u8]) -> Option<&'a [u8]> {
    let name = text.iter().take(LONGEST_CAST);
    let length = name.take_while(|&&it| is_in_word(it) || joints.contains(&it));
    (text.first()?.is_ascii_alphabetic()).then(|| &text[length.count()..])
}
