//! Phis, whose operands are known only once every block has been lifted.

use super::{Lifted, Lifter, Parts};
use crate::graph::{NodeId, Op};
use dxil_base::{Context, Result, bail};
use dxil_bitcode::analysis::Structure;
use dxil_bitcode::ir::{self, TypeId, Value};
use rustc_hash::FxHashMap;

impl Lifter<'_, '_> {
    /// The one value of a phi that has no choice.
    fn only_value(operands: &[Value]) -> Option<Value> {
        let first = *operands.first()?;
        operands
            .iter()
            .step_by(2)
            .all(|&value| value == first)
            .then_some(first)
    }

    pub(super) fn phi(&mut self, ty: TypeId, operands: &[Value]) -> Result<Lifted> {
        let module = self.module;
        if let Some(value) = Self::only_value(operands).filter(|&value| !module.is_undef(value)) {
            return self.lifted(value);
        }
        if self.used[self.current.index()] == 0 || self.is_handle(Value::Instruction(self.current))
        {
            return Ok(Lifted::Nothing);
        }
        self.graph.cursor.position = 0;
        if let Ok(ty) = self.ty(ty) {
            let phi = self.graph.pure(Op::Phi, ty, &[]);
            self.phis.insert(phi, self.current);
            return Ok(phi.into());
        }
        if module[ty].members().is_empty() {
            refuse!(
                "a choice between values that are each {}",
                crate::interface::describe(module, ty)
            );
        }
        let mut parts = Parts::new();
        for (at, &member) in module[ty].members().iter().enumerate() {
            let ty = self.uses_part(at).then(|| self.ty(member)).transpose()?;
            parts.push(ty.map(|ty| self.graph.pure(Op::Phi, ty, &[])));
        }
        Ok(Lifted::Parts(parts))
    }

    pub(super) fn connect_phis(&mut self, structure: &Structure) -> Result<()> {
        let (cfg, body) = (structure.cfg(), self.body);
        self.graph.predecessors = vec![Vec::new(); body.blocks.len()];
        self.graph.is_precise = false;
        for &block in structure.order() {
            let reached = cfg
                .predecessors(block)
                .iter()
                .filter(|&&from| cfg.is_reachable(from));
            let mut predecessors: Vec<_> = reached.map(|from| from.index() as u32).collect();
            predecessors.sort_unstable();
            predecessors.dedup();
            for id in body[block]
                .instructions
                .into_iter()
                .filter(|&id| body[id].op == ir::Op::Phi)
            {
                let operands = &self.module[body[id].operands];
                if Self::only_value(operands).is_some_and(|value| !self.module.is_undef(value)) {
                    continue;
                }
                let phis: Vec<_> = match &self.values[id.index()] {
                    Lifted::Node(phi) => vec![(*phi, None)],
                    Lifted::Parts(parts) => parts
                        .iter()
                        .enumerate()
                        .filter_map(|(at, phi)| Some(((*phi)?, Some(at))))
                        .collect(),
                    _ => continue,
                };
                for (phi, member) in phis {
                    self.connect(phi, member, operands, &predecessors)
                        .within(|| format!("a phi of block {}", block.index()))?;
                }
            }
            self.graph.predecessors[block.index()] = predecessors;
        }
        Ok(())
    }

    fn connect(
        &mut self,
        phi: NodeId,
        member: Option<usize>,
        operands: &[Value],
        predecessors: &[u32],
    ) -> Result<()> {
        let incoming = |pair: &[Value]| match *pair {
            [value, Value::Block(from)] => Some((from.index() as u32, value)),
            _ => None,
        };
        let by_block: FxHashMap<u32, Value> = operands.chunks(2).filter_map(incoming).collect();
        for &from in predecessors {
            let Some(&value) = by_block.get(&from) else {
                bail!("it has no value for block {from}");
            };
            self.graph.move_to_end_of(from);
            let operand = match member {
                Some(at) => self.part(value, at)?,
                None => self.value(value)?,
            };
            if self.graph[operand].ty.width() != self.graph[phi].ty.width() {
                refuse!("a choice between ray queries");
            }
            self.graph[phi].args.push(operand);
        }
        Ok(())
    }
}
