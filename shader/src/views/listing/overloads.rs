//! What DXC does to the `dx.op` functions as it loads a module: each operation that is called gets
//! a function of its proper name.

use crate::ops::{OpFunctions, Operation};
use dxil_bitcode::ir::{GlobalId, Module};
use dxil_bitcode::text::Style;
use rustc_hash::FxHashSet;
use std::borrow::Cow;

/// A function that is called for an operation, and the name that it should have.
struct Misnamed {
    function: GlobalId,
    operation: &'static Operation,
    name: Vec<u8>,
    /// Linking can rename a struct, and DXC then renames the functions overloaded on it.
    is_renamed: bool,
}

/// The module as DXC holds it. Renamings go into `style`; beside any other misnamed function, such
/// as an early compiler's `dx.op.bfi`, the proper one is declared.
pub(super) fn loaded<'a>(module: &'a Module, style: &mut Style) -> Cow<'a, Module> {
    let (renamed, kept): (Vec<_>, Vec<_>) =
        misnamed(module).into_iter().partition(|it| it.is_renamed);
    style.global_names = renamed
        .into_iter()
        .map(|it| (it.function, it.name))
        .collect();
    let mut loaded = Cow::Borrowed(module);
    if kept.is_empty() {
        return loaded;
    }
    let names = module.globals.iter().map(|global| &module[global.name]);
    let new_names = style.global_names.iter().map(|it| &it.1[..]);
    let mut names: FxHashSet<_> = names.chain(new_names).collect();
    for missing in kept.iter().filter(|it| names.insert(&it.name)) {
        declare(loaded.to_mut(), missing);
    }
    loaded
}

fn misnamed(module: &Module) -> Vec<Misnamed> {
    let functions = OpFunctions::new(module);
    let (mut found, mut name) = (Vec::new(), Vec::with_capacity(64));
    // The last call to a function decides.
    let mut last_calls = vec![None; module.globals.len()];
    for (_, body) in module.bodies() {
        for instruction in &body.instructions {
            if let Some((function, _)) = module.direct_call(instruction) {
                last_calls[function.index()] = Some(instruction);
            }
        }
    }
    for (function, call) in (0..).map(GlobalId::new).zip(last_calls) {
        if let Some(instruction) = call
            && module[function].body().is_none()
            && let Some(operation) = functions.call(instruction).and_then(|it| it.operation())
            && let Some(instance) = operation.instance(module, module[function].value_type)
        {
            name.clear();
            instance.put_function_name(&mut name);
            if name != module.name(function) {
                found.push(Misnamed {
                    function,
                    operation,
                    name: name.clone(),
                    is_renamed: operation.is_named_after_struct() && instance.is_allowed(),
                });
            }
        }
    }
    found
}

fn declare(module: &mut Module, missing: &Misnamed) {
    let attributes = missing.operation.class.add_attributes(module);
    let mut global = module[missing.function].clone();
    global.name = module.add_text(&missing.name);
    if let Some(function) = global.function_mut() {
        function.attributes = Some(attributes);
    }
    module.globals.push(global);
}

#[cfg(test)]
mod tests {
    use super::*;
    use dxil_bitcode::text::Printer;

    #[test]
    fn an_operation_under_an_old_name_is_declared_under_its_own_too() {
        let module = Module::parse_text(
            b"
declare i32 @dx.op.ibfe.i32(i32, i32, i32, i32)
declare i32 @dx.op.ubfe.i32(i32, i32, i32, i32)
define void @main() {
  %1 = call i32 @dx.op.ibfe.i32(i32 51, i32 1, i32 2, i32 3)
  %2 = call i32 @dx.op.ubfe.i32(i32 52, i32 1, i32 2, i32 3)
  ret void
}",
        );
        let (module, mut out) = (module.unwrap(), Vec::new());
        let loaded = loaded(&module, &mut Style::default());
        Printer::new(&loaded)
            .write(&mut out, &mut |_, _, _| {})
            .unwrap();
        let text = String::from_utf8(out).unwrap();
        let added = "}\n\n; Function Attrs: nounwind readnone\n\
            declare i32 @dx.op.tertiary.i32(i32, i32, i32, i32) #0\n\nattributes";
        assert!(text.contains(added), "{text}");
    }
}
