//! Global variables: which may be used, and which must be.

use dxil_base::text::printable;
use dxil_bitcode::ir::{GlobalKind, Linkage, Value};

use super::{memory::GROUPSHARED, types::Types};
use crate::validate::{Context, Place, Rule};

#[derive(Clone, Copy, Default)]
struct Facts {
    is_resource: bool,
    /// Whether a constant or another global holds its address.
    is_held: bool,
    /// The first instruction that has it as an operand.
    user: Option<Place>,
}

pub(super) fn check(cx: &Context, types: &Types) {
    let module = cx.module;
    if module.variables().next().is_none() {
        return;
    }
    let facts = gather(cx);
    for (id, global, _) in module.variables() {
        let (facts, name) = (facts[id.index()], module.name(id));
        let is_memory = match module[global.ty].address_space() {
            Some(0) => global.linkage.current() == Linkage::INTERNAL,
            space => space == Some(GROUPSHARED),
        };
        let is_helper_flag = name == b"dx.ishelper" && global.value_type == module.common.i32;
        if is_memory {
            types.check(global.value_type, id);
        }
        if is_memory || cx.is_library && (facts.is_resource || is_helper_flag) {
            if !facts.is_held && facts.user.is_none() {
                report!(
                    cx,
                    Rule::DECL_USED_INTERNAL,
                    id,
                    "nothing uses {}",
                    printable(name)
                );
            }
        } else if let Some(user) = facts.user {
            report!(
                cx,
                Rule::DECL_NOT_USED_EXTERNAL,
                user,
                "{} is used, and is neither static, groupshared nor a library's resource",
                printable(name)
            );
        }
    }
}

/// By global, what the rules ask about it.
fn gather(cx: &Context) -> Vec<Facts> {
    let module = cx.module;
    let mut facts = vec![Facts::default(); module.globals.len()];
    for id in cx.resources.iter().filter_map(|it| it.global(module)) {
        facts[id.index()].is_resource = true;
    }
    let in_constants = module
        .constants
        .iter()
        .flat_map(|it| &module[it.kind.operands()]);
    let in_globals = module
        .globals
        .iter()
        .filter_map(|global| match &global.kind {
            GlobalKind::Variable(variable) => variable.initializer.as_ref(),
            GlobalKind::Alias(target) => Some(target),
            _ => None,
        });
    for value in in_constants.chain(in_globals) {
        if let Value::Global(id) = value {
            facts[id.index()].is_held = true;
        }
    }
    // The rules are about variables, and most modules have none.
    let has_variables = module.variables().next().is_some();
    for (function, body) in module.bodies().filter(|_| has_variables) {
        for (user, instruction) in body.iter() {
            for operand in &module[instruction.operands] {
                if let Value::Global(id) = operand {
                    facts[id.index()]
                        .user
                        .get_or_insert((function, user).into());
                }
            }
        }
    }
    facts
}
