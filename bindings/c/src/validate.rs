//! Validation.

use std::ffi::c_char;

use dxil::validate::{Finding, Options, RuleSet, Severity};

use crate::boundary::{DxilStatus, answer, known_flags, required};
use crate::memory::Storage;
use crate::shader::DxilShader;

/// Check only DXC's rules, for the verdict that `dxv` gives.
pub const DXIL_VALIDATE_AS_DXV: u32 = 1;
/// Count a shader that is not signed as invalid.
pub const DXIL_VALIDATE_REQUIRE_SIGNED: u32 = 2;

/// All that is wrong with a shader.
#[repr(C)]
pub struct DxilValidation {
    /// Whether no finding is an error.
    pub is_valid: bool,
    /// The errors and warnings.
    pub findings: *const *const DxilFinding,
    /// How many.
    pub finding_count: usize,
    /// How many more there are, of rules that were broken too often to list.
    pub omitted_count: usize,
    /// What else is worth knowing, such as what was not checked.
    pub notes: *const *const c_char,
    /// How many.
    pub note_count: usize,
}

/// One place where a rule is broken.
#[repr(C)]
pub struct DxilFinding {
    /// The rule's name, such as "SM.RESOURCERANGEOVERLAP".
    pub rule: *const c_char,
    /// What was found, and what was expected.
    pub message: *const c_char,
    /// The function that it is in, or null.
    pub function: *const c_char,
    /// The instruction, or null.
    pub instruction: *const c_char,
    /// The source file, or null.
    pub file: *const c_char,
    /// The line in that file, or 0.
    pub line: u32,
    /// Whether it makes the shader invalid.
    pub is_error: bool,
}

/// Validates a shader. An invalid one is no failure of this call: see `is_valid`. `flags` is 0, or
/// some of DXIL_VALIDATE_*.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_validate(
    shader: *const DxilShader,
    flags: u32,
    out: *mut *const DxilValidation,
) -> DxilStatus {
    let mut options = Options::default();
    options.require_signed = flags & DXIL_VALIDATE_REQUIRE_SIGNED != 0;
    if flags & DXIL_VALIDATE_AS_DXV != 0 {
        options.rules = RuleSet::Dxv;
    }
    // SAFETY: the header's contract.
    unsafe {
        answer(out, |storage| {
            known_flags(flags, DXIL_VALIDATE_AS_DXV | DXIL_VALIDATE_REQUIRE_SIGNED)?;
            let report = required(shader, "shader")?.0.validate_with(&options);
            Ok(DxilValidation {
                is_valid: report.is_valid(),
                findings: storage.list(&report.findings, finding),
                finding_count: report.findings.len(),
                omitted_count: report.omitted.iter().map(|(_, count)| count).sum(),
                notes: storage.texts(&report.notes),
                note_count: report.notes.len(),
            })
        })
    }
}

fn finding(from: &Finding, storage: &mut Storage) -> DxilFinding {
    let source = from.location.source.as_ref();
    DxilFinding {
        rule: storage.text(from.rule.name()),
        message: storage.text(&from.message),
        function: storage.optional_text(from.location.function.as_ref()),
        instruction: storage.optional_text(from.location.instruction.as_ref()),
        file: storage.optional_text(source.map(|source| &source.file)),
        line: source.map_or(0, |source| source.line),
        is_error: from.severity == Severity::Error,
    }
}
