//! A JUnit report, with a test for each file and each pipeline.

use dxil_analysis::validate::Severity;
use dxil_tools::Report;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::{
    outcome::{Outcome, PipelineOutcome, Standing},
    text,
};

const PROGRAM: &str = "dxil-validate";

pub struct Junit {
    files: TestSuite,
    pipelines: TestSuite,
}

impl Junit {
    pub fn new() -> Self {
        Self {
            files: TestSuite::new("shaders"),
            pipelines: TestSuite::new("pipelines"),
        }
    }

    pub fn add_file(&mut self, outcome: &Outcome) {
        let mut details = Report::default();
        text::write(outcome, None, &mut details);
        let test = Test {
            name: &outcome.entry.name(),
            standing: outcome.standing(),
            outcomes: std::slice::from_ref(outcome),
            details: &details.out,
        };
        test.add_to(&mut self.files);
    }

    pub fn add_pipeline(&mut self, outcome: &PipelineOutcome) {
        let mut details = Report::default();
        text::write_pipeline(outcome, &mut details);
        let test = Test {
            name: &outcome.name,
            standing: outcome.standing(),
            outcomes: &outcome.links,
            details: &details.out,
        };
        test.add_to(&mut self.pipelines);
    }

    pub fn print(mut self, is_complete: bool, summary: &str, report: &mut Report) {
        // A server that reads only the report must not take an unfinished run for a pass.
        if !is_complete {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_message("not everything could be checked; the job's log says why");
            let mut case = TestCase::new("every input can be read", status);
            case.set_classname(PROGRAM);
            self.files.add_test_case(case);
        }
        self.files.set_system_out(summary);
        let mut document = quick_junit::Report::new(PROGRAM);
        document.add_test_suite(self.files);
        if self.pipelines.tests > 0 {
            document.add_test_suite(self.pipelines);
        }
        if let Err(why) = document.serialize(&mut report.out) {
            report.trouble(why);
        }
    }
}

struct Test<'a> {
    name: &'a str,
    standing: Standing,
    outcomes: &'a [Outcome],
    /// What the text format would print.
    details: &'a [u8],
}

impl Test<'_> {
    fn add_to(&self, suite: &mut TestSuite) {
        let mut details = as_xml_text(&String::from_utf8_lossy(self.details));
        if let known @ 1.. = self
            .outcomes
            .iter()
            .map(Outcome::count_known)
            .sum::<usize>()
        {
            details += &format!("findings that the baseline lists: {known}\n");
        }
        let failure = match self.standing {
            Standing::Valid | Standing::Excused => None,
            Standing::Invalid => Some(NonSuccessKind::Failure),
            Standing::Unchecked => Some(NonSuccessKind::Error),
        };
        let status =
            failure.map_or_else(TestCaseStatus::success, |kind| self.failure(kind, &details));
        let mut case = TestCase::new(as_xml_text(self.name), status);
        case.set_classname(format!("{PROGRAM}.{}", suite.name.as_str()));
        if failure.is_none() && !details.is_empty() {
            case.set_system_out(details);
        }
        suite.add_test_case(case);
    }

    fn failure(&self, kind: NonSuccessKind, details: &str) -> TestCaseStatus {
        let mut status = TestCaseStatus::non_success(kind);
        let mut findings = self
            .outcomes
            .iter()
            .flat_map(|outcome| &outcome.new.findings);
        match findings.find(|finding| finding.severity == Severity::Error) {
            Some(first) => status
                .set_type(first.rule.name())
                .set_message(as_xml_text(&first.message)),
            None => status.set_message(details.lines().last().unwrap_or_default()),
        };
        status.set_description(details);
        status
    }
}

/// The writer escapes markup, but lets these two pass, which XML cannot hold in any form.
fn as_xml_text(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
