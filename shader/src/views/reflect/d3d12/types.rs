//! `ID3D12ShaderReflectionType`. Its arithmetic wraps, as DXC's does.

use super::writer::{NULL, Writer};
use crate::metadata::{FieldAnnotation, MatrixOrientation};
use crate::reflect::layout::{Layouts, Member, Packing, ROW};
use dxil_base::{Result, put, text::Put};
use dxil_bitcode::ir::{Module, Type, TypeId};
use dxil_container::ComponentType;

#[derive(Clone)]
pub(super) struct Description {
    name: Vec<u8>,
    class: &'static str,
    scalar: &'static str,
    pub(super) elements: u32,
    rows: u32,
    columns: u32,
    offset: u32,
    members: Vec<Description>,
    /// The bytes that it takes in a cbuffer.
    pub(super) size: u32,
}

impl Description {
    /// What stands for a type that the module does not describe.
    pub(super) fn unknown() -> Self {
        Self {
            name: NULL.into(),
            class: "SCALAR",
            scalar: "VOID",
            elements: 0,
            rows: 0,
            columns: 0,
            offset: 0,
            members: Vec::new(),
            size: 0,
        }
    }

    pub(super) fn new(member: Member, packing: Packing, layouts: &Layouts) -> Result<Self> {
        let module = layouts.module;
        let (scalar, name, scalar_size) =
            scalar(member.annotation.component_type, layouts.is_16_bit_native);
        let mut this = Self {
            name: name.into(),
            scalar,
            offset: member.offset,
            ..Self::unknown()
        };
        this.set_stated_shape(member.annotation);
        let element = this.take_arrays(module, member.ty);
        match module[element] {
            _ if this.class != "SCALAR" => {}
            Type::Vector { len, .. } => (this.class, this.rows, this.columns) = ("VECTOR", 1, len),
            Type::Struct { .. } | Type::Opaque { .. } => {
                this.set_struct(element, packing, layouts)?;
            }
            _ => (this.rows, this.columns) = (1, 1),
        }
        match this.class {
            "SCALAR" if scalar == "UINT" => this.name = b"dword".into(),
            "VECTOR" => _ = this.name.put_int(this.columns),
            "MATRIX_ROWS" | "MATRIX_COLUMNS" => {
                put!(this.name, "{}x{}", this.rows, this.columns)
            }
            _ => {}
        }
        if !matches!(this.class, "STRUCT" | "OBJECT") {
            let (vectors, length) = this.vectors();
            let stride = if scalar_size == 8 && length > 2 {
                2 * ROW
            } else {
                ROW
            };
            let before = vectors.wrapping_mul(this.elements.max(1)).wrapping_sub(1);
            this.size = before
                .wrapping_mul(stride)
                .wrapping_add(length.wrapping_mul(scalar_size));
        }
        layouts.budget.spend(size_of::<Self>() + this.name.len())?;
        Ok(this)
    }

    fn set_stated_shape(&mut self, annotation: &FieldAnnotation) {
        (self.class, self.rows, self.columns) = match (annotation.matrix, annotation.vector_size) {
            (Some(it), _) if it.orientation == MatrixOrientation::ROW_MAJOR => {
                ("MATRIX_ROWS", it.rows, it.columns)
            }
            (Some(it), _) => ("MATRIX_COLUMNS", it.rows, it.columns),
            (None, 0) => return,
            (None, length) => ("VECTOR", 1, length),
        };
    }

    /// How many vectors memory holds, and the components of each.
    fn vectors(&self) -> (u32, u32) {
        match self.class {
            "MATRIX_COLUMNS" => (self.columns, self.rows),
            _ => (self.rows, self.columns),
        }
    }

    /// Counts the elements of the arrays around a type, up to those that a stated shape fills.
    fn take_arrays(&mut self, module: &Module, mut ty: TypeId) -> TypeId {
        let (vectors, length) = self.vectors();
        let (scalars, levels) = (u64::from(vectors) * u64::from(length), vectors.min(2));
        while let Type::Array { len, element } = module[ty]
            && (self.class == "SCALAR" || count_within(module, ty, levels) != Some(scalars))
        {
            self.elements = self.elements.max(1).wrapping_mul(len as u32);
            ty = element;
        }
        ty
    }

    fn set_struct(&mut self, ty: TypeId, packing: Packing, layouts: &Layouts) -> Result<()> {
        let module = layouts.module;
        if let Some(object) = object(module, ty) {
            (self.class, self.scalar) = ("OBJECT", object);
            return Ok(());
        }
        let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct."];
        self.name = prefixes
            .into_iter()
            .fold(module.struct_name(ty), trimmed)
            .into();
        (self.class, self.rows) = ("STRUCT", 1);
        let annotation = layouts.annotations.of_struct(ty).filter(|it| it.size != 0);
        for member in annotation
            .into_iter()
            .flat_map(|it| layouts.members(it, packing))
        {
            if object(module, module.without_arrays(member.ty)).is_some() {
                continue;
            }
            let mut inner = Self::new(member, packing, layouts)?;
            if module[member.ty].name().is_none() || inner.columns != 0 {
                let factors = [inner.rows, inner.columns, inner.elements];
                let scalars = factors
                    .iter()
                    .fold(1u32, |all, &it| all.wrapping_mul(it.max(1)));
                self.columns = self.columns.wrapping_add(scalars);
                inner.add_bitfields(member.annotation, layouts)?;
            }
            self.size = inner.offset.wrapping_add(inner.size);
            self.members.push(inner);
        }
        let before = self
            .elements
            .saturating_sub(1)
            .wrapping_mul(whole_rows(self.size));
        self.size = self.size.wrapping_add(before);
        Ok(())
    }

    /// Bitfields are members of the integer that holds them, and have its type.
    fn add_bitfields(&mut self, annotation: &FieldAnnotation, layouts: &Layouts) -> Result<()> {
        let mut offset = 0u32;
        for bitfield in &annotation.bitfields {
            layouts.budget.spend(size_of::<Self>() + self.name.len())?;
            self.members.push(Self {
                name: self.name.clone(),
                class: "BIT_FIELD",
                columns: bitfield.bitfield_width,
                offset,
                members: Vec::new(),
                ..*self
            });
            offset = offset.wrapping_add(bitfield.bitfield_width);
        }
        Ok(())
    }

    pub(super) fn write(&self, to: &mut Writer) -> Result<()> {
        to.section("ID3D12ShaderReflectionType:", |to| {
            to.named("D3D12_SHADER_TYPE_DESC", &self.name, |to| {
                to.constant("Class", "D3D_SVC_", self.class);
                to.constant("Type", "D3D_SVT_", self.scalar);
                to.number("Elements", self.elements);
                to.number("Rows", self.rows);
                to.number("Columns", self.columns);
                to.count("Members", self.members.len());
                to.number("Offset", self.offset);
            })?;
            to.braced(&self.members, |to, member| member.write(to))
        })
    }
}

pub(super) fn whole_rows(size: u32) -> u32 {
    size.wrapping_add(ROW - 1) / ROW * ROW
}

/// The items in a type, if that is no more than `levels` arrays or vectors deep.
fn count_within(module: &Module, ty: TypeId, levels: u32) -> Option<u64> {
    match module[ty] {
        Type::Array { len, element } => {
            count_within(module, element, levels.checked_sub(1)?)?.checked_mul(len)
        }
        Type::Vector { len, .. } => (levels > 0).then_some(len.into()),
        _ => Some(1),
    }
}

/// A scalar's constant, its name and its bytes in a cbuffer.
fn scalar(ty: ComponentType, is_16_bit_native: bool) -> (&'static str, &'static str, u32) {
    use ComponentType as T;
    match (ty, is_16_bit_native) {
        (T::I1, _) => ("BOOL", "bool", 4),
        (T::I16, true) => ("INT16", "int16_t", 2),
        (T::I16, false) => ("MIN16INT", "min16int", 4),
        (T::U16, true) => ("UINT16", "uint16_t", 2),
        (T::U16, false) => ("MIN16UINT", "min16uint", 4),
        (T::F16 | T::SNORM_F16 | T::UNORM_F16, true) => ("FLOAT16", "float16_t", 2),
        (T::F16 | T::SNORM_F16 | T::UNORM_F16, false) => ("MIN16FLOAT", "min16float", 4),
        (T::I32, _) => ("INT", "int", 4),
        (T::U32, _) => ("UINT", "uint", 4),
        (T::F32 | T::SNORM_F32 | T::UNORM_F32, _) => ("FLOAT", "float", 4),
        (T::I64, _) => ("INT64", "int64_t", 8),
        (T::U64, _) => ("UINT64", "uint64_t", 8),
        (T::F64 | T::SNORM_F64 | T::UNORM_F64, _) => ("DOUBLE", "double", 8),
        _ => ("VOID", "", 4),
    }
}

/// Where DXC means to take off a prefix, it takes off any of that prefix's letters.
fn trimmed<'a>(name: &'a [u8], prefix: &str) -> &'a [u8] {
    let letters = name.iter().take_while(|it| prefix.as_bytes().contains(it));
    &name[letters.count()..]
}

/// The constant of a struct that DXC takes for an object. That goes by the start of its name, so
/// it includes a user's `BufferOutput`, and no `RW` type once the `R` has been trimmed.
fn object(module: &Module, ty: TypeId) -> Option<&'static str> {
    /// A name, or its start before a `*`, and its constant.
    type Patterns<const N: usize> = [(&'static str, &'static str); N];
    const PLAIN: Patterns<8> = [
        ("SamplerState", "SAMPLER"),
        ("SamplerComparisonState", "SAMPLER"),
        ("PointStream*", "VOID"),
        ("LineStream*", "VOID"),
        ("TriangleStream*", "VOID"),
        ("AppendStructuredBuffer*", "APPEND_STRUCTURED_BUFFER"),
        ("ConsumeStructuredBuffer*", "CONSUME_STRUCTURED_BUFFER"),
        ("ConstantBuffer*", "CBUFFER"),
    ];
    const ORDERED: Patterns<7> = [
        ("ByteAddressBuffer", "BYTEADDRESS_BUFFER"),
        ("Buffer*", "BUFFER"),
        ("StructuredBuffer*", "STRUCTURED_BUFFER"),
        ("Texture1D*", "TEXTURE1D"),
        ("Texture2D*", "TEXTURE2D"),
        ("Texture3D*", "TEXTURE3D"),
        ("TextureCube*", "TEXTURECUBE"),
    ];
    let find = |patterns: &[(&str, &'static str)], name: &[u8]| {
        let fits = |pattern: &str| match pattern.strip_suffix('*') {
            Some(start) => name.starts_with(start.as_bytes()),
            None => name == pattern.as_bytes(),
        };
        patterns.iter().find(|it| fits(it.0)).map(|it| it.1)
    };
    let name = trimmed(trimmed(module.struct_name(ty), "class."), "struct.");
    if name.ends_with(b"_slice_type") {
        return None;
    }
    find(&PLAIN, name).or_else(|| find(&ORDERED, trimmed(name, "RasterizerOrdered")))
}
