//! What is done to lowered code before it is run. None of it changes a result.

mod copies;
mod dead_code;
mod jumps;
mod kernels;
mod registers;

use crate::code::{Address, Code};

pub(crate) fn finish(code: &mut Code, may_use_kernels: bool) {
    dead_code::remove(code);
    jumps::shorten(code);
    copies::remove(code);
    // These two need the registers that are still one to a value.
    let care = kernels::Care::new(code);
    let lives = registers::Lives::new(code);
    lives.mark_instructions(code);
    lives.share_registers(code);
    if may_use_kernels {
        care.choose_kernels(code);
    }
}

/// Drops instructions. A jump to one that is dropped goes to the next that is kept.
fn retain(code: &mut Code, is_kept: &[bool]) {
    let mut next: Address = 0;
    let new_addresses: Vec<Address> = (is_kept.iter())
        .map(|&is_kept| {
            next += Address::from(is_kept);
            next - Address::from(is_kept)
        })
        .collect();
    let mut is_kept = is_kept.iter();
    code.instructions.retain_mut(|instruction| {
        if let Some(target) = instruction.action.target_mut() {
            *target = new_addresses[*target as usize];
        }
        is_kept.next() == Some(&true)
    });
}

/// Marks each node to which the edges lead from one that is marked.
fn spread(is_marked: &mut [bool], mut edges: Vec<(usize, usize)>) {
    edges.sort_unstable();
    let mut pending: Vec<usize> = (0..is_marked.len()).filter(|&at| is_marked[at]).collect();
    while let Some(from) = pending.pop() {
        let first = edges.partition_point(|edge| edge.0 < from);
        for &(_, to) in edges[first..].iter().take_while(|edge| edge.0 == from) {
            if !std::mem::replace(&mut is_marked[to], true) {
                pending.push(to);
            }
        }
    }
}
