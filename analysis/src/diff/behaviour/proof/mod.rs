//! Proves two shaders equivalent, by bringing what each function does to one normal form.
//!
//! `docs/behaviour.md` lists the rewrites and what they assume.

mod algebra;
mod body;
mod plan;
mod vocabulary;

use super::Comparison;
use crate::diff::pairs::Pairs;
use algebra::{Term, Terms};
use body::{Evaluated, LoopTreatment};
use dxil_base::limits::PROOF_STEPS;
use dxil_bitcode::ir::{BlockId, Body, GlobalId, Module, Value};
use dxil_container::ShaderKind;
use dxil_shader::{Program, unmangled};
use plan::Plan;
use rustc_hash::FxHashSet;
use vocabulary::Vocabulary;

/// The steps that any proof may take, and those that each instruction adds.
const BASE_STEPS: usize = 400_000;
const STEPS_PER_INSTRUCTION: usize = 200;

/// Why a proof was given up, as the end of "not proved, since".
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle(pub &'static str);

type Attempt<T> = Result<T, Obstacle>;

const MALFORMED: Obstacle = Obstacle("the code is malformed");
const TOO_LONG: Obstacle = Obstacle("the proof goes over the limit PROOF_STEPS or PROOF_DEPTH");

/// By side, some blocks of its functions.
pub(super) type Blocks = [FxHashSet<(GlobalId, BlockId)>; 2];

/// What is left of a proof that failed.
pub(super) struct Unproved {
    pub obstacle: Obstacle,
    /// The blocks in which the two start to compute different things, if it came so far.
    pub changed: Option<Blocks>,
}

impl From<Obstacle> for Unproved {
    fn from(obstacle: Obstacle) -> Self {
        let changed = None;
        Self { obstacle, changed }
    }
}

pub(super) fn prove(comparison: &Comparison<'_>) -> Result<(), Unproved> {
    let functions = pair_functions(comparison.programs)?;
    let mut plans = Vec::new();
    for pair in functions {
        let [old, new] = [0, 1].map(|side| Plan::new(comparison.programs[side], pair[side]));
        plans.push([old?, new?]);
    }
    let mut outcome = prove_with(comparison, &plans, LoopTreatment::Induction);
    // One compiler may have unrolled what the other left as a loop.
    if outcome.is_err() && plans.iter().flatten().any(Plan::has_short_loop) {
        outcome = outcome.or_else(|unproved| {
            prove_with(comparison, &plans, LoopTreatment::UnrollShort).map_err(|_| unproved)
        });
    }
    outcome
}

fn prove_with(
    comparison: &Comparison<'_>,
    plans: &[[Plan<'_>; 2]],
    treatment: LoopTreatment,
) -> Result<(), Unproved> {
    let sizes = plans
        .iter()
        .flatten()
        .map(|plan| plan.body.instructions.len());
    let instructions: usize = sizes.sum();
    let steps = BASE_STEPS.saturating_add(instructions.saturating_mul(STEPS_PER_INSTRUCTION));
    let mut terms = Terms::new(
        steps.min(PROOF_STEPS.max),
        instructions.min(PROOF_STEPS.max),
    );
    let mut vocabularies = [0, 1].map(|side| Vocabulary::new(comparison, side));
    let mut changed = Blocks::default();
    let mut are_equal = true;
    for pair in plans {
        let old = body::evaluate(&pair[0], &mut vocabularies[0], &mut terms, treatment)?;
        let new = body::evaluate(&pair[1], &mut vocabularies[1], &mut terms, treatment)?;
        if terms.is_exhausted() {
            return Err(TOO_LONG.into());
        }
        if old.outcome != new.outcome {
            are_equal = false;
            changed[0].extend(changed_blocks(&pair[0], &old, &new));
            changed[1].extend(changed_blocks(&pair[1], &new, &old));
        }
    }
    match are_equal {
        true => Ok(()),
        false => Err(Unproved {
            obstacle: Obstacle("the two have different normal forms"),
            changed: Some(changed),
        }),
    }
}

/// The blocks that compute, from values which the other side has too, one that it has not.
fn changed_blocks(plan: &Plan<'_>, own: &Evaluated, other: &Evaluated) -> Vec<(GlobalId, BlockId)> {
    let shared: FxHashSet<Term> = other.values.iter().flatten().copied().collect();
    let is_own = |index: usize| own.values[index].is_some_and(|term| !shared.contains(&term));
    let starts_a_change = |index: usize| {
        let mut operands = plan.module[plan.body.instructions[index].operands].iter();
        let is_changed =
            |operand: &Value| matches!(operand, Value::Instruction(id) if is_own(id.index()));
        let is_phi = plan.body.instructions[index].op == dxil_bitcode::ir::Op::Phi;
        is_own(index) && (is_phi || !operands.any(is_changed))
    };
    let blocks = plan.body.block_ids().into_iter();
    blocks
        .filter(|&block| plan.body[block].instructions.indices().any(starts_a_change))
        .map(|block| (plan.function, block))
        .collect()
}

/// What something outside a function's body knows it by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role<'a> {
    /// With its name in HLSL, in a library.
    Shader(Option<&'a [u8]>),
    PatchConstants(Option<&'a [u8]>),
    Called(&'a [u8]),
}

/// Every function that has a body, with the one that must do the same.
fn pair_functions(programs: [&Program; 2]) -> Attempt<Vec<[GlobalId; 2]>> {
    let [old, new] = programs.map(roles);
    let (old, new) = (old?, new?);
    let pairs = Pairs::of([&old, &new]).by(|function| Some(function.1));
    let both = |pair: [Option<&(GlobalId, Role<'_>)>; 2]| match pair {
        [Some(old), Some(new)] => Ok([old.0, new.0]),
        _ => Err(Obstacle("only one side has a function")),
    };
    let functions: Vec<_> = pairs
        .finish()
        .into_iter()
        .map(both)
        .collect::<Attempt<_>>()?;
    match functions.is_empty() {
        true => Err(Obstacle("there is no function")),
        false => Ok(functions),
    }
}

/// A function stands once for each way of reaching it.
fn roles(program: &Program) -> Attempt<Vec<(GlobalId, Role<'_>)>> {
    let module = program.module();
    let is_library = program.shader_model().map_err(|_| MALFORMED)?.0 == ShaderKind::LIBRARY;
    let mut roles = Vec::new();
    for (_, entry) in program.shaders().map_err(|_| MALFORMED)? {
        let name = is_library.then(|| unmangled(&module[entry.name]));
        let hull = entry.properties.hull.as_ref();
        let patch_constants = hull.and_then(|hull| hull.patch_constant_function);
        roles.extend(entry.function.map(|id| (id, Role::Shader(name))));
        roles.extend(patch_constants.map(|id| (id, Role::PatchConstants(name))));
    }
    let others = module
        .bodies()
        .filter(|(id, _)| program.entry_of(*id).is_none());
    roles.extend(others.map(|(id, _)| (id, Role::Called(module.name(id)))));
    Ok(roles)
}

fn body_of(module: &Module, function: GlobalId) -> Attempt<&Body> {
    module[function].body().ok_or(MALFORMED)
}
