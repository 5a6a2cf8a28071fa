target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%Payload = type { float }
; types

; globals

define void @launch() {
entry:
  %id = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 0)
  ret void
}

define void @hit(%Payload* %payload, %Payload* %attributes) {
  ret void ; from hit
}

declare i32 @dx.op.dispatchRaysIndex.i32(i32, i8) #0

attributes #0 = { nounwind readnone }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3, !4, !6}

!0 = !{i32 1, i32 9}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 9}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @launch, !"launch", null, null, !5}
!5 = !{i32 8, i32 7}
!6 = !{void (%Payload*, %Payload*)* @hit, !"hit", null, null, !7}
!7 = !{i32 8, i32 10, i32 6, i32 4, i32 7, i32 4}
