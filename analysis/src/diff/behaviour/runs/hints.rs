//! What the code says about its inputs: the constants that it tests for, and the types of words
//! that no layout describes.

use super::Owner;
use crate::diff::behaviour::Comparison;
use dxil_bitcode::ir::{Body, CastOp, GlobalId, Instruction, Module, Op, Value};
use dxil_shader::handles::{Origin, Place};
use dxil_shader::{Program, ops::Category};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Hints {
    pub integers: Vec<f64>,
    pub floats: Vec<f64>,
    /// Whether anything is a float, so that rounding could matter.
    pub has_floats: bool,
    /// By side, how many instructions are atomic.
    pub atomics: [usize; 2],
    /// By buffer and offset, or for the whole buffer: loads as floats, less those as integers.
    float_votes: FxHashMap<(Owner, Option<u64>), i64>,
}

impl Hints {
    pub fn new(comparison: &Comparison<'_>) -> Self {
        let mut hints = Self::default();
        for (side, program) in comparison.programs.into_iter().enumerate() {
            let pairs = comparison.resource_pairs(side);
            let module = program.module();
            for (function, body) in module.bodies() {
                let is_float = |instruction: &Instruction| {
                    module[module.scalar_type(instruction.ty)].is_float()
                };
                hints.has_floats |= body.instructions.iter().any(is_float);
                let atomics = body
                    .instructions
                    .iter()
                    .filter(|instruction| is_atomic(program, instruction));
                hints.atomics[side] += atomics.count();
                hints.add_constants(module, body);
                hints.add_votes(program, function, body, &pairs);
            }
        }
        for constants in [&mut hints.integers, &mut hints.floats] {
            constants.retain(|constant| constant.is_finite());
            constants.sort_unstable_by(f64::total_cmp);
            constants.dedup();
        }
        hints
    }

    pub fn is_float(&self, owner: Owner, offset: u64) -> bool {
        let votes = |offset| self.float_votes.get(&(owner, offset));
        votes(Some(offset))
            .or(votes(None))
            .is_some_and(|&votes| votes > 0)
    }

    fn add_constants(&mut self, module: &Module, body: &Body) {
        let is_test =
            |instruction: &&Instruction| matches!(instruction.op, Op::Compare { .. } | Op::Switch);
        for instruction in body.instructions.iter().filter(is_test) {
            for &operand in &module[instruction.operands] {
                self.integers
                    .extend(module.signed_integer(operand).map(|number| number as f64));
                if let Some(bits) = module.float_bits(operand)
                    && let Some(width @ (16 | 32 | 64)) =
                        module[module.type_of(operand, body)].scalar_bits()
                {
                    let ty = super::NumberType::new(super::Class::Float, width as usize / 8);
                    self.floats.push(ty.decode(bits));
                }
            }
        }
    }

    fn add_votes(
        &mut self,
        program: &Program,
        function: GlobalId,
        body: &Body,
        pairs: &FxHashMap<usize, usize>,
    ) {
        let (module, handles) = (program.module(), program.handles());
        let bitcasts = body
            .instructions
            .iter()
            .filter(|instruction| instruction.op == Op::Cast(CastOp::BITCAST));
        let reinterpreted: FxHashSet<Value> = bitcasts
            .flat_map(|instruction| module[instruction.operands].iter().copied())
            .collect();
        for (id, instruction) in body.iter() {
            let (Op::ExtractValue, &[Value::Instruction(load), Value::Index(component @ ..4)]) =
                (instruction.op, &module[instruction.operands])
            else {
                continue;
            };
            let Some(access) = handles.accesses_of(function, load).first() else {
                continue;
            };
            let start = match access.place {
                Place::Row(row) => module.integer(row).map(|row| row.wrapping_mul(16)),
                Place::Byte(offset) | Place::Element { offset, .. } => module.integer(offset),
                _ => continue,
            };
            let Some(handle) = handles.of(function, access.handle) else {
                continue;
            };
            let owner = match (handle.origins(), handle.ty) {
                ([Origin::Resource(position)], _) => pairs.get(position).copied().map(Owner::Pair),
                (_, Some(ty)) => Some(Owner::of_heap(&ty)),
                _ => None,
            };
            let Some(owner) = owner else { continue };
            let is_float = module[instruction.ty].is_float()
                != reinterpreted.contains(&Value::Instruction(id));
            let offset = start.map(|start| start.wrapping_add(4 * u64::from(component)));
            for offset in [offset, None] {
                *self.float_votes.entry((owner, offset)).or_default() +=
                    if is_float { 1 } else { -1 };
            }
        }
    }
}

fn is_atomic(program: &Program, instruction: &Instruction) -> bool {
    let operation = program
        .op_call(instruction)
        .and_then(|call| call.operation());
    matches!(instruction.op, Op::AtomicRmw { .. } | Op::CmpXchg { .. })
        || operation.is_some_and(|operation| operation.category == Category::Atomic)
}
