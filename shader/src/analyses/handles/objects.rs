//! The types that can hold a resource, and the constant pointers to one.

use crate::metadata::Resources;
use crate::ops::OpType;
use dxil_bitcode::ir::{ConstantKind, GlobalId, Module, Op, Type, TypeId, Value};

/// By type: whether it is a handle or resource object, or arrays of and pointers to one.
pub(super) fn holders(module: &Module, resources: &Resources, is_high_level: bool) -> Vec<bool> {
    let handle = OpType::Handle.struct_name().unwrap_or_default().as_bytes();
    let is_handle = |ty: &Type| {
        ty.name()
            .is_some_and(|name| module[name].starts_with(handle))
    };
    let mut objects: Vec<_> = module.types().iter().map(is_handle).collect();
    for global in resources
        .iter()
        .filter_map(|resource| resource.global(module))
    {
        objects[module.without_arrays(module[global].value_type).index()] = true;
    }
    // An object that is only ever a local variable or parameter shows in what makes its handle.
    for (_, global, _) in module.functions() {
        let name = &module[global.name];
        let makes_handle = name.starts_with(b"dx.op.createHandleForLib")
            || is_high_level && name.starts_with(b"dx.hl.createhandle");
        if makes_handle && let [_opcode, object, ..] = module[global.value_type].parameters() {
            objects[innermost(module, *object).index()] = true;
        }
    }
    let holds = |index| {
        let object = innermost(module, TypeId::new(index));
        objects[object.index()] && module[object].name().is_some()
    };
    (0..objects.len()).map(holds).collect()
}

fn innermost(module: &Module, mut ty: TypeId) -> TypeId {
    while let Type::Array { element: inner, .. } | Type::Pointer { pointee: inner, .. } = module[ty]
    {
        ty = inner;
    }
    ty
}

/// The global that a constant pointer is into, and the operands of the last step into it.
pub(super) fn base_of(module: &Module, mut value: Value) -> Option<(GlobalId, &[Value])> {
    let mut step = None;
    loop {
        if let Value::Global(global) = value {
            return Some((global, step.unwrap_or_default()));
        }
        let ConstantKind::Expression { op, operands } = module.constant(value)?.kind else {
            return None;
        };
        match op {
            Op::GetElementPtr { .. } => step = step.or(Some(&module[operands])),
            Op::Cast(_) => {}
            _ => return None,
        }
        value = *module[operands].first()?;
    }
}
