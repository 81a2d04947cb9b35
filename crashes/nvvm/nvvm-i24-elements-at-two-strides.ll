; lanesmith: -t nvvm:sm_100:O3 --block 1 --arg u32[3]=0x02000001,0x00030000,0x00000900 --arg u32[3]
; A read-only load of <3 x i24> takes the second element from byte 3, but the third from byte 8 instead of 6.
; verdict: miscompile
; affects: 13.0.88 13.2.51 13.5.79
; control: nvvm:sm_100:O0
; right: 1=0x00000001,0x00000002,0x00000003
; wrong: 1=0x00000001,0x00000002,0x00000900
define ptx_kernel void @kernel(ptr addrspace(1) noalias %in, ptr addrspace(1) %out) {
  %narrow = load <3 x i24>, ptr addrspace(1) %in, align 16
  %wide = zext <3 x i24> %narrow to <3 x i32>
  store <3 x i32> %wide, ptr addrspace(1) %out, align 16
  ret void
}
