//! Attributes of functions, parameters and calls.

use super::{Parser, lexer::Token, names::Names};
use crate::ir::*;
use dxil_base::Result;
use rustc_hash::FxHashMap;

/// Each group and each list is added to the module once.
#[derive(Default)]
pub(super) struct Tables<'a> {
    /// What each `#N` stands for: an index into the module's groups, unless it is empty.
    numbered: Names<'a, Option<usize>>,
    groups: FxHashMap<(AttributeSlot, Vec<Attribute>), usize>,
    lists: FxHashMap<Vec<usize>, AttributesId>,
}

/// Where attributes stand, which decides how a number follows `align`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// `align 4`.
    Value,
    /// `align 4` is the function's own alignment, and no attribute.
    Function,
    /// `align=4`.
    Definition,
}

impl Parser<'_> {
    /// `attributes #N = { ... }`.
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.lexer.advance();
        let name = self.lexer.name(b'#')?;
        self.lexer.expect(b'=')?;
        self.lexer.expect(b'{')?;
        let attributes = self.attributes(Place::Definition)?;
        if !self.lexer.eat(b'}') {
            return Err(self.lexer.wanted("an attribute or `}`"));
        }
        let group = self.group(AttributeSlot::FUNCTION, attributes);
        self.attributes.numbered.define(name, group)
    }

    /// Passes a definition that has been read ahead.
    pub(super) fn skip_attribute_group(&mut self) -> Result<()> {
        while !self.lexer.is(b'}') && self.lexer.token != Token::End {
            self.lexer.advance();
        }
        self.lexer.expect(b'}')
    }

    fn attributes(&mut self, place: Place) -> Result<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while let Some(attribute) = self.attribute(place)? {
            attributes.push(attribute);
        }
        Ok(attributes)
    }

    fn attribute(&mut self, place: Place) -> Result<Option<Attribute>> {
        if self.lexer.is_label() {
            return Ok(None);
        }
        if let Token::Quoted(_) = self.lexer.token {
            let key = self.attribute_text()?;
            let value = self.lexer.eat(b'=').then(|| self.attribute_text());
            return Ok(Some(Attribute::String(key, value.transpose()?)));
        }
        let is_attribute = |kind: &_| place != Place::Function || *kind != AttributeKind::ALIGN;
        let named = |word: &str| AttributeKind::from_name(word).filter(is_attribute);
        let Some(kind) = self.lexer.eat_known(named) else {
            return Ok(None);
        };
        Ok(Some(if self.lexer.is(b'(') {
            Attribute::Integer(kind, self.lexer.argument()?)
        } else if self.lexer.eat(b'=') || kind == AttributeKind::ALIGN {
            Attribute::Integer(kind, self.lexer.number()?)
        } else {
            Attribute::Flag(kind)
        }))
    }

    fn attribute_text(&mut self) -> Result<Text> {
        let (start, text) = (self.lexer.start, self.lexer.string()?);
        if text.contains(&0) {
            return Err(dxil_base::error!("an attribute cannot hold a zero byte").at_byte(start));
        }
        Ok(self.module.add_text(text))
    }

    /// Whether the token can be an attribute. Those of most operands plainly cannot.
    #[inline]
    fn may_be_attribute(&self) -> bool {
        match self.lexer.token {
            Token::Word(b"undef" | b"float" | b"void" | [b'i', b'0'..=b'9', ..]) => false,
            Token::Word(word) => word[0].is_ascii_lowercase(),
            token => matches!(token, Token::Quoted(_)),
        }
    }

    /// The index of a group, unless it is empty.
    fn group(&mut self, slot: AttributeSlot, attributes: Vec<Attribute>) -> Option<usize> {
        attributes.first()?;
        let groups = &mut self.module.attribute_groups;
        let known = self.attributes.groups.entry((slot, attributes));
        Some(*known.or_insert_with_key(|(_, attributes)| {
            groups.push(AttributeGroup {
                number: groups.len() as u64 + 1,
                slot,
                attributes: attributes.clone(),
            });
            groups.len() - 1
        }))
    }

    /// Reads the attributes of a parameter or result, and appends their group if there are any.
    #[inline]
    pub(super) fn value_attributes(
        &mut self,
        slot: AttributeSlot,
        groups: &mut Vec<usize>,
    ) -> Result<()> {
        if self.may_be_attribute() {
            let attributes = self.attributes(Place::Value)?;
            groups.extend(self.group(slot, attributes));
        }
        Ok(())
    }

    /// Reads a function's or call's own attributes, as one `#N` or spelled out, and gives the list
    /// of those and of `groups`.
    pub(super) fn attribute_list(
        &mut self,
        mut groups: Vec<usize>,
    ) -> Result<Option<AttributesId>> {
        if let Some(name) = self.lexer.eat_name(b'#') {
            groups.extend(self.attributes.numbered.look_up(name)?);
        } else if self.may_be_attribute() && !self.lexer.starts_line() {
            let attributes = self.attributes(Place::Function)?;
            groups.extend(self.group(AttributeSlot::FUNCTION, attributes));
        }
        if groups.is_empty() {
            return Ok(None);
        }
        let lists = &mut self.module.attribute_lists;
        let known = self.attributes.lists.entry(groups);
        Ok(Some(*known.or_insert_with_key(|groups| {
            lists.push(groups.clone());
            AttributesId::new(lists.len() - 1)
        })))
    }
}
