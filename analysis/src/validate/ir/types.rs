//! The types that DXIL can keep in memory, and the structs that its operations return.

use std::cell::Cell;

use dxil_bitcode::ir::{Type, TypeId};

use crate::validate::{Context, Place, Rule};

/// What can be wrong with a type. A set of faults has a bit for each row.
#[rustfmt::skip]
const FAULTS: [(Rule, &str); 7] = [
    (Rule::TYPES_NO_PTR_TO_PTR, "holds a pointer"),
    (Rule::TYPES_NO_MULTI_DIM, "is an array of arrays, and must be flattened"),
    (Rule::INSTR_DXIL_STRUCT_USER, "keeps the result of an operation whole"),
    (Rule::DECL_DXIL_NS_RESERVED, "has a struct whose name starts with `dx.`"),
    (Rule::TYPES_INT_WIDTH, "has an integer that is not 1, 8, 16, 32 or 64 bits wide"),
    (Rule::TYPES_NO_VECTOR, "has a vector, which needs shader model 6.9 and two elements or more"),
    (Rule::TYPES_DEFINED, "is not built from integers, half, float and double"),
];
const POINTER: u8 = 1 << 0;
const NESTED_ARRAY: u8 = 1 << 1;
const RESULT_STRUCT: u8 = 1 << 2;
const RESERVED_NAME: u8 = 1 << 3;
const ODD_WIDTH: u8 = 1 << 4;
const VECTOR: u8 = 1 << 5;
const FOREIGN: u8 = 1 << 6;

/// Judges each type once.
pub(in crate::validate) struct Types<'a> {
    cx: &'a Context<'a>,
    /// By type, its faults as a member of a struct.
    faults: Vec<Cell<Option<u8>>>,
    is_result: Vec<Cell<Option<bool>>>,
}

impl<'a> Types<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        let count = cx.module.types().len();
        Self {
            cx,
            faults: vec![Cell::new(None); count],
            is_result: vec![Cell::new(None); count],
        }
    }

    /// Whether a variable may have this type; it is a finding if not.
    #[inline]
    pub fn check(&self, ty: TypeId, place: impl Into<Place>) -> bool {
        let module = self.cx.module;
        let inner = module[ty].pointee().unwrap_or(ty);
        let faults = match module[inner] {
            Type::Array { element, .. } if matches!(module[element], Type::Array { .. }) => {
                NESTED_ARRAY
            }
            _ => self.as_member(inner),
        };
        if faults != 0 {
            self.report(ty, faults, place.into());
        }
        faults == 0
    }

    #[cold]
    fn report(&self, ty: TypeId, faults: u8, place: Place) {
        for (bit, (rule, fault)) in FAULTS.into_iter().enumerate() {
            if faults >> bit & 1 != 0 {
                report!(
                    self.cx,
                    rule,
                    place,
                    "the type {} {fault}",
                    self.cx.type_text(ty)
                );
            }
        }
    }

    #[inline]
    fn as_member(&self, ty: TypeId) -> u8 {
        remembered(&self.faults[ty.index()], || match self.cx.module[ty] {
            Type::Pointer { .. } => POINTER,
            _ => self.as_element(self.cx.module.without_arrays(ty)),
        })
    }

    fn as_element(&self, ty: TypeId) -> u8 {
        let cx = self.cx;
        match cx.module[ty] {
            Type::Half | Type::Float | Type::Double => 0,
            Type::Integer {
                bits: 1 | 8 | 16 | 32 | 64,
            } => 0,
            Type::Integer { .. } => ODD_WIDTH,
            Type::Struct { .. } | Type::Opaque { .. } => {
                let own = match cx.module.struct_name(ty) {
                    b"dx.types.Handle" | b"dx.types.HitObject" => return 0,
                    name if name.starts_with(b"dx.types.LinAlgMatrix") => return 0,
                    name if !name.starts_with(b"dx.") => 0,
                    _ if self.is_result(ty) => RESERVED_NAME | RESULT_STRUCT,
                    _ => RESERVED_NAME,
                };
                let members = cx.module[ty].members().iter();
                members.fold(own, |faults, &member| faults | self.as_member(member))
            }
            _ if cx.is_library => 0,
            Type::Vector { len: 2.., .. } if cx.has_model(9) => 0,
            Type::Vector { .. } => VECTOR,
            _ => FOREIGN,
        }
    }

    /// Whether this is one of the structs that operations return.
    #[inline]
    pub fn is_result(&self, ty: TypeId) -> bool {
        remembered(&self.is_result[ty.index()], || {
            let module = self.cx.module;
            match module.struct_name(ty).strip_prefix(b"dx.types.") {
                Some(
                    b"i32c" | b"twoi32" | b"fouri32" | b"fouri16" | b"Dimensions" | b"Handle"
                    | b"SamplePos" | b"splitdouble",
                ) => true,
                Some(name) => self
                    .overloaded_name(ty)
                    .is_some_and(|it| it.as_bytes() == name),
                None => false,
            }
        })
    }

    /// What the result of a load would be called if it had this struct's members.
    fn overloaded_name(&self, ty: TypeId) -> Option<String> {
        let module = self.cx.module;
        let members = module[ty].members();
        let scalar = &module[module.scalar_type(*members.first()?)];
        let (letter, bits) = (
            if scalar.is_float() { 'f' } else { 'i' },
            scalar.scalar_bits()?,
        );
        Some(match (members.len(), &module[members[0]]) {
            (2, Type::Vector { len, .. }) => format!("ResRet.v{len}{letter}{bits}"),
            (5, _) => format!("ResRet.{letter}{bits}"),
            (2 | 4 | 8, _) if bits == 16 && self.cx.has_native_16_bit => {
                format!("CBufRet.{letter}16.8")
            }
            (2 | 4 | 8, _) => format!("CBufRet.{letter}{bits}"),
            _ => return None,
        })
    }
}

#[inline]
fn remembered<T: Copy>(cell: &Cell<Option<T>>, compute: impl FnOnce() -> T) -> T {
    let value = cell.get().unwrap_or_else(compute);
    cell.set(Some(value));
    value
}
