//! A SARIF 2.1.0 log, in the form that GitHub's code scanning shows.

use std::collections::{BTreeSet, HashMap};

use dxil_analysis::validate::{Finding, Rule, Severity, SourceLine};
use dxil_base::{limits::SARIF_RESULTS, put, text::Put};
use dxil_tools::Report;
use md5::{Digest, Md5};
use serde_json::{Value, json};

use crate::outcome::Outcome;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

#[derive(Default)]
pub struct Sarif {
    /// Results as JSON text. They are kept apart, since warnings are the first to be left out.
    errors: Vec<String>,
    warnings: Vec<String>,
    /// The number of results, whether kept or not.
    found: usize,
    notes: Vec<Value>,
    broken: BTreeSet<Rule>,
    /// How many results have had each fingerprint.
    occurrences: HashMap<u64, usize>,
}

impl Sarif {
    pub fn add(&mut self, outcome: &Outcome, pipeline: Option<&str>) {
        let notes = outcome.notes();
        for finding in &outcome.new.findings {
            self.found += 1;
            let results = match finding.severity {
                Severity::Error => &mut self.errors,
                _ => &mut self.warnings,
            };
            if results.len() == SARIF_RESULTS.max {
                continue;
            }
            let hash = fingerprint(outcome, pipeline, finding);
            let occurrence = self.occurrences.entry(hash).or_default();
            *occurrence += 1;
            let mut result = result(outcome, pipeline, finding);
            // The only key that GitHub reads.
            result["partialFingerprints"] =
                json!({ "primaryLocationLineHash": format!("{hash:016x}:{occurrence}") });
            if !notes.is_empty() {
                result["properties"] = json!({ "notes": notes });
            }
            results.push(result.to_string());
            self.broken.insert(finding.rule);
        }
        // With no result to stand on, what was not checked is said of the run.
        if outcome.new.findings.is_empty() && self.notes.len() < SARIF_RESULTS.max {
            let about = shader_name(outcome, pipeline);
            self.notes.extend(
                notes
                    .iter()
                    .map(|note| notification("note", &format!("{about}: {note}"))),
            );
        }
    }

    pub fn print(mut self, is_complete: bool, summary: &str, report: &mut Report) {
        let most = SARIF_RESULTS.max;
        self.notes.push(notification("note", summary));
        if let left_out @ 1.. = self.found.saturating_sub(most) {
            let warning = format!(
                "SARIF holds at most {most} results, errors first; results that are left out: {left_out}"
            );
            self.notes.push(notification("warning", &warning));
            report.note(warning);
        }
        put!(report.out, r#"{{"$schema":"{SCHEMA}","version":"2.1.0","#);
        report.out.put(r#""runs":[{"results":["#).put("\n");
        for (index, result) in self
            .errors
            .iter()
            .chain(&self.warnings)
            .take(most)
            .enumerate()
        {
            report
                .out
                .put(if index == 0 { "" } else { "," })
                .put(result)
                .put("\n");
        }
        let tool = json!({ "driver": {
            "name": "dxil-validate",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": self.broken.iter().map(describe).collect::<Value>(),
        }});
        let invocations = json!([{
            "executionSuccessful": is_complete,
            "toolExecutionNotifications": self.notes,
        }]);
        put!(
            report.out,
            r#"],"tool":{tool},"invocations":{invocations}}}]}}"#
        );
        report.out.put("\n");
    }
}

fn describe(rule: &Rule) -> Value {
    json!({
        "id": rule,
        "shortDescription": { "text": rule.name() },
        "fullDescription": { "text": rule.explanation() },
        "help": { "text": rule.explanation() },
        "defaultConfiguration": { "level": rule.severity() },
    })
}

fn notification(level: &str, text: &str) -> Value {
    json!({ "level": level, "message": message(text) })
}

/// It holds no line, offset or wording, so that an alert stays one alert from build to build.
fn fingerprint(outcome: &Outcome, pipeline: Option<&str>, finding: &Finding) -> u64 {
    let parts = [
        &compiled_uri(outcome),
        outcome.entry.array().unwrap_or_default(),
        pipeline.unwrap_or_default(),
        finding.rule.name(),
        &finding.identity(),
    ];
    (u128::from_be_bytes(Md5::digest(parts.join("\n")).into()) >> 64) as u64
}

fn shader_name(outcome: &Outcome, pipeline: Option<&str>) -> String {
    match pipeline {
        Some(pipeline) => format!("pipeline {pipeline}: {}", outcome.entry.name()),
        None => outcome.entry.name().into_owned(),
    }
}

fn result(outcome: &Outcome, pipeline: Option<&str>, finding: &Finding) -> Value {
    let source = finding.location.source.as_ref();
    let is_plain_file = source.is_none() && pipeline.is_none() && !outcome.entry.is_member();
    let text = match is_plain_file {
        true => finding.message.clone(),
        false => format!("{}: {}", shader_name(outcome, pipeline), finding.message),
    };
    let mut result =
        json!({ "ruleId": finding.rule, "level": finding.severity, "message": message(&text) });
    let compiled = in_compiled_file(outcome, finding);
    let mut primary = match source {
        Some(source) => {
            result["relatedLocations"] = json!([compiled]);
            in_source(source)
        }
        None => compiled,
    };
    if let Some(function) = &finding.location.function {
        primary["logicalLocations"] = json!([{ "name": function, "kind": "function" }]);
    }
    result["locations"] = json!([primary]);
    result
}

fn in_source(source: &SourceLine) -> Value {
    let mut region = json!({ "startLine": source.line });
    if source.column > 0 {
        region["startColumn"] = source.column.into();
    }
    location(uri(source.file.as_bytes()), region)
}

fn in_compiled_file(outcome: &Outcome, finding: &Finding) -> Value {
    let place = &finding.location;
    // GitHub shows no result without a line, even in a binary file.
    let mut region = json!({ "startLine": 1 });
    let start = outcome.entry.offset();
    if let Some(offset) = place
        .offset
        .or(start.map(|_| 0))
        .filter(|_| !outcome.is_wrapped)
    {
        region["byteOffset"] = start.unwrap_or(0).saturating_add(offset).into();
    }
    let mut location = location(compiled_uri(outcome), region);
    let part = place.part.as_ref().map(|tag| format!("part {tag}"));
    if let Some(text) = place.instruction.as_ref().or(part.as_ref()) {
        location["message"] = message(text);
    }
    location
}

fn location(uri: String, region: Value) -> Value {
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
}

fn compiled_uri(outcome: &Outcome) -> String {
    uri(outcome.entry.file().as_os_str().as_encoded_bytes())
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
