//! What the checks find, and where they must be silent.

use dxil_exec::HazardKind::*;
use dxil_exec::resource::Bindings;
use dxil_exec::{Checks, Hazard, Outcome, Written};

use crate::support::*;

fn outcome(name: &str, checks: Checks, wave_size: u32) -> Outcome {
    let (mut bindings, mut options) = (Bindings::new(), entry(name));
    (options.checks, options.wave_size) = (checks, Some(wave_size));
    for register in 0..3 {
        bind_uav(&mut bindings, register, &[0; 64]);
    }
    run("hazards.library", &options, &mut bindings, &ONE_GROUP)
}

fn only_hazard(name: &str, checks: Checks, wave_size: u32) -> Hazard {
    let hazards = outcome(name, checks, wave_size).hazards;
    let [hazard] = hazards
        .try_into()
        .unwrap_or_else(|all| panic!("{name}: {all:#?}"));
    hazard
}

#[test]
fn a_race_names_both_threads_the_variable_and_the_lines() {
    let race = only_hazard("race", Checks::Hazards, 32);
    let sites = race.sites.iter();
    let sites = sites.map(|site| {
        (
            site.thread[0],
            site.action,
            site.source.as_ref().unwrap().line,
        )
    });
    assert!(
        sites.eq([(63, "writes it", 10), (0, "reads it", 11)]),
        "{race}"
    );
    assert_eq!(
        (race.kind, race.variable.as_deref(), race.count),
        (Race, Some("tile"), 64)
    );
}

#[test]
fn each_fault_is_found_and_only_when_asked() {
    let faults = [
        ("overwrites", Race, "tile[0]"),
        ("wrong_fence", Race, "tile[63]"),
        ("unwritten", Uninitialised, "tile[60]"),
        ("unwritten_sum", Uninitialised, "total"),
        ("unwritten_local", Uninitialised, "cells[0]"),
        (
            "reads_outside",
            OutOfBounds,
            "tile[-1] is outside its 64 elements",
        ),
        (
            "writes_outside",
            OutOfBounds,
            "cells[4] is outside its 4 elements",
        ),
        ("early_return", Barrier, "48 of the group's 64"),
        ("varying", NonUniformIndex, "pair[0] and pair[1]"),
    ];
    for (name, kind, words) in faults {
        let hazard = only_hazard(name, Checks::Hazards, 32);
        assert!(
            hazard.kind == kind && hazard.message.contains(words),
            "{name}: {hazard}"
        );
        assert_eq!(outcome(name, Checks::None, 32).hazards, [], "{name}");
    }
}

#[test]
fn sound_shaders_have_no_hazard() {
    let sound = [
        "reduction",
        "atomic_sum",
        "reads_ahead",
        "bit_field",
        "within_wave",
        "by_wave",
        "marked",
    ];
    for name in sound {
        let outcome = outcome(name, Checks::Everything, 32);
        assert_eq!(
            (outcome.hazards, outcome.undefined),
            (vec![], vec![]),
            "{name}"
        );
    }
}

#[test]
fn some_hazards_need_another_wave_size() {
    assert_eq!(only_hazard("within_wave", Checks::Hazards, 16).kind, Race);
    assert_eq!(
        only_hazard("by_wave", Checks::Hazards, 64).kind,
        NonUniformIndex
    );
}

#[test]
fn what_is_no_fault_of_the_shader_needs_all_the_checks() {
    let cases = [
        ("divides", Undefined, true),
        ("overflows", NotFinite, true),
        ("collides", ResourceRace, false),
        ("tickets", Order, false),
    ];
    for (name, kind, is_contained) in cases {
        let hazard = only_hazard(name, Checks::Everything, 32);
        assert_eq!(
            (hazard.kind, hazard.is_contained),
            (kind, is_contained),
            "{hazard}"
        );
        assert_eq!(outcome(name, Checks::Hazards, 32).hazards, [], "{name}");
    }
    let undefined = outcome("divides", Checks::Everything, 32).undefined;
    assert!(matches!(&undefined[..], [Written::Memory { bytes, .. }] if *bytes == (0..4)));
}
