//! Calls.

use super::lexer::{Lexer, Name, Token};
use super::{Parser, body::HERE};
use crate::ir::*;
use crate::text::CALLING_CONVENTIONS;
use dxil_base::Result;

/// What is called. Its type follows from the arguments, so it is judged after them.
enum Callee<'a> {
    Global(Name<'a>),
    /// A pointer or an expression, which is read again from here.
    Other(Lexer<'a>),
}

impl<'a> Parser<'a> {
    pub(super) fn call(&mut self, word: &[u8], operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let tail = match word {
            b"call" => TailCall::No,
            b"tail" => TailCall::Tail,
            _ => TailCall::MustTail,
        };
        if tail != TailCall::No {
            self.lexer.expect_word("call")?;
        }
        let calling_convention = self.calling_convention();
        let mut groups = Vec::new();
        self.value_attributes(AttributeSlot::RESULT, &mut groups)?;
        // This is the function's type if that is variadic, and else the result's.
        let stated = self.ty()?;
        let callee = self.callee()?;
        self.lexer.expect(b'(')?;
        self.argument_types.clear();
        self.each(b')', |parser| {
            let ty = parser.ty()?;
            parser.argument_types.push(ty);
            parser.value_attributes(AttributeSlot::parameter(operands.len()), &mut groups)?;
            parser.value(ty, HERE, operands)
        })?;
        match callee {
            Callee::Global(name) => operands.push(Value::Global(self.called_global(name, stated)?)),
            Callee::Other(start) => {
                let (pointer, end) = (self.callee_type(stated), self.lexer.clone());
                self.lexer = start;
                self.value(pointer, HERE, operands)?;
                self.lexer = end;
            }
        }
        let call = Op::Call {
            attributes: self.attribute_list(groups)?,
            calling_convention,
            tail,
        };
        Ok((call, self.module[stated].result().unwrap_or(stated)))
    }

    fn callee(&mut self) -> Result<Callee<'a>> {
        if let Some(name) = self.lexer.eat_name(b'@') {
            return Ok(Callee::Global(name));
        }
        let start = self.lexer.clone();
        match start.token {
            Token::Named(b'%', _) | Token::Word(b"undef" | b"null") => self.lexer.advance(),
            Token::Word(b"bitcast" | b"inttoptr") => {
                self.lexer.advance();
                self.skip_parentheses()?;
            }
            _ => return Err(self.lexer.wanted("the name of a function")),
        }
        Ok(Callee::Other(start))
    }

    fn skip_parentheses(&mut self) -> Result<()> {
        self.lexer.expect(b'(')?;
        let mut open = 1;
        while open > 0 {
            match self.lexer.token {
                Token::Mark(b'(') => open += 1,
                Token::Mark(b')') => open -= 1,
                Token::End => return Err(self.lexer.wanted("`)`")),
                _ => {}
            }
            self.lexer.advance();
        }
        Ok(())
    }

    #[inline]
    fn called_global(&mut self, name: Name<'a>, stated: TypeId) -> Result<GlobalId> {
        let id = self.globals.look_up(name)?;
        // Most calls are like the one before, and then no type need be looked up.
        let last = self
            .mentions
            .last_type(id)
            .and_then(|ty| self.module[ty].pointee());
        if let Some(Type::Function {
            result,
            parameters,
            variadic: false,
        }) = last.map(|ty| &self.module[ty])
            && *result == stated
            && **parameters == self.argument_types
        {
            return Ok(id);
        }
        let pointer = self.callee_type(stated);
        self.global(name, pointer)
    }

    fn callee_type(&mut self, stated: TypeId) -> TypeId {
        let function = match self.module[stated].result() {
            Some(_) => stated,
            None => self.function_type(stated, self.argument_types.clone(), false),
        };
        self.module.pointer_to(function, 0)
    }

    #[inline]
    pub(super) fn calling_convention(&mut self) -> u16 {
        // Every such name holds `c` or `_`, as those of the usual types do not.
        if !self.lexer.word().iter().any(|byte| b"c_".contains(byte)) {
            return 0;
        }
        let known = self.lexer.eat_known(|word| {
            let named = CALLING_CONVENTIONS.iter().find(|(_, name)| *name == word);
            let numbered = || {
                word.strip_prefix("cc")?
                    .parse()
                    .ok()
                    .filter(|&number| number < 1024)
            };
            named.map(|&(number, _)| number).or_else(numbered)
        });
        known.unwrap_or(0)
    }
}
