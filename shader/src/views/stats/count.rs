//! Counting a module's instructions and variables.

use super::{Stats, live::most_live, weights::Weights};
use crate::hl::{HlCall, HlFunctions};
use crate::ops::{Category, OpFunctions, Opcode};
use dxil_bitcode::analysis::Cfg;
use dxil_bitcode::ir::{DataLayout, Instruction, Module, Op};
use rustc_hash::FxHashMap;

const GROUPSHARED: u32 = 3;

const TRANSCENDENTALS: [Opcode; 13] = [
    Opcode::COS,
    Opcode::SIN,
    Opcode::TAN,
    Opcode::ACOS,
    Opcode::ASIN,
    Opcode::ATAN,
    Opcode::HCOS,
    Opcode::HSIN,
    Opcode::HTAN,
    Opcode::EXP,
    Opcode::LOG,
    Opcode::SQRT,
    Opcode::RSQRT,
];

/// How often an operation stands in the file, and how often it runs.
#[derive(Clone, Copy, Default)]
struct Calls {
    count: u64,
    weighted: u64,
}

/// Trip counts multiply, so weighted sums can overflow.
fn add(total: &mut u64, amount: u64) {
    *total = total.saturating_add(amount);
}

impl Stats {
    /// Counts the code of a module that was read with its bodies. `features` is left empty.
    pub fn of_module(module: &Module) -> Self {
        let mut stats = Self::default();
        let layout = DataLayout::new(module);
        for (_, global, variable) in module.variables() {
            let is_static = global.linkage.is_local() && !variable.is_constant;
            let total = match module[global.ty].address_space() {
                Some(GROUPSHARED) => &mut stats.groupshared_bytes,
                Some(0) if is_static => &mut stats.local_bytes,
                _ => continue,
            };
            add(total, layout.size_of(global.value_type));
        }

        let (operations, high_level) = (OpFunctions::new(module), HlFunctions::new(module));
        let mut calls = FxHashMap::<Opcode, Calls>::default();
        let mut liveness_steps = 0;
        for (_, body) in module.bodies() {
            let cfg = Cfg::new(module, body);
            let weights = Weights::new(module, body, &cfg);
            stats.functions += 1;
            stats.blocks += body.blocks.len() as u64;
            stats.loops += weights.loops();
            stats.uncounted_loops += weights.uncounted_loops;
            let live = most_live(module, body, &cfg, &mut liveness_steps);
            stats.live_values = stats.live_values.max(live);
            for block in body.block_ids() {
                let weight = weights.of(block);
                for instruction in body[block].instructions.into_iter().map(|id| &body[id]) {
                    if let Some(call) = operations.call(instruction) {
                        let calls = calls.entry(call.opcode).or_default();
                        calls.count += 1;
                        add(&mut calls.weighted, weight);
                    } else if let Some(call) = high_level.call(instruction) {
                        stats.add_high_level_call(&call);
                    } else if let Some((callee, _)) = module.direct_call(instruction)
                        && module.name(callee).starts_with(b"llvm.dbg.")
                    {
                        continue;
                    }
                    stats.add_instruction(module, &layout, instruction, weight);
                }
            }
        }
        for (opcode, calls) in calls {
            stats.add_calls(opcode, calls);
        }
        stats
    }

    fn add_instruction(
        &mut self,
        module: &Module,
        layout: &DataLayout,
        instruction: &Instruction,
        weight: u64,
    ) {
        self.instructions += 1;
        add(&mut self.weighted_instructions, weight);
        match instruction.op {
            Op::Branch if instruction.operands.len() > 1 => self.branches += 1,
            Op::Switch => self.branches += 1,
            Op::Cast(_) if module[instruction.ty].pointee().is_some() => {}
            Op::Binary { .. } | Op::Compare { .. } | Op::Select | Op::Cast(_) => {
                self.arithmetic += 1;
                add(&mut self.weighted_arithmetic, weight);
            }
            Op::AtomicRmw { .. } | Op::CmpXchg { .. } => self.atomics += 1,
            Op::Alloca { .. } => {
                let ty = module[instruction.ty].pointee();
                let count = module.integer(module[instruction.operands][0]);
                let size = ty.map_or(0, |ty| layout.size_of(ty));
                add(
                    &mut self.local_bytes,
                    size.saturating_mul(count.unwrap_or(1)),
                );
            }
            _ => {}
        }
    }

    fn add_high_level_call(&mut self, call: &HlCall<'_>) {
        let group = self.high_level.entry(call.name.group.name().into());
        let name = call.opcode_name().map(String::from);
        let name = name.unwrap_or_else(|| match call.name.group {
            group if group.has_opcodes() => call.opcode.to_string(),
            group => group.name().into(),
        });
        *group.or_default().entry(name).or_default() += 1;
    }

    fn add_calls(&mut self, opcode: Opcode, Calls { count, weighted }: Calls) {
        self.operations.insert(opcode.to_string(), count);
        let category = opcode.operation().map(|operation| operation.category);
        let name = category.map_or("unknown", Category::name);
        *self.categories.entry(name.into()).or_default() += count;
        if TRANSCENDENTALS.contains(&opcode) {
            self.transcendentals += count;
            add(&mut self.weighted_transcendentals, weighted);
        }
        let is_cbuffer = matches!(opcode, Opcode::CBUFFER_LOAD | Opcode::CBUFFER_LOAD_LEGACY);
        use Category::*;
        let (total, weighted_total) = match category {
            Some(Float | Integer | Dot | Conversion) => {
                (&mut self.arithmetic, Some(&mut self.weighted_arithmetic))
            }
            Some(Sample | Gather) => (&mut self.samples, Some(&mut self.weighted_samples)),
            Some(Load) if is_cbuffer => (&mut self.cbuffer_loads, None),
            Some(Load) => (&mut self.loads, Some(&mut self.weighted_loads)),
            Some(Store) => (&mut self.stores, Some(&mut self.weighted_stores)),
            Some(Atomic) => (&mut self.atomics, None),
            Some(Barrier) => (&mut self.barriers, None),
            Some(Wave | Quad) => (&mut self.wave_operations, None),
            _ => return,
        };
        *total += count;
        if let Some(total) = weighted_total {
            add(total, weighted);
        }
    }
}
