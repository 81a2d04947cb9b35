; lanesmith: -t amdgpu:gfx950:O2 --block 4 --arg f32=0x80000000 --arg f16[4] --arg u32[1] --arg u32[4]
; The product is miscompiled, and the tickets depend on the order of the threads.
define amdgpu_kernel void @kernel(float %x, ptr addrspace(1) %out, ptr addrspace(1) %counter, ptr addrspace(1) %tickets) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %product = fmul float %x, 1.5
  %short = fptrunc float %product to half
  %slot = getelementptr half, ptr addrspace(1) %out, i32 %lane
  store half %short, ptr addrspace(1) %slot
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  %own = getelementptr i32, ptr addrspace(1) %tickets, i32 %lane
  store i32 %ticket, ptr addrspace(1) %own
  ret void
}
