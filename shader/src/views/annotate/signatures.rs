//! The names of inputs, outputs and system values.

use super::Scope;
use super::names::{Name, put_name};
use crate::Program;
use crate::metadata::{EntryPoint, SignatureElement, Signatures};
use crate::ops::{OpCall, Opcode};
use dxil_base::text::Put;
use dxil_bitcode::ir::{GlobalId, Value};
use rustc_hash::FxHashMap;

/// The entry point of each function that is one, or computes one's patch constants.
pub(super) fn entries(program: &Program) -> FxHashMap<GlobalId, &EntryPoint> {
    let mut entries = FxHashMap::default();
    for entry in program.entry_points().into_iter().flatten() {
        let hull = entry.properties.hull.as_ref();
        let functions = [
            entry.function,
            hull.and_then(|it| it.patch_constant_function),
        ];
        entries.extend(functions.into_iter().flatten().map(|id| (id, entry)));
    }
    entries
}

/// How an operation that takes an element, a row and a column uses them.
struct Use {
    /// What stands before the semantic.
    prefix: &'static str,
    elements: fn(&Signatures) -> &Vec<SignatureElement>,
    /// The position of the argument that selects a vertex or primitive.
    selector: Option<usize>,
    is_store: bool,
}

/// The position of the value that a store writes.
const STORED: usize = 4;

fn use_of(opcode: Opcode) -> Option<Use> {
    type Elements = fn(&Signatures) -> &Vec<SignatureElement>;
    let [inputs, outputs, others]: [Elements; 3] =
        [|it| &it.inputs, |it| &it.outputs, |it| &it.patch_constants];
    let (prefix, elements, selector, is_store) = match opcode {
        Opcode::LOAD_INPUT | Opcode::ATTRIBUTE_AT_VERTEX => ("in", inputs, Some(4), false),
        Opcode::EVAL_SNAPPED | Opcode::EVAL_SAMPLE_INDEX | Opcode::EVAL_CENTROID => {
            ("in", inputs, None, false)
        }
        Opcode::LOAD_OUTPUT_CONTROL_POINT => ("out", outputs, Some(4), false),
        Opcode::LOAD_PATCH_CONSTANT => ("patch", others, None, false),
        Opcode::STORE_OUTPUT => ("out", outputs, None, true),
        Opcode::STORE_PATCH_CONSTANT => ("patch", others, None, true),
        Opcode::STORE_VERTEX_OUTPUT => ("vertices", outputs, Some(5), true),
        Opcode::STORE_PRIMITIVE_OUTPUT => ("primitives", others, Some(5), true),
        _ => return None,
    };
    Some(Use {
        prefix,
        elements,
        selector,
        is_store,
    })
}

/// What HLSL calls a value that an operation reads outside the signatures.
fn system_value(opcode: Opcode) -> Option<&'static str> {
    Some(match opcode {
        Opcode::THREAD_ID => "SV_DispatchThreadID",
        Opcode::GROUP_ID => "SV_GroupID",
        Opcode::THREAD_ID_IN_GROUP => "SV_GroupThreadID",
        Opcode::FLATTENED_THREAD_ID_IN_GROUP => "SV_GroupIndex",
        Opcode::SAMPLE_INDEX => "SV_SampleIndex",
        Opcode::COVERAGE => "SV_Coverage",
        Opcode::INNER_COVERAGE => "SV_InnerCoverage",
        Opcode::GS_INSTANCE_ID => "SV_GSInstanceID",
        Opcode::DOMAIN_LOCATION => "SV_DomainLocation",
        Opcode::OUTPUT_CONTROL_POINT_ID => "SV_OutputControlPointID",
        Opcode::PRIMITIVE_ID => "SV_PrimitiveID",
        Opcode::VIEW_ID => "SV_ViewID",
        Opcode::START_VERTEX_LOCATION => "SV_StartVertexLocation",
        Opcode::START_INSTANCE_LOCATION => "SV_StartInstanceLocation",
        Opcode::DISPATCH_RAYS_INDEX => "DispatchRaysIndex()",
        Opcode::DISPATCH_RAYS_DIMENSIONS => "DispatchRaysDimensions()",
        Opcode::WORLD_RAY_ORIGIN => "WorldRayOrigin()",
        Opcode::WORLD_RAY_DIRECTION => "WorldRayDirection()",
        Opcode::OBJECT_RAY_ORIGIN => "ObjectRayOrigin()",
        Opcode::OBJECT_RAY_DIRECTION => "ObjectRayDirection()",
        _ => return None,
    })
}

impl Scope<'_> {
    /// The element or system value that an operation reads.
    pub(super) fn input_name(self, call: &OpCall) -> Option<Name> {
        let Some(name) = system_value(call.opcode) else {
            return self.element_name(call, &use_of(call.opcode).filter(|it| !it.is_store)?);
        };
        Some(match call.arg(1) {
            Some(component) => self.column_name(name.into(), component, 3),
            None => Name::whole(name.into()),
        })
    }

    /// The element that an operation writes, and the value.
    pub(super) fn output(self, call: &OpCall) -> Option<(Name, Value)> {
        let name = self.element_name(call, &use_of(call.opcode).filter(|it| it.is_store)?)?;
        Some((name, call.arg(STORED)?))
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

    fn element_name(self, call: &OpCall, how: &Use) -> Option<Name> {
        let entry = match self.all.entries.get(&self.printer.id()) {
            Some(entry) => entry,
            None => self.all.program.main_entry_point().ok()?,
        };
        let id = usize::try_from(call.integer(1)?).ok()?;
        let element = (how.elements)(&entry.signatures).get(id)?;
        let mut path = Vec::from(how.prefix);
        let selector = how.selector.and_then(|position| call.arg(position));
        if let Some(selector) = selector.filter(|&it| !self.module.is_undef(it)) {
            self.put_index(&self.whole(selector), &mut path);
        }
        put_name(&self.module[element.name], path.put("."));
        let row = self.whole(call.arg(2)?);
        let fixed = row.fixed().and_then(|it| element.indices.get(it as usize));
        match fixed.copied().unwrap_or(element.first_index()) {
            0 if element.rows == 1 || fixed.is_none() => {}
            index => _ = path.put_int(index),
        }
        if fixed.is_none() {
            self.put_index(&row, &mut path);
        }
        Some(self.column_name(path, call.arg(3)?, element.columns.into()))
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
