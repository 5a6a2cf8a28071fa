//! Evaluates one function on terms, into one term for all that it does.
//!
//! What can change as it runs is a list of channels: shared memory, the loops that must end, each
//! output's component, and each private variable. Channels never affect one another, so accesses
//! to different ones have no order.

mod buffers;
mod flow;
mod instruction;
mod loops;
mod operation;
mod pointers;
mod signature;

use super::algebra::{Symbol, Term, Terms};
use super::{Attempt, MALFORMED, plan::Plan, vocabulary::Vocabulary};
use dxil_bitcode::ir::{BlockId, InstructionId, Value};
use dxil_shader::metadata::ShaderFlags;
use rustc_hash::FxHashMap;

/// Resources, groupshared variables, what arguments point to, and every effect in its order.
const SHARED: usize = 0;
/// The loops that ran and might not have ended. One whose results are unused can still hang.
const LOOPS: usize = 1;

const ENTRY: BlockId = BlockId::new(0);

/// The function attributes that change results.
const ATTRIBUTES: [&str; 2] = ["fp32-denorm-mode", "waveops-include-helper-lanes"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LoopTreatment {
    Induction,
    /// Loops of a few iterations are run through, and the rest are treated by induction.
    UnrollShort,
}

pub(super) struct Evaluated {
    /// All that a caller, or the pipeline, can tell of a run.
    pub outcome: Term,
    /// By instruction: its result, or else the channel as it leaves it.
    pub values: Vec<Option<Term>>,
}

struct Evaluator<'a, 'e> {
    plan: &'e Plan<'a>,
    vocabulary: &'e mut Vocabulary<'a>,
    terms: &'e mut Terms,
    treatment: LoopTreatment,
    flags: ShaderFlags,
    values: Vec<Option<Term>>,
    /// By channel, at the instruction that is being evaluated.
    state: Vec<Term>,
    block: BlockId,
    /// By `alloca` or static variable, its channel.
    private: FxHashMap<Value, usize>,
    signatures: signature::Elements,
    handles: FxHashMap<Term, buffers::HandleFacts>,
    flow: flow::Flow,
    /// By loop.
    loops: Vec<loops::Memory>,
}

pub(super) fn evaluate<'a>(
    plan: &Plan<'a>,
    vocabulary: &mut Vocabulary<'a>,
    terms: &mut Terms,
    treatment: LoopTreatment,
) -> Attempt<Evaluated> {
    let start = terms.symbol(Symbol::Start, 0, &[]);
    let mut evaluator = Evaluator {
        flags: vocabulary.program.flags().map_err(|_| MALFORMED)?,
        plan,
        vocabulary,
        terms,
        treatment,
        values: vec![None; plan.body.instructions.len()],
        state: vec![start, Term::NOTHING],
        block: ENTRY,
        private: FxHashMap::default(),
        signatures: signature::Elements::default(),
        handles: FxHashMap::default(),
        flow: flow::Flow::new(plan.body.blocks.len()),
        loops: vec![loops::Memory::default(); plan.loops.len()],
    };
    evaluator.declare_elements()?;
    evaluator.declare_private_variables()?;
    let returned = evaluator.run_function()?;

    let mut outcome = vec![returned, evaluator.state[SHARED], evaluator.state[LOOPS]];
    outcome.extend([evaluator.outputs(), evaluator.declaration()]);
    Ok(Evaluated {
        outcome: evaluator.terms.tuple(&outcome),
        values: evaluator.values,
    })
}

impl Evaluator<'_, '_> {
    /// The types of the function's parameters, and its attributes.
    fn declaration(&mut self) -> Term {
        let module = self.plan.module;
        let attributes = module[self.plan.function]
            .function()
            .and_then(|function| function.attributes);
        let mut parts = Vec::new();
        for key in ATTRIBUTES {
            let value = module.string_attribute(attributes, key);
            parts.push(value.map_or(Term::NOTHING, |value| self.terms.text(value)));
        }
        for argument in &self.plan.body.arguments {
            let ty = self.vocabulary.ty(self.terms, argument.ty);
            parts.push(self.terms.undefined(ty));
        }
        self.terms.tuple(&parts)
    }

    fn set(&mut self, id: InstructionId, term: Term) {
        self.values[id.index()] = Some(term);
    }

    fn add_channel(&mut self, first: Term) -> usize {
        self.state.push(first);
        self.state.len() - 1
    }
}
