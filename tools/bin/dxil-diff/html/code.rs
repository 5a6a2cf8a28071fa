//! Hunks, with the old code beside the new.

use dxil_analysis::diff::{Action, Hunk, Line};
use dxil_base::{put, text::Put};
use html_escape::encode_text as escaped;

use crate::text;

pub fn write(hunks: &[Hunk], out: &mut Vec<u8>) {
    if hunks.is_empty() {
        return;
    }
    out.put("<table class=\"code\">\n");
    for hunk in hunks {
        put!(
            out,
            "<tr class=\"place\"><td colspan=\"2\">{}\n",
            text::place(hunk)
        );
        for run in hunk
            .lines
            .chunk_by(|a, b| a.action.is_some() == b.action.is_some())
        {
            rows(run, out);
        }
    }
    out.put("</table>\n");
}

/// Lines that are all context, or all changed.
fn rows(run: &[Line], out: &mut Vec<u8>) {
    let without = |action| run.iter().filter(move |line| line.action != Some(action));
    let (mut old, mut new) = (without(Action::Added), without(Action::Removed));
    let mut last_sources = [None; 2];
    while let row @ ([Some(_), _] | [_, Some(_)]) = [old.next(), new.next()] {
        out.put("<tr>");
        for (line, last_source) in row.into_iter().zip(&mut last_sources) {
            let Some(line) = line else {
                out.put("<td class=\"gap\">");
                continue;
            };
            out.put(match line.action {
                Some(Action::Added) => "<td class=\"new\">",
                Some(_) => "<td class=\"old\">",
                None => "<td>",
            });
            if let Some(source) = &line.source
                && last_source.replace(source) != Some(source)
            {
                put!(out, "<cite>{}</cite>", escaped(&text::source(source)));
            }
            cell(line, out);
        }
        out.push(b'\n');
    }
}

fn cell(line: &Line, out: &mut Vec<u8>) {
    let mut done = 0;
    for range in &line.emphasis {
        let [before, changed] =
            [&line.text[done..range.start], &line.text[range.clone()]].map(escaped);
        put!(out, "{before}<mark>{changed}</mark>");
        done = range.end;
    }
    out.put(&*escaped(&line.text[done..]));
    if !line.comment.is_empty() {
        put!(out, "  <i>{}</i>", escaped(&line.comment));
    }
}
