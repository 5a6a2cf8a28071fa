//! The rules on code, where a case of a few lines cannot show them.

use std::fmt::Write;

use dxil_analysis::validate::{Finding, Options, validate};
use dxil_bitcode::bitstream::{Bitstream, Entry};
use dxil_bitcode::ir::{BinaryOp, DebugField, DebugKind, Metadata, Op, Value};
use dxil_bitcode::{Layout, Module};
use dxil_container::{Container, FourCc};

use crate::cases::{as_dxv, bitcode, broken, edited, module_text};

/// The findings on a shader with debug information, once a part holds what `change` makes of
/// its module.
fn with_module(tag: FourCc, change: impl Fn(Module, &Container) -> Vec<u8>) -> Vec<Finding> {
    let bytes = include_bytes!("../../../fixtures/loops.debug.dxil");
    let mut container = Container::parse(bytes).unwrap();
    let program = container.part(tag).unwrap().program().unwrap();
    let bitcode = change(Module::read(program.bitcode).unwrap(), &container);
    let payload = program.with_bitcode(&bitcode).to_bytes().unwrap();
    container.set_part(tag, &payload);
    as_dxv(&container.to_bytes().unwrap()).findings
}

fn written(module: &Module) -> Vec<u8> {
    module.write(&Layout::default()).unwrap()
}

#[track_caller]
fn assert_malformed(findings: &[Finding], part: &str, words: &str) {
    let is_it = |it: &Finding| {
        it.rule.name() == "BITCODE.VALID"
            && it.location.part.as_deref() == Some(part)
            && it.message.contains(words)
    };
    assert!(findings.iter().any(is_it), "{findings:?}");
}

#[test]
fn a_function_may_have_only_one_group_of_attributes() {
    let findings = with_module(FourCc::DXIL, |mut module, _| {
        let list = &mut module.attribute_lists[0];
        list.push(list[0]);
        written(&module)
    });
    assert_malformed(&findings, "DXIL", "more than one group");
}

/// The module's bitcode once `change` has had the last record of this block and code.
fn with_operands(module: &Module, wanted: [u32; 2], change: impl Fn(&mut Vec<u64>)) -> Vec<u8> {
    let mut stream = Bitstream::read(&written(module)).unwrap();
    let (mut blocks, mut last) = (Vec::new(), None);
    for entry in &mut stream.entries {
        match entry {
            Entry::Enter { id, .. } => blocks.push(*id),
            Entry::End => drop(blocks.pop()),
            Entry::Record { code, operands, .. } if [blocks[blocks.len() - 1], *code] == wanted => {
                last = Some(operands);
            }
            _ => {}
        }
    }
    change(last.unwrap());
    stream.write().unwrap()
}

// Each is a block's id and a record's code.
const ATTRIBUTE_LIST: [u32; 2] = [9, 2];
const BINARY_OPERATION: [u32; 2] = [12, 2];
const EXTRACT_VALUE: [u32; 2] = [12, 26];
const DEBUG_FILE: [u32; 2] = [15, 16];
const DEBUG_VARIABLE: [u32; 2] = [15, 28];
const POINTER_TYPE: [u32; 2] = [17, 8];

#[test]
fn a_number_whose_low_bits_are_allowed_is_still_refused() {
    let findings = with_module(FourCc::DXIL, |module, _| {
        with_operands(&module, BINARY_OPERATION, |operands| operands[2] += 256)
    });
    assert_malformed(&findings, "DXIL", "no operator or cast has the number");
    let findings = with_module(FourCc::DXIL, |module, _| {
        with_operands(&module, EXTRACT_VALUE, |operands| operands[1] += 1 << 32)
    });
    assert_malformed(&findings, "DXIL", "has no member");
}

#[test]
fn what_llvm_passes_over_is_no_finding_and_is_written_back() {
    let changes: [fn(&Module) -> Vec<u8>; 3] = [
        |module| with_operands(module, DEBUG_VARIABLE, |operands| operands.push(0)),
        |module| with_operands(module, ATTRIBUTE_LIST, |groups| groups.insert(0, 99)),
        |module| with_operands(module, POINTER_TYPE, |operands| operands.extend([7, 7])),
    ];
    for change in changes {
        let findings = with_module(FourCc::ILDB, |module, _| {
            let bitcode = change(&module);
            let (read, layout) = Module::read_with_layout(&bitcode).unwrap();
            assert!(read.write(&layout).unwrap() == bitcode);
            assert!(written(&read) == written(&module));
            bitcode
        });
        assert!(findings.is_empty(), "{findings:?}");
    }
}

#[test]
fn the_debug_module_must_load_although_it_is_not_validated() {
    let findings = with_module(FourCc::ILDB, |module, _| {
        with_operands(&module, DEBUG_FILE, |operands| operands.push(0))
    });
    assert_malformed(&findings, "ILDB", "4 operands, where 3 are expected");
    let findings = with_module(FourCc::ILDB, |module, _| {
        let node = module.named("dx.version").unwrap()[0].unwrap().index() as u64;
        with_operands(&module, DEBUG_FILE, |operands| operands[1] = node + 1)
    });
    assert_malformed(&findings, "ILDB", "filename of the DIFile");
    let findings = with_module(FourCc::ILDB, |mut module, _| {
        module.data_layout = module.add_text("e-q32");
        written(&module)
    });
    assert_malformed(&findings, "ILDB", "\"q32\" cannot be part of a data layout");
}

#[test]
fn an_operation_may_not_be_a_functions_prefix() {
    let findings = with_module(FourCc::DXIL, |mut module, _| {
        let main = module.bodies().next().unwrap().0;
        let is_operation = |&id: &_| module.name(id).starts_with(b"dx.op.");
        let operation = module.functions().map(|it| it.0).find(is_operation);
        module[main].function_mut().unwrap().prefix = operation.map(Value::Global);
        written(&module)
    });
    let is_it = |it: &Finding| it.rule.name() == "DECL.FNISCALLED";
    assert!(findings.iter().any(is_it), "{findings:?}");
}

#[test]
fn a_finding_has_its_function_instruction_and_source_line() {
    let findings = with_module(FourCc::DXIL, |mut module, _| {
        let main = module.bodies().next().unwrap().0;
        let zero = module.add_integer(32, 0);
        let operands = module.add_list([zero, zero]);
        let (i32, code) = (
            module.common.i32,
            &mut module[main].body_mut().unwrap().instructions,
        );
        let sum = code
            .iter_mut()
            .rfind(|it| matches!(it.op, Op::Binary { .. }) && it.ty == i32)
            .unwrap();
        sum.op = Op::Binary {
            op: BinaryOp::UDIV,
            flags: Default::default(),
        };
        sum.operands = operands;
        written(&module)
    });
    let [Finding { rule, location, .. }] = &findings[..] else {
        panic!("{findings:?}");
    };
    assert_eq!(rule.name(), "INSTR.NOUDIVBYZERO");
    assert_eq!(location.function.as_deref(), Some("main"));
    assert!(
        location
            .instruction
            .as_ref()
            .unwrap()
            .ends_with("udiv i32 0, 0")
    );
    assert!(
        location
            .source
            .as_ref()
            .unwrap()
            .file
            .ends_with("loops.hlsl")
    );
}

#[test]
fn nothing_may_follow_either_module() {
    for tag in [FourCc::DXIL, FourCc::ILDB] {
        let findings = with_module(tag, |module, _| [written(&module), vec![0; 8]].concat());
        assert_malformed(&findings, &tag.to_string(), "8 bytes");
    }
}

#[test]
fn debug_information_needs_its_version() {
    let findings = with_module(FourCc::ILDB, |mut module, _| {
        module.set_named("llvm.module.flags", []);
        written(&module)
    });
    assert_malformed(&findings, "ILDB", "version 3");
}

#[test]
fn debug_information_in_the_program_must_be_well_formed() {
    let findings = with_module(FourCc::DXIL, |_, container| {
        let debug = container.part(FourCc::ILDB).unwrap().program().unwrap();
        let mut module = Module::read(debug.bitcode).unwrap();
        let fields = module.metadata.iter().find_map(|it| match *it {
            Metadata::Debug {
                kind: DebugKind::DILexicalBlock,
                fields,
                ..
            } => Some(fields),
            _ => None,
        });
        module[fields.unwrap()][0] = DebugField::Reference(None);
        written(&module)
    });
    assert_malformed(&findings, "DXIL", "scope of the DILexicalBlock");
}

#[test]
fn our_rules_find_a_loop_with_two_entries_in_any_function() {
    let edits = "> br i1 %odd, label %a, label %b\n> a:\n> br i1 %odd, label %b, label %end\n\
        > b:\n> br label %a\n> end:\n$ define void @last() {\n$   ret void\n$ }";
    let bytes = bitcode(&edited(&module_text("compute"), edits)).unwrap();
    assert!(as_dxv(&bytes).is_valid());
    assert!(broken(&validate(&bytes, &Options::default())).contains("FLOW.REDUCIBLE"));
}

#[test]
fn long_chains_of_blocks_pointers_and_metadata_need_little_stack() {
    const LINKS: usize = 20_000;
    let pointer = "i32 addrspace(3)*";
    let mut code = format!("%p0 = getelementptr i32, {pointer} @shared, i32 %id\n");
    let mut nodes = String::from("!10 = !{!\"root\"}\n");
    for (last, next) in (0..LINKS).zip(1..) {
        writeln!(code, "  br label %b{next}\nb{next}:").unwrap();
        writeln!(
            code,
            "  %p{next} = getelementptr i32, {pointer} %p{last}, i32 %id"
        )
        .unwrap();
        writeln!(nodes, "!{} = !{{!\"type\", !{}}}", next + 10, last + 10).unwrap();
    }
    write!(
        code,
        "  store i32 0, {pointer} %p{LINKS}, !tbaa !{}\n  ret void",
        LINKS + 10
    )
    .unwrap();
    let text =
        module_text("compute").replace("; globals", "@shared = addrspace(3) global i32 undef");
    let bytes = bitcode(&(text.replace("ret void", &code) + &nodes)).unwrap();
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    let report = thread
        .spawn(move || as_dxv(&bytes))
        .unwrap()
        .join()
        .unwrap();
    assert_eq!(report.findings, []);
}

#[test]
fn named_metadata_may_be_defined_only_once() {
    let findings = with_module(FourCc::DXIL, |mut module, _| {
        module
            .named_metadata
            .extend(module.named_metadata.last().copied());
        written(&module)
    });
    assert!(
        findings
            .iter()
            .any(|it| it.message.contains("defined twice")),
        "{findings:?}"
    );
}

#[test]
fn a_kind_of_metadata_cannot_have_the_highest_number() {
    let findings = with_module(FourCc::DXIL, |mut module, _| {
        module.metadata_kinds[1].number = u32::MAX;
        written(&module)
    });
    assert_malformed(&findings, "DXIL", "no kind of metadata");
}
