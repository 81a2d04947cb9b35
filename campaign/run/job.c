#include "campaign/run/job.h"

#include "campaign/run/filing.h"
#include "campaign/steer/chart.h"
#include "campaign/triage/triage.h"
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

static uint32_t judge_list_count(const Workbench *bench) {
    return bench->options->plan.targets.count * (bench->roster->slots.count + 1);
}

Workbench workbench_create(Arena *arena, const CampaignOptions *options, const Roster *roster,
                           const char *shard_folder) {
    Workbench bench = {
        .options = options, .shard_folder = shard_folder, .roster = roster, .arena = arena};
    bench.judges = ARENA_ARRAY(arena, JudgeList, judge_list_count(&bench));
    return bench;
}

static void close_judges(JudgeList *judges) {
    while (judges->count)
        judge_close(judges->items[--judges->count]);
}

const JudgeList *workbench_judges(const Workbench *bench, uint32_t target, uint32_t gpu,
                                  Error *err) {
    const CampaignOptions *options = bench->options;
    JudgeList *judges =
        &bench->judges[(gpu == NO_INDEX ? 0 : gpu + 1) * options->plan.targets.count + target];
    JudgeOptions chosen = options->judge;
    if (gpu != NO_INDEX) {
        const RosterGpu *slot = &bench->roster->slots.items[gpu];
        chosen.gpu_plus_one = slot->gpu->index + 1;
        chosen.shared_worker = shared_worker_socket(slot->worker);
    } else if (chosen.runner == RUNNER_AUTO) {
        chosen.runner = RUNNER_EMULATOR;
    }
    if (judges->count || judges_open(bench->arena, &options->targets[target], &chosen,
                                     options->both_runners, judges, err))
        return judges;
    close_judges(judges);
    return NULL;
}

void workbench_close(Workbench *bench) {
    for (uint32_t i = 0; i < judge_list_count(bench); i++)
        close_judges(&bench->judges[i]);
}

double job_cpu_seconds(void) {
    return clock_cpu() + process_tool_seconds() + process_function_seconds() + worker_cpu_seconds();
}

static Batch generate_batch(const Workbench *bench, Arena *arena, const Judge *judge,
                            const Avoidance *avoidance) {
    const Job *job = &bench->job;
    const CampaignOptions *options = bench->options;
    const Target *target = judge_target(judge);
    Batch batch = {.count = (uint32_t)range_length(job->positions)};
    batch.kernels = ARENA_ARRAY(arena, Kernel, batch.count);
    batch.seeds = ARENA_ARRAY(arena, uint64_t, batch.count);
    GeneratorOptions wanted = {.language = target->kind->language,
                               .arch = target->arch,
                               .compiler_major = judge_print_options(judge).compiler_major};
    focus_apply(arena, &options->plan.focus, &wanted);
    for (uint32_t i = 0; i < batch.count; i++) {
        wanted.seed = plan_kernel_seed(&options->plan, (Stream){options->shard, job->target},
                                       job->positions.start + i);
        batch.kernels[i] = generate_avoiding(avoidance, arena, &wanted);
        batch.seeds[i] = wanted.seed;
        batch.instructions += module_instr_count(batch.kernels[i].module);
    }
    return batch;
}

static bool judge_batch(const Workbench *bench, Arena *arena, const Batch *batch, Judge *judge,
                        bool is_second_opinion, Tally *tally, Error *err) {
    Judgement *judgements = ARENA_ARRAY(arena, Judgement, batch->count);
    /* An emulator replays a mismatch without compiling, so even a pending one can be graded. */
    unsigned scrutiny = judge_uses_hardware(judge) ? 0 : SCRUTINY_REPLAY;
    if (!judge_kernels(judge, arena, batch->kernels, batch->count, scrutiny, judgements, err))
        return false;
    Series series = {target_portable_name(arena, judge_target(judge)),
                     judge_compiler_version(judge),
                     judge_runner_name(judge),
                     is_second_opinion,
                     batch->count,
                     batch->instructions};
    double start = job_cpu_seconds();
    for (uint32_t i = 0; i < batch->count; i++) {
        Suspect suspect = {judge, &batch->kernels[i], batch->seeds[i], judgements[i]};
        if (suspect.judgement.verdict != VERDICT_AGREE &&
            !file_suspect(bench, arena, &suspect, tally, err))
            return false;
        series.verdicts[suspect.judgement.verdict]++;
    }
    tally->cpu.triage += job_cpu_seconds() - start;
    tally_add_series(tally, &series);
    return true;
}

static bool generate_and_judge(const Workbench *bench, const JudgeList *judges, Tally *tally,
                               Error *err) {
    Arena scratch = {0};
    Avoidance avoidance;
    bool ok = chart_take(bench, judges->items[0], &scratch, &avoidance, err);
    Batch batch = generate_batch(bench, &scratch, judges->items[0], &avoidance);
    for (uint32_t i = 0; ok && i < judges->count; i++)
        ok = judge_batch(bench, &scratch, &batch, judges->items[i], i > 0, tally, err);
    arena_free(&scratch);
    /* A compiler that gets everything right is spared the study of crashes/. */
    double start = job_cpu_seconds();
    ok = ok && (!tally->findings.count || chart_draw_first(bench, judges->items[0], err));
    tally->cpu.triage += job_cpu_seconds() - start;
    return ok;
}

bool job_run(Workbench *bench, const Job *job, Tally *tally, Error *err) {
    bench->job = *job;
    double start = job_cpu_seconds(), tools_start = process_tool_seconds();
    const JudgeList *judges = workbench_judges(bench, job->target, job->gpu, err);
    if (!judges)
        return false;
    bool is_triage = job->triage_seconds > 0;
    bool ok = is_triage ? triage_run(bench, judges, tally, err) &&
                              chart_redraw(bench, judges->items[0], err)
                        : generate_and_judge(bench, judges, tally, err);
    if (is_triage)
        tally->cpu.triage += job_cpu_seconds() - start;
    tally->cpu.total += job_cpu_seconds() - start;
    tally->cpu.tools += process_tool_seconds() - tools_start;
    return ok;
}
