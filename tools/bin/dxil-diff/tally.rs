//! What all the files come to: the count of each outcome, and the totals of their figures.

use std::{collections::BTreeMap, fmt::Display};

use dxil_analysis::diff::{BehaviourVerdict, Figure, Verdict};

use crate::{
    growth::ratio,
    outcome::{Compared, Outcome},
};

/// The shaders that are named as hurt the most.
const WORST_NAMED: usize = 5;

/// One figure, summed over the shaders whose code changed.
#[derive(Default)]
pub struct Total {
    pub name: &'static str,
    pub old: u64,
    pub new: u64,
    pub helped: usize,
    pub hurt: usize,
}

#[derive(Default)]
pub struct Tally {
    pub outcomes: BTreeMap<Outcome, usize>,
    /// Of the shaders that are neither identical nor the same.
    pub behaviours: BTreeMap<BehaviourVerdict, usize>,
    pub notes: BTreeMap<String, usize>,
    /// The shaders that make the exit status 1.
    pub failing: usize,
    over_limit: usize,
    skipped: usize,
    /// The shaders whose figures are in the totals.
    pub counted: usize,
    totals: Vec<Total>,
    /// Those whose cost grew by the largest share, the worst first.
    pub worst: Vec<(String, Figure)>,
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn list(counts: &BTreeMap<impl Display, usize>) -> String {
    let items: Vec<_> = counts
        .iter()
        .map(|(what, count)| format!("{count} {what}"))
        .collect();
    items.join(", ")
}

impl Tally {
    pub fn add(&mut self, compared: &Compared) {
        if compared.outcome == Outcome::Skipped {
            return self.skipped += 1;
        }
        *self.outcomes.entry(compared.outcome).or_default() += 1;
        if let Some(verdict) = compared
            .behaviour()
            .filter(|_| compared.diff.verdict > Verdict::Same)
        {
            *self.behaviours.entry(verdict).or_default() += 1;
        }
        for note in compared.notes() {
            *self.notes.entry(note).or_default() += 1;
        }
        self.failing += usize::from(compared.fails);
        self.over_limit += usize::from(!compared.over_limit.is_empty());
        if let Some(cost) = compared.cost() {
            self.add_figures(&compared.diff.totals);
            if cost.new > cost.old {
                let growth = |it: &Figure| ratio(it.old, it.new);
                let place = self
                    .worst
                    .partition_point(|(_, other)| growth(other) >= growth(&cost));
                self.worst.insert(place, (compared.title.clone(), cost));
                self.worst.truncate(WORST_NAMED);
            }
        }
    }

    fn add_figures(&mut self, figures: &[Figure]) {
        self.counted += 1;
        self.totals.resize_with(figures.len(), Total::default);
        for (total, figure) in self.totals.iter_mut().zip(figures) {
            total.name = figure.name;
            total.old = total.old.saturating_add(figure.old);
            total.new = total.new.saturating_add(figure.new);
            total.helped += usize::from(figure.new < figure.old);
            total.hurt += usize::from(figure.new > figure.old);
        }
    }

    pub fn files(&self) -> usize {
        self.outcomes.values().sum()
    }

    /// The figures that changed in any shader, less the weighted ones that only repeat a plain one.
    pub fn totals(&self) -> impl Iterator<Item = &Total> {
        let repeats = |total: &Total| {
            let plain = total.name.strip_prefix("weighted_");
            let is_alike =
                |it: &Total| Some(it.name) == plain && (it.old, it.new) == (total.old, total.new);
            self.totals.iter().any(is_alike)
        };
        let changed = self
            .totals
            .iter()
            .filter(|total| total.helped + total.hurt > 0);
        changed.filter(move |total| !repeats(total))
    }

    /// What the table of totals is of.
    pub fn about_totals(&self) -> String {
        let shaders = counted(self.counted, "shader");
        format!("Counts in the {shaders} whose instructions changed. They are no timings.")
    }

    pub fn note_lines(&self) -> impl Iterator<Item = String> {
        let notes = self.notes.iter();
        notes.map(|(note, &count)| format!("in {}, {note}", counted(count, "file")))
    }

    /// The counts, as sentences.
    pub fn count_lines(&self) -> Vec<String> {
        let mut files = counted(self.files(), "file");
        if !self.outcomes.is_empty() {
            files += &format!(": {}", list(&self.outcomes));
        }
        if self.over_limit > 0 {
            files += &format!("; {} over --max-growth", self.over_limit);
        }
        if self.skipped > 0 {
            files += &format!(
                "; {} skipped",
                counted(self.skipped, "PDB or reflection file")
            );
        }
        let changed: usize = self.behaviours.values().sum();
        let behaviour = format!(
            "behaviour of the {changed} that changed: {}",
            list(&self.behaviours)
        );
        [files]
            .into_iter()
            .chain((changed > 0).then_some(behaviour))
            .collect()
    }

    /// What was not compared, and then the counts.
    pub fn lines(&self) -> Vec<String> {
        self.note_lines().chain(self.count_lines()).collect()
    }
}
