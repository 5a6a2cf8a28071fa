//! dxil-run: runs a shader on the CPU, and checks its results.

mod arguments;
mod results;

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use dxil_analysis::validate::{self, Severity, validate_file};
use dxil_base::{Result, error, limits, put, text::printable};
use dxil_container::{ShaderKind, input::ShaderFile};
use dxil_exec::{Host, Outcome, Step, pipeline::Pipeline};
use dxil_shader::Shader;
use dxil_tools::{Entry, Reader, Report, Run};

use arguments::Arguments;

fn main() -> ExitCode {
    dxil_tools::main_with(arguments::with_two_dashes, |arguments: Arguments, run| {
        match (&arguments.template, &arguments.pipeline, &arguments.shader) {
            (Some(shader), ..) => print_template(&arguments, shader, run),
            (_, Some(pipeline), Some(shader)) => run_pipeline(&arguments, pipeline, shader, run),
            _ => None,
        };
    })
}

/// Reports an error as being about a file.
fn reported<T>(result: Result<T>, path: &Path, run: &mut Run) -> Option<T> {
    let report = |fault: dxil_base::Error, report: &mut Report| {
        let text = fault.to_string();
        text.lines().for_each(|line| report.error(path, line));
    };
    result.map_err(|why| run.print(|it| report(why, it))).ok()
}

fn open_shader(path: &Path, run: &mut Run) -> Option<ShaderFile<'static>> {
    let entry = run.entry(path);
    if !run.insist_on_share(&entry) {
        return None;
    }
    let file = run.print(|report| {
        Reader::default().with_shader(&entry, report, |opened, _| {
            opened.file.map(ShaderFile::into_owned)
        })
    })?;
    reported(file, path, run)
}

fn print_template(arguments: &Arguments, path: &Path, run: &mut Run) -> Option<()> {
    let file = open_shader(path, run)?;
    let shader = reported(file.input(), path, run).map(Shader::new)?;
    let template = Pipeline::template(&shader, arguments.entry.as_deref());
    let text = reported(template, path, run)?.to_yaml();
    let output = arguments.output.as_deref().unwrap_or(Path::new("-"));
    run.save(output, text.as_bytes());
    Some(())
}

fn read_pipeline(path: &Path) -> Result<Pipeline> {
    let mut reader = Reader::default();
    let bytes = reader.read(&Entry::named(path));
    let folder = path.parent().unwrap_or(path);
    Pipeline::parse(&bytes.map_err(|why| error!("{why}"))?, |name| {
        let fault = |why| error!("{}: {why}", printable(name.as_bytes()));
        let data = folder.join(name);
        let metadata = fs::metadata(&data).map_err(fault)?;
        // A pipe or a device need never end.
        if !metadata.is_file() {
            return Err(fault(std::io::Error::other("it is no plain file")));
        }
        limits::PIPELINE_DATA.check(metadata.len().try_into().unwrap_or(usize::MAX))?;
        fs::read(&data).map_err(fault)
    })
}

fn run_pipeline(
    arguments: &Arguments,
    path: &Path,
    shader_path: &Path,
    run: &mut Run,
) -> Option<()> {
    // Both are read before either ends the run, so that all that is wrong is said at once.
    let pipeline = reported(read_pipeline(path), path, run);
    let file = open_shader(shader_path, run).filter(|file| is_valid(file, shader_path, run));
    let (mut pipeline, file) = (pipeline?, file?);
    let pictures = pictures(arguments);
    for (name, _) in &pictures {
        let missing = error!("there is no buffer {name:?} to save as a picture");
        reported(pipeline.buffer(name).ok_or(missing), path, run)?;
    }

    let shader = reported(file.input(), shader_path, run).map(Shader::new)?;
    let outcome = execute(arguments, &mut pipeline, &shader, run);
    let outcome = reported(outcome, path, run)?;
    for warning in pipeline.warnings(&shader).unwrap_or_default() {
        run.print(|report| report.warning(path, warning));
    }
    let checked = reported(pipeline.check(), path, run)?;
    let results = results::Results::new([path, shader_path], &pipeline, &outcome, checked);
    run.print(|report| results.write(arguments, report));

    for (name, output) in pictures {
        let png = pipeline.buffer(name)?.to_png();
        let png = reported(png.map_err(|why| why.within(name)), path, run)?;
        run.save(output, &png);
    }
    if let (Some(output), None) = (&arguments.output, &arguments.picture) {
        run.save(output, pipeline.to_offloader_yaml().as_bytes());
    }
    Some(())
}

/// Each buffer to save as a picture, and its file.
fn pictures(arguments: &Arguments) -> Vec<(&String, &PathBuf)> {
    let named = arguments.image.iter().map(|(name, file)| (name, file));
    let as_offloader = arguments.picture.iter().zip(&arguments.output);
    named.chain(as_offloader).collect()
}

fn is_valid(file: &ShaderFile, path: &Path, run: &mut Run) -> bool {
    let verdict = validate_file(file, &validate::Options::default());
    let errors = verdict.findings.iter();
    for finding in errors.filter(|finding| finding.severity == Severity::Error) {
        let why = format!("invalid, so not run: {}: {}", finding.rule, finding.message);
        run.print(|report| report.error(path, why));
    }
    verdict.is_valid()
}

fn execute(
    arguments: &Arguments,
    pipeline: &mut Pipeline,
    shader: &Shader,
    run: &mut Run,
) -> Result<Outcome> {
    let options = arguments.options(run.jobs());
    if options.jobs > 1 {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(options.jobs);
        let started = pool.build_global();
        started.map_err(|why| error!("cannot start threads: {why}"))?;
    }
    let mut watcher = Watcher {
        run,
        unit: match pipeline.stage() {
            ShaderKind::COMPUTE => "groups",
            _ => "invocations",
        },
        is_json: arguments.json,
    };
    let outcome = pipeline.run(shader, &options, &mut watcher);
    watcher.run.end_progress();
    outcome
}

/// Shows a run as it goes.
struct Watcher<'a> {
    run: &'a mut Run,
    /// What the progress bar counts.
    unit: &'static str,
    is_json: bool,
}

impl Host for Watcher<'_> {
    fn progress(&mut self, done: u64, total: u64) {
        self.run.show_progress(done, total, self.unit);
    }

    fn trace(&mut self, step: &Step) {
        self.run.print(|report| match self.is_json {
            true => report.json_line(&serde_json::json!({ "trace": step })),
            false => put!(report.out, "{step}\n"),
        });
    }
}
