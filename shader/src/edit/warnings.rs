//! What an edit leaves behind that its user may not expect.

use dxil_container::{
    Container, FourCc, ResourceClass, ResourceKind, ShaderKind, pdb,
    root_signature::{Coverage, RootSignature, SlotOwner, Visibility},
};

use super::{
    Strip,
    plan::{Move, Plan},
};
use crate::Shader;

/// The warnings for an edit that made `edited` of `shader`.
pub(super) fn about(
    shader: &Shader,
    edited: &Container,
    plan: &Plan,
    strips: &[Strip],
) -> Vec<String> {
    let mut warnings = root_signature(shader, edited, plan);
    let moves = !plan.moves().is_empty();
    let strips_debug = strips.contains(&Strip::Debug);
    if (edited.part(FourCc::PRIV)).is_some_and(|part| pdb::is_pdb(part.data)) {
        if strips_debug {
            warnings.push("the private data is a PDB, and stays unless it is stripped too".into());
        } else if moves {
            warnings.push("the private data is a PDB, and still has the old bindings".into());
        }
    }
    if strips_debug && keeps_debug_information(shader) {
        warnings.push("the program itself has debug information, which stays".into());
    }
    if strips.contains(&Strip::Reflection) && keeps_names(shader) {
        warnings.push("the program itself has the resources' names, which stay".into());
    }
    warnings
}

// Parts can be stripped from a program that cannot be read, so an error here is no warning.

fn keeps_debug_information(shader: &Shader) -> bool {
    shader.declarations().is_ok_and(|program| {
        program.part() == Some(FourCc::DXIL) && program.module().named("llvm.dbg.cu").is_some()
    })
}

/// A library always keeps them, for linking.
fn keeps_names(shader: &Shader) -> bool {
    shader.declarations().is_ok_and(|program| {
        program.part() == Some(FourCc::DXIL)
            && stage(shader) != Some(ShaderKind::LIBRARY)
            && (program.resources()).is_ok_and(|all| all.iter().any(|it| !it.name.is_empty()))
    })
}

fn stage(shader: &Shader) -> Option<ShaderKind> {
    Some(shader.declarations().ok()?.shader_model().ok()?.0)
}

fn root_signature(shader: &Shader, edited: &Container, plan: &Plan) -> Vec<String> {
    let part = edited.part(FourCc::RTS0);
    let Some(part) = part.filter(|_| !plan.moves().is_empty()) else {
        return Vec::new();
    };
    let coverage = match part.decode(RootSignature::parse) {
        Ok(signature) => signature.coverage(),
        Err(fault) => return vec![format!("the root signature was not checked: {fault}")],
    };
    let visibility = stage(shader).map_or(Visibility::EVERY_STAGE, Visibility::of);
    let uncovered = (plan.moves().iter()).filter(|moved| !covers(&coverage, visibility, moved));
    let warning = |moved: &Move| {
        let (label, to) = (moved.label(), moved.to());
        format!("the embedded root signature does not cover {label} at {to}")
    };
    uncovered.map(warning).collect()
}

fn covers(coverage: &Coverage, stage: Visibility, moved: &Move) -> bool {
    let (first, last) = (moved.to(), moved.new.upper_bound());
    let slot = coverage.covering(stage, first.class, first.space, first.number, last);
    // A root descriptor is an address alone, with no format and no counter.
    let is_addressable = first.class == ResourceClass::CBUFFER
        || !moved.ty.has_counter
            && matches!(
                moved.ty.kind,
                ResourceKind::RAW_BUFFER
                    | ResourceKind::STRUCTURED_BUFFER
                    | ResourceKind::RT_ACCELERATION_STRUCTURE
            );
    slot.is_some_and(|slot| is_addressable || !matches!(slot.owner, SlotOwner::Descriptor(_)))
}
