//! The flags that every program takes, and its way in and out.

use std::{num::NonZeroUsize, process::ExitCode, thread};

use clap::{Args, ColorChoice, Parser};
use clap_complete::Shell;

use crate::{Run, ordered::STACK_SIZE, walk::Shard};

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

/// Parses the command line as `A`, which must flatten [`Common`], and runs `body`. The exit status
/// is the worst that was reported.
pub fn main<A: Parser + 'static>(body: fn(A, &mut Run)) -> ExitCode {
    if !cfg!(windows) {
        return parse_and_run(body);
    }
    // Windows gives the first thread 1 MB of stack, less than the limits on nesting allow for.
    let thread = thread::Builder::new().stack_size(STACK_SIZE);
    match thread.spawn(move || parse_and_run(body)) {
        Ok(thread) => thread.join().unwrap_or(ExitCode::from(2)),
        Err(_) => parse_and_run(body),
    }
}

fn parse_and_run<A: Parser>(body: fn(A, &mut Run)) -> ExitCode {
    let command = || A::command().version(env!("CARGO_PKG_VERSION"));
    let mut matches = command().get_matches_from(wild::args_os());
    let common = <Common as clap::FromArgMatches>::from_arg_matches(&matches);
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
        let arguments = A::from_arg_matches_mut(&mut matches);
        body(arguments.unwrap_or_else(|error| error.exit()), &mut run);
    }
    run.finish()
}
