//! SRCI: the arguments and source files, in three sections.

use binrw::{BinRead, BinWrite};
use dxil_base::{Context, Result, bail, error, limits};

use super::{compression::Storage, pad};
use crate::bytes::{Reader, append, narrow};

/// The SRCI part.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceInfo<'a> {
    /// The main file, and then what it includes.
    pub files: Vec<SourceFile>,
    /// The command line.
    pub arguments: Vec<Argument<'a>>,
    flags: u16,
    sections: Vec<Section<'a>>,
    tail: &'a [u8],
}

/// A source file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// The path as the compiler saw it, which is not safe to write to.
    pub name: Vec<u8>,
    /// The text.
    pub contents: Vec<u8>,
}

impl SourceFile {
    /// A file.
    pub fn new(name: impl Into<Vec<u8>>, contents: impl Into<Vec<u8>>) -> Self {
        let (name, contents) = (name.into(), contents.into());
        Self { name, contents }
    }
}

/// One argument of the compiler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument<'a> {
    /// The option without its dash; empty for the input file.
    pub name: &'a [u8],
    /// Its value; empty if it takes none.
    pub value: &'a [u8],
}

impl<'a> Argument<'a> {
    /// An argument.
    pub fn new(name: &'a [u8], value: &'a [u8]) -> Self {
        Self { name, value }
    }
}

/// What a section holds besides the files and arguments.
#[derive(Clone, Debug)]
struct Section<'a> {
    flags: u16,
    body: Body<'a>,
}

#[derive(Clone, Debug)]
enum Body<'a> {
    Contents {
        /// DXC leaves this size at zero.
        states_its_size: bool,
        flags: u16,
        storage: Storage<'a>,
    },
    Names {
        flags: u32,
    },
    Arguments {
        flags: u32,
    },
    Unknown {
        kind: u16,
        bytes: &'a [u8],
    },
}

const CONTENTS: u16 = 0;
const NAMES: u16 = 1;
const ARGUMENTS: u16 = 2;

/// The header of the part, where the last field counts sections, and of a section, where it is the
/// kind. The size includes the header.
#[derive(BinRead, BinWrite)]
struct Header {
    size: u32,
    flags: u16,
    kind_or_count: u16,
}

#[derive(BinRead, BinWrite)]
struct ContentsHeader {
    size: u32,
    flags: u16,
    compression: u16,
    stored_size: u32,
    entries_size: u32,
    count: u32,
}

const HEADER_SIZE: usize = size_of::<Header>();

impl Default for SourceInfo<'_> {
    /// No files and no arguments, to be written as DXC would.
    fn default() -> Self {
        let contents = Body::Contents {
            states_its_size: false,
            flags: 0,
            storage: Storage::default(),
        };
        let bodies = [
            Body::Names { flags: 0 },
            contents,
            Body::Arguments { flags: 0 },
        ];
        Self {
            files: Vec::new(),
            arguments: Vec::new(),
            flags: 0,
            sections: bodies.map(|body| Section { flags: 0, body }).into(),
            tail: &[],
        }
    }
}

impl<'a> SourceInfo<'a> {
    /// Decodes a payload, and decompresses the sources.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let (header, mut sections) = framed(&mut Reader::new(bytes), bytes, "source information")?;
        let mut info = Self {
            flags: header.flags,
            sections: Vec::new(),
            tail: &bytes[header.size as usize..],
            ..Self::default()
        };
        let mut seen = [false; 3];
        for index in 0..header.kind_or_count {
            let start = sections.position();
            let (header, reader) = framed(&mut sections, bytes, "section")?;
            let kind = header.kind_or_count;
            let body = match seen
                .get_mut(kind as usize)
                .map(|it| std::mem::replace(it, true))
            {
                Some(true) => Err(error!("a section of kind {kind} came before")),
                _ => info.read_body(kind, reader),
            };
            let body = body.map_err(|fault| fault.at_byte(start));
            info.sections.push(Section {
                flags: header.flags,
                body: body.within(|| format!("section {index}"))?,
            });
        }
        Ok(info)
    }

    fn read_body(&mut self, kind: u16, mut reader: Reader<'a>) -> Result<Body<'a>> {
        Ok(match kind {
            CONTENTS => {
                let header: ContentsHeader = reader.read("source contents")?;
                let stored = reader.take(header.stored_size as usize, "source contents")?;
                let (storage, entries) =
                    Storage::open(header.compression, stored, header.entries_size)?;
                let contents = read_entries::<3>(&mut Reader::new(&entries), header.count);
                // An offset into decompressed bytes means nothing in the file.
                let contents = contents.map_err(|fault| error!("{fault}").within("contents"))?;
                self.fill(contents, |file| &mut file.contents)?;
                Body::Contents {
                    states_its_size: header.size != 0,
                    flags: header.flags,
                    storage,
                }
            }
            NAMES => {
                let [flags, count] = reader.read::<[u32; 2]>("source names")?;
                // Their size, which DXC cuts to 16 bits.
                reader.read::<u16>("source names")?;
                let names = read_entries::<4>(&mut reader, count).within(|| "names")?;
                self.fill(names, |file| &mut file.name)?;
                Body::Names { flags }
            }
            ARGUMENTS => {
                let [flags, size, _count] = reader.read::<[u32; 3]>("arguments")?;
                let list = reader.take(size as usize, "arguments")?;
                let mut strings = (list.split_inclusive(|&byte| byte == 0))
                    .map(|string| string.strip_suffix(&[0]).unwrap_or(string));
                while let Some(name) = strings.next() {
                    let value = strings.next().unwrap_or_default();
                    self.arguments.push(Argument { name, value });
                }
                Body::Arguments { flags }
            }
            _ => Body::Unknown {
                kind,
                bytes: reader.rest(),
            },
        })
    }

    fn fill(&mut self, texts: Vec<&[u8]>, of: fn(&mut SourceFile) -> &mut Vec<u8>) -> Result<()> {
        let (before, now) = (self.files.len(), texts.len());
        if before != 0 && before != now {
            bail!("it lists {now} files, and an earlier section {before}");
        }
        self.files.resize_with(now, SourceFile::default);
        for (file, text) in self.files.iter_mut().zip(texts) {
            *of(file) = text.to_vec();
        }
        Ok(())
    }

    /// Encodes the payload. The sources are compressed anew only if they have changed.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut sections = Vec::new();
        for section in &self.sections {
            let (kind, body) = self.write_body(&section.body)?;
            frame(&mut sections, section.flags, kind, &body)?;
        }
        let mut out = Vec::new();
        let count = narrow(self.sections.len(), "the number of sections")?;
        frame(&mut out, self.flags, count, &sections)?;
        out.extend(self.tail);
        Ok(out)
    }

    fn write_body(&self, body: &Body<'a>) -> Result<(u16, Vec<u8>)> {
        let count: u32 = narrow(self.files.len(), "the number of source files")?;
        let (mut out, mut entries) = (Vec::new(), Vec::new());
        let kind = match *body {
            Body::Contents {
                states_its_size,
                flags,
                storage,
            } => {
                for file in &self.files {
                    write_entry(&mut entries, &[&file.contents])?;
                }
                let (compression, stored) = storage.store(&entries);
                let size = (size_of::<ContentsHeader>() + stored.len()).next_multiple_of(4);
                let word = |size| narrow(size, "the size of the sources");
                let header = ContentsHeader {
                    size: if states_its_size { word(size)? } else { 0 },
                    flags,
                    compression,
                    stored_size: word(stored.len())?,
                    entries_size: word(entries.len())?,
                    count,
                };
                append(&mut out, &header);
                out.extend(&*stored);
                CONTENTS
            }
            Body::Names { flags } => {
                for file in &self.files {
                    write_entry(&mut entries, &[&file.name, &file.contents])?;
                }
                append(&mut out, &(flags, count, entries.len() as u16));
                out.extend(entries);
                NAMES
            }
            Body::Arguments { flags } => {
                for argument in &self.arguments {
                    entries.extend([argument.name, &[0], argument.value, &[0]].concat());
                }
                let size: u32 = narrow(entries.len(), "the size of the arguments")?;
                append(&mut out, &[flags, size, self.arguments.len() as u32]);
                out.extend(entries);
                ARGUMENTS
            }
            Body::Unknown { kind, bytes } => return Ok((kind, bytes.to_vec())),
        };
        pad(&mut out, 0);
        Ok((kind, out))
    }
}

/// Reads a header, skips what it covers, and gives a reader that is confined to that.
fn framed<'a>(
    reader: &mut Reader<'a>,
    bytes: &'a [u8],
    what: &str,
) -> Result<(Header, Reader<'a>)> {
    let start = reader.position();
    let header: Header = reader.read(what)?;
    let Some(size) = (header.size as usize).checked_sub(HEADER_SIZE) else {
        let fault = error!("a size of {} is less than its header", header.size);
        return Err(fault.within(what).at_byte(start));
    };
    reader.take(size, what)?;
    let body = Reader::at(&bytes[..reader.position()], start + HEADER_SIZE);
    Ok((header, body))
}

fn frame(out: &mut Vec<u8>, flags: u16, kind_or_count: u16, body: &[u8]) -> Result<()> {
    let header = Header {
        size: narrow(HEADER_SIZE + body.len(), "the size of SRCI")?,
        flags,
        kind_or_count,
    };
    append(out, &header);
    out.extend(body);
    Ok(())
}

/// Reads entries of `WORDS` words and a text. The words are the entry's size, reserved flags, the
/// size of the text with its terminator and, for a name, that of the contents.
fn read_entries<'a, const WORDS: usize>(
    reader: &mut Reader<'a>,
    count: u32,
) -> Result<Vec<&'a [u8]>> {
    limits::SOURCE_FILES.check(count as usize)?;
    let mut texts = Vec::new();
    for index in 0..count {
        let start = reader.position();
        let words: [u32; WORDS] = reader.read("entry")?;
        let body = reader.take((words[0] as usize).saturating_sub(4 * WORDS), "entry")?;
        match body.get(..words[2] as usize) {
            Some([text @ .., 0] | text @ []) => texts.push(text),
            _ => {
                let fault = error!(
                    "entry {index} holds no terminated text of {} bytes",
                    words[2]
                );
                return Err(fault.at_byte(start));
            }
        }
    }
    Ok(texts)
}

/// Writes the size of each text, and the first text.
fn write_entry(out: &mut Vec<u8>, texts: &[&[u8]]) -> Result<()> {
    let start = out.len();
    let size = (4 * (2 + texts.len()) + texts[0].len() + 1).next_multiple_of(4);
    for word in [size, 0]
        .into_iter()
        .chain(texts.iter().map(|it| it.len() + 1))
    {
        append(out, &narrow::<u32>(word, "the size of a source file")?);
    }
    out.extend(texts[0]);
    out.push(0);
    pad(out, start);
    Ok(())
}
