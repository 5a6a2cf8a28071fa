//! What follows from a module: its flags, what each function needs, and the container parts that
//! restate it for the runtime.
//!
//! All of it is as DXC computes it for the module's validator version. That includes the oversights
//! of each version, since the validator demands the very same bits.

mod code_flags;
mod features;
mod needs;
mod psv;
mod rdat;
mod references;
mod signature;

use dxil_bitcode::ir::{DataLayout, Global, Module};
pub use needs::{Cause, FunctionNeeds, Needs};
pub use psv::pipeline_state;
pub use rdat::runtime_data;
pub use references::References;
pub use signature::signature;

use crate::metadata::{Resource, Resources};

const GROUP_SHARED_SPACE: u32 = 3;

/// Builds a `#[non_exhaustive]` record of another crate from its default and some fields.
macro_rules! build {
    ($type:ty { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut record = <$type>::default();
        $(record.$field = build!(@value $field $($value)?);)*
        record
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}
use build;

/// The resources in the order of PSV0 and RDAT, each with whether 64-bit atomics are used on it.
fn listed_resources<'a>(
    resources: &'a Resources,
    needs: &Needs,
) -> impl Iterator<Item = (&'a Resource, bool)> {
    let others = [&resources.cbuffers, &resources.samplers, &resources.srvs];
    let uavs = resources.uavs.iter().zip(&needs.atomic64_uavs);
    let others = others
        .into_iter()
        .flatten()
        .map(|resource| (resource, false));
    others.chain(uavs.map(|(uav, &used)| (uav, used || uav.ty.atomic64)))
}

/// The bytes that the groupshared variables among `globals` take.
fn group_shared_bytes<'a>(
    module: &Module,
    layout: &DataLayout,
    globals: impl Iterator<Item = &'a Global>,
) -> u32 {
    globals
        .filter(|global| {
            global.variable().is_some()
                && module[global.ty].address_space() == Some(GROUP_SHARED_SPACE)
        })
        .fold(0, |sum, global| {
            sum.wrapping_add(layout.size_of(global.value_type) as u32)
        })
}
