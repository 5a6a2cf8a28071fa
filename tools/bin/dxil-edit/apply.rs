//! Editing one shader.

use std::path::Path;

use dxil_analysis::edit::{apply_checked, errors};
use dxil_base::{Result, error};
use dxil_container::{
    FourCc,
    input::{Input, ShaderFile},
    root_signature,
};
use dxil_shader::{
    Shader,
    edit::{Edit, Rebind},
};
use dxil_tools::{Opened, Report};

use crate::request::Request;

/// What became of a shader.
pub enum Outcome {
    /// The bytes to write.
    Made(Vec<u8>),
    /// It was not named, and lacks what is to be extracted.
    PassedOver,
    /// The cause has been reported.
    Refused,
}

impl Request<'_> {
    /// The moves for a shader: all of them if it was named, and otherwise those of its own resources.
    pub fn rebinds(&self, opened: &Opened) -> Vec<&Rebind> {
        let all = self.arguments.rebind.iter();
        let input = opened.file.as_ref().ok().and_then(|it| it.input().ok());
        match input.filter(|_| !opened.entry.is_named()).map(Shader::new) {
            Some(shader) if is_root_signature(shader.input()) => Vec::new(),
            // Where that cannot be told, the edit will say why.
            Some(shader) => all
                .filter(|it| it.applies_to(&shader).unwrap_or(true))
                .collect(),
            None => all.collect(),
        }
    }

    pub fn apply(&self, opened: &Opened, rebinds: &[&Rebind], report: &mut Report) -> Outcome {
        let outcome = self.try_apply(opened, rebinds, report);
        outcome.unwrap_or_else(|why| {
            report.error(&opened.entry.path, why);
            Outcome::Refused
        })
    }

    fn try_apply(
        &self,
        opened: &Opened,
        rebinds: &[&Rebind],
        report: &mut Report,
    ) -> Result<Outcome> {
        let (arguments, path) = (self.arguments, &opened.entry.path);
        let file = opened.file.as_ref().map_err(Clone::clone)?;
        let input = file.input().map_err(|fault| file.locate(fault))?;
        let rebinds = rebinds.iter().map(|&rebind| rebind.clone());
        let edit = rebinds.fold(self.edit.clone(), Edit::rebind);

        // Beside a build's shaders lie its root signatures, which ship as they are.
        let is_bystander = !opened.entry.is_named() && is_root_signature(&input);
        let must_be_valid = arguments.sign && !arguments.force;
        let is_extracted = arguments.extract_part.is_some() || arguments.extract_root_signature;
        let bytes = if file.is_legacy() || is_bystander {
            file.bytes().to_vec()
        } else {
            let edited = match must_be_valid || is_extracted {
                true => edit.apply(opened.bytes)?,
                false => apply_checked(&edit, opened.bytes)?,
            };
            for warning in &edited.warnings {
                report.warning(path, warning);
            }
            edited.bytes
        };
        if is_extracted {
            return self.extract(&bytes, opened.entry.is_named());
        }
        if must_be_valid && !may_be_signed(&bytes, path, report) {
            return Ok(Outcome::Refused);
        }
        Ok(Outcome::Made(bytes))
    }

    fn extract(&self, edited: &[u8], is_named: bool) -> Result<Outcome> {
        let found = ShaderFile::all_in(edited)
            .ok()
            .and_then(|mut all| all.pop());
        let file = found
            .ok_or_else(|| error!("the result is no shader"))?
            .file?;
        let input = file.input()?;
        let tag = self.arguments.extract_part.unwrap_or(FourCc::RTS0);
        match (input.part(tag), self.arguments.extract_root_signature) {
            (Some(part), true) => root_signature::in_container(part.data).map(Outcome::Made),
            (Some(part), false) => Ok(Outcome::Made(part.data.to_vec())),
            (None, _) if !is_named => Ok(Outcome::PassedOver),
            (None, true) => Err(error!("it has no root signature (RTS0) to extract")),
            (None, false) => Err(error!("there is no {tag} part to extract")),
        }
    }
}

fn is_root_signature(input: &Input) -> bool {
    matches!(input.parts(), [only] if only.tag == FourCc::RTS0)
}

/// Says why not, where a signature would claim a validity that the shader lacks.
fn may_be_signed(shader: &[u8], path: &Path, report: &mut Report) -> bool {
    let errors = errors(shader);
    if !errors.is_empty() {
        report.refusal(
            path,
            "not signed, since it is invalid; --force signs it anyway",
        );
    }
    for finding in &errors {
        report.note(format_args!(
            "  {}: {}",
            finding.rule.name(),
            finding.message
        ));
    }
    errors.is_empty()
}
