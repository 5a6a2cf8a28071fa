//! Keeps the resources that a shader declares and never uses, which DXC would drop.

use super::{Contents, Data, Unit, resources::Declared};
use dxil_container::{ResourceClass, ResourceKind, SamplerKind};
use dxil_shader::metadata::ShaderFlags;

pub const CALL: &str = "    keepUnusedResources();\n";

/// DXC does not evaluate `f32tof16`, and every driver does.
const START: &str = "\
// DXC drops a resource that it finds no use for. This keeps the original's bound, and never runs.
void keepUnusedResources() {
    if (f32tof16(0.0) == 0) return;
    uint4 size;
    float sum = 0.0;
";
const END: &str = "    if (sum != 0.0) DeviceMemoryBarrier();\n}\n";

/// A function that mentions each of them, if there are any.
pub fn keeper(unit: &mut Unit) -> Option<String> {
    let is_used = |declared: &&Declared| match declared.contents {
        Contents::Block(block) => unit.records[block]
            .members
            .iter()
            .any(|member| unit.mentioned.contains(&member.name)),
        _ => unit.mentioned.contains(&declared.name),
    };
    let is_sampled = |declared: &&Declared| {
        let (ty, texel) = (
            declared.resource.ty,
            declared.contents.element().and_then(Data::scalar),
        );
        ty.class == ResourceClass::SRV
            && ty.kind.is_texture()
            && !ty.kind.is_multisampled()
            && ty.kind != ResourceKind::TEXTURE_3D
            && texel.is_some_and(|scalar| scalar.is_float())
    };
    let texture = unit
        .resources
        .iter()
        .find(is_sampled)
        .map(|texture| place(unit, texture));
    let (mut lines, mut lost) = (String::new(), Vec::new());
    let may_be_dead = may_have_dead_code(unit);
    for declared in unit
        .resources
        .iter()
        .filter(|declared| may_be_dead || !is_used(declared))
    {
        match mention(unit, declared, texture.as_deref()) {
            Some(line) => lines += &format!("    {line}\n"),
            None if is_used(&declared) => {}
            None => lost.push(format!(
                "{} is bound and unused, and DXC drops it",
                &unit.names[declared.name]
            )),
        }
    }
    lost.into_iter()
        .for_each(|difference| unit.differs(difference));
    (!lines.is_empty()).then(|| [START, &lines, END].concat())
}

/// Whether DXC may remove code that the shader's own compiler left: one that is not DXC, or an old
/// DXC that did not optimise.
fn may_have_dead_code(unit: &Unit) -> bool {
    let module = unit.module;
    let compiler = module
        .named("llvm.ident")
        .and_then(|names| module.metadata_string((*module.node((*names.first()?)?)?.first()?)?));
    let is_old = unit
        .program
        .validator_version()
        .is_ok_and(|version| !version.at_least(1, 8));
    compiler.is_some_and(|name| name.starts_with(b"Mesa"))
        || is_old && unit.flags.contains(ShaderFlags::DISABLE_OPTIMIZATIONS) && !unit.is_library()
}

fn place(unit: &Unit, declared: &Declared) -> String {
    format!(
        "{}{}",
        &unit.names[declared.name],
        if declared.is_array() { "[0]" } else { "" }
    )
}

fn mention(unit: &Unit, declared: &Declared, texture: Option<&str>) -> Option<String> {
    let (ty, place) = (declared.resource.ty, place(unit, declared));
    let sizes = match ty.kind {
        ResourceKind::CBUFFER | ResourceKind::TBUFFER => {
            let path = match &declared.contents {
                Contents::Block(block) => first_scalar(unit, &Data::Record(*block))?
                    .trim_start_matches('.')
                    .into(),
                contents => place + &first_scalar(unit, contents.element()?)?,
            };
            return Some(format!("sum += {path};"));
        }
        ResourceKind::SAMPLER if ty.sampler == SamplerKind::COMPARISON => {
            return Some(format!(
                "sum += {}.SampleCmpLevelZero({place}, 0.0, 0.0);",
                texture?
            ));
        }
        ResourceKind::SAMPLER => {
            return Some(format!(
                "sum += {}.SampleLevel({place}, 0.0, 0.0).x;",
                texture?
            ));
        }
        ResourceKind::STRUCTURED_BUFFER if ty.has_counter => {
            return Some(format!("sum += {place}.IncrementCounter();"));
        }
        ResourceKind::RAW_BUFFER => return Some(format!("sum += {place}.Load(0);")),
        ResourceKind::STRUCTURED_BUFFER => 2,
        kind => kind
            .is_typed()
            .then(|| crate::lift::size_count(kind) + usize::from(kind.is_multisampled()))?,
    };
    let outputs = ["size.x", "size.y", "size.z", "size.w"][..sizes].join(", ");
    Some(format!(
        "{place}.GetDimensions({outputs});\n    sum += size.x;"
    ))
}

fn first_scalar(unit: &Unit, data: &Data) -> Option<String> {
    Some(match data {
        Data::Number(number) if number.vector_stride != 0 => "._m00".into(),
        Data::Number(number) if number.ty.width() > 1 => "[0]".into(),
        Data::Number(_) => String::new(),
        Data::Array { element, .. } => format!("[0]{}", first_scalar(unit, element)?),
        Data::Record(id) => {
            let record = &unit.records[*id];
            // Only the last padding is sure to be declared.
            let member = &record.members[*record.by_offset.last()?];
            format!(
                ".{}{}",
                &unit.names[member.name],
                first_scalar(unit, &member.data)?
            )
        }
        Data::Object(_) => return None,
    })
}
