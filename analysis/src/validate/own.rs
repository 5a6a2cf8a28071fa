//! The rules that DXC has not got.

use dxil_container::input::Input;

use super::{Context, Findings, Options};

/// Checks what needs no module.
pub(super) fn check_file(_input: &Input, _options: &Options, _findings: &Findings) {}

pub(super) fn check(_cx: &Context) {}
