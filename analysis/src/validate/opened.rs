//! Validation of a shader whose modules have been read already, as a diff has them.

use dxil_shader::{Depth, ModulePart, Shader};

use super::{Context, Findings, Options, Place, Report, Rule, container, root_signature};

/// As [`validate_file`](super::validate_file), without a policy's grades.
pub(crate) fn validate_shader(shader: &Shader, options: &Options) -> Report {
    let findings = Findings::default();
    super::check_shader(shader, options, &findings);
    findings.into_report()
}

/// Only the rules on a container's parts: that it has those it needs, and that they fit its module.
pub(crate) fn validate_parts(shader: &Shader) -> Report {
    let (findings, options) = (Findings::default(), Options::default());
    match (
        shader.input().container(),
        shader.module(ModulePart::Program, Depth::Whole),
    ) {
        (Some(parts), Ok(Some(program))) => {
            // No rule on parts quotes the code.
            match Context::new(shader, program, None, &options, &findings, &|_| {
                String::new()
            }) {
                Ok(cx) => {
                    container::check(&cx, parts);
                    root_signature::check(&cx);
                }
                Err(fault) => findings.fault(Rule::META_WELL_FORMED, &fault),
            }
        }
        _ if shader.has(ModulePart::Debug) => {
            report!(
                findings,
                Rule::CONTAINER_PART_MISSING,
                Place::File,
                "the file has no DXIL part"
            );
        }
        _ => {}
    }
    findings.into_report()
}
