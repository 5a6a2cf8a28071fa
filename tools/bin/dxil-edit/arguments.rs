//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use dxil_base::{Result, error};
use dxil_container::{FourCc, root_signature::RootSignatureVersion};
use dxil_shader::edit::{Rebind, Strip};
use dxil_tools::{Common, Inputs};

const EXAMPLES: &str = "\
Examples:
  dxil-edit water.cso -o ship.cso --strip debug,reflection
  dxil-edit build --out-dir ship --strip debug,reflection
  dxil-edit water.cso -o water.cso --rebind normalMap=t7,space2
  dxil-edit water.cso -o swapped.cso --rebind t0=t1 --rebind t1=t0
  dxil-edit water.cso -o rooted.cso --root-signature common.hlsli:WATER_ROOT
  dxil-edit rooted.cso -o root.bin --extract-root-signature
  dxil-edit water.cso -o stamped.cso --set-part PRIV=build.txt
  dxil-edit water.cso -o - --extract-part PRIV
  dxil-edit unsigned.cso -o signed.cso --sign
  dxil-edit --scan game.pak --out-dir found

Exit status: 0 if every result was written, 1 if --sign found a shader invalid, 2 on any other
refusal.";

/// Strip, rebind and sign compiled Direct3D 12 shaders (DXIL) without compiling them again
///
/// A digest that was valid is valid again afterwards; any other is left in its state unless --sign.
#[derive(Parser)]
#[command(name = "dxil-edit", after_help = EXAMPLES)]
pub struct Arguments {
    /// A shader in any form, or - for standard input; with --out-dir, several, and directories
    #[arg(value_name = "PATH", required_unless_present_any = ["files_from", "root_signature"])]
    pub paths: Vec<PathBuf>,

    /// Where the result goes, or - for standard output. It may be PATH, and any error leaves it alone
    #[arg(short, long, value_name = "OUT", required_unless_present = "out_dir")]
    pub output: Option<PathBuf>,

    /// Write one result for each shader into DIR, which may be the directory that they are in
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub out_dir: Option<PathBuf>,

    /// Move a resource, as in decalMap=t7,space2; where names are stripped, as in t3,space1=t7
    #[arg(long, value_name = "NAME=REGISTER")]
    pub rebind: Vec<Rebind>,

    /// Remove groups of parts, or names
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    pub strip: Vec<Group>,

    /// Remove a part
    #[arg(long, value_name = "TAG")]
    pub remove_part: Vec<FourCc>,

    /// Add or replace a part, with FILE as its payload
    #[arg(long, value_name = "TAG=FILE", value_parser = tag_and_file)]
    pub set_part: Vec<(FourCc, PathBuf)>,

    /// Embed the root signature that FILE has as HLSL; with no PATH, write it alone
    #[arg(long, value_name = "FILE[:MACRO]")]
    pub root_signature: Option<PathBuf>,

    /// The version to write it in: 1.0, 1.1 or 1.2 [default: 1.1, unless the text says otherwise]
    #[arg(long, value_name = "VERSION", requires = "root_signature", value_parser = version)]
    pub root_signature_version: Option<RootSignatureVersion>,

    /// Write only this part's payload, as it is after the other changes
    #[arg(long, value_name = "TAG", conflicts_with = "sign")]
    pub extract_part: Option<FourCc>,

    /// Write only the root signature, as dxc -Frs does and CreateRootSignature takes it
    #[arg(long, conflicts_with_all = ["sign", "extract_part"])]
    pub extract_root_signature: bool,

    /// Validate the result, and give it a valid digest
    #[arg(long)]
    pub sign: bool,

    /// Sign even a shader that is invalid
    #[arg(long, requires = "sign")]
    pub force: bool,

    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Group {
    /// Debug information and embedded sources (ILDB, SRCI, PDBI)
    Debug,
    /// Names and layouts (STAT)
    Reflection,
    /// The root signature (RTS0)
    Rootsig,
    /// Private data (PRIV)
    Private,
    /// Every name of yours that linking does not need; implies debug and reflection
    Names,
}

impl From<Group> for Strip {
    fn from(group: Group) -> Self {
        match group {
            Group::Debug => Self::Debug,
            Group::Reflection => Self::Reflection,
            Group::Rootsig => Self::RootSignature,
            Group::Private => Self::Private,
            Group::Names => Self::Names,
        }
    }
}

fn tag_and_file(text: &str) -> Result<(FourCc, PathBuf)> {
    let pair = text.split_once('=');
    let (tag, file) =
        pair.ok_or_else(|| error!("expected a tag and a file, as in PRIV=note.txt"))?;
    Ok((tag.parse()?, file.into()))
}

fn version(text: &str) -> Result<RootSignatureVersion> {
    RootSignatureVersion::from_name(text).ok_or_else(|| error!("expected 1.0, 1.1 or 1.2"))
}
