//! The rules on the container: which parts it has, and that each agrees with the module.

mod fields;
mod psv;
mod rdat;
mod signatures;

use dxil_base::{Result, error};
use dxil_container::{
    Container, FeatureFlags, FeatureInfo, FourCc, Part, ShaderKind, provenance::CompilerVersion,
};
use dxil_shader::semantics::SignatureKind;
use rustc_hash::FxHashSet;

use super::{Context, Place, Rule};

const HASH_SIZE: usize = 20;

pub(super) fn check(cx: &Context, container: &Container) {
    check_layout(cx, container);
    let mut seen = FxHashSet::with_capacity_and_hasher(14, Default::default());
    for part in &container.parts {
        if !seen.insert(part.tag) {
            report!(
                cx,
                Rule::CONTAINER_PART_REPEATED,
                part,
                "there is a second {} part",
                part.tag
            );
        } else if let Err(fault) = check_part(cx, part) {
            cx.fault(Rule::CONTAINER_PART_MATCHES, &fault);
        }
    }
    for tag in required_parts(cx).filter(|tag| !seen.contains(tag)) {
        report!(
            cx,
            Rule::CONTAINER_PART_MISSING,
            Place::File,
            about tag,
            "there is no {tag} part ({})",
            tag.description().unwrap_or_default()
        );
    }
}

/// Checks what would go wrong in the parts that `dxv` makes for bare bitcode.
pub(super) fn check_bare(cx: &Context) {
    if !cx.is_library {
        psv::check_derivable(cx, Place::Module);
    }
}

fn check_layout(cx: &Context, container: &Container) {
    let [major, minor] = container.version;
    if major != 1 {
        report!(
            cx,
            Rule::FILE_READABLE,
            Place::File,
            "the container's version is {major}.{minor}, and must be 1.x"
        );
    }
    if !container.is_contiguous() {
        report!(
            cx,
            Rule::FILE_READABLE,
            Place::File,
            "the parts must follow one another in the order of their table, with no bytes \
             between or after them"
        );
    }
}

fn has_patch_constants(cx: &Context) -> bool {
    matches!(
        cx.stage,
        ShaderKind::HULL | ShaderKind::DOMAIN | ShaderKind::MESH
    )
}

fn required_parts(cx: &Context) -> impl Iterator<Item = FourCc> {
    let tags: &[_] = if cx.is_library {
        &[FourCc::RDAT]
    } else {
        &[FourCc::SFI0, FourCc::ISG1, FourCc::OSG1, FourCc::PSV0]
    };
    let has_elements = cx
        .shaders
        .first()
        .is_some_and(|it| !it.signatures.patch_constants.is_empty());
    tags.iter()
        .copied()
        .chain((has_patch_constants(cx) && has_elements).then_some(FourCc::PSG1))
}

/// Checks one part. An error means that it could not be compared with the module.
fn check_part(cx: &Context, part: &Part) -> Result<()> {
    let (tag, size) = (part.tag, part.data.len());
    let refuse = |why: &str| {
        report!(
            cx,
            Rule::CONTAINER_PART_INVALID,
            part,
            "the {tag} part {why}"
        )
    };
    match tag {
        FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1 | FourCc::PSV0 | FourCc::RTS0
            if cx.is_library =>
        {
            refuse("is not for a library")
        }
        FourCc::RDAT | FourCc::VERS if !cx.is_library => refuse("is only for a library"),
        FourCc::PSG1 if !has_patch_constants(cx) => report!(
            cx,
            Rule::CONTAINER_PART_MATCHES,
            part,
            "the {} stage has no patch constants or primitive outputs",
            cx.stage
        ),
        FourCc::ISG1 => signatures::check(cx, part, SignatureKind::Input)?,
        FourCc::OSG1 => signatures::check(cx, part, SignatureKind::Output)?,
        FourCc::PSG1 => signatures::check(cx, part, SignatureKind::PatchConstant)?,
        FourCc::PSV0 => psv::check(cx, part)?,
        FourCc::RDAT => rdat::check(cx, part)?,
        FourCc::SFI0 => check_features(cx, part)?,
        FourCc::DXIL | FourCc::ILDB => check_program_header(cx, part),
        FourCc::VERS => {
            if let Err(fault) = part.decode(check_compiler_version) {
                cx.fault(Rule::CONTAINER_PART_INVALID, &fault);
            }
        }
        FourCc::HASH if size != HASH_SIZE => {
            refuse(&format!("has {size} bytes, and must have {HASH_SIZE}"))
        }
        FourCc::HASH | FourCc::ILDN | FourCc::PRIV | FourCc::RDEF | FourCc::RTS0 | FourCc::STAT => {
        }
        FourCc::PDBI | FourCc::SRCI => refuse("belongs in a PDB"),
        _ => refuse("is unknown"),
    }
    Ok(())
}

fn check_features(cx: &Context, part: &Part) -> Result<()> {
    let (stated, expected) = (part.decode(FeatureInfo::parse)?, cx.flags.features());
    if stated.flags != expected {
        report!(
            cx,
            Rule::CONTAINER_PART_MATCHES,
            part,
            "the required features are {}, and the module calls for {expected}",
            stated.flags
        );
    }
    if !stated.slack.is_empty() {
        report!(
            cx,
            Rule::CONTAINER_PART_MATCHES,
            part,
            "the part has {} bytes, and must have {}",
            part.data.len(),
            size_of::<FeatureFlags>()
        );
    }
    Ok(())
}

/// A header that cannot be read was reported when its module was wanted.
fn check_program_header(cx: &Context, part: &Part) {
    if let Some(header) = part
        .program()
        .ok()
        .filter(|it| it.shader_model != cx.shader_model)
    {
        report!(
            cx,
            Rule::SM_PROGRAM_VERSION,
            part,
            "the program header states shader model {}, and the module {}",
            header.shader_model,
            cx.shader_model
        );
    }
}

fn check_compiler_version(bytes: &[u8]) -> Result<()> {
    let version = CompilerVersion::parse(bytes)?;
    match version.strings.len() {
        count @ 3.. => Err(error!("there are {count} version strings, and may be 2")),
        _ if !version.has_usual_ending() => Err(error!(
            "the version strings must end in a zero, and then only in zeros up to a whole word"
        )),
        _ => Ok(()),
    }
}
