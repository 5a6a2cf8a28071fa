//! What decides a shader's results besides its code.

use super::{Attempt, MALFORMED, Obstacle};
use crate::diff::{behaviour::Comparison, pairs::Pairs};
use dxil_container::{InterpolationMode, SemanticKind, ShaderKind};
use dxil_shader::Program;
use dxil_shader::metadata::{ShaderFlags, SignatureElement};
use dxil_shader::reflect::{EntryPoint, Reflection, RootSignatureInfo};

pub(super) fn require_same(comparison: &Comparison<'_>) -> Attempt<()> {
    let require = |holds: bool, otherwise| holds.then_some(()).ok_or(Obstacle(otherwise));
    let reflections = comparison.subjects.map(|subject| subject.reflection);
    let [old, new] = reflections;
    require(old.stage == new.stage, "the stages differ")?;
    let are_linked_alike = old.subobjects == new.subobjects && old.payloads == new.payloads;
    require(are_linked_alike, "subobjects or payload qualifiers differ")?;
    let root_signatures = reflections.map(|reflection| reflection.root_signature.as_ref());
    require(
        have_same_samplers(root_signatures),
        "static samplers differ",
    )?;
    require(
        have_same_entry_points(reflections),
        "an entry point's attributes differ",
    )?;

    let [old, new] = comparison.programs.map(modes);
    require(old? == new?, "the precision or the shading rate differs")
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
fn modes(program: &Program) -> Attempt<Vec<bool>> {
    let flags = program.flags().map_err(|_| MALFORMED)?;
    let mut modes = vec![flags.contains(ShaderFlags::NATIVE_LOW_PRECISION)];
    for (_, entry) in program.shaders().map_err(|_| MALFORMED)? {
        modes.push(entry.signatures.inputs.iter().any(is_per_sample));
    }
    Ok(modes)
}

fn is_per_sample(input: &SignatureElement) -> bool {
    use InterpolationMode as Mode;
    input.kind == SemanticKind::SAMPLE_INDEX
        || [Mode::LINEAR_SAMPLE, Mode::LINEAR_NOPERSPECTIVE_SAMPLE].contains(&input.interpolation)
}
