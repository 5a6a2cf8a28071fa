//! A buffer from a PNG, and as one.

use std::io::Cursor;

use dxil_base::{Result, bail, error};

use super::buffer::{Allowance, Buffer};
use crate::resource::{Encoding, Extent, Format};

/// Fills a buffer with a picture's texels, in the buffer's own format. No colour is converted.
pub(super) fn read(buffer: &mut Buffer, png: &[u8], allowance: &mut Allowance) -> Result<()> {
    let fault = |fault| error!("it is no PNG that can be read: {fault}");
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(fault)?;
    let size = reader.output_buffer_size().unwrap_or(usize::MAX);
    let mut pixels = allowance.zeros(size as u64)?;
    let frame = reader.next_frame(&mut pixels).map_err(fault)?;

    let extent = Extent::new(frame.width, frame.height, 1);
    let (format, channel_size) = (buffer.format(), buffer.element.size());
    if format.channels > 4 || buffer.stride != 0 {
        bail!("a picture has at most 4 channels, and no stride");
    }
    buffer.bytes = allowance.zeros(extent.texels().saturating_mul(format.size() as u64))?;
    // A tall picture can hold the layers or slices that OutputProps asks for.
    buffer.extent.get_or_insert(extent);

    let is_wide = frame.bit_depth == png::BitDepth::Sixteen;
    let (sample_size, most) = if is_wide { (2, 65535.0) } else { (1, 255.0) };
    let pixels = pixels.chunks_exact(frame.color_type.samples() * sample_size);
    for (pixel, texel) in pixels.zip(buffer.bytes.chunks_exact_mut(format.size())) {
        let sample = |index: usize| match is_wide {
            true => f64::from(u16::from_be_bytes([pixel[2 * index], pixel[2 * index + 1]])),
            false => f64::from(pixel[index]),
        };
        let colour = match frame.color_type.samples() {
            1 => [sample(0), sample(0), sample(0), most],
            2 => [sample(0), sample(0), sample(0), sample(1)],
            3 => [sample(0), sample(1), sample(2), most],
            _ => [0, 1, 2, 3].map(sample),
        };
        for (value, place) in colour.into_iter().zip(texel.chunks_exact_mut(channel_size)) {
            let value = if holds_counts(format) {
                value
            } else {
                value / most
            };
            let bits = as_stored(format).encode(0, value);
            place.copy_from_slice(&bits.to_le_bytes()[..channel_size]);
        }
    }
    Ok(())
}

/// Whether a channel is a sample as it stands, rather than from 0 to 1.
fn holds_counts(format: Format) -> bool {
    format.is_integer() || format.encoding == Encoding::Typeless
}

/// A PNG's samples are on sRGB's curve already.
fn as_stored(format: Format) -> Format {
    match format.encoding {
        Encoding::Srgb => Format::new(Encoding::Unorm, format.bits, format.channels),
        _ => format,
    }
}

impl Buffer {
    /// The largest mip as a picture, with any slices and layers one below the other. A buffer that
    /// is no texture is one row. Floats show from 0 to 1, and integers from 0 to 255.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let format = as_stored(self.format());
        let channels = (self.item_size() / self.element.size()).min(usize::from(u8::MAX));
        let format = Format::new(format.encoding, format.bits, channels as u8);
        let items = self.part_size() / self.item_size();
        if !(1..=4).contains(&channels) || items == 0 {
            bail!("a picture needs texels of 1 to 4 channels, and it has {items} of {channels}");
        }
        let extent = self.extent.unwrap_or(Extent::new(items as u32, 1, 1));
        let layer_size = self.part_size() / extent.layers as usize;
        let texels = extent.width as usize * extent.height as usize * extent.depth as usize;

        let byte = Format::new(Encoding::Unorm, 8, 1);
        let scale = if holds_counts(format) { 255.0 } else { 1.0 };
        let mut pixels = Vec::new();
        for layer in self.bytes.chunks_exact(layer_size) {
            let samples = layer.chunks_exact(self.item_size());
            for texel in samples.step_by(extent.samples as usize).take(texels) {
                let mut colour = format.numbers(texel).map(|number| number / scale);
                match channels {
                    1 => colour = [colour[0], colour[0], colour[0], 1.0],
                    2 | 3 => colour[3] = 1.0,
                    _ => {}
                }
                pixels.extend(colour.map(|number| byte.encode(0, number) as u8));
            }
        }

        let height = pixels.len() / 4 / extent.width as usize;
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, extent.width, height as u32);
        encoder.set_color(png::ColorType::Rgba);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&pixels)?;
            writer.finish()
        });
        written.map_err(|fault| error!("{fault}"))?;
        Ok(png)
    }
}
