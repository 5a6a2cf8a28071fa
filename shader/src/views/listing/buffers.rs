//! Buffer Definitions: the layout of each cbuffer, tbuffer and structured buffer.

use crate::Program;
use crate::metadata::{
    FieldAnnotation, MatrixOrientation, Resource, ShaderFlags, StructAnnotation,
};
use dxil_base::{Result, error, limits::OUTPUT_SIZE, text::Put, text::printable};
use dxil_bitcode::ir::{DataLayout, Module, Type, TypeId};
use dxil_bitcode::text::StructNames;
use dxil_container::{ComponentType, ResourceKind};
use std::cell::OnceCell;

/// The column at which offsets start, unless the text before them is longer.
const OFFSET_COLUMN: usize = 54;

const NOT_ANNOTATED: &str = "(type annotation not present)\n";

/// By `ComponentType`.
#[rustfmt::skip]
const SCALARS: [&str; 19] = [
    "unknown", "bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half", "float",
    "double", "snorm_half", "unorm_half", "snorm_float", "unorm_float", "snorm_double",
    "unorm_double", "int8_t_packed", "uint8_t_packed",
];

struct Definitions<'a> {
    program: &'a Program,
    module: &'a Module,
    /// The module that DXC loads first, and whose structs keep their names.
    loaded_after: Option<&'a Module>,
    names: OnceCell<StructNames<'a>>,
    layout: OnceCell<DataLayout<'a>>,
}

/// Where a field or struct stands.
#[derive(Clone, Copy)]
struct Place {
    indent: usize,
    offset: u32,
    /// The size to print after the offset, or 0.
    size: u32,
    /// Whether offsets follow the data layout, as in a structured buffer, or the annotations.
    is_structured: bool,
}

impl Place {
    fn outermost(size: u32, is_structured: bool) -> Self {
        Self {
            indent: 3,
            offset: 0,
            size,
            is_structured,
        }
    }

    fn start_line(self, out: &mut Vec<u8>) -> &mut Vec<u8> {
        out.put(";").put_spaces(self.indent)
    }

    /// Ends the line that began at `start`.
    fn end_line(self, start: usize, out: &mut Vec<u8>) {
        out.put_spaces(OFFSET_COLUMN.saturating_sub(out.len() - start));
        out.put("; Offset:").put_int_right(self.offset, 5);
        if self.size != 0 {
            out.put(" Size: ").put_int_right(self.size, 5);
        }
        out.push(b'\n');
    }
}

pub(super) fn write(
    program: &Program,
    loaded_after: Option<&Module>,
    out: &mut Vec<u8>,
) -> Result<()> {
    let resources = program.resources()?;
    let definitions = Definitions {
        program,
        module: program.module(),
        loaded_after,
        names: OnceCell::new(),
        layout: OnceCell::new(),
    };
    out.put(";\n; Buffer Definitions:\n;\n");
    for resource in &resources.cbuffers {
        definitions.buffer("cbuffer", resource, out)?;
    }
    for resource in &resources.srvs {
        match resource.ty.kind {
            ResourceKind::STRUCTURED_BUFFER => definitions.structured_buffer(resource, out)?,
            ResourceKind::TBUFFER => definitions.buffer("tbuffer", resource, out)?,
            _ => {}
        }
    }
    let is_structured = |uav: &&Resource| uav.ty.kind == ResourceKind::STRUCTURED_BUFFER;
    let mut uavs = resources.uavs.iter().filter(is_structured);
    uavs.try_for_each(|resource| definitions.structured_buffer(resource, out))
}

impl<'a> Definitions<'a> {
    /// DXC drops all the annotations if any is malformed, and lists the shader without them.
    fn annotation(&self, ty: TypeId) -> Option<&'a StructAnnotation> {
        self.program.type_annotations().ok()?.of_struct(ty)
    }

    fn layout(&self) -> &DataLayout<'a> {
        self.layout.get_or_init(|| DataLayout::new(self.module))
    }

    fn is_struct(&self, ty: TypeId) -> bool {
        matches!(self.module[ty], Type::Struct { .. } | Type::Opaque { .. })
    }

    fn is_matrix(&self, ty: TypeId) -> bool {
        self.module.struct_name(ty).starts_with(b"class.matrix.")
    }

    /// Prints the heading of a resource's definition, and gives its type.
    fn open(&self, heading: &str, resource: &Resource, out: &mut Vec<u8>) -> Result<TypeId> {
        let name = &self.module[resource.name];
        out.put("; ").put(heading).put(" ").put(name);
        out.put("\n; {\n;\n");
        OUTPUT_SIZE.check(out.len())?;
        resource.hlsl_type(self.module).ok_or_else(|| {
            let (class, id) = (resource.ty.class, resource.binding.id);
            let fault = error!("symbol: expected a pointer to a struct, found another type");
            let what = format!("!dx.resources: {class} {id} \"{}\"", printable(name));
            self.program.locate(fault.within(what))
        })
    }

    fn buffer(&self, keyword: &str, resource: &Resource, out: &mut Vec<u8>) -> Result<()> {
        let ty = self.open(keyword, resource, out)?;
        let stated_size = (keyword == "cbuffer").then_some(resource.ty.size);
        match (self.annotation(ty), stated_size) {
            (Some(annotation), _) => {
                let place = Place::outermost(stated_size.unwrap_or(annotation.size), false);
                self.structure(ty, &self.module[resource.name], place, out)?;
            }
            (None, Some(size)) => _ = put_bytes(size.into(), out).put(";\n"),
            (None, None) => _ = out.put(";   ").put(NOT_ANNOTATED).put(";\n"),
        }
        out.put("; }\n;\n");
        Ok(())
    }

    fn structured_buffer(&self, resource: &Resource, out: &mut Vec<u8>) -> Result<()> {
        const NAME: &[u8] = b"$Element";
        let buffer = self.open("Resource bind info for", resource, out)?;
        let element = resource.element(self.module).unwrap_or(buffer);
        let holds_structs = self.is_struct(element) && !self.is_matrix(element);
        // Any other element is described by the first field of the buffer's own type.
        let described = if holds_structs { element } else { buffer };
        let size = self.layout().size_of(described);
        let place = Place::outermost(size as u32, holds_structs);
        match self.annotation(described) {
            None => _ = put_bytes(size, out),
            Some(_) if holds_structs => self.structure(element, NAME, place, out)?,
            Some(annotation) => {
                let blank = FieldAnnotation::default();
                let field = annotation.fields.first().unwrap_or(&blank);
                self.field(element, field, NAME, place, out)?;
            }
        }
        out.put(if holds_structs {
            "; }\n;\n"
        } else {
            ";\n; }\n;\n"
        });
        Ok(())
    }

    fn structure(&self, ty: TypeId, name: &[u8], place: Place, out: &mut Vec<u8>) -> Result<()> {
        let names = || StructNames::new(self.module, self.loaded_after);
        let type_name = self.names.get_or_init(names).get(ty);
        place
            .start_line(out)
            .put("struct ")
            .put(type_name)
            .put("\n");
        place.start_line(out).put("{\n;\n");
        let inside = Place {
            indent: place.indent + 4,
            size: 0,
            ..place
        };
        match self.annotation(ty) {
            Some(annotation) => self.members(annotation, inside, out)?,
            None => _ = inside.start_line(out).put("/* empty struct */\n"),
        }
        place.start_line(out).put("\n");
        let start = out.len();
        place.start_line(out).put("} ").put(name).put(";");
        place.end_line(start, out);
        out.put(";\n");
        Ok(())
    }

    fn members(&self, of: &StructAnnotation, place: Place, out: &mut Vec<u8>) -> Result<()> {
        let blank = FieldAnnotation::default();
        let offsets = || self.layout().member_offsets(of.ty);
        let mut offsets = place.is_structured.then(offsets);
        for (index, &ty) in self.module[of.ty].members().iter().enumerate() {
            let field = of.fields.get(index).unwrap_or(&blank);
            let offset = match offsets.as_mut().and_then(Iterator::next) {
                Some(offset) => offset as u32,
                None => field.offset.unwrap_or(u32::MAX),
            };
            let offset = place.offset.wrapping_add(offset);
            let name = &self.module[field.name];
            self.field(ty, field, name, Place { offset, ..place }, out)?;
            OUTPUT_SIZE.check(out.len())?;
        }
        Ok(())
    }

    fn field(
        &self,
        ty: TypeId,
        field: &FieldAnnotation,
        name: &[u8],
        place: Place,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let element = self.module.without_arrays(ty);
        let count = self.array_size(ty, field);
        let put_declarator = |out: &mut Vec<u8>| {
            out.put(name);
            if count != 0 {
                out.put("[").put_int(count).put("]");
            }
            out.push(b';');
        };
        let is_struct = field.matrix.is_none() && self.is_struct(element);
        let unsized_place = Place { size: 0, ..place };
        if is_struct && element == ty {
            return self.structure(ty, name, unsized_place, out);
        }
        if is_struct && !self.is_matrix(element) {
            // So an array of structs ends in two semicolons, as it does with DXC.
            let mut declarator = Vec::new();
            put_declarator(&mut declarator);
            return self.structure(element, &declarator, unsized_place, out);
        }
        let start = out.len();
        place.start_line(out);
        let scalar = self.scalar_name(field.component_type);
        match (&field.matrix, &self.module[element]) {
            (Some(matrix), _) => {
                out.put(match matrix.orientation {
                    MatrixOrientation::ROW_MAJOR => "row_major ",
                    MatrixOrientation::COLUMN_MAJOR => "column_major ",
                    _ => "",
                });
                out.put(scalar).put_int(matrix.rows).put("x");
                out.put_int(matrix.columns)
            }
            (None, &Type::Vector { len, .. }) => out.put(scalar).put_int(len),
            _ => out.put(scalar),
        };
        put_declarator(out.put(" "));
        place.end_line(start, out);
        Ok(())
    }

    /// The number of elements in all of a field's dimensions, or 0 if it is no array. DXC takes a
    /// matrix for an array of vectors, even where it is a struct.
    fn array_size(&self, mut ty: TypeId, field: &FieldAnnotation) -> u32 {
        let (mut count, mut dimensions) = (1u32, 0);
        while let Type::Array { len, element } = self.module[ty] {
            (count, dimensions, ty) = (count.wrapping_mul(len as u32), dimensions + 1, element);
        }
        let vectors = match &field.matrix {
            _ if dimensions == 0 => return 0,
            Some(_) if dimensions == 1 => return 0,
            Some(matrix) if matrix.orientation == MatrixOrientation::ROW_MAJOR => matrix.rows,
            Some(matrix) if matrix.orientation == MatrixOrientation::COLUMN_MAJOR => matrix.columns,
            _ => 1,
        };
        count / vectors.max(1)
    }

    fn scalar_name(&self, ty: ComponentType) -> &'static str {
        let low_precision = match ty {
            ComponentType::I16 => Some("min16i"),
            ComponentType::U16 => Some("min16ui"),
            ComponentType::F16 => Some("min16float"),
            ComponentType::SNORM_F16 => Some("snorm_min16f"),
            ComponentType::UNORM_F16 => Some("unorm_min16f"),
            _ => None,
        };
        let is_native = |flags: ShaderFlags| flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
        let low_precision = low_precision.filter(|_| !self.program.flags().is_ok_and(is_native));
        low_precision.unwrap_or(SCALARS.get(ty.0 as usize).unwrap_or(&SCALARS[0]))
    }
}

/// What stands for a layout that the module does not describe.
fn put_bytes(size: u64, out: &mut Vec<u8>) -> &mut Vec<u8> {
    out.put(";   [")
        .put_int(size)
        .put(" x i8] ")
        .put(NOT_ANNOTATED)
}
