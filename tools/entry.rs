//! One thing to work on: a file, or a shader inside one.

use std::{
    borrow::Cow,
    ffi::OsString,
    fmt::Debug,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use dxil_base::text::printable;
use dxil_container::input::ShaderFile;

use crate::Report;

/// A file to work on, or one of the shaders in it.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What it is called, as the user would write it: a path, `FILE:ARRAY`, `FILE@OFFSET`, or `-`
    /// for standard input.
    pub path: PathBuf,
    /// How far below a directory argument it was found; 0 for an argument.
    pub(crate) depth: usize,
    /// The size of a regular file, where the walk happened to learn it.
    pub(crate) size: Option<u64>,
    /// Whether `--include` chose it.
    pub(crate) is_included: bool,
    pub(crate) member: Option<Box<Member>>,
    /// The bytes of a pipe, which `--scan` had to read and nobody can read again.
    pub(crate) held: Option<Arc<Vec<u8>>>,
    pub(crate) opening: Opening,
}

/// What the command line says about opening a shader.
#[derive(Clone, Debug, Default)]
pub(crate) struct Opening {
    pub is_scanned: bool,
    pub takes_legacy: bool,
    pub pdbs: Option<Arc<dyn PdbSource>>,
}

/// Where the PDBs of stripped shaders come from.
pub(crate) trait PdbSource: Debug + Send + Sync {
    /// Attaches a shader's PDB, or says why it has none.
    fn attach(&self, entry: &Entry, file: &mut ShaderFile, report: &mut Report);
}

/// A shader inside a file.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub file: PathBuf,
    pub place: Place,
    /// Whether a search found it, or the user named it.
    pub was_found: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Place {
    Array(String),
    /// Where the user says that a container starts.
    Offset(u64),
    /// Where `--scan` found one.
    Range(Range<u64>),
}

impl Entry {
    /// A file that was named outright. Unless a file has the very name, `FILE:ARRAY` and
    /// `FILE@OFFSET` name a shader inside one.
    pub fn named(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self {
            member: Member::named(&path).map(Box::new),
            ..Self::at_depth(path, 0)
        }
    }

    pub(crate) fn at_depth(path: PathBuf, depth: usize) -> Self {
        Self {
            path,
            depth,
            size: None,
            is_included: false,
            member: None,
            held: None,
            opening: Opening::default(),
        }
    }

    /// The shader that a search has found at `place` in this file.
    pub(crate) fn inside(&self, place: Place) -> Self {
        let mut path = OsString::from(&self.path);
        path.push(match &place {
            Place::Array(name) => format!(":{name}"),
            Place::Offset(start) | Place::Range(Range { start, .. }) => format!("@{start}"),
        });
        let member = Member {
            file: self.path.clone(),
            place,
            was_found: true,
        };
        Self {
            path: path.into(),
            size: None,
            is_included: false,
            member: Some(Box::new(member)),
            ..self.clone()
        }
    }

    /// Whether it was named outright, and not found in a directory or among a file's shaders.
    pub fn is_named(&self) -> bool {
        self.depth == 0 && !self.member.as_ref().is_some_and(|it| it.was_found)
    }

    /// Whether it is an error if this is no shader.
    pub fn must_be_shader(&self) -> bool {
        self.is_named() || self.is_included
    }

    /// Whether it stands for standard input.
    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// The file that it is, or is in.
    pub fn file(&self) -> &Path {
        self.member.as_ref().map_or(&self.path, |it| &it.file)
    }

    /// Whether it is a shader inside a file: `FILE:ARRAY` or `FILE@OFFSET`.
    pub fn is_member(&self) -> bool {
        self.member.is_some()
    }

    /// The `ARRAY` of `FILE:ARRAY`.
    pub fn array(&self) -> Option<&str> {
        match &self.member.as_ref()?.place {
            Place::Array(name) => Some(name),
            _ => None,
        }
    }

    /// The `OFFSET` of `FILE@OFFSET`.
    pub fn offset(&self) -> Option<u64> {
        match self.member.as_ref()?.place {
            Place::Offset(start) | Place::Range(Range { start, .. }) => Some(start),
            Place::Array(_) => None,
        }
    }

    /// The directory that [`relative`](Self::relative) starts from.
    pub fn root(&self) -> &Path {
        let root = self.path.ancestors().nth(self.depth.max(1));
        root.unwrap_or(Path::new(""))
    }

    /// The path below the directory argument, or the name of a file that was named outright.
    pub fn relative(&self) -> &Path {
        self.path.strip_prefix(self.root()).unwrap_or(&self.path)
    }

    /// The path as one line of text.
    pub fn name(&self) -> Cow<'_, str> {
        printable(self.path.as_os_str().as_encoded_bytes())
    }
}

impl Member {
    fn named(path: &Path) -> Option<Self> {
        memchr::memchr2(b':', b'@', path.as_os_str().as_encoded_bytes())?;
        let text = path.to_str()?;
        let is_plain = |name: &str| {
            (name.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b"_@.".contains(&byte))
        };
        let array = text.rsplit_once(':').filter(|(_, name)| is_plain(name));
        let array = array.map(|(file, name)| (file, Place::Array(name.into())));
        let offset = text.rsplit_once('@').and_then(|(file, offset)| {
            let hex = offset.strip_prefix("0x");
            let offset = hex.map_or_else(|| offset.parse(), |it| u64::from_str_radix(it, 16));
            Some((file, Place::Offset(offset.ok()?)))
        });
        let mut readings = array.into_iter().chain(offset);
        let (file, place) = readings.find(|(file, _)| Path::new(file).is_file())?;
        (!path.exists()).then(|| Self {
            file: file.into(),
            place,
            was_found: false,
        })
    }
}
