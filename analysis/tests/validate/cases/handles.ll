target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.Dimensions = type { i32, i32, i32, i32 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.CBufRet.f32 = type { float, float, float, float }
; types

define void @main() {
entry:
  %id = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %heap = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 0, i1 false, i1 false)
  %it = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %heap, %dx.types.ResourceProperties { i32 2, i32 265 })
  %samplers = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 0, i1 true, i1 false)
  %sampler = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %samplers, %dx.types.ResourceProperties { i32 14, i32 0 })
  ret void
}

declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32) #0

attributes #0 = { nounwind readnone }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 6}
!3 = !{void ()* @main, !"main", null, null, !4}
!4 = !{i32 0, i64 3221225472, i32 4, !5}
!5 = !{i32 8, i32 1, i32 1}
