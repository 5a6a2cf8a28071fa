//! How messages name resources and registers.

use dxil_base::{limits::FINDING_TEXT, text::printable};
use dxil_container::ResourceClass;
use dxil_shader::metadata::Resource;
use dxil_shader::{Program, Shader};

/// As much of a name as a message can show. Any number of records can share one long name, so
/// nothing reads further.
pub(super) fn clipped(name: &[u8]) -> &[u8] {
    &name[..name.len().min(FINDING_TEXT.max)]
}

/// The name of one of `program`'s resources, from whichever module of the file has kept it.
pub(super) fn name<'a>(
    shader: &'a Shader,
    program: &'a Program,
    resource: &Resource,
) -> Option<&'a [u8]> {
    if !resource.name.is_empty() {
        return Some(clipped(&program.module()[resource.name]));
    }
    let described = shader.described().ok()?;
    let twins = described.resources().ok()?.of_class(resource.ty.class);
    let twin = twins.get(resource.binding.id as usize)?;
    (!twin.name.is_empty()).then(|| clipped(&described.module()[twin.name]))
}

/// A resource and its registers, such as `layers (t0-t3,space1)`.
pub(super) fn resource(shader: &Shader, program: &Program, resource: &Resource) -> String {
    let (class, binding) = (resource.ty.class, resource.binding);
    let name = match name(shader, program, resource) {
        Some(name) => printable(name).into_owned(),
        None => format!("{class} {}", binding.id),
    };
    if !binding.is_allocated() {
        return name;
    }
    let (first, last) = (binding.lower_bound, binding.upper_bound());
    format!("{name} ({})", registers(class, binding.space, first, last))
}

/// `t3`, `t0-t3,space1`, or `t4-unbounded` if `last` is `u32::MAX`.
pub(super) fn registers(class: ResourceClass, space: u32, first: u32, last: u32) -> String {
    let letter = class.register_letter().unwrap_or('?');
    let end = match last {
        _ if last == first => String::new(),
        u32::MAX => "-unbounded".into(),
        _ => format!("-{letter}{last}"),
    };
    match space {
        0 => format!("{letter}{first}{end}"),
        _ => format!("{letter}{first}{end},space{space}"),
    }
}
