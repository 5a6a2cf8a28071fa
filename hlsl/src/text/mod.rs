//! Writes statements as text.

mod declarations;
mod expressions;
mod lines;
mod literals;
mod naming;
mod operators;
mod statements;

pub use literals::{Suffix, write_literal};

use crate::flow::{Code, Statement};
use crate::graph::NodeId;
use crate::interface::Unit;
use crate::names::Scope;
use rustc_hash::FxHashMap;

struct Writer<'w, 'a> {
    unit: &'w mut Unit<'a>,
    scope: &'w mut Scope,
    code: &'w Code,
    declarations: declarations::Declarations,
    naming: naming::Naming,
    identifiers: FxHashMap<NodeId, String>,
    depth: usize,
    out: &'w mut Vec<u8>,
}

/// Appends the statements of a function. `scope` has the names of its parameters.
pub fn write_body(
    unit: &mut Unit,
    scope: &mut Scope,
    code: &Code,
    statements: &[Statement],
    out: &mut Vec<u8>,
) {
    let declarations = declarations::Declarations::new(code, statements);
    let naming = naming::Naming::new(code, &unit.names, statements);
    Writer {
        unit,
        scope,
        code,
        declarations,
        naming,
        identifiers: FxHashMap::default(),
        depth: 0,
        out,
    }
    .block(statements);
}
