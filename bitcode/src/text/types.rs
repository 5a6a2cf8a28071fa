//! Types.

use super::cache::{SHORT, Span};
use super::{Printer, StructNames, Style, is_full, names::put_name, put_list};
use crate::ir::{Type, TypeId};
use dxil_base::text::Put;

impl Printer<'_> {
    /// Prints a type.
    #[inline]
    pub fn ty(&self, out: &mut Vec<u8>, ty: TypeId) {
        match self.types[ty.index()] {
            span if span.is_empty() => self.render_type(out, ty),
            span => self.cache.put(out, span.without_last()),
        }
    }

    /// Prints a type and a space.
    #[inline(always)]
    pub(super) fn ty_and_space(&self, out: &mut Vec<u8>, ty: TypeId) {
        match self.types[ty.index()] {
            span if span.is_empty() => self.render_type_and_space(out, ty),
            span => self.cache.put(out, span),
        }
    }

    pub(super) fn cache_types(&mut self, style: &Style) {
        let module = &*self.module;
        let names = StructNames::new(module, None);
        self.structs = self.find_structs(&names);
        // Numbered structs are defined first.
        self.structs.sort_by_key(|&ty| !names.get(ty).is_empty());
        self.types = vec![Span::default(); module.types().len()];

        let ids = (0..module.types().len()).map(TypeId::new);
        let structs = self.structs.iter().copied();
        let mut next_number = 0;
        for ty in structs.chain(ids.clone().filter(|&ty| module[ty].name().is_some())) {
            if self.types[ty.index()].is_empty() {
                self.types[ty.index()] = self.cache.render(|out| {
                    match names.get(ty) {
                        [] => {
                            out.put("%").put_int(next_number);
                            next_number += 1;
                        }
                        name => put_name(out, b'%', name),
                    }
                    out.push(b' ');
                });
            }
        }
        for (ty, name) in &style.struct_names {
            self.types[ty.index()] = self.cache.render(|out| {
                put_name(out, b'%', name);
                out.push(b' ');
            });
        }

        let mut text = Vec::with_capacity(SHORT);
        for ty in ids {
            let is_short = |ty: TypeId| (1..SHORT).contains(&self.types[ty.index()].len());
            // A function's type is printed whole only in odd places.
            let is_function = matches!(module[ty], Type::Function { .. });
            if !is_function && module[ty].name().is_none() && module[ty].subtypes().all(is_short) {
                text.clear();
                self.render_type_and_space(&mut text, ty);
                if text.len() < SHORT {
                    self.types[ty.index()] = self.cache.add(&text);
                }
            }
        }
    }

    #[inline(never)]
    fn render_type_and_space(&self, out: &mut Vec<u8>, ty: TypeId) {
        self.render_type(out, ty);
        out.push(b' ');
    }

    /// Prints a type from its parts: for a named struct, that is its definition.
    pub(super) fn render_type(&self, out: &mut Vec<u8>, ty: TypeId) {
        if is_full(out) {
            return;
        }
        let end = match self.module[ty] {
            Type::Void => "void",
            Type::Half => "half",
            Type::Float => "float",
            Type::Double => "double",
            Type::X86Fp80 => "x86_fp80",
            Type::Fp128 => "fp128",
            Type::PpcFp128 => "ppc_fp128",
            Type::Label => "label",
            Type::Metadata => "metadata",
            Type::X86Mmx => "x86_mmx",
            Type::Opaque { .. } => "opaque",
            Type::Integer { bits } => {
                out.put("i").put_int(bits);
                return;
            }
            Type::Pointer {
                pointee,
                address_space,
            } => {
                self.ty(out, pointee);
                if address_space != 0 {
                    out.put(" addrspace(").put_int(address_space).put(")");
                }
                "*"
            }
            Type::Array { len, element } => {
                self.ty(out.put("[").put_int(len).put(" x "), element);
                "]"
            }
            Type::Vector { len, element } => {
                self.ty(out.put("<").put_int(len).put(" x "), element);
                ">"
            }
            Type::Function {
                result,
                ref parameters,
                ..
            } => {
                self.ty_and_space(out, result);
                put_list(out.put("("), parameters, |out, &ty| self.ty(out, ty));
                end_of_parameters(&self.module[ty])
            }
            Type::Struct {
                ref members,
                packed,
                ..
            } => {
                return put_members(out, members, packed, |out, &ty| self.ty(out, ty));
            }
        };
        out.put(end);
    }
}

/// What follows the last parameter of a function of this type.
pub(super) fn end_of_parameters(function: &Type) -> &'static str {
    match function {
        Type::Function { variadic: true, .. } if function.parameters().is_empty() => "...)",
        Type::Function { variadic: true, .. } => ", ...)",
        _ => ")",
    }
}

/// Prints the members of a struct type or constant in their braces.
pub(super) fn put_members<T>(
    out: &mut Vec<u8>,
    members: &[T],
    packed: bool,
    put: impl FnMut(&mut Vec<u8>, &T),
) {
    let space = if members.is_empty() { "" } else { " " };
    out.put(if packed { "<{" } else { "{" }).put(space);
    put_list(out, members, put);
    out.put(space).put(if packed { "}>" } else { "}" });
}
