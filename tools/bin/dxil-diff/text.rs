//! The report for people.

use anstyle::{AnsiColor, Style};
use dxil_analysis::diff::{Action, Diff, Figure, Hunk, Line, Source, Verdict};
use dxil_base::{put, text::Put};
use dxil_tools::{Report, highlight::HEADING};

use crate::outcome::Outcome;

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

/// The verdict, the file, and the first of the changes that give it that verdict.
pub fn summary(title: &str, outcome: Outcome, diff: &Diff, report: &mut Report) {
    report.styled(style_of(diff.verdict), format!("{outcome:9}"));
    report.out.put(" ").put(title);
    let mut worst = diff.changes.iter().filter(|it| it.verdict == diff.verdict);
    if let Some(first) = worst.next() {
        let more = match worst.count() {
            0 => String::new(),
            count => format!(", and {count} more"),
        };
        report.styled(ASIDE, format!("  [{first}{more}]"));
    }
    report.out.push(b'\n');
}

pub fn write(title: &str, outcome: Outcome, diff: &Diff, report: &mut Report) {
    report.styled(HEADING, title).out.put(": ");
    report.styled(style_of(diff.verdict), outcome.to_string());
    report.out.push(b'\n');
    for note in &diff.notes {
        report.out.put("  ");
        report
            .styled(ASIDE, format!("note: {note}"))
            .out
            .push(b'\n');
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
    if !diff.figures.is_empty() {
        let figures: Vec<_> = diff.figures.iter().map(figure).collect();
        put!(report.out, "  {}\n", figures.join(", "));
    } else if diff.changes.iter().any(|change| !change.hunks.is_empty()) {
        report.out.put("  nothing grew or shrank\n");
    }
}

fn figure(&Figure { name, old, new, .. }: &Figure) -> String {
    let growth = i128::from(new) - i128::from(old);
    format!("{} {old} -> {new} ({growth:+})", name.replace('_', " "))
}

fn hunk(
    Hunk {
        old, new, lines, ..
    }: &Hunk,
    report: &mut Report,
) {
    let place = format!(
        "@@ -{},{} +{},{} @@",
        old.start, old.count, new.start, new.count
    );
    report.styled(PLACE, place).out.push(b'\n');
    let mut last_source = None;
    for it in lines {
        // The source stands once above the lines that come from it.
        if let Some(Source {
            file, line, text, ..
        }) = &it.source
            && last_source.replace((line, text)) != Some((line, text))
        {
            let text = text
                .as_ref()
                .map_or(String::new(), |text| format!(": {text}"));
            report.styled(PLACE, format!("   ; {file}:{line}{text}"));
            report.out.push(b'\n');
        }
        line(it, report);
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
