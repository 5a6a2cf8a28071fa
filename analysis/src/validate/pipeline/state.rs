//! What stages must agree on besides their signatures: patches, primitives and payloads.

use dxil_container::{InputPrimitive, ShaderKind, TessellatorOutputPrimitive};

use super::{Stage, find};
use crate::validate::{Place, Rule};

pub(super) fn check(stages: &[&Stage]) {
    if let Some(hull) = find(stages, ShaderKind::HULL) {
        if let Some(domain) = find(stages, ShaderKind::DOMAIN) {
            check_patch(hull, domain);
        }
        if let Some(geometry) = find(stages, ShaderKind::GEOMETRY) {
            check_primitive(hull, geometry);
        }
    }
    if let Some(mesh) = find(stages, ShaderKind::MESH) {
        check_payload(find(stages, ShaderKind::AMPLIFICATION), mesh);
    }
}

fn check_patch(hull: &Stage, domain: &Stage) {
    let (Some(given), Some(taken)) = (&hull.properties.hull, &domain.properties.domain) else {
        return;
    };
    let (producer, consumer) = (hull.file.name, domain.file.name);
    if given.output_control_points != taken.input_control_points {
        report!(
            domain.file.findings,
            Rule::PIPELINE_CONTROL_POINTS,
            Place::File,
            "the control point count is {} in {consumer}, but {producer} outputs {}",
            taken.input_control_points,
            given.output_control_points
        );
    }
    if given.domain != taken.domain {
        report!(
            domain.file.findings,
            Rule::PIPELINE_DOMAIN,
            Place::File,
            "the domain is {} in {consumer}, but {} in {producer}",
            taken.domain,
            given.domain
        );
    }
}

fn check_primitive(hull: &Stage, geometry: &Stage) {
    let (Some(given), Some(taken)) = (&hull.properties.hull, &geometry.properties.geometry) else {
        return;
    };
    let emitted = match given.output_primitive {
        TessellatorOutputPrimitive::POINT => InputPrimitive::POINT,
        TessellatorOutputPrimitive::LINE => InputPrimitive::LINE,
        _ => InputPrimitive::TRIANGLE,
    };
    if taken.input_primitive != emitted {
        let taken = match taken.input_primitive.control_points() {
            Some(count) => format!("a patch of {count}"),
            None => taken.input_primitive.to_string(),
        };
        report!(
            geometry.file.findings,
            Rule::PIPELINE_PRIMITIVE,
            Place::File,
            "the input primitive is {taken} in {}, but {} has the tessellator emit {emitted}",
            geometry.file.name,
            hull.file.name
        );
    }
}

fn check_payload(amplification: Option<&Stage>, mesh: &Stage) {
    let taken = mesh
        .properties
        .mesh
        .as_ref()
        .map_or(0, |it| it.payload_size);
    let state = amplification.and_then(|it| it.properties.amplification.as_ref());
    let given = state.map_or(0, |it| it.payload_size);
    if taken != given {
        let source = match amplification {
            Some(stage) => format!("{} sends {given}", stage.file.name),
            None => "there is no amplification shader to send it".into(),
        };
        report!(
            mesh.file.findings,
            Rule::PIPELINE_PAYLOAD,
            Place::File,
            "the payload has {taken} bytes in {}, but {source}",
            mesh.file.name
        );
    }
}
