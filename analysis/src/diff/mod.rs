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
mod compare;
mod figures;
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
use dxil_shader::{Program, Shader, reflect::Reflection};
use std::{borrow::Cow, fmt};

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
    /// Whether hunks are of decompiled HLSL, where both sides can be written so.
    pub hlsl: bool,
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
            hlsl: false,
        }
    }
}

impl Options {
    fn verdict_on_names(&self) -> Verdict {
        match self.names {
            true => Verdict::Interface,
            false => Verdict::Same,
        }
    }
}

/// Something that can be compared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum File<'a> {
    /// A shader, which may have its PDB attached.
    Shader(ShaderFile<'a>),
    /// The text that `dxc -Fc` or `dxil-dump` writes.
    Listing(&'a [u8]),
    /// A shader that is no DXIL, such as SPIR-V. It is compared as bytes, and any change counts as
    /// one to the interface.
    Opaque(Lookalike, Cow<'a, [u8]>),
}

impl<'a> File<'a> {
    /// A shader in any form, or a listing.
    pub fn recognize(bytes: &'a [u8]) -> Result<Self> {
        match ShaderFile::recognize(bytes) {
            Ok(file) => Ok(Self::Shader(file)),
            Err(Refusal::NotAShader(Lookalike::Listing)) => Ok(Self::Listing(bytes)),
            Err(refusal) => Err(refusal.into()),
        }
    }

    /// The bytes that are compared.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Shader(file) => file.bytes(),
            Self::Listing(bytes) => bytes,
            Self::Opaque(_, bytes) => bytes,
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
    let files = each_side(|side| File::recognize([old, new][side]))?;
    diff_files(&files[0], &files[1], options)
}

/// As [`diff`], for files that have been recognised.
pub fn diff_files(old: &File<'_>, new: &File<'_>, options: &Options) -> Result<Diff, Failure> {
    compare::files([old, new], options).map_err(|Failure { side, error }| {
        let error = match [old, new][side as usize] {
            File::Shader(file) => file.locate(error),
            _ => error,
        };
        Failure { side, error }
    })
}

/// A number that shaders share if they are [`Verdict::Same`], and seldom otherwise. It narrows a
/// search for duplicates to the pairs worth a [`diff`]. It may change in any release.
pub fn fingerprint(file: &ShaderFile<'_>) -> Result<u64> {
    let fingerprint = file
        .input()
        .and_then(|input| code::fingerprint(&Shader::new(input)));
    fingerprint.map_err(|error| file.locate(error))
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
