//! The analyses of a body, against their definitions.

mod graph;
mod structure;
mod values;

use dxil_bitcode::Module;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A function whose blocks have these successors.
fn function(graph: &[Vec<usize>]) -> Module {
    let mut text = String::from("define void @f(i32 %n) {\n");
    for (block, successors) in graph.iter().enumerate() {
        text += &format!("b{block}:\n");
        let Some((default, cases)) = successors.split_first() else {
            text += "  ret void\n";
            continue;
        };
        if let [other] = cases {
            text += &format!("  br i1 undef, label %b{default}, label %b{other}\n");
            continue;
        }
        text += &format!("  switch i32 %n, label %b{default} [\n");
        for (value, target) in cases.iter().enumerate() {
            text += &format!("    i32 {value}, label %b{target}\n");
        }
        text += "  ]\n";
    }
    Module::parse_text((text + "}\n").as_bytes()).unwrap()
}

/// By block, whether a path that takes only `allowed` edges leads there from `start`.
fn reach(graph: &[Vec<usize>], start: usize, allowed: impl Fn(usize, usize) -> bool) -> Vec<bool> {
    let (mut seen, mut pending) = (vec![false; graph.len()], vec![start]);
    while let Some(from) = pending.pop() {
        if !std::mem::replace(&mut seen[from], true) {
            pending.extend(graph[from].iter().filter(|&&to| allowed(from, to)));
        }
    }
    seen
}

fn graphs() -> impl Strategy<Value = Vec<Vec<usize>>> {
    use prop::collection::vec;
    (1..14usize).prop_flat_map(|count| vec(vec(0..count, 0..4), count))
}
