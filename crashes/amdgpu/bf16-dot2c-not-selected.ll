; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32=0 --arg f32[1]
; The intrinsic for v_dot2c_f32_bf16 is not selected on gfx950, although clang offers its builtin there.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: intrinsic %llvm.amdgcn.fdot2c.f32.bf16

; The reference does not model the intrinsic, so the launch goes around it.
define amdgpu_kernel void @kernel(i32 %bits, ptr addrspace(1) %out) {
entry:
  %is_zero = icmp eq i32 %bits, 0
  br i1 %is_zero, label %done, label %multiply

multiply:
  %pair = bitcast i32 %bits to <2 x bfloat>
  %sum = call float @llvm.amdgcn.fdot2c.f32.bf16(<2 x bfloat> %pair, <2 x bfloat> %pair, float 0.0, i1 false)
  store float %sum, ptr addrspace(1) %out, align 4
  br label %done

done:
  ret void
}
