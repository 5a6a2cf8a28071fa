//! Reads LLVM 3.7 text, as a listing has it, back into a module.

mod body;
mod constants;
mod globals;
mod lexer;
mod metadata;
mod operations;
mod types;

use crate::ir::{AttributesId, Constant, GlobalId, LocationId, MetadataId, Module, TypeId, Value};
use dxil_base::{Result, bail, limits, text::printable};
use lexer::{Lexer, Token};
use rustc_hash::FxHashMap;

impl Module {
    /// Reads the text that a listing prints for a module, with one definition to a line. Comments
    /// are skipped, so a whole listing will do. An error gives the line.
    ///
    /// Of debug information, the source locations are kept: `llvm.dbg.*` calls are dropped, and
    /// DWARF codes and flags read as zero. What DXIL never holds is refused: exception handling,
    /// inline assembly, block addresses, and floats wider than `double`.
    ///
    /// ```
    /// let text = "define i32 @twice(i32 %n) {\n  %1 = shl i32 %n, 1\n  ret i32 %1\n}\n";
    /// let module = dxil_bitcode::Module::parse_text(text.as_bytes())?;
    /// assert_eq!(module.bodies().next().unwrap().1.instructions.len(), 2);
    /// # Ok::<(), dxil_bitcode::Error>(())
    /// ```
    pub fn parse_text(text: &[u8]) -> Result<Self> {
        limits::OUTPUT_SIZE.check(text.len())?;
        let mut parser = Parser::new(text);
        match parser.module(text) {
            Ok(()) => Ok(parser.module),
            Err(error) => {
                let line = memchr::memchr_iter(b'\n', &text[..parser.lexer.start]).count() + 1;
                Err(error.within(format_args!("line {line}")))
            }
        }
    }
}

/// Things by their names, as those are spelled.
type Names<'a, T> = FxHashMap<&'a [u8], T>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    module: Module,
    structs: Names<'a, TypeId>,
    globals: Names<'a, GlobalId>,
    comdats: Names<'a, usize>,
    nodes: Names<'a, MetadataId>,
    kinds: Names<'a, usize>,
    /// What each `#N` stands for, as an index into the module's attribute groups.
    groups: Names<'a, usize>,
    attribute_lists: FxHashMap<Vec<usize>, AttributesId>,
    scalars: FxHashMap<Constant, Value>,
    locations: FxHashMap<MetadataId, LocationId>,
    scope: body::Scope<'a>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self {
            lexer: Lexer::at(text, 0),
            module: Module::default(),
            structs: Names::default(),
            globals: Names::default(),
            comdats: Names::default(),
            nodes: Names::default(),
            kinds: Names::default(),
            groups: Names::default(),
            attribute_lists: FxHashMap::default(),
            scalars: FxHashMap::default(),
            locations: FxHashMap::default(),
            scope: body::Scope::default(),
        }
    }

    fn module(&mut self, text: &'a [u8]) -> Result<()> {
        let mut start = 0;
        for line in text.split_inclusive(|byte| *byte == b'\n') {
            if !line.starts_with(b" ") {
                self.lexer = Lexer::at(&text[..start + line.len()], start);
                self.declare()?;
            }
            start += line.len();
        }
        self.lexer = Lexer::at(text, 0);
        while self.lexer.token != Token::End {
            self.definition()?;
        }
        self.check_globals_defined()?;
        self.fill_locations()?;
        crate::ir::invariants::check_type_nesting(&self.module)
    }

    /// Gives an id to what a line defines, since anything can be used before its definition.
    fn declare(&mut self) -> Result<()> {
        match self.lexer.token {
            Token::Named(b'%', name) => self.declare_struct(name),
            Token::Named(b'@', name) => self.declare_global(name),
            Token::Named(b'!', name) => self.declare_node(name),
            Token::Word(b"define" | b"declare") if self.lexer.second() != Token::Mark(b':') => {
                loop {
                    match self.lexer.advance() {
                        Token::Named(b'@', name) => break self.declare_global(name),
                        Token::End => bail!("a function has no name"),
                        _ => {}
                    }
                }
            }
            Token::Word(b"attributes") if self.lexer.second() != Token::Mark(b':') => {
                self.attribute_group()
            }
            _ => Ok(()),
        }
    }

    fn definition(&mut self) -> Result<()> {
        if !self.lexer.starts_line() {
            return Err(self.lexer.wanted("the end of the line"));
        }
        match self.lexer.token {
            Token::Named(b'%', _) => self.struct_definition(),
            Token::Named(b'@', _) => self.variable(),
            Token::Named(b'$', _) => self.comdat(),
            Token::Named(b'!', _) => self.metadata_definition(),
            Token::Word(b"define" | b"declare") => self.function(),
            Token::Word(b"target") => {
                self.lexer.advance();
                let is_triple = self.lexer.eat_word("triple");
                if !is_triple {
                    self.lexer.expect_word("datalayout")?;
                }
                self.lexer.expect(b'=')?;
                let text = self.module.add_text(self.lexer.string()?);
                match is_triple {
                    true => self.module.triple = text,
                    false => self.module.data_layout = text,
                }
                Ok(())
            }
            Token::Word(b"attributes") => {
                self.lexer.skip_line();
                Ok(())
            }
            _ => Err(self.lexer.wanted("a definition")),
        }
    }

    /// Items between commas, up to and with the `close` mark.
    fn list<T>(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.lexer.eat(close) {
            if !items.is_empty() {
                self.lexer.expect(b',')?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Stores a name; the number of something unnamed is none.
    fn text_of(&mut self, name: &[u8]) -> crate::ir::Text {
        match lexer::slot(name) {
            Some(_) => crate::ir::Text::EMPTY,
            None => self.module.add_text(lexer::unescape(name)),
        }
    }
}

fn define<'a, T>(names: &mut Names<'a, T>, sigil: char, name: &'a [u8], it: T) -> Result<()> {
    match names.insert(name, it) {
        None => Ok(()),
        Some(_) => bail!("{sigil}{} is defined twice", printable(name)),
    }
}

fn look_up<T: Copy>(names: &Names<'_, T>, sigil: char, name: &[u8]) -> Result<T> {
    match names.get(name) {
        Some(it) => Ok(*it),
        None => bail!("{sigil}{} is never defined", printable(name)),
    }
}
