//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use dxil_analysis::diff::{Options, Verdict};
use dxil_tools::Common;

const EXAMPLES: &str = "\
Verdicts:
  identical  the same bytes
  same       only names, numbering, debug information, hashes and the like differ
  code       instructions differ, and the application can bind the shader as before
  interface  bindings, layouts, signatures, the root signature or requirements differ

Examples:
  dxil-diff old.cso new.cso                       what changed, and whether it matters
  dxil-diff -U 0 old.cso new.cso                  no context around changed instructions
  dxil-diff water.asm water.cso                   against a listing saved from dxc -Fc
  dxil-diff --summary before after                two builds, one line for each file
  dxil-diff --fail-on interface --json old new    a gate that lets changes to the code pass

Exit status: 0 if every change is below --fail-on, 1 if one is not, 2 if a file cannot be read or
no shader is found.";

/// Say what changed between two compiled Direct3D 12 shaders, and whether it matters
#[derive(Parser)]
#[command(name = "dxil-diff", after_help = EXAMPLES)]
pub struct Arguments {
    /// A shader in any form, a listing, a directory of them, or - for stdin
    #[arg(required = true)]
    pub old: PathBuf,

    /// What to compare it with
    #[arg(required = true)]
    pub new: PathBuf,

    /// The least change that exits 1; an added or removed file counts as interface
    #[arg(long, value_name = "CHANGE", default_value = "code")]
    pub fail_on: Threshold,

    /// Changes that are listed, and do not make the verdict interface
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    ignore: Vec<Ignorable>,

    /// Lines of context around changed code
    #[arg(
        short = 'U',
        long,
        value_name = "N",
        default_value_t = 3,
        help_heading = "Output"
    )]
    pub unified: usize,

    /// Print only one line for each file; with --json, leave out the lines of code
    #[arg(long, help_heading = "Output")]
    pub summary: bool,

    /// Print one line of JSON for each pair of files
    #[arg(long, help_heading = "Output")]
    pub json: bool,

    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.context = (!self.summary).then_some(self.unified);
        options.ignore_features = self.ignore.contains(&Ignorable::Features);
        options.ignore_shader_model = self.ignore.contains(&Ignorable::ShaderModel);
        options
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Ignorable {
    /// The optional features that the device must have
    Features,
    /// The shader model
    ShaderModel,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Threshold {
    /// Anything but identical
    Bytes,
    /// A change to the code or the interface
    Code,
    /// A change to the interface
    Interface,
}

impl Threshold {
    pub fn is_reached_by(self, verdict: Verdict) -> bool {
        verdict
            >= match self {
                Self::Bytes => Verdict::Same,
                Self::Code => Verdict::Code,
                Self::Interface => Verdict::Interface,
            }
    }
}
