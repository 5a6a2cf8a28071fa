target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%Given = type { [8 x i32] }
%Words = type { [4 x i32] }

@tile = addrspace(3) global [16 x i32] undef
@spare = addrspace(3) global [16 x i32] undef
@table = internal constant [4 x i32] [i32 3, i32 1, i32 4, i32 5]
@static = internal global i32 7

define void @main() {
entry:
  %array = alloca [4 x i32]
  %given = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %data = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %other = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 1, i1 false)
  %results = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 2, i32 2, i1 false)
  %id = $ID
  %integers = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %given, i32 %id, i32 0)
  %a = extractvalue %dx.types.ResRet.i32 %integers, 0
  %b = extractvalue %dx.types.ResRet.i32 %integers, 1
  %c = extractvalue %dx.types.ResRet.i32 %integers, 2
  %floats = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %given, i32 %id, i32 16)
  %x = extractvalue %dx.types.ResRet.f32 %floats, 0
  %y = extractvalue %dx.types.ResRet.f32 %floats, 1
  %z = extractvalue %dx.types.ResRet.f32 %floats, 2
  %p = icmp slt i32 %a, %b
  %q = icmp ult i32 %c, %b
  %few = and i32 %c, 7
$BODY
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32)
declare %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32, %dx.types.Handle, i32, i32, i8, i32)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
declare i32 @dx.op.atomicBinOp.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32)
declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32)
declare i32 @dx.op.loadInput.i32(i32, i32, i32, i8, i32)
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
declare void @dx.op.discard(i32, i1)
declare void @dx.op.barrier(i32, i32)
declare i32 @dx.op.waveActiveOp.i32(i32, i32, i8, i8)
declare float @dx.op.unary.f32(i32, float)
declare float @dx.op.binary.f32(i32, float, float)
declare float @dx.op.tertiary.f32(i32, float, float, float)
declare float @dx.op.dot2.f32(i32, float, float, float, float)
declare i32 @dx.op.binary.i32(i32, i32, i32)
declare i32 @dx.op.tertiary.i32(i32, i32, i32, i32)

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.resources = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 6}
!1 = !{!"$STAGE", i32 6, i32 6}
!2 = !{!4, !5, null, null}
!3 = !{void ()* @main, !"main", $SIGNATURES, !2, $PROPERTIES}
!4 = !{!6}
!5 = !{!7, !8, !9}
!6 = !{i32 0, %Given* undef, !"given", i32 0, i32 0, i32 1, i32 12, i32 0, !10}
!7 = !{i32 0, %Words* undef, !"data", i32 0, i32 0, i32 1, i32 12, i1 false, i1 false, i1 false, !11}
!8 = !{i32 1, %Words* undef, !"other", i32 0, i32 1, i32 1, i32 12, i1 $COHERENT, i1 false, i1 false, !11}
!9 = !{i32 2, %Words* undef, !"results", i32 0, i32 2, i32 1, i32 12, i1 false, i1 false, i1 false, !11}
!10 = !{i32 1, i32 32}
!11 = !{i32 1, i32 16}
!12 = !{i32 4, !13}
!13 = !{i32 8, i32 1, i32 1}
!14 = !{!15, !16, null}
!15 = !{!17}
!16 = !{!18}
!17 = !{i32 0, !"INDEX", i8 5, i8 0, !19, i8 1, i32 1, i8 1, i32 0, i8 0, null}
!18 = !{i32 0, !"SV_Target", i8 9, i8 16, !19, i8 0, i32 1, i8 2, i32 0, i8 0, null}
!19 = !{i32 0}
!20 = !{i32 1}
