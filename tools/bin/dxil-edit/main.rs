//! dxil-edit: strips, rebinds and signs shaders without compiling them again.

mod apply;
mod arguments;
mod many;
mod request;

use std::{path::Path, process::ExitCode};

use dxil_tools::{Opened, Reader, Report, Run, Status};

use crate::{apply::Outcome, arguments::Arguments, request::Request};

fn main() -> ExitCode {
    dxil_tools::main(edit)
}

fn edit(arguments: Arguments, run: &mut Run) {
    let Some(request) = run.print(|report| Request::read(&arguments, report)) else {
        return;
    };
    if request.changes_nothing() {
        run.take_legacy_bytecode();
    }
    if let Some(directory) = &arguments.out_dir {
        many::edit(&request, directory, run);
    } else if let Some(output) = &arguments.output
        && let Some(bytes) = only_result(&request, output, run)
        && run.status() == Status::Fine
    {
        // By now the input is no longer mapped, so it can be replaced on any system.
        run.save(output, &bytes);
    }
}

fn only_result(request: &Request, output: &Path, run: &mut Run) -> Option<Vec<u8>> {
    let paths = &request.arguments.paths;
    if paths.is_empty() && run.listed().is_none() {
        return request.root_signature.clone();
    }
    let has_directory = paths.iter().any(|path| path.is_dir());
    let entries = match has_directory {
        true => Vec::new(),
        false => run.entries_of_all_shards(paths),
    };
    let [entry] = &entries[..] else {
        let why = "-o saves one result, so it takes one shader; --out-dir takes several";
        run.print(|report| report.trouble(why));
        return None;
    };
    if !run.insist_on_share(entry) {
        return None;
    }
    let work = |opened: Opened, report: &mut Report| {
        let checked = opened.check_output(output);
        checked.map_err(|why| report.error(&entry.path, why)).ok()?;
        let rebinds: Vec<_> = request.arguments.rebind.iter().collect();
        Some(request.apply(&opened, &rebinds, report))
    };
    run.print(
        |report| match Reader::default().with_shader(entry, report, work).flatten() {
            Some(Outcome::Made(bytes)) => Some(bytes),
            _ if report.status() == Status::Fine => {
                report.error(&entry.path, "it holds nothing to write");
                None
            }
            _ => None,
        },
    )
}
