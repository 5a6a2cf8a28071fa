//! The records that the nodes of a work graph take and give.

use super::{Lifted, Lifter, calls::unsupported};
use crate::graph::{Effect, NodeId, Nodes, Op};
use crate::types::Ty;
use dxil_base::Result;
use dxil_bitcode::ir::Value;
use dxil_container::NodeIoFlags;
use dxil_shader::ops::{Call, Operand};
use smallvec::smallvec;

/// The most calls between a port's handle and a record of it.
const MOST_STEPS: usize = 8;

impl Lifter<'_, '_> {
    /// Gives each port the type that the code takes its records for.
    pub(super) fn find_node_records(&mut self) -> Result<()> {
        if self.header.node.ports.is_empty() {
            return Ok(());
        }
        let program = self.unit.program;
        for instruction in &self.body.instructions {
            let Some(Call::GetNodeRecordPtr(get)) = program.call(instruction) else {
                continue;
            };
            let call_of = |value: Value| program.call(self.body.instruction(value)?);
            let steps = std::iter::successors(call_of(get.record().value()), |call| {
                call_of(call.operands().get(0)?.value())
            });
            let port = steps
                .take(MOST_STEPS)
                .find_map(|call| self.created_port(call));
            if let (Some(port), Some(pointee)) = (port, self.module[instruction.ty].pointee()) {
                let data = self.unit.data_in_memory(pointee)?;
                self.header.node.ports[port].record.get_or_insert(data);
            }
        }
        Ok(())
    }

    fn created_port(&self, call: Call) -> Option<usize> {
        let node = &self.header.node;
        match call {
            Call::CreateNodeInputRecordHandle(create) => {
                Some(create.metadata_index().as_u32()? as usize).filter(|&at| at < node.input_count)
            }
            Call::CreateNodeOutputHandle(create) => {
                Some(node.input_count + create.metadata_index().as_u32()? as usize)
                    .filter(|&at| at < node.ports.len())
            }
            _ => None,
        }
    }

    pub(super) fn port(&mut self, handle: Operand) -> Result<(NodeId, usize)> {
        match self.lifted(handle.value())? {
            Lifted::Port(object, port) => Ok((object, port)),
            _ => refuse!("a node's handle that is chosen at run time"),
        }
    }

    pub(super) fn node_operation(&mut self, call: Call) -> Result<Lifted> {
        if let Some(port) = self.created_port(call) {
            return Ok(Lifted::Port(
                self.graph.name(self.header.node.ports[port].name, Ty::Void),
                port,
            ));
        }
        let Some(handle) = call.operands().get(0) else {
            // It falls as the node recurses, but not while it runs.
            return Ok(self
                .graph
                .pure(Op::Call("GetRemainingRecursionLevels"), Ty::UINT, &[])
                .into());
        };
        let (object, port) = self.port(handle)?;
        Ok(match call {
            Call::AnnotateNodeHandle(_) | Call::AnnotateNodeRecordHandle(_) => {
                Lifted::Port(object, port)
            }
            Call::IndexNodeHandle(index) => {
                let index = self.operand(index.array_index())?;
                Lifted::Port(self.graph.pure(Op::Index, Ty::Void, &[object, index]), port)
            }
            Call::AllocateNodeOutputRecords(allocate) => {
                let (method, template) = match allocate.per_thread().is_true() {
                    true => ("GetThreadNodeOutputRecords", "ThreadNodeOutputRecords"),
                    false => ("GetGroupNodeOutputRecords", "GroupNodeOutputRecords"),
                };
                let Some(record) = self.header.node_record(self.unit, port) else {
                    return unsupported(&call);
                };
                let ty = self.object_type(format!(
                    "{template}<{}>",
                    record.ty(&self.unit.records).text(&self.unit.names)
                ));
                let count = self.operand(allocate.num_records())?;
                let records =
                    self.graph
                        .effect(Effect::Write, Op::Method(method), ty, &[object, count]);
                self.graph[records].name = Some(self.unit.names.add("records"));
                Lifted::Port(records, port)
            }
            Call::GetNodeRecordPtr(get) if let Some(pointee) = self.module[call.ty].pointee() => {
                let (flags, data) = (
                    self.header.node.ports[port].io.flags,
                    self.unit.data_in_memory(pointee)?,
                );
                if self.header.node.ports[port].record.as_ref() != Some(&data) {
                    refuse!("records of one node that have different types");
                }
                let mut args: Nodes = smallvec![object];
                args.extend(
                    self.each(Some(get.array_index()).filter(|index| index.integer() != Some(0)))?,
                );
                let place =
                    self.graph
                        .pure(Op::Accessor("Get"), data.ty(&self.unit.records), &args);
                Lifted::pointer_to(place, data, flags.contains(NodeIoFlags::READ_WRITE))
            }
            Call::IncrementOutputCount(increment) => {
                let name = if increment.per_thread().is_true() {
                    "ThreadIncrementOutputCount"
                } else {
                    "GroupIncrementOutputCount"
                };
                let count = self.operand(increment.count())?;
                self.statement(Op::Method(name), &[object, count])
            }
            Call::OutputComplete(_) => self.statement(Op::Method("OutputComplete"), &[object]),
            Call::GetInputRecordCount(_) => self
                .graph
                .pure(Op::Method("Count"), Ty::UINT, &[object])
                .into(),
            Call::NodeOutputIsValid(_) => self
                .graph
                .pure(Op::Method("IsValid"), Ty::BOOL, &[object])
                .into(),
            Call::FinishedCrossGroupSharing(_) => self
                .graph
                .effect(
                    Effect::Write,
                    Op::Method("FinishedCrossGroupSharing"),
                    Ty::BOOL,
                    &[object],
                )
                .into(),
            _ => return unsupported(&call),
        })
    }
}
