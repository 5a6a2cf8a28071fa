//! Handles, and the loads and stores that address a resource's bytes or texels.

use super::super::algebra::{Operands, Operator, Place, Symbol, Term, Ty};
use super::super::{Attempt, MALFORMED};
use super::{Evaluator, SHARED};
use dxil_bitcode::ir::{Op, TypeId};
use dxil_container::{ResourceClass, ResourceKind};
use dxil_shader::handles::{Creation, Origin};
use dxil_shader::metadata::{ResourceType, ShaderFlags};
use dxil_shader::ops::{Call, OpCall, Operand};

/// The bytes in a row of a cbuffer.
const ROW: u32 = 16;
const ALL_COMPONENTS: u8 = 0xf;

#[derive(Clone, Copy)]
pub(super) struct HandleFacts {
    descriptor: Term,
    ty: Option<ResourceType>,
    /// The number of its resource's pair, if fields have moved between the two.
    moved: Option<usize>,
}

impl Evaluator<'_, '_> {
    /// The result of a call, if it makes a handle or is an access whose place is understood.
    pub(super) fn resource_operation(
        &mut self,
        call: Call<'_>,
        ty: TypeId,
    ) -> Attempt<Option<Term>> {
        if let Some(creation) = self.vocabulary.program.creation(&call, self.plan.body) {
            return self.create_handle(&call, creation).map(Some);
        }
        let Some(handle) = call.handle() else {
            return Ok(None);
        };
        let handle = self.value(handle.value())?;
        let facts = self.handles.get(&handle).copied();
        let kind = facts.and_then(|facts| facts.ty).map(|ty| ty.kind);
        let has_bytes = matches!(
            kind,
            Some(ResourceKind::RAW_BUFFER | ResourceKind::STRUCTURED_BUFFER)
        );
        Ok(Some(match call {
            Call::AnnotateHandle(annotation) => {
                let ty =
                    ResourceType::from_constant(self.plan.module, annotation.properties().value());
                self.handle(HandleFacts {
                    descriptor: facts.map_or(handle, |facts| facts.descriptor),
                    ty: Some(ty.ok_or(MALFORMED)?),
                    moved: facts.and_then(|facts| facts.moved),
                })
            }
            _ if self.is_coherent(handle) => return Ok(None),
            Call::CBufferLoadLegacy(load) => {
                let (row, start) = (self.value(load.row().value())?, self.terms.word(0));
                let ty = self.vocabulary.ty(self.terms, ty);
                let operator = Operator::Components { mask: u8::MAX };
                self.terms
                    .node(operator, ty, &[Term::NOTHING, handle, row, start])
            }
            Call::BufferLoad(_) | Call::RawBufferLoad(_) if has_bytes => {
                let mask = mask_of(call.mask())?;
                let [element, offset] = self.buffer_address(&call, kind)?;
                let memory = match self.is_read_only(handle) {
                    true => Term::NOTHING,
                    false => self.state[SHARED],
                };
                let ty = self.vocabulary.ty(self.terms, ty);
                self.terms.node(
                    Operator::Components { mask },
                    ty,
                    &[memory, handle, element, offset],
                )
            }
            Call::BufferStore(_) | Call::RawBufferStore(_) if has_bytes => {
                self.store_components(&call, handle, kind)?
            }
            Call::BufferStore(_) | Call::TextureStore(_)
                if kind.is_some_and(ResourceKind::is_typed) =>
            {
                self.store_texel(&call, handle)?
            }
            _ => return Ok(None),
        }))
    }

    fn create_handle(&mut self, call: &OpCall<'_>, creation: Creation) -> Attempt<Term> {
        let (mut ty, mut moved) = (None, None);
        let origin = match creation.origin {
            Origin::Resource(position) => {
                let pair = *self
                    .vocabulary
                    .resource_pairs
                    .get(&position)
                    .ok_or(MALFORMED)?;
                let resources = self.vocabulary.program.resources().map_err(|_| MALFORMED)?;
                ty = Some(resources.get(position).ok_or(MALFORMED)?.ty);
                moved = self.vocabulary.comparison.moved_scalars(pair).map(|_| pair);
                self.terms.symbol(Symbol::Resource, pair as u32, &[])
            }
            Origin::ResourceHeap => self.terms.symbol(Symbol::Heap, 0, &[]),
            Origin::SamplerHeap => self.terms.symbol(Symbol::Heap, 1, &[]),
            // Which resource it is cannot be told, so nor can whether its fields have moved.
            _ => {
                let arguments = self.all_values(call.arguments)?;
                let is_named = matches!(call.typed(), Some(Call::CreateHandleForLib(_)));
                match is_named && !self.vocabulary.comparison.has_moved_scalars() {
                    true => self.terms.tuple(&arguments),
                    false => self.vocabulary.unpaired(self.terms, &arguments),
                }
            }
        };
        let mut index = match creation.index {
            Some(index) => self.value(index)?,
            None => self.terms.word(0),
        };
        if self.terms.ty(index) == Ty::WORD {
            let first = self.terms.word(creation.first.into());
            index = self.terms.binary(
                dxil_bitcode::ir::BinaryOp::SUB,
                Default::default(),
                index,
                first,
            );
        }
        let is_non_uniform = creation.is_non_uniform && self.terms.bits(index).is_none();
        let is_non_uniform = self.terms.constant(Ty::BOOL, is_non_uniform.into());
        let descriptor = self.terms.tuple(&[origin, index, is_non_uniform]);
        Ok(self.handle(HandleFacts {
            descriptor,
            ty,
            moved,
        }))
    }

    /// A handle whose fields have moved equals none of the other side's. Only [`Self::place`] can
    /// say what they share.
    fn handle(&mut self, facts: HandleFacts) -> Term {
        let mut handle = self.name_handle(facts);
        if facts.moved.is_some() {
            let own = self.vocabulary.unpaired(self.terms, &[handle]);
            handle = self.terms.symbol(Symbol::Handle, 0, &[own, Term::NOTHING]);
        }
        self.handles.insert(handle, facts);
        handle
    }

    /// With the facts that both ways of making a handle state, and that change what it does.
    fn name_handle(&mut self, facts: HandleFacts) -> Term {
        let ty = facts.ty.map_or(Term::NOTHING, |ty| {
            let stride = if facts.moved.is_some() { 0 } else { ty.stride };
            let flags = [
                ty.globally_coherent,
                ty.reorder_coherent,
                ty.rasterizer_ordered,
            ];
            let flags = flags
                .into_iter()
                .fold(0, |all, flag| all << 1 | u32::from(flag));
            let words = [
                ty.class.0,
                ty.kind.0,
                ty.element_type.0,
                stride,
                flags,
                ty.sampler.0,
                ty.feedback.0,
            ];
            let words = words.map(|word| self.terms.word(word.into()));
            self.terms.tuple(&words)
        });
        self.terms
            .symbol(Symbol::Handle, 0, &[facts.descriptor, ty])
    }

    fn type_of_handle(&self, handle: Term) -> Option<ResourceType> {
        self.handles.get(&handle)?.ty
    }

    pub(super) fn is_read_only(&self, handle: Term) -> bool {
        (self.type_of_handle(handle)).is_some_and(|ty| ty.class != ResourceClass::UAV)
    }

    /// Whether other groups may be meant to see, or to change, what is behind a handle at any time.
    pub(super) fn is_coherent(&self, handle: Term) -> bool {
        (self.type_of_handle(handle))
            .is_some_and(|ty| ty.globally_coherent || ty.reorder_coherent || ty.rasterizer_ordered)
    }

    /// Shared memory, without the latest writes that cannot reach a resource.
    pub(super) fn memory_behind(&mut self, handle: Term) -> Term {
        let anywhere = Place {
            object: handle,
            element: Term::NOTHING,
            offset: Term::NOTHING,
            size: u32::MAX,
        };
        self.terms.as_seen_from(self.state[SHARED], anywhere)
    }

    /// The element and the offset. A raw buffer's address stands for an element, since adding to it
    /// could wrap where the hardware's step to the next component does not.
    fn buffer_address(
        &mut self,
        call: &OpCall<'_>,
        kind: Option<ResourceKind>,
    ) -> Attempt<[Term; 2]> {
        let index = self.value(call.index().ok_or(MALFORMED)?.value())?;
        let address = match (kind, self.terms.bits(index)) {
            (Some(ResourceKind::STRUCTURED_BUFFER), _) => [
                index,
                self.value(call.element_offset().ok_or(MALFORMED)?.value())?,
            ],
            (_, Some(..0x8000_0000)) => [Term::NOTHING, index],
            _ => [self.terms.tuple(&[index]), self.terms.word(0)],
        };
        match self.terms.ty(address[1]) {
            Ty::WORD => Ok(address),
            _ => Err(MALFORMED),
        }
    }

    /// The place of a component, in the old side's layout if it has one there.
    fn place(&mut self, [handle, mut element, start]: [Term; 3], component: u32, ty: Ty) -> Place {
        let is_exact = self.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
        let size = (ty.mask().count_ones() / 8).max(if is_exact { 2 } else { 4 });
        let distance = self.terms.word(u64::from(component) * u64::from(size));
        let (mut object, mut offset) = (handle, self.terms.add(start, distance));
        if let Some(&facts) = self.handles.get(&handle)
            && let Some(pair) = facts.moved
        {
            let is_row = facts.ty.is_some_and(|ty| ty.kind == ResourceKind::CBUFFER);
            let row = if is_row {
                self.terms.bits(element)
            } else {
                Some(0)
            };
            let own = row
                .zip(self.terms.bits(offset))
                .map(|(row, byte)| row.saturating_mul(ROW.into()).saturating_add(byte));
            let scalars = self.vocabulary.comparison.moved_scalars(pair);
            if let Some(old) =
                own.and_then(|own| scalars?.old_offset(self.vocabulary.side, own, size))
            {
                object = self.name_handle(facts);
                offset = self.terms.word(old.into());
                element = if is_row { Term::NOTHING } else { element };
            }
        }
        Place {
            object,
            element,
            offset,
            size,
        }
    }

    /// `extractvalue`.
    pub(super) fn member(&mut self, aggregate: Term, index: Term, ty: Ty) -> Term {
        if let operator @ Operator::Components { mask } = self.terms.operator(aggregate)
            && let Some([memory, handle, element, start]) = self.terms.parts(aggregate, operator)
            && let Some(component @ ..8) = self.terms.bits(index)
            && mask >> component & 1 != 0
            && ty.mask() != 0
        {
            let place = self.place([handle, element, start], component as u32, ty);
            return self.terms.read(memory, place, ty);
        }
        self.terms.opaque(
            Operator::Instruction(Op::ExtractValue),
            ty,
            &[aggregate, index],
        )
    }

    fn store_components(
        &mut self,
        call: &OpCall<'_>,
        handle: Term,
        kind: Option<ResourceKind>,
    ) -> Attempt<Term> {
        let mask = mask_of(call.mask())?;
        let [element, start] = self.buffer_address(call, kind)?;
        for (component, value) in (0..)
            .zip(call.values())
            .filter(|(bit, _)| mask >> bit & 1 != 0)
        {
            let value = self.value(value.value())?;
            let place = self.place([handle, element, start], component, self.terms.ty(value));
            self.state[SHARED] = self.terms.write(self.state[SHARED], place, value);
        }
        Ok(self.state[SHARED])
    }

    fn store_texel(&mut self, call: &OpCall<'_>, handle: Term) -> Attempt<Term> {
        let address = call
            .index()
            .into_iter()
            .chain(call.coordinates())
            .chain(call.mask());
        let address: Operands = address
            .map(|operand| self.value(operand.value()))
            .collect::<Attempt<_>>()?;
        let texel = self.terms.tuple(&address);
        for (component, value) in (0..).zip(call.values()) {
            let place = Place {
                object: handle,
                element: texel,
                offset: self.terms.word(component),
                size: 1,
            };
            let value = self.value(value.value())?;
            self.state[SHARED] = self.terms.write(self.state[SHARED], place, value);
        }
        Ok(self.state[SHARED])
    }
}

fn mask_of(operand: Option<Operand<'_>>) -> Attempt<u8> {
    match operand {
        Some(mask) => Ok(mask.integer().ok_or(MALFORMED)? as u8 & ALL_COMPONENTS),
        None => Ok(ALL_COMPONENTS),
    }
}
