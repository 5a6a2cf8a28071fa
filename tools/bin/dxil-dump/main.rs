//! dxil-dump: prints a shader as DXC does, and in ways that DXC does not.

mod arguments;
mod make_root_signature;
mod sizes;
mod structs;
mod views;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use dxil_shader::Shader;
use dxil_tools::{Entry, Opened, Reader, Report, Run, highlight, out_dir};

use crate::{
    arguments::Arguments,
    views::{Stop, Subject, View},
};

fn main() -> ExitCode {
    dxil_tools::main_of_paths(Arguments::of_paths, dump)
}

fn dump(arguments: Arguments, run: &mut Run) {
    if arguments.make_root_signature {
        return make_root_signature::print(&arguments.paths, run);
    }
    if let Some(options) = arguments.structs.options() {
        return structs::print(&arguments.paths, options, run);
    }
    let views = arguments.views();
    if views.iter().all(|view| view.takes_legacy) {
        run.take_legacy_bytecode();
    }
    let shaders = match &arguments.out_dir {
        _ if arguments.sizes => sizes::print(&arguments.paths, arguments.json, run),
        Some(directory) => to_files(&arguments, &views, directory, run),
        None => {
            let entries = run.entries(&arguments.paths);
            let several = entries.len() > 1 || arguments.paths.len() != 1;
            let may_head = !arguments.no_filename && !arguments.json;
            let show = |opened: Opened, report: &mut Report| {
                let before_heading = report.out.len();
                if may_head && (several || !opened.entry.is_named()) {
                    let heading = [views[0].comment, " file: ", &opened.entry.name()].concat();
                    report.styled(highlight::HEADING, heading).out.push(b'\n');
                }
                let start = report.out.len();
                show(&opened, &views, &arguments, None, report);
                if report.out.len() == start {
                    report.truncate(before_heading);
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
fn to_files(arguments: &Arguments, views: &[View], directory: &Path, run: &mut Run) -> usize {
    let plan = out_dir::Plan::new(&arguments.paths, directory, run);
    let extension = match views {
        [view] => view.extension,
        _ => "txt",
    };
    let write = |opened: Opened, job: &(Entry, PathBuf), report: &mut Report| {
        let stem = plan.path(job, opened.entry, "");
        show(&opened, views, arguments, Some(&stem), report);
        let path = plan.path(job, opened.entry, extension);
        if !report.out.is_empty()
            && let Err(error) = out_dir::write_creating(&path, &report.out)
        {
            report.error(&path, format_args!("cannot write: {error}"));
        }
        report.truncate(0);
    };
    let mut shaders = 0;
    run.each(
        &plan.jobs,
        |job, reader: &mut Reader, report| {
            reader.with_shaders(&job.0, report, |opened, report| write(opened, job, report))
        },
        |written| shaders += written.len(),
    );
    shaders
}

/// Appends each view of one file. A view that fails does not stop the others.
fn show(
    opened: &Opened,
    views: &[View],
    arguments: &Arguments,
    stem: Option<&Path>,
    report: &mut Report,
) {
    let entry = opened.entry;
    let file = match &opened.file {
        Ok(file) => file,
        Err(fault) => return report.error(&entry.path, fault),
    };
    let subject = Subject {
        entry,
        file,
        shader: file.input().map(Shader::new),
        stem,
        function: arguments.function.as_deref(),
    };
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
            Stop::Fault(fault) if subject.may_pass_over(&fault) => {}
            Stop::Fault(fault) => {
                if last_fault.as_ref() != Some(&fault) {
                    report.error(&entry.path, file.locate(fault.clone()));
                }
                last_fault = Some(fault);
            }
        }
    }
    for fault in subject.shader.iter().flat_map(Shader::side_faults) {
        let fault = file.locate(fault);
        report.warning(
            &entry.path,
            format_args!("{fault}; what this part says is left out"),
        );
    }
}
