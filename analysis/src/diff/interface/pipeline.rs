//! Root signatures, subobjects and ray payloads.

use super::properties;
use crate::diff::{Diff, Verdict, pairs::Pairs};
use dxil_shader::reflect::{Payload, Reflection, RootSignatureInfo};

pub(super) fn compare(both: [&Reflection; 2], diff: &mut Diff) {
    compare_root_signatures("", both.map(|it| it.root_signature.as_ref()), diff);

    let subobjects = Pairs::of(both.map(|it| &it.subobjects[..])).by(|it| Some(&it.name));
    for pair in subobjects.finish() {
        let name = pair.iter().flatten().next().map_or("", |it| &it.name);
        let subject = format!("subobject {name}");
        if let [Some(old), Some(new)] = pair {
            properties::compare(&subject, [old, new], &["root_signature"], diff);
            let signatures = [old, new].map(|it| it.root_signature.as_ref());
            compare_root_signatures(&format!("{subject}: "), signatures, diff);
        } else {
            let kinds = pair.map(|it| it.map(|it| it.kind.clone()));
            diff.compare(Verdict::Interface, &subject, kinds);
        }
    }

    // Payloads of two names are compared where the code passes one in place of the other.
    let payloads = Pairs::of(both.map(|it| &it.payloads[..])).by(|it| Some(&it.name));
    for pair in payloads.finish() {
        if let [Some(_), Some(new)] = pair {
            compare_payloads(&format!("payload {}", new.name), pair, diff);
        }
    }
    let counts = both.map(|it| (!it.payloads.is_empty()).then(String::new));
    diff.compare(Verdict::Interface, "payload access qualifiers", counts);
}

/// `owner` starts each subject.
pub(super) fn compare_root_signatures(
    owner: &str,
    signatures: [Option<&RootSignatureInfo>; 2],
    diff: &mut Diff,
) {
    let subject = format!("{owner}root signature");
    let [Some(old), Some(new)] = signatures else {
        let present = signatures.map(|it| it.map(|_| String::new()));
        return diff.compare(Verdict::Interface, &subject, present);
    };
    let both = [old, new];
    properties::compare(&subject, both, &["parameters", "static_samplers"], diff);
    // The application sets a parameter by its index.
    for index in 0..old.parameters.len().max(new.parameters.len()) {
        let texts = both.map(|it| it.parameters.get(index).map(|it| it.hlsl.clone()));
        diff.compare(
            Verdict::Interface,
            &format!("{owner}root parameter {index}"),
            texts,
        );
    }
    let samplers = Pairs::of(both.map(|it| &it.static_samplers[..])).by(|it| Some(&it.hlsl));
    for pair in samplers.by(|it| Some((it.space, it.register))).finish() {
        let texts = pair.map(|it| it.map(|it| it.hlsl.clone()));
        diff.compare(Verdict::Interface, &format!("{owner}static sampler"), texts);
    }
}

/// Compares access qualifiers. A struct without them has `None`.
pub(super) fn compare_payloads(subject: &str, payloads: [Option<&Payload>; 2], diff: &mut Diff) {
    let [Some(old), Some(new)] = payloads else {
        let present = payloads.map(|payload| payload.map(|_| String::new()));
        return diff.property(Verdict::Interface, subject, "access qualifiers", present);
    };
    properties::compare(subject, [old, new], &["name", "fields"], diff);
    let fields = Pairs::of([&old.fields, &new.fields])
        .by(|field| field.name.as_ref())
        .by(|field| Some(field.offset));
    for pair in fields.finish() {
        let name = pair.iter().rev().flatten().find_map(|it| it.name.clone());
        let offset = pair[1].or(pair[0]).map_or(0, |field| field.offset);
        let field = match name {
            Some(name) => format!("{subject}.{name}"),
            None => format!("{subject} at offset {offset}"),
        };
        match pair {
            [Some(old), Some(new)] => properties::compare(&field, [old, new], &["name"], diff),
            _ => {
                let present = pair.map(|field| field.map(|_| String::new()));
                diff.property(Verdict::Interface, &field, "access qualifiers", present);
            }
        }
    }
}
