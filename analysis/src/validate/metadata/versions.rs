//! The target: the triple, the shader model, and the versions of DXIL and of the validator.

use dxil_base::text::printable;
use dxil_container::{ShaderKind, Version};

use crate::validate::context::{NEWEST_VALIDATOR, TRIPLE};
use crate::validate::{Context, Place, Rule};

/// The minor number of the newest shader model 6, and so of the newest DXIL 1.
const NEWEST_MINOR: u32 = 9;

/// The minor number of `lib_6_x`, a library that is only for linking offline.
const OFFLINE_MINOR: u32 = 15;

pub(super) fn check(cx: &Context) {
    let triple = &cx.module[cx.module.triple];
    if triple != TRIPLE.as_bytes() {
        report!(
            cx,
            Rule::META_TARGET,
            Place::Module,
            "the target triple is \"{}\", and must be \"{TRIPLE}\"",
            printable(triple)
        );
    }
    check_supported(cx, "validator", cx.validator, NEWEST_VALIDATOR);
    check_supported(cx, "DXIL", cx.dxil_version, Version::new(1, NEWEST_MINOR));
    check_not_wider(cx, "dx.valver");
    check_not_wider(cx, "dx.version");
    check_shader_model(cx);
}

/// The model keeps 32 bits of a number, as DXC's loader does. Its validator reads these whole.
fn check_not_wider(cx: &Context, name: &str) {
    let module = cx.module;
    let nodes = module.named(name).unwrap_or_default().iter();
    let operands = nodes.filter_map(|&node| module.node(node?)).flatten();
    let mut numbers = operands.filter_map(|&operand| module.metadata_integer(operand?));
    if let Some(number) = numbers.find(|&number| number > u32::MAX.into()) {
        report!(
            cx,
            Rule::META_VERSION_SUPPORTED,
            Place::Module,
            "!{name} holds {number}, which is no version"
        );
    }
}

fn check_supported(cx: &Context, what: &str, version: Version, newest: Version) {
    if version.major != newest.major || version.minor > newest.minor {
        report!(
            cx,
            Rule::META_VERSION_SUPPORTED,
            Place::Module,
            "the {what} version is {version}, and must be from 1.0 to {newest}"
        );
    }
}

fn check_shader_model(cx: &Context) {
    let (stage, model) = (cx.stage, cx.shader_model);
    let first = match stage {
        ShaderKind::INVALID => {
            let profile = cx.program.profile().ok().and_then(Option::as_ref);
            let prefix = profile.map_or(&[][..], |it| &cx.module[it.prefix]);
            return report!(
                cx,
                Rule::SM_NAME,
                Place::Module,
                "no target profile starts with \"{}\"",
                printable(prefix)
            );
        }
        ShaderKind::LIBRARY => 1,
        ShaderKind::MESH | ShaderKind::AMPLIFICATION => 5,
        _ => 0,
    };
    let is_offline = cx.is_library && model.minor == OFFLINE_MINOR;
    if model.major != 6 || !(is_offline || (first..=NEWEST_MINOR).contains(&model.minor)) {
        return report!(
            cx,
            Rule::SM_NAME,
            Place::Module,
            "the shader model is {model}, and the {stage} stage has 6.{first} to 6.{NEWEST_MINOR}"
        );
    }
    let expected = Version::new(1, model.minor.min(NEWEST_MINOR));
    if cx.dxil_version != expected {
        report!(
            cx,
            Rule::SM_DXIL_VERSION,
            Place::Module,
            "the DXIL version is {}, and shader model {model} goes with {expected}",
            cx.dxil_version
        );
    }
}
