//! Stripping, rebinding and signing.

use std::ffi::c_char;

use dxil::edit::{Edit, Edited, Strip};

use crate::boundary::{DxilStatus, answer, items, known_flags, required, text};
use crate::memory::Storage;
use crate::shader::DxilShader;

/// Debug information and embedded sources.
pub const DXIL_STRIP_DEBUG: u32 = 1;
/// The module that holds names and layouts.
pub const DXIL_STRIP_REFLECTION: u32 = 2;
/// The embedded root signature.
pub const DXIL_STRIP_ROOT_SIGNATURE: u32 = 4;
/// Private data.
pub const DXIL_STRIP_PRIVATE: u32 = 8;
/// Every name of the user's, but for what linking needs.
pub const DXIL_STRIP_NAMES: u32 = 16;

const STRIPS: [(u32, Strip); 5] = [
    (DXIL_STRIP_DEBUG, Strip::Debug),
    (DXIL_STRIP_REFLECTION, Strip::Reflection),
    (DXIL_STRIP_ROOT_SIGNATURE, Strip::RootSignature),
    (DXIL_STRIP_PRIVATE, Strip::Private),
    (DXIL_STRIP_NAMES, Strip::Names),
];

/// A new container. Its digest is valid if the old one's was.
#[repr(C)]
pub struct DxilEdited {
    /// Its bytes.
    pub bytes: *const u8,
    /// How many.
    pub size: usize,
    /// What the edit left undone or has broken, such as a root signature that no longer fits.
    pub warnings: *const *const c_char,
    /// How many.
    pub warning_count: usize,
}

/// Removes what `flags` names: some of DXIL_STRIP_*.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_strip(
    shader: *const DxilShader,
    flags: u32,
    out: *mut *const DxilEdited,
) -> DxilStatus {
    // SAFETY: the header's contract.
    unsafe {
        answer(out, |storage| {
            known_flags(flags, STRIPS.iter().map(|(flag, _)| flag).sum())?;
            let chosen = STRIPS.into_iter().filter(|(flag, _)| flags & flag != 0);
            let edit = chosen.fold(Edit::new(), |edit, (_, strip)| edit.strip(strip));
            Ok(edited(required(shader, "shader")?.0.edit(&edit)?, storage))
        })
    }
}

/// Moves resources, all at once. Each of the `count` moves is like "decalMap=t7,space2", or like
/// "t3=t7" where names are stripped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_rebind(
    shader: *const DxilShader,
    moves: *const *const c_char,
    count: usize,
    out: *mut *const DxilEdited,
) -> DxilStatus {
    // SAFETY: the header's contract.
    unsafe {
        answer(out, |storage| {
            let mut edit = Edit::new();
            for &one in items(moves, count, "moves")? {
                edit = edit.rebind(text(one, "moves[i]")?.parse()?);
            }
            Ok(edited(required(shader, "shader")?.0.edit(&edit)?, storage))
        })
    }
}

/// Gives the container a valid digest. It fails for a shader that `dxv` would refuse.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_sign(
    shader: *const DxilShader,
    out: *mut *const DxilEdited,
) -> DxilStatus {
    // SAFETY: the header's contract.
    unsafe {
        answer(out, |it| {
            Ok(edited(required(shader, "shader")?.0.sign()?, it))
        })
    }
}

fn edited(from: Edited, storage: &mut Storage) -> DxilEdited {
    DxilEdited {
        warnings: storage.texts(&from.warnings),
        warning_count: from.warnings.len(),
        size: from.bytes.len(),
        bytes: storage.keep(from.bytes),
    }
}
