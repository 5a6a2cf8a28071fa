//! ISG1, OSG1 and PSG1.

use crate::diff::{Verdict, restated::Table};
use dxil_base::text::printable;
use dxil_container::signature::{Element, Signature};

pub(super) fn compare(both: &[Signature<'_>; 2], have_one_validator: bool, table: &mut Table) {
    let rows = both.each_ref().map(|signature| {
        let elements = signature.elements.iter();
        elements.map(|it| (key(it), declared(it))).collect()
    });
    table.rows(Verdict::Interface, &rows, |element| {
        let Element {
            system_value,
            component_type,
            min_precision,
            mask,
            ..
        } = element;
        let register = element.register.cast_signed();
        format!(
            "{system_value} {component_type} {min_precision}, register {register}, mask {mask:#x}"
        )
    });
    if have_one_validator {
        let usage = both.each_ref().map(|signature| {
            let elements = signature.elements.iter();
            elements.map(|it| (key(it), it.usage)).collect()
        });
        table.rows(Verdict::Code, &usage, |mask| format!("usage {mask:#x}"));
    }
}

/// Direct3D matches semantics without regard to case.
fn key(element: &Element<'_>) -> String {
    let semantic = printable(element.name).to_ascii_uppercase();
    match element.stream {
        0 => format!("{semantic}{}", element.index),
        stream => format!("{semantic}{} of stream {stream}", element.index),
    }
}

/// An element without its name, which is in its key, and without what follows from the code.
fn declared(element: &Element<'_>) -> Element<'static> {
    let mut declared = Element::default();
    declared.system_value = element.system_value;
    declared.component_type = element.component_type;
    declared.min_precision = element.min_precision;
    (declared.index, declared.stream) = (element.index, element.stream);
    (declared.register, declared.mask) = (element.register, element.mask);
    declared
}
