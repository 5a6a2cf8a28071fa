//! Linkage, initializers, aliases and the headers of functions.

use crate::ir::{
    AttributeKind, ConstantKind, Function, Global, GlobalId, GlobalKind, Linkage, Module, Type,
    TypeId, Value, Variable,
};
use dxil_base::text::printable;
use rustc_hash::FxHashMap;

use super::{Verifier, attributes, calls};

const DLL_IMPORT: u32 = 1;

pub(super) fn check(verifier: &Verifier) {
    let module = verifier.module;
    // Functions can share their type and their attributes, and either can be long.
    let mut takes_metadata = vec![None; module.types().len()];
    let mut headers = FxHashMap::with_capacity_and_hasher(module.globals.len(), Default::default());
    for (id, global) in module.iter_globals() {
        let name = || printable(module.name(id));
        let fault = match &global.kind {
            GlobalKind::Variable(variable) => variable_fault(module, global, variable),
            GlobalKind::Function(function) => {
                // LLVM gives its own functions their attributes, whatever the file says.
                if !module.is_intrinsic(id) {
                    let (ty, list) = (global.value_type, function.attributes);
                    let check_type = || module[ty].parameters().contains(&module.common.metadata);
                    if *takes_metadata[ty.index()].get_or_insert_with(check_type) {
                        malformed!(
                            verifier,
                            id,
                            "{} takes metadata, and is not LLVM's own",
                            name()
                        );
                    }
                    let check_list = || attributes::header_fault(module, verifier, list, ty);
                    if let Some(fault) = headers.entry((ty, list)).or_insert_with(check_list) {
                        malformed!(verifier, id, "{}: {fault}", name());
                    }
                }
                function_fault(module, id, function, verifier)
            }
            &GlobalKind::Alias(target) => alias_fault(module, global, target),
        };
        if let Some(fault) = linkage_fault(module, global).or(fault) {
            malformed!(verifier, id, "{} {fault}", name());
        }
    }
}

fn is_declaration(global: &Global) -> bool {
    global.variable().is_some_and(|it| it.initializer.is_none())
        || global.function().is_some_and(|it| !it.is_definition)
}

fn linkage_fault(module: &Module, global: &Global) -> Option<&'static str> {
    let (linkage, is_declared) = (global.linkage.current(), is_declaration(global));
    let is_elsewhere = linkage == Linkage::AVAILABLE_EXTERNALLY;
    let is_array =
        global.variable().is_some() && matches!(module[global.value_type], Type::Array { .. });
    let comdat = global
        .comdat
        .map(|index| &module[module.comdats[index].name]);
    Some(match linkage {
        Linkage::APPENDING if !is_array => "has appending linkage, and is no array",
        _ if is_declared && !matches!(linkage, Linkage::EXTERNAL | Linkage::EXTERN_WEAK) => {
            "is only declared, so its linkage must be external"
        }
        _ if (is_declared || is_elsewhere) && comdat.is_some() => {
            "is defined elsewhere, and is in a comdat"
        }
        Linkage::PRIVATE if comdat == Some(&module[global.name]) => {
            "names a comdat, and is private"
        }
        Linkage::COMMON
            if global.variable().is_none_or(|it| it.is_constant) || comdat.is_some() =>
        {
            "has common linkage, which is for variables that are not constant and in no comdat"
        }
        Linkage::EXTERNAL if is_declared => return None,
        _ if global.dll_storage == DLL_IMPORT && !is_elsewhere => {
            "is dllimport, and is no external declaration"
        }
        _ => return None,
    })
}

fn variable_fault(module: &Module, global: &Global, variable: &Variable) -> Option<&'static str> {
    let (linkage, contents) = (global.linkage.current(), variable.initializer?);
    if module.constant_type(contents) != Some(global.value_type) {
        return Some("has an initializer of another type");
    }
    if linkage == Linkage::COMMON && !is_zero(module, contents) {
        return Some("has common linkage, so it must start as zero");
    }
    let element = module[global.value_type].element(0);
    let fits = match &module[global.name] {
        b"llvm.global_ctors" | b"llvm.global_dtors" => {
            element.is_none_or(|it| is_constructor(module, it))
        }
        b"llvm.used" | b"llvm.compiler.used" => {
            element.is_none_or(|it| module[it].pointee().is_some())
        }
        _ => return None,
    };
    (!fits || linkage != Linkage::APPENDING)
        .then_some("must have appending linkage and the type that LLVM gives it")
}

fn is_zero(module: &Module, value: Value) -> bool {
    let is_null = module
        .constant(value)
        .is_some_and(|it| it.kind == ConstantKind::Null);
    is_null || module.integer(value).or(module.float_bits(value)) == Some(0)
}

/// Whether a type is `{ i32, void ()* }` or `{ i32, void ()*, i8* }`.
fn is_constructor(module: &Module, ty: TypeId) -> bool {
    let &[priority, function, ref data @ ..] = module[ty].members() else {
        return false;
    };
    let is_plain = |ty: TypeId| {
        module[ty].result() == Some(module.common.void) && module[ty].parameters().is_empty()
    };
    priority == module.common.i32
        && module[function].pointee().is_some_and(is_plain)
        && data.len() <= 1
        && data.iter().all(|&it| calls::points_to_bytes(module, it))
}

fn function_fault(
    module: &Module,
    id: GlobalId,
    function: &Function,
    verifier: &Verifier,
) -> Option<&'static str> {
    let (global, has) = (&module[id], |kind| {
        verifier.function_has(function.attributes, kind)
    });
    let is_variadic = matches!(
        module[global.value_type],
        Type::Function { variadic: true, .. }
    );
    // fast, cold, the two of PTX, and Intel's for OpenCL.
    let is_fixed = matches!(function.calling_convention, 8 | 9 | 71 | 72 | 77);
    Some(match function.is_definition {
        true if module.is_intrinsic(id) => "has a body, and a name that LLVM keeps for itself",
        false if function.personality.is_some() => "has a personality and no body",
        _ if is_variadic && is_fixed => "is variadic, which its calling convention does not allow",
        _ if has(AttributeKind::BUILTIN) => "is marked builtin, which is only for calls",
        _ if has(AttributeKind::JUMP_TABLE) && !global.unnamed_addr => {
            "is marked jumptable, and not unnamed_addr"
        }
        _ => return None,
    })
}

fn alias_fault(module: &Module, alias: &Global, mut target: Value) -> Option<&'static str> {
    if matches!(
        alias.linkage.current(),
        Linkage::EXTERN_WEAK | Linkage::AVAILABLE_EXTERNALLY
    ) {
        return Some("has a linkage that no alias may have");
    }
    for _ in 0..dxil_base::limits::CONSTANT_NESTING.max {
        target = match (target, module.constant(target).map(|it| it.kind)) {
            (Value::Global(id), _) => match module[id].kind {
                _ if is_declaration(&module[id]) => {
                    return Some("is an alias of something that is only declared");
                }
                GlobalKind::Alias(_)
                    if matches!(
                        module[id].linkage.current(),
                        Linkage::WEAK | Linkage::LINK_ONCE
                    ) =>
                {
                    return Some("is an alias of a weak alias");
                }
                GlobalKind::Alias(next) => next,
                _ => return None,
            },
            (_, Some(ConstantKind::Expression { operands, .. })) => module[operands]
                .first()
                .copied()
                .filter(|&it| module.integer(it).is_none())?,
            _ => return Some("is an alias of neither a global nor an expression"),
        };
    }
    Some("is an alias that leads back to itself, or further than the limit CONSTANT_NESTING")
}
