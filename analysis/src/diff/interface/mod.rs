//! What the application must know of a shader, compared in the words of its HLSL.

mod entries;
mod pipeline;
mod properties;
mod resources;

use super::{Diff, Options, SIDES, Verdict, pairing::Pairing, pairs::Pairs};
use dxil_shader::{metadata::ShaderFlags, reflect::Reflection};

pub(super) fn compare(
    both: [&Reflection; 2],
    pairing: &Pairing,
    options: &Options,
    diff: &mut Diff,
) {
    let stages = both.map(|it| it.stage.map(|stage| stage.to_string().to_lowercase()));
    diff.compare(Verdict::Interface, "stage", stages);
    let models = both.map(|it| it.shader_model.map(|model| model.to_string()));
    let unless = |is_ignored| match is_ignored {
        true => Verdict::Same,
        false => Verdict::Interface,
    };
    diff.compare(unless(options.ignore_shader_model), "shader model", models);
    compare_sets(
        unless(options.ignore_features),
        "feature",
        both.map(|it| &it.features[..]),
        diff,
    );

    resources::compare(pairing, diff);
    entries::compare(both, diff);
    pipeline::compare(both, diff);

    // A flag that stands for a feature has had its line.
    let are_features_equal = both[0].features == both[1].features;
    let is_news = |name: &&String| {
        let flag = ShaderFlags::from_name(name).unwrap_or_default();
        are_features_equal || flag.features().is_empty()
    };
    let [old, new] = both.map(|it| it.flags.iter().filter(is_news).cloned().collect::<Vec<_>>());
    compare_sets(Verdict::Code, "flag", [&old, &new], diff);

    compare_provenance(both, diff);
}

fn compare_sets(verdict: Verdict, kind: &str, names: [&[String]; 2], diff: &mut Diff) {
    for pair in Pairs::of(names).by(Some).finish() {
        if let [Some(name), None] | [None, Some(name)] = pair {
            let present = pair.map(|it| it.map(|_| String::new()));
            diff.compare(verdict, &format!("{kind} {name}"), present);
        }
    }
}

/// What is harmless, and yet explains why two builds differ.
fn compare_provenance(both: [&Reflection; 2], diff: &mut Diff) {
    let facts = [
        ("compiler", both.map(|it| it.compiler.clone())),
        (
            "validator version",
            both.map(|it| it.validator_version.map(|it| it.to_string())),
        ),
        ("digest", both.map(|it| it.digest.map(|it| it.to_string()))),
    ];
    for (subject, values) in facts {
        if values.iter().all(Option::is_some) {
            diff.compare(Verdict::Same, subject, values);
        }
    }
    let stripped = SIDES.iter().zip(both).filter(|(_, it)| it.stripped);
    let note =
        |(side, _)| format!("the {side} side is stripped, so buffers' fields are not compared");
    diff.notes.extend(stripped.map(note));
}
