//! Offsets and code that no fixture has.

use super::Annotations;
use crate::Program;
use dxil_bitcode::{Module, text::Printer};

/// `cbuffer Data { float4 before; float4 items[8]; row_major float2x2 turn; float last; }`, and
/// one load from the row `%row`.
const MODULE: &str = r#"
%Handle = type { i8* }
%Row = type { float, float, float, float }
%Data = type { <4 x float>, [8 x <4 x float>], [2 x <2 x float>], float }
declare %Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %Row @dx.op.cbufferLoadLegacy.f32(i32, %Handle, i32)
define void @main(i32 %i) {
  %data = call %Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
  CODE
  %load = call %Row @dx.op.cbufferLoadLegacy.f32(i32 59, %Handle %data, i32 %row)
  %y = extractvalue %Row %load, 1
  %z = extractvalue %Row %load, 2
  ret void
}
!dx.resources = !{!0}
!dx.typeAnnotations = !{!3}
!dx.entryPoints = !{!10}
!0 = !{null, null, !1, null}
!1 = !{!2}
!2 = !{i32 0, %Data* undef, !"Data", i32 0, i32 0, i32 1, i32 172, null}
!3 = !{i32 0, %Data undef, !4}
!4 = !{i32 172, !5, !6, !7, !9}
!5 = !{i32 6, !"before", i32 3, i32 0, i32 7, i32 9}
!6 = !{i32 6, !"items", i32 3, i32 16, i32 7, i32 9}
!7 = !{i32 6, !"turn", i32 2, !8, i32 3, i32 144, i32 7, i32 9}
!8 = !{i32 2, i32 2, i32 1}
!9 = !{i32 6, !"last", i32 3, i32 168, i32 7, i32 9}
!10 = !{void (i32)* @main, !"main", null, !0, null}
"#;

/// The comment on the line that defines `%load`.
fn comment(text: &str) -> String {
    let text = text.replace("%Handle", "%dx.types.Handle");
    let program = Program::new(Module::parse_text(text.as_bytes()).unwrap());
    let annotations = Annotations::new(&program, &program);
    let mut out = Vec::new();
    Printer::new(program.module())
        .write(&mut out, &mut |function, id, out| {
            annotations.write(function, id, out)
        })
        .unwrap();
    let out = String::from_utf8(out).unwrap();
    let line = out.lines().find(|line| line.starts_with("  %load"));
    line.unwrap().split_once("  ; ").unwrap().1.into()
}

fn load_after(code: &str) -> String {
    comment(&MODULE.replace("CODE", code))
}

#[test]
fn a_dynamic_row_gives_its_array_index() {
    assert_eq!(load_after("%row = add i32 %i, 1"), "Data.items[%i].yz");
    assert_eq!(load_after("%row = add i32 3, %i"), "Data.items[%i + 2].yz");
    let odd = "%even = shl i32 %i, 1\n%row = or i32 %even, 1";
    assert_eq!(load_after(odd), "Data.items[2 * %i].yz");
}

#[test]
fn a_subtraction_does_not_lead_into_the_field_before() {
    let code = "%less = add i32 %i, -1\n%row = add i32 %less, 1";
    assert_eq!(load_after(code), "Data.items[%less].yz");
}

#[test]
fn a_row_that_fits_no_array_is_not_given_a_field() {
    assert_eq!(load_after("%row = or i32 %i, 1"), "Data.row[%row].yz");
    assert_eq!(load_after("%row = add i32 0, 99"), "Data.row[%row].yz");
}

#[test]
fn the_padding_of_a_matrix_is_no_element() {
    let padded = "Data.turn._m01, Data.row[%row].z";
    assert_eq!(load_after("%row = add i32 0, 9"), padded);
    assert_eq!(
        load_after("%row = add i32 0, 10"),
        "Data.turn._m11, Data.last"
    );
}

#[test]
fn a_name_stays_on_its_line() {
    let text = MODULE.replace("CODE", "%row = add i32 0, 0");
    assert_eq!(comment(&text.replace("before", r"a\0Ab")), r"Data.a\nb.yz");
}

#[test]
fn values_that_are_made_of_themselves_come_to_an_end() {
    assert_eq!(load_after("%row = mul i32 %row, 1"), "Data.row[%row].yz");
    assert_eq!(load_after("%row = add i32 %row, %row"), "Data.row[%row].yz");
    let own_handle = "
%Handle = type { i8* }
%Row = type { %Handle }
declare %Row @dx.op.cbufferLoadLegacy.f32(i32, %Handle, i32)
define void @main() {
  %load = call %Row @dx.op.cbufferLoadLegacy.f32(i32 59, %Handle %own, i32 2)
  %own = extractvalue %Row %load, 0
  ret void
}";
    assert_eq!(comment(own_handle), "%own.row[2].x");
}
