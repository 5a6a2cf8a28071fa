//! The type table.

use super::Writer;
use super::plan::Run;
use crate::codes::{PLAIN_TYPES, block, types as code};
use crate::ir::{Text, Type};
use dxil_base::Result;

impl Writer<'_> {
    pub(super) fn types(&mut self, run: Run) -> Result<()> {
        let types = &self.module.types()[..self.listed_types];
        self.block(block::TYPE, run, types.is_empty(), |writer| {
            if !types.is_empty() || writer.out.next_is(code::NUMENTRY) {
                writer.out.push_index(types.len());
                writer.out.record(code::NUMENTRY);
            }
            types.iter().for_each(|ty| writer.type_record(ty));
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
