//! Entry points, their signatures, and what a library exports.

use super::{pipeline, properties, sides_that_are};
use crate::diff::{Diff, Subject, Verdict, pairs::Pairs};
use dxil_container::ShaderKind;
use dxil_shader::ModulePart;
use dxil_shader::reflect::{EntryPoint, Export, SignatureElement};

pub(super) fn compare(subjects: [Subject<'_>; 2], diff: &mut Diff) {
    let both = subjects.map(|subject| subject.reflection);
    let bare_sides = subjects.map(lacks_root_signatures);
    // An application names a library's entry points, and no other.
    let is_single = both.iter().all(|it| it.stage != Some(ShaderKind::LIBRARY));
    let entries = Pairs::of(both.map(|it| &it.entry_points[..]));
    let entries = entries
        .by(|it| Some(&it.name))
        .by(|_| is_single.then_some(()));
    for pair in entries.finish() {
        match pair {
            [Some(old), Some(new)] => {
                compare_entries([old, new], is_single, diff);
                compare_root_signatures([old, new], bare_sides, diff);
            }
            [Some(only), _] | [_, Some(only)] => {
                let stages = pair.map(|it| it.map(|it| it.stage.to_string().to_lowercase()));
                diff.compare(
                    Verdict::Interface,
                    &format!("entry point {}", only.name),
                    stages,
                );
            }
            [None, None] => {}
        }
    }

    let exports = Pairs::of(both.map(|it| &it.exports[..])).by(|it| Some(&it.mangled_name));
    let has_entries = both.iter().any(|it| !it.entry_points.is_empty());
    let is_entry = |export: &Export| has_entries && export.stage != ShaderKind::LIBRARY;
    for pair in exports.by(|it| Some(&it.name)).finish() {
        let name = pair.iter().flatten().next().map_or("", |it| &it.name);
        let subject = format!("export {name}");
        let mangled =
            pair.map(|it| it.map(|it| it.mangled_name.trim_start_matches('\u{1}').into()));
        // A mangled name holds the names of parameters' types. A linker matches all of it.
        match (pair, pair.iter().flatten().all(|it| is_entry(it))) {
            ([Some(_), Some(_)], true) => {
                diff.property(Verdict::Same, &subject, "mangled name", mangled)
            }
            (_, true) => {}
            (_, false) => diff.compare(Verdict::Interface, &subject, mangled),
        }
    }
}

/// DXC keeps the root signatures of a library's entry points in STAT alone.
fn lacks_root_signatures(subject: Subject<'_>) -> bool {
    let is_library = subject.reflection.stage == Some(ShaderKind::LIBRARY);
    is_library
        && !subject
            .shader
            .is_some_and(|shader| shader.has(ModulePart::Reflection))
}

/// `bare_sides` are those on which an entry point may have a root signature that we cannot see.
fn compare_root_signatures(both: [&EntryPoint; 2], bare_sides: [bool; 2], diff: &mut Diff) {
    let signatures = both.map(|entry| entry.root_signature.as_ref());
    // Ray tracing takes its root signatures from subobjects, and so do nodes.
    let may_have_one = !(ShaderKind::RAY_GENERATION..=ShaderKind::CALLABLE)
        .contains(&both[1].stage)
        && both[1].stage != ShaderKind::NODE;
    let is_hidden = [0, 1].map(|side| bare_sides[side] && signatures[side].is_none());
    match sides_that_are(is_hidden) {
        Some(sides) if may_have_one || signatures.iter().any(Option::is_some) => {
            diff.not_compared(format!(
                "entry points' root signatures, since {sides} without STAT"
            ));
        }
        _ => pipeline::compare_root_signatures(&format!("{}: ", both[1].name), signatures, diff),
    }
}

fn compare_entries(both: [&EntryPoint; 2], is_single: bool, diff: &mut Diff) {
    if both[0] == both[1] {
        return;
    }
    let name = &both[1].name;
    diff.rename(Verdict::Same, "entry point ", both.map(|it| &it.name[..]));
    let owner = if is_single {
        String::new()
    } else {
        format!("{name}: ")
    };
    let signatures = [
        ("input", both.map(|it| Some(&it.inputs))),
        ("output", both.map(|it| Some(&it.outputs))),
        ("patch constant", both.map(|it| it.patch_constants.as_ref())),
        ("primitive output", both.map(|it| it.primitives.as_ref())),
    ];
    for (kind, elements) in signatures {
        let elements = elements.map(|it| it.map_or(&[][..], |it| it));
        compare_signatures(&format!("{owner}{kind} "), elements, diff);
    }

    let mut skipped = vec!["name", "inputs", "outputs", "patch_constants", "primitives"];
    // The function is compared as code, under whatever name.
    skipped.extend(["root_signature", "patch_constant_function"]);
    skipped.extend(is_single.then_some("stage"));
    properties::compare(name, both, &skipped, diff);
}

fn semantic(element: &SignatureElement) -> String {
    let index = element.indices.first().filter(|&&index| index != 0);
    let mut text = format!(
        "{}{}",
        element.semantic,
        index.map_or(String::new(), u32::to_string)
    );
    if element.stream != 0 {
        text += &format!(" of stream {}", element.stream);
    }
    text
}

fn components(element: &SignatureElement) -> String {
    let letters = "xyzw".chars().enumerate();
    let held = letters.filter(|(bit, _)| element.mask >> bit & 1 != 0);
    held.map(|(_, letter)| letter).collect()
}

fn compare_signatures(kind: &str, elements: [&[SignatureElement]; 2], diff: &mut Diff) {
    // Direct3D matches semantics without regard to case.
    let key = |it: &SignatureElement| semantic(it).to_ascii_uppercase();
    let pairs = Pairs::of(elements).by(|it| Some(key(it)));
    for pair in pairs
        .by(|it| Some((it.stream, it.register?, it.mask)))
        .finish()
    {
        let first = pair.iter().flatten().next();
        let subject = format!("{kind}{}", first.map(|it| semantic(it)).unwrap_or_default());
        let [Some(old), Some(new)] = pair else {
            let about = |it: &SignatureElement| match it.register {
                Some(register) => format!(
                    "{} at register {register}.{}",
                    it.component_type,
                    components(it)
                ),
                None => it.component_type.clone(),
            };
            diff.compare(Verdict::Interface, &subject, pair.map(|it| it.map(about)));
            continue;
        };
        let both = [old, new];
        let verdict = match key(old) == key(new) {
            true => Verdict::Same,
            false => Verdict::Interface,
        };
        diff.property(
            verdict,
            &subject,
            "semantic",
            both.map(|it| Some(semantic(it))),
        );
        let masks = both.map(|it| Some(components(it)));
        diff.property(Verdict::Interface, &subject, "components", masks);
        let mut skipped = vec!["semantic", "mask", "columns", "used_mask"];
        // The first index is part of the semantic.
        skipped.extend(
            both.iter()
                .all(|it| it.indices.len() == 1)
                .then_some("indices"),
        );
        properties::compare(&subject, both, &skipped, diff);
    }
}
