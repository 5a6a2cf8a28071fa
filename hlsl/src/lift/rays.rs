//! Ray tracing: tracing, the state of a ray, ray queries and hit objects.

use super::{Lifted, Lifter, calls::unsupported};
use crate::graph::{Effect, NodeId, Nodes, Op};
use crate::types::{Scalar, Ty};
use dxil_base::Result;
use dxil_shader::ops::{Call, OpCall, Opcode, Operand, Operands};
use smallvec::smallvec;

const RAY_FLAGS: [&str; 11] = [
    "RAY_FLAG_FORCE_OPAQUE",
    "RAY_FLAG_FORCE_NON_OPAQUE",
    "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH",
    "RAY_FLAG_SKIP_CLOSEST_HIT_SHADER",
    "RAY_FLAG_CULL_BACK_FACING_TRIANGLES",
    "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES",
    "RAY_FLAG_CULL_OPAQUE",
    "RAY_FLAG_CULL_NON_OPAQUE",
    "RAY_FLAG_SKIP_TRIANGLES",
    "RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES",
    "RAY_FLAG_FORCE_OMM_2_STATE",
];

/// A hit object's getters. Each is its operation's name with `Get` in place of `HitObject_`.
const GETTERS: &str = "GetRayFlags GetRayTMin GetRayTCurrent GetWorldRayOrigin GetWorldRayDirection \
    GetObjectRayOrigin GetObjectRayDirection GetObjectToWorld3x4 GetWorldToObject3x4 GetGeometryIndex \
    GetInstanceIndex GetInstanceID GetPrimitiveIndex GetHitKind GetShaderTableIndex";

impl Lifter<'_, '_> {
    pub(super) fn ray_operation(&mut self, call: Call) -> Result<Lifted> {
        let Some(name) = call
            .operation()
            .map(|operation| operation.name)
            .filter(|_| call.opcode <= Opcode::FDOT)
        else {
            return unsupported(&call);
        };
        if let Some(method) = name.strip_prefix("RayQuery_") {
            return self.query_method(call, method);
        }
        if let Some(method) = name.strip_prefix("HitObject_") {
            return self.hit_object_method(call, method);
        }
        Ok(match call {
            Call::IgnoreHit(_) | Call::AcceptHitAndEndSearch(_) => {
                self.statement(Op::Call(name), &[])
            }
            Call::TraceRay(trace) => {
                let args = self.trace_arguments(trace.operands(), Some(trace.payload()))?;
                self.statement(Op::Call(name), &args)
            }
            Call::ReportHit(report) => {
                let mut args = self.each([report.t_hit(), report.hit_kind()])?;
                args.push(self.place_of(report.attributes())?);
                self.graph
                    .effect(Effect::Write, Op::Call(name), Ty::BOOL, &args)
                    .into()
            }
            Call::CallShader(shader) => {
                let args = [
                    self.operand(shader.shader_index())?,
                    self.place_of(shader.parameter())?,
                ];
                self.statement(Op::Call(name), &args)
            }
            Call::AllocateRayQuery(allocate) => self.new_query(allocate.ray_flags(), None)?,
            Call::AllocateRayQuery2(allocate) => {
                self.new_query(allocate.ray_flags(), Some(allocate.query_flags()))?
            }
            Call::MaybeReorderThread(reorder) => {
                let hint = [reorder.coherence_hint(), reorder.hint_bits()]
                    .into_iter()
                    .filter(|_| reorder.hint_bits().integer() != Some(0));
                let args = self.each([reorder.hit_object()].into_iter().chain(hint))?;
                self.statement(Op::Call("dx::MaybeReorderThread"), &args)
            }
            Call::ObjectToWorld(_) => {
                self.state(&call, Op::Call("ObjectToWorld3x4"), Effect::None, &[])?
            }
            Call::WorldToObject(_) => {
                self.state(&call, Op::Call("WorldToObject3x4"), Effect::None, &[])?
            }
            // `ReportHit` changes it.
            Call::RayTCurrent(_) => self.state(&call, Op::Call(name), Effect::Read, &[])?,
            _ => self.state(&call, Op::Call(name), Effect::None, &[])?,
        })
    }

    /// The scalar that a call reads, of a function that gives a whole vector or matrix.
    fn state(&mut self, call: &OpCall, op: Op, effect: Effect, args: &[NodeId]) -> Result<Lifted> {
        let scalar = self.result_type()?.scalar();
        let is_pair = matches!(op, Op::Method(name) if name.ends_with("Barycentrics"));
        let ty = match (call.row(), call.component()) {
            (Some(_), _) => Ty::Matrix {
                scalar,
                rows: 3,
                columns: 4,
            },
            (_, Some(_)) => Ty::vector(scalar, if is_pair { 2 } else { 3 }),
            _ => scalar.into(),
        };
        let mut value = self.graph.effect(effect, op, ty, args);
        if let (Some(row), Some(column)) = (call.row(), call.column()) {
            if let (Some(row @ 0..3), Some(column @ 0..4)) = (row.as_u32(), column.as_u32()) {
                return Ok(self.graph.lane(value, (row * 4 + column) as usize).into());
            }
            let row = self.selector(row)?;
            value = self
                .graph
                .pure(Op::Index, Ty::vector(scalar, 4), &[value, row]);
        }
        let lane = call
            .column()
            .or(call.component())
            .map(|lane| self.selector(lane))
            .transpose()?;
        Ok(lane
            .map_or(value, |lane| self.component(value, lane))
            .into())
    }

    fn ray_flags(&mut self, flags: Operand) -> Result<NodeId> {
        Ok(match flags.as_u32() {
            Some(0) => self.word("RAY_FLAG_NONE"),
            Some(flags) => self.flag_names(flags, &RAY_FLAGS),
            None => self.operand(flags)?,
        })
    }

    /// Every operation that takes a ray has it after its other operands, and then perhaps a payload.
    fn trace_arguments(&mut self, operands: Operands, payload: Option<Operand>) -> Result<Nodes> {
        const RAY_OPERANDS: usize = 8;
        let before_ray = operands
            .len()
            .saturating_sub(RAY_OPERANDS + usize::from(payload.is_some()));
        let (mut operands, mut args) = (operands, Nodes::new());
        for operand in operands.by_ref().take(before_ray) {
            args.push(match operand.parameter().name {
                _ if self.is_handle(operand.value()) => self.handle(operand)?.place,
                "RayFlags" | "rayFlags" => self.ray_flags(operand)?,
                _ => self.operand(operand)?,
            });
        }
        let &[ox, oy, oz, t_min, dx, dy, dz, t_max] = &self.each(operands.take(RAY_OPERANDS))?[..]
        else {
            refuse!("a ray that lacks members");
        };
        let members = [
            self.graph.pack(&[ox, oy, oz]),
            t_min,
            self.graph.pack(&[dx, dy, dz]),
            t_max,
        ];
        let ty = self.object_type("RayDesc");
        let ray = self.graph.pure(Op::Aggregate, ty, &members);
        self.graph[ray].name = Some(self.unit.names.add("ray"));
        args.push(ray);
        args.extend(payload.map(|payload| self.place_of(payload)).transpose()?);
        Ok(args)
    }

    fn new_query(&mut self, ray_flags: Operand, query_flags: Option<Operand>) -> Result<Lifted> {
        let flags = self.ray_flags(ray_flags)?;
        let mut arguments = match self.graph[flags].op {
            Op::Name(names) => self.unit.names[names].to_owned(),
            _ => self.required_constant(ray_flags)?.to_string(),
        };
        match query_flags
            .map(|flags| self.required_constant(flags))
            .transpose()?
        {
            None | Some(0) => {}
            Some(1) => arguments += ", RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS",
            Some(other) => refuse!("a ray query with the flags {other}"),
        }
        let ty = self.object_type(format!("RayQuery<{arguments}>"));
        Ok(self.variable(ty, "query").into())
    }

    fn query_method(&mut self, call: Call, name: &'static str) -> Result<Lifted> {
        let (method, query) = (Op::Method(name), self.each(call.operands().take(1))?);
        if query
            .iter()
            .any(|&query| self.graph[query].op != Op::Variable)
        {
            refuse!("a ray query that is chosen at run time");
        }
        Ok(match call {
            Call::RayQueryTraceRayInline(_) => {
                let args = self.trace_arguments(call.operands(), None)?;
                self.statement(method, &args)
            }
            Call::RayQueryProceed(_) => self
                .graph
                .effect(Effect::Write, method, Ty::BOOL, &query)
                .into(),
            Call::RayQueryStateScalar(_)
            | Call::RayQueryStateVector(_)
            | Call::RayQueryStateMatrix(_) => self.state(&call, method, Effect::Read, &query)?,
            _ => {
                let args = self.each(call.operands())?;
                self.statement(method, &args)
            }
        })
    }

    fn hit_object_method(&mut self, call: Call, name: &'static str) -> Result<Lifted> {
        let mut first = Nodes::new();
        if !matches!(
            call,
            Call::HitObjectTraceRay(_) | Call::HitObjectMakeMiss(_)
        ) {
            first = self.each(call.operands().take(1))?;
        }
        let (function, args) = match call {
            Call::HitObjectTraceRay(trace) => (
                "dx::HitObject::TraceRay",
                self.trace_arguments(call.operands(), Some(trace.payload()))?,
            ),
            Call::HitObjectMakeMiss(_) => (
                "dx::HitObject::MakeMiss",
                self.trace_arguments(call.operands(), None)?,
            ),
            Call::HitObjectMakeNop(_) => ("dx::HitObject::MakeNop", first),
            Call::HitObjectFromRayQuery(_) => ("dx::HitObject::FromRayQuery", first),
            Call::HitObjectFromRayQueryWithAttrs(from) => (
                "dx::HitObject::FromRayQuery",
                smallvec![
                    first[0],
                    self.operand(from.hit_kind())?,
                    self.place_of(from.attributes())?
                ],
            ),
            Call::HitObjectInvoke(invoke) => {
                let payload = self.place_of(invoke.payload())?;
                return Ok(self.statement(Op::Call("dx::HitObject::Invoke"), &[first[0], payload]));
            }
            Call::HitObjectAttributes(get) => {
                let attributes = self.place_of(get.attributes())?;
                return Ok(self.statement(Op::Method("GetAttributes"), &[first[0], attributes]));
            }
            Call::HitObjectSetShaderTableIndex(set) => {
                let copy =
                    self.graph
                        .effect(Effect::Write, Op::Variable, self.graph[first[0]].ty, &first);
                let index = self.operand(set.shader_table_index())?;
                self.statement(Op::Method(name), &[copy, index]);
                return Ok(copy.into());
            }
            Call::HitObjectLoadLocalRootTableConstant(_) => {
                let args = self.each(call.operands())?;
                return Ok(self
                    .graph
                    .pure(Op::Method(name), Scalar::UINT, &args)
                    .into());
            }
            _ => {
                let getter = GETTERS
                    .split(' ')
                    .find(|getter| getter.strip_prefix("Get") == Some(name));
                return self.state(
                    &call,
                    Op::Method(getter.unwrap_or(name)),
                    Effect::None,
                    &first,
                );
            }
        };
        let ty = self.result_type()?;
        Ok(self
            .graph
            .effect(Effect::Write, Op::Call(function), ty, &args)
            .into())
    }
}
