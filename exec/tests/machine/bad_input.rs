//! Shaders from strangers, and wrong requests.

use dxil_bitcode::ir::Value;
use dxil_bitcode::{Layout, Module};
use dxil_exec::resource::{Bindings, Launch};
use dxil_exec::{Checks, Options};
use dxil_shader::Shader;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::listing::{Willing, assemble, run_once};
use crate::support::*;

fn refusal(declarations: &str, main: &str) -> String {
    let shader = assemble("cs", declarations, main);
    let error = run_once(&shader, &Options::default(), &mut Willing::default()).unwrap_err();
    error.to_string()
}

#[test]
fn each_limit_is_refused_by_name() {
    let recursive = "define void @again() {\n call void @again()\n ret void\n}";
    let doubling: String = (0..40)
        .map(|n| format!("%t{n} = type {{ %t{0}, %t{0} }}\n", n + 1))
        .collect();
    let heads = (0..300).map(|n| format!("br label %head{n}\nhead{n}:\n"));
    let latches = (0..300).rev();
    let latches =
        latches.map(|n| format!("br i1 undef, label %head{n}, label %after{n}\nafter{n}:\n"));
    let cases = [
        (recursive, "call void @again()", "CALL_DEPTH"),
        ("", &heads.chain(latches).collect::<String>(), "LOOP_DEPTH"),
        (
            &(doubling + "%t40 = type { i32 }"),
            "%a = select i1 true, %t0 undef, %t0 undef",
            "LOWERED_SIZE",
        ),
        (
            "",
            "%a = alloca [4294967296 x [4294967296 x i32]]",
            "VARIABLES_SIZE",
        ),
        ("", "%a = alloca [4194304 x i32]", "MACHINE_SIZE"),
    ];
    for (declarations, main, limit) in cases {
        let message = refusal(declarations, main);
        assert!(message.contains(limit), "{limit}: {message}");
    }
}

#[test]
fn a_vast_dispatch_is_stopped_before_it_starts() {
    let (launch, options) = (Launch::Groups([65_535; 3]), entry("in_place"));
    let outcome = try_run(
        "kernels.library",
        &options,
        &mut Bindings::new(),
        &launch,
        &mut (),
    );
    assert_eq!(outcome.unwrap().exceeded.unwrap().name, "RUN_MEGASTEPS");
}

#[test]
fn a_wrong_request_says_what_would_be_right() {
    let mut odd_wave = entry("race");
    odd_wave.wave_size = Some(24);
    let cases = [
        (Options::default(), ONE_GROUP, "one must be named"),
        (entry("missing"), ONE_GROUP, "no shader \"missing\", but "),
        (odd_wave, ONE_GROUP, "64 or 128 lanes, not 24"),
        (entry("race"), Launch::Invocations(vec![]), "run on groups"),
        (
            entry("race"),
            Launch::Groups([1, 65_536, 1]),
            "at most 65535",
        ),
    ];
    for (options, launch, words) in cases {
        let error = try_run(
            "hazards.library",
            &options,
            &mut Bindings::new(),
            &launch,
            &mut (),
        );
        let error = error.unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}

/// The module with one operand replaced by another of the same function and type, which no
/// validator has seen.
fn rewired(mut module: Module, picks: [Index; 4]) -> Option<Vec<u8>> {
    let functions: Vec<_> = module.bodies().map(|(id, _)| id).collect();
    let function = *picks[0].get(&functions);
    let body = module[function].body()?;
    let (target, mut operands) = {
        let target = picks[1].index(body.instructions.len());
        (target, module[body.instructions[target].operands].to_vec())
    };
    let position = picks[2].index(operands.len().max(1));
    let ty = module.type_of(*operands.get(position)?, body);
    let all = body
        .instructions
        .iter()
        .flat_map(|other| &module[other.operands]);
    let alike: Vec<Value> = all
        .copied()
        .filter(|&other| module.type_of(other, body) == ty)
        .collect();
    operands[position] = *picks[3].get(&alike);
    let operands = module.add_list(operands);
    module[function].body_mut()?.instructions[target].operands = operands;
    module.write(&Layout::default()).ok()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_rewired_shader_ends_within_its_steps(
        file in prop::sample::select(&["../loops.unoptimised", "../atomics.sm66", "../long_vectors.sm69", "stages.cutout", "orbits.case"]),
        picks: [Index; 4],
        is_checked: bool,
    ) {
        let bytes = fixture(file);
        let module = Shader::parse(&bytes).unwrap().program().unwrap().module().clone();
        let mut options = Options::default();
        options.max_steps = Some(20_000);
        options.checks = if is_checked { Checks::Everything } else { Checks::None };
        if let Some(bitcode) = rewired(module, picks)
            && let Ok(outcome) = run_once(&bitcode, &options, &mut Willing::default())
        {
            prop_assert_eq!(outcome.exceeded.is_some(), outcome.steps > 20_000);
        }
    }
}
