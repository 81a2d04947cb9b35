; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f32=5 --arg u16[1]
; A saturating conversion to i16 is clamped in 32 bits with a lower bound of +32768, which should be -32768.
; verdict: miscompile
; affects: 23.1.3
; right: 1=0x0005
; wrong: 1=0x7fff

define amdgpu_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %result = call i16 @llvm.fptosi.sat.i16.f32(float %x)
  store i16 %result, ptr addrspace(1) %out, align 2
  ret void
}

declare i16 @llvm.fptosi.sat.i16.f32(float)
