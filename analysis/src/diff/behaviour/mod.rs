//! Whether two shaders give the same results: by proof, and failing that by running both.

#[allow(dead_code, reason = "the diff does not ask for it yet")]
mod answer;

pub use answer::{Behaviour, BehaviourVerdict, Difference, Runs};
