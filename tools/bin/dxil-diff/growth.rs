//! Figures that grew: the bounds of `--max-growth`, and how a change in a count is written.

use std::{fmt, str::FromStr};

use dxil_analysis::diff::{Diff, Figure};
use dxil_shader::stats::Stats;
use serde::Serialize;

/// The figure by which reports rank shaders.
pub const COST: &str = "weighted_instructions";

/// A figure, and the most that it may grow.
#[derive(Clone)]
pub struct Budget {
    figure: String,
    percent: f64,
}

impl FromStr for Budget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (figure, percent) = text
            .split_once('=')
            .ok_or("expected FIGURE=PERCENT, such as instructions=5")?;
        let figure = figure.trim().replace('-', "_");
        if !Stats::is_figure(&figure) {
            let known: Vec<_> = Stats::default().totals().map(|(name, _)| name).collect();
            let known = known.join(", ");
            return Err(format!(
                "there is no such figure; there are {known}, categories.NAME and operations.NAME"
            ));
        }
        match percent.trim().trim_end_matches('%').parse::<f64>() {
            Ok(percent) if percent.is_finite() && percent >= 0.0 => Ok(Self { figure, percent }),
            _ => Err("expected a percentage of 0 or more after the =".into()),
        }
    }
}

/// A figure that grew by more than it may.
#[derive(Serialize)]
pub struct Excess {
    #[serde(flatten)]
    figure: Figure,
    max_percent: f64,
}

pub fn excesses(diff: &Diff, budgets: &[Budget]) -> Vec<Excess> {
    let excess = |budget: &Budget| {
        let &figure = diff.figures.iter().find(|it| it.name == budget.figure)?;
        // Any growth from 0 is over every bound.
        let growth = figure.new.saturating_sub(figure.old) as f64;
        (growth * 100.0 > budget.percent * figure.old as f64).then_some(Excess {
            figure,
            max_percent: budget.percent,
        })
    };
    budgets.iter().filter_map(excess).collect()
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Figure { name, old, new, .. } = self.figure;
        let (growth, most) = (percent(old, new), self.max_percent);
        write!(
            f,
            "{name} {old} -> {new} ({growth}) is over the limit of {most}%"
        )
    }
}

/// The growth as a share of the old count. From 0, it is as from 1.
pub fn ratio(old: u64, new: u64) -> f64 {
    (new as f64 - old as f64) / old.max(1) as f64
}

pub fn percent(old: u64, new: u64) -> String {
    match (old, 100.0 * ratio(old, new)) {
        _ if old == new => "0%".into(),
        (0, _) => "from 0".into(),
        (_, percent) if percent.abs() < 0.1 => format!("{percent:+.2}%"),
        (_, percent) if percent.abs() < 100.0 => format!("{percent:+.1}%"),
        (_, percent) => format!("{percent:+.0}%"),
    }
}

pub fn label(name: &str) -> String {
    name.replace('_', " ")
}

/// The totals that changed, less the weighted ones that only repeat a plain one.
pub fn worth_showing(diff: &Diff) -> impl Iterator<Item = &Figure> {
    let repeats = |figure: &Figure| {
        let plain = figure.name.strip_prefix("weighted_");
        let is_alike =
            |it: &Figure| Some(it.name) == plain && (it.old, it.new) == (figure.old, figure.new);
        diff.totals.iter().any(is_alike)
    };
    let changed = diff.totals.iter().filter(|figure| figure.old != figure.new);
    changed.filter(move |figure| !repeats(figure))
}

/// The instructions that run, and the costly kind of work that changed the most.
pub fn headline(diff: &Diff) -> Vec<String> {
    let last_of = |suffix: &str| {
        worth_showing(diff)
            .filter(|it| it.name.ends_with(suffix))
            .last()
    };
    let kinds = ["samples", "loads", "stores", "transcendentals", "_bytes"];
    let size = |figure: &&Figure| ratio(figure.old, figure.new).abs();
    let most_changed = kinds
        .into_iter()
        .filter_map(last_of)
        .max_by(|a, b| size(a).total_cmp(&size(b)));
    let figures = last_of("instructions").into_iter().chain(most_changed);
    figures
        .map(|it| format!("{} {} -> {}", label(it.name), it.old, it.new))
        .collect()
}
