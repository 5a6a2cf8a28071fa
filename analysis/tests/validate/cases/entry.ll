target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%texture = type { <4 x float> }
%buffer = type { i32 }
%pair = type { float, float }
%constants = type { <3 x float>, float, [2 x %pair], float }

define void @main() {
  ret void
}

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 8}
!3 = !{void ()* @main, !"main", !4, !8, !13}
!4 = !{!5, !6, !7}
!5 = !{} ; inputs
!6 = !{} ; outputs
!7 = !{} ; patch constants
!8 = !{!9, !10, !11, !12}
!9 = !{} ; SRVs
!10 = !{} ; UAVs
!11 = !{} ; cbuffers
!12 = !{} ; samplers
!13 = !{} ; properties
