//! The report as one page, which needs no network and runs no script.

mod chart;
mod code;

use dxil_base::{put, text::Put};
use html_escape::encode_quoted_attribute as escaped;

use crate::{
    growth::{self, label, percent},
    outcome::Compared,
    ranking::Rank,
    tally::{Tally, counted},
    text,
};

const STYLE: &str = include_str!("style.css");

/// A section with more shaders starts folded unless it is the first, as does each shader of a page with more.
const UNFOLDED_SECTION: usize = 40;
const UNFOLDED_SHADERS: usize = 5;

pub fn write(names: &[String; 2], tally: &Tally, ranked: &[Compared], out: &mut Vec<u8>) {
    let [old, new] = names.each_ref().map(escaped);
    put!(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>Shaders: {old} to {new}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n\
         <h1><code>{old}</code> → <code>{new}</code></h1>\n"
    );
    let sections: Vec<_> = ranked.chunk_by(|a, b| Rank::of(a) == Rank::of(b)).collect();
    overview(tally, &sections, out);
    cost(tally, ranked, out);

    let changed = ranked.iter().filter(|it| Rank::of(it) < Rank::Same).count();
    let mut numbers = 0..;
    for section in sections {
        let rank = Rank::of(&section[0]);
        let is_short = section.len() <= UNFOLDED_SECTION;
        let is_open = rank == Rank::of(&ranked[0]) && rank < Rank::Identical
            || is_short && (rank < Rank::Agrees || ranked.len() <= UNFOLDED_SHADERS);
        put!(
            out,
            "<details class=\"section\"{}>",
            if is_open { " open" } else { "" }
        );
        put!(
            out,
            "<summary><h2>{} <small>{}</small></h2></summary>\n",
            rank.heading(),
            section.len()
        );
        put!(out, "<div id=\"rank{}\">\n", rank as u8);
        for (compared, number) in section.iter().zip(&mut numbers) {
            shader(compared, number, changed <= UNFOLDED_SHADERS, out);
        }
        out.put("</div></details>\n");
    }
    out.put("</body>\n</html>\n");
}

/// The class that gives a rank its colour.
fn tone(rank: Rank) -> &'static str {
    match rank {
        _ if rank <= Rank::OverLimit => "bad",
        Rank::Unknown | Rank::Code => "warn",
        Rank::Identical => "plain",
        _ => "good",
    }
}

fn overview(tally: &Tally, sections: &[&[Compared]], out: &mut Vec<u8>) {
    out.put("<nav>");
    for section in sections {
        let (rank, count) = (Rank::of(&section[0]), section.len());
        let (tone, heading) = (tone(rank), rank.heading());
        put!(
            out,
            "<a class=\"{tone}\" href=\"#rank{}\"><b>{count}</b>{heading}</a>",
            rank as u8
        );
    }
    out.put("</nav>\n");
    let mut lines = tally.count_lines();
    if tally.failing > 0 {
        lines[0] += &format!("; {} at or over the gate", tally.failing);
    }
    for line in lines {
        put!(out, "<p>{}</p>\n", escaped(&line));
    }
    for note in tally.note_lines() {
        put!(out, "<p class=\"note\">{}</p>\n", escaped(&note));
    }
}

fn cost(tally: &Tally, ranked: &[Compared], out: &mut Vec<u8>) {
    if tally.totals().next().is_none() {
        return;
    }
    put!(
        out,
        "<h2>Cost</h2>\n<p>{}</p>\n<div class=\"cost\">\n",
        tally.about_totals()
    );
    out.put("<table class=\"totals\"><tr><th><th>before<th>after<th>change<th>helped<th>hurt\n");
    for total in tally.totals() {
        let (name, change) = (label(total.name), percent(total.old, total.new));
        let class = direction(total.old, total.new);
        put!(
            out,
            "<tr><td>{name}<td>{}<td>{}<td class=\"{class}\">{change}",
            total.old,
            total.new
        );
        put!(out, "<td>{}<td>{}\n", total.helped, total.hurt);
    }
    out.put("</table>\n");
    chart::write(ranked, out);
    out.put("</div>\n");
}

fn direction(old: u64, new: u64) -> &'static str {
    match new.cmp(&old) {
        std::cmp::Ordering::Greater => "hurt",
        std::cmp::Ordering::Less => "helped",
        std::cmp::Ordering::Equal => "level",
    }
}

fn shader(compared: &Compared, number: usize, is_open: bool, out: &mut Vec<u8>) {
    let rank = Rank::of(compared);
    let mut head = Vec::new();
    put!(
        head,
        "<span class=\"tags\"><span class=\"tag {}\">{}</span>",
        tone(rank),
        compared.outcome
    );
    if let Some(verdict) = compared.behaviour().filter(|_| rank < Rank::Same) {
        put!(head, "<span class=\"tag\">{verdict}</span>");
    }
    put!(
        head,
        "</span><code class=\"name\">{}</code>",
        escaped(&compared.title)
    );
    put!(
        head,
        "<span class=\"gist\">{}</span>",
        escaped(&compared.gist(false).join("; "))
    );
    if let Some(cost) = compared.cost() {
        let (class, change) = (direction(cost.old, cost.new), percent(cost.old, cost.new));
        put!(
            head,
            "<span class=\"{class}\" title=\"instructions run: {} → {}\">{change}</span>",
            cost.old,
            cost.new
        );
    }
    if compared.diff.changes.is_empty() {
        put!(
            out,
            "<div class=\"shader\" id=\"s{number}\"><div class=\"head\">"
        );
        out.put(head).put("</div></div>\n");
        return;
    }

    let open = if is_open && rank < Rank::Same {
        " open"
    } else {
        ""
    };
    put!(
        out,
        "<details class=\"shader\"{open}><summary class=\"head\">"
    );
    out.put(head);
    put!(out, "</summary><div class=\"body\" id=\"s{number}\">\n");
    for line in text::findings(compared) {
        put!(out, "<p class=\"finding\">{}</p>\n", escaped(&line));
    }
    let figures: Vec<_> = growth::worth_showing(&compared.diff)
        .map(text::figure)
        .collect();
    if !figures.is_empty() {
        put!(
            out,
            "<p class=\"figures\">{}</p>\n",
            escaped(&figures.join(", "))
        );
    }
    for change in &compared.diff.changes {
        put!(
            out,
            "<p class=\"change {}\">{}</p>\n",
            change.verdict,
            escaped(&change.to_string())
        );
        code::write(&change.hunks, out);
    }
    if compared.lines_left_out > 0 {
        let lines = counted(compared.lines_left_out, "line");
        put!(
            out,
            "<p class=\"note\">{lines} of code left out. A report on this shader alone has more.</p>\n"
        );
    }
    out.put("</div></details>\n");
}
