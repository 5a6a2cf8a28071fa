//! The C interface. `include/dxil.h` is generated from it, and starts with its conventions.

#![allow(
    clippy::missing_safety_doc,
    reason = "one contract, at the top of the header"
)]

mod boundary;
mod diff;
mod edit;
mod kinds;
mod memory;
mod reflect;
mod shader;
#[path = "../../stack.rs"]
mod stack;
mod validate;
