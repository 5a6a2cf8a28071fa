//! The statements of a function, as the structure of its control flow nests them.

use super::statement::Case;
use super::{Code, If, Label, Loop, Statement, Switch, Test, copies, schedule::Block};
use crate::graph::{Node, NodeId, Op, UnaryOp};
use crate::lift::Exit;
use dxil_bitcode::analysis::{self, JumpKind, SequenceId, Structure};
use dxil_bitcode::ir::{BlockId, Value};
use rustc_hash::FxHashMap;

pub struct Builder<'a> {
    pub code: &'a mut Code,
    pub blocks: &'a [Block],
    pub exits: &'a [Exit],
    pub case_values: &'a FxHashMap<Value, NodeId>,
    pub structure: &'a Structure,
}

impl Builder<'_> {
    pub fn root(mut self) -> Vec<Statement> {
        let mut mentions = vec![0u32; self.code.graph.len()];
        for &id in self
            .blocks
            .iter()
            .flat_map(|block| block.phis.iter().chain(&block.statements))
        {
            self.code.graph[id].args.iter().for_each(|&arg| {
                self.code
                    .visit_variables(arg, &mut |variable| mentions[variable.index()] += 1)
            });
        }
        self.sequence(self.structure.root(), &mentions)
    }

    fn sequence(&mut self, id: SequenceId, mentions: &[u32]) -> Vec<Statement> {
        let (structure, mut out) = (self.structure, Vec::new());
        for &statement in &structure[id] {
            let next = match statement {
                analysis::Statement::Block(block) => {
                    self.blocks[block.index()]
                        .statements
                        .iter()
                        .for_each(|&id| self.push_node(id, &mut out));
                    continue;
                }
                analysis::Statement::Jump { from, to, kind } => {
                    self.push_jump(from, to, kind, &mut out);
                    continue;
                }
                analysis::Statement::If {
                    block,
                    then,
                    otherwise,
                    ..
                } if let Some(condition) = self.exit_value(block) => {
                    let condition = self.with_call_inside(condition, mentions, &mut out);
                    let (then, otherwise) = (
                        self.sequence(then, mentions),
                        self.sequence(otherwise, mentions),
                    );
                    Statement::If(If {
                        condition,
                        then,
                        otherwise,
                        hint: self.exits[block.index()].hint,
                    })
                }
                analysis::Statement::Switch { block, cases, .. }
                    if let Some(value) = self.exit_value(block) =>
                {
                    let cases = structure[cases]
                        .iter()
                        .map(|case| self.case(case, mentions))
                        .collect();
                    Statement::Switch(Switch {
                        label: Label::Switch(block.index()),
                        value,
                        cases,
                        hint: self.exits[block.index()].hint,
                    })
                }
                analysis::Statement::Loop { id, body } => {
                    let natural = &structure.loops()[id];
                    let forbids_unrolling = natural
                        .latches
                        .iter()
                        .any(|latch| self.exits[latch.index()].forbids_unrolling);
                    let body = self.sequence(body, mentions);
                    Statement::Loop(Box::new(Loop {
                        header: natural.header.index(),
                        start: None,
                        step: None,
                        test: Test::None,
                        body,
                        forbids_unrolling,
                    }))
                }
                analysis::Statement::Scope { merge, body } => {
                    Statement::Scope(Label::Scope(merge.index()), self.sequence(body, mentions))
                }
                analysis::Statement::Exit(block)
                | analysis::Statement::If { block, .. }
                | analysis::Statement::Switch { block, .. } => {
                    Statement::Return(self.exit_value(block))
                }
            };
            out.push(next);
        }
        out
    }

    fn case(&mut self, case: &analysis::Case, mentions: &[u32]) -> Case {
        let values = case
            .values
            .iter()
            .filter_map(|value| self.case_values.get(value).copied())
            .collect();
        Case {
            values,
            is_default: case.is_default,
            body: self.sequence(case.body, mentions),
        }
    }

    fn exit_value(&self, block: BlockId) -> Option<NodeId> {
        self.code.graph[self.exits[block.index()].node?]
            .args
            .first()
            .copied()
    }

    fn push_node(&mut self, id: NodeId, out: &mut Vec<Statement>) {
        let node = self.code.graph[id].clone();
        out.push(match (node.op, node.args.first(), self.code.holder(id)) {
            (Op::Exit, ..) => return,
            (Op::Discard, Some(&condition), _) => {
                let discard = self.code.graph.fresh(Node {
                    args: Default::default(),
                    ..node
                });
                Statement::If(If::new(condition, vec![Statement::Effect(discard)]))
            }
            (Op::Variable, None, _) => Statement::Declare(id),
            (Op::Variable, Some(&value), _) => Statement::Assign(id, value),
            (.., Some(variable)) => Statement::Assign(variable, self.code.graph.fresh(node)),
            (.., None) => Statement::Effect(id),
        });
    }

    /// `bool more = query.Proceed(); if (more)` is `if (query.Proceed())`.
    fn with_call_inside(
        &mut self,
        condition: NodeId,
        mentions: &[u32],
        out: &mut Vec<Statement>,
    ) -> NodeId {
        let negated = self.code.operands(condition, Op::Unary(UnaryOp::Not));
        let tested = negated.map_or(condition, |[tested]| tested);
        match out.last() {
            Some(&Statement::Assign(variable, call))
                if variable == tested
                    && mentions[variable.index()] == 1
                    && self.code.graph[call].is_root()
                    && self.code.holder(call).is_none()
                    && self.code.graph[variable].is_root() =>
            {
                out.pop();
                if negated.is_some() {
                    self.code.not(call)
                } else {
                    call
                }
            }
            _ => condition,
        }
    }

    fn push_jump(&mut self, from: BlockId, to: BlockId, kind: JumpKind, out: &mut Vec<Statement>) {
        let code = &mut *self.code;
        if let Ok(edge) = code.graph.predecessors[to.index()].binary_search(&(from.index() as u32))
        {
            let copy = |&phi: &NodeId| Some((code.holder(phi)?, *code.graph[phi].args.get(edge)?));
            let copies = self.blocks[to.index()]
                .phis
                .iter()
                .filter_map(copy)
                .collect();
            copies::in_order(code, copies, out);
        }
        let header = |id| self.structure.loops()[id].header.index();
        out.extend(match kind {
            JumpKind::Next => None,
            JumpKind::Break(id) => Some(Statement::Jump(Label::Loop(header(id)))),
            JumpKind::Continue(id) => Some(Statement::Jump(Label::Next(header(id)))),
            JumpKind::Leave => Some(Statement::Jump(Label::Scope(to.index()))),
        });
    }
}
