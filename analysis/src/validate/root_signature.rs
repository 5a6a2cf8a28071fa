//! The rules on root signatures.

use dxil_container::Part;

use super::{Context, Findings};

/// Checks the root signature that a shader holds.
pub(super) fn check(_cx: &Context) {}

/// Checks a root signature that comes without a shader.
pub(super) fn check_alone(_part: &Part, _findings: &Findings) {}
