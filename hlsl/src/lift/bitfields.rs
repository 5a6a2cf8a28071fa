//! Bitfields. The code loads and stores the integer that holds them, which HLSL cannot name.

use super::Lifter;
use crate::graph::{BinaryOp, Effect, NodeId, Op};
use crate::types::{Class, Scalar, Ty};

/// A place or its value, its lowest bit, and its width.
pub type Bitfield = (NodeId, u32, u32);

fn mask(width: u32) -> u64 {
    !u64::MAX.unbounded_shl(width)
}

impl Lifter<'_, '_> {
    pub(super) fn read_bitfields(
        &mut self,
        mut fields: Vec<Bitfield>,
        word: Scalar,
        is_mutable: bool,
    ) -> NodeId {
        for (field, ..) in &mut fields {
            *field = self.graph.load(*field, is_mutable);
        }
        let all = self.assembled(&fields, word);
        self.bitfields.insert(all, fields);
        all
    }

    fn assembled(&mut self, fields: &[Bitfield], word: Scalar) -> NodeId {
        let graph = &mut self.graph;
        let mut all = graph.constant(word, 0);
        for &(value, first, width) in fields {
            let mut field = graph.convert(value, Some(Class::Uint), word);
            if graph.scalar(value).class == Class::Int {
                let mask = graph.constant(word, mask(width));
                field = graph.binary(BinaryOp::And, field, mask);
            }
            let first = graph.constant(word, first.into());
            let shifted = graph.binary(BinaryOp::ShiftLeft, field, first);
            all = graph.binary(BinaryOp::Or, all, shifted);
        }
        all
    }

    /// The shifts and masks that take fields out of their integer again, as those fields.
    pub(super) fn extracted_bitfields(&mut self, value: NodeId) -> Option<NodeId> {
        let graph = &self.graph;
        let by_constant = |id, op| {
            graph
                .operands(id, Op::Binary(op))
                .and_then(|[left, right]| Some((left, graph.bits(right)?)))
        };
        let (scalar, mut source, mut kept) = (graph.scalar(value), value, u64::MAX);
        if let Some(masked) =
            by_constant(source, BinaryOp::And).filter(|_| !self.bitfields.contains_key(&source))
        {
            (source, kept) = masked;
        }
        let is_signed = graph[source].sign == Some(Class::Int);
        let (source, down) = by_constant(source, BinaryOp::ShiftRight).unwrap_or((source, 0));
        let (source, up) = by_constant(source, BinaryOp::ShiftLeft)
            .filter(|_| is_signed)
            .unwrap_or((source, 0));
        let fields = self
            .bitfields
            .get(&source)
            .filter(|_| source != value && up <= down && down < scalar.bits.into())?;
        if is_signed {
            let bits = ((down - up) as u32, u32::from(scalar.bits) - down as u32);
            let is_field = |&&(field, first, width): &&Bitfield| {
                (first, width) == bits
                    && graph.scalar(field) == scalar.with_class(Class::Int)
                    && kept == u64::MAX
            };
            return fields.iter().find(is_field).map(|&(field, ..)| field);
        }
        let mut taken = Vec::new();
        for &(field, first, width) in fields {
            let bits = mask(width).unbounded_shl(first);
            match bits & kept << down {
                0 => {}
                some if some == bits => taken.push((field, first - down as u32, width)),
                _ => return None,
            }
        }
        Some(self.assembled(&taken, scalar))
    }

    pub(super) fn write_bitfields(&mut self, fields: &[Bitfield], all: NodeId) {
        let graph = &mut self.graph;
        for &(place, first, width) in fields {
            let [first, mask] =
                [first.into(), mask(width)].map(|bits| graph.constant(graph.scalar(all), bits));
            let shifted = graph.signed_binary(BinaryOp::ShiftRight, Some(Class::Uint), all, first);
            let field = graph.binary(BinaryOp::And, shifted, mask);
            graph.effect(Effect::Write, Op::Store, Ty::Void, &[place, field]);
        }
    }
}
