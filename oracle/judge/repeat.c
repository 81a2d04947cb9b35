#include "oracle/judge/repeat.h"

bool judge_repeatedly(Judge *judge, Arena *arena, const Kernel *kernel, uint32_t times,
                      unsigned judge_flags, Judgement *judgement, Reruns *reruns, Error *err) {
    for (*reruns = (Reruns){0}; reruns->runs < MAX_OF(times, 1); reruns->runs++) {
        /* Only a judgement that may be kept needs lasting memory, or looking into. */
        Arena scratch = {0};
        Judgement latest;
        bool may_keep = !reruns->faulty;
        bool ok = judge_kernels(judge, may_keep ? arena : &scratch, kernel, 1,
                                may_keep ? judge_flags : judge_flags & JUDGE_ORDERS, &latest, err);
        arena_free(&scratch);
        if (!ok)
            return false;
        if (may_keep)
            *judgement = latest;
        reruns->faulty += verdict_blames_compiler(latest.verdict);
    }
    return true;
}
