//! What a library exports, and the access qualifiers of its ray payloads.

use crate::metadata::PayloadAnnotation;
use crate::reflect::layout::{Layouts, Packing, narrow};
use crate::reflect::{Export, Payload, PayloadField, budget::Budget};
use crate::{Program, names::unmangled};
use dxil_base::Result;
use dxil_container::{ShaderKind, rdat::RuntimeData};
use rustc_hash::FxHashMap;

fn export(name: &[u8], stage: ShaderKind, budget: &Budget) -> Result<Export> {
    Ok(Export {
        name: budget.text(unmangled(name))?,
        mangled_name: budget.text(name)?,
        stage,
    })
}

pub(super) fn exports(program: &Program, budget: &Budget) -> Result<Vec<Export>> {
    let module = program.module();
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
    exported
        .map(|(id, ..)| export(module.name(id), stage(id), budget))
        .collect()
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
