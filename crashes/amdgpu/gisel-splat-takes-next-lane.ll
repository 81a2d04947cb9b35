; lanesmith: -t amdgpu:gfx950:O2:gisel --block 4 --arg u32[2]=0x1111,0x2222 --arg u32[4]
; A splat of one truncated word is combined into a truncation of two neighbouring loaded words, so the second leaks in.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0x10111100,0x10113322,0x10115544,0x10117766
; wrong: 1=0x21221100,0x21223322,0x21225544,0x21227766

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = load i32, ptr addrspace(1) %in, align 4
  %second.at = getelementptr i32, ptr addrspace(1) %in, i32 1
  %second = load i32, ptr addrspace(1) %second.at, align 4
  %short = trunc i32 %first to i16
  %one = insertelement <2 x i16> zeroinitializer, i16 %short, i32 0
  %both = insertelement <2 x i16> %one, i16 %short, i32 1
  %less = call <2 x i16> @llvm.usub.sat.v2i16(<2 x i16> %both, <2 x i16> <i16 17, i16 256>)
  %packed = bitcast <2 x i16> %less to i32
  %stride = mul i32 %second, %lane
  %result = add i32 %packed, %stride
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare <2 x i16> @llvm.usub.sat.v2i16(<2 x i16>, <2 x i16>)
