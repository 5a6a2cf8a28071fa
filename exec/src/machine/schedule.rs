//! Which lanes run next.
//!
//! The lanes that are furthest behind run, and the others wait at their addresses. On a GPU a wave
//! can also spin until another gets further. So waves that stay long in a loop are parked, and the
//! others have a turn.

use std::collections::VecDeque;

use super::Lanes;
use crate::code::Address;

/// Lanes by the address at which they wait, the lowest last.
type Waiting = Vec<(Address, Lanes)>;

pub(super) struct Schedule {
    pub active: Lanes,
    /// The lowest address at which lanes wait.
    pub next_meeting: Address,
    /// Whether waves have been parked. From then on, lanes can be behind those that run.
    pub has_parked: bool,
    waiting: Waiting,
    parked: VecDeque<Waiting>,
    /// Waves that wait at a barrier for those that are parked.
    at_barrier: Vec<Waiting>,
}

impl Schedule {
    pub fn new(active: Lanes) -> Self {
        Self {
            active,
            next_meeting: Address::MAX,
            has_parked: false,
            waiting: Vec::new(),
            parked: VecDeque::new(),
            at_barrier: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn wait(&mut self, address: Address, lanes: Lanes) {
        let behind = self.waiting.iter().rev();
        let position = self.waiting.len() - behind.take_while(|(at, _)| *at <= address).count();
        match self.waiting.get_mut(position) {
            Some((at, there)) if *at == address => there.merge(&lanes),
            _ => self.waiting.insert(position, (address, lanes)),
        }
        self.next_meeting = self.next_meeting.min(address);
    }

    /// The lanes at [`Self::next_meeting`] join those that are active.
    #[inline(always)]
    pub fn meet(&mut self) {
        if let Some((_, lanes)) = self.waiting.last() {
            self.active.merge(lanes);
            self.waiting.truncate(self.waiting.len() - 1);
        }
        self.find_next_meeting();
    }

    #[inline(always)]
    fn find_next_meeting(&mut self) {
        self.next_meeting = self.waiting.last().map_or(Address::MAX, |(at, _)| *at);
    }

    /// The active lanes wait at an address. Gives the address at which to go on.
    #[inline(always)]
    pub fn suspend(&mut self, address: Address) -> Address {
        let lanes = self.active.take_all();
        self.wait(address, lanes);
        self.next_meeting
    }

    /// Parks each wave that has an active lane. Those lanes will go on at `address`.
    pub fn park(&mut self, address: Address, wave_size: usize) -> Address {
        let mut waves = Lanes::NONE;
        for lane in self.active.iter() {
            if !waves.contains(lane) {
                let first = lane - lane % wave_size;
                (first..first + wave_size).for_each(|lane| waves.insert(lane));
            }
        }
        self.suspend(address);
        let mut theirs = Waiting::new();
        for (at, lanes) in &mut self.waiting {
            theirs.push((*at, lanes.split_off_common(&waves)));
        }
        for list in [&mut theirs, &mut self.waiting] {
            list.retain(|(_, lanes)| !lanes.is_empty());
        }
        self.has_parked |= !self.waiting.is_empty();
        self.parked.push_back(theirs);
        self.find_next_meeting();
        match self.waiting.is_empty() {
            true => self.unpark().unwrap_or(address),
            false => self.next_meeting,
        }
    }

    /// Whether there are other waves that a barrier must wait for.
    pub fn is_split(&self) -> bool {
        !self.parked.is_empty() || !self.at_barrier.is_empty()
    }

    /// Holds these waves at a barrier, and goes on with others.
    pub fn hold_at_barrier(&mut self, address: Address) -> Address {
        self.suspend(address);
        self.at_barrier.push(std::mem::take(&mut self.waiting));
        self.unpark().unwrap_or(address)
    }

    /// Goes on with other waves, if there are any, when nothing is left of these. Once none is
    /// parked, all that are at a barrier run together again.
    pub fn unpark(&mut self) -> Option<Address> {
        self.active = Lanes::NONE;
        match self.parked.pop_front() {
            Some(waiting) => self.waiting = waiting,
            None => {
                let held = std::mem::take(&mut self.at_barrier).into_iter().flatten();
                held.for_each(|(at, lanes)| self.wait(at, lanes));
            }
        }
        self.find_next_meeting();
        self.waiting.last().map(|(at, _)| *at)
    }
}
