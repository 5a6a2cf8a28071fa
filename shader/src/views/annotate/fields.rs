//! From an offset in a buffer to the path of the field that is there.

use super::Scope;
use super::names::{Name, put_name};
use super::sum::Sum;
use crate::reflect::{Field, Shape};
use dxil_base::text::Put;

/// The name that reflection gives an element that is no struct.
const ELEMENT: &str = "$Element";

/// Puts fields in the order of their offsets, which `packoffset` can upset, less those of no size.
pub(super) fn sort(fields: &mut Vec<Field>) {
    fields.retain(|field| field.size > 0);
    fields.sort_by_key(|field| field.offset);
    let structs = fields.iter_mut().filter_map(|it| it.fields.as_mut());
    structs.for_each(sort);
}

/// The field that holds a byte; or the bitfields, which share their integer.
fn holding(fields: &[Field], offset: i64) -> Option<&[Field]> {
    let before = &fields[..fields.partition_point(|field| i64::from(field.offset) <= offset)];
    let last = before.last()?;
    let sharing = before.iter().rev().take(64);
    let sharing = sharing.take_while(|it| it.bits.is_some() && it.offset == last.offset);
    let found = &before[before.len() - sharing.count().max(1)..];
    (offset - i64::from(last.offset) < last.size.into()).then_some(found)
}

impl Scope<'_> {
    /// Extends a buffer's path to what is at `offset`: to one component if `width` gives the bytes
    /// that are accessed, else to the whole vector. `None` in padding, or if a term of the offset
    /// fits no array on the way.
    pub(super) fn field_at(
        self,
        mut path: Vec<u8>,
        mut fields: &[Field],
        mut offset: Sum,
        width: Option<u32>,
    ) -> Option<Name> {
        loop {
            let found = holding(fields, offset.constant)?;
            put_member(found, &mut path);
            let field = &found[0];
            offset = offset.plus(-i64::from(field.offset));
            if let Some(array) = &field.array {
                let widen = |stride: i64, &length: &u32| stride.saturating_mul(length.into());
                for inner in 1..=array.dimensions.len() {
                    let lengths = array.dimensions[inner..].iter();
                    let index = offset.take_index(lengths.fold(array.stride.into(), widen));
                    self.put_index(&index, &mut path);
                }
            }
            match (&field.fields, &field.shape) {
                (Some(members), _) => fields = members,
                (_, Some(shape)) => return self.component_at(path, shape, offset, width),
                _ => return None,
            }
            offset = offset.plus(field.offset.into());
        }
    }

    fn component_at(
        self,
        mut path: Vec<u8>,
        shape: &Shape,
        mut offset: Sum,
        width: Option<u32>,
    ) -> Option<Name> {
        if width.is_none() && offset.fixed() == Some(0) {
            return Some(Name::whole(path));
        }
        let major = shape.matrix_stride.map(|it| offset.take_index(it.into()));
        let minor = offset.take_index(shape.scalar_size.into());
        let (row, column) = match major {
            Some(major) if shape.row_major == Some(true) => (Some(major), minor),
            Some(major) => (Some(minor), major),
            None => (None, minor),
        };
        // A term that moves by more than one component is of an array that is not here.
        let is_outside = |index: &Sum, length: u32| {
            index.constant >= length.into() || index.terms.iter().any(|term| term.1 != 1)
        };
        if is_outside(&column, shape.columns)
            || row.as_ref().is_some_and(|row| is_outside(row, shape.rows))
        {
            return None;
        }
        let name = match (row.as_ref().map(Sum::fixed), column.fixed()) {
            (None, Some(column)) => Name::component(path, column as u32, shape.columns),
            (None, None) if shape.columns == 1 => return None,
            (Some(Some(row)), Some(column)) => Name::element(path, row, column),
            _ => {
                for index in row.iter().chain([&column]) {
                    self.put_index(index, &mut path);
                }
                Name::whole(path)
            }
        };
        // Before shader model 6.3, a 64-bit value is moved as two words.
        match (offset.fixed()?, width, shape.scalar_size) {
            (0, Some(4), 8) => Some(name.member("lo")),
            (4, Some(4), 8) => Some(name.member("hi")),
            (0, ..) => Some(name),
            _ => None,
        }
    }
}

fn put_member(found: &[Field], path: &mut Vec<u8>) {
    if found[0].name == ELEMENT {
        return;
    }
    if !path.is_empty() {
        path.put(".");
    }
    let [open, close] = if found.len() > 1 { ["{", "}"] } else { [""; 2] };
    for (position, field) in found.iter().enumerate() {
        path.put(if position == 0 { open } else { ", " });
        put_name(field.name.as_bytes(), path);
    }
    path.put(close);
}
