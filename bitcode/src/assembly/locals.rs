//! The names and numbers of a function's values and blocks.
//!
//! LLVM wants numbers in sequence, so that deleting one line means renumbering all that follow.
//! Here a number is just a name. An unnamed block has its number only in the comment
//! `; <label>:N`, which counts once LLVM's own numbering no longer fits the text.

use super::lexer::{Name, Token, slot, without_needless_quotes};
use super::{Parser, names::Names, text_of};
use crate::ir::*;
use dxil_base::Result;
use rustc_hash::FxHashMap;

/// Stands for a value or block until the body ends.
const PENDING: Value = Value::Index(0);

/// How far a number may be beyond twice the count of values, and still have a place in the table.
const NUMBER_SLACK: usize = 64;

#[derive(Default)]
pub(super) struct Locals<'a> {
    /// By number, the arguments and instructions that state theirs.
    numbered: Vec<Option<Value>>,
    /// Also the few numbers that are too large for `numbered`.
    named: Names<'a, Value>,
    /// The arguments and instructions with neither, by the number that LLVM gives them.
    counted: FxHashMap<u32, Value>,
    unnamed_blocks: Vec<UnnamedBlock>,
    next_number: u32,
    is_out_of_sequence: bool,
    awaited: Vec<Awaited<'a>>,
}

struct UnnamedBlock {
    id: BlockId,
    /// The number that LLVM gives it.
    counted: u32,
    /// The number in its label or comment.
    stated: Option<u32>,
}

/// A mention of a block, or of a value that comes later.
struct Awaited<'a> {
    name: Name<'a>,
    ty: TypeId,
    site: Site,
}

/// Where a value is to be put.
#[derive(Clone, Copy)]
pub(super) enum Site {
    /// An operand of the instruction that is being read, or was.
    Operand(InstructionId, usize),
    Wrapper(MetadataId),
}

impl Locals<'_> {
    #[inline]
    fn get(&self, name: Name) -> Option<Value> {
        let numbered = slot(name.spelled).and_then(|number| *self.numbered.get(number as usize)?);
        numbered.or_else(|| self.named.get(name))
    }

    /// The number that LLVM gives the next unnamed value or block. `stated` takes its place.
    #[inline]
    fn take_number(&mut self, stated: Option<u32>) -> u32 {
        let number = stated.unwrap_or(self.next_number);
        self.is_out_of_sequence |= number != self.next_number;
        self.next_number = number.saturating_add(1);
        number
    }

    /// The unnamed blocks by number.
    fn block_numbers(&self, label: TypeId) -> Result<FxHashMap<u32, Value>, u32> {
        let by = |number: fn(&UnnamedBlock) -> u32| {
            let blocks = self.unnamed_blocks.iter();
            blocks.map(move |block| (number(block), Value::Block(block.id)))
        };
        let counted: FxHashMap<_, _> = by(|block| block.counted).collect();
        let targets = self.awaited.iter().filter(|awaited| awaited.ty == label);
        let mut numbers = targets.filter_map(|awaited| slot(awaited.name.spelled));
        if !self.is_out_of_sequence && numbers.all(|number| counted.contains_key(&number)) {
            return Ok(counted);
        }
        // Only the entry is named without a comment. Any other number would be a guess.
        let mut stated = FxHashMap::default();
        for block in &self.unnamed_blocks {
            let number = (block.stated).or((block.id.index() == 0).then_some(block.counted));
            if let Some(number) = number
                && stated.insert(number, Value::Block(block.id)).is_some()
            {
                return Err(number);
            }
        }
        Ok(stated)
    }
}

impl<'a> Parser<'a> {
    /// The value that a name stands for. One that is not known yet is put at `site` later.
    #[inline]
    pub(super) fn local(&mut self, name: Name<'a>, ty: TypeId, site: Site) -> Result<Value> {
        if ty != self.module.common.label
            && let Some(value) = self.locals.get(name)
        {
            return self.check_local_type(name, value, ty);
        }
        self.locals.awaited.push(Awaited { name, ty, site });
        Ok(PENDING)
    }

    /// The site of an operand of the instruction that is being read.
    #[inline]
    pub(super) fn operand_site(&self, position: usize) -> Site {
        Site::Operand(InstructionId::new(self.body.instructions.len()), position)
    }

    #[inline]
    fn check_local_type(&self, name: Name, value: Value, expected: TypeId) -> Result<Value> {
        match self.module.type_of(value, &self.body) {
            found if found == expected => Ok(value),
            found => Err(self.wrong_type_of(name, found, expected)),
        }
    }

    /// Defines an argument or an instruction's result, and gives its name.
    pub(super) fn define_value(&mut self, name: Option<Name<'a>>, value: Value) -> Result<Text> {
        let locals = &mut self.locals;
        let Some(name) = name else {
            let number = locals.take_number(None);
            locals.counted.insert(number, value);
            return Ok(Text::EMPTY);
        };
        let Some(number) = slot(name.spelled) else {
            locals.named.define(name, value)?;
            return Ok(text_of(&mut self.module, name));
        };
        let number = locals.take_number(Some(number)) as usize;
        let is_taken = matches!(locals.numbered.get(number), Some(Some(_)));
        if is_taken || locals.named.get(name).is_some() {
            return Err(name.fault("is defined twice"));
        }
        let count = self.body.arguments.len() + self.body.instructions.len();
        if number > 2 * count + NUMBER_SLACK {
            return locals.named.define(name, value).map(|()| Text::EMPTY);
        }
        if locals.numbered.len() <= number {
            locals.numbered.resize(2 * number + 1, None);
        }
        locals.numbered[number] = Some(value);
        Ok(Text::EMPTY)
    }

    /// Reads the label of the next block, if it has one, and gives its name.
    pub(super) fn label(&mut self) -> Result<Text> {
        let id = BlockId::new(self.body.blocks.len());
        let mut stated = number_in_comment(self.lexer.gap());
        let mut in_label = None;
        if let Token::Word(spelled) | Token::Quoted(spelled) = self.lexer.token
            && self.lexer.is_label()
        {
            let name = Name {
                sigil: b'%',
                spelled: without_needless_quotes(spelled),
                start: self.lexer.start,
            };
            self.lexer.advance();
            self.lexer.advance();
            in_label = slot(spelled);
            if in_label.is_none() {
                self.locals.named.define(name, Value::Block(id))?;
                return Ok(text_of(&mut self.module, name));
            }
            stated = in_label;
        }
        let counted = self.locals.take_number(in_label);
        let block = UnnamedBlock {
            id,
            counted,
            stated,
        };
        self.locals.unnamed_blocks.push(block);
        Ok(Text::EMPTY)
    }

    /// Puts every awaited value in its place, and forgets the function's names.
    pub(super) fn resolve_locals(&mut self) -> Result<()> {
        let (locals, label) = (std::mem::take(&mut self.locals), self.module.common.label);
        let blocks = locals.block_numbers(label).map_err(|number| {
            dxil_base::error!("two blocks of this function have the number {number}")
        })?;
        for &Awaited { name, ty, site } in &locals.awaited {
            let number = slot(name.spelled);
            let block = number.and_then(|number| blocks.get(&number).copied());
            let counted = number.and_then(|number| locals.counted.get(&number).copied());
            // Out of sequence, only the numbers of arguments can be counted on.
            let is_certain =
                |value: &Value| !locals.is_out_of_sequence || matches!(value, Value::Argument(_));
            let value = (block.filter(|_| ty == label))
                .or(locals.get(name))
                .or(counted.filter(is_certain))
                .or(block)
                .ok_or_else(|| name.fault("is never defined"))?;
            self.check_local_type(name, value, ty)?;
            match site {
                Site::Operand(id, position) => {
                    self.module[self.body[id].operands][position] = value
                }
                Site::Wrapper(id) => self.module[id] = Metadata::Value(value),
            }
        }
        Ok(())
    }
}

/// The number of the last `; <label>:N` among some comments.
fn number_in_comment(comments: &[u8]) -> Option<u32> {
    const MARK: &[u8] = b"<label>:";
    let after = &comments[memchr::memmem::rfind(comments, MARK)? + MARK.len()..];
    let digits = after.iter().take_while(|byte| byte.is_ascii_digit());
    slot(&after[..digits.count()])
}
