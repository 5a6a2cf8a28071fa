//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use dxil_tools::{Common, Inputs, Pdbs};

const EXAMPLES: &str = "\
Examples:
  dxil-validate build/shaders                      every shader in a directory
  dxil-validate --rules dxv water.cso              only the verdict that dxv gives
  dxil-validate --pipeline vs.cso ps.cso root.bin  stages and a root signature, against each other
  dxil-validate --policy team.toml build           a team's own limits too
  dxil-validate --pipelines pipelines.toml build   many pipelines too, in one run
  dxil-validate --write-baseline known.txt build   accept today's findings ...
  dxil-validate --baseline known.txt build         ... and fail only on new ones
  dxil-validate --sarif build > shaders.sarif      findings for code scanning
  dxil-validate --explain SM.RESOURCERANGEOVERLAP  what a rule asks

Exit status: 0 if every shader is valid, 1 if one is invalid or damaged, 2 if a file cannot be
read, a policy, baseline or list of pipelines is wrong, or no shader is found.";

/// Check compiled Direct3D 12 shaders: DXC's rules, the digest, whole pipelines and a team's limits
#[derive(Parser)]
#[command(name = "dxil-validate", after_help = EXAMPLES)]
pub struct Arguments {
    /// Shaders in any form, root signatures, directories, or - for stdin
    #[arg(value_name = "PATH")]
    #[arg(required_unless_present_any = ["files_from", "pipelines", "list_rules", "explain"])]
    pub paths: Vec<PathBuf>,

    /// Which rules to check
    #[arg(long, value_name = "SET", default_value = "all")]
    pub rules: Rules,

    /// Make it an error if a validator has not signed a shader
    #[arg(long)]
    pub require_signed: bool,

    /// Check the files against each other too, as the stages and root signature of one pipeline
    #[arg(long, conflicts_with = "shard")]
    pub pipeline: bool,

    /// Check each pipeline that a file lists, and each of their files once
    #[arg(long, value_name = "FILE.toml", conflicts_with_all = ["pipeline", "shard"])]
    pub pipelines: Option<PathBuf>,

    /// Let the findings that a file lists pass, and fail only on new ones
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,

    /// Write every finding to a file for --baseline, and exit 0
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "shard", "json", "sarif", "junit"])]
    pub write_baseline: Option<PathBuf>,

    /// Hold each shader to a team's own limits too
    #[arg(long, value_name = "FILE.toml")]
    pub policy: Option<PathBuf>,

    /// Print one line of JSON for each file
    #[arg(long, help_heading = "Output")]
    pub json: bool,

    /// Print one SARIF 2.1.0 log of all the findings
    #[arg(long, help_heading = "Output", conflicts_with = "json")]
    pub sarif: bool,

    /// Print one JUnit XML report, with a test for each file and each pipeline
    #[arg(long, help_heading = "Output", conflicts_with_all = ["json", "sarif"])]
    pub junit: bool,

    /// List the rules, and say which are checked
    #[arg(long, help_heading = "Output", conflicts_with_all = ["paths", "pipelines", "sarif", "junit", "explain"])]
    pub list_rules: bool,

    /// Say what a rule asks
    #[arg(long, help_heading = "Output", value_name = "RULE")]
    #[arg(conflicts_with_all = ["paths", "pipelines", "sarif", "junit"])]
    pub explain: Option<String>,

    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    pdbs: Pdbs,

    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Rules {
    /// DXC's rules and our own
    All,
    /// Only DXC's rules, for the verdict that dxv gives
    Dxv,
}
