#include "oracle/judge/judge.h"
#include "oracle/judge/outputs.h"
#include "runners/compilers/clang.h"
#include "runners/compilers/nvcc.h"

bool judgement_blames_frontend(const Judgement *judgement) {
    return judgement->stage && (string_equal(judgement->stage, nvcc_kind.name) ||
                                string_equal(judgement->stage, clang_kind.name));
}

Judgement judgement_keep(Arena *arena, const Judgement *judgement) {
    Judgement kept = *judgement;
    const char **strings[] = {&kept.detail, &kept.caveat, &kept.note, &kept.control};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = *strings[i] ? arena_string(arena, *strings[i]) : NULL;
    kept.expected = outcome_keep(arena, &judgement->expected);
    kept.actual = outcome_keep(arena, &judgement->actual);
    return kept;
}
