//! Making and annotating handles.

use dxil_base::{Result, bail, error};
use dxil_shader::Register;
use dxil_shader::handles::Origin;
use dxil_shader::metadata::ResourceType;
use dxil_shader::ops::{Call, calls};

use super::Lowering;
use super::operation::unexpected;
use crate::arithmetic::{IntegerOperator, Scalar};
use crate::code::{Component, DescriptorRange};
use crate::resource::Slot;

impl Lowering<'_> {
    pub(super) fn handle(&mut self, call: Call<'_>) -> Result<Component> {
        if let Call::AnnotateHandle(annotation) = call {
            return self.annotate(annotation);
        }
        let Some(creation) = self.program.creation(&call, self.frame.body) else {
            return unexpected(call);
        };
        let heap = |first| DescriptorRange {
            first,
            resource: None,
            size: u32::MAX,
            ty: None,
            is_non_uniform: creation.is_non_uniform,
        };
        let range = match creation.origin {
            Origin::ResourceHeap => heap(Slot::ResourceHeap(0)),
            Origin::SamplerHeap => heap(Slot::SamplerHeap(0)),
            Origin::Resource(position) => self.declared_range(position, creation.is_non_uniform)?,
            _ => bail!(Unsupported: "a handle is made of no one resource that the module declares"),
        };
        let mut index = self.optional(creation.index)?;
        let shift = range.first_index().wrapping_sub(creation.first);
        if shift != 0 {
            index = self.integer_by(IntegerOperator::Add, Scalar::I32, index, shift.into());
        }
        Ok(self.handle_in(range, index))
    }

    fn declared_range(&self, position: usize, is_non_uniform: bool) -> Result<DescriptorRange> {
        let resource = self.program.resources()?.get(position);
        let resource = resource.ok_or_else(|| error!("a handle names no resource"))?;
        let Some(Register {
            class,
            space,
            number,
            ..
        }) = resource.register()
        else {
            let name = dxil_base::text::printable(&self.module[resource.name]);
            bail!(Unsupported: "{name} has no register: give it one, or link the library");
        };
        Ok(DescriptorRange {
            first: Slot::register(class, number, space),
            resource: Some(position),
            size: resource.binding.size,
            ty: Some(resource.ty),
            is_non_uniform,
        })
    }

    /// Only a handle from a heap learns anything from it.
    fn annotate(&mut self, annotation: calls::AnnotateHandle<'_>) -> Result<Component> {
        let handle = self.single(annotation.handle())?;
        let ty = ResourceType::from_constant(self.module, annotation.properties().value());
        self.code.groups_communicate |= ty.is_some_and(|ty| ty.globally_coherent);
        let number = self.known(Component::narrow(handle.high));
        match number.and_then(|number| self.code.range(number as u32)) {
            Some(range) if range.resource.is_none() => {
                let range = DescriptorRange {
                    ty,
                    ..range.clone()
                };
                Ok(self.handle_in(range, handle))
            }
            _ => Ok(handle),
        }
    }

    fn handle_in(&mut self, range: DescriptorRange, index: Component) -> Component {
        self.code.groups_communicate |= range.ty.is_some_and(|ty| ty.globally_coherent);
        let number = *self.ranges.entry(range).or_insert_with_key(|range| {
            self.code.ranges.push(range.clone());
            self.code.ranges.len() as u32
        });
        Component {
            low: index.low,
            high: self.constant(number.into()).low,
        }
    }
}
