//! Code that DXC does not write, and that is simplest to state as a listing.

use dxil_base::{ErrorKind, Result};
use dxil_bitcode::ir::{ConstantKind, Value};
use dxil_bitcode::{Layout, Module};
use dxil_shader::Shader;

/// A compute shader. `%x` and `%y` are floats and `%n` an integer that it cannot know, and
/// `STORE(value)` stores an integer.
fn listing(body: &str) -> String {
    let store =
        "call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %out, i32 0, i32 undef, i32 ";
    let rest = ", i32 undef, i32 undef, i32 undef, i8 1)";
    let body = body.replace("STORE(", store).replace(");", rest);
    format!(
        r#"target triple = "dxil-ms-dx"
%dx.types.Handle = type {{ i8* }}
%struct.RWByteAddressBuffer = type {{ i32 }}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.threadId.i32(i32, i32)
declare i1 @dx.op.waveAnyTrue(i32, i1)
declare i32 @dx.op.tempRegLoad.i32(i32, i32)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
define void @main() {{
entry:
  %out = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %n = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %m = call i32 @dx.op.threadId.i32(i32 93, i32 1)
  %x = bitcast i32 %n to float
  %y = bitcast i32 %m to float
{body}
  ret void
}}
!dx.shaderModel = !{{!0}}
!dx.resources = !{{!1}}
!dx.entryPoints = !{{!4}}
!0 = !{{!"cs", i32 6, i32 0}}
!1 = !{{null, !2, null, null}}
!2 = !{{!3}}
!3 = !{{i32 0, %struct.RWByteAddressBuffer* undef, !"results", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}}
!4 = !{{void ()* @main, !"main", null, !1, !5}}
!5 = !{{i32 4, !6}}
!6 = !{{i32 8, i32 1, i32 1}}
"#
    )
}

fn of_module(module: &Module) -> Result<String> {
    dxil_hlsl::to_string(&Shader::parse(&module.write(&Layout::default())?)?)
}

fn of_listing(listing: &str) -> Result<String> {
    of_module(&Module::parse_text(listing.as_bytes()).unwrap())
}

#[track_caller]
fn has(body: &str, lines: &[&str]) {
    let text = of_listing(&listing(body))
        .unwrap()
        .replace("dispatchThreadID", "id");
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(flat.contains(&lines.join(" ")), "{text}");
}

#[test]
fn a_comparison_that_holds_for_nan_still_does() {
    let stored = |test: &str| format!("%c = fcmp fast {test}\n%v = zext i1 %c to i32\nSTORE(%v);");
    has(
        &stored("ult float %x, %y"),
        &["!(asfloat(id.x) >= asfloat(id.y))"],
    );
    has(&stored("une float %x, %x"), &["isnan(asfloat(id.x))"]);
    has(&stored("ord float %x, 0.0"), &["!isnan(asfloat(id.x))"]);
}

#[test]
fn an_operator_that_has_a_sign_keeps_it() {
    has(
        "%v = sdiv i32 %n, %m\nSTORE(%v);",
        &["int(id.x) / int(id.y)"],
    );
    has(
        "%s = ashr i32 %n, 3\n%v = lshr i32 %s, 1\nSTORE(%v);",
        &["uint(int(id.x) >> 3) >> 1"],
    );
    has("%v = shl i32 1, %n\nSTORE(%v);", &["1u << id.x"]);
}

#[test]
fn arithmetic_that_may_overflow_is_unsigned() {
    let halved = |flag| format!("%d = mul {flag} i32 %n, 2\n%v = sdiv i32 %d, 2\nSTORE(%v);");
    has(&halved(""), &["int(id.x * 2) / 2"]);
    has(&halved("nsw"), &["int(id.x) * 2 / 2"]);
}

#[test]
fn a_long_vector_is_refused_where_the_shader_model_has_none() {
    let body = "%a = insertelement <9 x i32> zeroinitializer, i32 %n, i32 0
        %b = mul <9 x i32> %a, %a
        %v = extractelement <9 x i32> %b, i32 %m
        STORE(%v);";
    let error = of_listing(&listing(body)).unwrap_err();
    assert!(error.message().contains("more than four"), "{error}");
}

#[test]
fn arithmetic_that_is_not_fast_is_precise() {
    let body = "%p = fmul float %x, %y\n%v = bitcast float %p to i32\nSTORE(%v);";
    has(body, &["precise float"]);
    assert!(
        !of_listing(&listing(&body.replace("fmul", "fmul fast")))
            .unwrap()
            .contains("precise")
    );
}

#[test]
fn a_wave_operation_is_not_put_where_fewer_lanes_would_run_it() {
    let body = "%a = icmp eq i32 %n, 1\n%b = icmp eq i32 %m, 2\n%any = call i1 @dx.op.waveAnyTrue(i32 113, i1 %b)
        %c = and i1 %a, %any\n%v = zext i1 %c to i32\nSTORE(%v);";
    has(body, &["= WaveActiveAnyTrue(id.y == 2);"]);
}

#[test]
fn phis_that_exchange_their_values_go_through_a_third_variable() {
    let body = "br label %loop
        loop:\n%a = phi i32 [ %n, %entry ], [ %b, %again ]\n%b = phi i32 [ 7, %entry ], [ %a, %again ]
        %c = icmp ult i32 %a, %b\nbr i1 %c, label %again, label %end
        again:\nbr label %loop\nend:\nSTORE(%a);";
    has(
        body,
        &[
            "uint thread2 = thread;",
            "thread = threadValue;",
            "threadValue = thread2;",
        ],
    );
}

#[test]
fn what_hlsl_cannot_say_is_refused_by_name_and_place() {
    let error = of_listing(&listing(
        "%v = call i32 @dx.op.tempRegLoad.i32(i32 0, i32 0)\nSTORE(%v);",
    ))
    .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(
        error
            .to_string()
            .contains("function main: block 0, instruction 5: TempRegLoad"),
        "{error}"
    );

    let two_entries = "%c = icmp eq i32 %n, 0\nbr i1 %c, label %a, label %b
        a:\nbr label %b\nb:\nbr i1 %c, label %a, label %end\nend:";
    assert!(
        of_listing(&listing(two_entries))
            .unwrap_err()
            .message()
            .contains("two entries")
    );
}

#[test]
fn a_name_can_add_no_flag_and_end_no_comment() {
    let hostile = listing("STORE(%n);")
        .replace("!\"main\"", r#"!"m -Od\0A#include */""#)
        .replace("!\"results\"", r#"!"float4; //""#);
    let text = of_listing(&hostile).unwrap();
    assert_eq!(
        text.lines().next(),
        Some("// dxc -T cs_6_0 -E m_Od_include -HV 2021")
    );
    assert!(
        text.contains("RWByteAddressBuffer float4_2 : register(u0);"),
        "{text}"
    );
}

#[test]
fn a_resource_that_nothing_uses_stays_bound() {
    has(
        "",
        &[
            "if (f32tof16(0.0) == 0) return;",
            "uint4 size;",
            "float sum = 0.0;",
            "sum += results.Load(0);",
        ],
    );
    assert!(
        !of_listing(&listing("STORE(%n);"))
            .unwrap()
            .contains("keepUnusedResources")
    );
}

#[test]
fn a_signature_that_dxc_would_pack_otherwise_does_not_compile_unnoticed() {
    let with_second_in_row = |row: u32, column: u32| {
        let listing = format!(
            r#"define void @main() {{
  ret void
}}
!dx.shaderModel = !{{!0}}
!dx.entryPoints = !{{!1}}
!0 = !{{!"ps", i32 6, i32 0}}
!1 = !{{void ()* @main, !"main", !2, null, null}}
!2 = !{{!3, null, null}}
!3 = !{{!4, !5}}
!4 = !{{i32 0, !"A", i8 9, i8 0, !6, i8 2, i32 1, i8 3, i32 0, i8 0, null}}
!5 = !{{i32 1, !"B", i8 9, i8 0, !6, i8 2, i32 1, i8 1, i32 {row}, i8 {column}, null}}
!6 = !{{i32 0}}"#
        );
        of_listing(&listing).unwrap()
    };
    assert!(!with_second_in_row(0, 3).contains("#error"));
    assert!(
        with_second_in_row(1, 0)
            .contains("#error \"B is in register 1.x, and DXC packs it into 0.w\"")
    );
}

/// Each link uses the one before twice, so text that copied it would double every time.
#[test]
fn a_chain_of_a_hundred_thousand_takes_little_stack_and_linear_text() {
    const LINKS: usize = 100_000;
    let link = |at: usize| match at % 100 {
        0 => format!("%v{} = mul i32 %v{at}, %v{at}\n", at + 1),
        _ => format!("%v{} = xor i32 %v{at}, {at}\n", at + 1),
    };
    let body = format!(
        "%v0 = add i32 %n, 1\n{}STORE(%v{LINKS});",
        (0..LINKS).map(link).collect::<String>()
    );
    let text = of_listing(&listing(&body)).unwrap();
    assert!((LINKS..30 * LINKS).contains(&text.len()), "{}", text.len());
}

#[test]
fn nesting_is_written_up_to_its_limit_and_refused_beyond() {
    let nested = |depth: usize| {
        let open = |at| {
            format!(
                "%c{at} = icmp ugt i32 %n, {at}\nbr i1 %c{at}, label %in{at}, label %out{at}\nin{at}:\nSTORE({at});\n"
            )
        };
        let close = |at| format!("br label %out{at}\nout{at}:\nSTORE({at});\n");
        of_listing(&listing(
            &(0..depth)
                .map(open)
                .chain((0..depth).rev().map(close))
                .collect::<String>(),
        ))
    };
    let most = dxil_base::limits::HLSL_NESTING.max;
    assert_eq!(nested(most).unwrap().matches("if (").count(), most);
    assert_eq!(nested(most + 1).unwrap_err().kind(), ErrorKind::Limit);
}

/// Changes a number, or gives an instruction another operand of the same type.
fn damage(module: &mut Module, next: &mut impl FnMut(usize) -> usize) {
    let count = module.constants.len();
    if let ConstantKind::Integer(number) = &mut module.constants[next(count)].kind {
        *number = [0, 1, 2, 3, 5, 64, -1, i32::MAX.into(), *number + 1][next(9)];
    }
    let functions: Vec<_> = module.bodies().map(|(id, _)| id).collect();
    let function = functions[next(functions.len())];
    let body = module[function].body().unwrap();
    let (at, other) = (next(body.instructions.len()), next(body.instructions.len()));
    let mut operands = module[body.instructions[at].operands].to_vec();
    for &new in module[body.instructions[other].operands]
        .iter()
        .filter(|new| !matches!(new, Value::Index(_) | Value::Global(_)))
    {
        let position = next(operands.len().max(1));
        if let Some(old) = operands
            .get_mut(position)
            .filter(|old| module.type_of(**old, body) == module.type_of(new, body))
        {
            *old = new;
        }
    }
    let operands = module.add_list(operands);
    module[function].body_mut().unwrap().instructions[at].operands = operands;
}

#[test]
fn damaged_code_gives_text_or_an_error() {
    const ROUNDS: usize = 12;
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures")).unwrap();
    let mut paths: Vec<_> = folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "dxil"))
        .collect();
    paths.sort();
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut next = |below: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) as usize % below
    };
    let (mut written, mut refused) = (0, 0);
    for path in paths {
        let bytes = std::fs::read(path).unwrap();
        let shader = Shader::parse(&bytes).unwrap();
        let Some(program) = shader
            .program()
            .ok()
            .filter(|program| program.module().bodies().next().is_some())
        else {
            continue;
        };
        for round in 0..ROUNDS {
            let mut module = program.module().clone();
            (0..=round % 6).for_each(|_| damage(&mut module, &mut next));
            match of_module(&module) {
                Ok(text) => written += usize::from(text.starts_with("// dxc -T ")),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(written > 50 && refused > 50, "{written} {refused}");
}
