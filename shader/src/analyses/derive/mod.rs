//! What follows from a module: its flags, what each function needs, and the container parts that
//! restate it for the runtime.
//!
//! All of it is as DXC computes it for the module's validator version. That includes the oversights
//! of each version, since the validator demands the very same bits.

mod causes;
mod code_flags;
mod counters;
mod features;
mod function_needs;
mod group_shared;
mod listed;
mod needs;
mod psv;
mod rdat;
mod record;
mod references;
mod signature;

pub use causes::Cause;
pub(crate) use counters::counters;
pub use function_needs::FunctionNeeds;
pub use needs::Needs;
pub use psv::pipeline_state;
pub use rdat::runtime_data;
pub use references::References;
pub use signature::signature;
