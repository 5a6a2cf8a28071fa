//! The rows that differ, with their context, as a unified diff.

use super::{align::Matching, definition::Definition, view::View};
use crate::diff::{Action, Failure, Hunk, Line, SIDES, Source, Span};
use dxil_base::Result;
use dxil_bitcode::ir::GlobalId;
use similar::{Algorithm, DiffOp, capture_diff_slices, group_diff_ops};
use std::ops::Range;

/// The most words of a line that are searched for what changed in it.
const SEARCHED_WORDS: usize = 128;

/// The rows of one side, as they are printed.
pub(super) trait Text {
    /// The remark on a line that is only in another place.
    const MOVED: &'static str;
    /// The remark on a line that differs though it reads the same.
    const UNSEEN: &'static str;

    /// A row's code, on one line.
    fn text(&mut self, row: usize) -> Result<String>;
    /// A row as a line of context.
    fn line(&mut self, row: usize) -> Result<Line>;
    /// The line of HLSL that a row was compiled from.
    fn source(&mut self, row: usize) -> Option<Source>;
}

/// The hunks of one function or variable, as the listing has it.
pub(super) fn between(
    code: [&Definition; 2],
    views: &mut [View<'_>; 2],
    ids: [Option<GlobalId>; 2],
    context: usize,
) -> Result<Vec<Hunk>, Failure> {
    let matching = Matching::new(code);
    let [old, new] = views;
    let mut pages = [
        ids[0].and_then(|id| old.page(id, code[0])),
        ids[1].and_then(|id| new.page(id, code[1])),
    ];
    if let [Some(old), Some(new)] = &mut pages {
        old.relabel(new, |row| matching.partner(0, row));
    }
    write(code, matching, pages, context)
}

pub(super) fn write(
    code: [&Definition; 2],
    matching: Matching<'_>,
    pages: [Option<impl Text>; 2],
    context: usize,
) -> Result<Vec<Hunk>, Failure> {
    let lengths = code.map(Definition::len);
    let groups = group_diff_ops(
        steps(&matching, lengths),
        context.min(lengths[0] + lengths[1]),
    );
    let mut writer = Writer {
        code,
        matching,
        pages,
    };
    groups.iter().map(|steps| writer.hunk(steps)).collect()
}

/// Runs of rows that are kept, and what stands between them.
fn steps(matching: &Matching<'_>, lengths: [usize; 2]) -> Vec<DiffOp> {
    let mut steps = Vec::new();
    let [mut old_index, mut new_index] = [0, 0];
    let kept = matching.kept();
    let runs = kept.chunk_by(|before, after| before.map(|row| row + 1) == *after);
    for ([old, new], len) in runs.map(|run| (run[0], run.len())).chain([(lengths, 0)]) {
        let (old_len, new_len) = (old - old_index, new - new_index);
        if old_len + new_len > 0 {
            steps.push(DiffOp::Replace {
                old_index,
                old_len,
                new_index,
                new_len,
            });
        }
        if len > 0 {
            steps.push(DiffOp::Equal {
                old_index: old,
                new_index: new,
                len,
            });
        }
        (old_index, new_index) = (old + len, new + len);
    }
    steps
}

struct Writer<'a, P> {
    code: [&'a Definition; 2],
    matching: Matching<'a>,
    pages: [Option<P>; 2],
}

impl<P: Text> Writer<'_, P> {
    fn hunk(&mut self, steps: &[DiffOp]) -> Result<Hunk, Failure> {
        let mut lines = Vec::new();
        for step in steps {
            if let DiffOp::Equal { .. } = step {
                for row in step.new_range() {
                    lines.extend(self.on_page(1, |page| page.line(row))?);
                }
                continue;
            }
            for (side, rows) in [step.old_range(), step.new_range()].into_iter().enumerate() {
                for row in rows {
                    lines.extend(self.changed_line(side, row)?);
                }
            }
        }
        let span = |side: usize, rows: fn(&DiffOp) -> Range<usize>| {
            let count = steps.iter().map(|step| rows(step).len()).sum();
            let before = steps.first().map_or(0, |step| rows(step).start);
            let before = self.code[side].lines_before(before);
            let start = before + usize::from(count > 0);
            Span { start, count }
        };
        Ok(Hunk {
            old: span(0, DiffOp::old_range),
            new: span(1, DiffOp::new_range),
            lines,
        })
    }

    fn changed_line(&mut self, side: usize, row: usize) -> Result<Option<Line>, Failure> {
        let read = |page: &mut P| Ok((page.line(row)?, page.source(row)));
        let Some((mut line, source)) = self.on_page(side, read)? else {
            return Ok(None);
        };
        line.action = Some([Action::Removed, Action::Added][side]);
        line.source = source;
        if let Some(partner) = self.matching.partner(side, row)
            && let Some(other) = self.on_page(1 - side, |page| page.text(partner))?
        {
            line.emphasis = emphasis(&line.text, &other);
            if side == 1 && line.text == other {
                let has_moved = self.matching.are_equal([partner, row]);
                let gap = if line.comment.is_empty() { "" } else { "  " };
                let remark = if has_moved { P::MOVED } else { P::UNSEEN };
                line.comment = format!("{}{gap}{remark}", line.comment);
            }
        }
        Ok(Some(line))
    }

    fn on_page<T>(
        &mut self,
        side: usize,
        read: impl FnOnce(&mut P) -> Result<T>,
    ) -> Result<Option<T>, Failure> {
        let read = self.pages[side].as_mut().map(read).transpose();
        read.map_err(|error| Failure {
            side: SIDES[side],
            error,
        })
    }
}

/// The words of `text` that are not in the same place in `other`.
fn emphasis(text: &str, other: &str) -> Vec<Range<usize>> {
    fn words(text: &str) -> Vec<&str> {
        let words = text.split([' ', ',', '(', ')', '[', ']', '{', '}', ';']);
        words.filter(|word| !word.is_empty()).collect()
    }
    let (own, other) = (words(text), words(other));
    let mut differs = vec![true; own.len()];
    if own.len() == other.len() {
        differs = own
            .iter()
            .zip(&other)
            .map(|(own, other)| own != other)
            .collect();
    } else if own.len().max(other.len()) <= SEARCHED_WORDS {
        for step in capture_diff_slices(Algorithm::Myers, &own, &other) {
            if let DiffOp::Equal { .. } = step {
                differs[step.old_range()].fill(false);
            }
        }
    } else {
        return Vec::new();
    }
    let place = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    };
    let changed = own.into_iter().zip(differs).filter(|(_, differs)| *differs);
    changed.map(|(word, _)| place(word)).collect()
}
