//! dxil-validate: DXC's verdict on a shader, and the mistakes that DXC cannot see.

mod arguments;
mod rules;
mod sarif;
mod tally;
mod text;

use std::{error::Error, path::Path, process::ExitCode};

use dxil_analysis::validate::{
    self, Finding, Options, Policy, RuleSet, validate, validate_file, validate_pipeline,
};
use dxil_container::input::{Form, Refusal, ShaderFile, Wrapper};
use dxil_tools::{Entry, Opened, Reader, Report, Run, Status};
use serde::Serialize;

use crate::{
    arguments::{Arguments, Rules},
    tally::Tally,
};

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
    let Some(options) = options(&arguments, run) else {
        return;
    };
    if arguments.sarif {
        run.print(sarif::begin);
    }
    let mut entries = run.entries_of_all_shards(&arguments.paths);
    let of_other_shards: Vec<_> = entries.extract_if(.., |it| !run.in_shard(it)).collect();
    let check = if arguments.pipeline {
        check_together
    } else {
        check_each
    };
    let mut tally = check(&entries, &arguments, &options, run);
    tally.unchecked = entries.len().saturating_sub(tally.checked);
    // A share may well be empty, but a wrong path must fail every one.
    let found_none = tally.checked == 0 && !of_other_shards.iter().any(is_shader);
    if found_none && run.status() != Status::Trouble {
        run.print(|report| report.trouble("no shader was found"));
    }
    let read_every_file = run.status() != Status::Trouble;
    run.print(|report| {
        if arguments.sarif {
            sarif::end(&tally.broken, read_every_file, report);
        }
        if !found_none {
            report.note(&tally);
        }
    });
}

fn options(arguments: &Arguments, run: &mut Run) -> Option<Options> {
    let mut options = Options::default();
    options.require_signed = arguments.require_signed;
    if arguments.rules == Rules::Dxv {
        options.rules = RuleSet::Dxv;
    }
    if let Some(path) = &arguments.policy {
        let policy = read_policy(path).map_err(|why| run.print(|report| report.error(path, why)));
        options.policy = Some(policy.ok()?);
    }
    Some(options)
}

fn read_policy(path: &Path) -> Result<Policy, Box<dyn Error>> {
    Ok(Policy::parse(
        &Reader::default().read(&Entry::named(path))?,
    )?)
}

fn check_each(entries: &[Entry], arguments: &Arguments, options: &Options, run: &mut Run) -> Tally {
    let check = |opened: Opened, report: &mut Report| {
        let verdict = match &opened.file {
            Ok(file) if is_skipped(opened.entry, file) => return Tally::default(),
            Ok(file) => validate_file(file, options),
            Err(_) => validate(opened.bytes, options),
        };
        print(opened.entry, &verdict, arguments, report)
    };
    let mut tally = Tally::default();
    run.each_shader(entries, check, |one| tally.add(one));
    tally
}

fn check_together(
    entries: &[Entry],
    arguments: &Arguments,
    options: &Options,
    run: &mut Run,
) -> Tally {
    let keep = |opened: Opened, _: &mut Report| {
        let is_wanted = !opened
            .file
            .is_ok_and(|file| is_skipped(opened.entry, &file));
        is_wanted.then(|| (opened.entry.clone(), opened.bytes.to_vec()))
    };
    let mut kept = Vec::new();
    run.each_shader(entries, keep, |file| kept.extend(file));
    let names: Vec<_> = kept.iter().map(|(entry, _)| entry.name()).collect();
    let files: Vec<_> = (names.iter().zip(&kept))
        .map(|(name, (_, bytes))| (&**name, &**bytes))
        .collect();

    let is_whole = run.status() != Status::Trouble;
    run.print(|report| {
        let verdicts = if is_whole {
            validate_pipeline(&files, options)
        } else {
            report.trouble("the pipeline is not checked, since one of its files is missing");
            files
                .iter()
                .map(|(_, bytes)| validate(bytes, options))
                .collect()
        };
        let mut tally = Tally::default();
        for ((entry, _), verdict) in kept.iter().zip(&verdicts) {
            tally.add(print(entry, verdict, arguments, report));
        }
        tally
    })
}

/// A build leaves PDBs and reflection beside its shaders, and neither is meant to be loaded.
fn is_skipped(entry: &Entry, file: &ShaderFile) -> bool {
    !entry.is_named() && (file.wrapper() == Some(Wrapper::Pdb) || file.form() == Form::Parts)
}

fn is_shader(entry: &Entry) -> bool {
    let mut reader = Reader::default();
    let recognized = |bytes: &[u8]| match ShaderFile::recognize(bytes) {
        Ok(file) => !is_skipped(entry, &file),
        Err(refusal) => matches!(refusal, Refusal::Damaged(_)),
    };
    entry.is_stdin() || reader.read(entry).is_ok_and(|bytes| recognized(&bytes))
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    valid: bool,
    findings: &'a [Finding],
    notes: Vec<String>,
}

fn print(entry: &Entry, verdict: &validate::Report, how: &Arguments, report: &mut Report) -> Tally {
    if !verdict.is_valid() {
        report.raise(Status::Finding);
    }
    if how.json {
        report.json_line(&Row {
            file: &entry.path.to_string_lossy(),
            valid: verdict.is_valid(),
            findings: &verdict.findings,
            notes: text::notes(verdict),
        });
    } else if how.sarif {
        sarif::results(&entry.path, verdict, report);
    } else {
        text::write(&entry.name(), verdict, report);
    }
    Tally::of(verdict)
}
