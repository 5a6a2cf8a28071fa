//! The rules that hold between the files of one pipeline.

mod linkage;
mod order;
mod roots;
mod sharing;
mod state;

use dxil_container::input::ShaderFile;
use dxil_container::root_signature::RootSignature;
use dxil_container::{FourCc, ShaderKind};
use dxil_shader::metadata::EntryProperties;
use dxil_shader::{ModulePart, Program, Shader};

use super::{Findings, Options, Place, Report, Rule, validate};

/// Validates each file, and then checks the files against each other as the stages of one
/// pipeline, in any order, with or without a root signature.
///
/// A file is its name, which messages use, and its bytes. The reports come in the order of the
/// files. A fault between two files is in the report on the one that takes what the other gives.
pub fn validate_pipeline(files: &[(&str, &[u8])], options: &Options) -> Vec<Report> {
    let mut reports: Vec<_> = files.iter().map(|file| validate(file.1, options)).collect();
    let recognized: Vec<_> = files
        .iter()
        .map(|file| ShaderFile::recognize(file.1).ok())
        .collect();
    let shaders: Vec<_> = (recognized.iter())
        .map(|file| file.as_ref()?.input().ok().map(Shader::new))
        .collect();
    let findings: Vec<_> = files.iter().map(|_| Findings::default()).collect();

    let mut pipeline = Pipeline::default();
    let mut is_whole = true;
    for (index, shader) in shaders.iter().enumerate() {
        let file = File {
            name: files[index].0,
            findings: &findings[index],
        };
        if shader
            .as_ref()
            .and_then(|it| pipeline.add(file, it))
            .is_none()
        {
            // Without it, the stages on either side would seem to be neighbours.
            let note = "the pipeline is not checked, since this file's part in it cannot be read";
            reports[index].notes.push(note.into());
            is_whole = false;
        }
    }
    if is_whole {
        pipeline.check();
    }

    for (report, findings) in reports.iter_mut().zip(findings) {
        let mut added = findings.into_report();
        if let Some(policy) = &options.policy {
            policy.grade(&mut added);
        }
        report.findings.append(&mut added.findings);
        report.omitted.append(&mut added.omitted);
    }
    reports
}

#[derive(Clone, Copy)]
struct File<'a> {
    name: &'a str,
    findings: &'a Findings,
}

/// A shader in a pipeline.
struct Stage<'a> {
    file: File<'a>,
    kind: ShaderKind,
    shader: &'a Shader<'a>,
    program: &'a Program,
    properties: &'a EntryProperties,
    embedded: Option<RootSignature>,
}

impl Stage<'_> {
    /// The kind of shader, in a word.
    fn word(&self) -> &'static str {
        self.kind.keyword().unwrap_or("unknown")
    }
}

/// A root signature that has a file to itself.
struct Root<'a> {
    file: File<'a>,
    /// Missing if it cannot be decoded, which the file's own report says.
    signature: Option<RootSignature>,
}

#[derive(Default)]
struct Pipeline<'a> {
    stages: Vec<Stage<'a>>,
    roots: Vec<Root<'a>>,
}

impl<'a> Pipeline<'a> {
    fn add(&mut self, file: File<'a>, shader: &'a Shader<'a>) -> Option<()> {
        let part = shader.input().part(FourCc::RTS0);
        if !shader.has(ModulePart::Program) && shader.input().parts().len() == 1 && part.is_some() {
            let signature = RootSignature::parse(part?.data).ok();
            self.roots.push(Root { file, signature });
            return Some(());
        }
        let program = shader.declarations().ok()?;
        let in_metadata = || program.root_signature().ok().map(Vec::as_slice);
        let embedded = part.map(|it| it.data).or_else(in_metadata);
        self.stages.push(Stage {
            file,
            kind: program.shader_model().ok()?.0,
            shader,
            program,
            properties: &program.main_entry_point().ok()?.properties,
            embedded: embedded.and_then(|bytes| RootSignature::parse(bytes).ok()),
        });
        Some(())
    }

    fn check(&self) {
        if let ([], [root, ..]) = (&self.stages[..], &self.roots[..]) {
            let File { name, findings } = root.file;
            report!(
                findings,
                Rule::PIPELINE_INCOMPLETE,
                Place::File,
                "there is no shader to check {name} against"
            );
        }
        let stages = order::arrange(&self.stages);
        for (producer, consumer) in order::neighbours(&stages) {
            linkage::check(producer, consumer);
        }
        state::check(&stages);
        roots::check(&stages, &self.roots);
    }
}

/// The stage of one kind.
fn find<'s, 'a>(stages: &[&'s Stage<'a>], kind: ShaderKind) -> Option<&'s Stage<'a>> {
    stages.iter().copied().find(|stage| stage.kind == kind)
}
