//! How often a loop runs, where a counter goes from one constant to another.

use super::{Cfg, LoopId, Loops};
use crate::ir::{BinaryOp, BlockId, Body, InstructionId, Module, Op, Predicate, Value};
use rustc_hash::FxHashMap;

/// How often a loop's header runs each time that the loop is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TripCount {
    /// The number of runs. A loop that tests at its top runs the rest of its body once less.
    pub count: u64,
    /// Whether it is always so many. Otherwise another exit may end the loop sooner.
    pub is_exact: bool,
}

impl Loops {
    /// By loop, its trip count, if a test that every iteration makes compares a counter with a
    /// constant, and the counter has a constant start and step.
    pub fn trip_counts(&self, module: &Module, body: &Body, cfg: &Cfg) -> Vec<Option<TripCount>> {
        let mut finder = Finder {
            module,
            body,
            loops: self,
            counters: FxHashMap::default(),
        };
        // What dominates a loop's first and last latch in the dominator tree dominates them all.
        let outer_latches: Vec<_> = (self.iter())
            .map(|(_, found)| {
                let latches = || found.latches.iter().copied();
                let place = |&latch: &BlockId| cfg.tree_order(latch);
                [latches().min_by_key(place), latches().max_by_key(place)]
            })
            .collect();
        let mut counts: Vec<Option<u64>> = vec![None; self.len()];
        // An uncounted exit adds 1 to the first loop that it leaves, and takes 1 from the first
        // that it does not, so that the sum over a loop and those inside it is that loop's number.
        let mut uncounted = vec![0i64; self.len()];
        for &from in cfg.reverse_postorder() {
            let Some(id) = self.innermost(from) else {
                continue;
            };
            let mut latches = outer_latches[id.index()].into_iter().flatten();
            let is_always_run = latches.all(|latch| cfg.dominates(from, latch));
            for to in module.successors(body, from) {
                let Some(outermost) = self.outermost_left(from, to) else {
                    continue;
                };
                uncounted[id.index()] += 1;
                if let Some(parent) = self[outermost].parent {
                    uncounted[parent.index()] -= 1;
                }
                if is_always_run && let Some(count) = finder.runs_until_exit(id, from, to) {
                    let least = counts[id.index()].get_or_insert(count);
                    *least = count.min(*least);
                    // It is counted for this loop only.
                    uncounted[id.index()] -= 1;
                    if let Some(parent) = self[id].parent {
                        uncounted[parent.index()] += 1;
                    }
                }
            }
        }
        for (id, inner) in self.iter().rev() {
            if let Some(parent) = inner.parent {
                uncounted[parent.index()] += uncounted[id.index()];
            }
        }
        let trip_count = |(count, uncounted): (Option<u64>, i64)| {
            let is_exact = uncounted == 0;
            count.map(|count| TripCount { count, is_exact })
        };
        counts.into_iter().zip(uncounted).map(trip_count).collect()
    }
}

/// The values `start`, `start + step` and so on, of which only the type's low bits count.
#[derive(Clone, Copy)]
struct Counter {
    start: i64,
    step: i64,
}

struct Finder<'a> {
    module: &'a Module,
    body: &'a Body,
    loops: &'a Loops,
    /// By phi, since many exits may test one that has many operands.
    counters: FxHashMap<InstructionId, Option<Counter>>,
}

impl Finder<'_> {
    /// In which run of the loop `from` first branches to `to`.
    fn runs_until_exit(&mut self, id: LoopId, from: BlockId, to: BlockId) -> Option<u64> {
        let (module, body) = (self.module, self.body);
        let branch = body.terminator(from);
        let (Op::Branch, &[condition, if_true, _]) = (branch.op, &module[branch.operands]) else {
            return None;
        };
        let (Op::Compare { predicate, .. }, &[left, right]) = module.operation(condition, body)?
        else {
            return None;
        };
        let mut test = Test::new(predicate)?;
        if if_true != Value::Block(to) {
            test = test.negated();
        }
        let (counted, bound) = match module.signed_integer(right) {
            Some(bound) => (left, bound),
            None => {
                test = test.swapped();
                (right, module.signed_integer(left)?)
            }
        };
        let bits = module[module.type_of(counted, body)].integer_bits()?;
        if !(1..=64).contains(&bits) {
            return None;
        }
        let (phi, offset) = self.plus_constant(counted).unwrap_or((counted, 0));
        let mut counter = self.counter(id, phi)?;
        counter.start = counter.start.wrapping_add(offset);
        u64::try_from(test.steps_until_true(counter, bound, bits)? + 1).ok()
    }

    /// A value as another one plus a constant.
    fn plus_constant(&self, value: Value) -> Option<(Value, i64)> {
        let (Op::Binary { op, .. }, &[left, right]) = self.module.operation(value, self.body)?
        else {
            return None;
        };
        let number = |operand| self.module.signed_integer(operand);
        match (op, number(left), number(right)) {
            (BinaryOp::ADD, _, Some(added)) => Some((left, added)),
            (BinaryOp::ADD, Some(added), _) => Some((right, added)),
            (BinaryOp::SUB, _, Some(taken)) => Some((left, taken.wrapping_neg())),
            _ => None,
        }
    }

    fn counter(&mut self, id: LoopId, value: Value) -> Option<Counter> {
        let Value::Instruction(phi) = value else {
            return None;
        };
        if self.body[phi].op != Op::Phi || self.body.block_of(phi) != self.loops[id].header {
            return None;
        }
        if !self.counters.contains_key(&phi) {
            self.counters.insert(phi, self.phi_as_counter(id, phi));
        }
        self.counters[&phi]
    }

    fn phi_as_counter(&self, id: LoopId, phi: InstructionId) -> Option<Counter> {
        let (mut start, mut step) = (None, None);
        for incoming in self.module[self.body[phi].operands].chunks(2) {
            let &[value, Value::Block(from)] = incoming else {
                return None;
            };
            let (known, number) = if self.loops.contains(id, from) {
                let (base, added) = self.plus_constant(value)?;
                (
                    &mut step,
                    (base == Value::Instruction(phi)).then_some(added)?,
                )
            } else {
                (&mut start, self.module.signed_integer(value)?)
            };
            if *known.get_or_insert(number) != number {
                return None;
            }
        }
        Some(Counter {
            start: start?,
            step: step?,
        })
    }
}

/// An integer comparison, as the orders of its operands for which it holds.
#[derive(Clone, Copy)]
struct Test {
    if_less: bool,
    if_equal: bool,
    if_greater: bool,
    is_signed: bool,
}

impl Test {
    fn new(predicate: Predicate) -> Option<Self> {
        use Predicate as P;
        (P::EQ.0..=P::SLE.0).contains(&predicate.0).then_some(Self {
            if_less: matches!(predicate, P::NE | P::ULT | P::ULE | P::SLT | P::SLE),
            if_equal: matches!(predicate, P::EQ | P::ULE | P::UGE | P::SLE | P::SGE),
            if_greater: matches!(predicate, P::NE | P::UGT | P::UGE | P::SGT | P::SGE),
            is_signed: predicate.0 >= P::SGT.0,
        })
    }

    fn negated(self) -> Self {
        Self {
            if_less: !self.if_less,
            if_equal: !self.if_equal,
            if_greater: !self.if_greater,
            ..self
        }
    }

    fn swapped(self) -> Self {
        Self {
            if_less: self.if_greater,
            if_greater: self.if_less,
            ..self
        }
    }

    fn holds(self, left: i128, right: i128) -> bool {
        match left.cmp(&right) {
            std::cmp::Ordering::Less => self.if_less,
            std::cmp::Ordering::Equal => self.if_equal,
            std::cmp::Ordering::Greater => self.if_greater,
        }
    }

    /// After how many steps the counter first passes the test. `None` if it would step over the
    /// values that pass, or would wrap on the way to an ordered test's.
    fn steps_until_true(self, counter: Counter, bound: i64, bits: u32) -> Option<i128> {
        let modulus = 1i128 << bits;
        let in_range =
            |number: i64, least: i128| (i128::from(number) - least).rem_euclid(modulus) + least;
        let least = if self.is_signed { -modulus / 2 } else { 0 };
        let (start, bound) = (in_range(counter.start, least), in_range(bound, least));
        let step = in_range(counter.step, -modulus / 2);
        if self.holds(start, bound) {
            return Some(0);
        }
        if step == 0 {
            return None;
        }
        let distance = (bound - start) * step.signum();
        match (self.if_less, self.if_greater) {
            (true, true) => Some(1),
            (false, false) => {
                let distance = distance.rem_euclid(modulus);
                (distance % step == 0).then(|| distance / step.abs())
            }
            _ => {
                let distance = distance + i128::from(!self.if_equal);
                let steps = (distance + step.abs() - 1) / step.abs();
                let last = start + steps * step;
                let has_wrapped = !(least..least + modulus).contains(&last);
                (steps > 0 && !has_wrapped && self.holds(last, bound)).then_some(steps)
            }
        }
    }
}
