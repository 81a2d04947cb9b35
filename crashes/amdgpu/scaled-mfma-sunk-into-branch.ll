; lanesmith: -t amdgpu:gfx950:O2 --block 64 --arg f32[1]
; machine-sink moves a scaled MFMA and its operands into a divergent branch. It still reads all lanes, although only the active ones have written those operands.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; control: amdgpu:gfx950:O0
; right: 0=0x43000000
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  ; Every fp4 element and every scale is 1.
  %product = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v8i32(<8 x i32> splat (i32 572662306), <8 x i32> splat (i32 572662306), <4 x float> zeroinitializer, i32 4, i32 4, i32 0, i32 127, i32 0, i32 127)
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %write, label %done
write:
  %corner = extractelement <4 x float> %product, i32 0
  store float %corner, ptr addrspace(1) %out, align 4
  br label %done
done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v8i32(<8 x i32>, <8 x i32>, <4 x float>, i32, i32, i32, i32, i32, i32)
