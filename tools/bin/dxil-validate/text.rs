//! Findings for a person to read.

use anstyle::{AnsiColor, Style};
use dxil_analysis::validate::{self, Location, Severity};
use dxil_base::put;
use dxil_tools::Report;

pub const EMPHASIS: Style = Style::new().bold();

pub fn write(file: &str, verdict: &validate::Report, report: &mut Report) {
    for finding in &verdict.findings {
        let colour = match finding.severity {
            Severity::Error => AnsiColor::Red,
            _ => AnsiColor::Yellow,
        };
        let label = format!("{}[{}]", finding.severity, finding.rule);
        line(file, colour, &label, &finding.message, report);
        locate(&finding.location, &mut report.out);
    }
    for note in notes(verdict) {
        line(file, AnsiColor::Cyan, "note", &note, report);
    }
}

/// What there is to say of a file besides its findings.
pub fn notes(verdict: &validate::Report) -> Vec<String> {
    let omitted = verdict.omitted.iter();
    let omitted =
        omitted.map(|(rule, count)| format!("{count} more findings of {rule} are left out"));
    omitted.chain(verdict.notes.iter().cloned()).collect()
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
