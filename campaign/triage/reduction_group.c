#include "campaign/triage/reduction_group.h"

#include "campaign/context/confirm.h"
#include "campaign/triage/dedup.h"
#include "campaign/triage/derive.h"
#include "campaign/triage/filing.h"
#include "core/base/file.h"

enum {
    MOST_ATTEMPTS = 3,
    MOST_ROUNDS = 24,
    /* About four CPU-seconds. Only a bug that nearly every edit loses needs more. */
    MOST_COMPILED = 40000,
    MOST_CRASH_ROUNDS = 100, /* candidates that crash cannot share a batch, so rounds are small */
};

typedef struct Member {
    PendingFinding *pending;
    const char *mark;   /* of this attempt; NULL if it has had all of them */
    PatternList barred; /* the known patterns that must not come back */
    ReduceTask task;    /* its judgement blames no compiler until a start is found */
} Member;

typedef struct Group {
    Arena *arena;
    Causes *causes;
    BackEndCauses *back_end;
    Stats *stats;
    LIST(Member) members;
} Group;

static const char *mark_path(Arena *arena, const PendingFinding *pending, int attempt) {
    return arena_printf(arena, "%s/" ATTEMPT_PREFIX "%d", pending->folder, attempt);
}

bool pending_was_attempted(Arena *arena, const PendingFinding *pending) {
    return file_exists(mark_path(arena, pending, 1));
}

static const char *mark_attempt(Arena *arena, const PendingFinding *pending) {
    for (int attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
        const char *mark = mark_path(arena, pending, attempt);
        Error ignored;
        if (!file_exists(mark))
            return file_write(mark, bytes_of_string(""), &ignored) ? mark : NULL;
    }
    return NULL;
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

static bool has_start(const Member *member) {
    return verdict_blames_compiler(member->task.judgement.verdict);
}

/* Sets the member's kernel; false if it has none of this kind. */
typedef bool ChooseStart(Arena *arena, Member *member);

/* If that still fails, the kernel has a bug besides the known ones. */
static bool start_neutralised(Arena *arena, Member *member) {
    PatternList present = dedup_present_patterns(member->pending, arena);
    if (!present.count || member->pending->cause || !member->mark)
        return false;
    member->task.kernel = neutralise_patterns(&member->pending->indexed, &present, arena);
    LIST_EACH(pattern, &present) {
        if (lacks_patterns(&(PatternList){pattern, 1, 1}, &member->task.kernel))
            LIST_PUSH(arena, &member->barred, *pattern);
    }
    return true;
}

static bool start_as_found(UNUSED Arena *arena, Member *member) {
    member->task.kernel = member->pending->indexed.kernel;
    member->barred.count = 0;
    return true;
}

/* Of those that have no start yet. A kernel that crashes the compiler would only split a batch. */
static bool try_starts(const Group *group, ChooseStart *choose, Error *err) {
    Judge *judge = group->causes->judge;
    unsigned flags = JUDGE_REPLAY | JUDGE_ORDERS | (judge_target(judge)->as_cxx ? JUDGE_STAGE : 0);
    LIST(Member *) batched = {0};
    LIST(Kernel) kernels = {0};
    LIST_EACH(member, &group->members) {
        if (has_start(member) || !choose(group->arena, member))
            continue;
        if (verdict_blames_code(member->pending->stored.verdict)) {
            LIST_PUSH(group->arena, &batched, member);
            LIST_PUSH(group->arena, &kernels, member->task.kernel);
        } else if (!judge_kernels(judge, group->arena, &member->task.kernel, 1, flags,
                                  &member->task.judgement, err)) {
            return false;
        }
    }
    Judgement *judgements = ARENA_ARRAY(group->arena, Judgement, kernels.count);
    if (!judge_kernels(judge, group->arena, kernels.items, kernels.count, flags, judgements, err))
        return false;
    for (uint32_t i = 0; i < batched.count; i++)
        batched.items[i]->task.judgement = judgements[i];
    return true;
}

/* Where a finding names no shard, its compiler is only a version, which two builds may share. */
static bool may_need_other_build(const Causes *causes, const PendingFinding *pending) {
    const char *path = pending->stored.compiler_path;
    return !pending->stored.shard && path &&
           !string_equal(path, judge_compiler_path(causes->judge));
}

/* The last word on a kernel: alone, and in the text that was stored. One that shows no bug so is
 * closed. It stays pending if this run cannot judge it, as under a lower --max-steps. */
static bool judge_as_stored(const Group *group, Member *member, Error *err) {
    PendingFinding *pending = member->pending;
    Judgement *judgement = &member->task.judgement;
    member->task.kernel = pending->as_stored;
    member->barred.count = 0;
    if (!judge_kernels(group->causes->judge, group->arena, &member->task.kernel, 1,
                       DERIVE_JUDGE_FLAGS, judgement, err))
        return false;
    if (has_start(member))
        return true;
    if (judgement->verdict == VERDICT_UNSUPPORTED || may_need_other_build(group->causes, pending)) {
        pending->is_closed = true;
        return !member->mark || folder_remove(member->mark, err);
    }
    judgement_did_not_repeat(group->arena, pending->stored.verdict, judgement);
    return pending_dismiss(group->causes, pending, judgement, group->stats, err);
}

/* The first hit of a back end's known bug is reduced, to show it in plain source. */
static bool file_back_end_repeat(const Group *group, Member *member, Error *err) {
    Cause *known;
    if (!back_end_probe(group->back_end, group->causes, &member->task.kernel,
                        &member->task.judgement, &known, err))
        return false;
    if (!known || !known->is_saved)
        return true;
    member->pending->cause = known;
    return pending_file(group->causes, member->pending, group->stats, err);
}

static bool find_starts(const Group *group, Error *err) {
    if (!try_starts(group, start_neutralised, err) || !try_starts(group, start_as_found, err))
        return false;
    LIST_EACH(member, &group->members) {
        if ((!has_start(member) && !judge_as_stored(group, member, err)) ||
            (has_start(member) && !file_back_end_repeat(group, member, err)))
            return false;
    }
    return true;
}

static bool is_to_be_reduced(const Member *member) {
    return !member->pending->is_closed && member->mark;
}

static bool reduce_members(const Group *group, Error *err) {
    Judge *judge = group->causes->judge;
    LIST(ReduceTask) tasks = {0};
    LIST_EACH(member, &group->members) {
        bool is_crash = member->task.judgement.verdict == VERDICT_COMPILER_CRASH;
        member->task.options =
            (ReduceOptions){.judge = judge,
                            .target = target_comment_name(group->arena, judge_target(judge)),
                            .most_rounds = is_crash ? MOST_CRASH_ROUNDS : MOST_ROUNDS,
                            .most_compiled = is_crash ? 0 : MOST_COMPILED,
                            .deadline = group->causes->ctx->job.triage.reduce_until,
                            .filter = member->barred.count ? lacks_patterns : NULL,
                            .context = &member->barred};
        if (is_to_be_reduced(member))
            LIST_PUSH(group->arena, &tasks, member->task);
    }
    if (!reduce_kernels(group->arena, tasks.items, tasks.count, err))
        return false;
    const ReduceTask *next = tasks.items;
    LIST_EACH(member, &group->members) {
        if (is_to_be_reduced(member))
            member->task.result = next++->result;
    }
    return true;
}

static bool file_member(const Group *group, Member *member, BugSignature signature, Error *err) {
    return file_reduction(group->causes, group->back_end, member->pending, &member->task.result,
                          signature, err) &&
           pending_file(group->causes, member->pending, group->stats, err);
}

/* It has no symptoms to compare, and so becomes a finding of its own. */
static bool file_unreduced(const Group *group, Member *member, Error *err) {
    if (!judge_as_stored(group, member, err))
        return false;
    const Judgement *judgement = &member->task.judgement;
    member->task.result = (Reduction){member->task.kernel, member->pending->text, *judgement};
    BugSignature signature = {
        arena_printf(group->causes->arena, "not reduced: %s", member->pending->id),
        .verdict = judgement->verdict};
    return member->pending->is_closed || file_member(group, member, signature, err);
}

static bool file_members(const Group *group, Error *err) {
    Judge *judge = group->causes->judge;
    Arena *lasting = group->causes->arena;
    LIST(StudiedKernel) reduced = {0};
    LIST_EACH(member, &group->members) {
        const Reduction *result = &member->task.result;
        if (result->is_confirmed)
            LIST_PUSH(group->arena, &reduced,
                      (StudiedKernel){indexed_kernel_create(lasting, judge, &result->kernel),
                                      result->judgement});
    }
    BugSignature *next = ARENA_ARRAY(lasting, BugSignature, reduced.count);
    if (!derive_signatures(judge, lasting, reduced.items, reduced.count, next, err))
        return false;
    LIST_EACH(member, &group->members) {
        if (!member->pending->is_closed &&
            !(member->task.result.is_confirmed ? file_member(group, member, *next++, err)
                                               : file_unreduced(group, member, err)))
            return false;
    }
    return true;
}

bool reduce_and_file(Causes *causes, BackEndCauses *back_end, PendingFinding *const *findings,
                     uint32_t count, Stats *stats, Error *err) {
    Arena scratch = {0};
    Group group = {&scratch, causes, back_end, stats};
    for (uint32_t i = 0; i < count; i++)
        LIST_PUSH(&scratch, &group.members,
                  (Member){findings[i], mark_attempt(&scratch, findings[i])});
    bool ok = find_starts(&group, err) && reduce_members(&group, err) && file_members(&group, err);
    arena_free(&scratch);
    return ok;
}
