//! A function or variable as rows of words, which are equal only if the code is.

use super::{
    references::References,
    terms::{Token, Translator},
};
use dxil_bitcode::ir::*;
use dxil_shader::ops::{OpFunctions, Opcode};

/// A token, or the row of an instruction or block of the same function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Word(u32);

impl Word {
    #[inline]
    pub fn token(token: Token) -> Self {
        Self(token << 1)
    }

    #[inline]
    pub fn local(row: usize) -> Self {
        Self((row as u32) << 1 | 1)
    }

    #[inline]
    pub fn row(self) -> Option<usize> {
        (self.0 & 1 == 1).then_some(self.0 as usize >> 1)
    }
}

/// The header, then each label and instruction. A row is what it does, its type and its operands.
#[derive(Debug, Default)]
pub(super) struct Definition {
    words: Vec<Word>,
    /// Where each row ends among the words.
    ends: Vec<u32>,
    /// For each row, its place in [`lines`]; empty if the two have the same order.
    places: Vec<u32>,
    /// The places of the lines that have no row, each with a label for its value.
    pub hidden: Vec<(usize, String)>,
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.ends == other.ends && self.words == other.words
    }
}

impl Definition {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Word] {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.words[start as usize..self.ends[row] as usize]
    }

    /// A row's place in [`lines`].
    pub fn place(&self, row: usize) -> usize {
        self.places.get(row).map_or(row, |&place| place as usize)
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Word>) {
        self.words.extend(row);
        self.ends.push(self.words.len() as u32);
    }

    /// The rows that are kept, with the words that `words` gives them.
    pub fn edited(
        &self,
        is_kept: &[bool],
        hidden: Vec<(usize, String)>,
        words: impl Fn(usize) -> Vec<Word>,
    ) -> Self {
        let kept = || (0..self.len()).filter(|&row| is_kept[row]);
        let mut new_rows = vec![0; self.len()];
        for (new_row, row) in kept().enumerate() {
            new_rows[row] = new_row;
        }
        let moved = |word: Word| word.row().map_or(word, |row| Word::local(new_rows[row]));
        let mut edited = Self {
            places: kept().map(|row| self.place(row) as u32).collect(),
            hidden,
            ..Self::default()
        };
        kept().for_each(|row| edited.push(words(row).into_iter().map(moved)));
        edited
    }

    /// The number of lines before a row. Handles that have been sorted count as if they had not.
    pub fn lines_before(&self, row: usize) -> usize {
        match self.hidden.len() {
            0 => row,
            _ if row < self.len() => self.place(row),
            hidden => row + hidden,
        }
    }

    /// The same code with its rows in the order of `places`.
    fn reordered(&self, places: Vec<u32>) -> Self {
        let mut rows = vec![0; places.len()];
        for (row, &place) in places.iter().enumerate() {
            rows[place as usize] = row;
        }
        let moved = |word: &Word| word.row().map_or(*word, |place| Word::local(rows[place]));
        let mut reordered = Self::default();
        for &place in &places {
            reordered.push(self.row(place as usize).iter().map(moved));
        }
        Self {
            places,
            ..reordered
        }
    }
}

/// A global, then its blocks and instructions in file order, less the calls that are debug
/// information.
pub(super) fn lines(module: &Module, global: GlobalId) -> Vec<Value> {
    let mut lines = vec![Value::Global(global)];
    let Some(body) = module[global].body() else {
        return lines;
    };
    let is_debug = |instruction: &Instruction| {
        instruction.ty == module.common.void
            && module.direct_call(instruction).is_some_and(|(callee, _)| {
                module.name(callee).starts_with(b"llvm.dbg.") && module[callee].body().is_none()
            })
    };
    lines.reserve(body.blocks.len() + body.instructions.len());
    for block in body.block_ids() {
        lines.push(Value::Block(block));
        let instructions = body[block].instructions.into_iter();
        let kept = instructions.filter(|&id| !is_debug(&body[id]));
        lines.extend(kept.map(Value::Instruction));
    }
    lines
}

impl<'a> Translator<'a, '_> {
    /// All that a global's own line says, but its name and a variable's contents.
    pub fn header(&mut self, id: GlobalId) -> Token {
        let (module, global) = (self.module, &self.module[id]);
        let section = global.section.map(|index| module.sections[index]);
        let comdat = global.comdat.map(|index| module.comdats[index]);
        let mut parts = vec![
            self.ty(global.ty),
            global.linkage.current().0,
            global.visibility,
            global.dll_storage,
            global.thread_local,
            global.unnamed_addr.into(),
            global.alignment.0.into(),
            self.text(section.unwrap_or_default()),
            self.text(comdat.map(|it| it.name).unwrap_or_default()),
            comdat.map_or(0, |it| it.selection),
        ];
        match &global.kind {
            GlobalKind::Variable(it) => {
                parts.extend([it.is_constant, it.externally_initialized].map(Token::from));
            }
            GlobalKind::Function(it) => {
                let collector = it.collector.map(|index| module.collectors[index]);
                parts.extend([
                    it.calling_convention,
                    self.attributes(it.attributes),
                    self.text(collector.unwrap_or_default()),
                ]);
            }
            _ => {}
        }
        self.terms.tuple("header", &parts)
    }

    pub fn definition(
        &mut self,
        id: GlobalId,
        operations: &OpFunctions<'a>,
        references: &References,
    ) -> Definition {
        let (module, global) = (self.module, &self.module[id]);
        self.start_function();
        let attachments = global.body().map(|body| body.attachments);
        let header = self.header(id);
        let header = self.with_attachments(header, attachments.unwrap_or_default());
        let contents = contents(global).map(|value| self.optional_value(value));
        let mut definition = Definition::default();
        definition.push([header].into_iter().chain(contents).map(Word::token));
        let Some(body) = global.body() else {
            return definition;
        };

        let lines = lines(module, id);
        let mut block_rows = vec![0; body.blocks.len()];
        let mut instruction_rows = vec![0; body.instructions.len()];
        for (row, line) in lines.iter().enumerate() {
            match line {
                Value::Block(id) => block_rows[id.index()] = row as u32,
                Value::Instruction(id) => instruction_rows[id.index()] = row as u32,
                _ => {}
            }
        }
        let label = Word::token(self.terms.tuple("label", &[]));
        let mut handle_rows = Vec::new();
        definition.words.reserve(lines.len() * 5);
        for (row, &line) in lines.iter().enumerate().skip(1) {
            let Some(instruction) = body.instruction(line) else {
                definition.push([label; 2]);
                continue;
            };
            let op = self.op(plain_op(module, instruction));
            let op = self.with_attachments(op, instruction.attachments);
            let head = [op, self.ty(instruction.ty)].map(Word::token);
            let operands = module[instruction.operands].iter().map(|&it| match it {
                Value::Instruction(id) => Word::local(instruction_rows[id.index()] as usize),
                Value::Block(id) => Word::local(block_rows[id.index()] as usize),
                _ => Word::token(self.value(it)),
            });
            let first_operand = definition.words.len() + head.len();
            definition.push(head.into_iter().chain(operands));

            let call = operations.call(instruction);
            if let Some((operand, token)) = call.and_then(|call| references.resolve(&call, body)) {
                definition.words[first_operand + operand.position()] = Word::token(token);
            }
            if prepares_handle(module, instruction, call.map(|call| call.opcode)) {
                handle_rows.push(row);
            }
        }
        self.sort_handles(definition, &handle_rows)
    }

    /// DXC creates handles in the order in which the resources were declared. That order means
    /// nothing, so each run of such rows is put in the order in which the two shaders first had them.
    fn sort_handles(&mut self, definition: Definition, handle_rows: &[usize]) -> Definition {
        let mut places = Vec::new();
        // Each row's key and place. A key comes later than those that it is made of.
        let mut run: Vec<(Token, u32)> = Vec::new();
        let mut end_run = |run: &mut Vec<(Token, u32)>| {
            if !run.is_sorted() {
                places.extend(places.len() as u32..definition.len() as u32);
                let start = run[0].1 as usize;
                run.sort_unstable();
                for (place, sorted) in places[start..].iter_mut().zip(&*run) {
                    *place = sorted.1;
                }
            }
            run.clear();
        };
        for &row in handle_rows {
            if run.last().is_some_and(|last| last.1 as usize + 1 != row) {
                end_run(&mut run);
            }
            let start = row - run.len();
            let part = |word: &Word| match word.row() {
                Some(used) => Some(run.get(used.checked_sub(start)?)?.0),
                None => Some(word.0 >> 1),
            };
            let parts: Option<Vec<_>> = definition.row(row).iter().map(part).collect();
            if let Some(parts) = parts {
                run.push((self.terms.tuple("handle", &parts), row as u32));
            }
        }
        end_run(&mut run);
        match places.is_empty() {
            true => definition,
            false => definition.reordered(places),
        }
    }
}

/// What an instruction does. `fast` implies the other float flags, and is written with or without.
#[inline]
pub(super) fn plain_op(module: &Module, instruction: &Instruction) -> Op {
    let mut op = instruction.op;
    let is_float = || module[module.scalar_type(instruction.ty)].is_float();
    match &mut op {
        Op::Binary { flags, .. } if flags.has(OpFlags::FAST) && is_float() => {
            *flags = OpFlags::FAST
        }
        Op::Compare { flags, .. } if flags.has(OpFlags::FAST) => *flags = OpFlags::FAST,
        _ => {}
    }
    op
}

/// The constants that a global holds.
pub(super) fn contents(global: &Global) -> [Option<Value>; 3] {
    match &global.kind {
        GlobalKind::Variable(it) => [it.initializer, None, None],
        GlobalKind::Function(it) => [it.prologue, it.prefix, it.personality],
        GlobalKind::Alias(aliasee) => [None, Some(*aliasee), None],
        _ => [None; 3],
    }
}

/// Whether an instruction is a step towards a handle. None of them writes anything.
pub(super) fn prepares_handle(
    module: &Module,
    instruction: &Instruction,
    opcode: Option<Opcode>,
) -> bool {
    match (instruction.op, opcode) {
        (_, Some(opcode)) => matches!(
            opcode,
            Opcode::CREATE_HANDLE
                | Opcode::CREATE_HANDLE_FROM_BINDING
                | Opcode::CREATE_HANDLE_FOR_LIB
                | Opcode::ANNOTATE_HANDLE
        ),
        (
            Op::Load {
                volatile: false,
                atomic: None,
                ..
            },
            _,
        ) => module[instruction.ty].name().is_some(),
        _ => false,
    }
}
