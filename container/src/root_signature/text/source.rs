//! Which part of a file is the root signature.

use dxil_base::{Result, bail, error};
use rustc_hash::FxHashSet;

use super::{
    macros::{Expansion, File, Token},
    meaning::starts_with_clause,
    shortened,
};
use crate::root_signature::RootSignatureVersion;

/// Names of macros that a message lists.
const NAMES_SHOWN: usize = 8;

pub(super) struct Chosen {
    pub expansion: Expansion,
    /// The version that a comment gives for its macro.
    pub version: Option<RootSignatureVersion>,
}

/// The macro `name`. Without one: what the attributes say; or the whole text, if it is bare; or the
/// one macro that looks like a root signature and that no other uses.
pub(super) fn choose(text: &str, name: Option<&str>) -> Result<Chosen> {
    let mut file = File::read(text);
    let tokens = match name {
        Some(name) => {
            let missing = || error!("it has no #define {}", shortened(name));
            vec![file.macros.get(name).ok_or_else(missing)?.name]
        }
        None => only_candidate(&file)?,
    };
    Ok(Chosen {
        expansion: file.expand(&tokens)?,
        version: match tokens[..] {
            [name] => commented_version(text, name.text),
            _ => None,
        },
    })
}

fn only_candidate<'a>(file: &File<'a>) -> Result<Vec<Token<'a>>> {
    let mut candidates = attributes(&file.code);
    if candidates.is_empty() && is_bare(file) {
        candidates.push(file.code.clone());
    }
    if candidates.is_empty() {
        candidates = outermost_macros(file);
    }
    if candidates.len() > 1 {
        let lone_names = candidates.iter().filter_map(|tokens| match tokens[..] {
            [name] if !name.is_string() => Some(shortened(name.text)),
            _ => None,
        });
        let names: Vec<_> = lone_names.take(NAMES_SHOWN).collect();
        let choice = match names.is_empty() {
            true => "put the one that is meant in a file or a macro of its own".into(),
            false => format!("name the macro that is meant, such as {}", names.join(", ")),
        };
        bail!("it holds {} root signatures; {choice}", candidates.len());
    }
    let none = || error!("it holds no root signature; an empty one is RootFlags(0)");
    candidates.pop().ok_or_else(none)
}

/// The argument of each `RootSignature(...)`, once for each spelling.
fn attributes<'a>(code: &[Token<'a>]) -> Vec<Vec<Token<'a>>> {
    let pieces = code.split(|token| token.text == "RootSignature").skip(1);
    let arguments = pieces.filter_map(|piece| {
        let (_, rest) = piece.split_first().filter(|(open, _)| open.text == "(")?;
        rest.split(|token| token.text == ")").next()
    });
    let mut seen = FxHashSet::default();
    let spelling = |tokens: &[Token<'a>]| tokens.iter().map(|it| it.text).collect::<Vec<_>>();
    let distinct = arguments.filter(|tokens| seen.insert(spelling(tokens)));
    distinct.map(<[_]>::to_vec).collect()
}

/// Without macros, the text is meant as a root signature however wrong it is.
fn is_bare(file: &File) -> bool {
    let starts_one = |first: &Token| first.is_string() || starts_with_clause(first.text);
    (file.code.first()).is_some_and(|first| file.macros.is_empty() || starts_one(first))
}

/// The names of the macros that no other uses, and that look most like a root signature.
fn outermost_macros<'a>(file: &File<'a>) -> Vec<Vec<Token<'a>>> {
    let bodies = file.macros.values().flat_map(|definition| &definition.body);
    let used: FxHashSet<&str> = bodies.map(|token| token.text).collect();
    let (mut likely, mut with_strings) = (Vec::new(), Vec::new());
    for definition in file.macros.values() {
        if definition.takes_arguments || used.contains(definition.name.text) {
            continue;
        }
        if first_token(file, &definition.body).is_some_and(|it| starts_with_clause(it.text)) {
            likely.push(definition.name);
        } else if definition.body.iter().any(Token::is_string) {
            with_strings.push(definition.name);
        }
    }
    let mut names = if likely.is_empty() {
        with_strings
    } else {
        likely
    };
    names.sort_by_key(|name| name.at);
    names.into_iter().map(|name| vec![name]).collect()
}

/// What a macro's body starts with, as far as a few macros inside one another tell.
fn first_token<'a>(file: &File<'a>, body: &[Token<'a>]) -> Option<Token<'a>> {
    const DEPTH: usize = 16;
    let inner = |token: &Token| file.macros.get(token.text)?.body.first().copied();
    let chain = std::iter::successors(body.first().copied(), inner);
    chain.take(DEPTH).last()
}

/// The version in a comment such as `// dxc -T rootsig_1_0 -E NAME`.
fn commented_version(text: &str, name: &str) -> Option<RootSignatureVersion> {
    text.split(['\n', '\r']).find_map(|line| {
        let words: Vec<_> = line.split_whitespace().take(7).collect();
        let ["//", "dxc" | "clang-dxc", "-T", target, "-E", entry] = words[..] else {
            return None;
        };
        let version = target.strip_prefix("rootsig_").filter(|_| entry == name)?;
        RootSignatureVersion::from_name(&version.replace('_', "."))
    })
}
