//! A function as a graph of HLSL's operations, in SSA form, and the passes that put vectors and
//! intrinsics back together in it.

mod build;
mod cycles;
mod groups;
mod idioms;
mod products;
mod reductions;
mod signedness;
mod unshare;
mod vectors;

use crate::names::Symbol;
use crate::types::{Class, Scalar, Ty};
use hashbrown::HashTable;
use smallvec::SmallVec;
use std::mem::discriminant;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub type Nodes = SmallVec<[NodeId; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    /// `!` of a `bool`, and `~` of an integer.
    Not,
}

/// On `bool`, `And` and `Or` are the logical operators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        self.opposite().is_some()
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    pub fn commutes(self) -> bool {
        self.mirrored() == Some(self)
    }

    /// What gives the same result with the operands exchanged.
    pub fn mirrored(self) -> Option<Self> {
        use BinaryOp::*;
        Some(match self {
            Add | Multiply | And | Or | Xor | Equal | NotEqual => self,
            Less => Greater,
            Greater => Less,
            LessEqual => GreaterEqual,
            GreaterEqual => LessEqual,
            _ => return None,
        })
    }

    /// The comparison that gives the other answer, unless an operand is NaN and it is an order.
    pub fn opposite(self) -> Option<Self> {
        use BinaryOp::*;
        Some(match self {
            Equal => NotEqual,
            NotEqual => Equal,
            Less => GreaterEqual,
            GreaterEqual => Less,
            Greater => LessEqual,
            LessEqual => Greater,
            _ => return None,
        })
    }
}

/// Up to four lanes of a vector or matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lanes {
    count: u8,
    lanes: [u16; 4],
}

impl FromIterator<usize> for Lanes {
    fn from_iter<I: IntoIterator<Item = usize>>(lanes: I) -> Self {
        let mut result = Self::default();
        for (slot, lane) in result.lanes.iter_mut().zip(lanes) {
            *slot = lane as u16;
            result.count += 1;
        }
        result
    }
}

impl Lanes {
    pub fn count(self) -> usize {
        self.count.into()
    }

    pub fn get(self, at: usize) -> usize {
        self.lanes.get(at).map_or(0, |&lane| lane.into())
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        (0..self.count()).map(move |at| self.get(at))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The bits of a scalar.
    Constant(u64),
    /// A global, a parameter or a local array.
    Name(Symbol),
    /// `[struct]`.
    Member(Symbol),
    /// `[array, index]`.
    Index,
    /// `[object, argument...]`: a method that gives a place.
    Accessor(&'static str),
    /// `[index]`: `NonUniformResourceIndex`, which must stand where the index is used.
    NonUniform,
    /// `[vector]`.
    Swizzle(Lanes),
    /// `[scalar]`, in every lane.
    Splat,
    /// `[scalar or vector...]`, one after the other.
    Pack,
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// `[condition, if true, if false]`.
    Select,
    /// `[value]`, as the same number in the node's type.
    Convert,
    /// `[value]`, as the same bits in the node's type.
    Bitcast,
    /// `[matrix]`, cut down to the node's type.
    Truncate,
    /// A function that works on each lane by itself.
    Intrinsic(&'static str),
    /// A function that works on each lane of its first argument; the rest serve all lanes.
    Shuffle(&'static str),
    /// Any other function of HLSL.
    Call(&'static str),
    /// A function of the shader.
    Function(Symbol),
    /// `[object, argument...]`.
    Method(&'static str),
    /// `[object, argument...]`, with the node's type as the template's argument.
    TypedMethod(&'static str),
    /// `[place]`.
    Load,
    /// `[place, value]`.
    Store,
    /// `[]` or `[first value]`: a variable of its own, which a later call may write.
    Variable,
    /// `[member...]`: a variable of its own, with a list of initializers.
    Aggregate,
    /// `[condition]`.
    Discard,
    /// One value for each predecessor of the block.
    Phi,
    /// `[]` or `[value]`: what the block branches on or returns.
    Exit,
    /// `[node]`, which has replaced this one.
    Copy,
}

impl Op {
    /// As `==`, which the compiler finds too long to fold into a test of one byte.
    #[inline(always)]
    pub fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Binary(one), Self::Binary(other)) => one == other,
            _ => discriminant(&self) == discriminant(&other) && self == other,
        }
    }
}

/// What limits where an operation may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    None,
    /// It reads what a `Write` may change.
    Read,
    /// It also depends on which lanes run it, so it must stay in its branch.
    Convergent,
    /// It writes an output, which no expression reads.
    Output,
    Write,
}

/// Where a node stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    pub block: u32,
    /// Grows with each `Write`, so that nodes of one block and epoch may change places.
    pub epoch: u32,
    /// The order in the block.
    pub position: u32,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub ty: Ty,
    pub args: Nodes,
    /// The sign that its integer operands must have, if that matters.
    pub sign: Option<Class>,
    pub effect: Effect,
    pub is_precise: bool,
    /// Whether the compiler took it for signed, which changes nothing but how it reads.
    pub looks_signed: bool,
    /// Whether it must be unsigned, since DXC takes signed arithmetic never to overflow.
    pub may_overflow: bool,
    /// None for a node that is spelled out wherever it is used: a constant, a place or a swizzle.
    pub site: Option<Site>,
    /// What the source or its maker calls it.
    pub name: Option<Symbol>,
    /// Whether `name` is already its identifier.
    pub is_named_for_good: bool,
}

impl Node {
    pub fn new(op: Op, ty: impl Into<Ty>, args: &[NodeId]) -> Self {
        Self {
            op,
            ty: ty.into(),
            args: Nodes::from_slice(args),
            sign: None,
            effect: Effect::None,
            is_precise: false,
            looks_signed: false,
            may_overflow: false,
            site: None,
            name: None,
            is_named_for_good: false,
        }
    }

    pub fn signed(self, sign: Option<Class>) -> Self {
        Self { sign, ..self }
    }

    pub fn with_effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    /// Whether it must be written even if nothing uses it.
    pub fn is_root(&self) -> bool {
        matches!(self.effect, Effect::Output | Effect::Write)
    }

    /// Whether its first two operands may change places.
    pub fn commutes(&self) -> bool {
        match self.op {
            Op::Binary(op) => op.commutes(),
            Op::Intrinsic(name) => matches!(name, "min" | "max" | "mad" | "fma"),
            Op::Call(name) => name == "dot",
            _ => false,
        }
    }
}

#[derive(Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    /// The nodes that an equal one is merged into, each after its hash.
    shared: HashTable<(u32, NodeId)>,
    /// Whether an operand may be a `Copy`.
    has_copies: bool,
    /// Where new nodes stand.
    pub cursor: Site,
    /// The epoch of the last node that reads memory or other lanes.
    pub last_read_epoch: Option<u32>,
    /// Whether new arithmetic on floats is `precise`.
    pub is_precise: bool,
    /// The distinct predecessors of each block, in the order of its phis' operands.
    pub predecessors: Vec<Vec<u32>>,
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl std::ops::IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}

impl Graph {
    pub fn with_capacity(nodes: usize) -> Self {
        Self {
            nodes: Vec::with_capacity(nodes),
            shared: HashTable::with_capacity(nodes),
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// Runs every pass.
    pub fn improve(&mut self) {
        products::restore(self);
        reductions::restore(self);
        idioms::restore_scalar(self);
        vectors::restore(self);
        // The lanes of what has only now become a vector can be tested together too.
        if reductions::restore(self) {
            vectors::restore(self);
        }
        idioms::restore_vector(self);
        unshare::run(self);
        signedness::infer(self);
    }

    pub fn scalar(&self, id: NodeId) -> Scalar {
        self[id].ty.scalar()
    }

    /// The bits of a constant that is the same in every lane.
    pub fn bits(&self, id: NodeId) -> Option<u64> {
        match self[self.unsplat(id)].op {
            Op::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn is_float(&self, id: NodeId, value: f64) -> bool {
        let scalar = self.scalar(id);
        scalar.is_float() && self.bits(id) == Some(scalar.float_bits(value))
    }

    pub fn unsplat(&self, id: NodeId) -> NodeId {
        match self[id].op {
            Op::Splat => self[id].args[0],
            _ => id,
        }
    }

    /// The operands of a node that does `op`.
    #[inline(always)]
    pub fn operands<const N: usize>(&self, id: NodeId, op: Op) -> Option<[NodeId; N]> {
        let node = &self[id];
        if !node.op.is(op) {
            return None;
        }
        let args: [NodeId; N] = node.args[..].try_into().ok()?;
        Some(args.map(|arg| self.resolved(arg)))
    }

    /// The vector that a scalar is a lane of, and the lane.
    pub fn as_lane(&self, id: NodeId) -> Option<(NodeId, usize)> {
        match self[id].op {
            Op::Swizzle(lanes) if lanes.count() == 1 => Some((self[id].args[0], lanes.get(0))),
            _ => None,
        }
    }

    /// Whether a node is a vector whose lanes are still given one by one.
    pub fn is_loose_pack(&self, id: NodeId) -> bool {
        let node = &self[id];
        matches!(node.op, Op::Pack)
            && matches!(node.ty, Ty::Vector { .. })
            && node.args.len() == node.ty.width()
    }

    /// Whether a place is the same whenever it is named.
    pub fn is_fixed(&self, id: NodeId) -> bool {
        let node = &self[id];
        match (node.op, &node.args[..]) {
            (Op::Name(_), _) => true,
            (Op::Member(_) | Op::Swizzle(_), &[holder]) => self.is_fixed(holder),
            (Op::Index | Op::Accessor(_), [holder, indices @ ..]) => {
                indices.iter().all(|&index| self.bits(index).is_some()) && self.is_fixed(*holder)
            }
            _ => false,
        }
    }

    /// Whether no index on the way to a place is computed.
    pub fn has_constant_indices(&self, place: NodeId) -> bool {
        match (self[place].op, &self[place].args[..]) {
            (Op::Index, &[array, index]) => {
                self.bits(index).is_some() && self.has_constant_indices(array)
            }
            (Op::Member(_), &[holder]) => self.has_constant_indices(holder),
            _ => true,
        }
    }

    pub fn resolved(&self, mut id: NodeId) -> NodeId {
        while matches!(self[id].op, Op::Copy) {
            id = self[id].args[0];
        }
        id
    }

    /// Makes every use of a node a use of another, by the end of the pass.
    pub fn replace(&mut self, old: NodeId, new: NodeId) {
        let new = self.resolved(new);
        if old == new {
            return;
        }
        let name = self[old].name;
        let holder = self.as_lane(new).map_or(new, |(vector, _)| vector);
        if self[holder].site.is_some() {
            self[holder].name = self[holder].name.or(name);
        }
        self[old] = Node::new(Op::Copy, self[old].ty, &[new]);
        self.has_copies = true;
    }

    /// Ends a pass: no operand is a `Copy` afterwards.
    pub fn resolve_all(&mut self) {
        if !std::mem::take(&mut self.has_copies) {
            return;
        }
        let is_copy = |node: &Node| matches!(node.op, Op::Copy);
        let are_copies: Vec<_> = self.nodes.iter().map(is_copy).collect();
        for id in self.ids() {
            if self[id].args.iter().any(|arg| are_copies[arg.index()]) {
                self.resolve_args(id);
            }
        }
    }

    pub fn resolve_args(&mut self, id: NodeId) {
        for at in 0..self[id].args.len() {
            let arg = self[id].args[at];
            if matches!(self[arg].op, Op::Copy) {
                self[id].args[at] = self.resolved(arg);
            }
        }
    }

    /// How often each node is an operand of a node that is needed. A root counts once.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.len()];
        let mut pending: Vec<_> = self.ids().filter(|&id| self[id].is_root()).collect();
        for &root in &pending {
            counts[root.index()] = 1;
        }
        while let Some(id) = pending.pop() {
            for &arg in &self[id].args {
                counts[arg.index()] += 1;
                if counts[arg.index()] == 1 {
                    pending.push(arg);
                }
            }
        }
        counts
    }

    /// Visits the nodes with a site that a node's text refers to, once for each mention.
    pub fn visit_sited(&self, id: NodeId, visit: &mut impl FnMut(NodeId)) {
        if self[id].site.is_some() {
            return visit(id);
        }
        for &arg in &self[id].args {
            self.visit_sited(arg, visit);
        }
    }

    /// New nodes stand where this one does, and are as precise.
    pub fn move_to(&mut self, id: NodeId) {
        self.cursor = self[id].site.unwrap_or(self.cursor);
        self.is_precise = self[id].is_precise;
    }

    /// Where a phi's operand is computed: after all else in its predecessor.
    pub fn move_to_end_of(&mut self, block: u32) {
        self.cursor = Site {
            block,
            epoch: u32::MAX,
            position: u32::MAX - 1,
        };
    }
}
