//! Assembling a listing or bare bitcode into a container that is signed only if it is valid.
//!
//! ```
//! use dxil_analysis::assemble::{Options, assemble};
//!
//! # std::env::set_current_dir("../fixtures/forms")?;
//! let (listing, original) = (std::fs::read("decal.listing")?, std::fs::read("decal.dxil")?);
//! let mut options = Options::default();
//! options.like = Some(&original);
//! let assembly = assemble(&listing, &options)?;
//! assert!(assembly.report.is_valid() && assembly.bytes.is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use dxil_base::{Context, Error, Result, bail};
use dxil_bitcode::{Layout, Module, SyntaxError};
use dxil_container::Container;
use dxil_container::input::{Form, Input, ShaderFile};
use dxil_shader::{Program, Shader, build::Assembler};

use crate::validate::{self, Report, RuleSet};

/// How to assemble.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The shader that the listing was printed from, in any form. It gives what a listing does not
    /// say: names and layouts, the root signature, subobjects and private data.
    pub like: Option<&'a [u8]>,
    /// Whether an invalid shader is given too, unsigned.
    pub force: bool,
    /// Whether the shader flags in the metadata are made those that the code needs.
    pub update_flags: bool,
}

/// The result of [`assemble`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assembly {
    /// The container: signed if it is valid, and otherwise missing or, with
    /// [`force`](Options::force), unsigned.
    pub bytes: Option<Vec<u8>>,
    /// What validation found in it, by `dxv`'s rules.
    pub report: Report,
    /// What the result has lost, or has out of date.
    pub warnings: Vec<String>,
}

/// Assembles what `dxil-dump` or `dxc -Fc` prints, however it was saved, or bare bitcode.
///
/// A fault in the text is an error that gives the line and column, and shows the line. An invalid shader is none: see
/// [`Assembly::report`].
pub fn assemble(source: &[u8], options: &Options) -> Result<Assembly> {
    let file = options.like.map(ShaderFile::recognize).transpose();
    let file = file.map_err(Error::from).within(|| "the original")?;
    let original = file
        .as_ref()
        .map(|file| file.input().map(Shader::new))
        .transpose();
    assemble_like(
        source,
        original.within(|| "the original")?.as_ref(),
        options,
    )
}

/// As [`assemble`], with an original that is already open, in place of [`Options::like`].
#[doc(hidden)]
pub fn assemble_like(
    source: &[u8],
    original: Option<&Shader>,
    options: &Options,
) -> Result<Assembly> {
    let (module, layout, comments) = read(source)?;
    let program = Program::new(module);
    let mut warnings = match original {
        None => comments.losses(&program),
        Some(_) => Vec::new(),
    };
    let mut assembler = Assembler::new().encoding(&layout);
    if let Some(original) = original {
        assembler = assembler.like(original);
    }
    if options.update_flags {
        assembler = assembler.update_flags();
    }
    let assembled = assembler.assemble(program.into_module())?;
    warnings.extend(assembled.warnings);

    let as_dxv = validate::Options {
        rules: RuleSet::Dxv,
        ..Default::default()
    };
    let mut report = validate::validate(&assembled.bytes, &as_dxv);
    // The notes are on a digest that is not given out.
    report.notes.clear();
    let bytes = match (report.is_valid(), options.force) {
        (true, _) => Some(assembled.bytes),
        (false, true) => Some(unsigned(&assembled.bytes)?),
        (false, false) => None,
    };
    Ok(Assembly {
        bytes,
        report,
        warnings,
    })
}

fn read(source: &[u8]) -> Result<(Module, Layout, Comments)> {
    let Ok(input) = Input::parse(source) else {
        let (text, ..) = encoding_rs::UTF_8.decode(source);
        return Ok((
            Module::assemble(text.as_bytes()).map_err(with_its_line)?,
            Layout::default(),
            Comments::of(&text),
        ));
    };
    let (offset, bitcode) = match (input.bitcode(), input.parts()) {
        (Some(bare), _) => bare,
        (None, [only]) if input.form() == Form::Program => {
            let header = only.program()?;
            (header.bitcode_offset, header.bitcode)
        }
        _ => {
            bail!(Request: "this is {}, and not a listing or bare bitcode; dxil-dump prints its listing",
                input.form()
            )
        }
    };
    let (module, layout) =
        Module::read_with_layout(bitcode).map_err(|fault| fault.shifted(offset))?;
    Ok((module, layout, Comments::default()))
}

/// An error whose message ends in two more lines: the text, and a caret under the fault.
fn with_its_line(fault: SyntaxError) -> Error {
    let shown = fault.to_string();
    let excerpt = shown.split_once('\n').unwrap_or_default().1;
    let place = format!("line {}, column {}", fault.line, fault.column);
    Error::new(format!("{}\n{excerpt}", fault.message)).within(place)
}

/// What a listing's comments show. They are not assembled, so the module must say it too.
#[derive(Default)]
struct Comments {
    has_subobjects: bool,
    has_layouts: bool,
}

impl Comments {
    fn of(listing: &str) -> Self {
        let mut comments = Self::default();
        for line in listing
            .lines()
            .take_while(|line| !line.starts_with("target "))
        {
            comments.has_subobjects |= line.starts_with("; Subobjects:");
            comments.has_layouts |= line.contains("; Offset:");
        }
        comments
    }

    fn losses(&self, program: &Program) -> Vec<String> {
        let lacks_subobjects = program.subobjects().is_ok_and(Vec::is_empty);
        let lacks_layouts = program
            .type_annotations()
            .is_ok_and(|it| it.structs().is_empty());
        let losses = [
            (self.has_subobjects && lacks_subobjects, "subobjects"),
            (self.has_layouts && lacks_layouts, "names and layouts"),
        ];
        let warning = |(_, what)| {
            format!(
                "the {what} in the listing's comments are lost; --like takes them from the original"
            )
        };
        losses
            .into_iter()
            .filter(|(is_lost, _)| *is_lost)
            .map(warning)
            .collect()
    }
}

fn unsigned(signed: &[u8]) -> Result<Vec<u8>> {
    let mut container = Container::parse(signed)?;
    container.digest = [0; 16];
    container.to_bytes()
}
