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
  dxil-validate --sarif build > shaders.sarif      findings for code scanning
  dxil-validate --explain SM.RESOURCERANGEOVERLAP  what a rule asks

Exit status: 0 if every shader is valid, 1 if one is invalid or damaged, 2 if a file cannot be
read or no shader is found.";

/// Check compiled Direct3D 12 shaders: DXC's rules, the digest, whole pipelines and a team's limits
#[derive(Parser)]
#[command(name = "dxil-validate", after_help = EXAMPLES)]
pub struct Arguments {
    /// Shaders in any form, root signatures, directories, or - for stdin
    #[arg(value_name = "PATH")]
    #[arg(required_unless_present_any = ["files_from", "list_rules", "explain"])]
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

    /// Hold each shader to a team's own limits too
    #[arg(long, value_name = "FILE.toml")]
    pub policy: Option<PathBuf>,

    /// Print one line of JSON for each file
    #[arg(long, help_heading = "Output")]
    pub json: bool,

    /// Print one SARIF 2.1.0 log of all the findings
    #[arg(long, help_heading = "Output", conflicts_with = "json")]
    pub sarif: bool,

    /// List the rules, and say which are checked
    #[arg(long, help_heading = "Output", conflicts_with_all = ["paths", "sarif", "explain"])]
    pub list_rules: bool,

    /// Say what a rule asks
    #[arg(long, help_heading = "Output", value_name = "RULE")]
    #[arg(conflicts_with_all = ["paths", "sarif"])]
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
