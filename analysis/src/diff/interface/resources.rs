//! Bindings, and the layouts of buffers.

use super::properties;
use crate::diff::{
    Diff, Verdict,
    pairing::{self, Pairing, UNBOUND},
    report::BINDING,
};
use dxil_shader::Register;
use dxil_shader::reflect::{Field, Resource};

pub(super) fn compare(pairing: &Pairing, diff: &mut Diff) {
    for pair in &pairing.reflected {
        let mut sides = pair.iter().rev().flatten();
        let name = sides.clone().find_map(|it| it.name.clone());
        let name = name.or_else(|| sides.next_back().map(|it| binding(it)));
        let name = name.unwrap_or_default();
        match *pair {
            [Some(old), Some(new)] => compare_pair(&name, [old, new], diff),
            _ => {
                let about = |it: &Resource| format!("{} at {}", it.descriptor.kind, binding(it));
                diff.compare(Verdict::Interface, &name, pair.map(|it| it.map(about)));
            }
        }
    }
}

fn binding(resource: &Resource) -> String {
    match (resource.register, resource.space) {
        (UNBOUND, 0) => "no register".into(),
        (UNBOUND, UNBOUND) => "no register or space".into(),
        (UNBOUND, space) => format!("no register,space{space}"),
        (number, space) => Register::new(resource.descriptor.class, number, space).to_string(),
    }
}

fn compare_pair(name: &str, both: [&Resource; 2], diff: &mut Diff) {
    if let [Some(old), Some(new)] = both.map(|it| it.name.as_deref()) {
        diff.rename("", [old, new]);
    }
    diff.property(
        Verdict::Interface,
        name,
        BINDING,
        both.map(|it| Some(binding(it))),
    );
    let count = |it: &Resource| Some(it.count.map_or("unbounded".into(), |it| it.to_string()));
    diff.property(Verdict::Interface, name, "count", both.map(count));
    properties::compare(name, both.map(|it| &it.descriptor), &[], diff);
    if let [Some(old), Some(new)] = both.map(|it| it.fields.as_deref()) {
        compare_fields(name, [old, new], [0; 2], diff);
    }
}

/// `starts` are the offsets of the two structs. A member is only said to move within its struct.
fn compare_fields(path: &str, fields: [&[Field]; 2], starts: [u32; 2], diff: &mut Diff) {
    for pair in pairing::fields(fields, starts) {
        let name = pair.iter().flatten().next_back().map_or("", |it| &it.name);
        let subject = format!("{path}.{name}");
        let [Some(old), Some(new)] = pair else {
            let about = |it: &Field| format!("{} at offset {}", type_of(it), it.offset);
            diff.compare(Verdict::Interface, &subject, pair.map(|it| it.map(about)));
            continue;
        };
        let both = [old, new];
        diff.rename(&format!("{path}."), both.map(|it| &it.name[..]));
        let mut property = |name, value: fn(&Field) -> Option<String>| {
            diff.property(Verdict::Interface, &subject, name, both.map(value));
        };
        if old.offset.wrapping_sub(starts[0]) != new.offset.wrapping_sub(starts[1]) {
            property("offset", |it| Some(it.offset.to_string()));
        }
        property("type", |it| Some(type_of(it)));
        property("first bit", |it| Some(it.bits.as_ref()?.offset.to_string()));
        if both.iter().all(|it| it.array.is_some()) {
            property("stride", |it| Some(it.array.as_ref()?.stride.to_string()));
        }
        if let [Some(old), Some(new)] = both.map(|it| it.fields.as_deref()) {
            compare_fields(&subject, [old, new], both.map(|it| it.offset), diff);
        }
    }
}

/// A struct's name says nothing of its layout, so it is left out.
fn type_of(field: &Field) -> String {
    let orientation = match field.shape.as_ref().and_then(|shape| shape.row_major) {
        Some(true) => "row_major ",
        Some(false) => "column_major ",
        None => "",
    };
    let is_named_struct = field.fields.is_some() && !field.type_name.starts_with("struct[");
    let mut text = match is_named_struct {
        true => "struct".into(),
        false => format!("{orientation}{}", field.type_name),
    };
    let dimensions = field.array.iter().flat_map(|array| &array.dimensions);
    text.extend(dimensions.map(|length| format!("[{length}]")));
    text.extend(field.bits.iter().map(|bits| format!(" : {}", bits.width)));
    text
}
