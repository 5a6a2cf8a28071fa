//! A team's own limits, as `docs/policy.md` describes them.

mod check;
mod file;
mod values;

use std::collections::BTreeMap;

use dxil_base::Result;
use dxil_container::{FeatureFlags, FourCc, ResourceClass, ShaderKind, Version};

use super::{Report, Rule, Severity};

/// A team's own limits on shaders, for [`Options::policy`](super::Options::policy).
///
/// ```
/// use dxil_analysis::validate::{Options, Policy};
///
/// let mut options = Options::default();
/// options.policy = Some(Policy::parse(b"max_shader_model = '6.6'")?);
///
/// let refusal = Policy::parse(b"\nmax_model = '6.6'").unwrap_err();
/// assert!(refusal.to_string().starts_with("line 2, column 1: unknown key `max_model`"));
/// # Ok::<(), dxil_base::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    signing: Option<Signing>,
    /// The severity that a rule is to have, or `None` if it is not to be reported.
    levels: BTreeMap<Rule, Option<Severity>>,
    general: Limits,
    /// Each with what it takes over from `general`.
    stages: BTreeMap<ShaderKind, Limits>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Signing {
    Required,
    Optional,
    Forbidden,
}

/// What can differ from stage to stage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Limits {
    max_shader_model: Option<Version>,
    forbidden_features: FeatureFlags,
    required_parts: Vec<FourCc>,
    forbidden_parts: Vec<Forbidden>,
    /// A class that is not here may be bound anywhere.
    bindings: BTreeMap<ResourceClass, Vec<Registers>>,
    /// By the name of a figure.
    budgets: BTreeMap<String, u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Forbidden {
    Part(FourCc),
    /// Debug information, wherever it is kept.
    Debug,
}

/// Registers that resources of one class may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Registers {
    /// Any, if it is missing.
    space: Option<u32>,
    first: u32,
    last: u32,
}

impl Policy {
    /// Reads the bytes of a policy file. An error gives the line and the column.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        file::parse(&encoding_rs::UTF_8.decode(bytes).0)
    }

    pub(super) fn requires_signing(&self) -> bool {
        self.signing == Some(Signing::Required)
    }

    fn limits(&self, stage: ShaderKind) -> &Limits {
        self.stages.get(&stage).unwrap_or(&self.general)
    }

    /// Gives each finding the severity that the policy sets, and drops those that it allows.
    pub(super) fn grade(&self, report: &mut Report) {
        let of_signing = [
            Rule::DIGEST_UNSIGNED,
            Rule::DIGEST_BYPASS,
            Rule::DIGEST_PREVIEW,
        ];
        report
            .findings
            .retain_mut(|finding| match self.levels.get(&finding.rule) {
                Some(level) => level.inspect(|&it| finding.severity = it).is_some(),
                // A policy that speaks of signing needs no reminder that a file is not signed.
                None if self.signing.is_some() && finding.severity == Severity::Warning => {
                    !of_signing.contains(&finding.rule)
                }
                None => true,
            });
        report
            .omitted
            .retain(|(rule, _)| self.levels.get(rule) != Some(&None));
    }
}
