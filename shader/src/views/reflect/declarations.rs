//! The type annotations as HLSL declarations, each struct once, with offsets in comments.

use super::layout::{Layouts, Member, Packing};
use super::{Field, build::LISTED_CLASSES, usage::UsedMembers};
use crate::metadata::{
    FieldAnnotation, FunctionAnnotation, InputQualifier, ParameterAnnotation, PayloadAnnotation,
    Resource, StructAnnotation,
};
use crate::{Shader, names::unmangled};
use dxil_base::text::{Put, printable};
use dxil_base::{Result, limits::OUTPUT_SIZE, put};
use dxil_bitcode::ir::{Type, TypeId};
use dxil_container::{InterpolationMode, ResourceClass, ResourceKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// The column at which comments start, unless the text before them is longer.
const COMMENT_COLUMN: usize = 52;

/// Appends the structs, the buffers and the functions that the file describes, as HLSL. It says so
/// where that description has been stripped.
pub fn write_types(shader: &Shader, out: &mut Vec<u8>) -> Result<()> {
    // Read first, so that a program that is its own description is read once.
    let code = shader.program().ok();
    let program = shader.described()?;
    let resources = program.resources()?;
    let listed = LISTED_CLASSES.iter().flat_map(|&it| resources.of_class(it));
    let buffers: Vec<_> = listed
        .filter_map(|it| Some((it, Packing::of(it)?)))
        .collect();
    let payloads = program.payload_annotations()?.iter();
    let layouts = Layouts::new(program)?;
    let mut printer = Printer {
        used: UsedMembers::find(code, program, &layouts)?,
        layouts,
        packings: FxHashMap::default(),
        payloads: payloads.map(|it| (it.ty, it)).collect(),
        start: out.len(),
        out,
    };
    for &(resource, packing) in &buffers {
        if let Some(ty) = resource.hlsl_type(program.module()) {
            printer.note_packing(ty, packing);
        }
    }
    printer.structs(&buffers)?;
    for (resource, packing) in buffers {
        printer.buffer(resource, packing)?;
    }
    for function in printer.layouts.annotations.functions() {
        printer.function(function)?;
    }
    if printer.out.len() == printer.start {
        printer
            .out
            .put("// The file describes no struct, buffer or parameter.\n");
    }
    Ok(())
}

struct Printer<'a> {
    layouts: Layouts<'a>,
    used: UsedMembers,
    /// How the buffers that hold a struct pack it.
    packings: FxHashMap<TypeId, Vec<Packing>>,
    payloads: FxHashMap<TypeId, &'a PayloadAnnotation>,
    out: &'a mut Vec<u8>,
    start: usize,
}

impl<'a> Printer<'a> {
    fn note_packing(&mut self, ty: TypeId, packing: Packing) {
        let module = self.layouts.module;
        let packings = self.packings.entry(ty).or_default();
        if !packings.contains(&packing) {
            packings.push(packing);
            for &member in module[ty].members() {
                self.note_packing(module.without_arrays(member), packing);
            }
        }
    }

    fn paragraph(&mut self) {
        if self.out.len() > self.start {
            self.out.push(b'\n');
        }
    }

    fn line(&mut self, code: &str, comment: &str) -> Result<()> {
        let code = printable(code.as_bytes());
        match comment {
            "" => put!(self.out, "{code}\n"),
            _ => put!(self.out, "{code:<0$} // {comment}\n", COMMENT_COLUMN - 1),
        };
        OUTPUT_SIZE.check(self.out.len())
    }

    fn name(&self, ty: TypeId) -> Result<String> {
        self.layouts.budget.text(self.layouts.struct_name(ty))
    }

    fn structs(&mut self, buffers: &[(&Resource, Packing)]) -> Result<()> {
        let layouts = &self.layouts;
        let own: FxHashSet<_> = buffers
            .iter()
            .map(|it| it.0.hlsl_type(layouts.module))
            .collect();
        let structs = layouts.annotations.structs().iter();
        let structs = structs.filter(|it| !own.contains(&Some(it.ty)) && !layouts.is_object(it.ty));
        // The compiler copies a struct for the buffers that hold it, and may keep the original.
        let is_held = |it: &StructAnnotation| self.packings.contains_key(&it.ty);
        let held = structs.clone().filter(|it| is_held(it));
        let held: FxHashSet<_> = held.map(|it| layouts.struct_name(it.ty)).collect();
        let structs = structs.filter(|it| {
            is_held(it)
                || self.payloads.contains_key(&it.ty)
                || !held.contains(layouts.struct_name(it.ty))
        });
        let structs: Vec<_> = structs.collect();
        structs.into_iter().try_for_each(|it| self.structure(it))
    }

    fn structure(&mut self, of: &'a StructAnnotation) -> Result<()> {
        let packings = self.packings.get(&of.ty).cloned();
        let place = |packing| match (packing, &packings) {
            (Packing::Rows, _) => "in a cbuffer",
            (Packing::Tight, Some(_)) => "in a structured buffer",
            (Packing::Tight, None) => "in memory",
        };
        let used = packings.as_deref().unwrap_or(&[Packing::Tight]);
        let size = |&it: &_| {
            format!(
                "{} bytes {}",
                self.layouts.struct_size(of.ty, it),
                place(it)
            )
        };
        let sizes: Vec<_> = used.iter().map(size).collect();
        let attribute = if self.payloads.contains_key(&of.ty) {
            "[raypayload] "
        } else {
            ""
        };
        self.paragraph();
        self.line(
            &format!("struct {attribute}{} {{", self.name(of.ty)?),
            &sizes.join(" | "),
        )?;
        self.members(of, used)?;
        self.line("};", "")
    }

    /// Each member, with its place under each packing.
    fn members(&mut self, of: &'a StructAnnotation, packings: &[Packing]) -> Result<()> {
        let members = |&it: &Packing| (it, self.layouts.members(of, it).collect::<Vec<_>>());
        let laid_out: Vec<_> = packings.iter().map(members).collect();
        for (index, annotation) in of.fields.iter().enumerate() {
            let (mut places, mut fields) = (Vec::new(), Vec::new());
            for (packing, members) in &laid_out {
                let field = self.layouts.field(members[index], *packing)?;
                places.push(place(&field));
                fields = self.layouts.bitfields(members[index], *packing)?;
                if fields.is_empty() {
                    fields.push(field);
                }
            }
            let access = self.access(of.ty, index);
            for field in fields {
                let mut comment = places.join(" | ");
                if let Some(bits) = &field.bits {
                    comment += &format!(", from bit {}", bits.offset);
                }
                if self.used.contains(of.ty, index) {
                    comment += ", used";
                }
                let declaration = self.declaration(&field, annotation)?;
                self.line(&format!("    {declaration}{access};"), &comment)?;
            }
        }
        Ok(())
    }

    /// The access qualifiers of a payload's member.
    fn access(&self, ty: TypeId, member: usize) -> String {
        let field = self.payloads.get(&ty).and_then(|it| it.fields.get(member));
        let Some(stages) = field.and_then(|it| it.access).map(|it| it.stages()) else {
            return String::new();
        };
        let reads: Vec<_> = stages.iter().filter(|it| it.1).map(|it| it.0).collect();
        let writes: Vec<_> = stages.iter().filter(|it| it.2).map(|it| it.0).collect();
        format!(
            " : read({}) : write({})",
            reads.join(", "),
            writes.join(", ")
        )
    }

    fn declaration(&self, field: &Field, annotation: &FieldAnnotation) -> Result<String> {
        let orientation = match field.shape.as_ref().and_then(|it| it.row_major) {
            Some(true) => "row_major",
            Some(false) => "column_major",
            None => "",
        };
        let precise = if annotation.precise { "precise" } else { "" };
        let interpolation = interpolation(annotation.interpolation);
        let words = [
            precise,
            interpolation,
            orientation,
            &field.type_name,
            &field.name,
        ];
        let words: Vec<_> = words.into_iter().filter(|it| !it.is_empty()).collect();
        let mut text = words.join(" ");
        for length in field.array.iter().flat_map(|it| &it.dimensions) {
            text += &format!("[{length}]");
        }
        if let Some(bits) = &field.bits {
            text += &format!(" : {}", bits.width);
        }
        let semantic = self
            .layouts
            .budget
            .stated_text(&self.layouts.module[annotation.semantic])?;
        Ok(semantic
            .into_iter()
            .fold(text, |text, it| format!("{text} : {it}")))
    }

    fn buffer(&mut self, resource: &Resource, packing: Packing) -> Result<()> {
        let (layouts, ty) = (&self.layouts, &resource.ty);
        let outer = layouts.annotation_of(resource);
        let size = match (packing, outer) {
            (Packing::Tight, _) => format!("stride {}", ty.stride),
            (Packing::Rows, Some(outer)) if ty.size == 0 => format!("{} bytes", outer.size),
            (Packing::Rows, _) => format!("{} bytes", ty.size),
        };
        let name = layouts.budget.stated_text(&layouts.module[resource.name])?;
        let name = name.unwrap_or_else(|| "/* no name */".into()) + &binding(resource);
        let (object, keyword) = match ty.kind {
            ResourceKind::CBUFFER => ("ConstantBuffer", "cbuffer"),
            ResourceKind::TBUFFER => ("TextureBuffer", "tbuffer"),
            _ if ty.rasterizer_ordered => ("RasterizerOrderedStructuredBuffer", ""),
            _ if ty.class == ResourceClass::UAV => ("RWStructuredBuffer", ""),
            _ => ("StructuredBuffer", ""),
        };
        let is_object = packing == Packing::Tight || layouts.view_of(resource).is_some();
        let element = outer
            .filter(|_| is_object)
            .and_then(|it| layouts.members(it, packing).next());
        let element = element.map(|it| self.unnamed(it, packing)).transpose()?;
        let is_empty = layouts.is_empty(resource);
        if is_empty && packing == Packing::Rows {
            return Ok(());
        }
        self.paragraph();
        match (element, outer) {
            (Some(element), _) => self.line(&format!("{object}<{element}> {name};"), &size),
            (None, Some(outer)) => {
                self.line(&format!("{keyword} {name} {{"), &size)?;
                self.members(outer, &[packing])?;
                self.line("};", "")
            }
            (None, None) => {
                let why = if is_empty {
                    "it is empty"
                } else {
                    "its layout was stripped"
                };
                self.line(
                    &format!("{object}</* unknown */> {name};"),
                    &format!("{size}; {why}"),
                )
            }
        }
    }

    /// A member's declaration without its name.
    fn unnamed(&self, member: Member, packing: Packing) -> Result<String> {
        let mut field = self.layouts.field(member, packing)?;
        field.name.clear();
        self.declaration(&field, member.annotation)
    }

    fn function(&mut self, of: &FunctionAnnotation) -> Result<()> {
        let module = self.layouts.module;
        let signature = &module[module[of.function].value_type];
        let result = signature.result().filter(|&it| module[it] != Type::Void);
        if result.is_none() && of.parameters.is_empty() {
            return Ok(());
        }
        let result = result
            .map(|ty| self.parameter(ty, &of.result))
            .transpose()?;
        let result = result.as_deref().unwrap_or("void");
        let (result, semantic) = result.split_at(result.find(" : ").unwrap_or(result.len()));
        let name = self
            .layouts
            .budget
            .text(unmangled(module.name(of.function)))?;
        let mut parameters = Vec::new();
        for (&ty, parameter) in signature.parameters().iter().zip(&of.parameters) {
            let declaration = self.parameter(ty, parameter)?;
            parameters.push(format!("{} {declaration}", passing(parameter.qualifier)));
        }
        self.paragraph();
        self.line(
            &format!("{result} {name}({}){semantic};", parameters.join(", ")),
            "",
        )
    }

    fn parameter(&self, ty: TypeId, of: &ParameterAnnotation) -> Result<String> {
        let text = self.declaration(&self.layouts.parameter(ty, of)?, &of.field)?;
        Ok(match &of.semantic_indices[..] {
            [] | [0] => text,
            indices => format!("{text} /* indices {indices:?} */"),
        })
    }
}

fn place(field: &Field) -> String {
    let text = format!("offset {:>4}, size {:>4}", field.offset, field.size);
    let stride = field.array.as_ref().map(|it| it.stride);
    stride
        .into_iter()
        .fold(text, |text, it| format!("{text}, stride {it}"))
}

/// What follows a resource's name: its length, and its register if it has one yet.
fn binding(resource: &Resource) -> String {
    let binding = resource.binding;
    let length = match binding.size {
        _ if binding.is_unbounded() => "[]".into(),
        1 => String::new(),
        size => format!("[{size}]"),
    };
    match (resource.register(), binding.space) {
        (Some(register), _) => format!("{length} : register({})", register.hlsl()),
        (None, 0 | u32::MAX) => length,
        (None, space) => format!("{length} : register(space{space})"),
    }
}

fn interpolation(mode: InterpolationMode) -> &'static str {
    match mode {
        InterpolationMode::CONSTANT => "nointerpolation",
        InterpolationMode::LINEAR => "linear",
        InterpolationMode::LINEAR_CENTROID => "centroid",
        InterpolationMode::LINEAR_NOPERSPECTIVE => "noperspective",
        InterpolationMode::LINEAR_NOPERSPECTIVE_CENTROID => "noperspective centroid",
        InterpolationMode::LINEAR_SAMPLE => "sample",
        InterpolationMode::LINEAR_NOPERSPECTIVE_SAMPLE => "noperspective sample",
        _ => "",
    }
}

/// How a parameter is passed. What HLSL spells in the type, which lowering drops, is a comment.
fn passing(qualifier: InputQualifier) -> String {
    let keywords = match qualifier {
        InputQualifier::IN => "in",
        InputQualifier::OUT => "out",
        InputQualifier::INOUT => "inout",
        InputQualifier::OUT_INDICES => "out indices",
        InputQualifier::OUT_VERTICES => "out vertices",
        InputQualifier::OUT_PRIMITIVES => "out primitives",
        InputQualifier::IN_PAYLOAD => "in payload",
        other => return format!("/* {other} */"),
    };
    keywords.into()
}
