//! The serialised form: a header, and records that refer to one another by offset.

use std::{io::Cursor, ops::Range};

use binrw::{BinRead, BinWrite};
use dxil_base::{Context, Result, error, limits};

use super::*;
use crate::{
    bytes::narrow,
    slack::{Slack, place},
};

#[derive(BinRead, BinWrite)]
struct Header {
    version: RootSignatureVersion,
    parameters: Array,
    samplers: Array,
    flags: RootFlags,
}

#[derive(Clone, Copy, BinRead, BinWrite)]
struct Array {
    count: u32,
    offset: u32,
}

#[derive(BinRead, BinWrite)]
struct ParameterRecord {
    kind: u32,
    visibility: Visibility,
    payload: u32,
}

const HEADER_SIZE: usize = 24;
const PARAMETER_SIZE: usize = 12;
const ARRAY_SIZE: usize = 8;

/// Where the producer put each run of records, in the order in which they are read and written.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    runs: Vec<Range<usize>>,
    slack: Slack,
}

impl PartialEq for Layout {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    has_flags: bool,
    runs: Vec<Range<usize>>,
    records: usize,
}

impl Reader<'_> {
    fn array<T>(&mut self, array: Array, args: T::Args<'static>) -> Result<Vec<T>>
    where
        T: BinRead<Args<'static>: Copy>,
    {
        let start = array.offset as usize;
        let mut cursor = Cursor::new(self.bytes.get(start..).unwrap_or_default());
        let mut records = Vec::new();
        for _ in 0..array.count {
            let offset = start + cursor.position() as usize;
            // Tables may share their ranges, so the part's size does not bound the count.
            self.records += 1;
            let counted = limits::ROOT_SIGNATURE_RECORDS.check(self.records);
            counted.map_err(|error| error.at_byte(offset))?;
            records.push(T::read_le_args(&mut cursor, args).map_err(|_| {
                let size = self.bytes.len();
                error!("the record runs past the end of the {size} bytes").at_byte(offset)
            })?);
        }
        self.runs.push(start..start + cursor.position() as usize);
        Ok(records)
    }

    fn one<T>(&mut self, offset: u32, args: T::Args<'static>) -> Result<T>
    where
        T: BinRead<Args<'static>: Copy>,
    {
        Ok(self.array(Array { count: 1, offset }, args)?.remove(0))
    }

    fn parameter(&mut self, record: &ParameterRecord, offset: usize) -> Result<RootParameter> {
        let (payload, flagged) = (record.payload, (self.has_flags,));
        let kind = match record.kind {
            0 => {
                let ranges = self.one(payload, ())?;
                ParameterKind::Table(self.array(ranges, flagged).within(|| "ranges")?)
            }
            1 => ParameterKind::Constants(self.one(payload, ())?),
            2 => ParameterKind::Cbv(self.one(payload, flagged)?),
            3 => ParameterKind::Srv(self.one(payload, flagged)?),
            4 => ParameterKind::Uav(self.one(payload, flagged)?),
            kind => return Err(error!("type {kind} is not one of 0 to 4").at_byte(offset)),
        };
        Ok(RootParameter::new(kind, record.visibility))
    }
}

/// Gives each run of records its place: the recorded one if it still fits, else the next free one.
struct Writer<'a> {
    out: Vec<u8>,
    recorded: std::slice::Iter<'a, Range<usize>>,
    outgrown: bool,
}

impl Writer<'_> {
    fn reserve(&mut self, len: usize) -> usize {
        if let Some(run) = self.recorded.next().filter(|run| run.len() == len) {
            return run.start;
        }
        self.outgrown = true;
        self.out.resize(self.out.len() + len, 0);
        self.out.len() - len
    }

    fn put(&mut self, bytes: &[u8]) -> usize {
        let offset = self.reserve(bytes.len());
        place(&mut self.out, offset, bytes);
        offset
    }

    fn parameter(&mut self, parameter: &RootParameter, has_flags: bool) -> ParameterRecord {
        let flagged = (has_flags,);
        let (kind, payload) = match &parameter.kind {
            ParameterKind::Table(ranges) => {
                let table = self.reserve(ARRAY_SIZE);
                let array = Array {
                    count: ranges.len() as u32,
                    offset: self.put(&encoded(ranges, flagged)) as u32,
                };
                place(&mut self.out, table, &encoded(&array, ()));
                (0, table)
            }
            ParameterKind::Constants(constants) => (1, self.put(&encoded(constants, ()))),
            ParameterKind::Cbv(descriptor) => (2, self.put(&encoded(descriptor, flagged))),
            ParameterKind::Srv(descriptor) => (3, self.put(&encoded(descriptor, flagged))),
            ParameterKind::Uav(descriptor) => (4, self.put(&encoded(descriptor, flagged))),
        };
        ParameterRecord {
            kind,
            visibility: parameter.visibility,
            payload: payload as u32,
        }
    }
}

impl RootSignature {
    /// Decodes an RTS0 payload. A version after 1.2 is an error that names it;
    /// [`RootSignaturePart`] keeps one.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader {
            bytes,
            has_flags: false,
            runs: Vec::new(),
            records: 0,
        };
        let header: Header = reader.one(0, ()).within(|| "root signature header")?;
        reader.has_flags = match header.version {
            RootSignatureVersion::V1_0 => false,
            RootSignatureVersion::V1_1 | RootSignatureVersion::V1_2 => true,
            other => {
                let fault = error!("root signature version {other} is not 1.0, 1.1 or 1.2");
                return Err(fault.at_byte(0));
            }
        };
        let records: Vec<ParameterRecord> = reader
            .array(header.parameters, ())
            .within(|| "root parameters")?;
        let mut parameters = Vec::with_capacity(records.len());
        for (index, record) in records.iter().enumerate() {
            let offset = header.parameters.offset as usize + index * PARAMETER_SIZE;
            let parameter = reader.parameter(record, offset);
            parameters.push(parameter.within(|| format!("root parameter {index}"))?);
        }
        let samplers_have_flags = header.version >= RootSignatureVersion::V1_2;
        let static_samplers = reader.array(header.samplers, (samplers_have_flags,));
        let static_samplers = static_samplers.within(|| "static samplers")?;
        let layout = Layout {
            slack: Slack::outside(bytes, reader.runs.clone()),
            runs: reader.runs,
        };
        Ok(Self {
            version: header.version,
            flags: header.flags,
            parameters,
            static_samplers,
            layout,
        })
    }

    /// Encodes an RTS0 payload. Records stay where their producer put them, unless an edit has
    /// outgrown those places; then they are laid out as DXC would.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (bytes, kept_its_places) = self.write(&self.layout);
        // Records that shared their bytes may have been edited apart.
        if kept_its_places && Self::parse(&bytes).is_ok_and(|written| written == *self) {
            return Ok(bytes);
        }
        let (bytes, _) = self.write(&Layout::default());
        narrow::<u32>(bytes.len(), "the size of a root signature")?;
        Ok(bytes)
    }

    /// The fewest bytes from which DXC reads this root signature as it was laid out. It wants even
    /// an empty array to start within them, and room for one range in an empty table.
    pub fn size_for_dxc(&self) -> usize {
        let has_flags = self.version != RootSignatureVersion::V1_0;
        let range_size = encoded(&DescriptorRange::default(), (has_flags,)).len();
        let runs = &self.layout.runs;
        let mut size = runs.iter().map(|run| run.end).max().unwrap_or(0);
        // After those of the header and of the parameters, a table has two runs and others one.
        let mut payloads = runs.iter().skip(2);
        for parameter in &self.parameters {
            let is_table = matches!(parameter.kind, ParameterKind::Table(_));
            if let (true, Some(ranges)) = (is_table, payloads.nth(is_table.into())) {
                size = size.max(ranges.start.saturating_add(range_size));
            }
        }
        size
    }

    fn write(&self, layout: &Layout) -> (Vec<u8>, bool) {
        let mut writer = Writer {
            out: layout.slack.canvas(),
            recorded: layout.runs.iter(),
            outgrown: false,
        };
        let has_flags = self.version != RootSignatureVersion::V1_0;
        writer.reserve(HEADER_SIZE);
        let parameters = writer.reserve(PARAMETER_SIZE * self.parameters.len());
        let records: Vec<_> = (self.parameters.iter())
            .map(|parameter| writer.parameter(parameter, has_flags))
            .collect();
        let samplers_have_flags = self.version >= RootSignatureVersion::V1_2;
        let samplers = encoded(&self.static_samplers, (samplers_have_flags,));
        let header = Header {
            version: self.version,
            parameters: Array {
                count: records.len() as u32,
                offset: parameters as u32,
            },
            samplers: Array {
                count: self.static_samplers.len() as u32,
                offset: writer.put(&samplers) as u32,
            },
            flags: self.flags,
        };
        place(&mut writer.out, parameters, &encoded(&records, ()));
        place(&mut writer.out, 0, &encoded(&header, ()));
        let kept_its_places = !writer.outgrown && writer.recorded.len() == 0;
        (writer.out, kept_its_places)
    }
}

pub(super) fn encoded<T: BinWrite>(value: &T, args: T::Args<'_>) -> Vec<u8> {
    let mut out = Cursor::new(Vec::new());
    // Writing to a vector cannot fail.
    let _ = value.write_le_args(&mut out, args);
    out.into_inner()
}
