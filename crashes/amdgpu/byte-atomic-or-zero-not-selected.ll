; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1]
; An atomic or of a byte with 0 becomes an atomic add that is never widened to 32 bits.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: i16,ch = AtomicLoadAdd

define amdgpu_kernel void @kernel(ptr addrspace(1) %cell) {
  %old = atomicrmw or ptr addrspace(1) %cell, i8 0 acq_rel, align 1
  ret void
}
