//! Which fields of a cbuffer or tbuffer the code may load. Where an index is computed, it errs
//! towards "may".

use crate::handles::{Handles, Origin, Place};
use crate::reflect::Field;
use crate::reflect::layout::{ROW, narrow};
use crate::reflect::rows::{bytes_in, columns, taken_columns};
use dxil_bitcode::ir::{Body, Module, Op, Value};

/// What is loaded from one buffer.
#[derive(Clone, Default)]
pub(super) struct Loads {
    /// The offsets of the loads whose place is constant.
    offsets: Vec<u32>,
    /// A bit for each byte of a row that is loaded at a computed index, so of an array or matrix.
    indexed: u16,
    /// The same for a row that is chosen among others, and so can be any field's.
    chosen: u16,
}

impl Loads {
    /// The loads of each of a module's resources.
    pub(super) fn of_each(module: &Module, handles: &Handles, resources: usize) -> Vec<Self> {
        let mut all = vec![Self::default(); resources];
        for (function, body) in module.bodies() {
            let is_row = |place| matches!(place, Place::Row(_));
            let accesses = handles.accesses(function);
            let has_rows = accesses.iter().any(|access| is_row(access.place));
            let taken = if has_rows {
                taken_columns(module, body)
            } else {
                Vec::new()
            };
            for access in accesses {
                let origins = handles
                    .of(function, access.handle)
                    .map_or(&[][..], |it| it.origins());
                for origin in origins {
                    let Origin::Resource(index) = *origin else {
                        continue;
                    };
                    match access.place {
                        Place::Row(row) => {
                            all[index].add(
                                module,
                                body,
                                row,
                                ROW,
                                taken[access.instruction.index()],
                            );
                        }
                        Place::Byte(at) if module.integer(at).is_some() => {
                            all[index].add(module, body, at, 1, 1);
                        }
                        Place::Byte(at) => all[index].add(module, body, at, 1, u16::MAX),
                        _ => {}
                    }
                }
            }
        }
        all
    }

    /// Records a load of the bytes `taken` of what starts at `place * scale`.
    fn add(&mut self, module: &Module, body: &Body, place: Value, scale: u32, taken: u16) {
        match (
            module.integer(place),
            body.instruction(place).map(|it| it.op),
        ) {
            (Some(place), _) => {
                let start = narrow(place).saturating_mul(scale);
                let bytes = bytes_in(taken);
                self.offsets
                    .extend(bytes.map(|byte| start.saturating_add(byte)));
            }
            (None, Some(Op::Phi | Op::Select)) => self.chosen |= taken,
            (None, _) => self.indexed |= taken,
        }
    }

    /// Sets `used` in the fields of the buffer.
    pub(super) fn mark(mut self, fields: &mut [Field]) {
        let offsets = std::mem::take(&mut self.offsets);
        self.mark_within(fields, offsets, false);
    }

    fn mark_within(&self, fields: &mut [Field], mut offsets: Vec<u32>, in_array: bool) {
        offsets.sort_unstable();
        offsets.dedup();
        for field in fields {
            let from = &offsets[offsets.partition_point(|&it| it < field.offset)..];
            let inside = &from[..from.partition_point(|&it| it - field.offset < field.size)];
            let in_array = in_array || field.array.is_some();
            let mut used = false;
            if let Some(members) = &mut field.fields {
                let stride = field.array.as_ref().map_or(u32::MAX, |it| it.stride.max(1));
                let in_first = |&it: &u32| field.offset + (it - field.offset) % stride;
                self.mark_within(members, inside.iter().map(in_first).collect(), in_array);
                used = members.iter().any(|member| member.used == Some(true));
            } else if let Some(shape) = &field.shape {
                let (vectors, length) = shape.vectors();
                let start = field.offset % ROW;
                let end = start.saturating_add(length.saturating_mul(shape.scalar_size));
                let can_be_indexed = in_array || vectors > 1 || end > ROW;
                let computed = self.chosen | if can_be_indexed { self.indexed } else { 0 };
                used = !inside.is_empty() || computed & columns(start..end) != 0;
            }
            field.used = Some(used);
        }
    }
}
