//! Finding and loading the texels of a texture or a typed buffer.

use dxil_container::{ResourceClass, ResourceKind};

use super::{Scalar, View};

/// A texture or a typed buffer, with its bytes.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub(super) view: &'a View,
    bytes: &'a [u8],
}

/// One mip of one layer.
#[derive(Clone, Copy)]
pub(super) struct Image<'a> {
    pub size: [u32; 3],
    /// The offset of its first texel.
    start: u64,
    texture: Typed<'a>,
}

impl<'a> Image<'a> {
    #[inline]
    fn offset(&self, [x, y, z]: [u32; 3], sample: u32) -> Option<usize> {
        let [width, height, depth] = self.size;
        let View { extent, format, .. } = self.texture.view;
        if x >= width || y >= height || z >= depth || sample >= extent.samples {
            return None;
        }
        let step = |index: u64, (count, within): (u32, u32)| {
            index.checked_mul(count.into())?.checked_add(within.into())
        };
        let nesting = [
            (height, y),
            (width, x),
            (extent.samples, sample),
            (format.size() as u32, 0),
        ];
        let offset = nesting.into_iter().try_fold(z.into(), step)?;
        self.texture.within_bytes(offset.checked_add(self.start)?)
    }

    /// The bytes from a texel on.
    #[inline]
    pub fn texel(&self, place: [u32; 3]) -> Option<&'a [u8]> {
        self.offset(place, 0)
            .map(|offset| &self.texture.bytes[offset..])
    }
}

impl<'a> Typed<'a> {
    /// A view of these bytes.
    #[inline]
    pub fn new(view: &'a View, bytes: &'a [u8]) -> Self {
        Self { view, bytes }
    }

    #[inline]
    fn within_bytes(&self, offset: u64) -> Option<usize> {
        let offset = usize::try_from(offset).ok()?;
        (offset.checked_add(self.view.format.size())? <= self.bytes.len()).then_some(offset)
    }

    /// A UAV shows only the largest mip.
    #[inline]
    pub(super) fn mips(&self) -> u32 {
        match self.view.class {
            ResourceClass::UAV => 1,
            _ => self.view.extent.mips.clamp(1, 32),
        }
    }

    #[inline]
    pub(super) fn image(&self, layer: u32, mip: u32) -> Image<'a> {
        let extent = self.view.extent;
        let layers_before = match layer {
            0 => 0,
            _ => extent
                .texels_before(extent.mips)
                .saturating_mul(layer.into()),
        };
        let texels_before = layers_before.saturating_add(extent.texels_before(mip));
        Image {
            size: extent.of_mip(mip),
            start: texels_before.saturating_mul(self.view.format.size() as u64),
            texture: *self,
        }
    }

    /// Where a texel's bytes start, unless it lies outside. The layer follows the last axis in
    /// `coordinates`, and what follows that is ignored, as is `mip_or_sample` in a buffer.
    #[inline]
    pub fn offset(&self, coordinates: [u32; 3], mip_or_sample: u32) -> Option<usize> {
        let view = self.view;
        if !view.kind.is_texture() {
            return self.within_bytes(u64::from(coordinates[0]) * view.format.size() as u64);
        }
        let axes = view.axes();
        let place = std::array::from_fn(|axis| if axis < axes { coordinates[axis] } else { 0 });
        let layer = if view.is_array() {
            coordinates[axes]
        } else {
            0
        };
        let (mip, sample) = match (view.kind.is_multisampled(), view.class) {
            (true, _) => (0, mip_or_sample),
            (false, ResourceClass::UAV) => (0, 0),
            (false, _) => (mip_or_sample, 0),
        };
        if layer >= view.extent.layers || mip >= self.mips() {
            return None;
        }
        self.image(layer, mip).offset(place, sample)
    }

    /// Coordinates moved by a load's offsets, which do not apply to the layer.
    #[inline]
    pub fn offset_coordinates(&self, mut coordinates: [u32; 3], offsets: [i32; 3]) -> [u32; 3] {
        for (coordinate, offset) in coordinates.iter_mut().zip(offsets).take(self.view.axes()) {
            *coordinate = coordinate.wrapping_add_signed(offset);
        }
        coordinates
    }

    /// What `Load` gives.
    #[inline]
    pub fn load(&self, coordinates: [u32; 3], mip_or_sample: u32, scalar: Scalar) -> [u64; 4] {
        match self.offset(coordinates, mip_or_sample) {
            Some(offset) => self.view.format.load(&self.bytes[offset..], scalar),
            None => self.view.format.load_outside(scalar),
        }
    }

    /// What the operation `GetDimensions` gives: the sizes of a mip and the count of layers, and
    /// last the count of mips or samples. A mip that is not there has no sizes.
    pub fn dimensions(&self, mip: u32) -> [u32; 4] {
        let view = self.view;
        if !view.kind.is_texture() {
            let elements = self.bytes.len() / view.format.size().max(1);
            return [elements as u32, 0, 0, 0];
        }
        let (mip, count) = match (view.kind.is_multisampled(), view.class) {
            (true, _) => (0, view.extent.samples),
            (false, ResourceClass::UAV) => (0, 1),
            (false, _) => (mip, self.mips()),
        };
        let mut dimensions = [0, 0, 0, count];
        if mip < self.mips() {
            let axes = view.axes();
            dimensions[..axes].copy_from_slice(&view.extent.of_mip(mip)[..axes]);
            if view.kind == ResourceKind::TEXTURE_CUBE_ARRAY {
                dimensions[axes] = view.extent.layers / 6;
            } else if view.is_array() {
                dimensions[axes] = view.extent.layers;
            }
        }
        dimensions
    }
}

/// Where a sample of the standard pattern lies, in pixels from the pixel's centre (19.2.4).
pub fn sample_position(count: u32, index: u32) -> [f32; 2] {
    #[rustfmt::skip]
    let sixteenths: &[[i8; 2]] = match count {
        2 => &[[4, 4], [-4, -4]],
        4 => &[[-2, -6], [6, -2], [-6, 2], [2, 6]],
        8 => &[[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]],
        16 => &[
            [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
            [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
        ],
        _ => &[],
    };
    let position = sixteenths.get(index as usize).unwrap_or(&[0, 0]);
    position.map(|side| f32::from(side) / 16.0)
}
