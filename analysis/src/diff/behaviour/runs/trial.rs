//! Both shaders on one input, and what that shows.

use super::observation::{self, Cell, Observation, Place};
use super::resources::World;
use super::rounding::{JITTERED_RUNS, Suspect};
use super::scenario::Scenario;
use super::{Setup, executables};
use crate::diff::SIDES;
use dxil_exec::resource::Launch;
use dxil_exec::{Checks, Executable, Hazard, HazardKind, Precision};
use std::collections::BTreeMap;

/// A run that is cut off is taken for a hang if the other side needs less than this share of it.
const HANG_RATIO: u64 = 256;

pub(super) struct Trial {
    pub world: World,
    pub launches: [Launch; 2],
    pub observations: [Observation; 2],
    /// The steps of all its runs.
    pub steps: u64,
}

pub(super) enum Finding {
    /// All that is defined is the same, but for rounding.
    Same,
    Different(Vec<Suspect>),
    /// The new shader does something undefined or endless, and the old one does not; or results
    /// differ where signed arithmetic overflows.
    Worse(String),
    /// Results differ, but something undefined may be why.
    Spoiled(String),
    CutOff,
}

/// What `dxil-run --sanitize` reports: a fault of the shader's, unless no application gives that input.
fn is_fault(hazard: &Hazard) -> bool {
    use HazardKind::*;
    matches!(
        hazard.kind,
        Race | Uninitialised | OutOfBounds | Barrier | NonUniformIndex
    )
}

/// A read past an array's end is a read of nothing written, once the array is longer.
fn are_alike(old: HazardKind, new: HazardKind) -> bool {
    let is_stray_read = |kind| matches!(kind, HazardKind::Uninitialised | HazardKind::OutOfBounds);
    old == new || is_stray_read(old) && is_stray_read(new)
}

impl Trial {
    /// `None` if the old shader is cut off, after which the new one could show nothing.
    pub fn run(
        setup: &Setup<'_>,
        executables: &[Executable<'_>; 2],
        scenario: Scenario,
    ) -> dxil_base::Result<Option<Self>> {
        let launches = setup.launches(&scenario);
        let mut world = World::new(scenario);
        let Some(observations) = observe(setup, &mut world, executables, &launches)? else {
            return Ok(None);
        };
        Ok(Some(Self {
            steps: observations
                .iter()
                .map(|observation| observation.outcome.steps)
                .sum(),
            world,
            launches,
            observations,
        }))
    }

    pub fn hazards(&self) -> impl Iterator<Item = &Hazard> {
        self.observations
            .iter()
            .flat_map(|observation| &observation.outcome.hazards)
    }

    /// What a reader of a difference in this trial should know.
    pub fn caveat(&self) -> Option<&'static str> {
        if self.hazards().any(|hazard| !hazard.is_contained) {
            Some("the results also depend on the order of atomics, which is that of dxil-run")
        } else if self.hazards().any(is_fault) {
            Some("on this input other results, which are not compared, are undefined")
        } else {
            None
        }
    }

    pub fn judge(&mut self, setup: &Setup<'_>, most_steps: u64) -> Finding {
        let has_overflowed = (self.observations.iter()).any(|own| own.outcome.has_overflowed);
        match self.compare(setup, most_steps) {
            // A GPU shows the difference too, so it must not pass; but one source may give both.
            Finding::Different(suspects) if has_overflowed => {
                let Suspect { cell, bits, .. } = &suspects[0];
                Finding::Worse(format!(
                    "results differ only on inputs where signed arithmetic overflows: {} was {} and is {}",
                    cell.describe(setup, &self.world),
                    cell.show(bits[0]),
                    cell.show(bits[1])
                ))
            }
            finding => finding,
        }
    }

    fn compare(&mut self, setup: &Setup<'_>, most_steps: u64) -> Finding {
        let [old, new] = self
            .observations
            .each_ref()
            .map(|observation| &observation.outcome);
        match new.exceeded {
            Some(_) if old.steps < most_steps / HANG_RATIO && old.hazards.is_empty() => {
                let steps = old.steps;
                return Finding::Worse(format!(
                    "the new shader has not ended after {most_steps} steps, where the old one takes {steps}"
                ));
            }
            Some(_) => return Finding::CutOff,
            None => {}
        }
        let is_new = |hazard: &&Hazard| {
            (is_fault(hazard) || hazard.kind == HazardKind::ResourceRace)
                && old
                    .hazards
                    .iter()
                    .all(|known| known.is_contained && !are_alike(known.kind, hazard.kind))
        };
        let new_fault = new.hazards.iter().find(is_new);
        let new_fault =
            new_fault.map(|hazard| format!("only the new shader has a hazard: {}", hazard.message));

        let cells = observation::unequal_cells(setup, &self.world, &self.observations);
        let spoiler = (SIDES.iter().zip([old, new])).find_map(|(side, outcome)| {
            let hazard = outcome.hazards.iter().find(|hazard| !hazard.is_contained)?;
            Some(format!(
                "the {side} shader has a hazard: {}",
                hazard.message
            ))
        });
        let is_defined = |cell: &Cell| {
            !self
                .observations
                .iter()
                .any(|own| own.is_spoiled(setup, *cell))
        };
        let mut unwritten = None;
        let mut suspects = Vec::new();
        for cell in cells.into_iter().filter(is_defined) {
            match self
                .observations
                .each_ref()
                .map(|own| own.read(setup, &self.world, cell))
            {
                [Some(old), Some(new)] => suspects.push(Suspect::new(cell, [old, new])),
                [Some(_), None] if matches!(cell.place, Place::Output { .. }) => {
                    unwritten = unwritten.or(Some(cell))
                }
                _ => {}
            }
        }
        suspects.retain(|suspect| suspect.is_beyond_rounding(setup.hints.has_floats));
        if let Some(reason) = spoiler {
            if let Some(suspects) = self.not_from_order(setup, &suspects, most_steps) {
                return Finding::Different(suspects);
            }
            // It can be no witness, so it is not worth many more runs.
            let are_equal = self
                .not_from_rounding(setup, suspects, 1, most_steps)
                .is_empty();
            let finding = if are_equal {
                Finding::Same
            } else {
                Finding::Spoiled(reason)
            };
            return new_fault.map_or(finding, Finding::Worse);
        }

        let suspects = self.not_from_rounding(setup, suspects, JITTERED_RUNS, most_steps);
        let unwritten = unwritten.map(|cell| {
            format!(
                "only the old shader writes {}",
                cell.describe(setup, &self.world)
            )
        });
        match new_fault.or(unwritten) {
            _ if !suspects.is_empty() => Finding::Different(suspects),
            Some(reason) => Finding::Worse(reason),
            None => Finding::Same,
        }
    }

    /// Where only the order of atomics is open, as in any list that threads append to: the integers
    /// that differ, and that are not the same ones in another order.
    fn not_from_order(
        &mut self,
        setup: &Setup<'_>,
        suspects: &[Suspect],
        most_steps: u64,
    ) -> Option<Vec<Suspect>> {
        let is_bearable = |hazard: &Hazard| hazard.is_contained || hazard.kind == HazardKind::Order;
        // An atomic that was duplicated or unrolled takes its turn at another time.
        if !self.hazards().all(is_bearable) || setup.hints.atomics[0] != setup.hints.atomics[1] {
            return None;
        }
        let mut by_output = BTreeMap::<_, Vec<Suspect>>::new();
        for suspect in suspects
            .iter()
            .filter(|suspect| !suspect.cell.ty.is_float())
        {
            by_output
                .entry(suspect.cell.output())
                .or_default()
                .push(suspect.clone());
        }
        let is_reordered = |suspects: &Vec<Suspect>| {
            let [old, new] = [0, 1].map(|side| {
                let mut values: Vec<u64> =
                    suspects.iter().map(|suspect| suspect.bits[side]).collect();
                values.sort_unstable();
                values
            });
            old == new
        };
        let changed: Vec<Suspect> = by_output
            .into_values()
            .filter(|own| !is_reordered(own))
            .flatten()
            .collect();
        let count = changed.len();
        let kept = self.not_from_rounding(setup, changed, JITTERED_RUNS, most_steps);
        (count > 0 && kept.len() == count).then_some(kept)
    }

    /// None is left if another rounding makes a shader fail or run on.
    fn not_from_rounding(
        &mut self,
        setup: &Setup<'_>,
        mut suspects: Vec<Suspect>,
        jittered_runs: u64,
        most_steps: u64,
    ) -> Vec<Suspect> {
        let jittered = (0..jittered_runs).map(Precision::Jittered);
        for precision in std::iter::once(Precision::Double).chain(jittered) {
            if suspects.is_empty() || !setup.hints.has_floats {
                break;
            }
            let again = executables(setup.shaders, precision, Checks::None, most_steps).ok();
            let again = again
                .and_then(|again| observe(setup, &mut self.world, &again, &self.launches).ok()?);
            let Some(again) = again else {
                return Vec::new();
            };
            self.steps += again.iter().map(|own| own.outcome.steps).sum::<u64>();
            let has_ended = again.iter().all(|own| own.outcome.exceeded.is_none());
            suspects.retain_mut(|suspect| {
                let [Some(old), Some(new)] = again
                    .each_ref()
                    .map(|own| own.read(setup, &self.world, suspect.cell))
                else {
                    return false;
                };
                suspect.add([old, new]);
                has_ended && suspect.is_beyond_rounding(true)
            });
        }
        suspects
    }
}

fn observe(
    setup: &Setup<'_>,
    world: &mut World,
    executables: &[Executable<'_>; 2],
    launches: &[Launch; 2],
) -> dxil_base::Result<Option<[Observation; 2]>> {
    let mut run =
        |side: usize| Observation::new(setup, world, side, &executables[side], &launches[side]);
    let old = run(0)?;
    match old.outcome.exceeded {
        Some(_) => Ok(None),
        None => Ok(Some([old, run(1)?])),
    }
}
