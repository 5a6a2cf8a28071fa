//! Pointers: into local arrays, `static` and `groupshared` variables, payloads and records.
//!
//! DXC flattens and casts what they point to, so a pointer is kept as an offset in bytes, and is
//! resolved as an access to a buffer is.

use super::places::{Root, Spot};
use super::{Lifted, Lifter, sum::Sum};
use crate::graph::{Effect, NodeId, Nodes, Op};
use crate::interface::{Data, Number, describe};
use crate::names::{Symbol, camel_case, legal};
use crate::types::{Class, Scalar, Ty};
use dxil_base::Result;
use dxil_bitcode::ir::{self, ConstantKind, Instruction, TypeId, Value};
use dxil_shader::struct_name;

/// The most values that are added up to one address.
const MOST_TERMS: usize = 16;

#[derive(Clone, Debug)]
pub struct Pointer {
    pub root: Root,
    pub offset: Sum,
}

impl Lifted {
    pub(super) fn pointer_to(place: NodeId, data: Data, is_mutable: bool) -> Self {
        let root = Root {
            place: Some(place),
            data,
            is_mutable,
        };
        Self::Pointer(Box::new(Pointer {
            root,
            offset: Sum::default(),
        }))
    }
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
                camel_case(&legal(struct_name(self.module.struct_name(pointee)))),
            ),
            _ => (data.ty(&self.unit.records), "local".into()),
        };
        Ok(Lifted::pointer_to(self.variable(ty, name), data, true))
    }

    /// A global, a parameter, or a constant expression on a global.
    pub(super) fn fixed_pointer(&mut self, value: Value) -> Result<Lifted> {
        let module = self.module;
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
        Ok(Lifted::pointer_to(
            self.named_place(name, data.ty(&self.unit.records)),
            data,
            is_mutable,
        ))
    }

    pub(super) fn named_place(&mut self, name: Symbol, ty: Ty) -> NodeId {
        self.locals
            .get(&name)
            .copied()
            .unwrap_or_else(|| self.graph.name(name, ty))
    }

    pub(super) fn pointer(&mut self, value: Value) -> Result<Pointer> {
        match self.lifted(value)? {
            Lifted::Pointer(pointer) => Ok(*pointer),
            _ => refuse!("a pointer whose target is not known"),
        }
    }

    fn element_pointer(&mut self, base: Value, indices: &[Value]) -> Result<Lifted> {
        let module = self.module;
        let mut pointer = self.pointer(base)?;
        // An index into plain scalars has nothing to be taken apart for.
        let is_flat = pointer
            .root
            .data
            .innermost()
            .ty(&self.unit.records)
            .is_scalar();
        let mut ty = module.type_of(base, self.body);
        for &index in indices {
            let (outer, constant) = (ty, module.integer(index));
            let Some(inner) = module[outer]
                .pointee()
                .or(module[outer].element(constant.unwrap_or(0)))
            else {
                refuse!("a pointer into {}", describe(module, outer));
            };
            ty = inner;
            let step = match self
                .unit
                .sizes()
                .member_offset(outer, constant.unwrap_or(0) as usize)
            {
                Some(offset) if !module[outer].members().is_empty() => {
                    Sum::default().plus(offset.min(u32::MAX.into()) as i64)
                }
                _ => {
                    let index = self.value(index)?;
                    let index = self.graph.convert(index, Some(Class::Int), Scalar::UINT);
                    let count = if is_flat && constant.is_none() {
                        Sum::term(index, 1)
                    } else {
                        Sum::of(&self.graph, index)
                    };
                    count.times(self.unit.sizes().size_of(inner).clamp(1, u32::MAX.into()) as i64)
                }
            };
            pointer.offset = pointer.offset.plus(step.constant);
            pointer.offset.terms.extend(step.terms);
            if pointer.offset.terms.len() > MOST_TERMS {
                refuse!("an address that is the sum of more than {MOST_TERMS} values");
            }
        }
        Ok(Lifted::Pointer(Box::new(pointer)))
    }

    /// The whole of what a pointer points to, to pass it or to update it atomically.
    pub(super) fn pointee(&mut self, value: Value) -> Result<(NodeId, Option<Data>)> {
        let (module, pointer) = (self.module, self.pointer(value)?);
        let ty = module[module.type_of(value, self.body)].pointee();
        let size = ty
            .filter(|&ty| module[ty].element_count().is_some())
            .map(|ty| self.unit.sizes().size_of(ty));
        match self.locate(&pointer.root, pointer.offset, size)? {
            Spot::Whole { place, data } => Ok((place, Some(data))),
            Spot::Lane {
                place,
                lane,
                byte: 0,
            } if size.is_none() => Ok((self.graph.lane(place, lane), None)),
            _ => refuse!("a pointer to a part of a member"),
        }
    }

    pub(super) fn place_of(&mut self, pointer: dxil_shader::ops::Operand) -> Result<NodeId> {
        self.pointee(pointer.value()).map(|(place, _)| place)
    }

    fn load(&mut self, pointer: Value, ty: TypeId) -> Result<NodeId> {
        let ty = self.ty(ty)?;
        if let Some(constant) = self.compilers_constant(pointer) {
            return Ok(self.graph.filled(ty, constant));
        }
        let (Pointer { root, offset }, size) = (
            self.pointer(pointer)?,
            Number::new(ty, &self.unit.names).scalar_size,
        );
        let lane = |at: usize| {
            self.read(
                &root,
                offset.clone().plus(at as i64 * i64::from(size)),
                ty.scalar(),
            )
        };
        let lanes = (0..ty.width()).map(lane).collect::<Result<Nodes>>()?;
        if lanes.is_empty() {
            refuse!("a load of a {}", ty.text(&self.unit.names));
        }
        Ok(self.graph.shaped(ty, &lanes))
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
        let is_zeros = |constant: &ir::Constant| {
            constant.kind == ConstantKind::Null && self.unit.value_type(constant.ty).is_none()
        };
        if self.module.constant(value).is_some_and(is_zeros)
            && let (place, Some(data)) = self.pointee(pointer)?
        {
            let zero = self.word(format!(
                "({})0",
                data.declaration("", &self.unit.records, &self.unit.names)
            ));
            self.graph
                .effect(Effect::Write, Op::Store, Ty::Void, &[place, zero]);
            return Ok(());
        }
        let (Pointer { root, offset }, value) = (self.pointer(pointer)?, self.value(value)?);
        let (ty, lanes) = (self.graph[value].ty, self.graph.lanes(value));
        if lanes.is_empty() {
            refuse!("a store of a {}", ty.text(&self.unit.names));
        }
        self.write(
            &root,
            &offset,
            &lanes,
            Number::new(ty, &self.unit.names).scalar_size,
        )
    }
}
