//! What a library exports, and the access qualifiers of its ray payloads.

use crate::metadata::{FunctionAnnotation, InputQualifier, ParameterAnnotation, PayloadAnnotation};
use crate::reflect::layout::{Layouts, Packing, narrow};
use crate::reflect::{Export, Parameter, Payload, PayloadField, budget::Budget};
use crate::{Program, names::unmangled};
use dxil_base::Result;
use dxil_bitcode::ir::TypeId;
use dxil_container::{ShaderKind, rdat::RuntimeData};
use rustc_hash::FxHashMap;

fn export(name: &[u8], stage: ShaderKind, budget: &Budget) -> Result<Export> {
    Ok(Export {
        name: budget.text(unmangled(name))?,
        mangled_name: budget.text(name)?,
        stage,
        ..Export::default()
    })
}

pub(super) fn exports(program: &Program, layouts: &Layouts) -> Result<Vec<Export>> {
    let module = program.module();
    // The describing module has its own ids, and the same names.
    let annotated: FxHashMap<_, _> = (layouts.annotations.functions().iter())
        .map(|annotation| (layouts.module.name(annotation.function), annotation))
        .collect();
    let lowered = program.shaders()?.map(|(stage, it)| (it.function, stage));
    let high_level = program.function_properties()?.iter();
    let high_level = high_level.filter_map(|it| Some((it.function, it.properties.kind?)));
    let stages: FxHashMap<_, _> = lowered.chain(high_level).collect();
    let exported = module
        .functions()
        .filter(|(_, global, function)| function.is_definition && !global.linkage.is_local());
    let stage = |id| {
        stages
            .get(&Some(id))
            .copied()
            .unwrap_or(ShaderKind::LIBRARY)
    };
    let mut exports = Vec::new();
    for (id, ..) in exported {
        let mut export = export(module.name(id), stage(id), &layouts.budget)?;
        if let Some(annotation) = annotated.get(module.name(id)) {
            add_prototype(&mut export, annotation, layouts)?;
        }
        exports.push(export);
    }
    Ok(exports)
}

fn add_prototype(export: &mut Export, of: &FunctionAnnotation, layouts: &Layouts) -> Result<()> {
    let module = layouts.module;
    let signature = &module[module[of.function].value_type];
    let parameters = signature.parameters().iter().zip(&of.parameters);
    let parameters = parameters.map(|(&ty, annotation)| parameter(ty, annotation, layouts));
    export.parameters = Some(parameters.collect::<Result<_>>()?);
    if let Some(ty) = signature.result().filter(|&ty| ty != module.common.void) {
        export.result = Some(parameter(ty, &of.result, layouts)?);
    }
    Ok(())
}

fn parameter(ty: TypeId, of: &ParameterAnnotation, layouts: &Layouts) -> Result<Parameter> {
    let field = layouts.parameter(ty, of)?;
    Ok(Parameter {
        direction: match of.qualifier {
            InputQualifier::IN => "in".into(),
            InputQualifier::OUT => "out".into(),
            InputQualifier::INOUT => "inout".into(),
            other => other.to_string(),
        },
        type_name: field.type_name,
        dimensions: field.array.map(|array| array.dimensions),
        row_major: field.shape.and_then(|shape| shape.row_major),
        semantic: layouts
            .budget
            .stated_text(&layouts.module[of.field.semantic])?,
    })
}

/// For a file that has reflection and no code.
pub(super) fn exports_in_rdat(data: &RuntimeData, budget: &Budget) -> Result<Vec<Export>> {
    let functions = data.functions.rows.iter();
    functions
        .map(|it| export(data.string(it.name), it.kind, budget))
        .collect()
}

pub(super) fn payloads(described: &Program, layouts: &Layouts) -> Result<Vec<Payload>> {
    let payloads = described.payload_annotations()?.iter();
    payloads.map(|it| payload(it, layouts)).collect()
}

fn payload(payload: &PayloadAnnotation, layouts: &Layouts) -> Result<Payload> {
    let named = layouts.annotations.of_struct(payload.ty);
    let offsets = layouts.data.member_offsets(payload.ty);
    let mut fields = Vec::new();
    for (index, (field, offset)) in payload.fields.iter().zip(offsets).enumerate() {
        let name = named.and_then(|it| it.fields.get(index)).map(|it| it.name);
        let stages = field.access.unwrap_or_default().stages().into_iter();
        fields.push(PayloadField {
            name: layouts
                .budget
                .stated_text(&layouts.module[name.unwrap_or_default()])?,
            offset: narrow(offset),
            read: stages
                .clone()
                .filter(|it| it.1)
                .map(|it| it.0.into())
                .collect(),
            write: stages.filter(|it| it.2).map(|it| it.0.into()).collect(),
        });
    }
    Ok(Payload {
        name: layouts.budget.text(layouts.struct_name(payload.ty))?,
        size: layouts.struct_size(payload.ty, Packing::Tight),
        fields,
    })
}
