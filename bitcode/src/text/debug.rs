//! Nodes of debug information.

use super::dwarf::{self, Codes, ENCODINGS, FLAGS, LANGUAGES, OPERATIONS, TAGS, VIRTUALITIES};
use super::{Printer, names::put_quoted, put_list};
use crate::ir::{DebugField, DebugKind, MetadataId};
use dxil_base::text::Put;
use std::sync::OnceLock;

/// The printed fields of a kind of node, in order. One marked `!` is printed even when it is
/// zero, empty or null. Then the fields that can hold nodes, in the order that LLVM walks them.
fn declaration(kind: DebugKind) -> (&'static str, &'static str) {
    use DebugKind::*;
    match kind {
        DILocation => ("line! column scope! inlinedAt", "scope inlinedAt"),
        GenericDINode => ("tag! header", "header"),
        DISubrange => ("count! lowerBound", ""),
        DIEnumerator => ("name! value!", "name"),
        DIBasicType => ("tag! name size align encoding", "name"),
        DIFile => ("filename! directory!", "filename directory"),
        DIDerivedType => (
            "tag! name scope file line baseType! size align offset flags extraData",
            "file scope name baseType extraData",
        ),
        DICompositeType => (
            "tag! name scope file line baseType size align offset flags elements runtimeLang \
             vtableHolder templateParams identifier",
            "file scope name baseType elements vtableHolder templateParams identifier",
        ),
        DISubroutineType => ("flags types!", "types"),
        DICompileUnit => (
            "language! file! producer isOptimized! flags runtimeVersion! splitDebugFilename \
             emissionKind! enums retainedTypes subprograms globals imports dwoId",
            "file producer flags splitDebugFilename enums retainedTypes subprograms globals \
             imports",
        ),
        DISubprogram => (
            "name linkageName scope! file line type isLocal! isDefinition! scopeLine \
             containingType virtuality virtualIndex flags isOptimized! function templateParams \
             declaration variables",
            "file scope name linkageName type containingType function templateParams declaration \
             variables",
        ),
        DILexicalBlock => ("scope! file line column", "file scope"),
        DILexicalBlockFile => ("scope! file discriminator!", "file scope"),
        DINamespace => ("name scope! file line", "file scope name"),
        DITemplateTypeParameter => ("name type!", "name type"),
        DITemplateValueParameter => ("tag! name type value!", "name type value"),
        DIGlobalVariable => (
            "name linkageName scope! file line type isLocal! isDefinition! variable declaration",
            "scope name file type linkageName variable declaration",
        ),
        DILocalVariable => (
            "tag! name arg! scope! file line type flags",
            "scope name file type",
        ),
        DIExpression => ("", ""),
        DIObjCProperty => (
            "name file line setter getter attributes type",
            "name file getter setter type",
        ),
        DIImportedEntity => ("tag! name scope! entity line", "scope entity name"),
        DIModule => (
            "scope! name configMacros includePath isysroot",
            "scope name configMacros includePath isysroot",
        ),
    }
}

/// How a field's value is spelled.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Spelling {
    /// A number of 32 bits, or a reference to anything.
    Plain,
    Wide,
    Signed,
    Bool,
    Flags,
    Tag,
    Code(&'static Codes),
    String,
}

pub(crate) fn spelling(kind: DebugKind, name: &str) -> Spelling {
    match name {
        _ if kind.holds_string(name) => Spelling::String,
        "value" if kind == DebugKind::DIEnumerator => Spelling::Signed,
        "count" | "lowerBound" => Spelling::Signed,
        "size" | "align" | "offset" | "dwoId" => Spelling::Wide,
        "isOptimized" | "isLocal" | "isDefinition" => Spelling::Bool,
        "flags" => Spelling::Flags,
        "tag" => Spelling::Tag,
        "encoding" => Spelling::Code(&ENCODINGS),
        "language" | "runtimeLang" => Spelling::Code(&LANGUAGES),
        "virtuality" => Spelling::Code(&VIRTUALITIES),
        _ => Spelling::Plain,
    }
}

/// `name: `, padded so that it can be copied at a fixed size.
struct Label([u8; 24], usize);

impl Label {
    fn new(name: &str) -> Self {
        let mut text = [b' '; 24];
        text[..name.len()].copy_from_slice(name.as_bytes());
        text[name.len()] = b':';
        Self(text, name.len() + 2)
    }

    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.1;
        out.put(self.0).truncate(end);
    }
}

struct Field {
    name: &'static str,
    label: Label,
    index: usize,
    always: bool,
    spelling: Spelling,
}

/// A declaration with its names looked up.
struct Plan {
    printed: Vec<Field>,
    walked: Vec<usize>,
}

fn plan(kind: DebugKind) -> &'static Plan {
    const KINDS: usize = DebugKind::DIModule as usize + 1;
    static PLANS: [OnceLock<Plan>; KINDS] = [const { OnceLock::new() }; KINDS];
    PLANS[kind as usize].get_or_init(|| {
        let index = |name: &str| kind.fields().iter().position(|field| field.0 == name);
        let (printed, walked) = declaration(kind);
        let field = |word: &'static str| {
            let name = word.trim_end_matches('!');
            Some(Field {
                name,
                label: Label::new(name),
                index: index(name)?,
                always: name != word,
                spelling: spelling(kind, name),
            })
        };
        Plan {
            printed: printed.split(' ').filter_map(field).collect(),
            walked: walked.split(' ').filter_map(index).collect(),
        }
    })
}

/// Visits a node's operands in LLVM's order.
#[inline]
pub(super) fn for_each_operand(
    kind: DebugKind,
    fields: &[DebugField],
    visit: impl FnMut(MetadataId),
) {
    let declared = plan(kind).walked.iter().filter_map(|&i| fields.get(i));
    let rest = fields.get(kind.fields().len()..).unwrap_or_default();
    let reference = |field: &DebugField| match *field {
        DebugField::Reference(id) => id,
        DebugField::Number(_) => None,
    };
    declared.chain(rest).filter_map(reference).for_each(visit);
}

fn number(field: DebugField) -> u64 {
    match field {
        DebugField::Number(number) => number,
        DebugField::Reference(_) => 0,
    }
}

/// Whether the node's tag makes a field that is otherwise always printed go without saying.
fn is_implied(kind: DebugKind, name: &str, fields: &[DebugField], value: u64) -> bool {
    let tag = || fields.first().map(|&tag| u32::from(number(tag) as u16));
    match kind {
        DebugKind::DIBasicType | DebugKind::DITemplateValueParameter => {
            name == "tag" && tag() == dwarf::implied_tag(kind)
        }
        DebugKind::DILocalVariable => {
            name == "arg" && value == 0 && tag() == Some(dwarf::TAG_AUTO_VARIABLE)
        }
        // LLVM leaves out a language of 0 although it means to print it.
        DebugKind::DICompileUnit => name == "language" && value == 0,
        _ => false,
    }
}

impl Printer<'_> {
    pub(super) fn debug_node(
        &self,
        out: &mut Vec<u8>,
        kind: DebugKind,
        fields: &[DebugField],
        depth: u32,
    ) {
        out.put("!").put(kind.name()).push(b'(');
        let start = out.len();
        let label = |out: &mut Vec<u8>, label: &Label| {
            if out.len() > start {
                out.put(", ");
            }
            label.put(out);
        };
        for field in &plan(kind).printed {
            match (fields.get(field.index), field.spelling) {
                (Some(&DebugField::Reference(id)), Spelling::String) => {
                    let text = id.and_then(|id| self.module.metadata_string(id));
                    let text = text.unwrap_or_default();
                    if field.always || !text.is_empty() {
                        label(out, &field.label);
                        put_quoted(out, text);
                    }
                }
                (Some(&DebugField::Reference(id)), _) if field.always || id.is_some() => {
                    label(out, &field.label);
                    self.reference(out, id, depth);
                }
                (Some(&DebugField::Number(value)), spelling)
                    if (field.always || value != 0)
                        && !is_implied(kind, field.name, fields, value) =>
                {
                    label(out, &field.label);
                    put_number(out, value, spelling);
                }
                _ => {}
            }
        }
        let rest = fields.get(kind.fields().len()..).unwrap_or_default();
        if kind == DebugKind::DIExpression {
            put_expression(out, rest);
        } else if !rest.is_empty() {
            label(out, &Label::new("operands"));
            put_list(out.put("{"), rest, |out, field| {
                if let DebugField::Reference(id) = *field {
                    self.reference(out, id, depth);
                }
            });
            out.push(b'}');
        }
        out.push(b')');
    }
}

fn put_number(out: &mut Vec<u8>, value: u64, spelling: Spelling) {
    let put_code = |out: &mut Vec<u8>, codes: &Codes, code: u32| match codes.name(code) {
        Some(name) => _ = out.put(codes.prefix).put(name),
        None => _ = out.put_int(code),
    };
    match spelling {
        Spelling::Plain | Spelling::String => _ = out.put_int(value as u32),
        Spelling::Wide => _ = out.put_int(value),
        Spelling::Signed => _ = out.put_int(value as i64),
        Spelling::Bool => _ = out.put(if value == 0 { "false" } else { "true" }),
        Spelling::Flags => put_flags(out, value as u32),
        Spelling::Tag => put_code(out, &TAGS, (value as u16).into()),
        Spelling::Code(codes) => put_code(out, codes, value as u32),
    }
}

fn put_flags(out: &mut Vec<u8>, flags: u32) {
    const ACCESS: u32 = 3;
    let bits = (2..u32::BITS).map(|bit| flags & 1 << bit);
    let (mut separator, mut unnamed) = ("", flags);
    for flag in [flags & ACCESS]
        .into_iter()
        .chain(bits)
        .filter(|&flag| flag != 0)
    {
        if let Some(name) = FLAGS.name(flag) {
            out.put(separator).put(FLAGS.prefix).put(name);
            (separator, unnamed) = (" | ", unnamed & !flag);
        }
    }
    if unnamed != 0 || separator.is_empty() {
        out.put(separator).put_int(unnamed);
    }
}

/// Prints operations by name, or all as numbers if LLVM does not know them all.
fn put_expression(out: &mut Vec<u8>, words: &[DebugField]) {
    let start = out.len();
    let mut rest = words;
    while let Some((&operation, after)) = rest.split_first() {
        let name = u32::try_from(number(operation))
            .ok()
            .and_then(|code| OPERATIONS.name(code));
        let (name, arguments) = match (name, after.len()) {
            (Some(name @ "deref"), _) => (name, 0),
            (Some(name @ "plus"), 1..) => (name, 1),
            (Some(name @ "bit_piece"), 2) => (name, 2),
            _ => {
                out.truncate(start);
                return put_list(out, words, |out, &word| _ = out.put_int(number(word)));
            }
        };
        out.put(if rest.len() < words.len() { ", " } else { "" });
        out.put(OPERATIONS.prefix).put(name);
        for &argument in &after[..arguments] {
            out.put(", ").put_int(number(argument));
        }
        rest = &after[arguments..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::FieldKind;

    #[test]
    fn every_field_is_printed_and_every_reference_walked() {
        for kind in (0..64).filter_map(DebugKind::from_code) {
            for (index, &(name, how)) in kind.fields().iter().enumerate() {
                let is_printed = plan(kind).printed.iter().any(|field| field.index == index);
                assert_eq!(is_printed, name != "version", "{kind:?} {name}");
                let is_reference = matches!(how, FieldKind::Reference | FieldKind::Required);
                let is_walked = plan(kind).walked.contains(&index);
                assert_eq!(is_walked, is_reference, "{kind:?} {name}");
            }
        }
    }
}
