//! Checks that an edited module still has what every module that was read has.

mod nesting;
mod typing;

pub(crate) use nesting::{check_constant_nesting, check_type_nesting};
pub(crate) use typing::instruction_fault;

use super::*;
use dxil_base::{Context, Result, bail, error, text::printable};

impl Module {
    /// Fails for a bad id, a missing operand, or an operand of another type than the format
    /// implies. What passes can be indexed freely, and written.
    #[doc(hidden)]
    pub fn check_invariants(&self) -> Result<()> {
        self.check_tables()?;
        for (index, ty) in self.types.iter().enumerate() {
            self.check_type(ty).within(|| format!("type {index}"))?;
        }
        check_type_nesting(self)?;
        for (index, global) in self.globals.iter().enumerate() {
            self.check_global(global)
                .within(|| format!("global {index}"))?;
        }
        for (index, &constant) in self.constants.iter().enumerate() {
            self.check_constant(constant)
                .within(|| format!("constant {index}"))?;
        }
        check_constant_nesting(self, 0, &mut Vec::new())?;
        for (index, &metadata) in self.metadata.iter().enumerate() {
            self.check_metadata_item(metadata)
                .within(|| format!("metadata {index}"))?;
        }
        for (id, body) in self.bodies() {
            self.check_body(id, body)?;
        }
        Ok(())
    }

    pub(crate) fn checked<T: Pooled>(&self, list: List<T>) -> Result<&[T]> {
        let items = T::pool(self).get(list.range());
        items.ok_or_else(|| error!("a name or list belongs to another module"))
    }

    fn check_type_id(&self, ty: TypeId) -> Result<()> {
        in_range("type", ty.index(), self.types.len())
    }

    fn check_metadata_id(&self, id: MetadataId) -> Result<()> {
        in_range("metadata", id.index(), self.metadata.len())
    }

    fn check_node(&self, id: MetadataId) -> Result<()> {
        self.check_metadata_id(id)?;
        if !self[id].is_node() {
            bail!("metadata {} is not a node", id.index());
        }
        Ok(())
    }

    fn check_attributes(&self, attributes: Option<AttributesId>) -> Result<()> {
        let index = attributes.map(AttributesId::index);
        optional_in_range("attribute list", index, self.attribute_lists.len())
    }

    fn check_constant_id(&self, value: Value) -> Result<()> {
        match value {
            Value::Global(id) => in_range("global", id.index(), self.globals.len()),
            Value::Constant(id) => in_range("constant", id.index(), self.constants.len()),
            _ => bail!("{value:?} stands where a constant or a global must"),
        }
    }

    #[inline]
    fn check_operand(&self, value: Value, body: &Body) -> Result<()> {
        match value {
            Value::Argument(index) => in_range("argument", index as usize, body.arguments.len()),
            Value::Instruction(id) => in_range("instruction", id.index(), body.instructions.len()),
            Value::Block(id) => in_range("block", id.index(), body.blocks.len()),
            Value::Index(_) => Ok(()),
            Value::Metadata(id) => {
                self.check_metadata_id(id)?;
                match self[id] {
                    Metadata::Value(local @ (Value::Argument(_) | Value::Instruction(_))) => {
                        self.check_operand(local, body)
                    }
                    _ => Ok(()),
                }
            }
            Value::Global(_) | Value::Constant(_) => self.check_constant_id(value),
        }
    }

    /// The module's fields other than its types, globals, constants and metadata.
    fn check_tables(&self) -> Result<()> {
        let texts = [self.triple, self.data_layout, self.assembly]
            .into_iter()
            .chain(self.sections.iter().chain(&self.collectors).copied())
            .chain(self.comdats.iter().map(|comdat| comdat.name))
            .chain(self.metadata_kinds.iter().map(|kind| kind.name));
        for text in texts {
            self.checked(text)?;
        }
        let common = self.common;
        for ty in [
            common.void,
            common.label,
            common.metadata,
            common.i1,
            common.i32,
        ] {
            self.check_type_id(ty)?;
        }
        for group in &self.attribute_groups {
            for &attribute in &group.attributes {
                if let Attribute::String(key, value) = attribute {
                    self.checked(key)?;
                    self.checked(value.unwrap_or_default())?;
                }
            }
        }
        for &group in self.attribute_lists.iter().flatten() {
            in_range("attribute group", group, self.attribute_groups.len())?;
        }
        for named in &self.named_metadata {
            let name = self.checked(named.name)?;
            for &node in self.checked(named.operands)?.iter().flatten() {
                self.check_node(node)
                    .within(|| format!("!{}", printable(name)))?;
            }
        }
        for location in &self.locations {
            for node in location.scope.into_iter().chain(location.inlined_at) {
                self.check_node(node).within(|| "a source location")?;
            }
        }
        for order in &self.use_lists {
            self.checked(order.positions)?;
            self.check_constant_id(order.value)?;
        }
        Ok(())
    }

    fn check_type(&self, ty: &Type) -> Result<()> {
        self.checked(ty.name().unwrap_or_default())?;
        ty.subtypes().try_for_each(|part| self.check_type_id(part))
    }

    fn check_global(&self, global: &Global) -> Result<()> {
        self.checked(global.name)?;
        self.check_type_id(global.ty)?;
        if self[global.ty].pointee() != Some(global.value_type) {
            bail!("its type is not a pointer to the type of its value");
        }
        optional_in_range("section", global.section, self.sections.len())?;
        optional_in_range("comdat", global.comdat, self.comdats.len())?;
        if let Some(function) = global.function() {
            self.check_attributes(function.attributes)?;
            optional_in_range("collector", function.collector, self.collectors.len())?;
            if self[global.value_type].result().is_none() {
                bail!("it is a function, and its type is not a function's");
            }
        }
        (global.constants()).try_for_each(|value| self.check_constant_id(value))
    }

    fn check_constant(&self, constant: Constant) -> Result<()> {
        self.check_type_id(constant.ty)?;
        let operands = self.checked(constant.kind.operands())?;
        for &operand in operands {
            self.check_constant_id(operand)?;
        }
        let ty = &self[constant.ty];
        let has_elements = |count: usize| ty.element_count() == Some(count as u64);
        let fits = match constant.kind {
            ConstantKind::Null | ConstantKind::Undef => true,
            ConstantKind::Integer(_) => ty.integer_bits().is_some(),
            ConstantKind::Float(_) => ty.is_float(),
            ConstantKind::WideInteger(words) | ConstantKind::WideFloat(words) => {
                !self.checked(words)?.is_empty() && ty.scalar_bits().is_some()
            }
            ConstantKind::Data(elements) => has_elements(self.checked(elements)?.len()),
            ConstantKind::Aggregate(_) => {
                let fits = |(index, &member)| ty.element(index) == self.constant_type(member);
                has_elements(operands.len()) && (0..).zip(operands).all(fits)
            }
            ConstantKind::Expression { op, .. } => typing::has_shape(op, operands),
            ConstantKind::InlineAsm {
                code, constraints, ..
            } => self.checked(code).and(self.checked(constraints)).is_ok(),
            ConstantKind::BlockAddress { function, block } => {
                self.check_constant_id(Value::Global(function))?;
                let body = self[function].body();
                body.is_some_and(|body| block.index() < body.blocks.len())
            }
        };
        if !fits {
            bail!("its value does not fit its type");
        }
        Ok(())
    }

    fn check_metadata_item(&self, metadata: Metadata) -> Result<()> {
        let check = |id: Option<MetadataId>| id.map_or(Ok(()), |id| self.check_metadata_id(id));
        match metadata {
            Metadata::String(text) => self.checked(text).map(drop),
            // These are checked with the body that has them.
            Metadata::Value(Value::Argument(_) | Value::Instruction(_)) => Ok(()),
            Metadata::Value(value) => self.check_constant_id(value),
            Metadata::Node { operands, .. } => {
                self.checked(operands)?.iter().copied().try_for_each(check)
            }
            Metadata::Debug { kind, fields, .. } => {
                let (fields, declared) = (self.checked(fields)?, kind.fields().len());
                if fields.len() < declared || fields.len() > declared && kind.rest().is_none() {
                    bail!("a {} has {declared} fields", kind.name());
                }
                fields.iter().try_for_each(|field| match *field {
                    DebugField::Reference(id) => check(id),
                    DebugField::Number(_) => Ok(()),
                })
            }
        }
    }

    /// Checks a body that a function has, or is about to get.
    pub(crate) fn check_body(&self, function: GlobalId, body: &Body) -> Result<()> {
        let name = self.checked(self[function].name)?;
        self.check_blocks(function, body)
            .and_then(|()| self.check_instructions(body))
            .within(|| format!("function @{}", printable(name)))
    }

    /// Checks all of a body but its instructions.
    pub(crate) fn check_blocks(&self, function: GlobalId, body: &Body) -> Result<()> {
        let parameters = self[self[function].value_type].parameters();
        let argument_types = body.arguments.iter().map(|argument| &argument.ty);
        if !argument_types.eq(parameters) {
            bail!("its arguments are not those of its type");
        }
        for argument in &body.arguments {
            self.checked(argument.name)?;
        }
        let mut next = 0;
        for (index, block) in body.blocks.iter().enumerate() {
            self.checked(block.name)?;
            let range = block.instructions.indices();
            let instructions = body.instructions.get(range.clone()).unwrap_or_default();
            let first_terminator = instructions.iter().position(|own| own.op.is_terminator());
            if range.start != next || first_terminator.map(|at| at + 1) != Some(range.len()) {
                bail!("block {index} must follow the one before, and end in its only terminator");
            }
            next = range.end;
        }
        if next == 0 || next != body.instructions.len() {
            bail!("it has no block, or an instruction is in none");
        }
        self.check_attachments(body.attachments)?;
        for order in &body.use_lists {
            self.checked(order.positions)?;
            self.check_operand(order.value, body)?;
        }
        let constants = self.constants.get(body.constants.indices());
        if constants.is_none() || self.metadata.get(body.metadata.indices()).is_none() {
            bail!("it declares constants or metadata that the module lacks");
        }
        (body.metadata.into_iter()).try_for_each(|id| self.check_operand(Value::Metadata(id), body))
    }

    fn check_attachments(&self, attachments: List<Attachment>) -> Result<()> {
        for attachment in self.checked(attachments)? {
            in_range("metadata kind", attachment.kind, self.metadata_kinds.len())?;
            self.check_node(attachment.node)?;
        }
        Ok(())
    }

    fn check_instructions(&self, body: &Body) -> Result<()> {
        for (id, instruction) in body.iter() {
            self.check_instruction_ids(instruction, body)
                .within(|| format!("instruction {}", id.index()))?;
        }
        // An operand's type may be that of a later instruction, so all ids come first.
        for (id, instruction) in body.iter() {
            if let Some(fault) = instruction_fault(self, body, instruction) {
                return Err(error!("{fault}").within(format!("instruction {}", id.index())));
            }
        }
        Ok(())
    }

    #[inline]
    fn check_instruction_ids(&self, instruction: &Instruction, body: &Body) -> Result<()> {
        self.check_type_id(instruction.ty)?;
        self.checked(instruction.name)?;
        self.check_attachments(instruction.attachments)?;
        let location = instruction.location.map(LocationId::index);
        optional_in_range("location", location, self.locations.len())?;
        if let Op::Call { attributes, .. } | Op::Invoke { attributes, .. } = instruction.op {
            self.check_attributes(attributes)?;
        }
        let operands = self.checked(instruction.operands)?;
        (operands.iter()).try_for_each(|&operand| self.check_operand(operand, body))
    }
}

#[inline]
fn in_range(what: &str, index: usize, count: usize) -> Result<()> {
    if index >= count {
        bail!("it names {what} {index}, but there are {count}");
    }
    Ok(())
}

#[inline]
fn optional_in_range(what: &str, index: Option<usize>, count: usize) -> Result<()> {
    index.map_or(Ok(()), |index| in_range(what, index, count))
}
