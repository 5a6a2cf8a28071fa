//! Waves, quads and reconvergence.

use crate::support::{entry, results};

/// The rows of eight results that an entry writes.
fn rows<const N: usize>(name: &str, wave_size: u32) -> [[u32; 8]; N] {
    let mut options = entry(name);
    options.wave_size = Some(wave_size);
    let words = results("waves.library", &options, N * 8);
    words.as_chunks().0.try_into().unwrap()
}

#[test]
fn a_group_is_cut_into_waves() {
    let of_four = [
        [10, 10, 10, 10, 26, 26, 26, 26],
        [0, 1, 3, 6, 0, 5, 11, 18],
        [40, 41, 42, 43, 40, 41, 42, 43],
    ];
    assert_eq!(rows("sums", 4), of_four);
    assert_eq!(rows("sums", 128), [[36; 8], [0, 1, 3, 6, 10, 15, 21, 28]]);
}

#[test]
fn lanes_meet_again_after_a_branch() {
    let (thirds, low) = (0b0100_1001, 1000 + 0b1_0110);
    let inside = [thirds, low, low, thirds, low, 0, thirds, 0];
    assert_eq!(rows("branches", 8), [inside, [0xff; 8]]);
}

#[test]
fn lanes_that_break_in_one_round_run_alone_and_all_meet_after_the_loop() {
    let pairs = [0x03, 0x03, 0x0c, 0x0c, 0x30, 0x30, 0xc0, 0xc0];
    assert_eq!(rows("breaks", 8), [pairs, [0xff; 8]]);
}

#[test]
fn lanes_that_continue_wait_for_the_next_round() {
    let halves = [0x55, 0xaa, 0x55, 0xaa, 0x55, 0xaa, 0x55, 0xaa];
    assert_eq!(rows("continues", 8), [halves]);
}

#[test]
fn cases_with_one_body_run_together_and_lanes_that_return_stay_away() {
    let (shared, other, staying) = (0x99, 1000 + 0x44, 0xdd);
    let inside = [shared, 0, other, shared, shared, 0, other, shared];
    let after = [staying, 0, staying, staying, staying, 0, staying, staying];
    assert_eq!(rows("cases", 8), [inside, after]);
}

#[test]
fn prefixes_stay_within_their_partition() {
    let expected = [
        [0x49, 0x92, 0x24, 0x49, 0x92, 0x24, 0x49, 0x92],
        [0, 0, 0, 0, 1, 2, 3, 5],
        [0, 0, 0, 0, 0, 0, 1, 1],
    ];
    assert_eq!(rows("partitions", 8), expected);
}

#[test]
fn quads_are_squares_of_threads() {
    // The heights are 1 4 9 16 above 2 8 18 32.
    let expected = [
        [5, 4, 7, 6, 1, 0, 3, 2],
        [301, 304, 709, 716, 601, 604, 1409, 1416],
        [301, 301, 709, 709, 301, 301, 709, 709],
        [0, 0, 11, 11, 0, 0, 11, 11],
    ];
    assert_eq!(rows("squares", 8), expected);
}

#[test]
fn a_wave_can_spin_until_another_has_got_further() {
    let first: Vec<u32> = (0..64)
        .map(|n| n * 2 + if n < 32 { 7 } else { 0 })
        .collect();
    let mirrored: Vec<u32> = first.iter().rev().copied().collect();
    let results = results("waves.library", &entry("spins"), 128);
    assert_eq!(results, [first, mirrored].concat());
}
