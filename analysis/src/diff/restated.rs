//! Tables that restate what a module says: a container's parts, or a listing's comments.
//!
//! They normally change only when the module does, and are then not worth a second line. But the
//! runtime reads the parts and people read the comments, so one that changes alone is reported.

use super::{Diff, Verdict, pairs::Pairs};

/// A table's rows, each as a key and the rest.
pub(super) type Rows = Vec<(String, String)>;

/// Reports the rows that differ, unless a change to the interface already explains them.
pub(super) fn compare(name: &str, [old, new]: [&Rows; 2], diff: &mut Diff) {
    if diff.verdict < Verdict::Interface {
        let pairs = Pairs::of([old, new]).by(Some).by(|row| Some(&row.0));
        for pair in pairs.finish() {
            let key = pair.iter().flatten().next().map_or("", |row| &row.0);
            let values = pair.map(|row| row.map(|row| row.1.clone()));
            diff.property(Verdict::Interface, name, key, values);
        }
    }
}

/// Compares the lines under `PSVRuntimeInfo`, which follow from the code. Each release of the
/// validator has added some, so only those on both sides count.
pub(super) fn compare_runtime_info(name: &str, lines: [&[&str]; 2], diff: &mut Diff) {
    let [old, new] = lines.map(|lines| {
        let settings = lines.iter().filter_map(|line| line.split_once([':', '=']));
        let settings = settings.map(|(key, value)| (key.trim(), value.trim()));
        let settings = settings.filter(|(key, _)| *key != "EntryFunctionName");
        settings.collect::<Vec<_>>()
    });
    if diff.verdict < Verdict::Code {
        for pair in Pairs::of([&old, &new]).by(|it| Some(it.0)).finish() {
            if let [Some(old), Some(new)] = pair {
                let values = [old, new].map(|it| Some(it.1.into()));
                diff.property(Verdict::Code, name, old.0, values);
            }
        }
    }
}
