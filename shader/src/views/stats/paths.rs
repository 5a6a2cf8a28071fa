//! The counts by category and by operation, under their paths in the JSON.

use super::Stats;
use crate::hl::Group;
use crate::ops::{Category, Operation};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// What stands for every operation that has only a number.
const UNKNOWN: &str = "unknown";

/// The most opcodes that a group of high-level operations is searched for.
const HIGH_LEVEL_OPCODES: u32 = 1024;

/// The paths within one map, by their last step.
type Paths = FxHashMap<&'static str, String>;

fn paths(map: &str, keys: impl Iterator<Item = &'static str>) -> Paths {
    let keys = keys.chain([UNKNOWN]);
    keys.map(|key| (key, format!("{map}.{key}"))).collect()
}

static CATEGORIES: LazyLock<Paths> =
    LazyLock::new(|| paths("categories", Category::ALL.iter().map(|it| it.name())));

static OPERATIONS: LazyLock<Paths> =
    LazyLock::new(|| paths("operations", Operation::all().map(|it| it.name)));

static HIGH_LEVEL: LazyLock<FxHashMap<&str, Paths>> = LazyLock::new(|| {
    let of_group = |group: &Group| {
        let names = (0..HIGH_LEVEL_OPCODES).filter_map(|opcode| group.opcode_name(opcode));
        let map = format!("high_level.{}", group.name());
        (group.name(), paths(&map, names.chain([group.name()])))
    };
    Group::ALL.iter().map(of_group).collect()
});

impl Stats {
    /// The path and value of each count that is no plain field, such as `operations.Log`. Every
    /// operation from a newer compiler has the path `operations.unknown`.
    pub fn details(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let groups = self.high_level.iter();
        let groups = groups.filter_map(|(group, counts)| Some((HIGH_LEVEL.get(&**group)?, counts)));
        let maps = [
            (&*CATEGORIES, &self.categories),
            (&*OPERATIONS, &self.operations),
        ];
        maps.into_iter().chain(groups).flat_map(|(paths, counts)| {
            counts.iter().map(|(key, &count)| {
                let path = paths.get(&**key).unwrap_or(&paths[UNKNOWN]);
                (path.as_str(), count)
            })
        })
    }
}
