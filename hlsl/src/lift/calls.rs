//! Calls: of the shader's own functions, and of operations by their category.

use super::{Lifted, Lifter};
use crate::graph::{Effect, Nodes, Op};
use crate::types::Ty;
use dxil_base::{Context, Result};
use dxil_bitcode::ir::{GlobalId, Instruction, Value};
use dxil_shader::ops::{Call, Category, OpCall};

/// Refuses an operation by its name.
pub fn unsupported<T>(call: &OpCall) -> Result<T> {
    refuse!("the operation {}", call.opcode)
}

impl<'a> Lifter<'_, 'a> {
    pub(super) fn call(&mut self, instruction: &Instruction) -> Result<Lifted> {
        let (module, program) = (self.module, self.unit.program);
        if let Some(call) = program.op_call(instruction) {
            let (Some(typed), Some(operation)) = (call.typed(), call.operation()) else {
                return unsupported(&call);
            };
            self.set_precise(
                !instruction.attachments.is_empty()
                    && module
                        .attached(instruction.attachments, "dx.precise")
                        .is_some(),
            );
            return self
                .operation(typed, operation.category)
                .within(|| operation.name);
        }
        let Some((callee, arguments)) = module.direct_call(instruction) else {
            refuse!("a call through a pointer");
        };
        match module.name(callee) {
            name if name.starts_with(b"llvm.dbg.") || name.starts_with(b"llvm.lifetime.") => {
                Ok(Lifted::Nothing)
            }
            _ => self.function_call(callee, arguments),
        }
    }

    fn operation(&mut self, call: Call<'a>, category: Category) -> Result<Lifted> {
        use Category::*;
        match category {
            Float | Integer | Dot | Conversion | Derivative => self.math(call),
            Handle => self.handle_operation(call),
            Load | Store => self.buffer_operation(call),
            Sample | Gather | Query | Feedback => self.texture_operation(call),
            Atomic => self.atomic_in_resource(call),
            Wave | Quad => self.wave_operation(call),
            Signature | SystemValue | Discard | Barrier | Geometry | Mesh => {
                self.stage_operation(call)
            }
            RayTracing | RayQuery | Reordering => self.ray_operation(call),
            WorkGraph => self.node_operation(call),
            _ => unsupported(&call),
        }
    }

    fn function_call(&mut self, id: GlobalId, arguments: &[Value]) -> Result<Lifted> {
        let callee = self.unit.callee(id)?;
        let (mut args, mut result_place) = (Nodes::new(), None);
        for (parameter, &argument) in callee.parameters.iter().zip(arguments) {
            if parameter.is_result {
                result_place = Some(self.pointee(argument)?.0);
            } else if parameter.is_pointer {
                let (place, data) = self.pointee(argument)?;
                // HLSL converts a scalar or vector on the way in and out, but not an array.
                if data.is_some_and(|data| data.scalar().is_none() && data != parameter.data) {
                    refuse!("an argument whose elements differ in sign from the parameter's");
                }
                args.push(place);
            } else {
                // The types of the arguments choose among overloads.
                let (value, scalar) = (
                    self.value(argument)?,
                    parameter.data.ty(&self.unit.records).scalar(),
                );
                let value = self.fit(value, scalar)?;
                args.push(self.graph.typed(value, scalar));
            }
        }
        self.flush_outputs();
        let ty = result_place.map_or(callee.result.unwrap_or(Ty::Void), |place| {
            self.graph[place].ty
        });
        let result = self
            .graph
            .effect(Effect::Write, Op::Function(callee.name), ty, &args);
        Ok(match result_place {
            Some(place) => self.statement(Op::Store, &[place, result]),
            None => result.into(),
        })
    }
}
