//! Lists the statements, once every block has its place.

use super::{Case, CasesId, Ending, Flow, SequenceId, Statement};
use super::{jumps::Jumps, placement::Placement};
use crate::ir::{BlockId, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default)]
pub(super) struct Statements {
    pub sequences: Vec<Vec<Statement>>,
    pub cases: Vec<Vec<Case>>,
    pub order: Vec<BlockId>,
    pub depth: usize,
}

/// A sequence that is being filled.
#[derive(Clone, Copy)]
struct Open {
    id: SequenceId,
    depth: usize,
}

struct Lister<'a> {
    flow: Flow<'a>,
    placement: &'a Placement,
    jumps: &'a Jumps,
    statements: Statements,
    /// The blocks still to be appended to some sequence, the next one last.
    pending: Vec<(BlockId, Open)>,
}

impl Statements {
    pub fn new(flow: Flow, placement: &Placement, jumps: &Jumps) -> Self {
        let mut lister = Lister {
            flow,
            placement,
            jumps,
            statements: Self::default(),
            pending: Vec::new(),
        };
        let root = lister.open(0);
        lister.pending.push((BlockId::new(0), root));
        while let Some((block, sequence)) = lister.pending.pop() {
            lister.append_block(block, sequence);
        }
        lister.statements
    }
}

impl Lister<'_> {
    fn open(&mut self, depth: usize) -> Open {
        let id = SequenceId(self.statements.sequences.len() as u32);
        self.statements.sequences.push(Vec::new());
        self.statements.depth = self.statements.depth.max(depth);
        Open { id, depth }
    }

    fn push(&mut self, sequence: Open, statement: Statement) {
        self.statements.sequences[sequence.id.0 as usize].push(statement);
    }

    fn append_block(&mut self, block: BlockId, mut sequence: Open) {
        if let Some(id) = self.flow.loops.headed_by(block) {
            let outside = self.put_off(self.placement.after_loop(id), sequence);
            sequence = self.open(outside.depth + 1);
            let body = sequence.id;
            self.push(outside, Statement::Loop { id, body });
        }
        self.statements.order.push(block);
        self.push(sequence, Statement::Block(block));
        sequence = self.put_off(self.placement.after_branch(block), sequence);
        sequence = self.put_off(self.jumps.lifted[block.index()].as_slice(), sequence);

        let first_arm = self.pending.len();
        let ending = match self.flow.ending(block) {
            Ending::Exit => Statement::Exit(block),
            Ending::Jump(to) => self.jump(block, to),
            Ending::If(condition, [then, otherwise]) => Statement::If {
                block,
                condition,
                then: self.arm(block, then, sequence),
                otherwise: self.arm(block, otherwise, sequence),
            },
            Ending::Switch(value, default, pairs) => Statement::Switch {
                block,
                value,
                cases: self.cases(block, default, pairs, sequence),
            },
        };
        self.pending[first_arm..].reverse();
        self.push(sequence, ending);
    }

    /// Queues a row of blocks to follow what is appended next, and opens the scopes that they
    /// need. Gives the innermost of those.
    fn put_off(&mut self, row: &[BlockId], mut sequence: Open) -> Open {
        for &merge in row.iter().rev() {
            self.pending.push((merge, sequence));
            if self.jumps.needs_scope[merge.index()] {
                let inner = self.open(sequence.depth + 1);
                let body = inner.id;
                self.push(sequence, Statement::Scope { merge, body });
                sequence = inner;
            }
        }
        sequence
    }

    fn jump(&self, from: BlockId, to: BlockId) -> Statement {
        let kind = self.jumps.kind(self.flow, self.placement, from, to);
        Statement::Jump { from, to, kind }
    }

    fn arm(&mut self, from: BlockId, to: BlockId, outside: Open) -> SequenceId {
        let arm = self.open(outside.depth + 1);
        self.push(arm, self.jump(from, to));
        let is_lifted = self.jumps.lifted[from.index()] == Some(to);
        if self.placement.is_arm(self.flow, from, to) && !is_lifted {
            self.pending.push((to, arm));
        }
        arm.id
    }

    /// One case for each target, in the order of their first values. A default alone comes last.
    fn cases(
        &mut self,
        from: BlockId,
        default: BlockId,
        pairs: &[Value],
        outside: Open,
    ) -> CasesId {
        let listed = pairs.chunks(2).filter_map(|pair| match *pair {
            [value, Value::Block(target)] => Some((Some(value), target)),
            _ => None,
        });
        let mut cases: Vec<Case> = Vec::new();
        let mut by_target = FxHashMap::default();
        for (value, target) in listed.chain([(None, default)]) {
            let index = *by_target.entry(target).or_insert_with(|| {
                cases.push(Case {
                    values: Vec::new(),
                    is_default: target == default,
                    target,
                    body: self.arm(from, target, outside),
                });
                cases.len() - 1
            });
            cases[index].values.extend(value);
        }
        self.statements.cases.push(cases);
        CasesId(self.statements.cases.len() as u32 - 1)
    }
}
