//! The numbers by which operations name resources and signature elements.
//!
//! One added resource or element shifts the numbers of the others, so code is compared by what
//! its numbers stand for.

use super::{
    is_library,
    terms::{Terms, Token},
};
use crate::diff::{interface::ResourceIds, pairs::Pairs};
use dxil_shader::{
    Program,
    metadata::SignatureElement,
    ops::{OpCall, Opcode},
};
use rustc_hash::FxHashMap;

/// A list that operations index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Table {
    Resources { class: u64 },
    Inputs,
    Outputs,
    PatchConstants,
}

/// One shader's numbers, each with the token that it shares with its partner in the other.
#[derive(Default)]
pub(super) struct References(FxHashMap<(Table, u64), Token>);

impl References {
    /// Adds both shaders' resources.
    pub fn of_resources(resources: &[ResourceIds], terms: &mut Terms<'_>) -> [Self; 2] {
        let mut both = <[Self; 2]>::default();
        for pair in resources {
            let token = terms.unique();
            for (references, ids) in both.iter_mut().zip(pair) {
                if let Some((class, id)) = ids {
                    let class = class.0.into();
                    let key = (Table::Resources { class }, u64::from(*id));
                    references.0.insert(key, token);
                }
            }
        }
        both
    }

    /// Adds the signatures of two shaders. A library has many, and its numbers stay as they are.
    pub fn add_signatures(both: &mut [Self; 2], programs: [&Program; 2], terms: &mut Terms<'_>) {
        let [Some(old), Some(new)] = programs.map(elements) else {
            return;
        };
        let pairs = Pairs::of([&old, &new])
            .by(|it| {
                let (name, element) = (it.name.to_ascii_uppercase(), it.element);
                let stream = element.properties.stream;
                Some((it.table, name, element.first_index(), stream))
            })
            .by(|it| Some((it.table, it.element.start_row, it.element.start_column)));
        for pair in pairs.finish() {
            let token = terms.unique();
            for (references, it) in both.iter_mut().zip(pair) {
                if let Some(it) = it {
                    references.0.insert((it.table, it.element.id.into()), token);
                }
            }
        }
    }

    /// The position of the argument by which a call names something, and that thing's token.
    #[inline]
    pub fn resolve(&self, call: &OpCall<'_>) -> Option<(usize, Token)> {
        let (table, position) = match call.opcode {
            Opcode::CREATE_HANDLE => {
                let class = call.integer(1)?;
                (Table::Resources { class }, 2)
            }
            Opcode::LOAD_INPUT
            | Opcode::EVAL_SNAPPED
            | Opcode::EVAL_SAMPLE_INDEX
            | Opcode::EVAL_CENTROID
            | Opcode::ATTRIBUTE_AT_VERTEX => (Table::Inputs, 1),
            Opcode::STORE_OUTPUT
            | Opcode::STORE_VERTEX_OUTPUT
            | Opcode::LOAD_OUTPUT_CONTROL_POINT => (Table::Outputs, 1),
            Opcode::LOAD_PATCH_CONSTANT
            | Opcode::STORE_PATCH_CONSTANT
            | Opcode::STORE_PRIMITIVE_OUTPUT => (Table::PatchConstants, 1),
            _ => return None,
        };
        Some((position, *self.0.get(&(table, call.integer(position)?))?))
    }
}

struct Element<'a> {
    table: Table,
    name: &'a [u8],
    element: &'a SignatureElement,
}

/// Every element of the only entry point.
fn elements(program: &Program) -> Option<Vec<Element<'_>>> {
    let entry = program.main_entry_point().ok();
    let signatures = &entry.filter(|_| !is_library(program))?.signatures;
    let tables = [
        (Table::Inputs, &signatures.inputs),
        (Table::Outputs, &signatures.outputs),
        (Table::PatchConstants, &signatures.patch_constants),
    ];
    let all = tables.into_iter().flat_map(|(table, elements)| {
        elements.iter().map(move |element| Element {
            table,
            name: &program.module()[element.name],
            element,
        })
    });
    Some(all.collect())
}
