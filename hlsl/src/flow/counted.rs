//! Restores `for` and `while`, which the compiler has turned into `if (c) do { } while (c)`.

use super::statement::{count, jump_count};
use super::{Code, If, Label, Loop, Statement, Test};
use crate::graph::{BinaryOp, Node, NodeId, Op};
use crate::types::{Class, Ty};

#[derive(Clone, Copy)]
struct Comparison {
    op: BinaryOp,
    sign: Option<Class>,
    left: NodeId,
    right: NodeId,
}

impl Comparison {
    fn mirrored(self) -> Option<Self> {
        Some(Self {
            op: self.op.mirrored()?,
            left: self.right,
            right: self.left,
            ..self
        })
    }
}

impl Code {
    /// Moves a loop's test to the top if it is known to pass the first time, and takes its counter's
    /// start from `before` and its step from the body. `guard` held so many statements ago.
    pub(super) fn count(
        &mut self,
        repetition: &mut Loop,
        guard: Option<(NodeId, usize)>,
        before: &mut Vec<Statement>,
    ) -> bool {
        let (Test::Before(condition) | Test::After(condition)) = repetition.test else {
            return false;
        };
        let is_unchanged = |&(guard, since): &(NodeId, usize)| {
            before[before.len() - since..]
                .iter()
                .flat_map(Statement::targets)
                .all(|target| !self.reads(guard, target))
        };
        let guard = guard.filter(is_unchanged).map(|(guard, _)| guard);
        let step = self.find_step(repetition, condition);
        let start = step.and_then(|(_, counter, _)| self.find_start(before, counter));
        let mut is_guard_the_test = false;
        if let Test::After(_) = repetition.test {
            is_guard_the_test = guard.is_some_and(|guard| self.same(guard, condition));
            let condition = match step.zip(start) {
                _ if is_guard_the_test => condition,
                Some(((_, counter, step), (_, start)))
                    if let Some((test, is_exact)) =
                        self.first_test(repetition, condition, (counter, start, step), guard) =>
                {
                    is_guard_the_test = is_exact;
                    test
                }
                _ => return false,
            };
            // A test with an effect must not run once more.
            if self.is_pinned(condition) && !(is_guard_the_test && before.is_empty()) {
                return false;
            }
            repetition.test = Test::Before(condition);
        }
        if let Some((at, counter, step)) = step {
            repetition.body.remove(at);
            repetition.step = Some((counter, step));
            repetition.start = start.map(|(at, value)| (before.remove(at), (counter, value)).1);
        }
        is_guard_the_test
    }

    /// Drops a branch that only skips a loop that would not run anyway.
    pub(super) fn replace_guard(&mut self, branch: &mut If, out: &mut Vec<Statement>) -> bool {
        let is_guarded = |code: &Self, arm: &[Statement]| {
            let at = arm.iter().position(|statement| !matches!(statement, &Statement::Assign(_, value) if !code.is_pinned(value)))?;
            matches!(&arm[at], Statement::Loop(repetition) if matches!(repetition.test, Test::After(_))).then_some(at)
        };
        if is_guarded(self, &branch.then).is_none() && is_guarded(self, &branch.otherwise).is_some()
        {
            self.invert(branch);
        }
        let Some(at) = is_guarded(self, &branch.then) else {
            return false;
        };
        let mut rest = branch.then.split_off(at);
        let is_alone = rest.len() == 1;
        let Some(Statement::Loop(repetition)) = rest.first_mut() else {
            return false;
        };
        let can_go =
            is_alone && self.can_run_unguarded(&branch.then, &branch.otherwise, repetition.header);
        // A guard that stays still shows that the loop's test can come first.
        let guard = (can_go || !self.is_pinned(branch.condition)).then_some((branch.condition, at));
        let is_redundant = self.count(repetition, guard, &mut branch.then);
        let goes = is_redundant && can_go;
        branch.then.append(&mut rest);
        if goes {
            out.append(&mut branch.then);
        }
        goes
    }

    /// Whether the assignments before a loop do what the other arm does, and nothing else that shows.
    fn can_run_unguarded(
        &self,
        before: &[Statement],
        otherwise: &[Statement],
        header: usize,
    ) -> bool {
        let among = |statement: &Statement, others: &[Statement]| {
            others.iter().any(|other| {
                self.same_statements(std::slice::from_ref(statement), std::slice::from_ref(other))
            })
        };
        let targets: Vec<_> = before.iter().flat_map(Statement::targets).collect();
        let is_harmless = |statement: &Statement| {
            let &Statement::Assign(target, value) = statement else {
                return false;
            };
            let node = &self.graph[target];
            let is_local = !self.merged.contains(&target)
                && node
                    .site
                    .is_some_and(|site| node.op != Op::Phi || site.block as usize == header);
            let is_independent = || {
                targets.iter().all(|&other| !self.reads(value, other))
                    && targets.iter().filter(|&&other| other == target).count() == 1
            };
            self.is_plain(value) && (is_local || among(statement, otherwise) && is_independent())
        };
        before.len().max(otherwise.len()) <= 64
            && otherwise.iter().all(|statement| among(statement, before))
            && before.iter().all(is_harmless)
    }

    /// The position, variable and value of `i += n` at the end of a body, if the test reads `i`.
    fn find_step(&self, repetition: &Loop, condition: NodeId) -> Option<(usize, NodeId, NodeId)> {
        let body = &repetition.body;
        let is_step = |&at: &usize| {
            let Statement::Assign(counter, value) = body[at] else {
                return false;
            };
            let steps = self.inline(value).is_some_and(|node| {
                matches!(node.op, Op::Binary(_))
                    && node
                        .args
                        .iter()
                        .any(|&arg| self.holder(arg) == Some(counter))
            });
            let can_wait = body[at + 1..].iter().all(|later| {
                !self.mentions(later, counter)
                    && later
                        .targets()
                        .iter()
                        .all(|&target| !self.reads(value, target))
            });
            steps
                && can_wait
                && self.graph[counter].ty.is_scalar()
                && self.reads(condition, counter)
        };
        let at = (body.len() - self.closing_assignments(body)..body.len()).rfind(is_step)?;
        let Statement::Assign(counter, value) = body[at] else {
            return None;
        };
        (jump_count(body, Label::Next(repetition.header)) == 0).then_some((at, counter, value))
    }

    /// The position and value of the counter's assignment before a loop, if it can come last.
    fn find_start(&self, before: &[Statement], counter: NodeId) -> Option<(usize, NodeId)> {
        let at = (before.len() - self.closing_assignments(before)..before.len())
            .rfind(|&at| self.mentions(&before[at], counter))?;
        let Statement::Assign(target, value) = before[at] else {
            return None;
        };
        let can_wait = before[at + 1..]
            .iter()
            .flat_map(Statement::targets)
            .all(|later| !self.reads(value, later));
        (target == counter && can_wait).then_some((at, value))
    }

    fn comparison(&self, condition: NodeId) -> Option<Comparison> {
        let node = self.inline(condition)?;
        match (node.op, &node.args[..]) {
            (Op::Binary(op), &[left, right]) if op.is_comparison() => Some(Comparison {
                op,
                sign: node.sign,
                left,
                right,
            }),
            _ => None,
        }
    }

    fn number(&self, id: NodeId, sign: Option<Class>) -> Option<i128> {
        let (bits, scalar) = (
            self.inline(id).and(self.graph.bits(id))?,
            self.graph.scalar(id),
        );
        scalar.is_integer().then(|| {
            if sign == Some(Class::Int) {
                scalar.signed(bits).into()
            } else {
                bits.into()
            }
        })
    }

    /// The test in its plainest form, if it passes for the counter's start; and whether the guard
    /// says just that.
    fn first_test(
        &mut self,
        repetition: &Loop,
        condition: NodeId,
        (counter, start, step): (NodeId, NodeId, NodeId),
        guard: Option<NodeId>,
    ) -> Option<(NodeId, bool)> {
        let stated = self.comparison(condition)?;
        let mut test = if self.holder(stated.left) == Some(counter) {
            stated
        } else {
            stated.mirrored()?
        };
        if self.holder(test.left) != Some(counter)
            || self.reads(test.right, counter)
            || self.is_pinned(condition)
        {
            return None;
        }
        let guards: Vec<_> = guard
            .and_then(|guard| self.comparison(guard))
            .into_iter()
            .flat_map(|guard| [Some(guard), guard.mirrored()])
            .flatten()
            .collect();
        let counts_up = self
            .operands(step, Op::Binary(BinaryOp::Add))
            .is_some_and(|[_, by]| self.number(by, None) == Some(1));
        let mut forms = vec![test];
        if test.op == BinaryOp::NotEqual
            && counts_up
            && self.is_steady(repetition, counter, test.right)
        {
            let signs = if self.graph.scalar(counter).class == Class::Int {
                [Class::Int, Class::Uint]
            } else {
                [Class::Uint, Class::Int]
            };
            forms.splice(
                ..0,
                signs.map(|sign| Comparison {
                    op: BinaryOp::Less,
                    sign: Some(sign),
                    ..test
                }),
            );
        }
        let is_guarded = |form: &Comparison| {
            guards.iter().any(|guard| {
                self.says_the_same(
                    *guard,
                    Comparison {
                        left: start,
                        ..*form
                    },
                )
            })
        };
        test = forms.into_iter().find(|form| {
            is_guarded(form)
                || self.holds(Comparison {
                    left: start,
                    ..*form
                })
        })?;
        let is_exact = is_guarded(&test);
        Some((
            self.graph.fresh(
                Node::new(Op::Binary(test.op), Ty::BOOL, &[test.left, test.right])
                    .signed(test.sign),
            ),
            is_exact,
        ))
    }

    /// Whether only the step changes the counter, and nothing changes the bound.
    fn is_steady(&self, repetition: &Loop, counter: NodeId, bound: NodeId) -> bool {
        let changes = count(&repetition.body, &mut |statement| {
            statement
                .targets()
                .iter()
                .any(|&target| target == counter || self.reads(bound, target))
        });
        changes == 1 && !self.has_node(bound, &|node| node.effect != crate::graph::Effect::None)
    }

    fn holds(&self, test: Comparison) -> bool {
        let Some((left, right)) = self
            .number(test.left, test.sign)
            .zip(self.number(test.right, test.sign))
        else {
            return false;
        };
        match test.op {
            BinaryOp::NotEqual => left != right,
            BinaryOp::Less => left < right,
            BinaryOp::LessEqual => left <= right,
            BinaryOp::Greater => left > right,
            BinaryOp::GreaterEqual => left >= right,
            _ => false,
        }
    }

    fn says_the_same(&self, guard: Comparison, test: Comparison) -> bool {
        use BinaryOp::*;
        let excess = self
            .number(guard.left, test.sign)
            .zip(self.number(test.left, test.sign))
            .map(|(guard, start)| guard - start);
        self.same(guard.right, test.right)
            && match (guard.op, test.op) {
                (NotEqual, Less) => {
                    test.sign == Some(Class::Uint)
                        && excess == Some(0)
                        && self.number(test.left, None) == Some(0)
                }
                _ if guard.sign != test.sign => false,
                (LessEqual, Less) | (Greater, GreaterEqual) => excess == Some(1),
                (Less, LessEqual) | (GreaterEqual, Greater) => excess == Some(-1),
                (one, other) => one == other && self.same(guard.left, test.left),
            }
    }
}
