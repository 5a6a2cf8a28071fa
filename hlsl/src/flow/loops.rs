//! Finds a loop's own test, which makes it a `while` or a `do`.

use super::scopes::strip_last_jumps;
use super::statement::{completes, count, jump_count};
use super::{Code, Label, Loop, Statement, Test};
use crate::graph::NodeId;

impl Code {
    /// Appends a loop whose body is already tidy.
    pub(super) fn push_loop(&mut self, mut repetition: Loop, out: &mut Vec<Statement>) {
        let mut after = Vec::new();
        if repetition.test == Test::None {
            let next = Label::Next(repetition.header);
            let continues = jump_count(&repetition.body, next);
            strip_last_jumps(&mut repetition.body, next);
            let remaining = jump_count(&repetition.body, next);
            if remaining != continues && matches!(repetition.body.last(), Some(Statement::If(_))) {
                let last = repetition.body.split_off(repetition.body.len() - 1);
                repetition.body.extend(self.tidy(last));
            }
            let last = repetition.body.len().saturating_sub(1);
            if remaining == 0
                && let Some(condition) = self.take_test(&mut repetition, last, out, &mut after)
            {
                repetition.test = if repetition.body.is_empty() {
                    Test::Before(condition)
                } else {
                    Test::After(condition)
                };
            } else if let Some(condition) = self.take_test(&mut repetition, 0, out, &mut after) {
                repetition.test = Test::Before(condition);
            }
            let guard = self.guard_before(out);
            self.count(&mut repetition, guard, out);
        }
        out.push(Statement::Loop(Box::new(repetition)));
        out.extend(after);
    }

    /// Takes `if (c) break;` out of a body, and gives the condition for going on. What it assigns
    /// before it breaks goes after the loop, or before.
    fn take_test(
        &mut self,
        repetition: &mut Loop,
        at: usize,
        before: &mut Vec<Statement>,
        after: &mut Vec<Statement>,
    ) -> Option<NodeId> {
        let end = Label::Loop(repetition.header);
        let Statement::If(test) = repetition.body.get(at)? else {
            return None;
        };
        let [results @ .., Statement::Jump(target)] = &test.then[..] else {
            return None;
        };
        let is_movable = |result: &Statement| matches!(result, &Statement::Assign(_, value) if !self.is_pinned(value));
        if *target != end || !test.otherwise.is_empty() || !results.iter().all(is_movable) {
            return None;
        }
        if jump_count(&repetition.body, end) == 1 {
            after.extend_from_slice(results);
        } else if results.len() <= 8
            && results
                .iter()
                .all(|result| self.can_be_default(result, repetition))
        {
            before.extend_from_slice(results);
        } else {
            return None;
        }
        let condition = test.condition;
        repetition.body.remove(at);
        Some(self.not(condition))
    }

    /// Whether what the test assigns can be assigned before the loop: it is a constant, and every
    /// way out assigns that variable, which the loop has no other use for.
    fn can_be_default(&self, result: &Statement, repetition: &Loop) -> bool {
        let &Statement::Assign(variable, value) = result else {
            return false;
        };
        let (body, mut inside) = (&repetition.body, vec![Label::Next(repetition.header)]);
        let is_leaving = |statement: &Statement, inside: &[Label]| match statement {
            Statement::Jump(label) => !inside.contains(label),
            other => matches!(other, Statement::Return(_)),
        };
        let (mut exits, mut assigning_exits) = (0, 0);
        let mentions = count(body, &mut |statement| {
            inside.extend(
                match statement {
                    Statement::Scope(label, _) => [Some(*label), None],
                    Statement::Loop(inner) => {
                        [statement.break_label(), Some(Label::Next(inner.header))]
                    }
                    _ => [statement.break_label(), None],
                }
                .into_iter()
                .flatten()
                .take(64usize.saturating_sub(inside.len())),
            );
            exits += usize::from(is_leaving(statement, &inside));
            for sequence in statement.sequences().into_iter().filter(|sequence| {
                sequence
                    .last()
                    .is_some_and(|last| is_leaving(last, &inside))
            }) {
                let mut closing = sequence
                    .iter()
                    .rev()
                    .skip(1)
                    .take_while(|earlier| matches!(earlier, Statement::Assign(..)));
                assigning_exits += usize::from(closing.any(|earlier| matches!(earlier, &Statement::Assign(target, value) if target == variable && !self.reads(value, variable))));
            }
            self.mentions(statement, variable)
        });
        let mut is_constant = self.is_plain(value);
        self.visit_variables(value, &mut |_| is_constant = false);
        is_constant && exits == assigning_exits && mentions == exits
    }

    /// What is known to hold because the last branch would have left otherwise, and how many
    /// assignments have come since.
    fn guard_before(&mut self, out: &[Statement]) -> Option<(NodeId, usize)> {
        let since = self.closing_assignments(out);
        match &out[..out.len() - since] {
            [.., Statement::If(branch)]
                if branch.otherwise.is_empty() && !completes(&branch.then) =>
            {
                Some((self.not(branch.condition), since))
            }
            _ => None,
        }
    }

    /// How many of the last few statements are assignments that change nothing else.
    pub(super) fn closing_assignments(&self, statements: &[Statement]) -> usize {
        const MOST: usize = 64;
        statements.iter().rev().take(MOST).take_while(|statement| matches!(statement, &&Statement::Assign(_, value) if !self.is_pinned(value))).count()
    }
}
