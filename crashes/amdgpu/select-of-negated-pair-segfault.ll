; lanesmith: -t amdgpu:gfx942:O2 --block 1 --arg u32[2]=1,2 --arg u32=0 --arg u32[2]
; llc crashes as it emits a select of a divergent <2 x i32> whose sign bits are flipped.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: signal 11 (Segmentation fault): Running pass 'AMDGPU DAG->DAG Pattern Instruction Selection'

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, i32 %flag, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %pair.at = getelementptr <2 x i32>, ptr addrspace(1) %in, i32 %lane
  %pair = load <2 x i32>, ptr addrspace(1) %pair.at, align 8
  %flipped = xor <2 x i32> %pair, <i32 -2147483648, i32 -2147483648>
  %clears = trunc i32 %flag to i1
  %result = select i1 %clears, <2 x i32> zeroinitializer, <2 x i32> %flipped
  store <2 x i32> %result, ptr addrspace(1) %out, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
