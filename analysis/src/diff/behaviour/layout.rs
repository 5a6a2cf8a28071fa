//! Where the scalars of a cbuffer or of a structured buffer's element are, on each side.

use crate::diff::pairing;
use dxil_base::limits::BUFFER_SCALARS;
use dxil_shader::reflect::{Field, Shape};
use rustc_hash::FxHashMap;

/// One scalar of a buffer, on each side that has it.
#[derive(Clone, Copy)]
pub(super) struct Scalar<'a> {
    /// The field that holds it: the old one, if there is one.
    pub field: &'a Field,
    pub shape: &'a Shape,
    /// Its row and column in that field.
    pub place: [u32; 2],
    pub offsets: [Option<u32>; 2],
}

/// For a buffer whose layout has changed: by side, offset and size, a scalar's offset on the old side.
#[derive(Clone)]
pub(in crate::diff) struct Moves(FxHashMap<(usize, u64, u32), u32>);

impl Moves {
    /// `None` if every field that both sides have is where it was.
    pub fn between(fields: [&[Field]; 2]) -> Option<Self> {
        if !has_moved(fields, [0; 2]) {
            return None;
        }
        let mut moves = FxHashMap::default();
        for scalar in scalars(fields) {
            if let [Some(old), Some(new)] = scalar.offsets {
                let size = scalar.shape.scalar_size;
                moves.extend([((0, old.into(), size), old), ((1, new.into(), size), old)]);
            }
        }
        Some(Self(moves))
    }

    pub fn old_offset(&self, side: usize, offset: u64, size: u32) -> Option<u32> {
        self.0.get(&(side, offset, size)).copied()
    }
}

fn has_moved(fields: [&[Field]; 2], starts: [u32; 2]) -> bool {
    let place = |field: &Field| {
        let array_stride = field.array.as_ref().map(|array| array.stride);
        let matrix = (field.shape.as_ref()).map(|shape| (shape.row_major, shape.matrix_stride));
        let first_bit = field.bits.as_ref().map(|bits| bits.offset);
        (field.offset, array_stride, matrix, first_bit)
    };
    let pair_has_moved = |pair: [Option<&Field>; 2]| {
        let [Some(old), Some(new)] = pair else {
            return false;
        };
        let members = [old, new].map(|field| field.fields.as_deref().unwrap_or_default());
        place(old) != place(new) || has_moved(members, [old.offset, new.offset])
    };
    fields[0] != fields[1]
        && pairing::fields(fields, starts)
            .into_iter()
            .any(pair_has_moved)
}

/// Every scalar, up to the limit.
pub(super) fn scalars(fields: [&[Field]; 2]) -> Vec<Scalar<'_>> {
    let mut list = List {
        scalars: Vec::new(),
        steps_left: BUFFER_SCALARS.max,
    };
    list.add_fields(fields, [0; 2], [0; 2]);
    list.scalars
}

struct List<'a> {
    scalars: Vec<Scalar<'a>>,
    steps_left: usize,
}

impl<'a> List<'a> {
    /// `shifts` are how far the enclosing arrays' elements are from their first.
    fn add_fields(&mut self, fields: [&'a [Field]; 2], starts: [u32; 2], shifts: [u32; 2]) {
        self.steps_left = (self.steps_left).saturating_sub(fields[0].len() + fields[1].len());
        for pair in pairing::fields(fields, starts) {
            match pair {
                [Some(old), Some(new)] if !can_correspond(old, new) => {
                    self.add_elements([Some(old), None], shifts);
                    self.add_elements([None, Some(new)], shifts);
                }
                _ => self.add_elements(pair, shifts),
            }
        }
    }

    fn add_elements(&mut self, pair: [Option<&'a Field>; 2], shifts: [u32; 2]) {
        let counts = pair.map(|field| field.map_or(0, element_count));
        for index in 0..counts[0].max(counts[1]) {
            if self.steps_left == 0 {
                return;
            }
            self.steps_left -= 1;
            let present = [0, 1].map(|side| pair[side].filter(|_| index < counts[side]));
            let shifts = [0, 1].map(|side| {
                let array = present[side].and_then(|field| field.array.as_ref());
                let stride = array.map_or(0, |array| array.stride);
                shifts[side].wrapping_add(index.wrapping_mul(stride))
            });
            let members = present.map(|field| field.and_then(|field| field.fields.as_deref()));
            if members.iter().any(Option::is_some) {
                let starts = present.map(|field| field.map_or(0, |field| field.offset));
                self.add_fields(members.map(Option::unwrap_or_default), starts, shifts);
            } else {
                self.add_components(present, shifts);
            }
        }
    }

    fn add_components(&mut self, pair: [Option<&'a Field>; 2], shifts: [u32; 2]) {
        for (row, column) in (0..4).flat_map(|row| (0..4).map(move |column| (row, column))) {
            let offsets = [0, 1].map(|side| {
                let offset = component_offset(pair[side]?, row, column)?;
                Some(offset.wrapping_add(shifts[side]))
            });
            if let Some(field) = (0..2).find_map(|side| offsets[side].and(pair[side]))
                && let Some(shape) = &field.shape
            {
                self.scalars.push(Scalar {
                    field,
                    shape,
                    place: [row, column],
                    offsets,
                });
            }
        }
    }
}

/// Whether two fields can be given the same values, scalar by scalar.
fn can_correspond(old: &Field, new: &Field) -> bool {
    let scalar_size = |field: &Field| field.shape.as_ref().map(|shape| shape.scalar_size);
    scalar_size(old) == scalar_size(new) && old.bits == new.bits
}

fn element_count(field: &Field) -> u32 {
    let dimensions = field.array.iter().flat_map(|array| &array.dimensions);
    dimensions.fold(1, |count: u32, &length| count.saturating_mul(length))
}

fn component_offset(field: &Field, row: u32, column: u32) -> Option<u32> {
    let shape = field.shape.as_ref()?;
    let (major, minor) = match shape.row_major {
        Some(false) => (column, row),
        _ => (row, column),
    };
    let within = (major.wrapping_mul(shape.matrix_stride.unwrap_or(0)))
        .wrapping_add(minor.wrapping_mul(shape.scalar_size));
    (row < shape.rows && column < shape.columns).then(|| field.offset.wrapping_add(within))
}

/// The scalar that holds a byte, as HLSL spells it after the buffer's name.
pub(super) fn path_to(mut fields: &[Field], mut byte: u32) -> Option<String> {
    let mut path = String::new();
    loop {
        let holds = |field: &&Field| byte.wrapping_sub(field.offset) < field.size;
        let field = fields.iter().find(holds)?;
        if field.name != "$Element" {
            path += &format!(".{}", field.name);
        }
        if let Some(array) = &field.array {
            let index = (byte - field.offset).checked_div(array.stride)?;
            path += &format!("[{index}]");
            byte -= index * array.stride;
        }
        let Some(shape) = &field.shape else {
            fields = field.fields.as_deref()?;
            continue;
        };
        let is_at = |&(row, column): &(u32, u32)| {
            let offset = component_offset(field, row, column);
            offset.is_some_and(|offset| byte.wrapping_sub(offset) < shape.scalar_size)
        };
        let (row, column) = (0..16).map(|index| (index / 4, index % 4)).find(is_at)?;
        match (shape.row_major, shape.columns) {
            (Some(_), _) => path += &format!("[{row}][{column}]"),
            (None, 1) => {}
            (None, _) => path.extend(['.', super::component_letter(column as usize)]),
        }
        return Some(path);
    }
}
