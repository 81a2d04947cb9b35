/* title.h: one line that says what goes wrong, without the compiler's name. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_TITLE_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_TITLE_H
#include "reducer/localize/explain/match.h"

/* "max.f32 with 0.0 is dropped after cvt.sat.s32.u32" */
const char *title_of_match(Arena *arena, const Suspects *suspects, const Match *match);
/* "bfi.b32, sub.s32 and min.s32 act as if the bfi always gives 0" */
const char *title_of_observation(Arena *arena, const Suspects *suspects, const Match *match);
/* Where no edit explains it: the kernel's rarest operations, and what happens. */
const char *title_of_symptom(Arena *arena, const Suspects *suspects, const Launch *launch,
                             const Judgement *judgement, unsigned traits);
/* A number of that type, as a title has it. */
const char *title_number(Arena *arena, const Type *type, Uint128 bits);
/* Without "llvm.". */
const char *opcode_short_name(const Opcode *opcode);

#endif
