//! What can be worked out about a function's body: who uses a value, what dominates what, its
//! loops, and its shape as nested `if`, `switch` and `loop`.
//!
//! Each analysis takes near-linear time and recurses nowhere. It describes the body as it was
//! when the analysis was made.

mod cfg;
mod dominators;
mod groups;
mod loops;
mod post_dominators;
mod spans;
mod structure;
mod trip_count;
mod uses;

pub use cfg::Cfg;
pub use loops::{Loop, LoopId, Loops};
pub use post_dominators::PostDominators;
pub use structure::{Case, CasesId, JumpKind, SequenceId, Statement, Structure};
pub use trip_count::TripCount;
pub use uses::{Use, Uses};
