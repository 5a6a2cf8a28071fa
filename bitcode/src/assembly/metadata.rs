//! Metadata, and the source locations in it.

use super::{
    Parser,
    constants::Within,
    define,
    lexer::{Token, slot, unescape},
    look_up,
};
use crate::ir::*;
use dxil_base::{Result, bail, limits::METADATA_NESTING};

impl<'a> Parser<'a> {
    pub(super) fn declare_node(&mut self, name: &'a [u8]) -> Result<()> {
        if slot(name).is_none() {
            return Ok(());
        }
        let id = self.module.add_metadata(Metadata::Node {
            distinct: false,
            operands: List::EMPTY,
        });
        define(&mut self.nodes, '!', name, id)
    }

    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let name = self.lexer.name(b'!')?;
        self.lexer.expect(b'=')?;
        let distinct = self.lexer.eat_word("distinct");
        let kind = self.lexer.name(b'!')?;
        if slot(name).is_none() {
            self.lexer.expect(b'{')?;
            let nodes = self.list(b'}', |it| it.node().map(Some))?;
            let named = NamedMetadata {
                name: self.text_of(name),
                operands: self.module.add_list(nodes),
            };
            self.module.named_metadata.push(named);
            return Ok(());
        }
        let id = look_up(&self.nodes, '!', name)?;
        self.module[id] = if kind.is_empty() {
            self.tuple(distinct, 0)?
        } else {
            self.debug_node(kind, distinct)?
        };
        Ok(())
    }

    /// `{...}`, whose operands may be nodes that are spelled out in place.
    fn tuple(&mut self, distinct: bool, depth: usize) -> Result<Metadata> {
        METADATA_NESTING.check(depth)?;
        self.lexer.expect(b'{')?;
        let operands = self.list(b'}', |it| {
            if it.lexer.token != Token::Named(b'!', b"") {
                return it.metadata_or_null();
            }
            it.lexer.advance();
            let inner = it.tuple(false, depth + 1)?;
            Ok(Some(it.module.add_metadata(inner)))
        })?;
        Ok(Metadata::Node {
            distinct,
            operands: self.module.add_list(operands),
        })
    }

    fn node(&mut self) -> Result<MetadataId> {
        look_up(&self.nodes, '!', self.lexer.name(b'!')?)
    }

    fn metadata_or_null(&mut self) -> Result<Option<MetadataId>> {
        (!self.lexer.eat_word("null"))
            .then(|| self.metadata())
            .transpose()
    }

    /// A node's number, a string or a constant.
    pub(super) fn metadata(&mut self) -> Result<MetadataId> {
        let metadata = match self.lexer.token {
            Token::Named(b'!', text @ [b'"', ..]) | Token::Quoted(text) => {
                self.lexer.advance();
                Metadata::String(self.module.add_text(unescape(text)))
            }
            Token::Named(b'!', _) => return self.node(),
            _ => Metadata::Value(self.typed_value(Within::Constants(0))?.1),
        };
        Ok(self.module.add_metadata(metadata))
    }

    fn debug_node(&mut self, name: &[u8], distinct: bool) -> Result<Metadata> {
        let mut kinds = (0..64).filter_map(DebugKind::from_code);
        let Some(kind) = kinds.find(|kind| kind.name().as_bytes() == name) else {
            bail!(
                "no kind of node is called {}",
                dxil_base::text::printable(name)
            );
        };
        let empty = |(_, how): &(&str, FieldKind)| match how {
            FieldKind::Number | FieldKind::Signed => DebugField::Number(0),
            _ => DebugField::Reference(None),
        };
        let mut fields: Vec<_> = kind.fields().iter().map(empty).collect();
        self.lexer.expect(b'(')?;
        self.list(b')', |it| {
            let label = it.lexer.word();
            it.lexer.advance();
            let index = kind.fields().iter().position(|field| field.0 == label);
            match index
                .filter(|_| it.lexer.eat(b':'))
                .map(|index| &mut fields[index])
            {
                Some(DebugField::Reference(reference)) => *reference = it.metadata_or_null()?,
                Some(DebugField::Number(number)) => {
                    *number = it.lexer.word().parse::<i128>().unwrap_or(0) as u64;
                    it.lexer.advance();
                    while it.lexer.eat(b'|') {
                        it.lexer.advance();
                    }
                }
                None => {}
            }
            Ok(())
        })?;
        Ok(Metadata::Debug {
            kind,
            distinct,
            fields: self.module.add_list(fields),
        })
    }

    /// `!kind !N`.
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let spelled = self.lexer.name(b'!')?;
        let next = self.kinds.len();
        let kind = *self.kinds.entry(spelled).or_insert(next);
        if kind == next {
            let name = self.text_of(spelled);
            self.module.metadata_kinds.push(MetadataKind {
                number: next as u32,
                name,
            });
        }
        Ok(Attachment {
            kind,
            node: self.node()?,
        })
    }

    pub(super) fn location(&mut self, node: MetadataId) -> LocationId {
        let next = LocationId::new(self.locations.len());
        *self.locations.entry(node).or_insert(next)
    }

    pub(super) fn fill_locations(&mut self) -> Result<()> {
        let mut nodes: Vec<_> = self
            .locations
            .iter()
            .map(|(node, id)| (*id, *node))
            .collect();
        nodes.sort_unstable();
        for (_, node) in nodes {
            let Some(node) = self.module.debug_node(node) else {
                bail!("a !dbg attachment is not a location");
            };
            self.module.locations.push(Location {
                line: node.number("line").unwrap_or(0) as u32,
                column: node.number("column").unwrap_or(0) as u32,
                scope: node.reference("scope"),
                inlined_at: node.reference("inlinedAt"),
            });
        }
        Ok(())
    }
}
