//! The layouts of buffers and of other structs.

use super::{clipped, properties};
use crate::diff::{Diff, Options, Verdict, pairing};
use dxil_shader::reflect::Field;
use rustc_hash::FxHashMap;

/// The names among which a field's must be unique: those of one buffer or struct, by its number,
/// or, with `None`, the variables that all cbuffers declare.
type Scope = Option<usize>;

/// Compares layouts, and judges renames once it has seen them all.
pub(super) struct Layouts {
    verdict_on_names: Verdict,
    count: usize,
    renames: Vec<Rename>,
}

/// A place whose field has another name.
struct Rename {
    /// The number of the layout, and the scope of the name.
    scopes: [Scope; 2],
    path: String,
    names: [String; 2],
    offsets: [u32; 2],
}

impl Layouts {
    pub fn new(options: &Options) -> Self {
        Self {
            verdict_on_names: options.verdict_on_names(),
            count: 0,
            renames: Vec::new(),
        }
    }

    /// `are_variables` if the fields are declared in a `cbuffer` block, and so are global names.
    pub fn compare(
        &mut self,
        path: &str,
        fields: [&[Field]; 2],
        are_variables: bool,
        diff: &mut Diff,
    ) {
        self.count += 1;
        let scope = (!are_variables).then_some(self.count);
        self.compare_members(path, fields, [0; 2], scope, diff);
    }

    /// `starts` are the offsets of the two structs. A member is only said to move within its struct.
    fn compare_members(
        &mut self,
        path: &str,
        fields: [&[Field]; 2],
        starts: [u32; 2],
        scope: Scope,
        diff: &mut Diff,
    ) {
        if fields[0] == fields[1] && starts[0] == starts[1] {
            return;
        }
        let path = clipped(path);
        for pair in pairing::fields(fields, starts) {
            let name = pair[1].or(pair[0]).map_or("", |field| &field.name);
            let subject = format!("{path}.{name}");
            let [Some(old), Some(new)] = pair else {
                let about = |it: &Field| format!("{} at offset {}", type_of(it), it.offset);
                diff.compare(Verdict::Interface, &subject, pair.map(|it| it.map(about)));
                continue;
            };
            let both = [old, new];
            let offsets = both.map(|field| field.offset);
            if old.name != new.name {
                self.renames.push(Rename {
                    scopes: [Some(self.count), scope],
                    path: path.into(),
                    names: both.map(|field| field.name.clone()),
                    offsets,
                });
            }
            if old.offset.wrapping_sub(starts[0]) != new.offset.wrapping_sub(starts[1]) {
                let offsets = offsets.map(|offset| Some(offset.to_string()));
                diff.property(Verdict::Interface, &subject, "offset", offsets);
            }
            compare_types(&subject, both, diff);
            if let [Some(old), Some(new)] = both.map(|field| field.fields.as_deref()) {
                self.compare_members(&subject, [old, new], offsets, Some(self.count), diff);
            }
        }
    }

    /// Reports the renames. A name that has passed to another place is a field that has moved.
    pub fn finish(self, diff: &mut Diff) {
        let mut new_places = FxHashMap::default();
        for rename in &self.renames {
            for scope in rename.scopes {
                new_places.insert((scope, &rename.names[1]), rename);
            }
        }
        for rename in &self.renames {
            let [old, new] = &rename.names;
            let mut scopes = rename.scopes.into_iter();
            let Some(moved) = scopes.find_map(|scope| new_places.get(&(scope, old))) else {
                diff.rename(
                    self.verdict_on_names,
                    &format!("{}.", rename.path),
                    [old, new],
                );
                continue;
            };
            let places = [
                format!("{} in {}", rename.offsets[0], rename.path),
                format!("{} in {}", moved.offsets[1], moved.path),
            ];
            let subject = format!("{}.{old}", rename.path);
            diff.property(Verdict::Interface, &subject, "offset", places.map(Some));
        }
    }
}

fn compare_types(subject: &str, both: [&Field; 2], diff: &mut Diff) {
    let said_before = diff.changes.len();
    let mut property = |name, value: fn(&Field) -> Option<String>| {
        diff.property(Verdict::Interface, subject, name, both.map(value));
    };
    property("type", |it| Some(type_of(it)));
    property("first bit", |it| Some(it.bits.as_ref()?.offset.to_string()));
    if both.iter().all(|field| field.array.is_some()) {
        property("stride", |it| Some(it.array.as_ref()?.stride.to_string()));
    }
    // A struct's size follows from its members, and `used` from the code.
    if diff.changes.len() == said_before && both.iter().all(|field| field.fields.is_none()) {
        properties::compare(subject, both, &["name", "offset", "used"], diff);
    }
}

/// A struct's name says nothing of its layout, so it is left out.
fn type_of(field: &Field) -> String {
    let orientation = match field.shape.as_ref().and_then(|shape| shape.row_major) {
        Some(true) => "row_major ",
        Some(false) => "column_major ",
        None => "",
    };
    let mut text = match field.fields {
        Some(_) => "struct".into(),
        None => format!("{orientation}{}", field.type_name),
    };
    let dimensions = field.array.iter().flat_map(|array| &array.dimensions);
    text.extend(dimensions.map(|length| format!("[{length}]")));
    text.extend(field.bits.iter().map(|bits| format!(" : {}", bits.width)));
    text
}
