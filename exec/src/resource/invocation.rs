//! What a shader is run for, and what a vertex or pixel gives back.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use dxil_base::{Error, bail};

/// The name of one row of a signature, such as `TEXCOORD1`. Case makes no difference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Semantic {
    name: String,
    index: u32,
}

impl Semantic {
    /// A name without its index, and the index.
    pub fn new(name: &str, index: u32) -> Self {
        let name = name.to_ascii_uppercase();
        Self { name, index }
    }

    /// Whether the name starts with `SV_`.
    pub fn is_system_value(&self) -> bool {
        self.name.starts_with("SV_")
    }
}

impl fmt::Display for Semantic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.index)
    }
}

impl FromStr for Semantic {
    type Err = Error;

    /// A name with no index has index 0.
    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        match (name, &text[name.len()..]) {
            ("", _) => bail!("{text:?} is no semantic"),
            (_, "") => Ok(Self::new(name, 0)),
            (_, digits) => match digits.parse() {
                Ok(index) => Ok(Self::new(name, index)),
                Err(_) => bail!("the index of {text:?} is too large"),
            },
        }
    }
}

/// One vertex or pixel.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Invocation {
    /// Its inputs, system values included. A double holds any type of a signature exactly.
    pub inputs: BTreeMap<Semantic, [f64; 4]>,
    /// Whether a pixel runs only for its neighbours' derivatives, and writes nothing.
    pub is_helper: bool,
}

/// What a vertex or pixel gave.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Emitted {
    /// Each component that it wrote, from the element's first.
    pub outputs: BTreeMap<Semantic, [Option<f64>; 4]>,
    /// Whether a pixel was discarded.
    pub is_discarded: bool,
}

/// How often a shader is run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Launch {
    /// The groups of a dispatch, in X, Y and Z.
    Groups([u32; 3]),
    /// Vertices, or pixels. Four pixels in a row make a quad: top left, top right, bottom left and
    /// bottom right. Helpers fill a short last quad.
    Invocations(Vec<Invocation>),
}
