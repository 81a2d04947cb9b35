; lanesmith: --block 1 --arg u32[4]=0xffffffff,0xffffffff,2,0 --arg u32[10]
; right: 1=0x00000000,0x00000000,0x00000003,0x00000000,0x00000700,0x0000000c,0x00000021,0x00000017,0x00000001,0x00000001
%pair = type { i16, i32 }

@numbers = internal addrspace(1) global [3 x i32] [i32 11, i32 22, i32 33]
@pointer = internal addrspace(1) global ptr addrspacecast (ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @numbers, i64 2) to ptr)
@packed = internal addrspace(1) global <{ i8, ptr addrspace(1) }> <{ i8 1, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @numbers, i64 1) }>
@functions = internal addrspace(1) global [3 x ptr] [ptr null, ptr null, ptr @add_three]

define i128 @increment(i128 %x) noinline {
  %sum = add i128 %x, 1
  ret i128 %sum
}

define i32 @add_fields(ptr byval(%pair) %pair, i32 %index) noinline {
  %first = load i16, ptr %pair
  %at = getelementptr i32, ptr %pair, i32 %index
  %second = load i32, ptr %at
  %wide = zext i16 %first to i32
  %sum = add i32 %wide, %second
  ret i32 %sum
}

define i32 @add_three(i32 %x) noinline {
  %sum = add i32 %x, 3
  ret i32 %sum
}

define ptx_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %pair = alloca %pair
  %x = load i128, ptr addrspace(1) %in, align 16
  %y = call i128 @increment(i128 %x)
  store i128 %y, ptr addrspace(1) %out, align 16

  %byte = getelementptr i8, ptr addrspace(1) %out, i64 17
  %old = atomicrmw add ptr addrspace(1) %byte, i8 7 monotonic

  store %pair { i16 5, i32 7 }, ptr %pair
  %fields = call i32 @add_fields(ptr byval(%pair) %pair, i32 1)
  %out5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  store i32 %fields, ptr addrspace(1) %out5

  %target = load volatile ptr, ptr addrspace(1) @pointer
  %number = load i32, ptr %target
  %out6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store i32 %number, ptr addrspace(1) %out6

  %high = lshr i128 %x, 64
  %index = trunc i128 %high to i64
  %entry = getelementptr ptr, ptr addrspace(1) @functions, i64 %index
  %function = load volatile ptr, ptr addrspace(1) %entry
  %called = call i32 %function(i32 20)
  %out7 = getelementptr i32, ptr addrspace(1) %out, i64 7
  store i32 %called, ptr addrspace(1) %out7

  %tag = load volatile i8, ptr addrspace(1) @packed
  %second = zext i8 %tag to i32
  %out8 = getelementptr i32, ptr addrspace(1) %out, i64 8
  store i32 %second, ptr addrspace(1) %out8

  %differ = icmp ne ptr addrspace(1) %in, %out
  %flag = zext i1 %differ to i32
  %out9 = getelementptr i32, ptr addrspace(1) %out, i64 9
  store i32 %flag, ptr addrspace(1) %out9
  ret void
}
