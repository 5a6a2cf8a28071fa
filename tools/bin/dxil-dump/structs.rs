//! `--structs`: one source file for all the shaders.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use dxil_base::{Result, bail, error};
use dxil_shader::structs::{Language, Options, Structs};
use dxil_shader::{Shader, reflect::Reflection};
use dxil_tools::{Opened, Report, Run, Status};

use crate::arguments::TEXT_ONLY;

#[derive(Args)]
#[command(next_help_heading = "Structs", about = None, long_about = None)]
pub struct StructArguments {
    /// One source file with a struct for each buffer of all the shaders, and layout assertions
    #[arg(long, value_name = "LANGUAGE", conflicts_with_all = TEXT_ONLY)]
    #[arg(conflicts_with_all = ["out_dir", "json", "sizes", "stats", "parts", "resources"])]
    #[arg(conflicts_with_all = ["root_signature", "types"])]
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
