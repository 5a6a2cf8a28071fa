//! PSV0 against the module. Unlike the other parts, it may lay out its tables as it likes.

use dxil_base::{Result, text::printable};
use dxil_container::psv::{Dependency, Element, Psv, Resource, Source, Target};
use dxil_container::{Part, SemanticKind};
use dxil_shader::derive;
use dxil_shader::semantics::{SignatureKind, SignaturePoint};

use super::fields::{Differences, first_different_line};
use crate::validate::{Context, Place, Rule};

pub(super) fn check(cx: &Context, part: &Part) -> Result<()> {
    check_derivable(cx, part.into());
    let actual = match part.decode(Psv::parse) {
        Ok(psv) if psv.slack.is_empty() => psv,
        Ok(psv) => {
            report!(
                cx,
                Rule::CONTAINER_CONTENT_INVALID,
                part,
                "{} bytes follow the last table",
                psv.slack.len()
            );
            return Ok(());
        }
        Err(fault) => {
            cx.fault(Rule::CONTAINER_CONTENT_INVALID, &fault);
            return Ok(());
        }
    };
    let expected = derive::pipeline_state(cx.program, &cx.needs)?;
    let comparison = Comparison {
        cx,
        part,
        actual: &actual,
        expected: &expected,
    };
    if comparison.has_right_sizes() {
        comparison.runtime_info();
        comparison.resources();
        comparison.signatures();
        comparison.dependencies();
        check_tables(cx, part, &actual);
    }
    Ok(())
}

/// Checks that a PSV0 can state the signatures at all: it has one count for an element's rows and
/// indices, and a byte for each count.
pub(super) fn check_derivable(cx: &Context, place: Place) {
    let Some(entry) = cx.shaders.first().filter(|_| cx.validator.at_least(1, 1)) else {
        return;
    };
    for signature in SignatureKind::ALL {
        let point = SignaturePoint::of(cx.stage, signature);
        for element in entry.signatures.of(signature) {
            let indices = element
                .row_indices(point.effective_kind(element.kind))
                .len();
            if indices != element.rows as usize {
                report!(
                    cx,
                    Rule::CONTAINER_CONTENT_MATCHES,
                    place,
                    "the module gives {} {} rows and {indices} semantic indices, and PSV0 needs \
                     an index for each row",
                    printable(&cx.module[element.name]),
                    element.rows
                );
            }
        }
    }
}

fn check_tables(cx: &Context, part: &Part, psv: &Psv) {
    for string in psv.unused_strings() {
        report!(
            cx,
            Rule::CONTAINER_UNUSED_ITEM_IN_TABLE,
            part,
            "nothing refers to the string \"{}\"",
            printable(string)
        );
    }
    for position in psv.unused_indices() {
        report!(
            cx,
            Rule::CONTAINER_UNUSED_ITEM_IN_TABLE,
            part,
            "nothing refers to entry {position} of the semantic index table"
        );
    }
}

struct Comparison<'a> {
    cx: &'a Context<'a>,
    part: &'a Part<'a>,
    actual: &'a Psv<'a>,
    expected: &'a Psv<'a>,
}

impl Comparison<'_> {
    fn report(&self, what: impl std::fmt::Display, message: Option<String>) {
        if let Some(message) = message {
            report!(
                self.cx,
                Rule::CONTAINER_CONTENT_MATCHES,
                self.part,
                "{what}: {message}"
            );
        }
    }

    fn has_right_sizes(&self) -> bool {
        let (actual, expected) = (self.actual, self.expected);
        let sizes = [
            (
                "the runtime information",
                true,
                actual.info.size(),
                expected.info.size(),
            ),
            (
                "a resource's record",
                !actual.resources.is_empty(),
                actual.resource_size,
                expected.resource_size,
            ),
            (
                "an element's record",
                actual.elements().next().is_some(),
                actual.element_size,
                expected.element_size,
            ),
        ];
        let wrong = sizes
            .into_iter()
            .find(|&(_, is_stated, actual, expected)| is_stated && actual != expected);
        if let Some((what, _, actual, expected)) = wrong {
            report!(
                self.cx,
                Rule::CONTAINER_CONTENT_MATCHES,
                self.part,
                "{what} has {actual} bytes, and validator {} calls for {expected}",
                self.cx.validator
            );
        }
        wrong.is_none()
    }

    fn runtime_info(&self) {
        let (actual, expected) = (&self.actual.info, &self.expected.info);
        if actual == expected {
            return;
        }
        let dump = |psv: &Psv| {
            let mut text = Vec::new();
            psv.dump_runtime_info(self.cx.stage, "", &mut text);
            String::from_utf8_lossy(&text).into_owned()
        };
        let (actual_text, expected_text) = (dump(self.actual), dump(self.expected));
        let in_words =
            first_different_line(actual_text.lines().skip(1), expected_text.lines().skip(1));
        let by_field = || {
            Differences::default()
                .field("stage", actual.kind, expected.kind)
                .list(
                    "range of wave sizes",
                    &actual.wave_lanes,
                    &expected.wave_lanes,
                )
                .field("view ID flag", actual.uses_view_id, expected.uses_view_id)
                .field(
                    "number of input registers",
                    actual.input_vectors,
                    expected.input_vectors,
                )
                .list(
                    "number of output registers",
                    &actual.output_vectors,
                    &expected.output_vectors,
                )
                .list("thread group", &actual.threads, &expected.threads)
                .name("entry point's name", actual.entry_name, expected.entry_name)
                .field(
                    "groupshared size",
                    actual.group_shared_bytes,
                    expected.group_shared_bytes,
                )
                .message()
        };
        let in_bytes = || {
            Differences::default()
                .list(
                    "stage's state",
                    &actual.stage_bytes(),
                    &expected.stage_bytes(),
                )
                .message()
        };
        self.report(
            "runtime information",
            by_field().or(in_words).or_else(in_bytes),
        );
    }

    /// Compares two tables, row by row if they have as many.
    fn table<T: PartialEq>(
        &self,
        what: &str,
        actual: &[T],
        expected: &[T],
        describe: impl Fn(&T, &T) -> Option<String>,
    ) {
        if actual.len() != expected.len() {
            return report!(
                self.cx,
                Rule::CONTAINER_CONTENT_MATCHES,
                self.part,
                "there are {} {what}s, and the module has {}",
                actual.len(),
                expected.len()
            );
        }
        for (number, (actual, expected)) in actual.iter().zip(expected).enumerate() {
            if actual != expected {
                self.report(format_args!("{what} {number}"), describe(actual, expected));
            }
        }
    }

    fn resources(&self) {
        self.table(
            "resource",
            &self.actual.resources,
            &self.expected.resources,
            describe_resource,
        );
    }

    fn signatures(&self) {
        let (actual, expected) = (self.actual, self.expected);
        self.table("input", &actual.inputs, &expected.inputs, describe_element);
        self.table(
            "output",
            &actual.outputs,
            &expected.outputs,
            describe_element,
        );
        self.table(
            "patch constant or primitive output",
            &actual.patch_constants,
            &expected.patch_constants,
            describe_element,
        );
    }

    /// Tables of another shape follow from runtime information that has been reported.
    fn dependencies(&self) {
        let shape = |it: &Dependency| (it.source, it.target, it.row_words, it.masks.len());
        let pairs = self
            .actual
            .dependencies
            .iter()
            .zip(&self.expected.dependencies);
        for (actual, expected) in
            pairs.filter(|(actual, expected)| shape(actual) == shape(expected))
        {
            self.report("view ID state", describe_dependency(actual, expected));
        }
    }
}

fn describe_resource(actual: &Resource, expected: &Resource) -> Option<String> {
    Differences::default()
        .field("type", actual.binding_type, expected.binding_type)
        .field("space", actual.space, expected.space)
        .field("first register", actual.lower_bound, expected.lower_bound)
        .field("last register", actual.upper_bound, expected.upper_bound)
        .field("kind", actual.kind, expected.kind)
        .field("usage", actual.flags, expected.flags)
        .message()
}

fn describe_element(actual: &Element, expected: &Element) -> Option<String> {
    // A system value may have any name.
    let name = if expected.kind == SemanticKind::ARBITRARY {
        actual.name
    } else {
        expected.name
    };
    Differences::default()
        .name("semantic", name, expected.name)
        .list(
            "list of semantic indices",
            &actual.indices,
            &expected.indices,
        )
        .field("allocation", actual.allocated, expected.allocated)
        .field("first register", actual.start_row, expected.start_row)
        .field("first column", actual.start_column, expected.start_column)
        .field("number of columns", actual.columns, expected.columns)
        .field("system value", actual.kind, expected.kind)
        .field(
            "component type",
            actual.component_type,
            expected.component_type,
        )
        .field(
            "interpolation",
            actual.interpolation,
            expected.interpolation,
        )
        .field(
            "dynamic index mask",
            actual.dynamic_index_mask,
            expected.dynamic_index_mask,
        )
        .field("stream", actual.stream, expected.stream)
        .field("reserved field", actual.reserved, expected.reserved)
        .message()
}

fn describe_dependency(actual: &Dependency, expected: &Dependency) -> Option<String> {
    let words = actual.masks.iter().zip(&expected.masks);
    let (word, (stated, wanted)) = words
        .enumerate()
        .find(|(_, (stated, wanted))| stated != wanted)?;
    let bit = (stated ^ wanted).trailing_zeros();
    let (row, column) = (
        word / actual.row_words,
        word % actual.row_words * 32 + bit as usize,
    );
    let target = match actual.target {
        Target::Outputs(0) => format!("output component {column}"),
        Target::Outputs(stream) => format!("output component {column} of stream {stream}"),
        _ => format!("patch constant or primitive component {column}"),
    };
    let source = match actual.source {
        Source::ViewId => "the view ID".into(),
        Source::Inputs => format!("input component {row}"),
        _ => format!("patch constant component {row}"),
    };
    let (here, there) = if stated >> bit & 1 != 0 {
        ("depends", "does not")
    } else {
        ("does not depend", "does")
    };
    Some(format!(
        "{target} {here} on {source}, and in the module it {there}"
    ))
}
