//! Variables, aliases, functions and their attributes.

use super::{Parser, constants::Within, define, lexer::Token, look_up};
use crate::ir::*;
use dxil_base::{Result, bail, text::printable};

const OUTSIDE: Within = Within::Constants(0);

impl<'a> Parser<'a> {
    pub(super) fn declare_global(&mut self, spelled: &'a [u8]) -> Result<()> {
        let name = self.text_of(spelled);
        let void = self.module.common.void;
        define(
            &mut self.globals,
            '@',
            spelled,
            GlobalId::new(self.module.globals.len()),
        )?;
        self.module.globals.push(Global {
            name,
            ty: void,
            value_type: void,
            linkage: Linkage::EXTERNAL,
            visibility: 0,
            dll_storage: 0,
            thread_local: 0,
            unnamed_addr: false,
            alignment: Alignment::default(),
            section: None,
            comdat: None,
            kind: GlobalKind::Variable(Variable::default()),
        });
        Ok(())
    }

    pub(super) fn check_globals_defined(&self) -> Result<()> {
        match self
            .module
            .globals
            .iter()
            .find(|it| self.module[it.ty].pointee() != Some(it.value_type))
        {
            Some(global) => bail!("@{} is never defined", printable(&self.module[global.name])),
            None => Ok(()),
        }
    }

    /// Gives the global whose name is at `name` the type that its definition states.
    fn settle(
        &mut self,
        mut name: super::Lexer<'a>,
        value_type: TypeId,
        address_space: u32,
    ) -> Result<()> {
        let pointer = self.module.pointer_to(value_type, address_space);
        std::mem::swap(&mut self.lexer, &mut name);
        if let Value::Global(id) = self.value(pointer, OUTSIDE)? {
            self.module[id].value_type = value_type;
        }
        self.lexer = name;
        Ok(())
    }

    /// The linkage if one is stated, the visibility and the DLL storage.
    fn linkage(&mut self) -> (Option<Linkage>, u32, u32) {
        (
            self.lexer.eat_known(Linkage::from_name),
            self.lexer.eat_one_of(&["hidden", "protected"]),
            self.lexer.eat_one_of(&["dllimport", "dllexport"]),
        )
    }

    pub(super) fn variable(&mut self) -> Result<()> {
        let at_name = self.lexer.clone();
        let name = self.lexer.name(b'@')?;
        let id = look_up(&self.globals, '@', name)?;
        self.lexer.expect(b'=')?;
        let (linkage, visibility, dll_storage) = self.linkage();
        let mut thread_local = self.lexer.eat_one_of(&["thread_local"]);
        if self.lexer.eat(b'(') {
            thread_local += self
                .lexer
                .eat_one_of(&["localdynamic", "initialexec", "localexec"]);
            self.lexer.expect(b')')?;
        }
        let global = &mut self.module[id];
        global.linkage = linkage.unwrap_or(Linkage::EXTERNAL);
        (global.visibility, global.dll_storage, global.thread_local) =
            (visibility, dll_storage, thread_local);
        global.unnamed_addr = self.lexer.eat_word("unnamed_addr");
        if self.lexer.eat_word("alias") {
            let (ty, aliasee) = self.aliasee()?;
            self.module[id].kind = GlobalKind::Alias(aliasee);
            return self.settle(
                at_name,
                self.pointee(ty)?,
                self.module[ty].address_space().unwrap_or(0),
            );
        }
        let address_space = if self.lexer.eat_word("addrspace") {
            self.lexer.argument()?
        } else {
            0
        };
        let externally_initialized = self.lexer.eat_word("externally_initialized");
        let is_constant = self.lexer.eat_word("constant");
        if !is_constant {
            self.lexer.expect_word("global")?;
        }
        let ty = self.ty()?;
        self.settle(at_name, ty, address_space)?;
        let is_declaration = matches!(linkage, Some(Linkage::EXTERNAL | Linkage::EXTERN_WEAK));
        let initializer = (!is_declaration)
            .then(|| self.value(ty, OUTSIDE))
            .transpose()?;
        self.module[id].kind = GlobalKind::Variable(Variable {
            is_constant,
            initializer,
            externally_initialized,
        });
        while self.lexer.eat(b',') {
            if !self.placement(id, name)? {
                return Err(self.lexer.wanted("a section, comdat or alignment"));
            }
        }
        Ok(())
    }

    /// An expression is printed without its type.
    fn aliasee(&mut self) -> Result<(TypeId, Value)> {
        if !["bitcast", "getelementptr", "addrspacecast", "inttoptr"].contains(&self.lexer.word()) {
            return self.typed_value(OUTSIDE);
        }
        let mut operands = Vec::new();
        let (op, ty) = self.expression(Within::Constants(1), &mut operands)?;
        let operands = self.module.add_list(operands);
        Ok((
            ty,
            self.module
                .add_constant(ty, ConstantKind::Expression { op, operands }),
        ))
    }

    /// Reads a section, comdat or alignment, if one is next.
    fn placement(&mut self, id: GlobalId, mut name: &'a [u8]) -> Result<bool> {
        if self.lexer.eat_word("section") {
            let section = self.module.add_text(self.lexer.string()?);
            self.module[id].section = Some(self.module.sections.len());
            self.module.sections.push(section);
        } else if self.lexer.eat_word("comdat") {
            if self.lexer.eat(b'(') {
                name = self.lexer.name(b'$')?;
                self.lexer.expect(b')')?;
            }
            self.module[id].comdat = Some(look_up(&self.comdats, '$', name)?);
        } else if self.lexer.eat_word("align") {
            self.module[id].alignment = self.alignment()?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn alignment(&mut self) -> Result<Alignment> {
        let power = |word: &str| word.parse::<u32>().ok().filter(|it| it.is_power_of_two());
        Ok(Alignment(
            self.lexer.known("a power of two", power)?.ilog2() as u8 + 1,
        ))
    }

    pub(super) fn alignment_option(&mut self) -> Result<Alignment> {
        if self.lexer.eat_option("align") {
            self.alignment()
        } else {
            Ok(Alignment::default())
        }
    }

    pub(super) fn comdat(&mut self) -> Result<()> {
        let spelled = self.lexer.name(b'$')?;
        self.lexer.expect(b'=')?;
        self.lexer.expect_word("comdat")?;
        let selection =
            self.lexer
                .eat_one_of(&["any", "exactmatch", "largest", "noduplicates", "samesize"]);
        let name = self.text_of(spelled);
        self.module.comdats.push(Comdat {
            name,
            selection: selection.max(1),
        });
        define(
            &mut self.comdats,
            '$',
            spelled,
            self.module.comdats.len() - 1,
        )
    }

    pub(super) fn calling_convention(&mut self) -> u16 {
        let known = self.lexer.eat_known(|word| match word {
            "fastcc" => Some(8),
            "coldcc" => Some(9),
            _ => word.strip_prefix("cc")?.parse().ok(),
        });
        known.unwrap_or(0)
    }

    pub(super) fn function(&mut self) -> Result<()> {
        let is_definition = self.lexer.advance() == Token::Word(b"define");
        let (linkage, visibility, dll_storage) = self.linkage();
        let calling_convention = self.calling_convention().into();
        let mut groups = Vec::new();
        self.attributes(AttributeSlot::RESULT, &mut groups)?;
        let result = self.ty()?;
        let at_name = self.lexer.clone();
        let name = self.lexer.name(b'@')?;
        let id = look_up(&self.globals, '@', name)?;
        self.lexer.expect(b'(')?;
        let mut arguments = Vec::new();
        let parameters = self.list(b')', |it| {
            if it.lexer.eat_word("...") {
                return Ok(None);
            }
            let ty = it.ty()?;
            it.attributes(AttributeSlot::parameter(arguments.len()), &mut groups)?;
            let is_named = matches!(it.lexer.token, Token::Named(b'%', _));
            arguments.push((ty, is_named.then(|| it.lexer.name(b'%')).transpose()?));
            Ok(Some(ty))
        })?;
        let ty = self.function_type(result, &parameters);
        self.settle(at_name, ty, 0)?;
        let global = &mut self.module[id];
        global.linkage = linkage.unwrap_or(Linkage::EXTERNAL);
        (global.visibility, global.dll_storage) = (visibility, dll_storage);
        global.unnamed_addr = self.lexer.eat_word("unnamed_addr");
        let attributes = self.attribute_list(groups)?;
        while self.placement(id, name)? {}
        let mut function = Function {
            calling_convention,
            attributes,
            is_definition,
            ..Function::default()
        };
        if is_definition {
            let mut attachments = Vec::new();
            while let Token::Named(b'!', _) = self.lexer.token {
                attachments.push(self.attachment()?);
            }
            let mut body = self.body(&arguments)?;
            body.attachments = self.module.add_list(attachments);
            function.body = Some(Box::new(body));
        }
        self.module[id].kind = GlobalKind::Function(function);
        Ok(())
    }

    /// `attributes #N = { ... }`.
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.lexer.advance();
        let name = self.lexer.name(b'#')?;
        self.lexer.expect(b'=')?;
        self.lexer.expect(b'{')?;
        let mut groups = Vec::new();
        self.attributes(AttributeSlot::FUNCTION, &mut groups)?;
        match groups.pop() {
            Some(group) => define(&mut self.groups, '#', name, group)?,
            None => return Err(self.lexer.wanted("an attribute")),
        }
        self.lexer.expect(b'}')
    }

    /// Reads any attributes into a new group, and appends its index.
    pub(super) fn attributes(
        &mut self,
        slot: AttributeSlot,
        groups: &mut Vec<usize>,
    ) -> Result<()> {
        let mut attributes = Vec::new();
        loop {
            if let Token::Quoted(_) = self.lexer.token {
                let key = self.module.add_text(self.lexer.string()?);
                let value = self
                    .lexer
                    .eat(b'=')
                    .then(|| self.lexer.string())
                    .transpose()?;
                attributes.push(Attribute::String(
                    key,
                    value.map(|it| self.module.add_text(it)),
                ));
            } else if self.lexer.word().starts_with(char::is_alphabetic)
                && let Some(kind) = self.lexer.eat_known(AttributeKind::from_name)
            {
                attributes.push(if self.lexer.token == Token::Mark(b'(') {
                    Attribute::Integer(kind, self.lexer.argument()?)
                } else if self.lexer.eat(b'=') || kind == AttributeKind::ALIGN {
                    Attribute::Integer(kind, self.lexer.number()?)
                } else {
                    Attribute::Flag(kind)
                });
            } else {
                break;
            }
        }
        if !attributes.is_empty() {
            let index = self.module.attribute_groups.len();
            self.module.attribute_groups.push(AttributeGroup {
                number: index as u64 + 1,
                slot,
                attributes,
            });
            groups.push(index);
        }
        Ok(())
    }

    /// The list of these groups and of the `#N` that may be next.
    pub(super) fn attribute_list(
        &mut self,
        mut groups: Vec<usize>,
    ) -> Result<Option<AttributesId>> {
        if let Token::Named(b'#', name) = self.lexer.token {
            groups.push(look_up(&self.groups, '#', name)?);
            self.lexer.advance();
        }
        if groups.is_empty() {
            return Ok(None);
        }
        let lists = &mut self.module.attribute_lists;
        Ok(Some(
            *self
                .attribute_lists
                .entry(groups)
                .or_insert_with_key(|groups| {
                    lists.push(groups.clone());
                    AttributesId::new(lists.len() - 1)
                }),
        ))
    }
}
