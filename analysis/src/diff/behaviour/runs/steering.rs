//! Chooses the next input, from the blocks that the earlier ones reached.

use super::scenario::{Random, Scenario};
use crate::diff::behaviour::{Runs, proof::Blocks};
use dxil_bitcode::analysis::Cfg;
use dxil_bitcode::ir::{BlockId, GlobalId};
use dxil_exec::Executable;
use dxil_shader::Program;
use rustc_hash::FxHashMap;

/// The first inputs are all new, so that each range of numbers is tried.
const FRESH_INPUTS: u64 = 8;
/// The runs that should reach a changed block, since a change need not show in each.
const ENOUGH_VISITS: usize = 8;

/// The runs that have reached a block.
#[derive(Clone, Copy)]
struct Visits {
    /// The latest that met nothing undefined, or else the first.
    input: usize,
    /// One that met something undefined counts a quarter.
    quarters: usize,
}

/// A side, a function and a block of it.
type Site = (usize, GlobalId, BlockId);

pub(super) struct Steering {
    random: Random,
    /// How many inputs have been handed out.
    count: u64,
    all_count: usize,
    changed: Vec<Site>,
    /// Whether an input has made a shader run too long, so that large integers are to be rare.
    is_cautious: bool,
    /// The inputs of the runs that count.
    inputs: Vec<Scenario>,
    reached: FxHashMap<Site, Visits>,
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
            is_cautious: false,
            inputs: Vec::new(),
            reached: FxHashMap::default(),
            graphs,
        }
    }

    pub fn next(&mut self) -> Scenario {
        self.count += 1;
        let is_fresh = self.count <= FRESH_INPUTS || self.count.is_multiple_of(3);
        match self.parent().filter(|_| !is_fresh) {
            Some(parent) => self.inputs[parent].mutated(&mut self.random),
            None => Scenario::new(self.count - 1, self.is_cautious && !self.random.one_in(8)),
        }
    }

    /// The input that came nearest to a changed block, of those that need more visits if any does.
    fn parent(&mut self) -> Option<usize> {
        let wanting: Vec<Site> = self.visited_less_than(ENOUGH_VISITS).collect();
        let targets = if wanting.is_empty() {
            &self.changed
        } else {
            &wanting
        };
        let &(side, function, target) = targets.get(self.random.below(targets.len()))?;
        let graph = self.graphs.get(&(side, function))?;
        let mut dominators =
            std::iter::successors(Some(target), |&block| graph.immediate_dominator(block));
        dominators.find_map(|block| Some(self.reached.get(&(side, function, block))?.input))
    }

    fn visited_less_than(&self, count: usize) -> impl Iterator<Item = Site> {
        let is_rare = move |site: &Site| {
            self.reached
                .get(site)
                .is_none_or(|visits| visits.quarters < 4 * count)
        };
        self.changed.iter().copied().filter(is_rare)
    }

    pub fn has_tried_every_change(&self) -> bool {
        self.visited_less_than(ENOUGH_VISITS).next().is_none()
    }

    /// Takes note of the blocks that each side reached.
    pub fn record(
        &mut self,
        scenario: &Scenario,
        reached: [&[(GlobalId, BlockId)]; 2],
        is_clean: bool,
    ) {
        let input = self.inputs.len();
        self.inputs.push(scenario.clone());
        for (side, blocks) in reached.into_iter().enumerate() {
            for &(function, block) in blocks {
                let visits = self.reached.entry((side, function, block));
                let visits = visits.or_insert(Visits { input, quarters: 0 });
                visits.quarters += if is_clean { 4 } else { 1 };
                if is_clean {
                    visits.input = input;
                }
            }
        }
    }

    pub fn record_cut_off(&mut self) {
        self.is_cautious = true;
    }

    pub fn runs(&self, count: usize) -> Runs {
        Runs {
            count,
            blocks_reached: self.reached.len(),
            blocks: self.all_count,
            changed_blocks_reached: self
                .changed
                .iter()
                .filter(|site| self.reached.contains_key(site))
                .count(),
            changed_blocks: self.changed.len(),
        }
    }
}
