//! One generated input, as the seeds that all its numbers follow from.
//!
//! A gene is something that has a seed of its own: a field, a texture, an input. A mutation gives
//! new seeds to some genes and keeps the rest, and so keeps most of the path that a shader took.

use super::hints::Hints;
use super::number::Class;
use crate::diff::behaviour::mix;

/// SplitMix64. Its numbers are the same on every machine.
#[derive(Clone)]
pub(super) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(1);
        mix(self.0)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (((self.bits() >> 32) * bound as u64) >> 32) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// Positive numbers come first and most often, since roots and logarithms need them.
const FLOAT_RANGES: [(f64, f64); 9] = [
    (0.05, 1.0),
    (-1.0, 1.0),
    (0.5, 2.0),
    (0.0, 1.0),
    (0.1, 8.0),
    (-8.0, 8.0),
    (0.005, 0.2),
    (1.0, 60.0),
    (-0.05, 0.05),
];

/// Counts and indices are small. The last is any word.
const INTEGER_RANGES: [(f64, f64); 7] = [
    (1.0, 5.0),
    (0.0, 16.0),
    (0.0, 3.0),
    (0.0, 256.0),
    (4.0, 40.0),
    (0.0, 2048.0),
    (0.0, 4_294_967_296.0),
];

const MODEST_INTEGERS: f64 = 12.0;

#[derive(Clone)]
pub(super) struct Scenario {
    number: u64,
    /// Whether all integers are small enough to count a loop.
    pub is_modest: bool,
    /// Each a seed, and the one in so many genes that it takes over.
    mutations: Vec<(u64, u64)>,
}

/// How the numbers of one gene are spread.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub low: f64,
    pub high: f64,
    class: Class,
    /// Whether some are constants that the code tests for.
    has_constants: bool,
}

/// Whether a gene is a setting that all threads read, or data of which each has its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Setting,
    Data,
}

impl Scenario {
    pub fn new(number: u64, is_modest: bool) -> Self {
        Self {
            number,
            is_modest,
            mutations: Vec::new(),
        }
    }

    pub fn mutated(&self, random: &mut Random) -> Self {
        let mut mutated = self.clone();
        mutated
            .mutations
            .push((random.bits(), random.pick(&[2, 3, 5, 8])));
        mutated
    }

    pub fn random(&self, gene: u64) -> Random {
        let takes_over = |&&(seed, rarity): &&(u64, u64)| mix(seed ^ gene).is_multiple_of(rarity);
        let latest = self.mutations.iter().rev().find(takes_over);
        Random::new(mix(latest.map_or(self.number, |mutation| mutation.0)) ^ gene)
    }

    /// The width and height of every texture, which a shader often takes to be the screen's.
    pub fn screen(&self) -> [u32; 2] {
        [[16, 16], [8, 8], [16, 8], [32, 16], [12, 10]][self.number as usize % 5]
    }

    /// Most genes follow the scenario's own ranges, so that numbers fit one another.
    pub fn spread(&self, random: &mut Random, class: Class, role: Role) -> Spread {
        let own = self.number as usize;
        let (low, high) = match (class, random.one_in(4), role) {
            (Class::Bool, ..) => (0.0, 2.0),
            (Class::Float, true, _) => random.pick(&FLOAT_RANGES),
            (Class::Float, false, _) => FLOAT_RANGES[own % FLOAT_RANGES.len()],
            (_, true, _) => random.pick(&INTEGER_RANGES),
            (_, false, Role::Setting) => INTEGER_RANGES[own % 5],
            (_, false, Role::Data) if own % 2 == 1 => INTEGER_RANGES[6],
            (_, false, Role::Data) => INTEGER_RANGES[own / 2 % 6],
        };
        let high = if self.is_modest && class != Class::Float {
            high.min(MODEST_INTEGERS)
        } else {
            high
        };
        let mut spread = Spread {
            low,
            high,
            class,
            has_constants: class != Class::Bool && random.one_in(4),
        };
        if class == Class::Signed
            && !self.is_modest
            && (random.one_in(6) || high > f64::from(i32::MAX))
        {
            (spread.low, spread.high) = (-high / 2.0, high / 2.0);
        }
        // An index into an array of resources must often be the same in all lanes.
        if class != Class::Float && role == Role::Data && own % 7 == 4 {
            let only = random.below(8) as f64;
            (spread.low, spread.high, spread.has_constants) = (only, only, false);
        }
        spread
    }
}

impl Spread {
    pub fn draw(&self, random: &mut Random, hints: &Hints) -> f64 {
        let is_float = self.class == Class::Float;
        let constants = if is_float {
            &hints.floats
        } else {
            &hints.integers
        };
        if self.has_constants && !constants.is_empty() && random.one_in(2) {
            let constant = random.pick(constants);
            return match is_float {
                true => constant * random.pick(&[1.0, 1.0, 0.9, 1.1]),
                false => constant + random.pick(&[0.0, 0.0, -1.0, 1.0]),
            };
        }
        let number = random.between(self.low, self.high);
        if is_float { number } else { number.floor() }
    }
}

/// A gene's name, from what it is part of and its number there.
pub(super) fn gene(whole: u64, part: u64) -> u64 {
    mix(whole.rotate_left(17) ^ mix(part))
}
