//! dxil-roundtrip: decodes shaders to the typed model, encodes them again and compares.

use std::{path::PathBuf, process::ExitCode};

use anstyle::AnsiColor;
use clap::Parser;
use dxil_base::{Result, error, put, text::Put};
use dxil_shader::roundtrip::{Difference, RoundTrip, round_trip};
use dxil_tools::{Common, Entry, Inputs, Opened, Report, Run, Status};
use serde::Serialize;

const EXAMPLES: &str = "\
Examples:
  dxil-roundtrip water.cso                 which layers it went through, or where it differs
  dxil-roundtrip build/shaders             every shader in a directory
  dxil-roundtrip water.cso -o again.cso    keep what was encoded
  dxil-roundtrip --json build/shaders      one line of JSON for each file

Exit status: 0 if every file came back byte for byte, 1 if one did not, 2 if a file cannot be read
or decoded, or no shader is found.";

const ONE_RESULT: &str = "-o saves one result, so it takes one file, with one shader in it";

/// Decode compiled Direct3D 12 shaders (DXIL) to the typed model, encode them again, and compare
#[derive(Parser)]
#[command(name = "dxil-roundtrip", after_help = EXAMPLES)]
struct Arguments {
    /// Shaders in any form, directories, or - for standard input
    #[arg(required_unless_present = "files_from", value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Save the result for one file, even if it differs; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    common: Common,
}

impl Arguments {
    /// Whether standard output is taken by the bytes.
    fn prints_bytes(&self) -> bool {
        self.output
            .as_ref()
            .is_some_and(|out| out.as_os_str() == "-")
    }

    fn check(&self) -> Result<()> {
        match &self.paths[..] {
            _ if self.json && self.prints_bytes() => {
                Err(error!("--json and -o - cannot share standard output"))
            }
            [file] if !file.is_dir() => Ok(()),
            _ if self.output.is_none() => Ok(()),
            _ => Err(error!("{ONE_RESULT}")),
        }
    }
}

fn main() -> ExitCode {
    dxil_tools::main(|arguments: Arguments, run: &mut Run| {
        if let Err(why) = arguments.check() {
            return run.print(|report| report.trouble(why));
        }
        let entries = run.entries_of_all_shards(&arguments.paths);
        let is_this_runs = |entry: &Entry| match arguments.output {
            Some(_) => run.insist_on_share(entry),
            None => run.in_shard(entry),
        };
        let entries: Vec<_> = entries.into_iter().filter(is_this_runs).collect();
        let (mut reproduced, mut different, mut result) = (0, 0, None);
        let work = |opened: Opened, report: &mut Report| {
            let trip = try_file(&opened, &arguments, report);
            let trip = trip
                .map_err(|why| report.error(&opened.entry.path, why))
                .ok()?;
            let kept = arguments.output.is_some().then_some(trip.bytes);
            Some((trip.difference.is_none(), kept))
        };
        let shaders = run.each_shader(&entries, work, |outcome| {
            if let Some((is_same, bytes)) = outcome {
                reproduced += usize::from(is_same);
                different += usize::from(!is_same);
                result = bytes;
            }
        });
        if let (Some(path), Some(bytes)) = (&arguments.output, result) {
            match shaders {
                1 => run.save(path, &bytes),
                _ => run.print(|report| report.trouble(ONE_RESULT)),
            }
        }
        if shaders > 1 {
            let unreadable = shaders - reproduced - different;
            let counts =
                format!("{reproduced} reproduced, {different} different, {unreadable} not decoded");
            run.print(|report| report.note(format_args!("{shaders} files: {counts}")));
        } else if shaders == 0 && run.status() == Status::Fine && !run.is_sharded() {
            run.print(|report| report.trouble("no shader was found"));
        }
    })
}

fn try_file(opened: &Opened, arguments: &Arguments, report: &mut Report) -> Result<RoundTrip> {
    if let Some(output) = &arguments.output {
        opened.check_output(output)?;
    }
    let trip = round_trip(opened.bytes)?;
    for fault in &trip.side_faults {
        report.warning(
            &opened.entry.path,
            format_args!("{fault}; it is carried as bytes"),
        );
    }
    if trip.difference.is_some() {
        report.raise(Status::Finding);
    }
    match &trip.difference {
        _ if arguments.json => report.json_line(&Row::new(opened.entry, &trip)),
        _ if !arguments.prints_bytes() => summarize(opened.entry, &trip, report),
        Some(difference) => report.refusal(&opened.entry.path, differs(difference)),
        None => {}
    }
    Ok(trip)
}

fn differs(difference: &Difference) -> String {
    format!("differs in the {difference}")
}

fn summarize(entry: &Entry, trip: &RoundTrip, report: &mut Report) {
    report.out.put(&*entry.name()).put(": ");
    if let Some(difference) = &trip.difference {
        report.styled(AnsiColor::Red.on_default(), differs(difference));
        report.out.put("\n");
        return;
    }
    report.styled(AnsiColor::Green.on_default(), "reproduced");
    let mut before = " through ";
    for layer in &trip.layers {
        report.out.put(before).put(layer.name());
        before = ", ";
    }
    before = "; carried as bytes: ";
    for part in trip.parts.iter().filter(|part| part.deepest.is_none()) {
        put!(report.out, "{before}{}", part.tag);
        before = ", ";
    }
    report.out.put("\n");
}

#[derive(Serialize)]
struct Row<'a> {
    file: String,
    reproduced: bool,
    layers: Vec<&'static str>,
    parts: Vec<PartRow>,
    difference: Option<DifferenceRow<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct PartRow {
    tag: String,
    deepest: Option<&'static str>,
}

#[derive(Serialize)]
struct DifferenceRow<'a> {
    layer: &'static str,
    part: Option<&'a str>,
    offset: Option<u64>,
    bit: Option<u8>,
    record: Vec<&'a str>,
    message: &'a str,
}

impl<'a> Row<'a> {
    fn new(entry: &Entry, trip: &'a RoundTrip) -> Self {
        let parts = trip.parts.iter().map(|part| PartRow {
            tag: part.tag.to_string(),
            deepest: part.deepest.map(|layer| layer.name()),
        });
        let difference = |Difference { layer, fault, .. }: &'a Difference| DifferenceRow {
            layer: layer.name(),
            part: fault.part(),
            offset: fault.offset().map(|offset| offset.byte),
            bit: fault.offset().and_then(|offset| offset.bit),
            record: fault.context().collect(),
            message: fault.message(),
        };
        Self {
            file: entry.path.to_string_lossy().into_owned(),
            reproduced: trip.difference.is_none(),
            layers: trip.layers.iter().map(|layer| layer.name()).collect(),
            parts: parts.collect(),
            difference: trip.difference.as_ref().map(difference),
            warnings: trip.side_faults.iter().map(ToString::to_string).collect(),
        }
    }
}
