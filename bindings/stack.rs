//! The stack that each call runs on, so that the caller's may be of any size, or a fiber's.

use std::cell::Cell;

use corosensei::stack::DefaultStack;

/// Several times what the limits on nesting need. Pages that are not touched cost nothing.
const STACK_SIZE: usize = 8 << 20;

thread_local! {
    /// Mapping a stack takes as long as reflecting a small shader, so each thread keeps one.
    static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

/// Does some work on a stack of its own. It panics if the system has none to give.
pub fn on_own_stack<T>(work: impl FnOnce() -> T) -> T {
    let spare = SPARE.try_with(Cell::take).ok().flatten();
    let mut stack = spare.unwrap_or_else(|| DefaultStack::new(STACK_SIZE).expect("no memory"));
    let done = corosensei::on_stack(&mut stack, work);
    // A thread that is ending has nowhere to keep it.
    let _ = SPARE.try_with(|spare| spare.set(Some(stack)));
    done
}
