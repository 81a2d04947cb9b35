#include "campaign/context/worker_context.h"

#include <assert.h>

#include "campaign/store/builds.h"
#include "campaign/store/finding.h"
#include "core/base/clock.h"
#include "core/base/process.h"
#include "runners/hardware/executor/executor.h"

static uint32_t judge_list_count(const WorkerContext *ctx) {
    return ctx->options->manifest.targets.count * (ctx->gpus->slots.count + 1);
}

WorkerContext context_create(Arena *arena, const CampaignOptions *options, const GpuPool *gpus,
                             const char *shard_folder) {
    WorkerContext ctx = {
        .options = options, .shard_folder = shard_folder, .gpus = gpus, .arena = arena};
    ctx.judges = ARENA_ARRAY(arena, OpenJudges, judge_list_count(&ctx));
    return ctx;
}

static void close_judges(JudgeList *judges) {
    while (judges->count)
        judge_close(judges->items[--judges->count]);
}

static OpenJudges *judges_for(const WorkerContext *ctx, uint32_t target, uint32_t gpu) {
    assert(target < ctx->options->manifest.targets.count);
    assert(gpu == NO_INDEX || gpu < ctx->gpus->slots.count);
    uint32_t row = gpu == NO_INDEX ? 0 : gpu + 1;
    return &ctx->judges[row * ctx->options->manifest.targets.count + target];
}

static bool name_build(const WorkerContext *ctx, uint32_t target, OpenJudges *open, Error *err) {
    Judge *judge = open->list.items[0];
    if (!compiler_watch_start(ctx->arena, judge, &open->watch, err))
        return false;
    CompilerBuild build = {ctx->options->manifest.targets.items[target],
                           judge_compiler_version(judge), open->watch.hash};
    open->compiler = builds_name(ctx->arena, ctx->options->folder, ctx->shard_folder, &build, err);
    return open->compiler != NULL;
}

const JudgeList *context_open_judges(const WorkerContext *ctx, uint32_t target, uint32_t gpu,
                                     Error *err) {
    const CampaignOptions *options = ctx->options;
    OpenJudges *open = judges_for(ctx, target, gpu);
    JudgeList *judges = &open->list;
    JudgeOptions chosen = options->judge;
    if (gpu != NO_INDEX) {
        const GpuSlot *slot = &ctx->gpus->slots.items[gpu];
        chosen.gpu_plus_one = slot->gpu->index + 1;
        chosen.shared_executor = shared_executor_socket(slot->executor);
    } else if (chosen.runner == RUNNER_AUTO) {
        chosen.runner = RUNNER_EMULATOR;
    }
    if (judges->count || (judges_open(ctx->arena, &options->targets[target], &chosen,
                                      options->both_runners, judges, err) &&
                          name_build(ctx, target, open, err)))
        return judges;
    close_judges(judges);
    return NULL;
}

bool context_borrow_judge(WorkerContext *ctx, uint32_t target, Judge *judge, Error *err) {
    ctx->job = (Job){JOB_KIND_PROPOSAL, target, NO_INDEX};
    OpenJudges *open = judges_for(ctx, target, NO_INDEX);
    assert(!open->list.count);
    LIST_PUSH(ctx->arena, &open->list, judge);
    return name_build(ctx, target, open, err);
}

const OpenJudges *context_judges(const WorkerContext *ctx) {
    const OpenJudges *open = judges_for(ctx, ctx->job.target, ctx->job.gpu);
    assert(open->compiler);
    return open;
}

const char *context_finding_id(const WorkerContext *ctx, Arena *arena, const Judge *judge,
                               Verdict verdict, const char *identity) {
    const char *build = context_judges(ctx)->compiler;
    if (!string_equal(build, judge_compiler_version(judge)))
        identity = arena_printf(arena, "%s %s", build, identity);
    return finding_id(arena, judge, verdict, identity);
}

void context_close(WorkerContext *ctx) {
    for (uint32_t i = 0; i < judge_list_count(ctx); i++)
        close_judges(&ctx->judges[i].list);
}

double worker_cpu_seconds(void) {
    return clock_cpu() + process_tool_seconds() + process_function_seconds() +
           executor_cpu_seconds();
}

bool context_run_job(WorkerContext *ctx, const Job *job, JobFn *run, void *argument, Stats *stats,
                     Error *err) {
    assert(!ctx->is_outdated);
    ctx->job = *job;
    double start = worker_cpu_seconds(), tools_start = process_tool_seconds();
    const JudgeList *judges = context_open_judges(ctx, job->target, job->gpu, err);
    bool ok = judges && run(ctx, judges, argument, stats, err);

    /* A replaced compiler explains a failure too, so its message comes last and stands. */
    const CompilerWatch *watch = &judges_for(ctx, job->target, job->gpu)->watch;
    ctx->is_outdated = !compiler_watch_check(watch, err);
    if (ctx->is_outdated)
        compiler_watch_await_files(watch);

    double seconds = worker_cpu_seconds() - start;
    stats->cpu.total += seconds;
    stats->cpu.triage += job->kind == JOB_KIND_TRIAGE ? seconds : 0;
    stats->cpu.tools += process_tool_seconds() - tools_start;
    return ok && !ctx->is_outdated;
}
