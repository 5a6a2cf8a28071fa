//! The arenas of modules that are done with, kept by each thread for the next that it reads.

use crate::ir::Module;
use std::cell::RefCell;

/// A shader has up to three modules.
const MOST_MODULES: usize = 3;
/// Beyond this many items, allocating is a small part of the work.
const LARGEST_ARENA: usize = 1 << 14;

thread_local! {
    static SPARE: RefCell<Vec<Module>> = const { RefCell::new(Vec::new()) };
}

impl Module {
    /// Drops the module, but for some memory that the next one on this thread can use.
    #[doc(hidden)]
    pub fn recycle(&mut self) {
        let mut spare = Self::without_types();
        spare.types = emptied(&mut self.types);
        spare.globals = emptied(&mut self.globals);
        spare.constants = emptied(&mut self.constants);
        spare.metadata = emptied(&mut self.metadata);
        spare.named_metadata = emptied(&mut self.named_metadata);
        spare.metadata_kinds = emptied(&mut self.metadata_kinds);
        spare.locations = emptied(&mut self.locations);
        spare.pools.text = emptied(&mut self.pools.text);
        spare.pools.values = emptied(&mut self.pools.values);
        spare.pools.nodes = emptied(&mut self.pools.nodes);
        spare.pools.fields = emptied(&mut self.pools.fields);
        // A thread that is ending has no next module.
        let _ = SPARE.try_with(|all| {
            if all.borrow().len() < MOST_MODULES {
                all.borrow_mut().push(spare);
            }
        });
    }
}

/// A module as [`Module::without_types`] makes it.
pub(super) fn module() -> Module {
    let spare = SPARE.try_with(|all| all.borrow_mut().pop());
    spare.ok().flatten().unwrap_or_else(Module::without_types)
}

fn emptied<T>(arena: &mut Vec<T>) -> Vec<T> {
    if arena.capacity() > LARGEST_ARENA {
        return Vec::new();
    }
    arena.clear();
    std::mem::take(arena)
}
