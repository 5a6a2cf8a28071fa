//! dxil-edit: strips, rebinds and signs a shader without compiling it again.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, ValueEnum};
use dxil_analysis::validate::{Options, RuleSet, Severity, validate};
use dxil_base::{Result, error};
use dxil_container::{FourCc, input::ShaderFile};
use dxil_shader::edit::{Edit, Rebind, Strip};
use dxil_tools::{Common, Entry, Opened, Reader, Report, Run, Status};

const EXAMPLES: &str = "\
Examples:
  dxil-edit water.cso -o ship.cso --strip debug,reflection
  dxil-edit water.cso -o water.cso --rebind normalMap=t7,space2
  dxil-edit water.cso -o swapped.cso --rebind t0=t1 --rebind t1=t0
  dxil-edit water.cso -o stamped.cso --set-part PRIV=build.txt
  dxil-edit water.cso -o - --extract-part PRIV
  dxil-edit unsigned.cso -o signed.cso --sign

Exit status: 0 if OUT was written, 1 if --sign found the shader invalid, 2 on any other refusal.";

/// Strip, rebind and sign a compiled Direct3D 12 shader (DXIL) without compiling it again
///
/// A digest that was valid is valid again afterwards; any other is left in its state unless --sign.
#[derive(Parser)]
#[command(name = "dxil-edit", after_help = EXAMPLES)]
struct Arguments {
    /// The shader, in any form, or - for standard input
    file: PathBuf,

    /// Where the result goes, or - for standard output. It may be FILE, and any error leaves it alone
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// Move a resource, as in decalMap=t7,space2; where names are stripped, as in t3,space1=t7
    #[arg(long, value_name = "NAME=REGISTER")]
    rebind: Vec<Rebind>,

    /// Remove groups of parts
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    strip: Vec<Group>,

    /// Remove a part
    #[arg(long, value_name = "TAG")]
    remove_part: Vec<FourCc>,

    /// Add or replace a part, with FILE as its payload
    #[arg(long, value_name = "TAG=FILE", value_parser = tag_and_file)]
    set_part: Vec<(FourCc, PathBuf)>,

    /// Write only this part's payload, as it is after the other changes
    #[arg(long, value_name = "TAG", conflicts_with = "sign")]
    extract_part: Option<FourCc>,

    /// Validate the result, and give it a valid digest
    #[arg(long)]
    sign: bool,

    /// Sign even a shader that is invalid
    #[arg(long, requires = "sign")]
    force: bool,

    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// Debug information and embedded sources (ILDB, SRCI, PDBI)
    Debug,
    /// Names and layouts (STAT)
    Reflection,
    /// The root signature (RTS0)
    Rootsig,
    /// Private data (PRIV)
    Private,
}

fn tag_and_file(text: &str) -> Result<(FourCc, PathBuf)> {
    let pair = text.split_once('=');
    let (tag, file) =
        pair.ok_or_else(|| error!("expected a tag and a file, as in PRIV=note.txt"))?;
    Ok((tag.parse()?, file.into()))
}

fn main() -> ExitCode {
    dxil_tools::main(|arguments: Arguments, run: &mut Run| {
        let entry = Entry::named(&arguments.file);
        if !run.insist_on_share(&entry) {
            return;
        }
        let result = run.print(|report| {
            let edit = requested_edit(&arguments, report)?;
            Reader::default().with_shader(&entry, report, |opened, report| {
                let result = apply(&edit, &arguments, opened, report);
                result.map_err(|why| report.error(&entry.path, why)).ok()
            })?
        });
        // By now the input is no longer mapped, so it can be replaced on any system.
        if let Some(bytes) = result.filter(|_| run.status() == Status::Fine) {
            run.save(&arguments.output, &bytes);
        }
    })
}

fn requested_edit(arguments: &Arguments, report: &mut Report) -> Option<Edit> {
    let mut edit = (arguments.rebind.iter().cloned()).fold(Edit::new(), Edit::rebind);
    edit = (arguments.remove_part.iter().copied()).fold(edit, Edit::remove_part);
    for group in &arguments.strip {
        edit = edit.strip(match group {
            Group::Debug => Strip::Debug,
            Group::Reflection => Strip::Reflection,
            Group::Rootsig => Strip::RootSignature,
            Group::Private => Strip::Private,
        });
    }
    let mut reader = Reader::default();
    for (tag, path) in &arguments.set_part {
        let payload = reader.read(&Entry::named(path));
        let payload = payload.map_err(|why| report.error(path, why)).ok()?;
        edit = edit.set_part(*tag, &*payload);
    }
    Some(if arguments.sign { edit.sign() } else { edit })
}

/// The bytes to write.
fn apply(
    edit: &Edit,
    arguments: &Arguments,
    opened: Opened,
    report: &mut Report,
) -> Result<Vec<u8>> {
    let path = &opened.entry.path;
    opened.check_output(&arguments.output)?;
    let edited = edit.apply(opened.bytes)?;
    for warning in &edited.warnings {
        report.warning(path, warning);
    }
    if let Some(tag) = arguments.extract_part {
        let file = ShaderFile::recognize(&edited.bytes)?;
        let payload = file.input()?.part(tag).map(|part| part.data.to_vec());
        return payload.ok_or_else(|| error!("there is no {tag} part to extract"));
    }
    if arguments.sign && !arguments.force {
        refuse_if_invalid(&edited.bytes, path, report);
    }
    Ok(edited.bytes)
}

/// A signature claims validity, as `dxv` judges it.
fn refuse_if_invalid(shader: &[u8], path: &Path, report: &mut Report) {
    let mut options = Options::default();
    options.rules = RuleSet::Dxv;
    let verdict = validate(shader, &options);
    if verdict.is_valid() {
        return;
    }
    report.refusal(
        path,
        "not signed, since it is invalid; --force signs it anyway",
    );
    for finding in (verdict.findings.iter()).filter(|it| it.severity == Severity::Error) {
        report.note(format_args!(
            "  {}: {}",
            finding.rule.name(),
            finding.message
        ));
    }
}
