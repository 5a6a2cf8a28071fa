//! The rules on metadata: resources, signatures, entry points, flags and the shader model.

use super::Context;

pub(super) fn check(_cx: &Context) {}
