//! A listing, read back: the module from its code, and names and layouts from its comments.

mod layouts;

use super::{Diff, Options, Verdict, pairs::Pairs, restated::Table};
use dxil_base::{Context, Result};
use dxil_bitcode::Module;
use dxil_container::ResourceClass;
use dxil_shader::{Depth, Program, Shader, reflect::Reflection};
use rustc_hash::FxHashMap;

const BINDINGS: &str = "Resource Bindings:";
const DEFINITIONS: &str = "Buffer Definitions:";
const FEATURES: &str = "Note: shader requires additional functionality:";
const RUNTIME_INFO: &str = "Pipeline Runtime Information:";
const SUBOBJECTS: &str = "Subobjects:";
const SIGNATURES: [&str; 3] = [
    "Input signature:",
    "Output signature:",
    "Patch Constant signature:",
];
/// The headings of what the metadata says better.
const OTHERS: [&str; 4] = [
    "Note: shader has optional feature flags set:",
    "Primitive Output signature:",
    "Vertex Output signature:",
    "ViewId state:",
];

/// A table's rows, each as a key and the rest.
type Rows = Vec<(String, String)>;

/// The text of a saved listing, however it was encoded.
pub(super) fn text_of_file(file: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(file);
    // One that was saved from a blob keeps the terminator.
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) fn text_of_shader(shader: &Shader<'_>) -> Result<String> {
    let mut text = Vec::new();
    dxil_shader::listing::write(shader, &mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

pub(super) struct Listing<'a> {
    pub program: Program,
    pub reflection: Reflection,
    /// The comments before the module: each heading, and the lines under it without their `;`.
    sections: Vec<(&'a str, Vec<&'a str>)>,
}

impl<'a> Listing<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let program = Program::new(Module::parse_text(text.as_bytes()).within(|| "listing")?);
        let mut listing = Self {
            reflection: Reflection::of_program(&program, Depth::Declarations)?,
            program,
            sections: sections(text),
        };
        listing.add_names_and_layouts()?;
        // Only some listings have them as metadata, and all have them as comments.
        listing.reflection.subobjects.clear();
        Ok(listing)
    }

    fn section(&self, heading: &str) -> Option<&[&'a str]> {
        let section = self.sections.iter().find(|section| section.0 == heading);
        section.map(|section| &section.1[..])
    }

    /// The module has usually been stripped of them.
    fn add_names_and_layouts(&mut self) -> Result<()> {
        let Some(rows) = self.section(BINDINGS) else {
            return Ok(());
        };
        let rows = rows.iter().filter_map(|row| Binding::parse(row));
        let names: FxHashMap<_, _> = rows.map(|it| ((it.class, it.id), it.name)).collect();
        let layouts = layouts::parse(self.section(DEFINITIONS).unwrap_or_default());
        let mut layouts = layouts.within(|| DEFINITIONS.trim_end_matches(':'))?;
        self.reflection.stripped = false;
        for resource in &mut self.reflection.resources {
            let class = resource.descriptor.class;
            let name = names.get(&(class, resource.id)).copied();
            let name = name.filter(|name| !name.is_empty());
            let is_cbuffer = class == ResourceClass::CBUFFER;
            resource.fields = name.and_then(|name| layouts.remove(&(is_cbuffer, name)));
            resource.type_name = None;
            resource.name = name.map(String::from).or(resource.name.take());
            let lacks_layout = is_cbuffer && resource.fields.is_none();
            self.reflection.stripped |= resource.name.is_none() || lacks_layout;
        }
        Ok(())
    }

    fn subobjects(&self) -> Vec<(&'a str, String)> {
        let declaration = |line: &&'a str| {
            let (declared, value) = line.split_once(" = ")?;
            let (kind, name) = declared.trim().split_once(' ')?;
            Some((name, format!("{kind} {}", value.trim_end_matches(';'))))
        };
        let lines = self.section(SUBOBJECTS).unwrap_or_default();
        lines.iter().filter_map(declaration).collect()
    }

    /// The rows of a table that comes from a signature part, less the column of what is used.
    fn packed_signature(&self, heading: &str) -> Option<Rows> {
        const USED_WIDTH: usize = 7;
        let [titles, _rule, rows @ ..] = self.section(heading)? else {
            return None;
        };
        let row = |row: &&str| {
            // A long semantic pushes the other columns to the right.
            let (semantic, rest) = row.trim_start().split_once(' ')?;
            let overflow = semantic.len().saturating_sub(20);
            let end = (titles.len() - USED_WIDTH + overflow).saturating_sub(row.len() - rest.len());
            Some((
                semantic.to_uppercase(),
                words(rest.get(..end).unwrap_or(rest)),
            ))
        };
        let is_packed = titles.contains("SysValue");
        is_packed.then(|| rows.iter().filter_map(row).collect())
    }

    fn bindings(&self) -> Option<Rows> {
        let rows = self.section(BINDINGS)?.iter();
        let rows = rows.filter_map(|row| Binding::parse(row));
        Some(rows.map(|it| (words(it.place), words(it.ty))).collect())
    }

    fn runtime_settings(&self) -> Vec<(&'a str, &'a str)> {
        let lines = self.section(RUNTIME_INFO).unwrap_or_default().iter();
        let settings = lines.filter_map(|line| line.split_once([':', '=']));
        let settings = settings.map(|(key, value)| (key.trim(), value.trim()));
        settings
            .filter(|&(key, _)| key != "EntryFunctionName")
            .collect()
    }

    fn features(&self) -> Option<Rows> {
        // A listing of bare bitcode has none to show, whatever the shader needs.
        let of_container = self.section(RUNTIME_INFO).map(|_| &[][..]);
        let lines = self.section(FEATURES).or(of_container)?.iter();
        Some(lines.map(|line| (words(line), String::new())).collect())
    }
}

/// Compares what only the comments say, and what they restate.
pub(super) fn compare_comments(listings: &[Listing<'_>; 2], options: &Options, diff: &mut Diff) {
    let listings = listings.each_ref();
    let [old, new] = listings.map(Listing::subobjects);
    for pair in Pairs::of([&old, &new]).by(|it| Some(it.0)).finish() {
        let name = pair.iter().flatten().next().map_or("", |it| it.0);
        let values = pair.map(|it| it.map(|it| it.1.clone()));
        diff.compare(Verdict::Interface, &format!("subobject {name}"), values);
    }
    let signatures = SIGNATURES.map(|name| (name, listings.map(|it| it.packed_signature(name))));
    let others = [
        (BINDINGS, listings.map(Listing::bindings)),
        (
            "Required features",
            listings.map(|it| it.features().filter(|_| !options.ignore_features)),
        ),
    ];
    for (heading, tables) in signatures.into_iter().chain(others) {
        if let [Some(old), Some(new)] = tables {
            let mut table = Table::new(heading.trim_end_matches(':'), diff);
            table.rows(Verdict::Interface, &[old, new].map(sorted), String::clone);
        }
    }

    // Each release of the validator has added settings, so only those on both sides count.
    let [old, new] = listings.map(Listing::runtime_settings);
    let mut table = Table::new(RUNTIME_INFO.trim_end_matches(':'), diff);
    for pair in Pairs::of([&old, &new]).by(|&(key, _)| Some(key)).finish() {
        if let [Some(&(key, old)), Some(&(_, new))] = pair {
            table.value(Verdict::Code, key, [old, new], ToString::to_string);
        }
    }
}

/// Rows that share a key then pair whatever their order.
fn sorted(mut rows: Rows) -> Rows {
    rows.sort();
    rows
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn sections(text: &str) -> Vec<(&str, Vec<&str>)> {
    let headings = [BINDINGS, DEFINITIONS, FEATURES, RUNTIME_INFO, SUBOBJECTS];
    let is_heading = |line| {
        [&headings[..], &SIGNATURES, &OTHERS]
            .iter()
            .any(|it| it.contains(&line))
    };
    let mut sections = vec![("", Vec::new())];
    let starts = ["target ", "define ", "declare ", "%", "@"];
    let is_module = |line: &str| starts.iter().any(|start| line.starts_with(start));
    let lines = text.lines().take_while(|line| !is_module(line));
    for line in lines.filter_map(|line| line.trim_end().strip_prefix(';')) {
        if is_heading(line.trim_start()) {
            sections.push((line.trim_start(), Vec::new()));
        } else if line.starts_with(" shader ") {
            // The hash and the debug name stand under no heading, and end the section before them.
            sections.push(("", Vec::new()));
        } else if let Some((_, lines)) = sections.last_mut().filter(|_| !line.is_empty()) {
            lines.push(line);
        }
    }
    sections
}

/// A row of Resource Bindings. Its columns run into one another when their text is long.
struct Binding<'a> {
    name: &'a str,
    class: ResourceClass,
    /// The columns before the ID.
    ty: &'a str,
    id: u32,
    /// The columns after it.
    place: &'a str,
}

impl<'a> Binding<'a> {
    fn parse(row: &'a str) -> Option<Self> {
        let (name, rest) = row.strip_prefix(' ')?.split_once(' ')?;
        let rest = rest.trim_start();
        let classes = [
            ("cbuffer", "CB", ResourceClass::CBUFFER),
            ("sampler", "S", ResourceClass::SAMPLER),
            ("texture", "T", ResourceClass::SRV),
            ("UAV", "U", ResourceClass::UAV),
        ];
        let (_, prefix, class) = classes.into_iter().find(|it| rest.starts_with(it.0))?;
        let (ty, rest) = rest.rsplit_once(prefix)?;
        let place = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let id = rest[..rest.len() - place.len()].parse().ok()?;
        Some(Self {
            name,
            class,
            ty,
            id,
            place,
        })
    }
}
