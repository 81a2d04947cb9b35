; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f16[8]=1 --arg f32[8]
; Widening a loaded <7 x half> to floats leaves an integer constant of type f32, which cannot be selected.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: f32 = Constant<-1>

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %halves = load <7 x half>, ptr addrspace(1) %in, align 16
  %floats = fpext <7 x half> %halves to <7 x float>
  store <7 x float> %floats, ptr addrspace(1) %out, align 16
  ret void
}
