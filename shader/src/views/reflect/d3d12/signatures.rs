//! `D3D12_SIGNATURE_PARAMETER_DESC`: one for each row of each element.

use super::states_usage;
use super::writer::{Writer, c_string};
use crate::Program;
use crate::metadata::{EntryPoint, SignatureElement};
use crate::ops::Opcode;
use crate::semantics::{SignatureKind, SignaturePoint, system_value_name};
use dxil_base::{Result, put, text::Put};
use dxil_bitcode::ir::Module;
use dxil_container::{ComponentType, SemanticKind, TessellatorDomain};

pub(super) struct Parameter<'a> {
    element: &'a SignatureElement,
    kind: SemanticKind,
    index: u32,
    register: u32,
    mask: u8,
    is_input: bool,
    /// Of an input the components that are read, and of an output those that are not written.
    read_write_mask: u8,
}

/// The inputs, the outputs, and the patch constants or primitive outputs.
pub(super) fn all(program: &Program) -> Result<[Vec<Parameter<'_>>; 3]> {
    let (stage, entry) = (program.shader_model()?.0, program.main_entry_point()?);
    let (signatures, states_usage) = (&entry.signatures, states_usage(program)?);
    let lists = [
        (SignatureKind::Input, &signatures.inputs),
        (SignatureKind::Output, &signatures.outputs),
        (SignatureKind::PatchConstant, &signatures.patch_constants),
    ];
    let mut lists = lists.map(|(signature, elements)| {
        // Patch constants count as outputs even in a domain shader.
        let is_input = signature == SignatureKind::Input;
        let point = SignaturePoint::of(stage, signature);
        let rows = elements
            .iter()
            .flat_map(|it| rows(it, point, is_input, states_usage));
        rows.collect::<Vec<_>>()
    });
    if !states_usage {
        find_usage(program, entry, &mut lists);
    }
    Ok(lists)
}

fn rows(
    element: &SignatureElement,
    point: SignaturePoint,
    is_input: bool,
    states_usage: bool,
) -> impl Iterator<Item = Parameter<'_>> {
    let kind = point.for_element(element.kind).effective_kind(element.kind);
    let mask = element.mask() as u8;
    let used = element
        .properties
        .usage_mask
        .unbounded_shl(element.first_column()) as u8;
    let read_write_mask = match (states_usage, is_input) {
        (true, true) => used,
        (true, false) => !used & 0xf,
        (false, true) => 0,
        (false, false) => mask,
    };
    let implied = (element.indices.is_empty() && kind != SemanticKind::ARBITRARY).then_some(0);
    let indices = element.indices.iter().copied().chain(implied);
    indices.zip(0..).map(move |(index, row)| Parameter {
        element,
        kind,
        index,
        register: (element.start_row as u32).wrapping_add(row),
        mask,
        is_input,
        read_write_mask,
    })
}

/// Marks as wholly used what one function loads or stores. DXC takes an element's number for a
/// row's, so after an element of several rows it marks the wrong ones.
fn find_usage(program: &Program, entry: &EntryPoint, lists: &mut [Vec<Parameter>; 3]) {
    let hull = entry.properties.hull.as_ref();
    let function = entry
        .function
        .or(hull.and_then(|it| it.patch_constant_function));
    let Some(body) = function.and_then(|it| program.module()[it].body()) else {
        return;
    };
    let seen_by_dxc = [
        Opcode::LOAD_INPUT,
        Opcode::STORE_OUTPUT,
        Opcode::LOAD_PATCH_CONSTANT,
        Opcode::STORE_PATCH_CONSTANT,
    ];
    for (_, call) in program.ops().calls(body) {
        if seen_by_dxc.contains(&call.opcode)
            && let Some(access) = call.element_access()
            && let (Some(id), Some(_)) = (access.id.as_u32(), access.column.integer())
            && let Some(it) = lists[access.signature as usize].get_mut(id as usize)
        {
            it.read_write_mask = if it.is_input { it.mask } else { !it.mask & 0xf };
        }
    }
}

impl Parameter<'_> {
    pub(super) fn write(
        &self,
        module: &Module,
        domain: TessellatorDomain,
        to: &mut Writer,
    ) -> Result<()> {
        let stated = c_string(&module[self.element.name]);
        let line = to.start("D3D12_SIGNATURE_PARAMETER_DESC: SemanticName: ");
        match (self.kind, system_value_name(self.kind)) {
            (SemanticKind::ARBITRARY, _) => line.put(stated),
            (SemanticKind::INVALID, _) | (_, None) => line.put(stated.to_ascii_uppercase()),
            (_, Some(name)) => line.put(name.to_ascii_uppercase()),
        };
        line.put(" SemanticIndex: ").put_int(self.index).put("\n");
        let (register_type, precision) = component_type(self.element.component_type);
        to.indented(|to| {
            to.number("Register", self.register);
            to.constant(
                "SystemValueType",
                "D3D_NAME_",
                system_value(self.kind, domain),
            );
            to.constant("ComponentType", "D3D_REGISTER_COMPONENT_", register_type);
            put_mask(self.mask, to.start("Mask: ")).put("\n");
            put_mask(self.read_write_mask, to.start("ReadWriteMask: "))
                .put(" (AlwaysReads/NeverWrites)\n");
            to.number("Stream", self.element.properties.stream);
            to.constant("MinPrecision", "D3D_MIN_PRECISION_", precision);
            Ok(())
        })
    }
}

fn put_mask(mask: u8, out: &mut Vec<u8>) -> &mut Vec<u8> {
    let letter = |bit: usize| {
        if mask >> bit & 1 != 0 {
            b"xyzw"[bit]
        } else {
            b'-'
        }
    };
    match mask {
        0..16 => out.put([0, 1, 2, 3].map(letter)),
        _ => out.put("<invalid mask>"),
    };
    put!(out, " ({mask})");
    out
}

/// The type of the register, and the least precision.
fn component_type(ty: ComponentType) -> (&'static str, &'static str) {
    match ty {
        ComponentType::F32 => ("FLOAT32", "DEFAULT"),
        ComponentType::F16 => ("FLOAT32", "FLOAT_16"),
        ComponentType::I32 => ("SINT32", "DEFAULT"),
        ComponentType::I16 => ("SINT32", "SINT_16"),
        ComponentType::U32 | ComponentType::I1 => ("UINT32", "DEFAULT"),
        ComponentType::U16 => ("UINT32", "UINT_16"),
        _ => ("UNKNOWN", "DEFAULT"),
    }
}

fn system_value(kind: SemanticKind, domain: TessellatorDomain) -> &'static str {
    use {SemanticKind as Kind, TessellatorDomain as Domain};
    match (kind, domain) {
        (Kind::VERTEX_ID, _) => "VERTEX_ID",
        (Kind::INSTANCE_ID, _) => "INSTANCE_ID",
        (Kind::POSITION, _) => "POSITION",
        (Kind::RENDER_TARGET_ARRAY_INDEX, _) => "RENDER_TARGET_ARRAY_INDEX",
        (Kind::VIEWPORT_ARRAY_INDEX, _) => "VIEWPORT_ARRAY_INDEX",
        (Kind::CLIP_DISTANCE, _) => "CLIP_DISTANCE",
        (Kind::CULL_DISTANCE, _) => "CULL_DISTANCE",
        (Kind::PRIMITIVE_ID, _) => "PRIMITIVE_ID",
        (Kind::SAMPLE_INDEX, _) => "SAMPLE_INDEX",
        (Kind::IS_FRONT_FACE, _) => "IS_FRONT_FACE",
        (Kind::COVERAGE, _) => "COVERAGE",
        (Kind::INNER_COVERAGE, _) => "INNER_COVERAGE",
        (Kind::TARGET, _) => "TARGET",
        (Kind::DEPTH, _) => "DEPTH",
        (Kind::DEPTH_LESS_EQUAL, _) => "DEPTH_LESS_EQUAL",
        (Kind::DEPTH_GREATER_EQUAL, _) => "DEPTH_GREATER_EQUAL",
        (Kind::STENCIL_REF, _) => "STENCIL_REF",
        (Kind::TESS_FACTOR, Domain::ISOLINE) => "FINAL_LINE_DETAIL_TESSFACTOR",
        (Kind::TESS_FACTOR, Domain::TRI) => "FINAL_TRI_EDGE_TESSFACTOR",
        (Kind::TESS_FACTOR, Domain::QUAD) => "FINAL_QUAD_EDGE_TESSFACTOR",
        (Kind::INSIDE_TESS_FACTOR, Domain::TRI) => "FINAL_TRI_INSIDE_TESSFACTOR",
        (Kind::INSIDE_TESS_FACTOR, Domain::QUAD) => "FINAL_QUAD_INSIDE_TESSFACTOR",
        (Kind::BARYCENTRICS, _) => "BARYCENTRICS",
        (Kind::SHADING_RATE, _) => "SHADINGRATE",
        (Kind::CULL_PRIMITIVE, _) => "CULLPRIMITIVE",
        _ => "UNDEFINED",
    }
}
