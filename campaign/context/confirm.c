#include "campaign/context/confirm.h"

#include <assert.h>

enum { DEFAULT_GPU_RERUNS = 3 };

/* An error on the second GPU only leaves the question open. */
static void replay_on_second_gpu(const WorkerContext *ctx, Arena *arena, const Kernel *kernel,
                                 uint32_t times, Confirmation *confirmation) {
    const Job *job = &ctx->job;
    uint32_t slot = gpu_pool_pick(ctx->gpus, &ctx->options->targets[job->target], job->gpu);
    Error ignored;
    const JudgeList *judges =
        slot == NO_INDEX ? NULL : context_open_judges(ctx, job->target, slot, &ignored);
    Judgement judgement;
    Reruns reruns;
    if (!judges ||
        !judge_repeatedly(judges->items[0], arena, kernel, times, 0, &judgement, &reruns, &ignored))
        return;
    confirmation->second_gpu = gpu_slot_describe(arena, &ctx->gpus->slots.items[slot]);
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

bool confirm_alone(const WorkerContext *ctx, Judge *judge, Arena *arena, const Kernel *kernel,
                   Judgement *judgement, Confirmation *confirmation, Error *err) {
    assert(kernel->launches.count == 1);
    Verdict in_batch = judgement->verdict;
    *confirmation = (Confirmation){0};
    judgement->launch = 0;
    if (!verdict_blames_code(in_batch))
        return true; /* a compiler's failure, which was narrowed to this kernel already */

    bool on_gpu = ctx->job.gpu != NO_INDEX && judge_uses_hardware(judge);
    uint32_t times = ctx->options->repeat ? ctx->options->repeat : on_gpu ? DEFAULT_GPU_RERUNS : 1;
    if (!judge_repeatedly(judge, arena, kernel, times, JUDGE_REPLAY | JUDGE_STAGE, judgement,
                          &confirmation->reruns, err))
        return false;
    if (verdict_matches(judgement->verdict)) {
        judgement_did_not_repeat(arena, in_batch, judgement);
    } else if (on_gpu) {
        confirmation->gpu = gpu_slot_describe(arena, &ctx->gpus->slots.items[ctx->job.gpu]);
        replay_on_second_gpu(ctx, arena, kernel, times, confirmation);
    }
    return true;
}
