//! Which root signature a pipeline has, and whether it serves every stage.

use dxil_container::root_signature::{RootFlags, RootSignature};

use dxil_container::{FourCc, ShaderKind};

use super::{File, Root, Stage, constants, find, linkage, sharing};
use crate::validate::root_signature::{Fit, first_vertex_attribute};
use crate::validate::{Place, Rule, Severity};

pub(super) fn check<'a>(stages: &[&Stage<'a>], roots: &[Root<'a>]) {
    let Some((file, signature)) = choose(stages, roots) else {
        let binding = stages.iter().find(|stage| !stage.resources.is_empty());
        if let Some(stage) = binding.filter(|_| roots.is_empty()) {
            let note = "the pipeline's bindings are not checked, since it has no root signature";
            stage.file.findings.note(note.into());
        }
        return sharing::check_without_root(stages);
    };
    let root = format!("the root signature in {}", file.name);
    if signature.flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE) {
        report!(
            file.findings,
            Rule::PIPELINE_ROOT_SIGNATURE,
            Place::File,
            "{root} is a local one, which only ray tracing and work graphs can use"
        );
    }
    let coverage = signature.coverage();
    for stage in stages {
        constants::check(stage, signature, &coverage, &root);
        // Its own report has checked it against its own.
        if stage.embedded.as_ref() == Some(signature) {
            continue;
        }
        let fit = Fit {
            shader: stage.shader,
            program: stage.program,
            stage: stage.kind,
            signature,
            root: &root,
        };
        let File { name, findings } = stage.file;
        fit.resources(&|subject, what| {
            report!(
                findings,
                Rule::PIPELINE_COVERAGE,
                Place::File,
                about subject,
                "in {name}, {what}"
            );
        });
        fit.heaps(&|heap, what| {
            report!(
                findings,
                Rule::ROOTSIG_HEAP_FLAG,
                Place::File,
                about heap,
                "in {name}, {what}"
            );
        });
    }
    if let Some(vertex) = find(stages, ShaderKind::VERTEX) {
        check_input_layout(vertex, signature, &root);
    }
    sharing::check(stages, signature.flags, &coverage, &root);
}

/// The root signature that is given, or else the first that is embedded. It reports the others.
fn choose<'s, 'a>(
    stages: &[&'s Stage<'a>],
    roots: &'s [Root<'a>],
) -> Option<(File<'a>, &'s RootSignature)> {
    let embedded = stages
        .iter()
        .filter_map(|it| Some((*it, it.embedded.as_ref()?)));
    let (file, chosen) = match roots.first() {
        Some(root) => (root.file, root.signature.as_ref()?),
        None => embedded
            .clone()
            .next()
            .map(|(stage, signature)| (stage.file, signature))?,
    };
    let (rule, first) = (Rule::PIPELINE_ROOT_SIGNATURE, file.name);
    for other in roots
        .iter()
        .filter(|it| it.signature.as_ref() != Some(chosen))
    {
        let File { name, findings } = other.file;
        report!(
            findings,
            rule,
            Place::File,
            "{name} and {first} are different root signatures, and a pipeline has one"
        );
    }
    for (stage, _) in embedded.filter(|(_, signature)| *signature != chosen) {
        let File { name, findings } = stage.file;
        let (severity, outcome) = match roots {
            [] => (Severity::Error, "and no other is given to replace both"),
            _ => (Severity::Warning, "which replaces it"),
        };
        let place = stage
            .shader
            .input()
            .part(FourCc::RTS0)
            .map_or(Place::File, Place::from);
        findings.report_as(rule, severity, place, || {
            format!("the root signature in {name} differs from that in {first}, {outcome}")
        });
    }
    Some((file, chosen))
}

fn check_input_layout(vertex: &Stage, signature: &RootSignature, root: &str) {
    let flag = RootFlags::ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT;

    if !signature.flags.contains(flag)
        && let Some(input) = first_vertex_attribute(vertex.program)
    {
        report!(
            vertex.file.findings,
            Rule::PIPELINE_INPUT_LAYOUT,
            Place::File,
            "{} takes {} from a vertex buffer, but {root} lacks the flag {flag}",
            vertex.file.name,
            linkage::semantic(&input)
        );
    }
}
