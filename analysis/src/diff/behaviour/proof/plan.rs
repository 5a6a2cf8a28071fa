//! What is known of a function before it is evaluated: what matters in it, and its loops.

use super::{Attempt, Obstacle, body_of};
use dxil_bitcode::analysis::{LoopId, Loops, Statement, Structure, TripCount};
use dxil_bitcode::ir::{BlockId, Body, GlobalId, Instruction, InstructionId, Module, Op, Value};
use dxil_shader::{Program, ops::Memory};

/// The longest loop that is unrolled.
const SHORT_LOOP: u64 = 64;
/// A term has a bit for each depth.
const DEEPEST_LOOP: u32 = u32::BITS;

pub(super) struct Plan<'a> {
    pub module: &'a Module,
    pub function: GlobalId,
    pub body: &'a Body,
    pub structure: Structure,
    /// By instruction, whether it has an effect or leads to one.
    pub is_live: Vec<bool>,
    /// Whether it calls a function that could touch its static variables.
    pub calls_out: bool,
    /// The blocks outside all loops, and the headers of the outermost ones, in order.
    pub outermost: Vec<BlockId>,
    /// By loop.
    pub loops: Vec<LoopPlan>,
    /// By block, the loop whose lanes have not yet met again there. A header's own is left out.
    pub unconverged: Vec<Option<LoopId>>,
}

#[derive(Default)]
pub(super) struct LoopPlan {
    /// Its own blocks but the header, and the headers of the loops directly inside it, in order.
    pub members: Vec<BlockId>,
    /// The instructions in it whose results are used outside it, other than along an edge from it.
    pub escaping: Vec<InstructionId>,
    pub trips: Option<TripCount>,
}

impl LoopPlan {
    /// Its most iterations, if those are few.
    pub fn short_count(&self) -> Option<u64> {
        let count = self.trips?.count;
        (count <= SHORT_LOOP).then_some(count)
    }
}

impl<'a> Plan<'a> {
    pub fn new(program: &'a Program, function: GlobalId) -> Attempt<Self> {
        let module = program.module();
        let body = body_of(module, function)?;
        let structure = Structure::new(module, body)
            .map_err(|_| Obstacle("the control flow is not made of nested loops"))?;
        if (structure.loops().iter()).any(|(_, the_loop)| the_loop.depth > DEEPEST_LOOP) {
            return Err(Obstacle("loops nest too deeply"));
        }
        let calls_out = body.instructions.iter().any(|instruction| {
            matches!(instruction.op, Op::Call { .. })
                && program.op_call(instruction).is_none()
                && !is_annotation(module, instruction)
        });
        let mut plan = Self {
            module,
            function,
            body,
            is_live: live_instructions(program, body),
            calls_out,
            outermost: Vec::new(),
            loops: Vec::new(),
            unconverged: unconverged_loops(&structure, body),
            structure,
        };
        plan.list_members();
        plan.list_escaping();
        Ok(plan)
    }

    pub fn natural_loops(&self) -> &Loops {
        self.structure.loops()
    }

    pub fn has_short_loop(&self) -> bool {
        self.loops.iter().any(|plan| plan.short_count().is_some())
    }

    /// The live phis of a block.
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstructionId> {
        let instructions = self.body[block].instructions.into_iter();
        let phis = instructions.take_while(|&id| self.body[id].op == Op::Phi);
        phis.filter(|id| self.is_live[id.index()])
    }

    fn list_members(&mut self) {
        let (cfg, loops) = (self.structure.cfg(), self.structure.loops());
        let trip_counts = loops.trip_counts(self.module, self.body, cfg);
        self.loops
            .extend(trip_counts.into_iter().map(|trips| LoopPlan {
                trips,
                ..LoopPlan::default()
            }));
        for &block in cfg.reverse_postorder() {
            let level = match loops.headed_by(block) {
                Some(id) => loops[id].parent,
                None => loops.innermost(block),
            };
            match level {
                Some(id) => self.loops[id.index()].members.push(block),
                None => self.outermost.push(block),
            }
        }
    }

    fn list_escaping(&mut self) {
        let (body, loops) = (self.body, self.structure.loops());
        if loops.is_empty() {
            return;
        }
        for (user, instruction) in body.iter().filter(|(id, _)| self.is_live[id.index()]) {
            let operands = &self.module[instruction.operands];
            let own_block = body.block_of(user);
            for (position, &operand) in operands.iter().enumerate() {
                let Value::Instruction(used) = operand else {
                    continue;
                };
                let place_of_use = match (instruction.op, operands.get(position + 1)) {
                    (Op::Phi, Some(&Value::Block(predecessor))) => predecessor,
                    _ => own_block,
                };
                let mut level = loops.innermost(body.block_of(used));
                while let Some(id) = level.filter(|&id| !loops.contains(id, place_of_use)) {
                    self.loops[id.index()].escaping.push(used);
                    level = loops[id].parent;
                }
            }
        }
        for plan in &mut self.loops {
            plan.escaping.sort_unstable();
            plan.escaping.dedup();
        }
    }
}

/// Whether a call only tells a debugger or the compiler something.
fn is_annotation(module: &Module, instruction: &Instruction) -> bool {
    const PREFIXES: [&[u8]; 3] = [b"llvm.dbg.", b"llvm.lifetime.", b"llvm.donothing"];
    module.direct_call(instruction).is_some_and(|(callee, _)| {
        let is_named = |prefix: &&[u8]| module.name(callee).starts_with(prefix);
        module[callee].body().is_none() && PREFIXES.iter().any(is_named)
    })
}

fn has_effect(program: &Program, instruction: &Instruction) -> bool {
    match instruction.op {
        Op::Call { .. } => match program.op_call(instruction) {
            Some(call) => call.operation().is_none_or(|operation| {
                !matches!(operation.class.memory, Memory::ReadNone | Memory::ReadOnly)
            }),
            None => !is_annotation(program.module(), instruction),
        },
        Op::Load {
            volatile, atomic, ..
        } => volatile || atomic.is_some(),
        Op::Store { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::Fence(_) => true,
        Op::VaArg | Op::LandingPad { .. } => true,
        op => op.is_terminator(),
    }
}

fn live_instructions(program: &Program, body: &Body) -> Vec<bool> {
    let mut is_live = vec![false; body.instructions.len()];
    let effects = body
        .iter()
        .filter(|(_, instruction)| has_effect(program, instruction));
    let mut pending: Vec<InstructionId> = effects.map(|(id, _)| id).collect();
    for id in &pending {
        is_live[id.index()] = true;
    }
    while let Some(id) = pending.pop() {
        for &operand in &program.module()[body[id].operands] {
            if let Value::Instruction(used) = operand
                && !std::mem::replace(&mut is_live[used.index()], true)
            {
                pending.push(used);
            }
        }
    }
    is_live
}

fn unconverged_loops(structure: &Structure, body: &Body) -> Vec<Option<LoopId>> {
    let blocks = body.block_ids().into_iter();
    let mut around: Vec<_> = blocks
        .map(|block| structure.enclosing_loop(block))
        .collect();
    if structure.loops().is_empty() {
        return around;
    }
    let mut pending = vec![(structure.root(), None)];
    while let Some((sequence, outer)) = pending.pop() {
        for &statement in &structure[sequence] {
            match statement {
                Statement::Loop { id, body } => {
                    around[structure.loops()[id].header.index()] = outer;
                    pending.push((body, Some(id)));
                }
                Statement::If {
                    then, otherwise, ..
                } => pending.extend([(then, outer), (otherwise, outer)]),
                Statement::Switch { cases, .. } => {
                    pending.extend(structure[cases].iter().map(|case| (case.body, outer)));
                }
                Statement::Scope { body, .. } => pending.push((body, outer)),
                Statement::Block(_) | Statement::Jump { .. } | Statement::Exit(_) => {}
            }
        }
    }
    around
}
