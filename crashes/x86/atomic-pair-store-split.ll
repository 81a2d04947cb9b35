; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg u32[3]=0x40490fdb,0x3fc00000,0x00001234 --arg u32[4]
; A 64-bit release store of a float packed under a counter is emitted as two 32-bit stores.
; verdict: atomicity
; affects: 19.1.7 22.1.8
; fixed-in: 23.1.3
; right: 1=0x00001234,0x00000000,0x409487ee,0x0000123b
define void @kernel(ptr %in, ptr %out) {
  %gain.at = getelementptr inbounds i32, ptr %in, i64 1
  %tick.at = getelementptr inbounds i32, ptr %in, i64 2
  %level = load float, ptr %in, align 4
  %gain = load float, ptr %gain.at, align 4
  %tick = load i32, ptr %tick.at, align 4
  %louder = fadd float %level, %gain
  %next = add i32 %tick, 7
  %next.wide = zext i32 %next to i64
  %top = shl nuw i64 %next.wide, 32
  %louder.bits = bitcast float %louder to i32
  %bottom = zext i32 %louder.bits to i64
  %record = or i64 %top, %bottom
  %slot = getelementptr inbounds i64, ptr %out, i64 1
  store i32 %tick, ptr %out, align 4
  store atomic i64 %record, ptr %slot release, align 8
  ret void
}
