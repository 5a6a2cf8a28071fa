//! The properties of hull and domain shaders, and their tessellation factors.

use dxil_container::{
    SemanticKind, ShaderKind, TessellatorDomain as Domain, TessellatorOutputPrimitive as Primitive,
    TessellatorPartitioning,
};
use dxil_shader::semantics::{SignatureKind, system_value_name};

use super::entry::{Entry, fail};
use crate::validate::Rule;

const MAX_CONTROL_POINTS: u64 = 32;
const MAX_CONTROL_POINT_SCALARS: u64 = 3968;

/// The one value past the known primitives that DXC refuses.
const FIRST_UNKNOWN_PRIMITIVE: Primitive = Primitive(5);

pub(super) fn check_domain(entry: &Entry) {
    let state = entry.properties.domain.clone().unwrap_or_default();
    entry.check_count(
        Rule::SM_DS_INPUT_CONTROL_POINT_COUNT_RANGE,
        "input control points",
        state.input_control_points,
        0..=MAX_CONTROL_POINTS,
    );
    check_factors(entry, state.domain);
}

pub(super) fn check_hull(entry: &Entry) {
    let state = entry.properties.hull.clone().unwrap_or_default();
    entry.check_count(
        Rule::SM_HS_INPUT_CONTROL_POINT_COUNT_RANGE,
        "input control points",
        state.input_control_points,
        0..=MAX_CONTROL_POINTS,
    );
    entry.check_count(
        Rule::SM_OUTPUT_CONTROL_POINT_COUNT_RANGE,
        "output control points",
        state.output_control_points,
        1..=MAX_CONTROL_POINTS,
    );
    let inputs = entry.elements(SignatureKind::Input).len();
    if state.input_control_points == 0 && inputs > 0 {
        fail!(
            entry,
            SM_ZERO_HS_INPUT_CONTROL_POINT_WITH_INPUT,
            "there are no input control points, yet the input signature has {inputs} elements"
        );
    }
    if state.partitioning == TessellatorPartitioning::UNDEFINED {
        fail!(
            entry,
            META_TESSELLATOR_PARTITION,
            "the partitioning is Undefined, and must be Integer, Pow2, FractionalOdd or \
             FractionalEven"
        );
    }
    let factor = state.max_tess_factor;
    if !factor.is_nan() && !(1.0..=64.0).contains(&factor) {
        fail!(
            entry,
            META_MAX_TESS_FACTOR,
            "the greatest tessellation factor is {factor}, and must be from 1 to 64"
        );
    }
    match (state.domain, state.output_primitive) {
        (_, primitive @ (Primitive::UNDEFINED | FIRST_UNKNOWN_PRIMITIVE)) => fail!(
            entry,
            META_TESSELLATOR_OUTPUT_PRIMITIVE,
            "the output primitive is {primitive}, and must be Point, Line, TriangleCW or \
             TriangleCCW"
        ),
        (Domain::ISOLINE, primitive @ (Primitive::TRIANGLE_CW | Primitive::TRIANGLE_CCW)) => fail!(
            entry,
            SM_ISOLINE_OUTPUT_PRIMITIVE_MISMATCH,
            "the output primitive is {primitive}, and the IsoLine domain makes Point or Line"
        ),
        (domain @ (Domain::TRI | Domain::QUAD), Primitive::LINE) => fail!(
            entry,
            SM_TRI_OUTPUT_PRIMITIVE_MISMATCH,
            "the output primitive is Line, and the {domain} domain makes points or triangles"
        ),
        _ => {}
    }
    check_factors(entry, state.domain);
}

/// Checks a hull shader that has no body, and so hands its control points on as they are.
pub(super) fn check_pass_through(entry: &Entry) {
    let state = entry.properties.hull.clone().unwrap_or_default();
    let (inputs, outputs) = (state.input_control_points, state.output_control_points);
    if inputs < outputs {
        fail!(
            entry,
            SM_HULL_PASS_THRU_CONTROL_POINT_COUNT_MATCH,
            "a hull shader without a body cannot make {outputs} control points of {inputs}"
        );
    }
    let scalars = entry
        .scalars(SignatureKind::Output)
        .saturating_mul(outputs.into());
    entry.check_count(
        Rule::SM_OUTPUT_CONTROL_POINTS_TOTAL_SCALARS,
        "scalars in all the output control points",
        scalars,
        0..=MAX_CONTROL_POINT_SCALARS,
    );
}

fn check_factors(entry: &Entry, domain: Domain) {
    let (edges, insides) = match domain {
        Domain::ISOLINE => (2, 0),
        Domain::TRI => (3, 1),
        Domain::QUAD => (4, 2),
        _ => {
            return fail!(
                entry,
                SM_VALID_DOMAIN,
                "the domain is {domain}, and must be IsoLine, Tri or Quad"
            );
        }
    };
    let factors = [
        (
            SemanticKind::TESS_FACTOR,
            edges,
            Rule::SM_TESS_FACTOR_SIZE_MATCH_DOMAIN,
        ),
        (
            SemanticKind::INSIDE_TESS_FACTOR,
            insides,
            Rule::SM_INSIDE_TESS_FACTOR_SIZE_MATCH_DOMAIN,
        ),
    ];
    for (kind, count, rule) in factors {
        let name = system_value_name(kind).unwrap_or_default();
        let mut is_there = false;
        for element in entry
            .elements(SignatureKind::PatchConstant)
            .filter(|it| it.kind == kind)
        {
            is_there = true;
            if element.rows != count || element.columns > 1 {
                report!(
                    entry.cx,
                    rule,
                    entry.place(),
                    "{name} has {} rows of {}, and the {domain} domain needs {count} rows of 1",
                    element.rows,
                    element.columns
                );
            }
        }
        if !is_there && count > 0 && entry.stage == ShaderKind::HULL {
            fail!(
                entry,
                SM_TESS_FACTOR_FOR_DOMAIN,
                "the patch constants lack {name}, which the {domain} domain needs"
            );
        }
    }
}
