//! The names of inputs, outputs and system values.

use super::Scope;
use super::names::{Name, put_name};
use crate::ops::{ElementAccess, OpCall, Opcode};
use crate::semantics::SignatureKind;
use dxil_base::text::Put;
use dxil_bitcode::ir::Value;

/// What stands before the semantic.
fn prefix(opcode: Opcode, signature: SignatureKind) -> &'static str {
    match (opcode, signature) {
        (Opcode::STORE_VERTEX_OUTPUT, _) => "vertices",
        (Opcode::STORE_PRIMITIVE_OUTPUT, _) => "primitives",
        (_, SignatureKind::Input) => "in",
        (_, SignatureKind::Output) => "out",
        (_, SignatureKind::PatchConstant) => "patch",
    }
}

impl Scope<'_> {
    /// The element or system value that an operation reads.
    pub(super) fn input_name(self, call: &OpCall) -> Option<Name> {
        let Some(name) = call.opcode.system_value() else {
            let load = call
                .element_access()
                .filter(|access| access.stored.is_none())?;
            return self.element_name(call.opcode, &load);
        };
        Some(match call.component() {
            Some(component) => self.column_name(name.into(), component.value(), 3),
            None => Name::whole(name.into()),
        })
    }

    /// The element that an operation writes, and the value.
    pub(super) fn output(self, call: &OpCall) -> Option<(Name, Value)> {
        let access = call.element_access()?;
        let stored = access.stored?.value();
        Some((self.element_name(call.opcode, &access)?, stored))
    }

    /// The semantic of a high-level entry point's parameter.
    pub(super) fn parameter_name(self, position: u32) -> Option<Name> {
        let annotations = self.all.program.type_annotations().ok()?;
        let parameters = &annotations.of_function(self.printer.id())?.parameters;
        let semantic = &self.module[parameters.get(position as usize)?.field.semantic];
        let mut name = Vec::new();
        put_name(semantic, &mut name);
        (!name.is_empty()).then(|| Name::whole(name))
    }

    fn element_name(self, opcode: Opcode, access: &ElementAccess) -> Option<Name> {
        let element = self.all.program.element(self.printer.id(), access)?;
        let mut path = Vec::from(prefix(opcode, access.signature));
        if let Some(vertex) = access.vertex.and_then(|vertex| vertex.defined()) {
            self.put_index(&self.whole(vertex), &mut path);
        }
        put_name(&self.module[element.name], path.put("."));
        let row = self.whole(access.row.value());
        let fixed = row.fixed().and_then(|it| element.indices.get(it as usize));
        match fixed.copied().unwrap_or(element.first_index()) {
            0 if element.rows == 1 || fixed.is_none() => {}
            index => _ = path.put_int(index),
        }
        if fixed.is_none() {
            self.put_index(&row, &mut path);
        }
        Some(self.column_name(path, access.column.value(), element.columns.into()))
    }

    /// A component of a vector, by an index that may be no constant.
    pub(super) fn column_name(self, mut path: Vec<u8>, column: Value, length: u32) -> Name {
        let column = self.whole(column);
        if let Some(column) = column.fixed() {
            return Name::component(path, column as u32, length);
        }
        self.put_index(&column, &mut path);
        Name::whole(path)
    }
}
