//! What is gathered over a whole run: the summary, and the formats that are one document.

use dxil_tools::Report;

use crate::{
    arguments::Arguments,
    junit::Junit,
    outcome::{Outcome, PipelineOutcome},
    sarif::Sarif,
    tally::Tally,
};

pub struct Output {
    pub tally: Tally,
    sarif: Option<Sarif>,
    junit: Option<Junit>,
}

impl Output {
    pub fn new(arguments: &Arguments) -> Self {
        Self {
            tally: Tally::default(),
            sarif: arguments.sarif.then(Sarif::default),
            junit: arguments.junit.then(Junit::new),
        }
    }

    /// Takes the outcome for each shader of one entry, which may hold none.
    pub fn add_entry(&mut self, outcomes: impl IntoIterator<Item = Outcome>) {
        let mut outcomes = outcomes.into_iter().peekable();
        self.tally.passed_over += usize::from(outcomes.peek().is_none());
        for outcome in outcomes {
            self.tally.add_file(&outcome);
            if let Some(sarif) = &mut self.sarif {
                sarif.add(&outcome, None);
            }
            if let Some(junit) = &mut self.junit {
                junit.add_file(&outcome);
            }
        }
    }

    pub fn add_pipeline(&mut self, outcome: &PipelineOutcome) {
        self.tally.add_pipeline(outcome);
        if let Some(sarif) = &mut self.sarif {
            outcome
                .links
                .iter()
                .for_each(|link| sarif.add(link, Some(&outcome.name)));
        }
        if let Some(junit) = &mut self.junit {
            junit.add_pipeline(outcome);
        }
    }

    /// Prints the document, if there is one.
    pub fn finish(&mut self, is_complete: bool, report: &mut Report) {
        if let Some(sarif) = self.sarif.take() {
            sarif.print(is_complete, &self.tally.to_string(), report);
        }
        if let Some(junit) = self.junit.take() {
            junit.print(is_complete, &self.tally.to_string(), report);
        }
    }
}
