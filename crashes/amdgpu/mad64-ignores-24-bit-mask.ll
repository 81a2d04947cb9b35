; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u64[1]=0x7f000002 --arg u64[1]
; A 24-bit multiply and a 64-bit add become v_mad_u64_u32, which reads the bits that the multiply was to ignore.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x00000000000001c3
; wrong: 1=0x0000006f9f0001c3

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %word.at = getelementptr i64, ptr addrspace(1) %in, i32 %lane
  %word = load i64, ptr addrspace(1) %word.at, align 8
  %low = and i64 %word, 16777215
  %product = mul i64 %low, 225
  %result = add i64 %product, 1
  store i64 %result, ptr addrspace(1) %out, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
