//! From a graph in SSA form to nested statements with variables.
//!
//! `schedule` orders each block and folds expressions, `coalesce` gives a phi and its operands one
//! variable, and `tree` follows the structure of the control flow. `tidy` then finds the forms that
//! a person would have written, and `jumps` turns what is left into `break`, `continue` and flags.

mod branches;
mod coalesce;
mod code;
mod copies;
mod counted;
mod jumps;
mod loops;
mod returns;
mod schedule;
mod scopes;
mod statement;
mod tree;

pub use code::Code;
pub use statement::{If, Label, Loop, Statement, Switch, Test};

use crate::lift::Function;
use dxil_bitcode::analysis::Structure;

pub fn arrange(function: Function, structure: &Structure) -> (Code, Vec<Statement>) {
    let Function {
        graph,
        exits,
        case_values,
    } = function;
    let mut code = Code::new(graph);
    let blocks = schedule::blocks(&mut code, structure);
    coalesce::run(&mut code, &blocks, structure);
    let statements = tree::Builder {
        code: &mut code,
        blocks: &blocks,
        exits: &exits,
        case_values: &case_values,
        structure,
    }
    .root();
    // The flags of the first round allow more tidying, which can make a jump go further again.
    let statements = (0..2).fold(statements, |statements, _| {
        let tidied = code.tidy(statements);
        jumps::lower(&mut code, tidied)
    });
    let statements = code.with_early_returns(statements);
    (code, statements)
}

impl Code {
    /// Simplifies statements from the inside out. Doing so again changes little.
    fn tidy(&mut self, statements: Vec<Statement>) -> Vec<Statement> {
        let mut out = Vec::with_capacity(statements.len());
        for mut statement in statements {
            for sequence in statement.sequences_mut() {
                *sequence = self.tidy(std::mem::take(sequence));
            }
            match statement {
                Statement::If(branch) => self.push_if(branch, &mut out),
                Statement::Loop(repetition) => self.push_loop(*repetition, &mut out),
                Statement::Scope(label, body) => self.push_scope(label, body, &mut out),
                other => out.push(other),
            }
            if !statement::completes(&out) {
                break;
            }
        }
        out
    }
}
