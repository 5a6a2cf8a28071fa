//! `--pdb-dir`: finding a shader's PDB among many.

use std::{
    collections::HashMap,
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use dxil_base::{Error, Result, text::printable};
use dxil_container::{FourCc, input::ShaderFile};
use dxil_shader::{Depth, ModulePart, Shader};
use walkdir::WalkDir;

use crate::{Entry, Reader, Report, entry::PdbSource};

type Index<K> = HashMap<K, Vec<PathBuf>>;

/// The directories to look in. Each index is made at most once, when a shader first needs it.
#[derive(Debug)]
pub(crate) struct PdbDirectories {
    directories: Vec<PathBuf>,
    /// Every file at any depth, by its name in lower case.
    by_name: OnceLock<Index<String>>,
    /// The PDBs whose names do not say their hash, by the hash in them.
    by_hash: OnceLock<Index<[u8; 16]>>,
}

impl PdbDirectories {
    pub fn new(directories: Vec<PathBuf>) -> Self {
        Self {
            directories,
            by_name: OnceLock::new(),
            by_hash: OnceLock::new(),
        }
    }

    /// Files that may be the PDB, from the cheapest way of finding one to the dearest.
    fn candidates(&self, names: &[String], hash: [u8; 16]) -> impl Iterator<Item = PathBuf> {
        // The name comes from the shader, and must not lead out of the directory.
        let is_plain = |name: &&String| Path::new(name).file_name() == Some(OsStr::new(name));
        let at_the_top = (names.iter().filter(is_plain))
            .flat_map(|name| self.directories.iter().map(move |it| it.join(name)))
            .filter(|path| path.is_file());
        let at_any_depth = names
            .iter()
            .filter_map(|it| self.by_name().get(&it.to_lowercase()));
        let renamed = [hash].into_iter().filter_map(|it| self.by_hash().get(&it));
        at_the_top.chain(at_any_depth.chain(renamed).flatten().cloned())
    }

    fn by_name(&self) -> &Index<String> {
        self.by_name.get_or_init(|| {
            let mut index = Index::new();
            let walks = self.directories.iter().map(WalkDir::new);
            for found in walks.flat_map(WalkDir::sort_by_file_name).flatten() {
                if found.file_type().is_file() || found.path_is_symlink() && found.path().is_file()
                {
                    let name = found.file_name().to_string_lossy().to_lowercase();
                    index.entry(name).or_default().push(found.into_path());
                }
            }
            index
        })
    }

    fn by_hash(&self) -> &Index<[u8; 16]> {
        self.by_hash.get_or_init(|| {
            let is_hash = |stem: &str| stem.len() == 32 && u128::from_str_radix(stem, 16).is_ok();
            let is_wanted = |name: &str| name.strip_suffix(".pdb").is_some_and(|it| !is_hash(it));
            let named = self.by_name().iter().filter(|(name, _)| is_wanted(name));
            let mut paths: Vec<_> = named.flat_map(|(_, paths)| paths).collect();
            paths.sort();
            let (mut index, mut reader) = (Index::new(), Reader::default());
            for path in paths {
                if let Ok(Ok(bytes)) = reader.read_if_shader(&Entry::named(path))
                    && let Some(hash) = ShaderFile::recognize(&bytes).ok().and_then(|it| it.hash())
                {
                    index.entry(hash).or_default().push(path.clone());
                }
            }
            index
        })
    }
}

impl PdbSource for PdbDirectories {
    fn attach(&self, entry: &Entry, file: &mut ShaderFile, report: &mut Report) {
        let (input, _) = file.input_lenient();
        let has = |tag| input.part(tag).is_some();
        let is_stripped = has(FourCc::DXIL) && !has(FourCc::ILDB);
        let Some(hash) = file.hash().filter(|_| is_stripped) else {
            return;
        };
        let by_hash = format!("{:032x}.pdb", u128::from_be_bytes(hash));
        let by_name = file.pdb_name().map(String::from_utf8_lossy);
        let mut names: Vec<String> = by_name.into_iter().map(String::from).collect();
        names.push(by_hash);
        names.dedup();

        let mut refused: Vec<(PathBuf, Error)> = Vec::new();
        for path in self.candidates(&names, hash) {
            if refused.iter().any(|(tried, _)| *tried == path) {
                continue;
            }
            match with_pdb(file, &path) {
                Ok(joined) => {
                    *file = joined;
                    return warn_if_slim(entry, file, report);
                }
                Err(why) => refused.push((path, why)),
            }
        }
        let warning = match refused.first() {
            Some((path, why)) => {
                let path = printable(path.as_os_str().as_encoded_bytes());
                format!("the PDB {path} is not used: {why}")
            }
            None => {
                let names = names.join(" or ");
                format!("no PDB was found as {}", printable(names.as_bytes()))
            }
        };
        report.warning(&entry.path, warning);
    }
}

/// The shader with the PDB at `path`, if that is its own.
fn with_pdb<'a>(file: &ShaderFile<'a>, path: &Path) -> Result<ShaderFile<'a>> {
    let mut reader = Reader::default();
    let bytes = reader.read(&Entry::named(path));
    let bytes = bytes.map_err(|why| Error::new(why.to_string()))?;
    let mut joined = file.clone();
    joined.attach_pdb(&ShaderFile::recognize(&bytes)?)?;
    let shader = Shader::new(joined.input_lenient().0);
    for part in [ModulePart::Reflection, ModulePart::Debug] {
        if shader.is_from_pdb(part) {
            shader.module(part, Depth::Declarations)?;
        }
    }
    Ok(joined)
}

fn warn_if_slim(entry: &Entry, file: &ShaderFile, report: &mut Report) {
    if !Shader::new(file.input_lenient().0).has(ModulePart::Debug) {
        report.warning(&entry.path, "its PDB is slim, and has no source lines");
    }
}
