//! Reads and writes of signature elements, and the outputs that must be written.

use dxil_base::text::printable;
use dxil_bitcode::ir::GlobalId;
use dxil_container::{
    InputPrimitive, InterpolationMode, PrimitiveTopology, SemanticKind, ShaderKind,
    TessellatorDomain,
};
use dxil_shader::metadata::{EntryPoint, SignatureElement};
use dxil_shader::ops::{self, ElementAccess, Opcode, Operand};
use dxil_shader::semantics::SignatureKind;
use rustc_hash::FxHashMap;

use super::call::Call;
use crate::validate::context::fail;
use crate::validate::text::components;
use crate::validate::{Context, Place, Rule};

/// What the calls so far have done to one entry point's signatures.
#[derive(Default)]
struct Status {
    /// By element, a bit for each column that is written.
    outputs: Vec<u32>,
    reads_coverage: bool,
    reads_inner_coverage: bool,
}

pub(super) struct Accesses<'a> {
    cx: &'a Context<'a>,
    /// By function.
    statuses: FxHashMap<GlobalId, Status>,
    /// By patch constant function and element, the stores. They count for every hull shader
    /// that shares the function.
    patch_stores: FxHashMap<GlobalId, FxHashMap<usize, PatchStores>>,
    /// By global, whether it runs for each control point. Worked out when first needed.
    per_control_point: Option<Vec<bool>>,
}

/// The stores to one patch constant.
#[derive(Default)]
struct PatchStores {
    columns: u32,
    last_row: u64,
}

impl<'a> Accesses<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        Self {
            cx,
            statuses: FxHashMap::default(),
            patch_stores: FxHashMap::default(),
            per_control_point: None,
        }
    }

    pub fn check(&mut self, call: &Call) {
        let check = match call.op.opcode {
            Opcode::LOAD_INPUT => Self::load_input,
            Opcode::STORE_OUTPUT | Opcode::STORE_VERTEX_OUTPUT => Self::store_output,
            Opcode::STORE_PRIMITIVE_OUTPUT => Self::store_primitive_output,
            Opcode::STORE_PATCH_CONSTANT => Self::store_patch_constant,
            Opcode::LOAD_OUTPUT_CONTROL_POINT => Self::load_output_control_point,
            Opcode::EVAL_CENTROID
            | Opcode::EVAL_SAMPLE_INDEX
            | Opcode::EVAL_SNAPPED
            | Opcode::ATTRIBUTE_AT_VERTEX => Self::evaluate,
            Opcode::EMIT_STREAM | Opcode::CUT_STREAM | Opcode::EMIT_THEN_CUT_STREAM => Self::emit,
            Opcode::DOMAIN_LOCATION
            | Opcode::OUTPUT_CONTROL_POINT_ID
            | Opcode::COVERAGE
            | Opcode::INNER_COVERAGE
            | Opcode::VIEW_ID => Self::system_value,
            _ => return,
        };
        match self.cx.program.entry_of(call.function.id) {
            Some(entry) => check(self, call, entry),
            None => fail!(
                call,
                INSTR_SIGNATURE_OPERATION_NOT_IN_ENTRY,
                "{} is in a function that is neither an entry point nor a patch constant function",
                call.name()
            ),
        }
    }

    fn load_input(&mut self, call: &Call, entry: &EntryPoint) {
        check_access(call, entry);
        let vertex = call.op.vertex();
        let (stage, properties) = (self.cx.stage_of(entry), &entry.properties);
        if matches!(stage, ShaderKind::VERTEX | ShaderKind::PIXEL) {
            if vertex.and_then(Operand::defined).is_some() {
                fail!(
                    call,
                    SM_OPERAND,
                    "gsVertexAxis must be undef in the {stage} stage"
                );
            }
            return;
        }
        let Some(vertex) = vertex.and_then(Operand::integer) else {
            return;
        };
        let count = match stage {
            ShaderKind::GEOMETRY => properties
                .geometry
                .as_ref()
                .map(|it| vertices(it.input_primitive)),
            ShaderKind::HULL => properties.hull.as_ref().map(|it| it.input_control_points),
            ShaderKind::DOMAIN => properties.domain.as_ref().map(|it| it.input_control_points),
            _ => {
                return fail!(
                    call,
                    SM_OPCODE_IN_INVALID_FUNCTION,
                    "the {stage} stage has no input vertices"
                );
            }
        };
        let count = count.unwrap_or(0);
        if vertex >= count.into() {
            fail!(
                call,
                INSTR_OPERAND_RANGE,
                "vertex {} is read, and the shader takes {count}",
                vertex as i32
            );
        }
    }

    fn store_output(&mut self, call: &Call, entry: &EntryPoint) {
        if let Some(touched) = check_access(call, entry) {
            let outputs = &mut self.statuses.entry(call.function.id).or_default().outputs;
            outputs.resize(entry.signatures.outputs.len(), 0);
            outputs[touched.index] |= touched.column;
        }
    }

    fn store_primitive_output(&mut self, call: &Call, entry: &EntryPoint) {
        check_access(call, entry);
    }

    fn store_patch_constant(&mut self, call: &Call, entry: &EntryPoint) {
        if self.cx.entry(call.function.id).is_some() {
            return fail!(
                call,
                SM_OPCODE_IN_INVALID_FUNCTION,
                "StorePatchConstant is only for a patch constant function"
            );
        }
        if let Some(touched) = check_access(call, entry) {
            let stores = self
                .patch_stores
                .entry(call.function.id)
                .or_default()
                .entry(touched.index)
                .or_default();
            stores.columns |= touched.column;
            stores.last_row = stores.last_row.max(touched.row.unwrap_or(0));
        }
    }

    fn load_output_control_point(&mut self, call: &Call, entry: &EntryPoint) {
        let cx = self.cx;
        let per_control_point = self.per_control_point.get_or_insert_with(|| {
            // For a library DXC starts from every function that is visible outside it.
            let is_root = |&id: &GlobalId| {
                if cx.is_library {
                    !cx.module[id].linkage.is_local()
                } else {
                    cx.entry(id).is_some()
                }
            };
            let mut reached = vec![false; cx.module.globals.len()];
            for id in cx
                .calls
                .reached_from(cx.module.bodies().map(|(id, _)| id).filter(is_root))
            {
                reached[id.index()] = true;
            }
            reached
        });
        if per_control_point[call.function.id.index()] {
            fail!(
                call,
                SM_OPCODE_IN_INVALID_FUNCTION,
                "LoadOutputControlPoint is only for a patch constant function"
            );
        }
        self.store_output(call, entry);
    }

    fn evaluate(&mut self, call: &Call, entry: &EntryPoint) {
        let Some(Touched { element: input, .. }) = check_access(call, entry) else {
            return;
        };
        let (name, mode) = (
            || printable(&call.cx.module[input.name]),
            input.interpolation,
        );
        if call.op.opcode == Opcode::ATTRIBUTE_AT_VERTEX {
            if mode != InterpolationMode::CONSTANT {
                fail!(
                    call,
                    INSTR_ATTRIBUTE_AT_VERTEX_NO_INTERPOLATION,
                    "{} has {mode} interpolation, and must be nointerpolation",
                    name()
                );
            }
            return;
        }
        if !(InterpolationMode::LINEAR..=InterpolationMode::LINEAR_NOPERSPECTIVE_SAMPLE)
            .contains(&mode)
        {
            fail!(
                call,
                INSTR_EVAL_INTERPOLATION_MODE,
                "{} has {mode} interpolation, and {} needs a linear mode",
                name(),
                call.name()
            );
        }
        if input.kind == SemanticKind::POSITION {
            fail!(
                call,
                INSTR_CANNOT_PULL_POSITION,
                "{} cannot evaluate {}",
                call.name(),
                name()
            );
        }
    }

    fn emit(&mut self, call: &Call, entry: &EntryPoint) {
        let stream = match call.op.typed() {
            Some(ops::Call::EmitStream(emit)) => emit.stream(),
            Some(ops::Call::CutStream(cut)) => cut.stream(),
            Some(ops::Call::EmitThenCutStream(both)) => both.stream(),
            _ => return,
        };
        let streams = streams(entry);
        if let Some(stream) = call
            .constant(stream)
            .filter(|&it| it >= 4 || streams >> it & 1 == 0)
        {
            let declared: Vec<_> = (0..4).filter(|it| streams >> it & 1 != 0).collect();
            fail!(
                call,
                INSTR_OPERAND_RANGE,
                "streamId is {stream}, and the shader has the streams {declared:?}"
            );
        }
    }

    fn system_value(&mut self, call: &Call, entry: &EntryPoint) {
        let properties = &entry.properties;
        match call.op.opcode {
            Opcode::DOMAIN_LOCATION => {
                let domain = properties
                    .domain
                    .as_ref()
                    .map(|it| it.domain)
                    .unwrap_or_default();
                let count = match domain {
                    TessellatorDomain::TRI | TessellatorDomain::ISOLINE => 3,
                    TessellatorDomain::QUAD => 2,
                    _ => 0,
                };
                let component = call.op.component().and_then(|it| call.constant(it));
                if let Some(component) = component.filter(|&it| it >= count) {
                    fail!(
                        call,
                        SM_DOMAIN_LOCATION_IDX_OOB,
                        "component {component} is read, and the {domain} domain has {count}"
                    );
                }
            }
            Opcode::OUTPUT_CONTROL_POINT_ID if self.cx.entry(call.function.id).is_none() => {
                fail!(
                    call,
                    SM_OPCODE_IN_INVALID_FUNCTION,
                    "OutputControlPointID has no meaning in a patch constant function"
                );
            }
            Opcode::COVERAGE | Opcode::INNER_COVERAGE => {
                let status = self.statuses.entry(call.function.id).or_default();
                status.reads_coverage |= call.op.opcode == Opcode::COVERAGE;
                status.reads_inner_coverage |= call.op.opcode == Opcode::INNER_COVERAGE;
                if status.reads_coverage && status.reads_inner_coverage {
                    fail!(
                        call,
                        SM_PS_COVERAGE_AND_INNER_COVERAGE,
                        "the shader reads both SV_Coverage and SV_InnerCoverage"
                    );
                }
            }
            _ => {}
        }
    }

    /// Checks that each entry point writes the outputs that it must.
    pub fn finish(self) {
        let cx = self.cx;
        for entry in cx.shaders {
            let place = entry.function.map_or(Place::Module, Place::from);
            if cx.stage_of(entry) == ShaderKind::HULL {
                self.finish_hull(entry, place);
                continue;
            }
            let streams = if cx.stage_of(entry) == ShaderKind::GEOMETRY {
                streams(entry)
            } else {
                1
            };
            let status = entry
                .function
                .and_then(|function| self.statuses.get(&function));
            for (index, output) in entry.signatures.outputs.iter().enumerate() {
                let written = status
                    .and_then(|status| status.outputs.get(index).copied())
                    .unwrap_or(0);
                if output.kind != SemanticKind::TARGET {
                    check_written(cx, output, written, place);
                }
                let is_emitted = streams
                    .checked_shr(output.properties.stream)
                    .is_some_and(|it| it & 1 != 0);
                if output.kind == SemanticKind::POSITION && is_emitted && written != 0xf {
                    report!(
                        cx,
                        Rule::SM_COMPLETE_POSITION,
                        place,
                        "of SV_Position, {} is written, and all of xyzw must be",
                        columns(written)
                    );
                }
            }
        }
    }

    fn finish_hull(&self, entry: &EntryPoint, place: Place) {
        let (cx, constants) = (self.cx, &entry.signatures.patch_constants);
        let function = entry
            .properties
            .hull
            .as_ref()
            .and_then(|hull| hull.patch_constant_function);
        let stores = function.and_then(|function| self.patch_stores.get(&function));
        // The stores were checked against the first hull shader that has the function.
        let mut fitting = 0;
        for (index, constant) in constants.iter().enumerate() {
            let stores = stores.and_then(|stores| stores.get(&index));
            check_written(cx, constant, stores.map_or(0, |it| it.columns), place);
            let fits = |it: &&PatchStores| {
                it.last_row < constant.rows.into()
                    && it
                        .columns
                        .checked_shr(u32::from(constant.columns) + 1)
                        .unwrap_or(0)
                        == 0
            };
            fitting += usize::from(stores.filter(fits).is_some());
        }
        let is_first = function
            .and_then(|it| cx.program.entry_of(it))
            .is_some_and(|first| std::ptr::eq(first, entry));
        if stores.is_some_and(|stores| stores.len() > fitting) && !is_first {
            report!(
                cx,
                Rule::INSTR_OPERAND_RANGE,
                place,
                "the patch constant function writes outside this shader's patch constants"
            );
        }
    }
}

/// The part of a signature that a call reads or writes.
struct Touched<'a> {
    element: &'a SignatureElement,
    /// The element's position in its signature.
    index: usize,
    /// Missing if it is computed.
    row: Option<u64>,
    /// The column's bit, or 0 if the column is wrong.
    column: u32,
}

/// Checks the element, row and column that a call names.
fn check_access<'a>(call: &Call<'a>, entry: &EntryPoint) -> Option<Touched<'a>> {
    let access = call.op.element_access()?;
    let index = call.constant(access.id)? as usize;
    let Some(element) = call.cx.program.element(call.function.id, &access) else {
        fail!(
            call,
            INSTR_OP_CONST_RANGE,
            "element {index} is used, and the shader has {} {}",
            entry.signatures.of(access.signature).len(),
            plural(&access)
        );
        return None;
    };
    let name = || printable(&call.cx.module[element.name]);
    let row = access.row.integer();
    if let Some(row) = row.filter(|&row| row >= element.rows.into()) {
        fail!(
            call,
            INSTR_OPERAND_RANGE,
            "row {row} is used, and {} has {}",
            name(),
            element.rows
        );
    }
    // DXC lets the column just past the last one pass.
    let column = call.constant(access.column).filter(|&column| {
        let fits = column <= element.columns.into();
        if !fits {
            fail!(
                call,
                INSTR_OPERAND_RANGE,
                "column {column} is used, and {} has {}",
                name(),
                element.columns
            );
        }
        fits
    });
    let column = column.map_or(0, |column| 1u32.wrapping_shl(column as u32));
    Some(Touched {
        element,
        index,
        row,
        column,
    })
}

fn plural(access: &ElementAccess) -> &'static str {
    match (access.signature, access.vertex) {
        (SignatureKind::Input, _) => "inputs",
        (SignatureKind::Output, _) => "outputs",
        (_, Some(_)) => "primitive outputs",
        (_, None) => "patch constants",
    }
}

fn check_written(cx: &Context, output: &SignatureElement, written: u32, place: Place) {
    let all = 1u32.wrapping_shl(output.columns.into()) - 1;
    if output.kind != SemanticKind::ARBITRARY && written != all {
        report!(
            cx,
            Rule::SM_UNDEFINED_OUTPUT,
            place,
            about printable(&cx.module[output.name]),
            "of the output {}, {} is written, and {} must be",
            printable(&cx.module[output.name]),
            columns(written),
            columns(all)
        );
    }
}

fn columns(mask: u32) -> String {
    match mask & 0xf {
        0 => "nothing".into(),
        mask => components(mask as u8),
    }
}

/// A bit for each stream that a geometry shader emits to.
fn streams(entry: &EntryPoint) -> u32 {
    let geometry = entry.properties.geometry.as_ref();
    geometry
        .filter(|it| it.output_topology != PrimitiveTopology::UNDEFINED)
        .map_or(0, |it| it.stream_mask & 0xf)
}

fn vertices(primitive: InputPrimitive) -> u32 {
    match primitive {
        InputPrimitive::POINT => 1,
        InputPrimitive::LINE => 2,
        InputPrimitive::TRIANGLE => 3,
        InputPrimitive::LINE_WITH_ADJACENCY => 4,
        InputPrimitive::TRIANGLE_WITH_ADJACENCY => 6,
        patch => patch.control_points().unwrap_or(0),
    }
}
