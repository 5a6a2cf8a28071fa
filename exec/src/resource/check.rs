//! Whether what is bound is what a shader declares.

use dxil_base::{Result, bail};
use dxil_container::{ComponentType, ResourceClass, ResourceKind, SamplerKind};
use dxil_shader::Shader;
use dxil_shader::metadata::{Binding, ResourceType};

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

fn contents_misfit(view: &View, wanted: &ResourceType) -> Option<String> {
    use ComponentType as Type;
    let element = wanted.element_type;
    let wants_integers = matches!(
        element,
        Type::I1 | Type::I16 | Type::U16 | Type::I32 | Type::U32 | Type::I64 | Type::U64
    );
    // DXC declares doubles as pairs of integers.
    let is_typed = wanted.kind.is_typed() && element != Type::INVALID && view.format.bits < 64;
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

/// Refuses bindings that lack a register which the shader uses, or fill one with something else.
/// The error has a line for each. Of an array only the first element is required here, and any
/// other when the shader reaches for it.
pub fn check(shader: &Shader<'_>, bindings: &Bindings<'_>) -> Result<()> {
    let mut faults = Vec::new();
    for (slot, descriptor) in bindings.descriptors() {
        if let Descriptor::View(view) = descriptor
            && let Some(fault) = view.fault(bindings.bytes(view.memory).len())
        {
            faults.push(format!("{} at {slot}: {fault}", bindings.name(view.memory)));
        }
    }
    let (program, described) = (shader.program()?, shader.described()?);
    let names = described.resources()?.iter();
    for (resource, named) in program.resources()?.iter().zip(names) {
        let name = String::from_utf8_lossy(&described.module()[named.name]);
        let Binding {
            lower_bound, space, ..
        } = resource.binding;
        let slot = Slot::register(resource.ty.class, lower_bound, space);
        let fault = match bindings.get(slot) {
            Some(descriptor) => descriptor.misfit(&resource.ty),
            None => Some(format!(
                "no {} is bound",
                kind_name(resource.ty.class, resource.ty.kind)
            )),
        };
        faults.extend(fault.map(|fault| format!("{name} ({slot}): {fault}")));
    }
    match faults.is_empty() {
        true => Ok(()),
        false => bail!("{}", faults.join("\n")),
    }
}
