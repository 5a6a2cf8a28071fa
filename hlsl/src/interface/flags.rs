//! The flags that compile the text again. None of them holds text that the shader chose, but for
//! the entry point's name, which has been made an identifier.

use super::Unit;
use dxil_base::Result;
use dxil_container::ResourceClass;
use dxil_shader::metadata::ShaderFlags;

/// The minor version of `lib_6_x`, which is for offline linking.
const OFFLINE: u32 = 15;

pub fn of(unit: &Unit) -> Result<Vec<String>> {
    let Some(prefix) = unit.stage.profile_prefix() else {
        refuse!("a shader of the stage {}", unit.stage);
    };
    let mut flags = vec![match unit.model.minor {
        OFFLINE => format!("-T {prefix}_{}_x", unit.model.major),
        minor => format!("-T {prefix}_{}_{minor}", unit.model.major),
    }];
    let entry = unit.program.main_entry_point()?;
    if !unit.is_library() {
        flags.push(format!("-E {}", unit.entry_name(entry)));
    }
    let has = |flag| unit.flags.contains(flag);
    let has_uavs = unit
        .resources
        .iter()
        .any(|declared| declared.resource.ty.class == ResourceClass::UAV);
    let has_qualifiers = !unit.described.payload_annotations()?.is_empty();
    let qualifies_by_default = unit.is_library() && unit.model.at_least(6, 7);
    let switches = [
        ("-HV 2021", true),
        ("-enable-16bit-types", unit.names.is_16_bit_native),
        ("-pack-optimized", unit.packer.is_optimized),
        ("-Zpr", unit.names.is_row_major_default),
        ("-Od", has(ShaderFlags::DISABLE_OPTIMIZATIONS)),
        ("-Gis", has(ShaderFlags::DISABLE_MATH_REFACTORING)),
        (
            "-all-resources-bound",
            has(ShaderFlags::ALL_RESOURCES_BOUND),
        ),
        (
            "-res-may-alias",
            unit.model.at_least(6, 7) && has_uavs && !has(ShaderFlags::RESOURCES_MAY_NOT_ALIAS),
        ),
        (
            "-enable-payload-qualifiers",
            has_qualifiers && !qualifies_by_default,
        ),
        (
            "-disable-payload-qualifiers",
            !has_qualifiers && qualifies_by_default && unit.layouts.has_payloads,
        ),
        (
            "-force-rootsig-ver rootsig_1_0",
            unit.root_signatures.is_version_1_0,
        ),
    ];
    flags.extend(
        switches
            .into_iter()
            .filter(|&(_, is_on)| is_on)
            .map(|(flag, _)| flag.into()),
    );
    flags.extend(denormal_mode(unit).map(|mode| format!("-denorm {mode}")));
    flags.extend(
        entry
            .properties
            .auto_binding_space
            .map(|space| format!("-auto-binding-space {space}")),
    );
    Ok(flags)
}

fn denormal_mode(unit: &Unit) -> Option<&'static str> {
    let stated = unit.module.functions().find_map(|(_, _, function)| {
        unit.module
            .string_attribute(function.attributes, "fp32-denorm-mode")
    })?;
    ["preserve", "ftz"]
        .into_iter()
        .find(|mode| mode.as_bytes() == stated)
}
