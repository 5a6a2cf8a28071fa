//! Reading a root signature from HLSL text.
//!
//! `source` finds it among a file's macros and attributes, `syntax` splits it into clauses, and
//! `meaning` makes records of those.

mod macros;
mod meaning;
mod source;
mod syntax;

use dxil_base::{Error, Result, limits::ROOT_SIGNATURE_TEXT};

use super::{RootSignature, RootSignatureVersion};

/// What [`RootSignature::from_hlsl`] cannot always tell from the text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HlslOptions {
    /// The macro that holds the root signature, in a file that has several.
    pub name: Option<String>,
    /// The version to write. Otherwise it is the one in the comment that
    /// [`write_hlsl`](RootSignature::write_hlsl) puts above a macro; or else 1.1, as with DXC, or
    /// 1.2 if a static sampler has flags.
    pub version: Option<RootSignatureVersion>,
}

impl RootSignature {
    /// Reads the language of HLSL's `RootSignature` attribute: bare, in quotes, in an attribute or
    /// as a `#define`, which may use other macros. An error gives the line and column.
    ///
    /// Only the grammar is checked. Ranges that overlap are for a validator to find.
    ///
    /// ```
    /// use dxil_container::root_signature::{HlslOptions, RootSignature};
    ///
    /// let read = |text: &str| RootSignature::from_hlsl(text.as_bytes(), &HlslOptions::default());
    /// let signature = read("CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 4))")?;
    /// assert_eq!(signature.to_bytes()?.len(), 92);
    ///
    /// let fault = read("CBV(t0)").unwrap_err();
    /// assert_eq!(fault.to_string(), "line 1, column 5: expected a register such as b0, found t0");
    /// # Ok::<(), dxil_container::Error>(())
    /// ```
    pub fn from_hlsl(file: &[u8], options: &HlslOptions) -> Result<Self> {
        ROOT_SIGNATURE_TEXT.check(file.len())?;
        let (file, ..) = encoding_rs::UTF_8.decode(file);
        let chosen = source::choose(&file, options.name.as_deref())?;
        let version = options.version.or(chosen.version);
        let clauses = syntax::clauses(&chosen.expansion.text);
        let signature = clauses.and_then(|clauses| meaning::signature(clauses, version));
        signature.map_err(|fault| error_at(&file, chosen.expansion.origin(fault.at), fault.message))
    }
}

/// What is wrong at an offset in the text that the macros expand to.
struct Fault {
    at: usize,
    message: String,
}

fn error_at(file: &str, at: usize, message: impl Into<String>) -> Error {
    let before = &file[..file.floor_char_boundary(at)];
    let line_start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let column = before[line_start..].chars().count() + 1;
    Error::new(message).within(format_args!("line {}, column {column}", line_of(file, at)))
}

fn line_of(file: &str, at: usize) -> usize {
    let before = &file[..file.floor_char_boundary(at)];
    before.matches(['\n', '\r']).count() - before.matches("\r\n").count() + 1
}

/// A word of the user's, short enough for a message.
fn shortened(word: &str) -> String {
    const LONGEST: usize = 80;
    let shown = word[..word.floor_char_boundary(LONGEST)].escape_debug();
    format!("{shown}{}", if word.len() > LONGEST { "..." } else { "" })
}
