//! Reading a value as the type that an instruction wants, where memory has it as another.

use super::Lifter;
use crate::graph::{BinaryOp, NodeId, Nodes, Op};
use crate::types::{Class, Scalar, Ty};
use dxil_base::Result;

impl Lifter<'_, '_> {
    /// The same bits if the sizes agree. Otherwise one side is a boolean or has minimum precision,
    /// which memory holds in 32 bits.
    pub(super) fn fit(&mut self, value: NodeId, to: Scalar) -> Result<NodeId> {
        let (ty, from) = (self.graph[value].ty, self.graph.scalar(value));
        let is_minimum = |scalar: Scalar| scalar.bits == 16 && !self.unit.names.is_16_bit_native;
        let sign = Some(from.class).filter(|_| from.is_integer());
        Ok(match (from.bits, to.bits) {
            _ if ty.width() == 0 => {
                refuse!("a {} that is kept as a number", ty.text(&self.unit.names))
            }
            _ if from.is_like(to) => value,
            (_, 1) if !from.is_float() => self.graph.convert(value, None, to),
            (1, _) if to.is_integer() => self.graph.convert(value, None, to),
            (64, 64) => {
                let mut lanes = self.graph.lanes(value);
                for lane in &mut lanes {
                    let words = self.words(*lane);
                    *lane = self.join_words(words, to);
                }
                self.graph.pack(&lanes)
            }
            (one, other) if one == other && !is_minimum(from) => self.graph.bitcast(value, to),
            (16, 32) | (32, 16) if from.is_float() == to.is_float() => {
                self.graph.convert(value, sign, to)
            }
            (1 | 16, 32) if from.bits == 1 || is_minimum(from) => {
                let held = if from.bits == 1 {
                    Scalar::UINT
                } else {
                    Scalar { bits: 32, ..from }
                };
                let widened = self.graph.convert(value, sign, held);
                self.graph.bitcast(widened, to)
            }
            (32, 16) if is_minimum(to) => {
                let held = self.graph.bitcast(value, Scalar { bits: 32, ..to });
                self.graph.convert(held, None, to)
            }
            _ => {
                let native = self.unit.names.is_16_bit_native;
                refuse!(
                    "the bits of a {} as a {}",
                    from.name(native),
                    to.name(native)
                )
            }
        })
    }

    /// The low and the high word of a 64-bit scalar.
    pub(super) fn words(&mut self, value: NodeId) -> [NodeId; 2] {
        let graph = &mut self.graph;
        if let Some(bits) = graph.bits(value) {
            return [graph.uint(bits as u32), graph.uint((bits >> 32) as u32)];
        }
        if let Some(words) = graph.operands(value, Op::Intrinsic("asdouble")) {
            return words;
        }
        if graph.scalar(value).is_float() {
            self.unit.needs_split_double = true;
            let both = graph.pure(Op::Call("splitDouble"), Ty::UINT.with_width(2), &[value]);
            return [graph.lane(both, 0), graph.lane(both, 1)];
        }
        let shift = graph.constant(graph.scalar(value), 32);
        let high = graph.signed_binary(BinaryOp::ShiftRight, Some(Class::Uint), value, shift);
        [value, high].map(|word| graph.convert(word, None, Scalar::UINT))
    }

    pub(super) fn join_words(&mut self, [low, high]: [NodeId; 2], to: Scalar) -> NodeId {
        let graph = &mut self.graph;
        if to.is_float() {
            let split = graph
                .as_lane(low)
                .filter(|&(both, lane)| lane == 0 && graph.as_lane(high) == Some((both, 1)));
            return match split.and_then(|(both, _)| graph.operands(both, Op::Call("splitDouble"))) {
                Some([whole]) => whole,
                None => graph.signed_call(
                    Op::Intrinsic("asdouble"),
                    to.into(),
                    Some(Class::Uint),
                    &[low, high],
                ),
            };
        }
        let [low, high] = [low, high].map(|word| graph.convert(word, Some(Class::Uint), to));
        let shift = graph.constant(to, 32);
        let high = graph.binary(BinaryOp::ShiftLeft, high, shift);
        graph.binary(BinaryOp::Or, high, low)
    }

    /// The lanes of a vector as scalars of another type, two for each if that has half the bits.
    pub(super) fn lanes_as(&mut self, vector: NodeId, to: Scalar) -> Result<Nodes> {
        let mut lanes = self.graph.lanes(vector);
        if self.graph.scalar(vector).bits == 64 && to.bits == 32 {
            lanes = lanes
                .into_iter()
                .flat_map(|lane| self.words(lane))
                .collect();
        }
        lanes.into_iter().map(|lane| self.fit(lane, to)).collect()
    }

    /// The other way round: `width` lanes of the type `to`.
    pub(super) fn vector_of(
        &mut self,
        scalars: &[NodeId],
        to: Scalar,
        width: usize,
    ) -> Result<NodeId> {
        let is_split = to.bits == 64
            && scalars
                .first()
                .is_some_and(|&first| self.graph.scalar(first).bits == 32);
        let mut lanes = Nodes::new();
        for pieces in scalars.chunks(1 + usize::from(is_split)).take(width) {
            lanes.push(match *pieces {
                [low, high] => {
                    let words = [self.fit(low, Scalar::UINT)?, self.fit(high, Scalar::UINT)?];
                    self.join_words(words, to)
                }
                _ => self.fit(pieces[0], to)?,
            });
        }
        Ok(self.graph.pack(&lanes))
    }
}
