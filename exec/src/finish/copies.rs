//! Computing a value straight into its phi, where it would only be copied there.

use crate::arithmetic::Operator;
use crate::code::{Action, Code, Register};

/// How far before a copy its value is looked for.
const REACH: usize = 32;

pub(super) fn remove(code: &mut Code) {
    let mut mentions = vec![0u32; code.register_count];
    let mut is_target = vec![false; code.instructions.len()];
    for instruction in &code.instructions {
        for component in code.operands_of(instruction) {
            for register in component.registers() {
                mentions[register.index()] += 1;
            }
        }
        if let Some(target) = instruction.action.target() {
            is_target[target as usize] = true;
        }
    }

    let mut is_kept = vec![true; code.instructions.len()];
    for at in 0..code.instructions.len() {
        let copy = &code.instructions[at];
        let (Action::Compute { function, .. }, &[from], &[to]) =
            (copy.action, code.inputs_of(copy), code.outputs_of(copy))
        else {
            continue;
        };
        let is_narrow = from.high == Register::ZERO && to.high == Register::ZERO;
        if function.operator != Operator::Copy || !is_narrow || mentions[from.low.index()] != 2 {
            continue;
        }
        // The same lanes must run both, and nothing between them may mind the phi's old value.
        for before in (at.saturating_sub(REACH)..at).rev() {
            let earlier = &code.instructions[before];
            if is_target[before + 1] || !matches!(earlier.action, Action::Compute { .. }) {
                break;
            }
            if is_kept[before] && code.outputs_of(earlier) == [from] {
                code.components[earlier.outputs.start as usize] = to;
                is_kept[at] = false;
                break;
            }
            if (code.operands_of(earlier)).any(|operand| operand.registers().contains(&to.low)) {
                break;
            }
        }
    }
    super::retain(code, &is_kept);
}
