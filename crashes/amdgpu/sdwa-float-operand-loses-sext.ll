; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1]=227 --arg u32[1]
; si-peephole-sdwa folds a sign-extended byte into a half operand, and the encoding drops the sign extension.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 1=0x00000000
; wrong: 1=0x00000001

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %word.at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %word = load i32, ptr addrspace(1) %word.at, align 4
  %byte = trunc i32 %word to i8
  %bits = sext i8 %byte to i16
  %nan = bitcast i16 %bits to half
  %differs = fcmp one half %nan, 0.0
  %result = zext i1 %differs to i32
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
