//! Which stages make a pipeline, and which feeds which.

use dxil_container::ShaderKind;

use super::{Stage, find};
use crate::validate::{Place, Rule};

/// The stages of each kind of pipeline, in the order that they run.
const PIPELINES: [&[ShaderKind]; 3] = [
    &[
        ShaderKind::VERTEX,
        ShaderKind::HULL,
        ShaderKind::DOMAIN,
        ShaderKind::GEOMETRY,
        ShaderKind::PIXEL,
    ],
    &[
        ShaderKind::AMPLIFICATION,
        ShaderKind::MESH,
        ShaderKind::PIXEL,
    ],
    &[ShaderKind::COMPUTE],
];

/// A stage, and another that it cannot run without.
const NEEDS: [(ShaderKind, ShaderKind); 3] = [
    (ShaderKind::HULL, ShaderKind::DOMAIN),
    (ShaderKind::DOMAIN, ShaderKind::HULL),
    (ShaderKind::AMPLIFICATION, ShaderKind::MESH),
];

/// Puts the stages in order, leaving out, with a finding, those that have no place.
pub(super) fn arrange<'s, 'a>(all: &'s [Stage<'a>]) -> Vec<&'s Stage<'a>> {
    let fitting = |order: &&[ShaderKind]| all.iter().filter(|it| order.contains(&it.kind)).count();
    // Of equals, `max_by_key` takes the last.
    let order = PIPELINES
        .into_iter()
        .rev()
        .max_by_key(fitting)
        .unwrap_or_default();
    let first_of = |&kind: &ShaderKind| all.iter().find(|stage| stage.kind == kind);
    let stages: Vec<_> = order.iter().filter_map(first_of).collect();

    for stage in all {
        let (name, word) = (stage.file.name, stage.word());
        let fault = match (find(&stages, stage.kind), stages.first()) {
            (Some(first), _) if std::ptr::eq(first, stage) => continue,
            (Some(first), _) => format!("{name} and {} are both {word} shaders", first.file.name),
            (None, Some(other)) if PIPELINES.iter().any(|it| it.contains(&stage.kind)) => format!(
                "the {word} shader {name} cannot be in one pipeline with the {} shader {}",
                other.word(),
                other.file.name
            ),
            (None, _) => format!("{name} is a {word}, and not one stage of a pipeline"),
        };
        stage
            .file
            .findings
            .report(Rule::PIPELINE_STAGES, Place::File, || fault);
    }
    check_whole(&stages);
    stages
}

fn check_whole(stages: &[&Stage]) {
    for (kind, needed) in NEEDS {
        if let (Some(stage), None) = (find(stages, kind), find(stages, needed)) {
            let (name, word) = (stage.file.name, stage.word());
            report!(
                stage.file.findings,
                Rule::PIPELINE_STAGES,
                Place::File,
                "the {word} shader {name} needs a {} shader, and there is none",
                needed.keyword().unwrap_or_default()
            );
        }
    }
    let starts = [
        ShaderKind::VERTEX,
        ShaderKind::AMPLIFICATION,
        ShaderKind::MESH,
        ShaderKind::COMPUTE,
    ];
    if let Some(first) = stages.first().filter(|it| !starts.contains(&it.kind)) {
        report!(
            first.file.findings,
            Rule::PIPELINE_INCOMPLETE,
            Place::File,
            "no stage comes before the {} shader {}, so its inputs are not checked",
            first.word(),
            first.file.name
        );
    }
}

/// Each stage that has a signature of outputs with the one that takes them. Where a stage is
/// missing, those on either side are no pair.
pub(super) fn neighbours<'s, 'a>(
    stages: &[&'s Stage<'a>],
) -> impl Iterator<Item = (&'s Stage<'a>, &'s Stage<'a>)> {
    let pairs = stages.windows(2).map(|pair| (pair[0], pair[1]));
    pairs.filter(|(producer, consumer)| {
        producer.kind != ShaderKind::AMPLIFICATION
            && (producer.kind == ShaderKind::HULL) == (consumer.kind == ShaderKind::DOMAIN)
    })
}
