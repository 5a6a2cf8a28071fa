//! Chooses the next input, from the blocks that the earlier ones reached.

use super::scenario::{Random, Scenario};
use crate::diff::behaviour::{Runs, proof::Blocks};
use dxil_bitcode::analysis::Cfg;
use dxil_bitcode::ir::{BlockId, GlobalId};
use dxil_exec::Executable;
use dxil_shader::Program;
use rustc_hash::FxHashMap;

/// The first inputs are all new, so that each range of numbers is tried.
const FRESH_INPUTS: u64 = 12;

/// A side, a function and a block of it.
type Site = (usize, GlobalId, BlockId);

pub(super) struct Steering {
    random: Random,
    /// How many inputs have been handed out.
    count: u64,
    all_count: usize,
    changed: Vec<Site>,
    /// The inputs that were the first to reach some block.
    pioneers: Vec<Scenario>,
    /// By block, the first pioneer to reach it in a run that counts.
    reached: FxHashMap<Site, usize>,
    graphs: FxHashMap<(usize, GlobalId), Cfg>,
}

impl Steering {
    /// Every block counts as changed unless some are known to be.
    pub fn new(
        programs: [&Program; 2],
        executables: &[Executable<'_>; 2],
        changed: Option<&Blocks>,
    ) -> Self {
        let sites = |side: usize| {
            executables[side]
                .blocks()
                .iter()
                .map(move |&(function, block)| (side, function, block))
        };
        let all: Vec<Site> = sites(0).chain(sites(1)).collect();
        let known = changed.filter(|changed| changed.iter().any(|blocks| !blocks.is_empty()));
        let is_changed = |&(side, function, block): &Site| {
            known.is_none_or(|known| known[side].contains(&(function, block)))
        };
        let changed: Vec<Site> = all.iter().copied().filter(is_changed).collect();
        let mut graphs = FxHashMap::default();
        for &(side, function, _) in &changed {
            let module = programs[side].module();
            if let Some(body) = module[function].body() {
                graphs
                    .entry((side, function))
                    .or_insert_with(|| Cfg::new(module, body));
            }
        }
        Self {
            random: Random::new(0),
            count: 0,
            all_count: all.len(),
            changed,
            pioneers: Vec::new(),
            reached: FxHashMap::default(),
            graphs,
        }
    }

    pub fn next(&mut self) -> Scenario {
        self.count += 1;
        let is_fresh = self.count <= FRESH_INPUTS || self.count.is_multiple_of(3);
        match self.parent().filter(|_| !is_fresh) {
            Some(parent) => self.pioneers[parent].mutated(&mut self.random),
            None => Scenario::new(self.count - 1),
        }
    }

    /// The input that came nearest to a changed block, of those that none has reached if there are any.
    fn parent(&mut self) -> Option<usize> {
        let missed: Vec<Site> = self.missed().collect();
        let targets = if missed.is_empty() {
            &self.changed
        } else {
            &missed
        };
        let &(side, function, target) = targets.get(self.random.below(targets.len()))?;
        let graph = self.graphs.get(&(side, function))?;
        let mut dominators =
            std::iter::successors(Some(target), |&block| graph.immediate_dominator(block));
        dominators.find_map(|block| self.reached.get(&(side, function, block)).copied())
    }

    fn missed(&self) -> impl Iterator<Item = Site> {
        self.changed
            .iter()
            .copied()
            .filter(|site| !self.reached.contains_key(site))
    }

    pub fn has_reached_every_change(&self) -> bool {
        self.missed().next().is_none()
    }

    /// Takes note of the blocks that each side reached.
    pub fn record(&mut self, scenario: &Scenario, reached: [&[(GlobalId, BlockId)]; 2]) {
        let known_count = self.reached.len();
        for (side, blocks) in reached.into_iter().enumerate() {
            for &(function, block) in blocks {
                self.reached
                    .entry((side, function, block))
                    .or_insert(self.pioneers.len());
            }
        }
        if self.reached.len() > known_count {
            self.pioneers.push(scenario.clone());
        }
    }

    pub fn runs(&self, count: usize) -> Runs {
        Runs {
            count,
            blocks_reached: self.reached.len(),
            blocks: self.all_count,
            changed_blocks_reached: self.changed.len() - self.missed().count(),
            changed_blocks: self.changed.len(),
        }
    }
}
