//! The signatures in an entry point's metadata.

use super::codec::*;
use crate::semantics::SignatureKind;
use dxil_base::Result;
use dxil_bitcode::ir::Text;
use dxil_container::{ComponentType, InterpolationMode, SemanticKind};

record! {
    /// What a stage takes and gives.
    pub struct Signatures {
        /// The inputs.
        inputs: Vec<SignatureElement> as or_null,
        /// The outputs; of a mesh shader, those of each vertex.
        outputs: Vec<SignatureElement> as or_null,
        /// A hull shader's or domain shader's patch constants, or a mesh shader's primitive outputs.
        patch_constants: Vec<SignatureElement> as or_null,
    }

    /// One input or output.
    pub struct SignatureElement {
        /// The element's number, by which `loadInput` and `storeOutput` name it.
        id: u32,
        /// The semantic, without an index.
        name: Text,
        /// The type of each component.
        component_type: ComponentType as byte,
        /// The system value.
        kind: SemanticKind as byte,
        /// The semantic index of each row.
        indices: Vec<u32>,
        /// The interpolation.
        interpolation: InterpolationMode as byte,
        /// The number of rows.
        rows: u32,
        /// The number of columns.
        columns: u8,
        /// The first register, or -1 if the element is not packed.
        start_row: i32,
        /// The first component, or -1 if the element is not packed.
        start_column: i8,
        /// What later versions added.
        properties: ElementProperties as or_null,
    }
}

tagged! {
    /// The optional properties of a signature element.
    pub struct ElementProperties {
        /// A geometry shader's output stream.
        0 => stream: u32,
        /// The element's variable in a high-level module.
        1 => symbol: Option<dxil_bitcode::ir::MetadataId>,
        /// The columns that are indexed dynamically.
        2 => dynamic_mask: u32,
        /// The columns that are read or written, counted from the element's first.
        3 => usage_mask: u32,
    }
}

impl Signatures {
    /// The elements of one signature.
    pub fn of(&self, signature: SignatureKind) -> &[SignatureElement] {
        match signature {
            SignatureKind::Input => &self.inputs,
            SignatureKind::Output => &self.outputs,
            SignatureKind::PatchConstant => &self.patch_constants,
        }
    }

    /// The elements of all three.
    pub fn iter(&self) -> impl Iterator<Item = &SignatureElement> {
        SignatureKind::ALL.into_iter().flat_map(|it| self.of(it))
    }
}

impl SignatureElement {
    /// The semantic index of each row, given the element's
    /// [effective kind](crate::semantics::SignaturePoint::effective_kind). A system value need not
    /// state its only one.
    pub fn row_indices(&self, kind: SemanticKind) -> &[u32] {
        if self.indices.is_empty() && kind != SemanticKind::ARBITRARY {
            &[0]
        } else {
            &self.indices
        }
    }

    /// Whether the element has a place in the registers.
    pub fn is_allocated(&self) -> bool {
        self.start_row != -1 && self.start_column != -1
    }

    /// The first component, which is `x` for an element that is not packed.
    pub(crate) fn first_column(&self) -> u32 {
        if self.is_allocated() {
            self.start_column as u32
        } else {
            0
        }
    }

    /// The components that it takes of each register, `x` being bit 0.
    pub(crate) fn mask(&self) -> u32 {
        let columns = !u32::MAX.unbounded_shl(self.columns.into());
        columns.unbounded_shl(self.first_column()) & 0xf
    }

    /// The semantic index of the first row.
    pub fn first_index(&self) -> u32 {
        self.indices.first().copied().unwrap_or(0)
    }
}
