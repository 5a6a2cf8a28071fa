//! Faults that only one side has. The validator is the one judge of what a valid file is.

use super::{Parts, is_for_runtime};
use crate::diff::{Change, Diff, SIDES, Verdict};
use crate::validate::{self, Finding, Report, Rule, Severity};
use dxil_container::{DigestState, FourCc, psv::Psv};
use std::collections::BTreeMap;

/// A rule, the part that breaks it, and what tells apart faults that have no part.
type Key = (Rule, Option<String>, Option<String>);

/// The first error of each kind.
type Faults = BTreeMap<Key, Finding>;

impl Parts<'_> {
    /// A shader whose parts do not fit its module cannot be loaded, whatever its code does.
    pub(super) fn compare_fit(&self, diff: &mut Diff) {
        if diff.verdict == Verdict::Interface {
            return;
        }
        let faults = [0, 1].map(|side| {
            let mut faults = self.faults(side, validate::validate_parts(self.shaders[side]));
            faults.retain(|(_, part, _), _| tag(part).is_none_or(is_for_runtime));
            faults
        });
        self.report_new_faults(&faults, diff);

        // What we have read of a part that fits neither module may not be all that it says.
        for (tag, pair) in &self.changed {
            let is_faulty = |faults: &Faults| {
                let mut parts = faults.keys().map(|(_, part, _)| self::tag(part));
                parts.any(|part| part == Some(*tag))
            };
            let is_in_both = pair.iter().all(Option::is_some) && *tag != FourCc::DXIL;
            if diff.verdict == Verdict::Same && is_in_both && faults.iter().all(is_faulty) {
                let change = Change::new(Verdict::Code, &format!("part {tag}"), [None, None]);
                diff.push(change.with_detail("it fits neither side's module"));
            }
        }
    }

    /// The last guard of `same`: no difference is harmless if it makes a valid file invalid.
    pub(super) fn compare_validity(&self, diff: &mut Diff) {
        let forms = self.shaders.map(|shader| shader.input().form());
        // Each form is held to other rules.
        if forms[0] == forms[1] && self.is_loadable[0] == self.is_loadable[1] {
            let options = validate::Options::default();
            let faults = [0, 1].map(|side| {
                self.faults(
                    side,
                    validate::validate_shader(self.shaders[side], &options),
                )
            });
            self.report_new_faults(&faults, diff);
        }
    }

    fn faults(&self, side: usize, report: Report) -> Faults {
        let mut faults = Faults::new();
        for finding in report.findings {
            let (rule, part) = (finding.rule, finding.location.part.clone());
            let is_old_record = rule == Rule::CONTAINER_CONTENT_MATCHES
                && tag(&part) == Some(FourCc::PSV0)
                && self.has_older_psv(side);
            if finding.severity == Severity::Error && !is_old_record {
                let which = (rule == Rule::CONTAINER_PART_MISSING).then(|| finding.message.clone());
                faults.entry((rule, part, which)).or_insert(finding);
            }
        }
        faults
    }

    /// Whether PSV0 has the records of a validator before the one that the module names. Many
    /// signed files do. The validator then reads no further, but we compare it with the other side.
    fn has_older_psv(&self, side: usize) -> bool {
        let psv = self.shaders[side].input().decode(FourCc::PSV0, Psv::parse);
        let (Ok(Some(psv)), Some(validator)) = (psv, self.reflections[side].validator_version)
        else {
            return false;
        };
        let wanted = Psv::for_validator(validator);
        psv.info.version() < wanted.info.version()
            || !psv.resources.is_empty() && !psv.has_resource_kinds() && wanted.has_resource_kinds()
    }

    fn report_new_faults(&self, faults: &[Faults; 2], diff: &mut Diff) {
        for (side, other) in [(0, 1), (1, 0)] {
            let [own, others] = [side, other].map(|side| &self.reflections[side]);
            // An older validator signed it under rules of its own, so the runtime may well load it.
            let is_from_older_rules = own.digest == Some(DigestState::Valid)
                && own.validator_version < others.validator_version;
            let verdict = match is_from_older_rules {
                true => Verdict::Code,
                false => Verdict::Interface,
            };
            let alone = faults[side].iter();
            for ((rule, part, _), finding) in alone.filter(|it| !faults[other].contains_key(it.0)) {
                let subject = part
                    .as_ref()
                    .map_or("file".into(), |tag| format!("part {tag}"));
                let (side, rule, message) = (SIDES[side], rule.name(), &finding.message);
                let detail = format!("only the {side} side breaks {rule}: {message}");
                diff.push(Change::new(verdict, &subject, [None, None]).with_detail(detail));
            }
        }
    }
}

/// A tag that needed escaping is none that we know, and stands as four zeros.
fn tag(part: &Option<String>) -> Option<FourCc> {
    let name = part.as_ref()?.as_bytes();
    Some(FourCc(name.try_into().unwrap_or_default()))
}
