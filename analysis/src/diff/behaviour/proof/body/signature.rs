//! Inputs and outputs. Each component of an output is a channel.

use super::super::algebra::{Operands, Place, Symbol, Term, Ty};
use super::super::{Attempt, MALFORMED, Obstacle};
use super::{Evaluator, SHARED, operation::plain};
use crate::diff::pairing;
use dxil_container::ShaderKind;
use dxil_shader::metadata::{EntryPoint, SignatureElement};
use dxil_shader::ops::{ElementAccess, OpCall, Opcode};
use dxil_shader::semantics::SignatureKind;
use dxil_shader::unmangled;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Direct3D's bounds on one element.
const MOST_ROWS: u32 = 32;
const MOST_COLUMNS: u8 = 4;

#[derive(Default)]
pub(super) struct Elements {
    by_position: FxHashMap<(SignatureKind, usize), Element>,
    /// Each output that has channels, in the order of the pairs.
    written: Vec<(Term, Range<usize>)>,
}

#[derive(Clone, Copy)]
struct Element {
    name: Term,
    rows: u32,
    columns: u32,
    first_channel: Option<usize>,
}

impl Evaluator<'_, '_> {
    pub(super) fn declare_elements(&mut self) -> Attempt<()> {
        let (program, side) = (self.vocabulary.program, self.vocabulary.side);
        let Some(entry) = program.entry_of(self.plan.function) else {
            return Ok(());
        };
        if entry.signatures.iter().next().is_none() {
            return Ok(());
        }
        let stage = entry
            .properties
            .kind
            .or(program.shader_model().ok().map(|model| model.0));
        let mut entries = [(program, entry); 2];
        entries[1 - side] = self
            .counterpart(entry)
            .ok_or(Obstacle("only one side has an entry point"))?;
        for (number, pair) in (0..).zip(pairing::elements(entries)) {
            let Some(position) = pair.positions[side] else {
                continue;
            };
            let declared = entry
                .signatures
                .of(pair.signature)
                .get(position)
                .ok_or(MALFORMED)?;
            if declared.rows > MOST_ROWS || declared.columns > MOST_COLUMNS {
                return Err(MALFORMED);
            }
            let mut element = Element {
                name: self.name_element(number, declared),
                rows: declared.rows,
                columns: declared.columns.into(),
                first_channel: None,
            };
            let is_written = match pair.signature {
                SignatureKind::Output => stage != Some(ShaderKind::MESH),
                SignatureKind::PatchConstant => stage == Some(ShaderKind::HULL),
                _ => false,
            };
            if is_written {
                let (first, count) = (self.state.len(), (element.rows * element.columns) as usize);
                self.terms.spend(count);
                self.state.resize(first + count, Term::NOTHING);
                element.first_channel = Some(first);
                self.signatures
                    .written
                    .push((element.name, first..first + count));
            }
            self.signatures
                .by_position
                .insert((pair.signature, position), element);
            if self.terms.is_exhausted() {
                return Err(super::super::TOO_LONG);
            }
        }
        Ok(())
    }

    /// The other side's entry point.
    fn counterpart<'p>(
        &mut self,
        entry: &EntryPoint,
    ) -> Option<(&'p dxil_shader::Program, &'p EntryPoint)>
    where
        Self: 'p,
    {
        let other = self.vocabulary.comparison.programs[1 - self.vocabulary.side];
        let is_library = other.shader_model().ok()?.0 == ShaderKind::LIBRARY;
        let name = unmangled(&self.plan.module[entry.name]);
        self.terms.spend(other.entry_points().ok()?.len() / 8);
        let mut candidates = other.shaders().ok()?.map(|(_, candidate)| candidate);
        let found = candidates
            .find(|candidate| !is_library || unmangled(&other.module()[candidate.name]) == name);
        Some((other, found?))
    }

    /// With all that decides which values the pipeline gives it, or what it makes of them.
    fn name_element(&mut self, pair: u32, element: &SignatureElement) -> Term {
        let facts = [
            element.kind.0,
            element.component_type.0,
            element.interpolation.0,
            element.properties.stream,
        ];
        let facts = facts
            .into_iter()
            .chain(element.indices.iter().copied().skip(1));
        let mut facts: Operands = facts.map(|fact| self.terms.word(fact.into())).collect();
        if element.kind != dxil_container::SemanticKind::ARBITRARY {
            facts.push(self.terms.word(element.first_index().into()));
        }
        self.terms.symbol(Symbol::Element, pair, &facts)
    }

    /// What has been written to the outputs so far.
    pub(super) fn outputs(&mut self) -> Term {
        let mut parts = Vec::new();
        for (name, channels) in &self.signatures.written {
            parts.push(*name);
            parts.extend_from_slice(&self.state[channels.clone()]);
        }
        self.terms.tuple(&parts)
    }

    pub(super) fn access_element(
        &mut self,
        call: OpCall<'_>,
        access: ElementAccess<'_>,
        ty: Ty,
    ) -> Attempt<Term> {
        let position = access.id.as_u32().ok_or(MALFORMED)? as usize;
        let element = self
            .signatures
            .by_position
            .get(&(access.signature, position));
        let element = *element.ok_or(Obstacle("a signature is used outside its entry point"))?;
        let Some(stored) = access.stored else {
            let mut operands = self.all_values(&call.arguments[1..])?;
            operands[access.id.position() - 1] = element.name;
            if call.opcode == Opcode::LOAD_PATCH_CONSTANT && element.first_channel.is_some() {
                operands.push(self.outputs());
            }
            return Ok(self.terms.opaque(plain(call.opcode), ty, &operands));
        };

        let (row, value) = (self.value(access.row.value())?, self.value(stored.value())?);
        let column = access
            .column
            .as_u32()
            .filter(|&column| column < element.columns);
        let column = column.ok_or(MALFORMED)?;
        let Some(first_channel) = element.first_channel else {
            let vertex = self.value(access.vertex.ok_or(MALFORMED)?.value())?;
            return Ok(self.store_to_mesh(element, [vertex, row], column, value));
        };
        if self.terms.ty(row) != Ty::WORD {
            return Err(MALFORMED);
        }
        for candidate in 0..element.rows {
            let number = self.terms.word(candidate.into());
            let is_written = self.terms.equal(row, number);
            let channel = first_channel + (candidate * element.columns + column) as usize;
            self.state[channel] = self.terms.choose(is_written, value, self.state[channel]);
        }
        Ok(self.terms.tuple(&[element.name, row, value]))
    }

    /// A mesh's outputs are memory that the whole group writes.
    fn store_to_mesh(
        &mut self,
        element: Element,
        vertex_and_row: [Term; 2],
        column: u32,
        value: Term,
    ) -> Term {
        let place = Place {
            object: self.terms.symbol(Symbol::Variable, 0, &[element.name]),
            element: self.terms.tuple(&vertex_and_row),
            offset: self.terms.word(column.into()),
            size: 1,
        };
        self.state[SHARED] = self.terms.write(self.state[SHARED], place, value);
        self.state[SHARED]
    }

    /// Emitting a vertex hands on the outputs, and leaves them undefined.
    pub(super) fn emit(&mut self, call: OpCall<'_>, ty: Ty) -> Attempt<Term> {
        let mut handed_on = Term::NOTHING;
        if call.opcode != Opcode::CUT_STREAM {
            handed_on = self.outputs();
            for (_, channels) in &self.signatures.written {
                self.state[channels.clone()].fill(Term::NOTHING);
            }
        }
        let what = self.terms.node(plain(call.opcode), Ty::None, &[handed_on]);
        self.effect(what, &call.arguments[1..], ty, Term::NOTHING)
    }
}
