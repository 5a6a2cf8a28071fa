//! `--structs`: one source file for all the shaders.

use std::path::PathBuf;

use dxil_base::{Result, bail};
use dxil_shader::structs::{Options, Structs};
use dxil_shader::{Shader, reflect::Reflection};
use dxil_tools::{Opened, Report, Run, Status};

/// Prints the source, unless a shader could not be added: half a header would hide that.
pub fn print(paths: &[PathBuf], options: Options, run: &mut Run) {
    let mut structs = match Structs::new(options) {
        Ok(structs) => structs,
        Err(fault) => return run.print(|report| report.trouble(fault)),
    };
    let entries = run.entries(paths);
    let (mut shaders, mut faults) = (0, Vec::new());
    let reflect = |opened: Opened, report: &mut Report| {
        let entry = opened.entry;
        let reflection = reflection_of(&opened).map_err(|fault| report.error(&entry.path, fault));
        let name = if entry.is_stdin() {
            "shader".into()
        } else {
            entry.name().to_string()
        };
        Some((entry.path.clone(), name, reflection.ok()??))
    };
    run.each_shader(&entries, reflect, |reflected| {
        if let Some((path, name, reflection)) = reflected {
            shaders += 1;
            faults.extend(
                structs
                    .add(&name, &reflection)
                    .err()
                    .map(|fault| (path, fault)),
            );
        }
    });
    run.print(|report| {
        faults
            .iter()
            .for_each(|(path, fault)| report.error(path, fault))
    });
    if run.status() != Status::Fine {
        return;
    }
    run.print(|report| match structs.to_source() {
        _ if shaders == 0 => report.trouble("no shader was found"),
        Ok(source) => report.out.extend(source.into_bytes()),
        Err(fault) => report.trouble(fault),
    });
}

/// `None` for a file in a directory that describes no shader, such as a root signature.
fn reflection_of(opened: &Opened) -> Result<Option<Reflection>> {
    let file = opened.file.as_ref().map_err(Clone::clone)?;
    let reflection = file
        .input()
        .and_then(|input| Reflection::without_code(&Shader::new(input)));
    match reflection.map_err(|fault| file.locate(fault))? {
        reflection if reflection.stage.is_some() => Ok(Some(reflection)),
        _ if opened.entry.is_named() => bail!("it has no program and no reflection"),
        _ => Ok(None),
    }
}
