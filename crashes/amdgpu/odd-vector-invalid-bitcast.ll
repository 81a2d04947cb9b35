; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[2]=1,2 --arg u32=1 --arg u32[2]
; amdgpu-late-codegenprepare packs a vector of i12 that crosses blocks into an i32 with a bitcast between unequal sizes.
; verdict: compiler-crash
; affects: 22.1.8
; fixed-in: 23.1.3
; message: Invalid bitcast

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, i32 %flag, ptr addrspace(1) %out) {
entry:
  %wide = load <2 x i32>, ptr addrspace(1) %in, align 8
  %narrow = trunc <2 x i32> %wide to <2 x i12>
  %sum = call i12 @llvm.vector.reduce.add.v2i12(<2 x i12> %narrow)
  %stops = icmp eq i12 %sum, 0
  br i1 %stops, label %done, label %more

more:
  %least = call <2 x i12> @llvm.smin.v2i12(<2 x i12> %narrow, <2 x i12> zeroinitializer)
  %result = sext <2 x i12> %least to <2 x i32>
  store <2 x i32> %result, ptr addrspace(1) %out, align 8
  br label %done

done:
  ret void
}

declare i12 @llvm.vector.reduce.add.v2i12(<2 x i12>)
declare <2 x i12> @llvm.smin.v2i12(<2 x i12>, <2 x i12>)
