//! dxil-dump: prints a shader as DXC does, and in ways that DXC does not.

mod arguments;
mod views;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use dxil_tools::{Entry, Opened, Reader, Report, Run, highlight, out_dir};

use crate::{
    arguments::Arguments,
    views::{Stop, Subject, View},
};

fn main() -> ExitCode {
    dxil_tools::main(dump)
}

fn dump(arguments: Arguments, run: &mut Run) {
    let views = arguments.views();
    let shaders = match &arguments.out_dir {
        Some(directory) => to_files(&arguments.paths, &views, directory, run),
        None => {
            let entries = run.entries(&arguments.paths);
            let several = arguments.paths.len() > 1 || !entries.iter().all(Entry::is_named);
            let headed = several && !arguments.no_filename && !arguments.json;
            let show = |opened: Opened, report: &mut Report| {
                if headed {
                    let heading = ["; file: ", &opened.entry.name()].concat();
                    report.styled(highlight::HEADING, heading).out.push(b'\n');
                }
                let start = report.out.len();
                show(&opened, &views, None, report);
                if report.out.len() == start {
                    report.truncate(0);
                }
            };
            run.each_shader(&entries, show, drop)
        }
    };
    if shaders == 0 && run.status() == Default::default() && !run.is_sharded() {
        run.print(|report| report.note("no shader was found"));
    }
}

/// Writes each shader's views to a file of its own, and returns how many shaders there were.
fn to_files(paths: &[PathBuf], views: &[View], directory: &Path, run: &mut Run) -> usize {
    // Named before sharding, so that shards can share a directory.
    let entries = run.entries_of_all_shards(paths);
    let names = out_dir::output_names(&entries);
    let mut jobs: Vec<_> = entries.into_iter().zip(names).collect();
    jobs.retain(|(entry, _)| run.in_shard(entry));
    let extension = match views {
        [view] => view.extension,
        _ => "txt",
    };
    let write = |opened: Opened, name: &Path, report: &mut Report| {
        let stem = directory.join(name);
        show(&opened, views, Some(&stem), report);
        let path = stem.with_added_extension(extension);
        if !report.out.is_empty()
            && let Err(error) = out_dir::write_creating(&path, &report.out)
        {
            report.error(&path, format_args!("cannot write: {error}"));
        }
        report.truncate(0);
    };
    let mut shaders = 0;
    run.each(
        &jobs,
        |(entry, name), reader: &mut Reader, report| {
            reader.with_shader(entry, report, |opened, report| write(opened, name, report))
        },
        |written| shaders += usize::from(written.is_some()),
    );
    shaders
}

/// Appends each view of one file. A view that fails does not stop the others.
fn show(opened: &Opened, views: &[View], stem: Option<&Path>, report: &mut Report) {
    let entry = opened.entry;
    let file = match &opened.file {
        Ok(file) => file,
        Err(fault) => return report.error(&entry.path, fault),
    };
    let subject = Subject { entry, file, stem };
    let mut last_fault = None;
    for view in views {
        let start = report.out.len();
        let Err(stop) = (view.print)(&subject, report) else {
            continue;
        };
        if !view.prints_up_to_fault {
            report.truncate(start);
        }
        match stop {
            Stop::Lacks(what) if entry.is_named() => {
                report.error(&entry.path, format_args!("it has no {what}"));
            }
            Stop::Lacks(_) => {}
            Stop::Fault(fault) => {
                if last_fault.as_ref() != Some(&fault) {
                    report.error(&entry.path, file.locate(fault.clone()));
                }
                last_fault = Some(fault);
            }
        }
    }
}
