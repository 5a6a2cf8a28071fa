//! dxil-diff: what changed between two shaders or two builds, and whether it matters.

mod arguments;
mod outcome;
mod text;

use std::process::ExitCode;

use dxil_analysis::diff::{Diff, Side, Verdict, diff};
use dxil_container::input::{Form, Lookalike, Refusal, ShaderFile, Wrapper};
use dxil_tools::{Entry, Reader, Report, Run, Status};
use serde::Serialize;

use crate::{
    arguments::Arguments,
    outcome::{Outcome, Tally},
};

/// The old file and the new one. A directory may lack either.
type Files<'a> = [Option<&'a Entry>; 2];

fn main() -> ExitCode {
    dxil_tools::main(compare_all)
}

fn compare_all(arguments: Arguments, run: &mut Run) {
    let paths = [&arguments.old, &arguments.new];
    let named = paths.map(Entry::named);
    if named.iter().all(Entry::is_stdin) {
        return run.print(|report| report.trouble("only one side can be standard input"));
    }
    match named
        .each_ref()
        .map(|it| !it.is_stdin() && it.path.is_dir())
    {
        [true, true] => compare_directories(&arguments, run),
        [false, false] => {
            let pair = run
                .in_shard(&named[1])
                .then_some(named.each_ref().map(Some));
            let work = |files: &Files, readers: &mut _, report: &mut _| {
                compare(*files, readers, &arguments, report);
            };
            run.each(pair.as_slice(), work, drop);
        }
        [is_old_directory, _] => {
            let (side, path) = match is_old_directory {
                true => (Side::New, paths[1]),
                false => (Side::Old, paths[0]),
            };
            let cause = path.metadata().err().map(|error| error.to_string());
            let cause = cause.unwrap_or("a file cannot be compared with a directory".into());
            run.print(|report| report.error(path, format_args!("{side} side: {cause}")));
        }
    }
}

fn compare_directories(arguments: &Arguments, run: &mut Run) {
    let found = [&arguments.old, &arguments.new].map(|it| run.entries_of_all_shards(&[it]));
    let mut pairs = pair_by_path(&found);
    let is_foreign = |files: &mut Files| !files.iter().flatten().all(|it| run.in_shard(it));
    let of_other_shards: Vec<_> = pairs.extract_if(.., is_foreign).collect();
    let mut tally = Tally::default();
    run.each(
        &pairs,
        |files, readers, report| compare(*files, readers, arguments, report),
        |outcome| tally.add(outcome),
    );
    // A share may well be empty, but a wrong path must fail every one.
    let mut reader = Reader::default();
    let mut is_shader = |entry| {
        reader
            .read(entry)
            .is_ok_and(|it| passed_over(&it).is_none())
    };
    let mut others = of_other_shards.iter().flatten().flatten();
    if tally.is_empty() && !others.any(|entry| is_shader(entry)) {
        run.print(|report| report.trouble("no shader was found"));
    } else if arguments.json {
        run.print(|report| report.note(&tally));
    } else {
        run.print(|report| dxil_base::put!(report.out, "{tally}\n"));
    }
}

/// Each directory's files are sorted, so the two lists merge.
fn pair_by_path(found: &[Vec<Entry>; 2]) -> Vec<Files<'_>> {
    let [mut old, mut new] = found.each_ref().map(|entries| entries.iter().peekable());
    let next = || {
        let heads = [old.peek(), new.peek()].into_iter().flatten();
        let first = heads.map(|&entry| entry.relative()).min()?;
        Some([&mut old, &mut new].map(|entries| entries.next_if(|it| it.relative() == first)))
    };
    std::iter::from_fn(next).collect()
}

/// Why a file in a directory is not compared, if it is not.
fn passed_over(bytes: &[u8]) -> Option<Outcome> {
    match ShaderFile::recognize(bytes) {
        // A build leaves these beside its shaders, often under names that are hashes.
        Ok(file) if file.wrapper() == Some(Wrapper::Pdb) || file.form() == Form::Parts => {
            Some(Outcome::Skipped)
        }
        Err(Refusal::NotAShader(Lookalike::Listing)) => None,
        Err(Refusal::NotAShader(_)) => Some(Outcome::NotAShader),
        _ => None,
    }
}

fn compare(
    files: Files,
    readers: &mut [Reader; 2],
    how: &Arguments,
    report: &mut Report,
) -> Outcome {
    let [old_reader, new_reader] = readers;
    let sides = [
        (Side::Old, files[0], old_reader),
        (Side::New, files[1], new_reader),
    ];
    let [Ok(old), Ok(new)] = sides.map(|(side, entry, reader)| {
        let Some(entry) = entry else { return Ok(None) };
        let complain = |why| report.error(&entry.path, format_args!("{side} side: {why}"));
        reader.read(entry).map(Some).map_err(complain)
    }) else {
        return Outcome::Unreadable;
    };
    if !files.iter().flatten().any(|entry| entry.is_named()) {
        let reasons: Option<Vec<_>> = old.iter().chain(&new).map(|it| passed_over(it)).collect();
        if let Some(&[reason, ..]) = reasons.as_deref() {
            return reason;
        }
    }

    let mut found = Diff::default();
    let outcome = match (old, new) {
        (Some(old), Some(new)) => {
            match diff(&old, &new, &how.options()) {
                Ok(diff) => found = diff,
                Err(failure) => {
                    let entry = files[failure.side as usize];
                    entry.inspect(|entry| report.error(&entry.path, failure));
                    return Outcome::Unreadable;
                }
            }
            Outcome::Compared(found.verdict)
        }
        (old, _) => {
            found.verdict = Verdict::Interface;
            old.map_or(Outcome::Added, |_| Outcome::Removed)
        }
    };
    if how.fail_on.is_reached_by(found.verdict) {
        report.raise(Status::Finding);
    }
    print(files, outcome, &found, how, report);
    outcome
}

#[derive(Serialize)]
struct Row<'a> {
    old: Option<String>,
    new: Option<String>,
    #[serde(flatten)]
    diff: &'a Diff,
}

fn print(files: Files, outcome: Outcome, diff: &Diff, how: &Arguments, report: &mut Report) {
    if how.json {
        let [old, new] = files.map(|it| it.map(|it| it.path.to_string_lossy().into_owned()));
        return report.json_line(&Row { old, new, diff });
    }
    let Some(first) = files.into_iter().flatten().next() else {
        return;
    };
    let title = match files {
        [Some(old), Some(new)] if first.is_named() => format!("{} -> {}", old.name(), new.name()),
        _ => Entry::named(first.relative()).name().into_owned(),
    };
    if how.summary {
        text::summary(&title, outcome, diff, report);
    } else if first.is_named() || diff.verdict != Verdict::Identical {
        text::write(&title, outcome, diff, report);
    }
}
