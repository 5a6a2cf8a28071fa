//! Where each byte of a buffer's old layout is in the new one.

use crate::diff::pairing;
use dxil_shader::reflect::{Field, Resource};

/// The fields that two layouts share, in the order of their old offsets.
pub(super) struct Moves(Vec<Move>);

/// Offsets count from the start of the buffer, and take index 0 of each array on the way.
struct Move {
    offsets: [u32; 2],
    old_size: u32,
    /// Of an array.
    strides: Option<[u32; 2]>,
    /// Of a struct.
    members: Option<Moves>,
}

impl Moves {
    /// `None` if a side does not state its fields, or if no field has moved.
    pub fn between(resources: [&Resource; 2]) -> Option<Self> {
        let [old, new] = resources.map(|resource| resource.fields.as_deref());
        if old == new {
            return None;
        }
        let moves = Self::of_members([old?, new?], [0; 2]);
        moves.has_any().then_some(moves)
    }

    fn of_members(fields: [&[Field]; 2], starts: [u32; 2]) -> Self {
        let kept = pairing::fields(fields, starts).into_iter();
        let kept = kept.filter_map(|[old, new]| Some([old?, new?]).filter(|&it| have_one_type(it)));
        let moves = kept.filter(|[old, _]| old.size > 0).map(|[old, new]| {
            let offsets = [old.offset, new.offset];
            let arrays = old.array.as_ref().zip(new.array.as_ref());
            let members = old.fields.as_deref().zip(new.fields.as_deref());
            Move {
                offsets,
                old_size: old.size,
                strides: arrays.map(|(old, new)| [old.stride, new.stride]),
                members: members.map(|members| Self::of_members(members.into(), offsets)),
            }
        });
        let mut moves: Vec<_> = moves.collect();
        moves.sort_by_key(|it| it.offsets[0]);
        Self(moves)
    }

    fn has_any(&self) -> bool {
        self.0.iter().any(|it| {
            it.offsets[0] != it.offsets[1]
                || it.strides.is_some_and(|[old, new]| old != new)
                || it.members.as_ref().is_some_and(Self::has_any)
        })
    }

    /// `None` in padding, and in a field that is gone or has another type.
    pub fn new_offset(&self, old: u32) -> Option<u32> {
        let field = self.0[..self.0.partition_point(|it| it.offsets[0] <= old)].last()?;
        let within = Some(old - field.offsets[0]).filter(|&byte| byte < field.old_size)?;
        let (skipped, within) = match field.strides {
            Some([old, new]) => (within.checked_div(old)?.checked_mul(new)?, within % old),
            None => (0, within),
        };
        let in_first = match &field.members {
            Some(members) => members.new_offset(field.offsets[0] + within)?,
            None => field.offsets[1].checked_add(within)?,
        };
        in_first.checked_add(skipped)
    }
}

/// Whether two fields are both structs or of one type, and both arrays or neither.
fn have_one_type([old, new]: [&Field; 2]) -> bool {
    old.shape == new.shape && old.array.is_some() == new.array.is_some()
}
