//! Handles are followed to their resources.

use dxil_bitcode::Module;
use dxil_shader::handles::{Handles, Origin, Place, Usage};
use dxil_shader::{metadata::Resources, ops::OpFunctions};

fn resolve(text: &[u8]) -> (Module, Handles) {
    let module = Module::parse_text(text).unwrap();
    let resources = Resources::decode(&module).unwrap();
    let handles = Handles::new(&module, &resources, &OpFunctions::new(&module));
    (module, handles)
}

fn listing(name: &str) -> Vec<u8> {
    std::fs::read(format!(
        "{}/../fixtures/{name}.listing",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn usages(name: &str, count: usize) -> Vec<String> {
    let (_, handles) = resolve(&listing(name));
    (0..count)
        .map(|resource| handles.usage(resource).to_string())
        .collect()
}

#[test]
fn every_way_of_creating_a_handle_gives_the_same_usage() {
    let (read, written) = ("referenced | read", "referenced | written");
    for variant in ["sm60", "sm66", "sm69", "library"] {
        assert_eq!(
            usages(&format!("every_class.{variant}"), 4),
            [read, written, read, read],
            "{variant}"
        );
    }
}

#[test]
fn a_high_level_handle_is_followed_into_a_callee() {
    let found = usages("handles.high", 5);
    let (read, appended) = ("referenced | read", "referenced | written | counter");
    assert_eq!(found, [read, read, appended, "None", read]);
}

#[test]
fn a_cbuffer_load_gives_its_row() {
    let (module, handles) = resolve(&listing("every_class.sm66"));
    let (main, _) = module.bodies().next().unwrap();
    let access = handles.accesses(main)[0];
    assert!(matches!(access.place, Place::Row(row) if module.integer(row) == Some(0)));
    let handle = handles.of(main, access.handle).unwrap();
    assert_eq!((handle.resource(), handle.element()), (Some(2), Some(0)));
    assert_eq!(handle.ty.unwrap().size, 12);
}

#[test]
fn a_handle_that_goes_round_a_loop_has_every_origin() {
    let (module, handles) = resolve(
        br#"
%dx.types.Handle = type { i8* }
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.atomicBinOp.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32)
define void @main() {
entry:
  %a = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %b = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 1, i1 false)
  br label %loop
loop:
  %h = phi %dx.types.Handle [ %a, %entry ], [ %next, %loop ]
  %old = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %h, i32 0, i32 8, i32 undef, i32 undef, i32 1)
  %odd = trunc i32 %old to i1
  %next = select i1 %odd, %dx.types.Handle %h, %dx.types.Handle %b
  br label %loop
}
!dx.resources = !{!0}
!0 = !{null, !1, null, null}
!1 = !{!2, !3, !4}
!2 = !{i32 0, i32* undef, !"a", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!3 = !{i32 1, i32* undef, !"b", i32 0, i32 1, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!4 = !{i32 2, i32* undef, !"c", i32 0, i32 2, i32 1, i32 11, i1 false, i1 false, i1 false, null}
"#,
    );
    let (main, _) = module.bodies().next().unwrap();
    let access = handles.accesses(main)[0];
    let handle = handles.of(main, access.handle).unwrap();
    assert_eq!(handle.origins(), [Origin::Resource(0), Origin::Resource(1)]);
    assert!(handle.is_merged && handle.index.is_none());
    assert!(matches!(access.place, Place::Byte(offset) if module.integer(offset) == Some(8)));
    assert!(handles.usage(1).contains(Usage::ATOMIC) && handles.usage(2).is_empty());
    assert_eq!(handles.usage_in(main).len(), 2);
}
