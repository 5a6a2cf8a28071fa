//! The names and parameters of functions.

use super::layouts::{annotated, describe, matrix_rows};
use super::{Data, Header, Unit};
use crate::names::{Symbol, legal};
use crate::types::Ty;
use dxil_base::{Result, text::printable};
use dxil_bitcode::ir::{Attribute, AttributeKind, AttributeSlot, GlobalId, Type, TypeId};
use dxil_container::ShaderKind;
use dxil_shader::metadata::{EntryPoint, FunctionAnnotation, InputQualifier, ParameterAnnotation};
use dxil_shader::unmangled;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Symbol,
    pub data: Data,
    /// Whether LLVM passes its address.
    pub is_pointer: bool,
    /// Whether it is where LLVM puts what HLSL returns.
    pub is_result: bool,
}

/// How to call a function.
#[derive(Clone, Debug)]
pub struct Callee {
    pub name: Symbol,
    pub parameters: Vec<Parameter>,
    pub result: Option<Ty>,
}

#[derive(Default)]
pub struct Functions<'a> {
    /// The identifier for each name, which overloads share.
    names: FxHashMap<Vec<u8>, String>,
    annotations: FxHashMap<&'a [u8], &'a FunctionAnnotation>,
    callees: FxHashMap<GlobalId, Callee>,
}

/// The namespaces in `\01?name@inner@outer@@...`, the outermost first.
fn namespaces(mangled: &[u8]) -> Vec<String> {
    let parts = mangled
        .strip_prefix(b"\x01?")
        .unwrap_or_default()
        .split(|&byte| byte == b'@');
    let mut names: Vec<_> = parts
        .skip(1)
        .take_while(|part| !part.is_empty())
        .take(8)
        .map(legal)
        .collect();
    names.reverse();
    names
}

impl<'a> Unit<'a> {
    pub(super) fn name_entry_points(&mut self) -> Result<()> {
        let (module, described) = (self.module, self.described);
        let annotations = described.type_annotations()?.functions().iter();
        self.functions.annotations = annotations
            .map(|annotation| (described.module().name(annotation.function), annotation))
            .collect();
        for (_, entry) in self.program.shaders()? {
            let name = unmangled(&module[entry.name]);
            if self.functions.names.contains_key(name) {
                refuse!("a second entry point that is called {}", printable(name));
            }
            self.linked_name(name);
        }
        for (id, _) in module
            .bodies()
            .filter(|&(id, _)| self.stage == ShaderKind::LIBRARY && !module[id].linkage.is_local())
            .collect::<Vec<_>>()
        {
            self.linked_name(unmangled(module.name(id)));
        }
        if module.iter_globals().any(|(id, global)| {
            module.name(id) == b"llvm.global_ctors"
                && module[global.value_type].element_count() != Some(0)
        }) {
            refuse!("a library's initializer of static variables (llvm.global_ctors)");
        }
        Ok(())
    }

    /// The identifier for what an application or a linker finds in a library by its name.
    pub(super) fn linked_name(&mut self, name: &[u8]) -> String {
        if let Some(known) = self.functions.names.get(name) {
            return known.clone();
        }
        let identifier = self.scope.claim(name);
        if self.is_library() && identifier.as_bytes() != name {
            self.differs(format!("{} is called {identifier} here", printable(name)));
        }
        self.functions.names.insert(name.into(), identifier.clone());
        identifier
    }

    pub(super) fn entry_name(&self, entry: &EntryPoint) -> &str {
        self.functions
            .names
            .get(unmangled(&self.module[entry.name]))
            .map_or("main", String::as_str)
    }

    pub fn header(&mut self, id: GlobalId) -> Result<Header> {
        match self.program.entry_of(id) {
            Some(entry) if entry.function == Some(id) => {
                self.entry_header(entry.properties.kind.unwrap_or(self.stage), entry)
            }
            Some(entry) => self.patch_constant_header(id, entry),
            None => self.function_header(id),
        }
    }

    /// The declaration of a function, if another library defines it.
    pub fn import(&mut self, id: GlobalId) -> Result<Option<Header>> {
        let name = self.module.name(id);
        (self.module[id].body().is_none() && name.starts_with(b"\x01?"))
            .then(|| self.function_header(id))
            .transpose()
    }

    pub fn callee(&self, id: GlobalId) -> Result<Callee> {
        match self.functions.callees.get(&id) {
            Some(callee) => Ok(callee.clone()),
            None => refuse!("a call of {}", printable(self.module.name(id))),
        }
    }

    /// The identifier of a function that is no entry point.
    pub(super) fn function_name(&mut self, id: GlobalId) -> String {
        let name = self.module.name(id);
        if self.is_library() && !self.module[id].linkage.is_local() {
            return self.linked_name(unmangled(name));
        }
        let scope = &mut self.scope;
        self.functions
            .names
            .entry([b"local ", name].concat())
            .or_insert_with(|| scope.claim(unmangled(name)))
            .clone()
    }

    fn function_header(&mut self, id: GlobalId) -> Result<Header> {
        let (module, global) = (self.module, &self.module[id]);
        let mut header = Header::default();
        let name = self.function_name(id);
        let annotation = self.functions.annotations.get(module.name(id)).copied();
        let is_linked = self.is_library() && !global.linkage.is_local();
        let mut result = self.add_parameters(&mut header, id, &[])?;
        if let Some(ty) = module[global.value_type]
            .result()
            .filter(|&ty| module[ty] != Type::Void)
        {
            let data = self.passed_by_value(ty, annotation.map(|annotation| &annotation.result))?;
            header.result = Some(data.ty(&self.records));
            result = Some(data);
        }
        if matches!(result, Some(Data::Array { .. })) {
            refuse!("a function that returns an array");
        }
        if is_linked {
            self.check_struct_names(id, &header);
        }
        let result = result.map_or("void".into(), |data| {
            data.declaration("", &self.records, &self.names)
        });
        let linkage = if is_linked && global.body().is_some() {
            "export "
        } else {
            ""
        };
        header.start = format!("{linkage}{result} {name}");
        if is_linked {
            header.namespaces = namespaces(module.name(id));
        }
        if module.has_attribute(
            global.function().and_then(|function| function.attributes),
            AttributeKind::NO_INLINE,
        ) {
            header.attributes.push("noinline".into());
        }
        let path = header
            .namespaces
            .iter()
            .map(|namespace| format!("{namespace}::"))
            .collect::<String>()
            + &name;
        let callee = Callee {
            name: self.names.add(path),
            parameters: header.parameters.clone(),
            result: header.result,
        };
        self.functions.callees.insert(id, callee);
        Ok(header)
    }

    /// The name that a linker knows a function by holds those of its parameters' structs.
    fn check_struct_names(&mut self, id: GlobalId, header: &Header) {
        let mangled = printable(self.module.name(id));
        for parameter in &header.parameters {
            let &Data::Record(record) = parameter.data.innermost() else {
                continue;
            };
            let name = &self.names[self.records[record].name];
            if mangled.contains('?') && !mangled.contains(&format!("{name}@")) {
                let function = printable(unmangled(self.module.name(id)));
                self.differs(format!(
                    "the struct that {function} takes is called {name} here"
                ));
            }
        }
    }

    fn passed_by_value(
        &mut self,
        ty: TypeId,
        annotation: Option<&ParameterAnnotation>,
    ) -> Result<Data> {
        let Some(number) = self.value_type(ty) else {
            refuse!(
                "a parameter or result that is {}",
                describe(self.module, ty)
            );
        };
        let data = Data::number(number, &self.names);
        Ok(annotation
            .into_iter()
            .fold(data, |data, annotation| annotated(data, &annotation.field)))
    }

    /// Adds the LLVM function's parameters, and gives the type of one that stands for the result.
    /// A stage fixes the modifier and the usual name of each of its own.
    pub(super) fn add_parameters(
        &mut self,
        header: &mut Header,
        id: GlobalId,
        fixed: &[(&str, &str)],
    ) -> Result<Option<Data>> {
        let (module, global) = (self.module, &self.module[id]);
        let annotations = self
            .functions
            .annotations
            .get(module.name(id))
            .map_or(&[][..], |annotation| &annotation.parameters);
        let attributes = global.function().and_then(|function| function.attributes);
        let mut result = None;
        for (at, &ty) in module[global.value_type].parameters().iter().enumerate() {
            let (annotation, pointee) = (annotations.get(at), module[ty].pointee());
            let data = match pointee {
                Some(matrix) if matrix_rows(module, module.without_arrays(matrix)).is_some() => {
                    refuse!("a matrix that is passed by its address")
                }
                Some(pointee) => annotation
                    .into_iter()
                    .fold(self.data_in_memory(pointee)?, |data, annotation| {
                        annotated(data, &annotation.field)
                    }),
                None => self.passed_by_value(ty, annotation)?,
            };
            let is_result = module
                .attributes_in(attributes, AttributeSlot::parameter(at))
                .any(|attribute| matches!(attribute, Attribute::Flag(AttributeKind::SRET)));
            let modifier = match (
                fixed.get(at),
                annotation.map(|annotation| annotation.qualifier),
            ) {
                (Some(&(modifier, _)), _) => modifier,
                (_, Some(InputQualifier::OUT)) => "out ",
                (_, Some(InputQualifier::INOUT) | None) if pointee.is_some() => "inout ",
                _ => "",
            };
            let stated = global
                .body()
                .map(|body| &module[body.arguments[at].name])
                .filter(|name| !name.is_empty());
            let wanted = stated.unwrap_or(
                fixed
                    .get(at)
                    .map_or("parameter", |fixed| fixed.1)
                    .as_bytes(),
            );
            let name = if is_result {
                let name = header.claim(self, "result");
                header.locals.push((name, data.ty(&self.records)));
                (header.returned, result) = (Some(name), Some(data.clone()));
                name
            } else {
                header.add_parameter(self, modifier, &data, wanted)
            };
            header.parameters.push(Parameter {
                name,
                data,
                is_pointer: pointee.is_some(),
                is_result,
            });
        }
        Ok(result)
    }
}
