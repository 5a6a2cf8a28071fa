//! A program's way in and out.

use std::{ffi::OsString, process::ExitCode, thread};

use clap::{Args, FromArgMatches, Parser};

use crate::{Common, Inputs, Pdbs, Run, Status, ordered::STACK_SIZE, wildcards};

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
    let matches = parser.try_get_matches_from_mut(wildcards::arguments().into_iter().map(respell));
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
