//! dxil-dump --cfg and --function.

use crate::support::{Scratch, read, run, snapshot};
use dxil_bitcode::{Layout, Module};

const LIBRARY: &str = "library_exports.sm63.dxil";

fn graph_of(text: &str) -> String {
    let module = Module::parse_text(text.as_bytes()).unwrap();
    let scratch = Scratch::new();
    let path = scratch.write("module.bc", module.write(&Layout::default()).unwrap());
    run("dxil-dump", ["--cfg", &path]).exits(0).text()
}

#[test]
fn a_graph_has_the_listings_blocks_and_frames_its_loops() {
    let graph = run("dxil-dump", ["--cfg", "loops.o3.dxil"]).exits(0).text();
    let listing = String::from_utf8(read("loops.o3.listing")).unwrap();
    let labels = listing
        .lines()
        .filter_map(|line| line.strip_prefix("; <label>:"));
    let mut edges = 0;
    for line in labels {
        let number = line.split(' ').next().unwrap();
        assert!(
            graph.contains(&format!("[label=\"%{number}:\\l")),
            "{number}"
        );
        let predecessors = line.split_once("preds = ").unwrap().1.split(", ");
        edges += std::collections::BTreeSet::from_iter(predecessors).len();
    }
    assert_eq!(graph.matches(" -> ").count(), edges);
    snapshot("loops.o3.dot", graph);
}

#[test]
fn a_counted_loop_says_how_often_and_a_switch_names_its_cases() {
    let graph = graph_of(
        "define void @f() {
        entry:
          br label %top
        top:
          %i = phi i32 [ 0, %entry ], [ %next, %latch ]
          switch i32 %i, label %latch [ i32 1, label %odd  i32 -3, label %odd ]
        odd:
          br label %latch
        latch:
          %next = add i32 %i, 1
          %done = icmp eq i32 %next, 8
          br i1 %done, label %end, label %top
        end:
          ret void
        dead:
          br label %end
        }",
    );
    for expected in [
        "label=\"loop, 8 times\"",
        "f0_b1 -> f0_b2 [label=\" 1, -3\"]",
        "f0_b1 -> f0_b3 [label=\" default\"]",
        "f0_b1 -> f0_b3 [label=\" false\", dir=back",
        "%dead:\\l  br\\l\", style=dashed",
    ] {
        assert!(graph.contains(expected), "{expected}\n{graph}");
    }
}

#[test]
fn names_stay_text() {
    let graph = graph_of("define void @\"\\22];\\5CN&lt;\\0A\"() {\n  ret void\n}");
    assert!(graph.contains(r#"label="\"];\\N&amp;lt;\\n";"#), "{graph}");
}

#[test]
fn several_graphs_are_headed_by_comments_that_graphviz_skips() {
    let graphs = run("dxil-dump", ["--cfg", "loops.o3.dxil", LIBRARY]).exits(0);
    assert!(graphs.text().starts_with("// file: loops.o3.dxil\ndigraph"));
}

#[test]
fn a_function_is_its_lines_of_the_listing() {
    let listing = String::from_utf8(read("library_exports.sm63.listing")).unwrap();
    let header = listing
        .lines()
        .rfind(|line| line.starts_with("define") && line.contains("\\01?"));
    let mangled = header.unwrap().split('"').nth(1).unwrap();
    let plain = mangled[4..].split('@').next().unwrap();
    let function = run("dxil-dump", ["--function", mangled, LIBRARY])
        .exits(0)
        .text();
    assert_eq!(function.matches("\ndefine ").count(), 1);
    assert!(listing.contains(&function) && function.contains(mangled));

    let by_plain_name = |view| run("dxil-dump", [view, "--function", plain, LIBRARY]).exits(0);
    assert!(by_plain_name("--annotate").text().contains(mangled));
    let labels = by_plain_name("--cfg").text();
    let labels: Vec<_> = labels
        .lines()
        .filter(|line| line.ends_with("color=gray60"))
        .collect();
    assert!(!labels.is_empty() && labels.iter().all(|line| line.contains(plain)));
}

#[test]
fn a_missing_function_is_an_error_only_in_a_file_that_was_named() {
    let missing = run("dxil-dump", ["--function", "mian", "loops.o3.dxil"]);
    missing
        .exits(2)
        .says(&["no function named mian", "it has main"]);
    let in_folder = run("dxil-dump", ["--function", "mian", "hints"]).exits(0);
    assert_eq!(in_folder.text(), "");
    let no_code = run(
        "dxil-dump",
        ["--function", "main", "--parts", "loops.o3.dxil"],
    );
    no_code.exits(2).says(&["--function", "--parts"]);
}
