#include "campaign/run/triage_shard.h"

#include <string.h>

#include <xxhash.h>

#include "campaign/context/divergence.h"
#include "campaign/run/campaign.h"
#include "campaign/store/hit_files.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/process.h"
#include "reducer/signature.h"

#define SHARD_NAME "triage"

enum { POSITION_BITS = 52 }; /* any reader of JSON keeps those */
static const double commit_seconds = 1;
static const GpuPool no_gpus;

static bool read_other_shards(TriageShard *shard, Error *err) {
    const CampaignOptions *options = &shard->options;
    StoredShardList shards = {0};
    bool ok = triaged_read(&shard->triaged, options->folder, err) &&
              shards_read(shard->arena, options->folder, &options->manifest, &shards,
                          &(StringList){0}, err);
    LIST_EACH(stored, &shards) {
        if (!stored->is_merged || !string_ends_with(stored->origin, "-" SHARD_NAME))
            continue;
        LIST_EACH(range, stored->shard.done) {
            ranges_add(shard->arena, &shard->merged, *range);
        }
    }
    shards_close(&shards);
    return ok;
}

static bool commit(TriageShard *shard, Error *err) {
    CpuSeconds cpu = {worker_cpu_seconds(), process_tool_seconds()};
    shard->news.cpu.total += cpu.total - shard->cpu_at_commit.total;
    shard->news.cpu.tools += cpu.tools - shard->cpu_at_commit.tools;
    shard->cpu_at_commit = cpu;
    bool ok = shard_writer_commit(&shard->writer, &shard->news, err);
    stats_free(&shard->news);
    return ok;
}

bool triage_shard_open(Arena *arena, const CampaignOptions *options, TriageShard *shard,
                       Error *err) {
    *shard = (TriageShard){arena, *options, .shard.lock = -1};
    Manifest *manifest = &shard->options.manifest;
    if (!manifest_join(arena, options->folder, manifest, err) ||
        !shard_open(&shard->shard, options->folder, SHARD_NAME, 1, err))
        return false;
    folder_remove_orphaned_drafts(options->folder);
    shard->writer = shard_writer_start(options->folder, &shard->shard);
    bool ok = commit(shard, err) && read_other_shards(shard, err) &&
              triaged_read(&shard->triaged, shard->shard.folder, err);
    manifest->targets = (StringList){0};
    return ok;
}

void triage_shard_close(TriageShard *shard) {
    stats_free(&shard->news);
    arena_free(&shard->triaged.arena);
    shard_close(&shard->shard);
}

/* With --runner both, two judges have one target. */
static bool add_target(TriageShard *shard, const Target *target, uint32_t *index, Error *err) {
    Arena *arena = shard->arena;
    const char *name = target_name(arena, target);
    for (*index = 0; *index < shard->targets.count; ++*index) {
        const Target *old = &shard->targets.items[*index];
        if (string_equal(target_name(arena, old), name) &&
            string_equal(old->installed ? old->installed : "",
                         target->installed ? target->installed : ""))
            return true;
    }
    Target copy;
    if (!target_parse(arena, name, &copy, err))
        return false;
    copy.installed = target->installed ? arena_string(arena, target->installed) : NULL;
    LIST_PUSH(arena, &shard->targets, copy);
    LIST_PUSH(arena, &shard->options.manifest.targets, target_portable_name(arena, target));
    shard->options.targets = shard->targets.items;
    return true;
}

static const WorkerContext *context_for(TriageShard *shard, Judge *judge, Error *err) {
    LIST_EACH(borrowed, &shard->judges) {
        if ((*borrowed)->judge == judge)
            return &(*borrowed)->ctx;
    }
    uint32_t target;
    if (!add_target(shard, judge_target(judge), &target, err))
        return NULL;
    BorrowedJudge *borrowed = ARENA_NEW(shard->arena, BorrowedJudge);
    *borrowed = (BorrowedJudge){judge, shard->options};
    borrowed->ctx = context_create(shard->arena, &borrowed->options, &no_gpus, shard->shard.folder);
    if (!context_borrow_judge(&borrowed->ctx, target, judge, err))
        return NULL;
    LIST_PUSH(shard->arena, &shard->judges, borrowed);
    return &borrowed->ctx;
}

static uint64_t hash_more(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

static uint64_t position_of(const WorkerContext *ctx, Arena *arena, const UserKernel *own) {
    uint64_t hash = hash_more(0, finding_kernel_text(arena, own->judge, &own->kernel, 0).data);
    hash = hash_more(hash, target_portable_name(arena, judge_target(own->judge)));
    hash = hash_more(hash, context_judges(ctx)->compiler);
    return hash_more(hash, judge_runner_name(own->judge)) >> (64 - POSITION_BITS);
}

/* False if it has been counted before. */
static bool count_kernel(TriageShard *shard, const WorkerContext *ctx, Arena *arena,
                         const Divergence *divergence) {
    Range position = {divergence->seed, divergence->seed + 1};
    RangeSet alone = {&position, 1, 1};
    if (ranges_include(shard->shard.done, &alone) || ranges_include(&shard->merged, &alone))
        return false;
    ranges_add(&shard->shard.arena, shard->shard.done, position);
    const Judge *judge = divergence->judge;
    const Target *target = judge_target(judge);
    Series series = {target_portable_name(arena, target),
                     context_judges(ctx)->compiler,
                     judge_runner_name(judge),
                     shard->options.both_runners && target->kind->emulator &&
                         !judge_uses_hardware(judge),
                     .kernels = 1,
                     module_instr_count(divergence->kernel->module)};
    series.verdicts[divergence->judgement.verdict] = 1;
    stats_add_series(&shard->news, &series);
    return true;
}

/* Triage works on PTX and IR, so a kernel that is still source is filed as it is. Crashes
 * share a finding by their message. */
static bool file_source(TriageShard *shard, const WorkerContext *ctx, Arena *arena,
                        const Divergence *divergence, bool is_new, const char **id, Error *err) {
    const Judgement *judgement = &divergence->judgement;
    Finding finding = {.seed = divergence->seed,
                       .kernel = divergence->kernel,
                       .judge = divergence->judge,
                       .judgement = judgement,
                       .confirmation.reruns = {1, 1},
                       .culprit = judgement->stage};
    finding.id = *id = verdict_blames_code(judgement->verdict)
                           ? divergence_finding_id(ctx, arena, divergence)
                           : context_finding_id(ctx, arena, finding.judge, judgement->verdict,
                                                crash_signature(arena, judgement->detail));
    return (!is_new &&
            is_finding_folder(arena, finding_folder(arena, ctx->options->folder, *id))) ||
           record_hit(ctx, arena, &finding, &shard->news, err);
}

/* A finding that is still pending has been counted, unless the run that stored it was killed. One
 * that the user has deleted is made again. */
static bool file_divergence(TriageShard *shard, const WorkerContext *ctx, Arena *arena,
                            Divergence *divergence, bool is_new, const char **id, Error *err) {
    *id = divergence_finding_id(ctx, arena, divergence);
    const char *finding = triage_shard_finding(shard, *id);
    if (!finding)
        return true;
    bool is_counted = !is_new || !string_equal(finding, *id) ||
                      stats_find_finding(&shard->shard.stats, *id) != NULL;
    return (is_counted &&
            is_finding_folder(arena, finding_folder(arena, ctx->options->folder, finding))) ||
           record_divergence(ctx, arena, divergence, &shard->news, err);
}

static bool add_kernel(TriageShard *shard, Arena *arena, const char *name, const UserKernel *own,
                       const char **id, Error *err) {
    const WorkerContext *ctx = context_for(shard, own->judge, err);
    if (!ctx)
        return false;
    Divergence divergence = {own->judge, &own->kernel, position_of(ctx, arena, own), own->judgement,
                             .was_judged_alone = true};
    bool is_new = count_kernel(shard, ctx, arena, &divergence);
    if (!verdict_blames_compiler(own->judgement.verdict))
        return !is_new || own->judgement.verdict == VERDICT_AGREE ||
               record_divergence(ctx, arena, &divergence, &shard->news, err);
    if (!(own->kernel.source ? file_source(shard, ctx, arena, &divergence, is_new, id, err)
                             : file_divergence(shard, ctx, arena, &divergence, is_new, id, err)))
        return false;
    *id = arena_string(shard->arena, *id);
    const char *finding = triage_shard_finding(shard, *id);
    return !finding ||
           hit_files_add(finding_folder(arena, ctx->options->folder, finding), name, err);
}

bool triage_shard_add(TriageShard *shard, const char *name, const UserKernel *kernel,
                      const char **id, Error *err) {
    Arena scratch = {0};
    *id = NULL;
    bool ok = add_kernel(shard, &scratch, name, kernel, id, err);
    arena_free(&scratch);
    return ok &&
           (clock_now() - shard->writer.clock_at_commit < commit_seconds || commit(shard, err));
}

bool triage_shard_finish(TriageShard *shard, Error *err) {
    return commit(shard, err) && campaign_triage(&shard->options, &shard->shard, err) &&
           triaged_read(&shard->triaged, shard->shard.folder, err);
}

const char *triage_shard_finding(const TriageShard *shard, const char *id) {
    Arena scratch = {0};
    const char *cause;
    bool is_resolved = !folder_exists(finding_folder(&scratch, shard->options.folder, id)) &&
                       triaged_find(&shard->triaged, id, &cause);
    arena_free(&scratch);
    return is_resolved ? cause : id;
}
