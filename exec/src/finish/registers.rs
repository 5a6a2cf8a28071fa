//! Where each value is needed: which values can share a register, and which writes must spare the
//! lanes that wait elsewhere.

use crate::code::{Action, Address, Code, Component, Register};

/// The addresses at which a register is written and read.
#[derive(Clone, Copy)]
struct Life {
    first_write: Address,
    last_write: Address,
    /// The last address that writes or reads it.
    last_use: Address,
}

#[derive(Clone, Copy)]
struct Loop {
    start: Address,
    end: Address,
    parent: Option<u32>,
}

pub(super) struct Lives {
    /// By register; none for a constant.
    lives: Vec<Option<Life>>,
    loops: Vec<Loop>,
    /// By address.
    innermost_loops: Vec<Option<u32>>,
}

impl Lives {
    pub fn new(code: &Code) -> Self {
        let mut lives: Vec<Option<Life>> = vec![None; code.register_count];
        for (at, instruction) in (0..).zip(&code.instructions) {
            for input in registers(code.inputs_of(instruction)) {
                if let Some(life) = &mut lives[input.index()] {
                    life.last_use = at;
                }
            }
            for output in registers(code.outputs_of(instruction)) {
                let life = &mut lives[output.index()];
                *life = Some(Life {
                    first_write: life.map_or(at, |life| life.first_write),
                    last_write: at,
                    last_use: at,
                });
            }
        }

        let mut loops: Vec<Loop> = Vec::new();
        let mut innermost_loops = vec![None; code.instructions.len()];
        let mut open: Option<u32> = None;
        for (at, instruction) in code.instructions.iter().enumerate().rev() {
            while let Some(left) = open.map(|id| loops[id as usize])
                && left.start as usize > at
            {
                open = left.parent;
            }
            if let Action::Repeat { target: start } = instruction.action {
                let (end, parent) = (at as Address, open);
                open = Some(loops.len() as u32);
                loops.push(Loop { start, end, parent });
            }
            innermost_loops[at] = open;
        }
        Self {
            lives,
            loops,
            innermost_loops,
        }
    }

    /// The outermost loop that holds one address and not the other.
    fn loop_between(&self, inside: Address, outside: Address) -> Option<Loop> {
        let get = |id: Option<u32>| id.map(|id| self.loops[id as usize]);
        let innermost = get(self.innermost_loops[inside as usize]);
        std::iter::successors(innermost, |inner| get(inner.parent))
            .take_while(|around| !(around.start..=around.end).contains(&outside))
            .last()
    }

    /// Sets [`is_masked`](crate::code::Instruction::is_masked), and which values a quad has whole.
    pub fn mark_instructions(&self, code: &mut Code) {
        let meetings = next_meetings(code);
        for at in 0..code.instructions.len() {
            let instruction = &code.instructions[at];
            let lives = |components| registers(components).map(|id| self.lives[id.index()]);
            // Lanes that took another edge, or left the loop, have their own value there.
            let is_masked = lives(code.outputs_of(instruction)).flatten().any(|life| {
                life.first_write != life.last_write
                    || self.loop_between(life.first_write, life.last_use).is_some()
            });
            let value = code.inputs_of(instruction).get(..1).unwrap_or_default();
            let all_lanes_have_it = lives(value)
                .flatten()
                .all(|life| (meetings[life.last_write as usize] as usize) < at);

            let instruction = &mut code.instructions[at];
            instruction.is_masked = is_masked;
            if let Action::Quad { is_whole, .. } = &mut instruction.action {
                *is_whole = all_lanes_have_it;
            }
        }
    }

    /// Renumbers the registers, so that values which are not needed at once share one.
    pub fn share_registers(&self, code: &mut Code) {
        // What is never written can only be read by an invalid shader.
        let mut renamed = vec![Register::UNDEF; code.register_count];
        for reserved in 0..Register::RESERVED {
            renamed[reserved as usize] = Register(reserved);
        }
        let mut count = Register::RESERVED;
        for (register, _) in &mut code.constants {
            renamed[register.index()] = Register(count);
            *register = Register(count);
            count += 1;
        }

        // At one address, starts come before ends, so that no output shares with an input.
        let mut events = Vec::new();
        for (register, life) in self.lives.iter().enumerate() {
            if let Some(life) = life {
                let (start, end) = (life.first_write, life.last_use);
                let (left, entered) =
                    (self.loop_between(start, end), self.loop_between(end, start));
                events.push((left.map_or(start, |left| left.start), false, register));
                events.push((entered.map_or(end, |entered| entered.end), true, register));
            }
        }
        events.sort_unstable();
        let mut free = Vec::new();
        for (_, is_end, register) in events {
            if is_end {
                free.push(renamed[register]);
            } else {
                renamed[register] = free.pop().unwrap_or_else(|| {
                    count += 1;
                    Register(count - 1)
                });
            }
        }

        code.register_count = count as usize;
        for component in &mut code.components {
            [component.low, component.high] = component.registers().map(|id| renamed[id.index()]);
        }
    }
}

fn registers(components: &[Component]) -> impl Iterator<Item = Register> {
    let all = components
        .iter()
        .flat_map(|component| component.registers());
    all.filter(|register| register.0 >= Register::RESERVED)
}

/// By address, the first from there on that no jump passes over, so that every lane runs it.
fn next_meetings(code: &Code) -> Vec<Address> {
    let mut furthest = 0;
    let mut is_meeting = Vec::new();
    for (at, instruction) in (0..).zip(&code.instructions) {
        is_meeting.push(furthest <= at);
        furthest = furthest.max(instruction.action.target().unwrap_or(0));
    }
    let mut meetings = vec![0; is_meeting.len()];
    let (mut next, mut loop_start) = (code.end(), Address::MAX);
    for at in (0..=code.end()).rev() {
        if let Action::Repeat { target } = code.instructions[at as usize].action {
            loop_start = loop_start.min(target);
        }
        // Lanes that have left a loop miss its later rounds.
        if is_meeting[at as usize] && at < loop_start {
            next = at;
        }
        if at == loop_start {
            loop_start = Address::MAX;
        }
        meetings[at as usize] = next;
    }
    meetings
}
