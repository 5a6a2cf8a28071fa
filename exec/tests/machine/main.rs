//! The machine, on the shaders in `fixtures/execution/`. Each expected value is worked out from the
//! shader's source and Direct3D's rules.

mod bad_input;
mod compute;
mod hazards;
mod listing;
mod operations;
mod stages;
mod support;
mod textures;
mod waves;
