//! Each view: the library call that prints it.

use std::{borrow::Cow, path::Path};

use dxil_base::{Error, ErrorKind, put};
use dxil_bitcode::bitstream;
use dxil_container::{
    FourCc, Part, Program, dump_parts,
    input::{Input, ShaderFile},
    psv::Psv,
    rdat::RuntimeData,
};
use dxil_shader::{
    Depth, ModulePart, Shader, annotate, cfg, listing, reflect, root_signatures, sources::Sources,
    stats::Stats,
};
use dxil_tools::{Entry, Report, highlight, highlight_hlsl, out_dir};
use serde::Serialize;

/// One way to print a shader.
#[derive(Clone, Copy)]
pub struct View {
    /// What `--out-dir` adds to the input's name.
    pub extension: &'static str,
    /// What starts a comment in its language, for the line that heads each of several files.
    pub comment: &'static str,
    /// Whether what it printed before a fault is worth keeping.
    pub prints_up_to_fault: bool,
    /// Whether it can show a container of Shader Model 4 or 5.
    pub takes_legacy: bool,
    pub print: Print,
}

type Print = fn(&Subject, &mut Report) -> Result<(), Stop>;

/// The file to print.
pub struct Subject<'a> {
    pub entry: &'a Entry,
    pub file: &'a ShaderFile<'a>,
    /// Shared by the views, so that each module is decoded once.
    pub shader: Result<Shader<'a>, Error>,
    /// With `--out-dir`, the path of its output less the extension.
    pub stem: Option<&'a Path>,
    /// What `--function` names.
    pub function: Option<&'a str>,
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
        comment: ";",
        prints_up_to_fault: false,
        takes_legacy: false,
        print,
    }
}

const fn up_to_fault(view: View) -> View {
    View {
        prints_up_to_fault: true,
        ..view
    }
}

const fn with_slash_comments(view: View) -> View {
    View {
        comment: "//",
        ..view
    }
}

const fn of_any_model(view: View) -> View {
    View {
        takes_legacy: true,
        ..view
    }
}

fn part<'a>(input: &Input<'a>, tag: FourCc) -> Result<Part<'a>, Stop> {
    let lacks = || format!("{} ({tag})", tag.description().unwrap_or("such part"));
    input.part(tag).copied().ok_or_else(|| Stop::Lacks(lacks()))
}

/// The modules, the one that the driver runs first.
const MODULES: [ModulePart; 3] = [
    ModulePart::Program,
    ModulePart::Debug,
    ModulePart::Reflection,
];

impl<'a> Subject<'a> {
    /// Whether a fault says only that a file from a directory lacks the function that is sought.
    pub fn may_pass_over(&self, fault: &Error) -> bool {
        self.function.is_some() && fault.kind() == ErrorKind::Missing && !self.entry.is_named()
    }

    /// The shader, whatever it holds.
    fn any_shader(&self) -> Result<&Shader<'a>, Error> {
        self.shader.as_ref().map_err(Error::clone)
    }

    /// The shader, which must hold one of these modules.
    fn shader_with(&self, modules: &[ModulePart]) -> Result<&Shader<'a>, Stop> {
        let shader = self.any_shader()?;
        if modules.iter().any(|&module| shader.has(module)) {
            return Ok(shader);
        }
        let has = |tag| shader.input().part(tag).is_some();
        let hint = match () {
            () if has(FourCc::SRCI) || has(FourCc::PDBI) => "as a slim PDB has none; try --sources",
            () if has(FourCc::STAT) => "only reflection; try --resources or --types",
            () if has(FourCc::RTS0) => "only a root signature; try --root-signature",
            () => "only other parts; try --parts",
        };
        Err(Stop::Lacks(format!("program, {hint}")))
    }

    /// The shader, for a view of its code.
    fn code(&self) -> Result<&Shader<'a>, Stop> {
        self.shader_with(&[ModulePart::Program, ModulePart::Debug])
    }

    /// The shader, for a view that reflection alone can serve.
    fn shader(&self) -> Result<&Shader<'a>, Stop> {
        self.shader_with(&MODULES)
    }

    /// Prints an object as one line, with the file's name as its first field.
    fn json(&self, object: impl Serialize, report: &mut Report) {
        #[derive(Serialize)]
        struct Named<'a, T> {
            file: Cow<'a, str>,
            #[serde(flatten)]
            object: T,
        }
        let file = self.entry.path.to_string_lossy();
        report.json_line(&Named { file, object });
    }
}

/// Prints something that reads like a listing, and colours it as one.
fn highlighted(
    report: &mut Report,
    write: impl FnOnce(&mut Vec<u8>) -> dxil_base::Result<()>,
) -> Result<(), Stop> {
    let start = report.out.len();
    write(&mut report.out)?;
    highlight::listing(report, start);
    Ok(())
}

pub const LISTING: View = view("ll", |subject, report| {
    let shader = subject.code()?;
    if let Some(name) = subject.function {
        let write = |out: &mut _| listing::write_functions(shader, name, out, |_, _, _| {});
        return highlighted(report, write);
    }
    let mut spill = subject.stem.is_none().then(|| report.spiller());
    let threads = report.threads();
    highlighted(report, |out| {
        listing::write_on_threads(shader, out, &threads, |out| {
            if let Some(spill) = &mut spill {
                spill(out);
            }
        })
    })
});

pub const ANNOTATED: View = view("annotated.ll", |subject, report| {
    let shader = subject.code()?;
    highlighted(report, |out| match subject.function {
        Some(name) => annotate::write_functions(shader, name, out),
        None => annotate::write(shader, out),
    })
});

pub const HLSL: View = with_slash_comments(view("hlsl", |subject, report| {
    let (shader, start) = (subject.code()?, report.out.len());
    let mut options = dxil_hlsl::Options::default();
    options.function = subject.function.map(String::from);
    let differences = dxil_hlsl::write(shader, &options, &mut report.out)?;
    highlight_hlsl::source(report, start);
    for difference in differences {
        let what = format_args!("HLSL cannot declare all of it: {difference}");
        report.error(&subject.entry.path, what);
    }
    Ok(())
}));

pub const CFG: View = with_slash_comments(view("dot", |subject, report| {
    Ok(cfg::write(
        subject.code()?,
        subject.function,
        &mut report.out,
    )?)
}));

pub const RESOURCES: View = view("resources.txt", |subject, report| {
    resources(subject, listing::Dialect::Dxc, report)
});

pub const LLVM_RESOURCES: View = view("resources.txt", |subject, report| {
    resources(subject, listing::Dialect::Llvm, report)
});

fn resources(
    subject: &Subject,
    dialect: listing::Dialect,
    report: &mut Report,
) -> Result<(), Stop> {
    Ok(listing::write_resources(
        subject.shader()?,
        dialect,
        &mut report.out,
    )?)
}

pub const METADATA: View = up_to_fault(view("metadata.txt", |subject, report| {
    let shader = subject.shader()?;
    let mut outcome = Ok(());
    for module in MODULES.into_iter().filter(|&module| shader.has(module)) {
        if shader.input().parts().len() > 1 {
            heading(module.tag(), report);
        }
        let program = shader.first_of(&[module], Depth::Declarations);
        outcome = outcome.and(program.and_then(|it| it.write_metadata(&mut report.out)));
    }
    Ok(outcome?)
}));

pub const BITSTREAM: View = up_to_fault(view("bitstream.txt", |subject, report| {
    let (input, fault) = subject.file.input_lenient();
    let dump = |bitcode, start, report: &mut Report| {
        bitstream::dump(bitcode, start, &mut report.out).map_err(|fault| fault.shifted(start))
    };
    let mut outcome = fault.map_or(Ok(()), Err);
    if let Some((start, bitcode)) = input.bitcode() {
        return Ok(outcome.and_then(|()| dump(bitcode, start, report))?);
    }
    let is_program = |part: &&Part| match part.tag {
        FourCc::STAT => Program::is_program(part.data),
        tag => tag == FourCc::DXIL || tag == FourCc::ILDB,
    };
    let mut programs = input.parts().iter().filter(is_program).peekable();
    if programs.peek().is_none() && outcome.is_ok() {
        return Err(Stop::Lacks("bitcode".into()));
    }
    for part in programs {
        heading(part.tag, report);
        let program = part.program();
        let dumped = program.and_then(|it| dump(it.bitcode, it.bitcode_offset, report));
        outcome = outcome.and(dumped.map_err(|fault| fault.in_part(part.tag)));
    }
    Ok(outcome?)
}));

fn heading(tag: FourCc, report: &mut Report) {
    let report = report.styled(highlight::HEADING, format!("; part {tag}"));
    report.out.push(b'\n');
}

pub const PARTS: View = of_any_model(up_to_fault(view("parts.txt", |subject, report| {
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
})));

pub const ROOT_SIGNATURE: View = of_any_model(view("rootsig.hlsl", |subject, report| {
    let shader = subject.any_shader()?;
    match root_signatures::write_hlsl(shader, &mut report.out)? {
        0 => Err(Stop::Lacks("root signature".into())),
        _ => Ok(()),
    }
}));

pub const JSON: View = view("json", |subject, report| {
    let reflection = reflect::Reflection::of(subject.any_shader()?)?;
    let file = subject.entry.path.to_string_lossy();
    report.json_line(&reflect::Document::new(&file, &reflection));
    Ok(())
});

pub const TYPES: View = view("types.hlsl", |subject, report| {
    Ok(reflect::write_types(subject.shader()?, &mut report.out)?)
});

pub const REFLECTION: View = view("reflection.txt", |subject, report| {
    Ok(reflect::write_d3d12(subject.shader()?, &mut report.out)?)
});

pub const STATS: View = view("stats.txt", |subject, report| {
    Stats::of(subject.code()?)?.write(&mut report.out);
    Ok(())
});

pub const STATS_JSON: View = view("stats.json", |subject, report| {
    subject.json(Stats::of(subject.code()?)?, report);
    Ok(())
});

/// With `--out-dir` the files go into a folder of their own, and only the summary is printed.
pub const SOURCES: View = view("sources.txt", |subject, report| {
    let shader = subject.any_shader()?;
    let sources = Sources::new(shader)?;
    if sources.is_empty() {
        return Err(Stop::Lacks(
            "sources, and does not name its compiler".into(),
        ));
    }
    let Some(stem) = subject.stem else {
        sources.write(&mut report.out);
        return Ok(());
    };
    sources.write_summary(&mut report.out);
    let folder = stem.with_added_extension("sources");
    for (path, file) in sources.safe_paths().iter().zip(&sources.files) {
        let path = folder.join(path);
        if let Err(error) = out_dir::write_creating(&path, &file.contents) {
            report.error(&path, format_args!("cannot write: {error}"));
        }
    }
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
