//! A listing, read back: the module from its code, and names and layouts from its comments.

use super::{Diff, Options, Verdict, pairs::Pairs, restated, restated::Rows};
use dxil_base::{Context, Result, limits::TYPE_NESTING};
use dxil_bitcode::Module;
use dxil_container::ResourceClass;
use dxil_shader::{
    Depth, Program, Shader,
    reflect::{Field, Reflection},
};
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

/// The text of a saved listing, however it was encoded.
pub(super) fn text_of_file(file: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(file);
    text.trim().replace("\r\n", "\n").replace('\r', "\n")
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
        let mut layouts = layouts(self.section(DEFINITIONS).unwrap_or_default())?;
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
        if let [Some(old), Some(new)] = &tables {
            restated::compare(heading.trim_end_matches(':'), [old, new], diff);
        }
    }
    let lines = listings.map(|it| it.section(RUNTIME_INFO).unwrap_or_default());
    restated::compare_runtime_info(RUNTIME_INFO.trim_end_matches(':'), lines, diff);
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
    let lines = text.lines().take_while(|line| !line.starts_with("target "));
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

/// The fields in Buffer Definitions, by whether the buffer is a cbuffer and by its name.
fn layouts<'a>(lines: &[&'a str]) -> Result<FxHashMap<(bool, &'a str), Vec<Field>>> {
    let mut layouts = FxHashMap::default();
    let mut buffer: Option<(bool, &str)> = None;
    // The fields so far of each struct that is open.
    let mut open: Vec<Vec<Field>> = Vec::new();
    for line in lines.iter().map(|line| line.trim()) {
        let headings = ["cbuffer ", "tbuffer ", "Resource bind info for "];
        if let Some((declaration, offset)) = line.split_once("; Offset:") {
            let mut field = field(declaration, offset);
            if declaration.starts_with('}') {
                field.fields = open.pop();
            }
            match (open.last_mut(), buffer) {
                (Some(fields), _) => fields.push(field),
                (None, Some(buffer)) => _ = layouts.insert(buffer, members(field, buffer.1)),
                (None, None) => {}
            }
        } else if line.starts_with("struct ") {
            open.push(Vec::new());
            TYPE_NESTING
                .check(open.len())
                .within(|| DEFINITIONS.trim_end_matches(':'))?;
        } else if let Some(name) = headings.iter().find_map(|it| line.strip_prefix(it)) {
            buffer = Some((line.starts_with("cbuffer"), name));
            open.clear();
        }
    }
    Ok(layouts)
}

/// From `row_major float4x4 bones[4];` or `} light;`, and `64 Size: 80`.
fn field(declaration: &str, offset: &str) -> Field {
    let declaration = declaration.trim_end_matches([' ', ';']);
    let (ty, declarator) = declaration.rsplit_once(' ').unwrap_or((declaration, ""));
    let (name, length) = declarator.split_at(declarator.find('[').unwrap_or(declarator.len()));
    let mut field = Field::default();
    field.name = name.into();
    field.type_name = format!("{}{length}", if ty == "}" { "struct" } else { ty });
    let offset = offset.split_whitespace().next();
    field.offset = offset.and_then(|it| it.parse().ok()).unwrap_or(u32::MAX);
    field
}

/// A buffer's fields, without the structs that only wrap them.
fn members(mut whole: Field, buffer: &str) -> Vec<Field> {
    let Some(mut fields) = whole.fields.take_if(|_| whole.type_name == "struct") else {
        return vec![whole];
    };
    match &mut fields[..] {
        [only] if only.name == buffer && only.type_name == "struct" => only.fields.take(),
        _ => None,
    }
    .unwrap_or(fields)
}
