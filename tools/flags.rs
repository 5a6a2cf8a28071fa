//! The flags that the programs share.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::{Args, ColorChoice};
use clap_complete::Shell;
use globset::Glob;

use crate::{filter, shard::Shard};

/// The flags that every program takes.
#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Common options", about = None, long_about = None)]
pub struct Common {
    /// When to use colour; `auto` means on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub(crate) color: ColorChoice,

    /// Files to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,

    /// Take only share K of N (1/4 to 4/4) of the files; a file's relative path decides its share
    #[arg(long, value_name = "K/N")]
    pub(crate) shard: Option<Shard>,

    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub(crate) completions: Option<Shell>,

    /// Print the manual page, as roff
    #[arg(long, exclusive = true)]
    pub(crate) man: bool,
}

/// The flags of a program that takes many shaders. Its paths are needed only without `files_from`.
#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Input", about = None, long_about = None)]
pub struct Inputs {
    /// Also look for containers inside any file, such as an executable, a pack or a cache
    #[arg(long)]
    pub(crate) scan: bool,

    /// Take only these files of a directory or list; each must be a shader
    #[arg(long, value_name = "GLOB", value_parser = filter::glob)]
    pub(crate) include: Vec<Glob>,

    /// Leave out these files and folders of a directory or list
    #[arg(long, value_name = "GLOB", value_parser = filter::glob)]
    pub(crate) exclude: Vec<Glob>,

    /// Take paths from FILE, one to a line; - is standard input
    #[arg(long, value_name = "FILE")]
    pub(crate) files_from: Option<PathBuf>,
}

/// The flag of a program that shows names, layouts or source lines.
#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Input", about = None, long_about = None)]
pub struct Pdbs {
    /// Take names, layouts and source lines from each shader's PDB in DIR; can be repeated
    #[arg(long, value_name = "DIR")]
    pub(crate) pdb_dir: Vec<PathBuf>,
}
