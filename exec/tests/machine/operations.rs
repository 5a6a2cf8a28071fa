//! The table of operations, and the instructions that no HLSL leads to.

use dxil_container::ShaderKind;
use dxil_shader::ops::{Category, OpType, Opcode, Operation, Parameter};

use crate::listing::{assemble, trace};

const HANDLES: &str = "
%dx.types.Handle = type { i8* }
declare %dx.types.Handle @dx.op.heap(i32, i32, i1, i1)
declare %dx.types.Handle @dx.op.annotate(i32, %dx.types.Handle, { i32, i32 })";

/// A `RWTexture2D`, a sampler, and what the other operands that are not numbers need.
const PROLOGUE: &str = "
%texture.bare = call %dx.types.Handle @dx.op.heap(i32 218, i32 0, i1 false, i1 false)
%texture = call %dx.types.Handle @dx.op.annotate(i32 216, %dx.types.Handle %texture.bare, { i32, i32 } { i32 4098, i32 265 })
%sampler.bare = call %dx.types.Handle @dx.op.heap(i32 218, i32 0, i1 true, i1 false)
%sampler = call %dx.types.Handle @dx.op.annotate(i32 216, %dx.types.Handle %sampler.bare, { i32, i32 } { i32 14, i32 0 })
%object = load %buffer, %buffer* @buffer
%register = alloca float";

/// The first type that an operation is overloaded on.
fn overload(operation: &Operation) -> &'static str {
    let overloads = operation.overloads.iter();
    let mut names = overloads.flat_map(|set| set.types.names().chain(set.vector_elements.names()));
    match names.next() {
        _ if operation.opcode == Opcode::CREATE_HANDLE_FOR_LIB => "%buffer",
        Some("f16") => "half",
        Some("f32") => "float",
        Some("f64") => "double",
        name => name.unwrap_or("void"),
    }
}

fn spelled(ty: OpType, overload: &str) -> String {
    let of = |member: &str, count: usize| vec![member; count].join(", ");
    match ty {
        OpType::Void => "void".into(),
        OpType::I1 | OpType::I1PerLane => "i1".into(),
        OpType::I8 => "i8".into(),
        OpType::I16 => "i16".into(),
        OpType::I32 | OpType::I32PerLane => "i32".into(),
        OpType::I64 => "i64".into(),
        OpType::F16 => "half".into(),
        OpType::F32 => "float".into(),
        OpType::F64 => "double".into(),
        OpType::F32Pointer => "float*".into(),
        OpType::T | OpType::ElementOfT => overload.into(),
        OpType::Handle => "%dx.types.Handle".into(),
        OpType::ResRet => format!("{{ {}, i32 }}", of(overload, 4)),
        OpType::FourT | OpType::CBufRet => format!("{{ {} }}", of(overload, 4)),
        OpType::Dimensions | OpType::FourI32 => format!("{{ {} }}", of("i32", 4)),
        OpType::TwoI32 | OpType::SplitDouble | OpType::ResourceProperties => "{ i32, i32 }".into(),
        OpType::ResBind => "{ i32, i32, i32, i8 }".into(),
        OpType::SamplePos => "{ float, float }".into(),
        OpType::I32WithCarry => "{ i32, i1 }".into(),
        _ => panic!("no operation that is run should have a {ty:?}"),
    }
}

fn argument(parameter: &Parameter, ty: &str) -> &'static str {
    match (parameter.ty, parameter.name) {
        (OpType::Handle, "sampler") => "%sampler",
        (OpType::Handle, _) => "%texture",
        (OpType::F32Pointer, _) => "%register",
        (OpType::ResBind, _) => "{ i32 0, i32 0, i32 0, i8 1 }",
        (OpType::I8, "resourceClass" | "mask") => "1",
        _ if ty == "%buffer" => "%object",
        _ => "zeroinitializer",
    }
}

/// A shader that calls an operation once.
fn calling(operation: &Operation) -> Vec<u8> {
    let stages = [(ShaderKind::COMPUTE, "cs"), (ShaderKind::PIXEL, "ps")];
    let stage = stages
        .iter()
        .find(|(kind, _)| operation.stages.contains(*kind));
    let (overload, class) = (overload(operation), operation.class);
    let (mut types, mut arguments) = (String::new(), String::new());
    for parameter in class.parameters {
        let ty = spelled(parameter.ty, overload);
        types += &format!(", {ty}");
        arguments += &format!(", {ty} {}", argument(parameter, &ty));
    }
    let (result, opcode) = (spelled(class.result, overload), operation.opcode.0);
    let name = if result == "void" { "" } else { "%result = " };
    assemble(
        stage.map_or("vs", |(_, stage)| stage),
        &format!("{HANDLES}\ndeclare {result} @dx.op.tested(i32{types})"),
        &format!("{PROLOGUE}\n{name}call {result} @dx.op.tested(i32 {opcode}{arguments})"),
    )
}

fn may_be_refused(operation: &Operation) -> bool {
    use Category::*;
    let stages = [ShaderKind::COMPUTE, ShaderKind::VERTEX, ShaderKind::PIXEL];
    matches!(operation.category, RayQuery | Feedback | Reserved)
        || operation.opcode.is_experimental()
        || operation.opcode == Opcode::ATTRIBUTE_AT_VERTEX
        || !stages.iter().any(|&stage| operation.stages.contains(stage))
}

#[test]
fn every_operation_is_run_or_is_refused_by_name() {
    for operation in Operation::all() {
        let (name, opcode) = (operation.name, operation.opcode.0);
        if may_be_refused(operation) {
            let call = format!("call void @dx.op.tested(i32 {opcode})");
            let shader = assemble("cs", "declare void @dx.op.tested(i32)", &call);
            let error = trace(&shader).unwrap_err();
            assert!(
                error
                    .message()
                    .starts_with(&format!("{name} cannot be run: ")),
                "{error}"
            );
            continue;
        }
        let steps = trace(&calling(operation)).unwrap_or_else(|error| panic!("{name}: {error}"));
        // A trace shows no handle.
        let is_shown = steps
            .iter()
            .any(|step| step.instruction.contains("@dx.op.tested"));
        assert!(
            is_shown || operation.category == Category::Handle,
            "{name} was not run"
        );
    }
}

/// The values that a compute shader's instructions give.
fn values(declarations: &str, main: &str) -> Vec<String> {
    let steps = trace(&assemble("cs", declarations, main))
        .unwrap()
        .into_iter();
    steps
        .map(|step| step.value)
        .filter(|value| !value.is_empty())
        .collect()
}

#[test]
fn operations_with_two_results() {
    let declarations = "
        declare { i32, i32 } @dx.op.two(i32, i32, i32)
        declare { i32, i1 } @dx.op.carry(i32, i32, i32)";
    let main = "
        %imul = call { i32, i32 } @dx.op.two(i32 41, i32 -65536, i32 -196608)
        %umul = call { i32, i32 } @dx.op.two(i32 42, i32 -2147483647, i32 6)
        %udiv = call { i32, i32 } @dx.op.two(i32 43, i32 17, i32 5)
        %uaddc = call { i32, i1 } @dx.op.carry(i32 44, i32 -1, i32 3)
        %usubb = call { i32, i1 } @dx.op.carry(i32 45, i32 3, i32 -1)";
    let expected = [
        "{ 3, 0 }",
        "{ 3, 6 }",
        "{ 3, 2 }",
        "{ 2, true }",
        "{ 4, true }",
    ];
    assert_eq!(values(declarations, main), expected);
}

#[test]
fn vectors_and_aggregates() {
    let main = "
        %wide = bitcast <2 x i32> <i32 1, i32 2> to i64
        %parts = bitcast i64 %wide to <4 x i16>
        %mixed = shufflevector <4 x i16> %parts, <4 x i16> <i16 7, i16 8, i16 9, i16 10>, <3 x i32> <i32 2, i32 5, i32 undef>
        %nested = insertvalue { i32, [2 x i64] } zeroinitializer, i64 %wide, 1, 1
        %cell = alloca { i32, [2 x i64] }
        store { i32, [2 x i64] } %nested, { i32, [2 x i64] }* %cell
        %member = getelementptr { i32, [2 x i64] }, { i32, [2 x i64] }* %cell, i32 0, i32 1, i32 1
        %halves = bitcast i64* %member to <2 x i32>*
        %loaded = load <2 x i32>, <2 x i32>* %halves";
    let expected = [
        "8589934593",
        "{ 1, 0, 2, 0 }",
        "{ 2, 8, undef }",
        "{ 0, 0, 8589934593 }",
        "{ 1, 2 }",
    ];
    assert_eq!(values("", main), expected);
}

#[test]
fn a_pointer_cannot_reach_another_variable() {
    let declarations = "
        @first = internal global [2 x i32] [i32 1, i32 2]
        @second = internal global [2 x i32] [i32 3, i32 4]";
    let main = "
        %beyond = getelementptr [2 x i32], [2 x i32]* @first, i32 0, i32 2
        store i32 9, i32* %beyond
        %past = load i32, i32* %beyond
        %wrapped = load i32, i32* getelementptr ([2 x i32], [2 x i32]* @first, i32 0, i32 1073741824)
        %neighbour = load i32, i32* getelementptr ([2 x i32], [2 x i32]* @second, i32 0, i32 0)";
    assert_eq!(values(declarations, main), ["0", "0", "3"]);
}
