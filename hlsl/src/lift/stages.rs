//! What belongs to a stage: signature elements, system values, barriers, streams and meshes.

use super::{Lifted, Lifter, calls::unsupported};
use crate::graph::{Effect, NodeId, Nodes, Op};
use crate::types::{Scalar, Ty};
use dxil_base::Result;
use dxil_container::{SemanticKind, ShaderKind, TessellatorDomain};
use dxil_shader::ops::{BarrierMode, Call, ElementAccess, Operand};
use dxil_shader::semantics::SignatureKind;
use smallvec::smallvec;

/// The stores to outputs that wait for the other components of their vector.
pub type PendingOutputs = Vec<(NodeId, super::stores::LaneValues)>;

const MOST_PENDING: usize = 64;
const MEMORY_TYPES: [&str; 4] = [
    "UAV_MEMORY",
    "GROUP_SHARED_MEMORY",
    "NODE_INPUT_MEMORY",
    "NODE_OUTPUT_MEMORY",
];
const SEMANTICS: [&str; 4] = ["GROUP_SYNC", "GROUP_SCOPE", "DEVICE_SCOPE", "REORDER_SCOPE"];

/// The semantic of the parameter that an operation reads, and its lanes.
fn system_value(call: Call) -> Option<(&'static str, usize)> {
    Some(match call {
        Call::ThreadId(_) => ("SV_DispatchThreadID", 3),
        Call::GroupId(_) => ("SV_GroupID", 3),
        Call::ThreadIdInGroup(_) => ("SV_GroupThreadID", 3),
        Call::FlattenedThreadIdInGroup(_) => ("SV_GroupIndex", 1),
        Call::SampleIndex(_) => ("SV_SampleIndex", 1),
        Call::Coverage(_) => ("SV_Coverage", 1),
        Call::InnerCoverage(_) => ("SV_InnerCoverage", 1),
        Call::GsInstanceId(_) => ("SV_GSInstanceID", 1),
        Call::OutputControlPointId(_) => ("SV_OutputControlPointID", 1),
        Call::PrimitiveId(_) => ("SV_PrimitiveID", 1),
        Call::ViewId(_) => ("SV_ViewID", 1),
        Call::DomainLocation(_) => ("SV_DomainLocation", 2),
        Call::StartVertexLocation(_) => ("SV_StartVertexLocation", 1),
        Call::StartInstanceLocation(_) => ("SV_StartInstanceLocation", 1),
        _ => return None,
    })
}

impl Lifter<'_, '_> {
    pub(super) fn stage_operation(&mut self, call: Call) -> Result<Lifted> {
        if let Some(access) = call.element_access() {
            return self.signature_access(call, &access);
        }
        if let Some((semantic, width)) = system_value(call) {
            return self
                .read_system_value(call, semantic, width)
                .map(Lifted::from);
        }
        Ok(match call {
            // A `discard` before it changes the answer.
            Call::IsHelperLane(_) => self
                .graph
                .effect(Effect::Read, Op::Call("IsHelperLane"), Ty::BOOL, &[])
                .into(),
            Call::Discard(discard) => {
                let condition = self.operand(discard.condition())?;
                self.graph
                    .effect(Effect::Write, Op::Discard, Ty::Void, &[condition]);
                Lifted::Nothing
            }
            Call::Barrier(barrier) => {
                self.barrier(BarrierMode(self.required_constant(barrier.mode())?))?
            }
            Call::BarrierByMemoryType(barrier) => {
                let memory = match self.required_constant(barrier.memory_types())? {
                    15 => self.word("ALL_MEMORY"),
                    some => self.flag_names(some, &MEMORY_TYPES),
                };
                self.barrier_on(memory, barrier.semantics())?
            }
            Call::BarrierByMemoryHandle(barrier) => {
                let resource = self.handle(barrier.handle())?.place;
                self.barrier_on(resource, barrier.semantics())?
            }
            Call::BarrierByNodeRecordHandle(barrier) => {
                let (records, _) = self.port(barrier.record())?;
                self.barrier_on(records, barrier.semantics())?
            }
            Call::EmitStream(emit) => self.stream(emit.stream(), true, false)?,
            Call::CutStream(cut) => self.stream(cut.stream(), false, true)?,
            Call::EmitThenCutStream(emit) => self.stream(emit.stream(), true, true)?,
            _ => self.mesh_operation(call)?,
        })
    }

    fn read_system_value(
        &mut self,
        call: Call,
        semantic: &'static str,
        mut width: usize,
    ) -> Result<NodeId> {
        let Some(entry) = self.unit.program.entry_of(self.function) else {
            refuse!("{semantic} in a function that is no entry point");
        };
        let is_triangle = entry
            .properties
            .domain
            .as_ref()
            .is_some_and(|state| state.domain == TessellatorDomain::TRI);
        width += usize::from(is_triangle && matches!(call, Call::DomainLocation(_)));
        let scalar = if let Call::StartVertexLocation(_) = call {
            Scalar::INT
        } else {
            self.result_type()?.scalar()
        };
        let (name, ty) = self
            .header
            .system_value(self.unit, semantic, Ty::vector(scalar, width));
        let whole = self.graph.name(name, ty);
        let component = call
            .component()
            .map(|component| self.selector(component))
            .transpose()?;
        Ok(component.map_or(whole, |component| self.component(whole, component)))
    }

    fn signature_access(&mut self, call: Call, access: &ElementAccess) -> Result<Lifted> {
        let id = self.required_constant(access.id)? as usize;
        let stated = self.unit.program.element(self.function, access);
        let is_patch_constant_of_hull = access.signature == SignatureKind::PatchConstant
            && access.stored.is_none()
            && self.header.returned.is_some()
            && self.stage() == ShaderKind::HULL;
        let element = match self.header.elements[access.signature as usize].get(id) {
            Some(&Some(element)) if !is_patch_constant_of_hull => element,
            _ if stated.is_some_and(|stated| stated.kind == SemanticKind::SAMPLE_INDEX) => {
                return self
                    .read_system_value(call, "SV_SampleIndex", 1)
                    .map(Lifted::from);
            }
            _ if stated.is_some_and(|stated| stated.kind == SemanticKind::PRIMITIVE_ID) => {
                return self
                    .read_system_value(call, "SV_PrimitiveID", 1)
                    .map(Lifted::from);
            }
            _ => refuse!("this access to element {id} of the signature"),
        };
        let is_whole = element.member.is_none() && !element.is_per_vertex;
        let mut place =
            self.named_place(element.holder, if is_whole { element.ty } else { Ty::Void });
        if let Some(vertex) = access.vertex.filter(|_| element.is_per_vertex) {
            let vertex = self.operand(vertex)?;
            place = self.graph.pure(Op::Index, Ty::Void, &[place, vertex]);
        }
        if let Some(member) = element.member {
            place = self.graph.pure(
                Op::Member(member),
                if element.has_rows {
                    Ty::Void
                } else {
                    element.ty
                },
                &[place],
            );
        }
        if element.has_rows {
            let row = self.operand(access.row)?;
            place = self.graph.pure(Op::Index, element.ty, &[place, row]);
        }
        let column = self.required_constant(access.column)? as usize;
        if column >= element.ty.width() {
            refuse!(
                "column {column} of an element that has {}",
                element.ty.width()
            );
        }
        if let Some(stored) = access.stored {
            if !stored.is_undef() {
                let value = self.operand(stored)?;
                let value = self.fit(value, element.ty.scalar())?;
                self.store_output(place, column, value);
            }
            return Ok(Lifted::Nothing);
        }
        let vector = self.evaluate(call, place)?;
        let (lane, scalar) = (
            self.graph.lane(vector, column),
            self.result_type()?.scalar(),
        );
        self.fit(lane, scalar).map(Lifted::from)
    }

    fn stage(&self) -> ShaderKind {
        self.unit
            .program
            .entry_of(self.function)
            .and_then(|entry| entry.properties.kind)
            .unwrap_or(self.unit.stage)
    }

    fn evaluate(&mut self, call: Call, input: NodeId) -> Result<NodeId> {
        let mut args: Nodes = smallvec![input];
        let name = match call {
            Call::EvalCentroid(_) => "EvaluateAttributeCentroid",
            Call::EvalSampleIndex(evaluation) => {
                args.push(self.operand(evaluation.sample_index())?);
                "EvaluateAttributeAtSample"
            }
            Call::EvalSnapped(evaluation) => {
                let offsets = evaluation
                    .offsets()
                    .map(|offset| self.signed_operand(offset))
                    .collect::<Result<Nodes>>()?;
                args.push(self.graph.pack(&offsets));
                "EvaluateAttributeSnapped"
            }
            Call::AttributeAtVertex(attribute) => {
                args.push(self.selector(attribute.vertex())?);
                "GetAttributeAtVertex"
            }
            _ => return Ok(self.graph.load(input, false)),
        };
        Ok(self.graph.pure(Op::Call(name), self.graph[input].ty, &args))
    }

    fn store_output(&mut self, place: NodeId, lane: usize, value: NodeId) {
        // Two places with computed indices can be the same one, so their stores keep their order.
        let is_fixed = |place: NodeId| self.graph.has_constant_indices(place);
        let may_wait = self
            .outputs
            .last()
            .is_none_or(|&(last, _)| last == place || is_fixed(last) && is_fixed(place));
        if !may_wait || self.outputs.len() > MOST_PENDING {
            self.flush_outputs();
        }
        match self.outputs.iter_mut().find(|(other, _)| *other == place) {
            Some((_, lanes)) => {
                lanes.retain(|&(other, _)| other != lane);
                lanes.push((lane, value));
            }
            None => self.outputs.push((place, vec![(lane, value)])),
        }
    }

    pub(super) fn flush_outputs(&mut self) {
        for (place, mut lanes) in std::mem::take(&mut self.outputs) {
            self.store_lanes(Effect::Output, place, &mut lanes);
        }
    }

    /// Before shader model 6.8, HLSL's only fence on UAVs is for the whole device.
    fn barrier(&mut self, mode: BarrierMode) -> Result<Lifted> {
        let fences_uavs = mode.intersects(BarrierMode::GLOBAL_FENCE | BarrierMode::GROUP_FENCE);
        let name = match (
            fences_uavs,
            mode.contains(BarrierMode::SHARED_FENCE),
            mode.contains(BarrierMode::SYNC),
        ) {
            (true, true, true) => "AllMemoryBarrierWithGroupSync",
            (true, true, false) => "AllMemoryBarrier",
            (true, false, true) => "DeviceMemoryBarrierWithGroupSync",
            (true, false, false) => "DeviceMemoryBarrier",
            (false, _, true) => "GroupMemoryBarrierWithGroupSync",
            (false, _, false) => "GroupMemoryBarrier",
        };
        Ok(self.statement(Op::Call(name), &[]))
    }

    fn barrier_on(&mut self, memory: NodeId, semantics: Operand) -> Result<Lifted> {
        let semantics = self.flag_names(self.required_constant(semantics)?, &SEMANTICS);
        Ok(self.statement(Op::Call("Barrier"), &[memory, semantics]))
    }

    /// Flags by the names of their bits.
    pub(super) fn flag_names(&mut self, flags: u32, names: &[&str]) -> NodeId {
        if flags == 0 || flags >> names.len() != 0 {
            return self.graph.uint(flags);
        }
        let set: Vec<_> = names
            .iter()
            .enumerate()
            .filter(|(bit, _)| flags >> bit & 1 != 0)
            .map(|(_, &name)| name)
            .collect();
        self.word(set.join(" | "))
    }

    fn stream(&mut self, stream: Operand, emits: bool, cuts: bool) -> Result<Lifted> {
        let number = self.required_constant(stream)?;
        let Some(&Some((stream, vertex))) = self.header.streams.get(number as usize) else {
            refuse!("stream {number}, which the shader does not declare");
        };
        let (stream, vertex) = (
            self.graph.name(stream, Ty::Void),
            self.named_place(vertex, Ty::Void),
        );
        if emits {
            self.statement(Op::Method("Append"), &[stream, vertex]);
        }
        if cuts {
            self.statement(Op::Method("RestartStrip"), &[stream]);
        }
        Ok(Lifted::Nothing)
    }

    fn mesh_operation(&mut self, call: Call) -> Result<Lifted> {
        Ok(match call {
            Call::SetMeshOutputCounts(_) => {
                let counts = self.each(call.operands())?;
                self.statement(Op::Call("SetMeshOutputCounts"), &counts)
            }
            Call::EmitIndices(emit) if let Some((name, ty)) = self.header.indices => {
                let (all, primitive) = (
                    self.graph.name(name, Ty::Void),
                    self.operand(emit.primitive())?,
                );
                let (place, vertices) = (
                    self.graph.pure(Op::Index, ty, &[all, primitive]),
                    self.vector(emit.vertices(), ty.width())?,
                );
                self.flush_outputs();
                self.graph
                    .effect(Effect::Output, Op::Store, Ty::Void, &[place, vertices]);
                Lifted::Nothing
            }
            Call::GetMeshPayload(_) if let Some(pointee) = self.module[call.ty].pointee() => {
                let data = self.unit.data_in_memory(pointee)?;
                let name = self.header.mesh_payload(self.unit, &data);
                let place = self.graph.name(name, data.ty(&self.unit.records));
                Lifted::pointer_to(place, data, false)
            }
            Call::DispatchMesh(dispatch) => {
                let mut args = self.each(dispatch.group_counts())?;
                args.push(self.place_of(dispatch.payload())?);
                self.statement(Op::Call("DispatchMesh"), &args)
            }
            _ => return unsupported(&call),
        })
    }
}
