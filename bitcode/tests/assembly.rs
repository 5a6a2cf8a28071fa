//! Text that is assembled, written, read and printed again is the same text.

use dxil_bitcode::ir::{DebugField, Metadata, MetadataId};
use dxil_bitcode::{Layout, Module, SyntaxError, text::Printer};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

fn written(text: &[u8]) -> Module {
    let module = Module::assemble(text).unwrap_or_else(|error| panic!("{error}"));
    Module::read(&module.write(&Layout::default()).unwrap()).unwrap()
}

fn printed(text: impl AsRef<[u8]>) -> String {
    let mut out = Vec::new();
    Printer::new(&written(text.as_ref()))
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

fn listing(name: &str) -> String {
    std::fs::read_to_string(format!("../fixtures/{name}.listing")).unwrap()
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

fn refusal(text: &str) -> SyntaxError {
    Module::assemble(text.as_bytes()).expect_err(text)
}

#[test]
fn every_listing_comes_back_with_its_debug_information() {
    let mut with_debug_calls = 0;
    for (path, text) in listings() {
        let again = printed(&text);
        for (ours, theirs) in code(&again).into_iter().zip(code(&text)) {
            assert_eq!(ours, theirs, "{}", path.display());
        }
        assert_eq!(code(&again).len(), code(&text).len(), "{}", path.display());
        with_debug_calls += usize::from(again.contains("call void @llvm.dbg."));
    }
    assert!(with_debug_calls > 1);
}

/// LLVM's reader takes a debug node's strings as it meets the node.
#[test]
fn strings_are_written_before_the_debug_nodes_that_name_them() {
    let module = written(listing("loops.debug").as_bytes());
    let mut strings = 0;
    for index in 0..module.metadata.len() {
        let node = module.debug_node(MetadataId::new(index));
        for field in node.map_or(&[][..], |node| node.fields) {
            if let DebugField::Reference(Some(id)) = *field
                && let Metadata::String(_) = module[id]
            {
                assert!(id.index() < index);
                strings += 1;
            }
        }
    }
    assert!(strings > 10);
}

#[test]
fn rare_debug_nodes_come_back() {
    let text = r#"!named = !{!0, !1, !2, !3, !4, !5, !6}
!0 = !GenericDINode(tag: DW_TAG_entry_point, header: "a\00b", operands: {!0, null})
!1 = !DIExpression(DW_OP_deref, DW_OP_plus, 3, DW_OP_bit_piece, 0, 32)
!2 = !DIExpression(16, 18446744073709551615)
!3 = !DISubrange(count: -1, lowerBound: -9223372036854775808)
!4 = !DISubroutineType(flags: DIFlagPublic | DIFlagVector | 1048576, types: null)
!5 = !DIBasicType(tag: DW_TAG_unspecified_type, name: "x", encoding: 200)
!6 = !DITemplateValueParameter(name: "n", value: i32 4)"#;
    let text = text.replace("!0 = ", "!0 = distinct ");
    assert_eq!(code(&printed(&text)), code(&text));
}

#[test]
fn a_listing_is_the_same_however_it_was_saved() {
    let text = listing("loops.debug");
    let lines = || text.lines();
    let saved = [
        format!("\u{feff}{text}"),
        format!("{text}\0"),
        format!("\n\n{text}\r\n\x1A"),
        text.trim_end().to_owned(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n\n"),
        text.replace("\n  ", "\n\t"),
        lines().map(|line| format!("    {line}\n")).collect(),
        lines().map(|line| format!("{}\n", line.trim())).collect(),
    ];
    let expected = printed(&text);
    for (index, variant) in saved.iter().enumerate() {
        assert!(printed(variant) == expected, "{index}");
    }
}

const BRANCHING: &str = "define i32 @f(i32) {
  %2 = add i32 %0, 1
  %3 = mul i32 %0, 3
  br i1 undef, label %4, label %5

; <label>:4
  br label %5

; <label>:5
  %6 = phi i32 [ %2, %1 ], [ 7, %4 ]
  ret i32 %6
}";

#[test]
fn lines_can_be_added_and_deleted_without_renumbering() {
    let phi = |text: &str| {
        code(&printed(text))
            .into_iter()
            .rfind(|line| line.contains("phi"))
            .unwrap()
            .to_owned()
    };
    let deleted = BRANCHING.replace("  %3 = mul i32 %0, 3\n", "");
    assert_eq!(phi(&deleted), "  %5 = phi i32 [ %2, %1 ], [ 7, %3 ]");
    let added = BRANCHING.replace("  br label %5", "  %9000 = or i32 %3, 1\n  br label %5");
    let added = added.replace("[ 7,", "[ %9000,");
    assert_eq!(phi(&added), "  %7 = phi i32 [ %2, %1 ], [ %5, %4 ]");
    // What LLVM accepts means what it does there, whatever the comments say.
    let stale_comments = BRANCHING.replace(">:5", ">:9").replace(">:4", ">:5");
    assert_eq!(phi(&stale_comments), phi(BRANCHING));
}

#[test]
fn numbers_may_be_spelled_in_other_ways() {
    for (ty, spelled, printed_as) in [
        ("i32", "4294967295", "-1"),
        ("i1", "1", "true"),
        ("float", "0.1", "0x3FB99999A0000000"),
        ("float", "-0.0", "-0.000000e+00"),
        ("float", "0x7FF0000020000000", "0x7FF0000020000000"),
        ("half", "1.5", "0xH3E00"),
        ("i128", "-2", "-2"),
    ] {
        let text = printed(format!("@\"g\" = global {ty} {spelled}"));
        assert_eq!(text.trim(), format!("@g = global {ty} {printed_as}"));
    }
}

#[test]
fn an_error_shows_its_line() {
    let error = refusal(
        &BRANCHING
            .replace("  %3 = mul", "\t%\"\u{e9}\" = mull")
            .replace('\n', "\r\n"),
    );
    let expected =
        "3:9: expected an instruction, found `mull`\n %\"\u{e9}\" = mull i32 %0, 3\n        ^";
    assert_eq!(error.to_string(), expected);

    let long = refusal(&format!("!0 = !{{!\"{}\" \x1B[2J}}", "x".repeat(9000)));
    assert_eq!(
        long.message,
        "expected `,` or `}`, found a terminal's colour code"
    );
    assert!(long.source_line.starts_with("...x") && long.source_line.ends_with("\\u{1b}[2J}"));
    assert_eq!((long.column, long.source_line.len()), (9012, 133));
}

/// Each case has `^` before the fault.
fn assert_refused(marked: &str, message: &str) {
    let before = marked.split('^').next().unwrap();
    let place = (
        before.split('\n').count(),
        before.rsplit('\n').next().unwrap().len() + 1,
    );
    let error = refusal(&marked.replace('^', ""));
    assert!(error.message.contains(message), "{error}");
    assert_eq!((error.line, error.column), place, "{error}");
}

#[test]
fn faults_in_instructions_are_placed_and_named() {
    for (line, message) in [
        (
            "%a = fadd ^i32 %n, 1",
            "expected a floating-point type, found `i32`",
        ),
        (
            "%a = add ^float 1.0, 1.0",
            "expected an integer type, found `float`",
        ),
        ("%a = add ^fast i32 %n, 1", "expected a type, found `fast`"),
        (
            "%a = add i64 ^%n, 1",
            "%n has type `i32`, where `i64` is expected",
        ),
        ("%a = add i32 %n, ^%b", "%b is never defined"),
        ("%a = add i32 %n^", "expected `,`, but the line ends"),
        ("%a = add i8 1, ^256", "expected a number that fits `i8`"),
        (
            "%a = add i32 1, ^true",
            "expected a value of type `i32`, found `true`",
        ),
        (
            "%a = fadd float 1.0, ^0x3F800000",
            "has the bits of a `double`",
        ),
        ("%a = icmp ^olt i32 %n, 1", "a predicate such as `eq`"),
        (
            "%a = extractvalue { i32 } undef, ^1",
            "`{ i32 }` has no member 1",
        ),
        (
            "%a = load float, ^i32* null",
            "expected a pointer to `float`, found `i32*`",
        ),
        (
            "%a = load atomic i32, i32* null ^release",
            "an ordering that suits",
        ),
        ("^%n = add i32 1, 1", "%n is defined twice"),
        ("^%a = call void @g(i32 1)", "has no value"),
        (
            "call void ^@g()",
            "@g has type `void (i32)`, where `void ()` is expected",
        ),
        ("call void ^@h()", "@h is never defined"),
        (
            "call void @g(i32 1^",
            "expected `,` or `)`, but the line ends",
        ),
        ("call void @g(i32 1) ^#3", "#3 is never defined"),
        ("call void @g(i32 1), !dbg ^!{}", "expected a `!DILocation`"),
        ("call void @g(i32 1), !range ^!8", "!8 is never defined"),
        (
            "^call void (i32, ...) undef()",
            "another number of arguments",
        ),
        ("br label ^%nowhere", "%nowhere is never defined"),
        (
            "%a = alloca i32\n; <label>:4\n^%b = alloca i32",
            "to end the block before",
        ),
    ] {
        let text = format!("define void @f(i32 %n) {{\n{line}\nret void\n}}\ndeclare void @g(i32)");
        assert_refused(&text, message);
    }
}

#[test]
fn faults_in_definitions_are_placed_and_named() {
    for (text, message) in [
        (
            "@g = global [2 x i32] ^[i32 1]",
            "of 1 elements does not fit `[2 x i32]`",
        ),
        (
            "@g = global [1 x i32] [^i8 1]",
            "expected `i32`, found `i8`",
        ),
        (
            "@g = external global ^%missing",
            "%missing is never defined",
        ),
        ("@g = external global ^void*", "nothing can point to `void`"),
        ("%s = type {}\n^%s = type {}", "%s is defined twice"),
        ("!0 = !{}\n^!0 = !{}", "!0 is defined twice"),
        (
            "!0 = !{^!\"open}\n!1 = !{!\"\"}",
            "expected a closing `\"` on this line",
        ),
        (
            "!0 = !DIFile(^name: \"a\")",
            "expected a field of `!DIFile`, found `name`",
        ),
        (
            "!0 = !DIBasicType(encoding: ^DW_ATE_real)",
            "a `DW_ATE_` name",
        ),
        ("!0 = ^!DILocation(line: 1)", "needs a `scope`"),
        (
            "attributes #0 = { ^speedy }",
            "expected an attribute or `}`",
        ),
        (
            "^float4 main() : SV_Target",
            "expected a definition, found `float4`",
        ),
        ("@g = ^\u{a0}global i32 0", "found a no-break space"),
        ("!0 = !{!^\u{201c}a\u{201d}}", "found the character U+201C"),
        ("%s = type { %s }^", "TYPE_NESTING"),
    ] {
        assert_refused(text, message);
    }
}

#[test]
fn a_listing_that_is_cut_short_is_refused() {
    let text = listing("loops.o3");
    let first_call = text.find(" = call").unwrap();
    for end in (first_call..text.trim_end().len()).step_by(41) {
        let error = Module::parse_text(&text.as_bytes()[..end]).unwrap_err();
        assert!(error.to_string().starts_with("line "), "{error}");
    }
}

#[test]
fn a_struct_is_written_after_its_members() {
    let text = b"%outer = type { [2 x %inner], %outer* }\n%inner = type { <4 x half> }\n\
        @g = external global %outer\n";
    let read = written(text);
    let outer = read.globals[0].value_type;
    let inner = read.without_arrays(read[outer].members()[0]);
    assert_eq!(read.struct_name(inner), b"inner");
    assert!(inner < outer);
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

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_accepted_can_be_written_and_read(
        name in prop::sample::select(&["forms/rare-instructions", "forms/rare-constants", "forms/fog-full"][..]),
        (replaced, replacement) in any::<(Index, Index)>(),
    ) {
        let text = code(&listing(name)).join("\n");
        let mut words: Vec<&str> = text.split_inclusive([' ', '\n', ',', '(', ')']).collect();
        *replaced.get_mut(&mut words) = *replacement.get(&words);
        let edited = words.concat();
        match Module::assemble(edited.as_bytes()) {
            Ok(module) => prop_assert_eq!(module.verify().len(), written(edited.as_bytes()).verify().len()),
            Err(error) => prop_assert!(error.line <= edited.lines().count()),
        }
    }
}
