//! Which row of a new definition stands for each row of the old one.
//!
//! This only decides how a difference reads: a hash proposes a pair, and [`Matching::kept`]
//! compares it word by word. The ends of a gap are paired while they agree. What is left is cut at
//! rows that occur once on each side, or else searched a window at a time. The depth and the window
//! are bounded, so the time is near-linear.

use super::definition::{Definition, Word};
use rustc_hash::{FxHashMap, FxHasher};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::{
    hash::{Hash, Hasher},
    ops::Range,
};

/// How often a gap is cut again.
const DEPTH: usize = 6;
/// The rows of each side that one search sees.
const WINDOW: usize = 96;

type Gap = [Range<usize>; 2];
type Rows = [usize; 2];

/// How much of what leads up to a row tells it from the others.
#[derive(Clone, Copy)]
enum Reach {
    /// All that it is computed from.
    Dataflow,
    /// The shapes of its operands.
    Operands,
    /// Only its own shape.
    Shape,
}

pub(super) struct Matching<'a> {
    code: [&'a Definition; 2],
    /// A hash of each row without the rows that it refers to.
    shapes: [Vec<u64>; 2],
    partners: [Vec<Option<u32>>; 2],
    /// Small gaps in which no two shapes are equal.
    unlike: Vec<Gap>,
}

impl<'a> Matching<'a> {
    pub fn new(code: [&'a Definition; 2]) -> Self {
        let shapes = |code: &Definition| {
            let rows = 0..code.len();
            rows.map(|row| hash(code.row(row), |_| 0)).collect()
        };
        let mut matching = Self {
            code,
            shapes: code.map(shapes),
            partners: code.map(|code| vec![None; code.len()]),
            unlike: Vec::new(),
        };
        if code.iter().all(|code| code.len() > 0) {
            matching.pair([0, 0]);
            matching.fill(code.map(|code| 1..code.len()), 0);
            matching.spread();
            matching.pair_operations();
            matching.spread();
        }
        matching
    }

    /// The row of the other side that stands for this one, whether or not the two are equal.
    #[inline]
    pub fn partner(&self, side: usize, row: usize) -> Option<usize> {
        self.partners[side][row].map(|partner| partner as usize)
    }

    /// The pairs that are equal and have not moved, in order.
    pub fn kept(&self) -> Vec<Rows> {
        let equal = self.pairs().filter(|&rows| self.are_equal(rows));
        longest_ascent(&equal.collect::<Vec<_>>())
    }

    /// Whether two rows do the same to operands that stand for one another.
    pub fn are_equal(&self, rows: Rows) -> bool {
        self.agree(rows, |old, new| self.partner(0, old) == Some(new))
    }

    fn pairs(&self) -> impl Iterator<Item = Rows> {
        (0..self.code[0].len()).filter_map(|old| Some([old, self.partner(0, old)?]))
    }

    fn pair(&mut self, [old, new]: Rows) {
        self.partners[0][old] = Some(new as u32);
        self.partners[1][new] = Some(old as u32);
    }

    fn are_free(&self, [old, new]: Rows) -> bool {
        self.partners[0][old].is_none() && self.partners[1][new].is_none()
    }

    #[inline]
    fn agree(&self, [old, new]: Rows, locals_agree: impl Fn(usize, usize) -> bool) -> bool {
        let (old, new) = (self.code[0].row(old), self.code[1].row(new));
        let words_agree = |(old, new): (&Word, &Word)| match (old.row(), new.row()) {
            (Some(old), Some(new)) => locals_agree(old, new),
            _ => old == new,
        };
        old.len() == new.len() && old.iter().zip(new).all(words_agree)
    }

    /// Pairs two rows unless something that is known speaks against it.
    fn pair_if_alike(&mut self, rows: Rows) -> bool {
        let are_alike = self.agree(rows, |old, new| {
            self.partner(0, old) == Some(new) || self.are_free([old, new])
        });
        if are_alike {
            self.pair(rows);
        }
        are_alike
    }

    fn fill(&mut self, [mut old, mut new]: Gap, depth: usize) {
        let is_open = |old: &Range<usize>, new: &Range<usize>| !old.is_empty() && !new.is_empty();
        while is_open(&old, &new) && self.pair_if_alike([old.start, new.start]) {
            (old.start, new.start) = (old.start + 1, new.start + 1);
        }
        while is_open(&old, &new) && self.pair_if_alike([old.end - 1, new.end - 1]) {
            (old.end, new.end) = (old.end - 1, new.end - 1);
        }
        if !is_open(&old, &new) {
            return;
        }
        let anchors = match depth < DEPTH {
            true => self.anchors(&[old.clone(), new.clone()]),
            false => Vec::new(),
        };
        if anchors.is_empty() {
            return self.search([old, new]);
        }
        anchors.iter().for_each(|&rows| self.pair(rows));
        for [old_end, new_end] in anchors.into_iter().chain([[old.end, new.end]]) {
            self.fill([old.start..old_end, new.start..new_end], depth + 1);
            (old.start, new.start) = (old_end + 1, new_end + 1);
        }
    }

    /// The most pairs, in order, of rows that each side of a gap has only one of.
    fn anchors(&self, gap: &Gap) -> Vec<Rows> {
        const MANY: usize = usize::MAX;
        let mut is_taken = gap.clone().map(|rows| vec![false; rows.len()]);
        let mut found = Vec::new();
        let mut seen = FxHashMap::<u64, [Option<usize>; 2]>::default();
        for reach in [Reach::Dataflow, Reach::Operands, Reach::Shape] {
            for (side, rows) in gap.iter().enumerate() {
                for (index, key) in self.keys(side, rows, reach).into_iter().enumerate() {
                    let only = &mut seen.entry(key).or_default()[side];
                    *only = Some(only.map_or(index, |_| MANY));
                }
            }
            for (_, indices) in seen.drain() {
                if let [Some(old @ ..MANY), Some(new @ ..MANY)] = indices
                    && !is_taken[0][old]
                    && !is_taken[1][new]
                {
                    (is_taken[0][old], is_taken[1][new]) = (true, true);
                    found.push([gap[0].start + old, gap[1].start + new]);
                }
            }
        }
        found.sort_unstable();
        longest_ascent(&found)
    }

    fn keys(&self, side: usize, rows: &Range<usize>, reach: Reach) -> Vec<u64> {
        let shapes = &self.shapes[side];
        let mut keys = Vec::with_capacity(rows.len());
        for row in rows.clone() {
            let operand = |used: usize| match (self.partner(side, used), reach) {
                (_, Reach::Shape) => 0,
                (Some(partner), _) => [partner, used][side] as u64,
                // A reference forwards has no key yet, which cuts every cycle.
                (None, Reach::Dataflow) if (rows.start..row).contains(&used) => {
                    keys[used - rows.start]
                }
                (None, _) => shapes[used],
            };
            keys.push(hash(self.code[side].row(row), operand));
        }
        keys
    }

    /// Pairs equal shapes where no row stands out, as in an unrolled loop.
    fn search(&mut self, mut gap: Gap) {
        while gap.iter().all(|rows| !rows.is_empty()) {
            let window = |side: usize| {
                let rows = &self.shapes[side][gap[side].clone()];
                &rows[..rows.len().min(WINDOW)]
            };
            let is_last = gap.iter().all(|rows| rows.len() <= WINDOW);
            let start = [gap[0].start, gap[1].start];
            for step in capture_diff_slices(Algorithm::Myers, window(0), window(1)) {
                let lengths = [step.old_range().len(), step.new_range().len()];
                let [old, new] = [0, 1].map(|side| {
                    let from = gap[side].start;
                    gap[side].start += lengths[side];
                    from..gap[side].start
                });
                match step {
                    DiffOp::Equal { .. } => old.zip(new).for_each(|rows| self.pair(rows.into())),
                    DiffOp::Replace { .. } => self.unlike.push([old, new]),
                    _ => {}
                }
                // The end of a window is chosen without knowing what follows it.
                let is_half_way = (0..2).any(|side| gap[side].start - start[side] >= WINDOW / 2);
                if is_half_way && !is_last {
                    break;
                }
            }
        }
    }

    /// Pairs what paired rows use in the same place, so that a moved or rewritten instruction keeps
    /// its number and its users do not change.
    fn spread(&mut self) {
        let mut pending: Vec<_> = self.pairs().collect();
        while let Some([old, new]) = pending.pop() {
            let [old_code, new_code] = self.code;
            let (old, new) = (old_code.row(old), new_code.row(new));
            for (old, new) in old.iter().zip(new) {
                if let (Some(old), Some(new)) = (old.row(), new.row())
                    && self.are_free([old, new])
                    && old_code.row(old)[1] == new_code.row(new)[1]
                {
                    self.pair([old, new]);
                    pending.push([old, new]);
                }
            }
        }
    }

    /// Pairs the rows left that do the same to other operands.
    fn pair_operations(&mut self) {
        for gap in std::mem::take(&mut self.unlike) {
            let rows = [0, 1].map(|side| {
                let is_free = |&row: &usize| self.partner(side, row).is_none();
                gap[side].clone().filter(is_free).collect::<Vec<_>>()
            });
            let [old, new] = [0, 1].map(|side| {
                let operation = |&row: &usize| hash(&self.code[side].row(row)[..2], |_| 0);
                rows[side].iter().map(operation).collect::<Vec<_>>()
            });
            for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
                if let DiffOp::Equal { .. } = step {
                    for (old, new) in step.old_range().zip(step.new_range()) {
                        self.pair([rows[0][old], rows[1][new]]);
                    }
                }
            }
        }
    }
}

/// A hash of a row, in which `local` stands for each row that it refers to.
#[inline]
pub(super) fn hash(row: &[Word], local: impl Fn(usize) -> u64) -> u64 {
    let mut hasher = FxHasher::default();
    for word in row {
        match word.row() {
            Some(used) => hasher.write_u64(!local(used)),
            None => word.hash(&mut hasher),
        }
    }
    hasher.finish()
}

/// Of pairs in the order of their old rows, the most whose new rows are in order too.
fn longest_ascent(pairs: &[Rows]) -> Vec<Rows> {
    // The index of the lowest last pair of an ascent of each length.
    let mut lowest: Vec<usize> = Vec::new();
    let mut before = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let is_below = |&other: &usize| pairs[other][1] < pair[1];
        let length = match lowest.last().is_none_or(is_below) {
            true => lowest.len(),
            false => lowest.partition_point(is_below),
        };
        before.push(length.checked_sub(1).map(|shorter| lowest[shorter]));
        match lowest.get_mut(length) {
            Some(last) => *last = index,
            None => lowest.push(index),
        }
    }
    let chain = std::iter::successors(lowest.last().copied(), |&index| before[index]);
    let mut ascent: Vec<_> = chain.map(|index| pairs[index]).collect();
    ascent.reverse();
    ascent
}
