//! Branches, and the choices that they leave where paths meet.
//!
//! A block's condition is relative to its immediate dominator, so a phi becomes the same term as
//! the `select` that could replace it. A loop that has been evaluated counts as one block.

use super::super::algebra::{Operator, Symbol, Term, Ty};
use super::super::{Attempt, MALFORMED, Obstacle, TOO_LONG};
use super::{ENTRY, Evaluator, SHARED};
use dxil_bitcode::analysis::LoopId;
use dxil_bitcode::ir::{BlockId, InstructionId, Op, Value};

pub(super) struct Edge {
    /// The block that it leaves, or the header of the loop that it leaves.
    pub source: BlockId,
    /// When it is taken, given that its source is reached.
    pub condition: Term,
    /// The channels, and then a value for each phi of its target.
    pub carried: Vec<Term>,
}

/// The function's body, or one iteration of a loop.
pub(super) struct Level {
    pub id: Option<LoopId>,
    pub header: BlockId,
    /// How many loops around it are being treated by induction.
    pub depth: u8,
    pub lanes: Lanes,
    pub back_edges: Vec<Edge>,
    pub exits: Vec<(BlockId, Edge)>,
}

/// The lanes that run together: those of a scope for which a condition holds.
#[derive(Clone, Copy)]
pub(super) struct Lanes {
    pub scope: Term,
    pub condition: Term,
}

/// That a block is reached exactly if a dominator is and a condition holds.
#[derive(Clone, Copy)]
struct Reach {
    dominator: BlockId,
    condition: Term,
}

pub(super) struct Flow {
    pub level: Level,
    /// By block.
    incoming: Vec<Vec<Edge>>,
    /// By block, from its immediate dominator.
    reaches: Vec<Option<Reach>>,
    /// By block, from whichever dominator was last asked about.
    latest_paths: Vec<Option<Reach>>,
    returns: Vec<Edge>,
}

impl Level {
    pub fn new(id: Option<LoopId>, header: BlockId, depth: u8, lanes: Lanes) -> Self {
        Self {
            id,
            header,
            depth,
            lanes,
            back_edges: Vec::new(),
            exits: Vec::new(),
        }
    }
}

impl Flow {
    pub fn new(blocks: usize) -> Self {
        let all = Lanes {
            scope: Term::NOTHING,
            condition: Term::TRUE,
        };
        Self {
            level: Level::new(None, ENTRY, 0, all),
            incoming: std::iter::repeat_with(Vec::new).take(blocks).collect(),
            reaches: vec![None; blocks],
            latest_paths: vec![None; blocks],
            returns: Vec::new(),
        }
    }
}

impl Evaluator<'_, '_> {
    /// Leaves the state as the function does, and gives what it returns.
    pub(super) fn run_function(&mut self) -> Attempt<Term> {
        let plan = self.plan;
        if plan.natural_loops().headed_by(ENTRY).is_some() || plan.phis(ENTRY).next().is_some() {
            return Err(MALFORMED);
        }
        self.run_block(ENTRY, self.state.clone())?;
        self.run_members(&plan.outermost[1..])?;
        let returns = std::mem::take(&mut self.flow.returns);
        let (_, carried) =
            (self.merge(returns, ENTRY)?).ok_or(Obstacle("a function never ends"))?;
        self.state = carried;
        self.state.pop().ok_or(MALFORMED)
    }

    pub(super) fn run_members(&mut self, members: &[BlockId]) -> Attempt<()> {
        self.terms.spend(members.len());
        for &block in members {
            let edges = std::mem::take(&mut self.flow.incoming[block.index()]);
            let dominator = self.dominator_in_level(block)?;
            let Some((condition, carried)) = self.merge(edges, dominator)? else {
                continue;
            };
            self.flow.reaches[block.index()] = Some(Reach {
                dominator,
                condition,
            });
            self.flow.latest_paths[block.index()] = None;
            match self.plan.natural_loops().headed_by(block) {
                Some(id) => self.run_loop(id, carried)?,
                None => self.run_block(block, carried)?,
            }
        }
        Ok(())
    }

    fn dominator_in_level(&self, block: BlockId) -> Attempt<BlockId> {
        let loops = self.plan.natural_loops();
        let mut dominator =
            (self.plan.structure.cfg().immediate_dominator(block)).ok_or(MALFORMED)?;
        let mut around = loops.innermost(dominator);
        while around != self.flow.level.id {
            let inner = &loops[around.ok_or(MALFORMED)?];
            (dominator, around) = (inner.header, inner.parent);
        }
        Ok(dominator)
    }

    pub(super) fn run_block(&mut self, block: BlockId, mut carried: Vec<Term>) -> Attempt<()> {
        let plan = self.plan;
        for (phi, term) in plan.phis(block).zip(carried.drain(self.state.len()..)) {
            self.set(phi, term);
        }
        (self.block, self.state) = (block, carried);
        let instructions = plan.body[block].instructions;
        self.terms.spend(instructions.indices().len());
        let past_phis = instructions
            .into_iter()
            .skip_while(|&id| plan.body[id].op == Op::Phi);
        for id in past_phis.filter(|id| plan.is_live[id.index()]) {
            if self.terms.is_exhausted() {
                return Err(TOO_LONG);
            } else if plan.body[id].op.is_terminator() {
                self.leave(id)?;
            } else {
                let term = self.instruction(id)?;
                self.set(id, term);
            }
        }
        Ok(())
    }

    fn leave(&mut self, terminator: InstructionId) -> Attempt<()> {
        let instruction = &self.plan.body[terminator];
        match (instruction.op, &self.plan.module[instruction.operands]) {
            (Op::Branch, &[target]) => self.jump(target, Term::TRUE),
            (Op::Branch, &[condition, yes, no]) => {
                let condition = self.value(condition)?;
                let opposite = self.terms.not(condition);
                self.jump(yes, condition)?;
                self.jump(no, opposite)
            }
            (Op::Switch, [value, default, cases @ ..]) => {
                let value = self.value(*value)?;
                let mut is_listed = Term::FALSE;
                for &[constant, target] in cases.as_chunks().0 {
                    let constant = self.value(constant)?;
                    let is_equal = self.terms.equal(value, constant);
                    // Of two cases with one constant, which is not valid, the first is taken.
                    let is_taken = self.terms.choose(is_listed, Term::FALSE, is_equal);
                    self.jump(target, is_taken)?;
                    is_listed = self.terms.either(is_listed, is_equal);
                }
                let is_unlisted = self.terms.not(is_listed);
                self.jump(*default, is_unlisted)
            }
            (Op::Return, &[value]) => self.value(value).map(|value| self.finish(value)),
            (Op::Return, _) => {
                self.finish(Term::NOTHING);
                Ok(())
            }
            (Op::Unreachable, _) => {
                let what = self.terms.symbol(Symbol::Unreachable, 0, &[]);
                self.state[SHARED] = self.terms.effect(what, self.state[SHARED], Term::NOTHING);
                let module = self.plan.module;
                let result = module[module[self.plan.function].value_type].result();
                let returned = match result.filter(|&ty| ty != module.common.void) {
                    Some(ty) => {
                        let ty = self.vocabulary.ty(self.terms, ty);
                        self.terms.undefined(ty)
                    }
                    None => Term::NOTHING,
                };
                self.finish(returned);
                Ok(())
            }
            _ => Err(MALFORMED),
        }
    }

    fn edge(&mut self, condition: Term) -> Edge {
        self.terms.spend(1 + self.state.len() / 8);
        Edge {
            source: self.block,
            condition,
            carried: self.state.clone(),
        }
    }

    fn finish(&mut self, returned: Term) {
        let mut edge = self.edge(Term::TRUE);
        edge.carried.push(returned);
        self.flow.returns.push(edge);
    }

    fn jump(&mut self, target: Value, condition: Term) -> Attempt<()> {
        let (plan, Value::Block(target)) = (self.plan, target) else {
            return Err(MALFORMED);
        };
        if self.terms.is_exhausted() {
            return Err(TOO_LONG);
        } else if condition == Term::FALSE {
            return Ok(());
        }
        let mut edge = self.edge(condition);
        for phi in plan.phis(target) {
            let (incoming, _) = plan.module[plan.body[phi].operands].as_chunks::<2>();
            self.terms.spend(1 + incoming.len() / 16);
            let own = incoming
                .iter()
                .find(|[_, from]| *from == Value::Block(self.block));
            edge.carried.push(self.value(own.ok_or(MALFORMED)?[0])?);
        }
        self.send(target, edge);
        Ok(())
    }

    pub(super) fn send(&mut self, target: BlockId, edge: Edge) {
        let level = &mut self.flow.level;
        match level.id {
            Some(_) if target == level.header => level.back_edges.push(edge),
            Some(id) if !self.plan.natural_loops().contains(id, target) => {
                level.exits.push((target, edge));
            }
            _ => self.flow.incoming[target.index()].push(edge),
        }
    }

    /// When an edge is taken, given that a dominator of its source is reached.
    pub(super) fn taken_from(&mut self, dominator: BlockId, edge: &Edge) -> Attempt<Term> {
        let path = self.path(dominator, edge.source)?;
        Ok(self.terms.both(path, edge.condition))
    }

    /// When any of some edges is taken, and what it then carries. `None` if none ever is.
    pub(super) fn merge(
        &mut self,
        edges: Vec<Edge>,
        dominator: BlockId,
    ) -> Attempt<Option<(Term, Vec<Term>)>> {
        let mut arms = Vec::with_capacity(edges.len());
        let mut any = Term::FALSE;
        for edge in edges {
            let taken = self.taken_from(dominator, &edge)?;
            if taken != Term::FALSE {
                any = self.terms.either(any, taken);
                arms.push((taken, edge.carried));
            }
        }
        let mut arms = arms.into_iter();
        let Some((_, mut merged)) = arms.next() else {
            return Ok(None);
        };
        for (taken, carried) in arms {
            let guard = self.terms.assuming(taken, any);
            for (otherwise, term) in merged.iter_mut().zip(carried) {
                *otherwise = self.terms.join(guard, term, *otherwise);
            }
        }
        Ok(Some((any, merged)))
    }

    /// When a block is reached, given that one of its dominators is.
    fn path(&mut self, dominator: BlockId, mut block: BlockId) -> Attempt<Term> {
        let mut steps = Vec::new();
        let mut condition = loop {
            match self.flow.latest_paths[block.index()] {
                _ if block == dominator => break Term::TRUE,
                Some(known) if known.dominator == dominator => break known.condition,
                _ => {}
            }
            let reach = self.flow.reaches[block.index()].ok_or(MALFORMED)?;
            steps.push((block, reach.condition));
            block = reach.dominator;
        };
        self.terms.spend(steps.len());
        for (block, step) in steps.into_iter().rev() {
            condition = self.terms.both(condition, step);
            self.flow.latest_paths[block.index()] = Some(Reach {
                dominator,
                condition,
            });
        }
        Ok(condition)
    }

    /// The lanes that reach a block of the current level, or enter the loop that it heads, together.
    pub(super) fn lanes_at(&mut self, block: BlockId) -> Attempt<Lanes> {
        let Level {
            id, header, lanes, ..
        } = self.flow.level;
        let path = self.path(header, block)?;
        let scope = match self.plan.unconverged[block.index()] {
            // The lanes that leave that loop in one iteration do not wait for the others.
            Some(left) if Some(left) != id && block != header => {
                let iterations = self.iterations_of(left);
                self.terms
                    .node(Operator::Lanes, Ty::None, &[lanes.scope, iterations])
            }
            _ => lanes.scope,
        };
        let condition = self.terms.both(lanes.condition, path);
        Ok(Lanes { scope, condition })
    }

    pub(super) fn name_lanes(&mut self, lanes: Lanes) -> Term {
        self.terms
            .node(Operator::Lanes, Ty::None, &[lanes.scope, lanes.condition])
    }

    pub(super) fn active_lanes(&mut self) -> Attempt<Term> {
        let lanes = self.lanes_at(self.block)?;
        Ok(self.name_lanes(lanes))
    }
}
