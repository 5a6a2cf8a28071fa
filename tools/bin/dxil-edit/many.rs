//! `--out-dir`: editing many shaders, each into a file of its own.

use std::path::{Path, PathBuf};

use dxil_container::input::ShaderFile;
use dxil_shader::edit::Rebind;
use dxil_tools::{
    Entry, Opened, Reader, Report, Run, Status,
    out_dir::{Plan, create_parent},
};

use crate::{apply::Outcome, request::Request};

/// What became of some files.
#[derive(Default)]
struct Tally<'a> {
    written: usize,
    refused: usize,
    passed_over: usize,
    /// The moves that some shader had a resource for.
    used: Vec<&'a Rebind>,
}

impl<'a> Tally<'a> {
    fn add(&mut self, other: Self) {
        self.written += other.written;
        self.refused += other.refused;
        self.passed_over += other.passed_over;
        self.note_used(other.used);
    }

    fn note_used(&mut self, rebinds: Vec<&'a Rebind>) {
        for rebind in rebinds {
            if !self.used.contains(&rebind) {
                self.used.push(rebind);
            }
        }
    }
}

pub fn edit(request: &Request, directory: &Path, run: &mut Run) {
    let plan = Plan::new(&request.arguments.paths, directory, run);
    let mut tally = Tally::default();
    run.each(
        &plan.jobs,
        |job, reader, report| edit_file(request, &plan, job, reader, report),
        |one| tally.add(one),
    );
    // A share may well lack what the whole has.
    let is_whole = !run.is_sharded() && run.status() == Status::Fine;
    run.print(|report| {
        let mut rebinds = request.arguments.rebind.iter();
        if is_whole && tally.written == 0 {
            report.trouble(
                match tally.passed_over > 0 && request.extension().is_some() {
                    true => "no shader was found that has the part to extract",
                    false => "no shader was found",
                },
            );
        } else if is_whole && let Some(unused) = rebinds.find(|it| !tally.used.contains(it)) {
            report.trouble(format_args!("--rebind: no shader has {}", unused.resource));
        }
        report.note(format_args!(
            "{} written, {} refused, {} passed over",
            tally.written, tally.refused, tally.passed_over
        ));
    });
}

fn edit_file<'a>(
    request: &'a Request,
    plan: &Plan,
    job: &(Entry, PathBuf),
    reader: &mut Reader,
    report: &mut Report,
) -> Tally<'a> {
    let mut tally = Tally::default();
    let results = reader.with_shaders(&job.0, report, |opened, report| {
        // Stripping a PDB that lies beside its shader would lose all that it is kept for.
        let is_companion = opened.file.as_ref().is_ok_and(ShaderFile::is_companion);
        if is_companion && !opened.entry.must_be_shader() {
            return (Outcome::PassedOver, PathBuf::new());
        }
        let rebinds = request.rebinds(&opened);
        let outcome = request.apply(&opened, &rebinds, report);
        tally.note_used(rebinds);
        match plan.unclaimed_path(job, opened.entry, &extension(request, &opened)) {
            Ok(path) => (outcome, path),
            Err(why) => {
                report.error(&opened.entry.path, why);
                (Outcome::Refused, PathBuf::new())
            }
        }
    });
    match (results.is_empty(), report.status()) {
        (true, Status::Fine) => tally.passed_over += 1,
        (true, _) => tally.refused += 1,
        (false, _) => {}
    }
    // By now the input is no longer mapped, so it can be replaced on any system.
    for (outcome, path) in results {
        match outcome {
            Outcome::Made(bytes) if write(&path, &bytes, report) => tally.written += 1,
            Outcome::PassedOver => tally.passed_over += 1,
            _ => tally.refused += 1,
        }
    }
    tally
}

fn write(path: &Path, bytes: &[u8], report: &mut Report) -> bool {
    let made = create_parent(path);
    made.map_err(|why| report.error(path, format_args!("cannot write: {why}")))
        .is_ok()
        && dxil_tools::save(path, bytes, report)
}

/// What is added to the input's name. A result of the input's own form keeps the name.
fn extension(request: &Request, opened: &Opened) -> String {
    request.extension().unwrap_or_else(|| match &opened.file {
        _ if !opened.is_embedded() => String::new(),
        Ok(file) if file.is_legacy() => "dxbc".into(),
        _ => "dxil".into(),
    })
}

impl Request<'_> {
    /// That of what is extracted, if anything is.
    fn extension(&self) -> Option<String> {
        let of_tag = |tag: dxil_container::FourCc| {
            let letters = tag.to_string();
            letters.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_") + ".bin"
        };
        let of_root_signature = || {
            self.arguments
                .extract_root_signature
                .then(|| "rootsig".into())
        };
        self.arguments
            .extract_part
            .map(of_tag)
            .or_else(of_root_signature)
    }
}
