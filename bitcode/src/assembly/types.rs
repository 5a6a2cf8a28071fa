//! Types.

use super::lexer::{Name, Token};
use super::{Parser, text_of};
use crate::ir::{Module, Text, Type, TypeId, invariants::check_type_nesting};
use crate::text::Printer;
use dxil_base::{Error, Result, error, limits::TYPE_NESTING, text::printable};

/// The most bytes of a type that a message shows.
const SHOWN: usize = 300;

/// The ids of frequent types, beyond those that every module has at hand.
pub(super) struct Scalars {
    float: TypeId,
    i8: TypeId,
}

impl Scalars {
    pub(super) fn new(module: &mut Module) -> Self {
        Self {
            float: module.add_type(Type::Float),
            i8: module.add_type(Type::Integer { bits: 8 }),
        }
    }
}

fn add_opaque(module: &mut Module, name: Name) -> TypeId {
    let name = text_of(module, name);
    module.add_type(Type::Opaque { name })
}

impl Parser<'_> {
    pub(super) fn struct_definition(&mut self) -> Result<()> {
        let name = self.lexer.name(b'%')?;
        self.lexer.expect(b'=')?;
        self.lexer.expect_word("type")?;
        let id = (self.structs).define(name, || add_opaque(&mut self.module, name))?;
        if !self.lexer.eat_word("opaque") {
            let packed = self.lexer.eat(b'<');
            self.module.types[id.index()] = self.members(self.module[id].name(), packed, 0)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        self.nested_type(0)
    }

    fn nested_type(&mut self, mut depth: usize) -> Result<TypeId> {
        let start = self.lexer.start;
        let mut ty = self.innermost_type(depth)?;
        loop {
            ty = match self.lexer.token {
                Token::Mark(b'*') => self.pointer(ty, 0, start)?,
                Token::Word(b"addrspace") => {
                    self.lexer.advance();
                    let address_space = self.lexer.argument()?;
                    self.pointer(ty, address_space, start)?
                }
                Token::Mark(b'(') => {
                    self.lexer.advance();
                    let (parameters, variadic) =
                        self.parameters(|parser| parser.nested_type(depth + 1))?;
                    self.function_type(ty, parameters, variadic)
                }
                _ => return Ok(ty),
            };
            depth += 1;
            TYPE_NESTING.check(depth)?;
        }
    }

    /// A type without the `*` and the parameters that may follow it.
    #[inline]
    fn innermost_type(&mut self, depth: usize) -> Result<TypeId> {
        let frequent = match self.lexer.word() {
            b"float" => self.scalar_types.float,
            b"i32" => self.module.common.i32,
            b"i8" => self.scalar_types.i8,
            b"i1" => self.module.common.i1,
            b"void" => self.module.common.void,
            _ => return self.rarer_type(depth),
        };
        self.lexer.advance();
        Ok(frequent)
    }

    fn rarer_type(&mut self, depth: usize) -> Result<TypeId> {
        if let Some(name) = self.lexer.eat_name(b'%') {
            return Ok((self.structs).mention(name, || add_opaque(&mut self.module, name)));
        }
        TYPE_NESTING.check(depth)?;
        let is_angled = self.lexer.eat(b'<');
        let ty = if self.lexer.is(b'{') {
            self.members(None, is_angled, depth + 1)?
        } else if is_angled {
            let positive = |word: &str| word.parse().ok().filter(|&len| len > 0);
            let len = self.lexer.known("a length of 1 or more", positive)?;
            let element = self.element(b'>', depth + 1)?;
            Type::Vector { len, element }
        } else if self.lexer.eat(b'[') {
            let len = self.lexer.number()?;
            let element = self.element(b']', depth + 1)?;
            Type::Array { len, element }
        } else {
            self.lexer.known("a type", keyword_type)?
        };
        Ok(self.module.add_type(ty))
    }

    fn pointer(&mut self, pointee: TypeId, address_space: u32, start: usize) -> Result<TypeId> {
        self.lexer.expect(b'*')?;
        if let Type::Void | Type::Label | Type::Metadata = self.module[pointee] {
            return Err(error!("nothing can point to {}", self.type_text(pointee)).at_byte(start));
        }
        Ok(self.module.pointer_to(pointee, address_space))
    }

    /// The parameters up to the `)`, and whether they end in `...`.
    pub(super) fn parameters(
        &mut self,
        mut parameter: impl FnMut(&mut Self) -> Result<TypeId>,
    ) -> Result<(Vec<TypeId>, bool)> {
        let (mut types, mut variadic) = (Vec::new(), false);
        self.each(b')', |parser| {
            if variadic {
                return Err(parser.lexer.wanted("no parameter after `...`"));
            }
            variadic = parser.lexer.eat_word("...");
            if !variadic {
                types.push(parameter(parser)?);
            }
            Ok(())
        })?;
        Ok((types, variadic))
    }

    pub(super) fn function_type(
        &mut self,
        result: TypeId,
        parameters: impl Into<Box<[TypeId]>>,
        variadic: bool,
    ) -> TypeId {
        self.module.add_type(Type::Function {
            result,
            parameters: parameters.into(),
            variadic,
        })
    }

    /// A type that values in memory can have.
    pub(super) fn stored_type(&mut self, depth: usize) -> Result<TypeId> {
        let start = self.lexer.start;
        let ty = self.nested_type(depth)?;
        if let Type::Void | Type::Label | Type::Metadata | Type::Function { .. } = self.module[ty] {
            return Err(self.wrong_type("a type that can be stored", ty, start));
        }
        Ok(ty)
    }

    fn element(&mut self, close: u8, depth: usize) -> Result<TypeId> {
        self.lexer.expect_word("x")?;
        let element = self.stored_type(depth)?;
        self.lexer.expect(close)?;
        Ok(element)
    }

    fn members(&mut self, name: Option<Text>, packed: bool, depth: usize) -> Result<Type> {
        self.lexer.expect(b'{')?;
        let members = self.list(b'}', |parser| parser.stored_type(depth))?.into();
        if packed {
            self.lexer.expect(b'>')?;
        }
        Ok(Type::Struct {
            name,
            members,
            packed,
        })
    }

    /// A type in backquotes, for a message.
    #[cold]
    pub(super) fn type_text(&self, ty: TypeId) -> String {
        // The printer is not to see the rest, which is unfinished.
        let mut only_types = Module::default();
        only_types.types.clone_from(&self.module.types);
        only_types.pools.text.clone_from(&self.module.pools.text);
        if check_type_nesting(&only_types).is_err() {
            return "another type".into();
        }
        let mut text = Vec::new();
        Printer::new(&only_types).ty(&mut text, ty);
        format!("`{}`", printable(&text[..text.len().min(SHOWN)]))
    }

    /// The error for a type, at `start`, that is not `what` is needed there.
    #[cold]
    pub(super) fn wrong_type(&self, what: &str, found: TypeId, start: usize) -> Error {
        error!("expected {what}, found {}", self.type_text(found)).at_byte(start)
    }

    #[cold]
    pub(super) fn wrong_type_of(&self, name: Name, found: TypeId, expected: TypeId) -> Error {
        let [found, expected] = [found, expected].map(|ty| self.type_text(ty));
        name.fault(format_args!(
            "has type {found}, where {expected} is expected"
        ))
    }

    /// Reads a type that must be this one.
    pub(super) fn expect_type(&mut self, expected: TypeId) -> Result<()> {
        let start = self.lexer.start;
        match self.ty()? {
            found if found == expected => Ok(()),
            found => Err(self.wrong_type(&self.type_text(expected), found, start)),
        }
    }
}

fn keyword_type(word: &str) -> Option<Type> {
    Some(match word {
        "half" => Type::Half,
        "double" => Type::Double,
        "fp128" => Type::Fp128,
        "ppc_fp128" => Type::PpcFp128,
        "x86_fp80" => Type::X86Fp80,
        "x86_mmx" => Type::X86Mmx,
        "label" => Type::Label,
        "metadata" => Type::Metadata,
        _ => match word.strip_prefix('i')?.parse().ok()? {
            bits @ 1..0x80_0000 => Type::Integer { bits },
            _ => return None,
        },
    })
}
