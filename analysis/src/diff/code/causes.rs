//! Code without the differences that only follow from a change that has had its own line: a move to
//! another shader model, a resource at another register, or a field at another offset.
//!
//! This decides only how a difference reads. The verdict has been given before.

use super::{
    definition::{Definition, Word, lines},
    terms::Token,
};
use crate::diff::{Subject, behaviour::Moves, pairing::Pairing};
use dxil_bitcode::ir::{BinaryOp, Body, GlobalId, Instruction, Op, Value};
use dxil_container::{ResourceKind, Version};
use dxil_shader::{
    Program,
    metadata::ResourceType,
    ops::{Call, OpCall, Opcode, Operand},
};
use rustc_hash::FxHashMap;

/// The most characters of a resource's name that stand for its handles.
const LABEL_LENGTH: usize = 48;

/// What has changed around the code.
pub(super) struct Causes {
    /// From shader model 6.6, handles are made in another way.
    handles_differ: bool,
    /// From 6.2, raw and structured buffers have operations of their own.
    buffer_operations_differ: bool,
    /// By the number of the pair.
    resources: Vec<ResourceCauses>,
    /// By side: the number of each resource's pair, by its position.
    numbers: [FxHashMap<usize, usize>; 2],
    /// Tokens for the new words, which follow those of the code.
    tokens: FxHashMap<Meaning, Token>,
    first_token: Token,
}

#[derive(Default)]
struct ResourceCauses {
    label: String,
    is_redeclared: bool,
    moves: Option<Moves>,
}

#[derive(PartialEq, Eq, Hash)]
enum Meaning {
    /// A resource's pair, its element if that is fixed, whether the index is non-uniform, and an
    /// annotation that departs from the declaration.
    Handle(usize, Option<u32>, bool, Option<[u32; 2]>),
    /// A scalar of a resource by its offset on a side, which is the old side if both have it.
    Scalar {
        resource: usize,
        side: usize,
        offset: u32,
    },
    Load,
    Store,
}

/// What becomes of a row.
enum Edit {
    /// It goes, and its users have this word in its place, and this label.
    Hide(Word, String),
    Replace(Vec<Word>),
}

impl Causes {
    /// `None` if nothing has changed that code follows.
    pub fn new(subjects: [Subject<'_>; 2], pairing: &Pairing, first_token: Token) -> Option<Self> {
        let straddles = |minor| {
            let models = subjects.map(|subject| subject.reflection.shader_model);
            let [old, new] = models.map(|model| model >= Some(Version::new(6, minor)));
            old != new
        };
        let resources = pairing.reflected.iter().enumerate().map(|(number, pair)| {
            let [Some(old), Some(new)] = *pair else {
                return ResourceCauses::default();
            };
            let name = new.name.as_ref().or(old.name.as_ref());
            let label = name.map(|name| name.chars().take(LABEL_LENGTH).collect());
            let declared = [old, new].map(|it| (it.register, it.space, it.count, &it.descriptor));
            ResourceCauses {
                label: label.unwrap_or_else(|| format!("resource{number}")),
                is_redeclared: declared[0] != declared[1],
                moves: (old.fields.as_deref().zip(new.fields.as_deref()))
                    .and_then(|fields| Moves::between(fields.into())),
            }
        });
        let numbers = [0, 1].map(|side| {
            let paired = pairing.resources.iter().enumerate();
            let paired = paired.filter(|(_, pair)| pair.iter().all(Option::is_some));
            paired
                .filter_map(|(number, pair)| Some((pair[side]?, number)))
                .collect()
        });
        let causes = Self {
            handles_differ: straddles(6),
            buffer_operations_differ: straddles(2),
            resources: resources.collect(),
            numbers,
            tokens: FxHashMap::default(),
            first_token,
        };
        let has_cause = |it: &ResourceCauses| it.is_redeclared || it.moves.is_some();
        let is_any = causes.follow_the_model() || causes.resources.iter().any(has_cause);
        is_any.then_some(causes)
    }

    pub fn follow_the_model(&self) -> bool {
        self.handles_differ || self.buffer_operations_differ
    }

    /// What a report says of code that differs in nothing else.
    pub fn describe(&self) -> &'static str {
        if self.resources.iter().any(|it| it.moves.is_some()) {
            "only to follow the new layout"
        } else if self.follow_the_model() {
            "only to follow the shader model"
        } else {
            "only to follow the new bindings"
        }
    }

    /// A function without what follows from the causes.
    pub fn set_aside(
        &mut self,
        side: usize,
        program: &Program,
        function: GlobalId,
        definition: &Definition,
    ) -> Option<Definition> {
        let module = program.module();
        let body = module[function].body()?;
        let lines = lines(module, function);
        let values: Vec<_> = (0..definition.len())
            .map(|row| lines[definition.place(row)])
            .collect();
        let mut rows = vec![0; body.instructions.len()];
        for (row, value) in values.iter().enumerate() {
            if let Value::Instruction(id) = value {
                rows[id.index()] = row;
            }
        }
        let mut editor = Editor {
            causes: self,
            side,
            program,
            function,
            body,
            definition,
            rows,
        };
        let edits = values.iter().map(|&value| editor.edit(value));
        let edits: Vec<_> = edits.collect();
        let may_go = |row: usize| {
            body.instruction(values[row])
                .is_some_and(|it| only_prepares(program, it))
        };
        Some(apply(definition, edits, may_go))
    }

    fn word(&mut self, meaning: Meaning) -> Word {
        let next = self.first_token + self.tokens.len() as Token;
        Word::token(*self.tokens.entry(meaning).or_insert(next))
    }
}

/// Whether an instruction does nothing once nothing uses it.
fn only_prepares(program: &Program, instruction: &Instruction) -> bool {
    let opcode = program.op_call(instruction).map(|call| call.opcode);
    opcode == Some(Opcode::CBUFFER_LOAD_LEGACY)
        || matches!(
            instruction.op,
            Op::Binary { .. } | Op::Cast(_) | Op::GetElementPtr { .. } | Op::Load { .. }
        )
}

/// Makes the edits, and drops each row that `may_go` and whose last use they took away.
fn apply(
    definition: &Definition,
    edits: Vec<Option<Edit>>,
    may_go: impl Fn(usize) -> bool,
) -> Definition {
    let words = |row: usize| match &edits[row] {
        Some(Edit::Hide(..)) => &[][..],
        Some(Edit::Replace(words)) => words,
        None => definition.row(row),
    };
    let stand_in = |word: &Word| match word.row().map(|row| &edits[row]) {
        Some(Some(Edit::Hide(other, _))) => *other,
        _ => *word,
    };
    let mut was_used = vec![false; definition.len()];
    let mut uses = vec![0u32; definition.len()];
    for row in 0..definition.len() {
        for used in definition.row(row).iter().filter_map(|word| word.row()) {
            was_used[used] = true;
        }
        for used in words(row).iter().filter_map(|word| stand_in(word).row()) {
            uses[used] += 1;
        }
    }
    let mut hidden = Vec::new();
    let mut is_kept = vec![true; definition.len()];
    for row in (0..definition.len()).rev() {
        let label = match &edits[row] {
            Some(Edit::Hide(_, label)) => label.clone(),
            _ if was_used[row] && uses[row] == 0 && may_go(row) => "row".into(),
            _ => continue,
        };
        is_kept[row] = false;
        hidden.push((definition.place(row), label));
        for used in words(row).iter().filter_map(|word| stand_in(word).row()) {
            uses[used] -= 1;
        }
    }
    definition.edited(&is_kept, hidden, |row| {
        words(row).iter().map(stand_in).collect()
    })
}

struct Editor<'a> {
    causes: &'a mut Causes,
    side: usize,
    program: &'a Program,
    function: GlobalId,
    body: &'a Body,
    definition: &'a Definition,
    /// By instruction.
    rows: Vec<usize>,
}

impl Editor<'_> {
    fn edit(&mut self, value: Value) -> Option<Edit> {
        let instruction = self.body.instruction(value)?;
        if instruction.op == Op::ExtractValue {
            return self.field_of_row(value, instruction);
        }
        match self.program.call(instruction)? {
            Call::AnnotateHandle(annotation) => self.handle(value, Some(annotation.handle())),
            Call::CreateHandle(_)
            | Call::CreateHandleFromBinding(_)
            | Call::CreateHandleForLib(_) => self.handle(value, None),
            call @ (Call::BufferLoad(_) | Call::RawBufferLoad(_)) => {
                self.buffer_access(value, &call, Meaning::Load)
            }
            call @ (Call::BufferStore(_) | Call::RawBufferStore(_)) => {
                self.buffer_access(value, &call, Meaning::Store)
            }
            _ => None,
        }
    }

    /// An instruction's row: what it does, its type, and its operands.
    fn words(&self, value: Value) -> Option<(&[Word], &[Word])> {
        let Value::Instruction(id) = value else {
            return None;
        };
        Some(self.definition.row(self.rows[id.index()]).split_at(2))
    }

    fn operand(&self, call: Value, operand: Operand<'_>) -> Option<Word> {
        self.words(call)?.1.get(operand.position()).copied()
    }

    fn local(&self, value: Value) -> Option<Word> {
        match value {
            Value::Instruction(id) => Some(Word::local(self.rows[id.index()])),
            _ => None,
        }
    }

    /// A number as a constant, plus the instruction that is added to it, if there is one.
    fn sum(&self, value: Value) -> Option<(u32, Option<Word>)> {
        let module = self.program.module();
        if let Some(constant) = module.integer(value) {
            return Some((constant as u32, None));
        }
        if let Some((
            Op::Binary {
                op: BinaryOp::ADD, ..
            },
            &[term, constant],
        )) = module.operation(value, self.body)
            && let (Some(term), Some(constant)) = (self.local(term), module.integer(constant))
        {
            return Some((constant as u32, Some(term)));
        }
        Some((0, Some(self.local(value)?)))
    }

    /// The creation of a handle, or the annotation of `annotated`.
    fn handle(&mut self, value: Value, annotated: Option<Operand<'_>>) -> Option<Edit> {
        let handle = self.program.direct_handle(value, self.body)?;
        let creation = handle.creation?;
        let position = creation.resource()?;
        let number = *self.causes.numbers[self.side].get(&position)?;
        let resource = &self.causes.resources[number];
        if !self.causes.handles_differ && !resource.is_redeclared {
            return None;
        }
        let label = resource.label.clone();
        let words = |ty: ResourceType| {
            let mut plain = ty;
            plain.alignment_log2 = 0;
            plain.to_words()
        };
        let declared = words(self.program.resources().ok()?.get(position)?.ty);
        let departure = handle
            .ty
            .map(words)
            .filter(|&annotation| annotation != declared);
        let (register, term) = creation
            .index
            .map_or(Some((0, None)), |index| self.sum(index))?;
        let element = Some(register.wrapping_sub(creation.first));
        let is_non_uniform = creation.is_non_uniform && term.is_some();
        let word = self
            .causes
            .word(Meaning::Handle(number, element, is_non_uniform, departure));
        match (term, annotated) {
            (None, _) => Some(Edit::Hide(word, label)),
            (Some(term), None) => Some(Edit::Replace(vec![word, self.words(value)?.0[1], term])),
            (Some(_), Some(inner)) if departure.is_none() => {
                Some(Edit::Hide(self.local(inner.value())?, label))
            }
            (Some(_), Some(_)) => None,
        }
    }

    /// The number of the pair of the one resource that a handle can be of.
    fn resource(&self, handle: Operand<'_>) -> Option<(usize, ResourceKind)> {
        let handle = self.program.handles().of(self.function, handle.value())?;
        let number = *self.causes.numbers[self.side].get(&handle.resource()?)?;
        Some((number, handle.ty?.kind))
    }

    fn scalar(&mut self, resource: usize, offset: u32) -> Word {
        let (side, offset) = match &self.causes.resources[resource].moves {
            Some(moves) => {
                let mut sizes = [4, 2, 8].into_iter();
                let old = sizes.find_map(|size| moves.old_offset(self.side, offset.into(), size));
                old.map_or((self.side, offset), |old| (0, old))
            }
            None => (0, offset),
        };
        self.causes.word(Meaning::Scalar {
            resource,
            side,
            offset,
        })
    }

    /// A scalar that is taken from a cbuffer's row stands for its field, whichever row holds that.
    fn field_of_row(&mut self, value: Value, instruction: &Instruction) -> Option<Edit> {
        let module = self.program.module();
        let &[row, Value::Index(column)] = &module[instruction.operands] else {
            return None;
        };
        let Call::CBufferLoadLegacy(load) = self.program.call(self.body.instruction(row)?)? else {
            return None;
        };
        let (resource, _) = self.resource(load.handle())?;
        self.causes.resources[resource].moves.as_ref()?;
        let (first_row, term) = self.sum(load.row().value())?;
        let width = 16u32.checked_div(module[load.ty].members().len() as u32)?;
        let offset = first_row
            .checked_mul(16)?
            .checked_add(column.checked_mul(width)?)?;
        let mut words = self.words(value)?.0.to_vec();
        words.extend([
            self.operand(row, load.handle())?,
            self.scalar(resource, offset),
        ]);
        words.extend(term);
        Some(Edit::Replace(words))
    }

    /// An access to a raw or structured buffer, without what only one of its two spellings has.
    fn buffer_access(&mut self, value: Value, call: &OpCall<'_>, meaning: Meaning) -> Option<Edit> {
        let (resource, kind) = self.resource(call.handle()?)?;
        let has_moves = self.causes.resources[resource].moves.is_some();
        let is_untyped = matches!(
            kind,
            ResourceKind::RAW_BUFFER | ResourceKind::STRUCTURED_BUFFER
        );
        if !is_untyped || !has_moves && !self.causes.buffer_operations_differ {
            return None;
        }
        let mask = call.mask().filter(|_| meaning == Meaning::Store);
        let mut words = self.words(value)?.0.to_vec();
        words.push(self.causes.word(meaning));
        let operands = [call.handle(), call.index(), mask].into_iter().flatten();
        for operand in operands.chain(call.values()) {
            words.push(self.operand(value, operand)?);
        }
        let offset = call.element_offset()?;
        match self.sum(offset.value()) {
            Some((constant, term)) => {
                words.push(self.scalar(resource, constant));
                words.extend(term);
            }
            None => words.push(self.operand(value, offset)?),
        }
        Some(Edit::Replace(words))
    }
}
