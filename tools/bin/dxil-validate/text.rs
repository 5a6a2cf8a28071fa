//! Findings for a person to read.

use anstyle::{AnsiColor, Style};
use dxil_analysis::validate::{Location, Severity};
use dxil_base::put;
use dxil_tools::Report;

use crate::outcome::{Outcome, PipelineOutcome};

pub const EMPHASIS: Style = Style::new().bold();

pub fn write(outcome: &Outcome, pipeline: Option<&str>, report: &mut Report) {
    let notes = outcome.notes();
    if outcome.new.findings.is_empty() && notes.is_empty() {
        return;
    }
    let file = match pipeline {
        Some(pipeline) => format!("pipeline {pipeline}: {}", outcome.entry.name()).into(),
        None => outcome.entry.name(),
    };
    for finding in &outcome.new.findings {
        let colour = match finding.severity {
            Severity::Error => AnsiColor::Red,
            _ => AnsiColor::Yellow,
        };
        let label = format!("{}[{}]", finding.severity, finding.rule);
        line(&file, colour, &label, &finding.message, report);
        locate(&finding.location, &mut report.out);
    }
    for note in notes {
        line(&file, AnsiColor::Cyan, "note", &note, report);
    }
}

pub fn write_pipeline(outcome: &PipelineOutcome, report: &mut Report) {
    for link in &outcome.links {
        write(link, Some(&outcome.name), report);
    }
    for note in outcome.notes() {
        line(
            &format!("pipeline {}", outcome.name),
            AnsiColor::Cyan,
            "note",
            &note,
            report,
        );
    }
}

fn line(file: &str, colour: AnsiColor, label: &str, message: &str, report: &mut Report) {
    report.styled(EMPHASIS, format!("{file}: "));
    report.styled(colour.on_default().bold(), label);
    put!(report.out, ": {message}\n");
}

fn locate(location: &Location, out: &mut Vec<u8>) {
    let places = [
        location.part.as_ref().map(|tag| format!("part {tag}")),
        location.offset.map(|offset| format!("byte {offset}")),
        location
            .function
            .as_ref()
            .map(|it| format!("function @{it}")),
        location.source.as_ref().map(ToString::to_string),
    ];
    let places: Vec<_> = places.into_iter().flatten().collect();
    if !places.is_empty() {
        put!(out, "    at {}\n", places.join(", "));
    }
    if let Some(instruction) = &location.instruction {
        put!(out, "    | {instruction}\n");
    }
}
