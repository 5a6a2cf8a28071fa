//! Comparing two shaders.

use std::ffi::c_char;

use dxil::diff::{Behaviour, BehaviourVerdict, Change, Options, Verdict};

use crate::boundary::{DxilStatus, answer, known_flags, required};
use crate::memory::Storage;
use crate::shader::DxilShader;

/// Also work out whether the two behave alike.
pub const DXIL_DIFF_BEHAVIOUR: u32 = 1;
/// Count a renamed resource or field as a change to the interface.
pub const DXIL_DIFF_NAMES: u32 = 2;
/// List a change of required features, without making the verdict DXIL_VERDICT_INTERFACE.
pub const DXIL_DIFF_IGNORE_FEATURES: u32 = 4;
/// Likewise for a change of shader model.
pub const DXIL_DIFF_IGNORE_SHADER_MODEL: u32 = 8;

/// How much a difference matters. A greater verdict is worse.
#[repr(C)]
pub enum DxilVerdict {
    /// The same bytes.
    Identical,
    /// Only what cannot change behaviour differs.
    Same,
    /// The code differs, and the application can bind the shader as before.
    Code,
    /// What the application must know of the shader differs.
    Interface,
}

/// Whether two shaders compute the same.
#[repr(C)]
pub enum DxilBehaviour {
    /// DXIL_DIFF_BEHAVIOUR was not given.
    NotAsked,
    /// Proved for every input.
    Equivalent,
    /// Not proved, and no generated input told them apart.
    Agrees,
    /// An input gives other results.
    Differs,
    /// Neither proved nor run.
    Unknown,
}

/// The differences between two shaders.
#[repr(C)]
pub struct DxilDiff {
    /// The worst verdict of any change.
    pub verdict: DxilVerdict,
    /// The answer on behaviour.
    pub behaviour: DxilBehaviour,
    /// That answer as a line, with its reason or the outputs that differ; or null.
    pub behaviour_text: *const c_char,
    /// The changes.
    pub changes: *const *const DxilChange,
    /// How many.
    pub change_count: usize,
    /// What could not be compared.
    pub notes: *const *const c_char,
    /// How many.
    pub note_count: usize,
}

/// One difference.
#[repr(C)]
pub struct DxilChange {
    /// The verdict that it alone would give.
    pub verdict: DxilVerdict,
    /// All of it as a line, such as "normalMap: t2 -> t7".
    pub text: *const c_char,
    /// What changed, such as "normalMap" or "Lighting.gloss".
    pub subject: *const c_char,
    /// Which of its properties, or null.
    pub property: *const c_char,
    /// What was there, or null.
    pub before: *const c_char,
    /// What is there now, or null.
    pub after: *const c_char,
}

/// Compares two shaders. `flags` is 0, or some of DXIL_DIFF_*.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_diff(
    before: *const DxilShader,
    after: *const DxilShader,
    flags: u32,
    out: *mut *const DxilDiff,
) -> DxilStatus {
    let mut options = Options::default();
    options.context = None;
    options.behaviour = flags & DXIL_DIFF_BEHAVIOUR != 0;
    options.names = flags & DXIL_DIFF_NAMES != 0;
    options.ignore_features = flags & DXIL_DIFF_IGNORE_FEATURES != 0;
    options.ignore_shader_model = flags & DXIL_DIFF_IGNORE_SHADER_MODEL != 0;
    // SAFETY: the header's contract.
    unsafe {
        answer(out, |storage| {
            known_flags(flags, 2 * DXIL_DIFF_IGNORE_SHADER_MODEL - 1)?;
            let (before, after) = (required(before, "before")?, required(after, "after")?);
            let diff = before.0.diff(&after.0, &options)?;
            Ok(DxilDiff {
                verdict: verdict(diff.verdict),
                behaviour: behaviour(diff.behaviour.as_ref()),
                behaviour_text: storage.optional_text(diff.behaviour.map(|it| it.to_string())),
                changes: storage.list(&diff.changes, change),
                change_count: diff.changes.len(),
                notes: storage.texts(&diff.notes),
                note_count: diff.notes.len(),
            })
        })
    }
}

fn verdict(from: Verdict) -> DxilVerdict {
    match from {
        Verdict::Identical => DxilVerdict::Identical,
        Verdict::Same => DxilVerdict::Same,
        Verdict::Code => DxilVerdict::Code,
        _ => DxilVerdict::Interface,
    }
}

fn behaviour(from: Option<&Behaviour>) -> DxilBehaviour {
    match from.map(|behaviour| behaviour.verdict) {
        None => DxilBehaviour::NotAsked,
        Some(BehaviourVerdict::Equivalent) => DxilBehaviour::Equivalent,
        Some(BehaviourVerdict::Agrees) => DxilBehaviour::Agrees,
        Some(BehaviourVerdict::Differs) => DxilBehaviour::Differs,
        Some(_) => DxilBehaviour::Unknown,
    }
}

fn change(from: &Change, storage: &mut Storage) -> DxilChange {
    DxilChange {
        verdict: verdict(from.verdict),
        text: storage.text(from.to_string()),
        subject: storage.text(&from.subject),
        property: storage.optional_text(from.property.as_ref()),
        before: storage.optional_text(from.old.as_ref()),
        after: storage.optional_text(from.new.as_ref()),
    }
}
