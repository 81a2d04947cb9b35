#include "campaign/run/batch.h"

#include "campaign/run/filing.h"

Batch batch_create(Arena *arena, uint32_t count) {
    return (Batch){ARENA_ARRAY(arena, Kernel, count), ARENA_ARRAY(arena, uint64_t, count),
                   ARENA_ARRAY(arena, Judgement, count), count};
}

GeneratorOptions batch_generator_options(const Workbench *bench, Arena *arena, const Judge *judge) {
    const Target *target = judge_target(judge);
    GeneratorOptions options = {.language = target->kind->language,
                                .arch = target->arch,
                                .compiler_major = judge_print_options(judge).compiler_major};
    focus_apply(arena, &bench->options->manifest.focus, &options);
    return options;
}

uint64_t batch_seed(const Workbench *bench, uint64_t offset) {
    return manifest_kernel_seed(&bench->options->manifest,
                                (Stream){bench->options->shard, bench->job.target},
                                bench->job.positions.start + offset);
}

static bool file_judgements(const Workbench *bench, Arena *arena, const Batch *batch, Judge *judge,
                            bool is_second_opinion, Stats *stats, Error *err) {
    Series series = {target_portable_name(arena, judge_target(judge)),
                     workbench_in_use(bench)->compiler, judge_runner_name(judge), is_second_opinion,
                     batch->count};
    double start = job_cpu_seconds();
    bool has_fault = false;
    for (uint32_t i = 0; i < batch->count; i++)
        has_fault |= verdict_blames_compiler(batch->judgements[i].verdict);
    if (has_fault && !watch_check(&workbench_in_use(bench)->watch, err))
        return false;
    for (uint32_t i = 0; i < batch->count; i++) {
        Suspect suspect = {judge, &batch->kernels[i], batch->seeds[i], batch->judgements[i]};
        if (suspect.judgement.verdict != VERDICT_AGREE &&
            !file_suspect(bench, arena, &suspect, stats, err))
            return false;
        series.verdicts[suspect.judgement.verdict]++;
        series.instructions += module_instr_count(batch->kernels[i].module);
    }
    stats->cpu.triage += job_cpu_seconds() - start;
    stats_add_series(stats, &series);
    return true;
}

bool batch_judge(const Workbench *bench, Arena *arena, const JudgeList *judges,
                 unsigned judge_flags, const Batch *batch, Stats *stats, Error *err) {
    Batch own = *batch;
    for (uint32_t i = 0; i < judges->count; i++) {
        Judge *judge = judges->items[i];
        if (i > 0)
            own.judgements = ARENA_ARRAY(arena, Judgement, own.count);
        /* An emulator replays a mismatch without compiling, so even a pending one can be graded. */
        unsigned chosen = (judge_uses_hardware(judge) ? 0 : JUDGE_REPLAY) | (i ? 0 : judge_flags);
        if (!judge_kernels(judge, arena, own.kernels, own.count, chosen, own.judgements, err) ||
            !file_judgements(bench, arena, &own, judge, i > 0, stats, err))
            return false;
    }
    return true;
}
