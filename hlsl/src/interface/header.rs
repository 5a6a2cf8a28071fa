//! What stands before a function's body, and the names by which the body reaches its parameters.

use super::data::Packing;
use super::functions::Parameter;
use super::nodes::NodePorts;
use super::{Data, Element, Unit};
use crate::names::{Scope, Symbol, camel_case};
use crate::types::Ty;
use dxil_base::{put, text::Put};
use rustc_hash::FxHashMap;

const LINE_WIDTH: usize = 100;

#[derive(Default)]
pub struct Header {
    pub(super) attributes: Vec<String>,
    /// The result type and the name.
    pub(super) start: String,
    pub(super) declarations: Vec<String>,
    pub(super) semantic: Option<String>,
    pub(super) namespaces: Vec<String>,
    /// The identifiers of its parameters and locals.
    pub scope: Scope,
    /// One for each argument of the LLVM function.
    pub parameters: Vec<Parameter>,
    /// The type of a result that LLVM returns too.
    pub result: Option<Ty>,
    /// The variables that gather its outputs.
    pub locals: Vec<(Symbol, Ty)>,
    /// The one of those that it returns.
    pub returned: Option<Symbol>,
    /// By signature: inputs, outputs and patch constants.
    pub elements: [Vec<Option<Element>>; 3],
    /// A geometry shader's streams, each with the local that is appended to it.
    pub streams: [Option<(Symbol, Symbol)>; 4],
    /// A mesh shader's indices.
    pub indices: Option<(Symbol, Ty)>,
    mesh_payload: Option<Symbol>,
    pub(super) mesh_payload_size: u32,
    pub node: NodePorts,
    pub(super) system_values: FxHashMap<&'static str, (Symbol, Ty)>,
}

impl Header {
    pub fn claim(&mut self, unit: &mut Unit, wanted: impl AsRef<[u8]>) -> Symbol {
        let name = self.scope.claim_inside(&unit.scope, wanted);
        unit.names.add(name)
    }

    /// Adds a parameter. `modifier` is empty or ends in a space.
    pub fn add_parameter(
        &mut self,
        unit: &mut Unit,
        modifier: &str,
        data: &Data,
        wanted: impl AsRef<[u8]>,
    ) -> Symbol {
        let name = self.claim(unit, wanted);
        self.declarations.push(
            modifier.to_owned() + &data.declaration(&unit.names[name], &unit.records, &unit.names),
        );
        name
    }

    /// The parameter that has a semantic, which is added if the signature does not list it.
    pub fn system_value(
        &mut self,
        unit: &mut Unit,
        semantic: &'static str,
        ty: Ty,
    ) -> (Symbol, Ty) {
        if !self.system_values.contains_key(semantic) {
            let name = self.claim(unit, camel_case(semantic.trim_start_matches("SV_")));
            self.declarations.push(format!(
                "{} {} : {semantic}",
                ty.text(&unit.names),
                &unit.names[name]
            ));
            self.system_values.insert(semantic, (name, ty));
        }
        self.system_values[semantic]
    }

    pub fn mesh_payload(&mut self, unit: &mut Unit, data: &Data) -> Symbol {
        let name = self
            .mesh_payload
            .unwrap_or_else(|| self.add_parameter(unit, "in payload ", data, "meshPayload"));
        *self.mesh_payload.insert(name)
    }

    /// A mesh shader takes its payload even if it never looks inside.
    pub fn declare_unread_payload(&mut self, unit: &mut Unit) {
        if self.mesh_payload.is_none() && self.mesh_payload_size > 0 {
            let members = unit.inferred_members(
                &Default::default(),
                self.mesh_payload_size,
                Packing::Tight,
                "member",
                false,
            );
            let data = Data::Record(unit.record(b"Payload", members));
            self.mesh_payload(unit, &data);
        }
    }

    pub fn write(&self, body: Option<&[u8]>, out: &mut Vec<u8>) {
        for namespace in &self.namespaces {
            put!(out, "namespace {namespace} {{\n");
        }
        for attribute in &self.attributes {
            put!(out, "[{attribute}]\n");
        }
        let length: usize = self
            .declarations
            .iter()
            .map(|declaration| declaration.len() + 2)
            .sum();
        let (first, separator) = if self.start.len() + length < LINE_WIDTH - 8 {
            ("", ", ")
        } else {
            ("\n    ", ",\n    ")
        };
        put!(
            out,
            "{}({first}{})",
            self.start,
            self.declarations.join(separator)
        );
        if let Some(semantic) = &self.semantic {
            put!(out, " : {semantic}");
        }
        match body {
            Some(body) => out
                .put(if first.is_empty() { " {\n" } else { "\n{\n" })
                .put(body)
                .put("}\n"),
            None => out.put(";\n"),
        };
        out.put("}\n".repeat(self.namespaces.len()));
    }
}
