//! A rule, and the form of its row in the table.

use std::fmt;

use serde::Serialize;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Worth a look, but the shader is valid.
    Warning,
    /// The shader is invalid.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// Something that a valid shader keeps to. It prints and serialises as its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rule(pub(super) u16);

pub(super) struct Description {
    pub name: &'static str,
    pub explanation: &'static str,
    pub severity: Severity,
    pub is_dxv: bool,
    pub why_unchecked: Option<&'static str>,
}

impl Description {
    pub(super) const fn dxv(
        name: &'static str,
        explanation: &'static str,
        why_unchecked: Option<&'static str>,
    ) -> Self {
        Self {
            name,
            explanation,
            severity: Severity::Error,
            is_dxv: true,
            why_unchecked,
        }
    }

    pub(super) const fn own(
        name: &'static str,
        explanation: &'static str,
        severity: Severity,
        why_unchecked: Option<&'static str>,
    ) -> Self {
        Self {
            name,
            explanation,
            severity,
            is_dxv: false,
            why_unchecked,
        }
    }
}
