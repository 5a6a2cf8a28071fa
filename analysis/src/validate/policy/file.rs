//! The tables and keys of a policy file.

use std::collections::BTreeMap;

use dxil_base::Result;
use dxil_container::{FeatureFlags, ResourceClass};
use dxil_shader::stats::Stats;
use serde::Deserialize;
use toml::Spanned;

use super::layer::{Changes, Layer, Override, Pattern};
use super::values::{Budget, Feature, Model, RuleName, StageName, Tag};
use super::{Forbidden, Policy, Registers, Signing};
use crate::validate::settings::{self, Mistake};
use crate::validate::{Rule, Severity};

/// The version of the format. It rises only if a key comes to mean something else.
const VERSION: u32 = 1;

/// The whole file, an override, or the table of one stage.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
struct Table {
    version: Option<Spanned<u32>>,
    signing: Option<Spanned<Signing>>,
    max_shader_model: Option<Model>,
    forbidden_features: Option<Vec<Feature>>,
    required_parts: Option<Vec<Tag>>,
    forbidden_parts: Option<Vec<Forbidden>>,
    #[serde(default)]
    bindings: Bindings,
    #[serde(default)]
    budgets: BTreeMap<Spanned<String>, Budget>,
    rules: Option<Spanned<Levels>>,
    stage: Option<Spanned<BTreeMap<StageName, Table>>>,
    #[serde(rename = "override")]
    overrides: Option<Spanned<Vec<Spanned<Table>>>>,
    paths: Option<Spanned<Vec<Spanned<String>>>>,
}

#[derive(Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table of cbuffer, sampler, srv and uav"
)]
struct Bindings {
    cbuffer: Option<Vec<Registers>>,
    sampler: Option<Vec<Registers>>,
    srv: Option<Vec<Registers>>,
    uav: Option<Vec<Registers>>,
}

#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table of allow, warn and deny"
)]
struct Levels {
    allow: Vec<Spanned<RuleName>>,
    warn: Vec<Spanned<RuleName>>,
    deny: Vec<Spanned<RuleName>>,
}

pub(super) fn read(text: &str) -> Result<Policy, Mistake> {
    // A file that a failed step has left empty must not pass every shader.
    if toml::de::DeTable::parse(text)?.get_ref().is_empty() {
        return Err(Mistake(
            0..0,
            "the policy is empty; it needs at least `version = 1`".into(),
        ));
    }
    settings::check_version(text, "policy", VERSION)?;
    let mut top: Table = toml::from_str(text)?;
    top.refuse(&["paths"], "outside an [[override]]")?;
    let overrides = top
        .overrides
        .take()
        .map(Spanned::into_inner)
        .unwrap_or_default();
    let mut policy = Policy::default();
    top.into_layer()?.apply_to(&mut policy);
    policy.overrides = overrides
        .into_iter()
        .map(read_override)
        .collect::<Result<_, _>>()?;
    Ok(policy)
}

fn read_override(table: Spanned<Table>) -> Result<Override, Mistake> {
    let (span, mut table) = (table.span(), table.into_inner());
    table.refuse(&["version", "override"], "in an [[override]]")?;
    let patterns = table
        .paths
        .take()
        .map(Spanned::into_inner)
        .unwrap_or_default();
    if patterns.is_empty() {
        return Err(Mistake(
            span,
            "an [[override]] needs `paths`, a list of patterns".into(),
        ));
    }
    let compile = |pattern: Spanned<String>| {
        Pattern::new(pattern.get_ref()).map_err(|why| Mistake(pattern.span(), why.to_string()))
    };
    Ok(Override {
        patterns: patterns
            .into_iter()
            .map(compile)
            .collect::<Result<_, _>>()?,
        layer: table.into_layer()?,
    })
}

impl Table {
    /// Refuses the keys that a table cannot have where it stands.
    fn refuse(&self, refused: &[&str], place: &str) -> Result<(), Mistake> {
        let keys = [
            ("version", self.version.as_ref().map(Spanned::span)),
            ("signing", self.signing.as_ref().map(Spanned::span)),
            ("rules", self.rules.as_ref().map(Spanned::span)),
            ("stage", self.stage.as_ref().map(Spanned::span)),
            ("override", self.overrides.as_ref().map(Spanned::span)),
            ("paths", self.paths.as_ref().map(Spanned::span)),
        ];
        for (key, span) in keys {
            if let Some(span) = span.filter(|_| refused.contains(&key)) {
                return Err(Mistake(span, format!("`{key}` cannot be set {place}")));
            }
        }
        Ok(())
    }

    fn into_layer(mut self) -> Result<Layer, Mistake> {
        let mut stages = BTreeMap::new();
        for (StageName(stage), table) in self.stage.take().into_iter().flat_map(Spanned::into_inner)
        {
            table.refuse(
                &["version", "signing", "rules", "stage", "override", "paths"],
                "for one stage",
            )?;
            stages.insert(stage, table.into_changes()?);
        }
        let levels = self
            .rules
            .take()
            .map(Spanned::into_inner)
            .unwrap_or_default();
        Ok(Layer {
            signing: self.signing.take().map(Spanned::into_inner),
            levels: levels.by_rule()?,
            general: self.into_changes()?,
            stages,
        })
    }

    fn into_changes(self) -> Result<Changes, Mistake> {
        let classes = [
            (ResourceClass::CBUFFER, self.bindings.cbuffer),
            (ResourceClass::SAMPLER, self.bindings.sampler),
            (ResourceClass::SRV, self.bindings.srv),
            (ResourceClass::UAV, self.bindings.uav),
        ];
        let as_flags = |features: Vec<Feature>| {
            features
                .iter()
                .fold(FeatureFlags::EMPTY, |all, feature| all | feature.0)
        };
        Ok(Changes {
            max_shader_model: self.max_shader_model.map(|model| model.0),
            forbidden_features: self.forbidden_features.map(as_flags),
            required_parts: (self.required_parts)
                .map(|tags| tags.iter().map(|tag| tag.0).collect()),
            forbidden_parts: self.forbidden_parts,
            bindings: classes
                .into_iter()
                .filter_map(|(class, ranges)| Some((class, ranges?)))
                .collect(),
            budgets: budgets(self.budgets)?,
        })
    }
}

/// `operations.Sample = 4` is a table inside a table, and means what `"operations.Sample" = 4` does.
fn budgets(table: BTreeMap<Spanned<String>, Budget>) -> Result<BTreeMap<String, u64>, Mistake> {
    let mut budgets = BTreeMap::new();
    let mut add = |span, name: String, most| {
        if !Stats::is_figure(&name) {
            let message =
                format!("unknown figure `{name}`; `dxil-dump --stats --json` shows their names");
            return Err(Mistake(span, message));
        }
        if budgets.insert(name.clone(), most).is_some() {
            return Err(Mistake(span, format!("`{name}` has two budgets")));
        }
        Ok(())
    };
    for (key, budget) in table {
        match budget {
            Budget::Most(most) => add(key.span(), key.into_inner(), most)?,
            Budget::Group(group) => {
                for (member, most) in group {
                    add(member.span(), format!("{key}.{member}"), most)?;
                }
            }
        }
    }
    Ok(budgets)
}

impl Levels {
    fn by_rule(self) -> Result<BTreeMap<Rule, Option<Severity>>, Mistake> {
        let lists = [
            (self.allow, None),
            (self.warn, Some(Severity::Warning)),
            (self.deny, Some(Severity::Error)),
        ];
        let mut levels = BTreeMap::new();
        for (names, level) in lists {
            for name in names {
                let rule = name.get_ref().0;
                if rule.ends_the_checks() && level != Some(Severity::Error) {
                    let why = "a file that breaks it may not be checked any further";
                    return Err(Mistake(
                        name.span(),
                        format!("{rule} must stay an error: {why}"),
                    ));
                }
                if levels
                    .insert(rule, level)
                    .is_some_and(|other| other != level)
                {
                    return Err(Mistake(name.span(), format!("{rule} is in two lists")));
                }
            }
        }
        Ok(levels)
    }
}
