//! The resources as the container's parts list them.

use super::needs::Needs;
use crate::metadata::{Resource, Resources};

/// The resources in the order of PSV0 and RDAT, each with whether 64-bit atomics are used on it.
pub(super) fn listed_resources<'a>(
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
