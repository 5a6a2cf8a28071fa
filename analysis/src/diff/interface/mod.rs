//! What the application must know of a shader, compared in the words of its HLSL.
//!
//! Whatever the reflection model holds is compared, unless the code here says why not.

mod entries;
mod fields;
mod heaps;
mod needs;
mod pipeline;
mod properties;
mod resources;
mod structs;

use super::{Diff, Failure, Options, Subject, Verdict, pairing::Pairing, pairs::Pairs};
use dxil_base::limits::FINDING_TEXT;
use dxil_container::DigestState;
use dxil_shader::{metadata::ShaderFlags, reflect::Reflection};

pub(super) fn compare(
    subjects: [Subject<'_>; 2],
    pairing: &Pairing,
    options: &Options,
    diff: &mut Diff,
) -> Result<(), Failure> {
    let both = subjects.map(|subject| subject.reflection);
    let stages = both.map(|it| it.stage.map(|stage| stage.to_string().to_lowercase()));
    diff.compare(Verdict::Interface, "stage", stages);
    let unless = |is_ignored| match is_ignored {
        true => Verdict::Same,
        false => Verdict::Interface,
    };
    let models = both.map(|it| it.shader_model.map(|model| model.to_string()));
    diff.compare(unless(options.ignore_shader_model), "shader model", models);
    let features = both.map(|it| &it.features[..]);
    compare_sets(unless(options.ignore_features), "feature", features, diff);

    resources::compare(both, pairing, options, diff);
    entries::compare(subjects, diff);
    pipeline::compare(both, diff);
    if let [Some(old), Some(new)] = subjects.map(|subject| subject.program) {
        needs::compare(subjects, [old, new], pairing, options, diff)?;
    }
    compare_flags(both, diff);
    compare_provenance(both, diff);
    // A struct that several entry points share, or a payload with qualifiers, comes up again.
    diff.drop_repeats();
    Ok(())
}

/// Compares whatever the model has gained that nothing here knows of yet.
pub(super) fn compare_the_rest(reflections: [Reflection; 2], diff: &mut Diff) {
    let [old, new] = reflections.map(|mut rest| {
        // Each of these has a comparison of its own.
        (rest.stage, rest.shader_model, rest.features, rest.flags) = Default::default();
        (rest.entry_points, rest.exports, rest.resources) = Default::default();
        (rest.payloads, rest.root_signature, rest.subobjects) = Default::default();
        (rest.heap_accesses, rest.parts, rest.dxil_version) = Default::default();
        (rest.compiler, rest.validator_version, rest.digest) = Default::default();
        // These say which build it is and how much we know of it, and nothing of what it does.
        (rest.hash, rest.debug_name, rest.stripped) = Default::default();
        rest
    });
    properties::compare("shader", [&old, &new], &[], diff);
}

fn compare_sets(verdict: Verdict, kind: &str, names: [&[String]; 2], diff: &mut Diff) {
    for pair in Pairs::of(names).by(Some).finish() {
        if let [Some(name), None] | [None, Some(name)] = pair {
            let present = pair.map(|it| it.map(|_| String::new()));
            diff.compare(verdict, &format!("{kind} {name}"), present);
        }
    }
}

fn compare_flags(both: [&Reflection; 2], diff: &mut Diff) {
    let has_changed = |feature: String| {
        both[0].features.contains(&feature) != both[1].features.contains(&feature)
    };
    let is_news = |name: &&String| {
        let flag = ShaderFlags::from_name(name).unwrap_or_default();
        let mut features = flag.features().iter().map(|feature| feature.to_string());
        // A flag that stands for a feature has had its line, but this one changes what `half` is.
        flag == ShaderFlags::NATIVE_LOW_PRECISION || !features.any(has_changed)
    };
    let [old, new] = both.map(|it| it.flags.iter().filter(is_news).cloned().collect::<Vec<_>>());
    compare_sets(Verdict::Code, "flag", [&old, &new], diff);
}

/// What is harmless, and yet explains why two builds differ.
fn compare_provenance(both: [&Reflection; 2], diff: &mut Diff) {
    let validators = both.map(|it| it.validator_version.map(|version| version.to_string()));
    let digests = both.map(|it| it.digest);
    // Direct3D refuses a file whose digest is wrong, as it is after any damage.
    let signing = match digests.contains(&Some(DigestState::Mismatch)) {
        true => Verdict::Interface,
        false => Verdict::Same,
    };
    let facts = [
        (
            Verdict::Same,
            "compiler",
            both.map(|it| it.compiler.clone()),
        ),
        (Verdict::Same, "validator version", validators),
        (
            signing,
            "digest",
            digests.map(|it| it.map(|it| it.to_string())),
        ),
    ];
    for (verdict, subject, values) in facts {
        if values.iter().all(Option::is_some) {
            diff.compare(verdict, subject, values);
        }
    }
}

/// The start of a name that is repeated in the subjects of any number of changes.
fn clipped(name: &str) -> &str {
    &name[..name.floor_char_boundary(FINDING_TEXT.max)]
}

/// The sides for which something holds, as the subject and verb of a clause.
fn sides_that_are(holds: [bool; 2]) -> Option<&'static str> {
    match holds {
        [true, true] => Some("both sides are"),
        [true, false] => Some("the old side is"),
        [false, true] => Some("the new side is"),
        [false, false] => None,
    }
}
