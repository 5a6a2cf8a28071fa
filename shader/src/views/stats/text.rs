//! The figures as a table for people.

use super::Stats;
use crate::ops::Operation;
use dxil_base::text::Put;
use std::cmp::Reverse;

/// The column at which the counts end.
const WIDTH: usize = 48;

fn put_row(indent: usize, name: &str, count: u64, out: &mut Vec<u8>) {
    let room = WIDTH.saturating_sub(indent + name.len() + 1);
    out.put_spaces(indent).put(name).put(" ");
    out.put_int_right(count, room).put("\n");
}

/// A group's total, and its members below it, the most frequent first.
fn put_group<'a>(
    name: &str,
    members: impl Iterator<Item = (&'a String, &'a u64)>,
    out: &mut Vec<u8>,
) {
    let mut members: Vec<_> = members.collect();
    members.sort_by_key(|member| Reverse(member.1));
    put_row(2, name, members.iter().map(|member| member.1).sum(), out);
    for (member, &count) in members.into_iter().filter(|member| member.0 != name) {
        put_row(4, member, count, out);
    }
}

fn category_of(name: &str) -> &'static str {
    let operation = Operation::all().find(|operation| operation.name == name);
    operation.map_or("unknown", |operation| operation.category.name())
}

impl Stats {
    /// Appends the figures, under the names that they have in JSON.
    pub fn write(&self, out: &mut Vec<u8>) {
        for (name, count) in self.totals() {
            put_row(0, name, count, out);
        }
        out.put("(counts, and no timings; weighted ones follow constant trip counts)\n");
        if !self.categories.is_empty() {
            out.put("\noperations by category\n");
        }
        let mut categories: Vec<_> = self.categories.iter().collect();
        categories.sort_by_key(|category| Reverse(category.1));
        let operations: Vec<_> = self
            .operations
            .iter()
            .map(|it| (category_of(it.0), it))
            .collect();
        for (category, _) in categories {
            let members = operations.iter().filter(|it| it.0 == category);
            put_group(category, members.map(|it| it.1), out);
        }
        if !self.high_level.is_empty() {
            out.put("\nhigh-level calls by group\n");
        }
        for (group, members) in &self.high_level {
            put_group(group, members.iter(), out);
        }
        if self.features.is_empty() {
            out.put("\nno optional features\n");
        } else {
            out.put("\noptional features, each with the first thing that needs it\n");
        }
        for feature in &self.features {
            let reason = feature.reason.as_deref();
            let reason = reason.unwrap_or("stated, though nothing in this module needs it");
            out.put("  ").put(&feature.name).put("\n    ");
            out.put(reason).put("\n");
        }
    }
}
