//! Compute shaders, and what a caller can ask of a run.

use dxil_container::{ResourceClass, ResourceKind};
use dxil_exec::resource::{Bindings, Launch, Slot, View};
use dxil_exec::{Executable, Host, Options, Precision, Step, Wanted};
use dxil_shader::Shader;

use crate::support::*;

const KERNELS: &str = "kernels.library";

/// What an entry leaves of a `RWByteAddressBuffer`, and in four results.
fn on_bytes(name: &str, given: &[u32]) -> [Vec<u32>; 2] {
    let mut bindings = Bindings::new();
    let raw = ResourceKind::RAW_BUFFER;
    let bytes = bind(&mut bindings, (ResourceClass::UAV, 2), raw, given);
    let results = bind_uav(&mut bindings, 0, &[0; 4]);
    let _ = run(KERNELS, &entry(name), &mut bindings, &ONE_GROUP);
    [bytes, results].map(|memory| words(&bindings, memory))
}

#[test]
fn each_thread_knows_its_place() {
    let mut bindings = Bindings::new();
    let results = bind_uav(&mut bindings, 0, &[0; 48]);
    let launch = Launch::Groups([2, 2, 1]);
    let _ = run(KERNELS, &entry("identities"), &mut bindings, &launch);
    for (position, result) in (0..).zip(words(&bindings, results)) {
        let (x, y, z) = (position % 4, position / 4 % 6, position / 24);
        let (group, n) = (y / 3 * 2 + x / 2, z * 6 + y % 3 * 2 + x % 2);
        assert_eq!(result, group * 100 + n, "thread {x},{y},{z}");
    }
}

#[test]
fn calls_take_arrays_and_return_from_loops() {
    let results = results(KERNELS, &entry("calls"), 8);
    assert_eq!(results, [11, 21, 31, 61, 2, 3, 4, 5]);
}

#[test]
fn phis_take_their_values_all_at_once() {
    assert_eq!(results(KERNELS, &entry("rotates"), 4), [123, 231, 312, 123]);
}

#[test]
fn long_vectors() {
    let given = [bits_of(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]), vec![4, 0]].concat();
    let expected = [bits_of(&[2.0, 4.0, 6.0, 8.0, 2.0, 12.0, 67.0]), vec![10]].concat();
    assert_eq!(on_bytes("long_vectors", &given)[0], expected);
}

#[test]
fn types_of_8_16_and_64_bits() {
    // 0x1_8000_ff02, and the pair 300 and -300.
    let [bytes, _] = on_bytes("widths", &[0x8000_ff02, 1, 0xfed4_012c, 0, 0, 0, 0, 0]);
    let square = 0x1_8000_ff02u64.wrapping_pow(2) >> 4;
    // -90000 wraps to 0xa070, and 100 as a half is 0x5640.
    let narrow = [
        square as u32,
        (square >> 32) as u32,
        0x5640_a070,
        0xfb05_807f,
    ];
    assert_eq!(
        bytes,
        [narrow, [2, -1, 0, -128].map(|n: i32| n as u32)].concat()
    );
}

#[test]
fn outside_a_buffer_each_component_reads_zero_and_is_not_written() {
    let [bytes, results] = on_bytes("outside", &[1, 2]);
    assert_eq!((bytes, results), (vec![1, 7], vec![102, 100, 100, 100]));
}

#[test]
fn denormals_are_flushed_by_arithmetic_alone_and_minimum_precision_is_16_bits() {
    let denormal = f32::from_bits(3);
    for (file, product) in [("precisions.flush", 0), ("precisions.preserve", 12)] {
        let mut bindings = Bindings::new();
        let factors = [(1f32 / 3.0).to_bits(), -2i32 as u32];
        bind(
            &mut bindings,
            (ResourceClass::CBUFFER, 0),
            ResourceKind::CBUFFER,
            &factors,
        );
        let numbers = bind_uav(&mut bindings, 0, &bits_of(&[denormal, 0.0, 4.0]));
        let small = bind_uav(&mut bindings, 1, &bits_of(&[0.0, 2.0]));
        let _ = run(file, &Options::default(), &mut bindings, &ONE_GROUP);
        assert_eq!(words(&bindings, numbers), [3, 3, product], "{file}");
        assert_eq!(floats(&bindings, small), [-2.0, 1365.0 / 2048.0], "{file}");
    }
}

#[test]
fn a_counter_hands_out_places_in_the_order_of_the_threads() {
    let mut bindings = Bindings::new();
    let queue = bindings.add("queue", bytes_of(&[0; 5]));
    let counter = bindings.add("counter", bytes_of(&[1]));
    let mut view = View::buffer(ResourceClass::UAV, ResourceKind::STRUCTURED_BUFFER, queue);
    view.counter = Some(counter);
    bindings.bind(Slot::register(ResourceClass::UAV, 3, 0), view);
    let _ = run(
        KERNELS,
        &entry("appends"),
        &mut bindings,
        &Launch::Groups([2, 1, 1]),
    );
    assert_eq!(words(&bindings, queue), [0, 1, 3, 5, 7]);
    assert_eq!(words(&bindings, counter), [5]);
}

/// Binds buffers that hold the number of their slot.
struct Supplier;

impl Host for Supplier {
    fn supply(&mut self, wanted: &Wanted, bindings: &mut Bindings<'_>) {
        let (Slot::Register {
            register: number, ..
        }
        | Slot::ResourceHeap(number)) = wanted.slot
        else {
            panic!("{wanted:?}");
        };
        let memory = bindings.add("made up", bytes_of(&[number]));
        bindings.bind(
            wanted.slot,
            View::buffer(wanted.ty.class, wanted.ty.kind, memory),
        );
    }
}

#[test]
fn arrays_and_heaps_are_filled_on_demand_or_named_in_an_error() {
    let (mut bindings, options) = (Bindings::new(), entry("bindless"));
    let results = bind_uav(&mut bindings, 0, &[0; 4]);
    let error = try_run(KERNELS, &options, &mut bindings, &ONE_GROUP, &mut ()).unwrap_err();
    assert_eq!(
        error.message(),
        "tables[0] (t2,space1): no StructuredBuffer is bound"
    );
    let _ = try_run(KERNELS, &options, &mut bindings, &ONE_GROUP, &mut Supplier).unwrap();
    assert_eq!(words(&bindings, results), [240, 340, 241, 341]);
}

#[derive(Default)]
struct Log {
    progress: Vec<(u64, u64)>,
    steps: Vec<Step>,
}

impl Host for Log {
    fn progress(&mut self, done: u64, total: u64) {
        self.progress.push((done, total));
    }

    fn trace(&mut self, step: &Step) {
        self.steps.push(step.clone());
    }
}

#[test]
fn more_jobs_change_nothing_even_where_groups_depend_on_each_other() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .build()
        .unwrap();
    let in_place: Vec<u32> = (0..3840).map(|n| n + 3).collect();
    let chained: Vec<u32> = (0..3840).map(|n| n / 256 + 1).collect();
    for (name, groups, expected) in [("in_place", 60, in_place), ("chained", 14, chained)] {
        let [alone, together] = [1, 3].map(|jobs| {
            let (mut bindings, mut options, mut log) =
                (Bindings::new(), entry(name), Log::default());
            options.jobs = jobs;
            let results = bind_uav(&mut bindings, 0, &[1; 3840]);
            let launch = Launch::Groups([groups, 1, 1]);
            let outcome =
                pool.install(|| try_run(KERNELS, &options, &mut bindings, &launch, &mut log));
            assert_eq!(
                words(&bindings, results),
                expected,
                "{name} with {jobs} jobs"
            );
            assert_eq!(log.progress.last(), Some(&(groups.into(), groups.into())));
            (outcome.unwrap(), log.progress)
        });
        assert_eq!(alone, together);
    }
}

#[test]
fn a_trace_follows_one_thread_with_its_source_lines() {
    let (mut bindings, mut options, mut log) = (Bindings::new(), entry("race"), Log::default());
    bind_uav(&mut bindings, 0, &[0; 64]);
    let launch = Launch::Groups([2, 1, 1]);
    options.trace = Some([64 + 5, 0, 0]);
    let _ = try_run(
        "hazards.library",
        &options,
        &mut bindings,
        &launch,
        &mut log,
    )
    .unwrap();
    let with_values = log.steps.iter().filter(|step| !step.value.is_empty());
    assert!(
        with_values.map(|step| &step.value).eq(["5", "58", "58"]),
        "{:#?}",
        log.steps
    );
    let load = log
        .steps
        .iter()
        .find(|step| step.instruction.contains("load i32"))
        .unwrap();
    let source = load.source.as_ref().unwrap();
    assert_eq!((source.file.as_str(), source.line), ("hazards.hlsl", 11));

    options.trace = Some([128, 0, 0]);
    let error = try_run(
        "hazards.library",
        &options,
        &mut bindings,
        &launch,
        &mut log,
    )
    .unwrap_err();
    assert!(error.message().contains("no thread 128,0,0"), "{error}");
}

#[test]
fn coverage_lists_the_blocks_that_some_thread_ran() {
    let (bytes, mut options) = (fixture(KERNELS), entry("endless"));
    options.coverage = true;
    options.max_steps = Some(10_000);
    let shader = Shader::parse(&bytes).unwrap();
    let executable = Executable::new(&shader, &options).unwrap();
    let [skipping, looping] = [1, 0].map(|first| {
        let mut bindings = Bindings::new();
        bind_uav(&mut bindings, 0, &[first; 5]);
        executable.run(&mut bindings, &ONE_GROUP).unwrap()
    });
    let only_in_loop = |block| !skipping.reached.contains(block) && looping.reached.contains(block);
    assert!(executable.blocks().iter().any(only_in_loop));
    assert_eq!(skipping.reached.first(), executable.blocks().first());
    assert_eq!(skipping.exceeded, None);
    assert_eq!(
        looping.exceeded.map(|limit| (limit.name, limit.max)),
        Some(("max_steps", 10_000))
    );
}

#[test]
fn higher_precision_shows_what_rounding_lost() {
    let rest = |precision| {
        let (mut bindings, mut options) = (Bindings::new(), entry("cancels"));
        options.precision = precision;
        let numbers = bind_uav(&mut bindings, 1, &bits_of(&[1e8, 1.0, -1.0]));
        let _ = run(KERNELS, &options, &mut bindings, &ONE_GROUP);
        floats(&bindings, numbers)[2]
    };
    assert_eq!(
        [Precision::Declared, Precision::Double].map(rest),
        [0.0, 1.0]
    );
    // Floats near the sum are 8 apart.
    let jittered = [1, 2, 3].map(|seed| rest(Precision::Jittered(seed)));
    assert!(
        jittered.iter().all(|rest| (rest - 1.0).abs() <= 16.0),
        "{jittered:?}"
    );
    assert!(jittered[0] != jittered[1] && jittered[0] == rest(Precision::Jittered(1)));
}
