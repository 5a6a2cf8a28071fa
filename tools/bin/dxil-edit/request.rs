//! From the arguments, and the files that they name, to the edit.

use std::path::Path;

use dxil_analysis::validate::{Options, Severity, validate};
use dxil_base::{Result, error};
use dxil_container::{
    FourCc,
    input::Input,
    root_signature::{self, HlslOptions, RootSignature},
};
use dxil_shader::edit::Edit;
use dxil_tools::{Entry, Reader, Report};

use crate::arguments::Arguments;

/// What is to be done to each shader.
pub struct Request<'a> {
    pub arguments: &'a Arguments,
    /// Everything but `--rebind`, which may differ from shader to shader.
    pub edit: Edit,
    /// That of `--root-signature`, in a container of its own.
    pub root_signature: Option<Vec<u8>>,
}

impl<'a> Request<'a> {
    pub fn read(arguments: &'a Arguments, report: &mut Report) -> Option<Self> {
        let strips = arguments.strip.iter().map(|&group| group.into());
        let mut edit = strips.fold(Edit::new(), Edit::strip);
        edit = (arguments.remove_part.iter().copied()).fold(edit, Edit::remove_part);
        let mut reader = Reader::default();
        for (tag, path) in &arguments.set_part {
            let payload = reader.read(&Entry::named(path));
            let payload = payload.map_err(|why| report.error(path, why)).ok()?;
            edit = edit.set_part(*tag, &*payload);
        }
        let mut root_signature = None;
        if let Some(path) = &arguments.root_signature {
            if arguments
                .set_part
                .iter()
                .any(|(tag, _)| *tag == FourCc::RTS0)
            {
                report.trouble("--root-signature and --set-part RTS0 cannot both be given");
                return None;
            }
            let compiled = compile(path, arguments, report);
            let compiled = compiled.map_err(|why| report.error(path, why)).ok()?;
            edit = edit.root_signature(compiled.clone());
            root_signature = Some(compiled);
        }
        Some(Self {
            arguments,
            edit: if arguments.sign { edit.sign() } else { edit },
            root_signature,
        })
    }

    /// Whether shaders are only taken out or apart, which needs no DXIL in them.
    pub fn changes_nothing(&self) -> bool {
        self.edit.is_empty() && self.arguments.rebind.is_empty()
    }
}

/// The root signature in `FILE` or `FILE:MACRO`, in a container. Like DXC, it refuses an invalid one.
fn compile(path: &Path, arguments: &Arguments, report: &mut Report) -> Result<Vec<u8>> {
    let named = Entry::named(path);
    let mut reader = Reader::default();
    let text = reader.read(&Entry::named(named.file()));
    let text = text.map_err(|why| error!("{why}"))?;
    if Input::parse(&text).is_ok() {
        return Err(error!(
            "it is compiled, and no HLSL text; --set-part RTS0=FILE takes that"
        ));
    }
    let mut options = HlslOptions::default();
    options.name = named.array().map(String::from);
    options.version = arguments.root_signature_version;
    let payload = RootSignature::from_hlsl(&text, &options)?.to_bytes()?;
    let container = root_signature::in_container(&payload)?;

    let findings = validate(&container, &Options::default()).findings;
    let mut errors = Vec::new();
    for finding in findings {
        match finding.severity {
            Severity::Error => errors.push(finding.message),
            _ => report.warning(path, finding.message),
        }
    }
    match errors.is_empty() {
        true => Ok(container),
        false => Err(error!(
            "the root signature is invalid: {}",
            errors.join("; ")
        )),
    }
}
