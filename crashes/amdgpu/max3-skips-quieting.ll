; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f16=1 --arg f16=0xfc01 --arg f16=2 --arg f16[1]
; Two maximumnum calls become one v_max3_f16 whose sources are not quieted, so a signalling NaN wins over the numbers.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; right: 3=0x4000
; wrong: 3=0xfe01

define amdgpu_kernel void @kernel(half %x, half %signalling, half %y, ptr addrspace(1) %out) {
  %inner = call half @llvm.maximumnum.f16(half %x, half %signalling)
  %most = call half @llvm.maximumnum.f16(half %y, half %inner)
  store half %most, ptr addrspace(1) %out, align 2
  ret void
}

declare half @llvm.maximumnum.f16(half, half)
