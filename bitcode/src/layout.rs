//! The producer's encoding choices, kept beside the module.

use crate::bitstream::{Abbreviation, Quirk};
use crate::ir::Value;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// How a module was encoded: block order and widths, abbreviations, old or new record forms,
/// over-long numbers, padding, and any record or block that LLVM 3.7 gives no meaning to.
///
/// It holds nothing that the module holds. [`Module::write`](crate::Module::write) follows it
/// wherever it still fits the module, and the default is a plain encoding of any module.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// What stands outside any block: the module block, after any unknown ones.
    pub(crate) top_level: Vec<Step>,
    /// The function blocks, in file order.
    pub(crate) bodies: Vec<BlockLayout>,
    /// Version 0 of the format, in which instructions name operands by absolute id.
    pub(crate) absolute_ids: bool,
    /// How many of the module's types the file listed.
    pub(crate) listed_types: usize,
    pub(crate) respellings: Vec<Respelling>,
    pub(crate) quirks: Vec<Quirk>,
    pub(crate) trailer: Vec<u8>,
    /// The size of the file, as a hint for the writer's buffer.
    pub(crate) size: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockLayout {
    pub(crate) id: u32,
    pub(crate) width: u32,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Record(Form),
    Block(Box<BlockLayout>),
    /// The next of [`Layout::bodies`].
    Body,
    /// Something that is written again as it is, since no part of the module stands for it.
    Verbatim(Box<Verbatim>),
}

#[derive(Clone, Debug)]
pub(crate) enum Verbatim {
    Abbreviation(Abbreviation),
    BlockInfo(BlockLayout),
    UnknownRecord {
        abbreviation: u32,
        code: u32,
        operands: Vec<u64>,
    },
    UnknownBlock {
        id: u32,
        width: u32,
        contents: Vec<u8>,
    },
}

/// How one record was written, without its operands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    pub(crate) code: u32,
    pub(crate) abbreviation: u32,
    /// How many operands it had, and so which optional ones it left out.
    pub(crate) operands: u32,
    /// Whether it left a type to be inferred, as older writers do.
    pub(crate) implicit_type: bool,
    /// What a symbol or attachment record is about, since those come in any order. For
    /// SETTYPE, the type's index, since an expression that follows need not have that type.
    pub(crate) subject: Option<Value>,
    /// An index into [`Layout::respellings`].
    pub(crate) respelling: Option<u32>,
}

/// Operands that were not written the usual way, though they mean the same: a sign-extended
/// character, `true` as 2, a duplicate type's id, or further operands that LLVM ignores.
#[derive(Clone, Debug)]
pub(crate) struct Respelling {
    /// Of the record in its usual spelling, so that an edited record is left alone.
    fingerprint: u64,
    changed: Vec<(usize, u64)>,
    ignored: Vec<u64>,
}

impl Respelling {
    pub(crate) fn new(usual: &[u64], changed: Vec<(usize, u64)>, ignored: &[u64]) -> Self {
        Self {
            fingerprint: FxBuildHasher.hash_one(usual),
            changed,
            ignored: ignored.to_vec(),
        }
    }

    pub(crate) fn apply(&self, operands: &mut Vec<u64>) {
        if FxBuildHasher.hash_one(&operands[..]) == self.fingerprint {
            // An operand that was put right twice ends as it began.
            for &(index, spelling) in self.changed.iter().rev() {
                if let Some(operand) = operands.get_mut(index) {
                    *operand = spelling;
                }
            }
            operands.extend(&self.ignored);
        }
    }
}
