//! Turns every jump into one that HLSL has: `break`, `continue`, `return`, or a flag.

use super::scopes::replace_jumps;
use super::{Code, If, Label, Statement};
use crate::graph::{Effect, NodeId, Op};
use crate::types::{Scalar, Ty};
use rustc_hash::FxHashMap;

/// The most statements that are copied so that a jump can be a `return`.
const MOST_COPIED: usize = 8;

struct Lowering<'a> {
    code: &'a mut Code,
    /// For each label that needs one, the variable that says that control is on its way there.
    flags: FxHashMap<Label, NodeId>,
}

pub fn lower(code: &mut Code, statements: Vec<Statement>) -> Vec<Statement> {
    Lowering {
        code,
        flags: FxHashMap::default(),
    }
    .sequence(statements, None)
}

impl Lowering<'_> {
    /// `next` is what `continue` means here.
    fn sequence(&mut self, mut statements: Vec<Statement>, next: Option<Label>) -> Vec<Statement> {
        self.copy_ending(&mut statements);
        let mut out = Vec::with_capacity(statements.len());
        for mut statement in statements {
            let mut inner_next = next;
            if let Statement::Loop(repetition) = &mut statement {
                inner_next = Some(Label::Next(repetition.header));
                continue_from_last_scopes(&mut repetition.body, Label::Next(repetition.header));
            }
            for sequence in statement.sequences_mut() {
                *sequence = self.sequence(std::mem::take(sequence), inner_next);
            }
            match (statement.break_label(), statement) {
                (Some(end), breakable) => self.push_breakable(breakable, end, inner_next, &mut out),
                (_, Statement::Scope(label, body)) => {
                    let body = self.guarded(body, label);
                    out.extend(self.reset(label).into_iter().chain(body));
                }
                (_, other) => out.push(other),
            }
        }
        out
    }

    /// A scope that only a short way to a `return` follows is left by returning.
    fn copy_ending(&self, statements: &mut Vec<Statement>) {
        let code = &*self.code;
        let is_simple = |statement: &&Statement| match **statement {
            Statement::Effect(effect) => {
                code.graph[effect].op == Op::Store
                    && !code.has_node(effect, &|node| node.effect == Effect::Convergent)
            }
            Statement::Return(value) => value.is_none_or(|value| !code.is_pinned(value)),
            _ => false,
        };
        while let Some(Statement::Return(_)) = statements.last() {
            let ending = statements.len()
                - statements
                    .iter()
                    .rev()
                    .take(MOST_COPIED)
                    .take_while(is_simple)
                    .count();
            let (before, ending_statements) = statements.split_at_mut(ending);
            let (Some(Statement::Scope(label, body)), [_, ..]) =
                (before.last_mut(), &*ending_statements)
            else {
                return;
            };
            replace_jumps(body, *label, ending_statements);
            let body = std::mem::take(body);
            statements.splice(ending - 1..ending, body);
        }
    }

    fn flag(&mut self, label: Label) -> NodeId {
        *self
            .flags
            .entry(label)
            .or_insert_with(|| self.code.new_variable(Ty::BOOL))
    }

    fn set(&mut self, label: Label) -> Statement {
        Statement::Assign(self.flag(label), self.code.graph.constant(Scalar::BOOL, 1))
    }

    fn reset(&mut self, label: Label) -> Option<Statement> {
        Some(Statement::Assign(
            *self.flags.get(&label)?,
            self.code.graph.constant(Scalar::BOOL, 0),
        ))
    }

    /// Whether a statement passes on a jump that has already set its flag.
    fn is_relay(&self, statement: &Statement) -> Option<Label> {
        let Statement::If(If {
            condition, then, ..
        }) = statement
        else {
            return None;
        };
        let [Statement::Jump(label)] = then[..] else {
            return None;
        };
        (self.flags.get(&label) == Some(condition)).then_some(label)
    }

    fn push_breakable(
        &mut self,
        mut statement: Statement,
        end: Label,
        next: Option<Label>,
        out: &mut Vec<Statement>,
    ) {
        let mut escaping = Vec::new();
        for sequence in statement.sequences_mut() {
            self.break_for_far_jumps(sequence, end, next, &mut escaping);
        }
        if let Statement::Loop(repetition) = &mut statement {
            repetition
                .body
                .splice(..0, self.reset(Label::Next(repetition.header)));
        }
        out.extend(self.reset(end));
        out.push(statement);
        for label in escaping {
            out.push(Statement::If(If::new(
                self.flag(label),
                vec![Statement::Jump(label)],
            )));
        }
    }

    fn break_for_far_jumps(
        &mut self,
        statements: &mut Vec<Statement>,
        end: Label,
        next: Option<Label>,
        escaping: &mut Vec<Label>,
    ) {
        let is_far = |label: Label| label != end && Some(label) != next;
        let note = |label: Label, escaping: &mut Vec<Label>| {
            escaping.extend(Some(label).filter(|label| !escaping.contains(label)))
        };
        for statement in statements.iter_mut() {
            match (self.is_relay(statement), statement) {
                (Some(label), Statement::If(relay)) if is_far(label) => {
                    relay.then = vec![Statement::Jump(end)];
                    note(label, escaping);
                }
                (_, Statement::If(branch)) => [&mut branch.then, &mut branch.otherwise]
                    .into_iter()
                    .for_each(|arm| self.break_for_far_jumps(arm, end, next, escaping)),
                _ => {}
            }
        }
        if let Some(&Statement::Jump(label)) = statements
            .last()
            .filter(|last| matches!(last, Statement::Jump(label) if is_far(*label)))
        {
            statements.pop();
            statements.extend([self.set(label), Statement::Jump(end)]);
            note(label, escaping);
        }
    }

    /// Makes the jumps out of a scope set its flag, and what follows each of them test that.
    fn guarded(&mut self, statements: Vec<Statement>, label: Label) -> Vec<Statement> {
        let (mut runs, mut run) = (Vec::new(), Vec::new());
        for mut statement in statements {
            if !statement.jumps_to(label) {
                run.push(statement);
                continue;
            }
            if let Statement::Jump(_) = statement {
                run.push(self.set(label));
            } else if self.is_relay(&statement).is_none() {
                for arm in statement.sequences_mut() {
                    *arm = self.guarded(std::mem::take(arm), label);
                }
                run.push(statement);
            }
            runs.push(std::mem::take(&mut run));
        }
        runs.push(run);
        let mut runs = runs.into_iter();
        let mut out = runs.next().unwrap_or_default();
        for run in runs.filter(|run| !run.is_empty()) {
            let flag = self.flag(label);
            out.push(Statement::If(If::new(self.code.not(flag), run)));
        }
        out
    }
}

/// Leaving a scope that ends a loop's body is `continue`.
fn continue_from_last_scopes(body: &mut Vec<Statement>, next: Label) {
    while let Some(Statement::Scope(label, mut inside)) =
        body.pop_if(|last| matches!(last, Statement::Scope(..)))
    {
        replace_jumps(&mut inside, label, &[Statement::Jump(next)]);
        body.extend(inside);
    }
    if let Some(Statement::If(branch)) = body.last_mut() {
        [&mut branch.then, &mut branch.otherwise]
            .into_iter()
            .for_each(|arm| continue_from_last_scopes(arm, next));
    }
}
