//! The tables and keys of a policy file.

use std::collections::BTreeMap;
use std::ops::Range;

use dxil_base::{Error, Result, error, text::printable};
use dxil_container::{FeatureFlags, ResourceClass};
use dxil_shader::stats::Stats;
use serde::Deserialize;
use toml::Spanned;

use super::values::{Budget, Feature, Model, RuleName, StageName, Tag};
use super::{Forbidden, Limits, Policy, Registers, Signing};
use crate::validate::{Rule, Severity};

/// The version of the format. It rises only if a key comes to mean something else.
const VERSION: u32 = 1;

/// A file that breaks one of these is checked no further, so it must not pass.
const ESSENTIAL: [Rule; 3] = [
    Rule::FILE_READABLE,
    Rule::BITCODE_VALID,
    Rule::META_WELL_FORMED,
];

/// Read first, so that a later format is refused for its version and not for its keys.
#[derive(Deserialize)]
struct Header {
    version: Option<Spanned<u32>>,
}

/// The whole file, or the table of one stage.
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

/// What is wrong, and with which bytes of the text.
struct Mistake(Range<usize>, String);

impl From<toml::de::Error> for Mistake {
    fn from(error: toml::de::Error) -> Self {
        let message = (error.message().replace("unknown field", "unknown key"))
            .replace(
                "expected u32",
                "expected a whole number from 0 to 4294967295",
            )
            .replace(
                "expected u64",
                "expected a whole number that is not negative",
            );
        Self(error.span().unwrap_or_default(), message)
    }
}

impl Mistake {
    fn locate(self, text: &str) -> Error {
        let before = text.get(..self.0.start).unwrap_or(text);
        let line = before.split('\n').count();
        let column = before.chars().rev().take_while(|&it| it != '\n').count() + 1;
        error!(
            "line {line}, column {column}: {}",
            printable(self.1.as_bytes())
        )
    }
}

pub(super) fn parse(text: &str) -> Result<Policy> {
    read(text).map_err(|mistake| mistake.locate(text))
}

fn read(text: &str) -> Result<Policy, Mistake> {
    // A file that a failed step has left empty must not pass every shader.
    if toml::de::DeTable::parse(text)?.get_ref().is_empty() {
        return Err(Mistake(
            0..0,
            "the policy is empty; it needs at least `version = 1`".into(),
        ));
    }
    let header: Header = toml::from_str(text)?;
    if let Some(version) = header.version.filter(|it| *it.get_ref() != VERSION) {
        let message = format!("the policy has version {version}, and this release reads {VERSION}");
        return Err(Mistake(version.span(), message));
    }
    let mut top: Table = toml::from_str(text)?;
    let signing = top.signing.take().map(Spanned::into_inner);
    let levels = top
        .rules
        .take()
        .map(Spanned::into_inner)
        .unwrap_or_default();
    let tables = top
        .stage
        .take()
        .map(Spanned::into_inner)
        .unwrap_or_default();
    let general = top.over(Limits::default())?;
    let mut stages = BTreeMap::new();
    for (StageName(stage), table) in tables {
        table.refuse_general_keys()?;
        stages.insert(stage, table.over(general.clone())?);
    }
    Ok(Policy {
        signing,
        levels: levels.by_rule()?,
        general,
        stages,
    })
}

impl Table {
    fn refuse_general_keys(&self) -> Result<(), Mistake> {
        let keys = [
            ("version", self.version.as_ref().map(Spanned::span)),
            ("signing", self.signing.as_ref().map(Spanned::span)),
            ("rules", self.rules.as_ref().map(Spanned::span)),
            ("stage", self.stage.as_ref().map(Spanned::span)),
        ];
        for (key, span) in keys {
            if let Some(span) = span {
                return Err(Mistake(
                    span,
                    format!("`{key}` cannot be set for one stage"),
                ));
            }
        }
        Ok(())
    }

    /// Other limits, with each that this table sets replaced.
    fn over(self, mut limits: Limits) -> Result<Limits, Mistake> {
        if let Some(Model(model)) = self.max_shader_model {
            limits.max_shader_model = Some(model);
        }
        if let Some(features) = self.forbidden_features {
            limits.forbidden_features = features
                .iter()
                .fold(FeatureFlags::EMPTY, |all, it| all | it.0);
        }
        if let Some(tags) = self.required_parts {
            limits.required_parts = tags.iter().map(|it| it.0).collect();
        }
        if let Some(parts) = self.forbidden_parts {
            limits.forbidden_parts = parts;
        }
        let classes = [
            (ResourceClass::CBUFFER, self.bindings.cbuffer),
            (ResourceClass::SAMPLER, self.bindings.sampler),
            (ResourceClass::SRV, self.bindings.srv),
            (ResourceClass::UAV, self.bindings.uav),
        ];
        let stated = classes
            .into_iter()
            .filter_map(|(class, ranges)| Some((class, ranges?)));
        limits.bindings.extend(stated);
        limits.budgets.extend(budgets(self.budgets)?);
        Ok(limits)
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
                if ESSENTIAL.contains(&rule) && level != Some(Severity::Error) {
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
