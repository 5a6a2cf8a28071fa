//! The indented lines of the dump.

use dxil_base::{Result, limits::OUTPUT_SIZE, put, text::Put};
use dxil_container::{ShaderKind, Version};

/// What stands for a string that is not set.
pub(super) const NULL: &[u8] = b"<nullptr>";

/// Lines that are deeper than this are indented no further.
const DEEPEST: usize = 16;

pub(super) struct Writer<'a> {
    out: &'a mut Vec<u8>,
    depth: usize,
}

impl<'a> Writer<'a> {
    pub(super) fn new(out: &'a mut Vec<u8>) -> Self {
        Self { out, depth: 0 }
    }

    /// Starts a line, which the caller ends.
    pub(super) fn start(&mut self, label: &str) -> &mut Vec<u8> {
        self.out.put_spaces(2 * self.depth.min(DEEPEST)).put(label)
    }

    pub(super) fn text(&mut self, label: &str, text: impl AsRef<[u8]>) {
        self.start(label)
            .put(": ")
            .put(c_string(text.as_ref()))
            .put("\n");
    }

    pub(super) fn number(&mut self, label: &str, number: u32) {
        self.start(label).put(": ").put_int(number).put("\n");
    }

    pub(super) fn count(&mut self, label: &str, count: usize) {
        self.start(label).put(": ").put_int(count).put("\n");
    }

    /// A constant, whose name is in two pieces.
    pub(super) fn constant(&mut self, label: &str, prefix: &str, name: &str) {
        self.start(label).put(": ").put(prefix).put(name).put("\n");
    }

    /// A constant by its number, where `names` has an empty name for a number that means nothing.
    pub(super) fn enumerated(&mut self, label: &str, prefix: &str, names: &[&str], number: u32) {
        match names.get(number as usize).filter(|name| !name.is_empty()) {
            Some(name) => self.constant(label, prefix, name),
            None => self.unknown(label, number),
        }
    }

    pub(super) fn unknown(&mut self, label: &str, number: u32) {
        self.text(label, format!("<unknown: {}>", hexadecimal(number.into())));
    }

    pub(super) fn version(&mut self, stage: ShaderKind, model: Version) {
        let name = stage.name().filter(|_| stage != ShaderKind::NODE);
        let (name, major, minor) = (name.unwrap_or("<unknown>"), model.major, model.minor);
        put!(self.start("Shader Version"), ": {name} {major}.{minor}\n");
    }

    /// Runs `body` one level deeper.
    pub(super) fn indented(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.depth += 1;
        body(self)?;
        self.depth -= 1;
        OUTPUT_SIZE.check(self.out.len())
    }

    pub(super) fn section(
        &mut self,
        heading: &str,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.start(heading).put("\n");
        self.indented(body)
    }

    /// A description whose heading holds its name.
    pub(super) fn named(
        &mut self,
        description: &str,
        name: &[u8],
        body: impl FnOnce(&mut Self),
    ) -> Result<()> {
        self.start(description)
            .put(": Name: ")
            .put(c_string(name))
            .put("\n");
        self.indented(|to| {
            body(to);
            Ok(())
        })
    }

    /// Items under a heading, or nothing if there are none.
    pub(super) fn list<T>(
        &mut self,
        heading: &str,
        items: &[T],
        mut write: impl FnMut(&mut Self, &T) -> Result<()>,
    ) -> Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        self.section(heading, |to| items.iter().try_for_each(|it| write(to, it)))
    }

    /// Items in braces, or nothing if there are none.
    pub(super) fn braced<T>(
        &mut self,
        items: &[T],
        write: impl FnMut(&mut Self, &T) -> Result<()>,
    ) -> Result<()> {
        self.list("{", items, write)?;
        if !items.is_empty() {
            self.start("}\n");
        }
        Ok(())
    }
}

/// The interfaces hand out C strings.
pub(super) fn c_string(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == 0).next().unwrap_or(text)
}

/// As a C++ stream prints it, with no prefix on zero.
pub(super) fn hexadecimal(number: u64) -> String {
    if number == 0 {
        "0".into()
    } else {
        format!("{number:#x}")
    }
}
