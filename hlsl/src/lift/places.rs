//! Finds the member of a buffer or variable that is at an offset, and reads or writes it.

use super::{Lifter, bitfields::Bitfield, sum::Sum};
use crate::graph::{NodeId, Op};
use crate::interface::{Data, Member, Number, RecordId};
use crate::types::{Class, Scalar, Ty};
use dxil_base::Result;

/// What holds a buffer's members.
#[derive(Clone, Debug)]
pub struct Root {
    /// None for a `cbuffer` block, whose members go by their own names.
    pub place: Option<NodeId>,
    pub data: Data,
    pub is_mutable: bool,
}

/// Where one scalar of an access is.
pub enum Spot {
    /// A struct, an array or a vector.
    Whole { place: NodeId, data: Data },
    /// A lane of a scalar, vector or matrix, and a byte within that.
    Lane {
        place: NodeId,
        lane: usize,
        byte: u32,
    },
    /// The bitfields of an integer, and a byte within that.
    Bitfields {
        fields: Vec<Bitfield>,
        word: Scalar,
        byte: u32,
    },
}

impl Lifter<'_, '_> {
    /// Goes down to a scalar, or else to what has at most `size` bytes.
    pub(super) fn locate(&mut self, root: &Root, offset: Sum, size: Option<u64>) -> Result<Spot> {
        self.descend(root, offset.clone(), size).or_else(|refusal| {
            let offset = self.with_strides(offset);
            self.descend(root, offset, size).map_err(|_| refusal)
        })
    }

    fn descend(&mut self, root: &Root, mut offset: Sum, size: Option<u64>) -> Result<Spot> {
        let (mut place, mut data, whole) = (root.place, root.data.clone(), offset.constant);
        loop {
            let fits = size.is_some_and(|size| u64::from(data.size(&self.unit.records)) <= size);
            (place, data) = match (data, place) {
                (data, Some(place)) if fits && offset.constant == 0 && offset.terms.is_empty() => {
                    return Ok(Spot::Whole { place, data });
                }
                (Data::Record(id), _) if let Some(member) = self.member_at(id, &offset) => {
                    offset = offset.plus(-i64::from(member.offset));
                    if let (Some(word), Some(_), byte @ (0 | 4), true) = (
                        member.data.scalar(),
                        member.bits,
                        offset.constant,
                        offset.terms.is_empty(),
                    ) {
                        let all: Vec<_> = self.unit.records[id]
                            .members_at(member.offset)
                            .cloned()
                            .collect();
                        let bitfield = |member: &Member| {
                            member
                                .bits
                                .map(|(first, width)| (self.member(place, member), first, width))
                        };
                        let word = if word.is_integer() {
                            word.with_class(Class::Uint)
                        } else {
                            Scalar::UINT
                        };
                        return Ok(Spot::Bitfields {
                            fields: all.iter().rev().filter_map(bitfield).collect(),
                            word,
                            byte: byte as u32,
                        });
                    }
                    (Some(self.member(place, &member)), member.data)
                }
                (
                    Data::Array {
                        element,
                        stride,
                        length,
                    },
                    Some(array),
                ) => {
                    let index = match *element {
                        Data::Number(_) => offset.take_exact_index(stride, &mut self.graph),
                        _ => offset.take_index(stride),
                    };
                    if index.terms.is_empty() && !(0..length.into()).contains(&index.constant) {
                        break;
                    }
                    let index = index.node(&mut self.graph);
                    (
                        Some(self.graph.pure(
                            Op::Index,
                            element.ty(&self.unit.records),
                            &[array, index],
                        )),
                        (*element).clone(),
                    )
                }
                (Data::Number(number), Some(place))
                    if let Some(spot) = self.spot_in(place, number, offset.clone()) =>
                {
                    return Ok(spot);
                }
                _ => break,
            };
        }
        refuse!("an access at offset {whole}, where there is no member")
    }

    fn member_at(&self, id: RecordId, offset: &Sum) -> Option<Member> {
        let (records, byte) = (&self.unit.records, u32::try_from(offset.constant).ok()?);
        let record = &records[id];
        let holder = record.members_at(byte).next();
        let Some(step) = offset.terms.iter().map(|&(_, factor)| factor).min() else {
            return holder.cloned();
        };
        // An index picks a lane of a vector, or else is into an array. The constant can lie outside
        // that array, as in `a[i - 1]`.
        let is_lane = holder.is_some_and(|member| {
            member.data.scalar().is_some() && step < member.data.size(records).into()
        });
        let ends_before = |&at: &usize| record.members[at].end(records) <= byte;
        let nearest = record
            .indexable
            .get(record.indexable.partition_point(ends_before))
            .or(record.indexable.last());
        if is_lane {
            holder.cloned()
        } else {
            nearest.map(|&at| record.members[at].clone())
        }
    }

    fn member(&mut self, holder: Option<NodeId>, member: &Member) -> NodeId {
        let ty = member.data.ty(&self.unit.records);
        match holder {
            Some(holder) => self.graph.pure(Op::Member(member.name), ty, &[holder]),
            None => self.graph.name(member.name, ty),
        }
    }

    fn spot_in(&mut self, mut place: NodeId, number: Number, mut offset: Sum) -> Option<Spot> {
        if number.is_vector_of_one {
            let lane = Op::Member(self.unit.names.add("x"));
            place = self.graph.pure(lane, number.ty, &[place]);
        }
        if offset.terms.is_empty() {
            let (lane, byte) = number.lane_at(offset.constant.try_into().ok()?)?;
            return Some(Spot::Lane { place, lane, byte });
        }
        let (graph, scalar) = (&mut self.graph, number.ty.scalar());
        let vector = matches!(number.ty, Ty::Matrix { .. }).then(|| {
            offset
                .take_exact_index(number.vector_stride, graph)
                .node(graph)
        });
        let component = offset.take_index(number.scalar_size).node(graph);
        if !offset.terms.is_empty() || number.ty.is_scalar() {
            return None;
        }
        let (holder, index) = match (vector, number.ty) {
            (Some(vector), Ty::Matrix { columns, .. }) => {
                let (row, column) = if number.is_row_major {
                    (vector, component)
                } else {
                    (component, vector)
                };
                (
                    graph.pure(Op::Index, Ty::vector(scalar, columns.into()), &[place, row]),
                    column,
                )
            }
            _ => (place, component),
        };
        let byte = offset.constant as u32;
        Some(match graph.bits(index) {
            Some(lane) if lane < graph[holder].ty.width() as u64 => Spot::Lane {
                place: holder,
                lane: lane as usize,
                byte,
            },
            Some(_) => return None,
            None => Spot::Lane {
                place: graph.pure(Op::Index, scalar, &[holder, index]),
                lane: 0,
                byte,
            },
        })
    }

    /// The scalar of the type `wanted` that is at an offset.
    pub(super) fn read(&mut self, root: &Root, offset: Sum, wanted: Scalar) -> Result<NodeId> {
        let (value, byte) = match self.locate(root, offset.clone(), None)? {
            Spot::Whole { place, .. } => (place, 0),
            Spot::Lane { place, lane, byte } => {
                let whole = self.graph.load(place, root.is_mutable);
                (self.graph.lane(whole, lane), byte)
            }
            Spot::Bitfields { fields, word, byte } => {
                (self.read_bitfields(fields, word, root.is_mutable), byte)
            }
        };
        let value = match (self.graph.scalar(value).bits, wanted.bits, byte) {
            (64, 32, 0 | 4) => self.words(value)[byte as usize / 4],
            (32, 64, 0) => {
                let words = [
                    self.fit(value, Scalar::UINT)?,
                    self.read(root, offset.plus(4), Scalar::UINT)?,
                ];
                self.join_words(words, wanted)
            }
            (16, 32, _) | (32, 16, _) if self.unit.names.is_16_bit_native => refuse!(
                "an access of {} bits to a member of another size",
                wanted.bits
            ),
            (.., 0) => value,
            _ => refuse!("an access that starts inside a scalar"),
        };
        self.fit(value, wanted)
    }

    /// Stores scalars of one type, each `size` bytes after the one before.
    pub(super) fn write(
        &mut self,
        root: &Root,
        offset: &Sum,
        values: &[NodeId],
        size: u32,
    ) -> Result<()> {
        let mut pending: Vec<(NodeId, super::stores::LaneValues)> = Vec::new();
        let mut values = values.iter().copied().enumerate();
        while let Some((at, value)) = values.next() {
            let spot = self.locate(root, offset.clone().plus(at as i64 * i64::from(size)), None)?;
            let held = match spot {
                Spot::Lane { place, byte: 0, .. } => self.graph.scalar(place),
                Spot::Bitfields { word, byte: 0, .. } => word,
                _ => refuse!("a store that starts inside a scalar"),
            };
            let high = (held.bits == 64 && size == 4)
                .then(|| values.next())
                .flatten()
                .map(|(_, high)| high);
            if self.unit.names.is_16_bit_native && (held.bits == 16) != (size == 2) {
                refuse!("a store of {size} bytes to a member of another size");
            }
            let value = self.vector_of(
                &[value].into_iter().chain(high).collect::<Vec<_>>(),
                held,
                1,
            )?;
            match (spot, pending.last_mut()) {
                (Spot::Lane { place, lane, .. }, Some((last, lanes))) if *last == place => {
                    lanes.push((lane, value))
                }
                (Spot::Lane { place, lane, .. }, _) => pending.push((place, vec![(lane, value)])),
                (Spot::Bitfields { fields, .. }, _) => self.write_bitfields(&fields, value),
                (Spot::Whole { .. }, _) => {}
            }
        }
        pending
            .into_iter()
            .for_each(|(place, lanes)| self.store_in_memory(place, lanes));
        Ok(())
    }
}
