//! The whole module.

use super::names::{put_name, put_quoted};
use super::{Comment, Helpers, Printer, global::group_of};
use crate::Result;
use crate::ir::{Function, GlobalId};
use dxil_base::{limits::OUTPUT_SIZE, text::Put};

impl Printer<'_> {
    /// Prints the module. `comment` is called at the end of each instruction's line.
    ///
    /// # Errors
    ///
    /// If `out` grows beyond [`OUTPUT_SIZE`].
    pub fn write(&self, out: &mut Vec<u8>, comment: &mut Comment) -> Result<()> {
        self.write_helped(out, comment, None)
    }

    /// As [`write`](Self::write), but other threads may print pieces of a long function.
    #[doc(hidden)]
    pub fn write_helped(
        &self,
        out: &mut Vec<u8>,
        comment: &mut Comment,
        helpers: Option<&Helpers>,
    ) -> Result<()> {
        self.target(out);
        if !self.structs.is_empty() {
            out.push(b'\n');
        }
        for &ty in &self.structs {
            self.ty_and_space(out, ty);
            self.render_type(out.put("= type "), ty);
            out.push(b'\n');
        }
        self.comdats(out);
        let mut last_group = None;
        for (id, global) in self.globals_in_order() {
            if let Some(function) = global.function() {
                self.whole_function(out, id, function, comment, helpers);
            } else {
                if last_group.replace(group_of(global)) != last_group {
                    out.push(b'\n');
                }
                self.global(out, id);
            }
            out.push(b'\n');
            OUTPUT_SIZE.check(out.len())?;
        }
        self.attributes.put_definitions(out);
        self.metadata_definitions(out);
        OUTPUT_SIZE.check(out.len())
    }

    /// Prints one function as [`write`](Self::write) does, after an empty line. Any other global
    /// is passed over.
    pub fn write_function(
        &self,
        out: &mut Vec<u8>,
        id: GlobalId,
        comment: &mut Comment,
    ) -> Result<()> {
        if let Some(function) = self.module[id].function() {
            self.whole_function(out, id, function, comment, None);
            out.push(b'\n');
        }
        OUTPUT_SIZE.check(out.len())
    }

    fn target(&self, out: &mut Vec<u8>) {
        let module = &*self.module;
        for (word, text) in [
            ("datalayout", module.data_layout),
            ("triple", module.triple),
        ] {
            if !text.is_empty() {
                out.put("target ").put(word).put(" = \"");
                out.put(&module[text]).put("\"\n");
            }
        }
        if !module.assembly.is_empty() {
            out.push(b'\n');
            let assembly = &module[module.assembly];
            let assembly = assembly.strip_suffix(b"\n").unwrap_or(assembly);
            for line in assembly.split(|&byte| byte == b'\n') {
                put_quoted(out.put("module asm "), line);
                out.push(b'\n');
            }
        }
    }

    /// Prints the comdats that are used: those of functions first.
    fn comdats(&self, out: &mut Vec<u8>) {
        let module = &*self.module;
        let functions = module.functions().map(|function| function.1);
        let users = functions.chain(module.variables().map(|variable| variable.1));
        let mut printed = vec![false; module.comdats.len()];
        for index in users.filter_map(|global| global.comdat) {
            if !std::mem::replace(&mut printed[index], true) {
                let comdat = module.comdats[index];
                put_name(out.put("\n"), b'$', &module[comdat.name]);
                out.put(" = comdat ").put(match comdat.selection {
                    2 => "exactmatch\n",
                    3 => "largest\n",
                    4 => "noduplicates\n",
                    5 => "samesize\n",
                    _ => "any\n",
                });
            }
        }
    }

    fn whole_function(
        &self,
        out: &mut Vec<u8>,
        id: GlobalId,
        function: &Function,
        comment: &mut Comment,
        helpers: Option<&Helpers>,
    ) {
        out.push(b'\n');
        let attributes = self.attributes.of_function(id, function.attributes);
        let built_in = self.attributes.comment(attributes);
        if !built_in.is_empty() {
            out.put("; Function Attrs: ").put(built_in).push(b'\n');
        }
        let body = self.function(id);
        self.header(out, id, function, body.as_ref());
        if let Some(body) = body {
            out.put(" {");
            match helpers.filter(|_| body.is_long()) {
                Some(helpers) => body.blocks_in_pieces(out, comment, helpers),
                None => body.blocks(out, comment),
            }
            out.push(b'}');
        }
    }
}
