//! Loops and recursion.

use dxil_base::text::printable;
use dxil_bitcode::ir::{BlockId, Body, Cfg, GlobalId, InstructionId};

use crate::validate::{Context, Rule, RuleSet};

pub(super) fn check_loops(cx: &Context, function: GlobalId, body: &Body, cfg: &Cfg, is_last: bool) {
    let branch = |block: BlockId| {
        (
            function,
            InstructionId::new(body[block].instructions.indices().end - 1),
        )
    };
    // DXC tests every function, and keeps only the answer for the last.
    if (is_last || cx.options.rules != RuleSet::Dxv)
        && let Some((from, _)) = cfg.irreducible_edge()
    {
        report!(
            cx,
            Rule::FLOW_REDUCIBLE,
            branch(from),
            "the branch closes a loop that has more than one entry"
        );
    }
    if let Some((from, to)) = cfg.endless_edge(cx.module, body)
        && cfg.dominates(to, from)
    {
        report!(
            cx,
            Rule::FLOW_DEAD_LOOP,
            branch(from),
            "the branch closes a loop that nothing leaves"
        );
    }
}

pub(super) fn check_calls(cx: &Context) {
    let module = cx.module;
    // In a library, DXC starts from every function that is visible outside it.
    let is_root = |&id: &GlobalId| match cx.is_library {
        true => !module[id].linkage.is_local(),
        false => cx.entry(id).is_some() || cx.is_patch_constant(id),
    };
    let roots = module.bodies().map(|(id, _)| id).filter(is_root);
    if let Some(function) = cx.calls.recursion_from(roots) {
        report!(
            cx,
            Rule::FLOW_NO_RECURSION,
            function,
            "{} calls itself, directly or through other functions",
            printable(module.name(function))
        );
    }
}
