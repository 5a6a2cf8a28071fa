//! What a shader was compiled from, by which compiler, and how.

mod paths;

use std::path::PathBuf;

use dxil_base::{
    Result, limits, put,
    text::{Put, printable},
};
use dxil_container::{
    FourCc,
    provenance::{Argument, CompilerVersion, PdbInfoPart, SourceFile, SourceInfo},
};
use rustc_hash::FxHashSet;

use crate::{Depth, ModulePart, Program, Shader};

/// All that a file says of its making. Whatever it does not say is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sources<'a> {
    /// How the compiler names itself in the module, once for each compiler that had a hand in it.
    pub compilers: Vec<Vec<u8>>,
    /// The VERS part.
    pub version: Option<CompilerVersion<'a>>,
    /// The command line, word by word.
    pub arguments: Vec<Vec<u8>>,
    /// The macros that the command line defines, each as `NAME` or `NAME=value`.
    pub defines: Vec<Vec<u8>>,
    /// The names of the libraries that were linked in.
    pub libraries: Vec<Vec<u8>>,
    /// The main file, and then what it includes.
    pub files: Vec<SourceFile>,
}

/// Copies texts, and counts them: any number of records can refer to the same long one.
#[derive(Default)]
struct Copier {
    copied: usize,
}

impl Copier {
    fn copy(&mut self, text: &[u8]) -> Result<Vec<u8>> {
        self.copied += text.len() + size_of::<Vec<u8>>();
        limits::DECOMPRESSED_SIZE.check(self.copied)?;
        Ok(text.to_vec())
    }
}

impl<'a> Sources<'a> {
    /// Gathers it from PDBI or SRCI, or else from the module's `dx.source.*` metadata.
    pub fn new(shader: &Shader<'a>) -> Result<Self> {
        let input = shader.input();
        let mut sources = Self {
            version: shader.side_part(FourCc::VERS, CompilerVersion::parse),
            ..Self::default()
        };
        let copier = &mut Copier::default();
        let has_part = if let Some(part) = input.part_with_pdb(FourCc::PDBI) {
            part.decode(|bytes| sources.add_pdb_info(&PdbInfoPart::parse(bytes)?, copier))?;
            true
        } else if let Some(info) = input.decode(FourCc::SRCI, SourceInfo::parse)? {
            sources.files = info.files;
            for argument in info.arguments {
                sources.add_argument(argument, copier)?;
            }
            true
        } else {
            false
        };
        let parts = [
            ModulePart::Debug,
            ModulePart::Program,
            ModulePart::Reflection,
        ];
        if parts.iter().any(|&part| shader.has(part)) {
            let program = shader.first_of(&parts, Depth::Declarations)?;
            sources.add_compilers(program, copier)?;
            // Beside such a part, the module holds only empty stand-ins.
            if !has_part {
                sources.add_metadata(program, copier)?;
            }
        }
        // DXC records a macro once from its command line and once from its list of macros.
        let mut seen = FxHashSet::default();
        sources.defines.retain(|define| seen.insert(define.clone()));
        Ok(sources)
    }

    fn add_argument(&mut self, argument: Argument, copier: &mut Copier) -> Result<()> {
        let Argument { name, value, .. } = argument;
        if !name.is_empty() {
            self.arguments.push(copier.copy(&[b"-", name].concat())?);
        }
        if !value.is_empty() {
            self.arguments.push(copier.copy(value)?);
        }
        if name == b"D" {
            self.defines.push(copier.copy(value)?);
        }
        Ok(())
    }

    fn add_pdb_info(&mut self, part: &PdbInfoPart, copier: &mut Copier) -> Result<()> {
        let tables = part.tables()?;
        let Some(info) = tables.pdb_infos.rows.first() else {
            return Ok(());
        };
        for file in tables.array(info.sources).filter_map(|it| tables.get(it)) {
            let name = copier.copy(tables.string(file.name))?;
            let contents = copier.copy(tables.string(file.content))?;
            self.files.push(SourceFile::new(name, contents));
        }
        for library in tables.array(info.libraries).filter_map(|it| tables.get(it)) {
            self.libraries
                .push(copier.copy(tables.string(library.name))?);
        }
        let mut words = tables.array(info.arguments).map(|it| tables.string(it));
        while let (Some(name), Some(value)) = (words.next(), words.next()) {
            self.add_argument(Argument::new(name, value), copier)?;
        }
        Ok(())
    }

    fn add_compilers(&mut self, program: &Program, copier: &mut Copier) -> Result<()> {
        let module = program.module();
        let nodes = module.named("llvm.ident").unwrap_or_default().iter();
        let names =
            nodes.filter_map(|&node| module.metadata_string((*module.node(node?)?.first()?)?));
        for name in names {
            self.compilers.push(copier.copy(name)?);
        }
        self.compilers.dedup();
        Ok(())
    }

    fn add_metadata(&mut self, program: &Program, copier: &mut Copier) -> Result<()> {
        let module = program.module();
        let files = program.source_files()?.iter();
        for file in files.filter(|it| !it.name.is_empty() || !it.contents.is_empty()) {
            let name = copier.copy(&module[file.name])?;
            let contents = copier.copy(&module[file.contents])?;
            self.files.push(SourceFile::new(name, contents));
        }
        for (lists, words) in [
            (program.source_arguments()?, &mut self.arguments),
            (program.source_defines()?, &mut self.defines),
        ] {
            for &word in lists.iter().flatten().filter(|word| !word.is_empty()) {
                words.push(copier.copy(&module[word])?);
            }
        }
        Ok(())
    }

    /// Whether the file says nothing at all.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// For each file, a relative path to write it to. Whatever the file's name, its path stays
    /// inside the folder that it is joined to, is legal on Windows, and is no other file's.
    pub fn safe_paths(&self) -> Vec<PathBuf> {
        paths::safe_paths(self.files.iter().map(|file| file.name.as_slice()))
    }

    /// Appends the compiler, the command line and the names of the files.
    pub fn write_summary(&self, out: &mut Vec<u8>) {
        let mut line = |label: &str, text: &[u8]| {
            out.put_left(label, 11).put(&*printable(text)).put("\n");
        };
        self.compilers.iter().for_each(|it| line("compiler:", it));
        if let Some(version) = &self.version {
            line("version:", &describe(version));
        }
        if !self.arguments.is_empty() {
            let words: Vec<_> = self.arguments.iter().map(|word| quoted(word)).collect();
            line("arguments:", &words.join(&b' '));
        }
        self.defines.iter().for_each(|it| line("define:", it));
        self.libraries.iter().for_each(|it| line("library:", it));
        self.files.iter().for_each(|it| line("source:", &it.name));
        if self.files.is_empty() {
            line(
                "source:",
                b"none is embedded; look in the PDB, or compile with -Zi",
            );
        }
    }

    /// Appends the summary, and then each file under its name.
    pub fn write(&self, out: &mut Vec<u8>) {
        self.write_summary(out);
        for file in &self.files {
            put!(out, "\n// ---- {} ----\n", printable(&file.name));
            out.put(&file.contents);
            if out.last() != Some(&b'\n') {
                out.put("\n");
            }
        }
    }
}

fn describe(version: &CompilerVersion) -> Vec<u8> {
    let mut text = Vec::new();
    put!(text, "{}.{}", version.major, version.minor);
    if !version.custom().is_empty() {
        text.put(" (").put(version.custom()).put(")");
    }
    put!(text, ", commit {}", version.commit_count);
    if !version.commit().is_empty() {
        text.put(" (").put(version.commit()).put(")");
    }
    for (bit, build) in [(1, ", debug build"), (2, ", internal build")] {
        if version.flags & bit != 0 {
            text.put(build);
        }
    }
    text
}

/// A word in quotes, if it would otherwise read as several.
fn quoted(word: &[u8]) -> Vec<u8> {
    if !word.iter().any(|byte| b" \t\"".contains(byte)) {
        return word.to_vec();
    }
    let pieces: Vec<_> = word.split(|&byte| byte == b'"').collect();
    [b"\"", &pieces.join(&b"\\\""[..])[..], b"\""].concat()
}
