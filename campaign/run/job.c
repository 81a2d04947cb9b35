#include "campaign/run/job.h"

#include "campaign/run/filing.h"
#include "core/base/clock.h"
#include "core/base/process.h"
#include "generator/generator.h"
#include "runners/worker/worker.h"

typedef struct Batch {
    Kernel *kernels;
    uint64_t *seeds;
    uint32_t count;
    uint64_t instructions;
} Batch;

Workbench workbench_create(const CampaignOptions *options, const char *shard_folder) {
    Workbench bench = {.options = options, .shard_folder = shard_folder};
    bench.judges = ARENA_ARRAY(&bench.arena, JudgeList, options->plan.targets.count);
    return bench;
}

void workbench_close(Workbench *bench) {
    for (uint32_t target = 0; target < bench->options->plan.targets.count; target++) {
        LIST_EACH(judge, &bench->judges[target]) {
            judge_close(*judge);
        }
    }
    arena_free(&bench->arena);
}

static double cpu_used(void) {
    return clock_cpu() + process_tool_seconds() + process_function_seconds() + worker_cpu_seconds();
}

static Batch generate_batch(const Workbench *bench, Arena *arena, const Job *job,
                            const Judge *judge) {
    const CampaignOptions *options = bench->options;
    const Target *target = judge_target(judge);
    Batch batch = {.count = (uint32_t)range_length(job->positions)};
    batch.kernels = ARENA_ARRAY(arena, Kernel, batch.count);
    batch.seeds = ARENA_ARRAY(arena, uint64_t, batch.count);
    GeneratorOptions wanted = {.language = target->kind->language,
                               .arch = target->arch,
                               .compiler_major = judge_print_options(judge).compiler_major};
    for (uint32_t i = 0; i < batch.count; i++) {
        wanted.seed = batch.seeds[i] = plan_kernel_seed(
            &options->plan, (Stream){options->shard, job->target}, job->positions.start + i);
        batch.kernels[i] = generate_kernel(arena, &wanted, NULL);
        batch.instructions += module_instr_count(batch.kernels[i].module);
    }
    return batch;
}

static bool judge_batch(const Workbench *bench, Arena *arena, const Batch *batch, Judge *judge,
                        bool is_second_opinion, Tally *tally, Error *err) {
    Judgement *judgements = ARENA_ARRAY(arena, Judgement, batch->count);
    if (!judge_kernels(judge, arena, batch->kernels, batch->count, 0, judgements, err))
        return false;
    Series series = {target_portable_name(arena, judge_target(judge)),
                     judge_compiler_version(judge),
                     judge_runner_name(judge),
                     is_second_opinion,
                     batch->count,
                     batch->instructions};
    double start = cpu_used();
    for (uint32_t i = 0; i < batch->count; i++) {
        Suspect suspect = {judge, &batch->kernels[i], batch->seeds[i], judgements[i]};
        if (suspect.judgement.verdict != VERDICT_AGREE &&
            !file_suspect(bench, arena, &suspect, tally, err))
            return false;
        series.verdicts[suspect.judgement.verdict]++;
    }
    tally->cpu.triage += cpu_used() - start;
    tally_add_series(tally, &series);
    return true;
}

bool job_run(Workbench *bench, const Job *job, Tally *tally, Error *err) {
    const CampaignOptions *options = bench->options;
    double start = cpu_used(), tools_start = process_tool_seconds();
    JudgeList *judges = &bench->judges[job->target];
    if (!judges->count && !judges_open(&bench->arena, &options->targets[job->target],
                                       &options->judge, options->both_runners, judges, err))
        return false;
    Arena scratch = {0};
    Batch batch = generate_batch(bench, &scratch, job, judges->items[0]);
    bool ok = true;
    for (uint32_t i = 0; ok && i < judges->count; i++)
        ok = judge_batch(bench, &scratch, &batch, judges->items[i], i > 0, tally, err);
    arena_free(&scratch);
    tally->cpu.total += cpu_used() - start;
    tally->cpu.tools += process_tool_seconds() - tools_start;
    return ok;
}
