//! Global variables, aliases, and the headers of functions.

use super::cache::Span;
use super::instruction::{put_alignment, put_calling_convention};
use super::names::{Scope, put_name, put_quoted};
use super::{FunctionPrinter, Printer, Style, fold::resolve, put_list, types::end_of_parameters};
use crate::ir::*;
use dxil_base::text::Put;
use rustc_hash::FxHashMap;

impl Printer<'_> {
    /// Prints the line of a variable or alias, or a function's header up to its brace.
    pub fn global(&self, out: &mut Vec<u8>, id: GlobalId) {
        let global = &self.module[id];
        match &global.kind {
            GlobalKind::Variable(variable) => self.variable(out, id, variable),
            GlobalKind::Function(function) => {
                self.header(out, id, function, self.function(id).as_ref());
            }
            GlobalKind::Alias(aliasee) => {
                self.constant(out, Value::Global(id));
                put_linkage(out.put(" = "), global);
                put_storage(out, global);
                out.put("alias ");
                let aliasee = resolve(&self.module, *aliasee);
                match self.module.constant(aliasee).map(|constant| constant.kind) {
                    Some(ConstantKind::Expression { .. }) => self.constant(out, aliasee),
                    _ => self.typed_constant(out, aliasee),
                }
            }
        }
    }

    /// The variables, then the aliases, then the functions that are kept.
    pub(super) fn globals_in_order(&self) -> impl Iterator<Item = (GlobalId, &Global)> {
        let of_group = move |group| {
            let is_wanted = move |(id, global): &(GlobalId, &Global)| {
                group_of(global) == group && !self.is_stripped(*id)
            };
            self.module.iter_globals().filter(is_wanted)
        };
        (0..3).flat_map(of_group)
    }

    pub(super) fn cache_globals(&mut self, style: &Style) {
        let module = &*self.module;
        let mut ids: Vec<GlobalId> = (0..module.globals.len()).map(GlobalId::new).collect();
        ids.sort_by_key(|&id| group_of(&module[id]));
        let renamed = style.global_names.iter().map(|(id, name)| (*id, &name[..]));
        let renamed: FxHashMap<_, _> = renamed.collect();
        let kept = ids.iter().filter(|id| !renamed.contains_key(id));
        let kept = kept.map(|&id| (id, module.name(id)));
        // A new name gives way to one that was there.
        let new = ids.iter().filter_map(|id| Some((*id, *renamed.get(id)?)));
        let mut scope = Scope::with_capacity(ids.len());
        self.globals = vec![Span::default(); ids.len()];
        for (id, name) in kept.chain(new) {
            self.globals[id.index()] = self.cache.render(|out| scope.put_label(out, b'@', name));
        }
    }

    fn variable(&self, out: &mut Vec<u8>, id: GlobalId, variable: &Variable) {
        let global = &self.module[id];
        self.constant(out, Value::Global(id));
        out.put(" = ");
        if variable.initializer.is_none() && global.linkage.current() == Linkage::EXTERNAL {
            out.put("external ");
        }
        put_linkage(out, global);
        put_storage(out, global);
        if let Some(space @ 1..) = self.module[global.ty].address_space() {
            out.put("addrspace(").put_int(space).put(") ");
        }
        if variable.externally_initialized {
            out.put("externally_initialized ");
        }
        out.put(if variable.is_constant {
            "constant "
        } else {
            "global "
        });
        self.ty(out, global.value_type);
        if let Some(initializer) = variable.initializer {
            self.constant(out.put(" "), initializer);
        }
        self.placement(out, global, ",");
    }

    /// Prints a function's header. `body` names the arguments of a definition.
    pub(super) fn header(
        &self,
        out: &mut Vec<u8>,
        id: GlobalId,
        function: &Function,
        body: Option<&FunctionPrinter>,
    ) {
        let module = &*self.module;
        let global = &module[id];
        let attributes = self.attributes.of_function(id, function.attributes);
        let ty = &module[global.value_type];
        out.put(if body.is_some() {
            "define "
        } else {
            "declare "
        });
        put_linkage(out, global);
        put_calling_convention(out, function.calling_convention);
        if let Some(text) = self.attributes.in_slot(attributes, AttributeSlot::RESULT) {
            out.put(text).push(b' ');
        }
        self.ty_and_space(out, ty.result().unwrap_or(module.common.void));
        self.constant(out, Value::Global(id));
        let parameters = ty.parameters().iter().enumerate();
        put_list(out.put("("), parameters, |out, (index, &ty)| {
            self.ty(out, ty);
            let slot = AttributeSlot::parameter(index);
            if let Some(text) = self.attributes.in_slot(attributes, slot) {
                out.put(" ").put(text);
            }
            if let Some(body) = body.filter(|body| body.is_argument_named(index)) {
                body.operand(out.put(" "), Value::Argument(index as u32));
            }
        });
        out.put(end_of_parameters(ty));
        if global.unnamed_addr {
            out.put(" unnamed_addr");
        }
        self.attributes.put_reference(out, attributes, self.inline);
        self.placement(out, global, "");
        if let Some(collector) = function.collector {
            let name = &module[module.collectors[collector]];
            out.put(" gc \"").put(name).push(b'"');
        }
        for (word, value) in [
            (" prefix ", function.prefix),
            (" prologue ", function.prologue),
            (" personality ", function.personality),
        ] {
            if let Some(value) = value {
                self.typed_constant(out.put(word), value);
            }
        }
        if let Some(body) = &function.body {
            self.attachments(out, body.attachments, " ");
        }
    }

    /// Prints the section, comdat and alignment, each after `comma`.
    fn placement(&self, out: &mut Vec<u8>, global: &Global, comma: &str) {
        let module = &*self.module;
        let section = global.section.map(|index| module.sections[index]);
        if let Some(section) = section.filter(|name| !name.is_empty()) {
            put_quoted(out.put(comma).put(" section "), &module[section]);
        }
        if let Some(comdat) = global.comdat {
            let name = &module[module.comdats[comdat].name];
            out.put(comma).put(" comdat");
            if *name != module[global.name] {
                put_name(out.put("("), b'$', name);
                out.push(b')');
            }
        }
        put_alignment(out, comma, global.alignment);
    }
}

/// 0 for a variable, 1 for an alias, 2 for a function.
pub(super) fn group_of(global: &Global) -> u8 {
    match global.kind {
        GlobalKind::Variable(_) => 0,
        GlobalKind::Alias(_) => 1,
        GlobalKind::Function(_) => 2,
    }
}

fn put_linkage(out: &mut Vec<u8>, global: &Global) {
    let linkage = global.linkage.current();
    if linkage != Linkage::EXTERNAL {
        out.put(linkage.name().unwrap_or_default()).push(b' ');
    }
    match global.visibility {
        1 if !linkage.is_local() => _ = out.put("hidden "),
        2 if !linkage.is_local() => _ = out.put("protected "),
        _ => {}
    }
    // Linkages 5 and 6 are the old way to say the same.
    match (global.dll_storage, global.linkage.0) {
        (1, _) | (0, 5) => _ = out.put("dllimport "),
        (2, _) | (0, 6) => _ = out.put("dllexport "),
        _ => {}
    }
}

fn put_storage(out: &mut Vec<u8>, global: &Global) {
    out.put(match global.thread_local {
        0 => "",
        2 => "thread_local(localdynamic) ",
        3 => "thread_local(initialexec) ",
        4 => "thread_local(localexec) ",
        _ => "thread_local ",
    });
    if global.unnamed_addr {
        out.put("unnamed_addr ");
    }
}
