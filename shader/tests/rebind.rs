//! Rebinding code that DXC would not write.

use dxil_bitcode::{Layout, Module, text::Printer};
use dxil_shader::{Result, edit::Edit};

/// A module with `first[4]` at t2 and `second[4]` at another register. `HANDLE n,` in `code` starts
/// a call that creates a handle to resource `n`.
fn module(second: u32, code: &str) -> Vec<u8> {
    let code = code.replace(
        "HANDLE",
        "call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32",
    );
    let text = format!(
        r#"
%dx.types.Handle = type {{ i8* }}
%Buffer = type {{ i32 }}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
define i32 @main(i32 %i) {{
{code}
}}
!dx.shaderModel = !{{!0}}
!dx.entryPoints = !{{!1}}
!0 = !{{!"cs", i32 6, i32 0}}
!1 = !{{i32 (i32)* @main, !"main", null, !2, null}}
!2 = !{{!3, null, null, null}}
!3 = !{{!4, !5}}
!4 = !{{i32 0, %Buffer* undef, !"first", i32 0, i32 2, i32 4, i32 11, i32 0, null}}
!5 = !{{i32 1, %Buffer* undef, !"second", i32 0, i32 {second}, i32 4, i32 11, i32 0, null}}
"#
    );
    let module = Module::parse_text(text.as_bytes()).unwrap();
    module.write(&Layout::default()).unwrap()
}

fn rebind(bitcode: &[u8], moves: &[&str]) -> Result<Vec<u8>> {
    let moves = moves.iter().map(|it| it.parse().unwrap());
    Ok(moves.fold(Edit::new(), Edit::rebind).apply(bitcode)?.bytes)
}

fn code(bitcode: &[u8]) -> String {
    let (module, mut out) = (Module::read(bitcode).unwrap(), Vec::new());
    let printer = Printer::new(&module);
    printer.write(&mut out, &mut |_, _, _| {}).unwrap();
    let text = String::from_utf8(out).unwrap();
    text[text.find("define").unwrap()..text.find("\n}").unwrap()].into()
}

#[track_caller]
fn becomes(before: &str, moves: &[&str], after: &str) {
    let moved = rebind(&module(6, before), moves).unwrap();
    assert_eq!(code(&moved), code(&module(6, after)));
}

#[test]
fn a_bare_index_gets_a_sum_in_the_block_of_its_handle() {
    becomes(
        "br label %loop
        loop:
        %n = phi i32 [ %i, %0 ], [ %next, %loop ]
        %h = HANDLE 0, i32 %n, i1 false)
        %next = mul i32 %n, 2
        br label %loop",
        &["first=t0"],
        "br label %loop
        loop:
        %n = phi i32 [ %i, %0 ], [ %next, %loop ]
        %1 = add i32 %n, -2
        %h = HANDLE 0, i32 %1, i1 false)
        %next = mul i32 %n, 2
        br label %loop",
    );
}

#[test]
fn a_sum_that_other_code_uses_is_left_to_it() {
    becomes(
        "%r = add i32 %i, 2
        %h = HANDLE 0, i32 %r, i1 false)
        ret i32 %r",
        &["first=t20"],
        "%r = add i32 %i, 2
        %1 = add i32 %i, 20
        %h = HANDLE 0, i32 %1, i1 false)
        ret i32 %r",
    );
}

#[test]
fn a_sum_that_two_resources_share_changes_only_if_they_move_together() {
    let code = |sum, between, first| {
        format!(
            "%r = add i32 {sum}, %i
            {between}
            %a = HANDLE 0, i32 {first}, i1 false)
            %b = HANDLE 1, i32 %r, i1 false)
            ret i32 2"
        )
    };
    let before = code(2, "", "%r");
    becomes(&before, &["first=t12", "second=t16"], &code(12, "", "%r"));
    becomes(
        &before,
        &["first=t12"],
        &code(2, "%1 = add i32 %i, 12", "%1"),
    );
}

#[test]
fn a_sum_that_promises_not_to_wrap_is_not_trusted_with_another_constant() {
    becomes(
        "%r = add nuw i32 %i, 1
        %h = HANDLE 0, i32 %r, i1 false)
        ret i32 0",
        &["first=t0"],
        "%r = add nuw i32 %i, 1
        %1 = add i32 %r, -2
        %h = HANDLE 0, i32 %1, i1 false)
        ret i32 0",
    );
}

#[test]
fn resources_that_share_a_register_move_only_together() {
    let bitcode = module(5, "ret i32 0");
    let refusal = rebind(&bitcode, &["first=t20"]).unwrap_err();
    assert_eq!(
        refusal.message(),
        "first and second share t5, and can only move together"
    );
    rebind(&bitcode, &["first=t20", "second=t23"]).unwrap();
}

#[test]
fn a_handle_to_an_unknown_resource_is_refused() {
    let bitcode = module(6, "%h = HANDLE %i, i32 2, i1 false)\nret i32 0");
    let refusal = rebind(&bitcode, &["first=t20"]).unwrap_err().to_string();
    assert!(
        refusal.contains("@main") && refusal.contains("no constant"),
        "{refusal}"
    );
}
