//! The values of all lanes.

use super::lanes::{CHUNK, Lanes};
use crate::check::{Datum, Shadow};
use crate::code::{Code, Component, Register};

/// One register of neighbouring lanes, on cache lines of its own.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Chunk(pub [u32; CHUNK]);

static LANE_BITS: Chunk = {
    let mut bits = [1; CHUNK];
    let mut lane = 0;
    while lane < CHUNK {
        bits[lane] <<= lane;
        lane += 1;
    }
    Chunk(bits)
};

impl Chunk {
    /// Each lane's bit in a set of lanes. A compiler that sees the values treats some lanes
    /// specially, and then vectorises none well.
    #[inline(always)]
    pub fn lane_bits() -> &'static Self {
        std::hint::black_box(&LANE_BITS)
    }

    /// Sets the lanes whose bits are set.
    #[inline(always)]
    pub fn blend(&mut self, words: [u32; CHUNK], lanes: u32, lane_bits: &Self) {
        let mut blended = self.0;
        for (lane, old) in blended.iter_mut().enumerate() {
            let kept = u32::from(lanes & lane_bits.0[lane] == 0).wrapping_neg();
            *old = *old & kept | words[lane] & !kept;
        }
        // Hidden, or the compiler stores under a mask, which on AMD takes several times as long.
        std::hint::black_box(self).0 = blended;
    }

    /// The lanes that hold 1, where each holds 0 or 1.
    #[inline(always)]
    pub fn truths(&self, lane_bits: &Self) -> u32 {
        let mut truths = 0;
        for (truth, bit) in self.0.iter().zip(&lane_bits.0) {
            truths |= truth.wrapping_neg() & bit;
        }
        truths
    }
}

pub(super) struct Registers {
    /// Register by register.
    pub chunks: Vec<Chunk>,
    /// The chunks in one register.
    width: usize,
    /// By a component's low register, and then by lane. Empty unless the options need them.
    shadows: Vec<Shadow>,
}

impl Registers {
    pub fn new(code: &Code, lanes: usize, has_shadows: bool) -> Self {
        let width = lanes.div_ceil(CHUNK);
        let count = code.register_count * width;
        let mut registers = Self {
            chunks: vec![Chunk::default(); count],
            width,
            shadows: vec![Shadow::default(); if has_shadows { count * CHUNK } else { 0 }],
        };
        for &(register, bits) in &code.constants {
            let row = registers.row(register);
            registers.chunks[row..row + width].fill(Chunk([bits; CHUNK]));
        }
        for lane in 0..lanes {
            registers.set_shadow(Component::UNDEF, lane, Shadow::UNDEF);
        }
        registers
    }

    /// The bytes that one lane takes.
    pub fn lane_size(code: &Code, has_shadows: bool) -> usize {
        let shadow = if has_shadows { size_of::<Shadow>() } else { 0 };
        code.register_count * (size_of::<u32>() + shadow)
    }

    /// The position of a register's first chunk.
    #[inline(always)]
    pub fn row(&self, register: Register) -> usize {
        register.index() * self.width
    }

    #[inline(always)]
    pub fn word(&self, component: Component, lane: usize) -> u32 {
        self.chunks[self.row(component.low) + lane / CHUNK].0[lane % CHUNK]
    }

    #[inline(always)]
    pub fn get(&self, component: Component, lane: usize) -> u64 {
        let low = u64::from(self.word(component, lane));
        match component.high {
            Register::ZERO => low,
            high => low | u64::from(self.word(Component::narrow(high), lane)) << 32,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, component: Component, lane: usize, bits: u64) {
        let row = self.row(component.low);
        self.chunks[row + lane / CHUNK].0[lane % CHUNK] = bits as u32;
        if component.high != Register::ZERO {
            let row = self.row(component.high);
            self.chunks[row + lane / CHUNK].0[lane % CHUNK] = (bits >> 32) as u32;
        }
    }

    /// Gives some lanes the bits that one has.
    pub fn broadcast(&mut self, component: Component, from: usize, lanes: &Lanes) {
        let halves = component.registers().into_iter();
        for register in halves.filter(|&register| register != Register::ZERO) {
            let (word, row) = (
                self.word(Component::narrow(register), from),
                self.row(register),
            );
            for position in lanes.occupied() {
                self.chunks[row + position].blend(
                    [word; CHUNK],
                    lanes.chunk(position),
                    Chunk::lane_bits(),
                );
            }
        }
    }

    #[inline(always)]
    pub fn has_shadows(&self) -> bool {
        !self.shadows.is_empty()
    }

    #[inline(always)]
    pub fn shadow(&self, component: Component, lane: usize) -> Shadow {
        let shadow = self.shadows.get(self.row(component.low) * CHUNK + lane);
        shadow.copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn set_shadow(&mut self, component: Component, lane: usize, shadow: Shadow) {
        let position = self.row(component.low) * CHUNK + lane;
        if let Some(place) = self.shadows.get_mut(position) {
            *place = shadow;
        }
    }

    /// The shadow of what is made of all these in a way that is not followed bit by bit.
    #[inline]
    pub fn derived_shadow(&self, components: &[Component], lane: usize) -> Shadow {
        Shadow::derived(components.iter().map(|&part| self.shadow(part, lane)))
    }

    #[inline(always)]
    pub fn read(&self, component: Component, lane: usize) -> Datum {
        Datum {
            bits: self.get(component, lane),
            shadow: self.shadow(component, lane),
        }
    }

    #[inline(always)]
    pub fn write(&mut self, component: Component, lane: usize, datum: Datum) {
        self.set(component, lane, datum.bits);
        self.set_shadow(component, lane, datum.shadow);
    }
}
