//! Editing a shader, with an eye on what its digest claims.

use dxil_base::Result;
use dxil_container::{Container, DigestState};
use dxil_shader::edit::{Edit, Edited};
use rustc_hash::FxHashSet;

use crate::validate::{Finding, Options, RuleSet, Severity, validate};

/// As [`Edit::apply`], with a warning if the result has a valid digest and the edit has made it
/// invalid, or has signed it though it is.
pub fn apply_checked(edit: &Edit, file: &[u8]) -> Result<Edited> {
    let mut edited = edit.apply(file)?;
    if edit.keeps_validity() || !has_valid_digest(&edited.bytes) {
        return Ok(edited);
    }
    let mut found = errors(&edited.bytes);
    if !found.is_empty() && (has_valid_digest(file) || !edit.signs()) {
        let identity = |finding: &Finding| (finding.rule.name(), finding.message.clone());
        let known: FxHashSet<_> = errors(file).iter().map(identity).collect();
        found.retain(|finding| !known.contains(&identity(finding)));
    }
    if let [first, others @ ..] = &found[..] {
        let more = match others.len() {
            0 => String::new(),
            count => format!(" (and {count} more; dxil-validate lists them)"),
        };
        edited.warnings.push(format!(
            "the result has a valid digest, and is invalid: {}: {}{more}",
            first.rule.name(),
            first.message
        ));
    }
    Ok(edited)
}

/// What stands against signing a shader: its errors, as `dxv` judges it.
pub fn errors(file: &[u8]) -> Vec<Finding> {
    let options = Options {
        rules: RuleSet::Dxv,
        ..Options::default()
    };
    let mut findings = validate(file, &options).findings;
    findings.retain(|finding| finding.severity == Severity::Error);
    findings
}

fn has_valid_digest(file: &[u8]) -> bool {
    Container::parse(file).is_ok_and(|container| container.digest_state() == DigestState::Valid)
}
