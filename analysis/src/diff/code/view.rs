//! One side's code as text, with its comments and its source.

use super::{
    definition::{Definition, lines},
    globals::GlobalPair,
    hunks::Text,
};
use crate::diff::{Line, Source, Subject};
use dxil_base::{
    Result,
    limits::{FINDING_TEXT, OUTPUT_SIZE},
    text::printable,
};
use dxil_bitcode::{
    ir::{GlobalId, Module, Value},
    text::{FunctionPrinter, Printer, Style},
};
use dxil_shader::{
    Depth, ModulePart, Program, annotate::Annotations, listing::Comments, sources::Sources,
};
use rustc_hash::FxHashMap;
use std::mem::discriminant;

pub(super) struct View<'a> {
    module: &'a Module,
    /// For each global of the module that was compared, its id in the one that is printed.
    ids: Vec<Option<GlobalId>>,
    printer: Printer<'a>,
    remarks: Remarks<'a>,
}

/// What is said beside the code.
struct Remarks<'a> {
    comments: Comments<'a>,
    annotations: Annotations<'a>,
    /// The lines of each source file.
    sources: FxHashMap<Vec<u8>, Vec<String>>,
    /// The bytes printed so far.
    size: usize,
}

impl<'a> View<'a> {
    /// Prints the module with debug information, as a listing does, if each changed definition is
    /// the same there. Globals have their new names.
    pub fn new(
        subject: Subject<'a>,
        programs: [&'a Program; 2],
        side: usize,
        pairs: &[GlobalPair],
        changed: &[usize],
    ) -> Self {
        let compared = programs[side].module();
        let debug = subject
            .shader
            .and_then(|it| it.module(ModulePart::Debug, Depth::Whole).ok()?);
        let debug = debug.map(|debug| (debug, ids_by_name(compared, debug.module())));
        let debug = debug.filter(|(debug, ids)| {
            let mut changed = changed.iter().filter_map(|&pair| pairs[pair].ids[side]);
            changed.all(|id| {
                ids[id.index()]
                    .is_some_and(|twin| line_up([(compared, id), (debug.module(), twin)]))
            })
        });
        let (program, ids) = debug.unwrap_or_else(|| {
            (
                programs[side],
                compared.iter_globals().map(|it| Some(it.0)).collect(),
            )
        });

        let module = program.module();
        let mut style = Style::default();
        (style.without_debug, style.inline) = (true, true);
        let renamed = pairs.iter().filter_map(|pair| {
            let (id, name) = (
                ids[pair.ids[side]?.index()]?,
                programs[1].module().name(pair.ids[1]?),
            );
            (module.name(id) != name).then(|| (id, name.to_vec()))
        });
        style.global_names = renamed.collect();
        let described = subject.shader.and_then(|it| it.described().ok());
        let mut annotations = Annotations::new(program, described.unwrap_or(program));
        if subject.shader.is_none() {
            annotations.take_names_from(subject.reflection);
        }
        Self {
            module,
            ids,
            printer: Printer::with_style(module, &style),
            remarks: Remarks {
                comments: Comments::new(module),
                annotations,
                sources: sources(subject, program),
                size: 0,
            },
        }
    }

    /// The text of a definition of the module that was compared.
    pub fn page<'p>(&'p mut self, id: GlobalId, definition: &Definition) -> Option<Page<'a, 'p>> {
        let id = self.ids[id.index()]?;
        let lines = lines(self.module, id);
        let mut function = self.printer.function(id);
        for (place, label) in &definition.hidden {
            function.as_mut()?.rename(lines[*place], label.as_bytes());
        }
        Some(Page {
            module: self.module,
            printer: &self.printer,
            function,
            remarks: &mut self.remarks,
            rows: (0..definition.len())
                .map(|row| lines[definition.place(row)])
                .collect(),
            buffer: Vec::new(),
        })
    }
}

fn ids_by_name(from: &Module, to: &Module) -> Vec<Option<GlobalId>> {
    let ids: FxHashMap<_, _> = to.iter_globals().map(|(id, _)| (to.name(id), id)).collect();
    from.globals
        .iter()
        .map(|global| ids.get(&from[global.name]).copied())
        .collect()
}

/// Whether two definitions have the same kind of thing on each line.
fn line_up(definitions: [(&Module, GlobalId); 2]) -> bool {
    let [one, other] = definitions.map(|(module, id)| {
        lines(module, id).into_iter().map(move |line| {
            let instruction = module[id].body()?.instruction(line)?;
            Some((discriminant(&instruction.op), instruction.operands.len()))
        })
    });
    one.eq(other)
}

/// A diff does without the source if that is damaged.
fn sources(subject: Subject<'_>, program: &Program) -> FxHashMap<Vec<u8>, Vec<String>> {
    let module = program.module();
    if module.locations.is_empty() {
        return FxHashMap::default();
    }
    let file = |name: &[u8], contents: &[u8]| {
        let (text, ..) = encoding_rs::UTF_8.decode(contents);
        let line = |line: &str| {
            let line = line.trim().replace('\t', " ");
            printable(&line.as_bytes()[..line.len().min(FINDING_TEXT.max)]).into_owned()
        };
        (plain_path(name).to_vec(), text.lines().map(line).collect())
    };
    match subject.shader {
        Some(shader) => {
            let files = Sources::new(shader).unwrap_or_default().files;
            files
                .iter()
                .map(|it| file(&it.name, &it.contents))
                .collect()
        }
        None => {
            // In a listing, no two files share their text.
            let mut seen = rustc_hash::FxHashSet::default();
            let files = program.source_files().into_iter().flatten();
            let files = files.filter(|it| seen.insert(it.contents));
            files
                .map(|it| file(&module[it.name], &module[it.contents]))
                .collect()
        }
    }
}

fn plain_path(path: &[u8]) -> &[u8] {
    match path {
        [b'.', b'/' | b'\\', rest @ ..] => rest,
        _ => path,
    }
}

/// The rows of one definition.
pub(super) struct Page<'a, 'p> {
    module: &'a Module,
    printer: &'p Printer<'a>,
    function: Option<FunctionPrinter<'p>>,
    remarks: &'p mut Remarks<'a>,
    rows: Vec<Value>,
    buffer: Vec<u8>,
}

impl Page<'_, '_> {
    /// Gives each value its partner's label on the new page, or else marks its own as old.
    pub fn relabel(&mut self, new: &Page<'_, '_>, partner: impl Fn(usize) -> Option<usize>) {
        let (Some(function), Some(new_function)) = (&mut self.function, &new.function) else {
            return;
        };
        let label = &mut self.buffer;
        for (row, &value) in self.rows.iter().enumerate().skip(1) {
            label.clear();
            match partner(row) {
                Some(partner) => new_function.operand(label, new.rows[partner]),
                None => function.operand(label, value),
            }
            if label.is_empty() {
                continue;
            }
            let prefix: &[u8] = if partner(row).is_some() { b"" } else { b"old." };
            label.splice(..1, prefix.iter().copied());
            function.rename(value, label);
        }
        let shared = function
            .body()
            .arguments
            .len()
            .min(new_function.body().arguments.len());
        for argument in (0..shared as u32).map(Value::Argument) {
            label.clear();
            new_function.operand(label, argument);
            function.rename(argument, &label[1..]);
        }
    }

    fn taken(&mut self) -> Result<String> {
        self.remarks.size += self.buffer.len();
        OUTPUT_SIZE.check(self.remarks.size)?;
        Ok(printable(&self.buffer).into_owned())
    }
}

impl Text for Page<'_, '_> {
    const MOVED: &'static str = "; moved";
    const UNSEEN: &'static str =
        "; differs in a struct, an attribute, metadata or what a number stands for";

    fn text(&mut self, row: usize) -> Result<String> {
        let out = &mut self.buffer;
        out.clear();
        match (self.rows[row], &self.function) {
            (Value::Instruction(id), Some(function)) => {
                out.extend(b"  ");
                function.instruction(out, id);
            }
            (block @ Value::Block(_), Some(function)) => {
                function.operand(out, block);
                out.remove(0);
                out.push(b':');
            }
            (Value::Global(id), _) => self.printer.global(out, id),
            _ => {}
        }
        if out.contains(&b'\n') {
            let mut pieces = out.split(|&byte| byte == b'\n');
            let first = pieces.next();
            let pieces = first
                .into_iter()
                .chain(pieces.map(<[u8]>::trim_ascii_start));
            *out = pieces.collect::<Vec<_>>().join(&b' ');
        }
        self.taken()
    }

    fn line(&mut self, row: usize) -> Result<Line> {
        let text = self.text(row)?;
        self.buffer.clear();
        if let (Value::Instruction(id), Some(function)) = (self.rows[row], &self.function) {
            self.remarks.comments.write(function, id, &mut self.buffer);
            self.remarks
                .annotations
                .write(function, id, &mut self.buffer);
            self.buffer
                .drain(..self.buffer.len() - self.buffer.trim_ascii_start().len());
        }
        Ok(Line::context(text, self.taken()?))
    }

    fn source(&mut self, row: usize) -> Option<Source> {
        let instruction = self.function.as_ref()?.body().instruction(self.rows[row])?;
        let location = &self.module[instruction.location?];
        let file = plain_path(self.module.file_name(location)?);
        let index = location.line.checked_sub(1)? as usize;
        let text = self
            .remarks
            .sources
            .get(file)
            .and_then(|lines| lines.get(index));
        self.remarks.size += file.len() + text.map_or(0, String::len);
        Some(Source {
            file: printable(file).into_owned(),
            line: location.line,
            text: text.cloned(),
        })
    }
}
