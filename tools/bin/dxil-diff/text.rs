//! The report for people.

use anstyle::{AnsiColor, Style};
use dxil_analysis::diff::{Action, BehaviourVerdict, Figure, Hunk, Line, Source, Verdict};
use dxil_base::{
    put,
    text::{Put, printable},
};
use dxil_tools::{Report, highlight::HEADING};

use crate::{
    growth::{self, COST, label, percent},
    outcome::Compared,
    tally::Tally,
};

const ADDED: Style = AnsiColor::Green.on_default();
const REMOVED: Style = AnsiColor::Red.on_default();
const PLACE: Style = AnsiColor::Cyan.on_default();
const ASIDE: Style = Style::new().dimmed();

fn style_of(verdict: Verdict) -> Style {
    let colour = match verdict {
        Verdict::Identical | Verdict::Same => AnsiColor::Green,
        Verdict::Code => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    colour.on_default().bold()
}

fn style_of_behaviour(verdict: BehaviourVerdict) -> Style {
    style_of(match verdict {
        BehaviourVerdict::Equivalent | BehaviourVerdict::Agrees => Verdict::Same,
        BehaviourVerdict::Unknown => Verdict::Code,
        _ => Verdict::Interface,
    })
}

/// The verdicts, the file, and what changed.
pub fn summary(compared: &Compared, report: &mut Report) {
    report.styled(
        style_of(compared.diff.verdict),
        format!("{:9} ", compared.outcome),
    );
    if let Some(verdict) = compared.behaviour() {
        report.styled(style_of_behaviour(verdict), format!("{verdict:10} "));
    } else if compared.diff.behaviour.is_some() {
        report.out.put_spaces(11);
    }
    report.out.put(&compared.title);
    let mut clauses = compared.gist(true);
    clauses.extend(witness(compared));
    if !clauses.is_empty() {
        report.styled(ASIDE, format!("  [{}]", clauses.join("; ")));
    }
    report.out.push(b'\n');
}

fn witness(compared: &Compared) -> Option<String> {
    Some(format!(
        "witness: {}",
        printable(compared.witness.as_ref()?.as_bytes())
    ))
}

/// A line for each thing that is said of a shader beside its changes.
pub fn findings(compared: &Compared) -> Vec<String> {
    let mut lines = Vec::new();
    if let (Some(behaviour), Some(verdict)) = (&compared.diff.behaviour, compared.behaviour()) {
        if behaviour.differences.is_empty() {
            lines.extend(
                compared
                    .about_behaviour()
                    .map(|about| format!("{verdict}: {about}")),
            );
        }
        let differences = behaviour
            .differences
            .iter()
            .map(|it| format!("{verdict}: {it}"));
        lines.extend(differences.map(|line| printable(line.as_bytes()).into_owned()));
    }
    lines.extend(witness(compared));
    lines.extend(compared.over_limit.iter().map(ToString::to_string));
    lines.extend(compared.notes());
    lines
}

pub fn write(compared: &Compared, report: &mut Report) {
    let diff = &compared.diff;
    report.styled(HEADING, &compared.title).out.put(": ");
    report.styled(style_of(diff.verdict), compared.outcome.to_string());
    if let Some(verdict) = compared.behaviour() {
        report.out.put(", ");
        report.styled(style_of_behaviour(verdict), verdict.to_string());
    }
    report.out.push(b'\n');
    for line in findings(compared) {
        put!(report.out, "  {line}\n");
    }
    for change in &diff.changes {
        let style = match change.verdict {
            Verdict::Interface => HEADING,
            _ => Style::new(),
        };
        report.out.put("  ");
        report.styled(style, change.to_string()).out.push(b'\n');
        change.hunks.iter().for_each(|it| hunk(it, report));
    }
    let figures: Vec<_> = growth::worth_showing(diff).map(figure).collect();
    if !figures.is_empty() {
        put!(report.out, "  {}\n", figures.join(", "));
    } else if diff.figures.is_empty() && diff.changes.iter().any(|it| !it.hunks.is_empty()) {
        report.out.put("  nothing grew or shrank\n");
    }
}

/// The end of a report on many files: the totals, the worst few, and the counts.
pub fn conclude(tally: &Tally, report: &mut Report) {
    if tally.totals().next().is_some() {
        put!(report.out, "\n{}\n", tally.about_totals());
        let titles = format!(
            "{:26}{:>12}{:>12}{:>9}{:>8}{:>6}",
            "", "before", "after", "change", "helped", "hurt"
        );
        report.styled(ASIDE, titles).out.push(b'\n');
        for total in tally.totals() {
            let (name, change) = (label(total.name), percent(total.old, total.new));
            put!(
                report.out,
                "{name:26}{:12} {:11} {change:>8}",
                total.old,
                total.new
            );
            put!(report.out, " {:7} {:5}\n", total.helped, total.hurt);
        }
        if !tally.worst.is_empty() {
            put!(report.out, "\nHurt the most, in {}:\n", label(COST));
        }
        for (title, Figure { old, new, .. }) in &tally.worst {
            put!(
                report.out,
                "{:>9}  {title}  {old} -> {new}\n",
                percent(*old, *new)
            );
        }
        report.out.push(b'\n');
    }
    for line in tally.lines() {
        put!(report.out, "{line}\n");
    }
}

pub fn figure(&Figure { name, old, new, .. }: &Figure) -> String {
    let growth = i128::from(new) - i128::from(old);
    format!("{} {old} -> {new} ({growth:+})", label(name))
}

pub fn place(Hunk { old, new, .. }: &Hunk) -> String {
    format!(
        "@@ -{},{} +{},{} @@",
        old.start, old.count, new.start, new.count
    )
}

pub fn source(
    Source {
        file, line, text, ..
    }: &Source,
) -> String {
    match text {
        Some(text) => format!("{file}:{line}: {text}"),
        None => format!("{file}:{line}"),
    }
}

fn hunk(hunk: &Hunk, report: &mut Report) {
    report.styled(PLACE, place(hunk)).out.push(b'\n');
    let mut last_source = None;
    for next in &hunk.lines {
        // The source stands once above the lines that come from it.
        if let Some(from) = &next.source
            && last_source.replace((from.line, &from.text)) != Some((from.line, &from.text))
        {
            report.styled(PLACE, format!("   ; {}", source(from)));
            report.out.push(b'\n');
        }
        line(next, report);
    }
}

fn line(line: &Line, report: &mut Report) {
    let (sign, style) = match line.action {
        Some(Action::Added) => ("+", ADDED),
        Some(_) => ("-", REMOVED),
        None => (" ", Style::new()),
    };
    report.styled(style, sign);
    let mut done = 0;
    for range in &line.emphasis {
        report.styled(style, &line.text[done..range.start]);
        report.styled(style.invert(), &line.text[range.clone()]);
        done = range.end;
    }
    report.styled(style, &line.text[done..]);
    if !line.comment.is_empty() {
        report.out.put("  ");
        report.styled(ASIDE, &line.comment);
    }
    report.out.push(b'\n');
}
