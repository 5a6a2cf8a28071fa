//! Sets of lanes.

use std::ops::Range;

/// The lanes that a kernel works on at once.
pub(crate) const CHUNK: usize = 32;

/// The most lanes that run together, which is also the most threads in a group.
pub(crate) const MAX_LANES: usize = 1024;

const CHUNKS: usize = MAX_LANES / CHUNK;

/// A set of lanes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lanes {
    /// A bit for each lane.
    chunks: [u32; CHUNKS],
    /// A bit for each chunk that is not empty.
    occupied: u32,
    count: u32,
}

impl Lanes {
    pub const NONE: Self = Self {
        chunks: [0; CHUNKS],
        occupied: 0,
        count: 0,
    };

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    #[inline(always)]
    pub fn size(&self) -> u32 {
        self.count
    }

    #[inline]
    pub fn contains(&self, lane: usize) -> bool {
        let chunk = self.chunks.get(lane / CHUNK);
        chunk.is_some_and(|bits| bits >> (lane % CHUNK) & 1 != 0)
    }

    /// The position of each chunk that is not empty.
    #[inline(always)]
    pub fn occupied(&self) -> impl Iterator<Item = usize> + use<> {
        Bits(self.occupied)
    }

    #[inline(always)]
    pub fn chunk(&self, position: usize) -> u32 {
        self.chunks[position % CHUNKS]
    }

    /// Those in a range.
    pub fn within(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        range.filter(|&lane| self.contains(lane))
    }

    #[inline]
    pub fn insert(&mut self, lane: usize) {
        self.count += u32::from(!self.contains(lane));
        self.chunks[lane / CHUNK] |= 1 << (lane % CHUNK);
        self.occupied |= 1 << (lane / CHUNK);
    }

    /// Adds lanes of which it has none.
    #[inline(always)]
    pub fn merge(&mut self, other: &Self) {
        for (own, other) in self.chunks.iter_mut().zip(&other.chunks) {
            *own |= other;
        }
        self.occupied |= other.occupied;
        self.count += other.count;
    }

    /// Takes out the lanes whose bits are set in what `chosen` gives for their chunk.
    #[inline(always)]
    pub fn split_off(&mut self, mut chosen: impl FnMut(usize) -> u32) -> Self {
        let (mut taken, mut emptied) = (Self::NONE, 0);
        for position in self.occupied() {
            let own = self.chunk(position);
            let leaving = own & chosen(position);
            // Most branches take no lane of most chunks.
            if leaving != 0 {
                self.chunks[position % CHUNKS] = own ^ leaving;
                emptied |= u32::from(own == leaving) << position;
                taken.chunks[position % CHUNKS] = leaving;
                taken.occupied |= 1 << position;
                taken.count += leaving.count_ones();
            }
        }
        self.occupied ^= emptied;
        self.count -= taken.count;
        taken
    }

    /// Takes out the lanes that are also in another set.
    pub fn split_off_common(&mut self, other: &Self) -> Self {
        self.split_off(|position| other.chunk(position))
    }

    #[inline(always)]
    pub fn take_all(&mut self) -> Self {
        std::mem::replace(self, Self::NONE)
    }

    /// The lanes in order. It borrows nothing, so that the set's owner can change meanwhile.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> + use<> {
        let chunks = self.chunks;
        self.occupied().flat_map(move |position| {
            Bits(chunks[position % CHUNKS]).map(move |bit| position * CHUNK + bit)
        })
    }
}

impl FromIterator<usize> for Lanes {
    fn from_iter<I: IntoIterator<Item = usize>>(lanes: I) -> Self {
        let mut set = Self::NONE;
        lanes.into_iter().for_each(|lane| set.insert(lane));
        set
    }
}

/// The positions of the bits that are set.
struct Bits(u32);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let position = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        position
    }
}
