//! The diff's answer on behaviour.

mod builds;
mod frame;
mod programs;
mod rewrites;
mod runs;

use dxil_analysis::diff::{Behaviour, BehaviourVerdict, Options, diff};
use frame::{Given, LANES};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

/// Integers of any size, but often small or at an edge, and floats with which arithmetic is exact.
fn given() -> impl Strategy<Value = [Given; LANES]> {
    let edges = select(vec![u32::MAX, u32::MAX - 1, 1 << 31, (1 << 31) - 1]);
    let integer = prop_oneof![3 => 0..5u32, 1 => edges, 2 => any::<u32>()];
    let whole = (-9..10i8).prop_map(f32::from);
    let floats =
        (whole.clone(), whole, select(vec![-2.0, 0.5, 1.0, 4.0])).prop_map(<[f32; 3]>::from);
    let lane = (proptest::array::uniform(integer.boxed()), floats.boxed());
    proptest::collection::vec(lane, LANES).prop_map(|lanes| lanes.try_into().unwrap())
}

fn behaviour(old: &[u8], new: &[u8]) -> Behaviour {
    let mut options = Options::default();
    (options.behaviour, options.witness, options.context) = (true, true, None);
    diff(old, new, &options).unwrap().behaviour.unwrap()
}

/// Listings are never run, which keeps a pair that is not proved quick.
fn is_proved(old: &[u8], new: &[u8]) -> bool {
    let mut listing = Vec::new();
    dxil_shader::listing::write(&dxil_shader::Shader::parse(new).unwrap(), &mut listing).unwrap();
    behaviour(old, &listing).verdict == BehaviourVerdict::Equivalent
}
