//! Writes a DXIL shader as HLSL that reads like source and compiles again.
//!
//! ```no_run
//! let bytes = std::fs::read("water.cso")?;
//! let shader = dxil_shader::Shader::parse(&bytes)?;
//! print!("{}", dxil_hlsl::to_string(&shader)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

/// Returns the error for something that HLSL has no words for.
macro_rules! refuse {
    ($($what:tt)+) => {
        return Err(dxil_base::error!("cannot write {} as HLSL", format_args!($($what)+)).of_kind(dxil_base::ErrorKind::Unsupported))
    };
}

mod file;
mod flow;
mod graph;
mod interface;
mod lift;
mod names;
mod reserved;
mod text;
mod types;

use dxil_base::Result;
use dxil_shader::Shader;

#[doc(hidden)]
pub use reserved::{is_keyword, is_number_type};

/// What to write.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Only the functions of this name, mangled or not, and those that they call.
    pub function: Option<String>,
}

/// Appends the shader as HLSL. The first line is `// dxc FLAGS`, with the flags that compile it.
///
/// It returns what HLSL cannot declare as the shader has it, such as a signature that another
/// compiler packed. The text then has an `#error` for each, so that it can be read but does not
/// compile to another interface unnoticed.
///
/// Code that HLSL has no words for is an error that names it, and `out` stays as it was.
pub fn write(shader: &Shader, options: &Options, out: &mut Vec<u8>) -> Result<Vec<String>> {
    let start = out.len();
    file::write(shader, options, out).inspect_err(|_| out.truncate(start))
}

/// The text that [`write()`] gives for the whole shader.
pub fn to_string(shader: &Shader) -> Result<String> {
    let mut out = Vec::new();
    write(shader, &Options::default(), &mut out)?;
    Ok(String::from_utf8_lossy(&out).into_owned())
}
