//! `--duplicates`: the groups of shaders in one directory that are the same.
//!
//! A hash proposes the groups, and a whole comparison decides each member.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use dxil_analysis::diff::{File, Options, Verdict, diff_files, fingerprint};
use dxil_base::{limits::DUPLICATE_CANDIDATES, put, text::printable};
use dxil_container::input::ShaderFile;
use dxil_tools::{Entry, Opened, Reader, Report, Run, highlight::HEADING};
use serde::Serialize;

use crate::{arguments::Arguments, tally::counted};

/// Shaders that are each the same as the first. It serializes as a line of `--json`.
#[derive(Serialize)]
struct Group {
    files: Vec<String>,
    /// The bytes of all but the smallest.
    redundant_bytes: usize,
    notes: BTreeSet<String>,
    #[serde(skip)]
    smallest: usize,
}

/// A shader that may have a duplicate.
struct Candidate {
    entry: Entry,
    /// One in source text is kept, since finding it again would take reading all the others.
    kept: Option<ShaderFile<'static>>,
}

impl Candidate {
    fn open(&self, reader: &mut Reader) -> Option<ShaderFile<'static>> {
        // Whatever opening it has to say has been said.
        let own = |opened: Opened, _: &mut Report| opened.file.ok().map(ShaderFile::into_owned);
        let read = || reader.with_shader(&self.entry, &mut Report::default(), own)?;
        self.kept.clone().or_else(read)
    }
}

pub fn list(directory: &Path, how: &Arguments, run: &mut Run) {
    let entries = run.entries(&[directory]);
    // Those with one fingerprint, in the order of their first.
    let mut candidates: Vec<Vec<Candidate>> = Vec::new();
    let mut places = HashMap::new();
    run.each_shader(&entries, identify, |identified| {
        if let Some((fingerprint, candidate)) = identified {
            let place = *places.entry(fingerprint).or_insert(candidates.len());
            candidates.resize_with(candidates.len().max(place + 1), Vec::new);
            candidates[place].push(candidate);
        }
    });
    let shaders: usize = candidates.iter().map(Vec::len).sum();
    if shaders == 0 {
        return run.print(|report| report.trouble("no shader was found"));
    }
    candidates.retain(|alike| alike.len() > 1);

    let mut options = how.options(true);
    options.context = None;
    let [mut groups, mut copies, mut bytes] = [0; 3];
    run.each(
        &candidates,
        |alike, reader, report| {
            let found = confirm(alike, &options, reader, report);
            found.iter().for_each(|group| print(group, how, report));
            found
        },
        |found| {
            for group in found {
                groups += 1;
                copies += group.files.len() - 1;
                bytes += group.redundant_bytes;
            }
        },
    );
    let mut line = format!("{}: ", counted(shaders, "shader"));
    line += &match groups {
        0 => "no two are the same".into(),
        _ => format!(
            "{copies} redundant, of {bytes} bytes, in {}",
            counted(groups, "group")
        ),
    };
    run.print(|report| match how.json {
        true => report.note(line),
        false => put!(report.out, "{line}\n"),
    });
}

fn identify(opened: Opened<'_>, report: &mut Report) -> Option<(u64, Candidate)> {
    let entry = opened.entry.clone();
    let mut complain = |fault| report.error(&entry.path, fault);
    let file = opened.file.map_err(&mut complain).ok()?;
    if file.is_companion() {
        return None;
    }
    let fingerprint = fingerprint(&file).map_err(complain).ok()?;
    let kept = (entry.array().is_some() || entry.is_stdin()).then(|| file.into_owned());
    Some((fingerprint, Candidate { entry, kept }))
}

/// Sorts shaders with one fingerprint into groups. It is nearly always one.
fn confirm(
    alike: &[Candidate],
    options: &Options,
    reader: &mut Reader,
    report: &mut Report,
) -> Vec<Group> {
    let mut groups: Vec<(File, Group)> = Vec::new();
    for candidate in alike {
        let entry = &candidate.entry;
        let Some(file) = candidate.open(reader) else {
            report.error(&entry.path, "it changed while it was being read");
            continue;
        };
        let (size, file) = (file.bytes().len(), File::Shader(file));
        let name = entry.path.display().to_string();
        let found = groups.iter_mut().find_map(|(first, group)| {
            let diff = diff_files(first, &file, options).ok()?;
            (diff.verdict <= Verdict::Same).then_some((group, diff.notes))
        });
        if let Some((group, notes)) = found {
            group.files.push(name);
            group.notes.extend(notes);
            group.redundant_bytes += size.max(group.smallest);
            group.smallest = size.min(group.smallest);
        } else if let Err(fault) = DUPLICATE_CANDIDATES.check(groups.len() + 1) {
            report.warning(
                &entry.path,
                format_args!("not compared with the files after it: {fault}"),
            );
        } else {
            let group = Group {
                files: vec![name],
                redundant_bytes: 0,
                notes: BTreeSet::new(),
                smallest: size,
            };
            groups.push((file, group));
        }
    }
    let groups = groups.into_iter().map(|(_, group)| group);
    groups.filter(|group| group.files.len() > 1).collect()
}

fn print(group: &Group, how: &Arguments, report: &mut Report) {
    if how.json {
        return report.json_line(group);
    }
    let heading = format!("{} are the same", counted(group.files.len(), "shader"));
    report.styled(HEADING, heading).out.push(b'\n');
    for line in group.files.iter().chain(&group.notes) {
        put!(report.out, "  {}\n", printable(line.as_bytes()));
    }
}
