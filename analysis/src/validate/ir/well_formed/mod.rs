//! `BITCODE.VALID`: what LLVM asks of any module, beyond what our reader has seen to.

/// Reports a finding under this rule.
macro_rules! malformed {
    ($cx:expr, $place:expr, $($message:tt)+) => {
        report!($cx, $crate::validate::Rule::BITCODE_VALID, $place, $($message)+)
    };
}

mod attributes;
mod calls;
mod debug;
mod dominance;
mod globals;
mod layout;
mod loading;
mod metadata;
mod operands;

use dxil_bitcode::ir::{AttributeKind, AttributesId, Op};

pub(super) use self::dominance::check_flow;
pub(super) use self::metadata::Ranges;
use super::Site;
use crate::validate::Context;

/// What is worked out once for the module, to check its instructions.
pub(super) struct Form {
    attributes: attributes::Lists,
    /// By type, whether it has a size.
    sized: Vec<bool>,
}

/// Checks all that stands outside the function bodies.
pub(super) fn check_module(cx: &Context) -> Form {
    let sized = layout::sized_types(cx.module);
    let attributes = attributes::Lists::new(cx.module);
    let form = Form { attributes, sized };
    loading::check(cx);
    layout::check(cx);
    globals::check(cx, &form);
    operands::check_constants(cx);
    metadata::check(cx);
    debug::check(cx);
    form
}

impl Form {
    /// As `Module::has_attribute`, in constant time.
    pub fn function_has(&self, list: Option<AttributesId>, kind: AttributeKind) -> bool {
        self.attributes.function_has(list, kind)
    }

    #[inline]
    pub fn check_instruction(&self, site: &Site) {
        let fault = match site.instruction.op {
            Op::Call { .. } => calls::fault(site, self),
            _ => operands::fault(site, self).map(Into::into),
        };
        if let Some(fault) = fault {
            malformed!(site.cx, site, "{fault}");
        }
    }
}
