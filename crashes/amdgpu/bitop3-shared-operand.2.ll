; lanesmith: -t amdgpu:gfx950:O2 --block 2 --arg u32[128]=0x36ef8adb,0xfda2a804,0x8bede17d --arg u32[2] --arg u32[2]=0,1 --arg u16[2]=0,0xffff --arg u8[2]=229,255
; A form of bitop3-shared-operand, as a campaign reduced it.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 0=0x0000001a,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x00000202,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804,0x8bede17d,0x36ef8adb,0xfda2a804
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out0, ptr addrspace(1) %out1, ptr addrspace(1) %in0, ptr addrspace(1) %in1, ptr addrspace(1) %in2) {
b0:
  %v5 = call i32 @llvm.amdgcn.workitem.id.x()
  %v6 = getelementptr i32, ptr addrspace(1) %in0, i32 %v5
  %v7 = load i32, ptr addrspace(1) %v6, align 4
  %v8 = getelementptr inbounds nuw [128 x i8], ptr addrspace(1) %out0, i32 %v7
  %v9 = getelementptr i16, ptr addrspace(1) %in1, i32 %v5
  %v10 = load i16, ptr addrspace(1) %v9, align 2
  %v11 = atomicrmw umax ptr addrspace(1) %out1, i64 24 syncscope("agent") release, align 8, !amdgpu.no.fine.grained.memory !{}, !amdgpu.no.remote.memory !{}
  %v12 = getelementptr i8, ptr addrspace(1) %in2, i32 %v5
  %v13 = load i8, ptr addrspace(1) %v12, align 1
  %v14 = or i8 1, %v13
  %v15 = icmp sge i16 %v10, 0
  %v16 = select i1 %v15, i8 0, i8 %v14
  %v17 = xor i8 %v14, -1
  %v18 = or i8 %v17, %v16
  %v19 = xor i8 %v18, 0
  %v20 = zext i8 %v16 to i32
  %v21 = mul i32 %v20, 3
  %v22 = zext i8 %v19 to i32
  %v23 = xor i32 %v21, %v22
  store i32 %v23, ptr addrspace(1) %v8, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
