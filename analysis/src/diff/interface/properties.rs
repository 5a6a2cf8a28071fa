//! The properties of any two values of the reflection model, compared by their JSON, so that one
//! that the model gains is compared too.

use crate::diff::{Diff, Verdict};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeSet;

/// Reports each property that differs, but for those of the values themselves that are `skipped`.
pub(super) fn compare<T: Serialize + PartialEq>(
    subject: &str,
    values: [&T; 2],
    skipped: &[&str],
    diff: &mut Diff,
) {
    if values[0] == values[1] {
        return;
    }
    let [old, new] = values.map(|value| {
        let mut value = serde_json::to_value(value).unwrap_or_default();
        if let Value::Object(properties) = &mut value {
            properties.retain(|name, _| !skipped.contains(&name.as_str()));
        }
        value
    });
    walk(subject, "", [&old, &new], diff);
}

fn walk(subject: &str, path: &str, values: [&Value; 2], diff: &mut Diff) {
    let within = |step: &str| format!("{path} {}", step.replace('_', " "));
    match values {
        [old, new] if old == new => {}
        [Value::Object(old), Value::Object(new)] => {
            for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                walk(subject, &within(name), values.map(|it| &it[name]), diff);
            }
        }
        [Value::Array(old), Value::Array(new)] if old.iter().chain(new).any(Value::is_object) => {
            for index in 0..old.len().max(new.len()) {
                let path = format!("{path}[{index}]");
                walk(subject, &path, values.map(|it| &it[index]), diff);
            }
        }
        _ => {
            let texts = values.map(|value| (!value.is_null()).then(|| text(value)));
            diff.property(Verdict::Interface, subject, path.trim_start(), texts);
        }
    }
}

fn text(value: &Value) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => list(items.iter().map(text).collect()),
        Value::Object(properties) => {
            let property =
                |(name, value): (&String, _)| format!("{} {}", name.replace('_', " "), text(value));
            list(properties.iter().map(property).collect())
        }
        _ => value.to_string(),
    }
}
