//! The order in which a module's or function's sections are written.

use crate::codes::{block, function, module};
use crate::layout::Step;

/// A kind of content, in an order in which LLVM can read them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Version,
    AttributeGroups,
    AttributeLists,
    Types,
    Triple,
    DataLayout,
    Assembly,
    Comdats,
    GlobalSections,
    Collectors,
    Globals,
    BlockCount,
    Constants,
    Metadata,
    Instructions,
    Symbols,
    Attachments,
    UseLists,
    Bodies,
}

use Section::*;

pub(super) const MODULE: &[Section] = &[
    Version,
    AttributeGroups,
    AttributeLists,
    Types,
    Triple,
    DataLayout,
    Assembly,
    Comdats,
    GlobalSections,
    Collectors,
    Globals,
    Constants,
    Metadata,
    Symbols,
    UseLists,
    Bodies,
];
pub(super) const FUNCTION: &[Section] = &[
    BlockCount,
    Constants,
    Metadata,
    Instructions,
    Symbols,
    Attachments,
    UseLists,
];

/// Consecutive items of one section.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) section: Section,
    /// The index of its first item.
    first: usize,
    /// How many items the layout has here.
    count: usize,
    /// Whether the layout has steps for it.
    pub(super) recorded: bool,
    /// Whether it is the section's last run, which takes all that is left.
    pub(super) last: bool,
}

impl Run {
    /// This run's share of a section that now has `total` items.
    pub(super) fn indices(self, total: usize) -> std::ops::Range<usize> {
        let end = if self.last {
            total
        } else {
            total.min(self.first + self.count)
        };
        self.first.min(total)..end
    }

    pub(super) fn share<T>(self, items: &[T]) -> &[T] {
        &items[self.indices(items.len())]
    }
}

/// The section that a step belongs to, and how many of its items it stands for.
fn classify(step: &Step, in_function: bool) -> Option<(Section, usize)> {
    let inner = match step {
        Step::Verbatim(_) => return None,
        Step::Body => return Some((Bodies, 1)),
        Step::Record(form) if in_function => {
            return Some(match form.code {
                function::DECLAREBLOCKS => (BlockCount, 1),
                function::DEBUG_LOC | function::DEBUG_LOC_AGAIN => (Instructions, 0),
                _ => (Instructions, 1),
            });
        }
        Step::Record(form) => {
            let section = match form.code {
                module::VERSION => Version,
                module::TRIPLE => Triple,
                module::DATALAYOUT => DataLayout,
                module::ASM => Assembly,
                module::COMDAT => Comdats,
                module::SECTIONNAME => GlobalSections,
                module::GCNAME => Collectors,
                _ => Globals,
            };
            return Some((section, 1));
        }
        Step::Block(inner) => inner,
    };
    let section = match inner.id {
        block::PARAMATTR_GROUP => AttributeGroups,
        block::PARAMATTR => AttributeLists,
        block::TYPE => Types,
        block::CONSTANTS => Constants,
        block::METADATA => Metadata,
        block::VALUE_SYMTAB => Symbols,
        block::METADATA_ATTACHMENT => Attachments,
        _ => UseLists,
    };
    let is_item = |step: &&Step| match step {
        Step::Record(form) => section != Constants || form.code != crate::codes::constant::SETTYPE,
        _ => false,
    };
    Some((section, inner.steps.iter().filter(is_item).count()))
}

/// The runs that the layout has, with each section that it lacks put where it is first needed.
pub(super) fn plan(steps: &[Step], sections: &[Section]) -> Vec<Run> {
    const SECTIONS: usize = Bodies as usize + 1;
    let mut recorded: Vec<Run> = Vec::with_capacity(sections.len());
    let (mut items, mut last_run) = ([0; SECTIONS], [None; SECTIONS]);
    for step in steps {
        let Some((section, count)) = classify(step, sections == FUNCTION) else {
            continue;
        };
        match recorded.last_mut() {
            Some(run) if run.section == section && !matches!(step, Step::Block(_)) => {
                run.count += count
            }
            _ => {
                last_run[section as usize] = Some(recorded.len());
                let first = items[section as usize];
                recorded.push(Run {
                    section,
                    first,
                    count,
                    recorded: true,
                    last: false,
                });
            }
        }
        items[section as usize] += count;
    }
    let is_lacking = |section: &&Section| last_run[**section as usize].is_none();
    let new_run = |&section| Run {
        section,
        first: 0,
        count: 0,
        recorded: false,
        last: true,
    };
    let mut lacking = sections.iter().filter(is_lacking).map(new_run).peekable();
    let mut runs = Vec::with_capacity(recorded.len() + sections.len());
    for (index, run) in recorded.into_iter().enumerate() {
        let comes_first = |new: &Run| (new.section as usize) < run.section as usize;
        runs.extend(std::iter::from_fn(|| lacking.next_if(comes_first)));
        runs.push(Run {
            last: last_run[run.section as usize] == Some(index),
            ..run
        });
    }
    runs.extend(lacking);
    runs
}
