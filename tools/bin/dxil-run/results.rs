//! What a run came to, for a person or as JSON.

use std::{borrow::Cow, path::Path};

use anstyle::AnsiColor;
use dxil_base::put;
use dxil_exec::pipeline::{Buffer, Checked, Pipeline};
use dxil_exec::{Hazard, Outcome};
use dxil_tools::{Report, Status};
use serde::Serialize;

use crate::arguments::Arguments;

/// The `format` of the JSON. A new field does not change it.
const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Results<'a> {
    pipeline: Cow<'a, str>,
    shader: Cow<'a, str>,
    format: u32,
    passed: bool,
    steps: u64,
    /// The limit that ended the run early.
    stopped_by: Option<&'static str>,
    hazards: &'a [Hazard],
    /// Empty if the run was stopped: half-written buffers prove nothing.
    results: Vec<Checked>,
    buffers: &'a [Buffer],
    #[serde(skip)]
    whole: &'a Pipeline,
}

impl<'a> Results<'a> {
    pub fn new(
        [pipeline_path, shader_path]: [&'a Path; 2],
        pipeline: &'a Pipeline,
        outcome: &'a Outcome,
        mut results: Vec<Checked>,
    ) -> Self {
        let stopped_by = outcome.exceeded.map(|limit| limit.name);
        results.retain(|_| stopped_by.is_none());
        let is_clean = stopped_by.is_none() && outcome.hazards.is_empty();
        Self {
            pipeline: pipeline_path.to_string_lossy(),
            shader: shader_path.to_string_lossy(),
            format: FORMAT,
            passed: is_clean && results.iter().all(|result| result.passed),
            steps: outcome.steps,
            stopped_by,
            hazards: &outcome.hazards,
            results,
            buffers: pipeline.buffers(),
            whole: pipeline,
        }
    }

    pub fn write(&self, arguments: &Arguments, report: &mut Report) {
        if !self.passed {
            report.raise(Status::Finding);
        }
        if let Some(limit) = self.stopped_by {
            let why = format!(
                "stopped by the limit {limit} after {} steps, so no result was checked; \
                 if it does end, allow more with --max-steps",
                self.steps
            );
            report.refusal(Path::new(&*self.shader), why);
        }
        if arguments.json {
            return report.json_line(self);
        }
        let [red, green] = [AnsiColor::Red, AnsiColor::Green].map(|it| it.on_default().bold());
        for hazard in self.hazards {
            put!(report.styled(red, "hazard").out, ": {hazard}\n");
        }
        for result in &self.results {
            match result.passed {
                true if arguments.quiet => continue,
                true => report.styled(green, "passed"),
                false => report.styled(red, "failed"),
            };
            put!(report.out, ": {result}\n");
        }
        if self.passed && self.results.is_empty() && !arguments.quiet {
            if arguments.output.is_none() && arguments.image.is_empty() && arguments.trace.is_none()
            {
                put!(report.out, "{}", self.whole.to_offloader_yaml());
            }
            report
                .note("The shader ran to its end. There are no Results, so no value was checked.");
        }
    }
}
