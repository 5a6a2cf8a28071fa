//! The machine, which runs each instruction for all the active lanes of a batch.

mod access;
mod descriptors;
mod device;
mod kernels;
mod lanes;
mod layout;
mod registers;
mod sample;
mod schedule;
mod stage;
mod variables;
mod wave;
mod words;

use dxil_base::Error;

use crate::Executable;
use crate::arithmetic::Function;
use crate::check::{Checker, Datum, Evaluator, Event, Reason, Use};
use crate::code::{Action, Address, Barrier, Code, Component, Instruction, Space, Wave};
use descriptors::Descriptors;
use kernels::Pass;
use registers::{Chunk, Registers};
use schedule::Schedule;

pub(crate) use device::{Device, Journal, Listener};
pub(crate) use kernels::Kernel;
pub(crate) use lanes::{Lanes, MAX_LANES};
pub(crate) use layout::{Layout, Thread};

/// The steps that an instruction counts at least, as a GPU runs it for a whole wave.
const LEAST_STEPS: u32 = 32;

/// The rounds of loops after which other waves get a turn.
const TURN: u32 = 512;

/// Why a batch did not end.
pub(crate) enum Stop {
    OutOfSteps,
    /// It ran beside others, and must be run again alone.
    NeedsBindings,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) struct Machine<'a> {
    executable: &'a Executable<'a>,
    code: &'a Code,
    layout: &'a Layout<'a>,
    evaluator: Evaluator,
    registers: Registers,
    schedule: Schedule,
    descriptors: Descriptors,
    /// Local memory, lane by lane, and groupshared memory.
    memories: [Vec<u8>; 2],
    stage: stage::Stage,
    batch: u64,
    /// The instruction that is run, for all but kernels.
    address: Address,
    pub traced: Option<Thread>,
    pub checker: Option<Box<Checker>>,
    /// By block.
    pub reached: Vec<bool>,
    pub has_overflowed: bool,
    /// Those of the batch.
    pub steps: u64,
}

/// The main loop with its kernels, compiled once more for each width of vector that a processor
/// may have. All give the same bits, since Rust never fuses or reorders arithmetic.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt",
))]
fn execute(
    machine: &mut Machine<'_>,
    max_steps: u64,
    device: &mut Device<'_, '_>,
) -> Result<(), Stop> {
    machine.execute(max_steps, device)
}

impl<'a> Machine<'a> {
    pub fn new(executable: &'a Executable<'a>, layout: &'a Layout<'a>) -> Self {
        let (code, options) = (&executable.code, &executable.options);
        let has_shadows = options.needs_shadows();
        Self {
            executable,
            code,
            layout,
            evaluator: Evaluator::new(options, code.denormals),
            registers: Registers::new(code, layout.lanes, has_shadows),
            schedule: Schedule::new(Lanes::NONE),
            descriptors: Descriptors::default(),
            memories: Default::default(),
            stage: stage::Stage::default(),
            batch: 0,
            address: 0,
            traced: None,
            checker: has_shadows.then(|| Box::new(Checker::new(options.checks, layout.wave_size))),
            reached: vec![false; code.blocks.len()],
            has_overflowed: false,
            steps: 0,
        }
    }

    /// Runs one batch to its end, unless it takes more than `max_steps`.
    pub fn run(
        &mut self,
        batch: u64,
        max_steps: u64,
        device: &mut Device<'_, '_>,
    ) -> Result<(), Stop> {
        self.batch = batch;
        self.schedule = Schedule::new(self.layout.lanes_of(batch));
        for (space, copies) in [(Space::Local, self.layout.lanes), (Space::Groupshared, 1)] {
            let memory = &mut self.memories[space as usize];
            memory.clear();
            for _ in 0..copies {
                memory.extend_from_slice(&self.code.image(space).bytes);
            }
        }
        let bytes: usize = self.memories.iter().map(Vec::len).sum();
        self.steps = (bytes / size_of::<Chunk>()) as u64;
        if let Some(checker) = &mut self.checker {
            checker.start_batch(self.code, self.layout.lanes);
        }
        self.start_stage();
        execute(self, max_steps, device)
    }

    #[inline(always)]
    fn execute(&mut self, max_steps: u64, device: &mut Device<'_, '_>) -> Result<(), Stop> {
        let code = self.code;
        let (mut address, mut rounds): (Address, u32) = (0, 0);
        loop {
            if address == self.schedule.next_meeting {
                self.schedule.meet();
            }
            self.steps += u64::from(self.schedule.active.size().max(LEAST_STEPS));
            let instruction = &code.instructions[address as usize];
            address = match instruction.action {
                Action::Kernel(ref kernel) => {
                    let pass = Pass {
                        kernel,
                        registers: &mut self.registers,
                        lanes: &self.schedule.active,
                        is_masked: instruction.is_masked | self.schedule.has_parked,
                        denormals: code.denormals,
                    };
                    pass.run();
                    address + 1
                }
                Action::Branch { when, target } => {
                    self.address = address;
                    self.branch(code.inputs_of(instruction)[0], when, target)
                }
                Action::Jump { target } if target <= self.schedule.next_meeting => target,
                Action::Jump { target } => self.schedule.suspend(target),
                Action::Repeat { .. } | Action::End if self.steps > max_steps => {
                    return Err(Stop::OutOfSteps);
                }
                Action::Repeat { target } => {
                    rounds = rounds.wrapping_add(1);
                    match code.threads_communicate && rounds % TURN == 0 {
                        true => self.schedule.park(target, self.layout.wave_size),
                        false => target,
                    }
                }
                Action::End => match self.schedule.unpark() {
                    Some(address) => address,
                    None => return Ok(()),
                },
                _ => {
                    self.address = address;
                    self.lane_by_lane(instruction, device)?
                }
            };
        }
    }

    #[inline(always)]
    fn branch(&mut self, condition: Component, when: bool, target: Address) -> Address {
        if self.registers.has_shadows() {
            self.check_uses(&[condition], Use::Branch);
        }
        let row = self.registers.row(condition.low);
        let flipped = if when { 0 } else { u32::MAX };
        let (conditions, lane_bits) = (&self.registers.chunks[row..], Chunk::lane_bits());
        let taken = (self.schedule.active).split_off(
            #[inline(always)]
            |chunk| conditions[chunk].truths(lane_bits) ^ flipped,
        );
        self.send(taken, target)
    }

    /// Sends lanes that have left the active ones ahead, and gives the address at which to go on.
    #[inline(always)]
    fn send(&mut self, lanes: Lanes, target: Address) -> Address {
        if !lanes.is_empty() {
            self.schedule.wait(target, lanes);
        }
        match self.schedule.active.is_empty() {
            true => self.schedule.next_meeting,
            false => self.address + 1,
        }
    }

    /// Runs an instruction that has no kernel, and gives the address at which to go on.
    #[inline(never)]
    fn lane_by_lane(
        &mut self,
        instruction: &Instruction,
        device: &mut Device<'_, '_>,
    ) -> Result<Address, Stop> {
        let code = self.code;
        let (inputs, outputs) = (code.inputs_of(instruction), code.outputs_of(instruction));
        let scalars = inputs.len() + outputs.len();
        let more_steps = match instruction.action {
            Action::Access(_) | Action::UniformLoad(_) | Action::Sample(_) => scalars,
            Action::Wave(Wave::Match) => scalars * self.layout.wave_size,
            Action::Wave(Wave::Prefix(_)) if inputs.len() > 2 => self.layout.wave_size,
            _ => 0,
        };
        self.steps += u64::from(self.schedule.active.size()) * more_steps as u64;
        match instruction.action {
            Action::Compute { function, is_fast } => {
                self.compute(function, is_fast, inputs, outputs[0]);
            }
            Action::Identify(identity) => self.identify(identity, outputs[0]),
            Action::Barrier(barrier) => return Ok(self.barrier(barrier)),
            Action::Load(scalar) => self.load(scalar, inputs[0], outputs[0]),
            Action::Store(scalar) => self.store(scalar, inputs[0], inputs[1]),
            Action::Atomic(update) => self.atomic(update, inputs, outputs[0]),
            Action::Access(access) => self.access(access, inputs, outputs, device)?,
            Action::UniformLoad(scalar) => self.uniform_load(scalar, inputs, outputs, device)?,
            Action::Sample(sampling) => self.sample(sampling, inputs, outputs, device)?,
            Action::Wave(wave) => self.wave(wave, inputs, outputs),
            Action::Quad { keep, is_whole } => self.quad(keep, is_whole, inputs, outputs[0]),
            Action::Input { element, position } => {
                self.input(element, position, inputs[0], outputs[0]);
            }
            Action::Output(element) => self.output(element, inputs[0], inputs[1]),
            Action::Discard => return Ok(self.discard(inputs[0])),
            Action::Unreachable => self.unreachable(),
            Action::Show(types) => self.show(instruction, types, device),
            Action::Reach(block) => self.reached[block as usize] = true,
            Action::Kernel(_)
            | Action::Branch { .. }
            | Action::Jump { .. }
            | Action::Repeat { .. }
            | Action::End => {}
        }
        Ok(self.address + 1)
    }

    fn compute(
        &mut self,
        function: Function,
        is_fast: bool,
        inputs: &[Component],
        output: Component,
    ) {
        if self.registers.has_shadows() {
            return self.compute_with_shadows(function, is_fast, inputs, output);
        }
        let mut operands = [0; 4];
        for lane in self.schedule.active.iter() {
            for (operand, &input) in operands.iter_mut().zip(inputs) {
                *operand = self.registers.get(input, lane);
            }
            let result = function.apply(operands, self.code.denormals);
            self.registers.set(output, lane, result);
        }
    }

    #[inline(never)]
    fn compute_with_shadows(
        &mut self,
        function: Function,
        is_fast: bool,
        inputs: &[Component],
        output: Component,
    ) {
        let may_overflow = is_fast && !function.operand.is_float();
        let mut operands = [Datum::default(); 4];
        for lane in self.schedule.active.iter() {
            for (operand, &input) in operands.iter_mut().zip(inputs) {
                *operand = self.registers.read(input, lane);
            }
            let result = (self.evaluator).evaluate(function, is_fast, &operands, self.event(lane));
            self.registers.write(output, lane, result);
            self.has_overflowed |=
                may_overflow && function.overflows([operands[0].bits, operands[1].bits, 0, 0]);
        }
    }

    /// Lanes that run together need only wait for waves that were parked.
    fn barrier(&mut self, barrier: Barrier) -> Address {
        if barrier.waits && self.schedule.is_split() {
            return self.schedule.hold_at_barrier(self.address);
        }
        let (active, event) = (&self.schedule.active, self.event(0));
        if let Some(checker) = &mut self.checker {
            checker.barrier(barrier, active, self.layout.group_size, event);
        }
        self.address + 1
    }

    fn unreachable(&mut self) {
        for lane in self.schedule.active.iter() {
            let Datum { shadow, .. } = self.undefined(Reason::Unreachable, lane);
            let event = self.event(lane);
            if let Some(checker) = &mut self.checker {
                checker.uses(shadow, Use::Branch, event);
            }
        }
    }

    fn show(&mut self, instruction: &Instruction, types: u32, device: &mut Device<'_, '_>) {
        if let Some(Thread { batch, lane }) = self.traced
            && batch == self.batch
            && self.schedule.active.contains(lane)
        {
            let components = self.code.inputs_of(instruction).iter();
            let bits = components.map(|&component| {
                (component != Component::UNDEF).then(|| self.registers.get(component, lane))
            });
            let types = self.code.shown[types as usize].iter().copied();
            device.show(instruction.origin, &types.zip(bits).collect::<Vec<_>>());
        }
    }

    /// What one lane does at the instruction that is run.
    #[inline]
    fn event(&self, lane: usize) -> Event {
        let batch = self.batch;
        Event {
            thread: Thread { batch, lane },
            address: self.address,
        }
    }

    /// Zero, which the checks take to be undefined.
    fn undefined(&self, reason: Reason, lane: usize) -> Datum {
        self.evaluator.undefined(reason, self.event(lane))
    }

    /// Tells the checks that each active lane's course depends on these values.
    #[inline(never)]
    fn check_uses(&mut self, components: &[Component], how: Use) {
        for lane in self.schedule.active.iter() {
            self.check_use(components, how, lane);
        }
    }

    #[inline]
    fn check_use(&mut self, components: &[Component], how: Use, lane: usize) {
        let event = self.event(lane);
        if let Some(checker) = &mut self.checker {
            checker.uses(self.registers.derived_shadow(components, lane), how, event);
        }
    }
}
