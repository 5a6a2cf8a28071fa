//! RDAT as DXC prints it.

use std::fmt;

use dxil_base::{Result, limits, put, text::Put};
use rustc_hash::FxHashSet;

use super::{
    Array, Item, Ref, Row, RuntimeData, StringRef, Visitor, each_table,
    field::{Dump, Record},
};
use crate::{FeatureFlags, strings::string_at};

/// Prints records, and those that they refer to.
struct Dumper<'d> {
    data: &'d RuntimeData<'d>,
    out: &'d mut Vec<u8>,
    start: usize,
    depth: usize,
    /// The records shown in full so far within this row of a table, by section and number.
    shown: FxHashSet<(u32, u32)>,
}

impl RuntimeData<'_> {
    /// Appends what `dxa -dumprdat` prints.
    pub fn dump(&self, out: &mut Vec<u8>) -> Result<()> {
        let (size, start, pools) = (self.to_bytes()?.len(), out.len(), &self.pools);
        put!(out, "DxilRuntimeData (size = {size} bytes):\n");
        put!(
            out,
            "  StringBuffer (size = {} bytes)\n",
            pools.strings.len()
        );
        put!(
            out,
            "  IndexTable (size = {} bytes)\n",
            4 * pools.words.len()
        );
        put!(out, "  RawBytes (size = {} bytes)\n", pools.bytes.len());
        each_table(&mut Dumper {
            data: self,
            out,
            start,
            depth: 1,
            shown: FxHashSet::default(),
        });
        limits::OUTPUT_SIZE.check(out.len() - start)
    }
}

impl Visitor for Dumper<'_> {
    fn visit<T: Row>(&mut self) {
        let table = T::table(self.data);
        let (name, stride, count) = (T::TABLE_NAME, table.stride, table.rows.len());
        if count == 0 {
            return;
        }
        self.line(format_args!(
            "RecordTable (stride = {stride} bytes) {name}[{count}] = {{"
        ));
        self.items(table.rows.iter(), |dumper, number, row| {
            dumper.shown = FxHashSet::default();
            dumper.indent();
            dumper.row(number as u32, Some(row));
        });
    }
}

impl Dumper<'_> {
    /// Shared records and strings can make the text far larger than the part.
    fn is_full(&self) -> bool {
        self.out.len() - self.start > limits::OUTPUT_SIZE.max
    }

    fn indent(&mut self) -> &mut Vec<u8> {
        self.out.put_spaces(2 * self.depth)
    }

    /// Prints each item one level deeper, then a closing brace.
    fn items<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        mut each: impl FnMut(&mut Self, usize, T),
    ) {
        self.depth += 1;
        for (number, item) in items.enumerate() {
            if self.is_full() {
                break;
            }
            each(self, number, item);
        }
        self.depth -= 1;
        self.indent().put("}\n");
    }

    fn fields(&mut self, record: &impl Record, size: usize) {
        self.depth += 1;
        record.dump_fields(size, self);
        self.depth -= 1;
    }

    /// Ends a line with a record's number and type, then prints its fields if it is given.
    fn row<T: Row>(&mut self, number: u32, row: Option<&T>) {
        let grown = T::FIRST_SIZE < T::SIZE && T::table(self.data).stride >= T::SIZE;
        let (suffix, size) = if grown {
            ("2", T::SIZE)
        } else {
            ("", T::FIRST_SIZE)
        };
        put!(self.out, "<{number}:{}{suffix}>", T::NAME);
        if let Some(row) = row {
            self.out.put(" = {\n");
            self.fields(row, size);
            self.indent().put("}");
        }
        self.out.put("\n");
    }

    fn word(&mut self, value: u32, word: Option<&str>) {
        match word {
            Some(word) => put!(self.out, "{word}"),
            None => put!(self.out, "<unknown: {value:#x}>"),
        }
    }
}

impl Dump for Dumper<'_> {
    fn line(&mut self, text: fmt::Arguments) {
        self.indent().put_fmt(text).put("\n");
    }

    fn nested<T: Record>(&mut self, name: &str, record: &T) {
        self.line(format_args!("{name}: <{}>", T::NAME));
        self.fields(record, T::SIZE);
    }

    fn reference<T: Row>(&mut self, name: impl fmt::Display, record: Ref<T>) {
        put!(self.indent(), "{name}: ");
        match self.data.get(record) {
            Some(row) => {
                let first = self.shown.insert((T::SECTION, record.0));
                self.row(record.0, first.then_some(row));
            }
            None => put!(self.out, "<{}:{}> = <nullptr>\n", record.0, T::NAME),
        }
    }

    fn records<T: Row>(&mut self, name: &str, array: Array<Ref<T>>) {
        let (items, type_name) = (self.data.array(array), T::NAME);
        let (offset, count) = (array.0, items.len());
        if count == 0 {
            return self.line(format_args!(
                "{name}: <RecordArrayRef<{type_name}>[0]> = {{}}"
            ));
        }
        self.line(format_args!(
            "{name}: <{offset}:RecordArrayRef<{type_name}>[{count}]>  = {{"
        ));
        self.items(items, |dumper, number, record| {
            dumper.reference(format_args!("[{number}]"), record)
        });
    }

    fn string(&mut self, name: impl fmt::Display, string: StringRef, absent: &str) {
        put!(self.indent(), "{name}: ");
        let Some(text) = string_at(&self.data.pools.strings, string.word()) else {
            return put!(self.out, "{absent}\n");
        };
        self.out.push(b'"');
        for &byte in text {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => self.out.push(byte),
                _ => put!(self.out, "\\{byte:02X}"),
            }
        }
        self.out.put("\"\n");
    }

    fn strings(&mut self, name: &str, array: Array<StringRef>) {
        let items = self.data.array(array);
        if items.len() == 0 {
            return self.line(format_args!("{name}: <string[0]> = {{}}"));
        }
        self.line(format_args!(
            "{name}: <{}:string[{}]> = {{",
            array.0,
            items.len()
        ));
        self.items(items, |dumper, number, string| {
            dumper.string(format_args!("[{number}]"), string, "<nullptr>")
        });
    }

    fn numbers(&mut self, name: &str, array: Array<u32>) {
        let items = self.data.array(array);
        put!(
            self.indent(),
            "{name}: <{}:array[{}]> = {{ ",
            array.0,
            items.len()
        );
        for (position, number) in items.enumerate() {
            self.out
                .put(if position == 0 { "" } else { ", " })
                .put_int(number);
        }
        self.out.put(" }\n");
    }

    fn hexadecimal(&mut self, name: &str, value: u32) {
        let prefix = if value == 0 { "" } else { "0x" };
        self.line(format_args!("{name}: {prefix}{value:x}"));
    }

    fn enumeration(&mut self, name: &str, value: u32, word: Option<&str>) {
        put!(self.indent(), "{name}: ");
        self.word(value, word);
        self.out.put("\n");
    }

    fn flags(
        &mut self,
        name: &str,
        flags: u32,
        empty: &str,
        word: impl Fn(u32) -> Option<&'static str>,
    ) {
        if flags == 0 {
            return self.line(format_args!("{name}: {empty}"));
        }
        put!(self.indent(), "{name}: (");
        for (position, bit) in (0..32)
            .map(|shift| 1 << shift)
            .filter(|bit| flags & bit != 0)
            .enumerate()
        {
            self.out.put(if position == 0 { "" } else { " | " });
            self.word(bit, word(bit));
        }
        self.out.put(")\n");
    }

    /// DXC prints the two halves apart, under names that are C++ identifiers.
    fn features(&mut self, name: &str, features: FeatureFlags) {
        for (half, shift) in [(1, 0), (2, 32)] {
            let word = |bit| match FeatureFlags(u64::from(bit) << shift) {
                FeatureFlags::UAVS_64 => Some("_64UAVs"),
                FeatureFlags::DOUBLE_EXTENSIONS => Some("_11_1_DoubleExtensions"),
                FeatureFlags::SHADER_EXTENSIONS => Some("_11_1_ShaderExtensions"),
                FeatureFlags::USES_DERIVATIVES => Some("Opt_UsesDerivatives"),
                FeatureFlags::REQUIRES_GROUP => Some("Opt_RequiresGroup"),
                flag => flag.name(),
            };
            self.flags(
                &format!("{name}{half}"),
                (features.0 >> shift) as u32,
                "0",
                word,
            );
        }
    }
}
