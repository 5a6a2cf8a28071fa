//! The checks: what the machine tells them as it runs, and what they find.

mod races;
mod report;
mod shadow;

use rustc_hash::FxHashMap;

use crate::code::{Address, Barrier, Code, Space};
use crate::machine::{Lanes, Thread};
use crate::resource::MemoryId;
use crate::{Checks, HazardKind, Written};
use races::Races;

pub(crate) use races::Touch;
pub(crate) use shadow::{Datum, Evaluator, Reason, Shadow, Spot};

/// One thread at one instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    pub thread: Thread,
    pub address: Address,
}

/// How a value matters. Until it does, it may be undefined: compilers load and compute ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Branch,
    /// It says where something is written.
    Address,
    Output,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Region {
    Variables(Space),
    Resource(MemoryId),
}

/// The bytes of one scalar or texel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    region: Region,
    offset: usize,
    size: usize,
    subject: Subject,
}

impl Place {
    pub fn variable(space: Space, spot: Spot, offset: usize, size: usize) -> Self {
        Self {
            region: Region::Variables(space),
            offset,
            size,
            subject: Subject::Variable(spot),
        }
    }

    pub fn resource(memory: MemoryId, offset: usize, size: usize) -> Self {
        Self {
            region: Region::Resource(memory),
            offset,
            size,
            subject: Subject::Memory(memory, offset),
        }
    }
}

/// What a hazard is about.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Subject {
    Variable(Spot),
    Memory(MemoryId, usize),
    /// Two descriptors of one range.
    Range {
        number: u32,
        indices: [u32; 2],
    },
    /// How many threads of a group are at a barrier.
    Arrivals(u32),
    /// An undefined value.
    Value(Reason),
}

/// A hazard, before it has names.
struct Finding {
    kind: HazardKind,
    subject: Subject,
    /// What each thread does.
    events: Vec<(Event, &'static str)>,
    count: u64,
    is_contained: bool,
}

pub(crate) struct Checker {
    checks: Checks,
    races: Races,
    /// By [`Space`] and then by byte.
    is_initialised: [Vec<bool>; 3],
    /// By offset, the shadows in memory that say anything, each with its size.
    in_variables: FxHashMap<(Region, usize), (Shadow, usize)>,
    in_resources: FxHashMap<(Region, usize), (Shadow, usize)>,
    findings: Vec<Finding>,
    positions: FxHashMap<(HazardKind, Address), usize>,
}

impl Checker {
    pub fn new(checks: Checks, wave_size: usize) -> Self {
        Self {
            checks,
            races: Races::new(wave_size),
            is_initialised: Default::default(),
            in_variables: FxHashMap::default(),
            in_resources: FxHashMap::default(),
            findings: Vec::new(),
            positions: FxHashMap::default(),
        }
    }

    pub fn start_batch(&mut self, code: &Code, lanes: usize) {
        let copies = [(Space::Local, lanes), (Space::Groupshared, 1)];
        for (space, copies) in copies {
            self.is_initialised[space as usize] = code.image(space).is_initialised.repeat(copies);
        }
        let of_constants = &mut self.is_initialised[Space::Constant as usize];
        if of_constants.is_empty() {
            of_constants.clone_from(&code.image(Space::Constant).is_initialised);
        }
        self.in_variables.clear();
        self.races.start_batch();
    }

    /// Findings are told apart by their first event.
    fn report(
        &mut self,
        kind: HazardKind,
        subject: Subject,
        events: &[(Event, &'static str)],
        is_contained: bool,
    ) {
        if self.checks < kind.level() {
            return;
        }
        let entry = self.positions.entry((kind, events[0].0.address));
        let position = *entry.or_insert_with(|| {
            self.findings.push(Finding {
                kind,
                subject,
                events: events.to_vec(),
                count: 0,
                is_contained,
            });
            self.findings.len() - 1
        });
        self.findings[position].count += 1;
        self.findings[position].is_contained &= is_contained;
    }

    #[inline]
    pub fn uses(&mut self, shadow: Shadow, how: Use, event: Event) {
        if !shadow.is_undefined() {
            return;
        }
        let (reason, mut cause) = (shadow.reason, event);
        (cause.address, cause.thread.lane) = (shadow.address, shadow.lane.into());
        let used = match how {
            Use::Branch => (event, "branches on the value"),
            Use::Address => (event, "makes an address of the value"),
            Use::Output => (event, "writes the value out"),
        };
        let events: &[_] = match reason {
            Reason::Undef => &[used],
            Reason::Unreachable => &[(event, "gets there")],
            Reason::Uninitialised(_) | Reason::OutOfBounds(_) => &[(cause, "reads it"), used],
            _ => &[(cause, "makes the value"), used],
        };
        self.report(
            reason.kind(),
            Subject::Value(reason),
            events,
            how == Use::Output,
        );
    }

    pub fn writes_outside(&mut self, spot: Spot, event: Event) {
        let subject = Subject::Value(Reason::OutOfBounds(spot));
        self.report(
            HazardKind::OutOfBounds,
            subject,
            &[(event, "writes it")],
            false,
        );
    }

    pub fn varies(&mut self, subject: Subject, [first, second]: [Event; 2]) {
        let events = [(first, "uses the first"), (second, "uses the second")];
        self.report(HazardKind::NonUniformIndex, subject, &events, false);
    }

    /// `event` is that of any lane.
    pub fn barrier(&mut self, barrier: Barrier, arrived: &Lanes, group_size: usize, event: Event) {
        self.races.barrier(barrier, arrived);
        let absent = (0..group_size).find(|&lane| !arrived.contains(lane));
        if let (true, Some(present), Some(absent)) = (barrier.waits, arrived.iter().next(), absent)
        {
            let events =
                [(present, "waits there"), (absent, "does not come")].map(|(lane, action)| {
                    let thread = Thread {
                        lane,
                        ..event.thread
                    };
                    (Event { thread, ..event }, action)
                });
            self.report(
                HazardKind::Barrier,
                Subject::Arrivals(arrived.size()),
                &events,
                false,
            );
        }
    }

    pub fn touch(&mut self, place: Place, touch: Touch, event: Event) {
        let kind = match place.region {
            Region::Variables(Space::Groupshared) => HazardKind::Race,
            Region::Variables(_) => return,
            Region::Resource(_) => HazardKind::ResourceRace,
        };
        if self.checks >= kind.level()
            && let Some(earlier) = self.races.touch(place, touch, event)
        {
            let kind = match (earlier.touch, touch) {
                (Touch::Atomic { .. }, Touch::Atomic { .. }) => HazardKind::Order,
                _ => kind,
            };
            let events = [(earlier.event, earlier.touch), (event, touch)].map(|(event, touch)| {
                let action = match touch {
                    Touch::Read => "reads it",
                    Touch::Write { .. } => "writes it",
                    Touch::Atomic { .. } => "updates it atomically",
                };
                (event, action)
            });
            self.report(kind, place.subject, &events, false);
        }
    }

    pub fn is_initialised(&self, place: Place) -> bool {
        let Region::Variables(space) = place.region else {
            return true;
        };
        let bytes = &self.is_initialised[space as usize][place.offset..][..place.size];
        !bytes.contains(&false)
    }

    /// The shadow of what was last stored there.
    pub fn stored(&self, place: Place) -> Shadow {
        let shadows = match place.region {
            Region::Variables(_) => &self.in_variables,
            Region::Resource(_) => &self.in_resources,
        };
        let stored = shadows.get(&(place.region, place.offset));
        stored.map_or_else(Shadow::default, |&(shadow, _)| shadow)
    }

    pub fn store(&mut self, place: Place, shadow: Shadow) {
        let shadows = match place.region {
            Region::Variables(space) => {
                self.is_initialised[space as usize][place.offset..][..place.size].fill(true);
                &mut self.in_variables
            }
            Region::Resource(_) => &mut self.in_resources,
        };
        let key = (place.region, place.offset);
        if shadow.is_undefined() || shadow.real != 0.0 {
            shadows.insert(key, (shadow, place.size));
        } else if !shadows.is_empty() {
            shadows.remove(&key);
        }
    }

    /// The parts of resources that hold undefined values, in order.
    pub fn undefined_memory(&self) -> impl Iterator<Item = Written> {
        let places = self
            .in_resources
            .iter()
            .filter_map(|(key, (_, size))| match *key {
                (Region::Resource(memory), offset) => Some((memory, offset, offset + size)),
                _ => None,
            });
        let mut places: Vec<_> = places.collect();
        places.sort_unstable();
        places
            .into_iter()
            .map(|(memory, start, end)| Written::Memory {
                memory,
                bytes: start..end,
            })
    }
}
