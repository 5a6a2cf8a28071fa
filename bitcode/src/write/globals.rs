//! Globals, comdats and attributes.

use super::Writer;
use super::plan::Run;
use crate::codes::{attribute, bits, block, module as code};
use crate::ir::*;
use dxil_base::Result;

impl Writer<'_> {
    pub(super) fn comdat(&mut self, comdat: &Comdat) {
        self.out.push(comdat.selection);
        self.out.push_counted(&self.module[comdat.name]);
        self.out.record(code::COMDAT);
    }

    pub(super) fn global(&mut self, global: &Global) {
        match &global.kind {
            GlobalKind::Variable(variable) => self.variable(global, variable),
            GlobalKind::Function(function) => self.function_header(global, function),
            &GlobalKind::Alias(target) => {
                self.push_type(global.ty);
                self.push_id(target);
                self.out.extend(&[
                    global.linkage.0,
                    global.visibility,
                    global.dll_storage,
                    global.thread_local,
                ]);
                self.out.push(global.unnamed_addr);
                self.out.record_trimmed(code::ALIAS, 4);
            }
        }
    }

    fn variable(&mut self, global: &Global, variable: &Variable) {
        if self.out.implicit_type(code::GLOBALVAR) {
            self.push_type(global.ty);
            self.out.push(variable.is_constant);
        } else {
            self.push_type(global.value_type);
            let address_space = u64::from(self.module[global.ty].address_space().unwrap_or(0));
            self.out.push(
                address_space << 2 | bits::GLOBAL_EXPLICIT_TYPE | u64::from(variable.is_constant),
            );
        }
        self.push_optional_constant(variable.initializer);
        self.out.push(global.linkage.0);
        self.out.push(global.alignment.0);
        self.out.push_optional(global.section);
        self.out.extend(&[global.visibility, global.thread_local]);
        self.out
            .extend(&[global.unnamed_addr, variable.externally_initialized]);
        self.out.push(global.dll_storage);
        self.out.push_optional(global.comdat);
        self.out.record_trimmed(code::GLOBALVAR, 6);
    }

    fn function_header(&mut self, global: &Global, function: &Function) {
        self.push_type(if self.out.implicit_type(code::FUNCTION) {
            global.ty
        } else {
            global.value_type
        });
        self.out.push(function.calling_convention);
        self.out.push(!function.is_definition);
        self.out.push(global.linkage.0);
        self.out
            .push_optional(function.attributes.map(AttributesId::index));
        self.out.push(global.alignment.0);
        self.out.push_optional(global.section);
        self.out.push(global.visibility);
        self.out.push_optional(function.collector);
        self.out.push(global.unnamed_addr);
        self.push_optional_constant(function.prologue);
        self.out.push(global.dll_storage);
        self.out.push_optional(global.comdat);
        self.push_optional_constant(function.prefix);
        self.push_optional_constant(function.personality);
        self.out.record_trimmed(code::FUNCTION, 7);
    }

    fn push_optional_constant(&mut self, value: Option<Value>) {
        let id = value.map(|value| self.id_of(value) as usize);
        self.out.push_optional(id);
    }

    pub(super) fn attribute_groups(&mut self, run: Run) -> Result<()> {
        let groups = &self.module.attribute_groups;
        self.block(block::PARAMATTR_GROUP, run, groups.is_empty(), |writer| {
            for group in groups {
                writer.out.extend(&[group.number, group.slot.0.into()]);
                group
                    .attributes
                    .iter()
                    .for_each(|&attribute| writer.attribute(attribute));
                writer.out.record(attribute::GROUP_ENTRY);
            }
        })
    }

    fn attribute(&mut self, attribute: Attribute) {
        match attribute {
            Attribute::Flag(kind) => self.out.extend(&[0, kind.0]),
            Attribute::Integer(kind, value) => self.out.extend(&[1, kind.0.into(), value]),
            Attribute::String(key, value) => {
                self.out.push(if value.is_some() { 4u8 } else { 3 });
                for text in [key].into_iter().chain(value) {
                    self.out.extend(&self.module[text]);
                    self.out.push(0u8);
                }
            }
        }
    }

    pub(super) fn attribute_lists(&mut self, run: Run) -> Result<()> {
        let module = self.module;
        self.block(
            block::PARAMATTR,
            run,
            module.attribute_lists.is_empty(),
            |writer| {
                for list in &module.attribute_lists {
                    list.iter()
                        .for_each(|&group| writer.out.push(module.attribute_groups[group].number));
                    writer.out.record(attribute::ENTRY);
                }
            },
        )
    }
}
