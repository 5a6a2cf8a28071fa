//! Edits give the text that they should, and a module with a bad id is refused.

use dxil_bitcode::ir::*;
use dxil_bitcode::{Layout, text::Printer};

const COUNTING: &str = "\
@total = global i32 0

define i32 @f(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %loop

end:
  ret i32 %next
}
";
const PHI: InstructionId = InstructionId::new(1);
const NEXT: InstructionId = InstructionId::new(2);
const DONE: InstructionId = InstructionId::new(3);
const F: GlobalId = GlobalId::new(1);

fn counting() -> Module {
    Module::parse_text(COUNTING.as_bytes()).unwrap()
}

/// The text of what the module writes, without comments or empty lines.
fn written(module: &Module) -> String {
    let again = Module::read(&module.write(&Layout::default()).unwrap()).unwrap();
    let mut out = Vec::new();
    let printer = Printer::new(&again);
    printer.write(&mut out, &mut |_, _, _| {}).unwrap();
    let text = String::from_utf8_lossy(&out);
    let lines = text
        .lines()
        .map(|line| line.split("  ; ").next().unwrap().trim());
    Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
}

fn assert_holds(module: &Module, lines: &[&str]) {
    let text = written(module);
    assert!(text.contains(&lines.join("\n")), "{text}");
}

/// The first module in a fixture that has debug information, if `debug`, or else the first of all.
fn fixture(name: &str, debug: bool) -> Module {
    let file = std::fs::read(format!("../fixtures/{name}")).unwrap();
    let starts = (0..file.len()).filter(|&at| file[at..].starts_with(b"BC\xC0\xDE"));
    let mut modules = starts.map(|at| Module::read(&file[at..]).unwrap());
    (modules.find(|module| !debug || !module.locations.is_empty())).unwrap()
}

#[test]
fn new_instructions_name_each_other_and_the_value_that_they_replace() {
    let mut module = counting();
    let mut body = module.edit_body(F).unwrap();
    let next = Value::Instruction(NEXT);
    let mut cursor = body.after(NEXT);
    let square = cursor.binary(BinaryOp::MUL, next, next);
    let sum = cursor.binary(BinaryOp::ADD, square, next);
    cursor.store(sum, Value::Global(GlobalId::new(0)));
    body.replace_uses(next, sum);
    let moved = body.finish().unwrap();
    assert_eq!(moved.instruction(DONE), Some(InstructionId::new(6)));
    let lines = [
        "%i = phi i32 [ 0, %entry ], [ %1, %loop ]",
        "%next = add i32 %i, 1",
        "%0 = mul i32 %next, %next",
        "%1 = add i32 %0, %next",
        "store i32 %1, i32* @total",
        "%done = icmp eq i32 %1, %n",
    ];
    assert_holds(&module, &lines);
}

#[test]
fn a_replacement_that_is_replaced_leads_on() {
    let mut module = counting();
    let mut body = module.edit_body(F).unwrap();
    body.replace(NEXT, Value::Instruction(PHI));
    body.replace(PHI, Value::Argument(0));
    assert_eq!(body.finish().unwrap().instruction(NEXT), None);
    assert_holds(&module, &["loop:", "%done = icmp eq i32 %n, %n"]);
}

#[test]
fn a_split_moves_the_edges_of_phis_and_makes_room_for_a_branch() {
    let mut module = counting();
    let mut body = module.edit_body(F).unwrap();
    let head = body.block_of(DONE);
    let tail = body.split_before(DONE);
    let extra = body.add_block_after(head);
    let mut cursor = body.at_end(extra);
    cursor.store(Value::Argument(0), Value::Global(GlobalId::new(0)));
    cursor.branch(tail);
    body.remove(body.terminator(head).unwrap());
    let mut cursor = body.at_end(head);
    let is_less = cursor.compare(Predicate::ULT, Value::Instruction(PHI), Value::Argument(0));
    cursor.branch_if(is_less, extra, tail);
    assert_eq!(body.finish().unwrap().block(tail), Some(BlockId::new(3)));
    let lines = [
        "%i = phi i32 [ 0, %entry ], [ %next, %2 ]",
        "%next = add i32 %i, 1",
        "%0 = icmp ult i32 %i, %n",
        "br i1 %0, label %1, label %2",
        "; <label>:1",
        "store i32 %n, i32* @total",
        "br label %2",
        "; <label>:2",
        "%done = icmp eq i32 %next, %n",
    ];
    assert_holds(&module, &lines);
}

#[test]
fn a_new_function_calls_an_old_one_with_a_new_variable() {
    let mut module = counting();
    let seed = module.add_variable("seed", module.common.i32, 3);
    let function = module.define_function("g", module[F].value_type).unwrap();
    let mut body = module.edit_body(function).unwrap();
    let unreachable = body.instructions().next().unwrap();
    body.remove(unreachable);
    let mut cursor = body.before(unreachable);
    let loaded = cursor.load(Value::Global(seed)).unwrap();
    let result = cursor.call(F, &[loaded]).unwrap();
    cursor.ret(Some(result));
    body.finish().unwrap();
    assert_holds(&module, &["@seed = external addrspace(3) global i32"]);
    let lines = [
        "define i32 @g(i32) {",
        "%2 = load i32, i32 addrspace(3)* @seed",
        "%3 = call i32 @f(i32 %2)",
        "ret i32 %3",
    ];
    assert_holds(&module, &lines);
}

#[test]
fn an_edit_that_does_not_fit_is_refused_and_changes_nothing() {
    type Edit = fn(&mut dxil_bitcode::edit::BodyEditor);
    let edits: [(Edit, &str); 6] = [
        (|body| body.remove(NEXT), "not in the body"),
        (|body| body.remove(InstructionId::new(0)), "terminator"),
        (|body| body.before(NEXT).ret(None), "terminator"),
        (
            |body| body.set_operand(NEXT, 0, Value::Argument(7)),
            "argument 7",
        ),
        (
            |body| body.set_operand(NEXT, 0, Value::Instruction(DONE)),
            "type of the result",
        ),
        (
            |body| body.replace(NEXT, Value::Instruction(NEXT)),
            "circle",
        ),
    ];
    for (edit, fault) in edits {
        let mut module = counting();
        let mut body = module.edit_body(F).unwrap();
        edit(&mut body);
        let error = body.finish().unwrap_err().to_string();
        assert!(
            error.starts_with("function @f: ") && error.contains(fault),
            "{error}"
        );
        assert_eq!(written(&module), written(&counting()));
    }
}

#[test]
fn a_bad_id_is_an_error() {
    const FAR: usize = 1 << 20;
    fn next(module: &mut Module) -> &mut Instruction {
        &mut module[F].body_mut().unwrap()[NEXT]
    }
    fn operand(module: &mut Module, value: Value) {
        let operands = next(module).operands;
        module[operands][0] = value;
    }
    let damages: [fn(&mut Module); 17] = [
        |module| operand(module, Value::Constant(ConstantId::new(FAR))),
        |module| operand(module, Value::Global(GlobalId::new(FAR))),
        |module| operand(module, Value::Instruction(InstructionId::new(FAR))),
        |module| operand(module, Value::Metadata(MetadataId::new(FAR))),
        |module| operand(module, Value::Block(BlockId::new(0))),
        |module| next(module).ty = TypeId::new(FAR),
        |module| next(module).operands = List::EMPTY,
        |module| next(module).location = Some(LocationId::new(FAR)),
        |module| next(module).name = Module::default().add_text([b'x'; 999]),
        |module| {
            next(module).attachments = module.add_list([Attachment::new(9, MetadataId::new(0))])
        },
        |module| module[F].function_mut().unwrap().attributes = Some(AttributesId::new(FAR)),
        |module| module[F].section = Some(0),
        |module| _ = module[F].body_mut().unwrap().instructions.pop(),
        |module| module.set_named("a", [MetadataId::new(FAR)]),
        |module| _ = module.add_constant(TypeId::new(FAR), ConstantKind::Null),
        |module| _ = module.add_metadata(Metadata::Value(Value::Index(0))),
        |module| _ = module.pointer_to(TypeId::new(module.types().len()), 0),
    ];
    for (index, damage) in damages.into_iter().enumerate() {
        let mut module = counting();
        damage(&mut module);
        assert!(module.write(&Layout::default()).is_err(), "{index}");
        assert!(module.compact().is_err(), "{index}");
    }
}

#[test]
fn compacting_keeps_the_text_and_drops_what_nothing_reaches() {
    for (name, debug) in [
        ("loops.debug.dxil", true),
        ("every_class.library.dxil", false),
        ("forms/rare-constants.bc", false),
        ("forms/rare-instructions.bc", false),
    ] {
        let mut module = fixture(name, debug);
        let before = written(&module);
        let secret = Metadata::String(module.add_text("secret"));
        module.add_metadata(secret);
        module.compact().unwrap();
        assert_eq!(written(&module), before, "{name}");
        let mut ids = (0..module.metadata.len()).map(MetadataId::new);
        assert!(!ids.any(|id| module.metadata_string(id) == Some(b"secret")));
    }
}

#[test]
fn stripping_leaves_the_code_and_no_debug_information() {
    let mut module = fixture("loops.debug.dxil", true);
    let count = |module: &Module, word| written(module).matches(word).count();
    let operations = count(&module, "@dx.op.");
    assert!(count(&module, "call void @llvm.dbg.") > 0);
    module.strip_debug_info().unwrap();
    assert_eq!(count(&module, "@dx.op."), operations);
    assert_eq!(count(&module, "llvm.dbg") + count(&module, "!dbg"), 0);
    let is_debug = |item: &Metadata| matches!(item, Metadata::Debug { .. });
    assert!(!module.metadata.iter().any(is_debug));
}

#[test]
fn a_global_can_be_removed_unless_code_uses_it() {
    let text = "@a = global i32 1\n@b = global i32 2\n@c = global i32* @b\n\
        !n = !{!0}\n!0 = !{i32* @a}\n";
    let mut module = Module::parse_text(text.as_bytes()).unwrap();
    let error = module.remove_globals(|id, _| id.index() == 1).unwrap_err();
    assert_eq!(error.message(), "@b is still used");
    module.remove_globals(|id, _| id.index() == 0).unwrap();
    let lines = [
        "@b = global i32 2",
        "@c = global i32* @b",
        "!n = !{!0}",
        "!0 = !{i32* undef}",
    ];
    assert_eq!(written(&module), lines.join("\n"));
}
