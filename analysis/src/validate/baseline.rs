//! The findings that a team knows of, and has yet to fix. `docs/validate.md` describes the file.

use std::collections::BTreeMap;
use std::fmt;

use dxil_base::{Result, bail, error, text::printable};

use super::{Finding, Report, Rule, own::ONCE_SIGNED};

/// The version of the format. It rises only if a line comes to mean something else.
const VERSION: u32 = 1;

const HEADING: &str =
    "# Findings that dxil-validate --baseline lets pass: file, rule, subject, count, pipeline.";

/// In place of an empty column, which editors would trim.
const NOTHING: &str = "-";

/// The subject of the findings that a report counts and does not list.
const UNLISTED: &str = "(not listed)";

/// Known findings. It prints as the text of a baseline file.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    counts: BTreeMap<Key, usize>,
}

/// What a report is on.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scope {
    /// One line of text that does not start with `#`.
    pub file: String,
    /// The pipeline, if the report is on the file's part in one of many.
    pub pipeline: Option<String>,
}

/// In the order of the lines.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    scope: Scope,
    rule: &'static str,
    subject: String,
}

impl Key {
    fn new(scope: &Scope, rule: Rule, subject: &str) -> Self {
        // As it reads back from a line.
        let subject = Some(subject.trim()).filter(|it| !it.is_empty());
        Self {
            scope: scope.clone(),
            rule: rule.name(),
            subject: printable(subject.unwrap_or(NOTHING).as_bytes()).into_owned(),
        }
    }
}

impl Baseline {
    /// Reads the bytes of a baseline file. An error gives the line.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let mut lines = (1..)
            .zip(text.lines().map(str::trim_end))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let (number, first) = lines.next().unwrap_or((1, ""));
        check_version(first).map_err(|fault| error!("line {number}: {fault}"))?;
        let mut baseline = Self::default();
        for (number, line) in lines {
            let (key, count) =
                parse_line(line).map_err(|fault| error!("line {number}: {fault}"))?;
            // A merge can leave one finding on two lines.
            let known = baseline.counts.entry(key).or_default();
            *known = count.max(*known);
        }
        Ok(baseline)
    }

    /// Makes each finding of a report known.
    pub fn add(&mut self, scope: &Scope, report: &Report) {
        let listed = report
            .findings
            .iter()
            .map(|it| (Key::new(scope, it.rule, &it.identity()), 1));
        let unlisted = report
            .omitted
            .iter()
            .map(|&(rule, count)| (Key::new(scope, rule, UNLISTED), count));
        for (key, count) in listed.chain(unlisted) {
            *self.counts.entry(key).or_default() += count;
        }
    }

    /// Moves the known findings out of a report, and returns them. Each uses up its entry, so what
    /// is left after a run is no longer needed.
    pub fn take_known(&mut self, scope: &Scope, report: &mut Report) -> Report {
        let mut known = Report::default();
        let mut is_known =
            |rule, subject: &str, count| self.take(Key::new(scope, rule, subject), count);
        known.omitted = report
            .omitted
            .extract_if(.., |&mut (rule, count)| is_known(rule, UNLISTED, count))
            .collect();
        known.findings = report
            .findings
            .extract_if(.., |it| is_known(it.rule, &it.identity(), 1))
            .collect();
        // New findings that are only counted need one that is listed, or the report would pass.
        for &(rule, _) in &report.omitted {
            let is_of_rule = |finding: &Finding| finding.rule == rule;
            if let Some(last) = known.findings.iter().rposition(is_of_rule)
                && !report.findings.iter().any(is_of_rule)
            {
                report.findings.push(known.findings.remove(last));
            }
        }
        if report.is_valid() {
            // It explains errors, and none is left to explain.
            report.notes.retain(|note| note != ONCE_SIGNED);
        }
        if known.findings.iter().any(|it| it.rule.ends_the_checks()) {
            report
                .notes
                .push("the file has known damage, and may not be checked past that".into());
        }
        known
    }

    /// Uses up `count` findings of an entry, and says whether it had that many.
    fn take(&mut self, key: Key, count: usize) -> bool {
        let Some(left) = self.counts.get_mut(&key) else {
            return false;
        };
        let has_enough = *left >= count;
        *left = left.saturating_sub(count);
        has_enough
    }

    /// The entries that [`take_known`](Self::take_known) has not used up: the scope of each, and its
    /// rule, subject and count in words.
    pub fn unused(&self) -> impl Iterator<Item = (&Scope, String)> {
        let left = self.counts.iter().filter(|(_, count)| **count > 0);
        left.map(
            |(
                Key {
                    scope,
                    rule,
                    subject,
                },
                &count,
            )| {
                let subject = if subject == NOTHING {
                    String::new()
                } else {
                    format!(" ({subject})")
                };
                let count = if count == 1 {
                    String::new()
                } else {
                    format!("{count} of ")
                };
                (scope, format!("{count}{rule}{subject}"))
            },
        )
    }
}

fn check_version(line: &str) -> Result<()> {
    match line.strip_prefix("version ").map(str::parse::<u32>) {
        Some(Ok(VERSION)) => Ok(()),
        Some(Ok(other)) => {
            bail!("the baseline has version {other}, and this release reads {VERSION}")
        }
        _ => bail!("expected `version {VERSION}`, which starts a file of --write-baseline"),
    }
}

fn parse_line(line: &str) -> Result<(Key, usize)> {
    if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"]
        .iter()
        .any(|marker| line.starts_with(marker))
    {
        bail!("a merge has left a conflict here");
    }
    let columns: Vec<_> = line.splitn(6, '\t').collect();
    let (file, rule, subject, count, pipeline) = match columns[..] {
        [file, rule, subject, count] => (file, rule, subject, count, None),
        [file, rule, subject, count, pipeline] => {
            (file, rule, subject, count, Some(pipeline.into()))
        }
        _ => bail!(
            "expected a file, a rule, a subject, a count and perhaps a pipeline, with one tab between them"
        ),
    };
    let shown = |column: &str| printable(column.as_bytes()).into_owned();
    let Some(rule) = Rule::from_name(rule) else {
        bail!(
            "`{}` is not a rule that `dxil-validate --list-rules` names",
            shown(rule)
        );
    };
    let Ok(count @ 1..) = count.parse() else {
        bail!(
            "the count is `{}`, and must be a whole number from 1",
            shown(count)
        );
    };
    let scope = Scope {
        file: shown(file),
        pipeline,
    };
    Ok((Key::new(&scope, rule, subject), count))
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING}\nversion {VERSION}")?;
        for (
            Key {
                scope,
                rule,
                subject,
            },
            count,
        ) in &self.counts
        {
            write!(f, "{}\t{rule}\t{subject}\t{count}", scope.file)?;
            match &scope.pipeline {
                Some(pipeline) => writeln!(f, "\t{pipeline}")?,
                None => writeln!(f)?,
            }
        }
        Ok(())
    }
}
