//! Finding shaders in a pack and in source text, beside a bare search for the magic number.

mod support;

use divan::{Bencher, black_box, counter::BytesCount};
use dxil_container::{
    Container,
    input::{ShaderFile, scan},
};
use support::SHADERS;

fn main() {
    divan::main();
}

/// About 64 MiB of noise, as compressed assets are, with the shaders spread through it.
fn pack() -> Vec<u8> {
    let mut state = 1u64;
    let mut next_word = || {
        state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        ((state >> 32) as u32).to_le_bytes()
    };
    let mut pack = Vec::new();
    for shader in SHADERS.iter() {
        pack.extend((0..(16 << 20) / SHADERS.len()).flat_map(|_| next_word()));
        pack.push(0);
        pack.extend(shader);
    }
    pack
}

fn over<R>(bencher: Bencher, bytes: Vec<u8>, work: impl Fn(&[u8]) -> R) {
    let bencher = bencher.counter(BytesCount::of_slice(&bytes));
    bencher.bench_local(|| work(black_box(&bytes)));
}

#[divan::bench]
fn pack_memchr(bencher: Bencher) {
    over(bencher, pack(), |pack| {
        memchr::memmem::find_iter(pack, &Container::MAGIC).count()
    });
}

#[divan::bench]
fn pack_scan(bencher: Bencher) {
    over(bencher, pack(), scan::containers);
}

#[divan::bench]
fn source_text(bencher: Bencher) {
    let array = |shader: &Vec<u8>| format!("static SHADER: &[u8] = &{shader:?};\n");
    let text: String = SHADERS.iter().map(array).collect();
    over(bencher, text.into_bytes(), |text| {
        ShaderFile::all_in(text).unwrap().len()
    });
}
