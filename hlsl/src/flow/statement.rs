//! Statements, and questions about them.

use crate::graph::NodeId;
use smallvec::{SmallVec, smallvec};

/// Where a jump goes. Each holds the number of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    /// The end of the scope that this block follows.
    Scope(usize),
    /// The end of the loop that this block heads.
    Loop(usize),
    /// The next iteration of that loop.
    Next(usize),
    /// The end of the switch that ends this block.
    Switch(usize),
}

#[derive(Clone, Debug)]
pub enum Statement {
    /// A variable that starts with no value.
    Declare(NodeId),
    /// A variable and an expression.
    Assign(NodeId, NodeId),
    /// An expression that is there for what it does.
    Effect(NodeId),
    If(If),
    Switch(Switch),
    Loop(Box<Loop>),
    Scope(Label, Vec<Statement>),
    Jump(Label),
    Return(Option<NodeId>),
}

#[derive(Clone, Debug)]
pub struct If {
    pub condition: NodeId,
    pub then: Vec<Statement>,
    pub otherwise: Vec<Statement>,
    pub hint: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub label: Label,
    pub value: NodeId,
    pub cases: Vec<Case>,
    pub hint: Option<&'static str>,
}

/// It does not run on into the next.
#[derive(Clone, Debug)]
pub struct Case {
    pub values: Vec<NodeId>,
    pub is_default: bool,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    None,
    Before(NodeId),
    After(NodeId),
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub header: usize,
    /// The variable and value of a `for`'s first clause, and of its third.
    pub start: Option<(NodeId, NodeId)>,
    pub step: Option<(NodeId, NodeId)>,
    pub test: Test,
    pub body: Vec<Statement>,
    pub forbids_unrolling: bool,
}

impl If {
    pub fn new(condition: NodeId, then: Vec<Statement>) -> Self {
        Self {
            condition,
            then,
            otherwise: Vec::new(),
            hint: None,
        }
    }
}

impl Statement {
    pub fn sequences(&self) -> SmallVec<[&[Statement]; 2]> {
        match self {
            Self::If(branch) => smallvec![&branch.then[..], &branch.otherwise[..]],
            Self::Switch(switch) => switch.cases.iter().map(|case| &case.body[..]).collect(),
            Self::Loop(repetition) => smallvec![&repetition.body[..]],
            Self::Scope(_, body) => smallvec![&body[..]],
            _ => SmallVec::new(),
        }
    }

    pub fn sequences_mut(&mut self) -> SmallVec<[&mut Vec<Statement>; 2]> {
        match self {
            Self::If(branch) => smallvec![&mut branch.then, &mut branch.otherwise],
            Self::Switch(switch) => switch.cases.iter_mut().map(|case| &mut case.body).collect(),
            Self::Loop(repetition) => smallvec![&mut repetition.body],
            Self::Scope(_, body) => smallvec![body],
            _ => SmallVec::new(),
        }
    }

    /// The expressions that it evaluates itself, outside its sequences.
    pub fn expressions(&self) -> SmallVec<[NodeId; 3]> {
        match self {
            Self::Assign(_, value) | Self::Effect(value) | Self::Return(Some(value)) => {
                smallvec![*value]
            }
            Self::If(If {
                condition: value, ..
            })
            | Self::Switch(Switch { value, .. }) => smallvec![*value],
            Self::Loop(repetition) => {
                let clauses = [repetition.start, repetition.step]
                    .into_iter()
                    .flatten()
                    .map(|(_, value)| value);
                match repetition.test {
                    Test::Before(condition) | Test::After(condition) => {
                        clauses.chain([condition]).collect()
                    }
                    Test::None => clauses.collect(),
                }
            }
            _ => SmallVec::new(),
        }
    }

    /// The variables that it assigns itself.
    pub fn targets(&self) -> SmallVec<[NodeId; 2]> {
        match self {
            Self::Assign(target, _) => smallvec![*target],
            Self::Loop(repetition) => [repetition.start, repetition.step]
                .into_iter()
                .flatten()
                .map(|(target, _)| target)
                .collect(),
            _ => SmallVec::new(),
        }
    }

    /// What `break` means inside it.
    pub fn break_label(&self) -> Option<Label> {
        match self {
            Self::Loop(repetition) => Some(Label::Loop(repetition.header)),
            Self::Switch(switch) => Some(switch.label),
            _ => None,
        }
    }

    pub fn jumps_to(&self, label: Label) -> bool {
        jump_count(std::slice::from_ref(self), label) > 0
    }
}

/// How many of these statements, and of all inside them, pass a test.
pub fn count(statements: &[Statement], test: &mut impl FnMut(&Statement) -> bool) -> usize {
    let mut total = 0;
    for statement in statements {
        total += usize::from(test(statement));
        for sequence in statement.sequences() {
            total += count(sequence, test);
        }
    }
    total
}

pub fn size(statements: &[Statement]) -> usize {
    count(statements, &mut |_| true)
}

pub fn jump_count(statements: &[Statement], label: Label) -> usize {
    count(
        statements,
        &mut |statement| matches!(statement, Statement::Jump(target) if *target == label),
    )
}

pub fn depth(statements: &[Statement]) -> usize {
    let inside = |statement: &Statement| {
        statement
            .sequences()
            .into_iter()
            .map(|sequence| 1 + depth(sequence))
            .max()
    };
    statements.iter().filter_map(inside).max().unwrap_or(0)
}

/// Whether control may run off the end.
pub fn completes(statements: &[Statement]) -> bool {
    match statements.last() {
        Some(Statement::Jump(_) | Statement::Return(_)) => false,
        Some(Statement::If(branch)) => completes(&branch.otherwise) || completes(&branch.then),
        _ => true,
    }
}
