//! The structs as a C++17 header.

use dxil_base::{Result, limits::OUTPUT_SIZE, put, text::Put};
use md5::{Digest, Md5};
use rustc_hash::FxHashSet;

use super::model::{Kind, Type};
use super::source::{self, Constants, HEADING, Named, Slot, Source, Struct, trailing};

/// It has a guard of its own, so that one file can include several generated headers.
const STRIDED: &str = "
#ifndef DXIL_STRUCTS_STRIDED
#define DXIL_STRUCTS_STRIDED
namespace dxil_structs {
// An array in a cbuffer. Each element but the last is padded; the next member may follow the last.
template <typename T, size_t Length, size_t Padding> struct Strided {
    struct Element {
        T value;
        uint8_t padding[Padding];
    };
    Element head[Length - 1];
    T last;

    static constexpr size_t size() { return Length; }
    constexpr T& operator[](size_t index) { return index == Length - 1 ? last : head[index].value; }
    constexpr const T& operator[](size_t index) const {
        return index == Length - 1 ? last : head[index].value;
    }
};
} // namespace dxil_structs
#endif
";

pub(super) fn write(source: &Source) -> Result<String> {
    let mut body = Vec::new();
    let namespace = source.namespaces.join("::");
    if !namespace.is_empty() {
        put!(body, "\nnamespace {namespace} {{\n");
    }
    for structure in &source.structs {
        put_struct(structure, source, &mut body);
        OUTPUT_SIZE.check(body.len())?;
    }
    for shader in &source.shaders {
        put_constants(shader, &mut body);
    }
    if !namespace.is_empty() {
        put!(body, "\n}} // namespace {namespace}\n");
    }

    // The header has no name to be guarded by, and `#pragma once` warns in a file compiled alone.
    let guard = u128::from_be_bytes(Md5::digest(&body).into());
    let mut out = Vec::from(HEADING);
    put!(
        out,
        "#ifndef DXIL_STRUCTS_{guard:032X}\n#define DXIL_STRUCTS_{guard:032X}\n"
    );
    out.put("\n#include <stddef.h>\n#include <stdint.h>\n");
    if source.has_padded_array() {
        out.put(STRIDED);
    }
    out.put(body).put("\n#endif\n");
    Ok(source::text(out))
}

fn put_struct(structure: &Struct, source: &Source, out: &mut Vec<u8>) {
    let Struct {
        name,
        comment,
        size,
        ..
    } = structure;
    let names = structure.members().flat_map(|named| {
        let bitfields = named.bitfields.iter().map(|(name, _)| name.as_str());
        bitfields.chain([named.name.as_str()])
    });
    let types = Types {
        source,
        members: names.collect(),
    };

    put!(out, "\n// {comment}\n");
    if let Some(alignment) = structure.packed_alignment {
        put!(out, "#pragma pack(push, {alignment})\n");
    }
    put!(out, "struct {name} {{\n");
    for slot in &structure.slots {
        match slot {
            Slot::Padding { name, size } => put!(out, "    uint8_t {name}[{size}];\n"),
            Slot::Member(named) if named.member.bitfields.is_empty() => {
                let (base, dimensions) = types.spell(&named.member.ty);
                put!(
                    out,
                    "    {base} {}{dimensions};{}\n",
                    named.name,
                    trailing(&named.comment)
                );
            }
            Slot::Member(named) => put_bitfields(named, out),
        }
    }
    out.put("};\n");
    if structure.packed_alignment.is_some() {
        out.put("#pragma pack(pop)\n");
    }

    put!(out, "static_assert(sizeof({name}) == {size});\n");
    // A bitfield has no offset to ask for. The members around it hold it in place.
    for named in structure
        .members()
        .filter(|named| named.member.bitfields.is_empty())
    {
        let (member, offset, size) = (&named.name, named.member.offset, named.member.ty.size);
        put!(out, "static_assert(offsetof({name}, {member}) == {offset} ");
        put!(out, "&& sizeof({name}::{member}) == {size});\n");
    }
}

/// Every bit of the integer is declared, which leaves a compiler no choice of where the next goes.
fn put_bitfields(named: &Named, out: &mut Vec<u8>) {
    let (bits, mut end) = (named.member.ty.bits(), 0);
    for (name, bitfield) in &named.bitfields {
        if bitfield.offset > end {
            put!(out, "    uint{bits}_t : {};\n", bitfield.offset - end);
        }
        let sign = if bitfield.is_signed { "" } else { "u" };
        put!(out, "    {sign}int{bits}_t {name} : {};\n", bitfield.width);
        end = bitfield.offset + bitfield.width;
    }
    if end < bits {
        put!(out, "    uint{bits}_t : {};\n", bits - end);
    }
}

/// Spells types within one struct.
struct Types<'a> {
    source: &'a Source<'a>,
    members: FxHashSet<&'a str>,
}

impl Types<'_> {
    /// What stands before a member's name, and what stands after it.
    fn spell(&self, ty: &Type) -> (String, String) {
        let base = match &ty.kind {
            Kind::Float if ty.size == 8 => "double".into(),
            Kind::Float => "float".into(),
            Kind::Signed => format!("int{}_t", ty.bits()),
            Kind::Unsigned => format!("uint{}_t", ty.bits()),
            Kind::Own(name) => name.clone(),
            Kind::Struct(position) => match &self.source.structs[*position].name {
                hidden if self.members.contains(hidden.as_str()) => format!("struct {hidden}"),
                name => name.clone(),
            },
            Kind::Array {
                element,
                length,
                padding,
            } => {
                let (base, dimensions) = self.spell(element);
                if *padding == 0 {
                    return (base, format!("[{length}]{dimensions}"));
                }
                format!("dxil_structs::Strided<{base}{dimensions}, {length}, {padding}>")
            }
        };
        (base, String::new())
    }
}

fn put_constants(shader: &Constants, out: &mut Vec<u8>) {
    put!(out, "\nnamespace bindings::{} {{\n", shader.name);
    for comment in &shader.comments {
        put!(out, "// {comment}\n");
    }
    for (name, number, comment) in &shader.numbers {
        put!(
            out,
            "inline constexpr uint32_t {name} = {number};{}\n",
            trailing(comment)
        );
    }
    for (name, [x, y, z]) in &shader.threads {
        put!(
            out,
            "inline constexpr uint32_t {name}[3] = {{{x}, {y}, {z}}};\n"
        );
    }
    out.put("}\n");
}
