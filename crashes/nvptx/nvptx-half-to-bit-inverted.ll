; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u32[2]=0x00003e00,0x00000000 --arg u32[2]
; Converting half or float to a one-bit integer is emitted as a test for zero, the opposite of the answer.
; verdict: miscompile
; affects: 19.1.7 22.1.8
; fixed-in: 23.1.3
; right: 1=0x0000004d,0x00000026
; wrong: 1=0x0000000c,0x000001f5
define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %idle.at = getelementptr inbounds i32, ptr addrspace(1) %in, i64 1
  %second = getelementptr inbounds i32, ptr addrspace(1) %out, i64 1
  %busy = load half, ptr addrspace(1) %in, align 4
  %idle = load float, ptr addrspace(1) %idle.at, align 4
  %busy.bit = fptoui half %busy to i1
  %idle.bit = fptoui float %idle to i1
  %busy.code = select i1 %busy.bit, i32 77, i32 12
  %idle.code = select i1 %idle.bit, i32 501, i32 38
  store i32 %busy.code, ptr addrspace(1) %out, align 4
  store i32 %idle.code, ptr addrspace(1) %second, align 4
  ret void
}
