//! The inputs and outputs of a vertex or pixel.

use dxil_base::{Result, bail, error, text::printable};
use dxil_container::{ComponentType, SemanticKind};
use dxil_shader::metadata::SignatureElement;
use dxil_shader::ops::{Call, Opcode, calls};
use dxil_shader::semantics::SignatureKind;
use smallvec::smallvec;

use super::operation::{selector, unexpected};
use super::wave::{ACROSS, DOWN};
use super::{Components, Lowering};
use crate::arithmetic::{Denormals, FloatOperator as F, Function, Operator, Scalar};
use crate::code::{Action, Component, Element, InputRow};
use crate::resource::Semantic;

/// What has rows among the inputs or outputs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rows {
    Input(u32),
    Output(u32),
    SystemValue(Opcode),
}

impl Lowering<'_> {
    pub(super) fn element_access(&mut self, call: Call<'_>) -> Result<Components> {
        let Some(access) = call.element_access() else {
            return unexpected(call);
        };
        let (id, column) = (selector(access.id)?, selector(access.column)?);
        let declared = self.entry.signatures.of(access.signature).get(id as usize);
        let Some(declared) = declared.filter(|_| column < 4) else {
            bail!("the signature has no column {column} of an element {id}");
        };
        let is_input = access.signature == SignatureKind::Input;
        let rows = declared.row_indices(declared.kind).len();
        let key = match is_input {
            true => Rows::Input(id),
            false => Rows::Output(id),
        };
        let ty = access.stored.map_or(call.ty, |value| self.type_of(value));
        let element = Element {
            first_row: self.first_row(key, declared)?,
            rows: rows as u32,
            column: column as u8,
            scalar: self.scalar_of(ty)?,
            is_signed: [ComponentType::I16, ComponentType::I32].contains(&declared.component_type),
        };
        let row = self.single(access.row)?;
        if !is_input {
            let value = access.stored.ok_or_else(|| error!("an output is read"))?;
            let value = self.single(value)?;
            self.emit(Action::Output(element), &[row, value], &[]);
            return Ok(Components::new());
        }

        self.charge(rows)?;
        let only_row = self.known(row);
        let inputs = self.code.inputs[element.first_row as usize..].iter_mut();
        for (position, input) in (0..rows as u64).zip(inputs) {
            input.is_read |= only_row.is_none_or(|only| only == position);
        }
        // With one sample to a pixel, its centroid and its sample are its centre.
        let at_centre = self.input(element, None, row);
        Ok(smallvec![match call {
            Call::EvalSnapped(snapped) => self.snapped(snapped, element, row, at_centre)?,
            _ => at_centre,
        }])
    }

    fn input(&mut self, element: Element, position: Option<u8>, row: Component) -> Component {
        self.produce(Action::Input { element, position }, &[row], element.scalar)
    }

    fn first_row(&mut self, key: Rows, element: &SignatureElement) -> Result<u32> {
        if let Some(&known) = self.first_rows.get(&key) {
            return Ok(known);
        }
        let (name, indices) = (
            &self.module[element.name],
            element.row_indices(element.kind),
        );
        self.charge(indices.len().saturating_mul(name.len() + 1))?;
        let name = printable(name);
        let semantics = indices.iter().map(|&index| Semantic::new(&name, index));
        let first = if let Rows::Output(_) = key {
            self.code.outputs.extend(semantics);
            self.code.outputs.len() - indices.len()
        } else {
            self.code.inputs.extend(semantics.map(|semantic| InputRow {
                semantic,
                is_read: false,
                default: (element.kind != SemanticKind::ARBITRARY).then_some(0.0),
            }));
            self.code.inputs.len() - indices.len()
        };
        self.first_rows.insert(key, first as u32);
        Ok(first as u32)
    }

    /// An input away from the pixel's centre, on the plane through three pixels of its quad.
    fn snapped(
        &mut self,
        call: calls::EvalSnapped<'_>,
        element: Element,
        row: Component,
        at_centre: Component,
    ) -> Result<Component> {
        let ty = element.scalar;
        let [add, subtract, multiply] = [F::Add, F::Sub, F::Mul].map(|op| Function::float(op, ty));
        let sixteenth = self.constant(ty.round(1.0 / 16.0, Denormals::Preserve));
        let mut value = at_centre;
        for (offset, axis) in call.offsets().zip([ACROSS, DOWN]) {
            // The low four bits are a signed number of sixteenths.
            let field = [self.constant(4), Component::ZERO, self.single(offset)?];
            let operator = crate::arithmetic::IntegerOperator::SignedField;
            let offset = self.integer(operator, Scalar::I32, &field);
            let to_float = Function::new(Operator::FromSigned, Scalar::I32, ty);
            let offset = self.compute(to_float, &[offset]);
            let distance = self.compute(multiply, &[offset, sixteenth]);

            let ends = [axis, 0].map(|position| self.input(element, Some(position), row));
            let slope = self.compute(subtract, &ends);
            let change = self.compute(multiply, &[slope, distance]);
            value = self.compute(add, &[value, change]);
        }
        Ok(value)
    }

    /// A system value that has an operation and no element, and is given as an input is.
    pub(super) fn given_value(&mut self, opcode: Opcode) -> Result<Component> {
        let Some(name) = opcode.system_value() else {
            bail!("{opcode} cannot be run");
        };
        let covers = [Opcode::COVERAGE, Opcode::INNER_COVERAGE].contains(&opcode);
        let entry = self.first_rows.entry(Rows::SystemValue(opcode));
        let first_row = *entry.or_insert_with(|| {
            self.code.inputs.push(InputRow {
                semantic: Semantic::new(name, 0),
                is_read: true,
                default: Some(if covers { 1.0 } else { 0.0 }),
            });
            self.code.inputs.len() as u32 - 1
        });
        let element = Element {
            first_row,
            rows: 1,
            column: 0,
            scalar: Scalar::I32,
            is_signed: false,
        };
        Ok(self.input(element, None, Component::ZERO))
    }
}
