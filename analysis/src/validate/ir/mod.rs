//! The rules on plain LLVM: well-formedness, types, control flow, definitions and globals.

use super::Context;

pub(super) fn check(_cx: &Context) {}
