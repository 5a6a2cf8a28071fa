//! The members of a buffer whose layout the file does not state, from how the code accesses it.

use super::data::{Packing, next_row};
use super::{Data, Member, ROW, Unit};
use crate::lift::used_parts;
use crate::names::Scope;
use crate::types::{Scalar, Ty};
use dxil_bitcode::ir::{BinaryOp, Body, Module, Op, Value};
use dxil_shader::handles::{Origin, Place};
use dxil_shader::metadata::ResourceType;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A resource by its position, or every descriptor of one type from the heap.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Buffer {
    Bound(usize),
    FromHeap(ResourceType),
}

#[derive(Clone, Default)]
pub struct Accesses {
    /// The scalar at each constant offset.
    pub fixed: BTreeMap<u32, Scalar>,
    /// The lowest offset that an index is added to, and what is there.
    pub indexed: Option<(u32, Scalar)>,
}

#[derive(Default)]
pub struct Inference {
    accesses: Option<FxHashMap<Buffer, Accesses>>,
    pub from_heap: FxHashMap<ResourceType, Data>,
}

impl Unit<'_> {
    pub(super) fn accesses(&mut self, buffer: Buffer) -> Accesses {
        if self.inference.accesses.is_none() {
            self.inference.accesses = Some(self.all_accesses());
        }
        self.inference
            .accesses
            .as_ref()
            .and_then(|all| all.get(&buffer))
            .cloned()
            .unwrap_or_default()
    }

    fn all_accesses(&self) -> FxHashMap<Buffer, Accesses> {
        let (module, handles) = (self.module, self.program.handles());
        let mut all = FxHashMap::<Buffer, Accesses>::default();
        for (function, body) in module.bodies() {
            let used = used_parts(module, body);
            for access in handles.accesses(function) {
                let Some(handle) = handles.of(function, access.handle) else {
                    continue;
                };
                let buffer = match (handle.origins(), handle.ty) {
                    (&[Origin::Resource(position)], _) => Buffer::Bound(position),
                    (&[Origin::ResourceHeap], Some(ty)) => Buffer::FromHeap(ty),
                    _ => continue,
                };
                let instruction = &body[access.instruction];
                let Some(call) = self.program.op_call(instruction) else {
                    continue;
                };
                let parts = module[instruction.ty].members();
                let stored = call.values().get(0).or(call.value()).or(call.new_value());
                let ty = stored
                    .map(|value| module.type_of(value.value(), body))
                    .or(parts.first().copied());
                let Some(ty) = ty.and_then(|ty| self.value_type(ty)) else {
                    continue;
                };
                let size = super::Number::new(ty, &self.names).scalar_size;
                let (place, scale) = match access.place {
                    Place::Row(row) => (row, ROW),
                    Place::Element { offset, .. } if !module.is_undef(offset) => (offset, 1),
                    _ => continue,
                };
                let lanes = match stored {
                    _ if ty.width() > 1 => !u32::MAX.unbounded_shl(ty.width() as u32),
                    Some(_) => call.mask().and_then(|mask| mask.as_u32()).unwrap_or(1),
                    None if parts.len() == 5 => u32::from(used[access.instruction.index()] & 0xf),
                    None => used[access.instruction.index()].into(),
                };
                let accesses = all.entry(buffer).or_default();
                let Some(start) = constant(module, body, place) else {
                    let base = addend(module, body, place).saturating_mul(scale);
                    accesses.indexed = accesses
                        .indexed
                        .filter(|&(lowest, _)| lowest <= base)
                        .or(Some((base, ty.scalar())));
                    continue;
                };
                for lane in (0..u32::BITS).filter(|lane| lanes >> lane & 1 != 0) {
                    let offset = (start as u32)
                        .saturating_mul(scale)
                        .saturating_add(lane * size);
                    let known = accesses.fixed.entry(offset).or_insert(ty.scalar());
                    // Some compilers load floats as integers, and never the other way round.
                    if ty.scalar().is_float() && known.bits == ty.scalar().bits {
                        *known = ty.scalar();
                    }
                }
            }
        }
        all
    }

    /// Members of `size` bytes in all, each called `stem` and its offset.
    pub(super) fn inferred_members(
        &mut self,
        accesses: &Accesses,
        size: u32,
        packing: Packing,
        stem: &str,
        are_global: bool,
    ) -> Vec<Member> {
        let mut builder = Builder {
            unit: self,
            scope: Scope::default(),
            members: Vec::new(),
            end: 0,
            packing,
            stem,
            are_global,
        };
        let array_start = accesses.indexed.map_or(size, |(start, _)| start.min(size));
        let mut fixed = accesses.fixed.range(..array_start).peekable();
        while let Some((&offset, &scalar)) = fixed.next() {
            let scalar_size = builder.size_of(scalar);
            let mut width = 1;
            let continues = |width: u32, next: u32| {
                next - offset == width * scalar_size
                    && (packing == Packing::Tight || !next.is_multiple_of(ROW))
            };
            while width < 4
                && fixed
                    .next_if(|&(&next, &other)| other == scalar && continues(width, next))
                    .is_some()
            {
                width += 1;
            }
            if offset >= builder.end
                && offset.is_multiple_of(scalar_size)
                && offset.saturating_add(width * scalar_size) <= array_start
            {
                builder.pad_to(offset);
                builder.add(Ty::vector(scalar, width as usize), None, false);
            }
        }
        if let Some((_, scalar)) = accesses.indexed {
            builder.pad_to(array_start);
            let scalar = if scalar.bits == 16 {
                scalar
            } else {
                Scalar { bits: 32, ..scalar }
            };
            let scalar_size = builder.size_of(scalar);
            let width = if packing == Packing::Rows && scalar_size == 4 {
                4
            } else {
                1
            };
            let length = (size - array_start) / (scalar_size * width);
            if length > 0 && (packing == Packing::Tight || width == 4) {
                builder.add(Ty::vector(scalar, width as usize), Some(length), false);
            }
        }
        builder.pad_to(size);
        builder.members
    }
}

/// Mesa leaves the shift that turns a constant offset into a row.
fn constant(module: &Module, body: &Body, value: Value) -> Option<u64> {
    match module.operation(value, body) {
        Some((
            Op::Binary {
                op: BinaryOp::LSHR, ..
            },
            &[bytes, amount],
        )) => Some(module.integer(bytes)? >> (module.integer(amount)? % 32)),
        _ => module.integer(value),
    }
}

/// The constant that an index is added to.
fn addend(module: &Module, body: &Body, sum: Value) -> u32 {
    match module.operation(sum, body) {
        Some((
            Op::Binary {
                op: BinaryOp::ADD, ..
            },
            &[_, constant],
        )) => module
            .signed_integer(constant)
            .and_then(|number| number.try_into().ok())
            .unwrap_or(0),
        _ => 0,
    }
}

struct Builder<'u, 'a> {
    unit: &'u mut Unit<'a>,
    scope: Scope,
    members: Vec<Member>,
    end: u32,
    packing: Packing,
    stem: &'u str,
    are_global: bool,
}

impl Builder<'_, '_> {
    fn size_of(&self, scalar: Scalar) -> u32 {
        super::Number::new(scalar, &self.unit.names).scalar_size
    }

    fn add(&mut self, ty: Ty, length: Option<u32>, is_padding: bool) {
        let mut data = Data::number(ty, &self.unit.names);
        if let Some(length) = length {
            data = data.array(length, self.packing, &self.unit.records);
        }
        let wanted = match (is_padding, self.are_global) {
            (false, _) => format!("{}{}", self.stem, self.end),
            (true, true) => format!("{}unused{}", self.stem, self.end),
            (true, false) => format!("unused{}", self.end),
        };
        let name = self
            .unit
            .member_name(&mut self.scope, wanted.as_bytes(), self.are_global);
        let member = Member {
            is_padding,
            ..Member::new(name, data, self.end)
        };
        self.end = member.end(&self.unit.records);
        self.members.push(member);
    }

    fn pad_to(&mut self, offset: u32) {
        while let gap @ 2.. = offset.saturating_sub(self.end) {
            let words = gap / 4;
            match self.packing {
                _ if words == 0 || !self.end.is_multiple_of(4) => self.add(
                    Scalar {
                        bits: 16,
                        ..Scalar::UINT
                    }
                    .into(),
                    None,
                    true,
                ),
                Packing::Tight => self.add(Ty::UINT, (words > 1).then_some(words), true),
                Packing::Rows if self.end.is_multiple_of(ROW) && gap >= 2 * ROW => {
                    self.add(Ty::UINT.with_width(4), Some(gap / ROW), true)
                }
                Packing::Rows => {
                    let room = next_row(self.end + 1) - self.end;
                    self.add(
                        Ty::UINT.with_width(words.min(room / 4).max(1) as usize),
                        None,
                        true,
                    );
                }
            }
        }
    }
}
