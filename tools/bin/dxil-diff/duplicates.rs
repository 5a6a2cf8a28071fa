//! `--duplicates`: the groups of shaders in one directory that are the same.
//!
//! A hash proposes the groups, and a whole comparison decides each member.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use dxil_analysis::diff::{File, Options, Verdict, diff_files, fingerprint};
use dxil_base::{limits::DUPLICATE_CANDIDATES, put, text::printable};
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

pub fn list(directory: &Path, how: &Arguments, run: &mut Run) {
    let entries = run.entries(&[directory]);
    // Entries with one fingerprint, in the order of their first.
    let mut candidates: Vec<Vec<Entry>> = Vec::new();
    let mut places = HashMap::new();
    run.each_shader(&entries, identify, |identified| {
        if let Some((fingerprint, entry)) = identified {
            let place = *places.entry(fingerprint).or_insert(candidates.len());
            candidates.resize_with(candidates.len().max(place + 1), Vec::new);
            candidates[place].push(entry);
        }
    });
    let shaders: usize = candidates.iter().map(Vec::len).sum();
    if shaders == 0 {
        return run.print(|report| report.trouble("no shader was found"));
    }
    candidates.retain(|entries| entries.len() > 1);

    let mut options = how.options(true);
    options.context = None;
    let [mut groups, mut copies, mut bytes] = [0; 3];
    run.each(
        &candidates,
        |entries, reader, report| {
            let found = confirm(entries, &options, reader, report);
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

fn identify(opened: Opened<'_>, report: &mut Report) -> Option<(u64, Entry)> {
    if opened.file.as_ref().is_ok_and(|file| file.is_companion()) {
        return None;
    }
    let found = opened.file.and_then(|file| fingerprint(&file));
    let found = found.map_err(|fault| report.error(&opened.entry.path, fault));
    Some((found.ok()?, opened.entry.clone()))
}

/// Sorts shaders with one fingerprint into groups. It is nearly always one.
fn confirm(
    entries: &[Entry],
    options: &Options,
    reader: &mut Reader,
    report: &mut Report,
) -> Vec<Group> {
    let mut groups: Vec<(File, Group)> = Vec::new();
    for entry in entries {
        // Whatever opening it has to say has been said.
        let own = |opened: Opened, _: &mut Report| opened.file.map(|file| file.into_owned());
        let Some(Ok(file)) = reader.with_shader(entry, &mut Report::default(), own) else {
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
