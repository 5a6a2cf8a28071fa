//! Pointers, which become places: local arrays, `static` and `groupshared` variables, payloads.

use super::{Lifted, Lifter};
use crate::graph::{BinaryOp, Effect, NodeId, Nodes, Op};
use crate::interface::{Data, Number, describe};
use crate::types::{Scalar, Ty};
use dxil_base::Result;
use dxil_bitcode::ir::{self, ConstantKind, Instruction, TypeId, Value};
use dxil_shader::struct_name;

#[derive(Clone, Debug)]
pub struct Pointer {
    pub place: NodeId,
    pub data: Data,
    /// LLVM's type of the place, whatever the pointer has been cast to.
    pub pointee: TypeId,
    pub is_mutable: bool,
}

impl Lifter<'_, '_> {
    pub(super) fn memory(&mut self, instruction: &Instruction) -> Result<Lifted> {
        let module = self.module;
        Ok(match (instruction.op, &module[instruction.operands]) {
            _ if self.is_handle(Value::Instruction(self.current)) => Lifted::Nothing,
            (ir::Op::Alloca { .. }, &[count])
                if let (Some(1), Some(pointee)) =
                    (module.integer(count), module[instruction.ty].pointee()) =>
            {
                self.local(pointee)?
            }
            (ir::Op::GetElementPtr { .. }, [base, indices @ ..]) => {
                self.element_pointer(*base, indices)?
            }
            (ir::Op::Load { .. }, &[pointer]) => self.load(pointer, instruction.ty)?.into(),
            // What is left of the start or end of a lifetime.
            (ir::Op::Store { .. }, &[value, _])
                if module.is_undef(value) || self.is_handle(value) =>
            {
                Lifted::Nothing
            }
            (ir::Op::Store { .. }, &[value, pointer]) => {
                self.store(pointer, value).map(|()| Lifted::Nothing)?
            }
            _ => refuse!("a local array whose length is not constant"),
        })
    }

    fn local(&mut self, pointee: TypeId) -> Result<Lifted> {
        let data = self.unit.data_in_memory(pointee)?;
        let (ty, name) = match &data {
            Data::Array { .. } => (
                self.object_type(data.declaration("", &self.unit.records, &self.unit.names)),
                "values".into(),
            ),
            Data::Record(_) => (
                data.ty(&self.unit.records),
                crate::names::camel_case(&crate::names::legal(struct_name(
                    self.module.struct_name(pointee),
                ))),
            ),
            _ => (data.ty(&self.unit.records), "local".into()),
        };
        Ok(Lifted::Pointer(Pointer {
            place: self.variable(ty, name),
            data,
            pointee,
            is_mutable: true,
        }))
    }

    /// A global, a parameter, or a constant expression on a global.
    pub(super) fn fixed_pointer(&mut self, value: Value) -> Result<Lifted> {
        let module = self.module;
        let pointee = module[module.type_of(value, self.body)].pointee();
        let (name, data, is_mutable) = match (value, module.operation(value, self.body)) {
            (_, Some((ir::Op::GetElementPtr { .. }, [base, indices @ ..]))) => {
                return self.element_pointer(*base, indices);
            }
            (_, Some((ir::Op::Cast(_), &[base]))) => return self.lifted(base),
            (Value::Global(id), _) => {
                let (name, data) = self.unit.variable(id)?;
                (
                    name,
                    data,
                    module[id]
                        .variable()
                        .is_some_and(|variable| !variable.is_constant),
                )
            }
            (Value::Argument(at), _)
                if let Some(parameter) = self.header.parameters.get(at as usize) =>
            {
                (parameter.name, parameter.data.clone(), true)
            }
            _ => refuse!("a pointer to nothing"),
        };
        let place = self.named_place(name, data.ty(&self.unit.records));
        Ok(pointee.map_or(Lifted::Nothing, |pointee| {
            Lifted::Pointer(Pointer {
                place,
                data,
                pointee,
                is_mutable,
            })
        }))
    }

    pub(super) fn named_place(&mut self, name: crate::names::Symbol, ty: Ty) -> NodeId {
        self.locals
            .get(&name)
            .copied()
            .unwrap_or_else(|| self.graph.name(name, ty))
    }

    pub(super) fn pointer(&mut self, value: Value) -> Result<Pointer> {
        match self.lifted(value)? {
            Lifted::Pointer(pointer) => Ok(pointer),
            _ => refuse!("a pointer whose target is not known"),
        }
    }

    fn element_pointer(&mut self, base: Value, indices: &[Value]) -> Result<Lifted> {
        let module = self.module;
        let mut pointer = self.pointer(base)?;
        let stated = module[module.type_of(base, self.body)].pointee();
        let bits = |ty: Option<TypeId>| ty.and_then(|ty| module[ty].scalar_bits());
        while Some(pointer.pointee) != stated
            && (bits(stated).is_none() || bits(stated) != bits(Some(pointer.pointee)))
        {
            let first = self.graph.uint(0);
            pointer = self.step(pointer, first)?;
        }
        for (at, &index) in indices.iter().enumerate() {
            let index = self.value(index)?;
            let index = self
                .graph
                .convert(index, Some(crate::types::Class::Int), Scalar::UINT);
            pointer = if at == 0 {
                self.advance(pointer, index)?
            } else {
                self.step(pointer, index)?
            };
        }
        Ok(Lifted::Pointer(pointer))
    }

    /// A pointer to a later element of the same array or vector.
    fn advance(&mut self, pointer: Pointer, count: NodeId) -> Result<Pointer> {
        let graph = &mut self.graph;
        let place = match (
            graph.bits(count),
            graph.operands(pointer.place, Op::Index),
            graph.as_lane(pointer.place),
        ) {
            (Some(0), ..) => pointer.place,
            (_, Some([array, index]), _) => {
                let index = graph.binary(BinaryOp::Add, index, count);
                graph.pure(Op::Index, graph[pointer.place].ty, &[array, index])
            }
            (Some(count), _, Some((vector, lane)))
                if lane as u64 + count < graph[vector].ty.width() as u64 =>
            {
                graph.lane(vector, lane + count as usize)
            }
            _ => refuse!("arithmetic on a pointer that is not into an array"),
        };
        Ok(Pointer { place, ..pointer })
    }

    /// A pointer to an element, member or lane.
    fn step(&mut self, pointer: Pointer, index: NodeId) -> Result<Pointer> {
        let (module, records, graph) = (self.module, &self.unit.records, &mut self.graph);
        let constant = graph.bits(index);
        let Some(pointee) = module[pointer.pointee].element(constant.unwrap_or(0)) else {
            refuse!(
                "a cast of a pointer to {}",
                describe(module, pointer.pointee)
            );
        };
        let (place, data) = match &pointer.data {
            Data::Record(id)
                if let Some(member) =
                    constant.and_then(|at| records[*id].members.get(at as usize)) =>
            {
                (
                    graph.pure(
                        Op::Member(member.name),
                        member.data.ty(records),
                        &[pointer.place],
                    ),
                    member.data.clone(),
                )
            }
            // A matrix is a struct around its rows.
            Data::Array { .. } if !module[pointer.pointee].members().is_empty() => {
                (pointer.place, pointer.data)
            }
            Data::Array { element, .. } => (
                graph.pure(Op::Index, element.ty(records), &[pointer.place, index]),
                (**element).clone(),
            ),
            Data::Number(number) => {
                let lane = Number {
                    ty: number.ty.scalar().into(),
                    spelling: None,
                    ..*number
                };
                match constant.filter(|&lane| lane < number.ty.width() as u64) {
                    Some(at) => (graph.lane(pointer.place, at as usize), Data::Number(lane)),
                    None => (
                        graph.pure(Op::Index, lane.ty, &[pointer.place, index]),
                        Data::Number(lane),
                    ),
                }
            }
            _ => refuse!("a pointer into {}", describe(module, pointer.pointee)),
        };
        Ok(Pointer {
            place,
            data,
            pointee,
            ..pointer
        })
    }

    /// The places that hold a value of `width` lanes: one, unless the pointer has been cast.
    pub(super) fn places_of(&mut self, mut pointer: Pointer, width: usize) -> Result<Nodes> {
        while !matches!(pointer.data, Data::Number(number) if number.ty.width() <= width) {
            let first = self.graph.uint(0);
            pointer = self.step(pointer, first)?;
        }
        let each = self.graph[pointer.place].ty.width().max(1);
        let place = |at: usize| {
            let count = self.graph.uint(at as u32);
            Ok(self.advance(pointer.clone(), count)?.place)
        };
        (0..width.div_ceil(each)).map(place).collect()
    }

    fn load(&mut self, pointer: Value, ty: TypeId) -> Result<NodeId> {
        if let Some(constant) = self.compilers_constant(pointer) {
            let ty = self.ty(ty)?;
            return Ok(self.graph.filled(ty, constant));
        }
        let (pointer, ty) = (self.pointer(pointer)?, self.ty(ty)?);
        let is_mutable = pointer.is_mutable;
        let mut lanes = Nodes::new();
        for place in self.places_of(pointer, ty.width().max(1))? {
            let value = self.graph.load(place, is_mutable);
            self.require_same_size(value, ty.scalar())?;
            if self.graph[value].ty.with_scalar(ty.scalar()) == ty {
                return self.fit(value, ty.scalar());
            }
            lanes.extend(self.lanes_as(value, ty.scalar())?);
        }
        Ok(match ty {
            Ty::Matrix { .. } => self.graph.pure(Op::Pack, ty, &lanes),
            _ => self.graph.pack(&lanes),
        })
    }

    fn require_same_size(&self, place: NodeId, accessed: Scalar) -> Result<()> {
        let held = self.graph.scalar(place);
        if held.bits != accessed.bits && held != Scalar::BOOL {
            refuse!(
                "an access of {} bits to a variable of {}",
                accessed.bits,
                held.bits
            );
        }
        Ok(())
    }

    /// DXC keeps branches and source lines alive with loads of constants of its own.
    fn compilers_constant(&self, pointer: Value) -> Option<u64> {
        let module = self.module;
        let (ir::Op::GetElementPtr { .. }, &[Value::Global(id), _, index]) =
            module.operation(pointer, self.body)?
        else {
            return None;
        };
        let variable = module[id]
            .variable()
            .filter(|variable| variable.is_constant && module.name(id).starts_with(b"dx."))?;
        module.integer_element(variable.initializer?, module.integer(index)? as usize)
    }

    fn store(&mut self, pointer: Value, value: Value) -> Result<()> {
        let pointer = self.pointer(pointer)?;
        let is_zero = self.module.constant(value).is_some_and(|constant| {
            constant.kind == ConstantKind::Null && constant.ty == pointer.pointee
        });
        if is_zero && pointer.data.scalar().is_none() {
            let zero = self.word(format!(
                "({})0",
                pointer
                    .data
                    .declaration("", &self.unit.records, &self.unit.names)
            ));
            self.graph
                .effect(Effect::Write, Op::Store, Ty::Void, &[pointer.place, zero]);
            return Ok(());
        }
        let value = self.value(value)?;
        let ty = self.graph[value].ty;
        let mut lanes = self.graph.lanes(value).into_iter();
        for place in self.places_of(pointer, ty.width().max(1))? {
            let held = self.graph[place].ty;
            self.require_same_size(place, ty.scalar())?;
            let stored = match held.with_scalar(ty.scalar()) == ty {
                true => self.fit(value, held.scalar())?,
                false => self.vector_of(
                    &lanes.by_ref().take(held.width()).collect::<Nodes>(),
                    held.scalar(),
                    held.width(),
                )?,
            };
            self.graph
                .effect(Effect::Write, Op::Store, Ty::Void, &[place, stored]);
        }
        Ok(())
    }

    /// Stores scalars in some lanes of a vector or matrix.
    pub(super) fn store_lanes(
        &mut self,
        effect: Effect,
        place: NodeId,
        lanes: &mut [(usize, NodeId)],
    ) {
        let graph = &mut self.graph;
        let ty = graph[place].ty;
        if let Ty::Vector { .. } = ty {
            lanes.sort_by_key(|&(lane, _)| lane);
        }
        let is_whole = matches!(ty, Ty::Vector { .. }) && lanes.len() == ty.width();
        let most = match ty {
            _ if is_whole => ty.width(),
            Ty::Vector { width: 5.., .. } => 1,
            _ => 4,
        };
        for some in lanes.chunks(most) {
            let target = if is_whole {
                place
            } else {
                graph.swizzle(place, some.iter().map(|&(lane, _)| lane).collect())
            };
            let value = graph.pack(&some.iter().map(|&(_, value)| value).collect::<Nodes>());
            graph.effect(effect, Op::Store, Ty::Void, &[target, value]);
        }
    }
}
