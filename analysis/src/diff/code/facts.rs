//! What a module states outside its functions and variables, beyond the reflection model.

use super::{
    is_library,
    terms::{Token, Translator},
};
use crate::diff::{Change, Diff, Options, Verdict, pairs::Pairs};
use dxil_base::{Result, text::printable};
use dxil_bitcode::ir::{MetadataId, Module, Value};
use dxil_shader::{
    Program,
    metadata::{EntryPoint, UnknownTag},
};

/// Named metadata that is debug information or compiler identity.
const HARMLESS: [&str; 6] = [
    "dx.counters",
    "dx.source.",
    "dx.valver",
    "llvm.dbg.",
    "llvm.ident",
    "llvm.module.flags",
];
/// Named metadata that holds names or numbers which may change, and is compared through the model.
const MODELLED: [&str; 5] = [
    "dx.dxrPayloadAnnotations",
    "dx.entryPoints",
    "dx.resources",
    "dx.shaderModel",
    "dx.typeAnnotations",
];
/// Named metadata that follows from the rest, or that only some forms of a shader keep.
const DERIVED: [&str; 4] = [
    "dx.rootSignature",
    "dx.subobjects",
    "dx.version",
    "dx.viewIdState",
];

/// The tag of the flags among an entry point's properties.
const FLAGS_TAG: u64 = 0;

pub(super) struct Fact {
    subject: String,
    /// Tells facts of one subject apart.
    key: Token,
    value: Token,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// No other comparison sees it.
    Alone,
    /// It overlaps what is compared elsewhere, so it is only a safeguard.
    Overlapping,
    /// The same, and it counts only if both sides have it.
    Derived,
}

pub(super) fn compare([old, new]: [&[Fact]; 2], options: &Options, diff: &mut Diff) {
    let is_explained = diff.verdict >= Verdict::Code;
    for pair in Pairs::of([old, new])
        .by(|it| Some((&it.subject, it.key)))
        .finish()
    {
        let (fact, differs) = match pair {
            [Some(old), Some(new)] => (old, old.value != new.value),
            [Some(only), _] | [_, Some(only)] => (only, only.kind != Kind::Derived),
            [None, None] => continue,
        };
        if options.ignore_shader_model && fact.subject == "metadata !dx.version" {
            continue;
        }
        if differs && (fact.kind == Kind::Alone || !is_explained) {
            let present = pair.map(|it| it.map(|_| String::new()));
            diff.push(Change::new(Verdict::Code, &fact.subject, present));
        }
    }
}

impl<'a> Translator<'a, '_> {
    pub fn facts(&mut self, program: &'a Program) -> Result<Vec<Fact>> {
        let module = self.module;
        let mut facts = Vec::new();
        let mut add = |subject: &str, kind, key, value| {
            let subject = subject.into();
            facts.push(Fact {
                subject,
                key,
                value,
                kind,
            });
        };
        for (subject, text) in [
            ("target triple", module.triple),
            ("data layout", module.data_layout),
            ("module assembly", module.assembly),
        ] {
            add(subject, Kind::Alone, 0, self.text(text));
        }

        let is_high_level = program.is_high_level();
        for named in &module.named_metadata {
            let name = printable(&module[named.name]);
            let kind = match &*name {
                name if HARMLESS.iter().any(|it| name.starts_with(it)) => continue,
                name if DERIVED.contains(&name) => Kind::Derived,
                // Until lowering, the annotations hold the signatures.
                "dx.typeAnnotations" | "dx.fnprops" if is_high_level => Kind::Overlapping,
                name if MODELLED.contains(&name) => continue,
                _ => Kind::Alone,
            };
            let value = self.nodes(&module[named.operands]);
            add(&format!("metadata !{name}"), kind, 0, value);
        }

        let nodes = module.named("dx.entryPoints").unwrap_or_default();
        for (index, (entry, node)) in program.entry_points()?.iter().zip(nodes).enumerate() {
            let function = self.optional_value(entry.function.map(Value::Global));
            let parts = [
                self.properties(properties_of(module, *node), index == 0),
                self.elements(entry, is_library(program)),
            ];
            let value = self.terms.tuple("entry", &parts);
            add(
                "metadata of an entry point",
                Kind::Overlapping,
                function,
                value,
            );
        }
        for resource in program
            .resources()?
            .iter()
            .filter(|it| !it.unknown.is_empty())
        {
            let at = resource.binding;
            let key = self
                .terms
                .tuple("binding", &[resource.ty.class.0, at.space, at.lower_bound]);
            add(
                "metadata of a resource",
                Kind::Alone,
                key,
                self.tags(&resource.unknown),
            );
        }
        Ok(facts)
    }

    fn nodes(&mut self, nodes: &[Option<MetadataId>]) -> Token {
        let parts: Vec<_> = nodes.iter().map(|&node| self.node(node)).collect();
        self.terms.tuple("nodes", &parts)
    }

    fn tags(&mut self, tags: &[UnknownTag]) -> Token {
        let parts: Vec<_> = tags
            .iter()
            .flat_map(|it| [it.tag, self.node(it.value)])
            .collect();
        self.terms.tuple("tags", &parts)
    }

    /// The tags and values, in any order. The model has the flags of the first entry point.
    fn properties(&mut self, operands: &[Option<MetadataId>], is_first: bool) -> Token {
        let module = self.module;
        let is_flags =
            |tag: Option<_>| tag.and_then(|it| module.metadata_integer(it)) == Some(FLAGS_TAG);
        let pairs = operands
            .chunks(2)
            .filter(|pair| !(is_first && is_flags(pair[0])));
        let mut parts: Vec<_> = pairs.map(|pair| self.nodes(pair)).collect();
        parts.sort_unstable();
        self.terms.tuple("properties", &parts)
    }

    /// What the model leaves out of each element. A library's code is compared by their numbers.
    fn elements(&mut self, entry: &EntryPoint, with_numbers: bool) -> Token {
        let signatures = &entry.signatures;
        let tables = [
            &signatures.inputs,
            &signatures.outputs,
            &signatures.patch_constants,
        ];
        let mut parts = Vec::new();
        for (table, elements) in (0..).zip(tables) {
            for it in elements {
                let (name, number) = match with_numbers {
                    true => (self.text(it.name), it.id),
                    false => (0, 0),
                };
                let (row, column) = (it.start_row as Token, it.start_column as Token);
                let (extra, unknown) = (&it.properties, self.tags(&it.properties.unknown));
                let place = [
                    table,
                    extra.stream,
                    row,
                    column,
                    it.first_index(),
                    it.columns.into(),
                ];
                let rest = [name, number, extra.dynamic_mask, unknown];
                parts.push(self.terms.tuple("element", &[&place[..], &rest].concat()));
            }
        }
        parts.sort_unstable();
        self.terms.tuple("elements", &parts)
    }
}

/// The operands of the last node of an entry point's record.
fn properties_of(module: &Module, entry: Option<MetadataId>) -> &[Option<MetadataId>] {
    let properties = entry.and_then(|entry| *module.node(entry)?.get(4)?);
    properties
        .and_then(|it| module.node(it))
        .unwrap_or_default()
}
