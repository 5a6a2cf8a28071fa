//! Global variables: which may be used, and which must be.

use dxil_base::text::printable;
use dxil_bitcode::ir::{GlobalId, GlobalKind, Linkage, Value};

use super::{Site, memory::GROUPSHARED, types::Types};
use crate::validate::{Context, Place, Rule};

#[derive(Clone, Copy, Default)]
struct Facts {
    is_resource: bool,
    /// Whether a constant or another global holds its address.
    is_held: bool,
    /// The first instruction that has it as an operand.
    user: Option<Place>,
}

/// By global, what the rules ask about it. Empty for the many modules that have no variable.
pub(super) struct Uses(Vec<Facts>);

impl Uses {
    pub fn new(cx: &Context) -> Self {
        Self(
            cx.module
                .variables()
                .next()
                .map_or_else(Vec::new, |_| outside_code(cx)),
        )
    }

    #[inline]
    pub fn note(&mut self, global: GlobalId, site: &Site) {
        if let Some(facts) = self.0.get_mut(global.index()) {
            facts.user.get_or_insert(site.into());
        }
    }

    pub fn finish(self, cx: &Context, types: &Types) {
        check(cx, types, &self.0);
    }
}

fn check(cx: &Context, types: &Types, facts: &[Facts]) {
    let module = cx.module;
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

/// By global, the facts that no instruction has a part in.
fn outside_code(cx: &Context) -> Vec<Facts> {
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

    facts
}
