//! Faults that only one side has. The validator is the one judge of what a valid file is.

use super::{Parts, is_for_runtime};
use crate::diff::{Change, Diff, SIDES, Verdict};
use crate::validate::{Extent, Finding, Report, Rule, Severity, validate_opened};
use dxil_container::{DigestState, FourCc, psv::Psv};
use dxil_shader::ModulePart;
use std::collections::BTreeMap;

/// A rule, the part that breaks it, and what tells apart faults that have no part.
type Key = (Rule, Option<String>, Option<String>);

/// The first error of each kind.
type Faults = BTreeMap<Key, Finding>;

impl Parts<'_> {
    /// A shader whose parts do not fit its module cannot be loaded, whatever its code does. And as
    /// the last guard of `same`, no difference is harmless if it makes a valid file invalid.
    pub(super) fn compare_validity(&self, diff: &mut Diff) {
        let Some(extent) = self.extent(diff.verdict) else {
            return;
        };
        let faults = [0, 1].map(|side| {
            let mut faults = self.faults(side, validate_opened(self.shaders[side], extent));
            if extent == Extent::RuntimeParts {
                faults.retain(|(_, part, _), _| tag(part).is_none_or(is_for_runtime));
            }
            faults
        });
        self.report_new_faults(&faults, diff);

        // What we have read of a part that fits neither module may not be all that it says.
        for &(changed, _) in &self.changed {
            let is_faulty =
                |faults: &Faults| faults.keys().any(|(_, part, _)| tag(part) == Some(changed));
            let is_table = is_for_runtime(changed) && changed != FourCc::DXIL;
            if diff.verdict == Verdict::Same && is_table && faults.iter().all(is_faulty) {
                let change = Change::new(Verdict::Code, &format!("part {changed}"), [None, None]);
                diff.push(change.with_detail("it fits neither side's module"));
            }
        }
    }

    /// How much validation could still make this verdict worse.
    fn extent(&self, verdict: Verdict) -> Option<Extent> {
        let forms = self.shaders.map(|shader| shader.input().form());
        let has_one_module = self.changed.iter().all(|&(tag, _)| tag != FourCc::DXIL);
        match (verdict, self.is_loadable) {
            (Verdict::Code, [true, true]) => Some(Extent::RuntimeParts),
            (Verdict::Same, [true, true])
                if has_one_module && self.shaders[0].has(ModulePart::Program) =>
            {
                Some(Extent::AllParts)
            }
            // Each form is held to other rules.
            (Verdict::Same, [old, new]) if old == new && forms[0] == forms[1] => {
                Some(Extent::Everything)
            }
            _ => None,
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
            let validators = own.validator_version.zip(others.validator_version);
            let is_from_older_rules = own.digest == Some(DigestState::Valid)
                && validators.is_some_and(|(own, other)| own < other);
            let alone = faults[side].iter();
            for ((rule, part, _), finding) in alone.filter(|it| !faults[other].contains_key(it.0)) {
                let verdict = match is_from_older_rules && *rule != Rule::CONTAINER_PART_MISSING {
                    true => Verdict::Code,
                    false => Verdict::Interface,
                };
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
