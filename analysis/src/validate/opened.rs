//! Validation of a shader whose modules have been read already, as a diff has them.

use dxil_container::FourCc;
use dxil_shader::{Depth, ModulePart, Shader};

use super::{Context, Findings, Options, Place, Report, Rule, container, own, root_signature};

/// How much of a file to check. Each takes in the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Extent {
    /// That a container has the parts that it needs, and that they fit its module.
    RuntimeParts,
    /// The digest, the hash, reflection and debug information too.
    AllParts,
    /// The rules on the module too.
    Everything,
}

/// Validates under the default options.
pub(crate) fn validate_opened(shader: &Shader, extent: Extent) -> Report {
    let (findings, options) = (Findings::default(), Options::default());
    match extent {
        Extent::Everything => super::check_shader(shader, &options, &findings),
        _ => check_parts(shader, extent, &options, &findings),
    }
    findings.into_report()
}

fn check_parts(shader: &Shader, extent: Extent, options: &Options, findings: &Findings) {
    let program = shader.module(ModulePart::Program, Depth::Whole);
    let (Some(parts), Ok(Some(program))) = (shader.input().container(), program) else {
        // A root signature or reflection can stand alone.
        let mut tags = shader.input().parts().iter().map(|part| part.tag);
        if tags.any(|tag| tag != FourCc::RTS0 && tag != FourCc::STAT) {
            report!(
                findings,
                Rule::CONTAINER_PART_MISSING,
                Place::File,
                "the file has no DXIL part"
            );
        }
        return;
    };
    // No rule on parts quotes the code.
    let cx = match Context::new(shader, program, None, options, findings, &|_| String::new()) {
        Ok(cx) => cx,
        Err(fault) => return findings.fault(Rule::META_WELL_FORMED, &fault),
    };
    container::check(&cx, parts);
    root_signature::check(&cx);
    if extent == Extent::AllParts {
        own::check_file(shader.input(), options, findings);
        own::check(&cx);
        if !shader.is_from_pdb(ModulePart::Debug) {
            super::read(shader, ModulePart::Debug, findings);
        }
    }
}
