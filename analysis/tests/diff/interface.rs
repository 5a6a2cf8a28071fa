//! All that the runtime or the application can see is compared, and the rest is said not to be.

use std::fs;

use dxil_analysis::diff::{Diff, Options, Verdict, diff, fingerprint};
use dxil_container::{Container, FourCc, input::ShaderFile};
use dxil_shader::{Shader, listing};

pub fn read(name: &str) -> Vec<u8> {
    fs::read(format!("../fixtures/{name}")).unwrap()
}

fn pair(name: &str) -> [Vec<u8>; 2] {
    ["a", "b"].map(|side| read(&format!("interface/{name}.{side}.dxil")))
}

pub fn compare(old: &[u8], new: &[u8]) -> Diff {
    let [forwards, backwards] =
        [(old, new), (new, old)].map(|(old, new)| diff(old, new, &Options::default()).unwrap());
    assert_eq!(forwards.verdict, backwards.verdict);
    forwards
}

fn interface_lines(found: &Diff) -> Vec<String> {
    let changes = found
        .changes
        .iter()
        .filter(|it| it.verdict == Verdict::Interface);
    changes.map(ToString::to_string).collect()
}

fn listing_of(name: &str) -> String {
    let mut text = Vec::new();
    listing::write(&Shader::parse(&read(name)).unwrap(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// A listing against itself with some text replaced, all at once.
fn edited(name: &str, replacements: &[(&str, &str)]) -> Diff {
    let old = listing_of(name);
    let mut new = old.clone();
    for (index, (from, _)) in replacements.iter().enumerate() {
        assert!(new.contains(from), "{from}");
        new = new.replace(from, &format!("\u{7}{index}"));
    }
    for (index, (_, to)) in replacements.iter().enumerate() {
        new = new.replace(&format!("\u{7}{index}"), to);
    }
    compare(old.as_bytes(), new.as_bytes())
}

pub fn without(file: &[u8], tag: FourCc) -> Vec<u8> {
    let mut container = Container::parse(file).unwrap();
    assert!(container.remove_part(tag));
    container.to_bytes_signed().unwrap()
}

#[test]
fn what_only_the_code_or_the_reflection_says_is_interface() {
    let cases: [(&str, &[&str]); 10] = [
        (
            "heap_srv_to_uav",
            &[
                "ResourceDescriptorHeap[3]: StructuredBuffer<stride=4> -> RWStructuredBuffer<stride=4>",
            ],
        ),
        (
            "heap_cbuffer",
            &["ResourceDescriptorHeap[3]: CBuffer of 8 bytes -> CBuffer of 24 bytes"],
        ),
        (
            "raygen_payload_size",
            &[
                "payload P: size 4 -> 68",
                "payload P.more: added (float4[4] at offset 4)",
            ],
        ),
        (
            "payload_qual_swap",
            &[
                "payload P.near: offset 0 -> 4",
                "payload P.far: offset 4 -> 0",
            ],
        ),
        (
            "payload_type_switched",
            &[
                "payload Drop.c: read caller, miss -> caller",
                "payload Drop.c: write caller, miss -> miss",
            ],
        ),
        ("lib_import", &["X: import Ext: added (?Ext@@YAMM@Z)"]),
        (
            "node_record_order",
            &["record R.0: type i32 -> f32", "record R.1: type f32 -> i32"],
        ),
        (
            "lib_entry_rootsig",
            &[
                "main: root parameter 0: UAV(u0) -> CBV(b0)",
                "main: root parameter 1: added (UAV(u0))",
            ],
        ),
        ("base_class", &["t.x: offset 0 -> 4", "t.y: offset 4 -> 0"]),
        ("swap_regs_stripped", &["t0: t0 -> t1", "t1: t1 -> t0"]),
    ];
    for (name, lines) in cases {
        let [old, new] = pair(name);
        assert_eq!(interface_lines(&compare(&old, &new)), lines, "{name}");
    }
}

#[test]
fn nameless_resources_that_keep_their_registers_and_uses_are_the_same() {
    let [old, new] =
        ["a", "reordered"].map(|it| read(&format!("interface/swap_regs_stripped.{it}.dxil")));
    assert_eq!(compare(&old, &new).verdict, Verdict::Same);
}

#[test]
fn a_descriptor_at_another_index_is_interface() {
    let found = edited(
        "interface/heap_cbuffer.a.dxil",
        &[("i32 218, i32 3", "i32 218, i32 4")],
    );
    let lines = [
        "ResourceDescriptorHeap[3]: removed (CBuffer of 8 bytes)",
        "ResourceDescriptorHeap[4]: added (CBuffer of 8 bytes)",
    ];
    assert_eq!(interface_lines(&found), lines);
}

#[test]
fn an_entry_point_that_comes_to_use_a_resource_is_interface() {
    let store = "  store float 2.000000e+00";
    let load = "  %o = load %dx.types.Handle, %dx.types.Handle* @\"\\01?o@@3V?$RWStructuredBuffer@M@@A\"\n";
    let found = edited(
        "interface/payload_type_switched.a.dxil",
        &[(store, &format!("{load}{store}"))],
    );
    assert_eq!(interface_lines(&found), ["M2: use of o: added"]);
}

#[test]
fn variables_that_trade_cbuffers_have_moved_and_are_not_renamed() {
    let listing = listing_of("pairs/cbuffer_field_inserted/a.dxil");
    let with = |first: &str, second: &str| {
        let other = format!(
            "; cbuffer Other\n;   struct Other\n;       float {second}; ; Offset: 0\n;   }} Other; ; Offset: 0 Size: 4\n; cbuffer Lighting"
        );
        let row = "; Other    cbuffer      NA          NA     CB1            cb1     1\n; smooth ";
        let record =
            "!9000 = !{i32 1, %Lighting* undef, !\"\", i32 0, i32 1, i32 1, i32 4, null}\n";
        let cbuffer = listing
            .lines()
            .find(|line| line.contains("%Lighting* undef"))
            .unwrap();
        let id = cbuffer.split(' ').next().unwrap();
        let text = listing.replace("float gloss;", &format!("float {first};"));
        let text = text
            .replace("; cbuffer Lighting", &other)
            .replace("; smooth ", row);
        text.replace(&format!("!{{{id}}}"), &format!("!{{{id}, !9000}}")) + record
    };
    let found = compare(
        with("gloss", "fog").as_bytes(),
        with("fog", "gloss").as_bytes(),
    );
    let lines = [
        "Lighting.gloss: offset 32 in Lighting -> 0 in Other",
        "Other.fog: offset 0 in Other -> 32 in Lighting",
    ];
    assert_eq!(interface_lines(&found), lines);
    let renamed = compare(
        with("gloss", "fog").as_bytes(),
        with("sheen", "haze").as_bytes(),
    );
    assert_eq!(renamed.verdict, Verdict::Same);
}

#[test]
fn what_was_not_compared_is_noted() {
    let notes = |[old, new]: [Vec<u8>; 2]| compare(&old, &new).notes;
    let heap = "not compared: the fields of buffers from a heap, which no shader states";
    assert_eq!(notes(pair("heap_layout")), [heap]);
    let stripped = ["a", "b"].map(|side| read(&format!("pairs/reflection_stripped/{side}.dxil")));
    assert_eq!(
        notes(stripped),
        ["not compared: buffers' fields, since the new side is stripped"]
    );
    let bare = ["forms/decal.dxil", "forms/decal-bare.bc"].map(read);
    assert!(
        notes(bare).contains(&"not compared: the runtime's parts, which the new side lacks".into())
    );

    let [rooted, _] = pair("lib_entry_rootsig");
    let found = compare(&rooted, &without(&rooted, FourCc::STAT));
    assert_eq!(found.verdict, Verdict::Same);
    assert!(
        found
            .notes
            .iter()
            .any(|note| note.contains("entry points' root signatures"))
    );
    assert!(notes(["forms/decal.dxil", "forms/decal-debug.dxil"].map(read)).is_empty());
}

#[test]
fn same_gives_a_reason_for_each_part_that_differs() {
    let [old, new] = ["a", "b"].map(|side| read(&format!("pairs/source_reformatted/{side}.dxil")));
    let found = compare(&old, &new);
    assert_eq!(found.verdict, Verdict::Same);
    let [old, new] = [&old, &new].map(|file| Container::parse(file).unwrap());
    let differing: Vec<_> = old
        .parts
        .iter()
        .filter(|it| new.part(it.tag).unwrap().data != it.data)
        .collect();
    assert!(!differing.is_empty());
    for part in differing {
        let change = found
            .changes
            .iter()
            .find(|it| it.subject == format!("part {}", part.tag));
        assert!(change.unwrap().detail.is_some());
    }
}

#[test]
fn a_listing_needs_no_triple_and_may_end_in_a_nul() {
    let whole = listing_of("forms/decal.dxil");
    let lines = whole.split_inclusive('\n');
    let converted: String = lines.filter(|line| !line.starts_with("target ")).collect();
    let terminated = format!("{converted}\0");
    assert_eq!(
        compare(converted.as_bytes(), terminated.as_bytes()).verdict,
        Verdict::Identical
    );
    let changed = terminated.replacen("fmul fast", "fadd fast", 1);
    let found = compare(converted.as_bytes(), changed.as_bytes());
    assert_eq!(
        found.changes[0].to_string(),
        "function main: changed (+1 fadd, -1 fmul)"
    );
}

#[test]
fn hunks_against_a_listing_have_the_names_in_its_comments() {
    let found = edited(
        "pairs/cbuffer_field_inserted/a.dxil",
        &[("CBufRet.f32 %16, 1", "CBufRet.f32 %16, 2")],
    );
    let lines = found.changes[0].hunks[0]
        .lines
        .iter()
        .filter(|line| line.action.is_some());
    assert!(
        lines
            .map(|line| &line.comment)
            .eq(["; Lighting.tint.y", "; Lighting.tint.z"])
    );
}

#[test]
fn a_change_among_moved_fields_is_all_that_shows() {
    let old = listing_of("pairs/cbuffer_field_inserted/a.dxil");
    let new = listing_of("pairs/cbuffer_field_inserted/b.dxil");
    let changed_lines = |new: String| {
        let found = compare(old.as_bytes(), new.as_bytes());
        let lines = found
            .changes
            .iter()
            .flat_map(|it| &it.hunks)
            .flat_map(|it| &it.lines);
        lines
            .filter(|line| line.action.is_some())
            .map(|line| line.comment.clone())
            .collect::<Vec<_>>()
    };
    assert!(changed_lines(new.clone()).is_empty());
    // The load stays at its old row, where the new field now is.
    let stale = changed_lines(new.replace("%5, i32 2)", "%5, i32 1)"));
    assert_eq!(stale.len(), 8);
    assert!(
        stale[0].contains("tint.x") && stale.iter().any(|it| it.contains("fogColour.x")),
        "{stale:?}"
    );
}

#[test]
fn a_move_to_another_shader_model_has_no_hunks() {
    for name in ["every_class", "arrays_and_spaces"] {
        let [old, new] = ["sm60", "sm66"].map(|model| read(&format!("{name}.{model}.dxil")));
        let found = compare(&old, &new);
        let code = found.changes.last().unwrap();
        assert_eq!(
            code.detail.as_deref(),
            Some("only to follow the shader model")
        );
        assert!(code.hunks.is_empty());
    }
}

#[test]
fn fast_implies_the_other_float_flags() {
    let old = listing_of("forms/decal.dxil");
    let spelled_out = old.replace("fmul fast", "fmul fast nnan ninf nsz arcp");
    assert_eq!(
        compare(old.as_bytes(), spelled_out.as_bytes()).verdict,
        Verdict::Same
    );
    let weaker = old.replace("fmul fast", "fmul nnan ninf nsz arcp");
    assert_eq!(
        compare(old.as_bytes(), weaker.as_bytes()).verdict,
        Verdict::Code
    );
}

#[test]
fn figures_have_every_count_that_changed() {
    let figures = |name: &str| {
        let [old, new] = ["a", "b"].map(|side| read(&format!("builds/{name}.{side}.dxil")));
        let figures = compare(&old, &new).figures.into_iter();
        figures
            .map(|it| (it.name, it.old, it.new))
            .collect::<Vec<_>>()
    };
    let pow = figures("pow");
    for figure in [
        ("operations.Log", 0, 1),
        ("operations.Exp", 0, 1),
        ("transcendentals", 0, 2),
    ] {
        assert!(pow.contains(&figure), "{pow:?}");
    }
    let taps = figures("taps");
    assert!(taps.contains(&("weighted_samples", 4, 256)), "{taps:?}");
    assert!(taps.iter().all(|(name, ..)| name.starts_with("weighted_")));
}

#[test]
fn shaders_that_are_the_same_share_a_fingerprint_and_changed_code_does_not() {
    let print = |file: &[u8]| fingerprint(&ShaderFile::recognize(file).unwrap()).unwrap();
    let mut pairs =
        vec![["a", "reordered"].map(|it| read(&format!("interface/swap_regs_stripped.{it}.dxil")))];
    for entry in fs::read_dir("../fixtures/pairs").unwrap() {
        let folder = entry.unwrap().path();
        pairs.push(["a.dxil", "b.dxil"].map(|side| fs::read(folder.join(side)).unwrap()));
    }
    for [old, new] in pairs {
        let verdict = compare(&old, &new).verdict;
        if verdict != Verdict::Interface {
            assert_eq!(print(&old) == print(&new), verdict == Verdict::Same);
        }
    }
}
