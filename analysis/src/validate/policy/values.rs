//! The values in a policy file. Each is checked as it is read, so that a mistake has its line.

use std::collections::BTreeMap;
use std::fmt;

use dxil_container::{FeatureFlags, FourCc, ShaderKind, Version};
use serde::de::{
    Deserialize, Deserializer, Error, MapAccess, Visitor, value::MapAccessDeserializer,
};
use toml::Spanned;

use super::{Forbidden, Registers, Signing};
use crate::validate::Rule;

pub(super) struct Model(pub Version);
pub(super) struct Feature(pub FeatureFlags);
pub(super) struct Tag(pub FourCc);
pub(super) struct RuleName(pub Rule);
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StageName(pub ShaderKind);

/// A value that is written as a string.
struct Word<T> {
    expected: &'static str,
    parse: fn(&str) -> Option<T>,
}

impl<T> Visitor<'_> for Word<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        (self.parse)(text).ok_or_else(|| E::custom(format!("`{text}` is not {}", self.expected)))
    }
}

macro_rules! words {
    ($($type:ident: $expected:literal, $parse:expr;)*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(Word { expected: $expected, parse: $parse })
            }
        }
    )*};
}

words! {
    Signing: "\"required\", \"optional\" or \"forbidden\"", |text| {
        match text.to_ascii_lowercase().as_str() {
            "required" => Some(Signing::Required),
            "optional" => Some(Signing::Optional),
            "forbidden" => Some(Signing::Forbidden),
            _ => None,
        }
    };
    // As a number, 6.10 would be 6.1.
    Model: "a shader model in quotes, such as \"6.6\"", |text| {
        let (major, minor) = text.split_once('.')?;
        let version = Version::new(major.parse().ok()?, minor.parse().ok()?);
        (version.major >= 6).then_some(Model(version))
    };
    Feature: "a feature's name as `dxil-dump --stats` gives it, such as \"WaveOps\"", |text| {
        let mut features = FeatureFlags::ALL.iter().copied();
        features.find(|it| it.name().is_some_and(|it| it.eq_ignore_ascii_case(text))).map(Feature)
    };
    Tag: "the tag of a known part, such as \"RTS0\"", |text| known_tag(text).map(Tag);
    Forbidden: "\"debug\" or the tag of a known part, such as \"STAT\"", |text| {
        let is_debug = text.eq_ignore_ascii_case("debug");
        is_debug.then_some(Forbidden::Debug).or(known_tag(text).map(Forbidden::Part))
    };
    RuleName: "a rule that `dxil-validate --list-rules` names", |text| {
        Rule::from_name(text).map(RuleName)
    };
    StageName: "one of the stages vertex, hull, domain, geometry, pixel, compute, amplification, \
        mesh and library", |text| {
        let mut stages = ShaderKind::ALL.iter().copied().filter(|it| it.profile_prefix().is_some());
        stages.find(|it| it.keyword().is_some_and(|it| it.eq_ignore_ascii_case(text))).map(StageName)
    };
}

/// A misspelt tag would forbid nothing, and no one would notice.
fn known_tag(text: &str) -> Option<FourCc> {
    let tag: FourCc = text.to_ascii_uppercase().parse().ok()?;
    tag.description().map(|_| tag)
}

impl<'de> Deserialize<'de> for Registers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RegistersVisitor)
    }
}

/// A derived reader would take the list `[0, 1, 2]` as well, as a space, a first and a last.
struct RegistersVisitor;

impl<'de> Visitor<'de> for RegistersVisitor {
    type Value = Registers;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table such as { space = 0, first = 0, last = 15 }")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Registers, A::Error> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            space: Option<u32>,
            first: Option<u32>,
            last: Option<u32>,
        }

        let Keys { space, first, last } = Keys::deserialize(MapAccessDeserializer::new(map))?;
        let (first, last) = (first.unwrap_or(0), last.unwrap_or(u32::MAX));
        if first > last {
            return Err(Error::custom(format!(
                "the first register, {first}, is after the last, {last}"
            )));
        }
        Ok(Registers { space, first, last })
    }
}

/// A value in the table of budgets.
pub(super) enum Budget {
    Most(u64),
    Group(BTreeMap<Spanned<String>, u64>),
}

impl<'de> Deserialize<'de> for Budget {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(BudgetVisitor)
    }
}

struct BudgetVisitor;

impl<'de> Visitor<'de> for BudgetVisitor {
    type Value = Budget;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a whole number")
    }

    fn visit_i64<E: Error>(self, most: i64) -> Result<Budget, E> {
        let most = most
            .try_into()
            .map_err(|_| E::custom("a budget cannot be negative"))?;
        Ok(Budget::Most(most))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Budget, A::Error> {
        BTreeMap::deserialize(MapAccessDeserializer::new(map)).map(Budget::Group)
    }
}
