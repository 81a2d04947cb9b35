#include "campaign/run/job.h"

#include "campaign/run/batch.h"
#include "campaign/steer/chart.h"
#include "campaign/steer/guided.h"
#include "campaign/store/builds.h"
#include "campaign/store/finding.h"
#include "campaign/triage/triage.h"
#include "core/base/clock.h"
#include "core/base/process.h"
#include "runners/hardware/executor/executor.h"

static uint32_t judge_list_count(const Workbench *bench) {
    return bench->options->manifest.targets.count * (bench->roster->slots.count + 1);
}

Workbench workbench_create(Arena *arena, const CampaignOptions *options, const Roster *roster,
                           const char *shard_folder) {
    Workbench bench = {
        .options = options, .shard_folder = shard_folder, .roster = roster, .arena = arena};
    bench.judges = ARENA_ARRAY(arena, OpenJudges, judge_list_count(&bench));
    return bench;
}

static void close_judges(JudgeList *judges) {
    while (judges->count)
        judge_close(judges->items[--judges->count]);
}

static OpenJudges *judges_for(const Workbench *bench, uint32_t target, uint32_t gpu) {
    uint32_t row = gpu == NO_INDEX ? 0 : gpu + 1;
    return &bench->judges[row * bench->options->manifest.targets.count + target];
}

static bool name_build(const Workbench *bench, uint32_t target, OpenJudges *open, Error *err) {
    Judge *judge = open->list.items[0];
    if (!watch_start(bench->arena, judge, &open->watch, err))
        return false;
    CompilerBuild build = {bench->options->manifest.targets.items[target],
                           judge_compiler_version(judge), open->watch.hash};
    open->compiler =
        builds_name(bench->arena, bench->options->folder, bench->shard_folder, &build, err);
    return open->compiler != NULL;
}

const JudgeList *workbench_judges(const Workbench *bench, uint32_t target, uint32_t gpu,
                                  Error *err) {
    const CampaignOptions *options = bench->options;
    OpenJudges *open = judges_for(bench, target, gpu);
    JudgeList *judges = &open->list;
    JudgeOptions chosen = options->judge;
    if (gpu != NO_INDEX) {
        const RosterGpu *slot = &bench->roster->slots.items[gpu];
        chosen.gpu_plus_one = slot->gpu->index + 1;
        chosen.shared_executor = shared_executor_socket(slot->worker);
    } else if (chosen.runner == RUNNER_AUTO) {
        chosen.runner = RUNNER_EMULATOR;
    }
    if (judges->count || (judges_open(bench->arena, &options->targets[target], &chosen,
                                      options->both_runners, judges, err) &&
                          name_build(bench, target, open, err)))
        return judges;
    close_judges(judges);
    return NULL;
}

const OpenJudges *workbench_in_use(const Workbench *bench) {
    return judges_for(bench, bench->job.target, bench->job.gpu);
}

const char *workbench_finding_id(const Workbench *bench, Arena *arena, const Judge *judge,
                                 Verdict verdict, const char *identity) {
    const char *build = workbench_in_use(bench)->compiler;
    if (!string_equal(build, judge_compiler_version(judge)))
        identity = arena_printf(arena, "%s %s", build, identity);
    return finding_id(arena, judge, verdict, identity);
}

bool workbench_finish(Workbench *bench, bool ok, Error *err) {
    const Watch *watch = &workbench_in_use(bench)->watch;
    bench->is_outdated = !watch_check(watch, err);
    if (bench->is_outdated)
        watch_await_files(watch);
    return ok && !bench->is_outdated;
}

void workbench_close(Workbench *bench) {
    for (uint32_t i = 0; i < judge_list_count(bench); i++)
        close_judges(&bench->judges[i].list);
}

double job_cpu_seconds(void) {
    return clock_cpu() + process_tool_seconds() + process_function_seconds() +
           executor_cpu_seconds();
}

static bool run_unguided(const Workbench *bench, Arena *arena, const JudgeList *judges,
                         const Avoidance *avoidance, Stats *stats, Error *err) {
    Batch batch = batch_create(arena, (uint32_t)range_length(bench->job.positions));
    GeneratorOptions wanted = batch_generator_options(bench, arena, judges->items[0]);
    for (uint32_t i = 0; i < batch.count; i++) {
        wanted.seed = batch_seed(bench, i);
        batch.kernels[i] = generate_avoiding(avoidance, arena, &wanted);
        batch.seeds[i] = wanted.seed;
    }
    return batch_judge(bench, arena, judges, 0, &batch, stats, err);
}

static bool generate_and_judge(const Workbench *bench, const JudgeList *judges, Stats *stats,
                               Error *err) {
    Arena scratch = {0};
    Avoidance avoidance;
    bool ok = chart_take(bench, judges->items[0], &scratch, &avoidance, err) &&
              (bench->options->guidance.is_on
                   ? guided_run(bench, &avoidance, stats, err)
                   : run_unguided(bench, &scratch, judges, &avoidance, stats, err));
    arena_free(&scratch);
    /* A compiler that gets everything right is spared the study of crashes/. */
    double start = job_cpu_seconds();
    ok = ok && (!stats->findings.count || chart_draw_first(bench, judges->items[0], err));
    stats->cpu.triage += job_cpu_seconds() - start;
    return ok;
}

bool job_run(Workbench *bench, const Job *job, Stats *stats, Error *err) {
    bench->job = *job;
    double start = job_cpu_seconds(), tools_start = process_tool_seconds();
    const JudgeList *judges = workbench_judges(bench, job->target, job->gpu, err);
    if (!judges)
        return workbench_finish(bench, false, err);
    bool is_triage = job->triage_seconds > 0;
    bool ok = is_triage ? triage_run(bench, judges, stats, err) &&
                              (!stats->resolved.count || chart_redraw(bench, judges->items[0], err))
                        : generate_and_judge(bench, judges, stats, err);
    ok = workbench_finish(bench, ok, err);
    if (is_triage)
        stats->cpu.triage += job_cpu_seconds() - start;
    stats->cpu.total += job_cpu_seconds() - start;
    stats->cpu.tools += process_tool_seconds() - tools_start;
    return ok;
}
