//! The parameters, results and attributes of functions.

use std::cell::LazyCell;

use dxil_base::text::printable;
use dxil_bitcode::ir::{
    Attribute, AttributeGroup, AttributeSlot, Body, GlobalId, Module, Text, Type, TypeId,
};
use dxil_container::{NodeLaunchType, ShaderKind};

use super::objects;
use crate::validate::{Context, Rule};

pub(super) fn check(cx: &Context) {
    let module = cx.module;
    let holds_object = LazyCell::new(|| objects::holders(module));
    let foreign = foreign_attributes(module);
    for (id, global, function) in module.functions() {
        let name = || printable(module.name(id));
        match &function.body {
            Some(body) => check_definition(cx, id, body),
            None if cx.is_operation(id) || module.name(id).starts_with(b"llvm.") => continue,
            None => {}
        }
        let ty = &module[global.value_type];
        let is_plain = ty.parameters().is_empty() && ty.result() == Some(module.common.void);
        if !is_plain && holds_object[global.value_type.index()] {
            report!(
                cx,
                Rule::DECL_RESOURCE_IN_FN_SIG,
                id,
                "{} has a resource or another HLSL object in its type, {}",
                name(),
                cx.type_text(global.value_type)
            );
        }
        if !cx.is_library
            && let Some((key, value)) = function.attributes.and_then(|it| foreign[it.index()])
        {
            report!(
                cx,
                Rule::DECL_FN_ATTRIBUTE,
                id,
                "{} has the attribute \"{}\"=\"{}\", which DXIL does not define",
                name(),
                printable(&module[key]),
                printable(&module[value])
            );
        }
    }
}

/// By list of attributes, the key and value of the first that DXIL does not define.
fn foreign_attributes(module: &Module) -> Vec<Option<(Text, Text)>> {
    let foreign = |attribute: &Attribute| {
        let Attribute::String(key, value) = *attribute else {
            return None;
        };
        let value = value.unwrap_or_default();
        match (&module[key], &module[value]) {
            (b"fp32-denorm-mode", b"any" | b"ftz" | b"preserve")
            | (b"waveops-include-helper-lanes", _) => None,
            _ => Some((key, value)),
        }
    };
    let in_group = |group: &AttributeGroup| {
        (group.attributes.iter().find_map(foreign))
            .filter(|_| group.slot == AttributeSlot::FUNCTION)
    };
    let groups: Vec<_> = module.attribute_groups.iter().map(in_group).collect();
    let lists = module.attribute_lists.iter();
    lists
        .map(|list| list.iter().find_map(|&group| groups[group]))
        .collect()
}

fn check_definition(cx: &Context, id: GlobalId, body: &Body) {
    let (module, entry) = (cx.module, cx.entry(id));
    let name = || printable(module.name(id));
    let stage = entry.map(|it| cx.stage_of(it));
    let launch = entry.and_then(|it| it.properties.launch);
    if let (Some(ShaderKind::COMPUTE), Some(launch)) = (stage, launch)
        && launch != NodeLaunchType::default()
    {
        report!(
            cx,
            Rule::META_COMPUTE_WITH_NODE,
            id,
            "the compute shader {} has a node's {launch} launch",
            name()
        );
    }

    let is_shader = entry.is_some() || cx.is_patch_constant(id);
    let result = module[module[id].value_type].result();
    if let Some(result) = result.filter(|&it| is_shader && it != module.common.void) {
        report!(
            cx,
            Rule::DECL_SHADER_RETURN_VOID,
            id,
            "{} returns {}, and must return void",
            name(),
            cx.type_text(result)
        );
    }

    let payload = ("payload", Rule::DECL_PAYLOAD_STRUCT);
    match stage {
        Some(ShaderKind::ANY_HIT | ShaderKind::CLOSEST_HIT) => {
            check_ray_parameters(
                cx,
                id,
                body,
                &[payload, ("attributes", Rule::DECL_ATTR_STRUCT)],
            );
        }
        Some(ShaderKind::MISS) => check_ray_parameters(cx, id, body, &[payload]),
        Some(ShaderKind::CALLABLE) => {
            check_ray_parameters(cx, id, body, &[("parameter", Rule::DECL_PARAM_STRUCT)])
        }
        _ => check_parameters(cx, id, body, is_shader),
    }

    for &attachment in &module[body.attachments] {
        let kind = module.kind_name(attachment);
        report!(
            cx,
            Rule::META_USED,
            id,
            "{} carries !{}, and a function may carry no metadata",
            name(),
            printable(kind)
        );
    }
}

fn check_parameters(cx: &Context, id: GlobalId, body: &Body, is_shader: bool) {
    let (module, count) = (cx.module, body.arguments.len());
    let name = || printable(module.name(id));
    if is_shader && count > 0 {
        report!(
            cx,
            Rule::FLOW_FUNCTION_CALL,
            id,
            "{} must take no parameters, and takes {count}",
            name()
        );
    }
    let mut types = body
        .arguments
        .iter()
        .map(|it| module.without_arrays(passed(module, it.ty)));
    if !cx.is_library
        && let Some(index) = types.position(|ty| is_struct(&module[ty]))
    {
        report!(
            cx,
            Rule::DECL_FN_FLATTEN_PARAM,
            id,
            "parameter {index} of {} holds a struct",
            name()
        );
    }
}

fn check_ray_parameters(cx: &Context, id: GlobalId, body: &Body, expected: &[(&str, Rule)]) {
    let (module, count) = (cx.module, body.arguments.len());
    let name = || printable(module.name(id));
    for (index, &(role, rule)) in expected.iter().enumerate() {
        match body.arguments.get(index).map(|it| passed(module, it.ty)) {
            None => report!(
                cx,
                Rule::DECL_SHADER_MISSING_ARG,
                id,
                "{} lacks its {role}",
                name()
            ),
            Some(ty) if !is_struct(&module[ty]) => {
                report!(
                    cx,
                    rule,
                    id,
                    "{} takes {} as its {role}, and must take a struct",
                    name(),
                    cx.type_text(ty)
                );
            }
            Some(_) => {}
        }
    }
    if count > expected.len() {
        report!(
            cx,
            Rule::DECL_EXTRA_ARGS,
            id,
            "{} takes {count} parameters, and its stage has {}",
            name(),
            expected.len()
        );
    }
}

/// What a parameter passes, by value or by reference.
fn passed(module: &Module, ty: TypeId) -> TypeId {
    module[ty].pointee().unwrap_or(ty)
}

fn is_struct(ty: &Type) -> bool {
    matches!(ty, Type::Struct { .. } | Type::Opaque { .. })
}
