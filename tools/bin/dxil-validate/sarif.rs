//! A SARIF 2.1.0 log. Results are printed as they come, and the rules that they broke after them.

use std::{collections::BTreeSet, path::Path};

use dxil_analysis::validate::{self, Finding, Rule};
use dxil_base::{put, text::Put};
use dxil_tools::Report;
use serde_json::{Value, json};

use crate::text::notes;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn begin(report: &mut Report) {
    put!(report.out, r#"{{"$schema":"{SCHEMA}","version":"2.1.0","#);
    report.out.put(r#""runs":[{"results":["#).put("\n");
}

pub fn results(file: &Path, verdict: &validate::Report, report: &mut Report) {
    for finding in &verdict.findings {
        let mut result = result(file, finding);
        let notes = notes(verdict);
        if !notes.is_empty() {
            result["properties"] = json!({ "notes": notes });
        }
        report.separator(",");
        report.json_line(&result);
    }
}

pub fn end(broken: &BTreeSet<Rule>, read_every_file: bool, report: &mut Report) {
    let rule = |rule: &Rule| {
        json!({
            "id": rule,
            "shortDescription": { "text": rule.name() },
            "fullDescription": { "text": rule.explanation() },
            "help": { "text": rule.explanation() },
            "defaultConfiguration": { "level": rule.severity() },
        })
    };
    let tool = json!({ "driver": {
        "name": "dxil-validate",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": broken.iter().map(rule).collect::<Value>(),
    }});
    let invocations = json!([{ "executionSuccessful": read_every_file }]);
    put!(
        report.out,
        r#"],"tool":{tool},"invocations":{invocations}}}]}}"#
    );
    report.out.put("\n");
}

fn result(file: &Path, finding: &Finding) -> Value {
    let place = &finding.location;
    let artifact = |path: &[u8]| json!({ "artifactLocation": { "uri": uri(path) } });
    let mut location = json!({ "physicalLocation": artifact(file.as_os_str().as_encoded_bytes()) });
    if let Some(offset) = place.offset {
        location["physicalLocation"]["region"] = json!({ "byteOffset": offset });
    }
    if let Some(function) = &place.function {
        location["logicalLocations"] = json!([{ "name": function, "kind": "function" }]);
    }
    let part = place.part.as_ref().map(|tag| format!("part {tag}"));
    if let Some(text) = place.instruction.as_ref().or(part.as_ref()) {
        location["message"] = message(text);
    }
    let mut result = json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": message(&finding.message),
        "locations": [location],
    });
    if let Some(source) = place.source.as_ref().filter(|source| source.line > 0) {
        let mut physical = artifact(source.file.as_bytes());
        physical["region"] = json!({ "startLine": source.line });
        if source.column > 0 {
            physical["region"]["startColumn"] = source.column.into();
        }
        result["relatedLocations"] = json!([{ "physicalLocation": physical }]);
    }
    result
}

/// In a message, `[text](target)` is a link and `{0}` a placeholder, which a name must not become.
fn message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text
            .replace('\\', r"\\")
            .replace('[', r"\[")
            .replace(']', r"\]");
    }
    json!({ "text": text })
}

/// A path of either kind as a URI reference: relative if the path is.
fn uri(path: &[u8]) -> String {
    let (mut uri, rest) = match path {
        [b'/' | b'\\', b'/' | b'\\', ..] => ("file:".into(), path),
        [b'/' | b'\\', ..] => ("file://".into(), path),
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => {
            (format!("file:///{}:", char::from(*drive)), &path[2..])
        }
        [b'.', b'/' | b'\\', rest @ ..] if !rest.starts_with(b"/") => (String::new(), rest),
        _ => (String::new(), path),
    };
    for &byte in rest {
        match byte {
            b'\\' => uri.push('/'),
            _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => uri.push(byte.into()),
            _ => uri += &format!("%{byte:02X}"),
        }
    }
    uri
}
