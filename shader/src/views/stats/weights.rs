//! How often each block runs, as far as constant trip counts tell.

use dxil_bitcode::analysis::{Cfg, Loops};
use dxil_bitcode::ir::{BlockId, Body, Module};

pub(super) struct Weights {
    loops: Loops,
    /// By loop: the runs of its header and of its other blocks, those of outer loops included.
    runs: Vec<[u64; 2]>,
    pub uncounted_loops: u64,
}

impl Weights {
    /// A loop with no constant trip count counts once.
    pub fn new(module: &Module, body: &Body, cfg: &Cfg) -> Self {
        let loops = Loops::new(module, body, cfg);
        let counts = loops.trip_counts(module, body, cfg);
        let mut runs: Vec<[u64; 2]> = Vec::with_capacity(loops.len());
        for ((id, found), count) in loops.iter().zip(&counts) {
            let outer = found.parent.map_or(1, |parent| runs[parent.index()][1]);
            let mut successors = module.successors(body, found.header);
            let tests_first = !found.latches.contains(&found.header)
                && successors.any(|next| !loops.contains(id, next));
            let own = count.map_or([1, 1], |trips| {
                let is_last_run_cut = tests_first && trips.is_exact;
                [
                    trips.count,
                    trips.count.saturating_sub(is_last_run_cut.into()),
                ]
            });
            runs.push(own.map(|count| count.saturating_mul(outer)));
        }
        Self {
            loops,
            runs,
            uncounted_loops: counts.iter().filter(|count| count.is_none()).count() as u64,
        }
    }

    pub fn loops(&self) -> u64 {
        self.loops.len() as u64
    }

    pub fn of(&self, block: BlockId) -> u64 {
        self.loops.innermost(block).map_or(1, |id| {
            self.runs[id.index()][usize::from(self.loops[id].header != block)]
        })
    }
}
