//! The counts that changed.

use super::{Diff, Figure};
use dxil_shader::{Program, stats::Stats};

pub(super) fn compare(programs: [&Program; 2], diff: &mut Diff) {
    let [old, new] = programs.map(|program| Stats::of_module(program.module()));
    let totals = old.totals().zip(new.totals());
    let totals = totals.map(|((name, old), (_, new))| Figure { name, old, new });
    diff.totals = totals.collect();

    let mut counts = std::collections::BTreeMap::<&'static str, [u64; 2]>::new();
    for (side, stats) in [&old, &new].into_iter().enumerate() {
        for (name, count) in stats.details() {
            counts.entry(name).or_default()[side] += count;
        }
    }
    let details = counts.into_iter();
    let details = details.map(|(name, [old, new])| Figure { name, old, new });
    let all = diff.totals.iter().copied().chain(details);
    diff.figures = all.filter(|figure| figure.old != figure.new).collect();
}
