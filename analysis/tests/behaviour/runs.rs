//! What running two shaders can and cannot conclude.

use crate::behaviour;
use crate::frame::shader;
use dxil_analysis::diff::{Behaviour, BehaviourVerdict as Verdict};
use dxil_exec::{Executable, Options, pipeline::Pipeline};
use dxil_shader::Shader;

pub fn holds(witness: &str, file: &[u8]) -> bool {
    let shader = Shader::parse(file).unwrap();
    let mut pipeline = Pipeline::parse(witness.as_bytes(), |_| unreachable!()).unwrap();
    let executable = Executable::new(&shader, &Options::default()).unwrap();
    let launch = pipeline.launch().unwrap();
    let outcome = executable
        .run(&mut pipeline.bind(&shader).unwrap(), &launch)
        .unwrap();
    pipeline.store(&outcome.emitted).unwrap();
    pipeline.check().unwrap().iter().all(|result| result.passed)
}

/// The answer, of which any witness has been tried on both shaders.
pub fn checked(old: &[u8], new: &[u8]) -> Behaviour {
    let found = behaviour(old, new);
    assert_eq!(found.witness.is_some(), found.verdict == Verdict::Differs);
    if let Some(witness) = &found.witness {
        assert!(holds(witness, old) && !holds(witness, new), "{witness}");
    }
    found
}

#[track_caller]
fn expect(old: &str, new: &str, verdict: Verdict, words: &str) {
    let found = checked(&shader(old), &shader(new));
    assert!(
        found.verdict == verdict && found.to_string().contains(words),
        "{found}"
    );
}

#[test]
fn a_difference_names_the_output_and_both_values() {
    expect(
        "%r = add i32 %id, 5",
        "%r = add i32 %id, 7",
        Verdict::Differs,
        "byte 0 of results[0] was 5 and is 7",
    );
    expect(
        "out 1, 0.5",
        "out 1, 0.25",
        Verdict::Differs,
        "SV_Target0.y of pixel 0 was 0.5 and is 0.25",
    );
    let discard = "out 0, %x; call void @dx.op.discard(i32 82, i1 true)";
    expect(
        "out 0, %x",
        discard,
        Verdict::Differs,
        "pixel 0 was kept and is discarded",
    );
}

#[test]
fn a_difference_that_needs_a_signed_overflow_is_no_witness_and_does_not_pass() {
    let doubled = |flag| format!("%d = mul {flag} i32 %a, 65536; %r = sdiv i32 %d, 65536");
    let folded = "%r = add i32 %a, 0";
    expect(&doubled("nsw"), folded, Verdict::Unknown, "overflows");
    expect(&doubled(""), folded, Verdict::Differs, "results[0]");
    expect(
        &doubled("nsw"),
        "%r = add i32 %a, 1",
        Verdict::Differs,
        "results[0]",
    );
}

#[test]
fn inputs_are_steered_to_a_block_behind_two_magic_numbers() {
    let body = |value| {
        format!(
            "%s = icmp eq i32 %a, 777777; br i1 %s, label %first, label %end
            first:; %t = icmp eq i32 %b, -123456; br i1 %t, label %second, label %end
            second:; put %data, %id, 0, {value}; br label %end
            end:"
        )
    };
    expect(&body(1), &body(2), Verdict::Differs, "was 1 and is 2");
}

#[test]
fn a_changed_block_that_no_input_reaches_is_said() {
    let body = |value| {
        format!(
            "%s = mul i32 %a, %a; %t = icmp eq i32 %s, 2; br i1 %t, label %never, label %end
            never:; put %data, %id, 0, {value}; br label %end
            end:"
        )
    };
    expect(
        &body(1),
        &body(2),
        Verdict::Agrees,
        "reached 4 of 6 blocks, and missed 2 that changed",
    );
}

#[test]
fn rounding_is_no_difference_however_it_is_amplified() {
    let cancelled = "%s = fadd float %x, 16777216.0; %f = fsub float %s, 16777216.0";
    expect(cancelled, "%f = fadd float %x, 0.0", Verdict::Agrees, "");

    // At each whole number, the two roundings can fall on either side of it.
    let floor =
        |product| format!("%s = uitofp i32 %few to float; {product}; %r = fptoui float %u to i32");
    let thirds = floor("%t = fmul float %s, 0x3FD5555540000000; %u = fmul float %t, 3.0");
    expect(
        &thirds,
        &floor("%t = fdiv float %s, 3.0; %u = fmul float %t, 3.0"),
        Verdict::Agrees,
        "",
    );

    let hash = |sum| {
        format!("{sum}; %u = op float Sin %t; %v = fmul float %u, 43758.5; %f = op float Frc %v")
    };
    let [left, right] = [
        "%s = fadd float %x, %y; %t = fadd float %s, %z",
        "%s = fadd float %z, %y; %t = fadd float %s, %x",
    ];
    expect(&hash(left), &hash(right), Verdict::Agrees, "");
}

#[test]
fn the_rounding_of_a_folded_constant_is_no_difference() {
    let with_one = |sum| {
        format!(
            "%s = op float FAbs %x; %t = fadd fast float %s, 2.0; %u = op float Saturate %t; {sum}"
        )
    };
    let apart =
        with_one("%v = fsub fast float 1.0, %u; %f = fadd fast float %v, 0x3EE4F8B580000000");
    // Another spelling of the same clamp keeps the two from being proved.
    let folded =
        with_one("%v = op float FMin %t, 1.0; %f = fsub fast float 0x3FF0000A80000000, %v");
    expect(&apart, &folded, Verdict::Agrees, "");
}

#[test]
fn a_small_change_is_more_than_rounding() {
    let scaled = |factor| format!("%f = fmul fast float %x, {factor}");
    expect(
        &scaled("1.0"),
        &scaled("1.000244140625"),
        Verdict::Differs,
        "results[0]",
    );
}

#[test]
fn what_is_undefined_is_no_witness() {
    let guarded =
        "%s = icmp eq i32 %few, 0; %t = select i1 %s, i32 1, i32 %few; %r = udiv i32 %a, %t";
    expect(guarded, "%r = udiv i32 %a, %few", Verdict::Agrees, "");

    let shared = "getelementptr ([16 x i32], [16 x i32] addrspace(3)* @tile, i32 0, i32 0)";
    let racing = |value| {
        format!(
            "store i32 {value}, i32 addrspace(3)* {shared}; %r = load i32, i32 addrspace(3)* {shared}"
        )
    };
    let other = format!("%s = add i32 %id, 1; {}", racing("%s"));
    expect(&racing("%id"), &other, Verdict::Unknown, "hazard");
}

#[test]
fn a_fault_of_the_new_shader_alone_is_not_agreement() {
    let exchange = |barrier| {
        format!(
            "%s = getelementptr [16 x i32], [16 x i32] addrspace(3)* @tile, i32 0, i32 %id; store i32 %a, i32 addrspace(3)* %s
            {barrier}; %t = xor i32 %id, 1; %u = getelementptr [16 x i32], [16 x i32] addrspace(3)* @tile, i32 0, i32 %t
            %r = load i32, i32 addrspace(3)* %u"
        )
    };
    let barrier = "call void @dx.op.barrier(i32 80, i32 9)";
    expect(
        &exchange(barrier),
        &exchange(""),
        Verdict::Unknown,
        "only the new shader has a hazard",
    );
    expect(
        "out 0, %x; out 1, %y",
        "out 0, %x",
        Verdict::Unknown,
        "only the old shader writes SV_Target0.y",
    );
}

#[test]
fn a_list_in_another_order_is_no_difference() {
    let append = |name, value| {
        format!(
            "%{name} = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %other, i32 0, i32 0, i32 0, i32 undef, i32 1)
            %{name}.slot = and i32 %{name}, 255; put %data, %{name}.slot, 0, {value}"
        )
    };
    let old = format!("{}; {}", append("s", "%id"), append("t", "%c"));
    let reordered = format!("{}; {}", append("s", "%c"), append("t", "%id"));
    let changed = format!("{}; {}", append("s", "%id"), append("t", "%b"));
    expect(&old, &reordered, Verdict::Unknown, "which thread updates");
    expect(&old, &changed, Verdict::Differs, "order of atomics");
}
