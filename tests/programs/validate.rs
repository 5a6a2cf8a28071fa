//! dxil-validate: its output and its exit statuses. The rules have their tests in `analysis`.

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch, command, feed, fixtures, read, run, snapshot};

fn validate(arguments: &[&str]) -> Outcome {
    run("dxil-validate", arguments)
}

/// A file whose digest is not that of its bytes.
fn tampered() -> Vec<u8> {
    let mut bytes = read("forms/decal.dxil");
    bytes[4] ^= 1;
    bytes
}

#[test]
fn what_dxc_has_signed_is_valid_and_prints_only_the_summary() {
    let mut shaders = fixtures("dxil");
    shaders.retain(|name| !name.contains(".high."));
    let outcome = run("dxil-validate", &shaders).exits(0);
    assert_eq!(outcome.text(), "");
    let count = shaders.len();
    let summary =
        format!("{count} files checked: {count} valid, 0 invalid (0 errors, 0 warnings)\n");
    assert_eq!(outcome.stderr, summary);
}

#[test]
fn findings_are_printed_with_their_places() {
    let shaders = [
        "forms/decal-vd.dxil",
        "forms/cut-call.cso",
        "wave_operations.sm67.dxil",
    ];
    let outcome = validate(&[&["--policy", "policies/every_key.toml"], &shaders[..]].concat());
    let outcome = outcome
        .exits(1)
        .says(&["3 files checked: 0 valid, 3 invalid"]);
    snapshot("validate-findings.txt", outcome.stdout);
}

#[test]
fn a_directory_gives_a_row_for_each_shader_and_damage_hides_none() {
    let scratch = Scratch::new();
    scratch.write("a/cut.cso", &read("forms/decal.dxil")[..999]);
    scratch.write("a/fog.pdb", read("forms/fog-full.pdb"));
    scratch.write("b/notes.txt", "no shader");
    scratch.write("b/root.bin", read("forms/decal.rootsig"));
    scratch.write("b/shader.h", read("forms/decal.h"));
    scratch.write("c.dxil", tampered());
    let outcome = validate(&["--json", &scratch.path("")]).exits(1);
    let rows = outcome.json();
    outcome.says(&["4 files checked: 2 valid, 2 invalid (2 errors, 0 warnings); 2 other files"]);
    assert_eq!(
        rows.iter()
            .map(|row| row["valid"].clone())
            .collect::<Value>(),
        json!([false, true, true, false])
    );
    assert!(rows[0]["file"].as_str().unwrap().ends_with("cut.cso"));
    assert!(rows[0]["findings"][0]["location"]["offset"].is_u64());
    let finding = &rows[3]["findings"][0];
    assert_eq!(
        [&finding["rule"], &finding["severity"]],
        ["DIGEST.MISMATCH", "error"]
    );
}

#[test]
fn a_wrong_path_cannot_pass() {
    let scratch = Scratch::new();
    let notes = scratch.write("notes.txt", "no shader");
    scratch.write("fog.pdb", read("forms/fog-full.pdb"));
    validate(&[&scratch.path("")])
        .exits(2)
        .says(&["no shader was found"]);
    validate(&["--shard", "1/2", &scratch.path("")]).exits(2);
    validate(&["--pipeline", &scratch.path("")]).exits(2);
    validate(&[&notes, "forms/decal.dxil"])
        .exits(2)
        .says(&["notes.txt", "1 valid"]);
    validate(&["absent.dxil"]).exits(2).says(&["absent.dxil"]);
    validate(&[]).exits(2);
}

#[test]
fn a_shard_may_be_empty() {
    for shard in ["1/2", "2/2"] {
        validate(&["--shard", shard, "forms/decal.dxil"]).exits(0);
    }
}

#[test]
fn flags_choose_the_rules() {
    let piped = |flags: &[&str]| feed(command("dxil-validate").args(flags).arg("-"), &tampered());
    piped(&[]).exits(1).says(&["error[DIGEST.MISMATCH]"]);
    piped(&["--rules", "dxv"]).exits(0);
    validate(&["forms/decal-vd.dxil"])
        .exits(0)
        .says(&["warning[DIGEST.UNSIGNED]", "1 warning)"]);
    validate(&["--require-signed", "forms/decal-vd.dxil"]).exits(1);
}

#[test]
fn a_bad_policy_stops_the_run() {
    let scratch = Scratch::new();
    let policy = scratch.write("team.toml", "version = 1\nbudget = 3\n");
    let outcome = validate(&["--json", "--policy", &policy, "forms/decal.dxil"]).exits(2);
    assert_eq!(outcome.text(), "");
    outcome.says(&["team.toml: line 2, column 1: unknown key `budget`"]);
    validate(&["--policy", "absent.toml", "forms/decal.dxil"])
        .exits(2)
        .says(&["absent.toml"]);
}

#[test]
fn sarif_is_one_log_with_the_rules_that_were_broken() {
    let scratch = Scratch::new();
    scratch.write("a {0} #1.cso", tampered());
    scratch.write("b.cso", read("forms/decal.dxil"));
    scratch.write("c.cso", read("forms/cut-call.cso"));
    let sarif = |paths: &[&str], status| {
        let mut command = command("dxil-validate");
        let outcome = feed(
            command
                .current_dir(scratch.path(""))
                .arg("--sarif")
                .args(paths),
            b"",
        );
        let log: Value = serde_json::from_slice(&outcome.exits(status).stdout).unwrap();
        assert_eq!(log["version"], "2.1.0");
        log["runs"][0].clone()
    };

    let run = sarif(&["."], 1);
    let place = |index: usize| &run["results"][index]["locations"][0]["physicalLocation"];
    assert_eq!(
        place(0)["artifactLocation"]["uri"],
        "a%20%7B0%7D%20%231.cso"
    );
    assert_eq!(
        place(1)["region"],
        json!({ "startLine": 1, "byteOffset": 5063 })
    );
    let ids = |list: &Value, key: &str| {
        list.as_array()
            .unwrap()
            .iter()
            .map(|it| it[key].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        ids(&run["results"], "ruleId"),
        ["DIGEST.MISMATCH", "BITCODE.VALID"]
    );
    assert_eq!(
        ids(&run["tool"]["driver"]["rules"], "id"),
        ["BITCODE.VALID", "DIGEST.MISMATCH"]
    );

    assert_eq!(sarif(&["b.cso"], 0)["results"], json!([]));
    assert_eq!(
        sarif(&["absent"], 2)["invocations"][0]["executionSuccessful"],
        false
    );
}

#[test]
fn rules_are_listed_and_explained() {
    let rows = validate(&["--list-rules", "--json"]).exits(0).json();
    let row = |name: &str| rows.iter().find(|row| row["rule"] == name).unwrap();
    assert_eq!(
        [&row("TYPES.I8")["dxv"], &row("POLICY.BUDGET")["dxv"]],
        [true, false]
    );
    assert!(
        rows.iter()
            .all(|row| row["checked"] == row["why_unchecked"].is_null())
    );
    assert_eq!(
        validate(&["--list-rules"]).text().lines().count(),
        rows.len()
    );
    assert!(
        !validate(&["--list-rules", "--rules", "dxv"])
            .exits(0)
            .text()
            .contains("DIGEST.")
    );

    validate(&["--explain", "pipeline.mask"])
        .exits(0)
        .says(&["PIPELINE.MASK (error", "more components"]);
    validate(&["--explain", "unsigned"])
        .exits(2)
        .says(&["try DIGEST.UNSIGNED"]);
}
