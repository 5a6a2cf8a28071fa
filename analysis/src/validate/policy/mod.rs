//! A team's own limits, as `docs/policy.md` describes them.

mod check;
mod file;
mod layer;
mod values;

use std::{borrow::Cow, collections::BTreeMap, path::Path};

use dxil_base::Result;
use dxil_container::{FeatureFlags, FourCc, ResourceClass, ShaderKind, Version};

use self::layer::Override;
use super::{Report, Rule, Severity, settings};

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
    overrides: Vec<Override>,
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
        settings::parse(bytes, file::read)
    }

    /// The policy for one file, whose path counts from the policy's folder. Validation sees only
    /// bytes, so an `[[override]]` holds only in what this gives.
    pub fn for_path(&self, path: &Path) -> Cow<'_, Self> {
        let matches = |it: &&Override| it.patterns.iter().any(|pattern| pattern.matches(path));
        let mut matching = self.overrides.iter().filter(matches).peekable();
        if matching.peek().is_none() {
            return Cow::Borrowed(self);
        }
        let mut policy = Self {
            signing: self.signing,
            levels: self.levels.clone(),
            general: self.general.clone(),
            stages: self.stages.clone(),
            overrides: Vec::new(),
        };
        matching.for_each(|it| it.layer.apply_to(&mut policy));
        Cow::Owned(policy)
    }

    /// Whether [`for_path`](Self::for_path) can give another policy.
    #[doc(hidden)]
    pub fn has_overrides(&self) -> bool {
        !self.overrides.is_empty()
    }

    /// The patterns of the overrides that match none of these paths, and so may be misspelt.
    #[doc(hidden)]
    pub fn unmatched_patterns(&self, paths: &[impl AsRef<Path>]) -> Vec<&str> {
        let patterns = self.overrides.iter().flat_map(|it| &it.patterns);
        patterns
            .filter(|pattern| !paths.iter().any(|path| pattern.matches(path.as_ref())))
            .map(|pattern| pattern.text.as_str())
            .collect()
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
