; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg f64=1 --arg u32[2]
; InstCombine moves a splat past a vector frexp, and gives the new call a vector of structures for its type.
; verdict: compiler-crash
; affects: 22.1.8
; fixed-in: 23.1.3
; message: Intrinsic has incorrect return type

define amdgpu_kernel void @kernel(double %x, ptr addrspace(1) %out) {
  %first = insertelement <2 x double> poison, double %x, i32 0
  %splat = shufflevector <2 x double> %first, <2 x double> poison, <2 x i32> zeroinitializer
  %parts = call { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double> %splat)
  %exponents = extractvalue { <2 x double>, <2 x i32> } %parts, 1
  store <2 x i32> %exponents, ptr addrspace(1) %out, align 8
  ret void
}

declare { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double>)
