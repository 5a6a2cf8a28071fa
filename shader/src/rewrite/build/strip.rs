//! Taking from a module what the driver does not need, as DXC does for the DXIL part.

use dxil_base::Result;
use dxil_bitcode::ir::{GlobalId, GlobalKind, MetadataId, Module, Text, Value};
use dxil_container::ShaderKind;
use rustc_hash::FxHashSet;

use crate::Program;
use crate::derive::References;
use crate::metadata::{Records, ShaderFlags};

const MODULE_FLAGS: &str = "llvm.module.flags";

pub(crate) fn has_debug_information(module: &Module) -> bool {
    module.named("llvm.dbg.cu").is_some()
}

/// Removes LLVM's debug information, the sources and the compiler's arguments.
pub(crate) fn debug_information(module: &mut Module) -> Result<()> {
    for name in ["contents", "defines", "mainFileName", "args"] {
        module.remove_named(&format!("dx.source.{name}"));
    }
    module.remove_named("dx.binding.table");
    let flags = module
        .named(MODULE_FLAGS)
        .unwrap_or_default()
        .iter()
        .flatten()
        .copied();
    let kept: Vec<_> = flags.filter(|&flag| !is_debug_flag(module, flag)).collect();
    match kept[..] {
        [] => module.remove_named(MODULE_FLAGS),
        _ => module.set_named(MODULE_FLAGS, kept),
    }
    module.strip_debug_info()
}

fn is_debug_flag(module: &Module, flag: MetadataId) -> bool {
    let key = || module.metadata_string((*module.node(flag)?.get(1)?)?);
    matches!(key(), Some(b"Dwarf Version" | b"Debug Info Version"))
}

/// Removes layouts, the names of values, the names of resources where no linker needs them, and
/// the variables that only debug information used.
pub(super) fn reflection(program: Program) -> Result<Module> {
    let is_library = program.shader_model()?.0 == ShaderKind::LIBRARY;
    // A linker lowers minimum precision, and an older validator reads the annotations of functions.
    let keeps_functions = is_library
        && !program.flags()?.contains(ShaderFlags::NATIVE_LOW_PRECISION)
        || !program.validator_version()?.at_least(1, 5);
    let needed = needed_variables(&program)?;

    let mut module = program.into_module();
    let mut records = Records::decode(&module)?;
    records.type_annotations.structs_mut().clear();
    if !keeps_functions {
        records.type_annotations.functions_mut().clear();
    }
    if !is_library {
        records
            .resources
            .iter_mut()
            .for_each(|resource| resource.name = Text::EMPTY);
    }
    records.encode(&mut module)?;
    module.strip_local_names();
    module.remove_globals(|id, global| global.variable().is_some() && !needed.contains(&id))?;
    Ok(module)
}

/// The globals that code, a resource or LLVM itself refers to.
fn needed_variables(program: &Program) -> Result<FxHashSet<GlobalId>> {
    let module = program.module();
    let mut needed: FxHashSet<_> = (program.resources()?.iter())
        .filter_map(|resource| resource.global(module))
        .collect();
    let mut references = References::new(module);
    for (id, global) in module.iter_globals() {
        let is_root = global.variable().is_none() || module.name(id).starts_with(b"llvm.");
        if is_root || needed.contains(&id) {
            needed.extend(match global.kind {
                GlobalKind::Function(_) => references.of(id, false)?,
                _ => references.reached_from(vec![Value::Global(id)], false)?,
            });
        }
    }
    Ok(needed)
}
