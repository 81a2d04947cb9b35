; lanesmith: -t amdgpu:gfx950:O2 --block 1 --arg u32[1] --arg u32=1 --arg u64=7 --arg u64[1] --arg u32=0 --arg u32=1
; structurizecfg hoists a free instruction out of an else block and merges its phi too early, so another path into that block gets the wrong value.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 3=0x0000000000000007
; wrong: 3=0x0000000000000000

define amdgpu_kernel void @kernel(ptr addrspace(1) %log, i32 %a, i64 %value, ptr addrspace(1) %out, i32 %b, i32 %c) {
entry:
  %logs = trunc i32 %b to i1
  %detours = trunc i32 %a to i1
  br i1 %detours, label %detour, label %take

detour:
  br i1 %logs, label %note, label %decide

take:
  br label %done

done:
  %result = phi i64 [ 0, %decide ], [ %value, %take ]
  store i64 %result, ptr addrspace(1) %out, align 8
  ret void

note:
  store i32 0, ptr addrspace(1) %log, align 4
  br label %decide

decide:
  %takes = trunc i32 %c to i1
  br i1 %takes, label %take, label %done
}
