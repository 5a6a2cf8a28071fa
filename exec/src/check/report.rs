//! Findings in words, with the names of threads, variables and instructions.

use dxil_base::limits::FINDINGS_PER_RULE;
use dxil_base::text::printable;
use rustc_hash::FxHashMap;

use super::{Checker, Event, Finding, Reason, Spot, Subject};
use crate::describe::{Describer, Listings, name_of};
use crate::machine::Layout;
use crate::resource::Bindings;
use crate::{Executable, Hazard, HazardKind, Site};

struct Reporter<'a> {
    executable: &'a Executable<'a>,
    layout: &'a Layout<'a>,
    bindings: &'a Bindings<'a>,
    describer: Describer<'a>,
}

impl Checker {
    /// One hazard for each kind and instruction of the module, which may be several of the code.
    /// Those over the limit are counted with the last of their kind.
    pub fn hazards(
        &self,
        executable: &Executable<'_>,
        layout: &Layout<'_>,
        bindings: &Bindings<'_>,
    ) -> Vec<Hazard> {
        if self.findings.is_empty() {
            return Vec::new();
        }
        let listings = Listings::new(executable);
        let mut reporter = Reporter {
            executable,
            layout,
            bindings,
            describer: listings.describer(),
        };
        let mut hazards: Vec<Hazard> = Vec::new();
        let mut by_origin = FxHashMap::default();
        let mut by_kind: FxHashMap<HazardKind, Vec<usize>> = FxHashMap::default();
        for finding in &self.findings {
            let first = &executable.code.instructions[finding.events[0].0.address as usize];
            let of_kind = by_kind.entry(finding.kind).or_default();
            let position = *by_origin
                .entry((finding.kind, first.origin))
                .or_insert_with(|| {
                    if of_kind.len() < FINDINGS_PER_RULE.max {
                        of_kind.push(hazards.len());
                        hazards.push(reporter.hazard(finding));
                    }
                    of_kind[of_kind.len() - 1]
                });
            hazards[position].count += finding.count;
            hazards[position].is_contained &= finding.is_contained;
        }
        hazards
    }
}

impl Reporter<'_> {
    fn hazard(&mut self, finding: &Finding) -> Hazard {
        let (variable, message) = self.describe(finding);
        let sites = finding.events.iter();
        Hazard {
            kind: finding.kind,
            message,
            variable,
            sites: sites
                .map(|&(event, action)| self.site(event, action))
                .collect(),
            count: 0,
            is_contained: true,
        }
    }

    fn describe(&mut self, finding: &Finding) -> (Option<String>, String) {
        let conflict = |place: String| match finding.kind {
            HazardKind::Order => format!("a result depends on which thread updates {place} first"),
            _ => format!("two threads race for {place}, with no barrier between them"),
        };
        let (variable, message) = match finding.subject {
            Subject::Variable(spot) => {
                let (name, element) = self.element(spot);
                (name, conflict(element))
            }
            Subject::Memory(memory, offset) => {
                let name = printable(self.bindings.name(memory).as_bytes()).into_owned();
                let message = conflict(format!("byte {offset} of {name}"));
                (name, message)
            }
            Subject::Range { number, indices } => self.varying(number, indices),
            Subject::Arrivals(count) => {
                let all = self.layout.group_size;
                return (
                    None,
                    format!("only {count} of the group's {all} threads reach this barrier"),
                );
            }
            Subject::Value(Reason::Uninitialised(spot)) => {
                let (name, element) = self.element(spot);
                (name, format!("{element} is read before it is written"))
            }
            Subject::Value(Reason::OutOfBounds(spot)) => self.outside(spot),
            Subject::Value(reason) => return (None, explain(reason).to_owned()),
        };
        (Some(variable), message)
    }

    /// A variable's name, and that of its element. Arrays of arrays are flat in DXIL.
    fn element(&mut self, spot: Spot) -> (String, String) {
        let variable = self.executable.code.variables.get(spot.variable as usize);
        let declaration = variable.and_then(|variable| variable.declaration);
        let name = declaration.map_or("null".into(), |declared| self.describer.variable(declared));
        let element = match variable.map_or(0, |variable| variable.element_size) {
            0 => name.clone(),
            _ if spot.offset == crate::arithmetic::NOWHERE => format!("an element of {name}"),
            size => format!("{name}[{}]", (spot.offset as i32).div_euclid(size as i32)),
        };
        (name, element)
    }

    fn outside(&mut self, spot: Spot) -> (String, String) {
        let (name, element) = self.element(spot);
        let variable = self.executable.code.variables.get(spot.variable as usize);
        let length = variable.and_then(|array| array.size.checked_div(array.element_size));
        let message = match length {
            Some(length) => format!("{element} is outside its {length} elements"),
            None => format!("a pointer has left {name}"),
        };
        (name, message)
    }

    fn varying(&self, number: u32, indices: [u32; 2]) -> (String, String) {
        let range = self.executable.code.range(number);
        let name = range.map_or_else(String::new, |range| name_of(self.executable.shader, range));
        let first = range.map_or(0, |range| range.first_index());
        let [one, other] = indices.map(|index| index.wrapping_sub(first));
        let message =
            format!("one wave uses {name}[{one}] and {name}[{other}], and the index is not marked");
        (name, message)
    }

    fn site(&mut self, event: Event, action: &'static str) -> Site {
        let item = self.layout.item_of(event.thread);
        let group = self.layout.group_id(item);
        let origin = self.executable.code.instructions[event.address as usize].origin;
        let (instruction, source) = self.describer.instruction(origin);
        Site {
            thread: match group {
                Some(_) => self.layout.thread_in_group(event.thread.lane),
                None => [item as u32, 0, 0],
            },
            group,
            action,
            instruction,
            source,
        }
    }
}

fn explain(reason: Reason) -> &'static str {
    match reason {
        Reason::Undef | Reason::Uninitialised(_) => "a variable is used before it has a value",
        Reason::OutOfBounds(_) => "a read is outside its variable",
        Reason::Arithmetic => "a division, shift or conversion has operands outside its range",
        Reason::NotFinite => "fast arithmetic meets a NaN or an infinity",
        Reason::InactiveLane => "a value is read from a lane that is not active",
        Reason::Helper => "a helper uses the result of an atomic operation",
        Reason::AtomicOutside => "an atomic operation is outside its resource",
        Reason::RowOutside => "a row is outside its element of the signature",
        Reason::Unreachable => "code is reached that the compiler took to be unreachable",
    }
}
