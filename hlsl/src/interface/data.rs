//! The types of what lies in memory, and the rules by which a cbuffer places them.

use super::records::{RecordId, Records};
use crate::names::{Names, Symbol};
use crate::types::{Class, Scalar, Ty};
use std::rc::Rc;

/// The bytes in a row of a cbuffer.
pub const ROW: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// A cbuffer's: each array element, matrix vector and struct starts a row.
    Rows,
    /// Each scalar is aligned to its size.
    Tight,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    Number(Number),
    Array {
        element: Rc<Data>,
        length: u32,
        stride: u32,
    },
    Record(RecordId),
    /// A resource or another object, by the text of its type.
    Object(Symbol),
}

/// A scalar, vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub ty: Ty,
    pub scalar_size: u32,
    pub is_row_major: bool,
    /// The bytes from one row of a row-major matrix to the next, or from one column of another.
    pub vector_stride: u32,
    /// The name of its type where that says more than `ty`, as `unorm float` does.
    pub spelling: Option<Symbol>,
    /// Whether it is declared as `float1` is, which `ty` takes for a scalar and `?:` does not.
    pub is_vector_of_one: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub name: Symbol,
    pub data: Data,
    pub offset: u32,
    /// A bitfield's lowest bit and its width.
    pub bits: Option<(u32, u32)>,
    /// What stands before the type, such as `nointerpolation`.
    pub modifier: &'static str,
    /// What stands after a colon, such as a semantic.
    pub annotation: Option<Symbol>,
    pub is_padding: bool,
}

impl Number {
    pub fn new(ty: impl Into<Ty>, names: &Names) -> Self {
        let ty = ty.into();
        let scalar_size = match ty.scalar().bits {
            16 if names.is_16_bit_native => 2,
            64 => 8,
            _ => 4,
        };
        Self {
            ty,
            scalar_size,
            is_row_major: false,
            vector_stride: 0,
            spelling: None,
            is_vector_of_one: false,
        }
    }

    /// How many vectors memory holds, and the lanes of each.
    pub fn vectors(self) -> (u32, u32) {
        match self.ty {
            Ty::Matrix { rows, columns, .. } if self.is_row_major => (rows.into(), columns.into()),
            Ty::Matrix { rows, columns, .. } => (columns.into(), rows.into()),
            ty => (1, ty.width() as u32),
        }
    }

    /// The lane that holds a byte, and the byte within that lane.
    pub fn lane_at(self, byte: u32) -> Option<(usize, u32)> {
        let (count, length) = self.vectors();
        let vector = byte.checked_div(self.vector_stride).unwrap_or(0);
        let within = byte - vector * self.vector_stride;
        let component = within.checked_div(self.scalar_size)?;
        let lane = match self.ty {
            _ if vector >= count || component >= length => return None,
            Ty::Matrix { .. } if !self.is_row_major => component * count + vector,
            _ => vector * length + component,
        };
        Some((lane as usize, within % self.scalar_size))
    }
}

impl Data {
    pub fn number(ty: impl Into<Ty>, names: &Names) -> Self {
        Self::Number(Number::new(ty, names))
    }

    pub fn array(self, length: u32, packing: Packing, records: &Records) -> Self {
        let size = self.size(records);
        let stride = if packing == Packing::Rows {
            next_row(size)
        } else {
            size
        };
        Self::Array {
            element: Rc::new(self),
            length,
            stride,
        }
    }

    /// From its first byte to its last.
    pub fn size(&self, records: &Records) -> u32 {
        let span = |count: u32, stride: u32, last: u32| {
            count
                .saturating_sub(1)
                .saturating_mul(stride)
                .saturating_add(last)
        };
        match self {
            Self::Number(number) => {
                let (count, length) = number.vectors();
                span(
                    count,
                    number.vector_stride,
                    length.saturating_mul(number.scalar_size),
                )
            }
            Self::Array {
                element,
                length,
                stride,
            } => span(*length, *stride, element.size(records)),
            Self::Record(id) => records[*id].size,
            Self::Object(_) => 0,
        }
    }

    /// Where a cbuffer puts it after a member that ends at `end`.
    pub fn offset_after(&self, end: u32, records: &Records) -> u32 {
        let size = self.size(records);
        match self {
            _ if size == 0 => end,
            Self::Number(number) => {
                let aligned = end
                    .checked_next_multiple_of(number.scalar_size)
                    .unwrap_or(end);
                if size.saturating_add(aligned % ROW) > ROW {
                    next_row(aligned)
                } else {
                    aligned
                }
            }
            _ => next_row(end),
        }
    }

    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array { element, .. } => element.innermost(),
            other => other,
        }
    }

    /// The type of a place that holds it. An array has none.
    pub fn ty(&self, records: &Records) -> Ty {
        match self {
            Self::Number(number) => number.ty,
            Self::Array { .. } => Ty::Void,
            Self::Record(id) => Ty::Named(records[*id].name),
            Self::Object(name) => Ty::Named(*name),
        }
    }

    /// As in `float4 name[2]`.
    pub fn declaration(&self, name: &str, records: &Records, names: &Names) -> String {
        let mut text = match self.innermost() {
            Self::Number(number) => {
                let ty = number.spelling.map_or(number.ty, Ty::Named).text(names);
                match number.ty {
                    Ty::Matrix { .. } if number.is_row_major => format!("row_major {ty}"),
                    Ty::Matrix { .. } if names.is_row_major_default => format!("column_major {ty}"),
                    _ => ty,
                }
            }
            other => other.ty(records).text(names),
        };
        if !name.is_empty() {
            text.extend([" ", name]);
        }
        let mut data = self;
        while let Self::Array {
            element, length, ..
        } = data
        {
            text += &format!("[{length}]");
            data = element;
        }
        text
    }

    /// Changes the number that it is, or is an array of.
    pub fn map_numbers(self, change: &impl Fn(Number) -> Number) -> Self {
        match self {
            Self::Number(number) => Self::Number(change(number)),
            Self::Array {
                element,
                length,
                stride,
            } => Self::Array {
                element: Rc::new((*element).clone().map_numbers(change)),
                length,
                stride,
            },
            other => other,
        }
    }

    pub fn with_integers(self, class: Class) -> Self {
        self.map_numbers(&|number| match number.ty.scalar().is_integer() {
            true => Number {
                ty: number.ty.with_class(class),
                ..number
            },
            false => number,
        })
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Number(number) => Some(number.ty.scalar()),
            _ => None,
        }
    }
}

impl Member {
    pub fn new(name: Symbol, data: Data, offset: u32) -> Self {
        Self {
            name,
            data,
            offset,
            bits: None,
            modifier: "",
            annotation: None,
            is_padding: false,
        }
    }

    pub fn end(&self, records: &Records) -> u32 {
        self.offset.saturating_add(self.data.size(records))
    }

    pub fn declaration(&self, records: &Records, names: &Names) -> String {
        let mut text =
            self.modifier.to_owned() + &self.data.declaration(&names[self.name], records, names);
        if let Some((_, width)) = self.bits {
            text += &format!(" : {width}");
        }
        if let Some(annotation) = self.annotation {
            text.extend([" : ", &names[annotation]]);
        }
        text
    }
}

pub fn next_row(offset: u32) -> u32 {
    offset.checked_next_multiple_of(ROW).unwrap_or(u32::MAX)
}

/// The first member that a cbuffer would not put at its offset by itself.
pub fn misplaced<'a>(members: &'a [Member], records: &Records) -> Option<&'a Member> {
    let mut end = 0;
    members.iter().find(|member| {
        let shares_bits = member.bits.is_some() && member.offset < end;
        let is_placed = member.data.size(records) == 0
            || member.offset == member.data.offset_after(end, records);
        end = end.max(member.end(records));
        !is_placed && !shares_bits
    })
}
