//! Dropping the jumps that only lead to another jump, or to the next instruction.

use crate::code::{Action, Code};

pub(super) fn shorten(code: &mut Code) {
    let instructions = &mut code.instructions;
    // Jumps go forward, so from the end each target has been shortened already.
    let mut is_target = vec![false; instructions.len()];
    for at in (0..instructions.len()).rev() {
        let is_repeat = matches!(instructions[at].action, Action::Repeat { .. });
        let Some(mut target) = instructions[at].action.target() else {
            continue;
        };
        if let (false, Action::Jump { target: onward }) =
            (is_repeat, instructions[target as usize].action)
        {
            target = onward;
        }
        is_target[target as usize] = true;
        if let Some(old) = instructions[at].action.target_mut() {
            *old = target;
        }
    }

    let mut is_kept = vec![true; instructions.len()];
    let mut next_kept = instructions.len();
    for at in (0..instructions.len()).rev() {
        if let Action::Jump { target } = instructions[at].action {
            let before = at.checked_sub(1).map(|before| instructions[before].action);
            let is_dead = !is_target[at] && matches!(before, Some(Action::Jump { .. }));
            // A dead jump is no target, so dropping it cannot redirect another.
            is_kept[at] = !is_dead && !(at + 1..=next_kept).contains(&(target as usize));
        }
        if is_kept[at] {
            next_kept = at;
        }
    }
    super::retain(code, &is_kept);
}
