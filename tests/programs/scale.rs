//! Long chains that are legitimate, and the limits that are not to be passed.

use dxil_base::limits;

use crate::{
    support::{Scratch, read, run},
    synthetic::Shape,
};

/// Two files, so that the work is done on the workers' stacks.
fn every_program_takes(shape: Shape, count: usize) {
    let scratch = Scratch::new();
    let [old, new] = [("old", 1), ("new", 2)].map(|(side, constant)| {
        scratch.write(&format!("{side}/long"), shape.bitcode(count, constant));
        scratch.write(&format!("{side}/short"), shape.bitcode(2, constant));
        scratch.path(side)
    });
    let in_parallel =
        |program, arguments: &[&str]| run(program, [&["--jobs", "2"], arguments].concat());
    let listing = in_parallel("dxil-dump", &["--annotate", &old]).exits(0);
    assert!(listing.text().lines().count() > count);
    in_parallel("dxil-dump", &["--hlsl", &old]).exits(0);
    in_parallel("dxil-roundtrip", &[&old]).exits(0);
    in_parallel("dxil-validate", &[&old]).says(&["2 files checked"]);
    in_parallel("dxil-diff", &[&old, &new])
        .exits(1)
        .says(&["2 files: 2 code"]);
}

#[test]
fn a_hundred_thousand_blocks() {
    every_program_takes(Shape::Blocks, 100_000);
}

#[test]
fn a_hundred_thousand_metadata_nodes() {
    every_program_takes(Shape::Nodes, 100_000);
}

#[test]
fn twenty_thousand_exports_that_call_each_other() {
    every_program_takes(Shape::Functions, 20_000);
}

#[test]
fn every_shape_that_the_benchmark_grows() {
    for shape in Shape::ALL {
        every_program_takes(shape, 100);
    }
}

#[test]
fn every_limit_is_documented_with_its_value() {
    let page = String::from_utf8(read("../docs/limits.md")).unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `"));
    let rows: Vec<_> = rows.map(|row| row.replace(',', "")).collect();
    assert_eq!(rows.len(), limits::ALL.len());
    for limit in limits::ALL {
        let start = format!("| `{}` | {} |", limit.name, limit.max);
        assert!(rows.iter().any(|row| row.starts_with(&start)), "{start}");
    }
}
