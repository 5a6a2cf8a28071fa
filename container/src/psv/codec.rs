//! Reading and writing PSV0.

use binrw::{BinRead, BinWrite};
use dxil_base::{Context, Error, Result, bail, error};

use super::{
    BindingFlags, BindingType, Dependency, Element, Psv, Resource, RuntimeInfo,
    runtime_info::References,
};
use crate::{
    InterpolationMode, ResourceKind, SemanticKind,
    bytes::{Reader, append, narrow, words},
    signature::RegisterType,
    strings::{Names, push_string, string_at},
};

pub(super) const RESOURCE_SIZES: [usize; 2] = [16, 24];
pub(super) const ELEMENT_SIZE: usize = size_of::<ElementRecord>();

#[derive(BinRead, BinWrite)]
struct ResourceRecord {
    binding_type: u32,
    space: u32,
    lower_bound: u32,
    upper_bound: u32,
    kind: u32,
    flags: u32,
}

#[derive(BinRead, BinWrite)]
struct ElementRecord {
    name: u32,
    indices: u32,
    /// The [`Bits`] below.
    packed: u64,
}

/// A field of an element's last eight bytes: its name, first bit and width.
#[derive(Clone, Copy)]
struct Bits(&'static str, u32, u32);

const ROWS: Bits = Bits("number of rows", 0, 8);
const START_ROW: Bits = Bits("first row", 8, 8);
const COLUMNS: Bits = Bits("number of columns", 16, 4);
const START_COLUMN: Bits = Bits("first column", 20, 2);
const ALLOCATED: Bits = Bits("allocation", 22, 1);
const KIND: Bits = Bits("system value", 24, 8);
const COMPONENT_TYPE: Bits = Bits("component type", 32, 8);
const INTERPOLATION: Bits = Bits("interpolation mode", 40, 8);
const DYNAMIC_INDEX_MASK: Bits = Bits("dynamic index mask", 48, 4);
const STREAM: Bits = Bits("stream", 52, 2);
const RESERVED_MASK: u64 = 1 << 23 | u64::MAX << 54;

impl Bits {
    fn get(self, packed: u64) -> u8 {
        (packed >> self.1 & ((1 << self.2) - 1)) as u8
    }

    fn place(self, value: u64) -> Result<u64> {
        let Self(name, first, width) = self;
        if value >> width != 0 {
            bail!("an element's {name} is {value}, which does not fit {width} bits");
        }
        Ok(value << first)
    }
}

/// How the producer arranged what the typed values leave open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Layout<'a> {
    tables: Tables<'a>,
    /// The bytes of each resource and each element beyond the fields that we know.
    resource_extensions: Vec<&'a [u8]>,
    element_extensions: Vec<&'a [u8]>,
}

/// The string and index tables, and where each element's name and indices stand in them.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Tables<'a> {
    strings: std::borrow::Cow<'a, [u8]>,
    indices: Vec<u32>,
    places: Vec<Place>,
    entry_name: Option<u32>,
}

impl Default for Tables<'_> {
    /// DXC writes the empty string even where nothing has a name.
    fn default() -> Self {
        Self {
            strings: (&[0; 4]).into(),
            indices: Vec::new(),
            places: Vec::new(),
            entry_name: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    name: u32,
    indices: u32,
    rows: usize,
}

impl Tables<'_> {
    fn indices_at(&self, place: Place) -> Option<&[u32]> {
        self.indices
            .get(place.indices as usize..)?
            .get(..place.rows)
    }

    /// Whether every name and index of `psv` is still where it was found.
    fn hold(&self, psv: &Psv) -> bool {
        let holds = |(element, &place): (&Element, &Place)| {
            string_at(&self.strings, place.name) == Some(element.name)
                && self.indices_at(place) == Some(&element.indices)
        };
        let entry_name = self
            .entry_name
            .and_then(|offset| string_at(&self.strings, offset));
        self.places.len() == psv.elements().count()
            && psv.elements().zip(&self.places).all(holds)
            && entry_name == (psv.info.version() >= 3).then_some(psv.info.entry_name)
    }

    /// Lays the tables out as DXC does: names are not shared, and runs of indices are.
    fn arrange(psv: &Psv) -> Self {
        let (mut strings, mut indices) = (vec![0], Vec::new());
        let place = |element: &Element| {
            let rows = element.indices.len();
            let shared = indices
                .windows(rows.max(1))
                .position(|run| run == element.indices);
            let start = shared.unwrap_or_else(|| {
                indices.extend_from_slice(&element.indices);
                indices.len() - rows
            });
            let name = if element.name.is_empty() {
                0
            } else {
                push_string(&mut strings, element.name)
            };
            Place {
                name,
                indices: start as u32,
                rows,
            }
        };
        let places = psv.elements().map(place).collect();
        let entry_name =
            (psv.info.version() >= 3).then(|| push_string(&mut strings, psv.info.entry_name));
        strings.resize(strings.len().next_multiple_of(4), 0);
        Self {
            strings: strings.into(),
            indices,
            places,
            entry_name,
        }
    }
}

/// Reads the size of a table's records, which is absent when there are none, and then the table.
fn read_records<'a>(
    reader: &mut Reader<'a>,
    count: usize,
    size: &mut usize,
    least: usize,
    what: &str,
) -> Result<std::slice::ChunksExact<'a, u8>> {
    if count > 0 {
        let at = reader.position();
        *size = reader.size(what)?;
        if *size < least {
            return Err(
                error!("records of {size} bytes are shorter than the least, {least}")
                    .within(what)
                    .at_byte(at),
            );
        }
    }
    Ok(reader.table(count, *size, what)?.chunks_exact(*size))
}

/// Cuts or fills the record that starts at `start` to `size` bytes, of which we know `known`.
fn finish_record(
    out: &mut Vec<u8>,
    start: usize,
    known: usize,
    extension: Option<&&[u8]>,
    size: usize,
) {
    out.truncate(start + known);
    out.extend_from_slice(extension.copied().unwrap_or_default());
    out.resize(start + size, 0);
}

impl<'a> Psv<'a> {
    /// Decodes the payload.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let (psv, fault) = Self::parse_lenient(bytes)?;
        fault.map_or(Ok(psv), Err)
    }

    /// Decodes the runtime information, and as much as it can of the tables after it. The fault that
    /// stopped it comes with them.
    pub fn parse_lenient(bytes: &'a [u8]) -> Result<(Self, Option<Error>)> {
        let mut reader = Reader::new(bytes);
        let (info, references) = RuntimeInfo::read(&mut reader)?;
        let resource_size = RESOURCE_SIZES[usize::from(info.version() >= 2)];
        let mut psv = Self {
            info,
            resource_size,
            ..Self::for_validator(crate::Version::new(1, 0))
        };
        let fault = psv.read_tables(&mut reader, &references).err();
        Ok((psv, fault))
    }

    fn read_tables(&mut self, reader: &mut Reader<'a>, references: &References) -> Result<()> {
        let info = self.info;
        self.read_resources(reader)?;
        if info.version() >= 1 {
            self.read_signatures(reader, references)?;
            for mut dependency in info.blank_dependencies() {
                let table = reader.table(dependency.masks.len(), 4, "dependency table")?;
                dependency
                    .masks
                    .iter_mut()
                    .zip(words(table))
                    .for_each(|(mask, word)| *mask = word);
                self.dependencies.push(dependency);
            }
        }
        self.slack = reader.rest();
        Ok(())
    }

    fn known_resource_size(&self) -> usize {
        RESOURCE_SIZES[usize::from(self.has_resource_kinds())]
    }

    fn read_resources(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        let count = reader.size("number of resources")?;
        let records = read_records(
            reader,
            count,
            &mut self.resource_size,
            RESOURCE_SIZES[0],
            "resource table",
        )?;
        self.resources.reserve(count);
        for bytes in records {
            let (known, extension) = bytes.split_at(self.known_resource_size());
            let record: ResourceRecord = Reader::read_prefix(known)?;
            self.resources.push(Resource {
                binding_type: BindingType(record.binding_type),
                space: record.space,
                lower_bound: record.lower_bound,
                upper_bound: record.upper_bound,
                kind: ResourceKind(record.kind),
                flags: BindingFlags(record.flags),
            });
            if !extension.is_empty() {
                self.layout.resource_extensions.push(extension);
            }
        }
        Ok(())
    }

    fn read_signatures(&mut self, reader: &mut Reader<'a>, references: &References) -> Result<()> {
        let at = reader.position();
        let size = reader.size("size of the string table")?;
        let strings = reader.take(size, "string table")?;
        if size % 4 != 0 || strings.last().is_some_and(|&last| last != 0) {
            let fault = error!("its {size} bytes are not whole words that end in a zero");
            return Err(fault.within("string table").at_byte(at));
        }
        let count = reader.size("size of the semantic index table")?;
        let tables = &mut self.layout.tables;
        tables.indices = words(reader.table(count, 4, "semantic index table")?).collect();
        tables.strings = strings.into();
        let mut names = Names::new(strings);
        if self.info.version() >= 3 {
            let name = names.get(references.entry_name);
            self.info.entry_name = name.map_err(|fault| fault.within("entry point").at_byte(52))?;
            tables.entry_name = Some(references.entry_name);
        }

        let counts = references.element_counts.map(usize::from);
        let total = counts.iter().sum();
        let start = reader.position() + 4;
        let records = read_records(
            reader,
            total,
            &mut self.element_size,
            ELEMENT_SIZE,
            "signature elements",
        )?;
        tables.places.reserve(total);
        let mut records = records.enumerate();
        for (elements, count) in [
            &mut self.inputs,
            &mut self.outputs,
            &mut self.patch_constants,
        ]
        .into_iter()
        .zip(counts)
        {
            elements.reserve(count);
            for (number, bytes) in records.by_ref().take(count) {
                let element = read_element(bytes, &mut names, tables)
                    .map_err(|fault| fault.at_byte(start + number * bytes.len()));
                elements.push(element.within(|| format!("signature element {number}"))?);
                if bytes.len() > ELEMENT_SIZE {
                    self.layout.element_extensions.push(&bytes[ELEMENT_SIZE..]);
                }
            }
        }
        Ok(())
    }

    /// Encodes the payload. Names and semantic indices keep their places unless one changed.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        if self.resource_size < RESOURCE_SIZES[0] || self.element_size < ELEMENT_SIZE {
            bail!(
                "the record sizes {} and {} are too small",
                self.resource_size,
                self.element_size
            );
        }
        let count =
            |elements: &[Element]| narrow(elements.len(), "the number of signature elements");
        let element_counts = [
            count(&self.inputs)?,
            count(&self.outputs)?,
            count(&self.patch_constants)?,
        ];
        let arranged;
        let tables = if self.layout.tables.hold(self) {
            &self.layout.tables
        } else {
            arranged = Tables::arrange(self);
            &arranged
        };

        let mut out = Vec::new();
        let entry_name = tables.entry_name.unwrap_or(0);
        self.info.write(
            &References {
                element_counts,
                entry_name,
            },
            &mut out,
        )?;
        self.write_resources(&mut out)?;
        if self.info.version() >= 1 {
            self.write_signatures(tables, &mut out)?;
            let shape = |table: &Dependency| (table.source, table.target, table.masks.len());
            if !self
                .info
                .blank_dependencies()
                .map(|blank| shape(&blank))
                .eq(self.dependencies.iter().map(shape))
            {
                bail!("the dependency tables do not have the sizes that the signatures call for");
            }
            self.dependencies
                .iter()
                .for_each(|table| append(&mut out, &table.masks));
        }
        out.extend_from_slice(self.slack);
        Ok(out)
    }

    fn write_resources(&self, out: &mut Vec<u8>) -> Result<()> {
        append(
            out,
            &narrow::<u32>(self.resources.len(), "the number of resources")?,
        );
        if !self.resources.is_empty() {
            append(
                out,
                &narrow::<u32>(self.resource_size, "the size of a resource")?,
            );
        }
        for (number, resource) in self.resources.iter().enumerate() {
            let start = out.len();
            let record = ResourceRecord {
                binding_type: resource.binding_type.0,
                space: resource.space,
                lower_bound: resource.lower_bound,
                upper_bound: resource.upper_bound,
                kind: resource.kind.0,
                flags: resource.flags.0,
            };
            append(out, &record);
            let extension = self.layout.resource_extensions.get(number);
            finish_record(
                out,
                start,
                self.known_resource_size(),
                extension,
                self.resource_size,
            );
        }
        Ok(())
    }

    fn write_signatures(&self, tables: &Tables, out: &mut Vec<u8>) -> Result<()> {
        append(
            out,
            &narrow::<u32>(tables.strings.len(), "the size of the string table")?,
        );
        out.extend_from_slice(&tables.strings);
        append(
            out,
            &narrow::<u32>(tables.indices.len(), "the number of semantic indices")?,
        );
        append(out, &tables.indices);
        if !tables.places.is_empty() {
            append(
                out,
                &narrow::<u32>(self.element_size, "the size of an element")?,
            );
        }
        for (number, (element, place)) in self.elements().zip(&tables.places).enumerate() {
            let start = out.len();
            append(
                out,
                &ElementRecord {
                    name: place.name,
                    indices: place.indices,
                    packed: pack(element)?,
                },
            );
            let extension = self.layout.element_extensions.get(number);
            finish_record(out, start, ELEMENT_SIZE, extension, self.element_size);
        }
        Ok(())
    }

    /// The strings that were in the string table although nothing referred to them.
    pub fn unused_strings(&self) -> Vec<&[u8]> {
        let tables = &self.layout.tables;
        let mut used: Vec<u32> = tables
            .places
            .iter()
            .map(|place| place.name)
            .chain(tables.entry_name)
            .collect();
        used.sort_unstable();
        let padding = tables.strings.len().saturating_sub(3);
        let mut offset = 0;
        let mut unused = Vec::new();
        for end in memchr::memchr_iter(0, &tables.strings) {
            // The table starts with an empty string, and its padding reads as up to three more.
            let expected = end == offset
                && (offset == 0
                    || offset >= padding && tables.strings[offset..].iter().all(|&byte| byte == 0));
            if !expected && used.binary_search(&(offset as u32)).is_err() {
                unused.push(&tables.strings[offset..end]);
            }
            offset = end + 1;
        }
        unused
    }

    /// The positions in the semantic index table that no element referred to.
    pub fn unused_indices(&self) -> Vec<usize> {
        let tables = &self.layout.tables;
        let mut used = vec![false; tables.indices.len()];
        for place in &tables.places {
            used[place.indices as usize..][..place.rows].fill(true);
        }
        (0..used.len())
            .filter(|&position| !used[position])
            .collect()
    }
}

fn read_element<'a>(
    bytes: &[u8],
    names: &mut Names<'a>,
    tables: &mut Tables,
) -> Result<Element<'a>> {
    let ElementRecord {
        name,
        indices,
        packed,
    } = Reader::read_prefix(bytes)?;
    let place = Place {
        name,
        indices,
        rows: ROWS.get(packed).into(),
    };
    let run = tables.indices_at(place).ok_or_else(|| {
        let (rows, size) = (place.rows, tables.indices.len());
        error!("its {rows} semantic indices at {indices} are outside the table of {size}")
    })?;
    let element = Element {
        name: names.get(name)?,
        indices: run.to_vec(),
        allocated: ALLOCATED.get(packed) != 0,
        start_row: START_ROW.get(packed),
        start_column: START_COLUMN.get(packed),
        columns: COLUMNS.get(packed),
        kind: SemanticKind(KIND.get(packed).into()),
        component_type: RegisterType(COMPONENT_TYPE.get(packed).into()),
        interpolation: InterpolationMode(INTERPOLATION.get(packed).into()),
        dynamic_index_mask: DYNAMIC_INDEX_MASK.get(packed),
        stream: STREAM.get(packed),
        reserved: packed & RESERVED_MASK,
    };
    tables.places.push(place);
    Ok(element)
}

fn pack(element: &Element) -> Result<u64> {
    let fields = [
        (ROWS, element.indices.len() as u64),
        (START_ROW, element.start_row.into()),
        (COLUMNS, element.columns.into()),
        (START_COLUMN, element.start_column.into()),
        (ALLOCATED, element.allocated.into()),
        (KIND, element.kind.0.into()),
        (COMPONENT_TYPE, element.component_type.0.into()),
        (INTERPOLATION, element.interpolation.0.into()),
        (DYNAMIC_INDEX_MASK, element.dynamic_index_mask.into()),
        (STREAM, element.stream.into()),
    ];
    fields
        .into_iter()
        .try_fold(element.reserved & RESERVED_MASK, |packed, (bits, value)| {
            Ok(packed | bits.place(value)?)
        })
}
