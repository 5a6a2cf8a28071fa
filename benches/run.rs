//! Shaders that are run on one thread: a kernel beside the same in scalar Rust, and common kinds of
//! kernel, with and without the checks.

use divan::{Bencher, black_box, counter::ItemsCount};
use dxil_container::{ResourceClass, ResourceKind};
use dxil_exec::resource::{Bindings, Encoding, Extent, Format, Launch, Sampler, View};
use dxil_exec::{Checks, Executable, Host, Options, Wanted};
use dxil_shader::Shader;

const ORBITS: &[u8] = include_bytes!("../fixtures/execution/orbits.case.dxil");
const WORKLOADS: &[u8] = include_bytes!("../fixtures/execution/workloads.library.dxil");
const ENTRIES: [&str; 5] = ["stream", "reduce", "scan", "sample", "shade"];

/// The side of a texture, and the root of the number of threads.
const SIDE: u32 = 512;

fn main() {
    divan::main();
}

/// Gives each resource four floats for each thread.
struct Filler;

impl Host for Filler {
    fn supply(&mut self, wanted: &Wanted, bindings: &mut Bindings<'_>) {
        let (class, kind) = (wanted.ty.class, wanted.ty.kind);
        if class == ResourceClass::SAMPLER {
            return bindings.bind(wanted.slot, Sampler::default());
        }
        let floats = (0..SIDE * SIDE * 4).flat_map(|n| (n as f32 / 1e6).to_le_bytes());
        let memory = bindings.add("floats", floats.collect::<Vec<u8>>());
        let mut view = View::buffer(class, kind, memory);
        if kind == ResourceKind::TEXTURE_2D {
            view.format = Format::new(Encoding::Float, 32, 4);
            view.extent = Extent::new(SIDE, SIDE, 1);
        }
        bindings.bind(wanted.slot, view);
    }
}

fn dispatch(bencher: Bencher, bytes: &[u8], options: &Options, groups: u32) {
    let shader = Shader::parse(bytes).unwrap();
    let executable = Executable::new(&shader, options).unwrap();
    let (mut bindings, launch) = (Bindings::new(), Launch::Groups([groups, 1, 1]));
    let mut run = || {
        let outcome = executable.run_with(&mut bindings, &launch, &mut Filler);
        assert_eq!(outcome.unwrap().exceeded, None);
    };
    // The first run fills the resources.
    run();
    let threads = ItemsCount::new(groups * executable.threads()[0]);
    bencher.counter(threads).bench_local(run);
}

#[divan::bench(sample_count = 5)]
fn orbits(bencher: Bencher) {
    dispatch(bencher, ORBITS, &Options::default(), 64);
}

#[divan::bench(sample_count = 5)]
fn orbits_in_scalar_rust() -> u32 {
    let escape_time = |point: u32| {
        let (cx, cy) = (
            (point % 512) as f32 / 256.0 - 1.5,
            (point / 512) as f32 / 256.0 - 1.0,
        );
        let (mut x, mut y, mut n) = (0f32, 0f32, 0);
        while n < 1000 && x * x + y * y <= 4.0 {
            (x, y, n) = (x * x - y * y + cx, 2.0 * x * y + cy, n + 1);
        }
        n
    };
    (0..black_box(512 * 512)).map(escape_time).sum()
}

fn workload(bencher: Bencher, entry: &str, checks: Checks) {
    let mut options = Options::default();
    (options.entry, options.checks) = (Some(entry.into()), checks);
    dispatch(bencher, WORKLOADS, &options, SIDE * SIDE / 256);
}

#[divan::bench(args = ENTRIES, sample_count = 5)]
fn plain(bencher: Bencher, entry: &str) {
    workload(bencher, entry, Checks::None);
}

#[divan::bench(args = ENTRIES, sample_count = 5)]
fn sanitized(bencher: Bencher, entry: &str) {
    workload(bencher, entry, Checks::Hazards);
}

#[divan::bench]
fn lowering(bencher: Bencher) {
    let shader = Shader::parse(include_bytes!("../fixtures/forward_pbr.basic.dxil")).unwrap();
    bencher.bench_local(|| Executable::new(&shader, &Options::default()).unwrap());
}
