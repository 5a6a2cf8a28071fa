//! The structs as Rust items. They hold no `unsafe` and no inner attribute, so `include!` takes them.

use dxil_base::{Result, limits::OUTPUT_SIZE, put, text::Put};

use super::Language;
use super::identifiers::Scope;
use super::model::{Kind, Type};
use super::source::{self, Constants, HEADING, Slot, Source, Struct, trailing};

/// The names are HLSL's, and a program need not use them all.
const ALLOW: &str = "#[allow(dead_code, missing_docs, nonstandard_style, clippy::all)]";

/// A shader's struct may be called `Default`.
const DEFAULT: &str = "::core::default::Default";

const STRIDED: &str = "
/// An array in a cbuffer, of `HEAD + 1` elements. Each but the last is padded; the next member may
/// follow the last.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, missing_docs)]
pub struct Strided<T, const HEAD: usize, const PADDING: usize> {
    pub head: [StridedElement<T, PADDING>; HEAD],
    pub last: T,
}

/// An element of a [`Strided`] array that is not its last.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, missing_docs)]
pub struct StridedElement<T, const PADDING: usize> {
    pub value: T,
    pub padding: [u8; PADDING],
}

impl<T: ::core::marker::Copy, const HEAD: usize, const PADDING: usize> Strided<T, HEAD, PADDING> {
    /// An array in which every element is `value`.
    pub const fn splat(value: T) -> Self {
        Self { head: [StridedElement { value, padding: [0; PADDING] }; HEAD], last: value }
    }
}

impl<T, const HEAD: usize, const PADDING: usize> ::core::ops::Index<usize>
    for Strided<T, HEAD, PADDING>
{
    type Output = T;

    fn index(&self, index: usize) -> &T {
        if index == HEAD { &self.last } else { &self.head[index].value }
    }
}

impl<T, const HEAD: usize, const PADDING: usize> ::core::ops::IndexMut<usize>
    for Strided<T, HEAD, PADDING>
{
    fn index_mut(&mut self, index: usize) -> &mut T {
        if index == HEAD { &mut self.last } else { &mut self.head[index].value }
    }
}
";

pub(super) fn write(source: &Source) -> Result<String> {
    let mut out = Vec::from(HEADING);
    for name in &source.namespaces {
        // The engine's own types may be named as the including module sees them.
        put!(
            out,
            "\n{ALLOW}\npub mod {name} {{\n#[allow(unused_imports)]\nuse super::*;\n"
        );
    }
    if source.has_padded_array() {
        out.put(STRIDED);
    }
    for structure in &source.structs {
        put_struct(structure, source, &mut out);
        put_assertions(structure, source, &mut out);
        put_default(structure, &mut out);
        put_accessors(structure, &mut out);
        OUTPUT_SIZE.check(out.len())?;
    }
    put!(out, "\n{ALLOW}\npub mod bindings {{\n");
    for shader in &source.shaders {
        put_constants(shader, &mut out);
    }
    out.put("}\n").put("\n}\n".repeat(source.namespaces.len()));
    Ok(source::text(out))
}

fn put_struct(structure: &Struct, source: &Source, out: &mut Vec<u8>) {
    let packed = structure
        .packed_alignment
        .map(|alignment| format!(", packed({alignment})"));
    put!(
        out,
        "\n// {}\n#[repr(C{})]\n",
        structure.comment,
        packed.unwrap_or_default()
    );
    put!(
        out,
        "#[derive(Clone, Copy, Debug)]\n{ALLOW}\npub struct {} {{\n",
        structure.name
    );
    for slot in &structure.slots {
        match slot {
            Slot::Padding { name, size } => put!(out, "    pub {name}: [u8; {size}],\n"),
            Slot::Member(named) => {
                let ty = spell(&named.member.ty, source);
                put!(
                    out,
                    "    pub {}: {ty},{}\n",
                    named.name,
                    trailing(&named.comment)
                );
            }
        }
    }
    out.put("}\n");
}

fn put_assertions(structure: &Struct, source: &Source, out: &mut Vec<u8>) {
    let Struct { name, size, .. } = structure;
    out.put("\nconst _: () = {\n    use ::core::mem::{offset_of, size_of};\n");
    put!(out, "    assert!(size_of::<{name}>() == {size});\n");
    for named in structure.members() {
        let (offset, ty) = (named.member.offset, &named.member.ty);
        put!(
            out,
            "    assert!(offset_of!({name}, {}) == {offset} ",
            named.name
        );
        put!(
            out,
            "&& size_of::<{}>() == {});\n",
            spell(ty, source),
            ty.size
        );
    }
    out.put("};\n");
}

/// It cannot be derived for an array of more than 32.
fn put_default(structure: &Struct, out: &mut Vec<u8>) {
    put!(out, "\n{ALLOW}\nimpl {DEFAULT} for {} {{\n", structure.name);
    out.put("    fn default() -> Self {\n        Self {\n");
    for slot in &structure.slots {
        match slot {
            Slot::Padding { name, size } => put!(out, "            {name}: [0; {size}],\n"),
            Slot::Member(named) => {
                put!(
                    out,
                    "            {}: {},\n",
                    named.name,
                    zero(&named.member.ty)
                );
            }
        }
    }
    out.put("        }\n    }\n}\n");
}

/// A getter and a setter for each bitfield.
fn put_accessors(structure: &Struct, out: &mut Vec<u8>) {
    let bitfields = structure.members().flat_map(|named| &named.bitfields);
    let getters: Vec<_> = bitfields.map(|(name, _)| name.as_str()).collect();
    if getters.is_empty() {
        return;
    }
    let mut methods = Scope::new(Language::Rust, &getters);
    put!(out, "\n{ALLOW}\nimpl {} {{\n", structure.name);
    for named in structure.members() {
        let (word, bits) = (format!("self.{}", named.name), named.member.ty.bits());
        for (getter, bitfield) in &named.bitfields {
            let (offset, width) = (bitfield.offset, bitfield.width);
            let ty = format!("{}{bits}", if bitfield.is_signed { 'i' } else { 'u' });
            let (above, beside) = (bits - offset - width, bits - width);
            put!(out, "    pub fn {getter}(&self) -> {ty} {{\n");
            put!(
                out,
                "        (({word} << {above}) as {ty}) >> {beside}\n    }}\n"
            );

            let setter = methods.claim(&format!("set_{getter}"));
            let mask = u64::MAX >> (64 - width) << offset;
            put!(out, "    pub fn {setter}(&mut self, value: {ty}) {{\n");
            put!(out, "        {word} = ({word} & !{mask:#x}) ");
            put!(
                out,
                "| (((value as u{bits}) << {offset}) & {mask:#x});\n    }}\n"
            );
        }
    }
    out.put("}\n");
}

fn put_constants(shader: &Constants, out: &mut Vec<u8>) {
    put!(out, "    pub mod {} {{\n", shader.name);
    for comment in &shader.comments {
        put!(out, "        // {comment}\n");
    }
    for (name, number, comment) in &shader.numbers {
        put!(
            out,
            "        pub const {name}: u32 = {number};{}\n",
            trailing(comment)
        );
    }
    for (name, threads) in &shader.threads {
        put!(out, "        pub const {name}: [u32; 3] = {threads:?};\n");
    }
    out.put("    }\n");
}

fn spell(ty: &Type, source: &Source) -> String {
    match &ty.kind {
        Kind::Float => format!("f{}", ty.bits()),
        Kind::Signed => format!("i{}", ty.bits()),
        Kind::Unsigned => format!("u{}", ty.bits()),
        Kind::Own(name) => name.clone(),
        Kind::Struct(position) => source.structs[*position].name.clone(),
        Kind::Array {
            element,
            length,
            padding,
        } => match (spell(element, source), padding) {
            (element, 0) => format!("[{element}; {length}]"),
            (element, _) => format!("Strided<{element}, {}, {padding}>", length - 1),
        },
    }
}

fn zero(ty: &Type) -> String {
    match &ty.kind {
        Kind::Float => "0.0".into(),
        Kind::Signed | Kind::Unsigned => "0".into(),
        Kind::Own(_) | Kind::Struct(_) => format!("{DEFAULT}::default()"),
        Kind::Array {
            element,
            length,
            padding: 0,
        } => format!("[{}; {length}]", zero(element)),
        Kind::Array { element, .. } => format!("Strided::splat({})", zero(element)),
    }
}
