//! Nodes of debug information.

use super::{Parser, lexer::Token};
use crate::ir::*;
use crate::text::debug::{Spelling, spelling};
use crate::text::dwarf::{self, Codes};
use dxil_base::{Result, error};

impl Parser<'_> {
    /// `!DIFile(...)` or the like, whose operands are inside `depth` nodes.
    pub(super) fn debug_node(&mut self, distinct: bool, depth: usize) -> Result<Metadata> {
        let name = self.lexer.name(b'!')?;
        let kind = DebugKind::from_name(name.spelled);
        let kind = kind.ok_or_else(|| name.fault("is no kind of node in LLVM 3.7"))?;
        self.lexer.expect(b'(')?;
        let fields = match kind {
            DebugKind::DIExpression => self.list(b')', Self::expression_word)?,
            _ => self.fields(kind, depth)?,
        };
        for (&(field, how), value) in kind.fields().iter().zip(&fields) {
            if how == FieldKind::Required && *value == DebugField::Reference(None) {
                return Err(name.fault(format_args!("needs a `{field}`")));
            }
        }
        Ok(Metadata::Debug {
            kind,
            distinct,
            fields: self.module.add_list(fields),
        })
    }

    fn expression_word(&mut self) -> Result<DebugField> {
        let meaning = |word: &str| {
            let named = dwarf::OPERATIONS.code(word).map(u64::from);
            named.or_else(|| word.parse().ok())
        };
        let word = self.lexer.known("a number or a `DW_OP_` name", meaning)?;
        Ok(DebugField::Number(word))
    }

    /// `name: value`, in any order.
    fn fields(&mut self, kind: DebugKind, depth: usize) -> Result<Vec<DebugField>> {
        let declared = kind.fields();
        let mut fields: Vec<_> = declared.iter().map(|&field| omitted(kind, field)).collect();
        let mut given = 0u32;
        self.each(b')', |parser| {
            if kind.rest().is_some() && parser.lexer.eat_word("operands") {
                parser.lexer.expect(b':')?;
                parser.lexer.expect(b'{')?;
                let rest = parser.list(b'}', |parser| parser.metadata_or_null(depth))?;
                fields.extend(rest.into_iter().map(DebugField::Reference));
                return Ok(());
            }
            let (start, word) = (parser.lexer.start, parser.lexer.word());
            let Some(index) = declared.iter().position(|field| field.0.as_bytes() == word) else {
                return Err(parser
                    .lexer
                    .wanted(format_args!("a field of `!{}`", kind.name())));
            };
            if given & 1 << index != 0 {
                return Err(error!("`{}` is given twice", declared[index].0).at_byte(start));
            }
            given |= 1 << index;
            parser.lexer.advance();
            parser.lexer.expect(b':')?;
            fields[index] = parser.field(kind, declared[index], depth)?;
            Ok(())
        })?;
        Ok(fields)
    }

    fn field(
        &mut self,
        kind: DebugKind,
        (name, how): (&str, FieldKind),
        depth: usize,
    ) -> Result<DebugField> {
        let reference = match (spelling(kind, name), self.lexer.token) {
            (spelling, _) if matches!(how, FieldKind::Number | FieldKind::Signed) => {
                return self.debug_number(spelling).map(DebugField::Number);
            }
            // LLVM holds an empty string as none.
            (Spelling::String, Token::Quoted(b"\"\"")) => {
                self.lexer.advance();
                None
            }
            (Spelling::String, Token::Quoted(spelled)) => Some(self.metadata_string(spelled)),
            (Spelling::String, _) => return Err(self.lexer.wanted("a string")),
            (_, Token::Word(b"null")) => self.metadata_or_null(depth)?,
            _ if kind == DebugKind::DILocation => Some(self.node(depth)?),
            _ => self.metadata_or_null(depth)?,
        };
        Ok(DebugField::Reference(reference))
    }

    fn debug_number(&mut self, spelling: Spelling) -> Result<u64> {
        Ok(match spelling {
            Spelling::Plain | Spelling::String => self.lexer.number::<u32>()?.into(),
            Spelling::Wide => self.lexer.number()?,
            Spelling::Signed => self.lexer.number::<i64>()? as u64,
            Spelling::Bool => {
                let truth = |word: &str| word.parse::<bool>().ok();
                self.lexer.known("`true` or `false`", truth)?.into()
            }
            Spelling::Tag => self.code(&dwarf::TAGS)?,
            Spelling::Code(codes) => self.code(codes)?,
            Spelling::Flags => {
                let mut flags = self.code(&dwarf::FLAGS)?;
                while self.lexer.eat(b'|') {
                    flags |= self.code(&dwarf::FLAGS)?;
                }
                flags
            }
        })
    }

    fn code(&mut self, codes: &Codes) -> Result<u64> {
        let code = self
            .lexer
            .eat_known(|word| codes.code(word).or_else(|| word.parse().ok()));
        let wanted = || (self.lexer).wanted(format_args!("a number or a `{}` name", codes.prefix));
        code.map(u64::from).ok_or_else(wanted)
    }
}

/// What a field is when the text leaves it out.
fn omitted(kind: DebugKind, (name, how): (&str, FieldKind)) -> DebugField {
    match (how, name) {
        (FieldKind::Reference | FieldKind::Required, _) => DebugField::Reference(None),
        (_, "tag") => DebugField::Number(dwarf::implied_tag(kind).unwrap_or(0).into()),
        (_, "isDefinition") => DebugField::Number(1),
        _ => DebugField::Number(0),
    }
}
