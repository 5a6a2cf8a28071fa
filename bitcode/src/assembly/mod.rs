//! Reads LLVM 3.7 text, as a listing has it, back into a module.
//!
//! An error's byte offset is its place in the text. One that has none is at the next token.

mod attributes;
mod body;
mod calls;
mod constants;
mod debug;
mod error;
mod globals;
mod lexer;
mod locals;
mod memory;
mod metadata;
mod names;
mod operations;
mod types;

pub use error::SyntaxError;

use crate::ir::invariants::{check_type_nesting, instruction_fault};
use crate::ir::*;
use dxil_base::{Error, Result, limits};
use lexer::{Lexer, Name, Token};
use names::{Forward, Names};
use rustc_hash::FxHashMap;

impl Module {
    /// Reads the text that a listing prints for a module, with each definition on a new line.
    /// Comments are skipped, so a whole listing will do. The module is [compact](Self::compact).
    ///
    /// The text is UTF-8, with any line ends, and may have a byte order mark and a final NUL.
    /// Numbered values need not be in sequence, so lines can be added and deleted freely.
    ///
    /// What DXIL never holds is refused: exception handling, inline assembly, block addresses, and
    /// float constants wider than `double`. [`Module::verify`] checks what is more than syntax and types.
    ///
    /// ```
    /// use dxil_bitcode::Module;
    ///
    /// let text = "define i32 @twice(i32 %n) {\n  %1 = shl i32 %n, 1\n  ret i32 %1\n}\n";
    /// let module = Module::assemble(text.as_bytes())?;
    /// assert_eq!(module.bodies().next().unwrap().1.instructions.len(), 2);
    ///
    /// let error = Module::assemble(text.replace("shl", "shift").as_bytes()).unwrap_err();
    /// assert_eq!((error.line, error.column), (2, 8));
    /// assert_eq!(error.message, "expected an instruction, found `shift`");
    /// # Ok::<(), dxil_bitcode::SyntaxError>(())
    /// ```
    pub fn assemble(text: &[u8]) -> Result<Self, SyntaxError> {
        let mut text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        // A C string ends in NUL, and a DOS file in Ctrl-Z.
        while let [rest @ .., b'\0' | b'\x1A' | b'\r' | b'\n'] = text {
            text = rest;
        }
        let mut parser = Parser::new(text);
        match parser.module(text) {
            Ok(()) => Ok(parser.module),
            Err(error) => {
                let offset = error.offset().map(|offset| offset.byte as usize);
                let offset = offset.unwrap_or(parser.lexer.start);
                Err(SyntaxError::new(text, offset, &error))
            }
        }
    }

    /// As [`Module::assemble`], with an error that gives only the line.
    pub fn parse_text(text: &[u8]) -> Result<Self> {
        Self::assemble(text).map_err(|error| {
            let place = format!("line {}", error.line);
            error.into_error(place)
        })
    }
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    module: Module,
    structs: Forward<'a, TypeId>,
    scalar_types: types::Scalars,
    globals: Names<'a, GlobalId>,
    mentions: globals::Mentions<'a>,
    comdats: Forward<'a, usize>,
    attributes: attributes::Tables<'a>,
    /// By type and spelling.
    constants: FxHashMap<(TypeId, &'a [u8]), Value>,
    metadata: metadata::Tables<'a>,
    /// The function that is being read.
    body: Body,
    locals: locals::Locals<'a>,
    /// For each function with a body, where each of its instructions starts in the text.
    instruction_starts: Vec<(GlobalId, Vec<u32>)>,
    /// The types of the arguments of the call that is being read.
    argument_types: Vec<TypeId>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a [u8]) -> Self {
        let mut module = Module::default();
        Self {
            lexer: Lexer::at(text, 0),
            scalar_types: types::Scalars::new(&mut module),
            module,
            structs: Forward::default(),
            globals: Names::default(),
            mentions: globals::Mentions::default(),
            comdats: Forward::default(),
            attributes: attributes::Tables::default(),
            constants: FxHashMap::default(),
            metadata: metadata::Tables::default(),
            body: Body::default(),
            locals: locals::Locals::default(),
            instruction_starts: Vec::new(),
            argument_types: Vec::new(),
        }
    }

    fn module(&mut self, text: &'a [u8]) -> Result<()> {
        limits::OUTPUT_SIZE.check(text.len())?;
        self.look_ahead(text)?;
        self.lexer = Lexer::at(text, 0);
        while self.lexer.token != Token::End {
            self.definition()?;
        }
        self.structs.check_defined()?;
        self.comdats.check_defined()?;
        check_type_nesting(&self.module)?;
        self.check_mentions()?;
        self.finish_metadata()?;
        self.check_instructions()?;
        self.module
            .compact_checked(&vec![false; self.module.globals.len()])
    }

    /// Numbers the globals in the order of their definitions, and reads the groups of attributes.
    /// Both are used before they are defined.
    fn look_ahead(&mut self, text: &'a [u8]) -> Result<()> {
        let mut start = 0;
        while start < text.len() {
            let end = lexer::line_end(text, start);
            if let [b'@' | b'd' | b'a', ..] = text[start..end].trim_ascii_start() {
                self.lexer = Lexer::at(text, start);
                self.look_at_line(end)?;
            }
            start = end + 1;
        }
        Ok(())
    }

    fn look_at_line(&mut self, end: usize) -> Result<()> {
        match self.lexer.token {
            _ if self.lexer.is_label() => {}
            Token::Named(b'@', _) if self.lexer.second() == Token::Mark(b'=') => {
                self.declare_global()?;
            }
            Token::Word(b"define" | b"declare") => {
                while self.lexer.start < end && !matches!(self.lexer.token, Token::Named(b'@', _)) {
                    self.lexer.advance();
                }
                self.declare_global()?;
            }
            Token::Word(b"attributes") => self.attribute_group()?,
            _ => {}
        }
        Ok(())
    }

    fn definition(&mut self) -> Result<()> {
        self.lexer.begin_statement();
        if !self.lexer.starts_line() {
            return Err(self.lexer.wanted("the end of the line"));
        }
        match self.lexer.token {
            Token::Named(b'%', _) => self.struct_definition(),
            Token::Named(b'@', _) => self.variable(),
            Token::Named(b'$', _) => self.comdat(),
            Token::Named(b'!', _) => self.metadata_definition(),
            Token::Word(b"define" | b"declare") => self.function(),
            Token::Word(b"target") => self.target(),
            Token::Word(b"attributes") => self.skip_attribute_group(),
            _ => Err(self.lexer.wanted("a definition")),
        }
    }

    fn target(&mut self) -> Result<()> {
        self.lexer.advance();
        let which = self.lexer.eat_one_of(&["triple", "datalayout"]);
        if which == 0 {
            return Err(self.lexer.wanted("`triple` or `datalayout`"));
        }
        self.lexer.expect(b'=')?;
        let text = self.module.add_text(self.lexer.string()?);
        match which {
            1 => self.module.triple = text,
            _ => self.module.data_layout = text,
        }
        Ok(())
    }

    /// Finds what the syntax allows and no record can hold, now that every global has its type.
    fn check_instructions(&self) -> Result<()> {
        for (function, starts) in &self.instruction_starts {
            let Some(body) = self.module[*function].body() else {
                continue;
            };
            for (instruction, &start) in body.instructions.iter().zip(starts) {
                if let Some(fault) = instruction_fault(&self.module, body, instruction) {
                    return Err(Error::new(fault).at_byte(start as usize));
                }
            }
        }
        Ok(())
    }

    /// Reads items between commas, up to and with the `close` mark.
    #[inline]
    fn each(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.lexer.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.lexer.eat(close) {
                return Ok(());
            }
            if !self.lexer.eat(b',') {
                let close = char::from(close);
                return Err(self.lexer.wanted(format_args!("`,` or `{close}`")));
            }
        }
    }

    /// As [`each`](Self::each), and gives the items.
    fn list<T>(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.each(close, |parser| item(parser).map(|item| items.push(item)))?;
        Ok(items)
    }
}

/// Stores a name; the number of something unnamed is none.
fn text_of(module: &mut Module, name: Name) -> Text {
    match lexer::slot(name.spelled) {
        Some(_) => Text::EMPTY,
        None => module.add_text(lexer::unescape(name.spelled)),
    }
}
