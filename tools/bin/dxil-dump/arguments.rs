//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use dxil_base::{Result, error};
use dxil_shader::structs::{Language, Options};
use dxil_tools::{Common, Inputs, Pdbs};

use crate::views::{self, View};

const EXAMPLES: &str = "\
Examples:
  dxil-dump water.cso                        the listing, as dxc -dumpbin prints it
  dxil-dump --annotate water.cso             the listing, with what each access touches
  dxil-dump --hlsl water.cso                 the shader as HLSL that compiles again
  dxil-dump --cfg water.cso | dot -Tsvg      its branches and loops, as a picture
  dxil-dump --resources --types water.h      bindings and layouts, from a -Fh header
  dxil-dump --json build/shaders             one line of JSON for each shader in a directory
  dxil-dump --stats --json water.cso         figures for a budget
  dxil-dump --sizes --scan game.pak          where the bytes of a pack's shaders go
  dxil-dump --sources --out-dir src a.pdb    the files that it was compiled from
  dxil-dump --structs=cpp build > shaders.h  structs with the layouts of the buffers
  dxil-dump --out-dir listings build         one listing for each shader

Exit status: 0 if every file was printed, 2 if one could not be.";

/// The views that JSON does not stand for.
const TEXT_ONLY: &[&str] = &[
    "hlsl",
    "cfg",
    "reflection",
    "annotate",
    "sources",
    "psv",
    "rdat",
    "metadata",
    "bitstream",
];

/// The views that are about a whole shader, and show no function's code.
const WITHOUT_CODE: &[&str] = &[
    "stats",
    "sources",
    "parts",
    "sizes",
    "resources",
    "root_signature",
    "types",
    "reflection",
    "psv",
    "rdat",
    "metadata",
    "bitstream",
    "json",
    "make_root_signature",
    "structs",
];

/// Print compiled Direct3D 12 shaders (DXIL), as DXC does and in ways that it does not
///
/// With no view chosen, it prints what `dxc -dumpbin` prints, byte for byte. Views can be combined.
#[derive(Default, Parser)]
#[command(name = "dxil-dump", after_help = EXAMPLES)]
pub struct Arguments {
    /// Shaders in any form (container, part, bitcode, PDB, C header), directories, or - for stdin
    #[arg(required_unless_present = "files_from", value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Write one file for each input into DIR, and nothing to standard output
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,

    /// Leave out the `; file:` line that heads each of several files
    #[arg(long)]
    pub no_filename: bool,

    /// Show only the code of the function with this name, in HLSL or mangled
    #[arg(long, value_name = "NAME", conflicts_with_all = WITHOUT_CODE)]
    pub function: Option<String>,

    /// The listing, with the resource, field or semantic that each access touches
    #[arg(long, help_heading = "Views")]
    annotate: bool,

    /// The shader as HLSL, whose first line has the flags that compile it again
    #[arg(long, help_heading = "Views")]
    hlsl: bool,

    /// Control flow as a Graphviz graph, with a frame around each loop
    #[arg(long, help_heading = "Views")]
    cfg: bool,

    /// Operations by category, groupshared bytes, and why each feature is needed
    #[arg(long, help_heading = "Views")]
    stats: bool,

    /// The compiler, its arguments and the embedded source files, which --out-dir writes out
    #[arg(long, help_heading = "Views")]
    sources: bool,

    /// Each part's tag, offset and size, and the state of the digest
    #[arg(long, help_heading = "Views")]
    parts: bool,

    /// Bytes by part, summed over all the files
    #[arg(long, help_heading = "Views", conflicts_with_all = TEXT_ONLY)]
    #[arg(conflicts_with_all = ["out_dir", "stats", "parts", "resources", "root_signature", "types"])]
    pub sizes: bool,

    /// The table of resource bindings, in DXC's words or LLVM's
    #[arg(long, help_heading = "Views", value_name = "STYLE")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "dxc")]
    resources: Option<TableStyle>,

    /// The root signature, as HLSL that compiles to the same bytes
    #[arg(long, help_heading = "Views")]
    root_signature: bool,

    /// One root signature, as HLSL, that covers all the files. It takes no other view
    #[arg(long, help_heading = "Views", conflicts_with_all = TEXT_ONLY)]
    #[arg(conflicts_with_all = ["json", "stats", "parts", "resources", "sizes", "root_signature", "types", "out_dir", "shard"])]
    pub make_root_signature: bool,

    /// Structs, buffers and parameters, as HLSL declarations with offsets
    #[arg(long, help_heading = "Views")]
    types: bool,

    /// What `dxa -dumpreflection` prints
    #[arg(long, help_heading = "Views")]
    reflection: bool,

    /// What `dxa -dumppsv` prints
    #[arg(long, help_heading = "Views")]
    psv: bool,

    /// What `dxa -dumprdat` prints
    #[arg(long, help_heading = "Views")]
    rdat: bool,

    /// The dx.* metadata of each module, as a tree with field names
    #[arg(long, help_heading = "Views")]
    metadata: bool,

    /// Blocks, abbreviations and records, with their bit offsets
    #[arg(long, help_heading = "Views")]
    bitstream: bool,

    /// One line of JSON for each file: the whole reflection model, or with --stats the figures
    #[arg(long, help_heading = "Views")]
    #[arg(conflicts_with_all = TEXT_ONLY)]
    pub json: bool,

    #[command(flatten)]
    pub structs: StructArguments,

    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    pdbs: Pdbs,

    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TableStyle {
    Dxc,
    Llvm,
}

impl Arguments {
    /// What a command line of these paths and no option gives.
    pub fn of_paths(paths: Vec<PathBuf>) -> Self {
        Self {
            paths,
            ..Self::default()
        }
    }

    /// The views that were asked for, in the order that they are printed in.
    pub fn views(&self) -> Vec<View> {
        // The model holds what each view that can be combined with --json would show.
        if self.json {
            return vec![if self.stats {
                views::STATS_JSON
            } else {
                views::JSON
            }];
        }
        let offered = [
            (self.parts, views::PARTS),
            (self.resources == Some(TableStyle::Dxc), views::RESOURCES),
            (
                self.resources == Some(TableStyle::Llvm),
                views::LLVM_RESOURCES,
            ),
            (self.root_signature, views::ROOT_SIGNATURE),
            (self.types, views::TYPES),
            (self.stats, views::STATS),
            (self.sources, views::SOURCES),
            (self.reflection, views::REFLECTION),
            (self.psv, views::PSV),
            (self.rdat, views::RDAT),
            (self.metadata, views::METADATA),
            (self.bitstream, views::BITSTREAM),
            (self.annotate, views::ANNOTATED),
            (self.hlsl, views::HLSL),
            (self.cfg, views::CFG),
        ];
        let chosen = offered.into_iter().filter(|&(chosen, _)| chosen);
        let mut chosen: Vec<_> = chosen.map(|(_, view)| view).collect();
        if chosen.is_empty() {
            chosen.push(views::LISTING);
        }
        chosen
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Structs", about = None, long_about = None)]
pub struct StructArguments {
    /// One source file with a struct for each buffer of all the shaders, and layout assertions
    #[arg(long, value_name = "LANGUAGE", conflicts_with_all = TEXT_ONLY)]
    #[arg(conflicts_with_all = ["out_dir", "json", "sizes", "stats", "parts", "resources"])]
    #[arg(conflicts_with_all = ["root_signature", "make_root_signature", "types"])]
    structs: Option<Target>,

    /// Put the structs in a namespace or module, such as game::shaders
    #[arg(long, value_name = "NAME", requires = "structs")]
    namespace: Option<String>,

    /// Use the engine's own type for a scalar, vector or matrix, as in float3=glm::vec3
    #[arg(long, value_name = "HLSL=TYPE", requires = "structs", value_parser = two_types)]
    vector_type: Vec<(String, String)>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// A C++17 header
    #[value(alias = "c++")]
    Cpp,
    /// Rust items, for a module or include!
    Rust,
}

fn two_types(text: &str) -> Result<(String, String)> {
    let pair = text.split_once('=');
    let (hlsl, own) = pair.ok_or_else(|| error!("expected two types, as in float3=glm::vec3"))?;
    Ok((hlsl.trim().into(), own.trim().into()))
}

impl StructArguments {
    /// The options, if structs were asked for.
    pub fn options(&self) -> Option<Options> {
        let mut options = Options::new(match self.structs? {
            Target::Cpp => Language::Cpp,
            Target::Rust => Language::Rust,
        });
        options.namespace = self.namespace.clone();
        options.types = self.vector_type.iter().cloned().collect();
        Some(options)
    }
}
