; lanesmith: -t ptxas:sm_90:O3:c++ --block 1 --arg i16=1 --arg u8=2 --arg i32=3 --arg u8[1] --arg i16[1] --arg i32[1]
; A packed struct is returned with a 4-byte st.param at offset 3, which overwrites the members before it.
; verdict: miscompile
; affects: 13.0.88 13.2.51 13.5.79
; right: 3=0x02
; wrong: 3=0x00
%Record = type <{ i16, i8, i32 }>

define internal %Record @make(i16 %id, i8 %tag, i32 %value) noinline {
  %with.id = insertvalue %Record zeroinitializer, i16 %id, 0
  %with.tag = insertvalue %Record %with.id, i8 %tag, 1
  %record = insertvalue %Record %with.tag, i32 %value, 2
  ret %Record %record
}

define ptx_kernel void @kernel(i16 %id, i8 %tag, i32 %value, ptr addrspace(1) %tags, ptr addrspace(1) %ids, ptr addrspace(1) %values) {
  %record = call %Record @make(i16 %id, i8 %tag, i32 %value)
  %got.id = extractvalue %Record %record, 0
  %got.tag = extractvalue %Record %record, 1
  %got.value = extractvalue %Record %record, 2
  store i16 %got.id, ptr addrspace(1) %ids, align 2
  store i8 %got.tag, ptr addrspace(1) %tags, align 1
  store i32 %got.value, ptr addrspace(1) %values, align 4
  ret void
}
