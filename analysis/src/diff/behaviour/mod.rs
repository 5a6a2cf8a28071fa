//! Whether two shaders give the same results: by proof, and failing that by running both.

mod answer;
mod layout;
mod proof;
mod runs;
mod stage;

pub use answer::{Behaviour, BehaviourVerdict, Difference, Runs};

use super::pairing::{ElementPair, Pairing};
use super::{Options, Subject};
use dxil_shader::{Program, metadata::SignatureElement, reflect::Field};
pub(super) use layout::Moves;
use rustc_hash::FxHashMap;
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
    options: &Options,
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
    let outside_code = stage::difference(&comparison);
    let (obstacle, changed) = match (proof::prove(&comparison), outside_code) {
        (Ok(()), None) => return Behaviour::equivalent(),
        (Ok(()), Some(difference)) => (difference, None),
        (Err(unproved), _) => (unproved.obstacle.0, unproved.changed),
    };
    match runs::compare(&comparison, changed.as_ref(), options.witness) {
        Ok(mut behaviour) => {
            if behaviour.verdict == BehaviourVerdict::Agrees {
                for unseen in outside_code
                    .into_iter()
                    .chain(stage::unseen_by_runs(&comparison))
                {
                    behaviour.add_reason(unseen);
                }
            }
            behaviour
        }
        Err(reason) => Behaviour::unknown(format!("{reason}; not proved, since {obstacle}")),
    }
}

impl<'a> Comparison<'a> {
    /// By the position of one side's resource, the number of its pair.
    fn resource_pairs(&self, side: usize) -> FxHashMap<usize, usize> {
        let pairs = self.pairing.resources.iter().enumerate();
        let numbered = pairs.filter_map(|(number, positions)| Some((positions[side]?, number)));
        numbered.collect()
    }

    fn element(&self, side: usize, pair: &ElementPair) -> Option<&'a SignatureElement> {
        let entry = self.programs[side].main_entry_point().ok()?;
        entry
            .signatures
            .of(pair.signature)
            .get(pair.positions[side]?)
    }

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
