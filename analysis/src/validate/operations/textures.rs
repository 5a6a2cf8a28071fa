//! Sampling, gathering, loading and storing textures.

use dxil_bitcode::ir::{Op, Value};
use dxil_container::{ComponentType, ResourceClass, ResourceKind as Kind, SamplerKind};
use dxil_shader::metadata::ResourceType;
use dxil_shader::ops::{self, Category, Opcode, Operand, calls};

use super::buffers::{check_class_for_load, check_class_for_store, check_mask};
use super::call::Call;
use super::handles::Accessed;
use crate::validate::Rule;
use crate::validate::context::fail;

/// How a kind of texture is addressed.
#[derive(Clone, Copy)]
struct Shape {
    /// Coordinates within one texture.
    axes: usize,
    is_array: bool,
    is_cube: bool,
    is_multisampled: bool,
}

impl Shape {
    fn of(kind: Kind) -> Option<Self> {
        let (axes, is_array) = match kind {
            Kind::TEXTURE_1D => (1, false),
            Kind::TEXTURE_1D_ARRAY => (1, true),
            Kind::TEXTURE_2D | Kind::TEXTURE_2D_MS => (2, false),
            Kind::TEXTURE_2D_ARRAY | Kind::TEXTURE_2D_MS_ARRAY => (2, true),
            Kind::TEXTURE_3D | Kind::TEXTURE_CUBE => (3, false),
            Kind::TEXTURE_CUBE_ARRAY => (3, true),
            _ => return None,
        };
        let is_cube = matches!(kind, Kind::TEXTURE_CUBE | Kind::TEXTURE_CUBE_ARRAY);
        Some(Self {
            axes,
            is_array,
            is_cube,
            is_multisampled: kind.is_multisampled(),
        })
    }

    fn coordinates(self) -> usize {
        self.axes + usize::from(self.is_array)
    }

    fn offsets(self) -> usize {
        if self.is_cube { 0 } else { self.axes }
    }
}

pub(super) fn check(call: &Call, accessed: &Accessed) {
    use ops::Call as C;
    match (call.op.typed(), accessed.resource) {
        (Some(C::CheckAccessFullyMapped(query)), _) => check_status(call, query.status()),
        (Some(C::TextureLoad(load)), Some(texture)) => check_load(call, load, texture),
        (Some(C::TextureStore(store)), Some(texture)) => check_store(call, store, texture),
        (Some(C::CalculateLod(_)), _) => check_filtering(call, accessed, check_lod),
        (Some(C::TextureGather(_) | C::TextureGatherCmp(_)), _) => {
            check_filtering(call, accessed, check_gather)
        }
        _ if call.operation.category == Category::Sample => {
            check_filtering(call, accessed, check_sample)
        }
        _ => {}
    }
}

/// Checks an operation that takes a sampler and a texture.
fn check_filtering(call: &Call, accessed: &Accessed, check_texture: fn(&Call, ResourceType)) {
    if let Some(sampler) = accessed.sampler {
        check_sampler(call, sampler);
    }
    if let Some(texture) = accessed.resource {
        check_texture(call, texture);
    }
}

fn compares(call: &Call) -> bool {
    call.op.compare_value().is_some()
}

fn check_sampler(call: &Call, sampler: ResourceType) {
    let (rule, plain, comparison) = match call.op.opcode {
        Opcode::CALCULATE_LOD => (Rule::INSTR_SAMPLER_MODE_FOR_LOD, true, call.cx.has_model(8)),
        _ if compares(call) => (Rule::INSTR_SAMPLER_MODE_FOR_SAMPLE_C, false, true),
        _ => (Rule::INSTR_SAMPLER_MODE_FOR_SAMPLE, true, false),
    };
    let (is_allowed, actual) = match (sampler.class, sampler.sampler == SamplerKind::COMPARISON) {
        (ResourceClass::SAMPLER, true) => (comparison, "a comparison sampler"),
        (ResourceClass::SAMPLER, false) => (plain, "a plain sampler"),
        _ => (false, "a resource that is no sampler"),
    };
    if !is_allowed {
        let expected = if plain { "plain" } else { "comparison" };
        report!(
            call.cx,
            rule,
            call,
            "{} needs a {expected} sampler, and is given {actual}",
            call.name()
        );
    }
}

/// The shape of a texture that `accepts` lets through; for any other it is a finding.
fn shape(
    call: &Call,
    texture: ResourceType,
    rule: Rule,
    accepts: impl Fn(Shape) -> bool,
) -> Option<Shape> {
    let shape = Shape::of(texture.kind).filter(|&shape| accepts(shape));
    if shape.is_none() {
        report!(
            call.cx,
            rule,
            call,
            "{} cannot be used on a {}",
            call.name(),
            texture.kind
        );
    }
    shape
}

fn check_is_srv(call: &Call, texture: ResourceType) {
    if texture.class != ResourceClass::SRV {
        fail!(
            call,
            INSTR_RESOURCE_CLASS_FOR_SAMPLER_GATHER,
            "{} needs an SRV, and is given a {}",
            call.name(),
            texture.class
        );
    }
}

fn check_sample(call: &Call, texture: ResourceType) {
    use ComponentType as C;
    let (name, compares) = (call.name(), compares(call));
    if let Some(bits) = call
        .op
        .bias()
        .and_then(|bias| call.cx.module.float_bits(bias.value()))
    {
        let bias = f32::from_bits(bits as u32);
        if !(-16.0..=15.99).contains(&bias) && !bias.is_nan() {
            fail!(
                call,
                INSTR_IMM_BIAS_FOR_SAMPLE_B,
                "the bias is {bias}, and must be -16 to 15.99"
            );
        }
    }
    let can_be_filtered = match texture.element_type {
        C::F16 | C::F32 | C::SNORM_F16 | C::UNORM_F16 | C::SNORM_F32 | C::UNORM_F32 => true,
        C::I16 | C::U16 | C::I32 | C::U32 => call.cx.has_model(7) && !compares,
        _ => false,
    };
    if !can_be_filtered {
        fail!(
            call,
            INSTR_SAMPLE_COMP_TYPE,
            "{name} needs a texture of 16-bit or 32-bit floats, and this one holds {}",
            texture.element_type
        );
    }
    check_is_srv(call, texture);

    let rule = if compares {
        Rule::INSTR_RESOURCE_KIND_FOR_SAMPLE_C
    } else {
        Rule::INSTR_RESOURCE_KIND_FOR_SAMPLE
    };
    let is_refused_volume = compares && texture.kind == Kind::TEXTURE_3D;
    if let Some(shape) = shape(call, texture, rule, |it| {
        !it.is_multisampled && !is_refused_volume
    }) {
        check_coordinates(call, texture, shape.coordinates());
        check_offsets(call, texture, shape);
    }
}

fn check_gather(call: &Call, texture: ResourceType) {
    check_is_srv(call, texture);
    let rule = Rule::INSTR_RESOURCE_KIND_FOR_GATHER;
    let Some(shape) = shape(call, texture, rule, |it| {
        it.is_cube || it.axes == 2 && !it.is_multisampled
    }) else {
        return;
    };
    check_coordinates(call, texture, shape.coordinates());
    let is_undef = |axis| call.op.offsets().get(axis).is_none_or(Operand::is_undef);
    match (shape.is_cube, is_undef(0), is_undef(1)) {
        (false, false, true) => fail!(
            call,
            INSTR_RESOURCE_OFFSET_MISS,
            "offset0 is given, and offset1 is undef"
        ),
        (true, false, _) | (true, _, false) => {
            fail!(
                call,
                INSTR_RESOURCE_OFFSET_TOO_MANY,
                "a {} takes no offsets",
                texture.kind
            );
        }
        _ => {}
    }
}

fn check_lod(call: &Call, texture: ResourceType) {
    check_is_srv(call, texture);
    if let Some(shape) = shape(
        call,
        texture,
        Rule::INSTR_RESOURCE_KIND_FOR_CALC_LOD,
        |it| !it.is_multisampled,
    ) {
        check_coordinates(call, texture, shape.axes);
    }
}

fn check_load(call: &Call, load: calls::TextureLoad, texture: ResourceType) {
    check_class_for_load(call, texture);
    let has_level = !load.mip_level_or_sample().is_undef();
    if texture.class == ResourceClass::UAV {
        if !load.offsets().all(Operand::is_undef) {
            fail!(
                call,
                INSTR_OFFSET_ON_UAV_LOAD,
                "the offsets of a load from a UAV must be undef"
            );
        }
        if has_level && !texture.kind.is_multisampled() {
            fail!(
                call,
                INSTR_MIP_ON_UAV_LOAD,
                "the mip level of a load from a UAV must be undef"
            );
        }
    }
    if let Some(shape) = shape(
        call,
        texture,
        Rule::INSTR_RESOURCE_KIND_FOR_TEXTURE_LOAD,
        |it| !it.is_cube,
    ) {
        if shape.is_multisampled && !has_level {
            fail!(
                call,
                INSTR_SAMPLE_INDEX_FOR_LOAD_2DMS,
                "the sample index of a load from a {} is undef",
                texture.kind
            );
        }
        check_offsets(call, texture, shape);
    }
}

fn check_store(call: &Call, store: calls::TextureStore, texture: ResourceType) {
    check_class_for_store(call, texture);
    check_mask(call, store.mask(), true);
    shape(
        call,
        texture,
        Rule::INSTR_RESOURCE_KIND_FOR_TEXTURE_STORE,
        |it| !it.is_cube,
    );
}

fn check_coordinates(call: &Call, texture: ResourceType, needed: usize) {
    let kind = texture.kind;
    for (axis, coordinate) in call.op.coordinates().enumerate() {
        match (axis < needed, coordinate.is_undef()) {
            (true, true) => fail!(
                call,
                INSTR_RESOURCE_COORDINATE_MISS,
                "coord{axis} is undef, and a {kind} takes {needed}"
            ),
            (false, false) => fail!(
                call,
                INSTR_RESOURCE_COORDINATE_TOO_MANY,
                "coord{axis} is given, and a {kind} takes only {needed}"
            ),
            _ => {}
        }
    }
}

fn check_offsets(call: &Call, texture: ResourceType, shape: Shape) {
    let (kind, needed) = (texture.kind, shape.offsets());
    let has_offsets = call
        .op
        .offsets()
        .next()
        .is_some_and(|first| !first.is_undef());
    for (axis, offset) in call.op.offsets().enumerate() {
        let is_given = !offset.is_undef();
        // DXC lets a first offset pass even on a cube.
        if axis >= needed.max(1) {
            if is_given {
                fail!(
                    call,
                    INSTR_RESOURCE_OFFSET_TOO_MANY,
                    "offset{axis} is given, and a {kind} takes {needed}"
                );
            }
        } else if has_offsets && !is_given {
            fail!(
                call,
                INSTR_RESOURCE_OFFSET_MISS,
                "offset{axis} is undef, and a {kind} takes {needed}"
            );
        } else if has_offsets && !call.cx.has_model(7) {
            match offset.signed_integer() {
                Some(-8..=7) => {}
                Some(texels) => fail!(
                    call,
                    INSTR_TEXTURE_OFFSET,
                    "offset{axis} is {texels}, and must be -8 to 7"
                ),
                None => fail!(
                    call,
                    INSTR_TEXTURE_OFFSET,
                    "offset{axis} must be a constant before shader model 6.7"
                ),
            }
        }
    }
}

fn check_status(call: &Call, status: Operand) {
    let (module, body) = (call.cx.module, call.function.body);
    let is_status = match module.operation(status.value(), body) {
        Some((Op::ExtractValue, &[result, Value::Index(index @ (1 | 4))])) => {
            let ty = module.type_of(result, body);
            module.struct_name(ty).starts_with(b"dx.types.ResRet.")
                && module[ty].members().len() == index as usize + 1
        }
        _ => false,
    };
    if !is_status {
        fail!(
            call,
            INSTR_CHECK_ACCESS_FULLY_MAPPED,
            "the argument is not the status of a resource access"
        );
    }
}
