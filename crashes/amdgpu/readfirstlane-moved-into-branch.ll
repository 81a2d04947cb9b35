; lanesmith: -t amdgpu:gfx950:O2 --block 2 --arg u32[1] --arg u32[4]=10,11,20,21
; InstCombine narrows a readfirstlane of a vector to the one element that is used, and puts it in the branch of that use, where another lane is the first.
; verdict: miscompile
; affects: 22.1.8 23.1.3
; control: amdgpu:gfx950:O0
; right: 0=0x0000000a
; wrong: 0=0x00000014

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %pair.at = getelementptr <2 x i32>, ptr addrspace(1) %in, i32 %lane
  %pair = load <2 x i32>, ptr addrspace(1) %pair.at, align 8
  %first = call <2 x i32> @llvm.amdgcn.readfirstlane.v2i32(<2 x i32> %pair)
  %is.second = icmp eq i32 %lane, 1
  br i1 %is.second, label %write, label %done
write:
  %element = extractelement <2 x i32> %first, i32 0
  store i32 %element, ptr addrspace(1) %out, align 4
  br label %done
done:
  ret void
}
