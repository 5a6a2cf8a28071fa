//! ISG1, OSG1 and PSG1 against the module's signatures.

use dxil_base::{Result, text::printable};
use dxil_container::{
    Part,
    signature::{Element, Signature},
};
use dxil_shader::{derive, semantics::SignatureKind};
use rustc_hash::FxHashMap;

use super::fields::{Differences, compare_bytes};
use crate::validate::Context;

/// The longest list whose equal items every C++ library's sort leaves in their order.
const STABLY_SORTED: usize = 16;

pub(super) fn check(cx: &Context, part: &Part, which: SignatureKind) -> Result<()> {
    let mut expected = derive::signature(cx.program, which)?;
    if expected.to_bytes()? == part.data {
        return Ok(());
    }
    let actual = part.decode(Signature::parse)?;
    if expected.elements.len() > STABLY_SORTED {
        break_ties_as_in(&actual, &mut expected);
    }
    compare_bytes(cx, part, &expected.to_bytes()?, || {
        describe(&actual, &expected)
    });
    Ok(())
}

/// The order of rows that share a register and a name depends on the platform that DXC was built
/// for, so any is right.
fn break_ties_as_in(actual: &Signature, expected: &mut Signature) {
    let positions: FxHashMap<_, _> = actual
        .elements
        .iter()
        .map(|it| (it.stream, it.register, it.mask))
        .zip(0usize..)
        .collect();
    expected.elements.sort_by_key(|it| {
        (
            it.sort_key(),
            positions.get(&(it.stream, it.register, it.mask)).copied(),
        )
    });
}

fn describe(actual: &Signature, expected: &Signature) -> Option<String> {
    let counts = Differences::default()
        .field(
            "number of elements",
            actual.elements.len(),
            expected.elements.len(),
        )
        .message();
    let mut pairs = actual.elements.iter().zip(&expected.elements).enumerate();
    counts.or_else(|| {
        pairs.find_map(|(number, (actual, expected))| {
            let message = describe_element(actual, expected)?;
            Some(format!(
                "element {number}, {}{}: {message}",
                printable(actual.name),
                actual.index
            ))
        })
    })
}

fn describe_element(actual: &Element, expected: &Element) -> Option<String> {
    Differences::default()
        .name("semantic", actual.name, expected.name)
        .field("semantic index", actual.index, expected.index)
        .field("stream", actual.stream, expected.stream)
        .field("system value", actual.system_value, expected.system_value)
        .field(
            "component type",
            actual.component_type,
            expected.component_type,
        )
        .field(
            "register",
            actual.register.cast_signed(),
            expected.register.cast_signed(),
        )
        .field("mask", actual.mask, expected.mask)
        .field("usage mask", actual.usage, expected.usage)
        .field(
            "least precision",
            actual.min_precision,
            expected.min_precision,
        )
        .message()
}
