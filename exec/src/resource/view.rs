//! The shape that a descriptor gives to memory.

use dxil_container::{ResourceClass, ResourceKind};

use super::{Format, MemoryId};

/// The size of a texture. Its bytes go layer by layer, then mip by mip, slice by slice, row by
/// row, texel by texel and sample by sample, with no padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Extent {
    /// Texels in a row of the largest mip.
    pub width: u32,
    /// Its rows.
    pub height: u32,
    /// Its slices, in a volume.
    pub depth: u32,
    /// The layers of an array. Each cube has six: +X, -X, +Y, -Y, +Z, -Z.
    pub layers: u32,
    /// The mips of each layer.
    pub mips: u32,
    /// The samples of each texel.
    pub samples: u32,
}

impl Default for Extent {
    fn default() -> Self {
        Self::new(1, 1, 1)
    }
}

impl Extent {
    /// One layer of one mip.
    pub const fn new(width: u32, height: u32, depth: u32) -> Self {
        Self {
            width,
            height,
            depth,
            layers: 1,
            mips: 1,
            samples: 1,
        }
    }

    /// The width, height and depth of a mip.
    #[inline]
    pub fn of_mip(self, mip: u32) -> [u32; 3] {
        [self.width, self.height, self.depth].map(|size| (size >> mip.min(31)).max(1))
    }

    /// The most mips that a texture of this size can have.
    pub fn most_mips(self) -> u32 {
        32 - self.width.max(self.height).max(self.depth).leading_zeros()
    }

    /// The samples in the first `mips` of one layer.
    #[inline]
    pub(super) fn texels_before(self, mips: u32) -> u64 {
        let texels = |mip| {
            let sizes = self.of_mip(mip).map(u64::from);
            sizes
                .into_iter()
                .fold(self.samples.into(), u64::saturating_mul)
        };
        (0..mips.min(32)).map(texels).fold(0, u64::saturating_add)
    }

    /// The texels of all layers and mips, counting each sample.
    pub fn texels(self) -> u64 {
        self.texels_before(self.mips)
            .saturating_mul(self.layers.into())
    }
}

/// A buffer or a texture, as a descriptor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// SRV, UAV or cbuffer.
    pub class: ResourceClass,
    /// The shape.
    pub kind: ResourceKind,
    /// Its bytes.
    pub memory: MemoryId,
    /// The bytes of a structured buffer's element; 0 for those that the shader declares.
    pub stride: u32,
    /// The texels of a texture or typed buffer. Elsewhere it only says how to show the bytes.
    pub format: Format,
    /// The size of a texture.
    pub extent: Extent,
    /// The four bytes of a structured buffer's counter.
    pub counter: Option<MemoryId>,
}

impl View {
    /// A raw or structured buffer, or a cbuffer.
    pub fn buffer(class: ResourceClass, kind: ResourceKind, memory: MemoryId) -> Self {
        Self::texture(class, kind, memory, Format::default(), Extent::default())
    }

    /// A `Buffer<T>` or `RWBuffer<T>`.
    pub fn typed_buffer(class: ResourceClass, memory: MemoryId, format: Format) -> Self {
        let kind = ResourceKind::TYPED_BUFFER;
        Self::texture(class, kind, memory, format, Extent::default())
    }

    /// A texture.
    pub fn texture(
        class: ResourceClass,
        kind: ResourceKind,
        memory: MemoryId,
        format: Format,
        extent: Extent,
    ) -> Self {
        Self {
            class,
            kind,
            memory,
            stride: 0,
            format,
            extent,
            counter: None,
        }
    }

    /// The bytes that a texture takes.
    pub fn size(&self) -> u64 {
        self.extent
            .texels()
            .saturating_mul(self.format.size() as u64)
    }

    #[inline]
    pub(crate) fn axes(&self) -> usize {
        axes(self.kind)
    }

    #[inline]
    pub(crate) fn is_cube(&self) -> bool {
        [ResourceKind::TEXTURE_CUBE, ResourceKind::TEXTURE_CUBE_ARRAY].contains(&self.kind)
    }

    #[inline]
    pub(crate) fn is_array(&self) -> bool {
        is_layered(self.kind) && self.kind != ResourceKind::TEXTURE_CUBE
    }

    /// What keeps this from being a view that Direct3D could make of so many bytes.
    pub(crate) fn fault(&self, bytes: usize) -> Option<String> {
        let Extent {
            width,
            height,
            depth,
            layers,
            mips,
            samples,
        } = self.extent;
        let (
            kind,
            Format {
                encoding,
                bits,
                channels,
            },
        ) = (self.kind, self.format);
        if kind.is_typed() && !self.format.exists() {
            return Some(format!(
                "there is no format of {channels} {encoding:?} channels of {bits} bits"
            ));
        }
        if !kind.is_texture() {
            return None;
        }
        let faces = if self.is_cube() { 6 } else { 1 };
        let fault = if [width, height, depth, layers, mips, samples].contains(&0) {
            "one of its sizes is 0".to_owned()
        } else if [height, depth][self.axes() - 1..]
            .iter()
            .any(|&size| size > 1)
        {
            format!("a {kind} cannot be {width} by {height} by {depth}")
        } else if self.is_cube() && width != height {
            format!("a cube's faces are square, not {width} by {height}")
        } else if layers % faces != 0 || (layers != faces && !self.is_array()) {
            format!("a {kind} cannot have {layers} layers")
        } else if mips > self.extent.most_mips() || (mips > 1 && kind.is_multisampled()) {
            format!("a {kind} of {width} by {height} by {depth} cannot have {mips} mips")
        } else if samples > 1 && !kind.is_multisampled() {
            format!("a {kind} cannot have {samples} samples")
        } else if self.size() > bytes as u64 {
            format!("its texels take {} bytes, and it has {bytes}", self.size())
        } else {
            return None;
        };
        Some(fault)
    }
}

/// How many coordinates name a texel of one layer.
#[inline]
pub(crate) fn axes(kind: ResourceKind) -> usize {
    match kind {
        ResourceKind::TEXTURE_3D => 3,
        ResourceKind::TEXTURE_1D | ResourceKind::TEXTURE_1D_ARRAY => 1,
        kind if kind.is_texture() => 2,
        _ => 1,
    }
}

/// Whether a texture of this kind can have more than one layer.
pub(crate) fn is_layered(kind: ResourceKind) -> bool {
    (ResourceKind::TEXTURE_CUBE..=ResourceKind::TEXTURE_CUBE_ARRAY).contains(&kind)
}
