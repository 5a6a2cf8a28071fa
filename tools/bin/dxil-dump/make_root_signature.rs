//! `--make-root-signature`, the one view that is of all the files together.

use std::path::PathBuf;

use dxil_analysis::validate::RootSignatureNeeds;
use dxil_container::FourCc;
use dxil_shader::Shader;
use dxil_tools::{Opened, Report, Run, Status};

pub fn print(paths: &[PathBuf], run: &mut Run) {
    let entries = run.entries(paths);
    let mut all: Option<RootSignatureNeeds> = None;
    let needs_or_error = |opened: Opened, report: &mut Report| {
        needs_of(&opened).unwrap_or_else(|fault| {
            report.error(&opened.entry.path, fault);
            None
        })
    };
    run.each_shader(&entries, needs_or_error, |needs| {
        if let Some(needs) = needs {
            all.get_or_insert_default().merge(needs);
        }
    });
    let is_complete = run.status() != Status::Trouble;
    run.print(|report| match all.map(|needs| needs.root_signature()) {
        _ if !is_complete => {
            report.trouble("no root signature is made, since it would leave out a shader")
        }
        None => report.trouble("no shader was found"),
        Some(Ok(signature)) => signature.write_hlsl("ROOT_SIGNATURE", &mut report.out),
        Some(Err(fault)) => report.trouble(fault),
    });
}

/// Nothing, for the PDBs, reflection and root signatures that lie beside shaders.
fn needs_of(opened: &Opened) -> dxil_base::Result<Option<RootSignatureNeeds>> {
    let file = opened.file.as_ref().map_err(Clone::clone)?;
    let input = file.input()?;
    let is_root_signature = matches!(input.parts(), [part] if part.tag == FourCc::RTS0);
    if !opened.entry.is_named() && (file.is_companion() || is_root_signature) {
        return Ok(None);
    }
    let needs = RootSignatureNeeds::of(&Shader::new(input));
    needs.map(Some).map_err(|fault| file.locate(fault))
}
