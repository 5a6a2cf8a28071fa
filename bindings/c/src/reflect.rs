//! Bindings, fields, signatures and thread counts.

use std::ffi::c_char;

use dxil::container::{ComponentType, SemanticKind, ShaderKind};
use dxil::reflect::{Access, EntryPoint, Field, Reflection, Resource, SignatureElement};

use crate::boundary::{DxilStatus, answer, required};
use crate::memory::Storage;
use crate::shader::DxilShader;

/// A binding's `count` if its array has no end, or a register that is not there.
pub const DXIL_UNBOUNDED: u32 = 0xffff_ffff;

/// All that an application needs to know of a shader.
#[repr(C)]
pub struct DxilReflection {
    /// A DxilStage.
    pub stage: u32,
    /// The 6 of shader model 6.5.
    pub model_major: u32,
    /// Its 5.
    pub model_minor: u32,
    /// Whether a resource has lost its name or its fields to stripping.
    pub is_stripped: bool,
    /// Whether the code takes descriptors straight from a heap. Those are not among the bindings.
    pub uses_heaps: bool,
    /// The shader hash in hexadecimal, or null.
    pub hash: *const c_char,
    /// The resources: cbuffers, samplers, SRVs, then UAVs.
    pub bindings: *const *const DxilBinding,
    /// How many.
    pub binding_count: usize,
    /// A shader's one entry point, or a library's any number.
    pub entry_points: *const *const DxilEntryPoint,
    /// How many.
    pub entry_point_count: usize,
    /// The optional features that the device must have, by DXC's names.
    pub features: *const *const c_char,
    /// How many.
    pub feature_count: usize,
}

/// A resource that the application binds.
#[repr(C)]
pub struct DxilBinding {
    /// Its name, or null if that was stripped.
    pub name: *const c_char,
    /// A DxilClass.
    pub register_class: u32,
    /// A DxilKind.
    pub kind: u32,
    /// The first register; DXIL_UNBOUNDED in a library that leaves it to the linker.
    pub first_register: u32,
    /// The register space.
    pub space: u32,
    /// How many registers, or DXIL_UNBOUNDED.
    pub count: u32,
    /// A DxilComponent, for a texture or a typed buffer.
    pub component_type: u32,
    /// The components of a texel, or 0.
    pub components: u32,
    /// The bytes of a cbuffer or of a structured buffer's element, or 0.
    pub size: u32,
    /// Whether the code does anything with it.
    pub is_used: bool,
    /// Whether the code writes it.
    pub is_written: bool,
    /// Whether it is a UAV with a counter.
    pub has_counter: bool,
    /// Whether it is a comparison sampler.
    pub is_comparison: bool,
    /// The members of a cbuffer or of a structured buffer's element.
    pub fields: *const *const DxilField,
    /// How many; 0 if they were stripped.
    pub field_count: usize,
}

/// A member of a buffer or a struct.
#[repr(C)]
pub struct DxilField {
    /// Its name.
    pub name: *const c_char,
    /// Its type in HLSL, without array dimensions, such as "float3x4" or "Light".
    pub type_name: *const c_char,
    /// The type of a component in HLSL, or null for a struct.
    pub scalar_name: *const c_char,
    /// Bytes from the start of the buffer or element, taking index 0 of each array on the way.
    pub offset: u32,
    /// Bytes from its first to its last.
    pub size: u32,
    /// The bytes of a component, or 0 for a struct.
    pub scalar_size: u32,
    /// A matrix's rows; 1 for a scalar or vector, 0 for a struct.
    pub rows: u32,
    /// A matrix's columns or a vector's length; 0 for a struct.
    pub columns: u32,
    /// The bytes from one row of a row-major matrix to the next, else one column; 0 for no matrix.
    pub matrix_stride: u32,
    /// The bytes from one innermost element of an array to the next; 0 for no array.
    pub array_stride: u32,
    /// The lowest bit of a bitfield.
    pub bit_offset: u32,
    /// The bits of a bitfield; 0 for any other field.
    pub bit_width: u32,
    /// Whether memory holds a matrix row after row.
    pub is_row_major: bool,
    /// False only for a cbuffer's field that the code is known not to load.
    pub is_used: bool,
    /// The lengths of an array, outermost first.
    pub dimensions: *const u32,
    /// How many.
    pub dimension_count: usize,
    /// A struct's members.
    pub fields: *const *const DxilField,
    /// How many.
    pub field_count: usize,
}

/// An entry point.
#[repr(C)]
pub struct DxilEntryPoint {
    /// Its name.
    pub name: *const c_char,
    /// A DxilStage.
    pub stage: u32,
    /// `[numthreads]`, or zeros.
    pub threads: [u32; 3],
    /// The least wave size that it takes, or 0 for any.
    pub min_wave_size: u32,
    /// The greatest, or 0 for any.
    pub max_wave_size: u32,
    /// The bytes of a ray or mesh payload, or 0.
    pub payload_size: u32,
    /// The bytes of a hit's attributes, or 0.
    pub attribute_size: u32,
    /// The input signature.
    pub inputs: *const *const DxilElement,
    /// How many.
    pub input_count: usize,
    /// The output signature.
    pub outputs: *const *const DxilElement,
    /// How many.
    pub output_count: usize,
    /// What a hull or domain shader has for each patch, or a mesh shader for each primitive.
    pub patch_constants: *const *const DxilElement,
    /// How many.
    pub patch_constant_count: usize,
}

/// An input or output, of one row or several.
#[repr(C)]
pub struct DxilElement {
    /// The semantic, without its index.
    pub semantic: *const c_char,
    /// The semantic index of each row.
    pub indices: *const u32,
    /// How many.
    pub row_count: usize,
    /// The interpolation mode, by DXC's name.
    pub interpolation: *const c_char,
    /// A DxilComponent.
    pub component_type: u32,
    /// The components of each row.
    pub columns: u32,
    /// The first register; DXIL_UNBOUNDED for a system value that takes none.
    pub first_register: u32,
    /// The components that it takes of each register, x being bit 0.
    pub mask: u32,
    /// Those that the code uses; all of them if the file does not say.
    pub used_mask: u32,
    /// A geometry shader's output stream.
    pub stream: u32,
    /// Whether it is a system value, such as SV_Position.
    pub is_system_value: bool,
}

/// The shader's bindings, fields, signatures and thread counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_reflect(
    shader: *const DxilShader,
    out: *mut *const DxilReflection,
) -> DxilStatus {
    // SAFETY: the header's contract.
    unsafe {
        answer(out, |storage| {
            Ok(reflection(
                required(shader, "shader")?.0.reflection()?,
                storage,
            ))
        })
    }
}

fn reflection(from: &Reflection, storage: &mut Storage) -> DxilReflection {
    DxilReflection {
        stage: from.stage.unwrap_or(ShaderKind::INVALID).0,
        model_major: from.shader_model.map_or(0, |model| model.major),
        model_minor: from.shader_model.map_or(0, |model| model.minor),
        is_stripped: from.stripped,
        uses_heaps: from.heap_accesses.iter().flatten().next().is_some(),
        hash: storage.optional_text(from.hash.as_ref()),
        bindings: storage.list(&from.resources, binding),
        binding_count: from.resources.len(),
        entry_points: storage.list(&from.entry_points, entry_point),
        entry_point_count: from.entry_points.len(),
        features: storage.texts(&from.features),
        feature_count: from.features.len(),
    }
}

fn component_type(name: &str) -> u32 {
    ComponentType::from_name(name).map_or_else(|| name.parse().unwrap_or(0), |known| known.0)
}

fn binding(from: &Resource, storage: &mut Storage) -> DxilBinding {
    let (descriptor, fields) = (&from.descriptor, from.fields.as_deref().unwrap_or_default());
    DxilBinding {
        name: storage.optional_text(from.name.as_ref()),
        register_class: descriptor.class.0,
        kind: descriptor.kind.0,
        first_register: from.register,
        space: from.space,
        count: from.count.unwrap_or(DXIL_UNBOUNDED),
        component_type: descriptor
            .component_type
            .as_deref()
            .map_or(0, component_type),
        components: descriptor.components.unwrap_or(0),
        size: descriptor.size.or(descriptor.stride).unwrap_or(0),
        is_used: from.access != Some(Access::Unused),
        is_written: matches!(from.access, Some(Access::Write | Access::ReadWrite)),
        has_counter: descriptor
            .uav_flags
            .iter()
            .flatten()
            .any(|it| it == "counter"),
        is_comparison: descriptor.sampler.as_deref() == Some("Comparison"),
        fields: storage.list(fields, field),
        field_count: fields.len(),
    }
}

fn field(from: &Field, storage: &mut Storage) -> DxilField {
    let (shape, members) = (
        from.shape.as_ref(),
        from.fields.as_deref().unwrap_or_default(),
    );
    let array = from.array.clone().unwrap_or_default();
    DxilField {
        name: storage.text(&from.name),
        type_name: storage.text(&from.type_name),
        scalar_name: storage.optional_text(shape.map(|shape| &shape.scalar)),
        offset: from.offset,
        size: from.size,
        scalar_size: shape.map_or(0, |shape| shape.scalar_size),
        rows: shape.map_or(0, |shape| shape.rows),
        columns: shape.map_or(0, |shape| shape.columns),
        matrix_stride: shape.and_then(|shape| shape.matrix_stride).unwrap_or(0),
        array_stride: array.stride,
        bit_offset: from.bits.as_ref().map_or(0, |bits| bits.offset),
        bit_width: from.bits.as_ref().map_or(0, |bits| bits.width),
        is_row_major: shape.is_some_and(|shape| shape.row_major == Some(true)),
        is_used: from.used != Some(false),
        dimension_count: array.dimensions.len(),
        dimensions: storage.keep(array.dimensions),
        fields: storage.list(members, field),
        field_count: members.len(),
    }
}

fn entry_point(from: &EntryPoint, storage: &mut Storage) -> DxilEntryPoint {
    let third = from.patch_constants.as_ref().or(from.primitives.as_ref());
    let third = third.map_or(&[][..], Vec::as_slice);
    DxilEntryPoint {
        name: storage.text(&from.name),
        stage: from.stage.0,
        threads: from.threads.unwrap_or_default(),
        min_wave_size: from.wave_size.as_ref().map_or(0, |size| size.min),
        max_wave_size: from.wave_size.as_ref().map_or(0, |size| size.max),
        payload_size: from.payload_size.unwrap_or(0),
        attribute_size: from.attribute_size.unwrap_or(0),
        inputs: storage.list(&from.inputs, element),
        input_count: from.inputs.len(),
        outputs: storage.list(&from.outputs, element),
        output_count: from.outputs.len(),
        patch_constants: storage.list(third, element),
        patch_constant_count: third.len(),
    }
}

fn element(from: &SignatureElement, storage: &mut Storage) -> DxilElement {
    DxilElement {
        semantic: storage.text(&from.semantic),
        indices: storage.keep(from.indices.clone()),
        row_count: from.indices.len(),
        interpolation: storage.text(&from.interpolation),
        component_type: component_type(&from.component_type),
        columns: from.columns,
        first_register: from.register.unwrap_or(DXIL_UNBOUNDED),
        mask: from.mask,
        used_mask: from.used_mask.unwrap_or(from.mask),
        stream: from.stream,
        is_system_value: SemanticKind::ARBITRARY.name() != Some(&from.system_value),
    }
}
