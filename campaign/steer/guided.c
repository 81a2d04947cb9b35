#include "campaign/steer/guided.h"

#include <signal.h>

#include "campaign/context/batch.h"
#include "campaign/context/child_job.h"
#include "campaign/steer/disassembler.h"
#include "campaign/steer/libfuzzer.h"
#include "core/base/random.h"
#include "core/base/stop.h"
#include "core/ir/cxx/cxx.h"
#include "core/program/dce.h"
#include "generator/mutation/mutate.h"

enum {
    BATCH_SIZE = 64,
    /* An entry has one launch, and a single thread tries the code on few values. */
    LAUNCHES = 2,
    SINGLE_THREAD_LAUNCHES = 8,
    /* A mutant may pass this only by being no larger than its parent. */
    MOST_INSTRUCTIONS = 500,
};

typedef struct ParentPair {
    Bytes parent, mate;
} ParentPair;

/* The parents that wait for the next batch, and the corpus entries that the last batch gave. */
typedef struct MutantBatch {
    Arena arena;
    LIST(ParentPair) pairs;
    LIST(Bytes) entries;
} MutantBatch;

typedef struct GuidedJob {
    Job job;
    WorkerContext *ctx; /* the child's own */
    const Avoidance *avoidance;
    const JudgeList *judges;
    StringList seeds; /* the job's first kernels */
    MutantBatch batch;
    uint64_t judged;
    Stats stats;
    double tools_at_start;
} GuidedJob;

/* `problem` is NULL if all went well. */
static _Noreturn void finish(GuidedJob *guided, const Error *problem) {
    guided->stats.cpu.tools = process_tool_seconds() - guided->tools_at_start;
    child_job_exit(guided->ctx, job_reply_create(guided->ctx, &guided->stats, problem));
}

static bool mutate(const GuidedJob *guided, Arena *arena, const ParentPair *pair,
                   const GeneratorOptions *generator, Kernel *mutant) {
    const Target *target = judge_target(guided->judges->items[0]);
    Arena scratch = {0};
    Kernel parent, mate;
    MutationOptions options = {*generator};
    options.generator.filter.barred = guided->avoidance->operations;
    bool made = corpus_entry_parse(&scratch, target, pair->parent, &parent);
    if (made && corpus_entry_parse(&scratch, target, pair->mate, &mate))
        options.mate = mate.module;
    made = made && kernel_mutate(arena, &parent, &options, mutant);
    if (made) {
        kernel_dce(mutant);
        made = module_instr_count(mutant->module) <=
                   MAX_OF(module_instr_count(parent.module), MOST_INSTRUCTIONS) &&
               avoidance_apply(guided->avoidance, arena, mutant);
    }
    if (made)
        kernel_add_launches(arena, mutant,
                            dim3_volume(mutant->launches.items->block) > 1 ? LAUNCHES
                                                                           : SINGLE_THREAD_LAUNCHES,
                            generator->seed);
    arena_free(&scratch);
    return made;
}

/* Seeds come first. A new kernel takes the place of a failed mutation, and of whatever a C++ target
 * cannot print. */
static void fill_batch(const GuidedJob *guided, Arena *arena, const Batch *batch) {
    const WorkerContext *ctx = guided->ctx;
    const Judge *judge = guided->judges->items[0];
    GeneratorOptions options = batch_generator_options(ctx, arena, judge);
    for (uint32_t i = 0; i < batch->count; i++) {
        Kernel *kernel = &batch->kernels[i];
        uint64_t offset = guided->judged + i;
        options.seed = batch_seed(ctx, offset);
        Random random = random_seeded(random_mix(options.seed, 0));
        bool is_made = false;
        if (offset < guided->seeds.count)
            is_made = corpus_entry_parse(arena, judge_target(judge),
                                         bytes_of_string(guided->seeds.items[offset]), kernel);
        else if (!random_percent(&random, ctx->options->guidance.fresh_percent))
            is_made = mutate(guided, arena, &guided->batch.pairs.items[i], &options, kernel);
        if (!is_made || (options.for_source && !cxx_can_print(kernel->module, &(Error){""})))
            *kernel = generate_avoiding(guided->avoidance, arena, &options);
        batch->seeds[i] = options.seed;
    }
}

/* A kernel that diverged gets no entry: most of its mutants would show the same cause. Nor does
 * one that was compared only in part, whose mutants would be undecided too. */
static bool make_entries(GuidedJob *guided, Arena *arena, const Batch *batch, Error *err) {
    BatchDisassembler disassembler = {guided->judges->items[0]};
    bool ok = true;
    for (uint32_t i = 0; ok && i < batch->count; i++) {
        const Judgement *judgement = &batch->judgements[i];
        AssemblyLines lines;
        if (judgement->verdict != VERDICT_AGREE ||
            !(ok = batch_disassembler_read(&disassembler, arena, &judgement->code, &lines, err)))
            continue;
        IndexList coverage = coverage_of_code(arena, &lines);
        LIST_PUSH(&guided->batch.arena, &guided->batch.entries,
                  corpus_entry(&guided->batch.arena, judge_target(disassembler.judge),
                               &batch->kernels[i], &coverage));
    }
    batch_disassembler_close(&disassembler);
    return ok;
}

static bool run_batch(GuidedJob *guided, Error *err) {
    Arena scratch = {0};
    Batch batch = batch_create(&scratch, guided->batch.pairs.count);
    fill_batch(guided, &scratch, &batch);
    bool ok = batch_judge(guided->ctx, &scratch, guided->judges,
                          JUDGE_KEEP_CODE | JUDGE_KEEP_LISTING, &batch, &guided->stats, err);
    arena_free(&guided->batch.arena);
    guided->batch = (MutantBatch){0};
    guided->judged += batch.count;
    ok = ok && make_entries(guided, &scratch, &batch, err);
    arena_free(&scratch);
    return ok;
}

static Bytes keep_bytes(Arena *arena, Bytes bytes) {
    return (Bytes){bytes.size ? arena_substring(arena, bytes.data, bytes.size) : "", bytes.size};
}

static Bytes next_mutant(void *context, Bytes parent, Bytes mate) {
    GuidedJob *guided = context;
    MutantBatch *batch = &guided->batch;
    uint64_t wanted = MIN_OF(range_length(guided->job.positions) - guided->judged, BATCH_SIZE);
    Error err;
    if (batch->pairs.count < wanted)
        LIST_PUSH(&batch->arena, &batch->pairs,
                  (ParentPair){keep_bytes(&batch->arena, parent), keep_bytes(&batch->arena, mate)});
    if (!batch->entries.count && !wanted)
        finish(guided, NULL);
    if (!batch->entries.count && batch->pairs.count == wanted && !run_batch(guided, &err))
        finish(guided, &err);
    return batch->entries.count ? batch->entries.items[--batch->entries.count] : (Bytes){0};
}

static void run_in_child(WorkerContext *ctx, void *argument) {
    GuidedJob *guided = argument;
    StringList folders = {0};
    Error err;
    signal(SIGPIPE, SIG_IGN);
    ctx->job = guided->job;
    guided->ctx = ctx;
    guided->tools_at_start = process_tool_seconds();
    guided->judges = context_open_judges(ctx, ctx->job.target, ctx->job.gpu, &err);
    if (!guided->judges || !corpus_folders(ctx, ctx->arena, &folders, &err) ||
        !corpus_claim_seeds(ctx, ctx->arena, range_length(ctx->job.positions), &guided->seeds,
                            &err))
        finish(guided, &err);
    libfuzzer_run(&folders, (uint32_t)batch_seed(ctx, 0), next_mutant, guided);
}

bool guided_run(const WorkerContext *ctx, const Avoidance *avoidance, Stats *stats, Error *err) {
    Arena arena = {0};
    GuidedJob guided = {ctx->job, .avoidance = avoidance};
    ChildJob child = {"libFuzzer",       ctx->options, ctx->gpus,
                      ctx->shard_folder, run_in_child, &guided};
    ChildResult result;
    JobEnd end = child_job_run(&arena, child, &result, stats, err);
    const ProcessResult *process = &result.process;
    /* The supervisor knows what to do about a death, down to finding the kernel that causes it. */
    if (process->end == PROCESS_SIGNALLED && !stop_requested()) {
        fputs(process->errors.data, stderr);
        signal(process->code, SIG_DFL);
        raise(process->code);
    }
    if (end == JOB_LOST)
        error_set(err, "libFuzzer ended with %s: %s", process_describe_end(&arena, process),
                  process->errors.data);
    json_decref(result.reply);
    arena_free(&arena);
    return end == JOB_DONE;
}
