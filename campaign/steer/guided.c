#include "campaign/steer/guided.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "campaign/run/batch.h"
#include "campaign/steer/libfuzzer.h"
#include "campaign/steer/lister.h"
#include "core/base/process.h"
#include "core/base/random.h"
#include "core/program/dce.h"
#include "generator/mutation/mutate.h"

enum {
    BROOD_SIZE = 64,
    /* An entry has one launch, and a single thread tries the code on few values. */
    LAUNCHES = 2,
    SINGLE_THREAD_LAUNCHES = 8,
    /* A mutant may pass this only by being no larger than its parent. */
    MOST_INSTRUCTIONS = 500,
};

typedef struct Couple {
    Bytes parent, mate;
} Couple;

/* The couples that wait, and the children of those before. */
typedef struct Brood {
    Arena arena;
    LIST(Couple) couples;
    LIST(Bytes) children;
} Brood;

typedef struct Nursery {
    Workbench bench;
    const Avoidance *avoidance;
    const JudgeList *judges;
    StringList seeds; /* the job's first kernels */
    Brood brood;
    uint64_t judged;
    Stats stats;
    double tools_at_start;
} Nursery;

/* `problem` is NULL if all went well. */
static _Noreturn void finish(Nursery *nursery, const Error *problem) {
    json_t *answer = json_object();
    nursery->stats.cpu.tools = process_tool_seconds() - nursery->tools_at_start;
    if (problem)
        json_object_set_new(answer, "problem", json_text(problem->message));
    else
        stats_to_json(&nursery->stats, answer);
    workbench_close(&nursery->bench);
    json_print_line(answer, stdout);
    _exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool mutate(const Nursery *nursery, Arena *arena, const Couple *couple,
                   const GeneratorOptions *generator, Kernel *mutant) {
    const Target *target = judge_target(nursery->judges->items[0]);
    Arena scratch = {0};
    Kernel parent, mate;
    MutationOptions options = {*generator};
    options.generator.sieve.barred = nursery->avoidance->operations;
    bool made = corpus_entry_parse(&scratch, target, couple->parent, &parent);
    if (made && corpus_entry_parse(&scratch, target, couple->mate, &mate))
        options.mate = mate.module;
    made = made && kernel_mutate(arena, &parent, &options, mutant);
    if (made) {
        kernel_dce(mutant);
        made = module_instr_count(mutant->module) <=
                   MAX_OF(module_instr_count(parent.module), MOST_INSTRUCTIONS) &&
               avoidance_apply(nursery->avoidance, arena, mutant);
    }
    if (made)
        kernel_add_launches(arena, mutant,
                            dim3_volume(mutant->launches.items->block) > 1 ? LAUNCHES
                                                                           : SINGLE_THREAD_LAUNCHES,
                            generator->seed);
    arena_free(&scratch);
    return made;
}

/* Seeds come first. A couple that has no child leaves its place to a new kernel. */
static void conceive(const Nursery *nursery, Arena *arena, const Batch *batch) {
    const Workbench *bench = &nursery->bench;
    const Judge *judge = nursery->judges->items[0];
    GeneratorOptions options = batch_generator_options(bench, arena, judge);
    for (uint32_t i = 0; i < batch->count; i++) {
        Kernel *kernel = &batch->kernels[i];
        uint64_t offset = nursery->judged + i;
        options.seed = batch_seed(bench, offset);
        Random random = random_seeded(random_mix(options.seed, 0));
        bool is_made = false;
        if (offset < nursery->seeds.count)
            is_made = corpus_entry_parse(arena, judge_target(judge),
                                         bytes_of_string(nursery->seeds.items[offset]), kernel);
        else if (!random_percent(&random, bench->options->guidance.fresh_percent))
            is_made = mutate(nursery, arena, &nursery->brood.couples.items[i], &options, kernel);
        if (!is_made)
            *kernel = generate_avoiding(nursery->avoidance, arena, &options);
        batch->seeds[i] = options.seed;
    }
}

/* One that diverged is no parent: most of its children would show the same cause. Nor is one
 * that was compared only in part, whose children would be undecided too. */
static bool gather_children(Nursery *nursery, Arena *arena, const Batch *batch, Error *err) {
    Lister lister = {nursery->judges->items[0]};
    bool ok = true;
    for (uint32_t i = 0; ok && i < batch->count; i++) {
        const Judgement *judgement = &batch->judgements[i];
        AssemblyLines lines;
        if (judgement->verdict != VERDICT_AGREE ||
            !(ok = lister_read(&lister, arena, &judgement->code, &lines, err)))
            continue;
        IndexList features = code_features(arena, &lines);
        LIST_PUSH(&nursery->brood.arena, &nursery->brood.children,
                  corpus_entry(&nursery->brood.arena, judge_target(lister.judge),
                               &batch->kernels[i], &features));
    }
    lister_close(&lister);
    return ok;
}

static bool raise_brood(Nursery *nursery, Error *err) {
    Arena scratch = {0};
    Batch batch = batch_create(&scratch, nursery->brood.couples.count);
    conceive(nursery, &scratch, &batch);
    bool ok = batch_judge(&nursery->bench, &scratch, nursery->judges, JUDGE_KEEP_CODE, &batch,
                          &nursery->stats, err);
    arena_free(&nursery->brood.arena);
    nursery->brood = (Brood){0};
    nursery->judged += batch.count;
    ok = ok && gather_children(nursery, &scratch, &batch, err);
    arena_free(&scratch);
    return ok;
}

static Bytes keep_bytes(Arena *arena, Bytes bytes) {
    return (Bytes){bytes.size ? arena_substring(arena, bytes.data, bytes.size) : "", bytes.size};
}

static Bytes breed(void *context, Bytes parent, Bytes mate) {
    Nursery *nursery = context;
    Brood *brood = &nursery->brood;
    uint64_t wanted =
        MIN_OF(range_length(nursery->bench.job.positions) - nursery->judged, BROOD_SIZE);
    Error err;
    if (brood->couples.count < wanted)
        LIST_PUSH(&brood->arena, &brood->couples,
                  (Couple){keep_bytes(&brood->arena, parent), keep_bytes(&brood->arena, mate)});
    if (!brood->children.count && !wanted)
        finish(nursery, NULL);
    if (!brood->children.count && brood->couples.count == wanted && !raise_brood(nursery, &err))
        finish(nursery, &err);
    return brood->children.count ? brood->children.items[--brood->children.count] : (Bytes){0};
}

/* The worker's judges have children of their own, which this process could not wait for. */
static int become_nursery(void *context) {
    Nursery *nursery = context;
    const Workbench inherited = nursery->bench;
    Arena arena = {0};
    StringList folders = {0};
    Error err;
    signal(SIGPIPE, SIG_IGN);
    nursery->tools_at_start = process_tool_seconds();
    nursery->bench =
        workbench_create(&arena, inherited.options, inherited.roster, inherited.shard_folder);
    nursery->bench.job = inherited.job;
    nursery->judges =
        workbench_judges(&nursery->bench, inherited.job.target, inherited.job.gpu, &err);
    if (!nursery->judges || !corpus_folders(&nursery->bench, &arena, &folders, &err) ||
        !corpus_claim_seeds(&nursery->bench, &arena, range_length(inherited.job.positions),
                            &nursery->seeds, &err))
        finish(nursery, &err);
    driver_run(&folders, (uint32_t)batch_seed(&nursery->bench, 0), breed, nursery);
}

static bool read_answer(Arena *arena, const ProcessResult *result, Stats *stats, Error *err) {
    /* The supervisor knows what to do about a death, down to finding the kernel that causes it. */
    if (result->end == PROCESS_SIGNALLED) {
        fputs(result->errors.data, stderr);
        signal(result->code, SIG_DFL);
        raise(result->code);
    }
    json_t *answer = json_loads(result->output.data, 0, NULL);
    const char *problem = json_member_text(arena, answer, "problem");
    bool ok = problem ? FAIL(err, "%s", problem)
                      : (answer && stats_add_json(stats, answer)) ||
                            FAIL(err, "libFuzzer ended with %s: %s",
                                 process_describe_end(arena, result), result->errors.data);
    json_decref(answer);
    return ok;
}

bool guided_run(const Workbench *bench, const Avoidance *avoidance, Stats *stats, Error *err) {
    Arena arena = {0};
    Nursery nursery = {*bench, avoidance};
    ProcessSpec spec = {.argv = (const char *const[]){"libFuzzer", NULL},
                        .function = become_nursery,
                        .context = &nursery};
    ProcessResult result;
    bool ok = process_run(&arena, &spec, &result, err) && read_answer(&arena, &result, stats, err);
    arena_free(&arena);
    return ok;
}
