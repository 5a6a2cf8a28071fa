//! RDAT. Its subobjects are compared as part of the interface, as far as the model knows them.

use crate::diff::{Options, Verdict, restated::Table};
use dxil_base::{Result, limits::OUTPUT_SIZE, text::printable};
use dxil_container::{
    FeatureFlags,
    rdat::{Function, Resource, ResourceFlags, RuntimeData, SubobjectValue},
};
use dxil_shader::Register;
use std::cell::Cell;

pub(super) fn compare(
    both: &[RuntimeData<'_>; 2],
    have_one_validator: bool,
    options: &Options,
    table: &mut Table,
) -> Result<()> {
    let resources = both.each_ref().map(|data| {
        let row = |resource: &Resource| {
            // The rest of the flags follow from the code, and ids and names may change.
            let flags = resource.flags.without(ResourceFlags::ATOMIC64_USE);
            (
                register(resource),
                (resource.kind, resource.upper_bound, flags),
            )
        };
        let mut rows: Vec<_> = data.resources.rows.iter().map(row).collect();
        // Resources that have no register yet share a key.
        rows.sort_by_key(|(_, (kind, last, flags))| (kind.0, *last, flags.0));
        rows
    });
    table.rows(Verdict::Interface, &resources, |(kind, last, flags)| {
        format!("{kind} up to {last}, {flags}")
    });

    let declared = functions(both, |function| {
        (
            function.kind,
            function.payload_size,
            function.attribute_size,
        )
    })?;
    table.rows(
        Verdict::Interface,
        &declared,
        |(kind, payload, attributes)| format!("{kind}, payload {payload}, attributes {attributes}"),
    );
    if !options.ignore_features {
        let optional = FeatureFlags::USES_DERIVATIVES | FeatureFlags::REQUIRES_GROUP;
        let features = functions(both, |function| function.features.without(optional))?;
        table.rows(Verdict::Interface, &features, ToString::to_string);
    }
    if have_one_validator {
        let limits = functions(both, |function| {
            let waves = [function.min_wave_lanes, function.max_wave_lanes];
            (function.stages, function.min_target, function.flags, waves)
        })?;
        table.rows(Verdict::Code, &limits, |(stages, target, ..)| {
            format!("stages {:#x}, from {}", stages.0, target.shader_model())
        });
    }

    let unknown = both.each_ref().map(|data| {
        let values = data.subobjects.rows.iter().map(|subobject| subobject.value);
        let unknown = values.filter(|value| matches!(value, SubobjectValue::Other(_)));
        unknown.count()
    });
    // Its words may refer to any byte of the part, and the two parts differ.
    let has_unknown = [false, unknown != [0, 0]];
    table.value(Verdict::Code, "unknown subobject", has_unknown, |_| {
        String::new()
    });
    Ok(())
}

fn register(resource: &Resource) -> Register {
    Register::new(resource.class, resource.lower_bound, resource.space)
}

/// Something of each function, by its name. An entry point's mangled name may change.
fn functions<T>(
    both: &[RuntimeData<'_>; 2],
    value: impl Fn(&Function) -> T,
) -> Result<[Vec<(String, T)>; 2]> {
    // Any number of functions can share one long name.
    let size = Cell::new(0);
    let [old, new] = both.each_ref().map(|data| {
        let rows = data.functions.rows.iter().map(|function| {
            let name = match function.kind {
                dxil_container::ShaderKind::LIBRARY => data.string(function.name),
                _ => data.string(function.unmangled_name),
            };
            size.set(size.get() + name.len());
            OUTPUT_SIZE.check(size.get())?;
            Ok((printable(name).into_owned(), value(function)))
        });
        rows.collect::<Result<_>>()
    });
    Ok([old?, new?])
}
