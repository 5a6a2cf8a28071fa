//! `--pipeline` and `--pipelines`.

use std::{collections::HashMap, path::Path};

use dxil_analysis::validate::{self, ListedPipeline, PipelineMember, validate_links};
use dxil_base::text::printable;
use dxil_container::input::ShaderFile;
use dxil_tools::{Entry, Opened, Reader, Report, Run, Status};

use crate::{
    folder::absolute,
    judge::{Judge, read_settings},
    outcome::{Outcome, PipelineOutcome, Standing},
    output::Output,
};

/// A shader that is kept until its pipelines have been checked.
struct Kept {
    entry: Entry,
    /// Missing if the PDB or the source text around it is damaged.
    file: Option<ShaderFile<'static>>,
}

impl Kept {
    fn new(opened: Opened) -> Self {
        Self {
            entry: opened.entry.clone(),
            file: opened.file.ok().map(ShaderFile::into_owned),
        }
    }
}

/// For each shader, what is wrong between it and the others.
fn links(shaders: &[&Kept], judge: &Judge) -> Vec<validate::Report> {
    let details: Vec<_> = shaders
        .iter()
        .map(|it| (it.entry.name(), judge.options(&it.entry)))
        .collect();
    let members: Vec<_> = (shaders.iter().zip(&details))
        .map(|(shader, (name, options))| PipelineMember {
            name,
            file: shader.file.as_ref(),
            options,
        })
        .collect();
    validate_links(&members)
}

/// Checks the entries as one pipeline. Each file's report has what is wrong with its links too.
pub fn check_one(entries: &[Entry], judge: &Judge, output: &mut Output, run: &mut Run) {
    let validate = |entry: &Entry, reader: &mut Reader, report: &mut Report| {
        let keep = |opened: Opened, _: &mut Report| {
            judge
                .validate(&opened)
                .map(|found| (Kept::new(opened), found))
        };
        Vec::from_iter(
            reader
                .with_shaders(entry, report, keep)
                .into_iter()
                .flatten(),
        )
    };
    let (mut shaders, mut reports) = (Vec::new(), Vec::new());
    run.each(entries, validate, |found| {
        output.tally.passed_over += usize::from(found.is_empty());
        for (shader, report) in found {
            shaders.push(shader);
            reports.push(report);
        }
    });

    let is_whole = run.status() != Status::Trouble;
    run.print(|report| {
        if is_whole {
            let links = links(&Vec::from_iter(&shaders), judge);
            reports
                .iter_mut()
                .zip(links)
                .for_each(|(own, links)| own.append(links));
        } else {
            report.trouble("the pipeline is not checked, since one of its files is missing");
        }
        for (shader, found) in shaders.iter().zip(reports) {
            let outcome = judge.weigh(&shader.entry, shader.file.as_ref(), None, found);
            judge.print(&outcome, report);
            output.add_entry([outcome]);
        }
    });
}

/// A file to read, once, however many pipelines it is in.
struct Job {
    entry: Entry,
    is_in_pipeline: bool,
}

/// A pipeline, with the position among the jobs and the line in the list of each of its files.
struct Plan {
    name: String,
    files: Vec<(usize, usize)>,
}

/// Checks each file of a list of pipelines, and each of `others`, and then each pipeline.
pub fn check_listed(
    list: &Path,
    others: Vec<Entry>,
    judge: &Judge,
    output: &mut Output,
    run: &mut Run,
) {
    let Some(pipelines) =
        run.print(|report| read_settings(list, ListedPipeline::parse_all, report))
    else {
        return;
    };
    let (jobs, plans) = plan(list, pipelines, others, run);

    let check_file = |job: &Job, reader: &mut Reader, report: &mut Report| {
        let check = |opened: Opened, report: &mut Report| {
            let outcome = judge.check(&opened, report)?;
            let kept = job
                .is_in_pipeline
                .then(|| (Kept::new(opened), outcome.standing()));
            Some((outcome, kept))
        };
        let (outcomes, kept): (Vec<Outcome>, Vec<_>) = reader
            .with_shaders(&job.entry, report, check)
            .into_iter()
            .flatten()
            .unzip();
        (
            job.entry.path.clone(),
            outcomes,
            Vec::from_iter(kept.into_iter().flatten()),
        )
    };
    let mut shaders = HashMap::new();
    run.each(&jobs, check_file, |(path, outcomes, kept)| {
        output.add_entry(outcomes);
        if !kept.is_empty() {
            shaders.insert(path, kept);
        }
    });

    let check_pipeline = |plan: &Plan, _: &mut (), report: &mut Report| {
        let mut outcome = PipelineOutcome {
            name: printable(plan.name.as_bytes()).into_owned(),
            links: Vec::new(),
            flawed: Vec::new(),
        };
        let mut members = Vec::new();
        for &(job, line) in &plan.files {
            let entry = &jobs[job].entry;
            let Some(found) = shaders.get(&entry.path) else {
                let (file, name) = (entry.name(), &outcome.name);
                report.error(
                    list,
                    format_args!("line {line}: {file}, of pipeline {name}, cannot be read"),
                );
                outcome
                    .flawed
                    .push((file.into_owned(), Standing::Unchecked));
                continue;
            };
            for (shader, standing) in found {
                members.push(shader);
                if *standing != Standing::Valid {
                    outcome
                        .flawed
                        .push((shader.entry.name().into_owned(), *standing));
                }
            }
        }
        if outcome.standing() != Standing::Unchecked {
            let weigh = |(shader, found): (&&Kept, _)| {
                judge.weigh(&shader.entry, shader.file.as_ref(), Some(&plan.name), found)
            };
            outcome.links = members
                .iter()
                .zip(links(&members, judge))
                .map(weigh)
                .collect();
        }
        judge.print_pipeline(&outcome, report);
        outcome
    };
    run.each(&plans, check_pipeline, |outcome| {
        output.add_pipeline(&outcome)
    });
}

fn plan(
    list: &Path,
    pipelines: Vec<ListedPipeline>,
    others: Vec<Entry>,
    run: &Run,
) -> (Vec<Job>, Vec<Plan>) {
    let folder = list.parent().unwrap_or(Path::new(""));
    let mut jobs = Vec::new();
    let mut positions = HashMap::new();
    let mut job_for = |entry: Entry, is_in_pipeline| {
        *positions.entry(absolute(&entry.path)).or_insert_with(|| {
            jobs.push(Job {
                entry,
                is_in_pipeline,
            });
            jobs.len() - 1
        })
    };
    let mut plans = Vec::new();
    for ListedPipeline { name, files } in pipelines {
        // A list is shared between systems, and may have been written on Windows.
        let entry = |path: &str| run.entry(folder.join(path.replace('\\', "/")));
        let files = files
            .iter()
            .map(|(path, line)| (job_for(entry(path), true), *line))
            .collect();
        plans.push(Plan { name, files });
    }
    for entry in others {
        job_for(entry, false);
    }
    (jobs, plans)
}
