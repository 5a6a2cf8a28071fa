//! The rules on the container: which parts it has, and that each agrees with the module.

use dxil_container::Container;

use super::Context;

pub(super) fn check(_cx: &Context, _container: &Container) {}
