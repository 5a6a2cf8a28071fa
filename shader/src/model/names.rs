//! What HLSL calls the functions and types of a module.

use crate::Program;
use dxil_base::{Result, bail, text::printable};
use dxil_bitcode::ir::GlobalId;
use dxil_container::ComponentType;

/// How many of a module's functions a message names.
const FUNCTIONS_SHOWN: usize = 12;

impl Program {
    /// The functions with a body that have this name: as in HLSL, which finds every overload, or
    /// mangled, with or without the `\01` that a listing shows before it.
    ///
    /// If there is none, the error is of the kind [`Missing`](dxil_base::ErrorKind::Missing), and
    /// names those that there are.
    pub fn functions_named(&self, name: &str) -> Result<Vec<GlobalId>> {
        let module = self.module();
        let wanted = name.trim_start_matches("\\01").trim_start_matches('\x01');
        let has_name = |&id: &GlobalId| {
            let own = module.name(id);
            [own.strip_prefix(b"\x01").unwrap_or(own), unmangled(own)].contains(&wanted.as_bytes())
        };
        let defined = || module.bodies().map(|(id, _)| id);
        let found: Vec<GlobalId> = defined().filter(has_name).collect();
        if found.is_empty() {
            let names = defined().map(|id| printable(unmangled(module.name(id))));
            let shown = match Vec::from_iter(names.take(FUNCTIONS_SHOWN)).join(", ") {
                shown if defined().count() > FUNCTIONS_SHOWN => shown + " and more",
                shown if shown.is_empty() => "none".into(),
                shown => shown,
            };
            let name = printable(name.as_bytes());
            bail!(Missing: "there is no function named {name}; it has {shown}");
        }
        Ok(found)
    }
}

/// The name in HLSL of a function whose name is mangled as in `\01?name@@...`.
pub fn unmangled(name: &[u8]) -> &[u8] {
    let mangled = name.strip_prefix(b"\x01?");
    mangled
        .and_then(|rest| rest.split(|&byte| byte == b'@').next())
        .unwrap_or(name)
}

/// A struct's name without what the compiler put around it, as in `hostlayout.struct.Light.3`.
pub fn of_struct(name: &[u8]) -> &[u8] {
    let name = without_prefixes(name);
    let digits = name.iter().rev().take_while(|it| it.is_ascii_digit());
    match name[..name.len() - digits.count()].strip_suffix(b".") {
        // Only the number tells unnamed structs apart.
        Some(stem) if stem != b"anon" => stem,
        _ => name,
    }
}

/// A struct's name without what the compiler put before it.
pub(crate) fn without_prefixes(mut name: &[u8]) -> &[u8] {
    for prefix in ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."] {
        name = name.strip_prefix(prefix.as_bytes()).unwrap_or(name);
    }
    name
}

/// Whether a struct, by its name in HLSL, is a resource or another of the language's objects.
pub(crate) fn is_object(name: &[u8]) -> bool {
    const OBJECTS: &str = "Buffer ByteAddressBuffer StructuredBuffer AppendStructuredBuffer \
        ConsumeStructuredBuffer ConstantBuffer TextureBuffer Texture1D Texture1DArray Texture2D \
        Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureCube TextureCubeArray \
        FeedbackTexture2D FeedbackTexture2DArray SamplerState SamplerComparisonState \
        RaytracingAccelerationStructure RayQuery InputPatch OutputPatch PointStream LineStream \
        TriangleStream DispatchNodeInputRecord GroupNodeInputRecords ThreadNodeInputRecord \
        GroupNodeOutputRecords ThreadNodeOutputRecords NodeOutput NodeOutputArray EmptyNodeInput \
        EmptyNodeOutput EmptyNodeOutputArray";
    let stem = name.split(|&byte| byte == b'<').next().unwrap_or(name);
    let plain = stem.strip_prefix(b"RW");
    let plain = plain.or(stem.strip_prefix(b"RasterizerOrdered"));
    let plain = plain.unwrap_or(stem);
    OBJECTS.split(' ').any(|object| object.as_bytes() == plain)
}

/// A scalar's type. Unless 16-bit types are native, they are only of at least 16 bits.
pub(crate) fn of_scalar(ty: ComponentType, is_16_bit_native: bool) -> Option<&'static str> {
    let either = |native, minimum| if is_16_bit_native { native } else { minimum };
    Some(match ty {
        ComponentType::I1 => "bool",
        ComponentType::I16 => either("int16_t", "min16int"),
        ComponentType::U16 => either("uint16_t", "min16uint"),
        ComponentType::I32 => "int",
        ComponentType::U32 => "uint",
        ComponentType::I64 => "int64_t",
        ComponentType::U64 => "uint64_t",
        ComponentType::F16 => either("half", "min16float"),
        ComponentType::F32 => "float",
        ComponentType::F64 => "double",
        ComponentType::SNORM_F16 => either("snorm half", "snorm min16float"),
        ComponentType::UNORM_F16 => either("unorm half", "unorm min16float"),
        ComponentType::SNORM_F32 => "snorm float",
        ComponentType::UNORM_F32 => "unorm float",
        ComponentType::SNORM_F64 => "snorm double",
        ComponentType::UNORM_F64 => "unorm double",
        ComponentType::PACKED_S8X32 => "int8_t4_packed",
        ComponentType::PACKED_U8X32 => "uint8_t4_packed",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_struct_loses_only_the_compilers_additions() {
        assert_eq!(of_struct(b"hostlayout.struct.Light2.13"), b"Light2");
        assert_eq!(of_struct(b"struct.structure2"), b"structure2");
        assert_eq!(of_struct(b"struct.anon.1"), b"anon.1");
    }

    #[test]
    fn a_name_that_starts_like_an_object_is_none() {
        assert!(is_object(b"RWTexture2D<float>::mips_type"));
        assert!(!is_object(b"BufferOutput"));
    }
}
