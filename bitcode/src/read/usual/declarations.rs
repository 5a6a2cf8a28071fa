//! The commonest types, functions and constants.

use super::{attributes, item};
use crate::bitstream::Ahead;
use crate::codes::{constant, module, types, unfold_sign};
use crate::ir::*;
use crate::read::{Reader, constants::Current, types::Table};

impl Reader<'_> {
    #[inline(never)]
    pub(in crate::read) fn usual_types(&mut self, table: &mut Table) {
        if table.declared.is_none() {
            return;
        }
        let (module, type_ids) = (&mut self.module, &mut self.type_ids);
        self.decoder.take_while(|mut record| {
            let earlier = |number| item(type_ids, number);
            let ty = match (record.code, table.pending_name) {
                (types::POINTER, None) => Type::Pointer {
                    pointee: earlier(record.operand()?).filter(|&it| {
                        !matches!(module[it], Type::Void | Type::Label | Type::Metadata)
                    })?,
                    address_space: record.operand()?.try_into().ok()?,
                },
                (types::FUNCTION, None) => {
                    let variadic = record.field()? != 0;
                    let (result, parameters) = record.first_and_rest_of_array(earlier)?;
                    Type::Function {
                        result,
                        parameters,
                        variadic,
                    }
                }
                (types::STRUCT_NAME, None) => {
                    let start = module.pools.text.len();
                    let taken = record.finish_with_text(&mut module.pools.text)?;
                    table.pending_name = Some(Text::new(start, module.pools.text.len()));
                    return Some(taken);
                }
                (types::STRUCT_NAMED, name @ Some(_)) => Type::Struct {
                    name,
                    packed: record.field()? != 0,
                    members: record.array(earlier)?,
                },
                _ => return None,
            };
            let taken = record.finish()?;
            table.pending_name = None;
            type_ids.push(module.list_type(ty));
            Some(taken)
        });
    }

    #[inline(never)]
    pub(in crate::read) fn usual_functions(&mut self) {
        let (module, known) = (&mut self.module, &mut self.values.known);
        self.decoder.take_while(|mut record| {
            let global = function(&mut record, module, &self.type_ids)?;
            let taken = record.finish()?;
            known.push((
                Value::Global(GlobalId::new(module.globals.len())),
                global.ty,
            ));
            module.globals.push(global);
            Some(taken)
        });
    }

    #[inline(never)]
    pub(in crate::read) fn usual_constants(&mut self, current: &mut Current) {
        let (module, known) = (&mut self.module, &mut self.values.known);
        self.decoder.take_while(|mut record| {
            let kind = match (record.code, &module[current.ty]) {
                (constant::INTEGER, Type::Integer { .. }) => {
                    ConstantKind::Integer(unfold_sign(record.field()?))
                }
                (constant::SETTYPE, _) => {
                    let ty = item(&self.type_ids, record.field()?)?;
                    return record.finish().inspect(|_| current.ty = ty);
                }
                (constant::FLOAT, Type::Half | Type::Float | Type::Double) => {
                    ConstantKind::Float(record.number()?)
                }
                (constant::NULL, _) => ConstantKind::Null,
                (constant::UNDEF, _) => ConstantKind::Undef,
                _ => return None,
            };
            let taken = record.finish()?;
            known.push((module.add_constant(current.ty, kind), current.ty));
            Some(taken)
        });
    }
}

/// A function with nothing but its type, linkage and attributes.
#[inline(always)]
fn function(record: &mut Ahead, module: &Module, type_ids: &[TypeId]) -> Option<Global> {
    if record.code != module::FUNCTION {
        return None;
    }
    // LLVM lists the pointer to a function's type right after it.
    let number = record.number()?;
    let (value_type, ty) = (item(type_ids, number)?, item(type_ids, number + 1)?);
    let pointer = Type::Pointer {
        pointee: value_type,
        address_space: 0,
    };
    record.zeros(1)?;
    let (is_definition, linkage) = (record.number()? == 0, Linkage(record.word()?));
    let attributes = attributes(record.number()?, module);
    record.zeros(5)?;
    record.zeros(5)?;
    let is_usual = module[value_type].result().is_some() && module[ty] == pointer;
    is_usual.then(|| Global {
        name: Text::EMPTY,
        ty,
        value_type,
        linkage,
        visibility: 0,
        dll_storage: 0,
        thread_local: 0,
        unnamed_addr: false,
        alignment: Alignment::default(),
        section: None,
        comdat: None,
        kind: GlobalKind::Function(Function {
            attributes,
            is_definition,
            ..Function::default()
        }),
    })
}
