//! Taking the user's names out of a module.

use dxil_base::{Result, bail};
use dxil_bitcode::ir::{GlobalId, Metadata, MetadataId, Module, Text, TypeId};
use dxil_container::ShaderKind;
use rustc_hash::FxHashMap;

use super::aliases::{Aliases, is_builtin};
use crate::metadata::{Profile, Records, SubobjectState};
use crate::ops::OpFunctions;
use crate::rewrite::build::strip;

/// What a shader's only entry point is called afterwards.
const ENTRY_NAME: &str = "main";

/// The named metadata that stays beside DXIL's records.
const LLVM_RECORDS: [&str; 2] = ["llvm.ident", "llvm.module.flags"];

pub(super) fn without_names(mut module: Module) -> Result<Module> {
    if module.named("dx.fnprops").is_some() {
        bail!(Unsupported: "this is a high-level module (dxc -fcgl), which needs its names to be compiled");
    }
    let is_library = Profile::of(&module)?.0 == ShaderKind::LIBRARY;
    let mut aliases = Aliases::new(is_library);
    strip::debug_information(&mut module)?;
    module.strip_local_names();
    let entry = in_records(&mut module, is_library, &mut aliases)?;
    in_attachments(&mut module, &mut aliases);
    in_structs(&mut module, &mut aliases);
    in_globals(&mut module, entry, is_library, &mut aliases);
    let is_uncalled = in_operations(&mut module);
    module.remove_globals(|id, _| is_uncalled[id.index()])?;
    Ok(module)
}

/// It gives the function of the entry point, outside a library.
fn in_records(
    module: &mut Module,
    is_library: bool,
    aliases: &mut Aliases,
) -> Result<Option<GlobalId>> {
    let mut records = Records::decode(module)?;
    records.type_annotations.structs_mut().clear();
    for function in records.type_annotations.functions_mut() {
        for parameter in function.parameters.iter_mut().chain([&mut function.result]) {
            parameter.field.name = Text::EMPTY;
        }
    }
    for resource in records.resources.iter_mut() {
        if !is_library {
            resource.name = Text::EMPTY;
        } else if resource.binding.is_allocated() {
            let alias = aliases.shared("r", &module[resource.name]);
            resource.name = module.add_text(alias);
        }
    }
    for subobject in &mut records.subobjects {
        if let SubobjectState::GlobalRootSignature { text, .. }
        | SubobjectState::LocalRootSignature { text, .. } = &mut subobject.state
        {
            *text = Text::EMPTY;
        }
    }
    let entry = records.entry_points.first_mut().filter(|_| !is_library);
    let function = entry.and_then(|entry| {
        entry.name = module.add_text(ENTRY_NAME);
        entry.function
    });

    let known = records.encode(module)?;
    let mut all = std::mem::take(&mut module.named_metadata);
    all.retain(|named| {
        known
            .iter()
            .chain(&LLVM_RECORDS)
            .any(|name| *name.as_bytes() == module[named.name])
    });
    module.named_metadata = all;
    Ok(function)
}

/// Alias scopes are named after functions and parameters, and type-based alias metadata after
/// structs. Such strings are those that no record reaches.
fn in_attachments(module: &mut Module, aliases: &mut Aliases) {
    let mut is_in_record = vec![false; module.metadata.len()];
    let roots = module
        .named_metadata
        .iter()
        .flat_map(|named| &module[named.operands]);
    let mut pending: Vec<MetadataId> = roots.flatten().copied().collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_in_record[id.index()], true) {
            pending.extend(module.references(id));
        }
    }
    for index in (0..is_in_record.len()).filter(|&index| !is_in_record[index]) {
        if let Metadata::String(text) = module.metadata[index]
            && !is_builtin(&module[text])
        {
            let alias = aliases.shared("m", &module[text]);
            module.metadata[index] = Metadata::String(module.add_text(alias));
        }
    }
}

fn in_structs(module: &mut Module, aliases: &mut Aliases) {
    for ty in (0..module.types().len()).map(TypeId::new) {
        if !is_builtin(module.struct_name(ty)) {
            let alias = aliases.of_struct(module.struct_name(ty));
            module.set_struct_name(ty, alias);
        }
    }
}

/// The new names have a dot, so that none is that of an export.
fn in_globals(
    module: &mut Module,
    entry: Option<GlobalId>,
    is_library: bool,
    aliases: &mut Aliases,
) {
    for id in (0..module.globals.len()).map(GlobalId::new) {
        let (global, name) = (&module[id], module.name(id));
        let alias = match (global.function(), global.linkage.is_local()) {
            _ if Some(id) == entry => ENTRY_NAME.into(),
            _ if is_builtin(name) => continue,
            (Some(_), false) if is_library => continue,
            (Some(_), _) => aliases.private("function."),
            (None, true) => aliases.private("variable."),
            (None, false) => aliases.shared("variable.", name),
        };
        module[id].name = module.add_text(alias);
    }
    // A comdat goes by the name of a global in it.
    let members = module
        .globals
        .iter()
        .filter_map(|global| Some((global.comdat?, global.name)));
    let names: FxHashMap<_, _> = members.collect();
    for index in 0..module.comdats.len() {
        let unused = || module.add_text(aliases.private("comdat."));
        module.comdats[index].name = names.get(&index).copied().unwrap_or_else(unused);
    }
}

/// Names each operation that is overloaded on a struct after that struct's new name. It gives, by
/// global, whether that is an operation which nothing calls, and whose name so cannot be worked out.
fn in_operations(module: &mut Module) -> Vec<bool> {
    let operations = OpFunctions::new(module);
    let calls = module.bodies().flat_map(|(_, body)| operations.calls(body));
    let called: FxHashMap<_, _> = calls
        .map(|(_, call)| (call.callee, call.operation()))
        .collect();
    let is_uncalled = |(id, _)| operations.contains(id) && !called.contains_key(&id);
    let is_uncalled = module.iter_globals().map(is_uncalled).collect();
    for (function, operation) in called {
        let operation = operation.filter(|operation| operation.is_named_after_struct());
        if let Some(instance) =
            operation.and_then(|it| it.instance(module, module[function].value_type))
        {
            let mut name = Vec::new();
            instance.put_function_name(&mut name);
            module[function].name = module.add_text(name);
        }
    }
    is_uncalled
}
