//! The command line.

use std::path::PathBuf;

use clap::{ArgGroup, Parser, ValueEnum};
use dxil_analysis::diff::{BehaviourVerdict, Diff, Options, Verdict};
use dxil_tools::{Common, Inputs, Pdbs};

use crate::growth::Budget;

const DEFAULT_CONTEXT: usize = 3;

const EXAMPLES: &str = "\
Verdicts:
  identical   the same bytes
  same        only names, numbering, debug information, hashes and the like differ
  code        instructions differ, and the application can bind the shader as before
  interface   bindings, layouts, signatures, the root signature or requirements differ

With --behaviour, also:
  equivalent  proved to give the same results, up to the float rewrites that `fast` allows
  agrees      not proved, and no generated input told the two apart
  differs     an input gives other results, by more than rounding explains
  unknown     neither proved nor run

Examples:
  dxil-diff old.cso new.cso                       what changed, and whether it matters
  dxil-diff water.asm water.cso                   against a listing saved from dxc -Fc
  dxil-diff --summary before after                two builds, one line for each file
  dxil-diff --fail-on interface --json old new    a gate that lets changes to the code pass
  dxil-diff --fail-on behaviour --witness w a b   after a compiler upgrade: what really changed
  dxil-diff --max-growth instructions=5 old new   a gate on cost as well
  dxil-diff --html before after > report.html     one page for reviewers
  dxil-diff --duplicates build                    permutations that compiled to the same shader

Exit status: 0 if every change is below --fail-on and --max-growth, 1 if one is not, 2 if a file
cannot be read or no shader is found.";

/// Say what changed between two compiled Direct3D 12 shaders, and whether it matters
#[derive(Parser)]
#[command(name = "dxil-diff", after_help = EXAMPLES)]
#[command(group = ArgGroup::new("format").args(["json", "markdown", "html"]))]
pub struct Arguments {
    /// A shader in any form, a listing, a directory of them, or - for stdin
    #[arg(required_unless_present = "duplicates")]
    pub old: Option<PathBuf>,

    /// What to compare it with
    #[arg(required_unless_present = "duplicates")]
    pub new: Option<PathBuf>,

    /// Compare nothing else, and list the groups of shaders in DIR that are the same
    #[arg(long, value_name = "DIR", conflicts_with_all = [
        "old", "new", "fail_on", "max_growth", "ignore", "behaviour", "witness", "markdown", "html",
        "shard", "hlsl",
    ])]
    pub duplicates: Option<PathBuf>,

    /// The least change that exits 1; an added or removed file counts as interface
    #[arg(long, value_name = "CHANGE", default_value = "code")]
    pub fail_on: Threshold,

    /// Exit 1 if a figure of dxil-dump --stats grows by more in any shader; can be repeated
    #[arg(long, value_name = "FIGURE=PERCENT", value_delimiter = ',')]
    pub max_growth: Vec<Budget>,

    /// Changes that are listed, and do not make the verdict interface
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    ignore: Vec<Ignorable>,

    /// Count a renamed resource or field as interface, for engines that bind by name
    #[arg(long)]
    names: bool,

    /// Also say whether the two give the same results, by proof or by running both
    #[arg(long, visible_alias = "behavior")]
    behaviour: bool,

    /// For each shader that differs, write a file for dxil-run that shows it; implies --behaviour
    #[arg(long, value_name = "DIR")]
    pub witness: Option<PathBuf>,

    /// Lines of context around changed code [default: 3]
    #[arg(short = 'U', long, value_name = "N", help_heading = "Output")]
    unified: Option<usize>,

    /// Show changed code as decompiled HLSL
    #[arg(long, help_heading = "Output")]
    hlsl: bool,

    /// Print only one line for each file; in the other formats, leave out the lines of code
    #[arg(long, help_heading = "Output")]
    pub summary: bool,

    /// Print one line of JSON for each pair of files
    #[arg(long, help_heading = "Output")]
    pub json: bool,

    /// Print a report for a pull request's comment
    #[arg(long, help_heading = "Output")]
    markdown: bool,

    /// Print one self-contained page, with the code side by side
    #[arg(long, help_heading = "Output")]
    html: bool,

    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    pdbs: Pdbs,

    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Html,
}

impl Arguments {
    pub fn format(&self) -> Format {
        match self {
            Self { json: true, .. } => Format::Json,
            Self { markdown: true, .. } => Format::Markdown,
            Self { html: true, .. } => Format::Html,
            _ => Format::Text,
        }
    }

    fn asks_behaviour(&self) -> bool {
        self.behaviour || self.witness.is_some() || self.fail_on == Threshold::Behaviour
    }

    /// Whether a directory's report leaves out the code, and the shaders that behave as before.
    /// After a compiler upgrade, those would bury the few that matter.
    pub fn is_brief(&self) -> bool {
        self.asks_behaviour()
            && self.format() == Format::Text
            && self.unified.is_none()
            && !self.hlsl
    }

    pub fn options(&self, is_directory: bool) -> Options {
        let shows_code = !(self.summary || is_directory && self.is_brief());
        let mut options = Options::default();
        options.context = shows_code.then_some(self.unified.unwrap_or(DEFAULT_CONTEXT));
        options.ignore_features = self.ignore.contains(&Ignorable::Features);
        options.ignore_shader_model = self.ignore.contains(&Ignorable::ShaderModel);
        options.hlsl = self.hlsl;
        options.names = self.names;
        options.behaviour = self.asks_behaviour();
        options.witness = self.witness.is_some();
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Threshold {
    /// Anything but identical
    Bytes,
    /// A change to the code or the interface
    Code,
    /// A change to the interface, or behaviour that differs or is unknown; implies --behaviour
    #[value(alias = "behavior")]
    Behaviour,
    /// A change to the interface
    Interface,
}

impl Threshold {
    pub fn is_reached_by(self, diff: &Diff) -> bool {
        match self {
            Self::Bytes => diff.verdict >= Verdict::Same,
            Self::Code => diff.verdict >= Verdict::Code,
            Self::Behaviour => diff.verdict >= Verdict::Interface || !behaves_as_before(diff),
            Self::Interface => diff.verdict >= Verdict::Interface,
        }
    }
}

/// Whether the two were proved or seen to give the same results.
pub fn behaves_as_before(diff: &Diff) -> bool {
    let verdict = diff.behaviour.as_ref().map(|behaviour| behaviour.verdict);
    matches!(
        verdict,
        Some(BehaviourVerdict::Equivalent | BehaviourVerdict::Agrees)
    )
}
