//! Reading and writing the sections of RDAT.

use binrw::{BinRead, BinWrite};
use dxil_base::{Context, Result, bail, error};
use rustc_hash::FxHashSet;

use super::{
    Function, Resource, Row, RuntimeData, Subobject, Table, Visitor, each_table,
    field::{Sink, Source, Spare},
};
use crate::bytes::{Reader, append, narrow, words};

const FIRST_VERSION: u32 = 0x10;
const STRINGS: u32 = 1;
const WORDS: u32 = 2;
const BYTES: u32 = 5;

/// Tables that preview compilers have numbered otherwise. One that does not decode stays bytes.
const EXPERIMENTAL: std::ops::RangeInclusive<u32> = 13..=21;

/// The sections that DXC writes before the other tables.
const FIRST_SECTIONS: [u32; 6] = [
    STRINGS,
    Resource::SECTION,
    Function::SECTION,
    WORDS,
    BYTES,
    Subobject::SECTION,
];

#[derive(BinRead, BinWrite)]
struct Header {
    version: u32,
    section_count: u32,
}

#[derive(BinRead, BinWrite)]
struct SectionHeader {
    kind: u32,
    size: u32,
}

#[derive(BinRead, BinWrite)]
struct TableHeader {
    count: u32,
    stride: u32,
}

/// The order of the sections, and the bytes around them that have no structure for us.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Layout<'a> {
    version: u32,
    sections: Vec<Section<'a>>,
    /// The sections that were decoded as tables, which are written even when they are empty.
    tables: Vec<u32>,
    slack: &'a [u8],
}

impl Default for Layout<'_> {
    fn default() -> Self {
        Self {
            version: FIRST_VERSION,
            sections: Vec::new(),
            tables: Vec::new(),
            slack: &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Section<'a> {
    kind: u32,
    /// Bytes before the section's header.
    gap: &'a [u8],
    /// Bytes after what we decode: all of a section that we do not know.
    rest: &'a [u8],
}

impl<'a> RuntimeData<'a> {
    /// Decodes the payload.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let Header {
            version,
            section_count,
        } = reader.read("runtime data header")?;
        if version < FIRST_VERSION {
            return Err(
                error!("version {version:#x} is older than the first, {FIRST_VERSION:#x}")
                    .at_byte(0),
            );
        }
        let mut data = Self::default();
        let mut starts = Vec::new();
        for (number, offset) in
            words(reader.table(section_count as usize, 4, "section offsets")?).enumerate()
        {
            let section = read_section(&mut reader, offset as usize)
                .within(|| format!("section {number}"))?;
            starts.push(reader.position() - section.rest.len());
            data.layout.sections.push(section);
        }
        data.layout.version = version;
        data.layout.slack = reader.rest();

        // Tables refer to the pools, wherever those stand.
        let mut seen = FxHashSet::default();
        for (section, &start) in data.layout.sections.iter_mut().zip(&starts) {
            if !seen.insert(section.kind) {
                return Err(error!("a second section of kind {}", section.kind).at_byte(start));
            }
            match section.kind {
                STRINGS if section.rest.last().is_some_and(|&last| last != 0) => {
                    return Err(error!("the strings do not end in a zero").at_byte(start));
                }
                STRINGS => data.pools.strings = std::mem::take(&mut section.rest).into(),
                BYTES => data.pools.bytes = std::mem::take(&mut section.rest).into(),
                WORDS => {
                    data.pools.words = words(section.rest).collect();
                    section.rest = section.rest.as_chunks::<4>().1;
                }
                _ => {}
            }
        }
        let mut tables = ReadTables {
            data: &mut data,
            starts,
            outcome: Ok(()),
        };
        each_table(&mut tables);
        tables.outcome.map(|()| data)
    }

    /// Encodes the payload. Sections keep their order, and a table that was empty goes last.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut tables = WriteTables {
            data: self,
            contents: Vec::new(),
        };
        each_table(&mut tables);
        let mut contents = tables.contents.into_iter().collect::<Result<Vec<_>>>()?;
        let mut word_bytes = Vec::new();
        append(&mut word_bytes, &self.pools.words);
        contents.extend([
            (STRINGS, self.pools.strings.to_vec()),
            (WORDS, word_bytes),
            (BYTES, self.pools.bytes.to_vec()),
        ]);
        contents.sort_by_key(|(kind, _)| {
            FIRST_SECTIONS
                .iter()
                .position(|first| first == kind)
                .unwrap_or(usize::MAX)
        });

        let mut sections = self.layout.sections.clone();
        let added = contents
            .iter()
            .filter(|(kind, content)| !content.is_empty() && !self.has_section(*kind));
        sections.extend(added.map(|&(kind, _)| Section {
            kind,
            gap: &[],
            rest: &[],
        }));

        let start = size_of::<Header>() + 4 * sections.len();
        let (mut offsets, mut body) = (Vec::<u32>::new(), Vec::new());
        for Section { kind, gap, rest } in sections {
            let content = contents
                .iter()
                .find(|content| content.0 == kind)
                .map_or(&[][..], |content| &content.1);
            body.extend_from_slice(gap);
            offsets.push(narrow(start + body.len(), "the offset of a section")?);
            let size = narrow(content.len() + rest.len(), "the size of a section")?;
            append(&mut body, &SectionHeader { kind, size });
            body.extend_from_slice(content);
            body.extend_from_slice(rest);
        }
        let mut out = Vec::with_capacity(start + body.len());
        append(
            &mut out,
            &Header {
                version: self.layout.version,
                section_count: offsets.len() as u32,
            },
        );
        append(&mut out, &offsets);
        out.append(&mut body);
        out.extend_from_slice(self.layout.slack);
        Ok(out)
    }

    fn has_section(&self, kind: u32) -> bool {
        self.layout
            .sections
            .iter()
            .any(|section| section.kind == kind)
    }
}

fn read_section<'a>(reader: &mut Reader<'a>, offset: usize) -> Result<Section<'a>> {
    let end = reader.position();
    let gap_size = offset.checked_sub(end).ok_or_else(|| {
        error!("starts at {offset}, inside what comes before it, which ends at {end}").at_byte(end)
    })?;
    let gap = reader.take(gap_size, "the way to its offset")?;
    let SectionHeader { kind, size } = reader.read("section header")?;
    let rest = reader.take(size as usize, "content")?;
    Ok(Section { kind, gap, rest })
}

struct ReadTables<'d, 'a> {
    data: &'d mut RuntimeData<'a>,
    /// Where each section's content starts.
    starts: Vec<usize>,
    outcome: Result<()>,
}

impl Visitor for ReadTables<'_, '_> {
    fn visit<T: Row>(&mut self) {
        let sections = &self.data.layout.sections;
        let Some(number) = sections
            .iter()
            .position(|section| section.kind == T::SECTION)
        else {
            return;
        };
        let mut reader = Reader::new(sections[number].rest);
        match read_table(&mut reader, self.data) {
            Ok(table) => *T::table_mut(self.data) = table,
            Err(_) if EXPERIMENTAL.contains(&T::SECTION) => return,
            Err(fault) if self.outcome.is_ok() => {
                self.outcome = Err(fault.within(T::TABLE_NAME).shifted(self.starts[number]))
            }
            Err(_) => {}
        }
        self.data.layout.sections[number].rest = reader.rest();
        self.data.layout.tables.push(T::SECTION);
    }
}

fn read_table<T: Row>(reader: &mut Reader, data: &RuntimeData) -> Result<Table<T>> {
    let TableHeader { count, stride } = reader.read("table header")?;
    let (count, stride) = (count as usize, stride as usize);
    if count > 0 && (stride < T::FIRST_SIZE || stride % 4 != 0) {
        let least = T::FIRST_SIZE;
        let fault = error!(
            "the stride is {stride}, but records are whole words and at least {least} bytes"
        );
        return Err(fault.at_byte(4));
    }
    let table = reader.table(count, stride, "records")?;
    let mut source = Source {
        table,
        position: 0,
        end: 0,
        selector: 0,
        pools: &data.pools,
        spare: Spare::new(),
    };
    let mut rows = Vec::with_capacity(count);
    for number in 0..count {
        source.end += stride;
        let row = T::read(&mut source).map_err(|fault| fault.shifted(size_of::<TableHeader>()));
        rows.push(row.within(|| format!("record {number}"))?);
        source.skip_to(source.end);
    }
    Ok(Table {
        rows,
        stride,
        spare: source.spare,
    })
}

struct WriteTables<'d> {
    data: &'d RuntimeData<'d>,
    contents: Vec<Result<(u32, Vec<u8>)>>,
}

impl Visitor for WriteTables<'_> {
    fn visit<T: Row>(&mut self) {
        let table = T::table(self.data);
        if !table.rows.is_empty() || self.data.layout.tables.contains(&T::SECTION) {
            self.contents
                .push(write_table(table).map(|content| (T::SECTION, content)));
        }
    }
}

fn write_table<T: Row>(table: &Table<T>) -> Result<Vec<u8>> {
    if !table.rows.is_empty() && table.stride < T::FIRST_SIZE {
        bail!(
            "the stride of {} is {}, less than a record",
            T::TABLE_NAME,
            table.stride
        );
    }
    let header = TableHeader {
        count: narrow(table.rows.len(), "the number of records")?,
        stride: narrow(table.stride, "the stride of a table")?,
    };
    let mut sink = Sink {
        table: Vec::new(),
        spare: &table.spare,
    };
    for (number, row) in table.rows.iter().enumerate() {
        row.write(&mut sink);
        sink.skip_to((number + 1) * table.stride);
    }
    let mut out = Vec::new();
    append(&mut out, &header);
    out.append(&mut sink.table);
    Ok(out)
}
