//! dxil-as: makes a container from a listing or from bare bitcode.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use dxil_analysis::assemble::{Assembly, Options, assemble_like};
use dxil_analysis::validate::Severity;
use dxil_shader::Shader;
use dxil_tools::{Common, Entry, Pdbs, Reader, Report, Run, Status};

const EXAMPLES: &str = "\
Examples:
  dxil-dump water.cso > water.ll                      print a listing, to edit
  dxil-as water.ll --like water.cso -o edited.cso     with the original's names and root signature
  dxil-dump water.cso | sed s/fmul/fadd/ | dxil-as - --like water.cso -o edited.cso
  dxil-as dump.bc -o whole.cso                        a container around bare bitcode

Exit status: 0 if OUT was written, 1 if the shader is invalid, 2 on any other refusal.";

/// Assemble a Direct3D 12 shader (DXIL) from its listing, without DXC
///
/// The result is a whole container, which is validated and signed.
#[derive(Parser)]
#[command(name = "dxil-as", after_help = EXAMPLES)]
struct Arguments {
    /// What dxil-dump or dxc -Fc prints, or bare bitcode, or - for standard input
    listing: PathBuf,

    /// Where the container goes, or - for standard output. Any error leaves it alone
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// Take what a listing does not say from here: reflection, root signature, subobjects, private data
    #[arg(long, value_name = "ORIGINAL")]
    like: Option<PathBuf>,

    /// Make the shader flags in the metadata those that the edited code needs
    #[arg(long)]
    update_flags: bool,

    /// Write even a shader that is invalid, unsigned
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    pdbs: Pdbs,

    #[command(flatten)]
    common: Common,
}

fn main() -> ExitCode {
    dxil_tools::main(|arguments: Arguments, run: &mut Run| {
        let listing = Entry::named(&arguments.listing);
        if !run.insist_on_share(&listing) {
            return;
        }
        let original = arguments.like.as_ref().map(|path| run.entry(path));
        let bytes = run.print(|report| {
            let assembly = assembly(&arguments, &listing, original.as_ref(), report)?;
            tell(&assembly, &listing.path, report);
            assembly.bytes
        });
        // By now no input is mapped, so any of them can be replaced on any system.
        if let Some(bytes) = bytes.filter(|_| run.status() == Status::Fine) {
            run.save(&arguments.output, &bytes);
        }
    })
}

fn assembly(
    arguments: &Arguments,
    listing: &Entry,
    original: Option<&Entry>,
    report: &mut Report,
) -> Option<Assembly> {
    let mut options = Options::default();
    options.force = arguments.force;
    options.update_flags = arguments.update_flags;
    if listing.is_stdin() && original.is_some_and(Entry::is_stdin) {
        report.trouble("the listing and the original cannot both be standard input");
        return None;
    }
    let mut reader = Reader::default();
    let source = reader
        .read(listing)
        .map_err(|why| report.error(&listing.path, why))
        .ok()?;
    let assemble = |original: Option<&Shader>, report: &mut Report| {
        let assembly = assemble_like(&source, original, &options);
        assembly
            .map_err(|fault| report.error(&listing.path, fault))
            .ok()
    };
    let Some(original) = original else {
        return assemble(None, report);
    };
    Reader::default().with_shader(original, report, |opened, report| {
        let file = opened
            .check_output(&arguments.output)
            .and(opened.file.as_ref().map_err(Clone::clone));
        match file.and_then(|file| file.input().map_err(|fault| file.locate(fault))) {
            Ok(input) => assemble(Some(&Shader::new(input)), report),
            Err(fault) => {
                report.error(&original.path, fault);
                None
            }
        }
    })?
}

fn tell(assembly: &Assembly, path: &Path, report: &mut Report) {
    for warning in &assembly.warnings {
        report.warning(path, warning);
    }
    match assembly.bytes {
        _ if assembly.report.is_valid() => return,
        Some(_) => report.warning(path, "the shader is invalid, and is written unsigned"),
        None => report.refusal(
            path,
            "the shader is invalid, and is not written; --force writes it unsigned",
        ),
    }
    let findings = &assembly.report.findings;
    for finding in findings
        .iter()
        .filter(|finding| finding.severity == Severity::Error)
    {
        report.note(format_args!(
            "  {}: {}",
            finding.rule.name(),
            finding.message
        ));
        if let Some(instruction) = &finding.location.instruction {
            let function = finding.location.function.as_deref().unwrap_or_default();
            report.note(format_args!("    in @{function}: {instruction}"));
        }
    }
    if findings
        .iter()
        .any(|finding| finding.rule.name() == "META.FLAGSUSAGE")
    {
        report.note("  --update-flags sets the flags that the code needs");
    }
}
