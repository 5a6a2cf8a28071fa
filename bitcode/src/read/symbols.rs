//! The symbol table and use-list blocks.

use super::Reader;
use crate::codes::{symbol, use_list};
use crate::ir::{UseListOrder, Value};
use dxil_base::{Result, bail};

impl Reader<'_> {
    pub(super) fn symbol(&mut self) -> Result<()> {
        let value = match self.record.code {
            symbol::ENTRY => self.known_value()?,
            symbol::BBENTRY => self.block_operand()?,
            _ => return self.unknown_record(),
        };
        let text = self.rest_as_text()?;
        let name = match value {
            Value::Global(id) if !self.in_function => &mut self.module[id].name,
            Value::Argument(index) => &mut self.body.arguments[index as usize].name,
            Value::Instruction(id) => &mut self.body[id].name,
            Value::Block(id) => &mut self.body[id].name,
            _ => bail!("it names a value that cannot have a name here"),
        };
        // LLVM allows both. The layout could keep such a record only with an id that edits outdate.
        if text.is_empty() || !name.is_empty() {
            bail!("its name is empty, or its value has a name already");
        }
        *name = text;
        self.record.subject = Some(value);
        Ok(())
    }

    pub(super) fn use_list(&mut self) -> Result<()> {
        let code = self.record.code;
        if code != use_list::DEFAULT && code != use_list::BB {
            return self.unknown_record();
        }
        let positions = self.record.several(self.record.left().max(3) - 1)?;
        let positions = self.module.add_list(positions.iter().copied());
        let value = if code == use_list::BB {
            self.block_operand()?
        } else {
            self.known_value()?
        };
        let orders = if self.in_function {
            &mut self.body.use_lists
        } else {
            &mut self.module.use_lists
        };
        orders.push(UseListOrder { value, positions });
        Ok(())
    }
}
