//! Random programs, each beside a slightly different one: whatever is proved must also run alike.

use crate::frame::{results, shader};
use crate::{config, given, is_proved};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

/// Reads the choices that make a program. Changing one changes little of the rest.
struct Writer<'a> {
    choices: std::slice::Iter<'a, u8>,
    text: String,
    count: usize,
    block: String,
}

/// What the program's three variables hold.
type Variables = [String; 3];

impl Writer<'_> {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[usize::from(*self.choices.next().unwrap_or(&0)) % options.len()].clone()
    }

    fn name(&mut self) -> String {
        self.count += 1;
        format!("v{}", self.count)
    }

    fn line(&mut self, line: String) {
        self.text.extend([&line, "\n"]);
    }

    fn define(&mut self, instruction: String) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn start(&mut self, block: &str) {
        self.line(format!("{block}:"));
        self.block = block.into();
    }

    fn operand(&mut self, variables: &Variables) -> String {
        let [a, b, c] = variables.each_ref().map(String::as_str);
        self.pick(&[a, b, c, a, b, "%few", "0", "1", "2", "3", "-1"])
            .into()
    }

    fn condition(&mut self, variables: &Variables) -> String {
        let predicate = self.pick(&["eq", "ne", "ult", "uge", "sgt", "sle"]);
        let (left, right) = (self.operand(variables), self.operand(variables));
        self.define(format!("icmp {predicate} i32 {left}, {right}"))
    }

    fn statement(&mut self, variables: &mut Variables, depth: u32) {
        let (kind, target) = (
            self.pick(&[0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 7, 8]),
            self.pick(&[0, 1, 2]),
        );
        let (left, right) = (self.operand(variables), self.operand(variables));
        let (buffer, offset) = (self.pick(&["%data", "%data", "%other"]), self.pick(&[0, 4]));
        let operator = self.pick(&["add", "sub", "mul", "and", "or", "xor"]);
        let condition = self.condition(variables);
        variables[target] = match kind {
            1 => self.define(format!("select i1 {condition}, i32 {left}, i32 {right}")),
            2 => self.define(format!("get {buffer}, %id, {offset}")),
            3 => return self.line(format!("put {buffer}, %id, {offset}, {left}")),
            4 | 5 => {
                let index = self.define(format!("and i32 {left}, 1"));
                let address = self.define(format!(
                    "getelementptr [4 x i32], [4 x i32]* %array, i32 0, i32 {index}"
                ));
                if kind == 4 {
                    return self.line(format!("store i32 {right}, i32* {address}"));
                }
                self.define(format!("load i32, i32* {address}"))
            }
            6 => self.define(format!(
                "call i32 @dx.op.waveActiveOp.i32(i32 119, i32 {left}, i8 0, i8 1)"
            )),
            7 if depth > 0 => return self.branch(&condition, variables, depth - 1),
            8 if depth > 0 => return self.repeat(variables, depth - 1),
            _ => self.define(format!("{operator} i32 {left}, {right}")),
        };
    }

    fn join(&mut self, arms: [(Variables, String); 2]) -> Variables {
        let [(first, from_first), (second, from_second)] = arms;
        [0, 1, 2].map(|at| {
            self.define(format!(
                "phi i32 [ {}, %{from_first} ], [ {}, %{from_second} ]",
                first[at], second[at]
            ))
        })
    }

    fn branch(&mut self, condition: &str, variables: &mut Variables, depth: u32) {
        let [yes, no, end] = [(); 3].map(|()| self.name());
        self.line(format!("br i1 {condition}, label %{yes}, label %{no}"));
        let arms = [yes, no].map(|arm| {
            let mut own = variables.clone();
            self.start(&arm);
            self.statement(&mut own, depth);
            self.line(format!("br label %{end}"));
            (own, self.block.clone())
        });
        self.start(&end);
        *variables = self.join(arms);
    }

    /// A loop of a few iterations, with a second exit in its middle.
    fn repeat(&mut self, variables: &mut Variables, depth: u32) {
        let [header, rest, latch, end] = [(); 4].map(|()| self.name());
        let (before, bound) = (self.block.clone(), self.pick(&["%few", "1", "2"]));
        self.line(format!("br label %{header}"));
        self.start(&header);
        let counter = self.define(format!(
            "phi i32 [ 0, %{before} ], [ %{latch}.counter, %{latch} ]"
        ));
        for (at, variable) in variables.iter_mut().enumerate() {
            *variable = self.define(format!(
                "phi i32 [ {variable}, %{before} ], [ %{latch}.{at}, %{latch} ]"
            ));
        }
        self.statement(variables, depth);
        let leaves = self.condition(variables);
        self.line(format!("br i1 {leaves}, label %{end}, label %{rest}"));
        let early = (variables.clone(), self.block.clone());
        self.start(&rest);
        self.statement(variables, depth);
        self.line(format!("br label %{latch}"));
        self.start(&latch);
        for (at, variable) in variables.iter().enumerate() {
            self.line(format!("%{latch}.{at} = add i32 {variable}, 0"));
        }
        self.line(format!("%{latch}.counter = add i32 {counter}, 1"));
        let more = self.define(format!("icmp ult i32 {counter}, {bound}"));
        self.line(format!("br i1 {more}, label %{header}, label %{end}"));
        self.start(&end);
        *variables = self.join([early, (variables.clone(), latch)]);
    }
}

/// A top-level statement for each list of choices.
fn program(statements: &[Vec<u8>]) -> String {
    let mut writer = Writer {
        choices: [].iter(),
        text: String::new(),
        count: 0,
        block: "entry".into(),
    };
    for index in 0..2 {
        let address = writer.define(format!(
            "getelementptr [4 x i32], [4 x i32]* %array, i32 0, i32 {index}"
        ));
        writer.line(format!("store i32 {index}, i32* {address}"));
    }
    let mut variables = ["%a", "%b", "%c"].map(String::from);
    for choices in statements {
        writer.choices = choices.iter();
        writer.statement(&mut variables, 2);
    }
    format!(
        "{}%r = xor i32 {}, {}",
        writer.text, variables[0], variables[1]
    )
}

#[test]
fn programs_that_are_proved_equivalent_run_alike() {
    const PAIRS: usize = 400;
    let statements = proptest::collection::vec(proptest::collection::vec(any::<u8>(), 64), 4);
    let case = (
        statements,
        0..3usize,
        0..32usize,
        any::<Option<u8>>(),
        [given(), given()],
    );
    let mut runner = TestRunner::new(config(1));
    let mut proved = 0;
    for _ in 0..PAIRS {
        let (mut statements, at, choice, replacement, inputs) =
            case.new_tree(&mut runner).unwrap().current();
        let old = program(&statements);
        match replacement {
            Some(replacement) => statements[at][choice] = replacement,
            None => statements.swap(at, at + 1),
        }
        let new = program(&statements);
        let files = [shader(&old), shader(&new)];
        if old != new && is_proved(&files[0], &files[1]) {
            proved += 1;
            for input in &inputs {
                assert_eq!(
                    results(&files[0], input),
                    results(&files[1], input),
                    "{old}\n\n{new}"
                );
            }
        }
    }
    assert!(
        (PAIRS / 5..PAIRS * 4 / 5).contains(&proved),
        "{proved} were proved"
    );
}
