//! From an entry to the shaders that it holds.

use std::{io, path::Path};

use dxil_base::{bail, limits::SOURCE_TEXT_SIZE};
use dxil_container::{
    input::{Found, Lookalike, Refusal, ShaderFile, Wrapper, scan},
    pdb,
};

use crate::{Entry, Reader, Report, entry::Place, scan::containers_in_file};

/// A file that is a shader, or was one before it was damaged.
#[derive(Debug)]
pub struct Opened<'a> {
    /// Where it came from.
    pub entry: &'a Entry,
    /// The whole file, as it was read; of a file with several shaders, only this one.
    pub bytes: &'a [u8],
    /// The shader, with its PDB if `--pdb-dir` found one; or the damage to the PDB or source text
    /// around it.
    pub file: dxil_base::Result<ShaderFile<'a>>,
}

impl Opened<'_> {
    /// Whether the shader was taken out of source text or a pack, which cannot be written back.
    pub fn is_embedded(&self) -> bool {
        let wrapper = self.file.as_ref().ok().and_then(ShaderFile::wrapper);
        wrapper == Some(Wrapper::CHeader) || self.entry.is_member()
    }

    /// Refuses to replace source text or a pack with a shader that it holds, which would lose it.
    pub fn check_output(&self, output: &Path) -> dxil_base::Result<()> {
        if !self.is_embedded() {
            return Ok(());
        }
        let paths = [self.entry.file(), output].map(|path| path.canonicalize().ok());
        if paths[0].is_some() && paths[0] == paths[1] {
            bail!(
                "the result is the shader alone, so it needs another name than the file that holds it"
            );
        }
        Ok(())
    }
}

impl Reader {
    /// Reads a file and, if it is one shader, calls `work` on it. A file that cannot be read or
    /// holds several is reported, and so is one that [must be a shader](Entry::must_be_shader) and
    /// is none.
    pub fn with_shader<T>(
        &mut self,
        entry: &Entry,
        report: &mut Report,
        work: impl FnOnce(Opened<'_>, &mut Report) -> T,
    ) -> Option<T> {
        let read = self.read_if_shader(entry);
        let (bytes, mut found) = shaders_in(entry, &read, report)?;
        if let [first, _, ..] = &found[..] {
            let (count, example) = (found.len(), member(entry, first));
            let advice = format!(
                "it holds {count} shaders; name one, as in {}",
                example.name()
            );
            report.error(&entry.path, advice);
            return None;
        }
        work_on(entry, bytes, found.pop()?.file, report, work)
    }

    /// As [`with_shader`](Self::with_shader), for each of the shaders that a file may hold.
    pub fn with_shaders<T>(
        &mut self,
        entry: &Entry,
        report: &mut Report,
        mut work: impl FnMut(Opened<'_>, &mut Report) -> T,
    ) -> Vec<T> {
        let read = self.read_if_shader(entry);
        let Some((bytes, found)) = shaders_in(entry, &read, report) else {
            return Vec::new();
        };
        let has_several = found.len() > 1;
        let work_on_one = |found: Found| {
            if !has_several {
                return work_on(entry, bytes, found.file, report, &mut work);
            }
            let own = found.file.as_ref().map(|file| file.bytes().to_vec());
            let own = own.as_deref().unwrap_or(bytes);
            work_on(
                &member(entry, &found),
                own,
                found.file.clone(),
                report,
                &mut work,
            )
        };
        found.into_iter().filter_map(work_on_one).collect()
    }
}

fn member(entry: &Entry, found: &Found) -> Entry {
    entry.inside(Place::Array(found.name.clone().unwrap_or_default()))
}

/// A file's bytes and its shaders, if it has any that the program takes.
fn shaders_in<'a>(
    entry: &Entry,
    read: &'a io::Result<Result<crate::Bytes, Lookalike>>,
    report: &mut Report,
) -> Option<(&'a [u8], Vec<Found<'a>>)> {
    let bytes: &[u8] = match read {
        Ok(Ok(bytes)) => bytes,
        Ok(Err(lookalike)) => {
            refuse(entry, *lookalike, None, report);
            return None;
        }
        Err(why) => {
            report.error(&entry.path, why);
            return None;
        }
    };
    let found = ShaderFile::all_in(bytes).and_then(|mut found| {
        found.retain(|it| entry.opening.takes_legacy || !it.is_legacy());
        (!found.is_empty())
            .then_some(found)
            .ok_or(Lookalike::LegacyBytecode)
    });
    let found = found.map_err(|lookalike| refuse(entry, lookalike, Some(bytes), report));
    Some((bytes, found.ok()?))
}

/// Says why a file is no shader, if it had to be one. `bytes` are missing if it was not read.
pub fn refuse(entry: &Entry, lookalike: Lookalike, bytes: Option<&[u8]>, report: &mut Report) {
    if lookalike == Lookalike::Text && bytes.is_none() {
        let why = format!("not searched for shaders: {}", SOURCE_TEXT_SIZE.exceeded());
        return match entry.must_be_shader() {
            true => report.error(&entry.path, why),
            false => report.warning(&entry.path, why),
        };
    }
    if !entry.must_be_shader() {
        return;
    }
    let count = match bytes {
        _ if entry.opening.is_scanned => 0,
        Some(bytes) if pdb::is_pdb(bytes) => 0,
        Some(bytes) => scan::containers(bytes)
            .iter()
            .filter(|it| it.start > 0)
            .count(),
        None => containers_in_file(entry.file()).map_or(0, |found| found.len()),
    };
    let hint = match count {
        0 if entry.opening.is_scanned && lookalike != Lookalike::LegacyBytecode => {
            "; no container lies in it either".into()
        }
        0 => String::new(),
        _ => format!("; it holds {}, which --scan reads", containers(count)),
    };
    let refusal = Refusal::NotAShader(lookalike);
    report.error(&entry.path, format_args!("{refusal}{hint}"));
}

fn containers(count: usize) -> String {
    format!("{count} container{}", if count == 1 { "" } else { "s" })
}

/// Does for a shader what the command line asks before any program sees it: warns of containers
/// after it, and attaches its PDB.
pub fn prepare(entry: &Entry, file: &mut ShaderFile, report: &mut Report) {
    let bytes = file.bytes();
    let end = scan::stated_size(bytes).and_then(|size| usize::try_from(size).ok());
    if let Some(trailing) = end.and_then(|end| bytes.get(end..))
        && let count @ 1.. = scan::containers(trailing).len()
    {
        let what = containers(count);
        let warning = format!("the bytes after this shader hold {what}, which only --scan reads");
        report.warning(&entry.path, warning);
    }
    if let Some(directories) = &entry.opening.pdbs {
        directories.attach(entry, file, report);
    }
}

fn work_on<T>(
    entry: &Entry,
    bytes: &[u8],
    mut file: dxil_base::Result<ShaderFile>,
    report: &mut Report,
    work: impl FnOnce(Opened<'_>, &mut Report) -> T,
) -> Option<T> {
    // A pack may hold PDBs too, and the container of one is no shader.
    let was_scanned = entry.offset().is_some() && !entry.is_named();
    if was_scanned && file.as_ref().is_ok_and(ShaderFile::is_companion) {
        return None;
    }
    let value = report.surviving(|report| {
        if let Ok(file) = &mut file {
            prepare(entry, file, report);
        }
        work(Opened { entry, bytes, file }, report)
    });
    if value.is_none() {
        report.warning(&entry.path, "this is the file that met the bug");
    }
    value
}
