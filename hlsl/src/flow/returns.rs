//! Returns as soon as the result is known, and keeps the rest of the function flat.

use super::statement::{completes, size};
use super::{Code, Label, Statement};
use crate::graph::{NodeId, Op};

/// The fewest statements that read better after an early exit than inside braces.
const LONG_ARM: usize = 8;
const SHORT_ARM: usize = 2;

impl Code {
    pub(super) fn with_early_returns(&mut self, mut statements: Vec<Statement>) -> Vec<Statement> {
        self.improve_exits(&mut statements);
        if statements
            .pop_if(|last| matches!(last, Statement::Return(None)))
            .is_some()
        {
            self.exit_early(&mut statements, &Statement::Return(None));
        }
        statements
    }

    fn improve_exits(&mut self, statements: &mut Vec<Statement>) {
        for statement in statements.iter_mut() {
            statement
                .sequences_mut()
                .into_iter()
                .for_each(|sequence| self.improve_exits(sequence));
            if let Statement::Loop(repetition) = statement {
                self.exit_early(
                    &mut repetition.body,
                    &Statement::Jump(Label::Next(repetition.header)),
                );
            }
        }
        if let Some(Statement::Return(Some(value))) =
            statements.pop_if(|last| matches!(last, Statement::Return(Some(_))))
        {
            self.push_return(value, statements);
        }
    }

    /// What the last statement assigns to a variable, or stores in the whole of it.
    fn last_value(&self, statements: &[Statement], variable: NodeId) -> Option<NodeId> {
        match *statements.last()? {
            Statement::Assign(target, value)
                if target == variable
                    && !self.graph[target].is_precise
                    && self.graph[value].op != Op::Aggregate =>
            {
                Some(value)
            }
            Statement::Effect(store) => self
                .operands(store, Op::Store)
                .filter(|&[place, _]| place == variable)
                .map(|[_, value]| value),
            _ => None,
        }
    }

    fn push_return(&mut self, mut value: NodeId, statements: &mut Vec<Statement>) {
        while let Some(assigned) = self
            .holder(value)
            .and_then(|variable| self.last_value(statements, variable))
        {
            statements.pop();
            value = assigned;
        }
        let decides = |last: &mut Statement| {
            let (Statement::If(branch), Some(variable)) = (last, self.holder(value)) else {
                return false;
            };
            let assigns = |arm: &[Statement]| self.last_value(arm, variable).is_some();
            !branch.otherwise.is_empty() && (assigns(&branch.then) || assigns(&branch.otherwise))
        };
        match statements.pop_if(decides) {
            Some(Statement::If(mut branch)) => {
                for arm in [&mut branch.then, &mut branch.otherwise]
                    .into_iter()
                    .filter(|arm| completes(arm))
                {
                    self.push_return(value, arm);
                }
                self.push_if(branch, statements);
            }
            _ => statements.push(Statement::Return(Some(value))),
        }
    }

    /// `if (c) { long } else { short }` at the end is `if (!c) { short; exit; } long`.
    fn exit_early(&mut self, statements: &mut Vec<Statement>, exit: &Statement) {
        let is_lopsided = |last: &mut Statement| {
            let Statement::If(branch) = last else {
                return false;
            };
            let (then, otherwise) = (size(&branch.then), size(&branch.otherwise));
            completes(&branch.then)
                && completes(&branch.otherwise)
                && then.min(otherwise) <= SHORT_ARM
                && then.max(otherwise) >= LONG_ARM
        };
        while let Some(Statement::If(mut branch)) = statements.pop_if(is_lopsided) {
            if size(&branch.then) > SHORT_ARM {
                self.invert(&mut branch);
            }
            branch.then.push(exit.clone());
            let rest = std::mem::take(&mut branch.otherwise);
            self.push_if(branch, statements);
            statements.extend(rest);
        }
    }
}
