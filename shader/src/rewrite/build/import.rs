//! Giving a module the names and layouts that an earlier build of it has.
//!
//! The module may have been edited since. A struct keeps its layout if it has the same name and
//! members, and a function its parameters if it has the same name and type.

use dxil_base::{Result, limits::TYPE_NESTING, text::printable};
use dxil_bitcode::ir::{ConstantKind, Module, Text, Type, TypeId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Program;
use crate::metadata::{
    FieldAnnotation, FunctionAnnotation, ParameterAnnotation, Records, Resource, ResourceType,
    StructAnnotation, TemplateArgument, TypeAnnotations,
};
use crate::reflect::layout::Packing;

/// Adds to `records`, which are `module`'s, what they lack. It gives a warning for each resource
/// that is left without what the original has.
pub(super) fn names_and_layouts(
    module: &mut Module,
    records: &mut Records,
    original: &Program,
) -> Result<Vec<String>> {
    let mut importer = Importer::new(module, original.module());
    let old_annotations = original.type_annotations()?;
    importer.structs(&mut records.type_annotations, old_annotations);
    importer.functions(&mut records.type_annotations, old_annotations);

    root_signatures(importer.new, records, original)?;

    let (old, new) = (original.resources()?, &mut records.resources);
    let classes = [
        (&mut new.srvs, &old.srvs),
        (&mut new.uavs, &old.uavs),
        (&mut new.cbuffers, &old.cbuffers),
        (&mut new.samplers, &old.samplers),
    ];
    let has_names = old.iter().any(|resource| !resource.name.is_empty());
    let mut warnings = Vec::new();
    for (resources, old) in classes {
        let twins = twins(resources, old);
        for (resource, twin) in resources.iter_mut().zip(twins) {
            let Some(twin) = twin else {
                if has_names && resource.name.is_empty() {
                    let place = resource
                        .register()
                        .map(|register| format!(" at {register}"));
                    let (kind, place) = (resource.ty.kind, place.unwrap_or_default());
                    warnings.push(format!(
                        "the {kind}{place} is not in the original, and has no name"
                    ));
                }
                continue;
            };
            if resource.name.is_empty() {
                resource.name = importer.text(twin.name);
            }
            if has_layout(twin, importer.old, old_annotations)
                && !has_layout(resource, importer.new, &records.type_annotations)
            {
                let name = printable(&importer.new[resource.name]);
                warnings.push(format!(
                    "the type of {name} is not the original's, so it has no layout"
                ));
            }
        }
    }
    Ok(warnings)
}

/// DXC keeps the root signatures of a library's entry points in the reflection alone.
fn root_signatures(module: &Module, records: &mut Records, original: &Program) -> Result<()> {
    let old = original.entry_points()?.iter();
    let mut old: FxHashMap<_, _> = old
        .map(|entry| {
            (
                &original.module()[entry.name],
                &entry.properties.root_signature,
            )
        })
        .collect();
    for entry in &mut records.entry_points {
        if entry.properties.root_signature.is_empty()
            && let Some(signature) = old.remove(&module[entry.name])
        {
            entry.properties.root_signature.clone_from(signature);
        }
    }
    Ok(())
}

fn has_layout(resource: &Resource, module: &Module, annotations: &TypeAnnotations) -> bool {
    let annotation = resource
        .hlsl_type(module)
        .and_then(|ty| annotations.of_struct(ty));
    Packing::of_kind(resource.ty.kind).is_some() && annotation.is_some()
}

/// For each resource of one class, the old one that it is. While the list has the same kinds in
/// the same order, the order decides, so that registers can change. Otherwise registers decide, so
/// that resources can come and go, and the id pairs what is left.
fn twins<'a>(new: &[Resource], old: &'a [Resource]) -> Vec<Option<&'a Resource>> {
    let kind = |resource: &Resource| resource.ty.kind;
    if new.iter().map(kind).eq(old.iter().map(kind)) {
        return old.iter().map(Some).collect();
    }
    let place = |resource: &Resource| (resource.register(), resource.ty.kind);
    let mut by_place: FxHashMap<_, _> = old.iter().map(|twin| (place(twin), twin)).collect();
    let mut twins: Vec<_> = new
        .iter()
        .map(|resource| by_place.remove(&place(resource)))
        .collect();
    let id = |resource: &Resource| (resource.binding.id, resource.ty.kind);
    let mut left: FxHashMap<_, _> = by_place
        .into_values()
        .map(|twin| (id(twin), twin))
        .collect();
    for (twin, resource) in twins.iter_mut().zip(new) {
        if twin.is_none() && resource.name.is_empty() {
            *twin = left.remove(&id(resource));
        }
    }
    twins
}

struct Importer<'a> {
    new: &'a mut Module,
    old: &'a Module,
    /// The new module's structs, by name.
    structs: FxHashMap<Vec<u8>, TypeId>,
    /// For each old type that was asked for, the new one, unless it has changed.
    types: FxHashMap<TypeId, Option<TypeId>>,
}

impl<'a> Importer<'a> {
    fn new(new: &'a mut Module, old: &'a Module) -> Self {
        let types = (0..new.types().len()).map(TypeId::new);
        let named = types.filter(|&ty| !new.struct_name(ty).is_empty());
        Self {
            structs: named.map(|ty| (new.struct_name(ty).to_vec(), ty)).collect(),
            types: FxHashMap::default(),
            new,
            old,
        }
    }

    fn text(&mut self, text: Text) -> Text {
        if text.is_empty() {
            Text::EMPTY
        } else {
            self.new.add_text(&self.old[text])
        }
    }

    /// The same type in the new module, to which it is added if no struct there has its name.
    fn ty(&mut self, old: TypeId, depth: usize) -> Option<TypeId> {
        if let Some(&known) = self.types.get(&old) {
            return known;
        }
        // This also ends the walk of a struct that points to itself.
        self.types.insert(old, None);
        TYPE_NESTING.check(depth).ok()?;
        let mut ty = self.old[old].clone();
        let parts = ty.subtypes().map(|part| self.ty(part, depth + 1));
        let parts = parts.collect::<Option<Vec<_>>>()?;
        match &mut ty {
            Type::Pointer { pointee: only, .. }
            | Type::Array { element: only, .. }
            | Type::Vector { element: only, .. } => *only = parts[0],
            Type::Function {
                result, parameters, ..
            } => {
                (*result, *parameters) = (parts[0], parts[1..].into());
            }
            Type::Struct { members, .. } => *members = parts.into(),
            _ => {}
        }
        let new = match self.structs.get(self.old.struct_name(old)) {
            Some(&namesake) => Some(namesake).filter(|&it| self.new[it].members() == ty.members()),
            None => {
                if let Type::Struct {
                    name: Some(name), ..
                }
                | Type::Opaque { name } = &mut ty
                {
                    *name = self.text(*name);
                }
                Some(self.new.add_type(ty))
            }
        };
        self.types.insert(old, new);
        new
    }

    fn structs(&mut self, new: &mut TypeAnnotations, old: &TypeAnnotations) {
        let own = new.structs().iter().enumerate();
        let own: FxHashMap<_, _> = own.map(|(position, it)| (it.ty, position)).collect();
        for annotation in old.structs() {
            let Some(imported) = self.structure(annotation) else {
                continue;
            };
            match own.get(&imported.ty) {
                Some(&position) => complete(&mut new.structs_mut()[position], imported),
                None => new.structs_mut().push(imported),
            }
        }
    }

    fn structure(&mut self, old: &StructAnnotation) -> Option<StructAnnotation> {
        let ty = self.ty(old.ty, 0)?;
        let fields = old.fields.iter().map(|field| self.field(field)).collect();
        let mut new = StructAnnotation::new(ty, old.size, fields);
        let arguments = old
            .properties
            .template_arguments
            .iter()
            .map(|argument| match *argument {
                TemplateArgument::Type(ty) => self.ty(ty, 0).map(TemplateArgument::Type),
                TemplateArgument::Integer(number) => Some(TemplateArgument::Integer(number)),
                TemplateArgument::Other(_) => None,
            });
        new.properties.template_arguments = arguments.collect::<Option<_>>().unwrap_or_default();
        Some(new)
    }

    fn field(&mut self, old: &FieldAnnotation) -> FieldAnnotation {
        FieldAnnotation {
            name: self.text(old.name),
            semantic: self.text(old.semantic),
            resource: old.resource.and_then(|words| self.resource_words(words)),
            bitfields: old
                .bitfields
                .iter()
                .map(|bitfield| self.field(bitfield))
                .collect(),
            // What they hold is unknown, and has the old module's ids.
            unknown: Vec::new(),
            ..*old
        }
    }

    fn resource_words(&mut self, old: Value) -> Option<Value> {
        let words = ResourceType::constant_words(self.old, old)?;
        let ty = self.ty(self.old.constant_type(old)?, 0)?;
        let words = words.map(|word| self.new.add_integer(32, word.into()));
        let members = self.new.add_list(words);
        Some(self.new.add_constant(ty, ConstantKind::Aggregate(members)))
    }

    fn functions(&mut self, new: &mut TypeAnnotations, old: &TypeAnnotations) {
        let own: FxHashSet<_> = new.functions().iter().map(|it| it.function).collect();
        let lacking = self
            .new
            .functions()
            .map(|(id, ..)| id)
            .filter(|id| !own.contains(id));
        let mut lacking: FxHashMap<_, _> =
            lacking.map(|id| (self.new.name(id).to_vec(), id)).collect();
        for annotation in old.functions() {
            if let Some(function) = lacking.remove(self.old.name(annotation.function))
                && self.ty(self.old[annotation.function].value_type, 0)
                    == Some(self.new[function].value_type)
            {
                let result = self.parameter(&annotation.result);
                let parameters = annotation
                    .parameters
                    .iter()
                    .map(|it| self.parameter(it))
                    .collect();
                new.functions_mut()
                    .push(FunctionAnnotation::new(function, result, parameters));
            }
        }
    }

    fn parameter(&mut self, old: &ParameterAnnotation) -> ParameterAnnotation {
        ParameterAnnotation {
            field: self.field(&old.field),
            ..old.clone()
        }
    }
}

/// Adds what a debug module leaves out, since an older validator would not know it.
fn complete(own: &mut StructAnnotation, imported: StructAnnotation) {
    if own.properties.template_arguments.is_empty() {
        own.properties.template_arguments = imported.properties.template_arguments;
    }
    for (field, imported) in own.fields.iter_mut().zip(imported.fields) {
        field.resource = field.resource.or(imported.resource);
        if field.vector_size == 0 {
            field.vector_size = imported.vector_size;
        }
        if field.bitfields.is_empty() && field.name.is_empty() {
            field.bitfields = imported.bitfields;
        }
    }
}
