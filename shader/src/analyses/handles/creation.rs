//! What one call that makes a handle names, without following any value through the code.

use super::{Origin, Ranges};
use crate::Program;
use crate::metadata::{ResourceType, Resources};
use crate::ops::{Call, OpCall, Opcode};
use dxil_bitcode::ir::{Body, Module, Op, Value};
use dxil_container::ResourceClass;

/// The most steps between a library's variable and the load of its object: a cast, an index, a cast.
const POINTER_STEPS: usize = 3;

/// What a `createHandle*` call names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Creation {
    /// Which of the four operations it is.
    pub opcode: Opcode,
    /// The resource or the heap.
    pub origin: Origin,
    /// What selects the descriptor. In a library, only an element of an array has one.
    pub index: Option<Value>,
    /// The index of element 0: the first register where `index` is a register, and otherwise 0.
    pub first: u32,
    /// Whether the index is marked as differing between lanes.
    pub is_non_uniform: bool,
}

/// A handle that is the result of the call that creates it, or of an annotation. DXC's flags and
/// validator know no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DirectHandle {
    /// The type that it is annotated with, or, if it is not annotated, that of its resource.
    pub ty: Option<ResourceType>,
    /// Whether it is the result of `annotateHandle`.
    pub is_annotated: bool,
    /// Its creation, unless something else stands between that and the annotation.
    pub creation: Option<Creation>,
}

impl Creation {
    /// The position of its resource, if it names one.
    pub fn resource(&self) -> Option<usize> {
        match self.origin {
            Origin::Resource(position) => Some(position),
            _ => None,
        }
    }

    /// The calls whose own operands say all: every one but `createHandleForLib`.
    pub(super) fn stated_by(
        call: Call<'_>,
        module: &Module,
        resources: &Resources,
        ranges: &Ranges,
    ) -> Option<Self> {
        let declared = |position: Option<usize>| {
            let found = position.and_then(|at| Some((at, resources.get(at)?)));
            found.map_or((Origin::Unknown, 0), |(position, resource)| {
                (Origin::Resource(position), resource.binding.lower_bound)
            })
        };
        let (origin, first) = match call {
            Call::CreateHandle(create) => {
                let range = create
                    .resource_class()
                    .as_u32()
                    .zip(create.range_id().as_u32());
                declared(range.and_then(|(class, id)| ranges.of_id(ResourceClass(class), id)))
            }
            Call::CreateHandleFromBinding(create) => {
                declared(ranges.of_binding(module, create.binding().value()))
            }
            Call::CreateHandleFromHeap(create) if create.sampler_heap().is_true() => {
                (Origin::SamplerHeap, 0)
            }
            Call::CreateHandleFromHeap(_) => (Origin::ResourceHeap, 0),
            _ => return None,
        };
        Some(Self {
            opcode: call.opcode,
            origin,
            index: call.index().map(Value::from),
            first,
            is_non_uniform: call.non_uniform()?.is_true(),
        })
    }

    /// `createHandleForLib` of an object that is loaded straight from a resource's variable.
    fn of_object(object: Value, body: &Body, module: &Module, ranges: &Ranges) -> Option<Self> {
        let Some((Op::Load { .. }, &[mut pointer])) = module.operation(object, body) else {
            return None;
        };
        let (mut index, mut is_non_uniform) = (None, false);
        for _ in 0..=POINTER_STEPS {
            if let Value::Global(global) = pointer {
                return Some(Self {
                    opcode: Opcode::CREATE_HANDLE_FOR_LIB,
                    origin: Origin::Resource(ranges.of_symbol(global)?),
                    index,
                    first: 0,
                    is_non_uniform,
                });
            }
            pointer = match module.operation(pointer, body)? {
                (Op::Cast(_), &[base]) => base,
                (Op::GetElementPtr { .. }, &[base, _, element]) if index.is_none() => {
                    index = Some(element);
                    is_non_uniform = body.instruction(pointer).is_some_and(|step| {
                        module
                            .attached(step.attachments, super::NON_UNIFORM)
                            .is_some()
                    });
                    base
                }
                _ => return None,
            };
        }
        None
    }
}

impl Program {
    /// What a call in `body` names, if it is one of the four that create a handle. The origin of a
    /// library's handle is unknown if its object comes through a phi, a variable or a call, all of
    /// which [`handles`](Self::handles) follows.
    pub fn creation(&self, call: &OpCall<'_>, body: &Body) -> Option<Creation> {
        let (module, call) = (self.module(), call.typed()?);
        let Call::CreateHandleForLib(create) = call else {
            return Creation::stated_by(call, module, self.resources_or_none(), self.ranges());
        };
        let known = Creation::of_object(create.resource().value(), body, module, self.ranges());
        known.or(Some(Creation {
            opcode: call.opcode,
            origin: Origin::Unknown,
            index: None,
            first: 0,
            is_non_uniform: false,
        }))
    }

    /// A value of `body` as a handle, if the call that gives it creates or annotates one.
    pub fn direct_handle(&self, value: Value, body: &Body) -> Option<DirectHandle> {
        let call = self.ops().call_of(value, body)?;
        if let Some(Call::AnnotateHandle(annotation)) = call.typed() {
            let inner = self.ops().call_of(annotation.handle().value(), body);
            return Some(DirectHandle {
                ty: ResourceType::from_constant(self.module(), annotation.properties().value()),
                is_annotated: true,
                creation: inner.and_then(|inner| self.creation(&inner, body)),
            });
        }
        let creation = self.creation(&call, body)?;
        let resource = creation
            .resource()
            .and_then(|at| self.resources_or_none().get(at));
        Some(DirectHandle {
            ty: resource.map(|resource| resource.ty),
            is_annotated: false,
            creation: Some(creation),
        })
    }
}
