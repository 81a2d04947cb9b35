#include "campaign/triage/stored_kernels.h"

#include "campaign/store/known_entry.h"
#include "campaign/triage/derive.h"
#include "core/kernel_file/load.h"

typedef struct StoredKernel {
    uint32_t file;
    KnownEntry entry;
    StudiedKernel studied;
} StoredKernel;

typedef LIST(StoredKernel) StoredKernelList;

static bool read_kernel(const Judge *judge, Arena *arena, const char *path, StoredKernel *stored) {
    KernelFile file;
    Error ignored;
    if (!kernel_file_load(arena, path, &file, &ignored) ||
        !known_entry_read(arena, path, &stored->entry, &ignored) || !file.kernel.launches.count ||
        file.kernel.module->arch.family != judge_target(judge)->arch.family)
        return false;
    stored->studied.indexed = indexed_kernel_create(arena, judge, &file.kernel);
    return true;
}

/* It is compiled alone, since it would only split a batch. A version in which the crash has become
 * a hang or wrong code has another bug, which the entry must not claim. */
static bool judge_crash(Judge *judge, Arena *arena, StudiedKernel *studied, Error *err) {
    if (!judge_kernels(judge, arena, &studied->indexed.kernel, 1, quick_build_flags(judge),
                       &studied->judgement, err))
        return false;
    if (studied->judgement.verdict != VERDICT_COMPILER_CRASH)
        studied->judgement = (Judgement){VERDICT_AGREE};
    return true;
}

static bool judge_all(Judge *judge, Arena *arena, const StoredKernelList *all, Error *err) {
    LIST(Kernel) kernels = {0};
    LIST_EACH(stored, all) {
        if (!stored->entry.is_crash)
            LIST_PUSH(arena, &kernels, stored->studied.indexed.kernel);
        else if (!judge_crash(judge, arena, &stored->studied, err))
            return false;
    }
    Judgement *next = ARENA_ARRAY(arena, Judgement, kernels.count);
    if (!judge_kernels(judge, arena, kernels.items, kernels.count, DERIVE_JUDGE_FLAGS, next, err))
        return false;
    LIST_EACH(stored, all) {
        if (!stored->entry.is_crash)
            stored->studied.judgement = *next++;
    }
    return true;
}

static bool is_wanted(const Judgement *judgement, const char *stage) {
    return verdict_blames_compiler(judgement->verdict) &&
           (!stage || (judgement->stage && string_equal(judgement->stage, stage)));
}

bool derive_from_files(Judge *judge, Arena *arena, const char *const *paths, uint32_t count,
                       const char *stage, BugSignature *signatures, Error *err) {
    StoredKernelList all = {0};
    for (uint32_t i = 0; i < count; i++) {
        StoredKernel stored = {i};
        signatures[i] = (BugSignature){0};
        if (read_kernel(judge, arena, paths[i], &stored) && !(stage && stored.entry.is_crash))
            LIST_PUSH(arena, &all, stored);
    }
    if (!judge_all(judge, arena, &all, err))
        return false;
    LIST(StudiedKernel) failing = {0};
    LIST_EACH(stored, &all) {
        if (is_wanted(&stored->studied.judgement, stage))
            LIST_PUSH(arena, &failing, stored->studied);
    }
    BugSignature *next = ARENA_ARRAY(arena, BugSignature, failing.count);
    if (!derive_signatures(judge, arena, failing.items, failing.count, next, err))
        return false;
    LIST_EACH(stored, &all) {
        if (!is_wanted(&stored->studied.judgement, stage))
            continue;
        next->newest_affected = stored->entry.newest_affected;
        next->is_disputed = stored->entry.disputed != NULL;
        next->fixed_in = stored->entry.fixed_in;
        signatures[stored->file] = *next++;
    }
    return true;
}
