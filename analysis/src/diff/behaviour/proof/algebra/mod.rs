//! Terms: what values are, as functions of a shader's inputs.
//!
//! Both shaders build their terms in one arena, which holds each term once and only in its normal
//! form. So two values are proved equal exactly when they are the same [`Term`].

mod choice;
mod coefficient;
mod compare;
mod identity;
mod integer;
mod memory;
mod ring;
mod scalar;

pub(super) use memory::Place;

use dxil_bitcode::ir::Op;
use dxil_shader::ops::Opcode;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::hash::BuildHasher;

/// A value. Its operands are earlier terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term(u32);

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    /// The empty tuple, which fills an operand that does not apply.
    pub const NOTHING: Self = Self(2);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(super) type Operands = SmallVec<[Term; 12]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Ty {
    /// Of 1 to 64 bits.
    Integer(u8),
    /// Of 16, 32 or 64 bits.
    Float(u8),
    /// Any other type of LLVM's, by the term that spells it.
    Other(Term),
    /// Of what is no value of the shader's, such as the state of memory.
    None,
}

impl Ty {
    pub const BOOL: Self = Self::Integer(1);
    pub const WORD: Self = Self::Integer(32);

    /// The bits that a scalar has.
    pub fn mask(self) -> u64 {
        match self {
            Self::Integer(bits) | Self::Float(bits) => u64::MAX >> (64 - bits),
            _ => 0,
        }
    }

    fn sign_bit(self) -> u64 {
        self.mask() ^ self.mask() >> 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    /// A scalar's bits.
    Constant(u64),
    Undefined,
    /// An aggregate of zeros.
    Zeros,
    /// An array's elements, so many bytes apart.
    Array(u32),
    Tuple,
    /// `[condition, if true, if false]`: a node of a decision diagram.
    Choice,
    /// Arithmetic that may be rearranged: of integers, or of floats under `fast`.
    Add,
    Subtract,
    Multiply,
    Divide,
    /// An instruction that only computes, less the flags that do not matter.
    Instruction(Op),
    /// A `dx.op` call's arguments, then whatever else it depends on.
    Operation {
        opcode: Opcode,
        is_precise: bool,
    },
    /// A name or a number that both shaders mean the same by.
    Symbol(Symbol, u32),
    /// `[object, byte offset]`.
    Pointer,
    /// `[memory, object, element, byte offset]`.
    Read,
    /// The same operands: neighbouring components of a buffer, of which those in the mask are read.
    Components {
        mask: u8,
    },
    /// `[memory, object, element, byte offset, value]`: memory after a write of so many bytes.
    Write(u32),
    /// `[what is done, memory, lanes]`: memory after anything that nothing may pass.
    Effect,
    /// `[effect]`: what it returns (0), or leaves behind a pointer among its arguments.
    Result(u32),
    /// `[outer lanes, condition]`: the lanes that are active.
    Lanes,
    /// `[name]`: a variable of the loop at this depth, as an iteration starts.
    Variable(u8),
    /// `[condition to go on, (variable, first value, next value)...]`, at this depth.
    Loop(u8),
    /// `[loop, term]`: the term in the last iteration of the loop at this depth.
    Last(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Text,
    Type,
    Argument,
    /// Memory that no pointer into another variable reaches.
    Variable,
    /// An `alloca` or a static variable, by its channel. The number differs between the shaders, so
    /// no term that is compared holds one.
    Local,
    /// `[initialiser]`: what a variable of so many bytes holds at first.
    Contents,
    /// What memory holds as a function starts.
    Start,
    /// `[name]`: a function.
    Function,
    /// A resource, by the number of its pair.
    Resource,
    /// The heap of resources (0) or of samplers (1).
    Heap,
    /// `[facts...]`: a signature element, by the number of its pair.
    Element,
    /// `[contents]`: a constant variable.
    Table,
    /// `[descriptor, type]`.
    Handle,
    /// Something of this side's that equals nothing of the other's.
    Unpaired,
    Discard,
    Unreachable,
}

struct Node {
    operator: Operator,
    ty: Ty,
    operands: std::ops::Range<u32>,
    /// A bit for the depth of each loop whose variables it depends on.
    loops: u32,
    /// Itself, or the earlier term that it was shown to equal.
    representative: Term,
}

/// The arena.
///
/// When its steps run out, its functions return quickly with terms that mean nothing. Whoever
/// concludes anything from a term asks [`is_exhausted`](Self::is_exhausted) first.
pub(super) struct Terms {
    nodes: Vec<Node>,
    operands: Vec<Term>,
    table: HashTable<Term>,
    texts: FxHashMap<Vec<u8>, u32>,
    choices: choice::Memo,
    samples: ring::Samples,
    steps_left: usize,
}

impl Terms {
    pub fn new(steps: usize, expected_terms: usize) -> Self {
        let mut terms = Self {
            nodes: Vec::with_capacity(expected_terms),
            operands: Vec::with_capacity(2 * expected_terms),
            table: HashTable::with_capacity(expected_terms),
            texts: FxHashMap::default(),
            choices: choice::Memo::default(),
            samples: ring::Samples::with_capacity(expected_terms),
            steps_left: steps,
        };
        terms.constant(Ty::BOOL, 0);
        terms.constant(Ty::BOOL, 1);
        terms.tuple(&[]);
        terms
    }

    pub fn spend(&mut self, steps: usize) {
        self.steps_left = self.steps_left.saturating_sub(steps);
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps_left == 0
    }

    pub fn operator(&self, term: Term) -> Operator {
        self.nodes[term.index()].operator
    }

    pub fn ty(&self, term: Term) -> Ty {
        self.nodes[term.index()].ty
    }

    pub fn operands(&self, term: Term) -> &[Term] {
        let range = &self.nodes[term.index()].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    /// The operands of a term, if it applies this operator to so many.
    pub fn parts<const N: usize>(&self, term: Term, operator: Operator) -> Option<[Term; N]> {
        (self.operator(term) == operator).then(|| self.operands(term).try_into().ok())?
    }

    /// The bits of a scalar constant.
    pub fn bits(&self, term: Term) -> Option<u64> {
        match self.operator(term) {
            Operator::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn symbol_of(&self, term: Term) -> Option<Symbol> {
        match self.operator(term) {
            Operator::Symbol(symbol, _) => Some(symbol),
            _ => None,
        }
    }

    pub fn varies_in_loop(&self, term: Term, depth: u8) -> bool {
        self.nodes[term.index()].loops >> depth & 1 != 0
    }

    pub fn constant(&mut self, ty: Ty, bits: u64) -> Term {
        self.node(Operator::Constant(bits & ty.mask()), ty, &[])
    }

    pub fn word(&mut self, value: u64) -> Term {
        self.constant(Ty::WORD, value)
    }

    pub fn tuple(&mut self, members: &[Term]) -> Term {
        self.node(Operator::Tuple, Ty::None, members)
    }

    pub fn symbol(&mut self, symbol: Symbol, number: u32, operands: &[Term]) -> Term {
        self.node(Operator::Symbol(symbol, number), Ty::None, operands)
    }

    pub fn undefined(&mut self, ty: Ty) -> Term {
        self.opaque(Operator::Undefined, ty, &[])
    }

    pub fn text(&mut self, text: &[u8]) -> Term {
        self.spend(text.len() / 16);
        let count = self.texts.len() as u32;
        let number = *self.texts.entry(text.to_vec()).or_insert(count);
        self.symbol(Symbol::Text, number, &[])
    }

    /// A term about which no rule is known. A boolean becomes a decision on it.
    pub fn opaque(&mut self, operator: Operator, ty: Ty, operands: &[Term]) -> Term {
        let term = self.node(operator, ty, operands);
        match ty {
            Ty::BOOL => self.node(Operator::Choice, ty, &[term, Term::TRUE, Term::FALSE]),
            _ => term,
        }
    }

    pub fn node(&mut self, operator: Operator, ty: Ty, operands: &[Term]) -> Term {
        self.intern(operator, ty, operands).0
    }

    /// The term, and whether it is new.
    fn intern(&mut self, operator: Operator, ty: Ty, operands: &[Term]) -> (Term, bool) {
        self.spend(1 + operands.len() / 4);
        let hash = FxBuildHasher.hash_one((operator, ty, operands));
        let is_it = |&term: &Term| {
            self.operands(term) == operands
                && self.operator(term) == operator
                && self.ty(term) == ty
        };
        if let Some(found) = self.table.find(hash, is_it) {
            return (self.nodes[found.index()].representative, false);
        }

        self.spend(2);
        let inherited = operands.iter().map(|it| self.nodes[it.index()].loops);
        let inherited = inherited.fold(0, |all, loops| all | loops);
        let loops = match operator {
            // Its operand is only a name.
            Operator::Variable(depth) => 1 << depth,
            Operator::Loop(depth) | Operator::Last(depth) => inherited & !(1 << depth),
            _ => inherited,
        };
        let (term, start) = (Term(self.nodes.len() as u32), self.operands.len() as u32);
        self.operands.extend_from_slice(operands);
        self.nodes.push(Node {
            operator,
            ty,
            operands: start..self.operands.len() as u32,
            loops,
            representative: term,
        });
        let (nodes, pool) = (&self.nodes, &self.operands);
        self.table.insert_unique(hash, term, |term| {
            let node = &nodes[term.index()];
            let operands = &pool[node.operands.start as usize..node.operands.end as usize];
            FxBuildHasher.hash_one((node.operator, node.ty, operands))
        });
        (term, true)
    }
}
