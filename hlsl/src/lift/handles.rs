//! Handles, which become the resource that they name.

use super::{Lifted, Lifter, calls::unsupported};
use crate::graph::{Effect, NodeId, Op};
use crate::interface::Contents;
use crate::types::{Class, Scalar, Ty};
use dxil_base::Result;
use dxil_bitcode::ir::Value;
use dxil_container::{ResourceClass, ResourceKind};
use dxil_shader::handles::Origin;
use dxil_shader::metadata::ResourceType;
use dxil_shader::ops::{Call, Operand};

#[derive(Clone, Debug)]
pub struct Handle {
    pub place: NodeId,
    pub ty: ResourceType,
    pub contents: Contents,
}

impl Lifter<'_, '_> {
    /// Whether a value is a handle, a resource object, or a pointer to either.
    pub(super) fn is_handle(&self, value: Value) -> bool {
        self.unit
            .program
            .handles()
            .of(self.function, value)
            .is_some()
    }

    /// A bound resource is named where it is used. One from a heap needs a variable.
    pub(super) fn handle_operation(&mut self, call: Call) -> Result<Lifted> {
        let (program, value) = (self.unit.program, Value::Instruction(self.current));
        let direct = program.direct_handle(value, self.body);
        let (Call::AnnotateHandle(annotation), Some(direct)) = (call, direct) else {
            return if self.is_handle(value) {
                Ok(Lifted::Nothing)
            } else {
                unsupported(&call)
            };
        };
        let (Some(ty), Some(creation)) = (direct.ty, direct.creation) else {
            return Ok(Lifted::Nothing);
        };
        let (heap, Some(index)) = (creation.origin, creation.index) else {
            return Ok(Lifted::Nothing);
        };
        let heap = match heap {
            Origin::ResourceHeap => self.word("ResourceDescriptorHeap"),
            Origin::SamplerHeap => self.word("SamplerDescriptorHeap"),
            _ => return Ok(Lifted::Nothing),
        };
        let key = (annotation.handle().value(), ty, self.graph.cursor.block);
        if let Some(known) = self.descriptors.get(&key) {
            return Ok(known.clone());
        }
        let contents = self.unit.heap_contents(&ty, self.wide_texel(value))?;
        let object = self.object_type(self.unit.resource_type_name(&ty, contents.element())?);
        let index = self.value(index)?;
        let descriptor = self.element_of(heap, object, index, creation.is_non_uniform);
        let place = self
            .graph
            .effect(Effect::None, Op::Variable, object, &[descriptor]);
        let noun = match ty.class {
            ResourceClass::SAMPLER => "heapSampler",
            ResourceClass::CBUFFER => "heapConstants",
            _ if ty.kind.is_texture() => "heapTexture",
            _ => "heapBuffer",
        };
        self.graph[place].name = Some(self.unit.names.add(noun));
        let handle = Lifted::Handle(Box::new(Handle {
            place,
            ty,
            contents,
        }));
        Ok(self.descriptors.entry(key).or_insert(handle).clone())
    }

    /// The scalar of a texel that has 64 bits, as the atomic operation that follows at once shows.
    fn wide_texel(&self, handle: Value) -> Option<Scalar> {
        let accesses = self.unit.program.handles().accesses(self.function);
        let later =
            &accesses[accesses.partition_point(|access| access.instruction < self.current)..];
        let mut results = later
            .iter()
            .take(16)
            .filter(|access| access.handle == handle)
            .map(|access| self.body[access.instruction].ty);
        results
            .any(|ty| self.module[ty].integer_bits() == Some(64))
            .then_some(Scalar::new(Class::Uint, 64))
    }

    fn element_of(
        &mut self,
        array: NodeId,
        object: Ty,
        mut index: NodeId,
        is_non_uniform: bool,
    ) -> NodeId {
        if is_non_uniform && self.graph.bits(index).is_none() {
            index = self
                .graph
                .pure(Op::NonUniform, self.graph[index].ty, &[index]);
        }
        self.graph.pure(Op::Index, object, &[array, index])
    }

    pub(super) fn handle(&mut self, operand: Operand) -> Result<Handle> {
        if let Value::Instruction(id) = operand.value()
            && let Lifted::Handle(handle) = &self.values[id.index()]
        {
            return Ok((**handle).clone());
        }
        let program = self.unit.program;
        let traced = program.handles().of(self.function, operand.value());
        let Some((traced, declared)) =
            traced.and_then(|traced| Some((traced, self.unit.resources.get(traced.resource()?)?)))
        else {
            refuse!("a handle that is not to one known resource");
        };
        let (resource, object, contents) = (
            declared.resource,
            Ty::Named(declared.object),
            declared.contents.clone(),
        );
        let mut place = self.graph.name(declared.name, object);
        if declared.is_array() {
            let index = match (traced.element(), traced.index) {
                (Some(element), _) => self.graph.uint(element as u32),
                (_, Some(index)) => {
                    let first = if self.unit.is_library() {
                        0
                    } else {
                        resource.binding.lower_bound
                    };
                    let index = self.value(index)?;
                    self.graph.offset_by(index, -i64::from(first))
                }
                _ => refuse!(
                    "a handle that is chosen among the elements of {}",
                    &self.unit.names[declared.name]
                ),
            };
            place = self.element_of(place, object, index, traced.is_non_uniform);
        }
        Ok(Handle {
            place,
            ty: resource.ty,
            contents,
        })
    }
}

impl Handle {
    pub fn is_mutable(&self) -> bool {
        self.ty.class == ResourceClass::UAV
    }

    pub fn is_constants(&self) -> bool {
        matches!(self.ty.kind, ResourceKind::CBUFFER | ResourceKind::TBUFFER)
    }

    /// The element of a texture or typed buffer.
    pub fn texel(&self) -> Result<Ty> {
        match self.contents.element() {
            Some(crate::interface::Data::Number(number)) if self.ty.kind.is_typed() => {
                Ok(number.ty)
            }
            _ => refuse!("this access to a {}", self.ty.kind),
        }
    }
}
