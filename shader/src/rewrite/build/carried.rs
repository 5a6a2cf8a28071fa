//! The parts that no module tells, which come from the original container.

use dxil_base::Result;
use dxil_container::{DebugName, FourCc, ShaderHash, ShaderKind, Version, input::Input, pdb};

use super::parts::Payload;
use crate::rewrite::reassemble::holds_module;

/// What the new container is, as far as that decides which parts it can have.
pub(super) struct Target {
    pub(super) stage: ShaderKind,
    pub(super) validator: Version,
    pub(super) has_debug_module: bool,
}

/// The original's parts that the new container takes as they are. Each that it loses is a warning.
pub(super) fn parts(original: &Input, target: &Target, warnings: &mut Vec<String>) -> Vec<Payload> {
    let is_library = target.stage == ShaderKind::LIBRARY;
    let mut carried: Vec<Payload> = Vec::new();
    for part in original.parts() {
        let tag = part.tag;
        let lost = match tag {
            FourCc::RTS0 if is_library => Some("a library can have none"),
            FourCc::VERS if !is_library => continue,
            FourCc::ILDB if !target.has_debug_module => Some("the module has no debug information"),
            FourCc::RTS0 | FourCc::VERS => None,
            FourCc::PRIV => {
                if pdb::is_pdb(part.data) {
                    warnings.push(
                        "the private data is a PDB, and still holds the original's code".into(),
                    );
                }
                None
            }
            // A shader that was converted from Shader Model 5 keeps its reflection and statistics.
            FourCc::RDEF | FourCc::STAT if !holds_module(tag, part.data) => {
                warnings.push(format!(
                    "the {tag} part is copied, and still describes the original"
                ));
                None
            }
            _ if tag.description().is_some() => continue,
            _ => Some("the validator knows no such part"),
        };
        match lost {
            Some(why) => warnings.push(format!("the original's {tag} part is left out: {why}")),
            None => carried.push((tag, part.data.to_vec())),
        }
    }
    carried
}

/// The payload of ILDN. A name that the user chose stays, and one that is a hash follows the code.
pub(super) fn debug_name(
    original: Option<&Input>,
    target: &Target,
    hash: &ShaderHash,
) -> Result<Option<Vec<u8>>> {
    let part = original.and_then(|original| original.part(FourCc::ILDN));
    let old = part.and_then(|part| DebugName::parse(part.data).ok());
    match old {
        Some(old) if !old.is_hash() => old.to_bytes().map(Some),
        None if !target.has_debug_module || !target.validator.at_least(1, 1) => Ok(None),
        _ => {
            let text = format!("{:032x}.pdb", u128::from_be_bytes(hash.digest));
            let mut name = DebugName::default();
            name.name = text.as_bytes();
            name.to_bytes().map(Some)
        }
    }
}
