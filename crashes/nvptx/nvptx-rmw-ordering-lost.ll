; lanesmith: -t nvptx:sm_90:O2 --block 1 --arg u32[2]=0x600df00d,0x00000003 --arg u32[3]
; An acquire-release atomic add that publishes a plain store is emitted as a relaxed atom with no fence.
; verdict: atomicity
; affects: 19.1.7 22.1.8
; fixed-in: 23.1.3
; right: 1=0x600df00d,0x00000003,0x00000028
define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %step.at = getelementptr inbounds i32, ptr addrspace(1) %in, i64 1
  %counter = getelementptr inbounds i32, ptr addrspace(1) %out, i64 1
  %ticket.at = getelementptr inbounds i32, ptr addrspace(1) %out, i64 2
  %message = load i32, ptr addrspace(1) %in, align 4
  %step = load i32, ptr addrspace(1) %step.at, align 4
  store i32 %message, ptr addrspace(1) %out, align 4
  %before = atomicrmw add ptr addrspace(1) %counter, i32 %step acq_rel, align 4
  %ticket = add i32 %before, 40
  store i32 %ticket, ptr addrspace(1) %ticket.at, align 4
  ret void
}
