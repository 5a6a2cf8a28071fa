//! dxil-validate: DXC's verdict on a shader, and the mistakes that DXC cannot see.

mod arguments;
mod baseline;
mod folder;
mod json;
mod judge;
mod junit;
mod outcome;
mod output;
mod pipelines;
mod rules;
mod sarif;
mod tally;
mod text;

use std::{collections::HashSet, process::ExitCode};

use dxil_container::input::{Refusal, ShaderFile};
use dxil_tools::{Entry, Reader, Report, Run, Status};

use crate::{arguments::Arguments, judge::Judge, output::Output};

fn main() -> ExitCode {
    dxil_tools::main(check)
}

fn check(arguments: Arguments, run: &mut Run) {
    if arguments.list_rules {
        return run.print(|report| rules::list(arguments.rules, arguments.json, report));
    }
    if let Some(name) = &arguments.explain {
        return run.print(|report| rules::explain(name, arguments.json, report));
    }
    let Some(judge) = run.print(|report| Judge::new(&arguments, report)) else {
        return;
    };
    let mut output = Output::new(&arguments);
    let mut entries = run.entries_of_all_shards(&arguments.paths);
    let of_other_shards: Vec<_> = entries.extract_if(.., |it| !run.in_shard(it)).collect();
    if arguments.baseline.is_some() || arguments.write_baseline.is_some() {
        // A baseline counts findings, so a file that is named twice must be checked once.
        let mut seen = HashSet::new();
        entries.retain(|entry| seen.insert(folder::absolute(&entry.path)));
    }
    // Only a search of whole directories shows that a pattern matches nothing.
    let is_whole_search = !run.is_sharded() && !entries.iter().all(Entry::is_named);
    if is_whole_search {
        run.print(|report| judge.warn_of_idle_overrides(&entries, report));
    }

    match &arguments.pipelines {
        Some(list) => pipelines::check_listed(list, entries, &judge, &mut output, run),
        None if arguments.pipeline => pipelines::check_one(&entries, &judge, &mut output, run),
        None => check_each(&entries, &judge, &mut output, run),
    }

    // A share may well be empty, but a wrong path must fail every one.
    let found_none = output.tally.is_empty() && !of_other_shards.iter().any(is_shader);
    if found_none && run.status() != Status::Trouble {
        run.print(|report| report.trouble("no shader was found"));
    }
    let is_complete = run.status() != Status::Trouble;
    run.print(|report| {
        judge.finish(is_complete, report);
        output.finish(is_complete, report);
        if !found_none {
            report.note(&output.tally);
        }
    });
}

fn check_each(entries: &[Entry], judge: &Judge, output: &mut Output, run: &mut Run) {
    let check = |entry: &Entry, reader: &mut Reader, report: &mut Report| {
        reader.with_shaders(entry, report, |opened, report| judge.check(&opened, report))
    };
    run.each(entries, check, |outcomes| {
        output.add_entry(outcomes.into_iter().flatten())
    });
}

fn is_shader(entry: &Entry) -> bool {
    let mut reader = Reader::default();
    let recognized = |bytes: &[u8]| match ShaderFile::recognize(bytes) {
        Ok(file) => !judge::is_skipped(entry, &file),
        Err(refusal) => matches!(refusal, Refusal::Damaged(_)),
    };
    entry.is_stdin() || reader.read(entry).is_ok_and(|bytes| recognized(&bytes))
}
