; lanesmith: -t amdgpu:gfx942:O2 --block 16 --arg u64[32]=rand:1 --arg u64[16]
; Division at 16, 32 and 64 bits, with divisors kept from zero.

define amdgpu_kernel void @kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr [2 x i64], ptr addrspace(1) %in, i32 %lane, i32 0
  %a = load i64, ptr addrspace(1) %a.at
  %b.at = getelementptr [2 x i64], ptr addrspace(1) %in, i32 %lane, i32 1
  %b = load i64, ptr addrspace(1) %b.at
  %divisor = or i64 %b, 1
  %wide = urem i64 %a, %divisor
  %a32 = trunc i64 %a to i32
  %word = sdiv i32 %a32, 1000
  %a16 = trunc i64 %a to i16
  %divisor16 = trunc i64 %divisor to i16
  %half = udiv i16 %a16, %divisor16
  %word64 = sext i32 %word to i64
  %half64 = zext i16 %half to i64
  %sum = add nsw i64 %word64, %half64
  %result = xor i64 %wide, %sum
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %lane
  store i64 %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
