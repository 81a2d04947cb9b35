; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[2] --arg u32[2] --arg u32=0
; A form of select-of-negated-pair-segfault, as a campaign reduced it.
; verdict: compiler-crash
; affects: 22.1.8 23.1.3
; message: signal 11
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in0, i32 %in1) {
b0:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v4 = getelementptr <2 x i32>, ptr addrspace(1) %in0, i32 %v3
  %v5 = load <2 x i32>, ptr addrspace(1) %v4, align 8
  %v6 = add <2 x i32> %v5, <i32 -2147483648, i32 -2147483648>
  %v7 = trunc i32 %in1 to i1
  br i1 %v7, label %b1, label %b2
b1:
  br label %b2
b2:
  %v8 = phi <2 x i32> [ %v6, %b0 ], [ zeroinitializer, %b1 ]
  %v9 = bitcast <2 x i32> %v8 to i64
  store i64 %v9, ptr addrspace(1) %out, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
