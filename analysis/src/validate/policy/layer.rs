//! What one table of a policy file changes: the top one in an empty policy, and each override in that.

use std::{collections::BTreeMap, path::Path};

use dxil_container::{FeatureFlags, FourCc, ResourceClass, ShaderKind, Version};
use globset::{Glob, GlobMatcher};

use super::{Forbidden, Limits, Policy, Registers, Signing};
use crate::validate::{Rule, Severity};

/// Changes for the files that one of some patterns matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Override {
    pub patterns: Vec<Pattern>,
    pub layer: Layer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Layer {
    pub signing: Option<Signing>,
    pub levels: BTreeMap<Rule, Option<Severity>>,
    pub general: Changes,
    pub stages: BTreeMap<ShaderKind, Changes>,
}

/// The [`Limits`] that a table states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Changes {
    pub max_shader_model: Option<Version>,
    pub forbidden_features: Option<FeatureFlags>,
    pub required_parts: Option<Vec<FourCc>>,
    pub forbidden_parts: Option<Vec<Forbidden>>,
    pub bindings: BTreeMap<ResourceClass, Vec<Registers>>,
    pub budgets: BTreeMap<String, u64>,
}

impl Layer {
    /// A general key here replaces even a stage's own key in the policy.
    pub fn apply_to(&self, policy: &mut Policy) {
        policy.signing = self.signing.or(policy.signing);
        policy.levels.extend(&self.levels);
        for limits in policy.stages.values_mut().chain([&mut policy.general]) {
            self.general.apply_to(limits);
        }
        for (&stage, changes) in &self.stages {
            changes.apply_to(
                policy
                    .stages
                    .entry(stage)
                    .or_insert_with(|| policy.general.clone()),
            );
        }
    }
}

impl Changes {
    fn apply_to(&self, limits: &mut Limits) {
        limits.max_shader_model = self.max_shader_model.or(limits.max_shader_model);
        if let Some(features) = self.forbidden_features {
            limits.forbidden_features = features;
        }
        if let Some(tags) = &self.required_parts {
            limits.required_parts.clone_from(tags);
        }
        if let Some(parts) = &self.forbidden_parts {
            limits.forbidden_parts.clone_from(parts);
        }
        limits.bindings.extend(self.bindings.clone());
        limits.budgets.extend(self.budgets.clone());
    }
}

/// A glob, as `--exclude` takes it: it may match the path of a file or of a folder above it, or only
/// the last name in either.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pub text: String,
    matcher: GlobMatcher,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, globset::Error> {
        let glob = Glob::new(text.trim_start_matches("./").trim_end_matches('/'))?;
        Ok(Self {
            text: text.into(),
            matcher: glob.compile_matcher(),
        })
    }

    pub fn matches(&self, path: &Path) -> bool {
        let is_match = |path: &Path| {
            path.file_name()
                .is_some_and(|name| self.matcher.is_match(path) || self.matcher.is_match(name))
        };
        path.ancestors().any(is_match)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Pattern {}
