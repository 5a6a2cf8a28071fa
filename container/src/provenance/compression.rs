//! Data that may be stored as a zlib stream.

use std::borrow::Cow;

use dxil_base::{Result, bail, error, limits};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};

const PLAIN: u16 = 0;
const ZLIB: u16 = 1;
const LEVEL: u8 = 6;

/// How data was stored. No two compressors agree, so the stream itself is the encoding choice.
#[derive(Clone, Copy, Debug)]
pub(super) enum Storage<'a> {
    Plain,
    Zlib(&'a [u8]),
}

impl Default for Storage<'_> {
    fn default() -> Self {
        Self::Zlib(&[])
    }
}

impl<'a> Storage<'a> {
    /// The data of `size` bytes that `stored` stands for.
    pub(super) fn open(method: u16, stored: &'a [u8], size: u32) -> Result<(Self, Cow<'a, [u8]>)> {
        let size = size as usize;
        let (storage, data) = match method {
            PLAIN => (Self::Plain, Cow::Borrowed(stored)),
            ZLIB => (Self::Zlib(stored), inflate(stored, size)?.into()),
            _ => bail!("compression {method} is neither 0 (none) nor 1 (zlib)"),
        };
        if data.len() != size {
            bail!("the data has {} bytes, not the {size} stated", data.len());
        }
        Ok((storage, data))
    }

    /// The method and the bytes to store: the stream that was read, if it still says `data`.
    pub(super) fn store<'b>(self, data: &'b [u8]) -> (u16, Cow<'b, [u8]>)
    where
        'a: 'b,
    {
        match self {
            Self::Plain => (PLAIN, data.into()),
            Self::Zlib(stream) if inflate(stream, data.len()).is_ok_and(|old| old == data) => {
                (ZLIB, stream.into())
            }
            Self::Zlib(_) => (ZLIB, compress_to_vec_zlib(data, LEVEL).into()),
        }
    }
}

fn inflate(stream: &[u8], size: usize) -> Result<Vec<u8>> {
    limits::DECOMPRESSED_SIZE.check(size)?;
    decompress_to_vec_zlib_with_limit(stream, size)
        .map_err(|fault| error!("the zlib stream does not give {size} bytes: {fault}"))
}
