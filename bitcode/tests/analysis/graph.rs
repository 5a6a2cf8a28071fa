//! Dominance and loops.

use crate::{function, graphs, reach, seeded};
use dxil_bitcode::analysis::{Cfg, Loops, PostDominators};
use dxil_bitcode::ir::BlockId;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(300))]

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

    #[test]
    fn immediate_dominators_are_the_nearest(graph in graphs()) {
        let module = function(&graph);
        let body = module.bodies().next().unwrap().1;
        let cfg = Cfg::new(&module, body);
        for (place, &block) in cfg.reverse_postorder().iter().enumerate() {
            let mut earlier = cfg.reverse_postorder()[..place].iter().copied();
            let nearest = earlier.rfind(|&other| cfg.dominates(other, block));
            prop_assert_eq!(cfg.immediate_dominator(block), nearest);
        }
    }

    #[test]
    fn post_dominators_lie_on_every_way_out(graph in graphs()) {
        let module = function(&graph);
        let body = module.bodies().next().unwrap().1;
        let found = PostDominators::new(&module, body, &Cfg::new(&module, body));
        let blocks = || 0..graph.len();
        let can_end = |from, avoided| {
            let reached = reach(&graph, from, |_, to| Some(to) != avoided);
            blocks().any(|end| reached[end] && graph[end].is_empty())
        };
        let post_dominates = |a, b| a == b || can_end(b, None) && !can_end(b, Some(a));
        for b in blocks() {
            for a in blocks() {
                let answer = found.post_dominates(BlockId::new(a), BlockId::new(b));
                prop_assert_eq!(answer, post_dominates(a, b));
            }
            let strict = || blocks().filter(|&a| a != b && post_dominates(a, b));
            let nearest = strict().find(|&a| strict().all(|other| post_dominates(other, a)));
            prop_assert_eq!(found.immediate(BlockId::new(b)), nearest.map(BlockId::new));
        }
    }

    #[test]
    fn a_loop_is_what_reaches_a_latch(graph in graphs()) {
        let module = function(&graph);
        let body = module.bodies().next().unwrap().1;
        let cfg = Cfg::new(&module, body);
        let loops = Loops::new(&module, body, &cfg);
        let blocks = || (0..graph.len()).map(BlockId::new).filter(|&b| cfg.is_reachable(b));
        for header in blocks() {
            let closes = |&from: &BlockId| {
                graph[from.index()].contains(&header.index()) && cfg.dominates(header, from)
            };
            let latches: Vec<_> = blocks().filter(closes).collect();
            let Some(id) = loops.headed_by(header) else {
                prop_assert!(latches.is_empty());
                continue;
            };
            prop_assert_eq!(&loops[id].latches, &latches);
            for block in blocks() {
                let reached = reach(&graph, block.index(), |_, to| to != header.index());
                let is_in = block == header || latches.iter().any(|latch| reached[latch.index()]);
                prop_assert_eq!(loops.contains(id, block), is_in);
            }
        }
        for block in blocks() {
            let around = loops.iter().filter(|&(id, _)| loops.contains(id, block));
            prop_assert_eq!(loops.depth(block) as usize, around.count());
        }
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
