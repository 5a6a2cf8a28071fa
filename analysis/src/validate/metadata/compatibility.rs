//! Whether an entry point can run what it and its callees do.

use dxil_bitcode::ir::GlobalId;
use dxil_container::{NodeLaunchType, ShaderKind};
use dxil_shader::derive::FunctionNeeds;
use dxil_shader::metadata::ShaderFlags;
use dxil_shader::ops::OpCall;

use super::entry::{Entry, fail};
use crate::validate::{Place, Rule};

/// How many calls deep the cause of a conflict is looked for. The verdict does not depend on it.
const BLAME_DEPTH: usize = 16;

/// Something that a function needs and an entry point may lack.
#[derive(Clone, Copy)]
enum Need {
    Stage,
    ShaderModel,
    Derivatives,
    Group,
}

pub(super) fn check(entry: &Entry) {
    let Some((function, needs)) = entry
        .function
        .and_then(|it| Some((it, entry.cx.needs.function(it)?)))
    else {
        return;
    };
    let mut blamed = Vec::new();
    for need in [
        Need::Stage,
        Need::ShaderModel,
        Need::Derivatives,
        Need::Group,
    ] {
        if !is_unmet(entry, need, needs) {
            continue;
        }
        let culprit = culprit(entry, need, function);
        if !blamed.contains(&culprit) {
            blamed.push(culprit);
            if culprit == function {
                fail!(
                    entry,
                    SM_INCOMPATIBLE_OPERATION,
                    "the entry point does something that its stage, shader model or properties \
                     do not allow"
                );
            } else {
                fail!(
                    entry,
                    SM_INCOMPATIBLE_CALL_IN_ENTRY,
                    "the entry point calls {}, which does something that its stage, shader model \
                     or properties do not allow",
                    entry.name_of(culprit)
                );
            }
        }
        explain(entry, need, function, culprit);
    }
}

fn has_groups(stage: ShaderKind) -> bool {
    matches!(
        stage,
        ShaderKind::COMPUTE | ShaderKind::MESH | ShaderKind::AMPLIFICATION | ShaderKind::NODE
    )
}

fn launches_threads(entry: &Entry) -> bool {
    entry.stage == ShaderKind::NODE && entry.launch() == NodeLaunchType::THREAD
}

fn predates_derivatives(entry: &Entry) -> bool {
    has_groups(entry.stage)
        && entry.stage != ShaderKind::NODE
        && !entry.cx.shader_model.at_least(6, 6)
}

fn lacks_whole_quads(entry: &Entry) -> bool {
    has_groups(entry.stage)
        && match entry.threads() {
            [x, 1, 1] => x % 4 != 0,
            [x, y, _] => x % 2 != 0 || y % 2 != 0,
        }
}

fn is_unmet(entry: &Entry, need: Need, needs: &FunctionNeeds) -> bool {
    match need {
        Need::Stage => {
            entry.stage >= ShaderKind::INVALID || needs.stages.0 >> entry.stage.0 & 1 == 0
        }
        Need::ShaderModel => entry.cx.shader_model < needs.shader_model,
        Need::Derivatives => {
            needs.flags.contains(ShaderFlags::USES_DERIVATIVES)
                && (launches_threads(entry)
                    || predates_derivatives(entry)
                    || lacks_whole_quads(entry))
        }
        Need::Group => {
            needs.flags.contains(ShaderFlags::REQUIRES_GROUP)
                && (launches_threads(entry) || !has_groups(entry.stage))
        }
    }
}

/// The function that brings a need in: one that has it although none of its callees has.
fn culprit(entry: &Entry, need: Need, function: GlobalId) -> GlobalId {
    let cx = entry.cx;
    let has_it = |&callee: &GlobalId| {
        cx.needs
            .function(callee)
            .is_some_and(|it| is_unmet(entry, need, it))
    };
    // Past the findings that are kept, it matters only whether it is the entry point itself.
    let depth = if cx.has_room_for(Rule::SM_INCOMPATIBLE_CALL_IN_ENTRY) {
        BLAME_DEPTH
    } else {
        1
    };
    let mut culprit = function;
    for _ in 0..depth {
        match cx.calls.callees(culprit).iter().copied().find(has_it) {
            Some(callee) => culprit = callee,
            None => break,
        }
    }
    culprit
}

/// The first operation in a function that has a need, or else the function.
fn locate(entry: &Entry, need: Need, function: GlobalId) -> Place {
    let cx = entry.cx;
    let has_it = |call: &OpCall| {
        let requirements = || call.requirements(cx.validator, cx.is_library);
        match need {
            Need::Stage => requirements().is_some_and(|it| !it.stages.contains(entry.stage)),
            Need::ShaderModel => requirements().is_some_and(|it| it.shader_model > cx.shader_model),
            Need::Derivatives => call.operation().is_some_and(|it| it.is_gradient),
            Need::Group => call.barrier_needs_group(),
        }
    };
    let found = cx.module[function]
        .body()
        .and_then(|body| cx.ops.calls(body).find(|(_, call)| has_it(call)));
    found.map_or(Place::Global(function), |(id, _)| {
        Place::Instruction(function, id)
    })
}

fn explain(entry: &Entry, need: Need, function: GlobalId, culprit: GlobalId) {
    let (cx, stage, model) = (entry.cx, entry.stage, entry.cx.shader_model);
    let name = entry.name_of(function);
    // Many entry points can share one long function, so only a finding that is kept searches it.
    let report = |rule: Rule, message: String| {
        let place = if cx.has_room_for(rule) {
            locate(entry, need, culprit)
        } else {
            Place::Module
        };
        cx.report(rule, place, || message);
    };
    match need {
        Need::Stage => report(
            Rule::SM_INCOMPATIBLE_STAGE,
            format!("this cannot run in the {stage} stage of {name}"),
        ),
        Need::ShaderModel => {
            let needed = cx
                .needs
                .function(culprit)
                .map_or(model, |it| it.shader_model);
            report(
                Rule::SM_INCOMPATIBLE_SHADER_MODEL,
                format!("this needs shader model {needed}, and {name} has {model}"),
            );
        }
        Need::Group => report(
            Rule::SM_INCOMPATIBLE_REQUIRES_GROUP,
            format!("this needs a thread group, and {name} has none"),
        ),
        Need::Derivatives => {
            if launches_threads(entry) {
                report(
                    Rule::SM_INCOMPATIBLE_DERIV_LAUNCH,
                    format!("this takes a derivative, and {name} has Thread launch"),
                );
            }
            if predates_derivatives(entry) {
                report(
                    Rule::SM_INCOMPATIBLE_DERIV_IN_COMPUTE_SHADER_MODEL,
                    format!(
                        "this takes a derivative, which in the {stage} stage of {name} needs \
                         shader model 6.6, not {model}"
                    ),
                );
            }
            if lacks_whole_quads(entry) {
                let [x, y, z] = entry.threads();
                report(
                    Rule::SM_INCOMPATIBLE_THREAD_GROUP_DIM,
                    format!(
                        "this takes a derivative, and the {x}x{y}x{z} threads of {name} are not \
                         whole quads"
                    ),
                );
            }
        }
    }
}
