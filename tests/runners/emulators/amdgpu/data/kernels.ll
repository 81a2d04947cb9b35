; Kernels for test_compiled.c.

@squares = addrspace(4) constant [4 x i32] [i32 0, i32 1, i32 4, i32 9]
@table = addrspace(1) global ptr addrspace(4) @squares
@counter = addrspace(1) global i32 100
@dynamic = external addrspace(3) global [0 x i32], align 4

define internal i32 @triangle(i32 %n, ptr %total) noinline {
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  store i32 0, ptr %flat
  %done = icmp eq i32 %n, 0
  br i1 %done, label %leave, label %deeper
deeper:
  %less = sub i32 %n, 1
  %below = call i32 @triangle(i32 %less, ptr %flat)
  br label %leave
leave:
  %inner = load i32, ptr %flat
  %sum = add i32 %inner, %n
  store i32 %sum, ptr %total
  ret i32 %sum
}

define i32 @square(i32 %n) noinline {
  %squares = load ptr addrspace(4), ptr addrspace(1) @table
  %at = getelementptr i32, ptr addrspace(4) %squares, i32 %n
  %square = load i32, ptr addrspace(4) %at
  ret i32 %square
}

; out[i] = the triangular number of the square of i % 4.
define amdgpu_kernel void @calls(ptr %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %small = and i32 %id, 3
  %square = call i32 @square(i32 %small)
  %slot = getelementptr i32, ptr %out, i32 %id
  %sum = call i32 @triangle(i32 %square, ptr %slot)
  ret void
}

define amdgpu_kernel void @count(ptr addrspace(1) %out) {
  %old = atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 1
  %total = atomicrmw add ptr addrspace(1) %out, i32 %old monotonic
  store i64 7, ptr addrspace(1) %slot
  ret void
}

; Adds up the coordinates of all threads, one kind to a cell, then stores what describes the launch.
define amdgpu_kernel void @geometry(ptr addrspace(1) %out, i8 %small, {i8, i32} %pair) {
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %block.z = call i32 @llvm.amdgcn.workgroup.id.z()
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  %out5 = getelementptr i32, ptr addrspace(1) %out, i32 5
  %a = atomicrmw add ptr addrspace(1) %out, i32 %y monotonic
  %b = atomicrmw add ptr addrspace(1) %out1, i32 %z monotonic
  %c = atomicrmw add ptr addrspace(1) %out2, i32 %block.z monotonic

  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %blocks.z.at = getelementptr i8, ptr addrspace(4) %hidden, i32 8
  %blocks.z = load i32, ptr addrspace(4) %blocks.z.at
  store i32 %blocks.z, ptr addrspace(1) %out3
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %threads.x.at = getelementptr i8, ptr addrspace(4) %packet, i32 12
  %threads.x = load i32, ptr addrspace(4) %threads.x.at
  store i32 %threads.x, ptr addrspace(1) %out4

  %field = extractvalue {i8, i32} %pair, 1
  %wide = zext i8 %small to i32
  %sum = add i32 %field, %wide
  %last = getelementptr i32, ptr addrspace(3) @dynamic, i32 15
  store volatile i32 %sum, ptr addrspace(3) %last
  %back = load volatile i32, ptr addrspace(3) %last
  store i32 %back, ptr addrspace(1) %out5
  ret void
}

define amdgpu_kernel void @uninitialised(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  %private = load volatile i32, ptr addrspace(5) %slot
  %shared = load volatile i32, ptr addrspace(3) @dynamic
  %register = call i32 asm "", "={v20}"()
  %a = insertelement <3 x i32> poison, i32 %private, i32 0
  %b = insertelement <3 x i32> %a, i32 %shared, i32 1
  %c = insertelement <3 x i32> %b, i32 %register, i32 2
  store <3 x i32> %c, ptr addrspace(1) %out
  ret void
}

; Waits until 128 threads have arrived.
define amdgpu_kernel void @grid_barrier(ptr addrspace(1) %count) {
  %before = atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  br label %wait
wait:
  %arrived = load atomic i32, ptr addrspace(1) %count acquire, align 4
  %all = icmp eq i32 %arrived, 128
  br i1 %all, label %leave, label %wait
leave:
  ret void
}

declare void @elsewhere()

define amdgpu_kernel void @external() "amdgpu-flat-work-group-size"="1,64" {
  call void @elsewhere()
  ret void
}
