#include "campaign/triage/triage.h"

#include "campaign/run/confirm.h"
#include "campaign/store/shard.h"
#include "campaign/triage/dossier.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/kernel_file/load.h"
#include "reducer/reduce.h"

/* In a pending finding's folder: Grain.patterns, so that a later job need not compile it again. */

enum {
    MOST_DOSSIERS = 96,
    MOST_ATTEMPTS = 3,
    MOST_ROUNDS = 24,
    MOST_CRASH_ROUNDS = 100, /* candidates that crash cannot share a batch, so rounds are small */
};

typedef struct Triage {
    Causes causes;
    LIST(Dossier) dossiers;
    Stats *stats;
    double cpu_limit, deadline;
} Triage;

static bool has_time(const Triage *triage) {
    return job_cpu_seconds() < triage->cpu_limit && clock_now() < triage->deadline;
}

/* Another runner, like another compiler, may well agree on it, which would prove nothing. */
static void open_dossier(Triage *triage, const FindingSummary *pending) {
    const Causes *causes = &triage->causes;
    Arena *arena = causes->arena;
    Dossier dossier = {arena_string(arena, pending->id),
                       finding_folder(arena, causes->bench->options->folder, pending->id)};
    KernelFile file;
    Error problem;
    if (!finding_read(arena, dossier.folder, &dossier.stored, &problem) || !dossier.stored.runner ||
        !string_equal(dossier.stored.runner, judge_runner_name(causes->judge)) ||
        !kernel_file_load(arena, dossier.stored.kernel_path, &file, &problem) ||
        !file.kernel.launches.count)
        return;
    dossier.text = file.kernel.original;
    dossier.grain.specimen = specimen_create(arena, causes->judge, &file.kernel);
    Bytes sifted;
    uint64_t patterns;
    if (file_read(arena, path_join(arena, dossier.folder, SIFTED_FILE), sizeof "4294967295",
                  &sifted, &problem) &&
        string_to_u64(sifted.data, &patterns))
        dossier.grain.patterns = (uint32_t)patterns;
    LIST_PUSH(arena, &triage->dossiers, dossier);
}

/* Each job starts elsewhere in the backlog, so that none is passed over for good. */
static bool open_dossiers(Triage *triage, Error *err) {
    const Workbench *bench = triage->causes.bench;
    const char *target = bench->options->manifest.targets.items[bench->job.target];
    Shard shard;
    LIST(const FindingSummary *) backlog = {0};
    bool ok = shard_read(&shard, bench->options->folder, path_name(bench->shard_folder), err);
    LIST_EACH(finding, &shard.stats.findings) {
        if (finding->is_pending && string_equal(finding->target, target) &&
            string_equal(finding->compiler, workbench_in_use(bench)->compiler))
            LIST_PUSH(&shard.arena, &backlog, finding);
    }
    for (uint64_t i = 0; ok && i < backlog.count && triage->dossiers.count < MOST_DOSSIERS; i++)
        open_dossier(
            triage,
            backlog.items[(bench->job.positions.start * MOST_DOSSIERS + i) % backlog.count]);
    shard_close(&shard);
    return ok;
}

static bool file_repeats(Triage *triage, Error *err) {
    const Causes *causes = &triage->causes;
    LIST(Grain *) grains = {0};
    LIST_EACH(dossier, &triage->dossiers) {
        Judgement stored = {.detail = dossier->stored.detail};
        if (dossier->is_closed || dossier->grain.cause)
            continue;
        if (verdict_blames_code(dossier->stored.verdict))
            LIST_PUSH(causes->arena, &grains, &dossier->grain);
        else
            dossier->grain.cause =
                causes_find(causes, lesson_of_failed_build(causes->arena, &stored).key);
    }
    if (!sift(causes, grains.items, grains.count, err))
        return false;
    LIST_EACH(dossier, &triage->dossiers) {
        if (!dossier->is_closed && dossier->grain.cause &&
            !dossier_file(causes, dossier, triage->stats, err))
            return false;
    }
    return true;
}

/* Where a finding names no shard, its compiler is only a version, which two builds may share. */
static bool may_need_other_build(const Causes *causes, const Dossier *dossier) {
    const char *path = dossier->stored.compiler_path;
    return !dossier->stored.shard && path &&
           !string_equal(path, judge_compiler_path(causes->judge));
}

static bool lacks_patterns(void *context, const Kernel *candidate) {
    const PatternList *patterns = context;
    Arena scratch = {0};
    MatchIndex match_index = match_index_create(&scratch, candidate->module);
    bool lacks = true;
    LIST_EACH(pattern, patterns) {
        lacks = lacks && !pattern_find(pattern, &match_index).count;
    }
    arena_free(&scratch);
    return lacks;
}

/* The kernel with its known causes neutralised, if that still fails; else as it was generated.
 * `barred` gets the patterns that must not come back. */
static bool choose_start(const Causes *causes, Arena *arena, Grain *grain, Kernel *start,
                         Judgement *judgement, PatternList *barred, Error *err) {
    PatternList present = grain_patterns(grain, arena);
    if (present.count) {
        *start = specimen_neutralise(&grain->specimen, &present, arena);
        if (!judge_kernels(causes->judge, arena, start, 1, JUDGE_REPLAY | JUDGE_ORDERS, judgement,
                           err))
            return false;
    }
    if (present.count && verdict_blames_code(judgement->verdict)) {
        LIST_EACH(pattern, &present) {
            if (lacks_patterns(&(PatternList){pattern, 1, 1}, start))
                LIST_PUSH(arena, barred, *pattern);
        }
        return true;
    }
    *start = grain->specimen.kernel;
    return judge_kernels(causes->judge, arena, start, 1, JUDGE_REPLAY | JUDGE_ORDERS, judgement,
                         err);
}

/* Leaves a mark for each try, in case this kernel is the death of the worker. NULL if it has had
 * all its tries. */
static const char *mark_attempt(Arena *arena, const Dossier *dossier) {
    for (int attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
        const char *mark = arena_printf(arena, "%s/" ATTEMPT_PREFIX "%d", dossier->folder, attempt);
        Error ignored;
        if (!file_exists(mark))
            return file_write(mark, bytes_of_string(""), &ignored) ? mark : NULL;
    }
    return NULL;
}

static bool name_cause(Causes *causes, const Reduction *reduction, Lesson *lesson, Cause **cause,
                       Error *err) {
    Arena *arena = causes->arena;
    if (!verdict_blames_code(reduction->judgement.verdict)) {
        *lesson = lesson_of_failed_build(arena, &reduction->judgement);
        *cause = causes_find(causes, lesson->key);
        return true;
    }
    Specimen reduced = specimen_create(arena, causes->judge, &reduction->kernel);
    if (!learn_lessons(causes->judge, arena, &reduced, 1, lesson, err))
        return false;
    *lesson = lesson_qualify(arena, *lesson, &reduction->judgement);
    *cause = causes_find(causes, lesson->key);
    return *cause || sift_reduced(causes, &reduced, cause, err);
}

static bool file_reduction(Triage *triage, Dossier *dossier, const Reduction *reduction,
                           Error *err) {
    Causes *causes = &triage->causes;
    Lesson lesson = {arena_printf(causes->arena, "not reduced: %s", dossier->id)};
    Cause *cause = NULL;
    if (reduction->is_confirmed && !name_cause(causes, reduction, &lesson, &cause, err))
        return false;
    lesson = lesson_fit(causes, lesson, &dossier->grain.specimen.match_index);
    if (!cause) {
        cause = causes_add(causes, reduction->judgement.verdict, lesson.key);
        if (!dossier_found_cause(causes, dossier, cause, &reduction->kernel, &reduction->judgement,
                                 &lesson, err))
            return false;
    }
    dossier->grain.cause = cause;
    return dossier_file(causes, dossier, triage->stats, err) &&
           (!cause_add_lesson(causes, cause, &lesson) ||
            cause_save_form(causes, cause, &lesson, reduction->text, err));
}

static bool investigate(Triage *triage, Dossier *dossier, Arena *arena, Error *err) {
    const Causes *causes = &triage->causes;
    Reduction reduction = {0};
    PatternList barred = {0};
    const char *mark = mark_attempt(arena, dossier);
    bool may_reduce = mark != NULL;
    if (!may_reduce)
        dossier->grain.present.count = 0;
    if (!choose_start(causes, arena, &dossier->grain, &reduction.kernel, &reduction.judgement,
                      &barred, err))
        return false;
    /* This run could not judge it, as under a lower --max-steps, so it stays pending. */
    if (reduction.judgement.verdict == VERDICT_UNSUPPORTED ||
        (!verdict_blames_compiler(reduction.judgement.verdict) &&
         may_need_other_build(causes, dossier))) {
        dossier->is_closed = true;
        return !mark || folder_remove(mark, err);
    }
    if (!verdict_blames_compiler(reduction.judgement.verdict)) {
        judgement_did_not_repeat(arena, dossier->stored.verdict, &reduction.judgement);
        return dossier_dismiss(causes, dossier, &reduction.judgement, triage->stats, err);
    }
    ReduceOptions options = {.judge = causes->judge,
                             .target = target_comment_name(arena, judge_target(causes->judge)),
                             .most_rounds = reduction.judgement.verdict == VERDICT_COMPILER_CRASH
                                                ? MOST_CRASH_ROUNDS
                                                : MOST_ROUNDS,
                             .filter = barred.count ? lacks_patterns : NULL,
                             .context = &barred};
    Reduction start = reduction;
    reduction.text = dossier->text;
    return (!may_reduce ||
            reduce_kernel(arena, &start.kernel, &start.judgement, &options, &reduction, err)) &&
           file_reduction(triage, dossier, &reduction, err);
}

/* The smallest is the cheapest to reduce. */
static Dossier *next_dossier(const Triage *triage) {
    Dossier *next = NULL;
    LIST_EACH(dossier, &triage->dossiers) {
        if (!dossier->is_closed &&
            (!next || dossier->stored.instructions < next->stored.instructions))
            next = dossier;
    }
    return next;
}

static bool work_through(Triage *triage, Error *err) {
    bool ok = file_repeats(triage, err);
    /* One reduction is always done, or a backlog that is dear to sift would never shrink. */
    for (Dossier *dossier = next_dossier(triage); ok && dossier;
         dossier = has_time(triage) ? next_dossier(triage) : NULL) {
        Arena scratch = {0};
        ok = investigate(triage, dossier, &scratch, err) &&
             (clock_now() > triage->deadline || file_repeats(triage, err));
        arena_free(&scratch);
    }
    Arena *arena = triage->causes.arena;
    LIST_EACH(dossier, &triage->dossiers) {
        if (ok && !dossier->is_closed && dossier->grain.patterns)
            ok = file_replace(path_join(arena, dossier->folder, SIFTED_FILE),
                              bytes_of_string(arena_printf(arena, "%u", dossier->grain.patterns)),
                              err);
    }
    return ok;
}

bool triage_run(const Workbench *bench, const JudgeList *judges, Stats *stats, Error *err) {
    double cpu_limit = job_cpu_seconds() + bench->job.triage_seconds;
    bool ok = true;
    for (uint32_t i = 0; ok && i < judges->count; i++) {
        Arena arena = {0};
        Triage triage = {{&arena, bench, judges->items[i]},
                         .stats = stats,
                         .cpu_limit = cpu_limit,
                         .deadline = bench->job.deadline};
        ok = open_dossiers(&triage, err) &&
             (!triage.dossiers.count ||
              (causes_load(&arena, bench, judges->items[i], &triage.causes, err) &&
               work_through(&triage, err)));
        arena_free(&arena);
    }
    return ok;
}
