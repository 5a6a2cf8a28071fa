//! Where DXC puts the elements of a signature: each in the first place that will take it. HLSL has
//! no way to say otherwise, so this finds the signatures that it cannot declare.

use dxil_base::Result;
use dxil_container::InterpolationMode;
use dxil_shader::Program;
use dxil_shader::metadata::SignatureElement;
use dxil_shader::semantics::{Interpretation, SignatureKind, SignaturePoint};
use std::cmp::Reverse;

const ROWS: usize = 32;

#[derive(Clone, Copy, Default)]
struct Row {
    /// The rank of the element in each column. Ranks may not fall from left to right.
    columns: [Option<u8>; 4],
    /// The interpolation of its elements, and whether they have 16 bits.
    format: Option<(InterpolationMode, bool)>,
    /// Whether an array goes on from it upwards, and downwards.
    indexed: (bool, bool),
    /// Whether it holds what forbids any more arrays.
    is_indexing_fixed: bool,
    holds_distances: bool,
}

struct Shape {
    rows: usize,
    columns: usize,
    format: (InterpolationMode, bool),
    role: Interpretation,
    /// Whether its rows hold clip and cull distances, and nothing else.
    keeps_apart: bool,
}

impl Shape {
    fn rank(&self) -> u8 {
        match self.role {
            Interpretation::Arbitrary => 0,
            Interpretation::Generated => 2,
            _ => 1,
        }
    }

    /// When `-pack-optimized` gets to it.
    fn turn(&self) -> u8 {
        match self.role {
            Interpretation::Arbitrary | Interpretation::SystemValue if self.columns == 4 => 0,
            Interpretation::TessFactor if self.rows > 1 => 1,
            Interpretation::Arbitrary => 2,
            Interpretation::ClipCull => 4,
            Interpretation::Generated => 5,
            _ => 3,
        }
    }

    fn is_system_value(&self) -> bool {
        matches!(
            self.role,
            Interpretation::SystemValue | Interpretation::Generated
        )
    }

    fn indexed(&self, row: usize) -> (bool, bool) {
        (row > 0, row + 1 < self.rows)
    }

    fn fits(&self, grid: &[Row], top: usize, left: usize) -> bool {
        let covers =
            |all: (bool, bool), some: (bool, bool)| (all.0 || !some.0) && (all.1 || !some.1);
        grid[top..top + self.rows]
            .iter()
            .enumerate()
            .all(|(at, row)| {
                let suits_indexing = (!self.is_system_value() || row.indexed == (false, false))
                    && (!row.is_indexing_fixed || covers(row.indexed, self.indexed(at)))
                    && (self.role != Interpretation::TessFactor
                        || covers(self.indexed(at), row.indexed));
                let suits_columns = row.columns.iter().enumerate().all(|(column, held)| {
                    held.is_none_or(|rank| {
                        column < left && rank <= self.rank()
                            || column >= left + self.columns && rank >= self.rank()
                    })
                });
                let suits_company = row.format.is_none_or(|format| {
                    format == self.format && row.holds_distances == self.keeps_apart
                });
                suits_indexing && suits_columns && suits_company
            })
    }

    fn place(&self, grid: &mut [Row; ROWS]) -> Option<(usize, usize)> {
        let first_column = if self.role == Interpretation::TessFactor && self.rows > 1 {
            3
        } else {
            0
        };
        let (last_row, last_column) = (
            ROWS.checked_sub(self.rows)?,
            4usize.checked_sub(self.columns)?,
        );
        let mut places = (0..=last_row)
            .flat_map(|top| (first_column..=last_column).map(move |left| (top, left)));
        let (top, left) = places.find(|&(top, left)| self.fits(grid, top, left))?;
        for (at, row) in grid[top..top + self.rows].iter_mut().enumerate() {
            row.columns[left..left + self.columns].fill(Some(self.rank()));
            row.format = Some(self.format);
            row.indexed = (
                row.indexed.0 || self.indexed(at).0,
                row.indexed.1 || self.indexed(at).1,
            );
            row.is_indexing_fixed |=
                self.is_system_value() || self.role == Interpretation::TessFactor;
            row.holds_distances = self.keeps_apart;
        }
        Some((top, left))
    }
}

/// `-pack-optimized` first puts the clip and cull distances side by side, and then places each row of them.
fn join_distances(packed: &mut Vec<(&SignatureElement, Shape)>) {
    let (mut distances, others): (Vec<_>, _) = packed
        .drain(..)
        .partition(|(_, shape)| shape.role == Interpretation::ClipCull);
    distances.sort_by_key(|(element, _)| (element.start_row, element.start_column));
    distances.dedup_by(|(right, shape), (left, row)| {
        let is_beside = (right.start_row, i64::from(right.start_column))
            == (
                left.start_row,
                i64::from(left.start_column) + row.columns as i64,
            );
        row.columns += if is_beside { shape.columns } else { 0 };
        is_beside
    });
    *packed = others;
    packed.extend(distances);
}

/// How DXC is told to pack.
#[derive(Clone, Copy, Debug, Default)]
pub struct Packer {
    /// `-pack-optimized`, which sorts the elements first.
    pub is_optimized: bool,
    pub is_16_bit_native: bool,
}

/// An element, and the row and column that DXC gives it instead of its own.
pub type Misplaced<'a> = (&'a SignatureElement, usize, usize);

impl Packer {
    /// Optimized, if that explains a shader's signatures and the default does not.
    pub fn of(program: &Program, is_16_bit_native: bool) -> Result<Self> {
        let explains = |packer: Self| -> Result<bool> {
            let mut signatures = program.shaders()?.flat_map(|(stage, entry)| {
                SignatureKind::ALL
                    .map(|kind| (entry.signatures.of(kind), SignaturePoint::of(stage, kind)))
            });
            Ok(signatures.all(|(elements, point)| {
                (0..4).all(|stream| {
                    packer
                        .arrange(elements, point, |element| {
                            element.properties.stream == stream
                        })
                        .1
                        .is_none()
                })
            }))
        };
        let [default, optimized] = [false, true].map(|is_optimized| Self {
            is_optimized,
            is_16_bit_native,
        });
        Ok(if !explains(default)? && explains(optimized)? {
            optimized
        } else {
            default
        })
    }

    /// The order to declare the chosen elements in, and the first that DXC then puts elsewhere.
    pub fn arrange(
        self,
        elements: &[SignatureElement],
        point: SignaturePoint,
        is_chosen: impl Fn(&SignatureElement) -> bool,
    ) -> (Vec<usize>, Option<Misplaced<'_>>) {
        let stated: Vec<_> = (0..elements.len())
            .filter(|&at| is_chosen(&elements[at]))
            .collect();
        let Some(misplaced) = self.misplaced(elements, &stated, point) else {
            return (stated, None);
        };
        let mut by_place = stated.clone();
        by_place.sort_by_key(|&at| (elements[at].start_row, elements[at].start_column));
        match self.misplaced(elements, &by_place, point) {
            None => (by_place, None),
            Some(_) => (stated, Some(misplaced)),
        }
    }

    fn misplaced<'a>(
        self,
        elements: &'a [SignatureElement],
        order: &[usize],
        point: SignaturePoint,
    ) -> Option<Misplaced<'a>> {
        let shape = |element: &SignatureElement| {
            let role = point.for_element(element.kind).interpretation(element.kind);
            Shape {
                rows: element.rows as usize,
                columns: element.columns.into(),
                format: (
                    element.interpolation,
                    self.is_16_bit_native && element.component_type.bits() == Some(16),
                ),
                role,
                keeps_apart: role == Interpretation::ClipCull && !self.is_optimized,
            }
        };
        let mut packed: Vec<_> = order
            .iter()
            .map(|&at| &elements[at])
            .filter(|element| element.is_allocated())
            .map(|element| (element, shape(element)))
            .collect();
        if self.is_optimized && point != SignaturePoint::VS_IN {
            join_distances(&mut packed);
            packed.sort_by_key(|(_, shape)| {
                (
                    shape.turn(),
                    shape.format.0.0,
                    Reverse((shape.rows, shape.columns)),
                )
            });
        }
        let (mut grid, mut next_row) = ([Row::default(); ROWS], 0usize);
        for (element, shape) in packed {
            let (row, column) = match point {
                SignaturePoint::PS_OUT => continue,
                SignaturePoint::VS_IN => (next_row, 0),
                _ => shape.place(&mut grid).unwrap_or((ROWS, 0)),
            };
            next_row = next_row.saturating_add(shape.rows);
            if (row as i64, column as i64)
                != (element.start_row.into(), element.start_column.into())
            {
                return Some((element, row, column));
            }
        }
        None
    }
}
