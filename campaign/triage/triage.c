#include "campaign/triage/triage.h"

#include <assert.h>

#include "campaign/context/confirm.h"
#include "campaign/triage/back_end.h"
#include "campaign/triage/dedup.h"
#include "campaign/triage/derive.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "reducer/reduce.h"

enum {
    MOST_ATTEMPTS = 3,
    MOST_ROUNDS = 24,
    MOST_CRASH_ROUNDS = 100, /* candidates that crash cannot share a batch, so rounds are small */
};

typedef struct Triage {
    Causes causes;
    PendingList pending;
    Stats *stats;
    double cpu_limit, deadline;
    BackEndCauses back_end;
} Triage;

static bool has_time(const Triage *triage) {
    return worker_cpu_seconds() < triage->cpu_limit && clock_now() < triage->deadline;
}

static bool file_repeats(Triage *triage, Error *err) {
    const Causes *causes = &triage->causes;
    LIST(PendingFinding *) wrong_code = {0};
    LIST_EACH(pending, &triage->pending) {
        Judgement stored = {.detail = pending->stored.detail};
        if (pending->is_closed || pending->cause)
            continue;
        if (verdict_blames_code(pending->stored.verdict))
            LIST_PUSH(causes->arena, &wrong_code, pending);
        else
            pending->cause =
                causes_find(causes, signature_of_failed_build(causes->arena, &stored).key);
    }
    if (!dedup_pending(causes, wrong_code.items, wrong_code.count, err))
        return false;
    LIST_EACH(pending, &triage->pending) {
        if (!pending->is_closed && pending->cause &&
            !pending_file(causes, pending, triage->stats, err))
            return false;
    }
    return true;
}

/* Where a finding names no shard, its compiler is only a version, which two builds may share. */
static bool may_need_other_build(const Causes *causes, const PendingFinding *pending) {
    const char *path = pending->stored.compiler_path;
    return !pending->stored.shard && path &&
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
static bool choose_start(const Causes *causes, Arena *arena, PendingFinding *pending, Kernel *start,
                         Judgement *judgement, PatternList *barred, Error *err) {
    PatternList present = dedup_present_patterns(pending, arena);
    unsigned flags =
        JUDGE_REPLAY | JUDGE_ORDERS | (judge_target(causes->judge)->as_cxx ? JUDGE_STAGE : 0);
    if (present.count) {
        *start = neutralise_patterns(&pending->indexed, &present, arena);
        if (!judge_kernels(causes->judge, arena, start, 1, flags, judgement, err))
            return false;
    }
    if (present.count && verdict_blames_code(judgement->verdict)) {
        LIST_EACH(pattern, &present) {
            if (lacks_patterns(&(PatternList){pattern, 1, 1}, start))
                LIST_PUSH(arena, barred, *pattern);
        }
        return true;
    }
    *start = pending->indexed.kernel;
    return judge_kernels(causes->judge, arena, start, 1, flags, judgement, err);
}

/* Leaves a mark for each try, in case this kernel kills the worker. NULL if it has had
 * all its tries. */
static const char *mark_attempt(Arena *arena, const PendingFinding *pending) {
    for (int attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
        const char *mark = arena_printf(arena, "%s/" ATTEMPT_PREFIX "%d", pending->folder, attempt);
        Error ignored;
        if (!file_exists(mark))
            return file_write(mark, bytes_of_string(""), &ignored) ? mark : NULL;
    }
    return NULL;
}

static bool name_cause(Causes *causes, const Reduction *reduction, BugSignature *signature,
                       Cause **cause, Error *err) {
    Arena *arena = causes->arena;
    if (!verdict_blames_code(reduction->judgement.verdict)) {
        *signature = signature_of_failed_build(arena, &reduction->judgement);
        *cause = causes_find(causes, signature->key);
        return true;
    }
    IndexedKernel reduced = indexed_kernel_create(arena, causes->judge, &reduction->kernel);
    if (!derive_signatures(causes->judge, arena, &reduced, 1, signature, err))
        return false;
    *signature = signature_qualify(arena, *signature, &reduction->judgement);
    *cause = causes_find(causes, signature->key);
    return *cause || dedup_reduced(causes, &reduced, cause, err);
}

static bool file_reduction(Triage *triage, PendingFinding *pending, const Reduction *reduction,
                           Error *err) {
    Causes *causes = &triage->causes;
    BugSignature signature = {arena_printf(causes->arena, "not reduced: %s", pending->id)};
    Cause *cause = NULL;
    if (reduction->is_confirmed && !name_cause(causes, reduction, &signature, &cause, err))
        return false;
    signature = signature_fit(causes, signature, &pending->indexed.match_index);
    if (!cause) {
        if (!back_end_find_known(&triage->back_end, causes, &reduction->kernel,
                                 &reduction->judgement, reduction->is_confirmed, &cause, err))
            return false;
        cause = cause ? cause : causes_add(causes, reduction->judgement.verdict, signature.key);
        if (!cause_save(causes, cause, pending_as_hit(pending), &reduction->kernel,
                        &reduction->judgement, signature.key, err))
            return false;
    }
    pending->cause = cause;
    return pending_file(causes, pending, triage->stats, err) &&
           (!cause_add_signature(causes, cause, &signature) ||
            cause_save_variant(causes, cause, &signature, reduction->text, err));
}

static bool reduce_and_file(Triage *triage, PendingFinding *pending, Arena *arena, Error *err) {
    Causes *causes = &triage->causes;
    Reduction reduction = {0};
    PatternList barred = {0};
    const char *mark = mark_attempt(arena, pending);
    bool may_reduce = mark != NULL;
    if (!may_reduce)
        pending->present.count = 0;
    if (!choose_start(causes, arena, pending, &reduction.kernel, &reduction.judgement, &barred,
                      err))
        return false;
    /* This run could not judge it, as under a lower --max-steps, so it stays pending. */
    if (reduction.judgement.verdict == VERDICT_UNSUPPORTED ||
        (!verdict_blames_compiler(reduction.judgement.verdict) &&
         may_need_other_build(causes, pending))) {
        pending->is_closed = true;
        return !mark || folder_remove(mark, err);
    }
    if (!verdict_blames_compiler(reduction.judgement.verdict)) {
        judgement_did_not_repeat(arena, pending->stored.verdict, &reduction.judgement);
        return pending_dismiss(causes, pending, &reduction.judgement, triage->stats, err);
    }
    /* The first hit of a back end's known bug is reduced, to show it in plain source. */
    Cause *known;
    if (!back_end_find_known(&triage->back_end, causes, &reduction.kernel, &reduction.judgement,
                             false, &known, err))
        return false;
    if (known && cause_is_saved(causes, known)) {
        pending->cause = known;
        return pending_file(causes, pending, triage->stats, err);
    }
    ReduceOptions options = {.judge = causes->judge,
                             .target = target_comment_name(arena, judge_target(causes->judge)),
                             .most_rounds = reduction.judgement.verdict == VERDICT_COMPILER_CRASH
                                                ? MOST_CRASH_ROUNDS
                                                : MOST_ROUNDS,
                             .filter = barred.count ? lacks_patterns : NULL,
                             .context = &barred};
    Reduction start = reduction;
    reduction.text = pending->text;
    return (!may_reduce ||
            reduce_kernel(arena, &start.kernel, &start.judgement, &options, &reduction, err)) &&
           file_reduction(triage, pending, &reduction, err);
}

/* The smallest is the cheapest to reduce. */
static PendingFinding *next_to_reduce(const Triage *triage) {
    PendingFinding *next = NULL;
    LIST_EACH(pending, &triage->pending) {
        if (!pending->is_closed &&
            (!next || pending->stored.instructions < next->stored.instructions))
            next = pending;
    }
    return next;
}

static bool resolve_pending(Triage *triage, Error *err) {
    bool ok = file_repeats(triage, err);
    /* One reduction is always done, or a list that is slow to dedup would never shrink. */
    for (PendingFinding *pending = next_to_reduce(triage); ok && pending;
         pending = has_time(triage) ? next_to_reduce(triage) : NULL) {
        Arena scratch = {0};
        ok = reduce_and_file(triage, pending, &scratch, err) &&
             (clock_now() > triage->deadline || file_repeats(triage, err));
        arena_free(&scratch);
    }
    LIST_EACH(pending, &triage->pending) {
        ok = ok && (pending->is_closed || pending_save_progress(&triage->causes, pending, err));
    }
    return ok;
}

bool triage_run(const WorkerContext *ctx, const JudgeList *judges, Stats *stats, Error *err) {
    assert(ctx->job.kind == JOB_KIND_TRIAGE);
    double cpu_limit = worker_cpu_seconds() + ctx->job.triage.cpu_seconds;
    bool ok = true;
    for (uint32_t i = 0; ok && i < judges->count; i++) {
        Arena arena = {0};
        Triage triage = {{&arena, ctx, judges->items[i]},
                         .stats = stats,
                         .cpu_limit = cpu_limit,
                         .deadline = ctx->job.triage.deadline};
        triage.pending = pending_read_job(&triage.causes);
        ok = !triage.pending.count ||
             (causes_load(&arena, ctx, judges->items[i], &triage.causes, err) &&
              resolve_pending(&triage, err));
        back_end_close(&triage.back_end);
        arena_free(&arena);
    }
    return ok;
}
