//! The changes in cost, as SVG: a bar for each of the shaders that changed the most, and, if there
//! are many, how all are spread.

use dxil_analysis::diff::Figure;
use dxil_base::{put, text::Put};
use html_escape::encode_text as escaped;

use super::direction;
use crate::{
    growth::{percent, ratio},
    outcome::Compared,
};

/// The most bars for shaders that grew, and for those that shrank.
const BARS: usize = 8;
const WIDTH: f64 = 560.0;
const ROW_HEIGHT: usize = 22;
/// The room for a name, which keeps the end of its path, and for a percentage.
const NAME_LENGTH: usize = 30;
const NAME_WIDTH: f64 = 230.0;
const VALUE_WIDTH: f64 = 62.0;

/// Where each bin of the histogram ends, in percent, between the two that have no end.
const BIN_EDGES: [f64; 9] = [-50.0, -20.0, -5.0, -1.0, 0.0, 1.0, 5.0, 20.0, 50.0];

struct Bar<'a> {
    /// The shader's place on the page.
    number: usize,
    title: &'a str,
    cost: Figure,
    growth: f64,
}

pub fn write(ranked: &[Compared], out: &mut Vec<u8>) {
    let bar = |(number, compared): (usize, &'_ Compared)| {
        let cost = compared.cost().filter(|cost| cost.old != cost.new)?;
        Some((number, cost))
    };
    let bars = ranked
        .iter()
        .enumerate()
        .filter_map(bar)
        .map(|(number, cost)| Bar {
            number,
            title: &ranked[number].title,
            cost,
            growth: ratio(cost.old, cost.new),
        });
    let mut bars: Vec<_> = bars.collect();
    if bars.is_empty() {
        return;
    }
    bars.sort_by(|a, b| b.growth.total_cmp(&a.growth));
    let (hurt, helped) = bars.split_at(bars.partition_point(|bar| bar.growth > 0.0));
    let shown = hurt
        .iter()
        .take(BARS)
        .chain(&helped[helped.len().saturating_sub(BARS)..]);
    let shown: Vec<_> = shown.collect();
    out.put("<div class=\"charts\">\n");
    if shown.len() < bars.len() {
        histogram(&bars, out);
    }
    extremes(&shown, out);
    out.put("</div>\n");
}

fn start(caption: &str, height: usize, out: &mut Vec<u8>) {
    put!(out, "<figure><figcaption>{caption}</figcaption>");
    put!(
        out,
        "<svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"{caption}\">\n"
    );
}

/// A bar's length is the logarithm of the ratio, so that doubling and halving look alike, and one
/// shader that grew a hundredfold does not flatten the others.
fn extremes(bars: &[&Bar], out: &mut Vec<u8>) {
    let extent = |bar: &&Bar| (bar.cost.new.max(1) as f64 / bar.cost.old.max(1) as f64).ln();
    let right = bars.iter().map(extent).fold(0.0, f64::max);
    let left = bars.iter().map(extent).fold(0.0, f64::min);
    let scale = (WIDTH - NAME_WIDTH - VALUE_WIDTH) / (right - left).max(f64::EPSILON);
    let zero = NAME_WIDTH - left * scale;
    let height = bars.len() * ROW_HEIGHT;
    start(
        "Instructions run: the largest changes, on a logarithmic scale",
        height,
        out,
    );
    for (row, bar) in bars.iter().enumerate() {
        let Figure { old, new, .. } = bar.cost;
        let (top, middle) = (row * ROW_HEIGHT + 4, row * ROW_HEIGHT + ROW_HEIGHT / 2);
        let length = (extent(bar) * scale).abs().max(1.0);
        let x = if new > old { zero } else { zero - length };
        let skipped = bar.title.chars().count().saturating_sub(NAME_LENGTH);
        let name: String = bar.title.chars().skip(skipped).collect();
        let (cut, class) = (if skipped > 0 { "…" } else { "" }, direction(old, new));
        put!(
            out,
            "<a href=\"#s{}\"><title>{}: {old} → {new}</title>",
            bar.number,
            escaped(bar.title)
        );
        put!(out, "<text y=\"{middle}\">{cut}{}</text>", escaped(&name));
        put!(
            out,
            "<rect class=\"{class}\" x=\"{x:.1}\" y=\"{top}\" width=\"{length:.1}\" height=\"14\"/>"
        );
        put!(
            out,
            "<text class=\"end\" x=\"{WIDTH}\" y=\"{middle}\">{}</text></a>\n",
            percent(old, new)
        );
    }
    put!(out, "<path d=\"M{zero:.1} 0v{height}\"/></svg></figure>\n");
}

fn histogram(bars: &[Bar], out: &mut Vec<u8>) {
    const FLOOR: f64 = 110.0;
    const TALLEST: f64 = 90.0;
    let mut counts = [0usize; BIN_EDGES.len() + 1];
    for bar in bars {
        counts[BIN_EDGES.partition_point(|&edge| edge < 100.0 * bar.growth)] += 1;
    }
    let most = counts.into_iter().max().unwrap_or(1) as f64;
    let step = WIDTH / counts.len() as f64;
    start(
        "Instructions run: how many shaders changed by how much",
        132,
        out,
    );
    for (bin, count) in counts.into_iter().enumerate() {
        let (x, height) = (bin as f64 * step, (TALLEST * count as f64 / most).ceil());
        let class = if bin < counts.len() / 2 {
            "helped"
        } else {
            "hurt"
        };
        let (top, width) = (FLOOR - height, step - 4.0);
        put!(
            out,
            "<rect class=\"{class}\" x=\"{}\" y=\"{top}\" width=\"{width}\" height=\"{height}\"/>",
            x + 2.0
        );
        put!(
            out,
            "<text class=\"middle\" x=\"{}\" y=\"{}\">{count}</text>",
            x + step / 2.0,
            top - 9.0
        );
        if let Some(&edge) = BIN_EDGES.get(bin) {
            let sign = if edge > 0.0 { "+" } else { "" };
            put!(
                out,
                "<text class=\"middle\" x=\"{}\" y=\"122\">{sign}{edge}%</text>\n",
                x + step
            );
        }
    }
    put!(out, "<path d=\"M0 {FLOOR}h{WIDTH}\"/></svg></figure>\n");
}
