; lanesmith: -t amdgpu:gfx942:O0 --block 1 --arg u8=2 --arg u32[1]
; Reaches a constant, a variable and a function through the linked code object's relocations.
@table = addrspace(4) constant [3 x i32] [i32 10, i32 20, i32 30]
@total = addrspace(1) global i32 5

define i32 @twice(i32 %value) noinline {
  %result = shl i32 %value, 1
  ret i32 %result
}

define amdgpu_kernel void @kernel(i8 %index, ptr addrspace(1) %out) {
  %at = getelementptr i32, ptr addrspace(4) @table, i8 %index
  %entry = load i32, ptr addrspace(4) %at
  %before = load i32, ptr addrspace(1) @total
  %sum = add i32 %before, %entry
  %after = call i32 @twice(i32 %sum)
  store i32 %after, ptr addrspace(1) @total
  store i32 %after, ptr addrspace(1) %out
  ret void
}
