#include "campaign/run/confirm.h"

enum { DEFAULT_GPU_RERUNS = 3 };

/* Trouble with the second card only leaves the question open. */
static void replay_on_second_gpu(const Workbench *bench, Arena *arena, const Kernel *kernel,
                                 uint32_t times, Confirmation *confirmation) {
    const Job *job = &bench->job;
    uint32_t slot = roster_pick(bench->roster, &bench->options->targets[job->target], job->gpu);
    Error ignored;
    const JudgeList *judges =
        slot == NO_INDEX ? NULL : workbench_judges(bench, job->target, slot, &ignored);
    Judgement judgement;
    Reruns reruns;
    if (!judges ||
        !judge_repeatedly(judges->items[0], arena, kernel, times, 0, &judgement, &reruns, &ignored))
        return;
    confirmation->second_gpu = roster_describe(arena, &bench->roster->slots.items[slot]);
    confirmation->second_reruns = reruns;
}

void judgement_did_not_repeat(Arena *arena, Verdict in_batch, Judgement *judgement) {
    if (!verdict_matches(judgement->verdict))
        return;
    judgement->verdict = VERDICT_UNSUPPORTED;
    judgement->detail =
        arena_printf(arena, "a %s in its batch did not repeat when it was compiled alone",
                     verdict_name(in_batch));
}

bool confirm_alone(const Workbench *bench, Judge *judge, Arena *arena, const Kernel *kernel,
                   Judgement *judgement, Confirmation *confirmation, Error *err) {
    Verdict in_batch = judgement->verdict;
    *confirmation = (Confirmation){0};
    judgement->launch = 0;
    if (!verdict_blames_code(in_batch))
        return true; /* a compiler's failure, which was narrowed to this kernel already */

    bool on_gpu = bench->job.gpu != NO_INDEX && judge_uses_hardware(judge);
    uint32_t times = bench->options->repeat ? bench->options->repeat
                     : on_gpu               ? DEFAULT_GPU_RERUNS
                                            : 1;
    if (!judge_repeatedly(judge, arena, kernel, times, JUDGE_REPLAY | JUDGE_STAGE, judgement,
                          &confirmation->reruns, err))
        return false;
    if (verdict_matches(judgement->verdict)) {
        judgement_did_not_repeat(arena, in_batch, judgement);
    } else if (on_gpu) {
        confirmation->gpu = roster_describe(arena, &bench->roster->slots.items[bench->job.gpu]);
        replay_on_second_gpu(bench, arena, kernel, times, confirmation);
    }
    return true;
}
