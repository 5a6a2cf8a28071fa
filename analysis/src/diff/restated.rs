//! Tables that restate what a module says: a container's parts, or a listing's comments.
//!
//! They normally change only when the module does, and are then not worth a second line. But the
//! runtime reads the parts and people read the comments, so one that changes alone is reported.

use super::{Change, Diff, Verdict, pairs::Pairs};
use std::hash::Hash;

/// The comparison of one table.
pub(super) struct Table<'a> {
    name: &'a str,
    /// The verdict before it. A change that is no worse has had its cause reported.
    explained: Verdict,
    diff: &'a mut Diff,
}

impl<'a> Table<'a> {
    pub fn new(name: &'a str, diff: &'a mut Diff) -> Self {
        Self {
            name,
            explained: diff.verdict,
            diff,
        }
    }

    /// Compares two values. `describe` is only for the report, and may leave things out.
    pub fn value<T: PartialEq>(
        &mut self,
        verdict: Verdict,
        property: &str,
        values: [T; 2],
        describe: impl Fn(&T) -> String,
    ) {
        if values[0] != values[1] {
            let texts = values.each_ref().map(|value| Some(describe(value)));
            self.report(verdict, property, texts);
        }
    }

    /// Compares rows in any order. Each is a key, by which they pair, and a value.
    pub fn rows<K: Hash + Eq + ToString, T: PartialEq>(
        &mut self,
        verdict: Verdict,
        [old, new]: &[Vec<(K, T)>; 2],
        describe: impl Fn(&T) -> String,
    ) {
        if self.explained >= verdict {
            return;
        }
        for pair in Pairs::of([old, new]).by(|(key, _)| Some(key)).finish() {
            let values = pair.map(|row| row.map(|(_, value)| value));
            if let Some((key, _)) = pair[0].or(pair[1]).filter(|_| values[0] != values[1]) {
                let texts = values.map(|value| value.map(&describe));
                self.report(verdict, &key.to_string(), texts);
            }
        }
    }

    fn report(&mut self, verdict: Verdict, property: &str, texts: [Option<String>; 2]) {
        if self.explained < verdict {
            let is_telling = texts[0] != texts[1];
            let texts = if is_telling { texts } else { [None, None] };
            self.diff.push(Change {
                property: Some(property.into()),
                ..Change::new(verdict, self.name, texts)
            });
        }
    }
}
