//! The plainest form of an `if`: with `&&` and `||`, as `?:`, or without its `else`.

use super::schedule::MOST_LENGTH;
use super::statement::{completes, size};
use super::{Code, If, Label, Statement};
use crate::graph::{BinaryOp, Node, NodeId, Op};
use crate::types::Ty;

const MOST_CONDITION_LENGTH: u32 = 3 * MOST_LENGTH;

impl Code {
    /// Appends a branch whose arms are already tidy.
    pub(super) fn push_if(&mut self, mut branch: If, out: &mut Vec<Statement>) {
        if let Some(truth) = self
            .inline(branch.condition)
            .and(self.graph.bits(branch.condition))
        {
            return out.extend(if truth != 0 {
                branch.then
            } else {
                branch.otherwise
            });
        }
        if self.replace_guard(&mut branch, out) {
            return;
        }
        while self.join_inner(&mut branch) {}
        if self.prefers_other_arm(&branch) {
            self.invert(&mut branch);
        }
        if let Some(choice) = self.as_choice(&branch) {
            return out.push(choice);
        }
        if branch.then.is_empty() && !self.is_pinned(branch.condition) {
            return;
        }
        let mut rest = Vec::new();
        if !completes(&branch.then) {
            rest = std::mem::take(&mut branch.otherwise);
        }
        self.push_after_its_like(branch, out);
        let mut rest = rest.into_iter();
        match rest.next() {
            Some(Statement::If(next)) => self.push_after_its_like(next, out),
            other => out.extend(other),
        }
        out.extend(rest);
    }

    pub(super) fn invert(&mut self, branch: &mut If) {
        branch.condition = self.not(branch.condition);
        std::mem::swap(&mut branch.then, &mut branch.otherwise);
    }

    fn prefers_other_arm(&self, branch: &If) -> bool {
        let If {
            then, otherwise, ..
        } = branch;
        let continues =
            |arm: &[Statement]| matches!(arm.last(), Some(Statement::Jump(Label::Next(_))));
        let is_chain = |arm: &[Statement]| matches!(arm, [Statement::If(_)]);
        let (plain, negated) = self.negations(branch.condition);
        match (completes(then), completes(otherwise)) {
            // The arm that leaves comes first, and the other needs no braces.
            (false, false) if continues(then) != continues(otherwise) => continues(then),
            (false, false) => size(then) > size(otherwise),
            (true, false) => true,
            (false, true) => false,
            _ if then.is_empty() || otherwise.is_empty() => !otherwise.is_empty(),
            _ if plain == negated => is_chain(then) && !is_chain(otherwise),
            _ => negated < plain,
        }
    }

    /// `if (a) { if (b) x; else y; } else y;` is `if (a && b) x; else y;`, whichever arms those are.
    fn join_inner(&mut self, branch: &mut If) -> bool {
        let arms = [
            (&branch.then, &branch.otherwise, false),
            (&branch.otherwise, &branch.then, true),
        ];
        let found = arms
            .into_iter()
            .find_map(|(arm, shared, is_outer_inverted)| {
                let [Statement::If(inner)] = &arm[..] else {
                    return None;
                };
                let is_inner_inverted = !self.same_statements(&inner.otherwise, shared);
                let fits = !is_inner_inverted || self.same_statements(&inner.then, shared);
                (fits && self.can_join(branch, inner))
                    .then_some((is_outer_inverted, is_inner_inverted))
            });
        let Some((is_outer_inverted, is_inner_inverted)) = found else {
            return false;
        };
        if is_outer_inverted {
            self.invert(branch);
        }
        let Some(Statement::If(mut inner)) = branch.then.pop() else {
            return false;
        };
        if is_inner_inverted {
            self.invert(&mut inner);
        }
        branch.condition = self.logic(BinaryOp::And, branch.condition, inner.condition);
        (branch.then, branch.hint) = (inner.then, branch.hint.or(inner.hint));
        true
    }

    fn can_join(&self, first: &If, second: &If) -> bool {
        let hints_agree = first
            .hint
            .zip(second.hint)
            .is_none_or(|(one, other)| one == other);
        hints_agree
            && self
                .length(first.condition)
                .saturating_add(self.length(second.condition))
                <= MOST_CONDITION_LENGTH
    }

    /// `if (a) break; if (b) break;` is `if (a || b) break;`.
    fn push_after_its_like(&mut self, branch: If, out: &mut Vec<Statement>) {
        if let Some(Statement::If(earlier)) = out.last_mut()
            && earlier.otherwise.is_empty()
            && branch.otherwise.is_empty()
            && !completes(&branch.then)
            && self.same_statements(&earlier.then, &branch.then)
            && self.can_join(earlier, &branch)
        {
            earlier.condition = self.logic(BinaryOp::Or, earlier.condition, branch.condition);
        } else {
            out.push(Statement::If(branch));
        }
    }

    /// `if (c) v = a; else v = b;` is `v = c ? a : b;`. HLSL evaluates only the side that it takes.
    fn as_choice(&mut self, branch: &If) -> Option<Statement> {
        let (&[Statement::Assign(target, if_true)], &[Statement::Assign(other, if_false)]) =
            (&branch.then[..], &branch.otherwise[..])
        else {
            return None;
        };
        let ty = self.graph[target].ty;
        let length = [branch.condition, if_true, if_false]
            .into_iter()
            .fold(0u32, |sum, part| sum.saturating_add(self.length(part)));
        let most = if ty == Ty::BOOL {
            MOST_CONDITION_LENGTH
        } else {
            MOST_LENGTH + MOST_LENGTH / 4
        };
        if target != other
            || branch.hint.is_some()
            || !matches!(ty, Ty::Vector { .. })
            || length > most
        {
            return None;
        }
        let truth = |value: NodeId| {
            self.inline(value)
                .and(self.graph.bits(value))
                .filter(|_| ty == Ty::BOOL)
        };
        let condition = branch.condition;
        let value = match (truth(if_true), truth(if_false)) {
            (Some(1), Some(0)) => condition,
            (Some(0), Some(1)) => self.not(condition),
            (_, Some(0)) => self.logic(BinaryOp::And, condition, if_true),
            (Some(1), _) => self.logic(BinaryOp::Or, condition, if_false),
            (Some(_), _) => {
                let opposite = self.not(condition);
                self.logic(BinaryOp::And, opposite, if_false)
            }
            (_, Some(_)) => {
                let opposite = self.not(condition);
                self.logic(BinaryOp::Or, opposite, if_true)
            }
            _ => self
                .graph
                .fresh(Node::new(Op::Select, ty, &[condition, if_true, if_false])),
        };
        Some(Statement::Assign(target, value))
    }
}
