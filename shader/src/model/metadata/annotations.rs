//! What HLSL says of a struct, field, function or parameter and LLVM's types cannot.

use super::{PayloadAccess, ResourceType, codec::*};
use dxil_base::{Result, bail, open_enum};
use dxil_bitcode::ir::{GlobalId, MetadataId, Module, Text, Type, TypeId, Value};
use dxil_container::{ComponentType, InterpolationMode};

open_enum! {
    /// How a matrix lies in memory.
    pub struct MatrixOrientation(u32) {
        UNDEFINED = 0 => "Undefined",
        ROW_MAJOR = 1 => "RowMajor",
        COLUMN_MAJOR = 2 => "ColumnMajor",
    }
}

open_enum! {
    /// How a parameter is passed.
    pub struct InputQualifier(u32) {
        IN = 0 => "In",
        OUT = 1 => "Out",
        INOUT = 2 => "Inout",
        INPUT_PATCH = 3 => "InputPatch",
        OUTPUT_PATCH = 4 => "OutputPatch",
        OUT_STREAM_0 = 5 => "OutStream0",
        OUT_STREAM_1 = 6 => "OutStream1",
        OUT_STREAM_2 = 7 => "OutStream2",
        OUT_STREAM_3 = 8 => "OutStream3",
        INPUT_PRIMITIVE = 9 => "InputPrimitive",
        OUT_INDICES = 10 => "OutIndices",
        OUT_VERTICES = 11 => "OutVertices",
        OUT_PRIMITIVES = 12 => "OutPrimitives",
        IN_PAYLOAD = 13 => "InPayload",
        NODE_IO = 14 => "NodeIO",
    }
}

tagged! {
    /// What HLSL says of a struct's member or of a parameter.
    pub struct FieldAnnotation {
        /// The name; empty if it is not stated.
        6 => name: Text,
        /// Whether it is `precise`.
        8 => precise: bool,
        /// The shape of a matrix, or of an array's matrices.
        2 => matrix: Option<Matrix>,
        /// The offset in a cbuffer, in bytes from the start of the struct.
        3 => offset: Option<u32>,
        /// The semantic, with its index; empty if there is none.
        4 => semantic: Text,
        /// The interpolation.
        5 => interpolation: InterpolationMode,
        /// The scalar type; `INVALID` for a struct.
        7 => component_type: ComponentType,
        /// Whether the shader reads this field of a cbuffer. Stated from validator 1.5.
        9 => used: bool,
        /// A constant that states a resource's type. See [`Self::resource_type`].
        10 => resource: Option<Value>,
        /// The bitfields that share this member.
        11 => bitfields: Vec<FieldAnnotation>,
        /// A bitfield's width, or 0.
        12 => bitfield_width: u32,
        /// A vector's length, or 0. Stated from validator 1.8.
        13 => vector_size: u32,
    }

    /// What a ray payload's qualifiers say of one field.
    pub struct PayloadField {
        /// Who may read and write it.
        0 => access: Option<PayloadAccess>,
    }

    /// The optional properties of a struct.
    pub struct StructProperties {
        /// The arguments of a template's instance.
        0 => template_arguments: Vec<TemplateArgument>,
    }
}

impl FieldAnnotation {
    /// The type of a field that is a resource. Stated from validator 1.8.
    pub fn resource_type(&self, module: &Module) -> Option<ResourceType> {
        ResourceType::from_constant(module, self.resource?)
    }
}

record! {
    /// The shape of a matrix.
    #[derive(Copy, Eq)]
    pub struct Matrix {
        /// The rows, as HLSL counts them.
        rows: u32,
        /// The columns.
        columns: u32,
        /// How it lies in memory.
        orientation: MatrixOrientation,
    }

    /// What HLSL says of a parameter or a result.
    pub struct ParameterAnnotation {
        /// How it is passed.
        qualifier: InputQualifier,
        /// Its type and semantic.
        field: FieldAnnotation,
        /// The semantic index of each row.
        semantic_indices: Vec<u32>,
    }
}

/// An argument of a template's instance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TemplateArgument {
    /// A type.
    Type(TypeId),
    /// A number.
    Integer(i64),
    /// An argument of another kind: the operands of its node, of which DXC writes none.
    Other(Vec<Option<MetadataId>>),
}

impl Field for TemplateArgument {
    fn blank() -> Self {
        Self::Other(Vec::new())
    }

    fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
        codec.node(|codec| self.walk_fields(codec))
    }
}

impl TemplateArgument {
    fn walk_fields<C: Codec>(&mut self, codec: &mut C) -> Result<()> {
        if C::DECODES
            && let [Some(tag), ..] = *codec.source()
        {
            match codec.module().metadata_integer(tag) {
                Some(0) => *self = Self::Type(Field::blank()),
                Some(1) => *self = Self::Integer(0),
                _ => {}
            }
        }
        match self {
            Self::Type(ty) => codec.selector(0).and_then(|()| codec.field("type", ty)),
            Self::Integer(number) => codec
                .selector(1)
                .and_then(|()| codec.field("integer", number)),
            Self::Other(operands) => extra(operands, codec),
        }
    }
}

/// What HLSL says of a struct.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StructAnnotation {
    /// The struct.
    pub ty: TypeId,
    /// Its size in a cbuffer, in bytes: 0 if it is empty or holds only resources.
    pub size: u32,
    /// One for each member of the type, or none for an empty struct. A base is the first member.
    pub fields: Vec<FieldAnnotation>,
    /// What later versions added.
    pub properties: StructProperties,
}

impl StructAnnotation {
    /// An annotation that is not of a template's instance.
    pub fn new(ty: TypeId, size: u32, fields: Vec<FieldAnnotation>) -> Self {
        Self {
            ty,
            size,
            fields,
            properties: StructProperties::default(),
        }
    }

    fn walk_body<C: Codec>(&mut self, codec: &mut C, members: usize) -> Result<()> {
        codec.field("size", &mut self.size)?;
        let has_properties = self.properties != StructProperties::default();
        let is_empty = if C::DECODES {
            codec.source().is_empty()
        } else {
            self.fields.is_empty()
        };
        if is_empty && !has_properties && (C::DECODES || members > 0) {
            return Ok(());
        }
        // Only the number of members tells the fields from the properties after them.
        codec.field_as("fields", &mut self.fields, |fields, codec| {
            exactly(members, fields, codec)
        })?;
        if codec.more(has_properties) {
            or_null(&mut self.properties, codec)?;
        }
        Ok(())
    }
}

/// As many items as a type has members or parameters.
fn exactly<T: Field, C: Codec>(count: usize, list: &mut Vec<T>, codec: &mut C) -> Result<()> {
    if !C::DECODES && list.len() != count {
        bail!("expected {count} annotations, found {}", list.len());
    }
    items(list, 0..count, codec, T::walk)
}

/// Walks a struct type, and gives the number of its members.
fn walk_struct_type(ty: &mut TypeId, codec: &mut impl Codec) -> Result<usize> {
    codec.field("type", ty)?;
    match &codec.module()[*ty] {
        ty @ (Type::Struct { .. } | Type::Opaque { .. }) => Ok(ty.members().len()),
        _ => bail!("type: expected a struct, found another type"),
    }
}

impl Field for StructAnnotation {
    fn blank() -> Self {
        Self::new(Field::blank(), 0, Vec::new())
    }

    fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
        let members = walk_struct_type(&mut self.ty, codec)?;
        codec.node(|codec| self.walk_body(codec, members))
    }
}

/// What HLSL says of a function.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FunctionAnnotation {
    /// The function.
    pub function: GlobalId,
    /// The result.
    pub result: ParameterAnnotation,
    /// One for each parameter.
    pub parameters: Vec<ParameterAnnotation>,
}

impl FunctionAnnotation {
    /// An annotation of `function`.
    pub fn new(
        function: GlobalId,
        result: ParameterAnnotation,
        parameters: Vec<ParameterAnnotation>,
    ) -> Self {
        Self {
            function,
            result,
            parameters,
        }
    }
}

impl Field for FunctionAnnotation {
    fn blank() -> Self {
        Self::new(Field::blank(), Field::blank(), Vec::new())
    }

    fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
        codec.field("function", &mut self.function)?;
        let module = codec.module();
        let count = module[module[self.function].value_type].parameters().len();
        codec.node(|codec| {
            codec.field("result", &mut self.result)?;
            codec.field_as("parameters", &mut self.parameters, |list, codec| {
                exactly(count, list, codec)
            })
        })
    }
}

/// The access qualifiers of a `[raypayload]` struct.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PayloadAnnotation {
    /// The struct.
    pub ty: TypeId,
    /// One for each member.
    pub fields: Vec<PayloadField>,
}

impl PayloadAnnotation {
    /// An annotation of `ty`.
    pub fn new(ty: TypeId, fields: Vec<PayloadField>) -> Self {
        Self { ty, fields }
    }
}

impl Field for PayloadAnnotation {
    fn blank() -> Self {
        Self::new(Field::blank(), Vec::new())
    }

    fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
        let members = walk_struct_type(&mut self.ty, codec)?;
        codec.field_as("fields", &mut self.fields, |fields, codec| {
            codec.node(|codec| exactly(members, fields, codec))
        })
    }
}
