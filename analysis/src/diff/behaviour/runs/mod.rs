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
use number::{Class, NumberType};
use rounding::Suspect;
use setup::Setup;
use std::collections::BTreeMap;
use steering::Steering;
use trial::{Finding, Trial};

/// The steps of one run. If every run needs more, one may take an eighth of the limit.
const USUAL_STEPS: u64 = 1 << 22;
/// Once every changed block has been reached, the search ends after so many runs that count, or
/// after a quarter of them and so many steps.
const ENOUGH_RUNS: usize = 48;
const ENOUGH_STEPS: u64 = 1 << 23;
/// The further inputs that are tried for a witness without any hazard, once there is one with some.
const TRIES_FOR_CLEAN_WITNESS: usize = 16;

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
    let usual = checked(USUAL_STEPS)?;
    let setup = Setup::new(comparison, [old, new], &usual)?;
    let mut search = Search {
        steering: Steering::new(comparison.programs, &usual, changed),
        setup: &setup,
        tally: Tally::default(),
        difference: None,
    };
    search.run(&usual, USUAL_STEPS);
    if search.tally.is_all_cut_off() {
        let steps = COMPARED_STEPS.max as u64 / 8;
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
    /// The spoiled runs whose results were equal all the same.
    spoiled_but_equal: usize,
    has_spoiled_difference: bool,
    /// The first reason for which a run did not count.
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
    difference: Option<(Trial<'a>, Vec<Suspect>)>,
}

impl<'a> Search<'a, '_> {
    fn run(&mut self, executables: &[Executable<'_>; 2], most_steps: u64) {
        let mut most_tries = COMPARED_RUNS.max;
        while self.tally.tried < most_tries && !self.has_done_enough(most_steps) {
            self.tally.tried += 1;
            let mut trial = match Trial::run(self.setup, executables, self.steering.next()) {
                Ok(trial) => trial,
                Err(error) => {
                    // It may have come far, and does not say how far.
                    self.tally.steps += most_steps / 16;
                    self.tally.spoiler.get_or_insert(error.to_string());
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
                self.steering.record(&trial.world.scenario, reached);
            }
            match finding {
                Finding::Same => self.tally.same += 1,
                Finding::Different(suspects) => {
                    let is_clean = !trial.has_fault();
                    if is_clean || self.difference.is_none() {
                        most_tries = most_tries.min(
                            self.tally.tried + if is_clean { 0 } else { TRIES_FOR_CLEAN_WITNESS },
                        );
                        self.difference = Some((trial, suspects));
                    }
                }
                Finding::Worse(reason) => _ = self.tally.worse.get_or_insert(reason),
                Finding::Spoiled { reason, are_equal } => {
                    self.tally.spoiled_but_equal += usize::from(are_equal);
                    self.tally.has_spoiled_difference |= !are_equal;
                    self.tally.spoiler.get_or_insert(reason);
                }
                Finding::CutOff => self.tally.cut_off += 1,
            }
        }
    }

    fn has_done_enough(&self, most_steps: u64) -> bool {
        let tally = &self.tally;
        let has_enough_runs = tally.same >= ENOUGH_RUNS
            || tally.same >= ENOUGH_RUNS / 4 && tally.steps >= ENOUGH_STEPS;
        let needs_longer_runs =
            most_steps == USUAL_STEPS && tally.tried >= 4 && tally.is_all_cut_off();
        needs_longer_runs
            || tally.steps >= COMPARED_STEPS.max as u64
            || has_enough_runs && tally.worse.is_none() && self.steering.has_reached_every_change()
    }

    fn conclude(mut self, wants_witness: bool) -> Result<Behaviour, String> {
        if let Some((trial, suspects)) = self.difference.take() {
            return Ok(self.differs(trial, suspects, wants_witness));
        }
        let tally = self.tally;
        if let Some(reason) = tally.worse {
            return Err(reason);
        }
        let spoiler = tally
            .spoiler
            .unwrap_or_else(|| "it goes over the limit COMPARED_STEPS".into());
        if tally.same == 0 {
            return Err(format!(
                "no generated input gave a result that can be relied on: {spoiler}"
            ));
        }
        let mut behaviour = Behaviour::new(BehaviourVerdict::Agrees);
        behaviour.runs = Some(self.steering.runs(tally.same));
        if tally.has_spoiled_difference {
            behaviour.add_reason(&format!(
                "results differ in runs that do not count, as when {spoiler}"
            ));
        }
        Ok(behaviour)
    }

    fn differs(
        &self,
        mut trial: Trial<'a>,
        suspects: Vec<Suspect>,
        wants_witness: bool,
    ) -> Behaviour {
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
        if trial.has_fault() {
            behaviour
                .add_reason("on this input other results, which are not compared, are undefined");
        }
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
