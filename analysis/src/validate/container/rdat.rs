//! RDAT against a library.

use dxil_base::Result;
use dxil_container::{Part, rdat::RuntimeData};
use dxil_shader::derive;

use super::fields::{compare_bytes, first_different_line};
use crate::validate::Context;

pub(super) fn check(cx: &Context, part: &Part) -> Result<()> {
    let actual = part.decode(RuntimeData::parse)?;
    let expected = derive::runtime_data(cx.program, &cx.needs, Some(&actual));
    let expected = expected.map_err(|fault| part.locate(fault))?;
    compare_bytes(cx, part, &expected.to_bytes()?, || {
        describe(&actual, &expected)
    });
    Ok(())
}

fn describe(actual: &RuntimeData, expected: &RuntimeData) -> Option<String> {
    let dump = |data: &RuntimeData| {
        let mut text = Vec::new();
        data.dump(&mut text).ok()?;
        Some(String::from_utf8_lossy(&text).into_owned())
    };
    let (actual, expected) = (dump(actual)?, dump(expected)?);
    // Sizes differ because something else does, which says more.
    let has_meaning = |line: &&str| !line.contains("(size = ");
    first_different_line(
        actual.lines().filter(has_meaning),
        expected.lines().filter(has_meaning),
    )
}
