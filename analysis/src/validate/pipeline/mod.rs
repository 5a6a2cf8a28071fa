//! The rules that hold between the files of one pipeline.

mod constants;
mod layouts;
mod linkage;
mod list;
mod order;
mod roots;
mod sharing;
mod state;

use dxil_container::input::ShaderFile;
use dxil_container::root_signature::RootSignature;
use dxil_container::{FourCc, ShaderKind};
use dxil_shader::metadata::EntryProperties;
use dxil_shader::{ModulePart, Program, ResourceView, Shader};

pub use self::list::ListedPipeline;
use super::{Findings, Locator, Options, Place, Report, Rule, validate};

/// Validates each file, and then checks the files against each other as the stages of one
/// pipeline, in any order, with or without a root signature.
///
/// A file is its name, which messages use, and its bytes. The reports come in the order of the
/// files. A fault between two stages is in the report on the later one.
pub fn validate_pipeline(files: &[(&str, &[u8])], options: &Options) -> Vec<Report> {
    let recognized: Vec<_> = files
        .iter()
        .map(|(_, bytes)| ShaderFile::recognize(bytes).ok())
        .collect();
    let members: Vec<_> = (files.iter().zip(&recognized))
        .map(|((name, _), file)| PipelineMember {
            name,
            file: file.as_ref(),
            options,
        })
        .collect();
    let whole_report = |((_, bytes), links): (&(&str, &[u8]), Report)| {
        let mut report = validate(bytes, options);
        report.append(links);
        report
    };
    files
        .iter()
        .zip(validate_links(&members))
        .map(whole_report)
        .collect()
}

/// One of the files that [`validate_links`] takes.
#[doc(hidden)]
pub struct PipelineMember<'a> {
    pub name: &'a str,
    /// Missing if it could not be read.
    pub file: Option<&'a ShaderFile<'a>>,
    pub options: &'a Options,
}

/// Only the second half of [`validate_pipeline`], for files that are in many pipelines.
#[doc(hidden)]
pub fn validate_links(members: &[PipelineMember]) -> Vec<Report> {
    let shaders: Vec<_> = (members.iter())
        .map(|member| member.file?.input().ok().map(Shader::new))
        .collect();
    let findings: Vec<_> = members.iter().map(|_| Findings::default()).collect();

    let mut pipeline = Pipeline::default();
    let mut is_whole = true;
    for ((member, shader), findings) in members.iter().zip(&shaders).zip(&findings) {
        let file = File {
            name: member.name,
            findings,
        };
        if shader
            .as_ref()
            .and_then(|shader| pipeline.add(file, shader))
            .is_none()
        {
            // Without it, the stages on either side would seem to be neighbours.
            findings.note(
                "the pipeline is not checked, since this file's part in it cannot be read".into(),
            );
            is_whole = false;
        }
    }
    if is_whole {
        pipeline.check();
    }

    let conclude = |(member, findings): (&PipelineMember, Findings)| {
        let mut report = findings.into_report();
        if let Some(policy) = &member.options.policy {
            policy.grade(&mut report);
        }
        report
    };
    members.iter().zip(findings).map(conclude).collect()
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
    resources: Vec<ResourceView<'a>>,
}

impl Stage<'_> {
    /// The kind of shader, in a word.
    fn word(&self) -> &'static str {
        self.kind.keyword().unwrap_or("unknown")
    }

    /// Gives the findings at instructions their text and their source lines.
    fn locate_findings(&self, code: &Program) {
        let locator = Locator::new(self.shader, code);
        self.file.findings.locate(|places| locator.fill_in(places));
    }
}

/// A resource as one stage declares it.
struct Binding<'s, 'a> {
    stage: &'s Stage<'a>,
    view: &'s ResourceView<'a>,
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
        let described = shader
            .described()
            .and_then(|described| program.resources_described_by(described));
        self.stages.push(Stage {
            resources: described
                .or_else(|_| program.resources_described_by(program))
                .ok()?,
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
