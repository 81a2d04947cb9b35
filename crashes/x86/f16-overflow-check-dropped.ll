; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg u32[1]=0x5e405d00 --arg u32[2]
; A no-infinity flag moves from a float multiply to its half replacement, so the overflow test on the result folds to false.
; verdict: miscompile
; affects: 19.1.7 22.1.8
; fixed-in: 23.1.3
; right: 1=0x00007c00,0x0000038f
; wrong: 1=0x00007c00,0x000000c8
define void @kernel(ptr %in, ptr %out) {
  %height.at = getelementptr inbounds i16, ptr %in, i64 1
  %width = load half, ptr %in, align 2
  %height = load half, ptr %height.at, align 2
  %width.f = fpext half %width to float
  %height.f = fpext half %height to float
  %area.f = fmul ninf float %width.f, %height.f
  %area = fptrunc float %area.f to half
  %overflowed = fcmp oeq half %area, 0xH7C00
  %code = select i1 %overflowed, i32 911, i32 200
  %code.at = getelementptr inbounds i32, ptr %out, i64 1
  store half %area, ptr %out, align 2
  store i32 %code, ptr %code.at, align 4
  ret void
}
