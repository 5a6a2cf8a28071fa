//! Whether one stage outputs what the next one takes.

use dxil_base::{limits::LINKED_ROWS, text::printable};
use dxil_container::signature::{Element, MinPrecision, RegisterType, SystemValue};
use dxil_container::{FourCc, ShaderKind};
use dxil_shader::{derive, semantics::SignatureKind};
use rustc_hash::FxHashMap;

use super::Stage;
use crate::validate::{Place, Rule, Severity, label::clipped};

/// A geometry shader's output streams.
const STREAMS: u32 = 4;

/// Something wrong with a link.
struct Fault {
    rule: Rule,
    severity: Severity,
    message: String,
}

pub(super) fn check(producer: &Stage, consumer: &Stage) {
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
            faults.extend(link.untaken(&given, &taken, "patch constant", Severity::Error));
            report(faults, consumer, FourCc::PSG1);

            let mut faults = link.compare(&outputs, &inputs);
            faults.extend(link.untaken(
                &outputs,
                &inputs,
                "control point output",
                Severity::Warning,
            ));
            faults
        }
        _ => link.compare(&outputs, &inputs),
    };
    report(faults, consumer, FourCc::ISG1);
}

/// A signature as the runtime sees it, a row for each register. It comes from the module, so
/// that bare bitcode has one too.
pub(super) fn rows<'a>(stage: &Stage<'a>, which: SignatureKind) -> Vec<Element<'a>> {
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
        (consumer.file.findings).report_as(fault.rule, fault.severity, place, || fault.message);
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
        if outputs.iter().all(|it| it.stream == 0) {
            return self.compare(outputs, inputs);
        }
        let compare = |stream| {
            let outputs: Vec<_> = outputs
                .iter()
                .filter(|it| it.stream == stream)
                .copied()
                .collect();
            let source = format!("stream {stream} of {}", self.source);
            (!outputs.is_empty()).then(|| Link { source, ..*self }.compare(&outputs, inputs))
        };
        let badness = |faults: &Vec<Fault>| {
            let errors = faults.iter().filter(|it| it.severity == Severity::Error);
            (errors.count(), faults.len())
        };
        (0..STREAMS)
            .filter_map(compare)
            .min_by_key(badness)
            .unwrap_or_default()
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
        if self.consumer.kind == ShaderKind::PIXEL
            && !has_position(outputs)
            && !has_position(inputs)
        {
            let (source, consumer) = (&self.source, self.consumer.file.name);
            let message =
                format!("{source} outputs no SV_Position, so no pixel reaches {consumer}");
            faults.push(Fault::new(Rule::PIPELINE_POSITION, message));
        }
        faults
    }

    /// The fault, if it is one, of an input that the producer has not got.
    fn lacking(&self, input: &Element) -> Option<Fault> {
        let is_pixel = self.consumer.kind == ShaderKind::PIXEL;
        let severity = match (input.system_value, self.producer.kind) {
            (SystemValue::PRIMITIVE_ID, ShaderKind::MESH) => Severity::Error,
            // The geometry shader has been given the generated one.
            (SystemValue::PRIMITIVE_ID, ShaderKind::GEOMETRY) => Severity::Warning,
            (SystemValue::PRIMITIVE_ID, _) => return None,
            (
                SystemValue::IS_FRONT_FACE
                | SystemValue::SAMPLE_INDEX
                | SystemValue::BARYCENTRICS
                | SystemValue::SHADING_RATE,
                _,
            ) if is_pixel => return None,
            _ => Severity::Error,
        };
        let (name, consumer, source) = (semantic(input), self.consumer.file.name, &self.source);
        Some(Fault {
            rule: Rule::PIPELINE_SEMANTIC,
            severity,
            message: format!("{name} is an input of {consumer}, but no output of {source}"),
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
            Some(Fault::new(rule, message))
        };
        // A mesh shader packs vertices and primitives apart, so it links by semantic alone.
        let is_by_place = self.producer.kind != ShaderKind::MESH;
        if is_by_place && (input.register, column(input)) != (output.register, column(output)) {
            return differs(Rule::PIPELINE_REGISTER, "is at", |it| {
                format!("register {}.{}", it.register as i32, components(it.mask))
            });
        }
        if input.mask.count_ones() > output.mask.count_ones() {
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
            Fault::new(Rule::PIPELINE_UNWRITTEN, message)
        })
    }

    /// The outputs that a domain shader does not declare, or not in full.
    fn untaken(
        &self,
        outputs: &[Element],
        inputs: &[Element],
        what: &str,
        severity: Severity,
    ) -> Vec<Fault> {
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
            Some(Fault {
                rule: Rule::PIPELINE_PATCH_SIGNATURE,
                severity,
                message: format!(
                    "{} is a {what} of {source}, but {consumer} {shortfall}",
                    semantic(output)
                ),
            })
        };
        outputs.iter().filter_map(fault).collect()
    }
}

impl Fault {
    fn new(rule: Rule, message: String) -> Self {
        Self {
            rule,
            severity: rule.severity(),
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

fn components(mask: u8) -> String {
    let letters = "xyzw".chars().enumerate();
    letters
        .filter(|(bit, _)| mask >> bit & 1 != 0)
        .map(|(_, letter)| letter)
        .collect()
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
