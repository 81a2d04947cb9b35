; lanesmith: -t amdgpu:gfx942:O2 --block 1 --arg f16=0xc317 --arg f16[1]
; A sum with reassoc and contract is moved inside an fma and fused with a product, though neither of those has the flags.
; verdict: miscompile
; affects: 19.1.7 22.1.8 23.1.3
; right: 1=0x53f7
; wrong: 1=0x53f6

define amdgpu_kernel void @kernel(half %x, ptr addrspace(1) %out) {
  %product = fmul half %x, 0xH347E
  %fused = call half @llvm.fma.f16(half 0xH2000, half 0xH4000, half %product)
  %sum = fadd reassoc contract half %fused, 0xH540B
  store half %sum, ptr addrspace(1) %out, align 2
  ret void
}

declare half @llvm.fma.f16(half, half, half)
