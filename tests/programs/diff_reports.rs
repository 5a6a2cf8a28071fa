//! dxil-diff on whole builds: its gates, its reports, and the files that it takes.

use std::{fs, path::Path};

use crate::support::{Outcome, Scratch, command, read, run, snapshot};

const TAPS: [&str; 2] = ["builds/taps.a.dxil", "builds/taps.b.dxil"];
const POW: [&str; 2] = ["builds/pow.a.dxil", "builds/pow.b.dxil"];
const RENAMED: [&str; 2] = [
    "pairs/resource_renamed/a.dxil",
    "pairs/resource_renamed/b.dxil",
];
const MOVED: [&str; 2] = ["pairs/register_moved/a.dxil", "pairs/register_moved/b.dxil"];
const MODELS: [&str; 2] = [
    "pairs/shader_model_changed/a.dxil",
    "pairs/shader_model_changed/b.dxil",
];
const RETUNED: [&str; 2] = [
    "pairs/constant_changed/a.dxil",
    "pairs/constant_changed/b.dxil",
];

fn diff(flags: &[&str], files: [&str; 2]) -> Outcome {
    run("dxil-diff", flags.iter().chain(&files))
}

/// The directories `old` and `new`.
struct Builds(Scratch);

impl Builds {
    fn of(pairs: &[(&str, [&str; 2])]) -> Self {
        let builds = Self(Scratch::new());
        for (name, files) in pairs {
            builds.add(name, files.map(read));
        }
        builds
    }

    fn add(&self, name: &str, files: [impl AsRef<[u8]>; 2]) {
        for (side, bytes) in ["old", "new"].into_iter().zip(files) {
            self.0.write(&format!("{side}/{name}"), bytes);
        }
    }

    fn diff(&self, flags: &[&str]) -> Outcome {
        let mut command = command("dxil-diff");
        command
            .current_dir(self.0.path(""))
            .args(flags)
            .args(["old", "new"]);
        crate::support::feed(&mut command, b"")
    }
}

#[test]
fn a_directory_ends_in_totals_and_the_worst_few() {
    let builds = Builds::of(&[
        ("blur", TAPS),
        ("cheaper", [TAPS[1], TAPS[0]]),
        ("glow", POW),
        ("moved", MOVED),
        ("renamed", RENAMED),
    ]);
    snapshot(
        "diff/totals.txt",
        builds.diff(&["--summary"]).exits(1).stdout,
    );
    snapshot(
        "diff/report.md",
        builds.diff(&["--markdown", "-U", "0"]).exits(1).stdout,
    );
}

#[test]
fn max_growth_fails_only_above_its_bound() {
    let gate = |budget, files| diff(&["--fail-on", "interface", "--max-growth", budget], files);
    gate("instructions=0", TAPS).exits(0);
    gate("weighted_samples=6300", TAPS).exits(0);
    gate("weighted_samples=0", [TAPS[1], TAPS[0]]).exits(0);
    (gate("instructions=0,weighted_samples=6299.5%", TAPS).exits(1))
        .says(&["weighted_samples 4 -> 256 (+6300%) is over the limit of 6299.5%"]);
    gate("operations.Log=1000", POW).exits(1).says(&["from 0"]);
    gate("smaples=5", POW)
        .exits(2)
        .says(&["no such figure", "samples"]);
    gate("samples=-5", POW).exits(2);
    let json = diff(&["--json", "--max-growth", "transcendentals=5"], POW).json();
    assert_eq!(json[0]["over_limit"][0]["name"], "transcendentals");
}

#[test]
fn names_make_a_rename_interface() {
    diff(&[], RENAMED).exits(0);
    let report = diff(&["--names", "--fail-on", "interface"], RENAMED).exits(1);
    report.says(&[
        "shadowMask: renamed to occlusion",
        "gloss: renamed to sheen",
    ]);
    let stripped = [
        "pairs/reflection_stripped/a.dxil",
        "pairs/reflection_stripped/b.dxil",
    ];
    diff(&["--names", "--summary"], stripped)
        .exits(0)
        .says(&["not compared: names"]);
}

#[test]
fn an_ignored_change_hides_no_other() {
    let all = ["--ignore", "features,shader-model", "--json"];
    assert_eq!(diff(&all, MODELS).exits(1).json()[0]["verdict"], "code");
    assert_eq!(diff(&all, MOVED).json()[0]["verdict"], "interface");
    let scratch = Scratch::new();
    let listing = scratch.write("old.txt", run("dxil-dump", [MODELS[0]]).stdout);
    assert_eq!(
        diff(&all, [&listing, MODELS[1]]).json()[0]["verdict"],
        "code"
    );
}

#[test]
fn the_gate_on_behaviour_passes_only_what_behaves_as_before() {
    let gate = |files| {
        diff(
            &[
                "--fail-on",
                "behaviour",
                "--ignore",
                "shader-model",
                "--json",
            ],
            files,
        )
    };
    assert_eq!(
        gate(MODELS).exits(0).json()[0]["behaviour"]["verdict"],
        "equivalent"
    );
    assert_eq!(
        gate([TAPS[0]; 2]).exits(0).json()[0]["behaviour"]["verdict"],
        "equivalent"
    );
    gate(RETUNED).exits(1);
    gate(MOVED).exits(1);
    assert!(
        diff(&["--json"], MODELS).json()[0]
            .get("behaviour")
            .is_none()
    );
}

#[test]
fn a_report_on_behaviour_names_only_the_shaders_that_matter() {
    let builds = Builds::of(&[("raised", MODELS), ("blur", TAPS), ("renamed", RENAMED)]);
    let report = builds
        .diff(&["--witness", "shown", "--ignore", "shader-model"])
        .exits(1);
    let text = report
        .says(&[
            "blur: code, differs",
            "2 that changed: 1 equivalent, 1 differs",
        ])
        .text();
    assert!(!text.contains("raised:") && !text.contains("@@"), "{text}");
    let witness = builds.0.path("shown/blur.yaml");
    run("dxil-run", [&*witness, TAPS[0]]).exits(0);
    run("dxil-run", [&*witness, TAPS[1]]).exits(1);
    assert_eq!(fs::read_dir(builds.0.path("shown")).unwrap().count(), 1);
}

#[test]
fn a_shader_that_cannot_be_read_is_compared_as_bytes_in_a_directory() {
    let older = ["interface/sm5-a.cso", "interface/sm5-b.cso"];
    let builds = Builds::of(&[("old.cso", older), ("kept.cso", [older[0]; 2])]);
    builds.add(
        "x.spv",
        [b"\x03\x02\x23\x07\0\0\0\0", b"\x03\x02\x23\x07\0\0\0\x01"],
    );
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:1\n";
    builds.add("lfs.dxil", [read(POW[0]), pointer.into()]);
    builds.add("notes.txt", ["one", "two"]);
    let report = builds.diff(&["--summary"]).exits(1);
    report.says(&[
        "interface old.cso",
        "Shader Model 4/5",
        "SPIR-V",
        "Git LFS",
        "4 files: 1 identical, 3 interface",
    ]);
    diff(&[], older).exits(2).says(&["Shader Model 4/5"]);
}

#[test]
fn the_shaders_in_packs_pair_by_order_and_those_in_headers_by_name() {
    let pack = |files: &[&str]| {
        files
            .iter()
            .flat_map(|name| [b"....".to_vec(), read(name)].concat())
            .collect::<Vec<_>>()
    };
    let header = |arrays: [(&str, &str); 2]| {
        arrays
            .map(|(name, file)| {
                format!(
                    "const BYTE {name}[] = {{{}}};\n",
                    format!("{:?}", read(file)).trim_matches(['[', ']'])
                )
            })
            .concat()
    };
    let builds = Builds::of(&[]);
    builds.add(
        "a.pak",
        [pack(&[POW[0], TAPS[0]]), pack(&[POW[1], MOVED[0], TAPS[0]])],
    );
    builds.add(
        "b.h",
        [
            header([("glow", POW[0]), ("blur", TAPS[0])]),
            header([("blur", TAPS[1]), ("glow", POW[0])]),
        ],
    );
    builds
        .diff(&["--summary"])
        .says(&["code      b.h:blur", "2 files: 1 identical, 1 code"]);
    let scanned = builds.diff(&["--summary", "--scan", "--include", "*.pak"]);
    scanned.says(&["code      a.pak@4", "3 files: 1 identical, 1 code, 1 added"]);
}

#[test]
fn a_list_names_files_below_both_directories() {
    let builds = Builds::of(&[("glow", POW), ("moved", MOVED)]);
    builds.0.write("list", "glow\r\n");
    builds
        .diff(&["--files-from", "list", "--fail-on", "interface"])
        .exits(0)
        .says(&["1 file: 1 code"]);
    builds.0.write("list", "glow\ngone\n");
    builds
        .diff(&["--files-from", "list"])
        .exits(2)
        .says(&["gone", "neither directory"]);
}

#[test]
fn pdbs_show_the_layouts_of_stripped_shaders() {
    let files = ["shipped/swap.a.dxil", "shipped/swap.b.dxil"];
    diff(&["--fail-on", "interface"], files)
        .exits(0)
        .says(&["not compared"]);
    let report = diff(
        &["--fail-on", "interface", "--pdb-dir", "shipped/pdb"],
        files,
    )
    .exits(1);
    assert!(
        !report
            .says(&["offset 0 -> 16"])
            .text()
            .contains("not compared")
    );
}

#[test]
fn duplicates_are_grouped() {
    let scratch = Scratch::new();
    for (name, file) in [
        ("a", RENAMED[0]),
        ("b", POW[0]),
        ("c", RENAMED[1]),
        ("d", POW[1]),
        ("e", RENAMED[0]),
    ] {
        scratch.write(name, read(file));
    }
    let groups = run("dxil-diff", ["--json", "--duplicates", &scratch.path("")])
        .exits(0)
        .json();
    let files = groups[0]["files"].as_array().unwrap().iter();
    assert!(
        files
            .map(|path| Path::new(path.as_str().unwrap()).file_name().unwrap())
            .eq(["a", "c", "e"])
    );
    assert_eq!(groups.len(), 1);
    run("dxil-diff", ["--names", "--duplicates", &scratch.path("")])
        .says(&["5 shaders: 1 redundant"]);
}

#[test]
fn text_from_a_shader_stays_text() {
    let listing = run("dxil-dump", [RENAMED[0]]).text();
    let hostile = listing.replace("gloss;", "<img/src=x>```|@you&\"a;");
    let builds = Builds::of(&[]);
    builds.add(
        "a&b`.txt",
        [listing, hostile.replace("2.500000e-01", "5.000000e-01")],
    );

    let page = builds
        .diff(&["--html", "--names"])
        .says(&["a&amp;b", "&lt;img", "<mark>5.000000e-01</mark>"])
        .text();
    assert!(!page.contains("<img") && !page.contains("<script") && !page.contains("://"));

    let comment = builds
        .diff(&["--markdown", "--names"])
        .says(&["`` a&b`.txt ``", "\n````diff\n"])
        .text();
    let rows = comment
        .lines()
        .filter(|line| line.starts_with("| ") && line.contains("@you"));
    assert!(
        rows.map(|row| row.replace("\\|", "").matches('|').count())
            .eq([5])
    );
}

#[test]
fn a_comment_stays_within_what_github_takes() {
    let builds = Builds::of(&[]);
    for number in 0..400 {
        builds.0.write(&format!("new/{number:0200}"), read(POW[0]));
    }
    builds.add("moved", MOVED.map(read));
    let comment = builds
        .diff(&["--markdown"])
        .says(&["401 files", "more, which matter less"])
        .text();
    assert!(comment.len() < 65_536);
    assert!(
        comment
            .lines()
            .find(|line| line.starts_with("| `"))
            .unwrap()
            .contains("moved")
    );
}

#[test]
fn hunks_can_be_hlsl() {
    let report = diff(&["--hlsl", "-U", "0"], RETUNED).exits(1).text();
    let changed: Vec<_> = report
        .lines()
        .filter(|line| line.starts_with(['-', '+']))
        .collect();
    assert!(
        matches!(changed[..], [old, new] if old.contains("* 0.25") && new.contains("* 0.75")),
        "{report}"
    );
    let listed = diff(&["--hlsl"], ["forms/decal.listing", "forms/decal-66.dxil"]);
    listed.says(&["not shown as HLSL: a side is a listing"]);
}

/// The commands that the manual gives, run as they stand.
#[cfg(unix)]
#[test]
fn the_git_recipe_survives_a_conflict_and_a_damaged_shader() {
    let manual = fs::read_to_string(crate::support::fixture("../docs/diff.md")).unwrap();
    let recipe = manual
        .split("## With Git")
        .nth(1)
        .unwrap()
        .split("```")
        .nth(1)
        .unwrap();
    let scratch = Scratch::new();
    for (name, file) in [
        ("a", MOVED[0]),
        ("b", MOVED[1]),
        ("c", POW[0]),
        ("cut", "forms/cut-call.cso"),
    ] {
        scratch.write(name, read(file));
    }
    let script = format!(
        "git init -q -b one . && git config user.name tester && git config user.email tester@example.com
        {}
        save() {{ cp $1 s.dxil && git add s.dxil && git commit -qm $1; }}
        save a; git branch two; save b
        git log -1 -p --ext-diff
        git checkout -q two; save cut
        git log -1 -p --ext-diff
        git show
        git merge one || true
        git diff --cached
        echo survived",
        recipe.trim_start_matches("sh")
    );
    let programs = Path::new(env!("CARGO_BIN_EXE_dxil-diff"))
        .parent()
        .unwrap()
        .display();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-ec", &script]).current_dir(scratch.path(""));
    shell.env_clear().env(
        "PATH",
        format!("{programs}:{}", std::env::var("PATH").unwrap()),
    );
    let report = crate::support::feed(&mut shell, b"").exits(0);
    let text = report
        .says(&[
            "normalMap: t2 -> t7",
            "new side",
            "s.dxil: unmerged",
            "survived",
        ])
        .text();
    assert_eq!(text.matches("CALL record").count(), 2, "{text}");
}
