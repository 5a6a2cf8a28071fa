//! PSV0. Each validator has added to its records, so only what both sides have room for counts.

use crate::diff::{Verdict, restated::Table};
use dxil_base::text::printable;
use dxil_container::{
    SemanticKind, ShaderKind,
    psv::{BindingFlags, Element, Psv, RuntimeInfo, StageInfo},
};
use dxil_shader::Register;
use std::fmt::Debug;

pub(super) fn compare(both: &[Psv<'_>; 2], stage: Option<ShaderKind>, table: &mut Table) {
    let infos = both.each_ref().map(|psv| &psv.info);
    let version = infos[0].version().min(infos[1].version());
    compare_info(infos, version, stage.unwrap_or(ShaderKind::INVALID), table);
    compare_resources(both, table);
    if version >= 1 {
        let psvs = both.each_ref();
        compare_elements("input", psvs.map(|psv| &psv.inputs[..]), table);
        compare_elements("output", psvs.map(|psv| &psv.outputs[..]), table);
        let third = psvs.map(|psv| &psv.patch_constants[..]);
        compare_elements("patch constant or primitive output", third, table);
        let dependencies = psvs.map(|psv| &psv.dependencies);
        table.value(Verdict::Code, "view ID state", dependencies, |_| {
            String::new()
        });
    }
}

fn plain(value: &impl Debug) -> String {
    format!("{value:?}")
}

/// The entry point's name is left out: the runtime takes it from the module.
fn compare_info(both: [&RuntimeInfo; 2], version: usize, stage: ShaderKind, table: &mut Table) {
    use Verdict::{Code, Interface};
    let states = both.map(|info| info.stage(stage));
    let declared = states.map(|state| declared_state(state, version));
    table.value(Interface, "state of the stage", declared, plain);
    if version >= 1 && declared[0] == declared[1] {
        table.value(Code, "state of the stage", states, plain);
    }
    table.value(Interface, "wave sizes", both.map(|it| it.wave_lanes), plain);
    if version >= 1 {
        table.value(
            Interface,
            "stage",
            both.map(|it| it.kind),
            ToString::to_string,
        );
        table.value(Code, "view ID flag", both.map(|it| it.uses_view_id), plain);
        let registers = both.map(|it| (it.input_vectors, it.output_vectors));
        table.value(Interface, "input and output registers", registers, plain);
    }
    if version >= 2 {
        table.value(Interface, "threads", both.map(|it| it.threads), plain);
    }
    if version >= 4 {
        let bytes = both.map(|it| it.group_shared_bytes);
        table.value(Code, "groupshared bytes", bytes, plain);
    }
}

/// The state without what follows from the code, and without what this version has no room for.
fn declared_state(mut state: StageInfo, version: usize) -> StageInfo {
    match &mut state {
        StageInfo::Mesh {
            group_shared_bytes,
            view_dependent_bytes,
            ..
        } => (*group_shared_bytes, *view_dependent_bytes) = (0, 0),
        StageInfo::Hull {
            patch_constant_vectors,
            ..
        }
        | StageInfo::Domain {
            patch_constant_vectors,
            ..
        } if version == 0 => *patch_constant_vectors = 0,
        StageInfo::Geometry { max_vertices, .. } if version == 0 => *max_vertices = 0,
        _ => {}
    }
    state
}

fn compare_resources(both: &[Psv<'_>; 2], table: &mut Table) {
    let have_kinds = both.iter().all(Psv::has_resource_kinds);
    let rows = |with_usage: bool| {
        both.each_ref().map(|psv| {
            let rows = psv.resources.iter().copied().map(|mut resource| {
                if !have_kinds {
                    (resource.kind, resource.flags) = Default::default();
                } else if !with_usage {
                    resource.flags = resource.flags.without(BindingFlags::USED_BY_ATOMIC64);
                }
                let class = resource.binding_type.class();
                (
                    Register::new(class, resource.lower_bound, resource.space),
                    resource,
                )
            });
            rows.collect()
        })
    };
    let declared = rows(false);
    table.rows(Verdict::Interface, &declared, |it| {
        format!("{} {} up to {}", it.binding_type, it.kind, it.upper_bound)
    });
    if declared[0] == declared[1] {
        table.rows(Verdict::Code, &rows(true), |it| it.flags.to_string());
    }
}

fn compare_elements(kind: &str, both: [&[Element<'_>]; 2], table: &mut Table) {
    let key = |element: &Element| {
        let index = element.indices.first().unwrap_or(&0);
        let semantic = match element.kind {
            SemanticKind::ARBITRARY => printable(element.name).to_ascii_uppercase(),
            system_value => system_value.to_string(),
        };
        match element.stream {
            0 => format!("{kind} {semantic}{index}"),
            stream => format!("{kind} {semantic}{index} of stream {stream}"),
        }
    };
    let declared = both.map(|elements| {
        let rows = elements.iter().map(|element| {
            let mut declared = element.clone();
            (declared.name, declared.dynamic_index_mask) = (&[], 0);
            (key(element), declared)
        });
        rows.collect()
    });
    table.rows(Verdict::Interface, &declared, |it| {
        let (ty, columns, interpolation) = (it.component_type, it.columns, it.interpolation);
        let (row, column) = (it.start_row, it.start_column);
        format!("{columns} {ty} at register {row}, column {column}, {interpolation}")
    });
    if both[0].len() == both[1].len() {
        let masks = both.map(|elements| {
            let rows = elements.iter().map(|it| (key(it), it.dynamic_index_mask));
            rows.collect()
        });
        table.rows(Verdict::Code, &masks, |mask| {
            format!("indexed mask {mask:#x}")
        });
    }
}
