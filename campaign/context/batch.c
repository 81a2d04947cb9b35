#include "campaign/context/batch.h"

#include <assert.h>

#include "campaign/context/divergence.h"

Batch batch_create(Arena *arena, uint32_t count) {
    return (Batch){ARENA_ARRAY(arena, Kernel, count), ARENA_ARRAY(arena, uint64_t, count),
                   ARENA_ARRAY(arena, Judgement, count), count};
}

GeneratorOptions batch_generator_options(const WorkerContext *ctx, Arena *arena,
                                         const Judge *judge) {
    GeneratorOptions options = generator_options_for(judge);
    focus_apply(arena, &ctx->options->manifest.focus, &options);
    return options;
}

uint64_t batch_seed(const WorkerContext *ctx, uint64_t offset) {
    assert(ctx->job.kind == JOB_KIND_FUZZ);
    return manifest_kernel_seed(&ctx->options->manifest,
                                (Stream){ctx->options->shard, ctx->job.target},
                                ctx->job.positions.start + offset);
}

static bool record_judgements(const WorkerContext *ctx, Arena *arena, const Batch *batch,
                              Judge *judge, bool is_second_opinion, Stats *stats, Error *err) {
    Series series = {target_portable_name(arena, judge_target(judge)),
                     context_judges(ctx)->compiler, judge_runner_name(judge), is_second_opinion,
                     batch->count};
    double start = worker_cpu_seconds();
    bool has_bug = false;
    for (uint32_t i = 0; i < batch->count; i++)
        has_bug |= verdict_blames_compiler(batch->judgements[i].verdict);
    if (has_bug && !compiler_watch_check(&context_judges(ctx)->watch, err))
        return false;
    for (uint32_t i = 0; i < batch->count; i++) {
        Divergence divergence = {judge, &batch->kernels[i], batch->seeds[i], batch->judgements[i]};
        if (divergence.judgement.verdict != VERDICT_AGREE &&
            !record_divergence(ctx, arena, &divergence, stats, err))
            return false;
        series.verdicts[divergence.judgement.verdict]++;
        series.instructions += module_instr_count(batch->kernels[i].module);
    }
    stats->cpu.triage += worker_cpu_seconds() - start;
    stats_add_series(stats, &series);
    return true;
}

bool batch_judge(const WorkerContext *ctx, Arena *arena, const JudgeList *judges,
                 unsigned judge_flags, const Batch *batch, Stats *stats, Error *err) {
    Batch own = *batch;
    for (uint32_t i = 0; i < judges->count; i++) {
        Judge *judge = judges->items[i];
        if (i > 0)
            own.judgements = ARENA_ARRAY(arena, Judgement, own.count);
        /* An emulator replays a mismatch without compiling, so even a pending one can be graded. */
        unsigned chosen = (judge_uses_hardware(judge) ? 0 : JUDGE_REPLAY) | (i ? 0 : judge_flags);
        if (!judge_kernels(judge, arena, own.kernels, own.count, chosen, own.judgements, err) ||
            !record_judgements(ctx, arena, &own, judge, i > 0, stats, err))
            return false;
    }
    return true;
}
