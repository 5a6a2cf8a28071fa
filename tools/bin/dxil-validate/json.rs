//! The lines of `--json`.

use std::borrow::Cow;

use dxil_analysis::validate::Finding;
use serde::Serialize;

use crate::outcome::{Outcome, PipelineOutcome, Standing};

#[derive(Serialize)]
pub struct FileRow<'a> {
    file: Cow<'a, str>,
    valid: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    passes: Option<bool>,
    findings: &'a [Finding],
    #[serde(skip_serializing_if = "Option::is_none")]
    known: Option<&'a [Finding]>,
    notes: Vec<String>,
}

#[derive(Serialize)]
pub struct PipelineRow<'a> {
    pipeline: &'a str,
    valid: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    passes: Option<bool>,
    links: Vec<FileRow<'a>>,
    notes: Vec<String>,
}

impl<'a> FileRow<'a> {
    pub fn new(outcome: &'a Outcome) -> Self {
        let (standing, known) = (outcome.standing(), outcome.known.as_ref());
        Self {
            file: outcome.entry.path.to_string_lossy(),
            valid: standing == Standing::Valid,
            passes: known.map(|_| standing <= Standing::Excused),
            findings: &outcome.new.findings,
            known: known.map(|known| &known.findings[..]),
            notes: outcome.notes(),
        }
    }
}

impl<'a> PipelineRow<'a> {
    pub fn new(outcome: &'a PipelineOutcome, has_baseline: bool) -> Self {
        let standing = outcome.standing();
        Self {
            pipeline: &outcome.name,
            valid: standing == Standing::Valid,
            passes: has_baseline.then_some(standing <= Standing::Excused),
            links: outcome.links.iter().map(FileRow::new).collect(),
            notes: outcome.notes(),
        }
    }
}
