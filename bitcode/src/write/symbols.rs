//! The blocks that say more about values: names, attachments and use-list orders.

use super::Writer;
use super::plan::Run;
use crate::codes::{block, metadata, symbol, use_list};
use crate::ir::*;
use dxil_base::Result;
use rustc_hash::FxHashSet;

/// Which records of the blocks that list subjects in any order have been written.
#[derive(Default)]
pub(super) struct Listed(FxHashSet<(u32, Option<Value>)>);

impl<'a> Writer<'a> {
    /// Writes a record for each of `subjects`: first in the layout's order, then the rest.
    fn list(
        &mut self,
        (id, run): (u32, Run),
        listed: &mut Listed,
        subjects: &[Option<Value>],
        record: impl Fn(&mut Self, Option<Value>),
    ) -> Result<()> {
        self.block(id, run, subjects.is_empty(), |writer| {
            while let Some(form) = writer.out.form() {
                if subjects.binary_search(&form.subject).is_ok()
                    && listed.0.insert((id, form.subject))
                {
                    record(writer, form.subject);
                } else {
                    writer.out.advance();
                }
            }
            for &subject in subjects.iter().filter(|_| run.last) {
                if listed.0.insert((id, subject)) {
                    record(writer, subject);
                }
            }
        })
    }

    fn name_of(&self, value: Value) -> Text {
        match value {
            Value::Global(id) => self.module[id].name,
            Value::Argument(index) => self.body.arguments[index as usize].name,
            Value::Instruction(id) => self.body[id].name,
            Value::Block(id) => self.body[id].name,
            _ => Text::EMPTY,
        }
    }

    /// Everything in scope that has a name, in ascending order.
    pub(super) fn named_values(&self) -> Vec<Option<Value>> {
        let body = self.body;
        let globals = if self.in_function {
            0
        } else {
            self.module.globals.len()
        };
        (0..globals)
            .map(|index| Value::Global(GlobalId::new(index)))
            .chain((0..body.arguments.len() as u32).map(Value::Argument))
            .chain(body.iter().map(|(id, _)| Value::Instruction(id)))
            .chain(body.block_ids().into_iter().map(Value::Block))
            .filter(|&value| !self.name_of(value).is_empty())
            .map(Some)
            .collect()
    }

    /// The function and each instruction that has attachments, in ascending order.
    pub(super) fn attached_to(&self) -> Vec<Option<Value>> {
        let instructions = self
            .body
            .iter()
            .filter(|(_, instruction)| !instruction.attachments.is_empty());
        let function = (!self.body.attachments.is_empty()).then_some(None);
        function
            .into_iter()
            .chain(instructions.map(|(id, _)| Some(Value::Instruction(id))))
            .collect()
    }

    pub(super) fn symbols(
        &mut self,
        run: Run,
        listed: &mut Listed,
        named: &[Option<Value>],
    ) -> Result<()> {
        self.list(
            (block::VALUE_SYMTAB, run),
            listed,
            named,
            |writer, subject| {
                if let Some(value) = subject {
                    writer.push_id(value);
                    let code = if matches!(value, Value::Block(_)) {
                        symbol::BBENTRY
                    } else {
                        symbol::ENTRY
                    };
                    writer.text_record(code, writer.name_of(value), true);
                }
            },
        )
    }

    pub(super) fn attachments(
        &mut self,
        run: Run,
        listed: &mut Listed,
        subjects: &[Option<Value>],
    ) -> Result<()> {
        self.list(
            (block::METADATA_ATTACHMENT, run),
            listed,
            subjects,
            |writer, subject| {
                let mut attachments = writer.body.attachments;
                if let Some(Value::Instruction(id)) = subject {
                    writer.out.push_index(id.index());
                    attachments = writer.body[id].attachments;
                }
                let module = writer.module;
                for attachment in &module[attachments] {
                    writer
                        .out
                        .push(module.metadata_kinds[attachment.kind].number);
                    writer.push_id(Value::Metadata(attachment.node));
                }
                writer.out.record(metadata::ATTACHMENT);
            },
        )
    }

    pub(super) fn use_lists(&mut self, run: Run) -> Result<()> {
        let orders = run.share(if self.in_function {
            &self.body.use_lists
        } else {
            &self.module.use_lists
        });
        self.block(block::USELIST, run, orders.is_empty(), |writer| {
            for order in orders {
                writer.out.extend(&writer.module[order.positions]);
                writer.push_id(order.value);
                let is_block = matches!(order.value, Value::Block(_));
                writer.out.record(if is_block {
                    use_list::BB
                } else {
                    use_list::DEFAULT
                });
            }
        })
    }
}
