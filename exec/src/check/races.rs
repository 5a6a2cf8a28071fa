//! Finding two uses of memory by different threads that no barrier orders.
//!
//! Time is the count of barriers so far. Each word remembers its last change, and up to two
//! threads for each other kind of use, which is enough to have one that is not the next to come.

use rustc_hash::FxHashMap;

use super::{Event, Place, Region};
use crate::code::{Barrier, Component, Space, Update};
use crate::machine::{Lanes, MAX_LANES, Thread};

/// A use of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Touch {
    Read,
    /// One that leaves the bits as they were races only with one that does not.
    Write {
        changes: bool,
    },
    /// Whether its result, or what it leaves, depends on which thread is first.
    Atomic {
        minds_order: bool,
    },
}

impl Touch {
    pub fn atomic(update: Update, output: Component) -> Self {
        let minds_order = output != Component::UNUSED || !matches!(update, Update::Combine(_));
        Self::Atomic { minds_order }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub event: Event,
    pub touch: Touch,
    time: u64,
}

type Pair = [Option<Record>; 2];

#[derive(Default)]
struct Word {
    change: Option<Record>,
    idle_writes: Pair,
    reads: Pair,
    atomics: Pair,
}

/// When one kind of memory was last ordered.
struct Clock {
    wave_size: usize,
    group: u64,
    /// By wave. A barrier that does not wait still orders the lanes of one wave.
    waves: Vec<u64>,
}

impl Clock {
    fn orders(&self, earlier: &Record, later: Thread) -> bool {
        let (thread, wave) = (earlier.event.thread, later.lane / self.wave_size);
        let is_same_wave = thread.lane / self.wave_size == wave;
        thread == later
            || thread.batch == later.batch
                && (earlier.time < self.group || is_same_wave && earlier.time < self.waves[wave])
    }
}

pub(super) struct Races {
    time: u64,
    /// Each of these is for groupshared memory, and then for resources.
    clocks: [Clock; 2],
    words: [FxHashMap<(Region, usize), Word>; 2],
    /// When a thread wrote what another had written, and so knows the word without a barrier.
    agreements: FxHashMap<(Region, usize, Thread), u64>,
}

impl Races {
    pub fn new(wave_size: usize) -> Self {
        Self {
            time: 0,
            clocks: [(); 2].map(|()| Clock {
                wave_size,
                group: 0,
                waves: vec![0; MAX_LANES / wave_size],
            }),
            words: Default::default(),
            agreements: FxHashMap::default(),
        }
    }

    pub fn start_batch(&mut self) {
        self.words[0].clear();
        self.agreements.clear();
    }

    pub fn barrier(&mut self, barrier: Barrier, lanes: &Lanes) {
        self.time += 1;
        let is_ordered = [barrier.orders_groupshared, barrier.orders_resources];
        for (clock, _) in self.clocks.iter_mut().zip(is_ordered).filter(|pair| pair.1) {
            if barrier.waits {
                clock.group = self.time;
            }
            for lane in lanes.iter() {
                clock.waves[lane / clock.wave_size] = self.time;
            }
        }
    }

    /// Records a use, and gives an earlier one that it is not ordered with and should be.
    pub fn touch(&mut self, place: Place, touch: Touch, event: Event) -> Option<Record> {
        let offsets = (place.offset..place.offset + place.size).step_by(4);
        offsets.fold(None, |found, offset| {
            found.or(self.touch_word(place.region, offset, touch, event))
        })
    }

    fn touch_word(
        &mut self,
        region: Region,
        offset: usize,
        touch: Touch,
        event: Event,
    ) -> Option<Record> {
        let kind = usize::from(region != Region::Variables(Space::Groupshared));
        let (clock, time) = (&self.clocks[kind], self.time);
        let word = self.words[kind].entry((region, offset)).or_default();
        let is_rival = |earlier: &Record| !clock.orders(earlier, event.thread);
        let rival = |pair: &Pair| pair.iter().flatten().copied().find(is_rival);
        let (change, key) = (word.change.filter(is_rival), (region, offset, event.thread));
        let record = Record { event, touch, time };

        let (conflict, pair) = match touch {
            Touch::Read => {
                let has_agreed = |change: &Record| self.agreements.get(&key) >= Some(&change.time);
                let change = change.filter(|change| !has_agreed(change));
                (change.or(rival(&word.atomics)), &mut word.reads)
            }
            Touch::Write { changes: false } => {
                if change.is_some() {
                    self.agreements.insert(key, time);
                }
                (rival(&word.atomics), &mut word.idle_writes)
            }
            Touch::Write { changes: true } => {
                word.change = Some(record);
                let others = [&word.reads, &word.idle_writes, &word.atomics];
                return change.or(others.into_iter().find_map(rival));
            }
            Touch::Atomic { minds_order } => {
                let plain = change.or(rival(&word.reads)).or(rival(&word.idle_writes));
                let minds = |other: &Record| minds_order || other.touch != touch;
                (
                    plain.or(rival(&word.atomics).filter(minds)),
                    &mut word.atomics,
                )
            }
        };
        if pair[0].is_some_and(|last| last.event.thread != event.thread)
            && rival(&[pair[1], None]).is_none()
        {
            pair[1] = pair[0];
        }
        pair[0] = Some(record);
        conflict
    }
}
