//! A struct as C++ and Rust must declare it to have a buffer's layout.

use crate::reflect::layout::Packing;

/// One form of one struct.
#[derive(Debug)]
pub(super) struct Definition {
    /// The name in HLSL.
    pub(super) name: String,
    pub(super) packing: Packing,
    /// The shader that it was first seen in.
    pub(super) shader: usize,
    pub(super) layout: Layout,
}

/// The members of a struct, in order and without overlap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    pub(super) members: Vec<Member>,
    pub(super) size: u32,
}

impl Layout {
    fn natural_alignment(&self) -> u32 {
        let alignments = self.members.iter().map(|member| member.ty.alignment);
        alignments.max().unwrap_or(1)
    }

    /// The greatest alignment that moves no member and adds nothing to the size. A cbuffer puts
    /// the next member straight after a struct, so `{ double, float }` must have 12 bytes.
    pub(super) fn alignment(&self) -> u32 {
        let misplaced = (self.members.iter())
            .filter(|member| !member.offset.is_multiple_of(member.ty.alignment))
            .map(|member| member.offset);
        let all = misplaced.fold(self.size | self.natural_alignment(), |all, offset| {
            all | offset
        });
        1 << all.trailing_zeros()
    }

    /// The alignment, if the compiler must be told it.
    pub(super) fn packed_alignment(&self) -> Option<u32> {
        Some(self.alignment()).filter(|&alignment| alignment < self.natural_alignment())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Member {
    /// The name in HLSL; empty for the integer that holds bitfields.
    pub(super) name: String,
    /// The type in HLSL, with its orientation and dimensions.
    pub(super) hlsl_type: String,
    pub(super) offset: u32,
    pub(super) ty: Type,
    pub(super) bitfields: Vec<Bitfield>,
}

impl Member {
    pub(super) fn end(&self) -> u32 {
        self.offset.saturating_add(self.ty.size)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Bitfield {
    pub(super) name: String,
    pub(super) offset: u32,
    pub(super) width: u32,
    pub(super) is_signed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Type {
    pub(super) kind: Kind,
    pub(super) size: u32,
    pub(super) alignment: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Float,
    Signed,
    /// Also a `bool`, and the bits of a `half`.
    Unsigned,
    /// A type of the engine's.
    Own(String),
    /// The definition at this position.
    Struct(usize),
    /// Elements with `padding` bytes after each but the last.
    Array {
        element: Box<Type>,
        length: u32,
        padding: u32,
    },
}

impl Type {
    pub(super) fn bits(&self) -> u32 {
        8 * self.size
    }

    /// `length` of these, unless they would overlap or pass 4 GiB.
    pub(super) fn repeated(self, length: u32, stride: u32) -> Option<Self> {
        let padding = match length {
            1 => 0,
            _ => stride.checked_sub(self.size)?,
        };
        let before_last = length.checked_sub(1)?.checked_mul(stride)?;
        Some(Self {
            size: before_last.checked_add(self.size)?,
            alignment: self.alignment,
            kind: Kind::Array {
                element: Box::new(self),
                length,
                padding,
            },
        })
    }

    /// Whether it needs the generated type for arrays with padding.
    pub(super) fn has_padded_array(&self) -> bool {
        match &self.kind {
            Kind::Array {
                element, padding, ..
            } => *padding > 0 || element.has_padded_array(),
            _ => false,
        }
    }
}

/// What one shader binds.
#[derive(Debug)]
pub(super) struct Bindings {
    pub(super) file: String,
    pub(super) resources: Vec<Bound>,
    /// The name and `[numthreads]` of each entry point that has them.
    pub(super) threads: Vec<(String, [u32; 3])>,
    pub(super) uses_heap: bool,
}

impl Bindings {
    /// The file's name without its folders and extension.
    pub(super) fn stem(&self) -> &str {
        let name = self.file.rsplit(['/', '\\']).next().unwrap_or_default();
        match name.rsplit_once('.') {
            // What follows `:` or `@` tells the shaders of one file apart.
            Some((stem, extension)) if !extension.contains([':', '@']) => stem,
            _ => name,
        }
    }
}

#[derive(Debug)]
pub(super) struct Bound {
    pub(super) name: String,
    pub(super) register: crate::Register,
    /// `None` for an unbounded array.
    pub(super) count: Option<u32>,
    /// The position of the struct that it holds.
    pub(super) definition: Option<usize>,
}
