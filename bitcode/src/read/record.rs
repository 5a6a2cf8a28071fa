//! One record's operands, taken in order.

use crate::ir::{Alignment, Value};
use dxil_base::{Error, Result, bail, error};

/// Each method that forgives an unusual spelling notes it, for the layout.
#[derive(Default)]
pub(super) struct Record {
    pub(super) code: u32,
    pub(super) operands: Vec<u64>,
    /// Where its text starts in the module's pool, if the decoder put it there.
    pub(super) text_start: Option<usize>,
    pub(super) taken: usize,
    /// The operands that were put right, as they were.
    pub(super) respelled: Vec<(usize, u64)>,
    pub(super) implicit_type: bool,
    pub(super) subject: Option<Value>,
    /// Whether no part of the module stands for it.
    pub(super) unknown: bool,
}

impl Record {
    #[inline]
    pub(super) fn begin(&mut self, code: u32, text_start: Option<usize>) {
        self.code = code;
        self.text_start = text_start;
        self.taken = 0;
        self.respelled.clear();
    }

    #[inline]
    pub(super) fn left(&self) -> usize {
        self.operands.len() - self.taken
    }

    #[inline]
    pub(super) fn take(&mut self) -> Result<u64> {
        let operand = *self
            .operands
            .get(self.taken)
            .ok_or_else(|| self.too_short())?;
        self.taken += 1;
        Ok(operand)
    }

    #[cold]
    fn too_short(&self) -> Error {
        error!(
            "it ends after {} operands, and needs more",
            self.operands.len()
        )
    }

    /// Says what the operand just taken would usually be.
    #[inline]
    pub(super) fn usually(&mut self, usual: u64) {
        let index = self.taken - 1;
        if self.operands[index] != usual {
            self.respell(index, usual);
        }
    }

    #[cold]
    fn respell(&mut self, index: usize, usual: u64) {
        let spelling = std::mem::replace(&mut self.operands[index], usual);
        self.respelled.push((index, spelling));
    }

    /// An operand of which LLVM reads only the bits in `mask`.
    #[inline]
    pub(super) fn masked(&mut self, mask: u64) -> Result<u64> {
        let operand = self.take()?;
        if operand & !mask != 0 {
            self.respell(self.taken - 1, operand & mask);
        }
        Ok(operand & mask)
    }

    #[inline]
    pub(super) fn word(&mut self) -> Result<u32> {
        Ok(self.masked(u32::MAX.into())? as u32)
    }

    #[inline]
    pub(super) fn byte(&mut self) -> Result<u8> {
        Ok(self.masked(0xFF)? as u8)
    }

    /// An operator or a cast, of which LLVM reads a whole word.
    #[inline]
    pub(super) fn opcode(&mut self) -> Result<u8> {
        let number = self.word()?;
        u8::try_from(number).map_err(|_| error!("no operator or cast has the number {number}"))
    }

    #[inline]
    pub(super) fn flag(&mut self) -> Result<bool> {
        let flag = self.take()? != 0;
        self.usually(flag.into());
        Ok(flag)
    }

    /// A trailing operand, which is zero if it is left out.
    #[inline]
    pub(super) fn optional<T: Default>(
        &mut self,
        take: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.left() == 0 {
            Ok(T::default())
        } else {
            take(self)
        }
    }

    /// An index + 1 into a table of `len` items, with 0 for none.
    #[inline]
    pub(super) fn index(&mut self, len: usize, what: &str) -> Result<Option<usize>> {
        match self.take()? {
            0 => Ok(None),
            number if number <= len as u64 => Ok(Some(number as usize - 1)),
            number => bail!("it names {what} {number}, but there are {len}"),
        }
    }

    #[inline]
    pub(super) fn alignment(&mut self) -> Result<Alignment> {
        alignment(self.take()?)
    }

    /// Takes `count` operands as they are.
    #[inline]
    pub(super) fn several(&mut self, count: usize) -> Result<&[u64]> {
        if count > self.left() {
            return Err(self.too_short());
        }
        self.taken += count;
        Ok(&self.operands[self.taken - count..self.taken])
    }

    /// Takes `count` operands as [`Self::masked`] does.
    #[inline(always)]
    pub(super) fn several_masked(&mut self, count: usize, mask: u64) -> Result<&[u64]> {
        if self.several(count)?.iter().fold(0, |all, it| all | it) > mask {
            self.mask_taken(count, mask)?;
        }
        Ok(&self.operands[self.taken - count..self.taken])
    }

    /// Takes the last `count` operands again, masked.
    #[cold]
    pub(super) fn mask_taken(&mut self, count: usize, mask: u64) -> Result<()> {
        self.taken -= count;
        (0..count).try_for_each(|_| self.masked(mask).map(drop))
    }

    /// Refuses further operands, where LLVM does.
    #[inline]
    pub(super) fn finish(&self) -> Result<()> {
        match self.left() {
            0 => Ok(()),
            _ => bail!(
                "it has {} operands, where {} are expected",
                self.operands.len(),
                self.taken
            ),
        }
    }
}

#[inline]
pub(super) fn alignment(exponent: u64) -> Result<Alignment> {
    match exponent {
        0..=30 => Ok(Alignment(exponent as u8)),
        _ => bail!("an alignment of 2^{} is too large", exponent - 1),
    }
}
