//! dxil-validate as a team's gate: baselines, overrides, lists of pipelines, JUnit and SARIF.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch, command, feed, read, run, snapshot};

const STORED: [&str; 7] = [
    "--policy",
    "policies/every_key.toml",
    "--pipelines",
    "policies/pipelines.toml",
    "forms/cut-call.cso",
    "forms/decal-vd.dxil",
    "wave_operations.sm67.dxil",
];

fn validate_in(folder: &str, arguments: &[&str]) -> Outcome {
    feed(
        command("dxil-validate").current_dir(folder).args(arguments),
        b"",
    )
}

fn sarif(outcome: &Outcome) -> Value {
    serde_json::from_slice::<Value>(&outcome.stdout).unwrap()["runs"][0].take()
}

/// A build folder with one damaged shader, and its baseline beside it.
fn with_known_damage() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("build/old.cso", read("forms/cut-call.cso"));
    scratch.write("build/good.cso", read("forms/decal.dxil"));
    validate_in(
        &scratch.path(""),
        &["--write-baseline", "known.txt", "build"],
    )
    .exits(0);
    scratch
}

#[test]
fn known_findings_pass_from_any_folder_and_new_ones_fail() {
    let scratch = with_known_damage();
    let known = scratch.path("known.txt");
    assert!(
        fs::read_to_string(&known)
            .unwrap()
            .ends_with("version 1\nbuild/old.cso\tBITCODE.VALID\tDXIL\t1\n")
    );
    for (folder, paths) in [
        ("", &["./build", "build/old.cso"][..]),
        ("build", &["."]),
        ("build", &[&scratch.path("build")]),
    ] {
        validate_in(
            &scratch.path(folder),
            &[&["--baseline", &known], paths].concat(),
        )
        .exits(0)
        .says(&[
            "1 valid, 1 with only known errors, 0 invalid (0 errors, 0 warnings, 1 known finding)",
            "old.cso: note: the file has known damage",
        ]);
    }

    scratch.write("build/new.cso", read("forms/cut-call.cso"));
    let rows = validate_in(
        &scratch.path(""),
        &["--json", "--baseline", &known, "build"],
    )
    .exits(1)
    .json();
    let verdict = |row: &Value| {
        json!([
            row["valid"],
            row["passes"],
            row["known"].as_array().unwrap().len()
        ])
    };
    assert_eq!(
        rows.iter().map(verdict).collect::<Value>(),
        json!([[true, true, 0], [false, false, 0], [false, true, 1]])
    );
}

#[test]
fn an_entry_is_no_longer_needed_once_its_file_is_mended_or_gone() {
    let scratch = with_known_damage();
    let check = |path| validate_in(&scratch.path(""), &["--baseline", "known.txt", path]).exits(0);
    assert!(!check("build/good.cso").stderr.contains("no longer needed"));
    scratch.write("build/old.cso", read("forms/decal.dxil"));
    check("build").says(&["known.txt: no longer needed: BITCODE.VALID (DXIL) of build/old.cso"]);
    fs::remove_file(scratch.path("build/old.cso")).unwrap();
    check("build").says(&["build/old.cso, which is gone"]);
}

#[test]
fn a_baseline_is_neither_trusted_when_wrong_nor_written_when_partial() {
    let scratch = with_known_damage();
    let before = fs::read(scratch.path("known.txt")).unwrap();
    let check = |arguments: &[&str]| validate_in(&scratch.path(""), arguments).exits(2);
    check(&["--write-baseline", "known.txt", "build/good.cso", "absent"]).says(&["not written"]);
    assert_eq!(fs::read(scratch.path("known.txt")).unwrap(), before);
    scratch.write("known.txt", "version 1\nnonsense\n");
    check(&["--baseline", "known.txt", "build/good.cso"]).says(&["known.txt: line 2"]);
    check(&["--baseline", "absent.txt", "build/good.cso"]).says(&["absent.txt"]);
}

#[test]
fn a_shader_in_a_pack_stays_known_as_it_moves_and_sarif_counts_from_the_pack() {
    let scratch = Scratch::new();
    let pack = |padding| {
        scratch.write(
            "game.pak",
            [vec![7; padding], read("forms/cut-call.cso")].concat(),
        )
    };
    let check = |arguments: &[&str]| {
        validate_in(
            &scratch.path(""),
            &[arguments, &["--scan", "game.pak"]].concat(),
        )
    };
    pack(100);
    check(&["--write-baseline", "known.txt"]).exits(0);
    let before = sarif(&check(&["--sarif"]));
    pack(333);
    check(&["--baseline", "known.txt"]).exits(0);
    let result = &sarif(&check(&["--sarif"]).exits(1))["results"][0];
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({ "artifactLocation": { "uri": "game.pak" }, "region": { "startLine": 1, "byteOffset": 333 + 5063 } })
    );
    assert!(result["partialFingerprints"]["primaryLocationLineHash"].is_string());
    assert_eq!(
        result["partialFingerprints"],
        before["results"][0]["partialFingerprints"]
    );
}

#[test]
fn a_stored_baseline_still_lists_every_finding_that_it_was_written_for() {
    run("dxil-validate", STORED).exits(1);
    let outcome = run(
        "dxil-validate",
        [&STORED[..], &["--baseline", "policies/baseline.txt"]].concat(),
    )
    .exits(0);
    assert!(
        !outcome.stderr.contains("no longer needed"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn overrides_count_from_the_policy_and_an_idle_pattern_is_named() {
    let scratch = Scratch::new();
    for folder in ["game", "vendor"] {
        scratch.write(
            &format!("build/{folder}/a.cso"),
            read("wave_operations.sm67.dxil"),
        );
    }
    scratch.write(
        "ci/policy.toml",
        "max_shader_model = '6.6'\n[[override]]\npaths = ['../build/vendor/**', 'vednor']\nmax_shader_model = '6.7'",
    );
    let outcome = validate_in(
        &scratch.path("build"),
        &["--json", "--policy", "../ci/policy.toml", "."],
    )
    .exits(1);
    assert_eq!(
        outcome
            .json()
            .iter()
            .map(|row| row["valid"].clone())
            .collect::<Value>(),
        json!([false, true])
    );
    outcome.says(&["the pattern \"vednor\" of an override matches no file"]);
}

#[test]
fn listed_pipelines_share_their_files_with_each_other_and_with_the_arguments() {
    let arguments = [
        "--pipelines",
        "policies/pipelines.toml",
        "pipelines/stages.vs.dxil",
    ];
    let outcome = run("dxil-validate", arguments).exits(1).says(&[
        "4 files checked: 4 valid, 0 invalid (0 errors, 0 warnings); 2 pipelines checked: 1 valid, 1 invalid (2 errors",
    ]);
    assert!(
        outcome.text().starts_with("pipeline unfit: "),
        "{}",
        outcome.text()
    );
    let rows = run("dxil-validate", [&arguments[..], &["--json"]].concat()).json();
    let unfit = &rows[5];
    assert_eq!(
        json!([
            rows.len(),
            unfit["pipeline"],
            unfit["valid"],
            unfit["links"][1]["findings"][0]["subject"]
        ]),
        json!([6, "unfit", false, "Paint"])
    );
}

#[test]
fn a_wrong_list_of_pipelines_is_exit_2_with_its_line() {
    let scratch = Scratch::new();
    scratch.write("a.cso", read("pipelines/stages.vs.dxil"));
    let good = "[[pipeline]]\nname = 'a'\nfiles = ['a.cso']\n";
    for (text, message) in [
        (String::new(), "line 1, column 1: there is no [[pipeline]]"),
        (
            format!("version = 2\n{good}"),
            "line 1, column 11: the list of pipelines has version 2",
        ),
        (
            good.repeat(2),
            "line 5, column 8: there are two pipelines named `a`",
        ),
        (
            good.replace("files", "file"),
            "line 3, column 1: unknown key `file`",
        ),
        (
            good.replace("'a.cso'", ""),
            "line 3, column 9: `a` has no files",
        ),
        (
            good.replace("']", "',\n'b.cso']"),
            "line 4: b.cso, of pipeline a, cannot be read",
        ),
    ] {
        scratch.write("list.toml", text);
        validate_in(&scratch.path(""), &["--pipelines", "list.toml"])
            .exits(2)
            .says(&[message]);
    }
}

#[test]
fn junit_has_a_test_for_each_file_and_pipeline_and_names_stay_text() {
    let scratch = Scratch::new();
    scratch.write("vs.cso", read("pipelines/frame.vs.dxil"));
    scratch.write("ps.cso", read("pipelines/frame.ps_swapped.dxil"));
    scratch.write("a&b.cso", read("forms/cut-call.cso"));
    scratch.write(
        "list.toml",
        r#"pipeline = [
            { name = "warned", files = ["vs.cso", "ps.cso"] },
            { name = "<b>\"\u001b\uFFFF]]>", files = ["vs.cso", "a&b.cso"] },
            { name = "missing", files = ["absent.cso"] },
        ]"#,
    );
    let outcome = validate_in(&scratch.path(""), &["--junit", "--pipelines", "list.toml"]).exits(2);
    snapshot("validate-junit.xml", outcome.stdout);
}

#[test]
fn sarif_gives_no_offset_into_a_header() {
    let scratch = Scratch::new();
    let policy = scratch.write("policy.toml", "forbidden_parts = ['STAT']");
    let log = sarif(
        &run(
            "dxil-validate",
            ["--sarif", "--policy", &policy, "forms/decal.h"],
        )
        .exits(1),
    );
    assert_eq!(
        log["results"][0]["locations"][0]["physicalLocation"]["region"],
        json!({ "startLine": 1 })
    );
}

#[test]
fn the_commands_of_the_manual_lead_to_a_gate() {
    let page = String::from_utf8(read("../docs/gate.md"))
        .unwrap()
        .replace('\r', "");
    let blocks = |language: &str| -> Vec<&str> {
        let opening = format!("```{language}\n");
        page.split(&opening)
            .skip(1)
            .map(|block| block.split_once("```").unwrap().0)
            .collect()
    };
    let scratch = Scratch::new();
    for (name, text) in ["policy.toml", "pipelines.toml"]
        .into_iter()
        .zip(blocks("toml"))
    {
        scratch.write(name, text);
    }
    for (name, fixture) in [
        ("sprite.vs.cso", "pipelines/stages.vs.dxil"),
        ("sprite.ps.cso", "pipelines/stages.ps_unfit.dxil"),
        ("sprite.root", "pipelines/stages.root.dxil"),
        ("old.cso", "wave_operations.sm67.dxil"),
        ("editor/grid.cso", "wave_operations.sm67.dxil"),
    ] {
        scratch.write(&format!("build/shaders/{name}"), read(fixture));
    }
    let run_block = |block: &str| {
        let words = block
            .split_whitespace()
            .skip(1)
            .take_while(|&word| word != ">");
        let words = words
            .filter(|&word| word != "\\")
            .map(|word| word.trim_matches('\''));
        validate_in(&scratch.path(""), &Vec::from_iter(words))
    };
    let commands = blocks("sh");
    for block in &commands {
        run_block(block).exits(0);
    }
    let known = fs::read_to_string(scratch.path("known.txt")).unwrap();
    assert!(
        known.contains("old.cso") && known.contains("sprites") && !known.contains("grid.cso"),
        "{known}"
    );

    scratch.write("build/shaders/new.cso", read("wave_operations.sm67.dxil"));
    run_block(commands.last().unwrap())
        .exits(1)
        .says(&["<failure"]);
}

#[test]
fn sarif_keeps_to_its_limit_and_leaves_out_warnings_first() {
    let most = dxil_base::limits::SARIF_RESULTS.max;
    let scratch = Scratch::new();
    scratch.write("unsigned.cso", read("forms/decal-vd.dxil"));
    scratch.write("cut.cso", &read("forms/decal.dxil")[..24]);
    scratch.write(
        "list.txt",
        format!("unsigned.cso\n{}", "cut.cso\n".repeat(most)),
    );
    let outcome = validate_in(&scratch.path(""), &["--sarif", "--files-from", "list.txt"]).exits(1);
    let results = outcome.text().matches(r#""ruleId":"#).count();
    assert_eq!(
        (
            results,
            outcome
                .text()
                .matches(r#""ruleId":"FILE.READABLE""#)
                .count()
        ),
        (most, most)
    );
    outcome.says(&["results that are left out: 1"]);
}

#[test]
fn sarif_points_at_the_source_line() {
    let log = sarif(
        &run(
            "dxil-validate",
            [
                "--sarif",
                "--pipeline",
                "pipelines/indexed_constants.debug.dxil",
            ],
        )
        .exits(1),
    );
    let uri = |location: &Value| location["physicalLocation"]["artifactLocation"]["uri"].clone();
    let result = &log["results"][0];
    assert_eq!(uri(&result["locations"][0]), "indexed_constants.hlsl");
    assert_eq!(
        result["locations"][0]["physicalLocation"]["region"]["startLine"],
        7
    );
    assert_eq!(
        uri(&result["relatedLocations"][0]),
        "pipelines/indexed_constants.debug.dxil"
    );
}
