//! Whether what is bound is what a shader declares.

use dxil_base::{Result, bail, text::printable};
use dxil_container::{ComponentType, ResourceClass, ResourceKind, SamplerKind, ShaderKind};
use dxil_shader::Shader;
use dxil_shader::handles::Usage;
use dxil_shader::metadata::ResourceType;

use super::{Bindings, Descriptor, Encoding, Slot, View};

/// A type as a pipeline file's `Kind` spells it, which is HLSL's name.
pub(crate) fn kind_name(class: ResourceClass, kind: ResourceKind) -> String {
    let name = match kind {
        ResourceKind::TYPED_BUFFER | ResourceKind::TBUFFER => "Buffer",
        ResourceKind::RAW_BUFFER => "ByteAddressBuffer",
        ResourceKind::CBUFFER => "ConstantBuffer",
        _ => &kind.to_string(),
    };
    let prefix = if class == ResourceClass::UAV {
        "RW"
    } else {
        ""
    };
    format!("{prefix}{name}")
}

impl Descriptor {
    /// Why a shader cannot use this as a resource of that type.
    pub fn misfit(&self, wanted: &ResourceType) -> Option<String> {
        let wrong_kind = |bound: &str| {
            let wanted = kind_name(wanted.class, wanted.kind);
            Some(format!("it is a {wanted}, and a {bound} is bound"))
        };
        match self {
            Self::Sampler(_) if wanted.class != ResourceClass::SAMPLER => wrong_kind("Sampler"),
            Self::Sampler(sampler) => {
                match (
                    wanted.sampler == SamplerKind::COMPARISON,
                    sampler.filter.is_comparison(),
                ) {
                    (true, false) => {
                        Some("it compares, and the sampler that is bound does not".into())
                    }
                    (false, true) => {
                        Some("it does not compare, and the sampler that is bound does".into())
                    }
                    _ => None,
                }
            }
            Self::View(view) if !has_kind(view, wanted) => {
                wrong_kind(&kind_name(view.class, view.kind))
            }
            Self::View(view) => contents_misfit(view, wanted),
        }
    }
}

fn has_kind(view: &View, wanted: &ResourceType) -> bool {
    let is_tbuffer = |kind| [ResourceKind::TBUFFER, ResourceKind::TYPED_BUFFER].contains(&kind);
    match wanted.kind {
        ResourceKind::TBUFFER => view.class == ResourceClass::SRV && is_tbuffer(view.kind),
        kind => (view.class, view.kind) == (wanted.class, kind),
    }
}

pub(crate) fn is_integer(component: ComponentType) -> bool {
    use ComponentType as Type;
    matches!(
        component,
        Type::I1 | Type::I16 | Type::U16 | Type::I32 | Type::U32 | Type::I64 | Type::U64
    )
}

fn contents_misfit(view: &View, wanted: &ResourceType) -> Option<String> {
    let element = wanted.element_type;
    let wants_integers = is_integer(element);
    // DXC declares doubles as pairs of integers.
    let is_typed =
        wanted.kind.is_typed() && element != ComponentType::INVALID && view.format.bits < 64;
    if is_typed
        && view.format.encoding != Encoding::Typeless
        && wants_integers != view.format.is_integer()
    {
        let bound = view.format.encoding;
        return Some(format!(
            "its texels are {element}, and those that are bound are {bound:?}"
        ));
    }
    if wanted.has_counter && view.counter.is_none() {
        return Some("it has a counter, and the buffer that is bound has none".into());
    }
    None
}

/// What a slot holds, or why a shader cannot use it as a resource of that type.
pub(crate) fn fitting(
    bindings: &Bindings<'_>,
    slot: Slot,
    wanted: &ResourceType,
) -> Result<Descriptor, String> {
    let Some(&descriptor) = bindings.get(slot) else {
        return Err(format!(
            "no {} is bound",
            kind_name(wanted.class, wanted.kind)
        ));
    };
    let fault = match descriptor {
        Descriptor::View(view) => view.fault(bindings.bytes(view.memory).len()),
        Descriptor::Sampler(_) => None,
    };
    fault
        .or(descriptor.misfit(wanted))
        .map_or(Ok(descriptor), Err)
}

/// Refuses bindings that lack a register which the shader uses, or fill one with something else.
/// The error has a line for each. An element of an array, or a resource of a library, is needed only
/// when the shader reaches for it.
pub fn check(shader: &Shader<'_>, bindings: &Bindings<'_>) -> Result<()> {
    let mut faults = Vec::new();
    for (slot, descriptor) in bindings.descriptors() {
        if let Descriptor::View(view) = descriptor
            && let Some(fault) = view.fault(bindings.bytes(view.memory).len())
        {
            let name = printable(bindings.name(view.memory).as_bytes());
            faults.push(format!("{name} at {slot}: {fault}"));
        }
    }
    let is_library = shader.program()?.shader_model()?.0 == ShaderKind::LIBRARY;
    for view in shader.resources()? {
        let Some(first) = view.register().filter(|_| view.usage() != Usage::EMPTY) else {
            continue;
        };
        let (ty, last) = (view.resource.ty, view.resource.binding.upper_bound());
        let slot = |number| Slot::register(first.class, number, first.space);
        let mut bound = bindings.descriptors_in(slot(first.number)..=slot(last.max(first.number)));
        let fault = match bound.next() {
            Some(descriptor) => descriptor.misfit(&ty),
            None if is_library => None,
            None => Some(format!("no {} is bound", kind_name(ty.class, ty.kind))),
        };
        faults.extend(fault.map(|fault| format!("{}: {fault}", view.label())));
    }
    match faults.is_empty() {
        true => Ok(()),
        false => bail!(Request: "{}", faults.join("\n")),
    }
}
