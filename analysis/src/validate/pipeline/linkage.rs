//! Whether one stage outputs what the next one takes.

use dxil_base::{limits::LINKED_ROWS, text::printable};
use dxil_container::signature::{Element, MinPrecision, RegisterType, SystemValue};
use dxil_container::{FourCc, ShaderKind};
use dxil_shader::{derive, semantics::SignatureKind};
use rustc_hash::FxHashMap;

use super::Stage;
use crate::validate::text::{clipped, components};
use crate::validate::{Place, Rule, Severity};

/// A geometry shader's output streams.
const STREAMS: u32 = 4;

/// Something wrong with a link.
struct Fault {
    rule: Rule,
    /// The semantic that it is about.
    subject: Option<String>,
    message: String,
}

pub(super) fn check<'a>(producer: &Stage<'a>, consumer: &Stage<'a>) {
    let mut outputs = rows(producer, SignatureKind::Output);
    let inputs = rows(consumer, SignatureKind::Input);
    let link = Link {
        producer,
        consumer,
        source: producer.file.name.into(),
    };
    let faults = match producer.kind {
        ShaderKind::GEOMETRY => link.compare_best_stream(&outputs, &inputs),
        ShaderKind::MESH => {
            outputs.extend(rows(producer, SignatureKind::PatchConstant));
            link.compare(&outputs, &inputs)
        }
        ShaderKind::HULL => {
            let [given, taken] =
                [producer, consumer].map(|it| rows(it, SignatureKind::PatchConstant));
            let mut faults = link.compare(&given, &taken);
            faults.extend(link.untaken(&given, &taken, "patch constant"));
            report(faults, consumer, FourCc::PSG1);

            let mut faults = link.compare(&outputs, &inputs);
            faults.extend(link.untaken(&outputs, &inputs, "control point output"));
            faults
        }
        _ => link.compare(&outputs, &inputs),
    };
    report(faults, consumer, FourCc::ISG1);
}

/// A signature as the runtime sees it, a row for each register. It comes from the module, so
/// that bare bitcode has one too.
fn rows<'a>(stage: &Stage<'a>, which: SignatureKind) -> Vec<Element<'a>> {
    let signature = derive::signature(stage.program, which);
    let mut rows = signature.map(|it| it.elements).unwrap_or_default();
    rows.truncate(LINKED_ROWS.max);
    rows
}

fn report(faults: Vec<Fault>, consumer: &Stage, tag: FourCc) {
    let place = consumer
        .shader
        .input()
        .part(tag)
        .map_or(Place::File, Place::from);
    for fault in faults {
        let Fault {
            rule,
            subject,
            message,
        } = fault;
        (consumer.file.findings).report_about(rule, rule.severity(), place, || (subject, message));
    }
}

struct Link<'s, 'a> {
    producer: &'s Stage<'a>,
    consumer: &'s Stage<'a>,
    /// What messages call the producer.
    source: String,
}

impl Link<'_, '_> {
    /// The application chooses the stream to rasterize, so any one that fits will do.
    fn compare_best_stream(&self, outputs: &[Element], inputs: &[Element]) -> Vec<Fault> {
        if outputs.iter().all(|output| output.stream == 0) {
            return self.compare(outputs, inputs);
        }
        let compare = |stream| {
            let outputs: Vec<_> = outputs
                .iter()
                .filter(|output| output.stream == stream)
                .copied()
                .collect();
            let source = format!("stream {stream} of {}", self.source);
            (!outputs.is_empty())
                .then(|| (stream, Link { source, ..*self }.compare(&outputs, inputs)))
        };
        let errors = |faults: &[Fault]| {
            faults
                .iter()
                .filter(|fault| fault.rule.severity() == Severity::Error)
                .count()
        };
        let best = (0..STREAMS)
            .filter_map(compare)
            .min_by_key(|(_, faults)| errors(faults));
        let (stream, mut faults) = best.unwrap_or_default();
        if stream != 0 && errors(&faults) == 0 {
            let (consumer, source) = (self.consumer.file.name, &self.source);
            faults.push(Fault {
                rule: Rule::PIPELINE_STREAM,
                subject: None,
                message: format!(
                    "{consumer} fits stream {stream} of {source} and not stream 0, so the \
                     application must set RasterizedStream to {stream}"
                ),
            });
        }
        faults
    }

    fn compare(&self, outputs: &[Element], inputs: &[Element]) -> Vec<Fault> {
        let by_semantic = by_semantic(outputs);
        let mut faults = Vec::new();
        for input in inputs {
            match by_semantic.get(&key(input)) {
                Some(output) => faults.extend(self.compare_rows(output, input)),
                None => faults.extend(self.lacking(input)),
            }
        }
        let has_position = |rows: &[Element]| {
            rows.iter()
                .any(|it| it.system_value == SystemValue::POSITION)
        };
        // Such a geometry shader only writes to UAVs, and the runtime lets it.
        let emits_nothing = self.producer.kind == ShaderKind::GEOMETRY && outputs.is_empty();
        if self.consumer.kind == ShaderKind::PIXEL
            && !emits_nothing
            && !has_position(outputs)
            && !has_position(inputs)
        {
            let (source, consumer) = (&self.source, self.consumer.file.name);
            let message =
                format!("{source} outputs no SV_Position, so no pixel reaches {consumer}");
            faults.push(Fault {
                rule: Rule::PIPELINE_POSITION,
                subject: None,
                message,
            });
        }
        faults
    }

    /// The fault, if it is one, of an input that the producer has not got.
    fn lacking(&self, input: &Element) -> Option<Fault> {
        let is_generated = match input.system_value {
            // A mesh or geometry shader makes primitives of its own, and must number them itself.
            SystemValue::PRIMITIVE_ID => {
                !matches!(self.producer.kind, ShaderKind::MESH | ShaderKind::GEOMETRY)
            }
            SystemValue::IS_FRONT_FACE
            | SystemValue::SAMPLE_INDEX
            | SystemValue::BARYCENTRICS
            | SystemValue::SHADING_RATE => self.consumer.kind == ShaderKind::PIXEL,
            _ => false,
        };
        (!is_generated).then(|| {
            let (name, consumer, source) = (semantic(input), self.consumer.file.name, &self.source);
            let message = format!("{name} is an input of {consumer}, but no output of {source}");
            Fault::new(Rule::PIPELINE_SEMANTIC, input, message)
        })
    }

    fn compare_rows(&self, output: &Element, input: &Element) -> Option<Fault> {
        // The rasterizer supplies the rate that it chose, and not the one that it was asked for.
        if input.system_value == SystemValue::SHADING_RATE
            && self.consumer.kind == ShaderKind::PIXEL
        {
            return None;
        }
        let (consumer, source) = (self.consumer.file.name, &self.source);
        let differs = |rule, verb: &str, show: fn(&Element) -> String| {
            let (name, taken, given) = (semantic(input), show(input), show(output));
            let message = format!("{name} {verb} {taken} in {consumer}, but {given} in {source}");
            Some(Fault::new(rule, input, message))
        };
        // A mesh shader packs vertices and primitives apart, so it links by semantic alone.
        let is_by_place = self.producer.kind != ShaderKind::MESH;
        if is_by_place && (input.register, column(input)) != (output.register, column(output)) {
            return differs(Rule::PIPELINE_REGISTER, "is at", |it| {
                format!("register {}.{}", it.register as i32, components(it.mask))
            });
        }
        let (taken, given) = (input.mask.count_ones(), output.mask.count_ones());
        if taken > given || taken < given && self.producer.kind == ShaderKind::MESH {
            return differs(Rule::PIPELINE_MASK, "has", |it| {
                format!("components {}", components(it.mask >> column(it)))
            });
        }
        // Before validator 1.5, a bool had no type here.
        let is_typed = ![input, output]
            .iter()
            .any(|it| it.component_type == RegisterType::UNKNOWN);
        let type_of = |it: &Element| (it.component_type, it.min_precision);
        if is_typed && type_of(input) != type_of(output) {
            return differs(Rule::PIPELINE_TYPE, "is", type_name);
        }
        let never_written = (output.usage & output.mask) >> column(output);
        let lost = (input.usage >> column(input)) & never_written;
        // A hull shader that has no function passes its control points through.
        let passes_through = self
            .producer
            .program
            .main_entry_point()
            .is_ok_and(|it| it.function.is_none());
        (lost != 0 && !passes_through).then(|| {
            let (name, lost) = (semantic(input), components(lost));
            let message = format!("{consumer} reads {name}.{lost}, which {source} never writes");
            Fault::new(Rule::PIPELINE_UNWRITTEN, input, message)
        })
    }

    /// The outputs that a domain shader does not declare, or not in full.
    fn untaken(&self, outputs: &[Element], inputs: &[Element], what: &str) -> Vec<Fault> {
        let (taken, consumer, source) =
            (by_semantic(inputs), self.consumer.file.name, &self.source);
        let fault = |output: &Element| {
            let shortfall = match taken.get(&key(output)) {
                None => "does not declare it",
                Some(input) if input.mask.count_ones() < output.mask.count_ones() => {
                    "declares fewer components"
                }
                Some(_) => return None,
            };
            let name = semantic(output);
            let message = format!("{name} is a {what} of {source}, but {consumer} {shortfall}");
            Some(Fault::new(Rule::PIPELINE_PATCH_SIGNATURE, output, message))
        };
        outputs.iter().filter_map(fault).collect()
    }
}

impl Fault {
    fn new(rule: Rule, row: &Element, message: String) -> Self {
        Self {
            rule,
            subject: Some(semantic(row)),
            message,
        }
    }
}

/// Semantics are equal in either case.
fn key(row: &Element) -> (Vec<u8>, u32) {
    (clipped(row.name).to_ascii_lowercase(), row.index)
}

fn by_semantic<'r, 'a>(rows: &'r [Element<'a>]) -> FxHashMap<(Vec<u8>, u32), &'r Element<'a>> {
    rows.iter().map(|row| (key(row), row)).collect()
}

/// `TEXCOORD0`, or `SV_Position`: a system value goes without its index 0.
pub(super) fn semantic(row: &Element) -> String {
    let name = printable(clipped(row.name));
    match (row.system_value, row.index) {
        (value, 0) if value != SystemValue::UNDEFINED => name.into_owned(),
        (_, index) => format!("{name}{index}"),
    }
}

fn column(row: &Element) -> u32 {
    row.mask.trailing_zeros() % 4
}

fn type_name(row: &Element) -> String {
    let name = match (row.min_precision, row.component_type) {
        (MinPrecision::FLOAT16, _) => "min16float",
        (MinPrecision::SINT16, _) => "min16int",
        (MinPrecision::UINT16, _) => "min16uint",
        (_, RegisterType::FLOAT32) => "float",
        (_, RegisterType::SINT32) => "int",
        (_, RegisterType::UINT32) => "uint",
        (_, RegisterType::FLOAT16) => "float16_t",
        (_, RegisterType::SINT16) => "int16_t",
        (_, RegisterType::UINT16) => "uint16_t",
        (_, other) => return other.to_string(),
    };
    name.into()
}
