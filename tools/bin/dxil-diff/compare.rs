//! The work on one pair of files.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
};

use dxil_analysis::diff::{Behaviour, Diff, Side, Verdict, diff_files};
use dxil_tools::{Entry, Reader, Report, Status, out_dir::write_creating};

use crate::{
    arguments::Arguments,
    growth,
    jobs::Job,
    open::{Held, Member},
    outcome::{Compared, Outcome},
};

const SIDES: [Side; 2] = [Side::Old, Side::New];

/// One result for each shader in the two files. Only source text has several.
pub fn job(
    job: &Job,
    readers: &mut [Reader; 2],
    how: &Arguments,
    report: &mut Report,
) -> Vec<Compared> {
    let entries = job.entries.each_ref().map(Option::as_ref);
    let [old_reader, new_reader] = readers;
    let reads = [(0, old_reader), (1, new_reader)]
        .map(|(side, reader)| entries[side].map(|entry| reader.read_if_shader(entry)));
    let is_in_directory = job.relative.is_some();
    let held = [0, 1].map(|side| {
        let read = reads[side].as_ref()?.as_ref();
        let entry = entries[side]?;
        Some(read.map(|read| Held::of(entry, read, is_in_directory, report)))
    });

    let may_pass = is_in_directory && !entries.iter().flatten().any(|it| it.must_be_shader());
    let present = || held.iter().flatten();
    if may_pass && present().all(|held| held.as_ref().is_ok_and(|it| !it.is_worth_comparing())) {
        let is_companion = present().flatten().any(Held::is_companion);
        let skipped = is_companion.then(|| Compared::new(job, None, Outcome::Skipped));
        return skipped.into_iter().collect();
    }

    let members = held.map(|held| match held {
        Some(Ok(held)) => held.into_members(),
        Some(Err(why)) => vec![Member {
            array: None,
            file: Err(dxil_base::error!("{why}")),
        }],
        None => Vec::new(),
    });
    let pairs = pair_arrays(members).into_iter();
    pairs
        .map(|(array, pair)| shader(job, array.as_deref(), pair, how, report))
        .collect()
}

type Pair<'a> = [Option<Member<'a>>; 2];

/// Pairs shaders by the names of their arrays, unless neither file has more than one.
fn pair_arrays(members: [Vec<Member<'_>>; 2]) -> Vec<(Option<String>, Pair<'_>)> {
    if members.iter().all(|side| side.len() <= 1) {
        return vec![(None, members.map(|mut side| side.pop()))];
    }
    let mut pairs = BTreeMap::<_, Pair>::new();
    for (side, members) in members.into_iter().enumerate() {
        for member in members {
            let pair = pairs.entry(member.array.clone()).or_default();
            pair[side] = Some(member);
        }
    }
    pairs.into_iter().collect()
}

fn shader(
    job: &Job,
    array: Option<&str>,
    pair: Pair,
    how: &Arguments,
    report: &mut Report,
) -> Compared {
    let mut compared = Compared::new(job, array, Outcome::Unreadable);
    for (path, member) in [&mut compared.old, &mut compared.new]
        .into_iter()
        .zip(&pair)
    {
        path.take_if(|_| member.is_none());
    }
    let files = pair.map(|member| member.map(|member| member.file).transpose());
    let options = how.options(!compared.is_alone);
    let found = match files {
        [Ok(Some(old)), Ok(Some(new))] => match diff_files(&old, &new, &options) {
            Ok(diff) => Ok((Outcome::Compared(diff.verdict), diff)),
            Err(failure) => Err(vec![(failure.side, failure.error)]),
        },
        [Ok(old), Ok(_)] => {
            let mut diff = Diff::default();
            diff.verdict = Verdict::Interface;
            diff.behaviour = options
                .behaviour
                .then(|| Behaviour::unknown("only one side has it"));
            Ok((old.map_or(Outcome::Added, |_| Outcome::Removed), diff))
        }
        files => {
            let faults = SIDES.into_iter().zip(files);
            Err(faults
                .filter_map(|(side, file)| Some((side, file.err()?)))
                .collect())
        }
    };
    match found {
        Ok(found) => (compared.outcome, compared.diff) = found,
        Err(faults) => {
            for (side, fault) in faults {
                let what = format!("{side} side: {fault}");
                if let Some(path) = [&compared.old, &compared.new][side as usize] {
                    report.error(path.as_ref(), &what);
                }
                compared.faults.push(what);
            }
            return compared;
        }
    }

    compared.over_limit = growth::excesses(&compared.diff, &how.max_growth);
    compared.fails = how.fail_on.is_reached_by(&compared.diff) || !compared.over_limit.is_empty();
    if compared.fails {
        report.raise(Status::Finding);
    }
    let witness = compared
        .diff
        .behaviour
        .as_mut()
        .and_then(|it| it.witness.take());
    if let (Some(directory), Some(witness)) = (&how.witness, witness) {
        let path = directory.join(witness_name(job, array));
        match write_creating(&path, witness.as_bytes()) {
            Ok(()) => compared.witness = Some(path.to_string_lossy().into_owned()),
            Err(why) => report.error(&path, format_args!("cannot write: {why}")),
        }
    }
    compared
}

/// The shader's own relative path with `.yaml` added, and nothing that could lead out of a directory.
fn witness_name(job: &Job, array: Option<&str>) -> PathBuf {
    let new = job.entries[1].as_ref().filter(|entry| !entry.is_stdin());
    let own = job.relative.as_deref().or(new.map(Entry::relative));
    let steps = own.unwrap_or(Path::new("stdin")).components();
    let mut name: PathBuf = steps
        .filter(|step| matches!(step, Component::Normal(_)))
        .collect();
    if let Some(entry) = new.filter(|entry| entry.array().is_some()) {
        name = entry.file().file_name().unwrap_or_default().into();
    }
    // A colon cannot stand in a name on Windows.
    if let Some(array) = array.or(new.and_then(Entry::array)) {
        name.as_mut_os_string().push(format!("@{array}"));
    }
    name.with_added_extension("yaml")
}
