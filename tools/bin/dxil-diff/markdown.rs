//! The report for a pull request's comment.
//!
//! Whatever comes from a shader or a path stands in a code span or a fence, where Markdown gives
//! no character a meaning and GitHub makes no links and mentions no one.

use dxil_analysis::diff::{Action, Verdict};
use dxil_base::{
    limits::{FINDING_TEXT, MARKDOWN_SIZE},
    put,
    text::{Put, printable},
};

use crate::{
    growth::{label, percent},
    outcome::{Compared, Outcome},
    tally::{Tally, counted},
    text,
};

/// Room for the lines that say what was left out.
const RESERVE: usize = 200;

pub fn write([old, new]: &[String; 2], tally: &Tally, ranked: &[Compared], out: &mut Vec<u8>) {
    put!(out, "### Shaders: {} to {}\n\n", span(old), span(new));
    for line in tally.count_lines() {
        put!(out, "- {line}\n");
    }
    for note in tally.note_lines().take(20) {
        put!(out, "- {}\n", span(&note));
    }
    let totals = totals(tally);
    let room = MARKDOWN_SIZE.max.saturating_sub(totals.len() + RESERVE);

    let is_news =
        |it: &&Compared| it.outcome != Outcome::Compared(Verdict::Identical) || it.is_alone;
    let changed: Vec<_> = ranked.iter().filter(is_news).collect();
    if !changed.is_empty() {
        let has_behaviour = changed.iter().any(|it| it.behaviour().is_some());
        let [title, rule] = if has_behaviour {
            [" behaviour |", "---|"]
        } else {
            [""; 2]
        };
        put!(
            out,
            "\n| shader | verdict |{title} instructions run | what changed |\n"
        );
        put!(out, "|---|---|{rule}--:|---|\n");
        // The table may not take all the room, since the first few shaders get their details.
        let rows = changed.iter().map(|compared| row(compared, has_behaviour));
        let left_out = changed.len() - append_while_it_fits(rows, room * 2 / 3, out);
        if left_out > 0 {
            put!(
                out,
                "\nAnd {left_out} more, which matter less. `--html` lists all.\n"
            );
        }
    }
    out.put(totals);

    let detailed: Vec<_> = changed
        .iter()
        .filter(|it| it.diff.verdict > Verdict::Same && !it.diff.changes.is_empty())
        .collect();
    let blocks = detailed.iter().map(|compared| details(compared, room / 4));
    let left_out = detailed.len() - append_while_it_fits(blocks, MARKDOWN_SIZE.max - RESERVE, out);
    if left_out > 0 {
        put!(
            out,
            "\nThe details of {} do not fit in a comment.\n",
            counted(left_out, "shader")
        );
    }
}

/// Returns how many did.
fn append_while_it_fits(
    pieces: impl Iterator<Item = String>,
    size: usize,
    out: &mut Vec<u8>,
) -> usize {
    let mut count = 0;
    for piece in pieces {
        if out.len() + piece.len() > size {
            break;
        }
        out.put(piece);
        count += 1;
    }
    count
}

/// More backticks than any run in `text` has, and no fewer than `least`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn span(text: &str) -> String {
    let text = printable(text.as_bytes());
    let text = &text[..text.floor_char_boundary(FINDING_TEXT.max)];
    let fence = fence(text, 1);
    let gap = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// A bar ends a cell even in a code span, and renderers disagree on one after two backslashes.
fn cell(text: &str) -> String {
    span(text).replace("\\|", "\\\\x7c").replace('|', "\\|")
}

fn row(compared: &Compared, has_behaviour: bool) -> String {
    let stress = if compared.fails { "**" } else { "" };
    let mut cells = vec![
        cell(&compared.title),
        format!("{stress}{}{stress}", compared.outcome),
    ];
    if has_behaviour {
        cells.push(
            compared
                .behaviour()
                .map_or(String::new(), |verdict| verdict.to_string()),
        );
    }
    cells.push(
        compared
            .cost()
            .map_or(String::new(), |cost| match cost.old == cost.new {
                true => cost.new.to_string(),
                false => format!(
                    "{} → {} ({})",
                    cost.old,
                    cost.new,
                    percent(cost.old, cost.new)
                ),
            }),
    );
    let clauses: Vec<_> = compared
        .gist(false)
        .iter()
        .map(|clause| cell(clause))
        .collect();
    cells.push(clauses.join("<br>"));
    format!("| {} |\n", cells.join(" | "))
}

fn totals(tally: &Tally) -> String {
    let rows = tally.totals().map(|total| {
        let (name, change) = (label(total.name), percent(total.old, total.new));
        format!(
            "| {name} | {} | {} | {change} | {} | {} |\n",
            total.old, total.new, total.helped, total.hurt
        )
    });
    let rows: String = rows.collect();
    if rows.is_empty() {
        return rows;
    }
    let heading = "| figure | before | after | change | helped | hurt |\n|---|--:|--:|--:|--:|--:|";
    format!("\n{}\n\n{heading}\n{rows}", tally.about_totals())
}

/// One shader's whole report, folded, in about `size` bytes at most.
fn details(compared: &Compared, size: usize) -> String {
    let mut lines = text::findings(compared);
    for change in &compared.diff.changes {
        lines.push(format!("# {change}"));
        for hunk in &change.hunks {
            lines.push(text::place(hunk));
            lines.extend(hunk.lines.iter().map(|line| {
                let sign = match line.action {
                    Some(Action::Added) => '+',
                    Some(_) => '-',
                    None => ' ',
                };
                format!("{sign}{}  {}", line.text, line.comment)
                    .trim_end()
                    .to_owned()
            }));
        }
    }
    let mut body = Vec::new();
    let shown = append_while_it_fits(
        lines.iter().map(|line| format!("{line}\n")),
        size,
        &mut body,
    );
    if let left_out @ 1.. = lines.len() - shown + compared.lines_left_out {
        put!(body, "# {} left out\n", counted(left_out, "line"));
    }
    let body = String::from_utf8_lossy(&body);
    let (title, fence) = (html_escape::encode_text(&compared.title), fence(&body, 3));
    format!(
        "\n<details><summary><code>{title}</code></summary>\n\n{fence}diff\n{body}{fence}\n\n</details>\n"
    )
}
