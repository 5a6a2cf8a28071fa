//! The file that names many pipelines.

use dxil_base::Result;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use toml::Spanned;

use crate::validate::settings::{self, Mistake};

/// The version of the format. It rises only if a key comes to mean something else.
const VERSION: u32 = 1;

/// One `[[pipeline]]` of a file for `--pipelines`.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedPipeline {
    pub name: String,
    /// Each path as it is written, and its line.
    pub files: Vec<(String, usize)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    pipeline: Vec<Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a name and files")]
struct Table {
    name: Spanned<String>,
    files: Spanned<Vec<Spanned<String>>>,
}

impl ListedPipeline {
    /// Reads the bytes of such a file. An error gives the line and the column.
    pub fn parse_all(bytes: &[u8]) -> Result<Vec<Self>> {
        settings::parse(bytes, read)
    }
}

fn read(text: &str) -> Result<Vec<ListedPipeline>, Mistake> {
    settings::check_version(text, "list of pipelines", VERSION)?;
    let list: List = toml::from_str(text)?;
    // A file that a failed step has left empty must not pass.
    if list.pipeline.is_empty() {
        return Err(Mistake(0..0, "there is no [[pipeline]] table".into()));
    }
    let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let with_line = |path: Spanned<String>| {
        let line = line_ends.partition_point(|&end| end < path.span().start) + 1;
        (path.into_inner(), line)
    };
    let mut names = FxHashSet::default();
    let mut pipelines = Vec::new();
    for Table { name, files } in list.pipeline {
        if name.get_ref().trim().is_empty() {
            return Err(Mistake(name.span(), "the name is empty".into()));
        }
        if !names.insert(name.get_ref().clone()) {
            return Err(Mistake(
                name.span(),
                format!("there are two pipelines named `{name}`"),
            ));
        }
        if files.get_ref().is_empty() {
            return Err(Mistake(files.span(), format!("`{name}` has no files")));
        }
        pipelines.push(ListedPipeline {
            name: name.into_inner(),
            files: files.into_inner().into_iter().map(with_line).collect(),
        });
    }
    Ok(pipelines)
}
