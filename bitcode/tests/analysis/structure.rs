//! The statements of a body take the same paths as its branches.

use crate::{function, graphs, seeded};
use dxil_bitcode::analysis::{Cfg, JumpKind, LoopId, SequenceId, Statement, Structure};
use dxil_bitcode::ir::BlockId;
use proptest::prelude::*;
use std::collections::BTreeSet;

fn structure_of(graph: &[Vec<usize>]) -> dxil_bitcode::Result<Structure> {
    let module = function(graph);
    Structure::new(&module, module.bodies().next().unwrap().1)
}

/// A random graph, without the edges that would make it irreducible.
fn reducible_graphs() -> impl Strategy<Value = Vec<Vec<usize>>> {
    let row_with_jumps = (2..24usize).prop_flat_map(|count| {
        let jumps = prop::collection::vec(prop::collection::vec(0..count, 0..3), count);
        jumps.prop_map(move |mut graph| {
            for (block, successors) in graph[..count - 1].iter_mut().enumerate() {
                if successors.len() < 2 {
                    successors.push(block + 1);
                }
            }
            graph
        })
    });
    prop_oneof![graphs(), row_with_jumps].prop_map(|mut graph| {
        loop {
            let module = function(&graph);
            let cfg = Cfg::new(&module, module.bodies().next().unwrap().1);
            let Some((from, to)) = cfg.irreducible_edge() else {
                return graph;
            };
            graph[from.index()].retain(|&target| target != to.index());
        }
    })
}

/// Works out, from the statements alone, where each jump lands.
struct Walk<'a> {
    structure: &'a Structure,
    /// The open loops and scopes, each with the block that follows it.
    loops: Vec<(LoopId, Option<BlockId>)>,
    scopes: Vec<BlockId>,
    blocks: Vec<BlockId>,
    edges: Vec<(usize, usize)>,
}

impl Walk<'_> {
    fn first_block(&self, statements: &[Statement], after: Option<BlockId>) -> Option<BlockId> {
        match statements.first() {
            None => after,
            Some(&Statement::Block(block)) => Some(block),
            Some(&(Statement::Loop { body, .. } | Statement::Scope { body, .. })) => {
                self.first_block(&self.structure[body], None)
            }
            Some(_) => None,
        }
    }

    fn sequence(&mut self, id: SequenceId, after: Option<BlockId>) {
        let structure = self.structure;
        for (index, &statement) in structure[id].iter().enumerate() {
            let next = self.first_block(&structure[id][index + 1..], after);
            let innermost = self.loops.last().copied();
            match statement {
                Statement::Block(block) => {
                    assert_eq!(
                        structure.enclosing_loop(block),
                        innermost.map(|open| open.0)
                    );
                    let natural = structure.loops().innermost(block);
                    assert!(natural.is_none_or(|id| self.loops.iter().any(|open| open.0 == id)));
                    self.blocks.push(block);
                }
                Statement::If {
                    then, otherwise, ..
                } => {
                    self.sequence(then, next);
                    self.sequence(otherwise, next);
                }
                Statement::Switch { cases, .. } => {
                    assert_eq!(
                        structure[cases]
                            .iter()
                            .filter(|case| case.is_default)
                            .count(),
                        1
                    );
                    structure[cases]
                        .iter()
                        .for_each(|case| self.sequence(case.body, next));
                }
                Statement::Loop { id, body } => {
                    assert_eq!(
                        structure[body][0],
                        Statement::Block(structure.loops()[id].header)
                    );
                    self.loops.push((id, next));
                    self.sequence(body, None);
                    self.loops.pop();
                }
                Statement::Scope { merge, body } => {
                    assert_eq!(next, Some(merge));
                    self.scopes.push(merge);
                    self.sequence(body, next);
                    self.scopes.pop();
                }
                Statement::Jump { from, to, kind } => {
                    match kind {
                        JumpKind::Next => assert_eq!(next, Some(to)),
                        JumpKind::Break(id) => assert_eq!(innermost, Some((id, Some(to)))),
                        JumpKind::Continue(id) => {
                            assert!(self.loops.iter().any(|open| open.0 == id));
                            assert_eq!(structure.loops()[id].header, to);
                        }
                        JumpKind::Leave => assert!(self.scopes.contains(&to)),
                    }
                    self.edges.push((from.index(), to.index()));
                }
                Statement::Exit(block) => assert_eq!(self.blocks.last(), Some(&block)),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_edge_is_one_jump_that_lands_on_its_target(graph in reducible_graphs()) {
        let structure = structure_of(&graph).unwrap();
        let mut walk = Walk {
            structure: &structure,
            loops: Vec::new(),
            scopes: Vec::new(),
            blocks: Vec::new(),
            edges: Vec::new(),
        };
        walk.sequence(structure.root(), None);
        prop_assert_eq!(&walk.blocks, structure.order());
        let mut reachable = structure.cfg().reverse_postorder().to_vec();
        reachable.sort();
        walk.blocks.sort();
        prop_assert_eq!(&walk.blocks, &reachable);
        let edges_from = |from: &BlockId| {
            let from = from.index();
            graph[from].iter().map(move |&to| (from, to))
        };
        let edges: BTreeSet<_> = reachable.iter().flat_map(edges_from).collect();
        walk.edges.sort();
        prop_assert_eq!(walk.edges, Vec::from_iter(edges));
    }
}

fn outline(structure: &Structure, id: SequenceId) -> String {
    let inner = |id| outline(structure, id);
    let words = structure[id].iter().filter_map(|&statement| {
        Some(match statement {
            Statement::Block(block) => block.index().to_string(),
            Statement::If {
                then, otherwise, ..
            } => {
                format!("if {{{}}} {{{}}}", inner(then), inner(otherwise))
            }
            Statement::Switch { cases, .. } => {
                let arms = structure[cases]
                    .iter()
                    .map(|case| format!(" {{{}}}", inner(case.body)));
                format!("switch{}", arms.collect::<String>())
            }
            Statement::Loop { body, .. } => format!("loop {{{}}}", inner(body)),
            Statement::Scope { body, .. } => format!("scope {{{}}}", inner(body)),
            Statement::Jump { to, kind, .. } => match kind {
                JumpKind::Next => return None,
                JumpKind::Break(_) => "break".into(),
                JumpKind::Continue(_) => "continue".into(),
                JumpKind::Leave => format!("leave {}", to.index()),
            },
            Statement::Exit(_) => "return".into(),
        })
    });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn familiar_graphs_get_their_familiar_shapes() {
    let cases: [(&[&[usize]], &str); 6] = [
        (&[&[1, 2], &[3], &[3], &[]], "0 if {1} {2} 3 return"),
        // What follows the loop's own test is outside, at the top as at the bottom.
        (
            &[&[1], &[2, 3], &[1], &[]],
            "0 loop {1 if {} {break} 2 continue} 3 return",
        ),
        // A block that breaks is inside, and so is the empty one after the test.
        (
            &[&[1], &[2, 3], &[5], &[1, 4], &[5], &[]],
            "0 loop {1 if {2 break} {} 3 if {continue} {4 break}} 5 return",
        ),
        (
            &[&[1], &[2, 3], &[], &[1, 4], &[]],
            "0 loop {1 if {2 return} {} 3 if {continue} {break}} 4 return",
        ),
        // `if (a || b) x; else y;`
        (
            &[&[2, 1], &[2, 3], &[4], &[4], &[]],
            "0 scope {if {} {1 if {} {3 leave 4}} 2} 4 return",
        ),
        (
            &[&[3, 1, 2, 1], &[3], &[3], &[]],
            "0 switch {1} {2} {} 3 return",
        ),
    ];
    for (graph, expected) in cases {
        let graph: Vec<_> = graph.iter().map(|successors| successors.to_vec()).collect();
        let structure = structure_of(&graph).unwrap();
        assert_eq!(outline(&structure, structure.root()), expected);
    }
}

#[test]
fn a_cycle_with_two_entries_is_refused() {
    let error = structure_of(&[vec![1, 2], vec![2], vec![1]]).unwrap_err();
    assert!(error.to_string().contains("two entries"), "{error}");
}

#[test]
fn loops_20_000_deep_that_all_return_need_little_stack() {
    const DEPTH: usize = 20_000;
    let end = 2 * DEPTH;
    let headers = (0..DEPTH).map(|header| vec![header + 1, end]);
    let latches = (DEPTH..end).map(|latch| vec![end - 1 - latch, latch + 1]);
    let graph: Vec<_> = headers.chain(latches).chain([vec![]]).collect();
    let module = function(&graph);
    let analyse = move || {
        let body = module.bodies().next().unwrap().1;
        let structure = Structure::new(&module, body).unwrap();
        assert_eq!(structure.loops().depth(BlockId::new(DEPTH)) as usize, DEPTH);
        assert_eq!(structure.depth(), DEPTH + 2);
        let counts = structure
            .loops()
            .trip_counts(&module, body, structure.cfg());
        assert_eq!(counts, vec![None; DEPTH]);
    };
    let thread = std::thread::Builder::new().stack_size(64 << 10);
    thread.spawn(analyse).unwrap().join().unwrap();
}
