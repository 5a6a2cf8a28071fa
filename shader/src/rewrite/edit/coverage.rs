//! Whether the root signatures in an edited shader still cover its resources.

use dxil_base::{Result, limits};
use dxil_container::{
    ResourceClass, ResourceKind,
    root_signature::{Coverage, RootSignature, SlotOwner, Visibility},
};

use super::plan::{self, Move, Plan};
use crate::{Shader, metadata::Binding, root_signatures};

/// The bytes in the smallest record of a root signature.
const SMALLEST_RECORD: usize = 12;

/// A warning for each resource that has moved out of cover; if the root signature `is_new`, for
/// each that it does not cover.
pub(super) fn warnings(edited: &Shader, plan: &Plan, is_new: bool) -> Result<Vec<String>> {
    // A lone root signature has no resources.
    let resources = match is_new {
        true => &plan::resources(edited).unwrap_or_default(),
        false => plan.moves(),
    };
    if resources.is_empty() {
        return Ok(Vec::new());
    }
    let stage = Visibility::of(edited.declarations()?.shader_model()?.0);
    // For each resource, whether it should be covered and whether it is.
    let mut states = vec![(false, false); resources.len()];
    let mut records = 0;
    root_signatures::for_each(edited, &mut |name, bytes| {
        let signature = RootSignature::parse(bytes)?;
        // A library's subobjects can all share one large root signature.
        records += signature.slots().len().max(bytes.len() / SMALLEST_RECORD);
        limits::ROOT_SIGNATURE_RECORDS.check(records)?;
        let coverage = signature.coverage();
        for (resource, (should_be, is)) in resources.iter().zip(&mut states) {
            // Those of a library need not cover everything: the application can bring more.
            *should_be |=
                name == root_signatures::OWN || covers(&coverage, stage, resource, resource.old);
            *is |= covers(&coverage, stage, resource, resource.new);
        }
        Ok(())
    })?;
    let uncovered = (resources.iter().zip(states)).filter(|(_, state)| *state == (true, false));
    let warning = |(resource, _): (&Move, _)| {
        format!(
            "the embedded root signature does not cover {}",
            resource.placed()
        )
    };
    Ok(uncovered.map(warning).collect())
}

fn covers(coverage: &Coverage, stage: Visibility, resource: &Move, binding: Binding) -> bool {
    let (first, last) = (resource.first(binding), binding.upper_bound());
    let slot = coverage.covering(stage, first.class, first.space, first.number, last);
    // A root descriptor is an address alone, with no format and no counter.
    let is_addressable = first.class == ResourceClass::CBUFFER
        || !resource.ty.has_counter
            && matches!(
                resource.ty.kind,
                ResourceKind::RAW_BUFFER
                    | ResourceKind::STRUCTURED_BUFFER
                    | ResourceKind::RT_ACCELERATION_STRUCTURE
            );
    slot.is_some_and(|slot| is_addressable || !matches!(slot.owner, SlotOwner::Descriptor(_)))
}
