//! dxil-dump --json and --types: the reflection model.

use dxil_shader::reflect::Document;
use serde_json::{Value, json};

use crate::support::{fixtures, read, run, snapshot};

fn model(file: &str) -> Value {
    run("dxil-dump", ["--json", file]).exits(0).json().remove(0)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[test]
fn the_schema_in_the_docs_is_the_models() {
    snapshot("../../docs/reflection.schema.json", Document::schema());
}

/// Stored lines of each format. A later release may add fields to them, and change none.
#[test]
fn json_and_types_are_as_they_were() {
    for name in [
        "bitfields.o3",
        "cbuffer_packing.o3",
        "descriptor_heaps.sm66",
        "node_broadcasting.sm68",
        "payload_qualifiers.sm67",
        "reflection_flags.stripped",
        "subobjects.sm65",
        "templates.o3",
    ] {
        for (flag, extension) in [("--json", "json"), ("--types", "hlsl")] {
            let outcome = run("dxil-dump", [flag, &format!("{name}.dxil")]).exits(0);
            snapshot(&format!("reflect/{name}.{extension}"), outcome.stdout);
        }
    }
}

#[test]
fn every_cbuffer_field_is_where_dxa_says() {
    let mut compared = 0;
    for answer in fixtures("reflection") {
        let model = model(&answer.replace(".reflection", ".dxil"));
        let text = String::from_utf8(read(&answer)).unwrap();
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        // dxa shows a `ConstantBuffer<T>` as one variable.
        let is_plain = |it: &&Value| it["class"] == "cbuffer" && it["type"].is_null();
        let cbuffers = items(&model["resources"]).filter(is_plain);
        for field in cbuffers.flat_map(|it| items(&it["fields"])) {
            let (name, size, offset) = (&field["name"], &field["size"], &field["offset"]);
            let name = name.as_str().unwrap();
            let variable = format!("Name: {name} Size: {size} StartOffset: {offset} ");
            assert!(words.contains(&variable), "{answer}: {variable}");
            compared += 1;
        }
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn what_was_stripped_is_said_and_not_guessed() {
    let (whole, lean) = (model("forms/decal.dxil"), model("forms/decal-lean.dxil"));
    assert_eq!([&whole["stripped"], &lean["stripped"]], [false, true]);
    for (named, bare) in items(&whole["resources"]).zip(items(&lean["resources"])) {
        assert!(named["name"].is_string());
        assert_eq!([&bare["name"], &bare["fields"]], [&json!(null); 2]);
        for key in ["class", "kind", "register", "space", "count", "access"] {
            assert_eq!(named[key], bare[key], "{key}");
        }
    }
    let types = run("dxil-dump", ["--types", "forms/decal-lean.dxil"]);
    types.exits(0).says(&["stripped"]);
}

#[test]
fn the_only_field_of_a_cbuffer_is_used_when_it_is_read() {
    let types = run("dxil-dump", ["--types", "cbuffer_packing.o3.dxil"]).exits(0);
    let types = String::from_utf8(types.stdout).unwrap();
    let is_used = |field: &str| {
        let line = types.lines().find(|line| line.contains(field));
        line.unwrap().ends_with("used")
    };
    assert!(is_used("uint only;") && is_used("table[4096];") && !is_used("neverRead;"));
}

#[test]
fn an_export_has_its_parameters_and_its_result() {
    let library = model("library_exports.sm63.dxil");
    let export = |name: &str| items(&library["exports"]).find(|it| it["name"] == name);
    let (split, total) = (export("split").unwrap(), export("total").unwrap());
    let passed = |direction, ty| json!({"direction": direction, "type": ty});
    assert_eq!(
        split["parameters"],
        json!([
            passed("in", "float"),
            passed("out", "int"),
            passed("out", "float")
        ])
    );
    assert_eq!(split["result"], Value::Null);
    assert_eq!(total["result"], passed("out", "double"));
    assert_eq!(total["parameters"][0]["dimensions"], json!([3]));
    assert_eq!(export("flip").unwrap()["parameters"][0]["row_major"], true);
}
