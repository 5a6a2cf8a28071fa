//! The shader flags, against what the module does.

use dxil_shader::derive::Cause;

use crate::validate::{Context, Place, Rule};

pub(super) fn check(cx: &Context) {
    for flag in cx.needs.wrong_flags().iter() {
        if cx.flags.contains(flag) {
            report!(
                cx,
                Rule::META_FLAGS_USAGE,
                Place::Module,
                about flag,
                "the flag {flag} is set, and nothing in the module calls for it"
            );
            continue;
        }
        let (place, cause) = match cx.needs.cause(flag) {
            Some(Cause::Instruction(function, id)) => {
                (Place::Instruction(function, id), "an instruction".into())
            }
            Some(Cause::Element(function, ..)) => {
                (Place::Global(function), "a signature element".into())
            }
            Some(Cause::Resource(class, index)) => (
                Place::Module,
                cx.resource_name(&cx.resources.of_class(class)[index]),
            ),
            _ => (Place::Module, "the module".into()),
        };
        report!(
            cx,
            Rule::META_FLAGS_USAGE,
            place,
            about flag,
            "the flag {flag} is not set, and {cause} calls for it"
        );
    }
}
