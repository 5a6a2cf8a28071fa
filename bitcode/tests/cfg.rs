//! Dominance and loops, against their definitions.

use dxil_bitcode::Module;
use dxil_bitcode::ir::{BlockId, Cfg};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A function whose blocks have these successors.
fn function(graph: &[Vec<usize>]) -> Module {
    let mut text = String::from("define void @f(i32 %n) {\n");
    for (block, successors) in graph.iter().enumerate() {
        text += &format!("b{block}:\n");
        let Some((default, cases)) = successors.split_first() else {
            text += "  ret void\n";
            continue;
        };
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

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn answers_agree_with_a_search_of_all_paths(graph in graphs()) {
        let module = function(&graph);
        let body = module.bodies().next().unwrap().1;
        let cfg = Cfg::new(&module, body);
        let blocks = || 0..graph.len();
        let reachable = reach(&graph, 0, |_, _| true);
        let dominates = |a, b: usize| a == 0 || !reach(&graph, 0, |_, to| to != a)[b];
        for (a, b) in blocks().flat_map(|a| blocks().map(move |b| (a, b))) {
            let (first, second) = (BlockId::new(a), BlockId::new(b));
            prop_assert_eq!(cfg.is_reachable(first), reachable[a]);
            prop_assert_eq!(cfg.dominates(first, second), dominates(a, b));
            prop_assert_eq!(
                cfg.predecessors(second).iter().filter(|&&it| it == first).count(),
                graph[a].iter().filter(|&&it| it == b).count()
            );
        }

        // A graph is reducible if no cycle is left once the edges to dominators are taken out.
        let is_forward = |from, to| !dominates(to, from);
        let is_on_cycle = |from: usize| {
            let returns = |&to: &usize| is_forward(from, to) && reach(&graph, to, is_forward)[from];
            reachable[from] && graph[from].iter().any(returns)
        };
        prop_assert_eq!(cfg.irreducible_edge().is_some(), blocks().any(is_on_cycle));

        let is_trapped = |from: usize| {
            let reached = reach(&graph, from, |_, _| true);
            reachable[from] && !blocks().any(|it| reached[it] && graph[it].is_empty())
        };
        prop_assert_eq!(cfg.endless_edge(&module, body).is_some(), blocks().any(is_trapped));
    }
}

#[test]
fn a_loop_of_100_000_blocks_needs_little_stack() {
    const LAST: usize = 100_000;
    let mut graph: Vec<_> = (1..LAST).map(|next| vec![next]).collect();
    graph.extend([vec![1, LAST], vec![]]);
    let module = function(&graph);
    let analyse = move || {
        let body = module.bodies().next().unwrap().1;
        let cfg = Cfg::new(&module, body);
        assert!(cfg.dominates(BlockId::new(2), BlockId::new(LAST)));
        assert!(!cfg.dominates(BlockId::new(LAST - 1), BlockId::new(1)));
        assert_eq!(cfg.irreducible_edge(), None);
        assert_eq!(cfg.endless_edge(&module, body), None);
    };
    let thread = std::thread::Builder::new().stack_size(64 << 10);
    thread.spawn(analyse).unwrap().join().unwrap();
}
