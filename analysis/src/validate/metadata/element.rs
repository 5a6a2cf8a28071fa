//! A signature element, as the rules on it see it.

use std::{fmt, ops::Deref};

use dxil_base::text::printable;
use dxil_bitcode::ir::Module;
use dxil_container::{InterpolationMode, SemanticKind};
use dxil_shader::metadata::SignatureElement;
use dxil_shader::semantics::{Interpretation, SignatureKind, SignaturePoint, system_value_name};

/// An element with what it means where it stands. It derefs to its record, and prints as in
/// `the input TEXCOORD2`.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    /// Not the stated kind where that means nothing special, or is not allowed.
    pub kind: SemanticKind,
    /// A system value goes by its own name, whatever the record says.
    pub name: &'a [u8],
    pub interpretation: Interpretation,
    pub signature: SignatureKind,
    pub point: SignaturePoint,
    pub record: &'a SignatureElement,
}

impl<'a> Element<'a> {
    pub fn new(
        module: &'a Module,
        record: &'a SignatureElement,
        signature: SignatureKind,
        point: SignaturePoint,
    ) -> Self {
        let kind = point.effective_kind(record.kind);
        Self {
            kind,
            name: system_value_name(kind).map_or(&module[record.name], str::as_bytes),
            interpretation: point.interpretation(kind),
            signature,
            point,
            record,
        }
    }

    pub fn is_allowed(&self) -> bool {
        !matches!(
            self.interpretation,
            Interpretation::NotAvailable | Interpretation::NotInSignature
        )
    }

    /// Whether it should have a place in the registers.
    pub fn is_packed(&self) -> bool {
        self.is_allowed()
            && !matches!(
                self.interpretation,
                Interpretation::NotPacked | Interpretation::Shadow
            )
    }

    pub fn is_clip_or_cull(&self) -> bool {
        self.interpretation == Interpretation::ClipCull
    }

    pub fn is_depth(&self) -> bool {
        (SemanticKind::DEPTH..=SemanticKind::DEPTH_GREATER_EQUAL).contains(&self.kind)
    }

    pub fn is_interpolated(&self) -> bool {
        (InterpolationMode::LINEAR..=InterpolationMode::LINEAR_NOPERSPECTIVE_SAMPLE)
            .contains(&self.interpolation)
    }

    /// The register after its last. That of an element without a place wraps around, as in DXC.
    pub fn end_row(&self) -> u32 {
        self.rows.wrapping_add_signed(self.start_row)
    }
}

impl Deref for Element<'_> {
    type Target = SignatureElement;

    fn deref(&self) -> &SignatureElement {
        self.record
    }
}

impl fmt::Display for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = match self.signature {
            SignatureKind::Input => "input",
            SignatureKind::Output => "output",
            _ if self.point == SignaturePoint::MSP_OUT => "primitive output",
            _ => "patch constant",
        };
        write!(f, "the {role} {}", printable(self.name))?;
        match self.first_index() {
            0 => Ok(()),
            index => write!(f, "{index}"),
        }
    }
}
