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

    let payloads = Pairs::of(both.map(|it| &it.payloads[..])).by(|it| Some(&it.name));
    for pair in payloads.by(|it| Some(it.fields.len())).finish() {
        match pair {
            [Some(old), Some(new)] => compare_payloads([old, new], diff),
            [Some(only), _] | [_, Some(only)] => {
                let present = pair.map(|it| it.map(|_| "access qualifiers".into()));
                diff.compare(
                    Verdict::Interface,
                    &format!("payload {}", only.name),
                    present,
                );
            }
            [None, None] => {}
        }
    }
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

fn compare_payloads(both: [&Payload; 2], diff: &mut Diff) {
    diff.rename("payload ", both.map(|it| &it.name[..]));
    let subject = format!("payload {}", both[1].name);
    for index in 0..both[0].fields.len().max(both[1].fields.len()) {
        let pair = both.map(|it| it.fields.get(index));
        let name = pair.iter().rev().flatten().find_map(|it| it.name.clone());
        let field = format!("{subject}.{}", name.unwrap_or_else(|| index.to_string()));
        let [Some(old), Some(new)] = pair else {
            let offsets = pair.map(|it| it.map(|it| format!("at offset {}", it.offset)));
            diff.compare(Verdict::Interface, &field, offsets);
            continue;
        };
        if let (Some(old), Some(new)) = (&old.name, &new.name) {
            diff.rename(&format!("{subject}."), [old, new]);
        }
        properties::compare(&field, [old, new], &["name"], diff);
    }
}
