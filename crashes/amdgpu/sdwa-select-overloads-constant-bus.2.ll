; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u16=0 --arg u16[2] --arg u32[1] --arg u32=0
; A form of sdwa-select-overloads-constant-bus, as a campaign reduced it.
; verdict: compiler-crash
; affects: 22.1.8
; fixed-in: 23.1.3
; message: exit status 1
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i16 %in0, ptr addrspace(1) %in1, ptr addrspace(1) %in2, i32 %in3) {
b0:
  %v5 = call i32 @llvm.amdgcn.workitem.id.x()
  %v6 = getelementptr <2 x i16>, ptr addrspace(1) %in1, i32 %v5
  %v7 = load <2 x i16>, ptr addrspace(1) %v6, align 4
  %v8 = insertelement <2 x i16> %v7, i16 0, i32 0
  %v9 = icmp uge <2 x i16> %v8, <i16 1, i16 1>
  %v10 = insertelement <2 x i16> %v8, i16 %in0, i32 1
  %v11 = bitcast <2 x i1> %v9 to i2
  %v12 = zext i2 %v11 to i32
  %v13 = bitcast <2 x i16> %v10 to i32
  %v14 = xor i32 %v12, %v13
  %v15 = trunc i32 %in3 to i1
  br i1 %v15, label %b1, label %b2
b1:
  %v16 = select <2 x i1> %v9, <2 x i16> %v8, <2 x i16> %v10
  %v17 = bitcast <2 x i16> %v16 to i32
  %v18 = load i32, ptr addrspace(1) %in2, align 4
  %v19 = trunc i32 %v18 to i1
  br i1 %v19, label %b2, label %b3
b2:
  br label %b3
b3:
  %v20 = phi i32 [ %v17, %b1 ], [ %v14, %b2 ]
  store i32 %v20, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
