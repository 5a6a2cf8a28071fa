//! Any resource type and any type annotation survives encoding and decoding.

use super::super::*;
use dxil_bitcode::ir::{ConstantKind, Module, Text, Type, TypeId, Value};
use dxil_container::kinds::*;
use proptest::{collection::vec, option, prelude::*, sample::select, test_runner::RngSeed};
use std::sync::LazyLock;

/// A module with the types and texts that the strategies choose among.
struct Stage {
    module: Module,
    texts: Vec<Text>,
    /// The struct at each index has that many members.
    structs: Vec<TypeId>,
    /// The symbol at each index has elements of that many scalars.
    symbols: Vec<Value>,
}

static STAGE: LazyLock<Stage> = LazyLock::new(|| {
    let mut module = Module::default();
    let mut texts = ["albedo", "SV_Target0", "caf\u{e9}"]
        .map(|text| module.add_text(text))
        .to_vec();
    texts.push(Text::EMPTY);
    let add = |count| {
        let (name, members) = (Some(texts[0]), vec![module.common.i32; count].into());
        module.add_type(Type::Struct {
            name,
            members,
            packed: false,
        })
    };
    let structs: Vec<_> = (0..5).map(add).collect();
    let add = |&element| {
        let (name, members) = (Some(texts[0]), [element].into());
        let pointee = module.add_type(Type::Struct {
            name,
            members,
            packed: false,
        });
        let pointer = module.add_type(Type::Pointer {
            pointee,
            address_space: 0,
        });
        module.add_constant(pointer, ConstantKind::Undef)
    };
    let symbols = structs.iter().map(add).collect();
    Stage {
        module,
        texts,
        structs,
        symbols,
    }
});

fn text() -> impl Strategy<Value = Text> {
    select(STAGE.texts.clone())
}

/// Zero and small numbers have spellings of their own.
fn number() -> impl Strategy<Value = u32> {
    prop_oneof![0..5u32, any::<u32>()]
}

prop_compose! {
    fn resource_type()(
        kind in (1..=18u32).prop_map(ResourceKind),
        [is_uav, a, b, c, d, e] in any::<[bool; 6]>(),
        (element_type, element_count, samples) in (0..=22u32, 0..=4u32, 0..=32u32),
        alignment_log2 in 0..16u8,
        number in number(),
    ) -> ResourceType {
        let class = match kind {
            ResourceKind::CBUFFER => ResourceClass::CBUFFER,
            ResourceKind::SAMPLER => ResourceClass::SAMPLER,
            _ if kind.is_feedback() || is_uav && kind != ResourceKind::TBUFFER => ResourceClass::UAV,
            _ => ResourceClass::SRV,
        };
        let mut ty = ResourceType::new(class, kind);
        match kind {
            ResourceKind::CBUFFER | ResourceKind::TBUFFER => ty.size = number,
            ResourceKind::SAMPLER => ty.sampler = SamplerKind(a.into()),
            ResourceKind::STRUCTURED_BUFFER => (ty.stride, ty.alignment_log2) = (number, alignment_log2),
            _ if kind.is_feedback() => ty.feedback = SamplerFeedbackType(a.into()),
            _ if kind.is_typed() => {
                (ty.element_type, ty.element_count) = (ComponentType(element_type), element_count);
                ty.sample_count = if kind.is_multisampled() { samples } else { 0 };
            }
            _ => {}
        }
        if class == ResourceClass::UAV {
            (ty.globally_coherent, ty.reorder_coherent, ty.has_counter) = (a, b, c);
            (ty.rasterizer_ordered, ty.atomic64) = (d, e);
        }
        ty
    }
}

prop_compose! {
    fn resources()(list in vec((resource_type(), text(), [number(), number(), number()]), 0..8)) -> Resources {
        let mut resources = Resources::default();
        for (mut ty, name, [space, lower_bound, size]) in list {
            // What only a handle's words state.
            ty.alignment_log2 = 0;
            if ty.class == ResourceClass::UAV {
                ty.sample_count = 0;
            }
            if ty.kind == ResourceKind::TBUFFER {
                ty.class = ResourceClass::CBUFFER;
            }
            let Resources { srvs, uavs, cbuffers, samplers } = &mut resources;
            let list = [srvs, uavs, cbuffers, samplers].into_iter().nth(ty.class.0 as usize).unwrap();
            let binding = Binding::new(list.len() as u32, space, lower_bound, size);
            list.push(Resource::new(name, STAGE.symbols[ty.element_count as usize], ty, binding));
        }
        resources
    }
}

prop_compose! {
    fn plain_field()(
        [name, semantic] in [text(), text()],
        [precise, used] in any::<[bool; 2]>(),
        matrix in option::of((1..5u32, 1..5u32, 0..4u32)),
        offset in option::of(number()),
        [interpolation, component_type, bitfield_width, vector_size] in [number(), number(), number(), number()],
        resource in option::of(select(STAGE.symbols.clone())),
        unknown in vec(14..100u32, 0..2),
    ) -> FieldAnnotation {
        FieldAnnotation {
            name, semantic, precise, used, offset, resource, bitfield_width, vector_size,
            matrix: matrix.map(|(rows, columns, order)| Matrix { rows, columns, orientation: MatrixOrientation(order) }),
            interpolation: InterpolationMode(interpolation),
            component_type: ComponentType(component_type),
            bitfields: Vec::new(),
            unknown: unknown.into_iter().map(|tag| UnknownTag { tag, value: None }).collect(),
        }
    }
}

fn field() -> impl Strategy<Value = FieldAnnotation> {
    (plain_field(), vec(plain_field(), 0..3))
        .prop_map(|(field, bitfields)| FieldAnnotation { bitfields, ..field })
}

fn template_argument() -> impl Strategy<Value = TemplateArgument> {
    prop_oneof![
        select(STAGE.structs.clone()).prop_map(TemplateArgument::Type),
        any::<i64>().prop_map(TemplateArgument::Integer),
        Just(TemplateArgument::Other(Vec::new())),
    ]
}

prop_compose! {
    fn records()(
        resources in resources(),
        structs in vec((number(), vec(field(), 0..5), vec(template_argument(), 0..3)), 0..4),
        payloads in vec(vec(option::of(any::<u32>().prop_map(PayloadAccess)), 0..5), 0..3),
    ) -> Records {
        let mut records = Records { resources, entry_points: vec![EntryPoint::default()], ..Records::default() };
        for (size, fields, arguments) in structs {
            let mut annotation = StructAnnotation::new(STAGE.structs[fields.len()], size, fields);
            annotation.properties.template_arguments = arguments;
            records.type_annotations.structs_mut().push(annotation);
        }
        for fields in payloads {
            let field = |&access| PayloadField { access, unknown: Vec::new() };
            let annotation = PayloadAnnotation::new(STAGE.structs[fields.len()], fields.iter().map(field).collect());
            records.payload_annotations.push(annotation);
        }
        records
    }
}

/// The stage, with a string for each text, so that encoding finds those very texts.
fn module() -> Module {
    let mut module = STAGE.module.clone();
    for &text in &STAGE.texts {
        module.add_metadata(dxil_bitcode::ir::Metadata::String(text));
    }
    module
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_type_survives_the_handle_words(ty in resource_type()) {
        prop_assert_eq!(ResourceType::from_words(ty.to_words()), ResourceType { atomic64: false, ..ty });
    }

    #[test]
    fn records_survive_an_empty_module_and_replacing_others(first in records(), second in records()) {
        let mut module = module();
        for records in [first, second] {
            records.clone().encode(&mut module).unwrap();
            prop_assert_eq!(Records::decode(&module).unwrap(), records);
        }
    }
}
