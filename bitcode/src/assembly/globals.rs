//! Variables, aliases and functions.

use super::lexer::{Name, Token};
use super::{Parser, operations::Within, text_of};
use crate::ir::*;
use dxil_base::Result;

/// The types with which globals are named. A global can be named before its definition, so they
/// are checked at the end, where the fault can be placed at the mention.
#[derive(Default)]
pub(super) struct Mentions<'a> {
    /// By global.
    last_types: Vec<Option<TypeId>>,
    /// Each that has another type than the one before, in the order of the text.
    to_check: Vec<(Name<'a>, GlobalId, TypeId)>,
    /// By global, the name in the line that defines it.
    definitions: Vec<Name<'a>>,
}

impl Mentions<'_> {
    #[inline]
    pub(super) fn last_type(&self, global: GlobalId) -> Option<TypeId> {
        self.last_types[global.index()]
    }
}

impl<'a> Parser<'a> {
    /// Gives an id to the global whose name is next. Its definition gives it the rest.
    pub(super) fn declare_global(&mut self) -> Result<()> {
        let (name, void) = (self.lexer.name(b'@')?, self.module.common.void);
        let text = text_of(&mut self.module, name);
        let kind = GlobalKind::Variable(Variable::default());
        let id = self.module.add_global(text, void, void, kind);
        self.mentions.last_types.push(None);
        self.mentions.definitions.push(name);
        self.globals.define(name, id)
    }

    /// The global that an operand of type `ty` names.
    #[inline]
    pub(super) fn global(&mut self, name: Name<'a>, ty: TypeId) -> Result<GlobalId> {
        let id = self.globals.look_up(name)?;
        if self.mentions.last_types[id.index()].replace(ty) != Some(ty) {
            self.mentions.to_check.push((name, id, ty));
        }
        Ok(id)
    }

    pub(super) fn check_mentions(&self) -> Result<()> {
        // What looked like a definition may have been the middle of another.
        for (global, name) in self.module.globals.iter().zip(&self.mentions.definitions) {
            if global.ty == self.module.common.void {
                return Err(name.fault("is never defined"));
            }
        }
        for &(name, id, expected) in &self.mentions.to_check {
            let found = self.module[id].ty;
            if found != expected {
                // A call spells out the type of the function, and not that of its address.
                let spelled = |ty: TypeId| match self.module[ty].pointee() {
                    Some(pointee) if self.module[pointee].result().is_some() => pointee,
                    _ => ty,
                };
                return Err(self.wrong_type_of(name, spelled(found), spelled(expected)));
            }
        }
        Ok(())
    }

    fn set_type(&mut self, id: GlobalId, value_type: TypeId, address_space: u32) {
        self.module[id].ty = self.module.pointer_to(value_type, address_space);
        self.module[id].value_type = value_type;
    }

    /// The linkage if one is stated, the visibility and the DLL storage.
    fn linkage(&mut self) -> (Option<Linkage>, u32, u32) {
        (
            self.lexer.eat_known(Linkage::from_name),
            self.lexer.eat_one_of(&["hidden", "protected"]),
            self.lexer.eat_one_of(&["dllimport", "dllexport"]),
        )
    }

    fn thread_local(&mut self) -> Result<u32> {
        let mut mode = self.lexer.eat_one_of(&["thread_local"]);
        if mode > 0 && self.lexer.eat(b'(') {
            mode += (self.lexer).eat_one_of(&["localdynamic", "initialexec", "localexec"]);
            self.lexer.expect(b')')?;
        }
        Ok(mode)
    }

    pub(super) fn variable(&mut self) -> Result<()> {
        let name = self.lexer.name(b'@')?;
        self.lexer.expect(b'=')?;
        let id = self.globals.look_up(name)?;
        let (linkage, visibility, dll_storage) = self.linkage();
        self.module[id].thread_local = self.thread_local()?;
        let global = &mut self.module[id];
        global.linkage = linkage.unwrap_or(Linkage::EXTERNAL);
        (global.visibility, global.dll_storage) = (visibility, dll_storage);
        global.unnamed_addr = self.lexer.eat_word("unnamed_addr");
        if self.lexer.eat_word("alias") {
            return self.alias(id);
        }
        let has_space = self.lexer.eat_word("addrspace");
        let address_space = has_space.then(|| self.lexer.argument()).transpose()?;
        let externally_initialized = self.lexer.eat_word("externally_initialized");
        let is_constant = self.lexer.eat_word("constant");
        if !is_constant && !self.lexer.eat_word("global") {
            return Err(self.lexer.wanted("`global` or `constant`"));
        }
        let ty = self.stored_type(0)?;
        self.set_type(id, ty, address_space.unwrap_or(0));
        let is_defined = !matches!(linkage, Some(Linkage::EXTERNAL | Linkage::EXTERN_WEAK));
        self.module[id].kind = GlobalKind::Variable(Variable {
            is_constant,
            initializer: is_defined.then(|| self.constant(ty, 0)).transpose()?,
            externally_initialized,
        });
        while self.lexer.eat(b',') {
            if !self.placement(id, name)? {
                return Err(self.lexer.wanted("`section`, `comdat` or `align`"));
            }
        }
        Ok(())
    }

    fn alias(&mut self, id: GlobalId) -> Result<()> {
        let (start, mut operands) = (self.lexer.start, Vec::new());
        // An expression is printed without its type.
        let (ty, aliasee) = match self.expression(Within::Constants(1), &mut operands)? {
            Some((op, ty)) => {
                let operands = self.module.add_list(operands);
                let kind = ConstantKind::Expression { op, operands };
                (ty, self.module.add_constant(ty, kind))
            }
            None => {
                let ty = self.ty()?;
                (ty, self.constant(ty, 0)?)
            }
        };
        let Type::Pointer {
            pointee,
            address_space,
        } = self.module[ty]
        else {
            return Err(self.wrong_type("a pointer", ty, start));
        };
        self.set_type(id, pointee, address_space);
        self.module[id].kind = GlobalKind::Alias(aliasee);
        Ok(())
    }

    /// Reads a section, comdat or alignment, if one is next.
    fn placement(&mut self, id: GlobalId, own_name: Name<'a>) -> Result<bool> {
        if self.lexer.eat_word("section") {
            let section = self.module.add_text(self.lexer.string()?);
            self.module[id].section = Some(self.module.sections.len());
            self.module.sections.push(section);
        } else if self.lexer.eat_word("comdat") {
            let mut name = Name {
                sigil: b'$',
                ..own_name
            };
            if self.lexer.eat(b'(') {
                name = self.lexer.name(b'$')?;
                self.lexer.expect(b')')?;
            }
            let comdat = (self.comdats).mention(name, || add_comdat(&mut self.module, name));
            self.module[id].comdat = Some(comdat);
        } else if self.lexer.eat_word("align") {
            self.module[id].alignment = self.alignment()?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub(super) fn comdat(&mut self) -> Result<()> {
        let name = self.lexer.name(b'$')?;
        self.lexer.expect(b'=')?;
        self.lexer.expect_word("comdat")?;
        let index = (self.comdats).define(name, || add_comdat(&mut self.module, name))?;
        let kinds = ["any", "exactmatch", "largest", "noduplicates", "samesize"];
        match self.lexer.eat_one_of(&kinds) {
            0 => return Err(self.lexer.wanted("a kind of comdat, such as `any`")),
            selection => self.module.comdats[index].selection = selection,
        }
        Ok(())
    }

    pub(super) fn function(&mut self) -> Result<()> {
        let is_definition = self.lexer.word() == b"define";
        self.lexer.advance();
        let (linkage, visibility, dll_storage) = self.linkage();
        let calling_convention = self.calling_convention().into();
        let mut groups = Vec::new();
        self.value_attributes(AttributeSlot::RESULT, &mut groups)?;
        let result = self.ty()?;
        let name = self.lexer.name(b'@')?;
        let id = self.globals.look_up(name)?;
        self.lexer.expect(b'(')?;
        let mut arguments = Vec::new();
        let (parameters, variadic) = self.parameters(|parser| {
            let ty = parser.ty()?;
            parser.value_attributes(AttributeSlot::parameter(arguments.len()), &mut groups)?;
            arguments.push((ty, parser.lexer.eat_name(b'%')));
            Ok(ty)
        })?;
        let ty = self.function_type(result, parameters, variadic);
        self.set_type(id, ty, 0);
        let global = &mut self.module[id];
        global.linkage = linkage.unwrap_or(Linkage::EXTERNAL);
        (global.visibility, global.dll_storage) = (visibility, dll_storage);
        global.unnamed_addr = self.lexer.eat_word("unnamed_addr");
        let mut function = Function {
            calling_convention,
            attributes: self.attribute_list(groups)?,
            is_definition,
            ..Function::default()
        };
        while self.placement(id, name)? {}
        if is_definition {
            let mut attachments = Vec::new();
            while let Token::Named(b'!', _) = self.lexer.token {
                attachments.push(self.attachment()?);
            }
            let mut body = self.body(id, &arguments)?;
            body.attachments = self.module.add_list(attachments);
            function.body = Some(Box::new(body));
        }
        self.module[id].kind = GlobalKind::Function(function);
        Ok(())
    }
}

fn add_comdat(module: &mut Module, name: Name) -> usize {
    let name = text_of(module, name);
    module.comdats.push(Comdat { name, selection: 1 });
    module.comdats.len() - 1
}
