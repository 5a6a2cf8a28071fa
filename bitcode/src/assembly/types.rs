//! Types.

use super::{Parser, define, lexer::Token, look_up};
use crate::ir::{Text, Type, TypeId};
use dxil_base::{Result, bail, limits::TYPE_NESTING};

impl<'a> Parser<'a> {
    pub(super) fn declare_struct(&mut self, spelled: &'a [u8]) -> Result<()> {
        self.lexer.advance();
        if self.lexer.eat(b'=') && self.lexer.eat_word("type") {
            let name = self.text_of(spelled);
            let id = self.module.add_type(Type::Opaque { name });
            define(&mut self.structs, '%', spelled, id)?;
        }
        Ok(())
    }

    pub(super) fn struct_definition(&mut self) -> Result<()> {
        let id = look_up(&self.structs, '%', self.lexer.name(b'%')?)?;
        self.lexer.expect(b'=')?;
        self.lexer.expect_word("type")?;
        if !self.lexer.eat_word("opaque") {
            let packed = self.lexer.eat(b'<');
            self.module.types[id.index()] = self.members(self.module[id].name(), packed, 0)?;
        }
        Ok(())
    }

    pub(super) fn ty(&mut self) -> Result<TypeId> {
        self.nested_type(0)
    }

    fn nested_type(&mut self, depth: usize) -> Result<TypeId> {
        TYPE_NESTING.check(depth)?;
        let mut ty = match self.lexer.token {
            Token::Named(b'%', _) => look_up(&self.structs, '%', self.lexer.name(b'%')?)?,
            _ => {
                let ty = self.unnamed_type(depth + 1)?;
                self.module.add_type(ty)
            }
        };
        loop {
            let address_space = match self.lexer.token {
                Token::Mark(b'*') => 0,
                Token::Word(b"addrspace") => {
                    self.lexer.advance();
                    self.lexer.argument()?
                }
                Token::Mark(b'(') => {
                    self.lexer.advance();
                    let parameters = self.list(b')', |it| match it.lexer.eat_word("...") {
                        true => Ok(None),
                        false => it.nested_type(depth + 1).map(Some),
                    })?;
                    ty = self.function_type(ty, &parameters);
                    continue;
                }
                _ => return Ok(ty),
            };
            self.lexer.expect(b'*')?;
            ty = self.module.pointer_to(ty, address_space);
        }
    }

    /// A parameter of `None` is the `...` of a variadic function.
    pub(super) fn function_type(
        &mut self,
        result: TypeId,
        parameters: &[Option<TypeId>],
    ) -> TypeId {
        self.module.add_type(Type::Function {
            result,
            parameters: parameters.iter().flatten().copied().collect(),
            variadic: parameters.contains(&None),
        })
    }

    fn unnamed_type(&mut self, depth: usize) -> Result<Type> {
        let angled = self.lexer.eat(b'<');
        if self.lexer.token == Token::Mark(b'{') {
            return self.members(None, angled, depth);
        }
        if angled {
            let len = self.lexer.number()?;
            let element = self.element(b'>', depth)?;
            if len == 0 {
                bail!("a vector has no elements");
            }
            return Ok(Type::Vector { len, element });
        }
        if self.lexer.eat(b'[') {
            let len = self.lexer.number()?;
            return Ok(Type::Array {
                len,
                element: self.element(b']', depth)?,
            });
        }
        self.lexer.known("a type", |word| match word {
            "void" => Some(Type::Void),
            "half" => Some(Type::Half),
            "float" => Some(Type::Float),
            "double" => Some(Type::Double),
            "label" => Some(Type::Label),
            "metadata" => Some(Type::Metadata),
            _ => {
                let bits = word.strip_prefix('i')?.parse().ok()?;
                (1..1 << 23)
                    .contains(&bits)
                    .then_some(Type::Integer { bits })
            }
        })
    }

    fn element(&mut self, close: u8, depth: usize) -> Result<TypeId> {
        self.lexer.expect_word("x")?;
        let element = self.nested_type(depth)?;
        self.lexer.expect(close)?;
        Ok(element)
    }

    fn members(&mut self, name: Option<Text>, packed: bool, depth: usize) -> Result<Type> {
        self.lexer.expect(b'{')?;
        let members = self.list(b'}', |it| it.nested_type(depth))?.into();
        if packed {
            self.lexer.expect(b'>')?;
        }
        Ok(Type::Struct {
            name,
            members,
            packed,
        })
    }
}
