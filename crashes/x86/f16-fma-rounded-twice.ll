; lanesmith: -t x86:x86-64-v3:O2 --block 1 --arg u32[3]=0x4e004e00,0x50015003,0x80020003 --arg u32[1]
; A two-lane half fused multiply-add is rounded to float first, so subnormal addends no longer break the ties.
; verdict: miscompile
; affects: 19.1.7
; fixed-in: 22.1.8
; right: 1=0x62016205
; wrong: 1=0x62026204
declare <2 x half> @llvm.fma.v2f16(<2 x half>, <2 x half>, <2 x half>)

define void @kernel(ptr %in, ptr %out) {
  %scale.at = getelementptr inbounds i32, ptr %in, i64 1
  %nudge.at = getelementptr inbounds i32, ptr %in, i64 2
  %pair = load <2 x half>, ptr %in, align 4
  %scale = load <2 x half>, ptr %scale.at, align 4
  %nudge = load <2 x half>, ptr %nudge.at, align 4
  %mixed = call <2 x half> @llvm.fma.v2f16(<2 x half> %pair, <2 x half> %scale, <2 x half> %nudge)
  store <2 x half> %mixed, ptr %out, align 4
  ret void
}
