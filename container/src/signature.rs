//! The signature parts ISG1, OSG1 and PSG1: one element for each register that a semantic fills.

use std::borrow::Cow;

use binrw::{BinRead, BinWrite};
use dxil_base::{Context, Result, error, open_enum};
use rustc_hash::FxHashMap;

use crate::{
    bytes::{Reader, append, narrow},
    strings::{Names, push_string, string_at},
};

open_enum! {
    /// The system value of an element, as Direct3D's `D3D_NAME` numbers it.
    pub struct SystemValue(u32) {
        UNDEFINED = 0 => "Undefined",
        POSITION = 1 => "Position",
        CLIP_DISTANCE = 2 => "ClipDistance",
        CULL_DISTANCE = 3 => "CullDistance",
        RENDER_TARGET_ARRAY_INDEX = 4 => "RenderTargetArrayIndex",
        VIEWPORT_ARRAY_INDEX = 5 => "ViewPortArrayIndex",
        VERTEX_ID = 6 => "VertexID",
        PRIMITIVE_ID = 7 => "PrimitiveID",
        INSTANCE_ID = 8 => "InstanceID",
        IS_FRONT_FACE = 9 => "IsFrontFace",
        SAMPLE_INDEX = 10 => "SampleIndex",
        QUAD_EDGE_TESS_FACTOR = 11 => "FinalQuadEdgeTessfactor",
        QUAD_INSIDE_TESS_FACTOR = 12 => "FinalQuadInsideTessfactor",
        TRI_EDGE_TESS_FACTOR = 13 => "FinalTriEdgeTessfactor",
        TRI_INSIDE_TESS_FACTOR = 14 => "FinalTriInsideTessfactor",
        LINE_DETAIL_TESS_FACTOR = 15 => "FinalLineDetailTessfactor",
        LINE_DENSITY_TESS_FACTOR = 16 => "FinalLineDensityTessfactor",
        BARYCENTRICS = 23 => "Barycentrics",
        SHADING_RATE = 24 => "ShadingRate",
        CULL_PRIMITIVE = 25 => "CullPrimitive",
        TARGET = 64 => "Target",
        DEPTH = 65 => "Depth",
        COVERAGE = 66 => "Coverage",
        DEPTH_GREATER_EQUAL = 67 => "DepthGE",
        DEPTH_LESS_EQUAL = 68 => "DepthLE",
        STENCIL_REF = 69 => "StencilRef",
        INNER_COVERAGE = 70 => "InnerCoverage",
    }
}

open_enum! {
    /// The type of an element's components, as `D3D_REGISTER_COMPONENT_TYPE` numbers it.
    pub struct RegisterType(u32) {
        UNKNOWN = 0 => "Unknown",
        UINT32 = 1 => "UInt32",
        SINT32 = 2 => "SInt32",
        FLOAT32 = 3 => "Float32",
        UINT16 = 4 => "UInt16",
        SINT16 = 5 => "SInt16",
        FLOAT16 = 6 => "Float16",
        UINT64 = 7 => "UInt64",
        SINT64 = 8 => "SInt64",
        FLOAT64 = 9 => "Float64",
    }
}

open_enum! {
    /// The least precision that an element may be given.
    pub struct MinPrecision(u32) {
        DEFAULT = 0 => "Default",
        FLOAT16 = 1 => "Float16",
        FLOAT2_8 = 2 => "Float2_8",
        RESERVED = 3 => "Reserved",
        SINT16 = 4 => "SInt16",
        UINT16 = 5 => "UInt16",
        ANY16 = 0xf0 => "Any16",
        ANY10 = 0xf1 => "Any10",
    }
}

#[derive(BinRead, BinWrite)]
struct Header {
    count: u32,
    offset: u32,
}

#[derive(BinRead, BinWrite)]
struct Record {
    stream: u32,
    name: u32,
    index: u32,
    system_value: u32,
    component_type: u32,
    register: u32,
    mask: u8,
    usage: u8,
    padding: u16,
    min_precision: u32,
}

const HEADER_SIZE: usize = size_of::<Header>();
const RECORD_SIZE: usize = size_of::<Record>();

/// One register's worth of a semantic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Element<'a> {
    /// The semantic, without its index.
    pub name: &'a [u8],
    /// The semantic's index.
    pub index: u32,
    /// The geometry shader's output stream.
    pub stream: u32,
    /// The system value, if it is one.
    pub system_value: SystemValue,
    /// The type of the components.
    pub component_type: RegisterType,
    /// The register, or `u32::MAX` for a system value that has none.
    pub register: u32,
    /// The components that the element occupies, `x` in bit 0.
    pub mask: u8,
    /// In an input, the components always read. In an output, those never written.
    pub usage: u8,
    /// The least precision.
    pub min_precision: MinPrecision,
    padding: u16,
    name_offset: u32,
}

impl Element<'_> {
    /// What DXC sorts elements by. It leaves the order of equal keys to the C++ library's sort.
    pub fn sort_key(&self) -> impl Ord + Copy + use<> {
        (self.stream, self.register, self.name_offset)
    }
}

/// The payload of a signature part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature<'a> {
    /// The elements, which DXC orders by stream and register.
    pub elements: Vec<Element<'a>>,
    /// The bytes that name offsets count in, which say in what order the names stand.
    names: Cow<'a, [u8]>,
    /// Where the elements stand among those bytes.
    records: std::ops::Range<usize>,
}

impl<'a> Signature<'a> {
    /// Decodes the payload.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let Header { count, offset } = Reader::new(bytes).read("signature header")?;
        let start = offset as usize;
        // An empty signature need not say where its elements would be.
        if count > 0 {
            if start < HEADER_SIZE {
                return Err(error!("the elements start at {start}, inside the header").at_byte(4));
            }
            Reader::at(bytes, start).table(count as usize, RECORD_SIZE, "signature elements")?;
        }

        let mut reader = Reader::at(bytes, start);
        let mut names = Names::new(bytes);
        let mut elements = Vec::with_capacity(count as usize);
        for number in 0..count {
            let at = reader.position();
            let record: Record = reader.read("signature element")?;
            let name = names.get(record.name).map_err(|fault| fault.at_byte(at));
            elements.push(Element {
                name: name.within(|| format!("signature element {number}"))?,
                index: record.index,
                stream: record.stream,
                system_value: SystemValue(record.system_value),
                component_type: RegisterType(record.component_type),
                register: record.register,
                mask: record.mask,
                usage: record.usage,
                min_precision: MinPrecision(record.min_precision),
                padding: record.padding,
                name_offset: record.name,
            });
        }
        Ok(Self {
            elements,
            names: bytes.into(),
            records: start..reader.position(),
        })
    }

    /// Encodes the payload. Names keep their places unless one changed or the number of elements
    /// did.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let in_place =
            |element: &Element| string_at(&self.names, element.name_offset) == Some(element.name);
        if !self.names.is_empty()
            && self.records.len() == self.elements.len() * RECORD_SIZE
            && self.elements.iter().all(in_place)
        {
            return self.write();
        }
        let mut builder = Builder::default();
        for element in &self.elements {
            let name_offset = builder.name(element.name, true).name_offset;
            builder.push(Element {
                name_offset,
                ..*element
            });
        }
        builder.place(true).write()
    }

    fn write(&self) -> Result<Vec<u8>> {
        narrow::<u32>(self.names.len(), "the size of the signature")?;
        let header = Header {
            count: self.elements.len() as u32,
            offset: self.records.start as u32,
        };
        let records = if self.records.is_empty() {
            HEADER_SIZE..HEADER_SIZE
        } else {
            self.records.clone()
        };
        let mut out = Vec::with_capacity(self.names.len());
        append(&mut out, &header);
        out.extend_from_slice(&self.names[HEADER_SIZE..records.start]);
        for element in &self.elements {
            let record = Record {
                stream: element.stream,
                name: element.name_offset,
                index: element.index,
                system_value: element.system_value.0,
                component_type: element.component_type.0,
                register: element.register,
                mask: element.mask,
                usage: element.usage,
                padding: element.padding,
                min_precision: element.min_precision.0,
            };
            append(&mut out, &record);
        }
        out.extend_from_slice(&self.names[records.end..]);
        Ok(out)
    }
}

/// Makes a signature with its names laid out as DXC lays them out.
#[derive(Debug, Default)]
pub struct Builder<'a> {
    elements: Vec<Element<'a>>,
    names: Vec<u8>,
    shared: FxHashMap<&'a [u8], u32>,
}

impl<'a> Builder<'a> {
    /// Stores a name, and returns an element that has it and is otherwise blank. A `shared` name
    /// is stored only once.
    pub fn name(&mut self, name: &'a [u8], shared: bool) -> Element<'a> {
        let mut store = || push_string(&mut self.names, name);
        let name_offset = if shared {
            *self.shared.entry(name).or_insert_with(store)
        } else {
            store()
        };
        Element {
            name,
            name_offset,
            ..Element::default()
        }
    }

    /// Adds an element that came from [`name`](Self::name).
    pub fn push(&mut self, element: Element<'a>) {
        self.elements.push(element);
    }

    /// Sorts the elements. An `aligned` signature is padded to a multiple of four bytes.
    pub fn finish(mut self, aligned: bool) -> Signature<'a> {
        self.elements.sort_by_key(Element::sort_key);
        self.place(aligned)
    }

    fn place(mut self, aligned: bool) -> Signature<'a> {
        let records = HEADER_SIZE..HEADER_SIZE + self.elements.len() * RECORD_SIZE;
        for element in &mut self.elements {
            element.name_offset = element.name_offset.wrapping_add(records.end as u32);
        }
        let mut names = vec![0; records.end];
        names.append(&mut self.names);
        if aligned {
            names.resize(names.len().next_multiple_of(4), 0);
        }
        Signature {
            elements: self.elements,
            names: names.into(),
            records,
        }
    }
}
