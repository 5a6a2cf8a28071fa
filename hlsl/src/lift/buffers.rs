//! Loads from and stores to buffers.

use super::handles::Handle;
use super::places::Root;
use super::{Lifted, Lifter, Parts, calls::unsupported, sum::Sum};
use crate::graph::{Effect, NodeId, Nodes, Op};
use crate::interface::{Contents, Data, Number, ROW};
use crate::types::{Scalar, Ty};
use dxil_base::Result;
use dxil_container::ResourceKind;
use dxil_shader::ops::{Call, OpCall, Operand};

/// The member of a load's result that `CheckAccessFullyMapped` takes.
pub const STATUS: usize = 4;

impl Lifter<'_, '_> {
    pub(super) fn buffer_operation(&mut self, call: Call) -> Result<Lifted> {
        let Some(handle) = call.handle() else {
            return unsupported(&call);
        };
        let handle = self.handle(handle)?;
        let is_typed = handle.ty.kind.is_typed();
        match call {
            Call::CBufferLoadLegacy(load) => self.load_row(&handle, load.row()),
            Call::CBufferLoad(load) => {
                let (root, offset, scalar) = (
                    self.constants(&handle)?,
                    self.sum(load.byte_offset())?,
                    self.result_type()?.scalar(),
                );
                Ok(self.read(&root, offset, scalar)?.into())
            }
            Call::BufferLoad(load) if handle.is_constants() => self.load_row(&handle, load.index()),
            Call::BufferLoad(_) | Call::TextureLoad(_) if is_typed => {
                self.load_texel(&handle, call)
            }
            Call::BufferStore(_) | Call::TextureStore(_) | Call::TextureStoreSample(_)
                if is_typed =>
            {
                self.store_texel(&handle, call)
            }
            Call::BufferLoad(_) | Call::RawBufferLoad(_) => {
                let scalar = self.result_type()?.scalar();
                let wanted: Vec<_> = (0..STATUS).filter(|&lane| self.uses_part(lane)).collect();
                let (mut parts, status) =
                    self.load_scalars(&handle, &call, scalar, &wanted, self.uses_part(STATUS))?;
                parts.resize(STATUS, None);
                parts.push(status);
                Ok(Lifted::Parts(parts))
            }
            Call::RawBufferVectorLoad(_) => {
                let ty = self.result_type()?;
                let (lanes, status) = self.load_scalars(
                    &handle,
                    &call,
                    ty.scalar(),
                    &(0..ty.width()).collect::<Vec<_>>(),
                    self.uses_part(1),
                )?;
                let vector = self
                    .graph
                    .pack(&lanes.into_iter().flatten().collect::<Nodes>());
                Ok(Lifted::Parts([Some(vector), status].into_iter().collect()))
            }
            Call::BufferStore(_) | Call::RawBufferStore(_) => {
                let mask = call
                    .mask()
                    .map_or(Ok(0), |mask| self.required_constant(mask))?;
                if !matches!(mask, 1 | 3 | 7 | 15) {
                    refuse!("a store with the mask {mask}");
                }
                let values = self.each(call.values().take(mask.count_ones() as usize))?;
                self.store_scalars(&handle, &call, &values)
            }
            Call::RawBufferVectorStore(store) => {
                let vector = self.operand(store.value())?;
                let values = self.graph.lanes(vector);
                self.store_scalars(&handle, &call, &values)
            }
            _ => unsupported(&call),
        }
    }

    pub(super) fn sum(&mut self, operand: Operand) -> Result<Sum> {
        let value = self.operand(operand)?;
        Ok(Sum::of(&self.graph, value))
    }

    fn constants(&self, handle: &Handle) -> Result<Root> {
        let (place, data) = match &handle.contents {
            Contents::Block(block) => (None, Data::Record(*block)),
            Contents::Element(data) if handle.is_constants() => (Some(handle.place), data.clone()),
            _ => refuse!("a load of constants from a {}", handle.ty.kind),
        };
        Ok(Root {
            place,
            data,
            is_mutable: false,
        })
    }

    fn load_row(&mut self, handle: &Handle, row: Operand) -> Result<Lifted> {
        let (root, start, scalar) = (
            self.constants(handle)?,
            self.sum(row)?.times(ROW.into()),
            self.result_type()?.scalar(),
        );
        let count = match self.module[self.body[self.current].ty].members().len() {
            count @ (2 | 8) => count,
            _ => 4,
        };
        let part = |lane: usize| {
            let offset = start.clone().plus((lane * ROW as usize / count) as i64);
            self.uses_part(lane)
                .then(|| self.read(&root, offset, scalar))
                .transpose()
        };
        Ok(Lifted::Parts((0..count).map(part).collect::<Result<_>>()?))
    }

    /// An element of a structured buffer.
    pub(super) fn element(&mut self, handle: &Handle, index: NodeId) -> Result<Root> {
        let (Some(data), ResourceKind::STRUCTURED_BUFFER) =
            (handle.contents.element(), handle.ty.kind)
        else {
            refuse!("this access to a {}", handle.ty.kind);
        };
        let place = self.graph.pure(
            Op::Index,
            data.ty(&self.unit.records),
            &[handle.place, index],
        );
        Ok(Root {
            place: Some(place),
            data: data.clone(),
            is_mutable: handle.is_mutable(),
        })
    }

    fn address(&mut self, call: &OpCall) -> Result<(NodeId, Sum)> {
        let (Some(index), Some(offset)) = (call.index(), call.element_offset()) else {
            return unsupported(call);
        };
        Ok((self.operand(index)?, self.sum(offset)?))
    }

    /// Calls a method that reads a resource, and gives its status too if that is wanted.
    pub(super) fn read_method(
        &mut self,
        op: Op,
        ty: Ty,
        effect: Effect,
        mut args: Nodes,
        wants_status: bool,
    ) -> (NodeId, Option<NodeId>) {
        let status = wants_status.then(|| self.variable(Scalar::UINT, "status"));
        args.extend(status);
        (
            self.graph.effect(
                if wants_status { Effect::Write } else { effect },
                op,
                ty,
                &args,
            ),
            status,
        )
    }

    fn load_scalars(
        &mut self,
        handle: &Handle,
        call: &OpCall,
        scalar: Scalar,
        wanted: &[usize],
        wants_status: bool,
    ) -> Result<(Parts, Option<NodeId>)> {
        let (index, offset) = self.address(call)?;
        let width = wanted.last().map_or(1, |last| last + 1);
        let effect = if handle.is_mutable() {
            Effect::Read
        } else {
            Effect::None
        };
        if handle.ty.kind == ResourceKind::RAW_BUFFER {
            let op = match (scalar, width) {
                (Scalar::UINT, 1..=4) => Op::Method(["Load", "Load2", "Load3", "Load4"][width - 1]),
                _ => Op::TypedMethod("Load"),
            };
            let (vector, status) = self.read_method(
                op,
                Ty::vector(scalar, width),
                effect,
                [handle.place, index].into_iter().collect(),
                wants_status,
            );
            return Ok((
                self.graph.lanes(vector).into_iter().map(Some).collect(),
                status,
            ));
        }
        let (mut root, mut status) = (self.element(handle, index)?, None);
        if wants_status {
            let element;
            (element, status) = self.read_method(
                Op::Method("Load"),
                root.data.ty(&self.unit.records),
                effect,
                [handle.place, index].into_iter().collect(),
                true,
            );
            (root.place, root.is_mutable) = (Some(element), false);
        }
        let size = Number::new(scalar, &self.unit.names).scalar_size as usize;
        let mut parts = Parts::from_elem(None, width);
        for &lane in wanted {
            parts[lane] =
                Some(self.read(&root, offset.clone().plus((lane * size) as i64), scalar)?);
        }
        Ok((parts, status))
    }

    fn store_scalars(
        &mut self,
        handle: &Handle,
        call: &OpCall,
        values: &[NodeId],
    ) -> Result<Lifted> {
        let (index, offset) = self.address(call)?;
        let Some(scalar) = values.first().map(|&value| self.graph.scalar(value)) else {
            return unsupported(call);
        };
        if handle.ty.kind == ResourceKind::RAW_BUFFER {
            let vector = self.graph.pack(values);
            let (name, value) = match values.len() {
                width @ 2..=4 if scalar.is_like(Scalar::UINT) => {
                    (["Store2", "Store3", "Store4"][width - 2], vector)
                }
                // The type of the value chooses how much is stored.
                _ if self.graph.bits(vector).is_some() => {
                    ("Store", self.graph.typed(vector, scalar))
                }
                _ => ("Store", vector),
            };
            return Ok(self.statement(Op::Method(name), &[handle.place, index, value]));
        }
        let root = self.element(handle, index)?;
        self.write(
            &root,
            &offset,
            values,
            Number::new(scalar, &self.unit.names).scalar_size,
        )?;
        Ok(Lifted::Nothing)
    }
}
