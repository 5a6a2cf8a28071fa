//! What decides a shader's results besides its code.

use super::Comparison;
use crate::diff::pairs::Pairs;
use dxil_container::{InterpolationMode, ResourceClass, SemanticKind, ShaderKind};
use dxil_shader::metadata::{ShaderFlags, SignatureElement};
use dxil_shader::reflect::{EntryPoint, Reflection, RootSignatureInfo};
use dxil_shader::{Program, semantics::SignatureKind};

/// What keeps two shaders from being equivalent, even if their code is.
pub(super) fn difference(comparison: &Comparison<'_>) -> Option<&'static str> {
    let reflections = comparison.subjects.map(|subject| subject.reflection);
    let [old, new] = reflections;
    let root_signatures = reflections.map(|reflection| reflection.root_signature.as_ref());
    let [old_modes, new_modes] = comparison.programs.map(modes);
    let checks = [
        (old.stage == new.stage, "the stages differ"),
        (old.subobjects == new.subobjects, "the subobjects differ"),
        (
            old.payloads == new.payloads,
            "the payloads' qualifiers differ",
        ),
        (
            have_same_samplers(root_signatures),
            "the static samplers differ",
        ),
        (
            have_same_entry_points(reflections),
            "an entry point's attributes differ",
        ),
        (
            old_modes.is_some() && old_modes == new_modes,
            "the precision or the shading rate differs",
        ),
    ];
    checks
        .into_iter()
        .find(|(holds, _)| !holds)
        .map(|(_, otherwise)| otherwise)
}

/// What has changed that runs, which have no rasteriser and compare what both sides have, cannot show.
pub(super) fn unseen_by_runs(comparison: &Comparison<'_>) -> impl Iterator<Item = &'static str> {
    let elements = |signature| {
        let pairs = comparison
            .pairing
            .elements
            .iter()
            .filter(move |pair| pair.signature == signature);
        pairs.map(|pair| [0, 1].map(|side| comparison.element(side, pair)))
    };
    let has_lone_output = elements(SignatureKind::Output).any(|pair| match pair {
        [Some(old), Some(new)] => {
            (old.rows, old.columns, old.kind) != (new.rows, new.columns, new.kind)
        }
        _ => true,
    });
    let has_lone_uav = comparison.pairing.reflected.iter().any(|pair| {
        matches!(pair, [Some(only), None] | [None, Some(only)] if only.descriptor.class == ResourceClass::UAV)
    });
    let is_fed_otherwise = elements(SignatureKind::Input).any(|pair| {
        matches!(pair, [Some(old), Some(new)] if (old.interpolation, old.kind) != (new.interpolation, new.kind))
    });
    let notes = [
        (
            has_lone_output || has_lone_uav,
            "results that only one side has were not compared",
        ),
        (
            is_fed_otherwise,
            "an input's interpolation or system value differs, which no run shows",
        ),
    ];
    notes
        .into_iter()
        .filter_map(|(applies, note)| applies.then_some(note))
}

fn have_same_samplers(root_signatures: [Option<&RootSignatureInfo>; 2]) -> bool {
    match root_signatures {
        [Some(old), Some(new)] => old.static_samplers == new.static_samplers,
        _ => true,
    }
}

fn have_same_entry_points(reflections: [&Reflection; 2]) -> bool {
    let is_library = reflections[0].stage == Some(ShaderKind::LIBRARY);
    let pairs = Pairs::of(reflections.map(|reflection| &reflection.entry_points[..]));
    let pairs = pairs.by(|entry| Some(is_library.then_some(&entry.name)));
    pairs.finish().into_iter().all(|pair| match pair {
        [Some(old), Some(new)] => {
            attributes(old) == attributes(new)
                && old.unknown_tags.is_none()
                && have_same_samplers([old, new].map(|entry| entry.root_signature.as_ref()))
        }
        _ => false,
    })
}

/// An entry point without what is compared elsewhere.
fn attributes(entry: &EntryPoint) -> EntryPoint {
    let mut attributes = entry.clone();
    attributes.name.clear();
    attributes.inputs.clear();
    attributes.outputs.clear();
    attributes.patch_constants = None;
    attributes.primitives = None;
    attributes.patch_constant_function = None;
    attributes.root_signature = None;
    attributes
}

/// Whether 16-bit types are exact, and for each entry point whether it runs once for each sample.
fn modes(program: &Program) -> Option<Vec<bool>> {
    let mut modes = vec![
        program
            .flags()
            .ok()?
            .contains(ShaderFlags::NATIVE_LOW_PRECISION),
    ];
    for (_, entry) in program.shaders().ok()? {
        modes.push(entry.signatures.inputs.iter().any(is_per_sample));
    }
    Some(modes)
}

fn is_per_sample(input: &SignatureElement) -> bool {
    use InterpolationMode as Mode;
    input.kind == SemanticKind::SAMPLE_INDEX
        || [Mode::LINEAR_SAMPLE, Mode::LINEAR_NOPERSPECTIVE_SAMPLE].contains(&input.interpolation)
}
