//! Each view: the library call that prints it.

use std::path::Path;

use dxil_base::{Error, put};
use dxil_container::{
    FourCc, Part, dump_parts,
    input::{Input, ShaderFile},
    psv::Psv,
    rdat::RuntimeData,
    root_signature::RootSignaturePart,
};
use dxil_shader::{
    Shader,
    listing::{self, Dialect},
};
use dxil_tools::{Entry, Report, highlight};

/// One way to print a shader.
#[derive(Clone, Copy)]
pub struct View {
    /// What `--out-dir` adds to the input's name.
    pub extension: &'static str,
    /// Whether what it printed before a fault is worth keeping.
    pub prints_up_to_fault: bool,
    pub print: Print,
}

type Print = fn(&Subject, &mut Report) -> Result<(), Stop>;

/// The file to print.
pub struct Subject<'a> {
    pub entry: &'a Entry,
    pub file: &'a ShaderFile<'a>,
    /// With `--out-dir`, the path of its output less the extension.
    pub stem: Option<&'a Path>,
}

/// Why a view was not printed whole.
pub enum Stop {
    /// The file has nothing for this view to show.
    Lacks(String),
    Fault(Error),
}

impl From<Error> for Stop {
    fn from(fault: Error) -> Self {
        Self::Fault(fault)
    }
}

const fn view(extension: &'static str, print: Print) -> View {
    View {
        extension,
        prints_up_to_fault: false,
        print,
    }
}

const fn up_to_fault(view: View) -> View {
    View {
        prints_up_to_fault: true,
        ..view
    }
}

fn part<'a>(input: &Input<'a>, tag: FourCc) -> Result<Part<'a>, Stop> {
    let lacks = || format!("{} ({tag})", tag.description().unwrap_or("such part"));
    input.part(tag).copied().ok_or_else(|| Stop::Lacks(lacks()))
}

pub const LISTING: View = view("ll", |subject, report| {
    let start = report.out.len();
    listing::write(&Shader::new(subject.file.input()?), &mut report.out)?;
    highlight::listing(report, start);
    Ok(())
});

pub const RESOURCES: View = view("resources.txt", |subject, report| {
    resources(subject, Dialect::Dxc, report)
});

pub const RESOURCES_AS_LLVM: View = view("resources.txt", |subject, report| {
    resources(subject, Dialect::Llvm, report)
});

fn resources(subject: &Subject, dialect: Dialect, report: &mut Report) -> Result<(), Stop> {
    let shader = Shader::new(subject.file.input()?);
    Ok(listing::write_resources(&shader, dialect, &mut report.out)?)
}

pub const PARTS: View = up_to_fault(view("parts.txt", |subject, report| {
    let (input, fault) = subject.file.input_lenient();
    let out = &mut report.out;
    if let Some(wrapper) = input.wrapper() {
        put!(
            out,
            "in a {wrapper}; offsets count from the shader's start\n"
        );
    }
    match (input.container(), input.bitcode()) {
        (Some(container), _) => container.dump_parts(out),
        (_, Some((_, bitcode))) => put!(out, "{}, {} bytes\n", input.form(), bitcode.len()),
        _ => {
            put!(out, "{}, {} bytes\n\n", input.form(), input.bytes().len());
            dump_parts(input.parts(), out);
        }
    }
    fault.map_or(Ok(()), Err)?;
    for tag in [FourCc::DXIL, FourCc::ILDB] {
        input.part(tag).map(Part::program).transpose()?;
    }
    Ok(())
}));

pub const ROOT_SIGNATURE: View = view("rootsig.hlsl", |subject, report| {
    let part = part(&subject.file.input()?, FourCc::RTS0)?;
    let signature = part.decode(RootSignaturePart::parse)?;
    signature.write_hlsl("ROOT_SIGNATURE", &mut report.out);
    Ok(())
});

pub const PSV: View = view("psv.txt", |subject, report| {
    let part = part(&subject.file.input()?, FourCc::PSV0)?;
    part.decode(Psv::parse)?.dump(&mut report.out);
    Ok(())
});

pub const RDAT: View = view("rdat.txt", |subject, report| {
    let part = part(&subject.file.input()?, FourCc::RDAT)?;
    Ok(part.decode(|data| RuntimeData::parse(data)?.dump(&mut report.out))?)
});
