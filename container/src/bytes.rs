//! Checked reading and plain writing of little-endian data.

use binrw::{BinRead, BinWrite, io::Cursor};
use dxil_base::{Error, Result, error};

/// A position in a slice. Its errors say what was being read, and where in the slice.
#[derive(Clone)]
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self::at(bytes, 0)
    }

    /// A position beyond the end is allowed: reading from it fails.
    pub(crate) fn at(bytes: &'a [u8], position: usize) -> Self {
        Self { bytes, position }
    }

    pub(crate) fn position(&self) -> usize {
        self.position
    }

    /// The bytes not yet read.
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    pub(crate) fn take(&mut self, size: usize, what: &str) -> Result<&'a [u8]> {
        let taken = self
            .bytes
            .get(self.position..)
            .and_then(|rest| rest.get(..size));
        let taken = taken.ok_or_else(|| self.too_short(size, what))?;
        self.position += size;
        Ok(taken)
    }

    /// The bytes of `count` records of `stride` bytes each.
    pub(crate) fn table(&mut self, count: usize, stride: usize, what: &str) -> Result<&'a [u8]> {
        self.take(count.saturating_mul(stride), what)
    }

    /// Reads a fixed record, which must have no padding in memory.
    pub(crate) fn read<T: for<'x> BinRead<Args<'x> = ()>>(&mut self, what: &str) -> Result<T> {
        let start = self.position;
        let bytes = self.take(size_of::<T>(), what)?;
        T::read_le(&mut Cursor::new(bytes))
            .map_err(|fault| error!("{fault}").within(what).at_byte(start))
    }

    /// Reads a record of at most 64 bytes from an earlier version that lacks its last fields,
    /// which become zero.
    pub(crate) fn read_prefix<T: for<'x> BinRead<Args<'x> = ()>>(bytes: &[u8]) -> Result<T> {
        let mut whole = [0; 64];
        let size = bytes.len().min(size_of::<T>());
        whole[..size].copy_from_slice(&bytes[..size]);
        Reader::new(&whole).read("record")
    }

    /// Reads a 32-bit size, count or offset.
    pub(crate) fn size(&mut self, what: &str) -> Result<usize> {
        self.read::<u32>(what).map(|size| size as usize)
    }

    #[cold]
    fn too_short(&self, size: usize, what: &str) -> Error {
        let left = self.rest().len();
        error!("needs {size} bytes, but only {left} are left")
            .within(what)
            .at_byte(self.position.min(self.bytes.len()))
    }
}

/// Appends a fixed record or an integer.
pub(crate) fn append<T: for<'x> BinWrite<Args<'x> = ()>>(out: &mut Vec<u8>, record: &T) {
    let mut cursor = Cursor::new(out);
    cursor.set_position(cursor.get_ref().len() as u64);
    // Writing to a vector cannot fail.
    let _ = record.write_le(&mut cursor);
}

/// A size, count or offset as the narrower integer that the format stores.
pub(crate) fn narrow<T: TryFrom<usize>>(value: usize, what: &str) -> Result<T> {
    T::try_from(value).map_err(|_| {
        error!(
            "{what} is {value}, which does not fit {} bits",
            8 * size_of::<T>()
        )
    })
}

/// The 32-bit words of a slice.
pub(crate) fn words(bytes: &[u8]) -> impl ExactSizeIterator<Item = u32> + Clone {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
}
