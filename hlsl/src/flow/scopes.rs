//! Gets rid of the jumps to the end of a scope that `if` and `else` can say.

use super::statement::{completes, depth, jump_count};
use super::{Code, Label, Statement};

/// How deep statements are nested to save a flag.
const MOST_NESTING: usize = 24;

impl Code {
    /// Appends a scope whose statements are already tidy, or just those if nothing leaves it.
    pub(super) fn push_scope(
        &mut self,
        label: Label,
        mut body: Vec<Statement>,
        out: &mut Vec<Statement>,
    ) {
        if self.nested.insert(label) {
            nest(&mut body, label, MOST_NESTING);
            strip_last_jumps(&mut body, label);
            body = self.tidy(body);
        }
        match jump_count(&body, label) {
            0 => out.extend(body),
            _ => out.push(Statement::Scope(label, body)),
        }
    }
}

/// Moves what follows `if (c) { ...; jump; }` into its `else`, so that the jump comes last.
pub fn nest(statements: &mut Vec<Statement>, label: Label, levels: usize) {
    let Some(first) = statements
        .iter()
        .position(|statement| statement.jumps_to(label))
    else {
        return;
    };
    let is_last = first + 1 == statements.len();
    if !is_last {
        let Statement::If(branch) = &statements[first] else {
            return;
        };
        if levels == 0
            || completes(&branch.then) && completes(&branch.otherwise)
            || depth(&statements[first + 1..]) >= MOST_NESTING
        {
            return;
        }
        let rest = statements.split_off(first + 1);
        if let Statement::If(branch) = &mut statements[first] {
            if completes(&branch.then) {
                &mut branch.then
            } else {
                &mut branch.otherwise
            }
            .extend(rest);
        }
    }
    if !matches!(statements[first], Statement::Loop(_)) {
        for sequence in statements[first].sequences_mut() {
            nest(sequence, label, levels - usize::from(!is_last));
        }
    }
}

/// Removes the jumps to what comes next anyway. In a last loop or switch they become `break`.
pub fn strip_last_jumps(statements: &mut Vec<Statement>, label: Label) {
    match statements.last_mut() {
        Some(Statement::Jump(target)) if *target == label => _ = statements.pop(),
        Some(last) => match last.break_label() {
            Some(end) => last
                .sequences_mut()
                .into_iter()
                .for_each(|sequence| replace_jumps(sequence, label, &[Statement::Jump(end)])),
            None => last
                .sequences_mut()
                .into_iter()
                .for_each(|sequence| strip_last_jumps(sequence, label)),
        },
        None => {}
    }
}

pub fn replace_jumps(statements: &mut Vec<Statement>, label: Label, replacement: &[Statement]) {
    for sequence in statements.iter_mut().flat_map(Statement::sequences_mut) {
        replace_jumps(sequence, label, replacement);
    }
    if statements
        .pop_if(|last| matches!(last, Statement::Jump(target) if *target == label))
        .is_some()
    {
        statements.extend_from_slice(replacement);
    }
}
