//! Writing a shader: as it was, changed, or new.

pub mod build;
pub mod edit;
pub(crate) mod reassemble;
pub mod roundtrip;
