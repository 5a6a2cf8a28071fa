//! Running the batches of a launch, in order or side by side.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use dxil_base::limits::{GROUP_MEGASTEPS, Limit, RUN_MEGASTEPS};
use dxil_base::{Result, bail};
use dxil_container::ResourceClass;
use rayon::prelude::*;

use crate::arithmetic::Scalar;
use crate::code::Origin;
use crate::describe::{Describer, Listings, value_text};
use crate::machine::{Device, Journal, Layout, Listener, Machine, Stop};
use crate::resource::{Bindings, Descriptor, Launch};
use crate::{Executable, Host, Outcome, Step, Wanted};

/// The batches that each thread runs before the journals are replayed.
const ROUND: u64 = 16;

/// About the steps that take as long as it does to record and replay one entry of a journal.
const STEPS_PER_ENTRY: u64 = 32;

struct Run<'a, 'm> {
    executable: &'a Executable<'a>,
    layout: &'a Layout<'a>,
    bindings: &'a mut Bindings<'m>,
    caller: Caller<'a>,
    /// The bounds on the steps of the whole run, and of one batch.
    bounds: [(Limit, u64); 2],
    outcome: Outcome,
}

struct Caller<'a> {
    host: &'a mut dyn Host,
    describer: Option<Describer<'a>>,
}

impl Listener for Caller<'_> {
    fn supply(&mut self, wanted: &Wanted, bindings: &mut Bindings<'_>) {
        self.host.supply(wanted, bindings);
    }

    fn show(&mut self, origin: Origin, value: &[(Scalar, Option<u64>)]) {
        if let Some(describer) = &mut self.describer {
            let (instruction, source) = describer.instruction(origin);
            self.host.trace(&Step {
                instruction,
                value: value_text(value),
                source,
            });
        }
    }
}

pub(crate) fn run(
    executable: &Executable<'_>,
    bindings: &mut Bindings<'_>,
    launch: &Launch,
    host: &mut dyn Host,
) -> Result<Outcome> {
    let (layout, options) = (Layout::new(executable, launch)?, &executable.options);
    check_inputs(executable, &layout)?;
    let mut machine = Machine::new(executable, &layout);
    machine.traced = options.trace.map(|id| layout.find(id)).transpose()?;
    let listings = options.trace.map(|_| Listings::new(executable));
    let mut run = Run {
        executable,
        layout: &layout,
        bindings,
        caller: Caller {
            host,
            describer: listings.as_ref().map(Listings::describer),
        },
        bounds: [RUN_MEGASTEPS, GROUP_MEGASTEPS].map(|limit| bound(limit, options.max_steps)),
        outcome: Outcome::default(),
    };
    run.all_batches(&mut machine)?;

    let mut outcome = run.outcome;
    let blocks = executable.blocks().iter().zip(&machine.reached);
    outcome.reached = blocks.filter(|pair| *pair.1).map(|pair| *pair.0).collect();
    if let Some(checker) = &machine.checker {
        outcome.has_overflowed = machine.has_overflowed;
        outcome.hazards = checker.hazards(executable, &layout, bindings);
        outcome.undefined.extend(checker.undefined_memory());
    }
    Ok(outcome)
}

/// A limit on steps, or the caller's own in its place.
fn bound(mut limit: Limit, max_steps: Option<u64>) -> (Limit, u64) {
    let Some(max_steps) = max_steps else {
        return (limit, (limit.max as u64) << 20);
    };
    (limit.name, limit.max) = (
        "max_steps",
        usize::try_from(max_steps).unwrap_or(usize::MAX),
    );
    (limit, max_steps)
}

fn check_inputs(executable: &Executable<'_>, layout: &Layout<'_>) -> Result<()> {
    let rows = executable.code.inputs.iter();
    let required = rows.filter(|row| row.is_read && row.default.is_none());
    let lacking = required.filter_map(|row| {
        let mut invocations = layout.invocations.iter();
        let first = invocations.position(|given| !given.inputs.contains_key(&row.semantic))?;
        Some(format!(
            "the shader reads {}, and invocation {first} has none",
            row.semantic
        ))
    });
    let lacking: Vec<String> = lacking.collect();
    match lacking.is_empty() {
        true => Ok(()),
        false => bail!(Request: "{}", lacking.join("\n")),
    }
}

impl Run<'_, '_> {
    fn all_batches(&mut self, machine: &mut Machine<'_>) -> Result<()> {
        let (layout, (limit, most_steps)) = (self.layout, self.bounds[0]);
        // Each thread takes a step at least.
        if layout.items.saturating_mul(layout.group_size as u64) > most_steps {
            self.outcome.exceeded = Some(limit);
            return Ok(());
        }
        let mut workers: Vec<Machine<'_>> = (0..self.worker_count())
            .map(|_| Machine::new(self.executable, layout))
            .collect();
        let mut next = 0;
        while next < layout.batches() && self.outcome.exceeded.is_none() {
            // The first runs alone, so that what the caller supplies on demand is there.
            if workers.is_empty() || next == 0 {
                self.run_alone(machine, next)?;
                next += 1;
                continue;
            }
            let end = layout.batches().min(next + ROUND * workers.len() as u64);
            let mut wasted = 0;
            for (batch, result) in self.run_side_by_side(&mut workers, next..end) {
                let has_paid = result.as_ref().is_some_and(|(journal, outcome)| {
                    journal.size() as u64 * STEPS_PER_ENTRY < outcome.steps
                });
                let must_repeat = self.outcome.exceeded.is_none() && !self.commit(batch, result);
                if must_repeat {
                    self.run_alone(machine, batch)?;
                }
                wasted += u64::from(must_repeat || !has_paid);
            }
            if wasted * 2 > end - next {
                workers.clear();
            }
            next = end;
        }
        Ok(())
    }

    /// None where groups must run in order.
    fn worker_count(&self) -> usize {
        let (code, options) = (&self.executable.code, &self.executable.options);
        let is_watched = options.needs_shadows() || options.coverage || options.trace.is_some();
        if options.jobs < 2 || is_watched || code.groups_communicate {
            return 0;
        }
        let others = usize::try_from(self.layout.batches().saturating_sub(1)).unwrap_or(usize::MAX);
        let count = options.jobs.min(rayon::current_num_threads()).min(others);
        if count < 2 { 0 } else { count }
    }

    /// The bound that the next batch would meet first, and the steps that it leaves.
    fn allowance(&self) -> (Limit, u64) {
        let [(of_run, total), of_batch] = self.bounds;
        match total.saturating_sub(self.outcome.steps) {
            left if left < of_batch.1 => (of_run, left),
            _ => of_batch,
        }
    }

    fn run_alone(&mut self, machine: &mut Machine<'_>, batch: u64) -> Result<()> {
        let (limit, allowance) = self.allowance();
        let mut device = Device::Direct {
            bindings: self.bindings,
            listener: &mut self.caller,
        };
        let ended = machine.run(batch, allowance, &mut device);
        self.outcome.steps += machine.steps;
        match ended {
            Ok(()) => {
                machine.emit(&mut self.outcome);
                self.report_progress(batch);
            }
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::OutOfSteps | Stop::NeedsBindings) => self.outcome.exceeded = Some(limit),
        }
        Ok(())
    }

    fn report_progress(&mut self, batch: u64) {
        let done = self.layout.items_of(batch).end;
        self.caller.host.progress(done, self.layout.items);
    }

    /// Each batch in order, with what it did if it got to its end.
    fn run_side_by_side(
        &self,
        workers: &mut [Machine<'_>],
        batches: Range<u64>,
    ) -> Vec<(u64, Option<(Journal, Outcome)>)> {
        let (bindings, allowance) = (&*self.bindings, self.allowance().1);
        let is_writable = &writable_memories(bindings);
        let next = AtomicU64::new(batches.start);
        let work = |machine: &mut Machine<'_>| {
            let mut results = Vec::new();
            while let batch = next.fetch_add(1, Ordering::Relaxed)
                && batch < batches.end
            {
                let (mut journal, mut outcome) = (Journal::default(), Outcome::default());
                let mut device = Device::Journalled {
                    bindings,
                    is_writable,
                    journal: &mut journal,
                };
                // After one that used all its steps, the others are not worth that wait.
                let has_failed = results
                    .last()
                    .is_some_and(|(_, done): &(_, Option<_>)| done.is_none());
                let has_ended = !has_failed && machine.run(batch, allowance, &mut device).is_ok();
                if has_ended {
                    outcome.steps = machine.steps;
                    machine.emit(&mut outcome);
                }
                results.push((batch, has_ended.then_some((journal, outcome))));
            }
            results
        };
        let mut results: Vec<_> = workers.par_iter_mut().flat_map_iter(work).collect();
        results.sort_unstable_by_key(|(batch, _)| *batch);
        results
    }

    /// Takes over what a batch did, if it would have done the same alone.
    fn commit(&mut self, batch: u64, result: Option<(Journal, Outcome)>) -> bool {
        let Some((journal, outcome)) = result else {
            return false;
        };
        let stands = outcome.steps <= self.allowance().1 && journal.replay(self.bindings);
        if stands {
            self.outcome.steps += outcome.steps;
            self.outcome.emitted.extend(outcome.emitted);
            self.report_progress(batch);
        }
        stands
    }
}

/// By memory, whether some UAV shows it.
fn writable_memories(bindings: &Bindings<'_>) -> Vec<bool> {
    let mut is_writable = vec![false; bindings.memories().len()];
    for (_, descriptor) in bindings.descriptors() {
        if let Descriptor::View(view) = descriptor
            && view.class == ResourceClass::UAV
            && let Some(flag) = is_writable.get_mut(view.memory.index())
        {
            *flag = true;
        }
    }
    is_writable
}
