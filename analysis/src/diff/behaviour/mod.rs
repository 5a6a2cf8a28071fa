//! Whether two shaders give the same results: by proof, and failing that by running both.

mod answer;
#[allow(dead_code, reason = "the runs are not there yet")]
mod layout;
#[allow(dead_code, reason = "the runs are not there yet")]
mod proof;

pub use answer::{Behaviour, BehaviourVerdict, Difference, Runs};

use super::{Options, Subject, pairing::Pairing};
use dxil_shader::{Program, reflect::Field};
use layout::Moves;
use std::cell::OnceCell;

/// Two shaders that both have code.
struct Comparison<'a> {
    subjects: [Subject<'a>; 2],
    programs: [&'a Program; 2],
    pairing: &'a Pairing<'a>,
    /// By pair of resources, where its scalars have gone, if any has moved.
    moves: Vec<OnceCell<Option<Moves>>>,
}

pub(super) fn compare<'a>(
    subjects: [Subject<'a>; 2],
    programs: [&'a Program; 2],
    pairing: &'a Pairing<'a>,
    _options: &Options,
) -> Behaviour {
    if programs.iter().any(|program| program.is_high_level()) {
        return Behaviour::unknown("a module has not been lowered to DXIL");
    }
    let comparison = Comparison {
        subjects,
        programs,
        pairing,
        moves: vec![OnceCell::new(); pairing.reflected.len()],
    };
    match proof::prove(&comparison) {
        Ok(()) => Behaviour::equivalent(),
        Err(unproved) => Behaviour::unknown(format!("not proved, because {}", unproved.obstacle.0)),
    }
}

impl<'a> Comparison<'a> {
    /// The fields of a pair of resources, on each side that has them.
    fn fields(&self, pair: usize) -> [Option<&'a [Field]>; 2] {
        self.pairing.reflected[pair].map(|resource| resource?.fields.as_deref())
    }

    fn moved_scalars(&self, pair: usize) -> Option<&Moves> {
        let find = || match self.fields(pair) {
            [Some(old), Some(new)] => Moves::between([old, new]),
            _ => None,
        };
        self.moves[pair].get_or_init(find).as_ref()
    }

    fn has_moved_scalars(&self) -> bool {
        (0..self.moves.len()).any(|pair| self.moved_scalars(pair).is_some())
    }
}

/// SplitMix64's step from a number to bits that look random.
fn mix(number: u64) -> u64 {
    let mut bits = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

fn component_letter(column: usize) -> char {
    ['x', 'y', 'z', 'w'][column % 4]
}
