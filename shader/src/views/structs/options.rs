//! What the user chooses of the generated code.

use std::collections::BTreeMap;

use dxil_base::{Result, bail};

/// A language that structs are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C++17.
    Cpp,
    /// Rust 1.77 or later, of any edition from 2018.
    Rust,
}

/// How to write structs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The language.
    pub language: Language,
    /// The namespace or module around everything, such as `game::shaders`.
    pub namespace: Option<String>,
    /// The engine's own type for a scalar, vector or matrix, by its name in HLSL: `float3` to
    /// `glm::vec3`. It must have the size of the HLSL type and the alignment of its scalar.
    pub types: BTreeMap<String, String>,
}

impl Options {
    /// No namespace, and arrays for vectors and matrices.
    pub fn new(language: Language) -> Self {
        Self {
            language,
            namespace: None,
            types: BTreeMap::new(),
        }
    }

    /// The parts of the namespace, outermost first.
    pub(super) fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.namespace.iter().flat_map(|path| path.split("::"))
    }

    pub(super) fn check(&self) -> Result<()> {
        if let Some(part) = self.namespaces().find(|part| !is_identifier(part)) {
            bail!(Request: "{part:?} cannot be part of a namespace, which is written as in game::shaders");
        }
        let is_in_type = |letter: char| letter.is_ascii_alphanumeric() || "_:<>, ".contains(letter);
        for (hlsl, own) in &self.types {
            if !is_numeric_type(hlsl) {
                bail!(Request: "{hlsl:?} is no scalar, vector or matrix of HLSL, such as float3 or half4x4");
            }
            if own.trim().is_empty() || !own.chars().all(is_in_type) {
                bail!(Request: "{own:?} is not the name of a type, such as glm::vec3");
            }
        }
        Ok(())
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && (name.chars()).all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

fn is_numeric_type(name: &str) -> bool {
    const SCALARS: &str = "bool int uint half float double int16_t uint16_t int64_t uint64_t \
        min16int min16uint min16float int8_t4_packed uint8_t4_packed";
    let mut shapes = SCALARS
        .split(' ')
        .filter_map(|scalar| name.strip_prefix(scalar));
    shapes.any(|shape| {
        matches!(
            shape.as_bytes(),
            [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4']
        )
    })
}
