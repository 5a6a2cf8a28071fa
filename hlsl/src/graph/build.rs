//! Adding nodes, each in its simplest form and only once.

use super::{BinaryOp, Effect, Graph, Lanes, Node, NodeId, Nodes, Op, UnaryOp};
use crate::names::Symbol;
use crate::types::{Class, Scalar, Ty};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::hash::{BuildHasher, Hash};

/// All that makes two nodes equal.
fn identity(node: &Node) -> impl Hash + PartialEq {
    let epoch = |epoch| {
        if node.effect == Effect::None {
            0
        } else {
            epoch
        }
    };
    let site = node.site.map(|site| (site.block, epoch(site.epoch)));
    (
        node.op,
        node.ty,
        &node.args[..],
        node.sign,
        node.is_precise,
        site,
    )
}

/// The table takes bits from both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Graph {
    pub fn add(&mut self, mut node: Node) -> NodeId {
        let is_spelled_out = match node.op {
            Op::Constant(_) | Op::Name(_) | Op::Member(_) | Op::Index | Op::Accessor(_) => true,
            Op::NonUniform | Op::Swizzle(_) | Op::Splat | Op::Truncate => true,
            Op::Pack => {
                node.args.len() <= 4 && node.args.iter().all(|&arg| self.bits(arg).is_some())
            }
            _ => false,
        };
        if node.effect == Effect::Write {
            self.cursor.epoch = self.cursor.epoch.saturating_add(1);
        }
        if matches!(node.effect, Effect::Read | Effect::Convergent) {
            self.last_read_epoch = Some(self.cursor.epoch);
        }
        node.site = (!is_spelled_out).then_some(self.cursor);
        let computes = matches!(
            node.op,
            Op::Unary(_) | Op::Binary(_) | Op::Intrinsic(_) | Op::Call(_)
        );
        let takes_floats = || {
            node.args
                .first()
                .is_some_and(|&arg| self.scalar(arg).is_float())
        };
        node.is_precise |= self.is_precise && computes && node.ty != Ty::Void && takes_floats();

        let new = NodeId(self.nodes.len() as u32);
        let is_unique = matches!(node.op, Op::Phi | Op::Variable | Op::Aggregate);
        if !is_unique && matches!(node.effect, Effect::None | Effect::Read) {
            let nodes = &self.nodes;
            let hash = FxBuildHasher.hash_one(identity(&node)) as u32;
            let is_equal = |&(other, id): &(u32, NodeId)| {
                other == hash && identity(&nodes[id.index()]) == identity(&node)
            };
            let entry = self.shared.entry(spread(hash), is_equal, |it| spread(it.0));
            let found = entry.or_insert((hash, new)).get().1;
            if found != new {
                // A pass may ask for it sooner than the code did.
                if let Some(site) = &mut self.nodes[found.index()].site {
                    site.epoch = site.epoch.min(self.cursor.epoch);
                    site.position = site.position.min(self.cursor.position);
                }
                return found;
            }
        }
        self.nodes.push(node);
        new
    }

    /// Adds a node that stands nowhere and equals no other, for an expression of a statement.
    pub fn fresh(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub fn signed_call(&mut self, op: Op, ty: Ty, sign: Option<Class>, args: &[NodeId]) -> NodeId {
        self.add(Node::new(op, ty, args).signed(sign))
    }

    /// A value with exactly this type, which it already has but for the sign.
    pub fn typed(&mut self, value: NodeId, scalar: Scalar) -> NodeId {
        self.signed_call(
            Op::Convert,
            self[value].ty.with_scalar(scalar),
            Some(scalar.class),
            &[value],
        )
    }

    /// An integer plus a constant, which joins any that has been added to it.
    pub fn offset_by(&mut self, value: NodeId, offset: i64) -> NodeId {
        let added = self
            .operands(value, Op::Binary(BinaryOp::Add))
            .and_then(|[base, added]| Some((base, self.bits(added)?)));
        let (base, added) = added.unwrap_or((value, 0));
        let total = self.filled(self[value].ty, added.wrapping_add_signed(offset));
        if offset == 0 {
            value
        } else {
            self.binary(BinaryOp::Add, base, total)
        }
    }

    pub fn pure(&mut self, op: Op, ty: impl Into<Ty>, args: &[NodeId]) -> NodeId {
        self.add(Node::new(op, ty, args))
    }

    pub fn effect(&mut self, effect: Effect, op: Op, ty: impl Into<Ty>, args: &[NodeId]) -> NodeId {
        self.add(Node::new(op, ty, args).with_effect(effect))
    }

    pub fn constant(&mut self, scalar: Scalar, bits: u64) -> NodeId {
        self.pure(Op::Constant(bits & scalar.mask()), scalar, &[])
    }

    pub fn uint(&mut self, value: u32) -> NodeId {
        self.constant(Scalar::UINT, value.into())
    }

    /// A constant in every lane of a type.
    pub fn filled(&mut self, ty: Ty, bits: u64) -> NodeId {
        let lane = self.constant(ty.scalar(), bits);
        self.splat(lane, ty.width())
    }

    pub fn name(&mut self, name: Symbol, ty: Ty) -> NodeId {
        self.pure(Op::Name(name), ty, &[])
    }

    /// A variable for a call to write.
    pub fn variable(&mut self, ty: impl Into<Ty>, name: Symbol) -> NodeId {
        let id = self.effect(Effect::Write, Op::Variable, ty, &[]);
        self[id].name = Some(name);
        id
    }

    /// Reads a place. What never changes needs no load, unless its index does.
    pub fn load(&mut self, place: NodeId, is_mutable: bool) -> NodeId {
        match is_mutable {
            true => self.effect(Effect::Read, Op::Load, self[place].ty, &[place]),
            false if self.is_fixed(place) => place,
            false => self.pure(Op::Load, self[place].ty, &[place]),
        }
    }

    pub fn splat(&mut self, scalar: NodeId, width: usize) -> NodeId {
        match width {
            1 => scalar,
            _ => self.pure(Op::Splat, self[scalar].ty.with_width(width), &[scalar]),
        }
    }

    pub fn lane(&mut self, vector: NodeId, lane: usize) -> NodeId {
        let node = &self[vector];
        match node.op {
            Op::Splat => node.args[0],
            Op::Pack if node.args.len() == node.ty.width() && lane < node.args.len() => {
                node.args[lane]
            }
            _ => self.swizzle(vector, Lanes::from_iter([lane])),
        }
    }

    pub fn lanes(&mut self, vector: NodeId) -> Nodes {
        (0..self[vector].ty.width())
            .map(|lane| self.lane(vector, lane))
            .collect()
    }

    pub fn swizzle(&mut self, vector: NodeId, lanes: Lanes) -> NodeId {
        let node = &self[vector];
        let is_whole = matches!(node.ty, Ty::Vector { .. }) && lanes.iter().eq(0..node.ty.width());
        match node.op {
            _ if is_whole => vector,
            Op::Swizzle(inner) => {
                self.swizzle(node.args[0], lanes.iter().map(|at| inner.get(at)).collect())
            }
            _ => self.pure(
                Op::Swizzle(lanes),
                node.ty.with_width(lanes.count()),
                &[vector],
            ),
        }
    }

    /// A vector of scalars, which stay apart until [`Self::joined`].
    pub fn pack(&mut self, lanes: &[NodeId]) -> NodeId {
        match *lanes {
            [] => self.uint(0),
            [first, ..] if lanes.iter().all(|&lane| lane == first) => {
                self.splat(first, lanes.len())
            }
            [first, ..] => self.pure(Op::Pack, self[first].ty.with_width(lanes.len()), lanes),
        }
    }

    /// A vector or matrix of this shape, from all its lanes.
    pub fn shaped(&mut self, ty: Ty, lanes: &[NodeId]) -> NodeId {
        let Ty::Matrix { columns, .. } = ty else {
            return self.pack(lanes);
        };
        let source = self
            .as_lane(lanes[0])
            .map(|(matrix, _)| matrix)
            .filter(|&matrix| self[matrix].ty == ty);
        if let Some(matrix) = source.filter(|&matrix| {
            lanes
                .iter()
                .enumerate()
                .all(|(at, &lane)| self.as_lane(lane) == Some((matrix, at)))
        }) {
            return matrix;
        }
        let rows: Nodes = lanes
            .chunks(columns.into())
            .map(|row| self.pack(row))
            .collect();
        self.pure(Op::Pack, ty, &rows)
    }

    /// The same vector as [`Self::pack`] gives, with neighbours from one vector as one swizzle.
    pub fn joined(&mut self, lanes: &[NodeId]) -> NodeId {
        let source = |id| self.as_lane(id).map(|(vector, _)| self.resolved(vector));
        let is_run = |&left: &NodeId, &right: &NodeId| {
            source(left).is_some() && source(left) == source(right)
        };
        let runs: SmallVec<[&[NodeId]; 4]> = lanes.chunk_by(is_run).collect();
        if runs.len() == lanes.len() || lanes.iter().all(|&lane| lane == lanes[0]) {
            return self.pack(lanes);
        }
        let mut parts = Nodes::new();
        for run in runs {
            let Some((vector, _)) = self.as_lane(run[0]) else {
                parts.push(run[0]);
                continue;
            };
            let vector = self.resolved(vector);
            let picked = run.iter().filter_map(|&lane| Some(self.as_lane(lane)?.1));
            match self[vector].ty {
                Ty::Vector { width, .. } if picked.clone().eq(0..width.into()) => {
                    parts.push(vector)
                }
                Ty::Vector { width: 5.., .. } => parts.extend_from_slice(run),
                _ if run.len() > 4 => parts.extend_from_slice(run),
                _ => parts.push(self.swizzle(vector, picked.collect())),
            }
        }
        match parts[..] {
            [whole] => whole,
            _ => self.pure(Op::Pack, self[lanes[0]].ty.with_width(lanes.len()), &parts),
        }
    }

    pub fn not(&mut self, value: NodeId) -> NodeId {
        let node = &self[value];
        match node.op {
            Op::Constant(bits) => self.constant(node.ty.scalar(), !bits),
            Op::Unary(UnaryOp::Not) => node.args[0],
            _ => self.pure(Op::Unary(UnaryOp::Not), node.ty, &[value]),
        }
    }

    pub fn negate(&mut self, value: NodeId) -> NodeId {
        self.pure(Op::Unary(UnaryOp::Negate), self[value].ty, &[value])
    }

    /// An operator whose result is the same for either sign.
    pub fn binary(&mut self, op: BinaryOp, left: NodeId, right: NodeId) -> NodeId {
        self.signed_binary(op, None, left, right)
    }

    pub fn signed_binary(
        &mut self,
        op: BinaryOp,
        sign: Option<Class>,
        left: NodeId,
        right: NodeId,
    ) -> NodeId {
        let is_constant = |id| self.bits(id).is_some();
        if let Some(mirrored) = op
            .mirrored()
            .filter(|_| is_constant(left) && !is_constant(right))
        {
            return self.signed_binary(mirrored, sign, right, left);
        }
        if let (BinaryOp::ShiftRight, Some(Class::Uint), Some(bits), Some(amount)) =
            (op, sign, self.bits(left), self.bits(right))
        {
            return self.filled(
                self[left].ty,
                bits >> (amount % u64::from(self.scalar(left).bits)),
            );
        }
        if let Some(simpler) = self.simplified(op, left, right) {
            return simpler;
        }
        let ty = match (op.is_comparison(), sign) {
            (true, _) => self[left].ty.with_scalar(Scalar::BOOL),
            (false, Some(class)) => self[left].ty.with_class(class),
            (false, None) => self[left].ty,
        };
        self.add(Node::new(Op::Binary(op), ty, &[left, right]).signed(sign))
    }

    fn simplified(&mut self, op: BinaryOp, left: NodeId, right: NodeId) -> Option<NodeId> {
        use BinaryOp::*;
        let (ty, scalar) = (self[left].ty, self.scalar(left));
        let constants = (self.bits(left), self.bits(right));
        if scalar.is_float() {
            let is_negation = op == Subtract && constants.0 == Some(scalar.sign_bit());
            return is_negation.then(|| self.negate(right));
        }
        Some(match (op, constants) {
            (Add, (Some(a), Some(b))) => self.filled(ty, a.wrapping_add(b)),
            (Subtract, (Some(a), Some(b))) => self.filled(ty, a.wrapping_sub(b)),
            (Or, (Some(a), Some(b))) => self.filled(ty, a | b),
            (Xor, (Some(a), Some(b))) => self.filled(ty, a ^ b),
            (Or, (_, Some(mask))) if mask == scalar.mask() => right,
            (And, (Some(a), Some(b))) => self.filled(ty, a & b),
            (ShiftLeft, (Some(a), Some(b))) => self.filled(ty, a << (b % u64::from(scalar.bits))),
            (Multiply, (Some(a), Some(b))) => self.filled(ty, a.wrapping_mul(b)),
            (Equal, (Some(a), Some(b))) => {
                self.filled(ty.with_scalar(Scalar::BOOL), (a == b).into())
            }
            (NotEqual, (Some(a), Some(b))) => {
                self.filled(ty.with_scalar(Scalar::BOOL), (a != b).into())
            }
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, (_, Some(0))) => left,
            (Multiply, (_, Some(1))) => left,
            (And, (_, Some(0))) => right,
            (And, (_, Some(mask))) if mask == scalar.mask() => left,
            (Xor, (_, Some(mask))) if mask == scalar.mask() => self.not(left),
            (Xor, _) if scalar == Scalar::BOOL => self.binary(NotEqual, left, right),
            (Subtract, (Some(0), _)) => self.negate(right),
            (Equal | NotEqual, (_, Some(bits @ (0 | 1)))) => {
                let truth = self.as_truth(left)?;
                if (op == Equal) == (bits == 1) {
                    truth
                } else {
                    self.not(truth)
                }
            }
            _ => return None,
        })
    }

    /// The `bool` that a value is, or was converted from.
    fn as_truth(&self, value: NodeId) -> Option<NodeId> {
        let source = self
            .operands(value, Op::Convert)
            .map_or(value, |[source]| source);
        [value, source]
            .into_iter()
            .find(|&id| self[id].ty.width() > 0 && self.scalar(id) == Scalar::BOOL)
    }

    pub fn select(&mut self, condition: NodeId, if_true: NodeId, if_false: NodeId) -> NodeId {
        let ty = self[if_true].ty;
        let is_logic = ty.scalar() == Scalar::BOOL && self[condition].ty == ty;
        match (
            self.bits(condition),
            self.bits(if_true),
            self.bits(if_false),
        ) {
            (Some(0), ..) => if_false,
            (Some(_), ..) => if_true,
            _ if if_true == if_false => if_true,
            (_, Some(1), _) if is_logic => self.binary(BinaryOp::Or, condition, if_false),
            (_, _, Some(0)) if is_logic => self.binary(BinaryOp::And, condition, if_true),
            _ => match self.operands(condition, Op::Unary(UnaryOp::Not)) {
                Some([opposite]) => self.pure(Op::Select, ty, &[opposite, if_false, if_true]),
                None => self.pure(Op::Select, ty, &[condition, if_true, if_false]),
            },
        }
    }

    /// The same number in another type. `sign` is that of the source, where it matters.
    pub fn convert(&mut self, value: NodeId, sign: Option<Class>, to: Scalar) -> NodeId {
        let (ty, from) = (self[value].ty.with_scalar(to), self.scalar(value));
        if from.is_like(to) {
            return value;
        }
        if to == Scalar::BOOL {
            let zero = self.filled(self[value].ty, 0);
            return self.binary(BinaryOp::NotEqual, value, zero);
        }
        match self.bits(value) {
            Some(bits) if !from.is_float() && to.is_integer() => {
                let is_signed = sign == Some(Class::Int);
                self.filled(
                    ty,
                    if is_signed {
                        from.signed(bits) as u64
                    } else {
                        bits
                    },
                )
            }
            _ => self.add(Node::new(Op::Convert, ty, &[value]).signed(sign)),
        }
    }

    /// The same bits in another type of the same size.
    pub fn bitcast(&mut self, value: NodeId, to: Scalar) -> NodeId {
        let ty = self[value].ty.with_scalar(to);
        if self.scalar(value).is_like(to) {
            return value;
        }
        if let Some(bits) = self.bits(value) {
            return self.filled(ty, bits);
        }
        match self.operands(value, Op::Bitcast) {
            Some([source]) if self.scalar(source).is_like(to) => source,
            _ => self.pure(Op::Bitcast, ty, &[value]),
        }
    }

    /// A function of each lane whose result has the type of its first argument.
    pub fn intrinsic(
        &mut self,
        name: &'static str,
        sign: Option<Class>,
        args: &[NodeId],
    ) -> NodeId {
        let ty = self[args[0]].ty;
        self.signed_call(
            Op::Intrinsic(name),
            sign.map_or(ty, |class| ty.with_class(class)),
            sign,
            args,
        )
    }
}
