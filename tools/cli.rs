//! A program's way in and out.

use std::{ffi::OsString, path::PathBuf, process::ExitCode, thread};

use clap::{Args, FromArgMatches, Parser};
use dxil_base::limits::STACK_SIZE;

use crate::{Common, Inputs, Pdbs, Run, Status, wildcards};

/// Parses the command line as `A`, which must flatten [`Common`] and may flatten [`Inputs`] and
/// [`Pdbs`], and runs `body`. The exit status is the worst that was reported.
pub fn main<A: Parser + 'static>(body: fn(A, &mut Run)) -> ExitCode {
    main_with(|argument| argument, body)
}

/// As [`main`], with each argument passed through `respell` first.
pub fn main_with<A: Parser + 'static>(respell: Respell, body: fn(A, &mut Run)) -> ExitCode {
    on_large_stack(move || {
        let arguments = wildcards::arguments().into_iter().map(respell);
        parse_and_run(arguments.collect(), body)
    })
}

/// As [`main`], but a command line of nothing but paths goes to `of_paths`. Building the parser
/// takes longer than listing a small shader.
pub fn main_of_paths<A: Parser + 'static>(
    of_paths: fn(Vec<PathBuf>) -> A,
    body: fn(A, &mut Run),
) -> ExitCode {
    on_large_stack(move || {
        let arguments = wildcards::arguments();
        let is_path = |it: &OsString| it.as_encoded_bytes().first().is_some_and(|&it| it != b'-');
        if arguments.len() < 2 || !arguments[1..].iter().all(is_path) {
            return parse_and_run(arguments, body);
        }
        let paths = arguments.into_iter().skip(1).map(PathBuf::from);
        let mut run = Run::new(&Common::default());
        body(of_paths(paths.collect()), &mut run);
        run.finish()
    })
}

fn on_large_stack(work: impl Fn() -> ExitCode + Copy + Send + 'static) -> ExitCode {
    if !cfg!(windows) {
        return work();
    }
    // Windows gives the first thread 1 MB of stack, less than the limits on nesting allow for.
    match thread::Builder::new().stack_size(STACK_SIZE).spawn(work) {
        Ok(thread) => thread.join().unwrap_or(ExitCode::from(2)),
        Err(_) => work(),
    }
}

type Respell = fn(OsString) -> OsString;

fn parse_and_run<A: Parser>(arguments: Vec<OsString>, body: fn(A, &mut Run)) -> ExitCode {
    let command = || A::command().version(env!("CARGO_PKG_VERSION"));
    let mut parser = command();
    let [has_inputs, has_pdbs] = [Inputs::group_id(), Pdbs::group_id()].map(|id| {
        parser
            .get_groups()
            .any(|group| Some(group.get_id()) == id.as_ref())
    });
    let matches = parser.try_get_matches_from_mut(arguments);
    let mut matches = matches.unwrap_or_else(|error| error.exit());
    // Reading flags takes them out, and `A` has these too.
    let mut shared = matches.clone();
    let common = Common::from_arg_matches_mut(&mut shared);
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
            run.choose(
                Inputs::from_arg_matches_mut(&mut shared).unwrap_or_else(|error| error.exit()),
            );
        }
        if has_pdbs {
            let pdbs = Pdbs::from_arg_matches_mut(&mut shared);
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
