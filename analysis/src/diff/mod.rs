//! What changed between two shaders, and whether it matters.
//!
//! ```
//! use dxil_analysis::diff::{Options, Verdict, diff};
//!
//! let plain = std::fs::read("../fixtures/forms/decal.dxil")?;
//! let debug = std::fs::read("../fixtures/forms/decal-debug.dxil")?;
//! assert_eq!(diff(&plain, &debug, &Options::default())?.verdict, Verdict::Same);
//!
//! let rooted = std::fs::read("../fixtures/forms/decal-rooted.dxil")?;
//! let found = diff(&plain, &rooted, &Options::default())?;
//! assert_eq!(found.verdict, Verdict::Interface);
//! assert_eq!(found.changes[0].to_string(), "root signature: added");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod behaviour;
mod code;
mod interface;
mod listing;
mod pairing;
mod pairs;
mod parts;
mod report;
mod restated;

pub use behaviour::{Behaviour, BehaviourVerdict, Difference, Runs};
pub use report::{Action, Change, Diff, Figure, Hunk, Line, Source, Span, Verdict};

use dxil_base::{Error, Result};
use dxil_container::input::{Lookalike, Refusal, ShaderFile};
use dxil_shader::{ModulePart, Program, Shader, reflect::Reflection};
use pairing::Pairing;
use std::fmt;

/// What counts as the interface, and how much of a difference to spell out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The unchanged lines around each changed one. With `None` there are no hunks, which is
    /// quicker.
    pub context: Option<usize>,
    /// Whether a change in the required features is only listed.
    pub ignore_features: bool,
    /// Whether a change of shader model is only listed.
    pub ignore_shader_model: bool,
    /// Whether a renamed resource or field is a change to the interface.
    pub names: bool,
    /// Whether to work out if the two shaders behave alike.
    pub behaviour: bool,
    /// Whether a difference in behaviour comes with a pipeline file that shows it.
    pub witness: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            context: Some(3),
            ignore_features: false,
            ignore_shader_model: false,
            names: false,
            behaviour: false,
            witness: false,
        }
    }
}

/// One of the two files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::exhaustive_enums, reason = "there are two files")]
pub enum Side {
    /// The first.
    Old,
    /// The second.
    New,
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Old => "old",
            Self::New => "new",
        })
    }
}

/// A file that cannot be compared.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// Which file.
    pub side: Side,
    /// What is wrong with it.
    pub error: Error,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} side: {}", self.side, self.error)
    }
}

impl std::error::Error for Failure {}

const SIDES: [Side; 2] = [Side::Old, Side::New];

/// Does something to the old side and then to the new, which are 0 and 1 throughout.
fn each_side<T>(mut work: impl FnMut(usize) -> Result<T>) -> Result<[T; 2], Failure> {
    let mut on = |index| {
        let side = SIDES[index];
        work(index).map_err(|error| Failure { side, error })
    };
    Ok([on(0)?, on(1)?])
}

/// Compares two files. Each is a shader in any form, or a listing saved from DXC; if either is a
/// listing, the two are compared as listings.
///
/// Shaders that are the same bytes are identical without being decoded.
pub fn diff(old: &[u8], new: &[u8], options: &Options) -> Result<Diff, Failure> {
    let bytes = [old, new];
    let files = each_side(|side| match ShaderFile::recognize(bytes[side]) {
        Ok(file) => Ok(Some(file)),
        Err(Refusal::NotAShader(Lookalike::Listing)) => Ok(None),
        Err(refusal) => Err(refusal.into()),
    })?;
    let compared = match &files {
        [Some(old), Some(new)] => compare_shaders([old, new], options),
        _ => compare_listings(&files, bytes, options),
    };
    compared.map_err(|Failure { side, error }| {
        let error = match &files[side as usize] {
            Some(file) => file.locate(error),
            None => error,
        };
        Failure { side, error }
    })
}

/// What is known of one side.
#[derive(Clone, Copy)]
struct Subject<'a> {
    reflection: &'a Reflection,
    /// The code that runs.
    program: Option<&'a Program>,
    /// Unless it is a listing.
    shader: Option<&'a Shader<'a>>,
}

fn compare_shaders(files: [&ShaderFile<'_>; 2], options: &Options) -> Result<Diff, Failure> {
    let shaders = each_side(|side| files[side].input().map(Shader::new))?;
    if files[0].bytes() == files[1].bytes() {
        return Ok(Diff::default());
    }
    let programs = each_side(|side| {
        let shader = &shaders[side];
        let has_code = shader.has(ModulePart::Program) || shader.has(ModulePart::Debug);
        has_code.then(|| shader.program()).transpose()
    })?;
    let reflections = each_side(|side| Reflection::without_code(&shaders[side]))?;
    let subjects = [0, 1].map(|side| Subject {
        reflection: &reflections[side],
        program: programs[side],
        shader: Some(&shaders[side]),
    });
    compare(subjects, options, |diff| {
        let inputs = shaders.each_ref().map(Shader::input);
        parts::compare(inputs, &reflections, options, diff)
    })
}

fn compare_listings(
    files: &[Option<ShaderFile<'_>>; 2],
    bytes: [&[u8]; 2],
    options: &Options,
) -> Result<Diff, Failure> {
    let texts = each_side(|side| match &files[side] {
        Some(file) => listing::text_of_shader(&Shader::new(file.input()?)),
        None => Ok(listing::text_of_file(bytes[side])),
    })?;
    let are_both_saved = files.iter().all(Option::is_none);
    if are_both_saved && texts[0] == texts[1] {
        return Ok(Diff::default());
    }
    let listings = each_side(|side| listing::Listing::parse(&texts[side]))?;
    let subjects = listings.each_ref().map(|listing| Subject {
        reflection: &listing.reflection,
        program: Some(&listing.program),
        shader: None,
    });
    let mut diff = compare(subjects, options, |diff| {
        listing::compare_comments(&listings, options, diff);
        Ok(())
    })?;
    let note = "compared as listings, which do not show root signatures";
    diff.notes.push(note.into());
    Ok(diff)
}

/// `compare_rest` adds what the model leaves out, after the interface and before the code.
fn compare(
    subjects: [Subject<'_>; 2],
    options: &Options,
    compare_rest: impl FnOnce(&mut Diff) -> Result<(), Failure>,
) -> Result<Diff, Failure> {
    let mut diff = Diff {
        verdict: Verdict::Same,
        ..Diff::default()
    };
    let mut pairing = Pairing::new(subjects);
    let mut code = None;
    if let [Some(old), Some(new)] = subjects.map(|it| it.program) {
        let mut translated = code::Code::new([old, new], &pairing)?;
        if translated.is_changed()
            && let Some(by_id) = pairing.by_id(subjects)
        {
            translated = code::Code::new([old, new], &by_id)?;
            pairing = by_id;
        }
        code = Some(translated);
    }
    interface::compare(
        subjects.map(|it| it.reflection),
        &pairing,
        options,
        &mut diff,
    );
    compare_rest(&mut diff)?;
    match subjects.map(|it| it.program) {
        [Some(old), Some(new)] => {
            if let Some(code) = &code {
                code::compare(subjects, [old, new], code, options, &mut diff)?;
            }
            if options.behaviour {
                diff.behaviour = Some(behaviour::compare(subjects, [old, new], &pairing, options));
            }
        }
        [None, None] => diff.notes.push("neither file holds code".into()),
        programs => diff.compare(
            Verdict::Code,
            "code",
            programs.map(|it| it.map(|_| String::new())),
        ),
    }
    diff.changes.sort_by_key(|change| match change.verdict {
        Verdict::Interface => 0,
        Verdict::Code => 2,
        _ => 1,
    });
    Ok(diff)
}
