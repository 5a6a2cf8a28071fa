//! Metadata, and the source locations in it.

use super::lexer::{Name, Token, slot, unescape};
use super::{Parser, locals::Site, names::Forward, text_of};
use crate::ir::*;
use dxil_base::{Result, error, limits::METADATA_NESTING};
use rustc_hash::FxHashMap;

/// Each string, constant, kind and location is added to the module once.
#[derive(Default)]
pub(super) struct Tables<'a> {
    nodes: Forward<'a, MetadataId>,
    /// By spelling.
    strings: FxHashMap<&'a [u8], MetadataId>,
    constants: FxHashMap<Value, MetadataId>,
    kinds: FxHashMap<&'a [u8], usize>,
    location_ids: FxHashMap<MetadataId, LocationId>,
    /// By location, its node, and where the text first attaches that.
    locations: Vec<(MetadataId, usize)>,
}

const EMPTY_NODE: Metadata = Metadata::Node {
    distinct: false,
    operands: List::EMPTY,
};

impl<'a> Parser<'a> {
    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let name = self.lexer.name(b'!')?;
        self.lexer.expect(b'=')?;
        if slot(name.spelled).is_none() {
            return self.named_metadata(name);
        }
        let id = (self.metadata.nodes).define(name, || self.module.add_metadata(EMPTY_NODE))?;
        let distinct = self.lexer.eat_word("distinct");
        self.module[id] = self.node_contents(distinct, 0)?;
        Ok(())
    }

    fn named_metadata(&mut self, name: Name) -> Result<()> {
        self.open_tuple()?;
        let nodes = self.list(b'}', |parser| parser.node(0).map(Some))?;
        let named = NamedMetadata {
            name: text_of(&mut self.module, name),
            operands: self.module.add_list(nodes),
        };
        self.module.named_metadata.push(named);
        Ok(())
    }

    fn open_tuple(&mut self) -> Result<()> {
        if self.lexer.token != Token::Named(b'!', b"") {
            return Err(self.lexer.wanted("`!{`"));
        }
        self.lexer.advance();
        self.lexer.expect(b'{')
    }

    /// `!{...}` or `!DIFile(...)`, inside `depth` others.
    fn node_contents(&mut self, distinct: bool, depth: usize) -> Result<Metadata> {
        METADATA_NESTING.check(depth)?;
        if let Token::Named(b'!', [b'A'..=b'Z', ..]) = self.lexer.token {
            return self.debug_node(distinct, depth + 1);
        }
        self.open_tuple()?;
        let operands = self.list(b'}', |parser| parser.metadata_or_null(depth + 1))?;
        let operands = self.module.add_list(operands);
        Ok(Metadata::Node { distinct, operands })
    }

    /// A node, by its number or spelled out.
    pub(super) fn node(&mut self, depth: usize) -> Result<MetadataId> {
        match self.lexer.token {
            Token::Named(b'!', [b'0'..=b'9', ..]) => {
                let name = self.lexer.name(b'!')?;
                Ok((self.metadata.nodes).mention(name, || self.module.add_metadata(EMPTY_NODE)))
            }
            Token::Named(b'!', [] | [b'A'..=b'Z', ..]) => {
                let contents = self.node_contents(false, depth)?;
                Ok(self.module.add_metadata(contents))
            }
            _ => Err(self.lexer.wanted("a node, such as `!7`")),
        }
    }

    pub(super) fn metadata_or_null(&mut self, depth: usize) -> Result<Option<MetadataId>> {
        if self.lexer.eat_word("null") {
            return Ok(None);
        }
        Ok(Some(match self.lexer.token {
            Token::Named(b'!', spelled @ [b'"', ..]) => self.metadata_string(spelled),
            Token::Named(b'!', _) => self.node(depth)?,
            _ => {
                let ty = self.ty()?;
                self.wrapped_constant(ty)?
            }
        }))
    }

    /// Takes the token, which is this string.
    pub(super) fn metadata_string(&mut self, spelled: &'a [u8]) -> MetadataId {
        self.lexer.advance();
        *self.metadata.strings.entry(spelled).or_insert_with(|| {
            let text = self.module.add_text(unescape(spelled));
            self.module.add_metadata(Metadata::String(text))
        })
    }

    fn wrapped_constant(&mut self, ty: TypeId) -> Result<MetadataId> {
        let value = self.constant(ty, 0)?;
        let known = self.metadata.constants.entry(value);
        Ok(*known.or_insert_with(|| self.module.add_metadata(Metadata::Value(value))))
    }

    /// What follows `metadata` among a call's arguments. Only there can it wrap a local value.
    pub(super) fn metadata_argument(&mut self) -> Result<MetadataId> {
        match self.lexer.token {
            Token::Named(b'!', spelled @ [b'"', ..]) => return Ok(self.metadata_string(spelled)),
            Token::Named(b'!', _) => return self.node(0),
            _ => {}
        }
        let ty = self.stored_type(0)?;
        let Some(name) = self.lexer.eat_name(b'%') else {
            return self.wrapped_constant(ty);
        };
        let id = self.module.add_metadata(EMPTY_NODE);
        self.module[id] = Metadata::Value(self.local(name, ty, Site::Wrapper(id))?);
        Ok(id)
    }

    /// `!kind !N`.
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let name = self.attachment_kind()?;
        let kind = *self.metadata.kinds.entry(name.spelled).or_insert_with(|| {
            let kind = MetadataKind {
                number: self.module.metadata_kinds.len() as u32,
                name: text_of(&mut self.module, name),
            };
            self.module.metadata_kinds.push(kind);
            kind.number as usize
        });
        Ok(Attachment::new(kind, self.node(0)?))
    }

    fn attachment_kind(&mut self) -> Result<Name<'a>> {
        match self.lexer.token {
            Token::Named(b'!', [first, ..]) if !first.is_ascii_digit() => self.lexer.name(b'!'),
            _ => Err(self.lexer.wanted("an attachment, such as `!dbg !7`")),
        }
    }

    /// Reads the attachments that end an instruction.
    pub(super) fn attach(&mut self, instruction: &mut Instruction) -> Result<()> {
        let mut attachments = Vec::new();
        while self.lexer.eat(b',') {
            if self.lexer.token != Token::Named(b'!', b"dbg") {
                attachments.push(self.attachment()?);
                continue;
            }
            self.lexer.advance();
            let (start, node) = (self.lexer.start, self.node(0)?);
            let Tables {
                location_ids,
                locations,
                ..
            } = &mut self.metadata;
            instruction.location = Some(*location_ids.entry(node).or_insert_with(|| {
                locations.push((node, start));
                LocationId::new(locations.len() - 1)
            }));
        }
        instruction.attachments = self.module.add_list(attachments);
        Ok(())
    }

    /// Fills in the instructions' locations, once every node is defined.
    pub(super) fn finish_metadata(&mut self) -> Result<()> {
        self.metadata.nodes.check_defined()?;
        for &(node, start) in &self.metadata.locations {
            let location = self.module.debug_node(node);
            let location = location.filter(|found| found.kind == DebugKind::DILocation);
            let location =
                location.ok_or_else(|| error!("expected a `!DILocation`").at_byte(start))?;
            self.module.locations.push(Location {
                line: location.number("line").unwrap_or(0) as u32,
                column: location.number("column").unwrap_or(0) as u32,
                scope: location.reference("scope"),
                inlined_at: location.reference("inlinedAt"),
            });
        }
        Ok(())
    }
}
