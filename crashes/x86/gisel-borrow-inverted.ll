; lanesmith: -t x86:x86-64:O0:gisel --block 1 --arg u32[8]=0x00000010,0x00000000,0x00000009,0x00000000,0x00000030,0x00000000,0x00000002,0x00000000 --arg u32[4]
; The borrow between the halves of a 128-bit difference is inverted.
; verdict: miscompile
; affects: 22.1.8
; fixed-in: 23.1.3
; right: 1=0xffffffe0,0xffffffff,0x00000006,0x00000000
; wrong: 1=0xffffffe0,0xffffffff,0x00000007,0x00000000
define void @kernel(ptr %in, ptr %out) {
  %spent.at = getelementptr inbounds i64, ptr %in, i64 2
  %budget = load i128, ptr %in, align 8
  %spent = load i128, ptr %spent.at, align 8
  %left = sub i128 %budget, %spent
  store i128 %left, ptr %out, align 8
  ret void
}
