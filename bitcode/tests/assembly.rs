//! Text that is read and printed again is the same text.

use dxil_bitcode::{Module, text::Printer};

fn printed(text: &str) -> String {
    let module = Module::parse_text(text.as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    let mut out = Vec::new();
    Printer::new(&module)
        .write(&mut out, &mut |_, _, _| {})
        .unwrap();
    String::from_utf8_lossy(&out).into()
}

/// The lines that say something, without their comments.
fn code(text: &str) -> Vec<&str> {
    let lines = text.lines().filter(|line| !line.starts_with(';'));
    let lines = lines.map(|line| line.split(" ; ").next().unwrap().trim_end());
    lines.filter(|line| !line.is_empty()).collect()
}

fn listings() -> impl Iterator<Item = (std::path::PathBuf, String)> {
    let folders = ["../fixtures", "../fixtures/forms"].into_iter();
    let paths = folders
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
        .map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "listing"));
    paths.map(|path| {
        (
            path.clone(),
            String::from_utf8_lossy(&std::fs::read(path).unwrap()).into(),
        )
    })
}

#[test]
fn every_listing_is_read_and_those_without_debug_information_come_back() {
    let mut compared = 0;
    for (path, text) in listings() {
        let again = printed(&text);
        if !text.contains("!DI") {
            for (ours, theirs) in code(&again).into_iter().zip(code(&text)) {
                assert_eq!(ours, theirs, "{}", path.display());
            }
            assert_eq!(code(&again).len(), code(&text).len(), "{}", path.display());
            compared += 1;
        }
    }
    assert!(compared > 20);
}

#[test]
fn a_listing_that_is_cut_short_is_refused() {
    let text = std::fs::read_to_string("../fixtures/loops.o3.listing").unwrap();
    let first_call = text.find(" = call").unwrap();
    for end in (first_call..text.trim_end().len()).step_by(41) {
        let error = Module::parse_text(&text.as_bytes()[..end]).unwrap_err();
        assert!(error.to_string().starts_with("line "), "{error}");
    }
}

#[test]
fn faults_are_named() {
    for (text, fault) in [
        ("%s = type { %s }", "TYPE_NESTING"),
        (
            "define void @f() {\n  br label %nowhere\n}",
            "line 2: %nowhere is never defined",
        ),
        (
            "define i32 @f(float %x) {\n  ret i32 %x\n}",
            "line 2: %x has two types",
        ),
        ("@g = global [2 x i32] [i32 1]", "does not fit"),
    ] {
        let error = Module::parse_text(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn a_struct_is_written_after_its_members() {
    let text = b"%outer = type { [2 x %inner], %outer* }\n%inner = type { <4 x half> }\n\
        @g = external global %outer\n";
    let module = Module::parse_text(text).unwrap();
    let read = Module::read(&module.write(&Default::default()).unwrap()).unwrap();
    let outer = read.globals[0].value_type;
    let inner = read.without_arrays(read[outer].members()[0]);
    assert_eq!(read.struct_name(inner), b"inner");
    assert_eq!(read[read[inner].members()[0]].element_count(), Some(4));
}

#[test]
fn a_node_may_be_spelled_out_inside_another() {
    let module = Module::parse_text(b"!a = !{!0}\n!0 = !{!{null, !{i32 7}}}\n").unwrap();
    let last = |operands: &[_]| *operands.last().unwrap();
    let mut operand = last(module.named("a").unwrap());
    for _ in 0..3 {
        operand = last(module.node(operand.unwrap()).unwrap());
    }
    assert_eq!(module.metadata_integer(operand.unwrap()), Some(7));
}
