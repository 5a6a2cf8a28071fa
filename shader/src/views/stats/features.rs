//! Why a shader needs each feature that it states.

use super::Feature;
use crate::derive::{Cause, Needs};
use crate::names::unmangled;
use crate::semantics::SignatureKind;
use crate::{Program, Result, Shader, listing};
use dxil_base::{limits::FINDING_TEXT, put, text::Put, text::printable};
use dxil_bitcode::ir::{GlobalId, InstructionId, Value};
use dxil_bitcode::text::Printer;
use dxil_container::{FeatureFlags, FeatureInfo, FourCc, ResourceClass};
use std::cell::LazyCell;

pub(super) fn explained(shader: &Shader<'_>) -> Result<Vec<Feature>> {
    let program = shader.program()?;
    let stated = match shader.side_part(FourCc::SFI0, FeatureInfo::parse) {
        Some(features) => features.flags,
        None if program.entry_points()?.is_empty() => FeatureFlags::EMPTY,
        None => program.flags()?.features(),
    };
    if stated.is_empty() {
        return Ok(Vec::new());
    }
    // A reason names an instruction as the listing does, and with its source line.
    let program = listing::listed(shader)?;
    let needs = Needs::of(program)?;
    let printer = LazyCell::new(|| Printer::new(program.module()));
    let reason = |feature| {
        let mut text = match needs.feature_cause(feature)? {
            Cause::Instruction(function, id) => instruction(program, &printer, function, id),
            Cause::Resource(class, at) => resource(shader.described().ok()?, feature, class, at),
            Cause::Element(function, kind, at) => element(program, function, kind, at),
            Cause::Subobject(at) => {
                let name = program.subobjects().ok()?.get(at)?.name;
                Some([b"the subobject ", &program.module()[name]].concat())
            }
        }?;
        text.truncate(FINDING_TEXT.max);
        Some(printable(&text).into_owned())
    };
    let feature = |feature: FeatureFlags| Feature {
        name: feature.to_string(),
        reason: reason(feature),
    };
    Ok(stated.iter().map(feature).collect())
}

/// An operation by its name and result, or any other instruction by its text.
fn instruction(
    program: &Program,
    printer: &Printer<'_>,
    function: GlobalId,
    id: InstructionId,
) -> Option<Vec<u8>> {
    let (module, printer) = (program.module(), printer.function(function)?);
    let mut text = Vec::new();
    text.put("in ").put(unmangled(module.name(function)));
    if let Some(location) = printer.location(id).filter(|at| at.line != 0) {
        let file = module.file_name(&location).unwrap_or(b"line");
        text.put(" at ").put(file).put(":").put_int(location.line);
    }
    text.put(": ");
    match program.op_call(&module[function].body()?[id]) {
        Some(call) => {
            if call.ty != module.common.void {
                printer.operand(&mut text, Value::Instruction(id));
                text.put(" = ");
            }
            put!(text, "{}", call.opcode);
            if let Some(overload) = call.overload() {
                printer.printer().ty(text.put(" on "), overload);
            }
        }
        None => printer.instruction(&mut text, id),
    }
    Some(text)
}

fn resource(
    program: &Program,
    feature: FeatureFlags,
    class: ResourceClass,
    position: usize,
) -> Option<Vec<u8>> {
    let resource = program.resources().ok()?.of_class(class).get(position)?;
    let name = &program.module()[resource.name];
    let mut text = Vec::new();
    listing::put_resource_type(&resource.ty, &mut text);
    text.put(if name.is_empty() { "" } else { " " }).put(name);
    if let Some(register) = resource.register() {
        put!(text, " : {register}");
    }
    if feature == FeatureFlags::UAVS_64 {
        text.put(" takes the UAVs past 8");
    }
    Some(text)
}

fn element(
    program: &Program,
    function: GlobalId,
    kind: SignatureKind,
    position: usize,
) -> Option<Vec<u8>> {
    let elements = program.entry_of(function)?.signatures.of(kind);
    let what = match kind {
        SignatureKind::Input => "the input ",
        SignatureKind::Output => "the output ",
        SignatureKind::PatchConstant => "the element ",
    };
    Some(
        [
            what.as_bytes(),
            &program.module()[elements.get(position)?.name],
        ]
        .concat(),
    )
}
