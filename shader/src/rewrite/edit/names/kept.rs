//! The names that stay, since something outside the shader finds things by them.

use std::collections::BTreeSet;

use dxil_base::{Result, limits::FINDING_TEXT, text::printable};
use dxil_container::{FourCc, SemanticKind, ShaderKind, input::Input, rdat::RuntimeData};

use super::aliases::is_builtin;
use crate::{Program, Shader, subobjects, unmangled};

/// What remains of the user's in `stripped`, and what was removed from `original` unasked.
pub(in super::super) fn warnings(original: &Input, stripped: &Shader) -> Vec<String> {
    let mut warnings = match lists(stripped) {
        Ok(lists) => lists,
        Err(fault) => vec![format!("the names that stay could not be listed: {fault}")],
    };
    let is_gone = |tag: &FourCc| stripped.input().part(*tag).is_none();
    for tag in super::revealing_parts(original).into_iter().filter(is_gone) {
        let what = if tag == FourCc::PRIV {
            "private data, a PDB,"
        } else {
            "debug name"
        };
        warnings.push(format!("the {what} is removed with the other names"));
    }
    for part in stripped.input().parts() {
        if part.tag == FourCc::PRIV || part.tag.description().is_none() {
            warnings.push(format!(
                "the {} part stays, and was not searched for names",
                part.tag
            ));
        }
    }
    warnings
}

fn lists(shader: &Shader) -> Result<Vec<String>> {
    let program = shader.declarations()?;
    let module = program.module();
    let entries = program.entry_points()?;
    let elements = entries.iter().flat_map(|entry| entry.signatures.iter());
    let semantics = elements.filter(|element| element.kind == SemanticKind::ARBITRARY);
    let mut lists = vec![list(
        "semantics",
        semantics.map(|element| &module[element.name]),
    )];
    if program.shader_model()?.0 == ShaderKind::LIBRARY {
        let data = shader.input().decode(FourCc::RDAT, RuntimeData::parse)?;
        let subobjects = data
            .iter()
            .flat_map(subobjects::in_rdat)
            .chain(subobjects::in_metadata(program)?);
        let unbound = program
            .resources()?
            .iter()
            .filter(|resource| resource.register().is_none());
        lists.extend([
            list(
                "exports (mangled, with their namespaces and parameters' types)",
                functions(program, true),
            ),
            list("imports", functions(program, false)),
            list("subobjects", subobjects.map(|(name, ..)| name)),
            list("nodes", nodes(program)?),
            list(
                "resources with no register",
                unbound.map(|resource| &module[resource.name]),
            ),
        ]);
    }
    Ok(lists.into_iter().flatten().collect())
}

fn functions(program: &Program, are_defined: bool) -> impl Iterator<Item = &[u8]> {
    let module = program.module();
    let linked = (module.functions()).filter(move |(_, global, function)| {
        function.is_definition == are_defined && !global.linkage.is_local()
    });
    linked
        .map(|(id, ..)| module.name(id))
        .filter(|name| !is_builtin(name))
        .map(unmangled)
}

fn nodes(program: &Program) -> Result<impl Iterator<Item = &[u8]>> {
    let properties = program
        .entry_points()?
        .iter()
        .map(|entry| &entry.properties);
    let ids = properties.flat_map(|node| {
        let outputs = node
            .node_outputs
            .iter()
            .flat_map(|output| &output.output_id);
        node.node_id
            .iter()
            .chain(&node.shares_input_of)
            .chain(outputs)
    });
    Ok(ids.map(|id| &program.module()[id.name]))
}

fn list<'a>(what: &str, names: impl Iterator<Item = &'a [u8]>) -> Option<String> {
    // Any number of records can share one long name.
    let cut = names.map(|name| &name[..name.len().min(FINDING_TEXT.max)]);
    let names: BTreeSet<_> = cut.filter(|name| !name.is_empty()).collect();
    let names: Vec<_> = names.into_iter().map(printable).collect();
    (!names.is_empty())
        .then(|| format!("linking needs these names of {what}: {}", names.join(", ")))
}
