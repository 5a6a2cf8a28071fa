//! Statements as text.

use super::expressions::Want;
use super::{Writer, lines};
use crate::flow::{If, Label, Loop, Statement, Switch, Test};
use crate::graph::{NodeId, Op};
use dxil_base::{limits::OUTPUT_SIZE, text::Put};

const INDENT: usize = 4;

impl Writer<'_, '_> {
    /// The statements between braces, one level further in.
    pub(super) fn block(&mut self, statements: &[Statement]) {
        self.depth += 1;
        let mut follows_compound = false;
        for statement in statements {
            // The caller reports it.
            if self.out.len() > OUTPUT_SIZE.max {
                break;
            }
            let is_compound = !statement.sequences().is_empty() && !self.is_one_liner(statement);
            if follows_compound {
                self.out.put("\n");
            }
            self.statement(statement);
            follows_compound = is_compound;
        }
        self.depth -= 1;
    }

    fn line(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.out.len();
        self.out.put_spaces(INDENT * self.depth);
        write(self);
        lines::wrap(self.out, start, INDENT * (self.depth + 2));
        self.out.put("\n");
    }

    fn text_line(&mut self, text: &str) {
        self.line(|writer| _ = writer.out.put(text));
    }

    fn statement(&mut self, statement: &Statement) {
        let mut is_first = false;
        for variable in self.declarations.before(statement) {
            if matches!(*statement, Statement::Assign(target, _) if target == variable) {
                is_first = true;
            } else {
                self.line(|writer| _ = writer.declare(variable).put(";"));
            }
        }
        match *statement {
            Statement::Declare(_) => {}
            Statement::Assign(target, value) if is_first => self.line(|writer| {
                writer.declare(target).put(" = ");
                writer.assigned(target, value).put(";");
            }),
            Statement::If(ref branch) if self.is_one_liner(statement) => self.line(|writer| {
                writer
                    .condition("if (", branch.condition, branch.hint)
                    .put(") ");
                writer.simple(&branch.then[0]);
            }),
            Statement::If(ref branch) => self.branch(branch),
            Statement::Switch(ref switch) => self.switch(switch),
            Statement::Loop(ref repetition) => {
                self.repetition(repetition, self.declarations.counter_of(statement))
            }
            _ => self.line(|writer| writer.simple(statement)),
        }
    }

    fn simple(&mut self, statement: &Statement) {
        match *statement {
            Statement::Assign(target, value) => self.assignment(target, value),
            Statement::Effect(effect) => match self.code.operands(effect, Op::Store) {
                Some([place, value]) => self.assignment(place, value),
                None => _ = self.expression(effect, Want::Own),
            },
            Statement::Jump(Label::Next(_)) => _ = self.out.put("continue"),
            Statement::Jump(_) => _ = self.out.put("break"),
            Statement::Return(Some(value)) => {
                self.out.put("return ");
                self.expression(value, Want::Assignable(self.scalar_of(value)));
            }
            _ => _ = self.out.put("return"),
        }
        self.out.put(";");
    }

    /// A branch that only leaves.
    fn is_one_liner(&self, statement: &Statement) -> bool {
        let Statement::If(If {
            then, otherwise, ..
        }) = statement
        else {
            return false;
        };
        match then[..] {
            [Statement::Jump(_) | Statement::Return(None)] => otherwise.is_empty(),
            [Statement::Effect(effect)] => {
                otherwise.is_empty() && self.code.graph[effect].op == Op::Discard
            }
            _ => false,
        }
    }

    fn declare(&mut self, variable: NodeId) -> &mut Vec<u8> {
        let name = self.name_variable(variable);
        self.declare_as(variable, name)
    }

    fn declare_as(&mut self, variable: NodeId, name: String) -> &mut Vec<u8> {
        let node = &self.code.graph[variable];
        if node.is_precise {
            self.out.put("precise ");
        }
        let start = self.out.len();
        node.ty.write(&self.unit.names, self.out);
        // An array's lengths stand after its name.
        let lengths = self.out[start..]
            .iter()
            .position(|&byte| byte == b'[')
            .map(|at| self.out.split_off(start + at));
        self.out
            .put(" ")
            .put(&name)
            .put(lengths.unwrap_or_default());
        self.identifiers.insert(variable, name);
        self.out
    }

    fn condition(&mut self, opening: &str, condition: NodeId, hint: Option<&str>) -> &mut Vec<u8> {
        if let Some(hint) = hint {
            self.out.put("[").put(hint).put("] ");
        }
        self.out.put(opening);
        self.expression(condition, Want::Own)
    }

    fn branch(&mut self, mut branch: &If) {
        self.line(|writer| {
            _ = writer
                .condition("if (", branch.condition, branch.hint)
                .put(") {")
        });
        loop {
            self.block(&branch.then);
            match &branch.otherwise[..] {
                [] => break,
                [only @ Statement::If(next)]
                    if next.hint.is_none() && self.declarations.before(only).is_empty() =>
                {
                    self.line(|writer| {
                        _ = writer
                            .condition("} else if (", next.condition, None)
                            .put(") {")
                    });
                    branch = next;
                }
                otherwise => {
                    self.text_line("} else {");
                    break self.block(otherwise);
                }
            }
        }
        self.text_line("}");
    }

    fn switch(&mut self, switch: &Switch) {
        self.line(|writer| {
            _ = writer
                .condition("switch (", switch.value, switch.hint)
                .put(") {")
        });
        let want = Want::Assignable(self.scalar_of(switch.value));
        // Without a `default` the values of an empty case go nowhere anyway.
        let has_default = switch
            .cases
            .iter()
            .any(|case| case.is_default && !case.body.is_empty());
        for case in switch
            .cases
            .iter()
            .filter(|case| has_default || !case.body.is_empty())
        {
            let declares = case
                .body
                .iter()
                .any(|statement| !self.declarations.before(statement).is_empty());
            self.line(|writer| {
                for &value in case.values.iter().filter(|_| !case.is_default) {
                    writer.out.put("case ");
                    writer.expression(value, want).put(": ");
                }
                writer
                    .out
                    .put(if case.is_default { "default: " } else { "" })
                    .put(if declares { "{ " } else { "" })
                    .pop();
            });
            self.block(&case.body);
            if !matches!(
                case.body.last(),
                Some(Statement::Jump(_) | Statement::Return(_))
            ) {
                self.text_line("    break;");
            }
            if declares {
                self.text_line("}");
            }
        }
        self.text_line("}");
    }

    fn repetition(&mut self, repetition: &Loop, counter: Option<NodeId>) {
        let hint = repetition.forbids_unrolling.then_some("loop");
        let counter_name = counter.map(|counter| self.name_counter(counter));
        self.line(|writer| {
            writer.out.put(if hint.is_some() { "[loop] " } else { "" });
            match (repetition.test, repetition.step) {
                (Test::None, _) => writer.out.put("while (true) {"),
                (Test::After(_), _) => writer.out.put("do {"),
                (Test::Before(condition), None) => {
                    writer.condition("while (", condition, None).put(") {")
                }
                (Test::Before(condition), Some((stepped, step))) => {
                    writer.out.put("for (");
                    match (repetition.start, counter_name.clone()) {
                        (Some((counter, start)), Some(name)) => {
                            writer.declare_as(counter, name).put(" = ");
                            writer.assigned(counter, start);
                        }
                        (Some((counter, start)), None) => writer.assignment(counter, start),
                        (None, _) => {}
                    }
                    writer.condition("; ", condition, None).put("; ");
                    writer.assignment(stepped, step);
                    writer.out.put(") {")
                }
            };
        });
        self.block(&repetition.body);
        match repetition.test {
            Test::After(condition) => {
                self.line(|writer| _ = writer.condition("} while (", condition, None).put(");"))
            }
            _ => self.text_line("}"),
        }
        counter_name
            .into_iter()
            .for_each(|name| self.naming.release_counter(&name));
    }
}
