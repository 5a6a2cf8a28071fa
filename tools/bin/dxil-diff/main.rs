//! dxil-diff: what changed between two shaders or two builds, and whether it matters.

mod arguments;
mod compare;
mod duplicates;
mod growth;
mod html;
mod jobs;
mod markdown;
mod open;
mod outcome;
mod ranking;
mod tally;
mod text;

use std::{path::Path, process::ExitCode};

use dxil_tools::{Report, Run};

use crate::{
    arguments::{Arguments, Format},
    jobs::Jobs,
    outcome::{Compared, Outcome},
    ranking::Ranking,
    tally::Tally,
};

fn main() -> ExitCode {
    dxil_tools::main(|arguments: Arguments, run| match &arguments {
        Arguments {
            duplicates: Some(directory),
            ..
        } => duplicates::list(directory, &arguments, run),
        Arguments {
            old: Some(old),
            new: Some(new),
            ..
        } => compare_all([old, new], &arguments, run),
        _ => {}
    })
}

fn compare_all(paths: [&Path; 2], how: &Arguments, run: &mut Run) {
    let Some(jobs) = Jobs::find(paths, run) else {
        return;
    };
    let format = how.format();
    let is_ranked = matches!(format, Format::Markdown | Format::Html);
    let (mut tally, mut ranking) = (Tally::default(), Ranking::default());
    run.each(
        &jobs.own,
        |job, readers, report| {
            let mut all = compare::job(job, readers, how, report);
            for compared in &mut all {
                print(compared, how, report);
                compared.keep_lines(if is_ranked {
                    ranking::lines_for(compared)
                } else {
                    0
                });
            }
            all
        },
        |all| {
            for compared in all {
                tally.add(&compared);
                if is_ranked {
                    ranking.add(compared);
                }
            }
        },
    );

    let are_many = jobs.are_many || tally.files() > 1;
    if are_many && tally.files() == 0 && !jobs.has_shader_elsewhere() {
        return run.print(|report| report.trouble("no shader was found"));
    }
    let names = paths.map(|path| dxil_tools::Entry::named(path).name().into_owned());
    run.print(|report| match format {
        Format::Markdown => markdown::write(&names, &tally, &ranking.finish(), &mut report.out),
        Format::Html => html::write(&names, &tally, &ranking.finish(), &mut report.out),
        Format::Json if are_many => tally.lines().into_iter().for_each(|line| report.note(line)),
        Format::Text if are_many => text::conclude(&tally, report),
        _ => {}
    });
}

/// The formats that need no other file's result are printed as the work goes.
fn print(compared: &Compared, how: &Arguments, report: &mut Report) {
    if matches!(compared.outcome, Outcome::Unreadable | Outcome::Skipped) {
        return;
    }
    match how.format() {
        Format::Json => report.json_line(compared),
        Format::Text if how.summary => text::summary(compared, report),
        Format::Text if compared.is_alone || compared.needs_a_look(how) => {
            text::write(compared, report)
        }
        _ => {}
    }
}
