//! The records that most of a module is made of, read straight from the bits.
//!
//! Each function here takes records for as long as they are of a common kind, well formed and
//! spelled as LLVM spells them. It reports no fault, and leaves the first other record to the plain
//! reader. A module that is read with its layout takes the plain way throughout, and
//! `tests/write.rs` holds the two to the same result.

mod code;
mod declarations;
mod metadata;

use crate::ir::{AttributesId, Module};

/// The attributes of a function or call. LLVM takes an id that it does not know for none.
#[inline(always)]
pub(super) fn attributes(number: u64, module: &Module) -> Option<AttributesId> {
    let index = number.wrapping_sub(1);
    (index < module.attribute_lists.len() as u64).then(|| AttributesId::new(index as usize))
}

/// The item that an operand counts to, from 0.
#[inline(always)]
fn item<T: Copy>(items: &[T], number: u64) -> Option<T> {
    items.get(usize::try_from(number).ok()?).copied()
}
