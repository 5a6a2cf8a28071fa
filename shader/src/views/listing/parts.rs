//! The comments that come from the container's parts.

use super::signatures;
use crate::Shader;
use dxil_base::{Result, text::Put};
use dxil_container::{
    DebugName, FeatureFlags, FeatureInfo, FourCc, ShaderHash, psv::Psv, signature::Signature,
};

/// What each feature flag is called, from bit 0.
const REQUIRED_FEATURES: [&str; 33] = [
    "Double-precision floating point",
    "Raw and Structured buffers",
    "UAVs at every shader stage",
    "64 UAV slots",
    "Minimum-precision data types",
    "Double-precision extensions for 11.1",
    "Shader extensions for 11.1",
    "Comparison filtering for feature level 9",
    "Tiled resources",
    "PS Output Stencil Ref",
    "PS Inner Coverage",
    "Typed UAV Load Additional Formats",
    "Raster Ordered UAVs",
    "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer",
    "Wave level operations",
    "64-Bit integer",
    "View Instancing",
    "Barycentrics",
    "Use native low precision",
    "Shading Rate",
    "Raytracing tier 1.1 features",
    "Sampler feedback",
    "64-bit Atomics on Typed Resources",
    "64-bit Atomics on Group Shared",
    "Derivatives in mesh and amplification shaders",
    "Resource descriptor heap indexing",
    "Sampler descriptor heap indexing",
    "Wave Matrix",
    "64-bit Atomics on Heap Resources",
    "Advanced Texture Ops",
    "Writeable MSAA Textures",
    "SampleCmp with gradient or bias",
    "Extended command info",
];

/// Likewise, from [`FeatureFlags::USES_DERIVATIVES`].
const OPTIONAL_FEATURES: [&str; 2] = [
    "Function uses derivatives",
    "Function requires visible group",
];

/// `listed` is the part that holds the listed module.
pub(super) fn write(shader: &Shader<'_>, listed: Option<FourCc>, out: &mut Vec<u8>) -> Result<()> {
    let input = shader.input();
    if let Some(features) = shader.side_part(FourCc::SFI0, FeatureInfo::parse) {
        write_features(features.flags, out);
    }
    for (tag, title) in [
        (FourCc::ISG1, "Input"),
        (FourCc::OSG1, "Output"),
        (FourCc::PSG1, "Patch Constant"),
    ] {
        if let Some(signature) = shader.side_part(tag, Signature::parse) {
            signatures::write_packed(title, &signature, tag == FourCc::ISG1, out)?;
        }
    }
    if input.part(FourCc::ILDN).is_some() {
        write_debug_name(shader.side_part(FourCc::ILDN, DebugName::parse), out);
    }
    if let Some(hash) = shader.side_part(FourCc::HASH, ShaderHash::parse) {
        write_hash(&hash, out);
    }
    if let Some(program) = listed.and_then(|tag| input.part_with_pdb(tag))
        && let Some(part) = input.part(FourCc::PSV0)
        && let Some((psv, fault)) = shader.side_part(FourCc::PSV0, Psv::parse_lenient)
    {
        if let Some(fault) = fault {
            shader.note_side_fault(part.locate(fault));
        }
        out.put(";\n; Pipeline Runtime Information: \n;\n");
        psv.dump_runtime_info(program.program()?.kind, ";", out);
        out.put(";\n");
    }
    Ok(())
}

fn write_features(flags: FeatureFlags, out: &mut Vec<u8>) {
    let put_names = |out: &mut Vec<u8>, bits: u64, names: &[&str]| {
        for (_, name) in (0..).zip(names).filter(|(bit, _)| bits >> bit & 1 != 0) {
            out.put(";       ").put(name).put("\n");
        }
        out.put(";\n");
    };
    if !flags.is_empty() {
        out.put(";\n; Note: shader requires additional functionality:\n");
        put_names(out, flags.0, &REQUIRED_FEATURES);
    }
    let optional = flags.0 / FeatureFlags::USES_DERIVATIVES.0;
    if optional != 0 {
        out.put("; Note: shader has optional feature flags set:\n");
        put_names(out, optional, &OPTIONAL_FEATURES);
    }
}

fn write_debug_name(name: Option<DebugName<'_>>, out: &mut Vec<u8>) {
    let Some(name) = name.filter(DebugName::has_usual_size) else {
        out.put("; shader debug name present; corruption detected\n");
        return;
    };
    if let Some(name @ [_, ..]) = name.name.split(|&byte| byte == 0).next() {
        out.put("; shader debug name: ").put(name).put("\n");
    }
}

fn write_hash(hash: &ShaderHash<'_>, out: &mut Vec<u8>) {
    let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
    let digits = hash.digest.map(|byte| [digit(byte >> 4), digit(byte & 15)]);
    out.put("; shader hash: ").put(digits.as_flattened());
    out.put(if hash.includes_source() {
        " (includes source)\n"
    } else {
        "\n"
    });
}
