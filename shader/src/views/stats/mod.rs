//! Figures about a shader's code, under stable names that a CI budget can refer to.
//!
//! They count instructions as they stand in the file, over all functions, and are no timings. A
//! loop's body counts once, but in the weighted figures, where it counts for each constant trip.

mod count;
mod features;
mod live;
mod paths;
mod text;
mod weights;

use crate::ops::{Category, Operation};
use crate::{Result, Shader};
use std::collections::BTreeMap;

macro_rules! stats {
    ($($(#[doc = $about:literal])* $figure:ident,)*) => {
        /// What a shader's code is made of, and why it needs the features that it does.
        #[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
        #[non_exhaustive]
        pub struct Stats {
            $($(#[doc = $about])* pub $figure: u64,)*
            /// Calls to DXIL operations by category. One that has none is left out.
            pub categories: BTreeMap<String, u64>,
            /// Calls to DXIL operations by name, or by number if they are from a newer compiler.
            pub operations: BTreeMap<String, u64>,
            /// In a high-level module, the `dx.hl.*` calls by group and then by name.
            pub high_level: BTreeMap<String, BTreeMap<String, u64>>,
            /// The optional features that the shader needs.
            pub features: Vec<Feature>,
        }

        impl Stats {
            /// The name and value of each figure that is a plain field.
            pub fn totals(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
                [$((stringify!($figure), self.$figure)),*].into_iter()
            }
        }
    };
}

stats! {
    /// Functions that have a body.
    functions,
    /// Basic blocks.
    blocks,
    /// Instructions, without the calls that carry debug information.
    instructions,
    /// Conditional branches and switches.
    branches,
    /// Arithmetic, comparisons and conversions, whether instructions or operations.
    arithmetic,
    /// Samples and gathers.
    samples,
    /// Loads from textures and buffers, other than cbuffers.
    loads,
    /// Loads from cbuffers.
    cbuffer_loads,
    /// Stores to textures and buffers.
    stores,
    /// Atomic updates, of groupshared memory too.
    atomics,
    /// Barriers.
    barriers,
    /// Operations across a wave or a quad.
    wave_operations,
    /// Bytes of all groupshared variables.
    groupshared_bytes,
    /// Bytes of the variables that each thread keeps in memory: local and static arrays.
    local_bytes,
    /// Sines, logarithms, square roots and the like, which count as arithmetic too.
    transcendentals,
    /// Loops.
    loops,
    /// Those of them with no constant trip count, whose bodies are weighted as if they ran once.
    uncounted_loops,
    /// The most results that are waiting to be used at any one point. A vector counts by its
    /// components, and handles and pointers do not count.
    live_values,
    /// Instructions, each times the constant trip counts of the loops around it. Both sides of a
    /// branch count.
    weighted_instructions,
    /// Arithmetic, weighted likewise.
    weighted_arithmetic,
    /// Transcendentals, weighted likewise.
    weighted_transcendentals,
    /// Samples, weighted likewise.
    weighted_samples,
    /// Loads, weighted likewise.
    weighted_loads,
    /// Stores, weighted likewise.
    weighted_stores,
}

/// An optional feature that a shader needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Feature {
    /// DXC's name for it.
    pub name: String,
    /// The first thing in the shader that needs it, for people to read. None if the file states
    /// the feature without need.
    pub reason: Option<String>,
}

impl Stats {
    /// Counts a shader's program, and explains the features that the file states.
    pub fn of(shader: &Shader<'_>) -> Result<Self> {
        Ok(Self {
            features: features::explained(shader)?,
            ..Self::of_module(shader.program()?.module())
        })
    }

    /// A figure by its path in the JSON, such as `samples`, `categories.wave` or
    /// `operations.SampleLevel`. `None` if no shader has such a figure.
    pub fn figure(&self, name: &str) -> Option<u64> {
        let (counts, key, is_known) = match name.split_once('.') {
            None => return Some(self.totals().find(|total| total.0 == name)?.1),
            Some(("categories", key)) => {
                let is_known = Category::ALL.iter().any(|it| it.name() == key);
                (&self.categories, key, is_known)
            }
            Some(("operations", key)) => {
                let is_known = Operation::all().any(|it| it.name == key);
                (&self.operations, key, is_known)
            }
            Some(_) => return None,
        };
        is_known.then(|| counts.get(key).copied().unwrap_or(0))
    }

    /// Whether [`figure`](Self::figure) knows a name.
    pub fn is_figure(name: &str) -> bool {
        Self::default().figure(name).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_absent_figure_is_zero_and_a_misspelt_one_is_unknown() {
        let mut stats = Stats::default();
        stats.operations.insert("Sample".into(), 3);
        assert_eq!(stats.figure("operations.Sample"), Some(3));
        assert_eq!(stats.figure("categories.wave"), Some(0));
        for name in ["operations.Smaple", "categories", "sample", "loads.x"] {
            assert!(!Stats::is_figure(name), "{name}");
        }
    }
}
