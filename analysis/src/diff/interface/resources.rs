//! The resources that the application binds.

use super::{clipped, fields::Layouts, properties, sides_that_are};
use crate::diff::{
    Diff, Options, Verdict,
    pairing::{Pairing, UNBOUND},
    pairs::Pair,
    report::BINDING,
};
use dxil_container::ResourceKind;
use dxil_shader::{
    Register,
    reflect::{Reflection, Resource},
};

pub(super) fn compare(
    both: [&Reflection; 2],
    pairing: &Pairing,
    options: &Options,
    diff: &mut Diff,
) {
    let mut layouts = Layouts::new(options);
    let mut lacks_fields = false;
    for &pair in &pairing.reflected {
        let name = name(pair);
        let [Some(old), Some(new)] = pair else {
            let about = |it: &Resource| format!("{} at {}", it.descriptor.kind, binding(it));
            diff.compare(Verdict::Interface, &name, pair.map(|it| it.map(about)));
            continue;
        };
        compare_pair(&name, [old, new], options, diff);
        let kind = new.descriptor.kind;
        let is_block = matches!(kind, ResourceKind::CBUFFER | ResourceKind::TBUFFER);
        match [old, new].map(|resource| resource.fields.as_deref()) {
            [Some(old_fields), Some(new_fields)] => {
                let are_variables = is_block && new.type_name.is_none();
                layouts.compare(&name, [old_fields, new_fields], are_variables, diff);
            }
            _ => lacks_fields |= is_block || kind == ResourceKind::STRUCTURED_BUFFER,
        }
    }
    layouts.finish(diff);

    let what = match (lacks_fields, options.names) {
        (true, true) => "names and buffers' fields",
        (true, false) => "buffers' fields",
        (false, true) => "names",
        (false, false) => return,
    };
    match sides_that_are(both.map(|side| side.stripped)) {
        Some(sides) => diff.not_compared(format!("{what}, since {sides} stripped")),
        None if lacks_fields => {
            diff.not_compared("the fields of a buffer that does not state them")
        }
        None => {}
    }
}

/// The new name, or else the old name, or else the old register.
pub(super) fn name(pair: Pair<'_, Resource>) -> String {
    let sides = || pair.into_iter().flatten();
    let name = sides().rev().find_map(|resource| resource.name.as_deref());
    let name = name.map(|name| clipped(name).to_owned());
    name.or_else(|| sides().next().map(binding))
        .unwrap_or_default()
}

fn binding(resource: &Resource) -> String {
    match (resource.register, resource.space) {
        (UNBOUND, 0) => "no register".into(),
        (UNBOUND, UNBOUND) => "no register or space".into(),
        (UNBOUND, space) => format!("no register,space{space}"),
        (number, space) => Register::new(resource.descriptor.class, number, space).to_string(),
    }
}

fn compare_pair(name: &str, both: [&Resource; 2], options: &Options, diff: &mut Diff) {
    if let [Some(old), Some(new)] = both.map(|it| it.name.as_deref()) {
        diff.rename(options.verdict_on_names(), "", [old, new]);
    }
    let bindings = both.map(|it| Some(binding(it)));
    diff.property(Verdict::Interface, name, BINDING, bindings);
    let count = |it: &Resource| Some(it.count.map_or("unbounded".into(), |it| it.to_string()));
    diff.property(Verdict::Interface, name, "count", both.map(count));
    let own = ["name", "register", "space", "count", "fields"];
    // An id is the code's own affair, and a struct's name says nothing of its layout.
    let harmless = ["id", "type"];
    properties::compare(name, both, &[&own[..], &harmless].concat(), diff);
}
