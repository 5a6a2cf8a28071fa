//! The flags that every program takes, and its way in and out.

use std::{ffi::OsString, num::NonZeroUsize, path::PathBuf, process::ExitCode, thread};

use clap::{Args, ColorChoice, FromArgMatches, Parser};
use clap_complete::Shell;
use globset::Glob;

use crate::{Run, Status, filter, ordered::STACK_SIZE, shard::Shard};

/// The flags that every program takes.
#[derive(Args, Debug)]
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
    completions: Option<Shell>,

    /// Print the manual page, as roff
    #[arg(long, exclusive = true)]
    man: bool,
}

/// The flags of a program that takes many shaders. Its paths are needed only without `files_from`.
#[derive(Args, Debug)]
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
#[derive(Args, Debug)]
#[command(next_help_heading = "Input", about = None, long_about = None)]
pub struct Pdbs {
    /// Take names, layouts and source lines from each shader's PDB in DIR; can be repeated
    #[arg(long, value_name = "DIR")]
    pub(crate) pdb_dir: Vec<PathBuf>,
}

/// Parses the command line as `A`, which must flatten [`Common`] and may flatten [`Inputs`] and
/// [`Pdbs`], and runs `body`. The exit status is the worst that was reported.
pub fn main<A: Parser + 'static>(body: fn(A, &mut Run)) -> ExitCode {
    main_with(|argument| argument, body)
}

/// As [`main`], with each argument passed through `respell` first.
pub fn main_with<A: Parser + 'static>(respell: Respell, body: fn(A, &mut Run)) -> ExitCode {
    if !cfg!(windows) {
        return parse_and_run(respell, body);
    }
    // Windows gives the first thread 1 MB of stack, less than the limits on nesting allow for.
    let thread = thread::Builder::new().stack_size(STACK_SIZE);
    match thread.spawn(move || parse_and_run(respell, body)) {
        Ok(thread) => thread.join().unwrap_or(ExitCode::from(2)),
        Err(_) => parse_and_run(respell, body),
    }
}

type Respell = fn(OsString) -> OsString;

fn parse_and_run<A: Parser>(respell: Respell, body: fn(A, &mut Run)) -> ExitCode {
    let command = || A::command().version(env!("CARGO_PKG_VERSION"));
    let mut parser = command();
    let [has_inputs, has_pdbs] = [Inputs::group_id(), Pdbs::group_id()].map(|id| {
        parser
            .get_groups()
            .any(|group| Some(group.get_id()) == id.as_ref())
    });
    let matches = parser.try_get_matches_from_mut(wild::args_os().map(respell));
    let mut matches = matches.unwrap_or_else(|error| error.exit());
    let common = Common::from_arg_matches(&matches);
    let common = common.unwrap_or_else(|error| error.exit());
    let mut run = Run::new(&common);
    if let Some(shell) = common.completions {
        let name = command().get_name().to_owned();
        run.print(|report| clap_complete::generate(shell, &mut command(), name, &mut report.out));
    } else if common.man {
        run.print(|report| {
            if let Err(error) = clap_mangen::Man::new(command()).render(&mut report.out) {
                report.trouble(error);
            }
        });
    } else {
        if has_inputs {
            run.choose(Inputs::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()));
        }
        if has_pdbs {
            let pdbs = Pdbs::from_arg_matches(&matches);
            run.search_for_pdbs(pdbs.unwrap_or_else(|error| error.exit()));
        }
        let arguments = A::from_arg_matches_mut(&mut matches);
        let arguments = arguments.unwrap_or_else(|error| error.exit());
        if run.status() == Status::Fine {
            body(arguments, &mut run);
        }
    }
    run.finish()
}
