//! Loops: by induction, or by running through them.
//!
//! Each phi and channel that a loop changes becomes a variable, named by its first value. Where
//! variables of one name turn out to take different next values they are named by those too, and
//! the body is evaluated again. So corresponding variables get one name on both sides without
//! being matched, and variables that share a name are equal in every iteration.

use super::super::algebra::{Operator, Term, Ty};
use super::super::{Attempt, Obstacle, TOO_LONG};
use super::flow::{Edge, Lanes, Level};
use super::{Evaluator, LOOPS, LoopTreatment};
use dxil_bitcode::analysis::LoopId;
use dxil_bitcode::ir::{BlockId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// What is kept of a loop from one evaluation to the next.
#[derive(Clone, Default)]
pub(super) struct Memory {
    /// The channels that it has been seen to change.
    changed_channels: FxHashSet<usize>,
    /// Its latest term, unless it was unrolled.
    term: Option<Term>,
}

/// One run of a loop's body. Conditions are relative to its header.
struct Iteration {
    goes_on: Term,
    /// What the next iteration starts with, if there can be one.
    next: Option<Vec<Term>>,
    exits: Vec<(BlockId, Edge)>,
}

impl Evaluator<'_, '_> {
    pub(super) fn run_loop(&mut self, id: LoopId, first: Vec<Term>) -> Attempt<()> {
        let lanes = self.lanes_at(self.plan.natural_loops()[id].header)?;
        self.loops[id.index()].term = None;
        match self.plan.loops[id.index()].short_count() {
            Some(count) if self.treatment == LoopTreatment::UnrollShort => {
                self.unroll(id, first, lanes, count)
            }
            _ => self.induct(id, first, lanes),
        }
    }

    /// What decides in which iteration each lane leaves a loop that is directly in the current level.
    pub(super) fn iterations_of(&mut self, id: LoopId) -> Term {
        let (loops, level) = (self.plan.natural_loops(), self.flow.level.id);
        let is_direct =
            loops[id].parent == level && self.plan.unconverged[loops[id].header.index()] == level;
        let term = self.loops[id.index()].term.filter(|_| is_direct);
        term.unwrap_or_else(|| self.vocabulary.unpaired(self.terms, &[]))
    }

    fn iterate(
        &mut self,
        id: LoopId,
        depth: u8,
        lanes: Lanes,
        start: Vec<Term>,
    ) -> Attempt<Iteration> {
        let (plan, header) = (self.plan, self.plan.natural_loops()[id].header);
        let level = Level::new(Some(id), header, depth, lanes);
        let outer = std::mem::replace(&mut self.flow.level, level);
        for escaping in &plan.loops[id.index()].escaping {
            self.values[escaping.index()] = None;
        }
        self.terms
            .spend(plan.loops[id.index()].escaping.len() + start.len());
        self.run_block(header, start)?;
        self.run_members(&plan.loops[id.index()].members)?;
        let level = std::mem::replace(&mut self.flow.level, outer);

        let mut exits = level.exits;
        for (_, edge) in &mut exits {
            edge.condition = self.taken_from(header, edge)?;
            edge.source = header;
        }
        let (goes_on, next) = self.merge(level.back_edges, header)?.unzip();
        match self.terms.is_exhausted() {
            true => Err(TOO_LONG),
            false => Ok(Iteration {
                goes_on: goes_on.unwrap_or(Term::FALSE),
                next,
                exits,
            }),
        }
    }

    fn induct(&mut self, id: LoopId, first: Vec<Term>, lanes: Lanes) -> Attempt<()> {
        let (depth, channels) = (self.flow.level.depth, self.state.len());
        let entering = self.name_lanes(lanes);
        let iteration_number = self.terms.node(Operator::Variable(depth), Ty::None, &[]);
        let lanes = Lanes {
            scope: (self.terms).node(Operator::Lanes, Ty::None, &[entering, iteration_number]),
            condition: Term::TRUE,
        };
        let (mut names, mut start) = (first.clone(), first.clone());
        let (iteration, next) = loop {
            let is_variable = |slot: usize, memory: &Memory| {
                slot >= channels || memory.changed_channels.contains(&slot)
            };
            for slot in (0..first.len()).filter(|&slot| is_variable(slot, &self.loops[id.index()]))
            {
                let ty = self.terms.ty(first[slot]);
                start[slot] = self
                    .terms
                    .opaque(Operator::Variable(depth), ty, &[names[slot]]);
            }
            let mut iteration = self.iterate(id, depth + 1, lanes, start.clone())?;
            let next = iteration.next.take().unwrap_or_else(|| start.clone());

            let changed_channels = &mut self.loops[id.index()].changed_channels;
            let known_count = changed_channels.len();
            changed_channels.extend((0..channels).filter(|&slot| next[slot] != start[slot]));
            if changed_channels.len() == known_count && !self.tell_apart(&mut names, &start, &next)
            {
                break (iteration, next);
            }
        };
        if iteration.exits.is_empty() {
            return Err(Obstacle("a loop never ends"));
        }

        let variables = (0..first.len()).filter(|&slot| start[slot] != first[slot]);
        let mut variables: Vec<_> = variables
            .map(|slot| [start[slot], first[slot], next[slot]])
            .collect();
        variables.sort_unstable();
        variables.dedup();
        let operands = [&[iteration.goes_on], variables.as_flattened()].concat();
        let the_loop = self.terms.node(Operator::Loop(depth), Ty::None, &operands);
        self.loops[id.index()].term = Some(the_loop);
        self.leave_loop(id, the_loop, iteration)
    }

    /// Renames the variables that share a name and not a next value. Says whether there were any.
    fn tell_apart(&mut self, names: &mut [Term], start: &[Term], next: &[Term]) -> bool {
        let mut next_by_variable = FxHashMap::default();
        let mut split = FxHashSet::default();
        for (&variable, &value) in start.iter().zip(next) {
            if *next_by_variable.entry(variable).or_insert(value) != value {
                split.insert(variable);
            }
        }
        for slot in (0..names.len()).filter(|&slot| split.contains(&start[slot])) {
            names[slot] = self.terms.tuple(&[names[slot], next[slot]]);
        }
        !split.is_empty()
    }

    /// Makes what leaves a loop say that it is from the last iteration.
    fn leave_loop(&mut self, id: LoopId, the_loop: Term, iteration: Iteration) -> Attempt<()> {
        let (plan, depth) = (&self.plan.loops[id.index()], self.flow.level.depth);
        let ends = self.terms.not(iteration.goes_on);
        let at_end = |evaluator: &mut Self, term: Term| {
            if !evaluator.terms.varies_in_loop(term, depth) {
                return term;
            }
            let term = evaluator.terms.assuming(term, ends);
            evaluator.terms.last(the_loop, depth, term)
        };
        for &escaping in &plan.escaping {
            if self.values[escaping.index()].is_some() {
                let term = self.value(Value::Instruction(escaping))?;
                let term = at_end(self, term);
                self.set(escaping, term);
            }
        }
        for (target, mut edge) in iteration.exits {
            // A condition that no iteration changes may still be all that ends the loop.
            edge.condition = self.terms.assuming(edge.condition, ends);
            for term in std::iter::once(&mut edge.condition).chain(&mut edge.carried) {
                *term = at_end(self, *term);
            }
            if plan.trips.is_none() {
                edge.carried[LOOPS] = self.terms.tuple(&[edge.carried[LOOPS], the_loop]);
            }
            self.send(target, edge);
        }
        Ok(())
    }

    fn unroll(
        &mut self,
        id: LoopId,
        mut start: Vec<Term>,
        mut lanes: Lanes,
        count: u64,
    ) -> Attempt<()> {
        let escaping = &self.plan.loops[id.index()].escaping;
        let mut results: Vec<Option<Term>> = vec![None; escaping.len()];
        let mut is_running = Term::TRUE;
        for _ in 0..count {
            let iteration = self.iterate(id, self.flow.level.depth, lanes, start)?;
            for (&instruction, result) in escaping.iter().zip(&mut results) {
                if iteration.goes_on != Term::TRUE && self.values[instruction.index()].is_some() {
                    let latest = self.value(Value::Instruction(instruction))?;
                    *result = Some(
                        self.terms
                            .choose(is_running, latest, result.unwrap_or(latest)),
                    );
                }
            }
            for (target, mut edge) in iteration.exits {
                edge.condition = self.terms.both(is_running, edge.condition);
                self.send(target, edge);
            }
            let Some(next) = iteration.next else {
                for (instruction, result) in escaping.iter().zip(results) {
                    self.values[instruction.index()] = result;
                }
                return Ok(());
            };
            start = next;
            is_running = self.terms.both(is_running, iteration.goes_on);
            lanes.condition = self.terms.both(lanes.condition, iteration.goes_on);
        }
        Err(Obstacle("a loop outruns its count"))
    }
}
