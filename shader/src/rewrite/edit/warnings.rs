//! What an edit leaves behind that its user may not expect.

use dxil_container::{FourCc, ShaderKind, input::Input, pdb};

use super::{Edit, Strip, coverage, names, plan::Plan};
use crate::{Program, Shader, build::strip, roundtrip};

/// The warnings for an edit that gave these bytes.
pub(super) fn about(edit: &Edit, plan: &Plan, original: &Input, edited: &[u8]) -> Vec<String> {
    let shader = match Shader::parse(edited) {
        Ok(shader) => shader,
        Err(fault) => return vec![format!("the result cannot be read: {fault}")],
    };
    let mut warnings = Vec::new();
    let is_set = |tag| {
        edit.new_parts.iter().any(|new| new.0 == tag)
            || tag == FourCc::RTS0 && edit.root_signature.is_some()
    };
    for part in shader.input().parts().iter().filter(|it| is_set(it.tag)) {
        if let Err(fault) = roundtrip::part::rebuild(part.tag, part.data) {
            warnings.push(format!("the new {} part is malformed: {fault}", part.tag));
        }
    }
    match coverage::warnings(&shader, plan, is_set(FourCc::RTS0)) {
        Ok(uncovered) => warnings.extend(uncovered),
        Err(fault) => warnings.push(format!("the root signature was not checked: {fault}")),
    }
    match edit.strips_names() {
        true => warnings.extend(names::warnings(original, &shader)),
        false => warnings.extend(leftovers(edit, plan, &shader).map(String::from)),
    }
    warnings
}

/// What was to go or to change, and has a copy where no edit reaches.
fn leftovers(edit: &Edit, plan: &Plan, shader: &Shader) -> impl Iterator<Item = &'static str> {
    let strips = |what| edit.strips.contains(&what);
    let private = shader.input().part(FourCc::PRIV);
    let holds_pdb = private.is_some_and(|part| pdb::is_pdb(part.data));
    // Parts can be stripped from a program that cannot be read, so an error here is no warning.
    let program = || (shader.declarations().ok()).filter(|it| it.part() == Some(FourCc::DXIL));
    let has_debug_information = |it: &Program| strip::has_debug_information(it.module());
    let all = [
        (
            holds_pdb && strips(Strip::Debug),
            "the private data is a PDB, and stays unless it is stripped too",
        ),
        (
            holds_pdb && !plan.moves().is_empty(),
            "the private data is a PDB, and still has the old bindings",
        ),
        (
            strips(Strip::Debug) && program().is_some_and(has_debug_information),
            "the program itself has debug information, which stays",
        ),
        (
            strips(Strip::Reflection) && program().is_some_and(has_needless_names),
            "the program itself has the resources' names, which stay unless names are stripped",
        ),
        (
            strips(Strip::Reflection) && program().is_some_and(is_library),
            "a library keeps the names of its resources and functions, in its program and in RDAT, unless names are stripped",
        ),
    ];
    (all.into_iter()).filter_map(|(applies, warning)| applies.then_some(warning))
}

fn is_library(program: &Program) -> bool {
    (program.shader_model()).is_ok_and(|(kind, _)| kind == ShaderKind::LIBRARY)
}

/// A library needs its names, for linking.
fn has_needless_names(program: &Program) -> bool {
    !is_library(program)
        && (program.resources()).is_ok_and(|all| all.iter().any(|it| !it.name.is_empty()))
}
