//! The `dx.op` functions that DXC renames as it loads a module.

use crate::ops::OpFunctions;
use dxil_bitcode::ir::{GlobalId, Module};

/// Linking can rename a struct, and DXC then names the functions overloaded on it to match.
pub(super) fn corrected_names(module: &Module) -> Vec<(GlobalId, Vec<u8>)> {
    let functions = OpFunctions::new(module);
    let mut seen = vec![false; module.globals.len()];
    let mut corrected = Vec::new();
    // The last call to a function decides.
    let bodies: Vec<_> = module.bodies().map(|(_, body)| body).collect();
    for instruction in bodies.iter().flat_map(|body| &body.instructions).rev() {
        if let Some((callee, _)) = module.direct_call(instruction)
            && !std::mem::replace(&mut seen[callee.index()], true)
            && module[callee].body().is_none()
            && let Some(operation) = functions
                .call(instruction)
                .and_then(|call| call.operation())
            && operation.is_named_after_struct()
            && let Some(instance) = operation.instance(module, module[callee].value_type)
            && instance.is_allowed()
        {
            let mut name = Vec::new();
            instance.put_function_name(&mut name);
            if name != module.name(callee) {
                corrected.push((callee, name));
            }
        }
    }
    corrected
}
