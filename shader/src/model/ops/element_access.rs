//! What an operation does to a signature element.

use super::{OpCall, Operand};
use crate::semantics::SignatureKind;

/// A load, an evaluation or a store of one component of a signature element.
/// [`Program::element`](crate::Program::element) finds the element.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ElementAccess<'a> {
    /// The signature that holds the element.
    pub signature: SignatureKind,
    /// The element's position in it.
    pub id: Operand<'a>,
    /// The row, counted from the element's first.
    pub row: Operand<'a>,
    /// The column, counted from the element's first.
    pub column: Operand<'a>,
    /// The vertex, control point or primitive. It is `undef` in a stage that has only one.
    pub vertex: Option<Operand<'a>>,
    /// The value, if this is a store.
    pub stored: Option<Operand<'a>>,
}

impl<'a> OpCall<'a> {
    /// The call as an access to a signature element, if it is one.
    #[inline]
    pub fn element_access(&self) -> Option<ElementAccess<'a>> {
        Some(ElementAccess {
            signature: self.operation()?.signature?,
            id: self.element_id()?,
            row: self.row()?,
            column: self.column()?,
            vertex: self.vertex().or_else(|| self.primitive()),
            stored: self.value(),
        })
    }
}
