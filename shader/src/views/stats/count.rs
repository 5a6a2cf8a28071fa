//! Counting a module's instructions and variables.

use super::Stats;
use crate::hl::HlFunctions;
use crate::ops::{Category, OpFunctions, Opcode};
use dxil_bitcode::ir::{DataLayout, Module, Op};
use rustc_hash::FxHashMap;

const GROUPSHARED: u32 = 3;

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
            *total = total.saturating_add(layout.size_of(global.value_type));
        }

        let (operations, high_level) = (OpFunctions::new(module), HlFunctions::new(module));
        let mut calls = FxHashMap::<Opcode, u64>::default();
        for (_, body) in module.bodies() {
            stats.functions += 1;
            stats.blocks += body.blocks.len() as u64;
            for instruction in &body.instructions {
                if let Some(call) = operations.call(instruction) {
                    *calls.entry(call.opcode).or_default() += 1;
                } else if let Some(call) = high_level.call(instruction) {
                    let group = stats.high_level.entry(call.name.group.name().into());
                    let name = call.opcode_name().map(String::from);
                    let name = name.unwrap_or_else(|| match call.name.group {
                        group if group.has_opcodes() => call.opcode.to_string(),
                        group => group.name().into(),
                    });
                    *group.or_default().entry(name).or_default() += 1;
                } else if let Some((callee, _)) = module.direct_call(instruction)
                    && module.name(callee).starts_with(b"llvm.dbg.")
                {
                    continue;
                }
                stats.instructions += 1;
                match instruction.op {
                    Op::Branch if instruction.operands.len() > 1 => stats.branches += 1,
                    Op::Switch => stats.branches += 1,
                    Op::Cast(_) if module[instruction.ty].pointee().is_some() => {}
                    Op::Binary { .. } | Op::Compare { .. } | Op::Select | Op::Cast(_) => {
                        stats.arithmetic += 1;
                    }
                    Op::AtomicRmw { .. } | Op::CmpXchg { .. } => stats.atomics += 1,
                    Op::Alloca { .. } => {
                        let ty = module[instruction.ty].pointee();
                        let count = module.integer(module[instruction.operands][0]);
                        let size = ty.map_or(0, |ty| layout.size_of(ty));
                        let size = size.saturating_mul(count.unwrap_or(1));
                        stats.local_bytes = stats.local_bytes.saturating_add(size);
                    }
                    _ => {}
                }
            }
        }
        for (opcode, count) in calls {
            stats.add_calls(opcode, count);
        }
        stats
    }

    fn add_calls(&mut self, opcode: Opcode, count: u64) {
        self.operations.insert(opcode.to_string(), count);
        let category = opcode.operation().map(|operation| operation.category);
        let name = category.map_or("unknown", Category::name);
        *self.categories.entry(name.into()).or_default() += count;
        let is_cbuffer = matches!(opcode, Opcode::CBUFFER_LOAD | Opcode::CBUFFER_LOAD_LEGACY);
        use Category::*;
        *match category {
            Some(Float | Integer | Dot | Conversion) => &mut self.arithmetic,
            Some(Sample | Gather) => &mut self.samples,
            Some(Load) if is_cbuffer => &mut self.cbuffer_loads,
            Some(Load) => &mut self.loads,
            Some(Store) => &mut self.stores,
            Some(Atomic) => &mut self.atomics,
            Some(Barrier) => &mut self.barriers,
            Some(Wave | Quad) => &mut self.wave_operations,
            _ => return,
        } += count;
    }
}
