//! Runs two shaders on generated inputs, in search of one that tells them apart.

mod contents;
mod hints;
mod launch;
mod number;
mod observation;
mod resources;
mod rounding;
mod scenario;
mod setup;
mod steering;
mod trial;
mod witness;

use super::{Behaviour, BehaviourVerdict, Comparison, Difference, proof::Blocks};
use crate::diff::{Failure, each_side};
use dxil_base::limits::{COMPARED_RUNS, COMPARED_STEPS};
use dxil_container::{ResourceKind, ShaderKind};
use dxil_exec::{Checks, Executable, Precision};
use dxil_shader::{Shader, metadata::ResourceType};
use launch::{ENOUGH_THREADS, INVOCATIONS};
use number::{Class, NumberType};
use rounding::Suspect;
use setup::Setup;
use std::collections::BTreeMap;
use steering::Steering;
use trial::{Finding, Trial};

/// The steps of one run, for each lane. If the first runs all need more, it may take half the limit.
const STEPS_PER_LANE: u64 = 1 << 14;
const MOST_USUAL_STEPS: u64 = 1 << 22;
/// Once every changed block has been tried, the search ends after so many runs without undefined
/// behaviour, or after fewer of them and so many steps.
const ENOUGH_RUNS: usize = 48;
const ENOUGH_LONG_RUNS: usize = 16;
const ENOUGH_STEPS: u64 = 1 << 22;
/// It ends after so many in any case, unless it has few runs, or a difference that is no witness.
const PATIENCE: u64 = 1 << 24;
/// The further inputs that are tried for a witness without any hazard, once there is one with some.
const TRIES_FOR_CLEAN_WITNESS: usize = 8;

/// Whose words have the same types: a pair of resources, or the heap's buffers of one shape.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Pair(usize),
    Heap(ResourceKind, [u32; 3]),
}

impl Owner {
    fn of_heap(ty: &ResourceType) -> Self {
        Self::Heap(ty.kind, [ty.stride, ty.size, ty.element_count])
    }
}

/// `Err` says why the two could not be judged by running them.
pub(super) fn compare(
    comparison: &Comparison<'_>,
    changed: Option<&Blocks>,
    wants_witness: bool,
) -> Result<Behaviour, String> {
    let [Some(old), Some(new)] = comparison.subjects.map(|subject| subject.shader) else {
        return Err("a listing is not run".into());
    };
    let can_run = |stage| {
        matches!(
            stage,
            Some(ShaderKind::VERTEX | ShaderKind::PIXEL | ShaderKind::COMPUTE)
        )
    };
    if !comparison
        .subjects
        .iter()
        .all(|subject| can_run(subject.reflection.stage))
    {
        return Err("only vertex, pixel and compute shaders are run".into());
    }
    let checked = |steps| {
        executables([old, new], Precision::Declared, Checks::Everything, steps)
            .map_err(|Failure { side, error }| format!("the {side} shader cannot be run: {error}"))
    };
    let threads = old
        .program()
        .ok()
        .and_then(|program| program.main_entry_point().ok()?.properties.threads());
    let lanes = threads.map_or(INVOCATIONS as u64, |threads| {
        let count = threads
            .into_iter()
            .fold(1, |count: u64, axis| count.saturating_mul(axis.into()));
        count.max(ENOUGH_THREADS.into())
    });
    let usual_steps = STEPS_PER_LANE.saturating_mul(lanes).min(MOST_USUAL_STEPS);
    let usual = checked(usual_steps)?;
    let setup = Setup::new(comparison, [old, new], &usual)?;
    let mut search = Search {
        steering: Steering::new(comparison.programs, &usual, changed),
        setup: &setup,
        tally: Tally::default(),
        difference: None,
    };
    search.run(&usual, usual_steps);
    if search.tally.is_all_cut_off() {
        let steps = COMPARED_STEPS.max as u64 / 2;
        search.run(&checked(steps)?, steps);
    }
    search.conclude(wants_witness)
}

fn executables<'a>(
    shaders: [&'a Shader<'a>; 2],
    precision: Precision,
    checks: Checks,
    most_steps: u64,
) -> Result<[Executable<'a>; 2], Failure> {
    let mut options = dxil_exec::Options::default();
    (options.precision, options.checks) = (precision, checks);
    (options.max_steps, options.coverage) = (Some(most_steps), true);
    each_side(|side| Executable::new(shaders[side], &options))
}

/// What the inputs so far have shown.
#[derive(Default)]
struct Tally {
    tried: usize,
    steps: u64,
    same: usize,
    cut_off: usize,
    /// Those of the same results that met nothing undefined.
    clean: usize,
    /// The first reason for which a run was not clean, or failed.
    flaw: Option<String>,
    /// The first reason for which a difference was no witness.
    spoiler: Option<String>,
    worse: Option<String>,
}

impl Tally {
    fn is_all_cut_off(&self) -> bool {
        self.cut_off == self.tried
    }
}

struct Search<'a, 's> {
    setup: &'s Setup<'a>,
    steering: Steering,
    tally: Tally,
    difference: Option<(Trial, Vec<Suspect>)>,
}

impl Search<'_, '_> {
    fn run(&mut self, executables: &[Executable<'_>; 2], most_steps: u64) {
        let mut most_tries = COMPARED_RUNS.max;
        while self.tally.tried < most_tries && !self.has_done_enough(most_steps) {
            self.tally.tried += 1;
            let mut trial = match Trial::run(self.setup, executables, self.steering.next()) {
                Ok(Some(trial)) => trial,
                Ok(None) => {
                    self.tally.steps += most_steps;
                    self.record_cut_off();
                    continue;
                }
                Err(error) => {
                    // It may have come far, and does not say how far.
                    self.tally.steps += most_steps / 16;
                    self.tally.flaw.get_or_insert(error.to_string());
                    continue;
                }
            };
            let finding = trial.judge(self.setup, most_steps);
            self.tally.steps += trial.steps + trial.world.size() as u64 / 8;
            if matches!(finding, Finding::Same | Finding::Different(_)) {
                let reached = trial
                    .observations
                    .each_ref()
                    .map(|own| &own.outcome.reached[..]);
                let is_clean = trial.hazards().next().is_none();
                self.steering
                    .record(&trial.world.scenario, reached, is_clean);
            }
            match finding {
                Finding::Same => {
                    self.tally.same += 1;
                    match trial.hazards().next() {
                        Some(hazard) => _ = self.tally.flaw.get_or_insert(hazard.message.clone()),
                        None => self.tally.clean += 1,
                    }
                }
                Finding::Different(suspects) => {
                    let is_clean = trial.caveat().is_none();
                    if is_clean || self.difference.is_none() {
                        most_tries = most_tries.min(
                            self.tally.tried + if is_clean { 0 } else { TRIES_FOR_CLEAN_WITNESS },
                        );
                        self.difference = Some((trial, suspects));
                    }
                }
                Finding::Worse(reason) => _ = self.tally.worse.get_or_insert(reason),
                Finding::Spoiled(reason) => _ = self.tally.spoiler.get_or_insert(reason),
                Finding::CutOff => self.record_cut_off(),
            }
        }
    }

    fn record_cut_off(&mut self) {
        self.tally.cut_off += 1;
        self.steering.record_cut_off();
    }

    fn has_done_enough(&self, most_steps: u64) -> bool {
        let tally = &self.tally;
        let needs_longer_runs =
            most_steps <= MOST_USUAL_STEPS && tally.tried >= 4 && tally.is_all_cut_off();
        let has_enough_runs = tally.clean >= ENOUGH_RUNS
            || tally.clean >= ENOUGH_LONG_RUNS && tally.steps >= ENOUGH_STEPS;
        let is_calm = tally.same > 0 && tally.worse.is_none() && tally.spoiler.is_none();
        needs_longer_runs
            || tally.steps >= COMPARED_STEPS.max as u64
            || tally.worse.is_some() && tally.steps >= PATIENCE
            || is_calm && tally.steps >= PATIENCE && tally.tried >= ENOUGH_LONG_RUNS
            || is_calm && has_enough_runs && self.steering.has_tried_every_change()
    }

    fn conclude(mut self, wants_witness: bool) -> Result<Behaviour, String> {
        if let Some((trial, suspects)) = self.difference.take() {
            return Ok(self.differs(trial, suspects, wants_witness));
        }
        let tally = self.tally;
        let spoiled =
            (tally.spoiler).map(|spoiler| format!("results differ on inputs where {spoiler}"));
        let flaw = tally
            .flaw
            .unwrap_or_else(|| "a run goes over the limit COMPARED_STEPS".into());
        match (tally.worse, spoiled) {
            (Some(reason), _) => Err(reason),
            (_, Some(spoiled)) if tally.clean == 0 => Err(spoiled),
            _ if tally.same == 0 => Err(format!("no run came to its end: {flaw}")),
            (_, spoiled) => {
                let mut behaviour = Behaviour::new(BehaviourVerdict::Agrees);
                behaviour.runs = Some(self.steering.runs(tally.same));
                behaviour.reason = spoiled;
                if tally.clean == 0 {
                    behaviour.add_reason(&format!(
                        "every run left some results undefined, and so not compared: {flaw}"
                    ));
                }
                Ok(behaviour)
            }
        }
    }

    fn differs(&self, mut trial: Trial, suspects: Vec<Suspect>, wants_witness: bool) -> Behaviour {
        let mut first_of_each = BTreeMap::new();
        for suspect in &suspects {
            first_of_each
                .entry(suspect.cell.output())
                .or_insert(suspect);
        }
        let mut behaviour = Behaviour::new(BehaviourVerdict::Differs);
        behaviour.runs = Some(self.steering.runs(self.tally.same + 1));
        behaviour
            .differences
            .extend(first_of_each.values().map(|suspect| Difference {
                output: suspect.cell.describe(self.setup, &trial.world),
                old: suspect.cell.show(suspect.bits[0]),
                new: suspect.cell.show(suspect.bits[1]),
            }));
        behaviour.reason = trial.caveat().map(String::from);
        if wants_witness {
            let cells: Vec<_> = first_of_each.values().map(|suspect| suspect.cell).collect();
            let old = &trial.observations[0];
            let witness =
                witness::write(self.setup, &mut trial.world, &trial.launches, old, &cells);
            behaviour.witness = Some(witness.text);
            if !witness.serves_both {
                behaviour
                    .add_reason("the witness has the old shader's bindings, layouts and groups");
            }
        }
        behaviour
    }
}
