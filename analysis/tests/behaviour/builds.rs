//! Shaders as DXC built them: by another version, for another shader model, or after an edit.

use crate::{behaviour, runs::checked};
use dxil_analysis::diff::BehaviourVerdict::{self, Agrees, Differs, Equivalent, Unknown};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[track_caller]
fn expect(old: &str, new: &str, verdict: BehaviourVerdict, words: &str) {
    let found = checked(&fixture(old), &fixture(new));
    assert!(
        found.verdict == verdict && found.to_string().contains(words),
        "{new}: {found}"
    );
}

#[test]
fn rebuilds_are_proved_or_agree_and_edits_differ() {
    for (name, old, new, verdict) in [
        ("skinning-linear", "o3", "by-dxc16", Equivalent),
        ("skinning-linear", "o3", "by-sm66", Equivalent),
        ("post_processing-standard", "o3", "by-dxc16", Equivalent),
        ("tiled_light_culling-o3", "o3", "by-sm66", Equivalent),
        ("loops-o3", "o3", "by-O1", Equivalent),
        ("forward_pbr-basic", "o3", "by-dxc16", Agrees),
        ("p1", "o3", "od", Agrees),
        ("skinning-linear", "o3", "edit", Differs),
        ("post_processing-standard", "o3", "edit", Differs),
        ("forward_pbr-basic", "o3", "edit", Differs),
        ("p1", "o3", "mutant", Differs),
        ("taps", "a", "b", Differs),
    ] {
        let [old, new] = [old, new].map(|variant| format!("builds/{name}.{variant}.dxil"));
        expect(&old, &new, verdict, "");
    }
}

#[test]
fn what_has_moved_is_followed_and_what_cannot_be_compared_is_said() {
    for (pair, verdict, words) in [
        ("register_moved", Equivalent, ""),
        ("cbuffer_field_inserted", Equivalent, ""),
        ("matrix_orientation_changed", Equivalent, ""),
        ("constant_changed", Differs, "SV_Target0"),
        ("output_added", Agrees, "only one side has"),
        ("numthreads_changed", Agrees, "attributes differ"),
        (
            "library_function_body_changed",
            Unknown,
            "only vertex, pixel and compute",
        ),
    ] {
        let [old, new] = ["a", "b"].map(|side| format!("pairs/{pair}/{side}.dxil"));
        expect(&old, &new, verdict, words);
    }
}

#[test]
fn other_stages_are_proved_across_shader_models() {
    expect(
        "every_class.sm60.dxil",
        "every_class.sm66.dxil",
        Equivalent,
        "",
    );
}

#[test]
fn an_answer_and_its_witness_repeat() {
    let [old, new] =
        ["o3", "edit"].map(|variant| fixture(&format!("builds/skinning-linear.{variant}.dxil")));
    assert_eq!(behaviour(&old, &new), behaviour(&old, &new));
}
