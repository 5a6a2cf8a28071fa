//! The results in the order of what matters, for the reports that wait for all of them.

use dxil_analysis::diff::{BehaviourVerdict, Verdict};
use dxil_base::limits::{REPORT_LINES, REPORT_SHADER_LINES};

use crate::{
    growth::ratio,
    outcome::{Compared, Outcome},
};

/// Why a shader is where it is in a report. The first matters the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Unreadable,
    Differs,
    Interface,
    AddedOrRemoved,
    OverLimit,
    Unknown,
    Code,
    Agrees,
    Equivalent,
    Same,
    Identical,
}

impl Rank {
    pub fn of(compared: &Compared) -> Self {
        match (compared.outcome, compared.behaviour()) {
            (Outcome::Unreadable, _) => Self::Unreadable,
            (_, Some(BehaviourVerdict::Differs)) => Self::Differs,
            (Outcome::Compared(Verdict::Interface), _) => Self::Interface,
            (Outcome::Added | Outcome::Removed, _) => Self::AddedOrRemoved,
            _ if !compared.over_limit.is_empty() => Self::OverLimit,
            (Outcome::Compared(Verdict::Identical), _) => Self::Identical,
            (Outcome::Compared(Verdict::Same), _) => Self::Same,
            (_, Some(BehaviourVerdict::Equivalent)) => Self::Equivalent,
            (_, Some(BehaviourVerdict::Agrees)) => Self::Agrees,
            (_, Some(_)) => Self::Unknown,
            (_, None) => Self::Code,
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Unreadable => "Cannot be read",
            Self::Differs => "Results differ",
            Self::Interface => "Interface changed",
            Self::AddedOrRemoved => "Added or removed",
            Self::OverLimit => "Grew too much",
            Self::Unknown => "Behaviour unknown",
            Self::Code => "Code changed",
            Self::Agrees => "Agree on every input tried",
            Self::Equivalent => "Proved equivalent",
            Self::Same => "Same",
            Self::Identical => "Identical",
        }
    }
}

/// The most lines of code that a report shows of one shader.
pub fn lines_for(compared: &Compared) -> usize {
    match compared.is_alone {
        true => REPORT_LINES.max,
        false => REPORT_SHADER_LINES.max,
    }
}

#[derive(Default)]
pub struct Ranking {
    all: Vec<Compared>,
    /// The lines of code that have come since the last were shed.
    new_lines: usize,
}

impl Ranking {
    pub fn add(&mut self, compared: Compared) {
        if compared.outcome == Outcome::Skipped {
            return;
        }
        self.new_lines += compared.lines();
        self.all.push(compared);
        // Waiting for more lines than there are shaders keeps the sorting near-linear.
        if self.new_lines > REPORT_LINES.max.max(self.all.len()) * 4 {
            self.sort_and_shed();
        }
    }

    pub fn finish(mut self) -> Vec<Compared> {
        self.sort_and_shed();
        self.all
    }

    /// Keeps the lines of the shaders that matter most.
    fn sort_and_shed(&mut self) {
        let growth = |it: &Compared| it.cost().map_or(0.0, |cost| ratio(cost.old, cost.new));
        self.all.sort_by(|a, b| {
            let by_rank = Rank::of(a).cmp(&Rank::of(b));
            by_rank.then_with(|| growth(b).total_cmp(&growth(a)))
        });
        let mut room = REPORT_LINES.max;
        for compared in &mut self.all {
            compared.keep_lines(room);
            room -= compared.lines();
        }
        self.new_lines = 0;
    }
}
