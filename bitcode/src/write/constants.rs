//! The constants block.

use super::Writer;
use super::plan::Run;
use crate::codes::{block, constant as code, fold_sign};
use crate::ir::*;
use crate::layout::Form;
use dxil_base::Result;

impl Writer<'_> {
    pub(super) fn constants(&mut self, run: Run) -> Result<()> {
        let indices = run.indices(self.declared().constants.len());
        self.block(block::CONSTANTS, run, indices.is_empty(), |writer| {
            let mut current = writer.out.form().map(|_| writer.module.common.i32);
            for index in indices {
                let constant = writer.module[writer.declared().constants[index]];
                let stated = writer.type_to_state(constant, current);
                if current != Some(stated) || writer.out.next_is(code::SETTYPE) {
                    writer.push_type(stated);
                    writer.out.record(code::SETTYPE);
                }
                let was_recorded = writer.out.form().is_some();
                writer.constant(constant);
                // After the layout's last constant may come a SETTYPE that had no effect.
                current = Some(stated).filter(|_| !was_recorded || writer.out.form().is_some());
            }
        })
    }

    /// A constant's own type, unless readers work that out and the producer stated another.
    fn type_to_state(&self, constant: Constant, current: Option<TypeId>) -> TypeId {
        let module = self.module;
        let is_computed = match constant.kind {
            ConstantKind::Expression { op, operands } => match (op, &module[operands]) {
                (Op::GetElementPtr { .. }, &[pointer, ref indices @ ..]) => module
                    .addressed_type(self.type_of(pointer), indices)
                    .is_some(),
                _ => matches!(op, Op::Compare { .. } | Op::ExtractElement),
            },
            _ => false,
        };
        let producers = match self.out.form().filter(|_| is_computed) {
            Some(&Form {
                subject: Some(Value::Index(index)),
                ..
            }) => Some(TypeId::new(index as usize)).filter(|ty| ty.index() < self.listed_types),
            Some(_) => current,
            None => None,
        };
        producers.unwrap_or(constant.ty)
    }

    fn constant(&mut self, constant: Constant) {
        let module = self.module;
        let code = match constant.kind {
            ConstantKind::Integer(value) => {
                self.out.push(fold_sign(value));
                code::INTEGER
            }
            ConstantKind::Float(bits) => {
                self.out.push(bits);
                code::FLOAT
            }
            ConstantKind::Null => code::NULL,
            ConstantKind::Undef => match self.out.form() {
                Some(unknown) if code::name(unknown.code).is_none() => unknown.code,
                _ => code::UNDEF,
            },
            ConstantKind::WideInteger(words) => {
                module[words]
                    .iter()
                    .for_each(|&word| self.out.push(fold_sign(word as i64)));
                code::WIDE_INTEGER
            }
            ConstantKind::WideFloat(words) => {
                self.out.extend(&module[words]);
                code::FLOAT
            }
            ConstantKind::Aggregate(members) => {
                module[members]
                    .iter()
                    .for_each(|&member| self.push_id(member));
                code::AGGREGATE
            }
            ConstantKind::Data(elements) => self.data(constant.ty, &module[elements]),
            ConstantKind::Expression { op, operands } => {
                return self.expression(op, constant.ty, &module[operands]);
            }
            ConstantKind::InlineAsm {
                flags,
                code,
                constraints,
            } => {
                self.out.push(flags);
                self.out.push_counted(&module[code]);
                self.out.push_counted(&module[constraints]);
                if flags < 4 {
                    self.out.choose(code::INLINEASM, code::INLINEASM_OLD)
                } else {
                    code::INLINEASM
                }
            }
            ConstantKind::BlockAddress { function, block } => {
                self.push_typed_id(Value::Global(function));
                self.out.push_index(block.index());
                code::BLOCKADDRESS
            }
        };
        self.out.record(code);
    }

    fn data(&mut self, ty: TypeId, elements: &[u64]) -> u32 {
        let is_text = self.module[ty]
            .element(0)
            .is_some_and(|element| self.module[element].integer_bits() == Some(8));
        let (code, written) = match elements {
            [text @ .., 0] if is_text && self.out.next_is(code::CSTRING) => (code::CSTRING, text),
            _ if is_text => (self.out.choose(code::DATA, code::STRING), elements),
            _ => (code::DATA, elements),
        };
        self.out.extend(written);
        code
    }

    fn expression(&mut self, op: Op, ty: TypeId, operands: &[Value]) {
        let code = match (op, operands) {
            (Op::Binary { op, flags }, _) => {
                self.out.push(op.0);
                self.push_ids(operands);
                self.out.push(flags.0);
                return self.out.record_trimmed(code::CE_BINOP, 1);
            }
            (Op::Cast(op), &[value]) => {
                self.out.push(op.0);
                self.push_typed_id(value);
                code::CE_CAST
            }
            (Op::GetElementPtr { in_bounds }, &[pointer, ..]) => {
                let code = if in_bounds {
                    code::CE_INBOUNDS_GEP
                } else {
                    code::CE_GEP
                };
                if !self.out.implicit_type(code) {
                    self.push_pointee_of(pointer);
                }
                operands
                    .iter()
                    .for_each(|&operand| self.push_typed_id(operand));
                code
            }
            (Op::Select, _) => {
                self.push_ids(operands);
                code::CE_SELECT
            }
            (Op::ExtractElement, &[vector, index]) => {
                self.push_typed_id(vector);
                self.push_constant_index(code::CE_EXTRACTELT, index)
            }
            (Op::InsertElement, &[vector, element, index]) => {
                self.push_ids(&[vector, element]);
                self.push_constant_index(code::CE_INSERTELT, index)
            }
            (Op::ShuffleVector, &[source, ..]) => {
                let states_type =
                    self.type_of(source) != ty || self.out.next_is(code::CE_SHUFVEC_EX);
                if states_type {
                    self.push_type_of(source);
                }
                self.push_ids(operands);
                if states_type {
                    code::CE_SHUFVEC_EX
                } else {
                    code::CE_SHUFFLEVEC
                }
            }
            (Op::Compare { predicate, .. }, &[left, right]) => {
                self.push_typed_id(left);
                self.push_id(right);
                self.out.push(predicate.0);
                code::CE_CMP
            }
            _ => return self.malformed = true,
        };
        self.out.record(code);
    }

    pub(super) fn push_ids(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.push_id(value));
    }

    fn push_constant_index(&mut self, code: u32, index: Value) -> u32 {
        if !self.out.implicit_type(code) || self.type_of(index) != self.module.common.i32 {
            self.push_type_of(index);
        }
        self.push_id(index);
        code
    }
}
