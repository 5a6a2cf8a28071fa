//! Operations across the lanes of a wave or a quad.

use smallvec::SmallVec;

use super::Machine;
use crate::arithmetic::Function;
use crate::check::{Datum, Reason, Shadow};
use crate::code::{Component, Wave};

type Members = SmallVec<[usize; 32]>;

/// The lanes of one wave at one instruction.
struct Team {
    first: usize,
    /// All that are active, which get a result.
    active: Members,
    /// Those whose values count. It is not empty.
    members: Members,
}

impl Machine<'_> {
    pub(super) fn wave(&mut self, wave: Wave, inputs: &[Component], outputs: &[Component]) {
        let size = self.layout.wave_size;
        for first in (0..self.layout.lanes).step_by(size) {
            let active: Members = self.schedule.active.within(first..first + size).collect();
            let mut members = active.clone();
            members.retain(|lane| self.code.waves_include_helpers || !self.is_helper(*lane));
            // Helpers that are left alone have only each other, or a loop over lanes would not end.
            if members.is_empty() {
                members.clone_from(&active);
            }
            if !members.is_empty() {
                let team = Team {
                    first,
                    active,
                    members,
                };
                self.in_one_wave(wave, &team, inputs, outputs);
            }
        }
    }

    fn in_one_wave(
        &mut self,
        wave: Wave,
        team: &Team,
        inputs: &[Component],
        outputs: &[Component],
    ) {
        let (leader, output) = (team.members[0], outputs[0]);
        match wave {
            Wave::IsFirst => {
                self.give_each(team, output, |_, lane| u64::from(lane == leader).into())
            }
            Wave::ReadFirst => {
                self.give_each(team, output, |this, _| {
                    this.registers.read(inputs[0], leader)
                });
            }
            Wave::ReadAt => self.give_each(team, output, |this, lane| {
                let source =
                    (team.first).saturating_add(this.registers.word(inputs[1], lane) as usize);
                let is_there = team.members.binary_search(&source).is_ok();
                this.read_lane(is_there.then_some(source), inputs, lane)
            }),
            Wave::Reduce(function) => {
                let total = self.total(function, inputs[0], team.members.iter().copied());
                self.give_each(team, output, |_, _| total.unwrap_or_default());
            }
            Wave::Prefix(function) if inputs.len() == 2 => {
                self.prefix(function, team, inputs, output)
            }
            Wave::Prefix(function) => self.give_each(team, output, |this, lane| {
                let is_in_mask = |other: &usize| {
                    let bit = other - team.first;
                    this.registers.word(inputs[2 + bit / 32], lane) >> (bit % 32) & 1 != 0
                };
                let earlier = team
                    .members
                    .iter()
                    .copied()
                    .take_while(|&other| other < lane);
                let total = this.total(function, inputs[0], earlier.filter(is_in_mask));
                total.unwrap_or_else(|| this.registers.read(inputs[1], lane))
            }),
            Wave::Ballot => {
                let mask = self.mask(team, inputs, |other| {
                    self.registers.word(inputs[0], other) != 0
                });
                for &lane in &team.active {
                    self.give(outputs, lane, mask.0, mask.1);
                }
            }
            Wave::Match => {
                for &lane in &team.active {
                    let registers = &self.registers;
                    let mask = self.mask(team, inputs, |other| {
                        let is_same =
                            |&part| registers.get(part, other) == registers.get(part, lane);
                        inputs.iter().all(is_same)
                    });
                    self.give(outputs, lane, mask.0, mask.1);
                }
            }
        }
    }

    fn give_each(
        &mut self,
        team: &Team,
        output: Component,
        result: impl Fn(&Self, usize) -> Datum,
    ) {
        for &lane in &team.active {
            self.registers.write(output, lane, result(self, lane));
        }
    }

    /// The four words that have a bit for each member that is chosen, by its values of `inputs`.
    fn mask(
        &self,
        team: &Team,
        inputs: &[Component],
        is_chosen: impl Fn(usize) -> bool,
    ) -> ([u64; 4], Shadow) {
        let mut words = [0; 4];
        for &member in &team.members {
            let bit = member - team.first;
            words[bit / 32] |= u64::from(is_chosen(member)) << (bit % 32);
        }
        let shadows =
            (team.members.iter()).map(|&member| self.registers.derived_shadow(inputs, member));
        (words, Shadow::derived(shadows))
    }

    /// The values of some lanes, combined from the first.
    fn total(
        &self,
        function: Function,
        value: Component,
        lanes: impl Iterator<Item = usize>,
    ) -> Option<Datum> {
        lanes.fold(None, |so_far, lane| {
            Some(self.combine(function, so_far, value, lane))
        })
    }

    fn combine(
        &self,
        function: Function,
        so_far: Option<Datum>,
        value: Component,
        lane: usize,
    ) -> Datum {
        let own = self.registers.read(value, lane);
        so_far.map_or(own, |so_far| {
            let operands = [so_far, own, Datum::default(), Datum::default()];
            self.evaluator
                .evaluate(function, false, &operands, self.event(lane))
        })
    }

    fn prefix(&mut self, function: Function, team: &Team, inputs: &[Component], output: Component) {
        let (mut so_far, mut members) = (None, team.members.iter().peekable());
        for &lane in &team.active {
            let result = so_far.unwrap_or_else(|| self.registers.read(inputs[1], lane));
            self.registers.write(output, lane, result);
            if members.next_if_eq(&&lane).is_some() {
                so_far = Some(self.combine(function, so_far, inputs[0], lane));
            }
        }
    }

    /// Reads `[value, where it is]` in another lane. Without one, it is the reader's own value.
    fn read_lane(&self, source: Option<usize>, inputs: &[Component], reader: usize) -> Datum {
        let Datum { bits, shadow } = self.registers.read(inputs[0], source.unwrap_or(reader));
        let of_position = self.registers.derived_shadow(&inputs[1..], reader);
        let shadow = match source {
            _ if of_position.is_undefined() => of_position,
            Some(_) => shadow,
            None => self.undefined(Reason::InactiveLane, reader).shadow,
        };
        Datum { bits, shadow }
    }

    pub(super) fn quad(
        &mut self,
        keep: u8,
        is_whole: bool,
        inputs: &[Component],
        output: Component,
    ) {
        for lane in self.schedule.active.iter() {
            let position = self.registers.word(inputs[1], lane) as usize;
            let source = lane & !3 | (lane & usize::from(keep) ^ position) & 3;
            let holders = match is_whole {
                true => &self.stage.launched,
                false => &self.schedule.active,
            };
            let source = holders.contains(source).then_some(source);
            self.registers
                .write(output, lane, self.read_lane(source, inputs, lane));
        }
    }
}
