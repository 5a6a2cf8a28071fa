//! What the table says of a rule.

use std::fmt;

use serde::{Serialize, Serializer};

use super::rule::{Description, Rule, Severity};
use super::rules::RULES;

impl Rule {
    /// Every rule: DXC's, then our own, then those of DXC's that are not checked.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..RULES.len() as u16).map(Self)
    }

    /// The rule with this name, in either case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|rule| rule.name().eq_ignore_ascii_case(name))
    }

    /// The name, such as `SM.RESOURCERANGEOVERLAP`. Where DXC has the rule, it is DXC's.
    pub fn name(self) -> &'static str {
        self.description().name
    }

    /// What the rule asks, in a sentence or two.
    pub fn explanation(self) -> &'static str {
        self.description().explanation
    }

    /// The severity of a finding, unless an option says otherwise.
    pub fn severity(self) -> Severity {
        self.description().severity
    }

    /// Whether the rule has a part in the verdict that `dxv` gives.
    pub fn is_dxv(self) -> bool {
        self.description().is_dxv
    }

    /// Why the rule is never reported, or `None` if it is checked.
    pub fn why_unchecked(self) -> Option<&'static str> {
        self.description().why_unchecked
    }

    /// Whether a file that breaks it may not be checked any further.
    pub(super) fn ends_the_checks(self) -> bool {
        [
            Self::FILE_READABLE,
            Self::BITCODE_VALID,
            Self::META_WELL_FORMED,
        ]
        .contains(&self)
    }

    fn description(self) -> &'static Description {
        &RULES[usize::from(self.0)]
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_finds_its_own_rule() {
        for rule in Rule::all() {
            assert_eq!(Rule::from_name(&rule.name().to_lowercase()), Some(rule));
        }
    }

    #[test]
    fn constants_stand_for_their_rows() {
        assert_eq!(
            Rule::SM_RESOURCE_RANGE_OVERLAP.name(),
            "SM.RESOURCERANGEOVERLAP"
        );
        assert_eq!(Rule::DIGEST_UNSIGNED.severity(), Severity::Warning);
        assert!(Rule::INSTR_OLOAD.is_dxv() && !Rule::DIGEST_MISMATCH.is_dxv());
    }
}
