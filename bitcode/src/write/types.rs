//! The type table.

use super::Writer;
use super::plan::Run;
use crate::codes::{PLAIN_TYPES, block, types as code};
use crate::ir::{Text, Type, TypeId};
use dxil_base::Result;

/// The order of the type table. Only a named struct may be used before its record, which a module
/// that was not read from bitcode need not heed. It is empty if the module's own order will do.
#[derive(Default)]
pub(super) struct Order {
    /// By a type's index in the module, its number in the file.
    numbers: Vec<Option<usize>>,
    /// The reverse.
    indices: Vec<usize>,
}

impl Order {
    pub(super) fn new(types: &[Type]) -> Self {
        let mut order = Self::default();
        if (0..types.len()).any(|index| Self::needed_by(types, index).any(|it| it > index)) {
            order.numbers = vec![None; types.len()];
            (0..types.len()).for_each(|index| order.add(types, index));
        }
        order
    }

    fn needed_by(types: &[Type], index: usize) -> impl Iterator<Item = usize> {
        let inner = types[index].subtypes().map(TypeId::index);
        inner.filter(|&it| types[it].name().is_none())
    }

    /// The recursion is as deep as unnamed types nest, which is limited.
    fn add(&mut self, types: &[Type], index: usize) {
        if self.numbers[index].is_none() {
            Self::needed_by(types, index).for_each(|inner| self.add(types, inner));
            self.numbers[index] = Some(self.indices.len());
            self.indices.push(index);
        }
    }

    #[inline]
    pub(super) fn number(&self, index: usize) -> usize {
        self.numbers.get(index).copied().flatten().unwrap_or(index)
    }

    fn index(&self, number: usize) -> usize {
        self.indices.get(number).copied().unwrap_or(number)
    }
}

impl Writer<'_> {
    pub(super) fn types(&mut self, run: Run) -> Result<()> {
        let (types, count) = (self.module.types(), self.listed_types);
        self.block(block::TYPE, run, count == 0, |writer| {
            if count > 0 || writer.out.next_is(code::NUMENTRY) {
                writer.out.push_index(count);
                writer.out.record(code::NUMENTRY);
            }
            for number in 0..count {
                writer.type_record(&types[writer.type_order.index(number)]);
            }
        })
    }

    fn struct_name(&mut self, name: Text) {
        self.text_record(code::STRUCT_NAME, name, self.out.next_is(code::STRUCT_NAME));
    }

    fn type_record(&mut self, ty: &Type) {
        let code = match *ty {
            Type::Integer { bits } => {
                self.out.push(bits);
                code::INTEGER
            }
            Type::Pointer {
                pointee,
                address_space,
            } => {
                self.push_type(pointee);
                self.out.push(address_space);
                return self.out.record_trimmed(code::POINTER, 1);
            }
            Type::Array { len, .. } => {
                self.out.push(len);
                code::ARRAY
            }
            Type::Vector { len, .. } => {
                self.out.push(len);
                code::VECTOR
            }
            Type::Function { variadic, .. } => {
                let code = self.out.choose(code::FUNCTION, code::FUNCTION_OLD);
                self.out.push(variadic);
                if code == code::FUNCTION_OLD {
                    self.out.push(false);
                }
                code
            }
            Type::Struct { name, packed, .. } => {
                if let Some(name) = name {
                    self.struct_name(name);
                }
                self.out.push(packed);
                if name.is_some() {
                    code::STRUCT_NAMED
                } else {
                    code::STRUCT_ANON
                }
            }
            Type::Opaque { name } => {
                self.struct_name(name);
                self.out.push(false);
                code::OPAQUE
            }
            _ => PLAIN_TYPES
                .iter()
                .find(|plain| plain.1 == *ty)
                .map_or(code::VOID, |plain| plain.0),
        };
        ty.subtypes().for_each(|subtype| self.push_type(subtype));
        self.out.record(code);
    }
}
