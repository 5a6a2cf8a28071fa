//! Mutations that keep a shader's framing whole, so that they reach the code behind the readers.

use dxil_bitcode::bitstream::{Bitstream, Entry};
use dxil_container::{FourCc, input::Input};
use fastrand::Rng;

/// Numbers at which ids, counts and sizes tend to go wrong.
const EDGES: [u64; 10] = [
    0,
    1,
    32,
    255,
    1 << 16,
    1 << 31,
    u32::MAX as u64,
    (u32::MAX as u64) << 1,
    1 << 63,
    u64::MAX,
];

/// Makes libFuzzer use [`mutate`].
#[macro_export]
macro_rules! mutate_records {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
            $crate::mutate(data, size, room, seed)
        });
    };
}

/// Replaces the first `size` bytes by a near copy, or now and then leaves them to libFuzzer.
pub fn mutate(data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let copy = (!seed.is_multiple_of(8)).then(|| near_copy(&data[..size], seed.into()));
    match copy.flatten().filter(|copy| copy.len() <= room) {
        Some(copy) => {
            data[..copy.len()].copy_from_slice(&copy);
            copy.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, room),
    }
}

/// The file with a few records of one module changed, or a word of one other part.
pub fn near_copy(file: &[u8], seed: u64) -> Option<Vec<u8>> {
    let rng = &mut Rng::with_seed(seed);
    let input = Input::parse(file).ok()?;
    if let Some((_, bitcode)) = input.bitcode() {
        return input.with_bitcode(&changed_bitcode(bitcode, rng)?);
    }
    let mut container = input.container()?.clone();
    let program = container.part(FourCc::DXIL).filter(|_| rng.bool());
    let part = *program.or_else(|| rng.choice(&container.parts))?;
    let payload = match part.program() {
        Ok(program) => {
            let bitcode = changed_bitcode(program.bitcode, rng)?;
            program.with_bitcode(&bitcode).to_bytes().ok()?
        }
        Err(_) => changed_word(part.data, rng)?,
    };
    container.set_part(part.tag, &payload);
    container.to_bytes().ok()
}

fn changed_word(payload: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut payload = payload.to_vec();
    let word = rng.choice(payload.as_chunks_mut().0)?;
    *word = (changed_number(u32::from_le_bytes(*word).into(), rng) as u32).to_le_bytes();
    Some(payload)
}

fn changed_bitcode(bitcode: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut stream = Bitstream::read(bitcode).ok()?;
    for _ in 0..rng.usize(1..=2) {
        change_record(&mut stream.entries, rng)?;
    }
    stream.write().ok()
}

fn change_record(entries: &mut Vec<Entry>, rng: &mut Rng) -> Option<()> {
    let is_record = |&index: &usize| matches!(entries[index], Entry::Record { .. });
    let records: Vec<_> = (0..entries.len()).filter(is_record).collect();
    let place = rng.choice(0..records.len())?;
    let at = records[place];
    let neighbour = records[(place + rng.usize(..16)).saturating_sub(8) % records.len()];
    let Entry::Record { code, operands, .. } = &mut entries[at] else {
        return None;
    };
    match rng.u8(..16) {
        0 => *code = rng.u32(..48),
        1 => drop(operands.pop()),
        2 => operands.insert(rng.usize(..=operands.len()), rng.u64(..8)),
        3 => drop(entries.remove(at)),
        4 => entries.insert(at, entries[neighbour].clone()),
        5 => entries[at] = entries[neighbour].clone(),
        6 => entries.swap(at, neighbour),
        _ => {
            if let Some(operand) = rng.choice(operands) {
                *operand = changed_number(*operand, rng);
            }
        }
    }
    Some(())
}

fn changed_number(number: u64, rng: &mut Rng) -> u64 {
    match rng.u8(..6) {
        0 => EDGES[rng.usize(..EDGES.len())],
        1 => number ^ 1 << rng.u8(..32),
        2 => rng.u64(..=number),
        3 => rng.u64(..64),
        _ => number.wrapping_add_signed(rng.i64(-4..=4)),
    }
}
