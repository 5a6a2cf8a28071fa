//! A buffer of the file, and where its first bytes come from.

use dxil_base::{Error, Result, error, limits, text::printable};
use serde::Deserialize;

use super::element::Element;
use super::fields::FieldValue;
use super::image;
use super::keys::Name;
use super::values::{Entries, Token, Values};
use crate::resource::{Extent, Format};

/// Gives the bytes of a file that a pipeline names.
pub(super) type Files<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>>;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct BufferKeys<'a> {
    name: Name,
    format: Option<Element>,
    channels: Option<u8>,
    #[serde(default)]
    stride: u32,
    array_size: Option<u32>,
    counter: Option<u32>,
    #[serde(default)]
    counters: Vec<u32>,
    #[serde(borrow)]
    data: Option<Values<'a>>,
    fill_size: Option<u64>,
    #[serde(borrow)]
    fill_value: Option<Token<'a>>,
    file: Option<Name>,
    image: Option<Name>,
    #[serde(borrow)]
    fields: Option<Entries<Values<'a>>>,
    output_props: Option<OutputProps>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct OutputProps {
    width: u32,
    height: u32,
    depth: u32,
    mip_levels: Option<u32>,
    layers: Option<u32>,
    samples: Option<u32>,
}

impl From<&OutputProps> for Extent {
    fn from(props: &OutputProps) -> Self {
        Self {
            mips: props.mip_levels.unwrap_or(1),
            layers: props.layers.unwrap_or(1),
            samples: props.samples.unwrap_or(1),
            ..Self::new(props.width, props.height, props.depth)
        }
    }
}

/// The bytes of a buffer or a texture, or of an array of them that are all of one size.
#[derive(Clone, Debug, Default)]
pub struct Buffer {
    pub(super) name: String,
    pub(super) line: u64,
    pub(super) element: Element,
    pub(super) channels: u8,
    pub(super) stride: u32,
    pub(super) array_size: usize,
    pub(super) bytes: Vec<u8>,
    pub(super) extent: Option<Extent>,
    pub(super) counters: Vec<[u8; 4]>,
    /// A cbuffer's values by name, which become bytes once the shader's layout is known.
    pub(super) fields: Option<Vec<FieldValue>>,
}

impl Buffer {
    pub(super) fn new(name: String, element: Element, channels: u8, bytes: Vec<u8>) -> Self {
        Self {
            name,
            element,
            channels,
            bytes,
            array_size: 1,
            ..Self::default()
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `Format`, as the file spells it.
    pub fn format_name(&self) -> &'static str {
        self.element.name()
    }

    /// Its `Format` and `Channels`.
    pub fn format(&self) -> Format {
        self.element.format(self.channels)
    }

    /// The bytes of each buffer of the array. There is one, unless it has an `ArraySize`.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        let size = self.part_size();
        (0..self.array_size).map(move |index| &self.bytes[index * size..][..size])
    }

    /// The counter of each part, if it has any.
    pub fn counters(&self) -> impl ExactSizeIterator<Item = u32> {
        self.counters.iter().copied().map(u32::from_le_bytes)
    }

    pub(super) fn part_size(&self) -> usize {
        self.bytes.len() / self.array_size
    }

    /// The bytes of a texel, or of a structured buffer's element.
    pub(super) fn item_size(&self) -> usize {
        match self.stride {
            0 => self.format().size(),
            stride => stride as usize,
        }
    }

    pub(super) fn fault(&self, key: &str, what: impl Into<Why>) -> Error {
        self.fault_at(self.line, key, what)
    }

    pub(super) fn fault_at(&self, line: u64, key: &str, what: impl Into<Why>) -> Error {
        let name = printable(self.name.as_bytes());
        what.into()
            .0
            .within(format_args!("line {line}: buffer {name}: {key}"))
    }
}

/// What is wrong with a key: some words, or an error whose kind is kept.
pub(super) struct Why(Error);

impl From<Error> for Why {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<&str> for Why {
    fn from(words: &str) -> Self {
        Self(Error::new(words))
    }
}

impl From<String> for Why {
    fn from(words: String) -> Self {
        Self(Error::new(words))
    }
}

/// What is left of the limits on all of a file's buffers together.
pub(super) struct Allowance {
    bytes: u64,
    parts: u64,
}

impl Allowance {
    pub fn new() -> Self {
        Self {
            bytes: limits::PIPELINE_DATA.max as u64,
            parts: limits::PIPELINE_DESCRIPTORS.max as u64,
        }
    }

    pub fn take_parts(&mut self, count: usize) -> Result<()> {
        let left = self.parts.checked_sub(count as u64);
        self.parts = left.ok_or_else(|| limits::PIPELINE_DESCRIPTORS.exceeded())?;
        Ok(())
    }

    pub fn take_bytes(&mut self, size: u64) -> Result<()> {
        let left = self.bytes.checked_sub(size);
        self.bytes = left.ok_or_else(|| limits::PIPELINE_DATA.exceeded())?;
        Ok(())
    }

    /// So many bytes of zero.
    pub fn zeros(&mut self, size: u64) -> Result<Vec<u8>> {
        self.take_bytes(size)?;
        let mut bytes = Vec::new();
        let reserved = bytes.try_reserve_exact(size as usize);
        reserved.map_err(|_| error!("there is no memory for {size} bytes"))?;
        bytes.resize(size as usize, 0);
        Ok(bytes)
    }
}

/// What reading a buffer draws on.
pub(super) struct Sources<'a> {
    pub text: &'a str,
    pub files: Files<'a>,
    pub allowance: Allowance,
}

impl<'a> BufferKeys<'a> {
    pub fn read(mut self, sources: &mut Sources<'a>) -> Result<Buffer> {
        let mut buffer = self.header()?;
        let counted = sources.allowance.take_parts(buffer.array_size);
        counted.map_err(|fault| buffer.fault("ArraySize", fault))?;
        let fill_size = self.fill_size.filter(|&size| size > 0);
        if self.fill_value.is_some() && fill_size.is_none() {
            return Err(buffer.fault("FillValue", "it needs a FillSize"));
        }
        let fields = self.fields.take();
        match (self.data.take(), fill_size, &self.file, &self.image, fields) {
            (Some(data), None, None, None, None) => buffer.read_data(data, sources)?,
            (None, Some(size), None, None, None) => buffer.fill(size, &self.fill_value, sources)?,
            (None, None, Some(path), None, None) => buffer.read_file(path, sources)?,
            (None, None, None, Some(path), None) => {
                let png = (sources.files)(&path.text);
                png.and_then(|png| image::read(&mut buffer, &png, &mut sources.allowance))
                    .map_err(|fault| buffer.fault_at(path.line, "Image", fault))?;
            }
            (None, None, None, None, Some(fields)) => {
                let field = |(path, values)| FieldValue::new(path, values, sources.text);
                buffer.fields = Some(fields.0.into_iter().map(field).collect());
            }
            _ => {
                let what = "it takes exactly one of Data, FillSize, File, Image and Fields";
                return Err(buffer.fault("Data", what));
            }
        }
        buffer.check_size()?;
        Ok(buffer)
    }

    /// All but the bytes.
    fn header(&self) -> Result<Buffer> {
        let (usual_element, usual_channels) = match (&self.image, &self.fields) {
            (Some(_), _) => (Some(Element::Unorm8), 4),
            (_, Some(_)) => (Some(Element::Hex32), 1),
            _ => (None, 1),
        };
        let element = self.format.or(usual_element);
        let counters = self.counter.iter().chain(&self.counters);
        let buffer = Buffer {
            name: self.name.text.clone(),
            line: self.name.line,
            element: element.unwrap_or_default(),
            channels: self.channels.unwrap_or(usual_channels),
            stride: self.stride,
            array_size: self.array_size.unwrap_or(1) as usize,
            extent: (self.output_props.as_ref().filter(|props| props.width > 0)).map(Extent::from),
            counters: counters.map(|count| count.to_le_bytes()).collect(),
            ..Buffer::default()
        };
        let holds_one = self.image.is_some() || self.fields.is_some();
        let (key, what) = if element.is_none() {
            ("Format", "it is missing")
        } else if buffer.channels == 0 {
            ("Channels", "it cannot be 0")
        } else if buffer.stride != 0 && buffer.channels != 1 {
            ("Stride", "a buffer with a stride has one channel")
        } else if buffer.array_size == 0 {
            ("ArraySize", "it cannot be 0")
        } else if buffer.array_size > 1 && holds_one {
            ("ArraySize", "Image and Fields fill only one buffer")
        } else if ![0, buffer.array_size].contains(&buffer.counters.len()) {
            ("Counters", "there is one for each buffer of the array")
        } else {
            return Ok(buffer);
        };
        Err(buffer.fault(key, what))
    }
}

impl Buffer {
    fn read_data<'a>(&mut self, data: Values<'a>, sources: &mut Sources<'a>) -> Result<()> {
        let line = data.line();
        let rows = data.into_rows(sources.text);
        let length = rows.first().map_or(0, Vec::len);
        if rows.len() != self.array_size || rows.iter().any(|row| row.len() != length) {
            let count = self.array_size;
            let what = format!("with an ArraySize of {count} it is {count} lists of one length");
            return Err(self.fault_at(line, "Data", what));
        }
        let size = self.element.size();
        let bytes = sources.allowance.zeros((rows.len() * length * size) as u64);
        let mut bytes = bytes.map_err(|fault| self.fault_at(line, "Data", fault))?;
        for (token, place) in rows.iter().flatten().zip(bytes.chunks_exact_mut(size)) {
            let bits = self.element.parse(&token.0).ok_or_else(|| {
                self.not_a_value(token.line(sources.text).unwrap_or(line), "Data", token)
            })?;
            place.copy_from_slice(&bits.to_le_bytes()[..size]);
        }
        self.bytes = bytes;
        Ok(())
    }

    fn not_a_value(&self, line: u64, key: &str, token: &Token<'_>) -> Error {
        let text: String = token.0.chars().take(40).collect();
        self.fault_at(line, key, format!("{text:?} is no {}", self.format_name()))
    }

    fn fill(&mut self, size: u64, value: &Option<Token<'_>>, sources: &mut Sources) -> Result<()> {
        let total = size.saturating_mul(self.array_size as u64);
        let bytes = sources.allowance.zeros(total);
        self.bytes = bytes.map_err(|fault| self.fault("FillSize", fault))?;
        let Some(value) = value else {
            return Ok(());
        };
        let bits = self.element.parse(&value.0).ok_or_else(|| {
            let line = value.line(sources.text).unwrap_or(self.line);
            self.not_a_value(line, "FillValue", value)
        })?;
        let parts = self.bytes.chunks_mut(size as usize);
        for place in parts.flat_map(|part| part.chunks_mut(self.element.size())) {
            place.copy_from_slice(&bits.to_le_bytes()[..place.len()]);
        }
        Ok(())
    }

    fn read_file(&mut self, path: &Name, sources: &mut Sources) -> Result<()> {
        let unit = self.array_size * self.element.size();
        let bytes = (sources.files)(&path.text).and_then(|bytes| {
            if bytes.len() % unit != 0 {
                return Err(error!(
                    "its {} bytes are no multiple of {unit}",
                    bytes.len()
                ));
            }
            sources.allowance.take_bytes(bytes.len() as u64)?;
            Ok(bytes)
        });
        self.bytes = bytes.map_err(|fault| self.fault_at(path.line, "File", fault))?;
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        let Some(extent) = self.extent else {
            return Ok(());
        };
        let wanted = extent.texels().saturating_mul(self.item_size() as u64);
        match self.part_size() as u64 {
            size if size == wanted => Ok(()),
            size => {
                let what = format!("they make {wanted} bytes, and the buffer has {size}");
                Err(self.fault("OutputProps", what))
            }
        }
    }
}
