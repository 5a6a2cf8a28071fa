//! Expressions as text, each with the type that its place needs.
//!
//! Every expression that is written has the scalar type that [`Writer::scalar_of`] says. Only a
//! literal may have none, where what is beside it gives it one.

use super::{Suffix, Writer, write_literal};
use crate::graph::{Node, NodeId, Op};
use crate::types::{Class, Scalar, Ty};
use dxil_base::{put, text::Put};

/// How tightly an expression holds together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Choice,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Primary,
}

/// What a place needs of an expression.
#[derive(Clone, Copy, Debug)]
pub enum Want {
    /// Its own type and width, even if it is a literal.
    Own,
    /// This scalar type and its own width, even if it is a literal.
    Exact(Scalar),
    /// This scalar type, beside an operand that has it: a literal is bare, and a splat its scalar.
    Beside(Scalar),
    /// The same, for a pattern of bits.
    Mask(Scalar),
    /// What HLSL converts to this type by itself, at its own width.
    Argument(Scalar),
    /// The same, and a splat is its scalar.
    Assignable(Scalar),
}

impl Writer<'_, '_> {
    pub(super) fn scalar_of(&self, id: NodeId) -> Scalar {
        let node = &self.code.graph[self.code.holder(id).unwrap_or(id)];
        match (self.code.holder(id), node.op) {
            (None, Op::Swizzle(_) | Op::Splat | Op::NonUniform | Op::Load) => {
                self.scalar_of(node.args[0])
            }
            (None, Op::Index) if self.code.graph[node.args[0]].ty.width() > 0 => {
                self.scalar_of(node.args[0])
            }
            _ => node.ty.scalar(),
        }
    }

    /// The bits of a literal, alone or in every lane.
    pub(super) fn literal(&self, id: NodeId) -> Option<u64> {
        self.code.inline(id).and(self.code.graph.bits(id))
    }

    pub(super) fn is_splat(&self, id: NodeId) -> bool {
        self.code
            .inline(id)
            .is_some_and(|node| node.op == Op::Splat)
    }

    pub(super) fn expression(&mut self, id: NodeId, want: Want) -> &mut Vec<u8> {
        self.operand(id, want, Rank::Choice);
        self.out
    }

    /// Writes an expression, in parentheses if it holds together less than `least`.
    pub(super) fn operand(&mut self, id: NodeId, want: Want, least: Rank) {
        let start = self.out.len();
        if self.converted(id, want) < least {
            self.out.insert(start, b'(');
            self.out.push(b')');
        }
    }

    pub(super) fn converted(&mut self, id: NodeId, want: Want) -> Rank {
        let (own, ty) = (self.scalar_of(id), self.code.graph[id].ty);
        let (Want::Exact(scalar)
        | Want::Beside(scalar)
        | Want::Mask(scalar)
        | Want::Argument(scalar)
        | Want::Assignable(scalar)) = want
        else {
            return self.converted(id, Want::Exact(own));
        };
        let scalar = if scalar.is_like(own) { scalar } else { own };
        match self.code.inline(id) {
            Some(&Node {
                op: Op::Constant(bits),
                ..
            }) => self.constant(scalar, bits, want),
            Some(node)
                if node.op == Op::Splat
                    && matches!(want, Want::Beside(_) | Want::Mask(_) | Want::Assignable(_)) =>
            {
                self.converted(node.args[0], want)
            }
            Some(node) if matches!(node.op, Op::Splat | Op::Pack) => {
                self.constructor(node, ty.with_scalar(scalar))
            }
            _ if scalar == own || matches!(want, Want::Argument(_) | Want::Assignable(_)) => {
                self.plain(id)
            }
            _ => self.cast(ty.with_scalar(scalar), id, Want::Own),
        }
    }

    fn constant(&mut self, scalar: Scalar, bits: u64, want: Want) -> Rank {
        let suffix = match want {
            Want::Exact(_) => Suffix::Always,
            Want::Mask(_) => Suffix::IfNeededInHex,
            _ => Suffix::IfNeeded,
        };
        let start = self.out.len();
        write_literal(scalar, bits, suffix, &self.unit.names, self.out);
        if self.out.get(start) == Some(&b'-') {
            Rank::Prefix
        } else {
            Rank::Primary
        }
    }

    fn cast(&mut self, ty: Ty, id: NodeId, want: Want) -> Rank {
        ty.write(&self.unit.names, self.out);
        self.out.put("(");
        self.expression(id, want).put(")");
        Rank::Primary
    }

    fn constructor(&mut self, node: &Node, ty: Ty) -> Rank {
        let repeats = if node.op == Op::Splat { ty.width() } else { 1 };
        if repeats > 4 || repeats > 1 && self.literal(node.args[0]).is_none() {
            ty.write(&self.unit.names, self.out.put("("));
            self.out.put(")");
            self.operand(node.args[0], Want::Argument(ty.scalar()), Rank::Prefix);
            return Rank::Prefix;
        }
        ty.write(&self.unit.names, self.out);
        self.list(
            "(",
            node.args
                .iter()
                .cycle()
                .take(repeats * node.args.len())
                .map(|&arg| (arg, Want::Argument(ty.scalar()))),
            ")",
        )
    }

    pub(super) fn list(
        &mut self,
        open: &str,
        items: impl IntoIterator<Item = (NodeId, Want)>,
        close: &str,
    ) -> Rank {
        self.out.put(open);
        for (at, (id, want)) in items.into_iter().enumerate() {
            self.out.put(if at > 0 { ", " } else { "" });
            self.expression(id, want);
        }
        self.out.put(close);
        Rank::Primary
    }

    /// The arguments of a function or method whose parameters have types of their own.
    fn arguments(&mut self, args: &[NodeId]) -> Rank {
        let wants: smallvec::SmallVec<[_; 8]> = args
            .iter()
            .map(|&arg| (arg, Want::Argument(self.scalar_of(arg))))
            .collect();
        self.list("(", wants, ")")
    }

    /// An expression in its own type.
    fn plain(&mut self, id: NodeId) -> Rank {
        let code = self.code;
        if let Some(variable) = code.holder(id) {
            self.out.put(
                self.identifiers
                    .get(&variable)
                    .map_or("undefined", String::as_str),
            );
            return Rank::Primary;
        }
        let (node, args) = (&code.graph[id], &code.graph[id].args[..]);
        if let Op::Member(_)
        | Op::Index
        | Op::Swizzle(_)
        | Op::Accessor(_)
        | Op::Method(_)
        | Op::TypedMethod(_) = node.op
        {
            self.operand(args[0], Want::Own, Rank::Primary);
        }
        match node.op {
            Op::Name(name) => {
                self.unit.mentioned.insert(name);
                self.out.put(&self.unit.names[name]);
            }
            Op::Member(name) => _ = self.out.put(".").put(&self.unit.names[name]),
            Op::Index => {
                _ = self.list(
                    "[",
                    [(args[1], Want::Argument(self.scalar_of(args[1])))],
                    "]",
                )
            }
            Op::Swizzle(lanes) => self.swizzle(code.graph[args[0]].ty, lanes.iter()),
            Op::Accessor(name) | Op::Method(name) | Op::TypedMethod(name) => {
                self.out.put(".").put(name);
                if let Op::TypedMethod(_) = node.op {
                    node.ty.write(&self.unit.names, self.out.put("<"));
                    self.out.put(if node.ty.width() > 4 { " >" } else { ">" });
                }
                self.arguments(&args[1..]);
            }
            Op::NonUniform => {
                _ = self.list("NonUniformResourceIndex(", [(args[0], Want::Own)], ")")
            }
            Op::Function(name) => {
                self.out.put(&self.unit.names[name]);
                self.arguments(args);
            }
            Op::Call(name)
                if node.sign.is_none()
                    && !name.starts_with(|first: char| first.is_ascii_lowercase())
                    && name != "WaveMatch" =>
            {
                self.out.put(name);
                self.arguments(args);
            }
            Op::Call(name) | Op::Shuffle(name) | Op::Intrinsic(name) => self.intrinsic(name, node),
            Op::Load => return self.converted(args[0], Want::Own),
            Op::Aggregate => {
                _ = self.list(
                    "{ ",
                    args.iter().map(|&arg| (arg, Want::Argument(Scalar::FLOAT))),
                    " }",
                )
            }
            Op::Discard => _ = self.out.put("discard"),
            Op::Convert | Op::Bitcast | Op::Truncate => return self.conversion(node),
            _ => return self.operator(node),
        }
        Rank::Primary
    }

    fn swizzle(&mut self, of: Ty, lanes: impl Iterator<Item = usize>) {
        self.out.put(if let Ty::Vector { width: 5.., .. } = of {
            ""
        } else {
            "."
        });
        for lane in lanes {
            match of {
                Ty::Matrix { columns, .. } => put!(
                    self.out,
                    "_m{}{}",
                    lane / usize::from(columns),
                    lane % usize::from(columns)
                ),
                Ty::Vector { width: 5.., .. } => put!(self.out, "[{lane}]"),
                _ => self.out.push(b"xyzw"[lane % 4]),
            }
        }
    }

    /// A function that has a form for each type, and chooses by its arguments.
    fn intrinsic(&mut self, name: &str, node: &Node) {
        self.out.put(name);
        let wanted = |writer: &Self, arg: NodeId| match (writer.scalar_of(arg), node.sign, node.op)
        {
            (own, Some(class), _) if own.is_integer() => own.with_class(class),
            (_, _, Op::Shuffle(_)) => node.ty.scalar(),
            (own, ..) => own,
        };
        let wants: smallvec::SmallVec<[_; 4]> = match node.op {
            Op::Intrinsic(_) => self
                .side_by_side(&node.args, wanted(self, node.args[0]))
                .into_iter()
                .collect(),
            Op::Shuffle(_) => node
                .args
                .iter()
                .enumerate()
                .map(|(at, &arg)| {
                    if at == 0 {
                        Want::Exact(wanted(self, arg))
                    } else {
                        Want::Argument(self.scalar_of(arg))
                    }
                })
                .collect(),
            _ => node
                .args
                .iter()
                .map(|&arg| Want::Exact(wanted(self, arg)))
                .collect(),
        };
        self.list("(", node.args.iter().copied().zip(wants), ")");
    }

    /// What operands of one type need, so that one of them gives the type and one the width.
    pub(super) fn side_by_side(
        &self,
        operands: &[NodeId],
        scalar: Scalar,
    ) -> smallvec::SmallVec<[Want; 3]> {
        let gives_both = operands
            .iter()
            .any(|&operand| self.literal(operand).is_none() && !self.is_splat(operand));
        (0..operands.len())
            .map(|at| {
                if at == 0 && !gives_both {
                    Want::Exact(scalar)
                } else {
                    Want::Beside(scalar)
                }
            })
            .collect()
    }

    fn conversion(&mut self, node: &Node) -> Rank {
        let (value, to) = (node.args[0], node.ty.scalar());
        let own = self.scalar_of(value);
        let from = node
            .sign
            .filter(|_| own.is_integer())
            .map_or(own, |class| own.with_class(class));
        match (node.op, to.class, to.bits) {
            (Op::Convert, ..) if from == to => return self.converted(value, Want::Exact(to)),
            (Op::Convert, ..) => return self.cast(node.ty, value, Want::Exact(from)),
            (Op::Truncate, ..) => {
                node.ty.write(&self.unit.names, self.out.put("("));
                self.out.put(")");
                self.operand(value, Want::Own, Rank::Prefix);
                return Rank::Prefix;
            }
            (_, Class::Float, 16) => self.out.put("asfloat16"),
            (_, Class::Float, _) => self.out.put("asfloat"),
            (_, Class::Int, 16) => self.out.put("asint16"),
            (_, Class::Int, _) => self.out.put("asint"),
            (_, _, 16) => self.out.put("asuint16"),
            _ => self.out.put("asuint"),
        };
        self.list("(", [(value, Want::Own)], ")")
    }
}
