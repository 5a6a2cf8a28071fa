//! C++ and Rust structs with the layouts of shaders' buffers, and assertions that hold them to it.
//!
//! ```
//! use dxil_shader::structs::{Language, Options, Structs};
//! use dxil_shader::{Shader, reflect::Reflection};
//!
//! # std::env::set_current_dir("../fixtures/forms")?;
//! let bytes = std::fs::read("decal.dxil")?;
//! let mut structs = Structs::new(Options::new(Language::Rust))?;
//! structs.add("decal.dxil", &Reflection::without_code(&Shader::parse(&bytes)?)?)?;
//! assert!(structs.to_source()?.contains("pub scrollSpeed: [f32; 2],"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod collect;
mod cpp;
mod identifiers;
mod model;
mod options;
mod rust;
mod source;

use dxil_base::Result;

pub use self::options::{Language, Options};
use self::{collect::Collection, source::Source};
use crate::reflect::Reflection;

/// The structs and bindings of any number of shaders. A struct that they share is held once.
#[derive(Debug)]
pub struct Structs {
    options: Options,
    collection: Collection,
}

impl Structs {
    /// No shader yet. It refuses a namespace or a type that would not be code.
    pub fn new(options: Options) -> Result<Self> {
        options.check()?;
        Ok(Self {
            options,
            collection: Collection::default(),
        })
    }

    /// Adds a shader. `file` names it in errors, and its stem names the shader's constants.
    ///
    /// It is an error if a buffer's layout was stripped, or if an earlier shader lays a struct of
    /// the same name out in another way.
    pub fn add(&mut self, file: &str, reflection: &Reflection) -> Result<()> {
        self.collection.add(file, reflection, &self.options.types)
    }

    /// A C++17 header, or Rust items for `include!` or a module.
    pub fn to_source(&self) -> Result<String> {
        let source = Source::new(&self.collection, &self.options);
        match self.options.language {
            Language::Cpp => cpp::write(&source),
            Language::Rust => rust::write(&source),
        }
    }
}
