; lanesmith: -t amdgpu:gfx942:O2 --block 1 --arg f32[2]=0xff97c848,0x0 --arg f32[2]
; The fneg of two floats becomes v_pk_add_f32, which quiets a signalling NaN, although fneg may change only the sign bit.
; verdict: miscompile
; affects: 19.1.7 22.1.8
; fixed-in: 23.1.3
; control: amdgpu:gfx942:O0:gisel
; right: 1=0x7f97c848,0x80000000
; wrong: 1=0x7fd7c848,0x80000000

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
b0:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %pair.at = getelementptr <2 x float>, ptr addrspace(1) %in, i32 %lane
  %pair = load <2 x float>, ptr addrspace(1) %pair.at, align 8
  %negated = fneg <2 x float> %pair
  store <2 x float> %negated, ptr addrspace(1) %out, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
